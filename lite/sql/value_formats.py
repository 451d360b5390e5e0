"""The ways in which text spells a number, a date or a boolean, and the SQL that reads each.

DuckDB's own casts are too forgiving to prove anything: they round "2.7" to 3 and read "0x10" as 16. So a spelling
has a pattern, which Python and DuckDB both understand, and reads as null whatever it would not give back exactly.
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


def trimmed(sql: str) -> str:
    """Without the spaces around it; null if nothing else is there."""
    return f"nullif(trim({sql}), '')"


class ValueFormat(Struct, frozen=True):
    dtype: DataType

    @property
    def pattern(self) -> str:
        raise NotImplementedError

    def convert(self, sql: str) -> str:
        """The value of text that matches the pattern, or null."""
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
        # These are six times as quick to test as the pattern.
        usual = " ".join(f"WHEN '{word}' THEN {word}" for word in ("true", "false", "TRUE", "FALSE", "True", "False"))
        return f"CASE {sql} {usual} ELSE {super().read(sql)} END"


class Number(ValueFormat, frozen=True):
    """When the type is `chosen`, leading zeros and a plus sign are no longer the marks of a code."""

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
        whole = "[0-9]+" if self.chosen else "0|[1-9][0-9]*"
        if marks := _THOUSANDS[self.format]:
            whole += f"|[1-9][0-9]{{0,2}}(?:[{marks}][0-9]{{3}})+"
        if self.format == "1,234.5":
            whole += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
        point = "," if self.format == "1.234,5" else r"\."
        if self.dtype in dtypes.INTEGERS:
            return f"(?:{whole})" + (f"(?:{point}0+)?" if self.chosen else "")
        if isinstance(self.dtype, Decimal):
            return f"(?:{whole})|(?:{whole})?{point}[0-9]{{1,{max(self.dtype.scale, 1)}}}0*"
        # 12E3 is more often a code than a number.
        exponent = "[eE][-+]?" if self.chosen else "(?:e[-+]?|E[-+])"
        fraction = f"(?:{whole})?{point}[0-9]+(?:[eE][-+]?[0-9]{{1,3}})?"
        return f"(?:{whole})(?:{exponent}[0-9]{{1,3}})?|{fraction}"

    def read(self, sql: str) -> str:
        value = f"TRY_CAST({sql} AS {sql_type(self.dtype)})"
        # Nearly every value passes one of these cheap tests, which imply the full one.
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
        marks = _THOUSANDS[self.format]
        if self.format == "1.234,5":
            return f"translate({sql}, {string(',' + marks)}, '.')"
        return f"translate({sql}, {string(marks)}, '')"

    def convert(self, sql: str) -> str:
        text = self.plain(sql)
        value = f"TRY_CAST({text} AS {sql_type(self.dtype)})"
        if self.dtype in dtypes.FLOATS:
            return f"CASE WHEN {self._float_holds(text, value)} THEN {value} END"
        if isinstance(self.dtype, Decimal) and self.dtype.scale == 0:
            return rf"CASE WHEN NOT regexp_matches({text}, '\.[1-9]') THEN {value} END"
        return value

    def _float_holds(self, text: str, value: str) -> str:
        safe_digits = 15 if self.dtype == dtypes.Float64 else 6
        scientific = f"contains(lower({text}), 'e')"
        in_range = f"isfinite({value}) AND ({value} <> 0 OR NOT regexp_matches({text}, '[1-9].*[eE]'))"
        given = _significant_digits(text)
        reprinted = _significant_digits(f"printf('%.*e', least(greatest(length({given}) - 1, 0), 60), {value})")
        tests = [
            f"WHEN strlen({text}) <= {safe_digits} AND NOT {scientific} THEN TRUE",
            f"WHEN CAST({value} AS VARCHAR) = {text} OR regexp_full_match({text}, '{NOT_FINITE}') THEN TRUE",
            f"WHEN NOT ({in_range}) THEN FALSE",
            # Whoever chooses a float accepts a rounded fraction, but not a changed whole number.
            f"WHEN abs({value}) < 1e{safe_digits} THEN TRUE" if self.chosen else "",
        ]
        return f"CASE {' '.join(tests)} ELSE {reprinted} = {given} END"


def _significant_digits(sql: str) -> str:
    return f"trim(regexp_replace({sql}, '[-+.]|[eE].*', '', 'g'), '0')"


class Iso(ValueFormat, frozen=True):
    """A date, a time or both, by ISO 8601. A zoned type needs an offset, and a plain one refuses it."""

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
            # DuckDB takes an offset only after seconds.
            sql = rf"CASE WHEN {sql}[17] = ':' THEN {sql} ELSE left({sql}, 16) || ':00' || {sql}[17:] END"
            if self.dtype.time_unit != "ns":
                # A cast to plain TIMESTAMP would drop the offset without applying it.
                return f"CAST(TRY_CAST({sql} AS TIMESTAMPTZ) AS TIMESTAMP)"
        return f"TRY_CAST({sql} AS {sql_type(self.dtype)})"


class Calendar(ValueFormat, frozen=True):
    """A strftime format. If the type has a time and the format has none, any usual clock time may follow."""

    format: str
    # ISO dates cannot be mistaken, so a format that the user chose admits them too: other files may have them.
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
        moment = f"try_strptime({sql}, {strings(formats)})"
        if self.dtype == dtypes.Time:
            return time_of(moment)
        if self.dtype == dtypes.Date and "%M" in self.format:
            return f"CASE WHEN CAST({moment} AS TIME) = TIME '00:00' THEN CAST({moment} AS DATE) END"
        return f"TRY_CAST({moment} AS {sql_type(self.dtype)})"


class Serial(ValueFormat, frozen=True):
    """Days as a spreadsheet counts them. Its calendar is wrong before day 61."""

    format: str = SERIAL

    @property
    def pattern(self) -> str:
        return "[0-9]{2,7}" + (r"(?:\.0+)?" if self.dtype == dtypes.Date else r"(?:\.[0-9]+)?")

    def convert(self, sql: str) -> str:
        days = f"CAST({sql} AS DOUBLE)"
        moment = f"TIMESTAMP '1899-12-30' + to_milliseconds(round({days} * 86400000))"
        return f"CASE WHEN {days} >= 61 THEN TRY_CAST({moment} AS {sql_type(self.dtype)}) END"


def chosen_format(
    dtype: DataType, number: NumberFormat | None = None, date: str | None = None, accounting: bool = False
) -> ValueFormat | None:
    """How to read text as a type that someone asked for, if it can be."""
    if dtypes.is_numeric(dtype):
        return Number(dtype, number or "1234.5", chosen=True, accounting=accounting)
    if dtype == dtypes.Boolean:
        return BooleanFormat(chosen=True)
    if date == SERIAL and dtypes.is_date_or_datetime(dtype):
        return Serial(dtype)
    if dtype == dtypes.Time or dtypes.is_date_or_datetime(dtype):
        return Calendar(dtype, date, chosen=True) if date else Iso(dtype, chosen=True)
    return None
