"""The licences of what dist/ bundles, in their authors' own words where their packages carry them."""

import email
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools.setup import WEB

_LICENCE_FILE = re.compile(r"(licen[cs]e|notice|copying)", re.IGNORECASE)
# Compiled into the runtimes, whose npm packages do not list them.
_WITHIN_RUNTIMES = """Pyodide (MPL-2.0) is bundled unchanged; its source is at https://github.com/pyodide/pyodide. It holds
CPython and its standard library (PSF-2.0, https://docs.python.org/3/license.html) and the Emscripten runtime (MIT).
DuckDB-Wasm (MIT, https://github.com/duckdb/duckdb-wasm) holds DuckDB (MIT, https://github.com/duckdb/duckdb) and
Apache Arrow (Apache-2.0, https://github.com/apache/arrow)."""
# Dependencies that serve Node or the type checker, and never reach the browser.
_NOT_BUNDLED = ("@types/", "ws", "csstype", "undici-types")


def _npm_packages() -> Iterator[tuple[str, str, list[str]]]:
    packages = json.loads((WEB / "package-lock.json").read_text("utf-8"))["packages"]
    for place, package in packages.items():
        name = place.rpartition("node_modules/")[2]
        if place and not package.get("dev") and not name.startswith(_NOT_BUNDLED) and (WEB / place).is_dir():
            files = (
                path for path in sorted((WEB / place).iterdir()) if _LICENCE_FILE.match(path.name) and path.is_file()
            )
            yield (
                f"{name} {package['version']}",
                package.get("license", ""),
                [path.read_text("utf-8") for path in files],
            )


def _wheel(path: Path) -> tuple[str, str, list[str]]:
    with zipfile.ZipFile(path) as archive:
        about = [name for name in archive.namelist() if ".dist-info/" in name]
        metadata = email.message_from_bytes(archive.read(next(name for name in about if name.endswith("/METADATA"))))
        texts = [archive.read(name).decode() for name in about if _LICENCE_FILE.match(name.rpartition("/")[2])]
    classified = [each.split(" :: ")[-1] for each in metadata.get_all("Classifier", []) if each.startswith("License")]
    licence = metadata["License-Expression"] or ", ".join(classified) or metadata["License"] or ""
    return f"{metadata['Name']} {metadata['Version']}", licence.partition("\n")[0], texts


def notices(wheels: Iterable[Path]) -> str:
    sections = ["Lite Flows bundles the software below.", _WITHIN_RUNTIMES]
    for title, licence, texts in [*map(_wheel, wheels), *_npm_packages()]:
        sections += [f"{'=' * 80}\n{title} ({licence or 'see below'})\n{'=' * 80}", *(text.strip() for text in texts)]
    return "\n\n".join(sections) + "\n"
