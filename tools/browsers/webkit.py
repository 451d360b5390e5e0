"""Finds Safari's engine for the tests, or installs Debian's WebKitGTK. Selenium drives it, on a virtual screen."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver.webkitgtk.options import Options
from selenium.webdriver.webkitgtk.service import Service
from selenium.webdriver.webkitgtk.webdriver import WebDriver

from tools.setup import install_from_debian, is_debian

PACKAGES = ("webkit2gtk-driver", "xvfb")
# Emulating a graphics card and optimising WebAssembly would take two thirds of a test's time.
_LIGHT = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "JSC_useOMGJIT": "0"}


def installed() -> Path | None:
    """The MiniBrowser program, if its driver and Xvfb are there too."""
    has_tools = shutil.which("WebKitWebDriver") and shutil.which("Xvfb")
    return next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None) if has_tools else None


def ensure() -> None:
    if installed() or not is_debian():
        return
    print("Installing WebKitGTK and Xvfb…", flush=True)
    if not install_from_debian("--no-install-recommends", *PACKAGES):
        print(f"That takes root. Their tests fail until you run: sudo apt-get install {' '.join(PACKAGES)}", flush=True)


@contextmanager
def virtual_screen() -> Iterator[str]:
    """Run Xvfb, and yield the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def running(folder: Path) -> Iterator[WebDriver]:
    """Run WebKit with its home and its log in `folder`. Under automation it is always a private window."""
    options = Options()
    options.binary_location = str(installed())
    options.add_argument("--automation")
    with virtual_screen() as display:
        environment = os.environ | _LIGHT | {"DISPLAY": display, "HOME": str(folder)}
        service = Service(str(shutil.which("WebKitWebDriver")), log_output=str(folder / "webkit.log"), env=environment)
        with WebDriver(options, service) as browser:
            yield browser
