"""Notices about the values that a Replace values step has no replacement for.

`outcomes` has each distinct `value` as text, with its `rows`, its `new` value and whether it `is_replaced`.
"""

from collections.abc import Sequence

from msgspec import to_builtins

from lite import dtypes
from lite.api.expressions.functions import col, len_
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.nodes.exact_values import describe, nearest_value
from lite.nodes.replacements import Replacement
from lite.nodes.seen_values import SeenValues
from lite.notices import Choice, Notice, format_count

_EXAMPLES = 3


def _unreplaced(outcomes: LazyFrame) -> LazyFrame:
    return outcomes.filter(~col("is_replaced"), col("value").is_not_null())


def _summarize(values: LazyFrame) -> tuple[int, str, list[str]]:
    """How many there are, a phrase with their rows and the most common ones, and those themselves."""
    count, rows = values.select(len_(), col("rows").sum(wide=True)).row(0)
    examples = [text for (text,) in values.sort("rows", descending=True).select("value").head(_EXAMPLES).rows()]
    listing = ", ".join(map(describe, examples)) + f" and {count - len(examples):,} more" * (count > len(examples))
    return count, f"in {format_count(rows, 'row')}: {listing}", examples


def unreplaced_notices(outcomes: LazyFrame, become_null: bool) -> list[Notice]:
    count, where, _ = _summarize(_unreplaced(outcomes))
    if not count:
        return []
    values = f"{format_count(count, 'value')} with no replacement"
    return [Notice(f"Made null {values}, {where}.", "warning") if become_null else Notice(f"Kept {values}, {where}.")]


def unseen_notices(outcomes: LazyFrame, seen: SeenValues, replacements: Sequence[Replacement]) -> list[Notice]:
    """A value that others are replaced with is not new, even if no file has had it."""
    listed = LazyFrame(
        {"new": [each.filled()[1] for each in replacements]}, {"new": dtypes.String}, engine=outcomes.engine
    )
    targets = concat([listed, outcomes.filter("is_replaced").select("new")])
    unseen = seen.unseen(_unreplaced(outcomes), "value").join(targets, left_on="value", right_on="new", how="anti")
    count, where, examples = _summarize(unseen)
    if not count:
        return []
    known = concat([targets, outcomes.join(unseen, "value", "anti").select("new")])
    choices = [
        Choice(
            f"Replace {describe(text)} with {describe(nearest)}",
            ("replacements",),
            to_builtins([*replacements, Replacement.of_data(text, nearest)]),
        )
        for text in examples
        if (nearest := nearest_value(known, "new", text)) is not None
    ]
    accept = Choice("Accept the new values", ("seen",), to_builtins(seen.including(unseen, "value")))
    stop = Choice("Stop telling of new values", ("tell_new",), False)
    text = f'"{seen.column}" has {format_count(count, "new value")}, {where}.'
    return [Notice(text, "warning", (*choices, accept, stop))]
