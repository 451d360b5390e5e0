"""Packs the built site into one HTML file. web/src/offline/single and base/packed.ts unpack it."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import Template
from urllib.parse import quote

from tools.setup import WEB
from tools.site import guide
from tools.site.cache import cached

NAME = "lite-offline.html"
_SHELL = WEB / "src" / "offline" / "single" / "shell.html"
_GZIP, _PLAIN = "application/gzip", "application/octet-stream"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def integrity(content: bytes) -> str:
    return f"sha256-{_base64(hashlib.sha256(content).digest())}"


def _type_of(name: str) -> str:
    """Archives are not gzipped: a Python import reads them synchronously, and browsers only decompress asynchronously."""
    return _PLAIN if name.endswith((".whl", ".zip")) or name.startswith("wheels/") else _GZIP


def _gzip(content: bytes) -> bytes:
    return cached("gzipped", [content], lambda path: path.write_bytes(gzip.compress(content, 6, mtime=0))).read_bytes()


def _element(site: Path, name: str) -> str:
    content, kind = (site / name).read_bytes(), _type_of(name)
    packed = _base64(_gzip(content) if kind == _GZIP else content)
    return f'<script type="{kind}" id="{quote(name, safe="/+!")}">{packed}</script>\n'


def _style(assets: Path) -> str:
    (sheet,) = assets.glob("*.css")
    return re.sub(
        r"url\(\./([^)]+\.woff2)\)",
        lambda font: f"url(data:font/woff2;base64,{_base64((assets / font[1]).read_bytes())})",
        sheet.read_text("utf-8"),
    )


def _shell(site: Path) -> str:
    start = site / "single" / "start.js"
    script = start.read_text("utf-8").strip()
    start.unlink()
    icon = f"data:image/svg+xml;base64,{_base64((site / 'icon.svg').read_bytes())}"
    return Template(_SHELL.read_text("utf-8")).substitute(
        script=script, script_hash=integrity(script.encode()), icon=icon
    )


def build(site: Path, runtime: Iterable[str]) -> None:
    """Write the single file, and in single/ the parts from which the page builds the same file for a demo."""
    (worker,) = (site / "assets").glob("main-*.js")
    own = [f"single/{name}" for name in ("page.css", "page.js", "shell.txt", "files.json")]
    names = [*own, f"assets/{worker.name}", *runtime, guide.FILE, "LICENSE.txt", "THIRD-PARTY.txt", "wheels/index.json"]
    shell = _shell(site)
    (site / "single/shell.txt").write_bytes(shell.encode())
    (site / "single/page.css").write_text(_style(site / "assets"), "utf-8")
    (site / "single/files.json").write_text(json.dumps({name: _type_of(name) for name in names}), "utf-8")

    names += [f"wheels/{wheel.name}" for wheel in sorted(site.glob("wheels/*.whl"))]
    with ThreadPoolExecutor() as pool:
        elements = "".join(pool.map(lambda name: _element(site, name), names))
    (site / NAME).write_bytes(shell.replace("<!-- files -->", elements).encode())
