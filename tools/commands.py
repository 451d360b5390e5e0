"""The commands of build.py, run inside .venv."""

import compileall
import sys

from lite import cli
from tools import example_hosts, servers, wheel
from tools.browsers import chromium, firefox, webkit
from tools.lock import lock
from tools.setup import DIST, PYTHON, ROOT, WEB, run
from tools.site import build


def lint() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    run(PYTHON.with_name("lint-imports"), "--no-cache")
    run(WEB / "node_modules/.bin/biome", "ci", "--error-on-warnings")
    run("npx", "tsc", cwd=WEB)


def main(command: str, *arguments: str) -> None:
    if command == "lock":
        return lock()
    build.build()
    if command in ("test", "lint"):
        lint()
    if command in ("test", "bench", "docs"):
        chromium.ensure()
    if command in ("test", "bench"):
        servers.ensure()
    match command:
        case "build":
            print(f"Built {DIST}")
        case "serve":
            sys.exit(cli.main(["serve", *arguments]))
        case "hosts":
            example_hosts.serve()
        case "wheel":
            print(f"Built {wheel.pack(ROOT, ROOT / 'wheelhouse')}")
        case "test":
            firefox.ensure()
            webkit.ensure()
            # With PYTHONDONTWRITEBYTECODE set, each program that a test starts would compile the package again.
            compileall.compile_dir(ROOT / "lite", quiet=1)
            # A test of the page waits for a fifth of its time, so two cores can serve three.
            run(PYTHON, "-m", "pytest", "--numprocesses=3", "--dist=worksteal", *arguments)
        case "bench":
            run(PYTHON, "-m", "tools.bench", *arguments)
        case "docs":
            run(PYTHON, "-m", "tools.docs.generate")


if __name__ == "__main__":
    main(*sys.argv[1:])
