"""In the browser, a wheel or the standard library is fetched when one of its modules is first imported."""

import importlib
import io
import site
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from pyodide.ffi import JsException

from lite.errors import UnsupportedError
from lite.runtime.bridge import JsHost
from lite.runtime.contracts import is_user_import


class WheelsNeeded(BaseException):
    """micropip cannot run inside an import, so the call ends, and the worker repeats it after installing them."""


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except JsException as error:
        raise UnsupportedError(f"The {name} package could not be loaded. {error.message}") from None


class _WheelFinder:
    def __init__(self, host: JsHost) -> None:
        self._host = host

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        with _loading(name):
            wheel = self._host.wheelFor(name)
            if wheel is None and is_user_import.get() and self._host.isExtra(name):
                raise WheelsNeeded(name)
        if wheel is None:
            return None
        with zipfile.ZipFile(io.BytesIO(wheel.to_bytes())) as archive:
            archive.extractall(site.getsitepackages()[0])
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


class _StdlibFinder:
    """The modules that the engine imports are in the snapshot. The archive with the others starts empty."""

    def __init__(self, host: JsHost) -> None:
        self._host = host
        self._archive = next(Path(entry) for entry in sys.path if entry.endswith(".zip"))
        self._missing = sys.stdlib_module_names | {"pyodide", "_pyodide"}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name.partition(".")[0] in self._missing:
            with _loading(name):
                archive = self._host.wheelFor("python_stdlib")
            assert archive is not None
            self._archive.write_bytes(archive.to_bytes())
            self._missing = frozenset()
            importlib.invalidate_caches()


def fetch_on_import(host: JsHost) -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _StdlibFinder(host))
    sys.meta_path.append(_WheelFinder(host))
