"""Which columns of its sources a statement reads.

DuckDB's optimizer is asked, over stand-ins for the sources, so one rule serves our plans and users' SQL alike.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from lite.engine.arrow import rows_of
from lite.engine.cache import Rows
from lite.engine.source import Source
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL
from lite.sql.query_repeatable import TYPE_OF
from lite.sql.text import string
from lite.sql.types import sql_type


def placeholder_table(empty_file: str, source: Source, number: int) -> Rows:
    """A CSV scan has no statistics, so the optimizer cannot fold it away as it would an empty table."""
    types = [f"need{number}_{source.sql_names[name]}: {string(sql_type(t))}" for name, t in source.schema.items()]
    scan = f"read_csv({string(empty_file)}, auto_detect = false, columns = {{{', '.join(types)}, {ORDINAL}: 'BIGINT'}})"
    names = ", ".join(f"need{number}_{held} AS {held}" for held in source.sql_names.values())
    return Rows(f"SELECT {names}, {ORDINAL} FROM {scan}", list(source.schema))


def optimized(database: Database, sql: str) -> str:
    """DuckDB's plan, as JSON."""
    ((_, plan),) = rows_of(database.batches(f"EXPLAIN (FORMAT JSON) {sql}"))
    return str(plan)


def needed_columns(
    database: Database, empty_file: str, sources: Sequence[Source], statement: Callable[[Mapping[Source, Rows]], str]
) -> dict[Source, list[str]]:
    sql = statement({source: placeholder_table(empty_file, source, number) for number, source in enumerate(sources)})
    plan = optimized(database, sql)
    # Here a result can depend on the type of a column whose values it never reads.
    everything = "EMPTY_RESULT" in plan or re.search(r"typeof|\bdescribe\b", sql.replace(TYPE_OF, ""), re.IGNORECASE)
    read = set(re.findall(r"need\d+_c\d+", plan))
    return {
        source: [name for name, held in source.sql_names.items() if everything or f"need{number}_{held}" in read]
        for number, source in enumerate(sources)
    }
