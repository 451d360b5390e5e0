"""The command line."""

import argparse
import io
import math
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

from msgspec import json

from lite.api import session
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import CheckError, LiteError, MissingFileError, ParameterError, SettingsError, UntrustedError
from lite.flow.flow import Flow, open_flow
from lite.flow.watching import Watcher
from lite.hosting.built import built_site
from lite.hosting.connected import serving_connected
from lite.hosting.folder import CONFIG, write_site
from lite.hosting.server import NO_CACHE, serving, show_until_interrupted
from lite.notices import Notice
from lite.runtime.contracts import Progress

_FAILED, _CHECK_FAILED, _INTERRUPTED = 1, 3, 130
_FlowAction = Callable[[Flow, argparse.Namespace, dict[str, str], dict[str, Path]], None]


def _parse_pairs(given: list[str], option: str) -> dict[str, str]:
    if malformed := next((each for each in given if "=" not in each), None):
        raise ParameterError(f'{option} takes NAME=VALUE, not "{malformed}".')
    return dict(each.split("=", 1) for each in given)


def _print_notices(notices: list[Notice]) -> None:
    for notice in notices:
        print(f"{notice.node}: {notice.text}" if notice.node else notice.text, file=sys.stderr)


def _print_error(error: LiteError) -> None:
    print(f"lite: {f'node {error.node}: ' if error.node else ''}{error}", file=sys.stderr)
    if isinstance(error, UntrustedError):
        print("  If you trust who made the flow, pass --trust.", file=sys.stderr)
    for choice in error.choices if error.node else ():
        setting = " and ".join(
            json.encode(reduce(lambda value, key: {key: value}, reversed(each.path), each.value)).decode()
            for each in choice.changes
        )
        print(f"  {choice.label}: add {setting} to the settings of node {choice.node or error.node}", file=sys.stderr)


def _progress_printer() -> Progress:
    started, last = time.monotonic(), ""

    def report(text: str, fraction: float | None = None) -> None:
        nonlocal last
        if fraction is not None:
            text += f", {int(fraction * 20) * 5}%"
        if text != last:
            print(f"[{time.monotonic() - started:6.1f} s] {(last := text)}", file=sys.stderr, flush=True)

    return report


def _run(flow: Flow, arguments: argparse.Namespace, parameters: dict[str, str], inputs: dict[str, Path]) -> None:
    if not arguments.watch and arguments.every is None:
        _run_once(flow, arguments, parameters, inputs)
        return
    watcher = Watcher(flow, parameters, inputs.values(), arguments.out)
    print("Running once the files are finished, and then again as asked. Ctrl+C stops.", file=sys.stderr)
    for _ in watcher.runs(arguments.watch, arguments.every and arguments.every * 60):
        print(time.strftime("Run at %Y-%m-%d %H:%M:%S"), flush=True)
        try:
            watcher.add_outputs(_run_once(flow, arguments, parameters, inputs))
        except LiteError as error:
            _print_error(error)
        sys.stdout.flush()
        session.current_session().engine.forget_unused()  # Each run fetches anew, and earlier rows would fill the disk.


def _run_once(
    flow: Flow, arguments: argparse.Namespace, parameters: dict[str, str], inputs: dict[str, Path]
) -> list[str]:
    """Returns the files that the run wrote."""

    def save(name: str, frame: LazyFrame) -> Path:
        frame.write_parquet(file := f"{Path(name).name}.parquet")
        return Path(arguments.out, file)

    engine = session.current_session().engine
    if arguments.progress:
        engine.runtime = replace(engine.runtime, progress=_progress_printer())
    with flow.running(parameters, inputs, writes=True) as runner, session.current_run() as run:
        result = runner.run(save)
        written = run.outbox.paths
    _print_notices(result.notices)
    for node, summary in result.summaries.items():
        print(f"{node}: {summary}")
    for name, path in result.outputs.items():
        print(f"{name} is in {path}")
    return written


