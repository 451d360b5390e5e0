"""Adapts Flowfile's Polars code to run as a plain script. The code is only parsed here, never run."""

import ast
import re
import textwrap

import lite
from lite.sql.user_query import REFERENCE

_MODULES = {"datetime", "time", "base64"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def _returns(node: ast.AST) -> bool:
    if isinstance(node, _FUNCTIONS):
        return False
    return isinstance(node, ast.Return) or any(map(_returns, ast.iter_child_nodes(node)))


def adapt_code(code: str) -> str:
    """Flowfile runs it as the body of a function, in which Polars' types and a few modules need no import."""
    code = textwrap.dedent(code).strip()
    try:
        module = ast.parse(REFERENCE.sub("parameter", code))
        leaves_early = any(_returns(each) for each in module.body if not isinstance(each, ast.Return))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code  # The node reports the error when it is bound.
    names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    imported = {node.asname or node.name for node in ast.walk(module) if isinstance(node, ast.alias)}
    if leaves_early:
        inputs = ", ".join(sorted(name for name in names if re.fullmatch(r"input_df(_\d+)?", name)))
        falls_through = "output_df" in names and not isinstance(module.body[-1], ast.Return)
        body = textwrap.indent(code + "\nreturn output_df" * falls_through, "    ")
        code = f"def transform({inputs}):\n{body}\n\noutput_df = transform({inputs})"
    lines = [f"import {name}" for name in sorted(names & _MODULES - imported)]
    if types := sorted(name for name in names - imported if name[0].isupper() and name in vars(lite)):
        lines.append(f"from polars import {', '.join(types)}")
    return "\n".join([*lines, code])
