#!/usr/bin/env python3
"""Sets up, builds, serves, tests and measures Lite Flows. It needs Python 3.11+ and Node 20.19+ or 22.12+."""

import argparse
import sys

from tools import setup

COMMANDS = {
    "build": "build dist/ (the default)",
    "serve": "build, and serve dist/ on this machine",
    "hosts": "build, and serve the example pages that embed Lite Flows",
    "wheel": "build, and write a wheel with the site to wheelhouse/",
    "test": "run every check and test, or with --quick the short ones; further arguments go to pytest",
    "lint": "run the linters, type checkers and the import-layer check",
    "bench": "measure against other browser tools",
    "docs": "rewrite the generated pages and the pictures",
    "lock": "resolve the dependencies anew",
}


def main() -> int:
    listing = "\n".join(f"  {name:6} {text}" for name, text in COMMANDS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", nargs="?", default="build", choices=COMMANDS, metavar="command")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    setup.prepare()
    return setup.exec_in_venv("-m", "tools.commands", args.command, *args.arguments)


if __name__ == "__main__":
    sys.exit(main())
