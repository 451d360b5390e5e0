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
            return f"SELECT *, row_number() OVER () AS {ORDINAL} FROM ({query(scan.behind, named=False)})"
        items = (
            f"CAST({change_leaves(identifier(name), dtype, user_query.take_leaf)} AS {sql_type(dtype)}) AS {held_name(at)}"
            for at, (name, dtype) in enumerate(schema.items())
        )
        return f"SELECT {', '.join(items)}, row_number() OVER () AS {ORDINAL} FROM {identifier(tables[scan.origin])}"

    def query(plan: Plan, named: bool) -> str:
        relation = compiler.bind(plan)
        held = {name: column.sql for name, column in relation.columns.items()}
        items = (
            user_query.offered_columns("the result", relation.schema, held)
            if named
            else ", ".join(f"{sql} AS {held_name(at)}" for at, sql in enumerate(held.values()))
        )
        scans = {step.origin: (rows_of(step), step.origin.schema) for step in walk(plan) if isinstance(step, Scan)}
        return compiler.statement(plan, f"SELECT {items} FROM {relation.ordered}", scans)

    def described(origin: Origin) -> str:
        return ", ".join(f"{identifier(name)} {dtype}" for name, dtype in origin.schema.items())

    notes = ["For DuckDB 1.4. It reads these tables, with zoned times in UTC:"]
    notes += [f"  {identifier(name)} ({described(origin)})" for origin, name in tables.items()]
    notes += ["The flow's checks are not part of it."] * any(
        isinstance(step, Guarded) for step in walk(root, deep=True)
    )
    return "".join(f"-- {' '.join(note.splitlines())}\n" for note in notes) + query(root, named=True) + ";\n"
