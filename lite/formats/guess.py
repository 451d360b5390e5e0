"""From some of a column's values to the spellings that could read them all. Only SQL proves a guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import SettingsError
from lite.formats.options import ColumnFormat
from lite.notices import Choice, Notice, excerpt
from lite.sql.spellings import NOT_FINITE, Calendar, Iso, Number, NumberFormat, Spelling, Truth, chosen_spelling

_DAY_FIRST = ("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_MONTH_FIRST = ("%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y")
_CLEAR_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y")
# With two digits for the year, the century is a guess and any part could be the year.
_SHORT_YEARS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d %b %y")
_ISO_TYPES: tuple[DataType, ...] = (
    dtypes.Date,
    Datetime(),
    Datetime("us", "UTC"),
    Datetime("ns"),
    Datetime("ns", "UTC"),
    dtypes.Time,
)

_NUMBER_LIKE = re.compile(r"[-+]?[.,]?[0-9][0-9.,'’ \u00a0\u202f]*(?:[eE][-+]?[0-9]+)?")
_DATE_LIKE = re.compile(
    r"(?:[0-9]{1,4}|[A-Za-z]{3,9})[-/. ]+(?:[0-9]{1,2}|[A-Za-z]{3,9})[-/., ]+[0-9]{1,4}(?:[T, ].*)?"
)
_PLACEHOLDERS = {"na", "n/a", "#n/a", "null", "none", "-", "--", "?", ".", "\\n"}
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


def looks_typed(text: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(text) or _DATE_LIKE.fullmatch(text))


@cache
def _matcher(spelling: Spelling) -> re.Pattern[str]:
    return re.compile(spelling.pattern)


def _fits(spelling: Spelling, values: Sequence[str]) -> bool:
    return all(map(_matcher(spelling).fullmatch, values))


def _numbers(number_format: NumberFormat, values: Sequence[str]) -> Iterator[Spelling]:
    yield Number(dtypes.Int64, number_format)
    point = "," if number_format == "1.234,5" else "."
    scale = max(len(value.partition(point)[2]) for value in values)
    # Whole numbers too long for Int64 are identifiers, and stay text.
    if not any(len(value) > 18 and value.lstrip("-").isdigit() for value in values):
        yield Number(dtypes.Float64, number_format)
    if 0 < scale < dtypes.MAX_PRECISION:
        yield Number(Decimal(scale=scale), number_format)


def _dates(date_format: str) -> Iterator[Spelling]:
    return (Calendar(dtype, date_format) for dtype in (dtypes.Date, Datetime()))


class Guesser:
    """`decimal_comma` says that the file is of a kind whose 1.250 may mean a thousand and more."""

    def __init__(self, given: ColumnFormat, decimal_comma: bool) -> None:
        self._given = given
        self._decimal_comma = decimal_comma
        self._dtype = None if given.type is None else dtypes.as_dtype(given.type)
        self.ruled_out: set[Spelling] = set()

    @property
    def is_chosen(self) -> bool:
        """Whether a value that does not fit is an error, rather than a reason to widen."""
        return bool(self._dtype or self._given.date_format or self._given.number_format)

    def guess(self, values: Sequence[str]) -> Guess:
        if self.is_chosen:
            return self._chosen(values)
        evidence = [value for value in values if not re.fullmatch(NOT_FINITE, value)]
        if not evidence:
            return Guess(awaits_values=True)
        first = evidence[0]
        if _NUMBER_LIKE.fullmatch(first) and (number := self._number(values)).rivals:
            return number
        if _DATE_LIKE.fullmatch(first) or _CLOCK_LIKE.fullmatch(first):
            return self._date(values)
        truth = self._first(values, [Truth()])
        return Guess(truth, settled=bool(truth))

    def _first(self, values: Sequence[str], candidates: Iterable[Spelling]) -> tuple[Spelling, ...]:
        return next(((each,) for each in candidates if each not in self.ruled_out and _fits(each, values)), ())

    def _number(self, values: Sequence[str]) -> Guess:
        plain = self._first(values, _numbers("1234.5", values))
        if plain and (plain[0].dtype == dtypes.Int64 or not self._decimal_comma):
            return Guess(plain, settled=True)
        point = plain or self._first(values, _numbers("1,234.5", values))
        comma = self._first(values, _numbers("1.234,5", values))
        if point and comma:
            # Either 1.250 has two readings, or 912 345 678 may be a phone number.
            return Guess(point + comma, settled=not any(re.search("[.,'’ \u00a0\u202f]", value) for value in values))
        if comma and comma[0].dtype == dtypes.Int64 and not self._decimal_comma:
            return Guess(comma)  # 10.100.200.123 is as likely an address
        return Guess(point or comma, settled=bool(point or comma))

    def _date(self, values: Sequence[str]) -> Guess:
        clear = self._first(values, [*map(Iso, _ISO_TYPES)])
        clear = clear or self._first(values, (each for clear_format in _CLEAR_DATES for each in _dates(clear_format)))
        clear = clear or self._first(values, [Calendar(dtypes.Time, "")] if values[0][-1] in "Mm" else [])
        if clear:
            return Guess(clear, settled=True)
        rivals = tuple(each for order in _DAY_FIRST + _MONTH_FIRST for each in self._first(values, _dates(order)))
        if rivals:
            # No country writes the month first with dots.
            dotted = isinstance(rivals[0], Calendar) and rivals[0].format == "%d.%m.%Y"
            return Guess(rivals[:1] if dotted else rivals, settled=dotted or len(rivals) == 1)
        return Guess(tuple(each for order in _SHORT_YEARS for each in self._first(values, _dates(order))))

    def _chosen(self, values: Sequence[str]) -> Guess:
        """The user's type and formats, with what they left open taken from the values."""
        dtype, number, date = self._dtype, self._given.number_format, self._given.date_format
        if dtype is None:
            if date:
                timed = "%M" in date or any(":" in value for value in values)
                dtype = Datetime() if timed else dtypes.Date
            else:
                whole = Number(dtypes.Int64, number or "1234.5", chosen=True)
                dtype = dtypes.Int64 if whole not in self.ruled_out and _fits(whole, values) else dtypes.Float64
        if number is None and date is None and dtype != dtypes.String:
            found = self._likeliest(list(filter(looks_typed, values)))
            if len(found.rivals) > 1 and not found.settled:
                return found
            number = found.spelling.format if isinstance(found.spelling, Number) else None
            date = found.spelling.format if isinstance(found.spelling, Calendar) else None
        spelling = chosen_spelling(dtype, number, date)
        if spelling is None and dtype != dtypes.String:
            raise SettingsError(f"Text cannot be read as {dtype}.")
        return Guess((spelling,), settled=True) if spelling else Guess()

    def _likeliest(self, values: Sequence[str]) -> Guess:
        """The guess that most values support, so that a bad value is blamed rather than all the good ones."""
        free = Guesser(ColumnFormat(), self._decimal_comma)
        if (found := free.guess(values)).rivals:
            return found
        candidates = dict.fromkeys(rival for value in values[:20] for rival in free.guess([value]).rivals)
        supporters = ([value for value in values if _fits(each, [value])] for each in candidates)
        return free.guess(max(supporters, key=len, default=[]))


