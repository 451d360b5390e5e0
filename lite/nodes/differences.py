"""The differences between two tables.

Identical rows cancel out first, one for one. The rows that are left are paired by key, so neither the order of the rows
nor a repeated key makes a difference of its own.
"""

from collections.abc import Sequence
from decimal import Decimal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import (
    any_horizontal,
    coalesce,
    col,
    column,
    concat_list,
    lit,
    row_index,
    struct,
    when,
)
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import DataType, String
from lite.errors import SchemaError
from lite.nodes.base import chosen_columns
from lite.nodes.tolerance import is_within
from lite.sql.combining import free_name

_OLD_ROW, _NEW_ROW, _TURN, _CELL = (f"{name} (compare)" for name in ("old row", "new row", "turn", "cell"))


class Differences:
    """`added`, `removed` and `changed` are rows as their tables have them. `cells` has a row for each changed value."""

    def __init__(
        self, old: LazyFrame, new: LazyFrame, keys: Sequence[str], ignored: Sequence[str], tolerance: Decimal
    ) -> None:
        old.columns_including(keys)
        new.columns_including(keys)
        self.keys = list(dict.fromkeys(keys))
        self.old_types, self.new_types = (
            {name: dtype for name, dtype in frame.schema.items() if name in keys or name not in ignored}
            for frame in (old, new)
        )
        # The type in which each column of both tables is compared.
        self.types = {
            name: dtypes.supertype(self.old_types[name], dtype) or String
            for name, dtype in self.new_types.items()
            if name in self.old_types
        }
        if not self.types:
            raise SchemaError(
                "The tables have no column in common to compare. Give their columns the same names first."
            )
        self.only_old, self.only_new = (
            [name for name in types if name not in self.types] for types in (self.old_types, self.new_types)
        )
        self._tolerance = tolerance
        # No type of number holds both a float and an ID of twenty digits, so such a column is compared by its digits.
        self.by_digits = [
            name
            for name, dtype in self.types.items()
            if dtype in dtypes.FLOATS
            and (_exceeds_floats(old, name, self.old_types[name]) or _exceeds_floats(new, name, self.new_types[name]))
        ]
        self.types |= dict.fromkeys(self.by_digits, String)
        self._values = [name for name in self.types if name not in keys]
        # These are the names of the result's own columns, which give way to those of the tables.
        shown = self.keys or list(self.types)
        self.change, self.column, self.old, self.new = (
            free_name(name, "_", shown) for name in ("change", "column", "old", "new")
        )

        self.old_values, self.new_values = (
            self._in_common_types(old, self.old_types),
            self._in_common_types(new, self.new_types),
        )
        old_rest, new_rest = self._without_identical_rows()
        pairs = self._paired(old_rest, new_rest)
        differs = any_horizontal([self._differs(name) for name in self._values] or [lit(False)])
        # With no key, rows that differ have nothing to say that they are the same row.
        same_row = pairs if keys else pairs.filter(~differs)
        self._removed, self._added = (
            old_rest.join(same_row, _OLD_ROW, "anti"),
            new_rest.join(same_row, _NEW_ROW, "anti"),
        )
        changed = same_row.filter(differs)
        self.removed = _rows_of(old, self._removed, _OLD_ROW)
        self.added = _rows_of(new, self._added, _NEW_ROW)
        self.changed = _rows_of(new, changed, _NEW_ROW)
        self.cells = self._cells(changed)

    def _in_common_types(self, frame: LazyFrame, own: dict[str, DataType]) -> LazyFrame:
        casts = [
            _digits(column(name), own[name]).alias(name)
            if name in self.by_digits
            else column(name).cast(dtype, exact=True)
            for name, dtype in self.types.items()
            if own[name] != dtype
        ]
        shared = frame.select(chosen_columns(list(self.types)))
        return shared.with_columns(casts) if casts else shared

    def _without_identical_rows(self) -> tuple[LazyFrame, LazyFrame]:
        names = chosen_columns(list(self.types))
        old, new = (
            frame.with_row_index(row).cache()
            for frame, row in ((self.old_values, _OLD_ROW), (self.new_values, _NEW_ROW))
        )
        # Numbering equal rows is slow, so it is done only for those that one table has more often than the other.
        both = concat([frame.select(*names, lit(sign).alias(_TURN)) for frame, sign in ((old, 1), (new, -1))])
        uneven = both.group_by(*names).agg(col(_TURN).sum()).filter(col(_TURN) != 0).drop(_TURN).cache()
        old, new = (
            frame.join(uneven, names, "semi", nulls_equal=True)
            .with_columns(row_index().over(*names).alias(_TURN))
            .cache()
            for frame in (old, new)
        )
        old_rest, new_rest = (
            frame.join(other, [*names, _TURN], "anti", nulls_equal=True).drop(_TURN).cache()
            for frame, other in ((old, new), (new, old))
        )
        return old_rest, new_rest

    def _paired(self, old: LazyFrame, new: LazyFrame) -> LazyFrame:
        """The new rows with the old values beside them. Rows with one key pair off in order, or by size if that matters."""
        inexact = [name for name in self._values if self._has_tolerance(name)]
        exact = [name for name in self._values if name not in inexact]
        groups = self.keys or exact
        sizes = [self._as_number(column(name), name) for name in inexact]

        def with_turns(frame: LazyFrame) -> LazyFrame:
            ordered = frame.sort(*chosen_columns(exact), *sizes) if inexact else frame
            return ordered.with_columns(
                (row_index().over(*chosen_columns(groups)) if groups else row_index()).alias(_TURN)
            )

        olds = [column(name).alias(_old_name(name)) for name in self._values]
        on = [*chosen_columns(groups), _TURN]
        pairs = with_turns(new).join(with_turns(old).select(*on, *olds, _OLD_ROW), on, nulls_equal=True)
        return pairs.sort(_NEW_ROW).cache()

    def _number_type(self, name: str) -> DataType:
        return dtypes.Float64 if name in self.by_digits else self.types[name]

    def _as_number(self, value: Expr, name: str) -> Expr:
        if name not in self.by_digits:
            return value
        # A cast of text refuses an integer that a float would round.
        whole = value.cast(dtypes.Decimal(38, 0), strict=False)
        return coalesce(value.cast(dtypes.Float64, strict=False), whole.cast(dtypes.Float64))

    def _has_tolerance(self, name: str) -> bool:
        dtype = self._number_type(name)
        return self._tolerance >= 1 if dtype in dtypes.INTEGERS else dtypes.is_numeric(dtype) and self._tolerance > 0

    def _differs(self, name: str) -> Expr:
        """A null equals a null, and a NaN a NaN."""
        old, new = column(_old_name(name)), column(name)
        if not self._has_tolerance(name):
            return old.ne_missing(new)
        numbers = self._as_number(old, name), self._as_number(new, name)
        return old.ne_missing(new) & ~is_within(*numbers, self._number_type(name), self._tolerance).fill_null(False)

    def _cells(self, changed: LazyFrame) -> LazyFrame:
        keys, names = chosen_columns(self.keys), (self.column, self.old, self.new)
        if not (keys and self._values):
            return changed.clear().with_columns(lit(None, String).alias(name) for name in names).select(*keys, *names)

        def cell(name: str) -> Expr:
            parts = lit(name), *(_as_text(column(each), self.types[name]) for each in (_old_name(name), name))
            return when(self._differs(name)).then(
                struct(part.alias(new) for part, new in zip(parts, names, strict=True))
            )

        cells = concat_list(map(cell, self._values)).list.drop_nulls()
        return changed.select(*keys, cells.alias(_CELL)).explode(_CELL).unnest(_CELL).cache()

    def report(self) -> LazyFrame:
        """One row for each difference: a changed cell, or a row that was added or removed."""
        shown = chosen_columns(self.keys or list(self.types))
        parts = {"changed": self.cells} if self.keys else {}
        parts |= {"added": self._added.select(shown), "removed": self._removed.select(shown)}
        labelled = [frame.select(lit(change).alias(self.change), col("*")) for change, frame in parts.items()]
        return concat(labelled, how="diagonal")


