"""The text formats of numbers and booleans, and the SQL that parses each.

DuckDB's own casts are too lenient to validate a value: they round "2.7" to 3 and read "0x10" as 16. So each format has
a regular expression that both Python and DuckDB understand, and gives null for any text that it cannot parse without
loss. A format is `chosen` when the user asked for the type, and it then accepts more than type inference does.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from lite import dtypes
from lite.dtypes import DataType, Decimal
from lite.sql.text import string
from lite.sql.types import sql_type

Separators: TypeAlias = Literal["1234.5", "1,234.5", "1.234,5"]
NumberFormat: TypeAlias = Literal[Separators, "1234.5 or 1234,5"]
EITHER_MARK: NumberFormat = "1234.5 or 1234,5"
# What DuckDB trims: Unicode's space separators.
SPACES = " \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

GROUPING = " \u00a0\u2007\u2009\u202f'’"
_THOUSANDS: dict[NumberFormat, str] = {
    "1234.5": "",
    "1,234.5": f",{GROUPING}",
    "1.234,5": f".{GROUPING}",
    EITHER_MARK: "",
}
# Either mark may be the decimal one, but 1,250 could then be two numbers, so three digits need more than that before them.
_WITH_EITHER_MARK = (
    "[0-9]+[.,](?:[0-9]{1,2}|[0-9]{4,})|(?:0|[0-9]{4,})[.,][0-9]{3}"
    r"|[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+\.|(?:\.[0-9]{3})+,)[0-9]+|[0-9]+"
)
NOT_FINITE = "NaN|nan|-?(?:inf|Inf|Infinity)"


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
    # A negative number may also be (5), 5-, - 5, or have a typographic minus.
    accounting: bool = False
    # The column's other values show that a plus is a sign.
    has_plus: bool = False

    @classmethod
    def lenient(cls, format: NumberFormat) -> "Number":
        return cls(dtypes.Float64, format, chosen=True, accounting=True)

    @property
    def decimal_mark(self) -> str:
        return "," if self.format == "1.234,5" else "."

    @property
    def pattern(self) -> str:
        digits, sign = self._unsigned, "[-+]?" if self.chosen or self.has_plus else "-?"
        accounts = rf"|(?:[−–] ?|- )(?:{digits})|\((?:{digits})\)|(?:{digits})-" if self.accounting else ""
        accounts += rf"|\+ (?:{digits})|(?:{digits})\+" if self.accounting and self.has_plus else ""
        return f"{sign}(?:{digits}){accounts}{f'|{NOT_FINITE}' if self.dtype in dtypes.FLOATS else ''}"

    @property
    def _unsigned(self) -> str:
        if self.format == EITHER_MARK and self.dtype in dtypes.FLOATS:
            return _WITH_EITHER_MARK
        integer_part = "[0-9]+" if self.chosen else "0|[1-9][0-9]*"
        if separators := _THOUSANDS[self.format]:
            integer_part += f"|[1-9][0-9]{{0,2}}(?:[{separators}][0-9]{{3}})+"
        if self.format == "1,234.5":
            integer_part += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
        point = "[.,]" if self.format == EITHER_MARK else f"[{self.decimal_mark}]"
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
        elif self.dtype == dtypes.Float64 and self.format in ("1234.5", "1,234.5"):
            usual = rf"strlen({sql}) <= 15 AND regexp_full_match({sql}, '-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?')"
        else:
            return super().read(sql)
        return f"CASE WHEN {usual} THEN {value} ELSE {super().read(sql)} END"

    def plain(self, sql: str) -> str:
        if self.accounting:
            sql = f"trim({sql}, '+ ')" if self.has_plus else sql
            sql = rf"regexp_replace({sql}, '^(?:[−–] ?|- )(.*)|^\((.*)\)|(.*)-$', '-\1\2\3')"
        if self.format == "1234.5":
            return sql
        if self.format == EITHER_MARK:
            return rf"translate(regexp_replace({sql}, '[.,]([0-9]*)$', '#\1'), '#.,', '.')"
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
