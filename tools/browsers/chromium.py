"""Finds a Chromium for the tests and the benchmark, or installs one."""

import os
import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from tools.setup import PYTHON, install_from_debian, run

SETTING = "LITE_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
_DISABLED_FEATURES = (
    # Each new context would load two hidden pages for its address bar.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    # Our list replaces Playwright's, so these repeat it.
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SuppressFullscreenFromUnfocusedView", "ThirdPartyStoragePartitioning"),
)
_NO_OPTIMISING = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation"


def _installed() -> str | None:
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, _NAMES)), None)


def ensure() -> None:
    if _installed():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    print(f"Installing Chromium, since none is on PATH or in {SETTING}…", flush=True)
    if not install_from_debian("chromium"):
        run(PYTHON, "-m", "playwright", "install", "chromium")


def launch_options(*, is_brief: bool = False) -> dict[str, Any]:
    """Pass `is_brief` when engines are short-lived, as in tests: optimising WebAssembly then costs more than it saves."""
    found = _installed()
    arguments = [*_QUIET, f"--disable-features={','.join(_DISABLED_FEATURES)}", *[_NO_OPTIMISING] * is_brief]
    return {"args": arguments} | ({"executable_path": found} if found else {"channel": "chromium"})
