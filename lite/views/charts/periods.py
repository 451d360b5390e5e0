"""Finds that labels are evenly spaced, such as months or years, so that a missing one can show as a gap."""

import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from math import gcd
from typing import NamedTuple

_WHOLE = re.compile(r"(-?\d+)(\.0+)?")
_MONTH = re.compile(r"(19|20)\d\d-?(0[1-9]|1[0-2])")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?)(?:Z|[-+]\d\d:?\d\d)?")
_SECOND = timedelta(seconds=1)
_SATURDAY = 5


class Periods(NamedTuple):
    """All the labels from the first to the last. Months, quarters and years that are dates have a `date_format`."""

    labels: list[str]
    date_format: str | None = None


def periods_of(labels: Sequence[str], limit: int) -> Periods | None:
    """`labels` are in ascending order. They are no periods if they are irregular, or if over `limit` would be needed."""
    if len(labels) < 2:
        return None
    with suppress(ValueError):  # Text that only looks like a date.
        if all(map(_MONTH.fullmatch, labels)):
            months, dash = [int(label[:4]) * 12 + int(label[-2:]) - 1 for label in labels], labels[0][4:-2]
            return _filled(labels, months, limit, lambda month: f"{month // 12}{dash}{month % 12 + 1:02}", step=1)
        if len(numbers := [match for label in labels if (match := _WHOLE.fullmatch(label))]) == len(labels):
            places, zeros = [int(match[1]) for match in numbers], numbers[0][2] or ""
            return _if_dense(labels, _filled(labels, places, limit, lambda number: f"{number}{zeros}"))
        if len(times := [match[1] for label in labels if (match := _TIME.fullmatch(label))]) == len(labels):
            return _of_times(labels, list(map(datetime.fromisoformat, times)), len(times[0]), limit)
    return None


def _month_number(time: datetime) -> int:
    return time.year * 12 + time.month - 1


def _of_times(labels: Sequence[str], times: Sequence[datetime], length: int, limit: int) -> Periods | None:
    if len({time.time() for time in times}) == 1:
        for day in (times[0].day, 31):
            if all(time == _in_month(time, _month_number(time), day) for time in times):
                return _of_months(labels, times, day, length, limit)
    seconds = [(time - datetime.min) // _SECOND for time in times]
    # Prices and working hours have no weekends, which are then no gaps.
    has_weekends = any(time.weekday() >= _SATURDAY for time in times)

    def label_at(second: int) -> str | None:
        time = datetime.min + second * _SECOND
        return str(time)[:length] if has_weekends or time.weekday() < _SATURDAY else None

    return _if_dense(labels, _filled(labels, seconds, limit, label_at))


def _in_month(time: datetime, month_number: int, day: int) -> datetime:
    year, month = month_number // 12, month_number % 12 + 1
    return time.replace(year=year, month=month, day=min(day, monthrange(year, month)[1]))


def _of_months(labels: Sequence[str], times: Sequence[datetime], day: int, length: int, limit: int) -> Periods | None:
    months = list(map(_month_number, times))
    step = next(step for step in (12, 3, 1) if all((month - months[0]) % step == 0 for month in months))
    periods = _filled(labels, months, limit, lambda month: str(_in_month(times[0], month, day))[:length], step)
    if not periods or day not in (1, 31):
        return periods
    # Two dates may be a quarter apart by chance.
    is_aligned = len(months) > 2 and (months[0] + (day == 31)) % step == 0
    return periods._replace(date_format={12: "%Y", 3: "Q%q %Y"}.get(step * is_aligned, "%b %Y"))


def _filled(
    labels: Sequence[str], places: Sequence[int], limit: int, label_at: Callable[[int], str | None], step: int = 0
) -> Periods | None:
    distances = [later - earlier for earlier, later in pairwise(places)]
    if min(distances) <= 0 or (places[-1] - places[0]) // (step := step or gcd(*distances)) >= limit:
        return None
    known = dict(zip(places, labels, strict=True))
    every = range(places[0], places[-1] + 1, step)
    return Periods([label for place in every if (label := known.get(place) or label_at(place))])


def _if_dense(labels: Sequence[str], periods: Periods | None) -> Periods | None:
    """Numbers and days with more gaps than values are codes or single events, not a series."""
    return periods if periods and 2 * len(labels) >= len(periods.labels) else None
