"""A plan as one query that runs in any DuckDB."""

from collections.abc import Callable, Mapping, Sequence

from lite.plan.expressions import Alias, Call, Col, Lit
from lite.plan.relations import Filter, Guarded, Origin, Plan, Scan, Select, walk
from lite.sql import user_query
from lite.sql.compiler import ORDINAL, Compiler, sql_name
from lite.sql.text import identifier, literal, string
from lite.sql.types import change_leaves, sql_type


def as_values(names: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    listed = ", ".join(f"({', '.join(literal(value)[0] for value in row)})" for row in rows or [[None] * len(names)])
    return f"(VALUES {listed}) AS typed({', '.join(map(identifier, names))})" + " WHERE false" * (not rows)


def _failing_rows(step: Guarded) -> Plan:
    fails = Alias(Call("ne_missing", (step.condition, Lit(True))), "fails")
    return Filter((Select(step.inputs, (fails,)),), Col("fails"))


def standalone(
    describe: Callable[[str], Sequence[user_query.ResultColumn]],
    root: Plan,
    tables: Mapping[Origin, str],
    rows: Mapping[Origin, Sequence[Sequence[object]]],
) -> str:
    """Compile a plan to portable SQL, which fails where one of its checks would.

    The sources in `rows` are inlined as VALUES. The others are read from `tables`, which a comment at the top lists.
    """
    compiler = Compiler(describe, readable_names=True)

    def rows_of(scan: Scan) -> str:
        schema = scan.origin.schema
        if scan.computed_from:
            # Its CTEs join the top-level WITH, because each nested WITH multiplies the memory that DuckDB needs.
            computed_from = compiler.bind(scan.computed_from)
            columns = (
                f"{column.sql} AS {sql_name(index)}" for index, column in enumerate(computed_from.columns.values())
            )
            return f"SELECT {', '.join(columns)}, row_number() OVER () AS {ORDINAL} FROM (FROM {computed_from.for_numbering})"
        if scan.origin in rows:
            table, values = as_values([*schema], rows[scan.origin]), [identifier(name) for name in schema]
        else:
            table = identifier(tables[scan.origin])
            values = [
                change_leaves(identifier(name), dtype, user_query.from_duckdb_value) for name, dtype in schema.items()
            ]
        items = (
            f"CAST({values[index]} AS {sql_type(dtype)}) AS {sql_name(index)}"
            for index, dtype in enumerate(schema.values())
        )
        return f"SELECT {', '.join(items)}, row_number() OVER () AS {ORDINAL} FROM {table}"

    def describe_columns(origin: Origin) -> str:
        return ", ".join(f"{identifier(name)} {dtype}" for name, dtype in origin.schema.items())

    notes = ["For DuckDB 1.4." + " It reads these tables, with zoned times in UTC:" * bool(tables)]
    notes += [f"  {identifier(name)} ({describe_columns(origin)})" for origin, name in tables.items()]
    scans = {
        step.origin: (rows_of(step), step.origin.schema) for step in walk(root, deep=True) if isinstance(step, Scan)
    }
    result = compiler.bind(root)
    items = user_query.input_select_list(
        "the result", result.schema, {name: c.sql for name, c in result.columns.items()}
    )
    failing = {_failing_rows(step): step.rule for step in walk(root, deep=True) if isinstance(step, Guarded)}
    # Each check is a branch of its own, so that it is made even if the result has no rows.
    first = identifier(next(iter(result.columns)))
    checks = [
        f"SELECT error({string(f'{rule}.')}) AS {first} FROM {compiler.bind(rows).name}"
        for rows, rule in failing.items()
    ]
    select = f"SELECT {items} FROM {result.ordered}"
    select = "\nUNION ALL BY NAME\n".join([*checks, f"({select})"]) if checks else select
    query = compiler.statement(root, select, scans, deep=True, others=list(failing))
    return "".join(f"-- {' '.join(note.splitlines())}\n" for note in notes) + query + ";\n"
