"""The text formats of dates and times, and the SQL that parses each. They follow the rules in `value_formats`."""

import re
from collections.abc import Iterable

from lite import dtypes
from lite.dtypes import Datetime
from lite.errors import SettingsError
from lite.sql.month_names import month_numbers, weekday_names
from lite.sql.text import floor_mod, let, string, strings
from lite.sql.types import sql_type, time_of
from lite.sql.value_formats import ValueFormat

SERIAL = "serial"
# DuckDB reads a two-digit year as one of the hundred from this one on.
FIRST_YEAR = 1969
_SPACE = "[ \u00a0\u202f]"
_OFFSET = " ?(?:(?:UTC|GMT) ?)?([-+])([0-9]{1,2}):?([0-9]{2})?| ?(?:Z|UTC|GMT)"
# A bare +1 after a time may mean the next day.
_CLEAR_OFFSET = " ?(?:(?:UTC|GMT) ?[-+][0-9]{1,2}|[-+][0-9]{2})(?::?[0-9]{2})?| ?(?:Z|UTC|GMT)"
_AT = r"(?:at|um|à|kl\.?) "
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_ISO_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MONTH = "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
_FIELDS = {
    "%Y": "[0-9]{4}",
    "%y": "[0-9]{2}",
    "%m": "(?:0?[1-9]|1[0-2])",
    "%d": "(?:0?[1-9]|[12][0-9]|3[01])",
    "%b": _MONTH,
    "%B": _MONTH,
    "%a": "[A-Za-z]{3}",
    "%A": "[A-Za-z]{6,9}",
    "%j": "[0-9]{1,3}",
    "%H": "[0-9]{1,2}",
    "%I": "[0-9]{1,2}",
    "%M": "[0-9]{2}",
    "%S": "[0-9]{2}",
    "%f": "[0-9]{1,6}",
    "%p": "[AaPp][Mm]",
}
_ANY_CLOCK = (
    rf"[0-9]{{1,2}}:[0-9]{{2}}(?::[0-9]{{2}}(?:\.[0-9]{{1,6}})?)?(?:{_SPACE}?[AaPp](?:[Mm]|\.{_SPACE}?[Mm]\.)| Uhr)?"
)
_CLOCK_FORMATS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p", "%I:%M:%S%p")


def in_century(timestamp: str, first_year: int) -> str:
    """Moves it into the hundred years from that one on. 1900 had no 29 February, so such a date gives null."""
    years = f"{first_year} + {floor_mod(f'year({timestamp}) - {first_year}', 100)} - year({timestamp})"
    moved = f"{timestamp} + to_years(CAST({years} AS INTEGER))"
    return f"CASE WHEN day({moved}) = day({timestamp}) THEN {moved} END"


class Iso(ValueFormat, frozen=True):
    """An ISO 8601 date, time or datetime. The text must have a UTC offset if, and only if, the type has a zone."""

    chosen: bool = False
    # A space comes before the offset.
    is_spaced: bool = False

    @property
    def pattern(self) -> str:
        if self.dtype == dtypes.Date:
            return _ISO_DATE + (r"(?:[T ]00:00(?::00(?:\.0+)?)?)?" if self.chosen else "")
        if not isinstance(self.dtype, Datetime):
            return rf"{_CLOCK}(?::[0-5][0-9](?:\.[0-9]{{1,9}})?)?"
        places = {"ms": 3, "us": 6, "ns": 9}[self.dtype.time_unit]
        clock = rf"[T ]{_CLOCK}(?::[0-5][0-9](?:\.[0-9]{{1,{places}}}0*)?)?"
        if self.dtype.time_zone:
            return f"{_ISO_DATE}{clock}(?:Z| UTC|{' ' * self.is_spaced}[-+][0-9]{{2}}(?::?[0-9]{{2}})?)"
        return f"{_ISO_DATE}(?:{clock})?"

    def convert(self, sql: str) -> str:
        if self.dtype == dtypes.Time:
            return f"epoch_ns(TRY_CAST('1970-01-01 ' || {sql} AS TIMESTAMP_NS))"
        if isinstance(self.dtype, Datetime) and self.dtype.time_zone:
            sql = rf"regexp_replace({sql}, ' ([-+])', '\1')" if self.is_spaced else sql
            # DuckDB accepts an offset only after the seconds, so add them if they are missing.
            sql = rf"CASE WHEN {sql}[17] = ':' THEN {sql} ELSE left({sql}, 16) || ':00' || {sql}[17:] END"
            if self.dtype.time_unit != "ns":
                # A cast to plain TIMESTAMP would drop the offset without applying it.
                return f"CAST(TRY_CAST({sql} AS TIMESTAMPTZ) AS TIMESTAMP)"
        return f"TRY_CAST({sql} AS {sql_type(self.dtype)})"


