"""Puts a script together: its flow as a function, the helpers that this needs, and its command line."""

import ast
import datetime

from lite.api.session import Run
from lite.flow.document import FlowDocument
from lite.flow.polars.code import literal
from lite.flow.polars.functions import COLLECTORS, FlowFunction, Module, parameter_list
from lite.flow.polars.helpers import IMPORTS, helpers, helpers_for
from lite.flow.source_code import LINE_BREAK, Source, comment, import_lines, indented, lay_out, names_in

_ABOUT = '''\
"""Run this file to write the flow's files, from the folder that its paths start in.

Or import it: build() returns the flow's tables as LazyFrames, and run() does the whole run.
It stops with an error if a file no longer has the columns, types and formats that are given here.
"""'''
_BUILD = '''\
def build{parameters} -> dict[str, pl.LazyFrame]:
    """Return the flow's tables by name. Nothing is written.{collected}"""
{body}'''
_HELPERS = "# What the steps above need, beyond Polars' own calls."
_ARGUMENT_TYPES = {int: "int", float: "float", bool: "as_boolean", datetime.date: "as_date"}
_RESERVED = {"pl", "build", "run", "main", "path", "sheet", "row", "rows", "name", "values", *COLLECTORS, *IMPORTS}


def _statements(*sources: str, depth: int = 1) -> str:
    return "\n".join(lay_out(ast.parse(source).body[0], depth) for source in sources)


def _build(function: FlowFunction) -> str:
    collectors = function.collectors
    tables = {name: Source(variable) for name, variable in (function.written | function.results).items()}
    starts = "\n".join(f"{name} = {COLLECTORS[name]} if {name} is None else {name}" for name in collectors)
    body = "\n\n".join(filter(None, [starts, function.body, _statements(f"return {literal(tables)}")]))
    return _BUILD.format(
        parameters=parameter_list([*function.signature(with_defaults=True), *(f"{name}=None" for name in collectors)]),
        collected=f" The writes are added to {' and '.join(collectors)}." * bool(collectors),
        body=indented(body),
    )


def _writing(collectors: list[str]) -> list[str]:
    """The statement that writes what the steps have collected, if they collect anything."""
    arguments = f"{'files' if 'files' in collectors else '{}'}{', commits' * ('commits' in collectors)}"
    return [f"write_all({arguments})"] * bool(collectors)


def _run(function: FlowFunction) -> str:
    collectors = function.collectors
    names = literal(list(function.results))
    call = f"build({', '.join([*(f'{name}={name}' for name in collectors), '**arguments'])})"
    lines = [
        *(f"{name} = {COLLECTORS[name]}" for name in collectors),
        f"tables = {call}" if function.results else call,
        f"results = {{name: tables[name].collect() for name in {names}}}" if function.results else "results = {}",
        *_writing(collectors),
        "return results",
    ]
    about = '"""Compute and return the flow\'s results, and write its files. It takes the arguments of build()."""'
    return "def run(**arguments) -> dict[str, pl.DataFrame]:\n" + indented("\n".join([about, _statements(*lines)]))


def _main(function: FlowFunction, document: FlowDocument, run: Run) -> str:
    helps = {each.name: each.description.replace("%", "%%") for each in document.parameters}
    options = [
        (name, "metavar='FILE'" + ", required=True" * (not default)) for name, default in function.inputs.values()
    ]
    for name, argument in function.parameters.items():
        kind = _ARGUMENT_TYPES.get(type(run.parameters[name]), "str")
        options.append((argument, f"type={kind}" + f", help={literal(helps.get(name))}" * bool(helps.get(name))))
    lines = [
        "parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)",
        *(f"parser.add_argument('--{name.replace('_', '-')}', {rest})" for name, rest in options),
    ]
    call = "run(**vars(parser.parse_args()))" if options else "run()"
    last = f'for name, table in {call}.items():\n    print(name, table, sep="\\n")' if function.results else call
    return 'if __name__ == "__main__":\n' + indented("\n".join([*[_statements(*lines)] * bool(options), last]))


def _with_helpers(module: Module, own: list[str], last: list[str]) -> list[str]:
    """The parts of a script, from its imports on."""
    used = names_in("\n".join([*own, *last]))
    needed = helpers_for(used)
    constants = [f"{name} = {code}" for code, name in module.constants.items() if name in used]
    imports = import_lines(used.union(*map(names_in, needed)), IMPORTS)
    start = ["\n".join(imports), "import polars as pl", _statements(*constants, depth=0)]
    aliases = [each for each in needed if each.startswith("Table =")]
    heading = [_HELPERS] * bool(needed)
    return [
        "\n\n".join(filter(None, [*start, *aliases])),
        *own,
        *heading,
        *(each for each in needed if each not in aliases),
        *last,
    ]


def as_polars_script(document: FlowDocument, run: Run) -> str:
    """`run` must be active, and keep no writes. A step that Polars cannot do in the same way is refused by name."""
    module = Module({*_RESERVED, *helpers()})
    function = FlowFunction(document, run, module).print_steps()
    subflows = [f"def {name}{source}" for source, name in module.subflows.items()]
    first, *rest = _with_helpers(
        module, [_build(function), *subflows, _run(function)], [_main(function, document, run)]
    )
    heading = comment(f"{document.name or 'A flow'}, exported from Lite Flows for Polars 2.")
    return "\n\n\n".join([f"{heading}\n{_ABOUT}\n\n{first}", *rest]).replace(LINE_BREAK, "\n") + "\n"


def step_code(document: FlowDocument, run: Run, node_id: str) -> tuple[str, str]:
    """The helpers that one step needs, if any, and then its own code. Its input is `df`, or has the name of its port."""
    module = Module({*_RESERVED, *helpers()})
    function = FlowFunction(document, run, module)
    statements = function.print_alone(node_id)
    used = names_in(statements)
    values = [f"{argument} = {literal(run.parameters[name])}" for name, argument in function.parameters.items()]
    values = [each for each in values if each.partition(" ")[0] in used]
    collectors = [name for name in COLLECTORS if name in used]
    start = _statements(*values, *(f"{name} = {COLLECTORS[name]}" for name in collectors), depth=0)
    own = "\n\n".join(filter(None, [start, statements, *_writing(collectors)]))
    subflows = [f"def {name}{source}" for source, name in module.subflows.items()]
    imports, _, *definitions = _with_helpers(module, [own, *subflows], [])
    parts = (
        ([imports, *(each for each in definitions if each != _HELPERS)], [own]) if definitions else ([], [imports, own])
    )
    first, second = ("\n\n\n".join(each).replace(LINE_BREAK, "\n") for each in parts)
    return first, second + "\n"
