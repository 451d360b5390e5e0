"""Settings that make an imported step behave as it did in Flowfile, and the logic behind them.

Only the importer in `lite/flow/flowfile` turns them on. The drawer shows one only in a step that already sets it, and
the node reference lists them apart from our own settings. Each is off by default.
"""

import datetime
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Annotated, Literal, TypeAlias

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, lit, typed
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.nodes.base import chosen_columns
from lite.notices import Notice, format_count
from lite.plan.relations import JoinKind
from lite.settings import setting

# Filter

LenientTypes: TypeAlias = Annotated[
    bool,
    setting(
        "Be lenient with types",
        "Search any column as text, compare text alphabetically, read 1 as true, and read a date as its midnight.",
        when={"mode": ["conditions"]},
        flowfile=True,
    ),
]
UndecidedRows: TypeAlias = Annotated[
    Literal["others", "drop"],
    setting(
        "A row whose condition is null",
        labels={"others": "Goes to the others", "drop": "Reaches neither output"},
        flowfile=True,
    ),
]


def lenient_value(text: str, dtype: DataType) -> Expr:
    """Read a condition's value as Flowfile does for a column of this type."""
    if dtype == dtypes.String:
        return lit(text)
    if dtype == dtypes.Boolean:
        return typed({"1": "true", "0": "false"}.get(text.strip(), text))
    is_day = isinstance(dtype, dtypes.Datetime) and len(text.strip()) == len("2026-01-31")
    return typed(f"{text.strip()} 00:00" if is_day else text)


def text_comparison_notices(frame: LazyFrame, name: str, value: str) -> list[Notice]:
    """Warn if a test such as "more than" compares a text column with a number."""
    if re.fullmatch(r"-?[\d.]+", value) and frame.select(column(name)).schema[name] == dtypes.String:
        return [Notice(f'"{name}" was compared as text, in which 9 comes after 100.', "warning")]
    return []


def undecided_row_notices(frame: LazyFrame, test: Expr) -> list[Notice]:
    count = frame.filter(test.is_null()).height
    text = f"The condition is null for {format_count(count, 'row')}, which reach neither output."
    return [Notice(text, "warning")] if count else []


# Formula

CutToType: TypeAlias = Annotated[
    bool, setting("Let a type truncate values", "Such as from 5.7 to 5. A notice counts them.", flowfile=True)
]

# Join, Cross join and Fuzzy match

LenientColumnLists: TypeAlias = Annotated[
    bool,
    setting(
        "Be lenient with the column lists",
        "Skip a missing column, and turn a value that does not fit its type into null.",
        flowfile=True,
    ),
]
KeepKeys: TypeAlias = Annotated[
    bool,
    setting(
        "Keep the keys of both sides",
        "The keys of the lookup table go last, and a right join starts with the right columns.",
        when={"how": ["inner", "left", "right", "full", "semi", "anti"]},
        flowfile=True,
    ),
]
TableOrder: TypeAlias = Annotated[
    bool, setting("Keep each table's order of columns", "Otherwise they are as listed.", flowfile=True)
]


def move_lookup_keys_last(joined: LazyFrame, how: JoinKind, left: Sequence[bool], right: Sequence[bool]) -> LazyFrame:
    """Order a join's columns as Flowfile does. `left` and `right` say which of each side's columns are keys."""
    if how not in ("inner", "left", "right"):
        return joined
    names, width = joined.columns, len(left)
    leading, lookup, flags = (
        (names[width:], names[:width], left) if how == "right" else (names[:width], names[width:], right)
    )
    is_key = dict(zip(lookup, flags, strict=True))
    ordered = [*leading, *sorted(lookup, key=is_key.__getitem__)]
    return joined if ordered == names else joined.select(*chosen_columns(ordered))


# Select

GuessDates: TypeAlias = Annotated[
    bool,
    setting(
        "Read dates in the format of the first one",
        "Such as 31/01/2026, with the day before the month. A notice names the format.",
        when={"bad_values": ["null"]},
        flowfile=True,
    ),
]
_DAYS = [mark.join(parts) for parts in (("%Y", "%m", "%d"), ("%d", "%m", "%Y")) for mark in "-/."]
_TIMES = ["", *map("".join, product(" T", ("%H:%M:%S", "%H:%M")))]


def guess_date_formats(frame: LazyFrame, types: Mapping[str, str]) -> dict[str, str]:
    """Guess a strftime format from the first value of each text column that is cast to a date.

    A column in ISO 8601 is left out, since a plain cast reads it.
    """
    return {name: found for name, dtype in types.items() if (found := _guess_date_format(frame, name, dtype))}


def _guess_date_format(frame: LazyFrame, name: str, dtype: str) -> str | None:
    wanted, text = dtypes.as_dtype(dtype), column(name)
    is_date_or_datetime = wanted == dtypes.Date or isinstance(wanted, dtypes.Datetime)
    if not is_date_or_datetime or frame.select(text).schema[name] != dtypes.String:
        return None
    for (first,) in frame.select(text).filter(text != "").head(1).rows():
        for day, time in product(_DAYS, _TIMES):
            with suppress(ValueError):
                datetime.datetime.strptime(first, day + time)
                return None if day == _DAYS[0] else day + time
    return None


# Unpivot

IncludeKept: TypeAlias = Annotated[
    bool, setting("Unpivot the kept columns too", when={"which": ["all", "type"]}, flowfile=True)
]
