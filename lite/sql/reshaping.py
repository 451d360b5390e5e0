"""Binds the steps that have one input."""

from collections.abc import Sequence

from msgspec.structs import replace

from lite import dtypes
from lite.errors import SettingsError, UnsupportedError
from lite.plan import relations as plans
from lite.plan.expressions import Col, Expression, Filtered, Sorted, SortKey, output_name, parts_of
from lite.sql.functions.nested import items_of
from lite.sql.functions.rules import typed_argument
from lite.sql.relation import Column, OrderKey, Relation, select_list
from lite.sql.scope import is_per_row
from lite.sql.steps import Names, lineage_of, numbered_rows
from lite.sql.terms import Term
from lite.sql.text import failure, string
from lite.sql.types import sort_key


def _with_order_keys(source: Relation, *items: str) -> str:
    return select_list([*items, *(key.sql for key in source.order)])


def select(names: Names, source: Relation, expressions: Sequence[Expression]) -> Relation:
    if not any(map(is_per_row, expressions)):
        return group(names, source, (), expressions, maintain_order=False)
    if any(isinstance(part, Filtered | Sorted) for each in expressions for part in parts_of(each)):
        # If all the columns are filtered and sorted in the same way, that can be done to the table as a whole.
        scope = names.scope(source)
        values = [scope.plain(scope.value(each)) for each in expressions]
        (only, order), *others = {
            (v.only, v.order) for v, each in zip(values, expressions, strict=True) if is_per_row(each)
        }
        if not others and (only or order):
            columns: dict[str, Column] = {}
            order = order or source.order
            items = names.select_items((value.guarded for value in values), columns, map(lineage_of, expressions))
            items += [key.sql for key in order]
            body = f"SELECT {select_list(items)} FROM {scope.rows} WHERE {only or 'TRUE'}"
            return names.relation(body, columns, order, False)
    return project(names, source, {}, expressions)


def project(names: Names, source: Relation, kept: dict[str, Column], expressions: Sequence[Expression]) -> Relation:
    scope = names.scope(source)
    added: dict[str, Column] = {}
    items = names.select_items(map(scope.term, expressions), added, map(lineage_of, expressions))
    items += [column.sql for name, column in kept.items() if name not in added]
    return names.with_order_of(
        source, f"SELECT {_with_order_keys(source, *items)} FROM {scope.rows}", kept | added, not scope.has_window
    )


def keep_rows(names: Names, source: Relation, predicates: Sequence[Expression]) -> Relation:
    scope = names.scope(source)
    tests = [scope.plain_term(predicate) for predicate in predicates]
    condition = " AND ".join(typed_argument(test, dtypes.Boolean, "A filter") for test in tests) or "TRUE"
    items = (
        "*" if scope.rows == source.name else _with_order_keys(source, *(each.sql for each in source.columns.values()))
    )
    return names.with_order_of(
        source, f"SELECT {items} FROM {scope.rows} WHERE {condition}", source.columns, not scope.has_window
    )


def sort(names: Names, source: Relation, keys: Sequence[SortKey]) -> Relation:
    scope = names.scope(source)
    items, order = [column.sql for column in source.columns.values()], []
    for key in keys:
        term = scope.term(key.by)
        sql = sort_key(term.sql, term.dtype)
        name = sql if isinstance(key.by, Col) and sql == term.sql else names.fresh()
        if name != sql:
            items.append(f"{sql} AS {name}")
        order.append(OrderKey(name, key.descending, key.nulls_last))
    # A repeated key cannot break any more ties, so it is left out.
    order += [key for key in source.order if all(key.sql != earlier.sql for earlier in order)]
    return names.relation(f"SELECT {_with_order_keys(source, *items)} FROM {scope.rows}", source.columns, order, False)


def group(
    names: Names, source: Relation, keys: Sequence[Expression], aggregations: Sequence[Expression], maintain_order: bool
) -> Relation:
    if not keys and not aggregations:
        raise SettingsError("A table needs at least one column.")
    if keys and maintain_order and not source.is_numbered:
        rows, ordinal = numbered_rows(source)
        source = Relation(rows, "", source.columns, (OrderKey(ordinal),), True)
    scope = names.scope(source)
    columns: dict[str, Column] = {}
    items = names.select_items(scope.group_by(keys), columns, map(lineage_of, keys))
    order = [OrderKey(column.sql) for column in columns.values()]
    items += names.select_items(map(scope.aggregated, aggregations), columns)
    if keys and maintain_order:
        order = [OrderKey(names.fresh())]
        items.append(f"min({source.order[0].sql}) AS {order[0].sql}")
    groups = ", ".join(str(position + 1) for position in range(len(keys))) or "()"
    return names.relation(f"SELECT {', '.join(items)} FROM {scope.rows} GROUP BY {groups}", columns, order, False)


