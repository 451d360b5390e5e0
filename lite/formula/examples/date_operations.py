"""The operations that read a text as a date, and that write the parts of one."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterator

from lite.formula.examples.number_operations import with_suffix
from lite.formula.examples.operation import Operation, function
from lite.formula.functions.date_formats import MONTH_NUMBERS

_DATE = re.compile(
    r"(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{1,8}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"(?:(?P<gap>[-/., ]{1,2}| of )(?P<second>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"(?:(?P<next_gap>[-/., ]{1,2})(?P<third>\d{1,4}))?)?"
    r"(?:(?P<before_clock>T|,? | at )(?P<clock>.+))?",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?(\.\d+)?( ?[ap]m)?(Z)?", re.IGNORECASE)
_FIELDS = {
    "%Y": r"(?P<year>\d{4})", "%y": r"(?P<short_year>\d\d)", "%m": r"(?P<month>\d\d?)", "%B": "(?P<name>[a-z]+)",
    "%d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?", "%H": r"(?P<hour>\d\d?)", "%I": r"(?P<hour>\d\d?)", "%p": "(?P<half>[ap]m)",
    "%M": r"(?P<minute>\d\d)", "%S": r"(?P<second>\d\d)", "%.f": r"(?:\.\d+)?", "%a": "[a-z]{3}", "%A": "[a-z]{6,}",
}  # fmt: skip
# The orders in which the day, the month and the year may be written, with their costs.
_ORDERS = {"ymd": 0.5, "dmy": 0.5, "mdy": 0.55, "my": 0.9, "ym": 0.9}


def _reader(format: str) -> Callable[[str], datetime.datetime | None]:
    pattern = "".join(_FIELDS.get(part) or re.escape(part) for part in re.findall(r"%\.?.|.", format))
    regex = re.compile(pattern, re.IGNORECASE)

    def read(text: str) -> datetime.datetime | None:
        if not (match := regex.fullmatch(text.strip())):
            return None
        words = match.groupdict()
        n = {name: int(word) for name, word in words.items() if word.isdecimal()}
        year = n.get("year", 1900 + (short := n.get("short_year", 99)) + 100 * (short < 69))
        month = MONTH_NUMBERS.get(words["name"].lower(), 0) if "name" in words else n.get("month", 1)
        hour = n["hour"] % 12 + 12 * (words["half"].lower() == "pm") if "half" in words else n.get("hour", 0)
        try:
            return datetime.datetime(year, month, n.get("day", 1), hour, n.get("minute", 0), n.get("second", 0))
        except ValueError:
            return None

    return read


def _clock_format(text: str) -> str | None:
    if not (match := _CLOCK.fullmatch(text)):
        return None
    seconds, fraction, half, zone = match.groups("")
    return f"{'%I' if half else '%H'}:%M{seconds and ':%S'}{fraction and '%.f'}{half and half[:-2] + '%p'}{zone}"


def _code(role: str, word: str) -> str:
    return {"y": "%Y" if len(word) == 4 else "%y", "m": "%m" if word.isdecimal() else "%B", "d": "%d"}[role]


def _day_formats(match: re.Match[str]) -> Iterator[tuple[str, float]]:
    words = [word for word in match.group("first", "second", "third") if word]
    if len(words) == 1 and len(words[0]) == len("20260131"):
        yield from [("%Y%m%d", 0.8), ("%d%m%Y", 1.0), ("%m%d%Y", 1.05)]
    for order, cost in _ORDERS.items():
        if len(order) == len(words) and (len(words) == 3 or not "".join(words).isdecimal() or 4 in map(len, words)):
            codes = list(map(_code, order, words))
            format = "".join(map("".join, zip(codes, [match["gap"], match["next_gap"] or "", ""], strict=False)))
            yield format, cost + 0.3 * format.startswith("%y")


def readings(text: str) -> Iterator[Operation]:
    """The ways in which this text may be a date or a time."""
    if clock := _clock_format(text.strip()):
        yield function("to_time", clock, apply=_reader(clock), cost=0.5, gives="date")
    elif (match := _DATE.fullmatch(text.strip())) and (clock := _clock_format(match["clock"] or "0:00")):
        weekday = re.sub("[A-Za-z]+", lambda name: "%a" if len(name[0]) == 3 else "%A", match["weekday"] or "")
        for day, cost in _day_formats(match):
            name, format = ("to_datetime", day + match["before_clock"] + clock) if match["clock"] else ("to_date", day)
            yield function(name, weekday + format, apply=_reader(weekday + format), cost=cost, gives="date")


def _part(code: str, cost: float, write: Callable[[datetime.datetime], object] | None = None) -> Operation:
    def apply(moment: datetime.datetime) -> str:
        return str(write(moment)) if write else moment.strftime(code)

    return function("format_date", code, apply=apply, cost=cost)._replace(code=code)


CLOCK_PARTS = (
    _part("%H", 0.3),
    _part("%M", 0.3),
    _part("%S", 0.35),
    _part("%p", 0.3),
    _part("%I", 0.45),
    _part("%P", 0.3, lambda moment: "am" if moment.hour < 12 else "pm"),
    _part("%-H", 0.45, lambda moment: moment.hour),
    _part("%-I", 0.4, lambda moment: moment.hour % 12 or 12),
)
DAY_PARTS = (
    *(_part(code, 0.3) for code in ("%Y", "%m", "%d", "%B", "%A", "%a")),
    _part("%b", 0.32),
    _part("%y", 0.45),
    _part("%V", 2.0),
    _part("%-m", 0.4, lambda moment: moment.month),
    _part("%-d", 0.4, lambda moment: moment.day),
    _part("%q", 0.7, lambda moment: (moment.month + 2) // 3),
    _part("%o", 0.3, lambda moment: with_suffix(moment.day)),
)


def _moved(name: str, move: Callable[[datetime.datetime], datetime.datetime], cost: float) -> Operation:
    return function(name, apply=move, cost=cost, gives="date")


MOVES = (
    _moved("start_of_month", lambda day: day.replace(day=1), 0.8),
    _moved("end_of_month", lambda day: day.replace(day=calendar.monthrange(day.year, day.month)[1]), 0.8),
    _moved("start_of_week", lambda day: day - datetime.timedelta(min(day.weekday(), day.toordinal() - 1)), 1.0),
    _moved("start_of_quarter", lambda day: day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1), 1.1),
)