def _fits_float(value: Expr, dtype: DataType) -> Expr:
    """The decimal 0.1 counts as fitting, since its nearest float is written in the same way."""
    as_float = value.cast(dtypes.Float64)
    forms = [as_float] if dtype in dtypes.INTEGERS else [as_float, as_float.cast(String)]
    return any_horizontal(form.cast(dtype, strict=False).eq_missing(value) for form in forms)


def _exceeds_floats(frame: LazyFrame, name: str, dtype: DataType) -> bool:
    """Whether the column has a number with more digits than a float holds."""
    if dtype not in (dtypes.Int64, dtypes.UInt64) and not isinstance(dtype, dtypes.Decimal):
        return False
    return frame.remove(_fits_float(column(name), dtype)).head(1).height > 0


def _digits(value: Expr, dtype: DataType) -> Expr:
    """A number as a text that is the same for equal numbers of any type."""
    if dtype in dtypes.FLOATS:
        value = value.cast(dtypes.Float64)
        whole = when(value == value.floor()).then(value.cast(dtypes.Decimal(38, 0), strict=False).cast(String))
        return coalesce(whole, value.cast(String))
    as_float = _digits(value.cast(dtypes.Float64), dtypes.Float64)
    return when(_fits_float(value, dtype)).then(as_float).otherwise(value.cast(String))


def _as_text(value: Expr, dtype: DataType) -> Expr:
    # Bytes need not be valid text, but in a list they are printed with escapes.
    return (when(value.is_not_null()).then(concat_list(value)) if dtype == dtypes.Binary else value).cast(String)


def _old_name(name: str) -> str:
    return f"old {name} (compare)"


def _rows_of(frame: LazyFrame, numbered: LazyFrame, row: str) -> LazyFrame:
    return frame.with_row_index(row).join(numbered, row, "semi").drop(row)
