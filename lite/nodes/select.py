from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, lit
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, chosen_columns, required
from lite.notices import Notice, format_count, format_names
from lite.settings import ColumnName, Options, setting


def _lenient_cast(name: str, dtype: str, date_format: str | None) -> Expr:
    value = column(name)
    return value.str.strptime(dtype, date_format, strict=False) if date_format else value.cast(dtype, strict=False)


class Selected(Options, kw_only=True):
    name: Annotated[ColumnName, setting("Column")]
    keep: Annotated[bool, setting("Keep")] = True
    rename: Annotated[str, setting("New name")] = ""
    type: Annotated[str | None, setting("New type", editor="type", placeholder="Unchanged")] = None
    default: Annotated[str | None, setting("Value if the column is missing")] = None
    default_type: Annotated[str | None, setting("Type of that value", editor="type")] = None

    def value(self, lenient: bool = False, is_present: bool = True, date_format: str | None = None) -> Any:
        if is_present and not self.type and not self.rename:
            return chosen_columns([self.name])[0]
        value = column(self.name) if is_present else lit(self.default)
        if dtype := self.type or (None if is_present else self.default_type):
            value = (
                _lenient_cast(self.name, dtype, date_format)
                if lenient and is_present
                else value.cast(dtype, exact=True)
            )
        return value.alias(self.rename or self.name)


def lossy_cast_notices(
    frame: LazyFrame, types: Mapping[str, str], date_formats: Mapping[str, str] = {}
) -> list[Notice]:
    """Count the values that lenient casts to these types would change or turn into null."""
    schema = frame.select(chosen_columns(list(types))).schema if types else {}
    tests = {}
    for name, dtype in types.items():
        old, new = column(name), _lenient_cast(name, dtype, date_formats.get(name))
        if schema[name] != dtypes.as_dtype(dtype):
            tests[f'"{name}" did not fit {dtype}, and became null'] = old.is_not_null() & new.is_null()
            if dtypes.String not in (schema[name], dtypes.as_dtype(dtype)):
                tests[f'"{name}" changed to fit {dtype}'] = new.cast(schema[name], strict=False) != old
    counts = (
        frame.select(test.sum().alias(outcome) for outcome, test in tests.items()).row(0, named=True) if tests else {}
    )
    return [
        Notice(f"{format_count(count, 'value')} of {outcome}.", "warning") for outcome, count in counts.items() if count
    ]


def missing_column_notices(frame: LazyFrame, names: Sequence[str], outcome: str = "Skipped") -> list[Notice]:
    present = set(frame.columns)
    missing = [name for name in names if name not in present]
    return (
        [Notice(f"{outcome} {format_count(len(missing), 'missing column')}: {format_names(missing)}.", "warning")]
        if missing
        else []
    )


class Select(Node, kw_only=True):
    """Keeps, orders, renames and retypes columns. A new type refuses any value that it would change."""

    declared = Declaration(
        "select",
        "Select",
        "Transform",
        "columns-3",
        rank=2,
        search_terms="drop remove reorder rename cast retype columns",
    )

    columns: Annotated[list[Selected], setting("Columns", editor="selection")] = []
    keep_others: Annotated[bool, setting("Keep new columns", "Columns that are not listed go at the end.")] = True
    order: Annotated[
        Literal["listed", "asc", "desc"],
        setting(
            "Order of the columns", labels={"listed": "As listed", "asc": "A to Z", "desc": "Z to A"}, advanced=True
        ),
    ] = "listed"
    missing: Annotated[
        Literal["fail", "skip", "add"],
        setting(
            "A missing column", labels={"fail": "Is an error", "skip": "Is skipped", "add": "Is added"}, advanced=True
        ),
    ] = "fail"
    bad_values: Annotated[
        Literal["fail", "null"],
        setting(
            "A value that does not fit its type",
            labels={"fail": "Is an error", "null": "Is cut, or becomes null"},
            advanced=True,
        ),
    ] = "fail"

    guess_dates: flowfile_switches.GuessDates = False

    def _lenient_types(self, frame: LazyFrame) -> dict[str, str]:
        present = frame.columns if self.bad_values == "null" else []
        return {each.name: each.type for each in self.columns if each.keep and each.type and each.name in present}

    def _date_formats(self, frame: LazyFrame) -> dict[str, str]:
        return flowfile_switches.guess_date_formats(frame, self._lenient_types(frame)) if self.guess_dates else {}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        listed = {column.name: column for column in self.columns}
        present = dict.fromkeys(frame.columns_including(list(listed) if self.missing == "fail" else []))
        kept = [column for column in self.columns if column.keep and (column.name in present or self.missing == "add")]
        kept += [Selected(name=name) for name in present if self.keep_others and name not in listed]
        if self.order != "listed":
            kept.sort(key=lambda column: column.rename or column.name, reverse=self.order == "desc")
        required(kept, "Keep at least one column.")
        lenient, date_formats = self.bad_values == "null", self._date_formats(frame)
        return frame.select(*(each.value(lenient, each.name in present, date_formats.get(each.name)) for each in kept))

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        kept, date_formats = [column for column in self.columns if column.keep], self._date_formats(frame)
        return [
            *missing_column_notices(
                frame, [column.name for column in kept], "Added" if self.missing == "add" else "Skipped"
            ),
            *(
                Notice(f'The dates of "{name}" were read as {date_format}.')
                for name, date_format in date_formats.items()
            ),
            *lossy_cast_notices(frame, self._lenient_types(frame), date_formats),
        ]

    def caption(self) -> str:
        kept = [each for each in self.columns if each.keep]
        verb = "keep up to" if self.missing == "skip" else "keep"
        changes = [
            *([] if self.keep_others else [f"{verb} {format_count(len(kept), 'column')}"]),
            *(f"{each.name} → {each.rename}" for each in kept if each.rename not in ("", each.name)),
            *(f"{each.rename or each.name} as {each.type}" for each in kept if each.type),
            *(f"remove {each.name}" for each in self.columns if self.keep_others and not each.keep),
        ]
        return ", ".join(changes) or (f"order: {', '.join(each.name for each in kept)}" if kept else "")
