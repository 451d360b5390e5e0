"""Passes data into and out of a user's SQL, which sees the real column names and DuckDB's own types."""

import re
from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple

from lite import dtypes
from lite.dtypes import DataType, Datetime, Duration, Schema
from lite.errors import ParameterError, SqlError
from lite.sql.printing import display_text
from lite.sql.text import failure, identifier, literal, string
from lite.sql.types import change_leaves, null_of, sql_type, time_of

REFERENCE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)\}")
# DuckDB's block comments nest. A pattern cannot refer to itself, so this one is written out to a depth of eight.
_NESTED_COMMENT = reduce(lambda inner, _: rf"/\*(?:(?!/\*|\*/).|{inner})*+\*/", range(8), "(?!)")
TOKEN = re.compile(
    rf"""(?P<comment>--[^\n\r]*|{_NESTED_COMMENT}|/\*.*?\*/)
      | (?P<text>(?<!\w)[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$(?P<tag>\w*)\$(?!\{{).*?\$(?P=tag)\$)
      | (?P<name>"(?:[^"]|"")*")
      | (?P<reference>{REFERENCE.pattern})""",
    re.VERBOSE | re.DOTALL,
)


class ResultColumn(NamedTuple):
    """A column of a query as DuckDB describes it."""

    name: str
    declared: str
    dtype: DataType


def has_keyword(query: str, words: str) -> bool:
    """Whether one of the words appears outside strings, quoted names and comments."""
    return bool(re.search(rf"(?i)\b({words})\b", TOKEN.sub(" ", query).lower().replace("distinct from", "")))


def is_volatile(query: str) -> bool:
    """Whether it may give other rows each time that it runs."""
    calls = r"(random|gen_random_uuid|uuid(v\d)?|now|get_current_time(stamp)?)\s*\("
    return bool(re.search(rf"\b({calls}|current_time(stamp)?\b|using\s+sample\b|tablesample\b)", query, re.IGNORECASE))


def parameter_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def parameter_value(name: str, parameters: Mapping[str, Any]) -> Any:
    if name not in parameters:
        raise ParameterError(f"The parameter ${{{name}}} has no value. Declare it, or write $${{{name}}} for the text.")
    return parameters[name]


def fill_text(text: str, parameters: Mapping[str, Any]) -> str:
    """Replace each ${name}. A doubled dollar sign keeps the text as it is."""
    return REFERENCE.sub(
        lambda match: match[0][1:] if match[1] else parameter_text(parameter_value(match[2], parameters)), text
    )


def fill_query(query: str, parameters: Mapping[str, Any]) -> str:
    """Parameters enter as values, or as part of the quoted text or name that they stand in; never as SQL."""

    def fill(token: re.Match[str]) -> str:
        text = token[0]
        if token["comment"] or not REFERENCE.search(text):
            return text
        if token["reference"]:
            return f" {literal(parameter_value(text.strip('${}'), parameters))[0]} "
        if token["name"]:
            return identifier(fill_text(text[1:-1].replace('""', '"'), parameters))
        if not text.startswith("'"):
            raise SqlError("A parameter can stand alone or inside 'plain quotes', but not in this kind of string.")
        return string(fill_text(text[1:-1].replace("''", "'"), parameters))

    return TOKEN.sub(fill, query)


def _to_duckdb_value(sql: str, dtype: DataType) -> str:
    if dtype != dtypes.Time and not isinstance(dtype, Duration):
        return sql
    unit = dtype.time_unit if isinstance(dtype, Duration) else "ns"
    micros = {"ms": f"{sql} * 1000", "us": sql, "ns": f"{sql} // 1000"}[unit]
    if unit == "ns":
        error = failure("SQL cannot hold the nanoseconds of ", display_text(sql, dtype), ".")
        micros = f"CASE WHEN {sql} % 1000 <> 0 THEN {error} ELSE {micros} END"
    if dtype == dtypes.Time:
        return f"(TIME '00:00' + to_microseconds({micros}))"
    return f"to_microseconds({micros})"


def input_select_list(
    table: str, schema: Schema, sql_names: Mapping[str, str] | None = None, zones: bool = False
) -> str:
    """The select list that exposes an input to the query.

    `sql_names` maps each column to its generated SQL name. Without it every value is null, which is enough to bind the
    query. With `zones`, zoned timestamps become TIMESTAMPTZ, which can be stored but needs the icu extension to compute
    with.
    """

    def leaf(sql: str, dtype: DataType) -> str:
        is_marked = zones and isinstance(dtype, Datetime) and dtype.time_zone and dtype.time_unit != "ns"
        return f"CAST({sql} AS TIMESTAMPTZ)" if is_marked else _to_duckdb_value(sql, dtype)

    seen: dict[str, str] = {}
    for name in schema:
        if (duplicate := seen.setdefault(name.lower(), name)) != name:
            raise SqlError(
                f'SQL cannot tell "{duplicate}" from "{name}" in {table}. Rename one with a Select step first.'
            )
    return ", ".join(
        f"{change_leaves(sql_names[name] if sql_names else null_of(dtype), dtype, leaf)} AS {identifier(name)}"
        for name, dtype in schema.items()
    )


def query_over_inputs(inputs: Mapping[str, str], select: str, query: str, alias: str = "") -> str:
    """Wrap the user's query, with its inputs as CTEs. DuckDB's query() function accepts one SELECT and nothing else."""
    tables = ", ".join(f"{identifier(name)} AS NOT MATERIALIZED ({body})" for name, body in inputs.items())
    return f"{'WITH ' if tables else ''}{tables} SELECT {select} FROM query({string(query)}) {alias}"


def from_duckdb_value(sql: str, dtype: DataType) -> str:
    if dtype == dtypes.Time:
        return time_of(sql)
    if isinstance(dtype, Duration):
        error = failure("The interval ", f"CAST({sql} AS VARCHAR)", " counts months, which have no fixed length.")
        return f"CASE WHEN year({sql}) <> 0 OR month({sql}) <> 0 THEN {error} ELSE epoch_us({sql}) END"
    return sql


def convert_result_column(sql: str, result: ResultColumn) -> tuple[str, DataType]:
    """The SQL that converts a result column to our representation, and its type."""
    dtype = dtypes.Int64 if result.declared == "HUGEINT" else result.dtype
    if result.declared.startswith(("BIT", "BIGNUM", "UHUGEINT", "TIME WITH", "UNION")):
        return f"CAST({sql} AS VARCHAR)", dtypes.String
    return f"CAST({change_leaves(sql, dtype, from_duckdb_value)} AS {sql_type(dtype)})", dtype