def distinct(names: Names, source: Relation, keys: Sequence[Expression], last: bool, can_reread: bool) -> Relation:
    if not keys:
        raise SettingsError("unique needs at least one column.")
    rows, ordinal = numbered_rows(source)
    grouped = [source.column(output_name(key)).sql for key in keys]
    extreme = "max" if last else "min"
    if can_reread and len(grouped) < len(source.columns):
        # Finding the rows' numbers first is three times as fast as carrying their values through the grouping.
        numbers = f"SELECT {extreme}({ordinal}) FROM {rows} GROUP BY {', '.join(grouped)}"
        body = f"SELECT * FROM {rows} WHERE {ordinal} IN ({numbers})"
        return names.with_order_of(source, body, source.columns, in_order=False)
    columns = {name: Column(names.fresh(name), column.dtype, ((0, name),)) for name, column in source.columns.items()}
    items = [
        f"{old.sql if old.sql in grouped else f'arg_{extreme}_null({old.sql}, {ordinal})'} AS {columns[name].sql}"
        for name, old in source.columns.items()
    ]
    place = names.fresh()
    body = f"SELECT {', '.join(items)}, {extreme}({ordinal}) AS {place} FROM {rows} GROUP BY {', '.join(grouped)}"
    return Relation(names.fresh("step"), body, columns, (OrderKey(place),), in_order=False, is_numbered=True)


def row_index(names: Names, source: Relation, plan: plans.RowIndex) -> Relation:
    columns: dict[str, Column] = {}
    ordinal = names.fresh()
    number = Term(f"CAST({ordinal} - 1 + {int(plan.offset)} AS UINTEGER)", dtypes.UInt32, plan.name)
    kept = (Term(column.sql, column.dtype, name) for name, column in source.columns.items())
    lineage = [(), *(((0, name),) for name in source.columns)]
    items = ", ".join([*names.select_items([number, *kept], columns, lineage), ordinal])
    rows = f"SELECT *, row_number() OVER () AS {ordinal} FROM (FROM {source.for_numbering})"
    return names.numbered(f"SELECT {items} FROM ({rows})", columns, ordinal)


def explode(names: Names, source: Relation, plan: plans.Explode, wanted: Sequence[Expression]) -> Relation:
    if not wanted or not all(isinstance(each, Col) for each in wanted):
        raise UnsupportedError("explode takes one or more columns, not expressions.")
    terms = list(map(names.scope(source).term, wanted))
    lists = [items_of(term, "explode") for term in terms]
    length = f"len({lists[0][0]})"
    for term, (other, _) in zip(terms[1:], lists[1:], strict=True):
        length_error = failure("Columns that are exploded together need lists of one length: ", string(term.name), ".")
        length = f"CASE WHEN len({other}) IS DISTINCT FROM len({lists[0][0]}) THEN {length_error} ELSE {length} END"
    # An item beyond a list's end is null, so this count decides how many rows each list gives.
    count = f"coalesce(greatest({length}, {int(plan.empty_as_null)}) + 0 * {length}, {int(plan.keep_nulls)})"
    added: dict[str, Column] = {}
    place = OrderKey(names.fresh())
    # DuckDB unnests one list several times as fast as two, so only the positions are unnested.
    found = (Term(f"{sql}[{place.sql}]", inner, term.name) for term, (sql, inner) in zip(terms, lists, strict=True))
    items = names.select_items(found, added)
    items += [column.sql for name, column in source.columns.items() if name not in added]
    rows = f"SELECT *, unnest(generate_series(1, {count})) AS {place.sql} FROM {source.name}"
    body = f"SELECT {_with_order_keys(source, *items, place.sql)} FROM ({rows})"
    order = (place, *source.order) if plan.by_position else (*source.order, place)
    exploded = names.with_order_of(source, body, source.columns | added, in_order=not plan.by_position)
    return replace(exploded, order=order, is_numbered=False)
