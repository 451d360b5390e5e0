"""The commands of build.py, run inside .venv."""

import argparse
import errno
import sys
import threading
import webbrowser
from contextlib import suppress

from tools import chromium, example_hosts, site
from tools.lock import lock
from tools.server import serving
from tools.setup import DIST, PYTHON, WEB, run


def serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="build.py serve")
    parser.add_argument("--port", type=int, default=8000, help="the browser keeps flows and tables apart by port")
    port = parser.parse_args(arguments).port
    try:
        with serving({"/": DIST}, port) as origin, suppress(KeyboardInterrupt):
            print(f"Lite Flows is at {origin}/ (Ctrl+C stops it)", flush=True)
            if sys.stdout.isatty():
                webbrowser.open(origin)
            threading.Event().wait()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        sys.exit(f"Port {port} is in use. Try: python3 build.py serve --port {port + 1}")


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
    site.build()
    if command in ("test", "lint"):
        lint()
    if command in ("test", "bench", "docs"):
        chromium.ensure()
    match command:
        case "build":
            print(f"Built {DIST}")
        case "serve":
            serve(list(arguments))
        case "hosts":
            example_hosts.serve()
        case "test":
            run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *arguments)
        case "bench":
            run(PYTHON, "-m", "tools.bench", *arguments)
        case "docs":
            run(PYTHON, "-m", "tools.docs")


if __name__ == "__main__":
    main(*sys.argv[1:])
