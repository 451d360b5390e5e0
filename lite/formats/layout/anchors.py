"""Finds rows by their text, so that a saved layout still holds when next month's file has them elsewhere."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lite.formats.layout.rows import TEXT, Row

_MAX_NAMES, _MAX_LENGTH = 6, 60


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def starts_with(row: Row, anchor: str) -> bool:
    """Whether the row's first cell, or its first text, starts with the anchor's whole words."""
    start = plain(anchor)
    return bool(start) and any(
        text.startswith(start) and not (start[-1].isalnum() and text[len(start) : len(start) + 1].isalnum())
        for text in map(plain, [*row.filled[:1], row.label])
    )


def anchor_for(rows: Sequence[Row], others: Sequence[Row]) -> str | None:
    """Words that start all the rows and none of the others. Numbers change from file to file, so they are avoided."""
    labels = [row.label.split() for row in rows]
    whole = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*labels, strict=False)))
    short = whole if len(whole) <= _MAX_LENGTH else whole[:_MAX_LENGTH].rpartition(" ")[0]
    without_numbers = re.split(r"\S*[0-9]", short)[0].strip()
    up_to_colon = "".join(without_numbers.partition(":")[:2])
    for anchor in filter(None, dict.fromkeys([up_to_colon, without_numbers, short, whole, rows[0].filled[0]])):
        if all(starts_with(row, anchor) for row in rows) and not any(starts_with(row, anchor) for row in others):
            return anchor
    return None


def header_anchor(row: Row) -> list[str]:
    """The first names. Dates and years are passed over, since they move on from file to file."""
    texts = [cell.strip() for cell, kind in zip(row.cells, row.kinds, strict=True) if kind == TEXT]
    steady = [text for text in texts if not re.search("[0-9]{2}", text)]
    return list(dict.fromkeys(" ".join(name.split()) for name in steady or texts or row.filled))[:_MAX_NAMES]


def has_names(row: Row, names: Sequence[str]) -> bool:
    """Whether the row has most of the names, so that one renamed column does not lose the header."""
    cells = set(map(plain, row.filled))
    return 2 * sum(plain(name) in cells for name in names) > len(names)
