"""Running a user's Python, as the code node does."""

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from contextvars import copy_context
from importlib.util import find_spec
from typing import Any

from lite.api import session
from lite.api.calls.recipes import recorded
from lite.api.frames.base import bind_eagerly, lazy_frame
from lite.api.frames.lazyframe import DataFrame, LazyFrame
from lite.api.frames.python_data import has_arrow_interface
from lite.errors import CapabilityError, CodeError, LiteError, NotFetchedError, Span, UntrustedError
from lite.runtime.contracts import is_user_import
from lite.sql.user_query import REFERENCE, parameter_text, parameter_value

_FILE = "<code>"
_RETURNED = "returned value"
_PLACEHOLDER = re.compile(r"__parameter_(\w+?)__end__")


class _ParameterFiller(ast.NodeTransformer):
    """Fills in the parameters within strings. A parameter is a value or a part of a string, and is never run as code."""

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self._parameters = parameters

    def _fill(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: parameter_text(self._parameters[match[1]]), text)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            node.value = self._fill(node.value)
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        """A parameter may name a column, as in select(${name}=...)."""
        node.arg = node.arg and self._fill(node.arg)
        return self.generic_visit(node)


def _compile(code: str, parameters: Mapping[str, Any], scope: dict[str, Any]) -> Any:
    """Compiles the code so that its last expression is assigned to `_RETURNED`, and adds its parameters to `scope`."""

    def placeholder_for(reference: re.Match[str]) -> str:
        if reference[1]:
            return reference[0][1:]
        scope[name := f"__parameter_{reference[2]}__end__"] = parameter_value(reference[2], parameters)
        return name

    module = _ParameterFiller(parameters).visit(ast.parse(REFERENCE.sub(placeholder_for, code), _FILE))
    if module.body and isinstance(last := module.body[-1], ast.Expr | ast.Return) and last.value:
        module.body[-1] = ast.copy_location(ast.Assign([ast.Name(_RETURNED, ast.Store())], last.value), last)
    return compile(ast.fix_missing_locations(module), _FILE, "exec", dont_inherit=True)


def _import(name: str, *args: Any, **kwargs: Any) -> Any:
    """Imports `lite` in place of `polars`, even where Polars is installed, so that both runtimes give one result."""
    package, dot, rest = name.partition(".")
    if package != "polars":
        context = copy_context()
        context.run(is_user_import.set, True)
        return context.run(builtins.__import__, name, *args, **kwargs)
    wants_members = len(args) > 2 and args[2]
    return getattr(sys.modules["lite"], rest) if dot and wants_members else sys.modules["lite"]


def prefetch_imports(code: str) -> None:
    """Asks for the packages that the code imports, without running any of it.

    In the browser, asking for a deployer's wheel ends the call, which is repeated once the wheel is installed. Code
    that had started by then would run twice.
    """
    modules: list[str] = []
    with suppress(SyntaxError, ValueError, RecursionError):  # Running the code reports these.
        for node in ast.walk(ast.parse(REFERENCE.sub("parameter", code))):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.append(node.module)
    context = copy_context()
    context.run(is_user_import.set, True)
    for package in sorted({module.partition(".")[0] for module in modules} - {"polars", *sys.modules}):
        with suppress(LiteError):  # The import reports this, if the code reaches it.
            context.run(find_spec, package)


def _is_table(value: object) -> bool:
    return isinstance(value, LazyFrame) or has_arrow_interface(value)


def _find_result(scope: dict[str, Any], given: Mapping[str, Any], inputs: list[LazyFrame]) -> Any:
    """Finds the table that the code produced: in an output variable, its last expression, or its last function."""
    assigned = {name: value for name, value in scope.items() if given.get(name) is not value}
    for name in ("output_lf", "output_df"):
        if name in assigned:
            return assigned[name]
    for name in (_RETURNED, "result", "df", *reversed(assigned)):
        if _is_table(assigned.get(name)):
            return assigned[name]
    functions = [
        each for each in assigned.values() if getattr(getattr(each, "__code__", None), "co_filename", "") == _FILE
    ]
    if functions and _RETURNED not in assigned:
        return functions[-1](*inputs[: functions[-1].__code__.co_argcount])
    if assigned.get(_RETURNED) is None and inputs:
        return inputs[0]
    return assigned.get(_RETURNED)


def _as_code_error(error: BaseException, code: str) -> CodeError:
    """An error that quotes the lines of the user's code that led to it."""
    lines = code.split("\n")
    numbers = [frame.lineno or 1 for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _FILE]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        numbers, detail = [min(error.lineno or 1, len(lines))], error.msg
    quoted_lines = [f"Line {number}: {lines[number - 1].strip()}" for number in numbers[-8:]]
    code_error = CodeError(
        "\n".join([*quoted_lines, detail if isinstance(error, LiteError) else f"{type(error).__name__}: {detail}"])
    )
    if numbers:
        start = sum(len(line) + 1 for line in lines[: numbers[-1] - 1])
        code_error.place = Span(code, start, start + len(lines[numbers[-1] - 1]))
    return code_error


@recorded
def run_code(code: str, /, *frames: Any, **parameters: Any) -> LazyFrame:
    """Runs Python with `pl` bound to this package, and the frames as input_df, or as input_df_1, input_df_2…

    The result is output_df, or else the last expression. In the code, ${name} stands for a parameter's value.

    >>> orders = lite.from_dict({"amount": [5, 20]})
    >>> lite.run_code('input_df.filter(pl.col("amount") > ${minimum})', orders, minimum=10).rows()
    [(20,)]
    """
    prefetch_imports(code)
    inputs = list(map(lazy_frame, frames))
    given: dict[str, Any] = {"pl": sys.modules["lite"], "cs": sys.modules["lite"].selectors, "__name__": "code"}
    given |= {
        "__builtins__": vars(builtins) | {"__import__": _import},
        "col": given["pl"].col,
        "lit": given["pl"].lit,
    }
    given |= {f"input_df_{number}": frame for number, frame in enumerate(inputs, start=1)}
    given |= dict.fromkeys(["input_df", "input_lf"], inputs[0]) if inputs else {}
    with session.current_run():
        scope, token = dict(given), bind_eagerly.set(True)
        try:
            exec(_compile(code, parameters, scope), scope)
            result = _find_result(scope, given, inputs)
        except (UntrustedError, CapabilityError, NotFetchedError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise _as_code_error(error, code) from None
        finally:
            bind_eagerly.reset(token)
    if isinstance(result, LazyFrame | DataFrame):
        return result.lazy()._with_plain_types()._copy()
    if not (has_arrow_interface(result) or isinstance(result, dict | list)):
        raise CodeError(
            f"The code gave {'nothing' if result is None else 'a ' + type(result).__name__}. Put a table in output_df."
        )
    return LazyFrame(result)
