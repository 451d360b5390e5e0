"""Finds the formats that could read all of a column's sample. The scan then checks the guess against every value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from msgspec.structs import asdict, replace

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import SettingsError
from lite.formats.cells import FormatHints
from lite.formats.column_format import ColumnFormat
from lite.formats.inference.affixes import CURRENCY_SIGNS
from lite.sql.chosen_format import chosen_format
from lite.sql.date_formats import SERIAL, Calendar, Iso, WrittenDate
from lite.sql.month_names import LANGUAGES, month_numbers
from lite.sql.value_formats import EITHER_MARK, GROUPING, NOT_FINITE, BooleanFormat, Number, NumberFormat, ValueFormat

# No country writes the month first with dots.
_DOTTED = ("%d.%m.%Y", "%d.%m.%Y.", "%d. %m. %Y", "%d. %m. %Y.")
_DAY_FIRST = ("%d/%m/%Y", *_DOTTED, "%d-%m-%Y")
_MONTH_FIRST = ("%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y")
_YEAR_FIRST = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y.%m.%d.", "%Y. %m. %d.", "%Y年%m月%d日")
_CLEAR_DATES = (*_YEAR_FIRST, "%d %b %Y", "%d-%b-%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y")
_WRITTEN_DATES = ("%d %b %Y", "%b %d %Y", "%Y %b %d")
# With two digits for the year, the century is a guess and any part could be the year.
_SHORT_YEARS = (
    *("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%m-%d-%y"),
    *("%y-%m-%d", "%y/%m/%d", "%d-%b-%y", "%d %b %y"),
)
_WRITTEN_SHORT_YEARS = ("%d %b %y", "%b %d %y")
_ISO = [Iso(dtypes.Date), *(Iso(Datetime(unit, zone)) for unit in ("us", "ns") for zone in (None, "UTC"))]
# SQL Server writes seven decimals, and a space before the offset.
_SPACED_ISO = [Iso(Datetime(unit, "UTC"), is_spaced=True) for unit in ("us", "ns")]
_SPACED_SIGNS = ("+ ", "- ")

_DIGITS = rf"[.,]?[0-9][0-9.,{GROUPING}]*"
NUMBER_LIKE = re.compile(rf"(?:[-+−–] ?)?{_DIGITS}(?:[eE][-+]?[0-9]+|-|(?<=[.,][0-9]{{2}})\+)?|\({_DIGITS}\)")
_MONEY = rf"(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|EUR|USD|GBP|CHF)"
_AMOUNT_LIKE = re.compile(
    rf"[-+−(]?\s?(?:{_MONEY}\s*[-+−(]?{_DIGITS}(?:DR|CR)?|{_DIGITS}-?\s?(?:{_MONEY}|%|DR|CR|kr\.?|zł|Kč))\)?"
)
_WORD, _GAP = r"[^\W\d_]{3,12}", r"[-/.,\s]+(?:(?:of|del?) |['’])?"
_WEEKDAY = r"(?:[^\W\d_][^\d\s]{1,12}[,.]\s|(?:[^\W\d_]{2,3}|[^\W\d_]{3,7}(?:day|tag|dag|di))\s)"
DATE_LIKE = re.compile(
    rf"(?:{_WEEKDAY}?(?:[0-9]{{1,4}}(?:st|nd|rd|th|er|º)?{_GAP}{_WORD}|{_WORD}{_GAP}[0-9]{{1,2}}(?:st|nd|rd|th)?){_GAP}"
    r"|[0-9]{2}(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?=[0-9]{2})"
    r"|[0-9]{1,4}[-/. 年]+[0-9]{1,2}[-/., 月]+)[0-9]{1,4}[.日]?(?:[T,\s].*)?"
)
_CLOCK_LIKE = re.compile(r"[0-9]{1,2}:[0-9]{2}.*")


@dataclass(frozen=True)
class Guess:
    """The formats in `candidates` all fit the values so far.

    If `is_decided`, the first one reads the column. Otherwise the column stays text, and the user is asked.
    With `needs_values`, the sample had no value to infer a type from.
    """

    candidates: tuple[ValueFormat, ...] = ()
    is_decided: bool = False
    needs_values: bool = False

    @property
    def value_format(self) -> ValueFormat | None:
        return self.candidates[0] if self.is_decided else None

    @property
    def dtype(self) -> DataType:
        return self.candidates[0].dtype if self.is_decided else dtypes.String


def _decided(found: tuple[ValueFormat, ...]) -> Guess:
    return Guess(found, is_decided=bool(found))


def convention(value_format: ValueFormat) -> str | None:
    """What files must agree on for the same text to mean the same: a decimal mark, or an order of day and month."""
    if isinstance(value_format, Calendar):
        return value_format.format if value_format.format in _DAY_FIRST + _MONTH_FIRST else None
    if not isinstance(value_format, Number):
        return None
    is_bare = (value_format.dtype, value_format.format, value_format.chosen) == (dtypes.Int64, "1234.5", False)
    return None if is_bare else value_format.decimal_mark


def looks_typed(text: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(text) or DATE_LIKE.fullmatch(text) or _AMOUNT_LIKE.fullmatch(text))


def format_hints_of(cells: Iterable[str], has_ambiguous_points: bool = False) -> FormatHints:
    """A mark with one or two digits after it can only be a decimal mark."""
    number = rf"^ *-?[{CURRENCY_SIGNS}]?-?[0-9.,]*[0-9]([.,])[0-9]{{1,2}}(?:[ \u00a0\u202f]?[{CURRENCY_SIGNS}])? *$"
    marks = set(re.findall(number, "\n".join(cell for cell in cells if not DATE_LIKE.fullmatch(cell)), re.M))
    # In a file with semicolons, points alone prove little: coordinates and versions have them too.
    proven = next(iter(marks)) if len(marks) == 1 and (marks == {","} or not has_ambiguous_points) else None
    return FormatHints(
        has_ambiguous_points or "," in marks, proven, has_decimal_points="." in marks and not has_ambiguous_points
    )


@cache
def _matcher(value_format: ValueFormat) -> re.Pattern[str]:
    return re.compile(value_format.pattern)


def fits(value_format: ValueFormat, values: Sequence[str]) -> bool:
    return all(map(_matcher(value_format).fullmatch, values))


def _numbers(number_format: NumberFormat, values: Sequence[str]) -> Iterator[ValueFormat]:
    point = "," if number_format == "1.234,5" else "."
    scale = max(len(value.partition(point)[2].rstrip(")-+")) for value in values)
    # In a column without fractions, (1) and 12- are as likely notes or codes.
    signs = any(
        value[0] in "−–" or (scale > 0 and (value[-1] in ")-" or value[:2] in _SPACED_SIGNS)) for value in values
    )
    # A phone number has no minus beside it, and no short fraction, though it may be written +47.22000000.
    firsts = {value[0] for value in values}
    has_plus = "+" in firsts and (0 < scale < 7 or bool(firsts & {"-", "−", "–"}))
    # A plus at the end may mean "or more", unless other values end with a minus.
    has_plus = has_plus or {"+", "-"} <= {value[-1] for value in values}
    yield Number(dtypes.Int64, number_format, accounting=signs, has_plus=has_plus)
    # Whole numbers too long for Int64 are identifiers, and stay text.
    if not any(len(value) > 18 and value.lstrip("-").isdigit() for value in values):
        yield Number(dtypes.Float64, number_format, accounting=signs, has_plus=has_plus)
    if 0 < scale < dtypes.MAX_PRECISION:
        yield Number(Decimal(scale=scale), number_format, accounting=signs, has_plus=has_plus)


def _dates(date_format: str) -> list[Calendar]:
    instant = Calendar(Datetime("us", "UTC"), date_format, has_offset=True)
    return [Calendar(dtypes.Date, date_format), Calendar(Datetime(), date_format), instant]


def _written(dates: Iterable[Calendar], values: Sequence[str]) -> Iterator[Calendar]:
    """The same formats in the language that has a month's name in the most values."""
    words = [set(found) for value in values if (found := re.findall(_WORD, value.lower()))]
    if not words:
        return
    language = max(LANGUAGES, key=lambda each: sum(not found.isdisjoint(month_numbers(each)) for found in words))
    for date in dates:
        if sorted(re.findall("%.", date.format.lower())) == ["%b", "%d", "%y"]:
            yield WrittenDate(**asdict(date), language=language)