def format_choices(column: str, guess: Guess, example: str) -> tuple[Choice, ...]:
    choices = {}
    for rival in guess.rivals:
        if isinstance(rival, Calendar):
            order = "Day first" if rival.format.startswith("%d") else "Month first"
            choices[order] = Choice(order, ("columns", column, "date_format"), rival.format)
        elif isinstance(rival, Number):
            point = "," if rival.format == "1.234,5" else "."
            label = "Read as " + re.sub(f"[^-0-9{point}]", "", example).replace(point, ".")
            value = "1,234.5" if rival.format == "1234.5" else rival.format
            choices[label] = Choice(label, ("columns", column, "number_format"), value)
    return tuple(choices.values())


def question(column: str, guess: Guess, values: Sequence[str], outcome: str = "stays text") -> Notice:
    example = max(values[:50], key=len)
    if isinstance(guess.rivals[0], Number):
        doubt = "is ambiguous as a number: its marks may be for thousands or for decimals"
    elif isinstance(guess.rivals[0], Calendar) and "%y" in guess.rivals[0].format:
        doubt = "is ambiguous as a date: the year has two digits. Is it day-first or month-first?"
    else:
        doubt = "is ambiguous as a date: is it day-first or month-first?"
    keep = Choice("Keep as text", ("columns", column, "type"), "String")
    text = f'Column "{column}" {outcome}, since {excerpt(example)} {doubt}'
    return Notice(
        text if text.endswith("?") else f"{text}.", "warning", (*format_choices(column, guess, example), keep)
    )


def stray_values(column: str, values: Sequence[str], null_values: Sequence[str]) -> Notice | None:
    """Why a column that is nearly all numbers or dates stays text."""
    strays = [value for value in values if not looks_typed(value)]
    typed = [value for value in values if looks_typed(value)] if len(strays) < len(values) else []
    kinds = list(dict.fromkeys(strays))
    are_placeholders = all(kind.lower() in _PLACEHOLDERS for kind in kinds)
    if not strays or len(kinds) > 5 or (len(strays) > len(typed) / 3 and not are_placeholders):
        return None
    if not Guesser(ColumnFormat(), decimal_comma=False).guess(typed).rivals:
        return None
    listed = ", ".join(map(excerpt, kinds))
    as_empty = Choice(f"Read {listed} as empty", ("null_values",), [*null_values, *kinds])
    kind = "dates" if _DATE_LIKE.fullmatch(typed[0]) else "numbers"
    return Notice(f'Column "{column}" stays text: beside {kind} it holds {listed}.', "warning", (as_empty,))
