"""Plans to relations, and relations to one statement."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from weakref import WeakKeyDictionary

from lite import dtypes
from lite.errors import DuplicateColumnError, SettingsError, UnsupportedError
from lite.plan import relations as plans
from lite.plan.expressions import Col, Expression, output_name
from lite.plan.relations import Origin, Plan, walk
from lite.sql import user_query
from lite.sql.relation import Column, OrderKey, Relation, select_list
from lite.sql.scope import Scope, is_per_row
from lite.sql.terms import Term, as_keys
from lite.sql.types import null_of, sql_type

# What the rows of an origin are called: its columns by position, and a number that rises in row order.
ORDINAL = "n"
# Marked, so that it can be told from a row_number() that a user wrote.
NUMBERING = "row_number(/* lite:ordinal */) OVER ()"
NOT_LOADED = "lite:column not loaded"


def held_name(position: int) -> str:
    return f"c{position}"


class Compiler:
    """Binds each step once. It is good for as long as the types of the origins stay as they are."""

    def __init__(self, describe: Callable[[str], Sequence[user_query.ResultColumn]]) -> None:
        self._describe = describe
        self._bound: WeakKeyDictionary[Plan, Relation] = WeakKeyDictionary()
        self._numbers = count()

    def bind(self, root: Plan) -> Relation:
        for plan in walk(root, done=self._bound):
            self._bound[plan] = self._bind_step(plan, *(self._bound[source] for source in plan.inputs))
        return self._bound[root]

    def statement(self, root: Plan, select: str, rows: Mapping[Origin, tuple[str, Iterable[str]]]) -> str:
        """`select`, after the steps of `root`. `rows` has for each origin its SQL and the columns that this holds."""
        steps = []
        for plan in walk(root):
            relation = self._bound[plan]
            body = _scan_body(relation, *rows[plan.origin]) if isinstance(plan, plans.Scan) else relation.body
            # Materializing would keep every column, and would lose the order of rows.
            steps.append(f"{relation.name} AS {'NOT MATERIALIZED ' if relation.in_order else ''}({body})")
        return "WITH " + ",\n".join(steps) + "\n" + select

    def _fresh(self, prefix: str = "v") -> str:
        return f"{prefix}{next(self._numbers)}"

    def _relation(self, body: str, columns: dict[str, Column], order: Iterable[OrderKey], in_order: bool) -> Relation:
        return Relation(self._fresh("r"), body, columns, tuple(order), in_order)

    def _bind_step(self, plan: Plan, *inputs: Relation) -> Relation:
        match plan:
            case plans.Scan(origin=origin):
                columns = {name: Column(self._fresh(), dtype) for name, dtype in origin.schema.items()}
                return self._relation("", columns, [OrderKey(self._fresh())], in_order=True)
            case plans.Select(columns=()):
                raise SettingsError("A table needs at least one column.")
            case plans.Select(columns=expressions) if not any(map(is_per_row, expressions)):
                return self._group(inputs[0], (), expressions, maintain_order=False)
            case plans.Select(columns=expressions):
                return self._project(inputs[0], {}, expressions)
            case plans.WithColumns(columns=expressions):
                return self._project(inputs[0], inputs[0].columns, expressions)
            case plans.Filter(predicate=predicate):
                return self._filter(inputs[0], predicate)
            case plans.Sort(keys=keys):
                return self._sort(inputs[0], keys)
            case plans.Slice(offset=offset, length=length):
                body = (
                    f"SELECT * FROM {inputs[0].ordered}{'' if length is None else f' LIMIT {length}'} OFFSET {offset}"
                )
                return self._relation(body, inputs[0].columns, inputs[0].order, in_order=True)
            case plans.GroupBy():
                return self._group(inputs[0], plan.keys, plan.aggregations, plan.maintain_order)
            case plans.Join():
                return self._join(plan, *inputs)
            case plans.Query():
                return self._query(plan, inputs)
        raise TypeError(plan)

    def _name_terms(self, terms: Iterable[Term], columns: dict[str, Column]) -> list[str]:
        """Add the terms to `columns`, and return their select items."""
        items = []
        for term in terms:
            if term.name in columns:
                raise DuplicateColumnError(f'Two columns would be named "{term.name}". Rename one of them.')
            if not term.name:
                raise SettingsError("A column needs a name.")
            columns[term.name] = Column(self._fresh(), term.dtype)
            sql = null_of(term.dtype) if term.dtype == dtypes.Null else term.sql
            items.append(f"{sql} AS {columns[term.name].sql}")
        return items

    def _project(self, source: Relation, kept: dict[str, Column], expressions: Sequence[Expression]) -> Relation:
        scope = Scope(source)
        added: dict[str, Column] = {}
        items = self._name_terms(map(scope.term, expressions), added)
        items += [column.sql for name, column in kept.items() if name not in added]
        body = f"SELECT {select_list([*items, *(key.sql for key in source.order)])} FROM {source.name}"
        return self._relation(body, kept | added, source.order, source.in_order and not scope.has_window)

    def _filter(self, source: Relation, predicate: Expression) -> Relation:
        scope = Scope(source)
        term = scope.term(predicate)
        term.require(term.dtype == dtypes.Boolean, "A filter", "true or false")
        body = f"SELECT * FROM {source.name} {'QUALIFY' if scope.has_window else 'WHERE'} {term.sql}"
        return self._relation(body, source.columns, source.order, source.in_order and not scope.has_window)

    def _sort(self, source: Relation, keys: Sequence[plans.SortKey]) -> Relation:
        items, order = ["*"], []
        for key in keys:
            sql = Scope(source).term(key.by).sql
            if not isinstance(key.by, Col):
                items.append(f"{sql} AS {(sql := self._fresh())}")
            order.append(OrderKey(sql, key.descending, key.nulls_last))
        body = f"SELECT {', '.join(items)} FROM {source.name}"
        return self._relation(body, source.columns, [*order, *source.order], in_order=False)

    def _group(
        self, source: Relation, keys: Sequence[Expression], aggregations: Sequence[Expression], maintain_order: bool
    ) -> Relation:
        columns: dict[str, Column] = {}
        items = self._name_terms(map(Scope(source).term, keys), columns)
        order = [OrderKey(column.sql) for column in columns.values()]
        terms = list(map(Scope(source, grouped=True).term, aggregations))
        if loose := next(filter(is_per_row, aggregations), None):
            raise UnsupportedError(f'"{output_name(loose)}" needs an aggregation, such as sum() or first().')
        items += self._name_terms(terms, columns)
        rows = source.name
        if keys and maintain_order:
            order = [OrderKey(self._fresh())]
            items.append(f"min(place) AS {order[0].sql}")
            rows = f"(SELECT *, row_number() OVER ({source.order_by}) AS place FROM {source.name})"
        groups = ", ".join(str(position + 1) for position in range(len(keys))) or "()"
        return self._relation(f"SELECT {', '.join(items)} FROM {rows} GROUP BY {groups}", columns, order, False)

    def _join(self, plan: plans.Join, left: Relation, right: Relation) -> Relation:
        def side(alias: str, relation: Relation, name: str, new_name: str | None = None) -> Term:
            column = relation.column(name)
            return Term(f"{alias}.{column.sql}", column.dtype, new_name or name)

        pairs = (as_keys(side("a", left, a), side("b", right, b)) for a, b in plan.on)
        condition = " AND ".join(" = ".join(pair) for pair in pairs) or "TRUE"
        kind = "INNER" if plan.how == "cross" else plan.how.upper()
        rows = f"{left.name} a {kind} JOIN {right.name} b ON {condition}"
        if plan.how in ("semi", "anti"):
            return self._relation(f"SELECT a.* FROM {rows}", left.columns, left.order, in_order=False)

        # As in Polars, the key that can only repeat the other side's is left out.
        left_out = {a for a, _ in plan.on if plan.how == "right"}
        right_out = {b for _, b in plan.on if plan.how in ("inner", "left")}
        terms = [side("a", left, name) for name in left.columns if name not in left_out]
        taken = {term.name for term in terms}
        for name in right.columns:
            if name not in right_out:
                terms.append(side("b", right, name, name + plan.suffix if name in taken else name))
        columns: dict[str, Column] = {}
        items = self._name_terms(terms, columns)

        order = []
        for alias, relation in [("b", right), ("a", left)] if plan.how == "right" else [("a", left), ("b", right)]:
            for key in relation.order:
                unmatched_last = plan.how == "full" and relation.in_order and len(relation.order) == 1
                order.append(OrderKey(self._fresh(), key.descending, key.nulls_last or unmatched_last))
                items.append(f"{alias}.{key.sql} AS {order[-1].sql}")
        return self._relation(f"SELECT {', '.join(items)} FROM {rows}", columns, order, in_order=False)

    def _query(self, plan: plans.Query, inputs: Sequence[Relation]) -> Relation:
        text = plan.text
        named = dict(zip(plan.names, inputs, strict=True))
        # Described over empty inputs, the query cannot depend on any name of ours.
        empty = {name: f"SELECT {user_query.offered_columns(name, source.schema)}" for name, source in named.items()}
        results = self._describe(user_query.over_inputs(empty, "*", text))

        tables = {}
        for name, source in named.items():
            held = {column: source.columns[column].sql for column in source.columns}
            tables[name] = f"SELECT {user_query.offered_columns(name, source.schema, held)} FROM {source.ordered}"
        schemas = [source.schema for source in inputs]
        columns: dict[str, Column] = {}
        taken = (
            Term(*user_query.taken_column(held_name(position), result, schemas), result.name)
            for position, result in enumerate(results)
        )
        ordinal = self._fresh()
        select = ", ".join([*self._name_terms(taken, columns), f"{NUMBERING} AS {ordinal}"])
        alias = f"q({', '.join(map(held_name, range(len(results))))})"
        return self._relation(user_query.over_inputs(tables, select, text, alias), columns, [OrderKey(ordinal)], True)


def _scan_body(relation: Relation, rows: str, loaded: Iterable[str]) -> str:
    def absent(column: Column) -> str:
        # The optimizer drops it. Were it ever read after all, that must not pass for a null.
        return f"CAST(error('{NOT_LOADED}') AS {sql_type(column.dtype)})"

    present = set(loaded)
    items = [
        f"{held_name(position) if name in present else absent(column)} AS {column.sql}"
        for position, (name, column) in enumerate(relation.columns.items())
    ]
    return f"SELECT {', '.join(items)}, {ORDINAL} AS {relation.order[0].sql} FROM ({rows})"
