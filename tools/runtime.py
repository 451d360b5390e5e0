"""What the worker loads: Pyodide, DuckDB, the wheels and our engine."""

import gzip
import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from tools import duckdb_exports
from tools.setup import ROOT, WEB, WHEELS, run

MODULES = WEB / "node_modules"
# Every start needs these, so they are in the snapshot. The others wait for their first import.
_EAGER = ("arro3_core", "arro3_io", "msgspec")


def _locked(lock: str) -> list[Path]:
    pins = (line.split()[0].split("==") for line in (WHEELS / f"{lock}.lock").read_text().splitlines())
    return [next(WHEELS.glob(f"{name.replace('-', '_')}-{version}-*.whl")) for name, version in pins]


def _contents(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _stripped(wheel: Path) -> Path:
    pure = MODULES / ".cache" / "wheels" / f"{'-'.join(wheel.name.split('-')[:2])}-py3-none-any.whl"
    pure.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(pure, "w") as archive:
        for name, content in _contents(wheel).items():
            if ".so" not in Path(name).suffixes:
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return pure


def locked_wheels() -> list[Path]:
    return [*_locked("browser-wheels"), *map(_stripped, _locked("browser-wheels-stripped"))]


def eager_wheels() -> list[Path]:
    return [wheel for wheel in _locked("browser-wheels") if wheel.name.startswith(_EAGER)]


def _version(package: str) -> str:
    return str(json.loads((MODULES / package / "package.json").read_text("utf-8"))["version"])


def _snapshot(eager: list[Path]) -> tuple[Path, list[str]]:
    """A folder with Python's memory once the engine is imported, and the compiled modules that go with it.

    Its name is a hash of what went in.
    """
    packages = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sorted((ROOT / "lite").rglob("*.py"))}
    for wheel in eager:
        packages |= _contents(wheel)
    extensions = [name for name in packages if name.endswith(".so")]
    script = ROOT / "tools/snapshot.py"
    recipe = [path.read_bytes() for path in (script, WEB / "snapshot.mjs", WEB / "src/engine/worker/linking.ts")]
    inputs = b"\0".join([*recipe, repr([_version("pyodide"), *packages]).encode(), *packages.values()])
    cache = MODULES / ".cache" / "lite"
    folder = cache / hashlib.sha256(inputs).hexdigest()[:12]
    if not (folder / "snapshot").exists():
        shutil.rmtree(cache, ignore_errors=True)
        for name, content in packages.items():
            (folder / "packages" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "packages" / name).write_bytes(content)
        zipfile.ZipFile(folder / "empty.zip", "w").close()
        run("node", "snapshot.mjs", script, folder, *extensions, cwd=WEB)
    return folder, extensions


def _duckdb() -> Path:
    recipe = hashlib.sha256(Path(duckdb_exports.__file__).read_bytes()).hexdigest()[:6]
    path = MODULES / ".cache" / f"duckdb-{_version('@duckdb/duckdb-wasm')}-{recipe}.wasm"
    if not path.exists():
        stock = MODULES / "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(duckdb_exports.trimmed(stock.read_bytes()))
    return path


def _top_modules(wheel: Path) -> set[str]:
    with zipfile.ZipFile(wheel) as archive:
        return {name.split("/")[0].split(".")[0] for name in archive.namelist() if "-" not in name.split("/")[0]}


def publish_wheels(wheels: list[Path], folder: Path) -> None:
    """A deployer's own, with a list that says which modules each has."""
    folder.mkdir(parents=True, exist_ok=True)
    for wheel in wheels:
        shutil.copy(wheel, folder)
    (folder / "index.json").write_text(
        json.dumps({wheel.name: sorted(_top_modules(wheel)) for wheel in wheels}), "utf-8"
    )


def added_wheels() -> list[Path]:
    ours = {wheel.name.split("-")[0] for wheel in locked_wheels()}
    return sorted(wheel for wheel in WHEELS.glob("*.whl") if wheel.name.split("-")[0] not in ours)


def runtime_files() -> tuple[dict[str, Any], dict[str, Path]]:
    """The worker's list of assets, and their files. A name holds a version, so that no cache can mix releases."""
    wheels, eager = locked_wheels(), eager_wheels()
    made, extensions = _snapshot(eager)
    trimmed = _duckdb()
    pyodide = f"runtime/pyodide-{_version('pyodide')}/"
    duckdb = f"runtime/{trimmed.name}"
    stdlib, no_stdlib = f"{pyodide}python_stdlib.zip", f"{pyodide}empty.zip"
    memory = gzip.decompress((made / "snapshot").read_bytes())
    snapshot = f"runtime/lite-{hashlib.sha256(memory).hexdigest()[:12]}.snapshot"
    # Named .wasm, so that servers compress them and browsers keep their compiled code.
    linked = {
        path: f"runtime/{'-'.join(wheel.name.split('-')[:2])}-{Path(path).name.split('.')[0]}.wasm"
        for wheel in eager
        for path in _contents(wheel)
        if path in extensions
    }
    at_start = {
        duckdb: trimmed,
        snapshot: made / "snapshot",
        f"{pyodide}pyodide.asm.wasm": MODULES / "pyodide/pyodide.asm.wasm",
        no_stdlib: made / "empty.zip",
        **{name: made / "packages" / path for path, name in linked.items()},
    }
    later = {f"runtime/{wheel.name}": wheel for wheel in wheels if wheel not in eager}
    holders = {module: name for name, wheel in later.items() for module in sorted(_top_modules(wheel))}
    assets = {
        "pyodide": pyodide,
        "duckdb": duckdb,
        "snapshot": snapshot,
        "snapshotBytes": len(memory),
        "noStdlib": no_stdlib,
        "extensions": linked,
        "wheels": holders | {"python_stdlib": stdlib},
        "sizes": {name: path.stat().st_size for name, path in at_start.items()},
    }
    return assets, at_start | later | {stdlib: MODULES / "pyodide/python_stdlib.zip"}
