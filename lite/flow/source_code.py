"""Writes values as Python source, and lays out statements as a formatter would. Both kinds of script use it."""

import ast
import builtins
import datetime
import decimal
import keyword
import math
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any

from lite.errors import UnsupportedError

WIDTH = 100
_INDENT = "    "
# Stands for a line break within a string literal, which must not be indented.
LINE_BREAK = "\0"
# The import that provides each name of a literal.
LITERAL_IMPORTS = {
    **dict.fromkeys(("date", "datetime", "time", "timedelta"), "datetime"),
    "Decimal": "decimal",
    "ZoneInfo": "zoneinfo",
}
_SYMBOLS: dict[type, str] = {ast.BitAnd: "&", ast.BitOr: "|", ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}


class Source(str):
    """Text that is code already, so `literal` leaves it as it is."""


def indented(text: str, depth: int = 1) -> str:
    return "\n".join(_INDENT * depth + line if line else line for line in text.split("\n"))


def comment(text: str) -> str:
    """A user's text as one line of comment. "coding:" is broken up, since Python would take it for an encoding."""
    plain = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    plain = re.sub(r"coding([:=])", r"coding \1", plain)
    return "# " + (plain if len(plain) <= WIDTH - 6 else plain[: WIDTH - 7] + "…")


def string_literal(value: str) -> str:
    is_plain = value.replace("\n", "").isprintable() and '"""' not in value and not value.endswith(("\\", '"'))
    if "\n" in value.strip() and is_plain:
        return ("r" if "\\" in value else "") + '"""' + value.replace("\n", LINE_BREAK) + '"""'
    if "\\" in value and is_plain and '"' not in value and "\n" not in value:
        return f'r"{value}"'
    written = repr(value)
    return f'"{written[1:-1]}"' if '"' not in value else written


def literal(value: Any, other: Callable[[Any], str | None] = lambda _: None) -> str:
    """`other` may write a value first, also one within a list or a dict."""
    if (written := other(value)) is not None:
        return written
    match value:
        case Source():
            return value
        case str():
            return repr(value)
        case float() if not math.isfinite(value):
            return f'float("{value}")'
        case None | bool() | int() | float() | bytes():
            return repr(value)
        case decimal.Decimal():
            return f'Decimal("{value:f}")'
        case datetime.datetime() if value.tzinfo:
            zone = getattr(value.tzinfo, "key", "UTC")
            local = value.astimezone(datetime.UTC) if zone == "UTC" else value
            return f"{literal(local.replace(tzinfo=None))[:-1]}, tzinfo=ZoneInfo({zone!r}))"
        case datetime.date() | datetime.time() | datetime.timedelta():
            return repr(value).removeprefix("datetime.")
        case tuple() if len(value) > 1:
            return f"({', '.join(literal(item, other) for item in value)})"
        case list() | tuple():
            return f"[{', '.join(literal(item, other) for item in value)}]"
        case Mapping():
            return "{" + ", ".join(f"{literal(k, other)}: {literal(item, other)}" for k, item in value.items()) + "}"
    raise UnsupportedError(f"A {type(value).__name__} of this flow cannot be written as Python.")


def is_identifier(name: str) -> bool:
    """Python normalises a name, so one that this would change cannot be written as it is."""
    is_stable = unicodedata.normalize("NFKC", name) == name
    return name.isidentifier() and is_stable and not keyword.iskeyword(name) and not name.startswith("__")


class Names:
    """Gives out the names of a script's variables, each of them once."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self.taken = {*keyword.kwlist, *vars(builtins), *LITERAL_IMPORTS, *reserved}

    def copy(self) -> "Names":
        return Names(self.taken)

    def new(self, preferred: str, fallback: str = "table") -> str:
        plain = unicodedata.normalize("NFKD", preferred).encode("ascii", "ignore").decode().lower()
        stem = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9]+", "_", plain))[:40].rstrip("_") or fallback
        return self.claim(stem)

    def claim(self, stem: str) -> str:
        name = next(each for n in range(1, len(self.taken) + 2) if (each := stem + f"_{n}" * (n > 1)) not in self.taken)
        self.taken.add(name)
        return name


def names_in(source: str) -> set[str]:
    """The names that the code takes from around it. A function's own variables are not among them."""
    found: set[str] = set()
    for statement in ast.parse(source.replace(LINE_BREAK, "\n")).body:
        nodes = list(ast.walk(statement))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        found |= {node.id for node in nodes if isinstance(node, ast.Name)} - own
    return found


def import_lines(names: Iterable[str], modules: Mapping[str, str]) -> list[str]:
    """The imports for those of the names that are in `modules`. A name that equals its module is imported whole."""
    used = sorted(set(names) & modules.keys())
    whole = [name for name in used if modules[name] == name and name not in LITERAL_IMPORTS]
    members = [name for name in used if name not in whole]
    return [f"import {name}" for name in whole] + [
        f"from {module} import {', '.join(name for name in members if modules[name] == module)}"
        for module in sorted({modules[name] for name in members})
    ]


