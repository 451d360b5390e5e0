"""Whole formulas that give the wanted results, and how they are written."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from lite.formula.examples.terms import Term
from lite.formula.examples.text_operations import CASES
from lite.formula.writing import quote

Part: TypeAlias = Term | str
_ISO_DATE = re.compile(r"[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
# A format that is one of these gives a number or a name, for which there is a plainer function.
_DATE_FUNCTIONS = {
    "%Y": "year", "%-m": "month", "%-d": "day", "%q": "quarter", "%-H": "hour", "%B": "month_name", "%A": "weekday_name",
}  # fmt: skip


class Candidate(NamedTuple):
    """`results` are for all rows of the columns that were searched."""

    cost: float
    formula: str
    results: Sequence[Any]


def date_of(part: Part) -> Term | None:
    """The date, if this writes a part of one."""
    return part.parent if isinstance(part, Term) and part.code else None


def _date_formula(date: Term, format: str, is_alone: bool) -> str:
    written = date.formula
    has_clock = date.column.has_clock or "time(" in written
    if is_alone and format == "%Y-%m-%d":
        return f"to_date({written})" if date.column.has_clock else _without_clock(written) if has_clock else written
    if is_alone and format == "%Y-%m-%d %H:%M:%S" and not date.column.has_clock:
        return written
    if is_alone and format in _DATE_FUNCTIONS:
        return f"{_DATE_FUNCTIONS[format]}({written})"
    return f"format_date({written}, {quote(format)})"


def _without_clock(written: str) -> str:
    return (
        re.sub(r"^to_datetime\(", "to_date(", written) if written.startswith("to_datetime(") else f"to_date({written})"
    )


def _written_parts(parts: Sequence[Part]) -> list[str]:
    """The parts of one date, with the texts around them, become one call."""
    dates = [date_of(part) for part in parts]
    for index, part in enumerate(parts):
        if isinstance(part, str):
            beside = [dates[at] for at in (index - 1, index + 1) if 0 <= at < len(parts)]
            dates[index] = beside[0] if all(each is beside[0] for each in beside) else None
    written = []
    for date, pairs in groupby(zip(dates, parts, strict=True), key=lambda pair: pair[0]):
        run = [part for _, part in pairs]
        if date:
            codes = (each.replace("%", "%%") if isinstance(each, str) else each.code for each in run)
            written.append(_date_formula(date, "".join(codes), len(run) == len(parts)))
        else:
            written += [quote(each) if isinstance(each, str) else each.formula for each in run]
    return written


def write(parts: Sequence[Part]) -> str:
    terms = [part for part in parts if isinstance(part, Term)]
    for case in CASES[:2]:
        others = (value for part in parts for value in ([part] if isinstance(part, str) else part.values))
        if len(terms) > 1 and any(term.operation is case for term in terms) and all(case.apply(v) == v for v in others):
            inner = [p.parent if isinstance(p, Term) and p.operation is case and p.parent else p for p in parts]
            return case.before + write(inner) + case.after
    written = _written_parts(parts)
    if len(written) > 1 and any(not term.parent and not term.column.is_text for term in terms):
        return f"concat({', '.join(written)})"
    return " + ".join(written)


def joined(cost: float, parts: Sequence[Part], wanted: Sequence[str]) -> Candidate:
    height = next(len(part.everywhere) for part in parts if isinstance(part, Term))
    columns = [[part] * height if isinstance(part, str) else part.everywhere for part in parts]
    results = [None if None in row else "".join(row) for row in zip(*columns, strict=True)]
    is_text_of_date = all(map(_ISO_DATE.fullmatch, wanted)) and not any(map(date_of, parts))
    return Candidate(cost, f"to_date({write(parts)})" if is_text_of_date else write(parts), results)
