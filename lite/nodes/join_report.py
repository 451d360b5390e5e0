"""Notices about a join's matches. They are computed from each key's row counts, which is far cheaper than the join."""

from typing import Any

from lite.api.expressions.functions import col, min_horizontal, named
from lite.api.frames.joins import key_text
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, is_nested
from lite.nodes.sides import Side
from lite.notices import Choice, Notice, excerpt, format_count
from lite.plan.relations import JoinKind

_PAIR_ONCE = Choice("Pair each row only once", ("once",), True)


def match_notices(left: Side, right: Side, how: JoinKind, once: bool, lookup: bool) -> list[Notice]:
    keys = [f"key {index}" for index in range(len(left.keys))]

    def counts(side: Side, name: str) -> LazyFrame:
        return side.frame.group_by(named(key).alias(new) for key, new in zip(side.keys, keys, strict=True)).len(name)

    both = counts(left, "left").join(counts(right, "right"), keys, "full", coalesce=True)
    left_rows, right_rows = col("left"), col("right")
    # A user expects each row of the leading table to appear once.
    lead, other = ("right", "left") if how == "right" else ("left", "right")
    is_matched = left_rows.is_not_null() & right_rows.is_not_null()
    if once:
        pairs = min_horizontal(left_rows.fill_null(0), right_rows.fill_null(0))
        cases = {"left": (left_rows > pairs, left_rows - pairs), "right": (right_rows > pairs, right_rows - pairs)}
    else:
        cases = {"left": (right_rows.is_null(), left_rows), "right": (left_rows.is_null(), right_rows)}
    cases |= {
        "many": (is_matched & (col(other) > 1), col(lead)),
        "shared": (is_matched & (col(lead) > 1), col(other)),
        "single": (is_matched & (col(lead) == 1), col(other)),
    }
    example = col(keys[0]) if len(keys) == 1 and not is_nested(both.schema[keys[0]]) else key_text(keys)
    totals = both.select(
        *(rows.filter(test).sum(wide=True).alias(name) for name, (test, rows) in cases.items()),
        *(
            example.filter(test).min().cast("String").alias(f"{name} key")
            for name, (test, _) in cases.items()
            if name != "single"
        ),
        (left_rows.cast("Int64") * right_rows).filter(cases["many"][0]).sum().alias("became"),
    ).row(0, named=True)

    def example_of(name: str) -> str:
        return "a null key" if totals[f"{name} key"] is None else excerpt(totals[f"{name} key"])

    notices = []
    if totals["many"] and not once:
        text = f"{format_count(totals['many'], f'{lead} row')} matched more than once, such as {example_of('many')}"
        notices.append(Notice(f"{text}, and became {totals['became']:,}.", "warning", (_PAIR_ONCE,)))
    # In a lookup many rows share one match, so this is worth a notice only if nearly all other rows match one to one.
    if 0 < 4 * totals["shared"] <= totals["single"] and not (once or lookup):
        text = f"{format_count(totals['shared'], f'{other} row')} matched several {lead} rows, such as {example_of('shared')}."
        notices.append(Notice(text, choices=(_PAIR_ONCE,)))
    for name in ("left", "right"):
        if totals[name]:
            outcome = "Kept" if how in (name, "full") else "Left out"
            level: Any = "warning" if name == lead else "info"
            text = f"{outcome} {format_count(totals[name], f'{name} row')} with no match, such as {example_of(name)}."
            notices.append(Notice(text if outcome == "Kept" else f"{text} See the {name} only output.", level))
    return notices + (_near_misses(both, keys) if totals["left"] and totals["right"] else [])


def _near_misses(both: LazyFrame, keys: list[str]) -> list[Notice]:
    """Warn of float keys that almost match, as when arithmetic gives 0.30000000000000004 in place of 0.3."""
    if not (floats := [key for key in keys if both.schema[key] in FLOATS]):
        return []
    unmatched = both.drop_nulls(keys).filter(col("left").is_null() | col("right").is_null())
    close = unmatched.group_by(col(key).round(6) if key in floats else col(key) for key in keys).agg(
        col("left", "right").sum()
    )
    count, example = (
        close.filter(col("left") > 0, col("right") > 0)
        .select(col("left").sum(wide=True), key_text(keys).min().alias("example"))
        .row(0)
    )
    if not count:
        return []
    text = f"{format_count(count, 'left row')} missed a match by less than a millionth, such as {excerpt(example)}."
    return [Notice(f"{text} Give the amounts of both sides a Decimal type, or round them.", "warning")]
