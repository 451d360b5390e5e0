"""Runs under Pyodide at build time, and compiles what every start of the worker would otherwise compile.

It finds engine.zip and the eager wheels in its folder, and leaves there a new engine.zip and python_stdlib.zip.
"""

import importlib
import importlib.util
import marshal
import site
import sys
import zipfile
from pathlib import Path

_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)


def compiled(source: bytes, name: str) -> bytes:
    return importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def read_all(path: str | Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_all(path: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def main() -> None:
    for path in [*Path().glob("*.whl"), Path("engine.zip")]:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()
    importlib.import_module("lite.worker.doorway")

    engine = read_all("engine.zip")
    caches = {importlib.util.cache_from_source(name): compiled(source, name) for name, source in engine.items()}
    write_all("engine.zip", engine | caches)

    stdlib_path = next(entry for entry in sys.path if entry.endswith(".zip"))
    stdlib = read_all(stdlib_path)
    for module in list(sys.modules.values()):
        name = str(getattr(module, "__file__", "")).removeprefix(f"{stdlib_path}/")
        if name in stdlib:
            stdlib[f"{name}c"] = compiled(stdlib.pop(name), name)
    write_all("python_stdlib.zip", stdlib)


if __name__ == "__main__":
    main()
