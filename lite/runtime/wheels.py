"""In the browser, a wheel is fetched when one of its modules is first imported."""

import importlib
import io
import site
import sys
import zipfile
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from pyodide.ffi import JsException

from lite.errors import UnsupportedError
from lite.runtime.contracts import importing_for_user


class WheelsWanted(BaseException):
    """micropip cannot run inside an import, so the call ends, and the worker repeats it once the wheels are in."""


class _WheelFinder:
    def __init__(self, host: Any) -> None:
        self._host = host

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        try:
            wheel = self._host.wheelFor(name)
            if wheel is None and importing_for_user.get() and self._host.isExtra(name):
                raise WheelsWanted(name)
        except JsException as error:
            raise UnsupportedError(f"The {name} package could not be loaded. {error.message}") from None
        if wheel is None:
            return None
        with zipfile.ZipFile(io.BytesIO(wheel.to_bytes())) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def fetch_on_import(host: Any) -> None:
    sys.meta_path.append(_WheelFinder(host))
