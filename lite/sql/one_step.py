"""A part of a plan as a query over named tables, written for a person to read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from lite.dtypes import Schema
from lite.plan.relations import Guarded, Plan, Scan, walk
from lite.sql import user_query
from lite.sql.compiler import Compiler
from lite.sql.formatting import MaskedSql, lay_out, split_outside_brackets, without_noise
from lite.sql.relation import Relation
from lite.sql.text import identifier
from lite.sql.types import change_leaves, sql_type


class Table(NamedTuple):
    """What stands for a plan: a table's name, or else typed-in `VALUES`, whose columns still need their types."""

    sql: str
    schema: Schema
    is_typed: bool = True


def _read(relation: Relation, table: Table) -> str:
    def value(name: str) -> str:
        if table.is_typed:
            return change_leaves(identifier(name), table.schema[name], user_query.from_duckdb_value)
        return f"CAST({identifier(name)} AS {sql_type(table.schema[name])})"

    return _numbered(relation, map(value, table.schema), table.sql)


def _numbered(relation: Relation, values: Iterable[str], source: str) -> str:
    items = [f"{value} AS {column.sql}" for value, column in zip(values, relation.columns.values(), strict=True)]
    return f"SELECT {', '.join(items)}, row_number() OVER () AS {relation.order[0].sql} FROM {source}"


def one_step(
    describe: Callable[[str], Sequence[user_query.ResultColumn]], root: Plan, tables: Mapping[Plan, Table]
) -> str:
    """The query that the compiler writes for `root`, from `tables` on, less what only a machine needs."""
    compiler, masked = Compiler(describe, readable_names=True), MaskedSql()
    for plan, table in tables.items():
        compiler.bind_as_table(plan, table.schema)
    own_plans = list(walk(root, done=tables, deep=True))
    read = {root, *(each for plan in own_plans for each in (*plan.inputs, getattr(plan, "computed_from", None)))}
    relations = {plan: compiler.bind(plan) for plan in [*(each for each in tables if each in read), *own_plans]}

    steps = {}
    for plan, relation in relations.items():
        body = relation.body
        if plan in tables:
            body = _read(relation, tables[plan])
        elif isinstance(plan, Scan) and plan.computed_from:
            source = relations[plan.computed_from]
            order = source.name if source.for_numbering == source.name else f"(FROM {source.for_numbering})"
            body = _numbered(relation, (column.sql for column in source.columns.values()), order)
        steps[relation.name] = without_noise(masked.mask(body))
    result = relations[root]
    items = user_query.input_select_list("the result", result.schema, {n: c.sql for n, c in result.columns.items()})
    steps[""] = without_noise(masked.mask(f"SELECT {items} FROM {result.ordered}"))

    _drop_unused_numbering(steps, [each.order[0].sql for each in relations.values() if each.is_numbered])
    _merge_last_step(steps, result)
    _restore_names(steps, relations.values(), result, masked)
    _skip_plain_reads(steps, [relations[plan].name for plan in tables if plan in read and tables[plan].is_typed])
    _skip_plain_selects(steps)
    *earlier, last = steps.items()
    parts = [f"{name} AS (\n{lay_out(body, 1)}\n)" for name, body in earlier]
    query = f"WITH {', '.join(parts)}\n" * bool(parts) + lay_out(last[1])
    numbers = {name: f"step_{number}" for number, (name, _) in enumerate(earlier, start=1)}
    note = "-- The step's checks are not part of this query.\n" * any(isinstance(each, Guarded) for each in own_plans)
    return note + masked.unmask(_renamed(query, numbers)) + ";\n"


def _renamed(sql: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), sql)


def _drop_unused_numbering(steps: dict[str, str], ordinals: list[str]) -> None:
    """A row's number that is only handed on from step to step is left out."""
    for ordinal in ordinals:
        handed_on = rf", (row_number\(\) OVER \(\) AS )?{ordinal}(?= FROM )"
        without = {name: re.sub(handed_on, "", body) for name, body in steps.items()}
        if not any(re.search(rf"\b{ordinal}\b", body) for body in without.values()):
            steps.update(without)


