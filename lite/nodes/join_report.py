"""Notices about a join's matches. They are computed from counts of rows, which is far cheaper than the join."""

from collections.abc import Sequence
from typing import Any

from lite.api.expressions.functions import col, len_, min_horizontal
from lite.nodes.base import chosen_columns
from lite.nodes.join_keys import NEAREST, Key
from lite.nodes.join_misses import KeyCounts, example_key, float_misses
from lite.nodes.join_pairs import ROW, Label, Pairing
from lite.notices import Choice, Notice, SetAside, excerpt, format_count
from lite.plan.relations import JoinKind

_PAIR_ONCE = Choice("Pair each row only once", ("once",), True)


def match_notices(counts: KeyCounts, how: JoinKind, once: bool, lookup: bool) -> list[Notice]:
    left_rows, right_rows = col("left"), col("right")
    lead = _leading_side(how)
    other = "left" if lead == "right" else "right"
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
    totals = counts.frame.select(
        *(rows.filter(test).sum(wide=True).alias(name) for name, (test, rows) in cases.items()),
        *(
            counts.example.filter(test).min().cast("String").alias(f"{name} key")
            for name, (test, _) in cases.items()
            if name != "single"
        ),
        (left_rows.cast("Int64") * right_rows).filter(cases["many"][0]).sum().alias("became"),
    ).row(0, named=True)

    notices = []
    if totals["many"] and not once:
        text = _multiplied_text(lead, totals["many"], totals["many key"], totals["became"])
        notices.append(Notice(text, "warning", (_PAIR_ONCE,)))
    # In a lookup many rows share one match, so this is worth a notice only if nearly all other rows match one to one.
    if 0 < 4 * totals["shared"] <= totals["single"] and not (once or lookup):
        rows, example = format_count(totals["shared"], f"{other} row"), _quoted(totals["shared key"])
        notices.append(Notice(f"{rows} matched several {lead} rows, such as {example}.", choices=(_PAIR_ONCE,)))
    notices += [_unmatched_notice(name, how, totals[name], totals[f"{name} key"]) for name in ROW if totals[name]]
    return notices + (float_misses(counts) if totals["left"] and totals["right"] else [])


def pair_notices(pairing: Pairing, on: Sequence[Key], how: JoinKind) -> list[Notice]:
    """The same notices, for a join whose keys are not all equal."""
    notices, unmatched = [], []
    labels: list[Label] = ["left", "right"]
    for label in labels:
        side, matches = pairing.sides[label], col("matches")
        keys = pairing.numbered(label).select(ROW[label], key=example_key(side.frame, side.written_keys))
        counted = keys.join(pairing.pairs.group_by(ROW[label]).len("matches"), ROW[label], "left")
        missing, missing_key, many, many_key, became = counted.select(
            missing=matches.is_null().sum(),
            missing_key=col("key").filter(matches.is_null()).min().cast("String"),
            many=(matches > 1).sum(),
            many_key=col("key").filter(matches > 1).min().cast("String"),
            became=matches.filter(matches > 1).sum(wide=True),
        ).row(0)
        if many and label == _leading_side(how):
            # A value is meant to be in one range, but it is usually less than many values.
            is_unexpected = any(key.operator == {"left": "between", "right": "covers"}[label] for key in on)
            notices.append(
                Notice(_multiplied_text(label, many, many_key, became), "warning" if is_unexpected else "info")
            )
        unmatched += [_unmatched_notice(label, how, missing, missing_key)] if missing else []
    return notices + unmatched + (_tie_notices(pairing) if any(key.operator in NEAREST for key in on) else [])


def _tie_notices(pairing: Pairing) -> list[Notice]:
    side = pairing.sides["right"]
    repeated = pairing.numbered("right").filter(len_().over(*chosen_columns(side.keys)) > 1)
    key = example_key(side.frame, side.written_keys).min().cast("String").alias("key")
    count, example = repeated.join(pairing.pairs, ROW["right"], "semi").select(len_(), key).row(0)
    text = f"Several right rows were equally near for {format_count(count, 'key')}, such as {_quoted(example)}."
    return [Notice(f"{text} The first of them was taken.", "warning")] if count else []


def _leading_side(how: JoinKind) -> Label:
    """The side whose rows a user expects to appear once each."""
    return "right" if how == "right" else "left"


def _quoted(key: str | None) -> str:
    return "a null key" if key is None else excerpt(key)


def _multiplied_text(label: str, count: int, key: str | None, became: int) -> str:
    return (
        f"{format_count(count, f'{label} row')} matched more than once, such as {_quoted(key)}, and became {became:,}."
    )


def _unmatched_notice(label: str, how: JoinKind, count: int, key: str | None) -> Notice:
    rows = f"{format_count(count, f'{label} row')} with no match, such as {_quoted(key)}."
    level: Any = "warning" if label == _leading_side(how) else "info"
    is_kept = how in (label, "full")
    text = f"Kept {rows}" if is_kept else f"Left out {rows} See the {label} only output."
    if_read = text if is_kept else f"The {label} only output has {rows}"
    return SetAside(text, level, output=f"{label}_only", if_read=if_read)
