"""Groups the values of a text column that are probably one value, written in several ways."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from msgspec import Struct

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, max_horizontal
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import String
from lite.errors import LimitError, SchemaError
from lite.views.text_keys import fingerprints, numbers_in, plain_words, sound
from lite.views.values import computed, counted_values

GroupingMethod: TypeAlias = Literal["fingerprint", "spelling", "sound"]
MAX_VALUES: dict[GroupingMethod, int] = {"fingerprint": 250_000, "spelling": 20_000, "sound": 100_000}
_MAX_LENGTH = 100
_MIN_SIMILARITY = 0.75
_MAX_GROUPS, _MAX_MEMBERS = 200, 200


class GroupMember(Struct):
    text: str
    rows: int


class ValueGroups(Struct):
    """The first of `total` groups. The most common values come first. `too_long` values were not compared."""

    groups: list[list[GroupMember]]
    total: int
    too_long: int


def _links_by_key(values: LazyFrame, key: Expr) -> LazyFrame:
    """Links each value to the most common one with its key."""
    keyed = values.select("rank", key=key).filter(col("key") != "")
    return keyed.select("rank", head=col("rank").min().over("key"), score=1.0).filter(col("head") < col("rank"))


def _links_by_spelling(values: LazyFrame, max_edits: int) -> LazyFrame:
    """Values with different numbers in them, such as "Room 12" and "Room 13", are never linked."""
    words = values.filter(col("words") != "").select("rank", "words", numbers=numbers_in(col("words")))
    # Many values may differ only in their numbers, so the rest is compared once for all of them.
    words = computed(words.with_columns(letters=col("words").str.replace_all(r"\d+", "0")))
    texts = words.select("letters").unique()
    pairs = texts.join_similar(
        texts, "letters", "letters", threshold=_MIN_SIMILARITY, method="damerau_levenshtein", score="score"
    )
    length = max_horizontal(col("letters", "letters_right").str.len_chars())
    pairs = pairs.filter(((1 - col("score")) * length).round() <= max_edits)
    heads = words.group_by("letters", "numbers").agg(head=col("rank").min())
    linked = words.join(pairs, "letters").join(
        heads, left_on=["letters_right", "numbers"], right_on=["letters", "numbers"]
    )
    return linked.filter(col("head") < col("rank")).select("rank", "head", "score")


def _members(links: LazyFrame) -> LazyFrame:
    """Gives values their `head`: the most similar of the values that have no more common neighbour.

    A chain of small differences can end far from its start, so only the head's own neighbours join it.
    """
    direct = links.join(links, left_on="head", right_on="rank", how="anti")
    return direct.sort("score", "head", descending=[True, False]).unique("rank", keep="first").select("rank", "head")


def near_duplicates(
    frame: LazyFrame, name: str, method: GroupingMethod, max_edits: int, replaced: Sequence[str] = ()
) -> ValueGroups:
    """By spelling, two values differ in at most `max_edits` letters, and in at most one letter of four.

    The values that are already `replaced` are left out.
    """
    table = counted_values(frame, name)
    if (dtype := table.schema["value"]) != String:
        raise SchemaError(f'Only text can be grouped, and "{name}" is {dtype}.')
    counts = LazyFrame(table.plan, engine=frame.engine).drop_nulls()
    counts = counts.join(LazyFrame({"value": list(replaced)}, {"value": String}, engine=frame.engine), "value", "anti")
    is_short = col("value").str.len_chars() <= _MAX_LENGTH
    distinct, too_long = counts.select(len_(), (~is_short).sum()).row(0)
    if distinct > MAX_VALUES[method]:
        raise LimitError(
            f'"{name}" has {distinct:,} different values, and grouping by {method} takes {MAX_VALUES[method]:,}. '
            "Filter the rows first" + ("." if distinct > MAX_VALUES["fingerprint"] else ", or group by fingerprint.")
        )
    # Of equally common values, one in mixed case and without stray spaces makes the better name.
    value = col("value")
    is_untidy = (value != value.str.strip_chars()) | value.str.contains("  ", literal=True)
    has_one_case = (value == value.str.to_lowercase()) | (value == value.str.to_uppercase())
    ranked = counts.filter(is_short).sort("rows", is_untidy, has_one_case, value, descending=[True, *[False] * 3])
    values = computed(ranked.with_row_index("rank").with_columns(words=plain_words(value)))

    # Values with one fingerprint belong together by every method.
    links = [_links_by_key(values, key) for key in fingerprints(col("words"))]
    if method == "sound":
        links.append(_links_by_key(values, sound(col("words"))))
    elif method == "spelling":
        links.append(_links_by_spelling(values, max_edits))
    members = computed(_members(computed(concat(links))))

    heads = members.select(rank="head", head="head").unique()
    grouped = concat([heads, members]).join(values, "rank").sort("head", "rank")
    shown = grouped.join(heads.sort("head").head(_MAX_GROUPS), "head", "semi").group_by("head").head(_MAX_MEMBERS)
    rows = shown.select("head", "value", "rows").rows()
    groups = [[GroupMember(text, count) for _, text, count in each] for _, each in groupby(rows, lambda row: row[0])]
    return ValueGroups(groups, frame.engine.count(heads.plan), too_long)
