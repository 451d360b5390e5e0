"""The text formats of numbers, dates and booleans, and the SQL that parses each.

DuckDB's own casts are too lenient to validate a value: they round "2.7" to 3 and read "0x10" as 16. So each format has
a regular expression that both Python and DuckDB understand, and gives null for any text that it cannot parse without
loss. A format is `chosen` when the user asked for the type, and it then accepts more than type inference does.
"""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import SettingsError
from lite.sql.text import string, strings
from lite.sql.types import sql_type, time_of

NumberFormat: TypeAlias = Literal["1234.5", "1,234.5", "1.234,5"]
# What DuckDB trims: Unicode's space separators.
SPACES = " \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

SERIAL = "serial"

_THOUSANDS: dict[NumberFormat, str] = {"1234.5": "", "1,234.5": ", \u00a0\u202f'’", "1.234,5": ". \u00a0\u202f'’"}
NOT_FINITE = "NaN|nan|-?(?:inf|Inf|Infinity)"
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_ISO_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_FIELDS = {
    "%Y": "[0-9]{4}",
    "%y": "[0-9]{2}",
    "%m": "(?:0?[1-9]|1[0-2])",
    "%d": "(?:0?[1-9]|[12][0-9]|3[01])",
    "%b": "[A-Za-z]{3,9}",
    "%B": "[A-Za-z]{3,9}",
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
_ANY_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?(?: ?[AaPp][Mm])?"
_CLOCK_FORMATS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p", "%I:%M:%S%p")


def trim_to_null(sql: str) -> str:
    """Trims the surrounding spaces, and gives null if nothing is left."""
    return f"nullif(trim({sql}), '')"


class ValueFormat(Struct, frozen=True):
    dtype: DataType

    @property
    def pattern(self) -> str:
        raise NotImplementedError

    def convert(self, sql: str) -> str:
        """Converts text that is known to match the pattern. It gives null if the value is still invalid."""
        raise NotImplementedError

    def read(self, sql: str) -> str:
        return f"CASE WHEN regexp_full_match({sql}, {string(self.pattern)}) THEN {self.convert(sql)} END"


class BooleanFormat(ValueFormat, frozen=True):
    dtype: DataType = dtypes.Boolean
    chosen: bool = False

    @property
    def pattern(self) -> str:
        return "(?i:true|false|yes|no|y|n|t|f|1|0)" if self.chosen else "(?i:true|false)"

    def convert(self, sql: str) -> str:
        return f"lower(left({sql}, 1)) IN ('t', 'y', '1')"

    def read(self, sql: str) -> str:
        # Comparing with the common words first is six times as fast as matching the pattern.
        usual = " ".join(f"WHEN '{word}' THEN {word}" for word in ("true", "false", "TRUE", "FALSE", "True", "False"))
        return f"CASE {sql} {usual} ELSE {super().read(sql)} END"


class Number(ValueFormat, frozen=True):
    """A number. Leading zeros and a plus sign suggest a code, so they are accepted only if the type is `chosen`."""

    format: NumberFormat = "1234.5"
    chosen: bool = False
    # A negative number may also be (5), 5-, or have a typographic minus.
    accounting: bool = False

    @property
    def pattern(self) -> str:
        digits, sign = self._unsigned, "[-+]?" if self.chosen else "-?"
        accounts = rf"|−(?:{digits})|\((?:{digits})\)|(?:{digits})-" if self.accounting else ""
        return f"{sign}(?:{digits}){accounts}{f'|{NOT_FINITE}' if self.dtype in dtypes.FLOATS else ''}"

    @property
    def _unsigned(self) -> str:
        integer_part = "[0-9]+" if self.chosen else "0|[1-9][0-9]*"
        if separators := _THOUSANDS[self.format]:
            integer_part += f"|[1-9][0-9]{{0,2}}(?:[{separators}][0-9]{{3}})+"
        if self.format == "1,234.5":
            integer_part += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
        point = "," if self.format == "1.234,5" else r"\."
        if self.dtype in dtypes.INTEGERS:
            return f"(?:{integer_part})" + (f"(?:{point}0+)?" if self.chosen else "")
        if isinstance(self.dtype, Decimal):
            return f"(?:{integer_part})|(?:{integer_part})?{point}[0-9]{{1,{max(self.dtype.scale, 1)}}}0*"
        # 12E3 is more often a code than a number.
        exponent = "[eE][-+]?" if self.chosen else "(?:e[-+]?|E[-+])"
        fraction = f"(?:{integer_part})?{point}[0-9]+(?:[eE][-+]?[0-9]{{1,3}})?"
        return f"(?:{integer_part})(?:{exponent}[0-9]{{1,3}})?|{fraction}"

    def read(self, sql: str) -> str:
        value = f"TRY_CAST({sql} AS {sql_type(self.dtype)})"
        # This is a fast path. Nearly every value passes one of these cheap tests, and then it would pass the full one.
        if self.dtype in dtypes.INTEGERS:
            usual = f"CAST({value} AS VARCHAR) = {sql}"
        elif self.dtype == dtypes.Float64 and self.format != "1.234,5":
            usual = rf"strlen({sql}) <= 15 AND regexp_full_match({sql}, '-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?')"
        else:
            return super().read(sql)
        return f"CASE WHEN {usual} THEN {value} ELSE {super().read(sql)} END"

    def plain(self, sql: str) -> str:
        if self.accounting:
            sql = rf"regexp_replace({sql}, '^−(.*)|^\((.*)\)|(.*)-$', '-\1\2\3')"
        if self.format == "1234.5":
            return sql
        separators = _THOUSANDS[self.format]
        if self.format == "1.234,5":
            return f"translate({sql}, {string(',' + separators)}, '.')"
        return f"translate({sql}, {string(separators)}, '')"

    def convert(self, sql: str) -> str:
        text = self.plain(sql)
        value = f"TRY_CAST({text} AS {sql_type(self.dtype)})"
        if self.dtype in dtypes.FLOATS:
            return f"CASE WHEN {self._float_is_exact(text, value)} THEN {value} END"
        if isinstance(self.dtype, Decimal) and self.dtype.scale == 0:
            return rf"CASE WHEN NOT regexp_matches({text}, '\.[1-9]') THEN {value} END"
        return value

    def _float_is_exact(self, text: str, value: str) -> str:
        safe_digits = 15 if self.dtype == dtypes.Float64 else 6
        scientific = f"contains(lower({text}), 'e')"
        in_range = f"isfinite({value}) AND ({value} <> 0 OR NOT regexp_matches({text}, '[1-9].*[eE]'))"
        given = _significant_digits(text)
        reprinted = _significant_digits(f"printf('%.*e', least(greatest(length({given}) - 1, 0), 60), {value})")
        tests = [
            f"WHEN strlen({text}) <= {safe_digits} AND NOT {scientific} THEN TRUE",
            f"WHEN CAST({value} AS VARCHAR) = {text} OR regexp_full_match({text}, '{NOT_FINITE}') THEN TRUE",
            f"WHEN NOT ({in_range}) THEN FALSE",
            # A user who chooses a float accepts that a fraction is rounded, but not that an integer changes.
            f"WHEN abs({value}) < 1e{safe_digits} THEN TRUE" if self.chosen else "",
        ]
        return f"CASE {' '.join(tests)} ELSE {reprinted} = {given} END"


def _significant_digits(sql: str) -> str:
    return f"trim(regexp_replace({sql}, '[-+.]|[eE].*', '', 'g'), '0')"


class Iso(ValueFormat, frozen=True):
    """An ISO 8601 date, time or datetime. The text must have a UTC offset if, and only if, the type has a zone."""

    chosen: bool = False

    @property
    def pattern(self) -> str:
        if self.dtype == dtypes.Date:
            return _ISO_DATE + (r"(?:[T ]00:00(?::00(?:\.0+)?)?)?" if self.chosen else "")
        if not isinstance(self.dtype, Datetime):
            return rf"{_CLOCK}(?::[0-5][0-9](?:\.[0-9]{{1,9}})?)?"
        places = {"ms": 3, "us": 6, "ns": 9}[self.dtype.time_unit]
        clock = rf"[T ]{_CLOCK}(?::[0-5][0-9](?:\.[0-9]{{1,{places}}}0*)?)?"
        if self.dtype.time_zone:
            return f"{_ISO_DATE}{clock}(?:Z| UTC|[-+][0-9]{{2}}(?::?[0-9]{{2}})?)"
        return f"{_ISO_DATE}(?:{clock})?"

    def convert(self, sql: str) -> str:
        if self.dtype == dtypes.Time:
            return f"epoch_ns(TRY_CAST('1970-01-01 ' || {sql} AS TIMESTAMP_NS))"
        if isinstance(self.dtype, Datetime) and self.dtype.time_zone:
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

    def read(self, sql: str) -> str:
        return f"coalesce({super().read(sql)}, {Iso(self.dtype, True).read(sql)})" if self.chosen else super().read(sql)

    @property
    def _adds_clock(self) -> bool:
        return self.dtype != dtypes.Date and "%M" not in self.format

    @property
    def pattern(self) -> str:
        parts = []
        for part in re.findall("%.?|[^%]", self.format, re.DOTALL):
            if part.startswith("%") and part not in _FIELDS:
                raise SettingsError(f'The date format "{self.format}" has {part}. Use {" ".join(_FIELDS)}.')
            parts.append(_FIELDS.get(part) or (f"\\{part}" if part in r".^$*+?()[]{}|\\" else part))
        if not self.format:
            return _ANY_CLOCK
        return "".join(parts) + (f"(?:(?:T|,? ){_ANY_CLOCK})?" if self._adds_clock else "")

    def convert(self, sql: str) -> str:
        days = list(dict.fromkeys([self.format, self.format.replace("%b", "%B"), self.format.replace("%B", "%b")]))
        if not self.format:
            formats = list(_CLOCK_FORMATS)
        elif self._adds_clock:
            formats = days + [day + gap + clock for gap in (" ", "T", ", ") for day in days for clock in _CLOCK_FORMATS]
        else:
            formats = days
        timestamp = f"try_strptime({sql}, {strings(formats)})"
        if self.dtype == dtypes.Time:
            return time_of(timestamp)
        if self.dtype == dtypes.Date and "%M" in self.format:
            return f"CASE WHEN CAST({timestamp} AS TIME) = TIME '00:00' THEN CAST({timestamp} AS DATE) END"
        return f"TRY_CAST({timestamp} AS {sql_type(self.dtype)})"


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


def chosen_format(
    dtype: DataType, number: NumberFormat | None = None, date: str | None = None, accounting: bool = False
) -> ValueFormat | None:
    """Returns the format that parses text as a type that the user chose, or None if there is none."""
    if dtypes.is_numeric(dtype):
        return Number(dtype, number or "1234.5", chosen=True, accounting=accounting)
    if dtype == dtypes.Boolean:
        return BooleanFormat(chosen=True)
    if date == SERIAL and dtypes.is_date_or_datetime(dtype):
        return Serial(dtype)
    if dtype == dtypes.Time or dtypes.is_date_or_datetime(dtype):
        return Calendar(dtype, date, chosen=True) if date else Iso(dtype, chosen=True)
    return None
