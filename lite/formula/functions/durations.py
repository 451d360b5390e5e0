"""Lengths of time that are written as on a stopwatch. They become seconds, which add up and average like any number."""

from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import coalesce, lit, when
from lite.dtypes import Float64, Int64, String
from lite.errors import FormulaError
from lite.formula.functions.base import constant
from lite.formula.functions.numbers import round_as_written

_FIRST, _MINUTES, _SECONDS = "([0-9]{1,9})", "([0-5][0-9])", r"([0-5][0-9](?:\.[0-9]{1,9})?)"
# For each form, the pattern of each part and its seconds.
_FORMS = {
    "h:m:s": [(_FIRST, 3600), (_MINUTES, 60), (_SECONDS, 1)],
    "h:m": [(_FIRST, 3600), (_MINUTES, 60)],
    "m:s": [(_FIRST, 60), (_SECONDS, 1)],
}


def to_seconds(text: Expr, form: Any = "h:m:s") -> Expr:
    """58:10 may be hours or minutes, so it is read only if `form` says which."""
    if (name := constant(form, str)) not in _FORMS:
        raise FormulaError(f'"{name}" is not a form of a length of time. Use "h:m" or "m:s".')
    text = text.cast(String).str.strip_chars()

    def read(parts: list[tuple[str, int]]) -> Expr:
        pattern = f"^-?{':'.join(part for part, _ in parts)}$"
        terms = (text.str.extract(pattern, at).cast(Float64) * size for at, (_, size) in enumerate(parts, 1))
        return sum(terms, lit(0))

    seconds = coalesce(read(_FORMS[each]) for each in dict.fromkeys(["h:m:s", name]))
    return when(text.str.starts_with("-")).then(0 - seconds).otherwise(seconds)


def format_seconds(seconds: Expr) -> Expr:
    whole = round_as_written(seconds, 0).cast(Int64, strict=False)
    size = whole.abs()
    minutes, rest = (part.cast(String).str.zfill(2) for part in (size // 60 % 60, size % 60))
    return when(whole < 0).then(lit("-")).otherwise(lit("")) + (size // 3600).cast(String) + ":" + minutes + ":" + rest
