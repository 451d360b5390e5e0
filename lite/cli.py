"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from lite.api.io import from_arrow
from lite.errors import LiteError, ParameterError
from lite.flow.flow import open_flow


def _run(arguments: argparse.Namespace) -> None:
    if malformed := next((each for each in arguments.param if "=" not in each), None):
        raise ParameterError(f'--param takes NAME=VALUE, not "{malformed}".')
    flow = open_flow(arguments.flow, files=arguments.files, out=arguments.out)
    result = flow.run(dict(each.split("=", 1) for each in arguments.param))
    for notice in result.notices:
        print(f"{notice.node}: {notice.text}", file=sys.stderr)
    for node, summary in result.summaries.items():
        print(f"{node}: {summary}")
    for name, table in result.outputs.items():
        path = arguments.out / f"{Path(name).name}.parquet"
        from_arrow(table).write_parquet(path)
        print(f"{name} is in {path}")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="lite", description="Lite Flows outside the browser.")
    run = parser.add_subparsers(required=True).add_parser("run", help="run a flow file")
    run.add_argument("flow", type=Path, metavar="FLOW")
    run.add_argument("--files", type=Path, metavar="DIR", help="where its files are (default: beside the flow)")
    run.add_argument("--out", type=Path, metavar="DIR", default=Path(), help="where its results go (default: here)")
    run.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    try:
        _run(parser.parse_args(argv))
    except LiteError as error:
        print(f"lite: {f'node {error.node}: ' if error.node else ''}{error}", file=sys.stderr)
        return 1
    return 0
