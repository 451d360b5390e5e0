"""Finds a stock Firefox for the tests, or installs Debian's. Playwright needs its own build, so Marionette drives it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from marionette_driver.marionette import Marionette

from tools.setup import install_from_debian, is_debian

SETTING = "LITE_FIREFOX"
_NAMES = (
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
)
# Marionette turns off each background service that it knows. Our servers need no DNS, so disabling it stops the rest.
_QUIET = {"network.dns.disabled": True}
# Without it, a released Firefox ignores Marionette's setting against remote settings.
_QUIET_ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
_NO_OPTIMISING = {"javascript.options.wasm_optimizingjit": False}


def installed() -> str | None:
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, _NAMES)), None)


def ensure() -> None:
    if installed() or not is_debian():
        return
    print(f"Installing Firefox, since none is on PATH or in {SETTING}…", flush=True)
    if not install_from_debian("--no-install-recommends", "firefox-esr"):
        print("That takes root. Its test fails until you run: sudo apt-get install firefox-esr", flush=True)


@contextmanager
def running(folder: Path, *, headless: bool = True) -> Iterator[Marionette]:
    """Run Firefox with a new profile, its log and its downloads in `folder`."""
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    no_panel = {"browser.download.alwaysOpenPanel": False}
    with patch.dict(os.environ, _QUIET_ENVIRONMENT):
        browser = Marionette(
            bin=installed(),
            app="fxdesktop",
            port=0,
            headless=headless,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
            prefs=_QUIET | _NO_OPTIMISING | downloads | no_panel,
        )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()
        browser.instance = None  # after a failure, its finalizers would otherwise run too late and print tracebacks
