"""What the worker loads: Pyodide, DuckDB, the wheels and our engine."""

import gzip
import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from tools.setup import MODULES, ROOT, WEB, run
from tools.site import duckdb_exports
from tools.site.browser_wheels import (
    added_wheels,
    contents,
    eager_wheels,
    locked_wheels,
    publish_wheels,
    release,
    top_modules,
)
from tools.site.cache import cached


def _version(package: str) -> str:
    return str(json.loads((MODULES / package / "package.json").read_text("utf-8"))["version"])


def _snapshot(eager: list[Path]) -> Path:
    """A folder with Python's memory once the engine is imported, and the packages that went into it."""
    sources = (path for path in sorted((ROOT / "lite").rglob("*.py")) if ROOT / "lite/connectors" not in path.parents)
    packages = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sources}
    for wheel in eager:
        packages |= contents(wheel)
    script = ROOT / "tools/site/snapshot.py"

    def take_snapshot(folder: Path) -> None:
        for name, content in packages.items():
            (folder / "packages" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "packages" / name).write_bytes(content)
        zipfile.ZipFile(folder / "empty.zip", "w").close()
        run("node", "snapshot.mjs", script, folder, *_extensions(eager), cwd=WEB)

    patches = [WEB / "src/engine/patches/pyodide" / name for name in ("linking.ts", "build.ts")]
    recipe = [path.read_bytes() for path in (script, WEB / "snapshot.mjs", *patches)]
    return cached(
        "python", [*recipe, repr([_version("pyodide"), *packages]).encode(), *packages.values()], take_snapshot
    )


def _extensions(eager: list[Path]) -> dict[str, str]:
    """The compiled modules, and their assets: named .wasm, so that servers compress them and browsers keep their code."""
    return {
        path: f"runtime/{release(wheel)}-{Path(path).name.split('.')[0]}.wasm"
        for wheel in eager
        for path in contents(wheel)
        if path.endswith(".so")
    }


def _duckdb() -> Path:
    recipe = hashlib.sha256(Path(duckdb_exports.__file__).read_bytes()).hexdigest()[:6]
    name = f"duckdb-{_version('@duckdb/duckdb-wasm')}-{recipe}.wasm"
    original = MODULES / "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"
    return cached(name, [], lambda path: path.write_bytes(duckdb_exports.trim_exports(original.read_bytes())))


def publish(files: dict[str, Path], site: Path) -> None:
    for name, source in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, site / name)
    publish_wheels(added_wheels(), site / "wheels")


def runtime_files() -> tuple[dict[str, Any], dict[str, Path]]:
    """The worker's list of assets, and their files. Each name includes a version, so that no cache can mix releases."""
    wheels, eager = locked_wheels(), eager_wheels()
    snapshot_folder, linked, trimmed = _snapshot(eager), _extensions(eager), _duckdb()
    pyodide = f"runtime/pyodide-{_version('pyodide')}/"
    duckdb = f"runtime/{trimmed.name}"
    stdlib, no_stdlib = f"{pyodide}python_stdlib.zip", f"{pyodide}empty.zip"
    memory = gzip.decompress((snapshot_folder / "snapshot").read_bytes())
    snapshot = f"runtime/lite-{hashlib.sha256(memory).hexdigest()[:12]}.snapshot"
    at_start = {
        duckdb: trimmed,
        snapshot: snapshot_folder / "snapshot",
        f"{pyodide}pyodide.asm.wasm": MODULES / "pyodide/pyodide.asm.wasm",
        no_stdlib: snapshot_folder / "empty.zip",
        **{name: snapshot_folder / "packages" / path for path, name in linked.items()},
    }
    on_demand = {f"runtime/{wheel.name}": wheel for wheel in wheels if wheel not in eager}
    wheel_by_module = {module: name for name, wheel in on_demand.items() for module in top_modules(wheel)}
    assets = {
        "pyodide": pyodide,
        "duckdb": duckdb,
        "snapshot": snapshot,
        "snapshotBytes": len(memory),
        "pyodideSlots": int((snapshot_folder / "pyodide-slots").read_text("utf-8")),
        "noStdlib": no_stdlib,
        "extensions": linked,
        "wheels": wheel_by_module | {"python_stdlib": stdlib},
        "sizes": {name: path.stat().st_size for name, path in at_start.items()},
    }
    return assets, at_start | on_demand | {stdlib: MODULES / "pyodide/python_stdlib.zip"}
