"""Binds the steps that have several inputs: joins and unions."""

from collections.abc import Sequence

from msgspec.structs import replace

from lite import dtypes
from lite.errors import DuplicateColumnError, SchemaError
from lite.notices import format_names
from lite.plan import relations as plans
from lite.sql.relation import Column, Lineage, OrderKey, Relation
from lite.sql.steps import Names, numbered_rows
from lite.sql.terms import Term, as_keys, unify, without_loss


def join(names: Names, plan: plans.Join, left: Relation, right: Relation) -> Relation:
    def side(alias: str, relation: Relation, name: str) -> Term:
        column = relation.column(name)
        return Term(f"{alias}.{column.sql}", column.dtype, name)

    pairs = [(side("a", left, a), side("b", right, b)) for a, b in plan.on]
    operators = ["IS NOT DISTINCT FROM" if plan.nulls_equal else "="] * len(pairs)
    operators[-1:] = [plan.as_of] if plan.as_of else operators[-1:]
    condition = " AND ".join(f" {op} ".join(as_keys(*pair)) for op, pair in zip(operators, pairs, strict=True))
    kind = "INNER" if plan.how == "cross" else "ASOF " * bool(plan.as_of) + plan.how.upper()
    tables = {"a": left.name, "b": right.name}

    def rows() -> str:
        return f"{tables['a']} a {kind} JOIN {tables['b']} b ON {condition or 'TRUE'}"

    if plan.how in ("semi", "anti"):
        return names.with_order_of(left, f"SELECT a.* FROM {rows()}", left.columns, in_order=False)

    # As in Polars, a key column that would only repeat the other side's is left out.
    merged = pairs if (plan.how != "full" if plan.coalesce is None else plan.coalesce) else []
    terms = {name: side("a", left, name) for name in left.columns}
    lineage: dict[str, Lineage] = {name: ((0, name),) for name in left.columns}
    for a, b in merged:
        if plan.how == "right":
            terms.pop(a.name, None)
        elif plan.how == "full":
            both, dtype = unify(a, b, action="join on")
            terms[a.name] = Term(f"coalesce({', '.join(both)})", dtype, a.name)
            lineage[a.name] += ((1, b.name),)
    left_out = {b.name for _, b in merged if plan.how != "right"}
    for name in (name for name in right.columns if name not in left_out):
        free = name if name not in terms else free_name(name, plan.suffix, [*terms, *right.columns])
        terms[free] = Term(side("b", right, name).sql, right.columns[name].dtype, free)
        lineage[free] = ((1, name),)
    columns: dict[str, Column] = {}
    items = names.select_items(terms.values(), columns, (lineage[name] for name in terms))

    order = []
    leading = plan.leading or ("right" if plan.how == "right" else "left")
    sides = [("a", left), ("b", right)][:: 1 if leading == "left" else -1]
    if plan.how in ("left", "right", "full") and plan.how != leading:
        # Rows with no match on the leading side come last. Its keys may be null, so a marker column identifies them.
        first, marker = sides[0][0], names.fresh()
        tables[first] = f"(SELECT *, TRUE AS {marker} FROM {tables[first]})"
        order.append(OrderKey(marker, nulls_last=True))
        items.append(f"{first}.{marker}")
    for alias, relation in sides:
        for key in relation.order:
            order.append(OrderKey(names.fresh(), key.descending, key.nulls_last))
            items.append(f"{alias}.{key.sql} AS {order[-1].sql}")
    return names.relation(f"SELECT {', '.join(items)} FROM {rows()}", columns, order, in_order=False)


def free_name(name: str, suffix: str, taken: Sequence[str]) -> str:
    """Add the suffix to a name until it is not in use."""
    while name in taken:
        if not suffix:
            raise DuplicateColumnError(f'Both tables have a column "{name}". Give a suffix, or rename one.')
        name += suffix
    return name


def concat(names: Names, plan: plans.Concat, parts: Sequence[Relation]) -> Relation:
    all_names = list(dict.fromkeys(name for part in parts for name in part.columns))
    for number, part in enumerate(parts, start=1):
        if not plan.diagonal and list(part.columns) != list(parts[0].columns):
            raise SchemaError(
                f"Table {number} has the columns {format_names(part.columns)}, but table 1 has {format_names(parts[0].columns)}."
            )
    columns: dict[str, Column] = {}
    values = []
    for name in all_names:
        inputs = (part.columns.get(name, Column("NULL", dtypes.Null)) for part in parts)
        terms = [Term(column.sql, column.dtype, name) for column in inputs]
        if not plan.relaxed and len(kinds := {term.dtype for term in terms} - {dtypes.Null}) > 1:
            raise SchemaError(f'Column "{name}" is {" and ".join(sorted(map(str, kinds)))}. Give it one type first.')
        _, dtype = unify(*terms, action="stack", or_text=True)
        values.append([without_loss(term, dtype) for term in terms])
        lineage = tuple((position, name) for position, part in enumerate(parts) if name in part.columns)
        columns[name] = Column(names.fresh(name), dtype, lineage)

    order = [OrderKey(names.fresh()), OrderKey(names.fresh())]
    selects = []
    for number, part in enumerate(parts):
        rows, ordinal = numbered_rows(part)
        items = [f"{each[number]} AS {column.sql}" for each, column in zip(values, columns.values(), strict=True)]
        selects.append(
            f"SELECT {', '.join(items)}, {number} AS {order[0].sql}, {ordinal} AS {order[1].sql} FROM {rows}"
        )
    in_order = all(part.in_order or not part.is_numbered for part in parts)
    return replace(names.relation(" UNION ALL ".join(selects), columns, order, in_order), is_stacked=True)