class Calendar(ValueFormat, frozen=True):
    """A strftime format. If the type has a time and the format has none, any usual clock time may follow."""

    format: str
    # A format that the user chose also accepts ISO dates, because they are unambiguous and later files may use them.
    chosen: bool = False
    # Each value ends with its offset from UTC.
    has_offset: bool = False
    # A two-digit year is one of the hundred from this one on.
    first_year: int | None = None

    def read(self, sql: str) -> str:
        return f"coalesce({super().read(sql)}, {Iso(self.dtype, True).read(sql)})" if self.chosen else super().read(sql)

    @property
    def _adds_clock(self) -> bool:
        return self.dtype != dtypes.Date and "%M" not in self.format

    @property
    def _date_pattern(self) -> str:
        parts = []
        for part in re.findall("%.?|[^%]", self.format, re.DOTALL):
            if part.startswith("%") and part not in _FIELDS:
                raise SettingsError(f'The date format "{self.format}" has {part}. Use {" ".join(_FIELDS)}.')
            parts.append(_FIELDS.get(part) or (f"\\{part}" if part in r".^$*+?()[]{}|\\" else part))
        return "".join(parts).replace(" ", _SPACE)

    @property
    def pattern(self) -> str:
        if not self.format:
            return _ANY_CLOCK
        clock = f"(?:(?:T|,? +(?:{_AT})?){_ANY_CLOCK}){'' if self.has_offset else '?'}" if self._adds_clock else ""
        return self._date_pattern + clock + (f"(?:{_CLEAR_OFFSET})" if self.has_offset else "")

    def _parse(self, sql: str, date_format: str) -> str:
        days = list(dict.fromkeys([date_format, date_format.replace("%b", "%B"), date_format.replace("%B", "%b")]))
        if not date_format:
            formats = list(_CLOCK_FORMATS)
        elif self._adds_clock:
            formats = days + [day + gap + clock for gap in (" ", "T", ", ") for day in days for clock in _CLOCK_FORMATS]
        else:
            formats = days
        # Only a value that fails as it is pays for being tidied.
        tidied = f"regexp_replace({sql}, '{_SPACE}+(?:{_AT})?', ' ', 'g')"
        tidied = rf"replace(regexp_replace({tidied}, '(?i)([ap])\. ?m\.$', '\1m'), ' Uhr', '')"
        return f"coalesce(try_strptime({sql}, {strings(formats)}), try_strptime({tidied}, {strings(formats)}))"

    def _local_time(self, sql: str) -> str:
        return self._parse(sql, self.format)

    def convert(self, sql: str) -> str:
        timestamp = self._local_time(f"regexp_replace({sql}, '(?:{_OFFSET})$', '')" if self.has_offset else sql)
        if (first_year := self.first_year) is not None and "%y" in self.format:
            timestamp = let(timestamp, lambda parsed: in_century(parsed, first_year))
        if self.has_offset:
            sign, hours, minutes = (f"regexp_extract({sql}, '(?:{_OFFSET})$', {group})" for group in (1, 2, 3))
            offset = f"CAST({sign} || '0' || {hours} AS INTEGER) * 60 + CAST({sign} || '0' || {minutes} AS INTEGER)"
            timestamp = f"({timestamp} - to_minutes({offset}))"
        if self.dtype == dtypes.Time:
            return time_of(timestamp)
        if self.dtype == dtypes.Date and "%M" in self.format:
            return f"CASE WHEN CAST({timestamp} AS TIME) = TIME '00:00' THEN CAST({timestamp} AS DATE) END"
        return f"TRY_CAST({timestamp} AS {sql_type(self.dtype)})"


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


class WrittenDate(Calendar, frozen=True, kw_only=True):
    """A date as people write it out, such as "Samstag, 14. März 2026" or "March 1st, 2026".

    Of the format, only the order of the day, the month and the year counts.
    """

    language: str

    @property
    def _fields(self) -> list[str]:
        return re.findall("%[dbYy]", self.format.replace("%B", "%b"))

    @property
    def _date_pattern(self) -> str:
        parts = {
            "%d": f"({_FIELDS['%d']})(?:st|nd|rd|th|er|º)?",
            "%b": f"({_any_of(month_numbers(self.language))})",
            "%Y": "([0-9]{4})",
            "%y": "([0-9]{2})",
        }
        gap = "[-/., \u00a0\u202f]*(?:(?:of|del?) |['’])?"
        weekday = rf"(?:(?:{_any_of(weekday_names(self.language))})\.?,?{_SPACE}(?:the |den )?)?"
        # Several languages end a date with a full stop, or with their abbreviation of "year".
        return rf"(?i:{weekday}{gap.join(parts[field] for field in self._fields)}(?:(?:{_SPACE}?[rгр])?\.)?)"

    def _local_time(self, sql: str) -> str:
        months, pattern = month_numbers(self.language), string(f"^{self._date_pattern}((?:[T, ].*)?)$")

        def with_month_number(parts: str) -> str:
            number = f"{list(months.values())}[list_position({strings(months)}, lower({parts}.month))]"
            return f"{parts}.day || '/' || {number} || '/' || {parts}.year || {parts}.clock"

        names = [{"%d": "day", "%b": "month"}.get(field, "year") for field in self._fields]
        text = let(f"regexp_extract({sql}, {pattern}, {strings([*names, 'clock'])})", with_month_number)
        return let(text, lambda numeric: self._parse(numeric, "%d/%m/%y" if "%y" in self.format else "%d/%m/%Y"))


class Serial(ValueFormat, frozen=True):
    """A spreadsheet's serial day number. Days before 61 are rejected, because it wrongly has a 29 February 1900."""

    format: str = SERIAL

    @property
    def pattern(self) -> str:
        return "[0-9]{2,7}" + (r"(?:\.0+)?" if self.dtype == dtypes.Date else r"(?:\.[0-9]+)?")

    def convert(self, sql: str) -> str:
        days = f"CAST({sql} AS DOUBLE)"
        timestamp = f"TIMESTAMP '1899-12-30' + to_milliseconds(round({days} * 86400000))"
        return f"CASE WHEN {days} >= 61 THEN TRY_CAST({timestamp} AS {sql_type(self.dtype)}) END"
