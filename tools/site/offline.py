"""Tells the service worker which files make up this release."""

import json
from pathlib import Path

from tools.site.single_file import NAME as SINGLE_FILE, integrity

WORKER = "offline-worker.js"
_DECLARATION = "const RELEASE = "
# config.json and wheels/ are the deployer's to change, so the service worker asks the server for them.
_EXCLUDED = (WORKER, SINGLE_FILE, "config.json", "wheels/")


def seal(site: Path) -> None:
    """Any change of a file changes the service worker, which is how a browser learns of an update."""
    files = {path.relative_to(site).as_posix(): path for path in sorted(site.rglob("*")) if path.is_file()}
    release = {name: integrity(path.read_bytes()) for name, path in files.items() if not name.startswith(_EXCLUDED)}
    script = (site / WORKER).read_text("utf-8")
    if script.startswith(_DECLARATION):
        script = script.partition("\n")[2]
    (site / WORKER).write_text(f"{_DECLARATION}{json.dumps(release)};\n{script}", "utf-8")
