"""Formats and parses dates with Polars' strftime codes."""

import re
from itertools import groupby

from lite import dtypes
from lite.dtypes import DataType, Date, Datetime, Duration, String, Time
from lite.errors import SettingsError, UnsupportedError
from lite.sql.casts import cast, fail_if_invalid
from lite.sql.date_formats import FIRST_YEAR, Iso, in_century
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.functions.temporal import as_timestamp
from lite.sql.printing import duration_text, polars_text, timestamp_text
from lite.sql.terms import Result, Term
from lite.sql.text import let, string, strings
from lite.sql.types import sql_type, time_of
from lite.sql.zones import Ambiguous, instant_of, offset_text, wall_clock

_CODE = re.compile(r"%[-:#]?\.?[369]?.?|[^%]+", re.DOTALL)
_SHARED = {f"%{letter}" for letter in "YymdHIMSpjaAbBuwUWVG%"} | {f"%-{letter}" for letter in "dmyHIMSj"}
_TRANSLATED = {
    "%F": "%Y-%m-%d",
    "%T": "%H:%M:%S",
    "%X": "%H:%M:%S",
    "%R": "%H:%M",
    "%D": "%m/%d/%y",
    "%x": "%m/%d/%y",
    "%r": "%I:%M:%S %p",
    "%h": "%b",
    "%f": "%n",
    "%3f": "%g",
    "%6f": "%f",
    "%9f": "%n",
    "%t": "\t",
    "%n": "\n",
    "%.3f": ".%g",
    "%.6f": ".%f",
    "%.9f": ".%n",
}
_COMPUTED = {
    # DuckDB garbles whatever follows its nanoseconds in a format.
    **{code: f"strftime({{0}}, '{translation}')" for code, translation in _TRANSLATED.items() if "%n" in translation},
    "%e": "lpad(strftime({0}, '%-d'), 2, ' ')",
    "%k": "lpad(strftime({0}, '%-H'), 2, ' ')",
    "%l": "lpad(strftime({0}, '%-I'), 2, ' ')",
    "%P": "lower(strftime({0}, '%p'))",
    "%q": "CAST(quarter({0}) AS VARCHAR)",
    "%.f": r"rtrim(regexp_replace(strftime({0}, '.%n'), '(000)+$', ''), '.')",
}
# Polars reads a two-digit year as one of the hundred from this one on.
_POLARS_FIRST_YEAR = 1970
_ZONE_CODES = {"%z": "", "%:z": ":", "%#z": ""}


def _plain(code: str) -> str | None:
    return code if code in _SHARED or not code.startswith("%") else _TRANSLATED.get(code)


def _unknown(code: str, format: str) -> UnsupportedError:
    return UnsupportedError(f'The date format "{format}" has {code}, which is not supported.')


def _duration_in_parts(count: str, dtype: Duration) -> str:
    """ISO 8601 with days, hours, minutes and seconds, of which those that are zero are left out."""
    second = 10**9 // dtypes.NANOSECONDS[dtype.time_unit]
    size = f"abs({count})"
    parts = f"{size} // {86_400 * second}, {size} // {3600 * second} % 24, {size} // {60 * second} % 60"
    text = f"printf('P%dDT%dH%dM', {parts}) || ({duration_text(f'({size} % {60 * second})', dtype)})[3:]"
    for letter in "SMHD":
        text = rf"regexp_replace({text}, '([A-Z])0{letter}', '\1')"
    return f"CASE WHEN {count} = 0 THEN 'PT0S' ELSE repeat('-', CAST({count} < 0 AS INTEGER)) || rtrim({text}, 'T') END"


def _to_text(term: Term, format: str | None) -> Result:
    if format == "polars":
        raise UnsupportedError('The format "polars" is not supported. Use "iso".')
    if format == "iso:strict" and isinstance(term.dtype, Datetime):
        return timestamp_text(term.sql, term.dtype, "T", ":"), String
    if isinstance(duration := term.dtype, Duration):
        return let(term.sql, lambda count: _duration_in_parts(count, duration)), String
    if format is None or format in ("iso", "iso:strict"):
        return polars_text(term.sql, term.dtype), String
    timestamp, dtype = (
        (f"make_timestamp_ns({term.sql})", Datetime()) if term.dtype == Time else as_timestamp(term, "A format")
    )

    def format_local(local: str) -> str:
        pieces = []
        for is_plain, run in groupby(
            _CODE.findall(format), key=lambda code: code not in _COMPUTED and bool(_plain(code))
        ):
            codes = list(run)
            if is_plain:
                pieces.append(f"strftime({local}, {string(''.join(_plain(code) or '' for code in codes))})")
                continue
            for code in codes:
                if code in _ZONE_CODES and dtype.time_zone:
                    pieces.append(offset_text(timestamp, dtype.time_zone, _ZONE_CODES[code]))
                elif code == "%s":
                    pieces.append(f"CAST(CAST(floor(epoch({timestamp})) AS BIGINT) AS VARCHAR)")
                elif code in _COMPUTED:
                    pieces.append(_COMPUTED[code].format(local))
                else:
                    raise _unknown(code, format)
        return f"CASE WHEN {timestamp} IS NOT NULL THEN {' || '.join(pieces) or string('')} END"

    local = wall_clock(timestamp, dtype)
    return format_local(local) if local == timestamp else let(local, format_local), String


