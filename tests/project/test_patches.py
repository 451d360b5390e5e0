"""Our patches were made for the locked versions of their libraries, and dependencies.md lists them all."""

import json
import re

import pytest

from tools.docs.generate import CONTRIBUTING
from tools.setup import DIST, MODULES, ROOT, WEB

PAGE = (CONTRIBUTING / "dependencies.md").read_text("utf-8")


def npm_versions(package):
    lock = json.loads((WEB / "package-lock.json").read_text("utf-8"))
    return {lock["packages"][f"node_modules/{package}"]["version"]}


def python_versions(prefix):
    locks = (ROOT / "requirements.lock", ROOT / "wheels/browser-wheels.lock")
    return set(re.findall(rf"(?m)^{prefix}[\w-]*==(\S+)", "".join(lock.read_text("utf-8") for lock in locks)))


def section(library):
    """The version in the library's heading, and the text under it."""
    return re.search(rf"(?ms)^### {library} (\S+)$(.*?)^##", PAGE).groups()


@pytest.mark.parametrize(
    ("library", "locked"),
    [
        ("Pyodide", npm_versions("pyodide")),
        ("DuckDB-Wasm", npm_versions("@duckdb/duckdb-wasm")),
        ("arro3", python_versions("arro3")),
    ],
)
def test_the_patches_were_made_for_the_locked_version(library, locked):
    version, _ = section(library)
    assert locked == {version}, f"Review the patches to {library}: see Upgrading in docs/contributing/dependencies.md."


@pytest.mark.parametrize(("library", "folder"), [("Pyodide", "pyodide"), ("DuckDB-Wasm", "duckdb")])
def test_every_patch_file_is_listed(library, folder):
    _, text = section(library)
    files = {path.name for path in (WEB / "src/engine/patches" / folder).iterdir()}
    assert set(re.findall(r"`(\w+\.ts)`", text)) == files


def test_the_site_has_one_copy_of_pyodide():
    assert len(list(DIST.rglob("pyodide.asm*.wasm"))) == 1


def test_duckdb_is_published_without_the_exports_for_extensions():
    (published,) = DIST.glob("runtime/duckdb-*.wasm")
    original = MODULES / "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"
    assert published.stat().st_size < 0.85 * original.stat().st_size