def _may_be_lists(values: Sequence[str], hints: FormatHints) -> bool:
    """In a file with decimal points, 1,3 and 2,10 may be ticked answers. Amounts would have two decimals throughout."""
    return hints.has_decimal_points and not all(re.search(",[0-9]{2}$", value) for value in values)


class Guesser:
    def __init__(self, format_hints: FormatHints, given: ColumnFormat | None = None) -> None:
        self._hints = format_hints
        self._given = given or ColumnFormat()
        self._dtype = None if self._given.type is None else dtypes.as_dtype(self._given.type)
        self.ruled_out: set[ValueFormat] = set()

    @property
    def is_chosen(self) -> bool:
        """Whether a value that does not fit is an error, rather than a reason to widen."""
        return bool(self._dtype or self._given.date_format or self._given.number_format)

    def guess(self, values: Sequence[str]) -> Guess:
        if self.is_chosen:
            return self._from_settings(values)
        first = next((value for value in values if not re.fullmatch(NOT_FINITE, value)), None)
        if first is None:
            return Guess(needs_values=True)
        if self._hints.iso_only:
            return _decided(self._first_fitting(values, _ISO) if DATE_LIKE.fullmatch(first) else ())
        if NUMBER_LIKE.fullmatch(first) and (number := self._number(values)).candidates:
            return number
        if DATE_LIKE.fullmatch(first) or _CLOCK_LIKE.fullmatch(first):
            return self._date(values)
        return _decided(self._first_fitting(values, [BooleanFormat()]))

    def alternative_format(self, value_format: ValueFormat, values: Sequence[str]) -> ValueFormat | None:
        """Another reading of the values, which is possible but unusual: 1.250 as thousands, or 03.04.2026 in March."""
        others: Iterable[ValueFormat] = ()
        if isinstance(value_format, Calendar) and value_format.format == "%d.%m.%Y":
            others = [replace(value_format, format="%m.%d.%Y")]
        elif isinstance(value_format, Number) and value_format.format == "1234.5":
            if self._hints.decimal_mark == "." or self._hints.has_numbers:
                return None
            others = [replace(value_format, format="1.234,5")] if self.is_chosen else _numbers("1.234,5", values)
        return next(iter(self._first_fitting(values, others)), None)

    def _first_fitting(self, values: Sequence[str], candidates: Iterable[ValueFormat]) -> tuple[ValueFormat, ...]:
        return next(((each,) for each in candidates if each not in self.ruled_out and fits(each, values)), ())

    def _number(self, values: Sequence[str]) -> Guess:
        format_hints = self._hints
        plain = self._first_fitting(values, _numbers("1234.5", values))
        if plain and (plain[0].dtype == dtypes.Int64 or not format_hints.has_ambiguous_points):
            return _decided(plain)
        point = plain or self._first_fitting(values, _numbers("1,234.5", values))
        comma = self._first_fitting(values, _numbers("1.234,5", values))
        grouped = [value for value in values if re.search(f"[.,{GROUPING}]", value)]
        if point and comma and grouped:
            if not any(re.search("[.,]", value) for value in grouped):
                # Where every value is like 912 345 678, they may be phone numbers.
                return Guess(point + comma, is_decided=len(grouped) < len(values))
            # In a file whose other values prove a decimal comma, 1.250 may still be a version or a coordinate.
            is_proven = format_hints.decimal_mark == "." or (format_hints.decimal_mark == "," and not plain)
            return _decided(point if format_hints.decimal_mark == "." else comma) if is_proven else Guess(point + comma)
        if comma and not point and comma[0].dtype == dtypes.Int64 and not format_hints.has_ambiguous_points:
            return Guess(comma)  # 10.100.200.123 is as likely an address
        if comma and not point and _may_be_lists(values, format_hints):
            return Guess(comma)
        return _decided(point or comma)

    def _date(self, values: Sequence[str]) -> Guess:
        clear = self._first_fitting(values, [*_ISO, Iso(dtypes.Time)])
        clear = clear or self._first_fitting(
            values, (each for clear_format in _CLEAR_DATES for each in _dates(clear_format))
        )
        clear = clear or self._first_fitting(
            values, [Calendar(dtypes.Time, "")] if values[0].rstrip(".")[-1] in "Mm" else []
        )
        if clear := clear or self._first_fitting(values, _SPACED_ISO):
            return _decided(clear)
        candidates = tuple(
            each for order in _DAY_FIRST + _MONTH_FIRST for each in self._first_fitting(values, _dates(order))
        )
        if candidates:
            dotted = isinstance(candidates[0], Calendar) and candidates[0].format in _DOTTED
            return _decided(candidates[:1]) if dotted or len(candidates) == 1 else Guess(candidates)
        short = tuple(each for order in _SHORT_YEARS for each in self._first_fitting(values, _dates(order)))
        if short or not all(map(DATE_LIKE.fullmatch, values)):
            return Guess(short)

        def written(formats: Sequence[str]) -> tuple[ValueFormat, ...]:
            return self._first_fitting(values, _written((date for each in formats for date in _dates(each)), values))

        return _decided(full) if (full := written(_WRITTEN_DATES)) else Guess(written(_WRITTEN_SHORT_YEARS))

    def _from_settings(self, values: Sequence[str]) -> Guess:
        """The user's type and formats, with whatever they left empty inferred from the values."""
        dtype, number, date = self._dtype, self._given.number_format, self._given.date_format
        if dtype == dtypes.String:
            return Guess()
        if dtype is None and date:
            clock = r"\.[0-9]*[1-9]" if date == SERIAL else ":"
            dtype = Datetime() if "%M" in date or any(re.search(clock, value) for value in values) else dtypes.Date
            if date != SERIAL and values and fits(instant := _dates(date)[-1], values[:1]):
                dtype = instant.dtype
        elif dtype is None:
            point = "[.,]" if number == EITHER_MARK else "," if number == "1.234,5" else "[.]"
            dtype = dtypes.Float64 if any(re.search(point, value) for value in values) else dtypes.Int64
        if number is None and date is None:
            found = self._best_supported(list(filter(looks_typed, values)))
            if len(found.candidates) > 1 and not found.is_decided:
                return found
            likeliest = found.candidates[0] if found.candidates else None
            number = likeliest.format if isinstance(likeliest, Number) else None
            date = likeliest.format if isinstance(likeliest, Calendar) else None
        value_format = chosen_format(
            dtype, number, date, accounting=any(v[0] in "(−–" or v[:2] == "- " or v[-1] == "-" for v in values)
        )
        if value_format is None:
            raise SettingsError(f"Text cannot be read as {dtype}.")
        return _decided((self._spelled(value_format, values) if isinstance(value_format, Calendar) else value_format,))

    def _spelled(self, chosen: Calendar, values: Sequence[str]) -> Calendar:
        """The variant of a chosen format that fits the most values: with an offset, or in another language."""
        variants = [chosen := replace(chosen, first_year=self._given.first_year)]
        if fits(chosen, values):
            return chosen
        if isinstance(chosen.dtype, Datetime) and chosen.dtype.time_zone:
            variants.append(replace(chosen, has_offset=True))
        variants += list(_written(variants, values)) if "%b" in chosen.format.lower() else []
        return max(variants, key=lambda variant: sum(fits(variant, [value]) for value in values))

    def _best_supported(self, values: Sequence[str]) -> Guess:
        """The guess that most values support, so that a bad value is blamed rather than all the good ones."""
        unconstrained = Guesser(FormatHints(self._hints.has_ambiguous_points, self._hints.decimal_mark))
        if (found := unconstrained.guess(values)).candidates:
            return found
        candidates = dict.fromkeys(
            candidate for value in values[:20] for candidate in unconstrained.guess([value]).candidates
        )
        supporters = ([value for value in values if fits(each, [value])] for each in candidates)
        return unconstrained.guess(max(supporters, key=len, default=[]))
