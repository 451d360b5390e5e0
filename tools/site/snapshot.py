"""Runs under Pyodide at build time, and imports the whole engine. web/snapshot.mjs then saves the memory.

The worker has none of these files, so a module of these packages that is not imported here cannot be imported there.
"""

import gc
import importlib
import site
from pathlib import Path
from types import FunctionType

_PACKAGES = Path("/mounted/packages")
_NOT_IN_BROWSER = ("lite.cli", "lite.hosting", "lite.__main__", "lite.runtime.native", "lite.runtime.disk")

# Reading a CSV file imports these late, and should not have to wait for the standard library.
_IMPORTED_LATE = ("_strptime", *(f"encodings.{name}" for name in ("ascii", "cp437", "latin_1", "utf_8_sig", "utf_16")))

# Only these check or decode a call's arguments by its annotations.
_READ_ANNOTATIONS = ("lite.api", "lite.worker", "lite.runtime", "lite.formula", "lite.testing")


def _drop_annotations() -> None:
    """Python keeps a function's annotations as a second function. In the other packages those only swell the download."""
    for each in gc.get_objects():
        module = str(each.__module__) if isinstance(each, FunctionType) else ""
        if module.startswith("lite.") and not module.startswith(_READ_ANNOTATIONS):
            each.__annotate__ = None


def main() -> None:
    for source in sorted(path for suffix in ("py", "pyc", "so") for path in _PACKAGES.rglob(f"*.{suffix}")):
        installed = site.getsitepackages()[0] / source.relative_to(_PACKAGES)
        installed.parent.mkdir(parents=True, exist_ok=True)
        # A compiled module is linked already. Its file is only looked for, and its bytes would swell the memory.
        installed.write_bytes(b"" if source.suffix == ".so" else source.read_bytes())
    importlib.invalidate_caches()
    for module in ("lite.worker.rpc", *_IMPORTED_LATE):
        importlib.import_module(module)
    for source in sorted(_PACKAGES.rglob("*.py")):
        module = ".".join(source.relative_to(_PACKAGES).with_suffix("").parts).removesuffix(".__init__")
        if not module.startswith(_NOT_IN_BROWSER):
            importlib.import_module(module)
    importlib.invalidate_caches()
    _drop_annotations()
    gc.collect()
    gc.freeze()


if __name__ == "__main__":
    main()
