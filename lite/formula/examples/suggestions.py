"""Runs the search on a table's first rows, has the engine check its formulas, and finds the rows that do not fit."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, call, len_, named
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DataError, LimitError, SchemaError
from lite.formula.columns import column_tokens
from lite.formula.examples.calculations import is_same
from lite.formula.examples.candidates import Candidate
from lite.formula.examples.search import search
from lite.formula.examples.terms import Column
from lite.formula.functions.base import as_text
from lite.formula.parser import formula as parse_formula
from lite.formula.writing import reference_to
from lite.sql.user_query import fill_text

_ROW = f"{TEMP_PREFIX}row"
_FIRST_ROWS, _JUDGED_ROWS, _LISTED_ROWS = 200, 40, 20
_MAX_COLUMNS, _MAX_EXAMPLES, _MAX_WANTED, _MAX_GIVEN = 30, 20, 200, 2_000
_MAX_FORMULAS, _MAX_FAILED = 3, 8
# A column that was not selected costs this much more. A formula within `_CLOSE` of the best is nearly as likely.
_NOT_SELECTED, _CLOSE, _PLAUSIBLE = 0.8, 0.25, 1.5


class Suggestions(Struct):
    """The formulas that give every example, best first. In `unsure_rows`, two that are about as likely differ."""

    formulas: list[str]
    unsure_rows: list[int]


class ExampleRow(Struct):
    """`row` counts from 0."""

    row: int
    cells: list[str | None]
    result: str | None
    fits: bool


class Trial(Struct):
    """How a formula fares on all rows. `cells` are those of `columns`: the selected ones, and others that it reads."""

    height: int
    misfit_count: int
    columns: list[str]
    rows: list[ExampleRow]
    # Of the result, and then of the columns.
    types: list[str]


def _rows_of(frame: LazyFrame, count: int, others: Sequence[int]) -> LazyFrame:
    """The first rows and some later ones, with their positions. They are kept, since each keystroke reads them."""
    later = tuple(sorted({row for row in others if row >= count}))

    def read() -> LazyFrame:
        rows = frame.head(max(later, default=count - 1) + 1).with_row_index(_ROW)
        return (rows.filter((named(_ROW) < count) | named(_ROW).is_in(later)) if later else rows).cache()

    return frame.engine.remember((frame.plan, "example rows", count, later), read)


def _columns(name: str, dtype: dtypes.DataType, texts: Sequence[str | None], cost: float) -> Iterator[Column]:
    """A column as the search sees it. A whole number is also a text, such as a code or 20260131."""
    reference = reference_to(name)
    if dtypes.is_date_or_datetime(dtype) or dtype == dtypes.Time:
        day = "2000-01-01 " * (dtype == dtypes.Time)
        moments = [datetime.datetime.fromisoformat(day + t) if t and (day or t[4] == "-") else None for t in texts]
        yield Column(reference, "date", moments, cost, has_day=not day, has_clock=dtype != dtypes.Date)
        return
    if dtypes.is_numeric(dtype):
        numbers = [Decimal(text) if text and text[-1].isdecimal() else None for text in texts]
        yield Column(reference, "number", numbers, cost)
    short = [text if text and len(text) <= _MAX_GIVEN else None for text in texts]
    yield Column(reference, "text", short, cost, is_text=dtype == dtypes.String)


def _gives(rows: LazyFrame, formula: str, wanted: Sequence[str]) -> bool:
    try:
        result = parse_formula(formula)
        is_number = dtypes.is_numeric(rows.select(result).dtypes[0])
        found = rows.select(result if is_number else as_text(result)).rows()
    except (DataError, SchemaError):
        return False
    return all(is_same(value, text) for (value,), text in zip(found, wanted, strict=True))


def _differences(a: Candidate, b: Candidate) -> list[int]:
    pairs = enumerate(zip(a.results, b.results, strict=True))
    return [
        at
        for at, (x, y) in pairs
        if x != y and None not in (x, y) and not is_same(x, str(y)) and not is_same(y, str(x))
    ]


def _checked(found: Sequence[Candidate], rows: LazyFrame, examples: Mapping[int, str]) -> list[Candidate]:
    """The best formula that the engine confirms, and likely ones that give something else for some row."""
    kept: list[Candidate] = []
    failed = 0
    for each in found:
        if len(kept) == _MAX_FORMULAS or failed == _MAX_FAILED or (kept and each.cost > kept[0].cost + _PLAUSIBLE):
            break
        if all(_differences(each, other) for other in kept):
            is_right = _gives(rows.filter(named(_ROW).is_in(list(examples))), each.formula, list(examples.values()))
            kept += [each] * is_right
            failed += not is_right
    return kept


def suggest(frame: LazyFrame, selected: Sequence[str], examples: Mapping[int, str]) -> Suggestions:
    """`examples` are the wanted results by row, in their typed order. The `selected` columns are preferred."""
    if len(examples) > _MAX_EXAMPLES or any(len(text) > _MAX_WANTED for text in examples.values()):
        raise LimitError(f"Give at most {_MAX_EXAMPLES} examples, of up to {_MAX_WANTED} characters each.")
    schema = frame.schema
    names = [
        name
        for name in dict.fromkeys([*selected, *frame.columns_including(selected)])
        if not dtypes.is_nested(schema[name]) and schema[name] != dtypes.Binary
    ][:_MAX_COLUMNS]
    rows = _rows_of(frame, _FIRST_ROWS, list(examples))
    cells = rows.select(named(_ROW), *(as_text(named(name)) for name in names)).rows()
    step = max(len(cells) // _JUDGED_ROWS, 1)
    cells = [row for at, row in enumerate(cells) if row[0] in examples or at % step == 0 or at < _LISTED_ROWS]
    places = {row[0]: at for at, row in enumerate(cells)}
    columns = [
        column
        for at, name in enumerate(names, 1)
        for column in _columns(name, schema[name], [row[at] for row in cells], _NOT_SELECTED * (name not in selected))
    ]
    found = search(columns, {places[row]: text for row, text in examples.items() if row in places})
    kept = _checked(found, rows, {row: text for row, text in sorted(examples.items()) if row in places})
    close = (each for each in kept[1:] if each.cost < kept[0].cost + _CLOSE)
    unsure = {cells[at][0] for each in close for at in _differences(kept[0], each)[:1]}
    return Suggestions([each.formula for each in kept], sorted(unsure))


def _has_text(value: Expr) -> Expr:
    return (call("readable", value) != "").fill_null(False)


def try_formula(
    frame: LazyFrame, selected: Sequence[str], formula: str | None, also: Sequence[int], only_misfits: bool
) -> Trial:
    """List the first rows, or the first that do not fit, and the rows in `also`.

    A row does not fit if the formula gives nothing for it, although a column that the formula reads has a value.
    """
    read = [fill_text(name, {}) for name, _ in column_tokens(formula or "")]
    names = list(dict.fromkeys([*selected, *read]))
    result = parse_formula(formula or "null")
    is_misfit = ~_has_text(result) & any_horizontal(False, *(_has_text(named(name)) for name in read))

    def listed(rows: LazyFrame) -> list[ExampleRow]:
        texts = [call("readable", each).str.head(_MAX_WANTED) for each in (result, *map(named, names))]
        shown = rows.select(
            named(_ROW), is_misfit.alias("misfit"), *(text.alias(str(at)) for at, text in enumerate(texts))
        )
        return [ExampleRow(row, cells, text, not misfit) for row, misfit, text, *cells in shown.rows()]

    def count() -> Any:
        return frame.with_columns(is_misfit.alias(_ROW)).select(len_(), named(_ROW).sum()).row(0)

    height, misfits = frame.engine.remember((frame.plan, "misfits", formula), count) if formula else (0, 0)
    first = named(_ROW) < (0 if only_misfits else _LISTED_ROWS)
    rows = listed(_rows_of(frame, _FIRST_ROWS, also).filter(first | named(_ROW).is_in([-1, *also])))
    if only_misfits and misfits:
        rows += listed(frame.with_row_index(_ROW).filter(is_misfit).head(_LISTED_ROWS))
    types = [str(frame.select(each).dtypes[0]) for each in (result, *map(named, names))]
    in_order = sorted({each.row: each for each in rows}.values(), key=lambda each: each.row)
    return Trial(height, misfits, names, in_order, types)
