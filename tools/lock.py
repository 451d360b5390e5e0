"""Writes requirements.lock and the locks in wheels/."""

import hashlib
import tempfile
import tomllib
from pathlib import Path

from tools.setup import BROWSER_LOCKS, PYTHON, ROOT, WHEELS, pip, run


def lock() -> None:
    flags = ["--quiet", "--universal", "--generate-hashes", "--no-header", "--no-annotate", "--python-version=3.11"]
    sources = ["pyproject.toml", "--extra=connectors", "--group=dev"]
    run(PYTHON, "-m", "uv", "pip", "compile", *sources, *flags, "-o", "requirements.lock")

    # The browser gets the versions that the tests run on CPython.
    native = dict(
        line.split()[0].split("==") for line in (ROOT / "requirements.lock").open() if "==" in line.split()[0]
    )
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["lite"]
    for lock_name, platform in BROWSER_LOCKS.items():
        lines = []
        for name in wanted[lock_name]:
            with tempfile.TemporaryDirectory() as folder:
                pip("download", *platform, "-d", folder, f"{name}=={native[name]}")
                (wheel,) = Path(folder).iterdir()
                lines.append(f"{name}=={native[name]} --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}\n")
        (WHEELS / f"{lock_name}.lock").write_text("".join(lines))