def _merge_last_step(steps: dict[str, str], result: Relation) -> None:
    """The final SELECT is left out if it only names and orders the columns of the step before it."""
    items, _, source = steps[""].removeprefix("SELECT ").partition(" FROM ")
    names = dict(re.findall(r"(?:^|(?<=, ))(\w+) AS (\S+?)(?:,|$)", items))
    body, order = steps[result.name], source.removeprefix(result.name)
    selected, *clauses = split_outside_brackets(body, r" (?=FROM |ORDER BY |UNION )")
    own_items = split_outside_brackets(selected.removeprefix("SELECT "), ", ")
    if own_items == ["*"] and len(clauses) == 1 and not order:
        steps[""] = f"SELECT {items} {clauses[0]}"
        del steps[result.name]
    has_same_columns = len(names) == len(result.columns) and [each.split()[-1] for each in own_items] == list(names)
    can_be_ordered = " LIMIT " not in body and all(key.sql in names for key in result.order)
    if has_same_columns and len(clauses) == 1 and (can_be_ordered or not order):
        aliased = (
            f"{item.removesuffix(f' AS {name}')} AS {names[name]}" for item, name in zip(own_items, names, strict=True)
        )
        steps[""] = f"SELECT {', '.join(aliased)} {clauses[0]}{_renamed(order, names)}"
        del steps[result.name]


def _restore_names(steps: dict[str, str], relations: Iterable[Relation], result: Relation, masked: MaskedSql) -> None:
    """A column gets its own name back, unless the query has that word already. Then it gets a small number too."""
    columns = {column.sql: name for relation in relations for name, column in relation.columns.items()}
    # A quoted name cannot clash with a keyword, which is in capitals, or with a function.
    taken = {word for body in steps.values() for word in re.findall(r"\b[a-z_][a-z\d_]*\b(?!\()", body)}
    # In the final ORDER BY a name means the result's column, and not an earlier one that had the same name.
    sorted_by = {key.sql for key in result.order if not result.in_order}
    sorted_by -= {column.sql for column in result.columns.values()}
    uses, names = Counter[str](), {}
    for generated, name in columns.items():
        uses[name.lower()] += 1
        wanted = name if uses[name.lower()] == 1 else f"{name}_{uses[name.lower()]}"
        is_hidden = generated in sorted_by and wanted.lower() in map(str.lower, result.columns)
        if wanted.lower() not in taken and not is_hidden:
            taken.add(wanted.lower())
            names[generated] = masked.mask(identifier(wanted))
    for step, body in steps.items():
        steps[step] = re.sub(r"(SELECT |, )((?:\w+\.)?(\S+)) AS \3(?=,| FROM )", r"\1\2", _renamed(body, names))


def _skip_plain_reads(steps: dict[str, str], reads: list[str]) -> None:
    """A step that takes a table's columns as they are is replaced by that table."""
    for name in (each for each in reads if each in steps):
        items, _, table = steps[name].removeprefix("SELECT ").rpartition(" FROM ")
        changed = [item for item in items.split(", ") if " " in item]
        if not changed:
            del steps[name]
            steps.update({other: _renamed(body, {name: table}) for other, body in steps.items()})
        elif len(changed) == 1 and changed[0].startswith("row_number()"):
            steps[name] = f"SELECT *, {changed[0]} FROM {table}"


def _skip_plain_selects(steps: dict[str, str]) -> None:
    """A step that only hands on some columns of another is left out, unless a later `*` would then take more of them."""
    for name in list(steps)[:-1]:
        found = re.fullmatch(r"SELECT ((?:\S+, )*\S+) FROM (\w+)", steps[name])
        readers = [body for body in steps.values() if re.search(rf"\b{name}\b", body)]
        is_read_whole = any(" *" in body or ".*" in body for body in readers)
        if found and "(" not in found[1] and (found[1] == "*" or not is_read_whole):
            del steps[name]
            steps.update({other: _renamed(body, {name: found[2]}) for other, body in steps.items()})
