"""Functions that take a part out of a text."""

import re
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, when
from lite.formula.functions.base import Function, as_int64, as_position, as_text, as_whole, constant, string_literal
from lite.formula.functions.lists import item
from lite.plan.expressions import Lit

# Matches each escape and character class, so that only a parenthesis outside those is taken for a group.
_GROUP = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|(\((?!\?)|\(\?P?<\w)", re.DOTALL)


def _length(text: Expr) -> Expr:
    return as_int64(text.str.len_chars())


def _start_of(text: Expr, separator: Expr, n: Any) -> Expr:
    """Where the nth separator starts, or null if there are fewer."""
    if (position := as_position(n)).tree == Lit(1):
        return call("str.position", text, separator)
    parts = text.str.split(separator)
    count = as_int64(parts.list.len())
    before = when(position > 0).then(position).otherwise(count + position)
    start = _length(parts.list.head(before).list.join("")) + (before - 1) * _length(separator)
    return when(before.is_between(1, count - 1)).then(start)


def _before(text: Expr, separator: Expr, n: Any = 1) -> Expr:
    return as_text(text).str.head(_start_of(as_text(text), as_text(separator), n))


def _after(text: Expr, separator: Expr, n: Any = 1) -> Expr:
    return as_text(text).str.slice(_start_of(as_text(text), as_text(separator), n) + _length(as_text(separator)))


def _extract(text: Expr, pattern: Expr, group: Any = None) -> Expr:
    if group is None:
        written = string_literal(pattern)
        group = 1 if written is None or any(_GROUP.findall(written)) else 0
    return as_text(text).str.extract(as_text(pattern), constant(group, int))


_piece = Function(
    "n characters, where 0 is the first.", lambda text, start, n: as_text(text).str.slice(as_whole(start), as_whole(n))
)

FUNCTIONS = {
    "split_part": Function(
        "The nth piece between separators: 1 is the first, and -1 the last. Null if there are fewer.",
        lambda text, separator, n: item(as_text(text).str.split(as_text(separator)), n),
        searches=True,
    ),
    "text_before": Function(
        "All before the first separator, or the nth: -1 is the last. Null if it is absent.", _before, searches=True
    ),
    "text_after": Function(
        "All after the first separator, or the nth: -1 is the last. Null if it is absent.", _after, searches=True
    ),
    "text_between": Function(
        "What lies between the first start and the next end. Null if either is absent.",
        lambda text, start, end: _before(_after(text, start), end),
        searches=True,
    ),
    "regex_extract": Function(
        "The first group of the first match, or the whole match if the pattern has no group. Null if none matches.",
        _extract,
        searches=True,
    ),
    "left": Function("The first n characters.", lambda text, n: as_text(text).str.head(as_whole(n))),
    "right": Function("The last n characters.", lambda text, n: as_text(text).str.tail(as_whole(n))),
    **dict.fromkeys(["mid", "substring"], _piece),
    "find_position": Function(
        "Where the part starts, where 0 is the first character. Null if it is absent.",
        lambda text, part: call("str.position", as_text(text), as_text(part)),
        searches=True,
    ),
}