class _Quoting(ast.NodeTransformer):
    """Puts each string's final spelling in its place, since `ast.unparse` would choose its own quotes."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(string_literal(node.value)) if isinstance(node.value, str) else node


def lay_out(statement: ast.stmt, depth: int = 1) -> str:
    """The statement, broken into lines that fit when they are indented to that depth."""
    statement, room = _Quoting().visit(deepcopy(statement)), WIDTH - depth * len(_INDENT)
    flat = ast.unparse(ast.fix_missing_locations(statement))
    if isinstance(statement, ast.If):
        return f"if {_as_one(statement.test, room, 4)}:\n" + indented(
            "\n".join(lay_out(each, depth + 1) for each in statement.body)
        )
    if isinstance(statement, ast.Raise) and statement.exc:
        return "raise " + _as_one(statement.exc, room, len("raise "))
    if not isinstance(statement, ast.Assign | ast.Expr | ast.Return) or statement.value is None:
        return flat
    start = flat.removesuffix(ast.unparse(statement.value))
    return start + _as_one(statement.value, room, len(start))


def _as_one(node: ast.expr, room: int, used: int) -> str:
    """For a place where a line cannot break between calls or operators, unless that is within parentheses."""
    flat = ast.unparse(node)
    if used + len(flat) <= room:
        return flat
    if not _parts(node, room - used):
        return _bracketed(node, room, used)
    return f"(\n{indented(_within_brackets(node, room - len(_INDENT)))}\n)"


def _within_brackets(node: ast.expr, room: int) -> str:
    if len(flat := ast.unparse(node)) < room:
        return flat
    if not (parts := _parts(node, room)):
        return _bracketed(node, room, 0)
    return "\n".join(start + _operand(part, room, len(start), node) for start, part in parts)


def _operand(part: ast.expr, room: int, used: int, whole: ast.expr) -> str:
    flat = ast.unparse(part)
    if not isinstance(part, ast.BinOp | ast.Compare | ast.UnaryOp | ast.IfExp) or (
        isinstance(part, ast.UnaryOp) and isinstance(whole, ast.BinOp)
    ):
        return flat if used + len(flat) < room else _as_one(part, room, used)
    fits = used + len(flat) + 2 < room
    return f"({flat})" if fits else f"(\n{indented(_within_brackets(part, room - len(_INDENT)))}\n)"


def _parts(node: ast.expr, room: int) -> list[tuple[str, ast.expr]]:
    """The operands of an operator, or the calls of a chain, each for a line of its own. None if brackets should break."""
    if isinstance(node, ast.BinOp) and (symbol := _SYMBOLS.get(type(node.op))):
        is_run = isinstance(node.left, ast.BinOp) and type(node.left.op) is type(node.op)
        return [*(_parts(node.left, room) if is_run else [("", node.left)]), (f"{symbol} ", node.right)]
    calls: list[ast.expr] = []
    while isinstance(node, ast.Call):
        target, path = node.func, ""
        while isinstance(target, ast.Attribute):
            path, target = f".{target.attr}{path}", target.value
        if isinstance(target, ast.Name):
            break
        calls.insert(0, ast.Call(ast.Name(path), node.args, node.keywords))
        node = target
    is_short = sum(len(ast.unparse(each)) for each in [node, *calls[:-1]]) < min(room - 20, 30)
    return [] if not calls or is_short else [("", each) for each in [node, *calls]]


def _bracketed(node: ast.expr, room: int, used: int) -> str:
    """Breaks within the last pair of brackets."""
    inner = room - len(_INDENT)
    items: list[tuple[str, ast.expr]]
    match node:
        case ast.Call(function, args, keywords):
            opening, closing = f"{ast.unparse(function)}(", ")"
            items = [*(("", each) for each in args), *((f"{k.arg}=" if k.arg else "**", k.value) for k in keywords)]
        case ast.List(elements) | ast.Tuple([_, _, *_] as elements):
            opening, closing = ("[", "]") if isinstance(node, ast.List) else ("(", ")")
            items = [("", each) for each in elements]
        case ast.UnaryOp(ast.Invert(), operand):
            return f"~(\n{indented(_within_brackets(operand, inner))}\n)"
        case ast.Lambda(_, body):
            start = ast.unparse(node).partition(":")[0] + ": "
            return start + _as_one(body, room, used + len(start))
        case ast.ListComp(item, loops):
            lines = [f"for {ast.unparse(each.target)} in {_as_one(each.iter, inner, 13)}" for each in loops]
            return "\n".join(["[", *map(indented, [_within_brackets(item, inner), *lines]), "]"])
        case ast.Dict(keys, values):
            opening, closing = "{", "}"
            items = [(f"{ast.unparse(k)}: " if k else "**", value) for k, value in zip(keys, values, strict=True)]
        case _:
            return ast.unparse(node)
    flat = [start + ast.unparse(item) for start, item in items]
    if not flat:
        return opening + closing
    if len(items) == 1 and not items[0][0] and isinstance(items[0][1], ast.List | ast.Dict | ast.ListComp):
        return opening + _bracketed(items[0][1], room, 0) + closing
    if len(joined := ", ".join(flat)) <= inner and not isinstance(node, ast.Dict):
        return f"{opening}\n{indented(joined)}\n{closing}"
    if all(not start and isinstance(item, ast.Name | ast.Constant) for start, item in items) and len(items) > 6:
        # Plain values fill their lines. Their own spaces are hidden meanwhile, so that no line breaks there.
        lines = textwrap.wrap(" ".join(f"{each.replace(' ', chr(1))}," for each in flat), inner, **_AT_SPACES)
        return "\n".join([opening, *(indented(line.replace(chr(1), " ")) for line in lines), closing])
    lines = [s + _as_one(item, inner - 1, len(s)) if s else _within_brackets(item, inner) for s, item in items]
    return "\n".join([opening, *(indented(f"{line},") for line in lines), closing])


_AT_SPACES: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
