from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, lit
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, all_chosen, required
from lite.notices import Notice, counted, listed
from lite.settings import ColumnName, Options, setting


def _loosely(name: str, dtype: str, spelling: str | None) -> Expr:
    value = column(name)
    return value.str.strptime(dtype, spelling, strict=False) if spelling else value.cast(dtype, strict=False)


class Selected(Options, kw_only=True):
    name: Annotated[ColumnName, setting("Column")]
    keep: Annotated[bool, setting("Keep")] = True
    rename: Annotated[str, setting("New name")] = ""
    type: Annotated[str | None, setting("New type", editor="type", placeholder="As it is")] = None
    default: Annotated[str | None, setting("Value if the column is missing")] = None
    default_type: Annotated[str | None, setting("Type of that value", editor="type")] = None

    def value(self, lenient: bool = False, is_there: bool = True, spelling: str | None = None) -> Any:
        if is_there and not self.type and not self.rename:
            return all_chosen([self.name])[0]
        value = column(self.name) if is_there else lit(self.default)
        if dtype := self.type or (None if is_there else self.default_type):
            value = _loosely(self.name, dtype, spelling) if lenient and is_there else value.cast(dtype, exact=True)
        return value.alias(self.rename or self.name)


def losses(frame: LazyFrame, types: Mapping[str, str], spellings: Mapping[str, str] = {}) -> list[Notice]:
    """What lenient casts to these types would null or change."""
    schema = frame.select(all_chosen(list(types))).schema if types else {}
    tests = {}
    for name, dtype in types.items():
        old, new = column(name), _loosely(name, dtype, spellings.get(name))
        if schema[name] != dtypes.as_dtype(dtype):
            tests[f'"{name}" did not fit {dtype}, and became null'] = old.is_not_null() & new.is_null()
            if dtypes.String not in (schema[name], dtypes.as_dtype(dtype)):
                tests[f'"{name}" changed to fit {dtype}'] = new.cast(schema[name], strict=False) != old
    counts = frame.select(test.sum().alias(what) for what, test in tests.items()).row(0, named=True) if tests else {}
    return [Notice(f"{counted(count, 'value')} of {what}.", "warning") for what, count in counts.items() if count]


def absent(frame: LazyFrame, names: Sequence[str], outcome: str = "Skipped") -> list[Notice]:
    there = set(frame.columns)
    missing = [name for name in names if name not in there]
    return (
        [Notice(f"{outcome} {counted(len(missing), 'missing column')}: {listed(missing)}.", "warning")]
        if missing
        else []
    )


class Select(Node, kw_only=True):
    """Keeps, orders, renames and retypes columns. A new type refuses any value that it would change."""

    declared = Declaration(
        "select", "Select", "Transform", "columns-3", rank=2, also="drop remove reorder rename cast retype columns"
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
        there = frame.columns if self.bad_values == "null" else []
        return {each.name: each.type for each in self.columns if each.keep and each.type and each.name in there}

    def _spellings(self, frame: LazyFrame) -> dict[str, str]:
        return flowfile_switches.guess_date_formats(frame, self._lenient_types(frame)) if self.guess_dates else {}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        listed = {column.name: column for column in self.columns}
        there = dict.fromkeys(frame.columns_including(list(listed) if self.missing == "fail" else []))
        kept = [column for column in self.columns if column.keep and (column.name in there or self.missing == "add")]
        kept += [Selected(name=name) for name in there if self.keep_others and name not in listed]
        if self.order != "listed":
            kept.sort(key=lambda column: column.rename or column.name, reverse=self.order == "desc")
        required(kept, "Keep at least one column.")
        lenient, spellings = self.bad_values == "null", self._spellings(frame)
        return frame.select(*(each.value(lenient, each.name in there, spellings.get(each.name)) for each in kept))

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        kept, spellings = [column for column in self.columns if column.keep], self._spellings(frame)
        return [
            *absent(frame, [column.name for column in kept], "Added" if self.missing == "add" else "Skipped"),
            *(Notice(f'The dates of "{name}" were read as {spelling}.') for name, spelling in spellings.items()),
            *losses(frame, self._lenient_types(frame), spellings),
        ]

    def caption(self) -> str:
        return counted(sum(column.keep for column in self.columns), "column") if self.columns else ""
