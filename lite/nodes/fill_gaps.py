from typing import Annotated, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, lit, struct, when
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.errors import DuplicateColumnError, SchemaError, SettingsError
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.ranges import MAX_ROWS, MONTHLY, Range, Step, Unit, constant
from lite.notices import Notice, format_count
from lite.settings import ColumnName, Options, setting

_FILLS = {
    "null": "Null",
    "previous": "The value before",
    "next": "The value after",
    "zero": "0, in number columns",
    "interpolate": "A straight line, in number columns",
}
Fill = Literal["null", "previous", "next", "zero", "interpolate"]
_START, _END, _IS_NEW, _AT_MONTH_END = (f"{TEMP_PREFIX}{name}" for name in ("start", "end", "new", "month end"))


class ColumnFill(Options, kw_only=True):
    column: Annotated[ColumnName, setting("Column")] = ""
    fill: Annotated[Fill, setting("Fill with", labels=_FILLS)] = "null"


def _filler(value: Expr, dtype: dtypes.DataType, fill: Fill) -> Expr | None:
    if fill in ("previous", "next"):
        return value.forward_fill() if fill == "previous" else value.backward_fill()
    if fill == "null" or not dtypes.is_numeric(dtype):
        return None
    return value.fill_null(0) if fill == "zero" else value.interpolate()


class FillGaps(Node, kw_only=True):
    """Adds a row for each date or number that a column skips, and sorts by it. The rows that exist stay as they are.

    With a text column, each group gets a row for every value that the column has anywhere.
    """

    declared = Declaration(
        "fill_gaps",
        "Fill in missing rows",
        "Reshape",
        "between-horizontal-start",
        search_terms="fill gaps missing dates days months generate new rows scaffold densify pad complete upsample resample",
    )

    column: Annotated[ColumnName, setting("Column with gaps")] = ""
    step: Step = 1
    unit: Unit = None
    groups: Annotated[list[ColumnName], setting("Within each", item="group")] = []
    span: Annotated[
        Literal["group", "table"],
        setting(
            "From first to last",
            labels={"group": "Of each group", "table": "Of the whole table, for every group"},
        ),
    ] = "group"
    fill: Annotated[Fill, setting("In a new row, other columns get", labels=_FILLS)] = "null"
    fills: Annotated[list[ColumnFill], setting("Except", item="exception")] = []
    start: Annotated[str, setting("Start at", placeholder="The first value", advanced=True)] = ""
    end: Annotated[str, setting("End at", placeholder="The last value", advanced=True)] = ""
    marker: Annotated[str, setting("Column that marks the new rows", placeholder="None", advanced=True)] = ""

    def _for_each_group(self, frame: LazyFrame, table: LazyFrame) -> LazyFrame:
        return frame.select(chosen_columns(self.groups)).unique().join(table, how="cross") if self.groups else table

    def _wanted_rows(self, frame: LazyFrame) -> tuple[LazyFrame, Expr]:
        """The groups with every value that they should have, and what a row must equal to count as having one."""
        value = chosen_column(self.column, "Choose the column that has gaps.")
        if self.step <= 0:
            raise SettingsError("The step must be more than 0.")
        if self.column in self.groups:
            raise SettingsError(f'"{self.column}" is the column with gaps, so it cannot also make the groups.')
        dtype = frame.select(value).schema[self.column]
        if dtype in (dtypes.String, dtypes.Boolean):
            if not self.groups:
                raise SchemaError(f'"{self.column}" is {dtype}. Make it a date or a number, or choose the groups.')
            checked = frame.require(
                struct(*chosen_columns(self.groups)).n_unique().cast(dtypes.Int64) * value.n_unique() <= MAX_ROWS,
                f"This would make more than {MAX_ROWS:,} rows, which is the limit",
            )
            return self._for_each_group(checked, checked.select(value).drop_nulls().unique()), value
        start = (constant(self.start) if self.start else value.min()).alias(_START)
        end = (constant(self.end) if self.end else value.max()).alias(_END)
        is_monthly = self.unit in MONTHLY and dtypes.is_date_or_datetime(dtype)
        facts = [start, end, *[(value == value.dt.month_end()).all().alias(_AT_MONTH_END)] * is_monthly]
        if self.groups and self.span == "group":
            bounds = frame.group_by(chosen_columns(self.groups)).agg(facts)
        else:
            bounds = self._for_each_group(frame, frame.select(facts))
        values = Range(bounds, col(_START), col(_END), self.step, self.unit)
        period = value
        if values.unit and values.dtype != dtypes.Time:
            # A month has its row whichever day that row is dated, and so for the other units.
            period = value.dt.truncate(values.interval)
            if not self.end:
                after_last = col(_END).cast(values.dtype).dt.truncate(values.interval).dt.offset_by(values.interval)
                values = Range(bounds, col(_START), after_last, self.step, self.unit, includes_end=False)
        elif dtype in dtypes.FLOATS:
            period = value.round(9)
        if dtype == dtypes.Date != values.dtype:
            raise SettingsError(f'"{self.column}" has dates without times. Fill it in days, or a longer unit.')
        filled = when(_AT_MONTH_END).then(value.dt.month_end()).otherwise(value) if is_monthly else value
        rows = values.rows(self.column, keeps_empty=False)
        return rows.select(*chosen_columns(self.groups), filled.cast(dtype, exact=True).alias(self.column)), period

    def _new_rows(self, frame: LazyFrame) -> LazyFrame:
        wanted, period = self._wanted_rows(frame)
        return wanted.join(frame, [*chosen_columns(self.groups), period], "anti", nulls_equal=True)

    def apply(self, frame: LazyFrame) -> LazyFrame:
        groups, is_new = chosen_columns(self.groups), self.marker or _IS_NEW
        new_rows = self._new_rows(frame)
        fills = {each.column: each.fill for each in self.fills if required(each.column, "Choose a column in each row.")}
        if is_new in frame.columns_including(list(fills)):
            raise DuplicateColumnError(f'The input has a column "{is_new}" already. Give the new one another name.')
        marked = [part.with_columns(lit(part is new_rows).alias(is_new)) for part in (frame, new_rows)]
        rows = concat(marked, how="diagonal").sort(*groups, chosen_column(self.column), nulls_last=True)
        filled = []
        for name, dtype in frame.schema.items():
            value = chosen_column(name)
            filler = _filler(value, dtype, fills.get(name, self.fill))
            if filler is not None and name not in (*self.groups, self.column):
                filler = filler.over(groups) if groups else filler
                filled.append(when(chosen_column(is_new)).then(filler).otherwise(value).alias(name))
        rows = rows.with_columns(filled) if filled else rows
        return rows if self.marker else rows.drop(is_new)

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        count = self._new_rows(frame).height
        return [Notice(f"Added {format_count(count, 'row')}." if count else "No rows are missing.")]

    def caption(self) -> str:
        return f"{self.column} by {self.unit}" if self.column and self.unit else self.column
