"""Projection pushdown: finds which columns of its sources a statement reads.

DuckDB plans the statement over empty placeholders for the sources, so one rule serves our plans and users' SQL alike.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from lite.engine.cache import SourceQuery
from lite.engine.query_plan import table_scans
from lite.engine.scan import Source
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL
from lite.sql.query_repeatable import TYPE_OF
from lite.sql.text import string
from lite.sql.types import sql_type


def placeholder_table(empty_file: str, source: Source, number: int) -> SourceQuery:
    """A CSV scan has no statistics, so the optimizer cannot remove it as it would an empty table."""
    aliases = _placeholder_columns(source, number)
    types = [f"{aliases[name]}: {string(sql_type(dtype))}" for name, dtype in source.schema.items()]
    scan = f"read_csv({string(empty_file)}, auto_detect = false, columns = {{{', '.join(types)}, {ORDINAL}: 'BIGINT'}})"
    names = ", ".join(f"{alias} AS {source.sql_names[name]}" for name, alias in aliases.items())
    return SourceQuery(f"SELECT {names}, {ORDINAL} FROM {scan}", list(source.schema))


def _placeholder_columns(source: Source, number: int) -> dict[str, str]:
    """The plan does not say which file a scan reads, so each column's name includes the number of its source."""
    return {name: f"source{number}_{sql_name}" for name, sql_name in source.sql_names.items()}


def needed_columns(
    database: Database,
    empty_file: str,
    sources: Sequence[Source],
    statement: Callable[[Mapping[Source, SourceQuery]], str],
) -> dict[Source, list[str]]:
    sql = statement({source: placeholder_table(empty_file, source, number) for number, source in enumerate(sources)})
    scans = table_scans(database, sql)
    # With typeof or DESCRIBE, a result can depend on the type of a column whose values it never reads.
    if scans is None or re.search(r"typeof|\bdescribe\b", sql.replace(TYPE_OF, ""), re.IGNORECASE):
        return {source: list(source.schema) for source in sources}
    scanned = {column for scan in scans for column in scan.columns}
    return {
        source: [name for name, alias in _placeholder_columns(source, number).items() if alias in scanned]
        for number, source in enumerate(sources)
    }
