"""From some of a column's values to the spellings that could read them all. Only SQL proves a guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import SettingsError
from lite.formats.cells import Habits
from lite.formats.options import ColumnFormat
from lite.sql.value_formats import (
    NOT_FINITE,
    SERIAL,
    Calendar,
    Iso,
    Number,
    NumberFormat,
    Spelling,
    Truth,
    chosen_spelling,
)

_DAY_FIRST = ("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_MONTH_FIRST = ("%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y")
_CLEAR_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y")
# With two digits for the year, the century is a guess and any part could be the year.
_SHORT_YEARS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d %b %y")
_ISO = [Iso(dtypes.Date), *(Iso(Datetime(unit, zone)) for unit in ("us", "ns") for zone in (None, "UTC"))]

_DIGITS = r"[.,]?[0-9][0-9.,'’ \u00a0\u202f]*"
NUMBER_LIKE = re.compile(rf"[-+−]?{_DIGITS}(?:[eE][-+]?[0-9]+|-)?|\({_DIGITS}\)")
DATE_LIKE = re.compile(r"(?:[0-9]{1,4}|[A-Za-z]{3,9})[-/. ]+(?:[0-9]{1,2}|[A-Za-z]{3,9})[-/., ]+[0-9]{1,4}(?:[T, ].*)?")
_CLOCK_LIKE = re.compile(r"[0-9]{1,2}:[0-9]{2}.*")


@dataclass(frozen=True)
class Guess:
    """`rivals` all fit so far. One that is `settled` reads the column; otherwise it stays text and the user is asked."""

    rivals: tuple[Spelling, ...] = ()
    settled: bool = False
    awaits_values: bool = False

    @property
    def spelling(self) -> Spelling | None:
        return self.rivals[0] if self.settled else None

    @property
    def dtype(self) -> DataType:
        return self.rivals[0].dtype if self.settled else dtypes.String


def _sure(found: tuple[Spelling, ...]) -> Guess:
    return Guess(found, settled=bool(found))


def convention(spelling: Spelling) -> str | None:
    """What files must agree on for the same text to mean the same: a decimal mark, or an order of day and month."""
    if isinstance(spelling, Calendar):
        return spelling.format if spelling.format in _DAY_FIRST + _MONTH_FIRST else None
    if not isinstance(spelling, Number) or spelling == Number(dtypes.Int64, accounting=spelling.accounting):
        return None
    return "," if spelling.format == "1.234,5" else "."


def looks_typed(text: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(text) or DATE_LIKE.fullmatch(text))


def habits_of(cells: Iterable[str], doubts_points: bool = False) -> Habits:
    """A mark with one or two digits after it can only be a decimal mark."""
    marks = set(
        re.findall(
            r"^ *-?[0-9.,]*[0-9]([.,])[0-9]{1,2} *$", "\n".join(c for c in cells if not DATE_LIKE.fullmatch(c)), re.M
        )
    )
    # In a file with semicolons, points beside no commas prove little: coordinates and versions have them too.
    proven = next(iter(marks)) if len(marks) == 1 and (marks == {","} or not doubts_points) else None
    return Habits(doubts_points or "," in marks, proven)


@cache
def _matcher(spelling: Spelling) -> re.Pattern[str]:
    return re.compile(spelling.pattern)


def _fits(spelling: Spelling, values: Sequence[str]) -> bool:
    return all(map(_matcher(spelling).fullmatch, values))


def _numbers(number_format: NumberFormat, values: Sequence[str]) -> Iterator[Spelling]:
    point = "," if number_format == "1.234,5" else "."
    scale = max(len(value.partition(point)[2].rstrip(")-")) for value in values)
    # Beside no fractions, (1) and 12- are as likely notes or codes.
    signs = any(value[0] == "−" or (scale > 0 and value[-1] in ")-") for value in values)
    yield Number(dtypes.Int64, number_format, accounting=signs)
    # Whole numbers too long for Int64 are identifiers, and stay text.
    if not any(len(value) > 18 and value.lstrip("-").isdigit() for value in values):
        yield Number(dtypes.Float64, number_format, accounting=signs)
    if 0 < scale < dtypes.MAX_PRECISION:
        yield Number(Decimal(scale=scale), number_format, accounting=signs)


def _dates(date_format: str) -> Iterator[Spelling]:
    return (Calendar(dtype, date_format) for dtype in (dtypes.Date, Datetime()))


class Guesser:
    def __init__(self, habits: Habits, given: ColumnFormat | None = None) -> None:
        self._habits = habits
        self._given = given or ColumnFormat()
        self._dtype = None if self._given.type is None else dtypes.as_dtype(self._given.type)
        self.ruled_out: set[Spelling] = set()

    @property
    def is_chosen(self) -> bool:
        """Whether a value that does not fit is an error, rather than a reason to widen."""
        return bool(self._dtype or self._given.date_format or self._given.number_format)

    def guess(self, values: Sequence[str]) -> Guess:
        if self.is_chosen:
            return self._chosen(values)
        first = next((value for value in values if not re.fullmatch(NOT_FINITE, value)), None)
        if first is None:
            return Guess(awaits_values=True)
        if self._habits.iso_only:
            return _sure(self._first(values, _ISO) if DATE_LIKE.fullmatch(first) else ())
        if NUMBER_LIKE.fullmatch(first) and (number := self._number(values)).rivals:
            return number
        if DATE_LIKE.fullmatch(first) or _CLOCK_LIKE.fullmatch(first):
            return self._date(values)
        return _sure(self._first(values, [Truth()]))

    def passed_over(self, spelling: Spelling, values: Sequence[str]) -> Spelling | None:
        """Another reading of the values, which only custom speaks against: 1.250 as thousands, 03.04.2026 in March."""
        others: Iterable[Spelling] = ()
        if isinstance(spelling, Calendar) and spelling.format == "%d.%m.%Y":
            others = [replace(spelling, format="%m.%d.%Y")]
        elif isinstance(spelling, Number) and spelling.format == "1234.5":
            if self._habits.decimal_mark == "." or self._habits.has_numbers:
                return None
            others = [replace(spelling, format="1.234,5")] if self.is_chosen else _numbers("1.234,5", values)
        return next(iter(self._first(values, others)), None)

    def _first(self, values: Sequence[str], candidates: Iterable[Spelling]) -> tuple[Spelling, ...]:
        return next(((each,) for each in candidates if each not in self.ruled_out and _fits(each, values)), ())

    def _number(self, values: Sequence[str]) -> Guess:
        habits = self._habits
        plain = self._first(values, _numbers("1234.5", values))
        if plain and (plain[0].dtype == dtypes.Int64 or not habits.doubts_points):
            return _sure(plain)
        point = plain or self._first(values, _numbers("1,234.5", values))
        comma = self._first(values, _numbers("1.234,5", values))
        grouped = [value for value in values if re.search("[.,'’ \u00a0\u202f]", value)]
        if point and comma and grouped:
            if not any(re.search("[.,]", value) for value in grouped):
                # Where every value is like 912 345 678, they may be phone numbers.
                return Guess(point + comma, settled=len(grouped) < len(values))
            # In a file whose other values prove a decimal comma, 1.250 may still be a version or a coordinate.
            is_proven = habits.decimal_mark == "." or (habits.decimal_mark == "," and not plain)
            return _sure(point if habits.decimal_mark == "." else comma) if is_proven else Guess(point + comma)
        if comma and not point and comma[0].dtype == dtypes.Int64 and not habits.doubts_points:
            return Guess(comma)  # 10.100.200.123 is as likely an address
        return _sure(point or comma)

    def _date(self, values: Sequence[str]) -> Guess:
        clear = self._first(values, [*_ISO, Iso(dtypes.Time)])
        clear = clear or self._first(values, (each for clear_format in _CLEAR_DATES for each in _dates(clear_format)))
        clear = clear or self._first(values, [Calendar(dtypes.Time, "")] if values[0][-1] in "Mm" else [])
        if clear:
            return _sure(clear)
        rivals = tuple(each for order in _DAY_FIRST + _MONTH_FIRST for each in self._first(values, _dates(order)))
        if rivals:
            # No country writes the month first with dots.
            dotted = isinstance(rivals[0], Calendar) and rivals[0].format == "%d.%m.%Y"
            return _sure(rivals[:1]) if dotted or len(rivals) == 1 else Guess(rivals)
        return Guess(tuple(each for order in _SHORT_YEARS for each in self._first(values, _dates(order))))

    def _chosen(self, values: Sequence[str]) -> Guess:
        """The user's type and formats, with what they left open taken from the values."""
        dtype, number, date = self._dtype, self._given.number_format, self._given.date_format
        if dtype == dtypes.String:
            return Guess()
        if dtype is None and date:
            clock = r"\.[0-9]*[1-9]" if date == SERIAL else ":"
            dtype = Datetime() if "%M" in date or any(re.search(clock, value) for value in values) else dtypes.Date
        elif dtype is None:
            point = "," if number == "1.234,5" else "."
            dtype = dtypes.Float64 if any(point in value for value in values) else dtypes.Int64
        if number is None and date is None:
            found = self._likeliest(list(filter(looks_typed, values)))
            if len(found.rivals) > 1 and not found.settled:
                return found
            likeliest = found.rivals[0] if found.rivals else None
            number = likeliest.format if isinstance(likeliest, Number) else None
            date = likeliest.format if isinstance(likeliest, Calendar) else None
        spelling = chosen_spelling(dtype, number, date, accounting=any(v[0] in "(−" or v[-1] == "-" for v in values))
        if spelling is None:
            raise SettingsError(f"Text cannot be read as {dtype}.")
        return _sure((spelling,))

    def _likeliest(self, values: Sequence[str]) -> Guess:
        """The guess that most values support, so that a bad value is blamed rather than all the good ones."""
        free = Guesser(Habits(self._habits.doubts_points, self._habits.decimal_mark))
        if (found := free.guess(values)).rivals:
            return found
        candidates = dict.fromkeys(rival for value in values[:20] for rival in free.guess([value]).rivals)
        supporters = ([value for value in values if _fits(each, [value])] for each in candidates)
        return free.guess(max(supporters, key=len, default=[]))
