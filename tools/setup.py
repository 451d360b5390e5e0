"""Installs the locked dependencies. It runs before .venv exists, so it uses the standard library alone."""

import hashlib
import os
import platform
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
MODULES = WEB / "node_modules"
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


def pip(*arguments: str | Path, python: Path = PYTHON) -> None:
    run(python, "-m", "pip", "--quiet", "--quiet", "--disable-pip-version-check", *arguments)


def vite_build(*arguments: str) -> None:
    run("npx", "vite", "build", "--logLevel=warn", *arguments, cwd=WEB)


def is_debian() -> bool:
    return bool(shutil.which("apt-get")) and platform.freedesktop_os_release()["ID"] == "debian"


def install_from_debian(*arguments: str) -> bool:
    """Install packages with apt-get, and return whether that was possible. It needs Debian and root."""
    if not (is_debian() and os.geteuid() == 0):
        return False
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-y", "-qq", *arguments)
    return True


@contextmanager
def _inputs_changed(stamp: Path, *inputs: Path) -> Iterator[bool]:
    """Yield whether the inputs have changed since this step last succeeded."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs) + bytes(ROOT)).hexdigest()
    yield not stamp.exists() or stamp.read_text() != digest
    stamp.write_text(digest)


def _require_node() -> None:
    node = shutil.which("node")
    if node and shutil.which("npm"):
        version = subprocess.check_output([node, "--print", "process.versions.node"], text=True).strip()
        release = tuple(map(int, version.split(".")[:2]))
        if (20, 19) <= release < (21, 0) or release >= (22, 12):  # the versions that Vite accepts
            return
        problem = f"this is Node {version}"
    else:
        problem = f"{'npm' if node else 'node'} is not on PATH"
    sys.exit(
        f"Building Lite Flows from source needs Node 20.19+ or 22.12+ (not 21) and npm, but {problem}. "
        "A built wheel needs neither."
    )


def _download(lock: str, folder: Path, python: Path) -> None:
    pins = WHEELS / f"{lock}.lock"
    with _inputs_changed(WHEELS / f"{lock}.stamp", pins) as stale:
        if stale:
            print(f"Downloading wheels/{lock}.lock…", flush=True)
            pip("download", "--require-hashes", *BROWSER_LOCKS[lock], "-r", pins, "-d", folder, python=python)


def fetch_site_parts(python: Path) -> None:
    """Install the npm packages, and download the browser's wheels with the pip of `python`."""
    _require_node()
    with _inputs_changed(MODULES / "npm.stamp", WEB / "package-lock.json") as stale:
        if stale:
            print("Installing npm packages…", flush=True)
            # Under NODE_ENV=production, npm would leave out the bundler.
            run(
                "npm", "ci", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error", cwd=WEB
            )
    for lock in ("browser-wheels", "browser-wheels-stripped"):
        _download(lock, WHEELS, python)


def prepare() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Lite Flows needs Python 3.11 or later.")
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    fetch_site_parts(PYTHON)
    _download("test-wheels", TEST_WHEELS, PYTHON)
    with _inputs_changed(VENV / "python.stamp", ROOT / "requirements.lock", ROOT / "pyproject.toml") as stale:
        if stale:
            print("Installing Python packages…", flush=True)
            pip("install", "--require-hashes", "--no-deps", "-r", "requirements.lock")
            pip("install", "--no-deps", "--no-build-isolation", "-e", ".")


def exec_in_venv(*arguments: str) -> int:
    os.chdir(ROOT)
    if os.name == "nt":
        return subprocess.call([PYTHON, *arguments])
    os.execv(PYTHON, [str(PYTHON), *arguments])  # so that a signal reaches the server itself
