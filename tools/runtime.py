"""What the worker loads: Pyodide, DuckDB, the wheels and our engine."""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from tools import bytecode
from tools.setup import ROOT, WEB, WHEELS, run

MODULES = WEB / "node_modules"
# Every start needs these, so they are fetched while the runtimes compile. The others wait for their first import.
_EAGER = ("arro3_core", "arro3_io", "msgspec")


def _locked(lock: str) -> list[Path]:
    pins = (line.split()[0].split("==") for line in (WHEELS / f"{lock}.lock").read_text().splitlines())
    return [next(WHEELS.glob(f"{name.replace('-', '_')}-{version}-*.whl")) for name, version in pins]


def _stripped(wheel: Path) -> Path:
    pure = MODULES / ".cache" / "wheels" / f"{'-'.join(wheel.name.split('-')[:2])}-py3-none-any.whl"
    pure.parent.mkdir(parents=True, exist_ok=True)
    files = bytecode.read_all(wheel)
    bytecode.write_all(
        str(pure), {name: content for name, content in files.items() if ".so" not in Path(name).suffixes}
    )
    return pure


def locked_wheels() -> list[Path]:
    return [*_locked("browser-wheels"), *map(_stripped, _locked("browser-wheels-stripped"))]


def _version(package: str) -> str:
    return str(json.loads((MODULES / package / "package.json").read_text("utf-8"))["version"])


def _compiled(eager: list[Path]) -> Path:
    """A folder with the engine and the standard library as bytecode. Its name is a hash of what went in."""
    sources = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sorted((ROOT / "lite").rglob("*.py"))}
    script = Path(bytecode.__file__)
    inputs = repr([sources, script.read_bytes(), _version("pyodide"), [wheel.name for wheel in eager]])
    cache = MODULES / ".cache" / "lite"
    folder = cache / hashlib.sha256(inputs.encode()).hexdigest()[:12]
    if not (folder / "python_stdlib.zip").exists():
        shutil.rmtree(cache, ignore_errors=True)
        folder.mkdir(parents=True)
        bytecode.write_all(str(folder / "engine.zip"), sources)
        for wheel in eager:
            shutil.copy(wheel, folder)
        run("node", "in-pyodide.mjs", script, folder, cwd=WEB)
    return folder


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
    wheels = locked_wheels()
    eager = [wheel for wheel in wheels if wheel.name.startswith(_EAGER)]
    compiled = _compiled(eager)
    pyodide = f"runtime/pyodide-{_version('pyodide')}/"
    duckdb = f"runtime/duckdb-{_version('@duckdb/duckdb-wasm')}.wasm"
    engine, stdlib = f"runtime/lite-{compiled.name}.zip", f"runtime/stdlib-{compiled.name}.zip"
    assets = {
        "pyodide": pyodide,
        "stdlib": stdlib,
        "duckdb": duckdb,
        "packages": [*(f"runtime/{wheel.name}" for wheel in eager), engine],
        "wheels": {m: f"runtime/{wheel.name}" for wheel in wheels if wheel not in eager for m in _top_modules(wheel)},
    }
    files = {
        **{f"runtime/{wheel.name}": wheel for wheel in wheels},
        f"{pyodide}pyodide.asm.wasm": MODULES / "pyodide/pyodide.asm.wasm",
        duckdb: MODULES / "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm",
        engine: compiled / "engine.zip",
        stdlib: compiled / "python_stdlib.zip",
    }
    at_start = [stdlib, duckdb, *assets["packages"], f"{pyodide}pyodide.asm.wasm"]
    return assets | {"sizes": {name: files[name].stat().st_size for name in at_start}}, files
