"""Picks headings for Unpivot, and splits those that hold several things, such as "New - Saddles" or "Jan Sales"."""

import calendar
import re
from collections.abc import Sequence

from lite.errors import SchemaError
from lite.formats.inference.candidates import DATE_LIKE
from lite.notices import format_names

# The likeliest comes first. The last is where a number begins or ends, as in Sales1.
_SEPARATORS = [*map(re.escape, (" - ", " – ", "|", ":", "_", " ", "-", "/", ".")), r"(?<=\d)(?=\D)|(?<=\D)(?=\d)"]
_MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"])
_MONTH_LIKE = re.compile(rf"\d{{4}}[-/.]\d\d?|\d\d?[-/.]\d{{4}}|(\d+[-/ ])?({_MONTH})\.?([-/ ']*\d+)?", re.IGNORECASE)


def headings_that(kind: str, text: str, names: Sequence[str]) -> list[str]:
    if kind == "containing":
        return [name for name in names if text.casefold() in name.casefold()]
    patterns = [DATE_LIKE, _MONTH_LIKE] if kind == "dates" else [re.compile(r"-?\d+([.,]\d+)?")]
    return [name for name in names if any(pattern.fullmatch(name.strip()) for pattern in patterns)]


def _separator_of(names: Sequence[str], given: str) -> re.Pattern[str]:
    patterns = map(re.compile, [re.escape(given)] if given else _SEPARATORS)
    lacking = {pattern: [name for name in names if not pattern.search(name)] for pattern in patterns}
    best = min(lacking, key=lambda pattern: len(lacking[pattern]))
    if lacking[best]:
        raise SchemaError(
            f"The headings of {format_names(lacking[best])} cannot be split as the others can. "
            "Keep those columns as they are, or give another separator."
        )
    return best


def split_headings(names: Sequence[str], separator: str) -> list[tuple[str, ...]]:
    """For each position, that part of every heading. Where a heading has more parts than others, its last keeps the rest."""
    pattern = _separator_of(names, separator)
    cuts = min(len(pattern.findall(name)) for name in names)
    return list(zip(*([part.strip() for part in pattern.split(name, cuts)] for name in names), strict=True))


def pair_headings(names: Sequence[str], separator: str, label_is_first: bool) -> dict[str, tuple[str, str]]:
    """For each heading, the label of its row and the name of its value."""
    pattern = _separator_of(names, separator)

    def cut_at(occurrence: int) -> dict[str, tuple[str, str]]:
        cuts = {name: list(pattern.finditer(name))[occurrence] for name in names}
        halves = {name: (name[: cut.start()].strip(), name[cut.end() :].strip()) for name, cut in cuts.items()}
        return halves if label_is_first else {name: (after, before) for name, (before, after) in halves.items()}

    def cells(pairs: dict[str, tuple[str, str]]) -> int:
        labels, measures = zip(*pairs.values(), strict=True)
        return len(set(labels)) * len(set(measures))

    # "New York Sales" and "Jan Unit Price" are cut in different places. The right cut leaves the fewest empty cells.
    fewest = min(len(pattern.findall(name)) for name in names)
    from_end, from_start = range(-1, -fewest - 1, -1), range(fewest)
    occurrences = [*from_end, *from_start] if label_is_first else [*from_start, *from_end]
    return min(map(cut_at, occurrences), key=cells)
