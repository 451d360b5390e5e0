"""A plan as one query that runs in any DuckDB."""

from collections.abc import Callable, Mapping, Sequence

from lite.plan.relations import Guarded, Origin, Plan, Scan, walk
from lite.sql import user_query
from lite.sql.compiler import ORDINAL, Compiler, held_name
from lite.sql.text import identifier
from lite.sql.types import change_leaves, sql_type


def standalone(
    describe: Callable[[str], Sequence[user_query.ResultColumn]], root: Plan, tables: Mapping[Origin, str]
) -> str:
    """It reads each origin from the table of that name, and starts with a comment that lists these."""
    compiler = Compiler(describe, for_people=True)

    def rows_of(scan: Scan) -> str:
        schema = scan.origin.schema
        if scan.behind:
            # It joins the one WITH: the memory that DuckDB needs multiplies with each that is nested in another.
            behind = compiler.bind(scan.behind)
            held = (f"{column.sql} AS {held_name(at)}" for at, column in enumerate(behind.columns.values()))
            return f"SELECT {', '.join(held)}, row_number() OVER () AS {ORDINAL} FROM (FROM {behind.for_numbering})"
        items = (
            f"CAST({change_leaves(identifier(name), dtype, user_query.take_leaf)} AS {sql_type(dtype)}) AS {held_name(at)}"
            for at, (name, dtype) in enumerate(schema.items())
        )
        return f"SELECT {', '.join(items)}, row_number() OVER () AS {ORDINAL} FROM {identifier(tables[scan.origin])}"

    def described(origin: Origin) -> str:
        return ", ".join(f"{identifier(name)} {dtype}" for name, dtype in origin.schema.items())

    notes = ["For DuckDB 1.4. It reads these tables, with zoned times in UTC:"]
    notes += [f"  {identifier(name)} ({described(origin)})" for origin, name in tables.items()]
    notes += ["The flow's checks are not part of it."] * any(
        isinstance(step, Guarded) for step in walk(root, deep=True)
    )
    scans = {
        step.origin: (rows_of(step), step.origin.schema) for step in walk(root, deep=True) if isinstance(step, Scan)
    }
    result = compiler.bind(root)
    items = user_query.offered_columns("the result", result.schema, {name: c.sql for name, c in result.columns.items()})
    query = compiler.statement(root, f"SELECT {items} FROM {result.ordered}", scans, deep=True)
    return "".join(f"-- {' '.join(note.splitlines())}\n" for note in notes) + query + ";\n"
