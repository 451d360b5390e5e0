"""Operations that take the columns' names or types from the rows, and so read them as soon as they are called."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from lite import dtypes
from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import all_horizontal, call, named
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import DataError, LimitError, SchemaError, SettingsError
from lite.formats.column_format import ColumnFormat
from lite.formats.common import unique_names
from lite.formats.inference.computed_text import infer_conversions
from lite.formats.layout.head import joined_names
from lite.formats.layout.rows import Row
from lite.notices import Change, Choice, Notice, format_count

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

MAX_TRANSPOSED_ROWS = 1_000
_NAME, _VALUES = f"{TEMP_PREFIX}name", f"{TEMP_PREFIX}values"
# What a reader calls a column that has no heading.
_UNNAMED = re.compile(r"(?i)column[ _][0-9]+")


def _report(notices: list[Notice]) -> None:
    session.warn(notices)
    with session.current_run() as run:
        run.bind_notices += notices


def _for_step(choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """A reader keeps its formats in the setting `columns`, and a step keeps them in `types`."""

    def adapt(change: Change) -> Change:
        return replace(change, path=("types", *change.path[1:])) if change.path[0] == "columns" else change

    return tuple(choice.with_changes(map(adapt, choice.changes)) for choice in choices)


def detect_types(
    frame: LazyFrame, names: Sequence[str], types: Mapping[str, Mapping[str, Any]], null_values: Sequence[str]
) -> LazyFrame:
    frame.columns_including(list(types))
    schema = frame.schema
    texts = [name for name in schema if name in types or (name in names and schema[name] == dtypes.String)]
    if not texts:
        return frame._copy()
    as_text = {name: named(name) if schema[name] == dtypes.String else call("readable", named(name)) for name in texts}
    formats = {name: options_of(ColumnFormat, **given) for name, given in types.items()}
    try:
        conversions, notices = infer_conversions(
            frame.engine, frame.select(as_text.values()).plan, formats, null_values
        )
    except DataError as error:
        error.choices = error.choices if error.source else _for_step(error.choices)
        raise
    _report([replace(notice, choices=_for_step(notice.choices)) for notice in notices])
    return frame.with_columns(
        call("convert", text, **conversions[name]._asdict()) if name in conversions else text
        for name, text in as_text.items()
    )


def _heading(name: str, dtype: dtypes.DataType) -> Expr:
    """A cell as a column's name: 2020 and not 2020.0, and a day without its midnight."""
    text = call("readable", named(name)).str.strip_chars()
    suffix = ".0" if dtype in dtypes.FLOATS else " 00:00:00" if isinstance(dtype, dtypes.Datetime) else ""
    return text.str.strip_suffix(suffix).fill_null("")


def use_row_as_headers(
    frame: LazyFrame, row: int, rows: int, with_names: bool, keep_above: bool, keep_repeats: bool
) -> LazyFrame:
    if row < 1 or rows < 1:
        raise SettingsError("Rows count from 1, and the headers need at least one row.")
    schema = frame.schema
    headings = [_heading(name, dtype) for name, dtype in schema.items()]
    found = frame.slice(row - 1, rows).select(headings)._fetch_rows()
    if len(found) < rows:
        raise DataError(f"The table has no row {row + rows - 1:,} to use as headers.")
    current = [["" if _UNNAMED.fullmatch(name) else name for name in schema]] * with_names
    names, notices = unique_names(
        new or old
        for new, old in zip(joined_names([Row(0, cells) for cells in [*current, *found]]), schema, strict=True)
    )
    body = frame.slice(row - 1 + rows)
    if row > 1 and keep_above:
        body = frame.remove(call("row_index").is_between(row - 1, row + rows - 2))
    elif row > 1:
        notices.append(Notice(f"Left out {format_count(row - 1, 'row')} above the headers."))
    # A row of data can equal a header that is one word, or only numbers, as a row of years can.
    if not keep_repeats and all(sum(any(map(str.isalpha, cell)) for cell in cells) > 1 for cells in found):
        is_repeat = [all_horizontal(map(Expr.eq, headings, cells)) for cells in found]
        if count := body.filter(call("or", *is_repeat)).height:
            body = body.remove(call("or", *is_repeat))
            notices.append(Notice(f"Left out {format_count(count, 'row')} where the headers are repeated."))
    _report(notices)
    return body.rename(dict(zip(schema, names, strict=True)))


def transpose(
    frame: LazyFrame, include_header: bool, header_name: str, column_names: str | Sequence[str] | None
) -> LazyFrame:
    frame = frame.head(MAX_TRANSPOSED_ROWS + 1).cache()
    if (height := frame.height) > MAX_TRANSPOSED_ROWS:
        raise LimitError(
            f"Transposing makes a column of each row, and the limit is {MAX_TRANSPOSED_ROWS:,} rows. "
            "Filter or group the rows first, or use Unpivot."
        )
    if isinstance(column_names, str):
        frame.columns_including([column_names])
        wanted = [name for (name,) in frame.select(_heading(column_names, frame.schema[column_names]))._fetch_rows()]
        if frame.width == 1:
            raise SchemaError(f'There is nothing to transpose besides "{column_names}", which has the new names.')
        frame = frame.drop(named(column_names))
    else:
        wanted = [f"column_{index}" for index in range(height)] if column_names is None else list(column_names)
    if len(wanted) != height:
        raise SchemaError(f"transpose needs a name for each of the {height:,} rows, but was given {len(wanted):,}.")
    names, notices = unique_names([*[header_name] * include_header, *wanted])
    _report(notices)
    lists = frame.unpivot(variable_name=_NAME, value_name=_VALUES).group_by(_NAME, maintain_order=True).agg(_VALUES)
    values = [named(_VALUES).list.get(index, null_on_oob=True) for index in range(height)]
    return lists.select(map(Expr.alias, [*[named(_NAME)] * include_header, *values], names))
