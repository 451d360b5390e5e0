"""Infers and parses the types of a CSV file's columns by Polars' rules. `lite/formats/inference` has our own."""

from enum import IntFlag, auto
from typing import NamedTuple

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import UnsupportedError
from lite.sql.casts import cast
from lite.sql.functions import FUNCTIONS
from lite.sql.terms import Term
from lite.sql.text import let, string
from lite.sql.types import sql_type

_YEAR_FIRST, _DAY_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?", r"\d\d?[-/.]\d\d?[-/.]\d{4}"
_TIME, _OFFSET = r"\d\d?:\d\d(:\d\d(\.\d{1,9})?)?", r"(Z|[-+]\d\d(:?\d\d)?)"


class Kind(IntFlag):
    """What a text looks like. A column's kinds are combined."""

    TEXT = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    LONG_INTEGER = auto()
    ZERO_PADDED = auto()
    FLOAT = auto()
    DATE = auto()
    DATETIME = auto()
    ZONED = auto()
    TIME = auto()


_WHOLE = Kind.INTEGER | Kind.ZERO_PADDED
# The first type that allows all of a column's kinds is its type.
_TYPES: list[tuple[Kind, DataType]] = [
    (Kind.BOOLEAN, dtypes.Boolean),
    (_WHOLE, dtypes.Int64),
    (_WHOLE | Kind.LONG_INTEGER, Decimal(dtypes.MAX_PRECISION, 0)),
    (_WHOLE | Kind.FLOAT, dtypes.Float64),
    (Kind.DATE, dtypes.Date),
    (Kind.DATETIME, Datetime()),
    (Kind.ZONED, Datetime("us", "UTC")),
    (Kind.TIME, dtypes.Time),
]


def dtype_of(kinds: Kind) -> DataType:
    return next((dtype for allowed, dtype in _TYPES if kinds and kinds in allowed), dtypes.String)


def _as_iso(text: str) -> str:
    """Rewrites a date, with the year first or the day first, and a time as ISO 8601."""
    year_first = rf"regexp_replace({text}, '^(\d\d?)[-/.](\d\d?)[-/.](\d{{4}})', '\3-\2-\1')"
    return rf"regexp_replace({year_first}, '^(\d{{4}})[/.](\d\d?)[/.]', '\1-\2-')"


class Values(NamedTuple):
    """The arguments of Polars' `read_csv` that say how a field is read."""

    decimal_comma: bool
    try_parse_dates: bool
    ignore_errors: bool
    empty_string_is_null: bool

    def kind(self, text: str) -> str:
        """The SQL for the Kind of a text, which is null for a null."""

        def looks(pattern: str) -> str:
            return f"regexp_full_match({text}, {string(pattern)})"

        point, date = "," if self.decimal_comma else r"\.", f"({_YEAR_FIRST}|{_DAY_FIRST})"
        tests = {
            Kind.BOOLEAN: looks("(?i)true|false"),
            Kind.LONG_INTEGER: f"{looks('-?[0-9]{19,38}')} AND TRY_CAST({text} AS BIGINT) IS NULL",
            Kind.ZERO_PADDED: looks("0[0-9]{1,37}"),
            Kind.INTEGER: looks("-?[0-9]{1,38}"),
            Kind.FLOAT: looks(rf"[-+]?((\d*{point}\d+|\d+{point})([eE][-+]?\d+)?|\d+[eE][-+]?\d+|inf|NaN)"),
        }
        if self.try_parse_dates:
            shapes = {
                Kind.DATE: date,
                Kind.DATETIME: f"{date}[T ]{_TIME}",
                Kind.ZONED: f"{date}[T ]{_TIME}{_OFFSET}",
                Kind.TIME: _TIME,
            }
            tests |= {
                kind: f"{looks(shape)} AND {self.parse(text, dtype_of(kind))} IS NOT NULL"
                for kind, shape in shapes.items()
            }
        branches = " ".join(f"WHEN {test} THEN {kind.value}" for kind, test in tests.items())
        return f"CASE {branches} WHEN {text} IS NOT NULL THEN {Kind.TEXT.value} END"

    def parse(self, text: str, dtype: DataType) -> str:
        """The SQL for the value of a text, which is null if it does not fit the type."""
        if dtype == dtypes.Boolean:
            return f"CASE lower({text}) WHEN 'true' THEN TRUE WHEN 'false' THEN FALSE END"
        if dtype.is_numeric():
            number = f"translate({text}, ',.', '.,')" if self.decimal_comma else text
            if isinstance(dtype, Decimal):
                return cast(number, dtypes.String, dtype, "lenient", "")
            # DuckDB would also round 2.5 to a whole number, and read 1_000 and 0x10.
            fits = (
                rf"regexp_full_match({text}, '[ \t]*[-+]?\d+')" if dtype.is_integer() else f"NOT contains({text}, '_')"
            )
            return f"CASE WHEN {fits} THEN TRY_CAST({number} AS {sql_type(dtype)}) END"
        if dtype == dtypes.Date:
            return f"CASE WHEN regexp_full_match({text}, '{_YEAR_FIRST}|{_DAY_FIRST}') THEN TRY_CAST({_as_iso(text)} AS DATE) END"
        if isinstance(dtype, Datetime):
            return let(
                _as_iso(text),
                lambda iso: FUNCTIONS["str.strptime"](Term(iso, dtypes.String), dtype, None, False, "raise")[0],
            )
        if dtype.is_nested() or isinstance(dtype, dtypes.Duration):
            raise UnsupportedError(f"A column of a CSV file cannot be read as {dtype}.")
        return cast(text, dtypes.String, dtype, "lenient", "")
