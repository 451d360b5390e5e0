"""Notices about keys that could have matched: by case, spaces, leading zeros, rounding, or an empty end of a range."""

from collections.abc import Mapping, Sequence

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import coalesce, col, column, len_
from lite.api.frames.joins import key_text
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, String, is_nested
from lite.nodes.join_keys import Ignored, Key, by_key, folded, key_types
from lite.nodes.sides import Side
from lite.notices import Choice, Notice, excerpt, format_count

_DIFFERENCES: dict[Ignored, str] = {"case": "letter case", "spaces": "spaces", "both": "letter case and spaces"}


class KeyCounts:
    """`frame` has a row for each value of the keys, with the numbers of its rows in the columns "left" and "right"."""

    def __init__(self, left: Side, right: Side) -> None:
        self.keys = [f"key {index}" for index in range(len(left.keys))]
        is_computed = bool(left.originals or right.originals)

        def counts(side: Side, label: str) -> LazyFrame:
            groups = side.frame.group_by(column(key).alias(new) for key, new in zip(side.keys, self.keys, strict=True))
            written = (
                [example_key(side.frame, side.written_keys).min().cast(String).alias(f"{label} text")]
                if is_computed
                else []
            )
            return groups.agg(len_().alias(label), *written)

        self.frame = counts(left, "left").join(counts(right, "right"), self.keys, "full", coalesce=True).cache()
        self.types = self.frame.schema
        # The keys as the user's table has them, for a message.
        self.example = coalesce("left text", "right text") if is_computed else example_key(self.frame, self.keys)

    def missed(self, loosened: Mapping[str, Expr]) -> tuple[int, str]:
        """Count the rows that would get a match if these keys were loosened, and describe them."""
        groups = self.frame.drop_nulls(self.keys).group_by(loosened.get(key, col(key)) for key in self.keys)
        parts = []
        for label, other in (("left", "right"), ("right", "left")):
            is_unmatched = col(other).is_null()
            parts += [
                col(label).filter(is_unmatched).sum(wide=True).alias(f"{label} rows"),
                self.example.filter(is_unmatched).min().cast(String).alias(f"{label} key"),
                self.example.filter(~is_unmatched).min().cast(String).alias(f"{label} match"),
            ]
        near = groups.agg(parts).filter(col("left match").is_not_null(), col("right match").is_not_null())
        totals = near.select(col("left rows", "right rows").sum()).row(0, named=True)
        label = "left" if totals["left rows"] else "right"
        if not (count := totals[f"{label} rows"]):
            return 0, ""
        key, match = (
            near.filter(col(f"{label} rows") > 0).sort(f"{label} key").select(f"{label} key", f"{label} match").row(0)
        )
        text = f"{format_count(count, f'{label} row')} missed a match only by {{}}, such as "
        return sum(totals.values()), text + f"{excerpt(key)} and {excerpt(match)}."


def example_key(frame: LazyFrame, keys: list[str]) -> Expr:
    is_plain = len(keys) == 1 and not is_nested(frame.select(column(keys[0])).schema[keys[0]])
    return column(keys[0]) if is_plain else key_text(keys)


def text_misses(counts: KeyCounts, on: Mapping[int, Key], ignore: Ignored) -> list[Notice]:
    """`on` has the keys of `counts`, by their position in the settings."""
    texts = [key for key in counts.keys if counts.types[key] == String]
    if not texts or counts.frame.filter(col("left").is_null() | col("right").is_null()).is_empty():
        return []
    notices = []

    def missed(ignored: Ignored) -> tuple[int, str]:
        return counts.missed({key: folded(col(key), ignored) for key in texts})

    if ignore != "both" and (found := missed("both"))[0]:
        # The smallest change that finds all of them is offered.
        single: list[Ignored] = [each for each in ("case", "spaces") if each != ignore]
        cause: Ignored = next((each for each in single if missed(each)[0] == found[0]), "both")
        choice = Choice(f"Ignore {_DIFFERENCES[cause]}", ("ignore",), cause if ignore == "nothing" else "both")
        notices.append(Notice(found[1].replace("{}", _DIFFERENCES[cause], 1), "warning", (choice,)))
    for name, (position, key) in zip(counts.keys, on.items(), strict=True):
        if key.compare_as == "text":
            count, text = counts.missed({name: col(name).str.strip_chars_start("0")})
            choice = Choice("Compare as numbers (007 is 7)", ("on", position, "compare_as"), "number")
            notices += [Notice(text.replace("{}", "leading zeros", 1), "warning", (choice,))] * bool(count)
    return notices


def float_misses(counts: KeyCounts) -> list[Notice]:
    """Warn of float keys that almost match, as when arithmetic gives 0.30000000000000004 in place of 0.3."""
    keys = counts.keys
    if not (floats := [key for key in keys if counts.types[key] in FLOATS]):
        return []
    unmatched = counts.frame.drop_nulls(keys).filter(col("left").is_null() | col("right").is_null())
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


def conversion_notices(side: Side, label: str) -> list[Notice]:
    """Tell of texts that could not be read as numbers or dates, and of different texts that became one value."""
    if not side.originals:
        return []
    notices, types, written_types = [], key_types(side), key_types(side._replace(keys=side.originals))
    for name, written in zip(side.keys, side.originals, strict=True):
        if written_types[written] != String or types[name] == String:
            continue
        texts = side.frame.select(value=column(name), text=column(written)).drop_nulls("text")
        count, example = texts.filter(col("value").is_null()).select(len_(), col("text").min()).row(0)
        if count:
            text = f'In {format_count(count, f"{label} row")}, "{written}" cannot be converted and matches nothing'
            notices.append(Notice(f"{text}, such as {excerpt(example)}.", "warning"))
        spellings = texts.drop_nulls().group_by("value").agg(first=col("text").min(), last=col("text").max())
        for first, last in spellings.filter(col("first") != col("last")).sort("first").drop("value").head(1).rows():
            text = f'Different texts of the {label} column "{written}" count as one key'
            notices.append(Notice(f"{text}, such as {excerpt(first)} and {excerpt(last)}.", "warning"))
    return notices


def open_range_notices(left: Side, right: Side, on: Sequence[Key]) -> list[Notice]:
    notices = []
    for position, (key, *columns) in enumerate(by_key(on, left.written_keys, right.written_keys)):
        for side, label, names in zip((left, right), ("left", "right"), columns, strict=True):
            if len(names) == 2 and not key.open_ended:
                count = side.frame.filter(column(names[0]).is_null() | column(names[1]).is_null()).height
                text = f"In {format_count(count, f'{label} row')}, the range has an empty start or end, and matches nothing."
                choice = Choice("Take empty as no limit", ("on", position, "open_ended"), True)
                notices += [Notice(text, "warning", (choice,))] * bool(count)
    return notices