def _export(flow: Flow, arguments: argparse.Namespace, parameters: dict[str, str], inputs: dict[str, Path]) -> None:
    if arguments.sql:
        print(flow.to_sql(arguments.sql, parameters=parameters, inputs=inputs), end="")
    elif arguments.polars:
        print(flow.to_polars(parameters, inputs), end="")
    else:
        print(flow.to_json() if arguments.json else flow.to_python(parameters, inputs), end="")


def _with_flow(action: _FlowAction, arguments: argparse.Namespace) -> None:
    inputs = {name: Path(file).absolute() for name, file in _parse_pairs(arguments.input, "--input").items()}
    flow = open_flow(
        arguments.flow,
        files=arguments.files,
        out=arguments.out,
        trusted=arguments.trust,
        connections=arguments.connections,
    )
    _print_notices(flow.report)
    action(flow, arguments, _parse_pairs(arguments.param, "--param"), inputs)


def _serve(arguments: argparse.Namespace) -> None:
    site = arguments.folder or built_site()
    if not (site / "index.html").is_file():
        raise MissingFileError(f"There is no site in {site}. Write one with: lite site {site}")
    if not arguments.connections:
        with serving({"/": site}, arguments.port, NO_CACHE) as origin:
            return show_until_interrupted(f"{origin}/", origin)
    if arguments.connections.resolve().is_relative_to(site.resolve()):
        raise SettingsError(f"{arguments.connections} is in the folder that is served. Move it out of {site}.")
    with serving_connected(site, arguments.connections, arguments.port) as addresses:
        show_until_interrupted(*addresses)


def _site(arguments: argparse.Namespace) -> None:
    kept_config = write_site(built_site(), arguments.folder)
    print(f"The site is in {arguments.folder}{f', with your {CONFIG} kept' if kept_config else ''}")


def _minutes(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("it must be a number above 0")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lite", description="Serves or deploys Lite Flows, and runs its flows.")
    commands = parser.add_subparsers(required=True)
    serve = commands.add_parser("serve", help="serve the site on this machine")
    serve.set_defaults(action=_serve)
    serve.add_argument("folder", type=Path, nargs="?", metavar="DIR", help="serve what `lite site` wrote there instead")
    serve.add_argument("--port", type=int, default=8000, help="the browser keeps flows and tables apart by port")
    site = commands.add_parser("site", help="write the site to a folder for a static host, or update it there")
    site.set_defaults(action=_site)
    site.add_argument("folder", type=Path, metavar="DIR")
    run = commands.add_parser("run", help="run a flow file, ours or Flowfile's")
    export = commands.add_parser("export", help="print a flow as Python")
    for command, action in [(run, _run), (export, _export)]:
        command.set_defaults(action=partial(_with_flow, action), out=Path())
        command.add_argument("flow", type=Path, metavar="FLOW")
        command.add_argument("--files", type=Path, metavar="DIR", help="where its files are (default: beside the flow)")
        command.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
        command.add_argument("--input", action="append", default=[], metavar="NAME=FILE", help="feed an input step")
        command.add_argument("--trust", action="store_true", help="let the flow's Python run, with all your rights")
    for command in (serve, run, export):
        command.add_argument("--connections", type=Path, metavar="FILE", help="the servers that flows may use, in TOML")
    run.add_argument("--out", type=Path, metavar="DIR", help="where its results go (default: here)")
    progress_help = "say what it is doing (default: on a terminal)"
    run.add_argument(
        "--progress", action=argparse.BooleanOptionalAction, default=sys.stderr.isatty(), help=progress_help
    )
    run.add_argument("--watch", action="store_true", help="run again whenever the files that it reads change")
    run.add_argument("--every", type=_minutes, metavar="MINUTES", help="run again on a timer")
    other_formats = export.add_mutually_exclusive_group()
    other_formats.add_argument("--polars", action="store_true", help="print a script that needs only Polars instead")
    other_formats.add_argument("--sql", metavar="NODE", help="print one step as SQL instead")
    other_formats.add_argument("--json", action="store_true", help="print it as a Lite Flows file instead")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # The locale's encoding may be unable to print a table's name.
    try:
        arguments.action(arguments)
    except LiteError as error:
        _print_error(error)
        return _CHECK_FAILED if isinstance(error, CheckError) else _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
