from decimal import Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from lite import dtypes
from lite.api import session
from lite.api.expressions.functions import any_horizontal, col, column, len_, lit
from lite.api.frames.joins import key_text
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import CheckError
from lite.nodes.base import MAIN, Declaration, Node
from lite.nodes.differences import Differences
from lite.notices import Change, Choice, Notice, excerpt, format_count, format_names
from lite.settings import ColumnName, setting

_ROUNDING = 0.000001


class Compare(Node, kw_only=True):
    """Lists the rows that were added, removed or changed between two tables, and each changed cell. Row order is ignored."""

    declared = Declaration(
        "compare",
        "Compare tables",
        "Combine",
        "git-compare-arrows",
        inputs=("old", "new"),
        outputs=(MAIN, "added", "removed", "changed", "cells"),
        rank=4,
        search_terms="diff difference changes delta except minus reconcile regression audit verify equal same "
        "before after expect table difference finder proc compare",
    )

    keys: Annotated[
        list[ColumnName],
        setting(
            "Key", "The columns that identify a row in both tables. With none, whole rows are compared.", item="key"
        ),
    ] = []
    tolerance: Annotated[
        float, Meta(ge=0, le=1e18), setting("Tolerance", "Numbers that differ by at most this much count as equal.")
    ] = 0
    fail: Annotated[
        bool, setting("Fail the run if they differ", "Added, Removed, Changed and Cells still show how.")
    ] = False
    ignore: Annotated[list[ColumnName], setting("Columns to ignore", item="column")] = []
    ignore_new: Annotated[
        list[ColumnName],
        setting("Columns to ignore that only the new table has", item="column", input=1, advanced=True),
    ] = []

    def _differences(self, old: LazyFrame, new: LazyFrame) -> Differences:
        old.columns_including(self.ignore)
        new.columns_including(self.ignore_new)
        settings = tuple(self.keys), (*self.ignore, *self.ignore_new), Decimal(repr(self.tolerance))
        # It is remembered, so that the notices count the rows that the outputs have already computed.
        return old.engine.remember((Differences, old, new, settings), lambda: Differences(old, new, *settings))

    def apply(self, old: LazyFrame, new: LazyFrame) -> dict[str, LazyFrame]:
        found = self._differences(old, new)
        report = found.report()
        if self.fail:
            # A run must fail whichever outputs it uses. A preview and an exported script have only the guard below.
            with session.current_run() as run:
                if run.delivers and (texts := [*_column_differences(found), *_row_differences(found)]):
                    raise CheckError(" ".join(["The tables differ.", *texts]))
            is_same = (len_() == 0) & lit(not _column_differences(found))
            report = report.require(is_same, "The tables differ. The other outputs of this step show how")
        return {
            MAIN: report,
            "added": found.added,
            "removed": found.removed,
            "changed": found.changed,
            "cells": found.cells,
        }

    def row_notices(self, old: LazyFrame, new: LazyFrame) -> list[Notice]:
        found = self._differences(old, new)
        notices = [Notice(text, "warning") for text in _row_differences(found)]
        if not notices:
            size = f"{format_count(new.height, 'row')} and {format_count(len(found.types), 'column')}"
            notices.append(Notice(f"No differences in {size}{', within the tolerance' * bool(self.tolerance)}."))
        if _column_differences(found):
            of_new = Change(("ignore_new",), [*self.ignore_new, *found.only_new])
            choice = Choice("Ignore these columns", ("ignore",), [*self.ignore, *found.only_old], also=(of_new,))
            notices.append(Notice(" ".join(_column_differences(found)), "warning", (choice,)))
        return [*notices, *_type_notices(found), *_key_notices(found), *self._rounding_notices(found, old, new)]

    def _rounding_notices(self, found: Differences, old: LazyFrame, new: LazyFrame) -> list[Notice]:
        floats = [name for name, dtype in found.types.items() if dtype in dtypes.FLOATS]
        if self.tolerance or not floats:
            return []
        if found.keys:
            was, now = (col(name).cast(dtypes.Float64, strict=False) for name in (found.old, found.new))
            explained = found.cells.filter(col(found.column).is_in(floats), (was - now).abs() <= _ROUNDING).height
        else:
            count = found.report().height
            explained = count and count - replace(self, tolerance=_ROUNDING)._differences(old, new).report().height
        if not explained:
            return []
        text = f"Rounding of less than a millionth causes {format_count(explained, 'difference')}."
        return [Notice(text, choices=(Choice("Allow a millionth", ("tolerance",), _ROUNDING),))]

    def is_pure(self) -> bool:
        return not self.fail

    def caption(self) -> str:
        return f"by {', '.join(self.keys)}" if self.keys else "whole rows"


def _row_differences(found: Differences) -> list[str]:
    added, removed, changed = (frame.height for frame in (found.added, found.removed, found.changed))
    if not added + removed + changed:
        return []
    if not found.keys:
        return [f"{format_count(added, 'row')} added and {removed:,} removed."]
    text = f"{format_count(added, 'row')} added, {removed:,} removed and {changed:,} changed"
    counts = dict(
        found.cells.select(name=col(found.column))
        .group_by("name")
        .len()
        .sort("len", "name", descending=[True, False])
        .rows()
    )
    return [
        f"{text}, in {format_count(sum(counts.values()), 'cell')} of {format_names(counts)}." if counts else f"{text}."
    ]


def _column_differences(found: Differences) -> list[str]:
    return [
        f"Only the {label} table has {format_names(names)}."
        for label, names in (("old", found.only_old), ("new", found.only_new))
        if names
    ]


def _type_notices(found: Differences) -> list[Notice]:
    """One notice for each change of type, with all the columns that have it."""
    changes: dict[str, list[str]] = {}
    for name, common in found.types.items():
        if (old := found.old_types[name]) != (new := found.new_types[name]):
            how = "as text" if common == dtypes.String and name not in found.by_digits else "by value"
            changes.setdefault(f"changed from {old} to {new}, and was compared {how}", []).append(name)
    return [Notice(f"The type of {format_names(names)} {change}.", "warning") for change, names in changes.items()]


def _key_notices(found: Differences) -> list[Notice]:
    notices, keys = [], [f"key {index}" for index in range(len(found.keys))]
    for label, frame in (("old", found.old_values), ("new", found.new_values)) if keys else ():
        counts = frame.group_by(column(name).alias(key) for name, key in zip(found.keys, keys, strict=True)).len()
        is_repeated = col("len") > 1
        repeated, example, nulls = counts.select(
            repeated=is_repeated.sum(),
            example=key_text(keys).filter(is_repeated).min(),
            nulls=col("len").filter(any_horizontal(col(keys).is_null())).sum(),
        ).row(0)
        if repeated:
            text = f"The {label} table repeats {format_count(repeated, 'key')}, such as {excerpt(example)}."
            notices.append(Notice(f"{text} Identical rows were paired first, and then the others in turn.", "warning"))
        if nulls:
            notices.append(
                Notice(f"The {label} table has a null key in {format_count(nulls, 'row')}. It matches a null.")
            )
    return notices
