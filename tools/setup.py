"""Installs the locked dependencies. It runs before .venv exists, so it uses the standard library alone."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB, WHEELS, DIST, VENV = ROOT / "web", ROOT / "wheels", ROOT / "dist", ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TEST_WHEELS = WHEELS / "for-tests"
_FOR_PYODIDE = ["--no-deps", "--only-binary=:all:", "--python-version=3.14"]
# The lock files of wheels/, and how pip finds their wheels.
BROWSER_LOCKS = {
    "browser-wheels": [*_FOR_PYODIDE, "--platform=pyemscripten_2026_0_wasm32"],
    "test-wheels": [*_FOR_PYODIDE, "--platform=pyemscripten_2026_0_wasm32"],
    "browser-wheels-stripped": [*_FOR_PYODIDE, "--platform=manylinux2014_x86_64", "--platform=manylinux_2_28_x86_64"],
}


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} is needed, and is not on PATH.")
    if status := subprocess.call([program, *command[1:]], cwd=cwd):
        sys.exit(f"Failed with status {status}: {' '.join(map(str, command))}")


def pip(*arguments: str | Path) -> None:
    run(PYTHON, "-m", "pip", "--quiet", "--quiet", "--disable-pip-version-check", *arguments)


@contextmanager
def _stamped(stamp: Path, *inputs: Path) -> Iterator[bool]:
    """Says whether the inputs have changed since this step last succeeded."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs) + bytes(ROOT)).hexdigest()
    yield not stamp.exists() or stamp.read_text() != digest
    stamp.write_text(digest)


def prepare() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Lite Flows needs Python 3.11 or later.")
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    with _stamped(VENV / "python.stamp", ROOT / "requirements.lock", ROOT / "pyproject.toml") as stale:
        if stale:
            print("Installing Python packages…", flush=True)
            pip("install", "--require-hashes", "--no-deps", "-r", "requirements.lock")
            pip("install", "--no-deps", "--no-build-isolation", "-e", ".")
    with _stamped(WEB / "node_modules" / "npm.stamp", WEB / "package-lock.json") as stale:
        if stale:
            print("Installing npm packages…", flush=True)
            run("npm", "ci", "--no-audit", "--no-fund", "--loglevel=error", cwd=WEB)
    for lock, flags in BROWSER_LOCKS.items():
        with _stamped(WHEELS / f"{lock}.stamp", WHEELS / f"{lock}.lock") as stale:
            if stale:
                print(f"Downloading wheels/{lock}.lock…", flush=True)
                folder = TEST_WHEELS if lock == "test-wheels" else WHEELS
                pip("download", "--require-hashes", *flags, "-r", WHEELS / f"{lock}.lock", "-d", folder)


def hand_over(*arguments: str) -> int:
    os.chdir(ROOT)
    if os.name == "nt":
        return subprocess.call([PYTHON, *arguments])
    os.execv(PYTHON, [str(PYTHON), *arguments])  # so that a signal reaches the server itself