def _formats(format: str, fraction: str) -> list[str]:
    """Translates a Polars format to the DuckDB formats that, between them, parse the same texts."""
    read_alike = {"%e": "%d", "%k": "%H", "%l": "%I", "%P": "%p", **dict.fromkeys(_ZONE_CODES, "%z")}
    found = [""]
    for code in _CODE.findall(format):
        if code == "%.f":
            alternatives = ["", f".{fraction}"]
        elif code in ("%b", "%B"):
            alternatives = ["%B", "%b"]
        elif plain := _plain(code) or read_alike.get(code):
            alternatives = [plain.replace("%n", fraction)]
        else:
            raise _unknown(code, format)
        found = [start + alternative for start in found for alternative in alternatives]
    return found


def _read(text: str, dtype: DataType, format: str, has_offset: bool, first_year: int) -> str:
    if has_offset and not isinstance(dtype, Datetime):
        # A date or a time must stay as it is written, but DuckDB would convert it to UTC. So zero the offset.
        if not format.endswith(tuple(_ZONE_CODES)):
            raise UnsupportedError(f'To read a {dtype}, the offset must come last in the format "{format}".')
        text = rf"regexp_replace({text}, '[-+]\d\d(:?\d\d)?\s*$', '+00')"
    micros, nanos = _formats(format, "%f"), _formats(format, "%n")
    value = f"CAST(try_strptime({text}, {strings(micros)}) AS TIMESTAMP)"
    value = time_of(value) if dtype == Time else f"TRY_CAST({value} AS {sql_type(dtype)})"
    if nanos != micros:
        # Parse nanoseconds only as a fallback for more than six digits, because that type ends in the year 2262.
        fine = f"try_strptime({text}, {strings(nanos)})"
        fine = f"CAST({fine} AS TIMESTAMP)" if has_offset else fine
        value = f"coalesce({value}, {cast(fine, Datetime('us' if has_offset else 'ns'), dtype, 'lenient', '')})"
    if getattr(dtype, "time_unit", None) == "ms":
        value = f"date_trunc('millisecond', {value})"
    if "%y" in micros[0] and dtype != Time and first_year != FIRST_YEAR:
        value = let(value, lambda parsed: f"CAST({in_century(parsed, first_year)} AS {sql_type(dtype)})")
    # DuckDB would read 24 as the year 24, and these words as the first day of 1900.
    is_date = (
        r"regexp_matches({}, '\d{{4}}')"
        if "%Y" in micros[0]
        else r"NOT regexp_matches({}, '(?i)^\s*(-?infinity|epoch)')"
    )
    return f"CASE WHEN {is_date.format(text)} THEN {value} END"


def _from_text(
    term: Term,
    dtype: DataType,
    format: str | None,
    strict: bool,
    ambiguous: Ambiguous,
    first_year: int = _POLARS_FIRST_YEAR,
) -> Result:
    if dtype != Time and not dtypes.is_date_or_datetime(dtype):
        raise SettingsError(f"Text can be read as a Date, a Datetime or a Time, not as {dtype}.")
    text = typed_argument(term, String, "Reading a date")
    has_offset = format is not None and any(code in format for code in _ZONE_CODES)
    if isinstance(dtype, Datetime) and has_offset:
        dtype = Datetime(dtype.time_unit, dtype.time_zone or "UTC")
    zoned = dtype if isinstance(dtype, Datetime) and dtype.time_zone else None
    if format is None:
        value = cast(text, String, Datetime(zoned.time_unit) if zoned else dtype, "lenient", term.name)
    else:
        value = _read(text, dtype, format, has_offset, first_year)
    if zoned and not has_offset:
        value = let(value, lambda local: instant_of(local, zoned, ambiguous))
        value = value if format else f"coalesce({Iso(zoned).read(text)}, {value})"
    wanted = f'{dtype} in the format "{format}"' if format else f"{dtype}. Give its format"
    return fail_if_invalid(value, text, dtypes.String, wanted, term.name) if strict else value, dtype


def _as_text(term: Term) -> Result:
    """Converts a value for a formula's text functions, which show a timestamp in whole seconds."""
    return (
        _to_text(term, "%Y-%m-%d %H:%M:%S")
        if isinstance(term.dtype, Datetime)
        else (cast(term.sql, term.dtype, String, "strict", term.name), String)
    )


def _to_date_or_datetime(term: Term, dtype: DataType, format: str) -> Result:
    """Parses a date in a formula, with its day as 1 or 1st. A column that is a date already is kept."""
    if dtypes.is_date_or_datetime(term.dtype):
        timestamp, own = as_timestamp(term, "A date")
        return (f"CAST({wall_clock(timestamp, own)} AS DATE)", Date) if dtype == Date else (timestamp, own)
    text = _as_text(term)[0]
    if re.search(r"%-?[de](?!st|nd|rd|th)", format) and format != "%Y-%m-%d":
        text = rf"regexp_replace({text}, '(\d)(?:st|nd|rd|th)\b', '\1', 'i')"
    return _from_text(
        Term(text, String, term.name), dtype, format, strict=False, ambiguous="raise", first_year=FIRST_YEAR
    )


RULES: dict[str, Rule] = {
    "as_text": _as_text,
    "to_date_or_datetime": _to_date_or_datetime,
    "dt.to_string": _to_text,
    "str.strptime": _from_text,
}
