"""A user's Python, as the code node runs it."""

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Mapping
from contextvars import copy_context
from typing import Any

from lite.api import session
from lite.api.calls.recipes import recorded
from lite.api.frames import steps
from lite.api.frames.lazyframe import DataFrame, LazyFrame
from lite.api.frames.python_data import speaks_arrow
from lite.errors import CapabilityError, CodeError, LiteError, NotFetchedError, Place, UntrustedError
from lite.runtime.contracts import importing_for_user
from lite.sql.user_query import REFERENCE, parameter_text, parameter_value

_FILE = "<code>"
_RETURNED = "returned value"
_MARK = re.compile(r"__parameter_(\w+?)__end__")


class _Prepared(ast.NodeTransformer):
    """A parameter enters as a value, or as part of a text. It is never code."""

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self._parameters = parameters

    def _filled(self, text: str) -> str:
        return _MARK.sub(lambda at: parameter_text(self._parameters[at[1]]), text)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            node.value = self._filled(node.value)
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        """As in select(${name}=...), where it names a column."""
        node.arg = node.arg and self._filled(node.arg)
        return self.generic_visit(node)


def _compiled(code: str, parameters: Mapping[str, Any], scope: dict[str, Any]) -> Any:
    def marked(reference: re.Match[str]) -> str:
        if reference[1]:
            return reference[0][1:]
        scope[name := f"__parameter_{reference[2]}__end__"] = parameter_value(reference[2], parameters)
        return name

    module = _Prepared(parameters).visit(ast.parse(REFERENCE.sub(marked, code), _FILE))
    if module.body and isinstance(last := module.body[-1], ast.Expr | ast.Return) and last.value:
        module.body[-1] = ast.copy_location(ast.Assign([ast.Name(_RETURNED, ast.Store())], last.value), last)
    return compile(ast.fix_missing_locations(module), _FILE, "exec", dont_inherit=True)


def _importing(name: str, *args: Any, **kwargs: Any) -> Any:
    """Polars is us, in both runtimes, so that the code gives one result."""
    package, dot, rest = name.partition(".")
    if package != "polars":
        context = copy_context()
        context.run(importing_for_user.set, True)
        return context.run(builtins.__import__, name, *args, **kwargs)
    wants_members = len(args) > 2 and args[2]
    return getattr(sys.modules["lite"], rest) if dot and wants_members else sys.modules["lite"]


def _is_table(value: object) -> bool:
    return isinstance(value, LazyFrame) or speaks_arrow(value)


def _result(scope: dict[str, Any], given: Mapping[str, Any], inputs: list[LazyFrame]) -> Any:
    made = {name: value for name, value in scope.items() if given.get(name) is not value}
    for name in ("output_lf", "output_df"):
        if name in made:
            return made[name]
    for name in (_RETURNED, "result", "df", *reversed(made)):
        if _is_table(made.get(name)):
            return made[name]
    functions = [each for each in made.values() if getattr(getattr(each, "__code__", None), "co_filename", "") == _FILE]
    if functions and _RETURNED not in made:
        return functions[-1](*inputs[: functions[-1].__code__.co_argcount])
    if made.get(_RETURNED) is None and inputs:
        return inputs[0]
    return made.get(_RETURNED)


def _explained(error: BaseException, code: str) -> CodeError:
    lines = code.split("\n")
    numbers = [frame.lineno or 1 for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _FILE]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        numbers, detail = [min(error.lineno or 1, len(lines))], error.msg
    trail = [f"Line {number}: {lines[number - 1].strip()}" for number in numbers[-8:]]
    explained = CodeError(
        "\n".join([*trail, detail if isinstance(error, LiteError) else f"{type(error).__name__}: {detail}"])
    )
    if numbers:
        start = sum(len(line) + 1 for line in lines[: numbers[-1] - 1])
        explained.place = Place(code, start, start + len(lines[numbers[-1] - 1]))
    return explained


@recorded
def run_code(code: str, /, *frames: Any, **parameters: Any) -> LazyFrame:
    """With `pl` bound to this package, and the frames as input_df, or input_df_1, input_df_2…"""
    inputs = list(map(steps.lazy_frame, frames))
    given: dict[str, Any] = {"pl": sys.modules["lite"], "cs": sys.modules["lite"].selectors, "__name__": "code"}
    given |= {
        "__builtins__": vars(builtins) | {"__import__": _importing},
        "col": given["pl"].col,
        "lit": given["pl"].lit,
    }
    given |= {f"input_df_{number}": frame for number, frame in enumerate(inputs, start=1)}
    given |= dict.fromkeys(["input_df", "input_lf"], inputs[0]) if inputs else {}
    with session.current_run():
        scope, token = dict(given), steps.binding_at_once.set(True)
        try:
            exec(_compiled(code, parameters, scope), scope)
            result = _result(scope, given, inputs)
        except (UntrustedError, CapabilityError, NotFetchedError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise _explained(error, code) from None
        finally:
            steps.binding_at_once.reset(token)
    if isinstance(result, LazyFrame | DataFrame):
        return result.lazy()._copy()
    if not (speaks_arrow(result) or isinstance(result, dict | list)):
        raise CodeError(
            f"The code gave {'nothing' if result is None else 'a ' + type(result).__name__}. Put a table in output_df."
        )
    return LazyFrame(result)
