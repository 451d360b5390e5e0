"""Puts the labels of an axis in order."""

import math
import re
from calendar import day_name, month_name
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# Such as 2026, 2026-01, 2026-Q1, 2026 W05 and 2026-01-31, which sort by their text.
_PERIOD = re.compile(r"(19|20)\d\d([-/ ]?[QWH]?\d\d?([-/]\d\d)?)?")
_MONTH_AND_YEAR = re.compile(r"([a-z]+)\.?(?:[-/ ]'?(\d\d|\d{4}))?")
_MONTHS, _DAYS = ([name.lower() for name in names if name] for names in (month_name, day_name))


class Label(NamedTuple):
    """`size` is what the chart shows for it, and `place` counts the labels as they first appear in the table."""

    text: str | None
    size: float | None
    rows: int
    place: int


def _calendar_place(text: str) -> tuple[int, int] | None:
    """For the English name of a weekday, or of a month, perhaps with its year."""
    if (match := _MONTH_AND_YEAR.fullmatch(text.lower())) and len(word := match[1]) >= 3:
        for names in (_MONTHS, _DAYS):
            if numbers := [number for number, name in enumerate(names) if name.startswith(word)]:
                return int(match[2] or 0), numbers[0]
    return None


def _calendar_places(labels: Sequence[Label]) -> dict[str | None, tuple[int, int]] | None:
    places = {label.text: _calendar_place(label.text) for label in labels if label.text}
    found: dict[str | None, tuple[int, int]] = {text: place for text, place in places.items() if place}
    return found if found and len(found) == len(places) else None


def are_periods(labels: Sequence[Label]) -> bool:
    """Whether these texts name periods."""
    return all(_PERIOD.fullmatch(label.text) for label in labels if label.text) or bool(_calendar_places(labels))


def _runs_with_calendar(in_table: Sequence[Label]) -> bool:
    """A financial year from April to March does too, as does a week from Sunday."""
    places = _calendar_places(in_table) or {}
    listed = [places[label.text] for label in in_table if label.text in places]
    has_years = any(year for year, _ in listed)
    return not has_years and sum(a > b for a, b in pairwise([*listed, *listed[:1]])) == 1


def automatic_order(labels: Sequence[Label], is_text: bool, is_line: bool) -> str:
    """Text keeps the table's order, unless it names periods and that order is an accident.

    It is one where the table is sorted by the alphabet, as by Group by, or is not summed up by the label at all.
    """
    if not is_text:
        return "ascending"
    in_table = sorted(labels, key=lambda label: label.place)
    if not are_periods(labels) or _runs_with_calendar(in_table):
        return "table"
    texts = [label.text for label in in_table if label.text]
    is_accident = texts == sorted(texts) or any(label.rows > 1 for label in labels if label.text)
    return "ascending" if is_accident or is_line else "table"


def in_order(labels: Sequence[Label], order: str) -> list[Label]:
    """`labels` are sorted by their values, with null last. Labels without a size come last too."""
    if order == "table":
        return sorted(labels, key=lambda label: label.place)
    if order in ("largest", "smallest"):
        sign = -1 if order == "largest" else 1
        return sorted(labels, key=lambda label: math.inf if label.size is None else sign * label.size)
    named, places = [label for label in labels if label.text is not None], _calendar_places(labels)
    if places:
        named.sort(key=lambda label: places.get(label.text, (0, -1)))
    return (named[::-1] if order == "descending" else named) + [label for label in labels if label.text is None]
