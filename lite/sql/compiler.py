"""Binds plans to relations, and joins the relations into one SQL statement."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from lite.dtypes import Schema
from lite.errors import LiteError, SchemaError
from lite.plan import relations as plans
from lite.plan.expansion import expand, expand_keys, selectors_in
from lite.plan.expressions import Expression, output_name
from lite.plan.relations import Origin, Plan, walk
from lite.sql import combining, reshaping, user_query
from lite.sql.query_repeatable import with_exact_sums, with_sorted_groups
from lite.sql.query_zones import with_zones
from lite.sql.relation import Column, Relation
from lite.sql.steps import NUMBERING, Names
from lite.sql.system_tables import refuse_system_tables
from lite.sql.terms import Term
from lite.sql.types import sql_type

# A source's columns are named by position (see `sql_name`). This extra column is a number that increases in row order.
ORDINAL = "n"
NOT_LOADED = "lite:column not loaded"


def sql_name(position: int) -> str:
    return f"c{position}"


class Compiler:
    """Binds each step once. The engine replaces it when a source's types change."""

    def __init__(
        self, describe: Callable[[str], Sequence[user_query.ResultColumn]], readable_names: bool = False
    ) -> None:
        self._describe = describe
        self._bound: WeakKeyDictionary[Plan, Relation] = WeakKeyDictionary()
        self._names = Names(readable_names)

    def known(self, plan: Plan) -> Relation | None:
        return self._bound.get(plan)

    def bind_as_table(self, plan: Plan, schema: Schema) -> Relation:
        """Binds a plan as a source with these columns, whatever computes it."""
        columns = {name: Column(self._names.fresh(name), dtype) for name, dtype in schema.items()}
        self._bound[plan] = self._names.numbered("", columns, self._names.fresh("row"))
        return self._bound[plan]

    def bind(self, root: Plan) -> Relation:
        for plan in walk(root, done=self._bound):
            inputs = [self._bound[source] for source in plan.inputs]
            chosen = (selector for each in expressions_of(plan) for selector in selectors_in(each))
            by_type = any(each.by_type for each in inputs) or any(each.by_type for each in chosen)
            try:
                relation = self._bind_step(plan, *inputs)
            except LiteError as error:
                error.by_type = by_type or isinstance(error, SchemaError)
                raise
            self._bound[plan] = replace(relation, by_type=True) if by_type else relation
        return self._bound[root]

    def statement(
        self,
        root: Plan,
        select: str,
        rows: Mapping[Origin, tuple[str, Iterable[str]]],
        deep: bool = False,
        apart: Container[Plan] = (),
        others: Sequence[Plan] = (),
    ) -> str:
        """Put the steps of `root` before `select`. `rows` has each source's SQL and the columns that are loaded.

        The steps in `apart` are materialized, so each finishes before the next begins. `select` may read `others` too.
        """
        steps = []
        for plan in dict.fromkeys(step for each in (root, *others) for step in walk(each, deep=deep)):
            relation = self._bound[plan]
            body = _scan_body(relation, *rows[plan.origin]) if isinstance(plan, plans.Scan) else relation.body
            # Materializing would keep every column, and would lose the order of rows.
            how = "NOT MATERIALIZED " if relation.in_order else "MATERIALIZED " * (plan in apart)
            steps.append(f"{relation.name} AS {how}({body})")
        return "WITH " + ",\n".join(steps) + "\n" + select

    def _bind_step(self, plan: Plan, *inputs: Relation) -> Relation:
        names = self._names
        match plan:
            case plans.Scan(origin=origin):
                return self.bind_as_table(plan, origin.schema)
            case plans.Join():
                return combining.join(names, plan, *inputs)
            case plans.Concat():
                return combining.concat(names, plan, inputs)
            case plans.Query():
                return self._query(plan, inputs)
        (source,) = inputs
        schema = source.schema
        match plan:
            case plans.Select(columns=wanted):
                return reshaping.select(names, source, expand(wanted, schema))
            case plans.WithColumns(columns=wanted):
                return reshaping.project(names, source, source.columns, expand(wanted, schema))
            case plans.Filter(predicate=predicate):
                return reshaping.keep_rows(names, source, expand([predicate], schema))
            case plans.Sort(keys=keys):
                return reshaping.sort(names, source, expand_keys(keys, schema))
            case plans.GroupBy():
                groups = expand(plan.keys, schema)
                taken = set(map(output_name, groups))
                others = {name: dtype for name, dtype in schema.items() if name not in taken}
                return reshaping.group(names, source, groups, expand(plan.aggregations, others), plan.maintain_order)
            case plans.Distinct():
                can_reread = source.in_order and all(map(_is_row_wise, walk(plan.inputs[0])))
                return reshaping.distinct(names, source, expand(plan.keys, schema), plan.last, can_reread)
            case plans.RowIndex():
                return reshaping.row_index(names, source, plan)
            case plans.Explode():
                return reshaping.explode(names, source, plan, expand(plan.columns, schema))
            case plans.Slice(offset=offset, length=length):
                body = f"SELECT * FROM {source.ordered}{'' if length is None else f' LIMIT {length}'} OFFSET {offset}"
                return replace(names.with_order_of(source, body, source.columns), in_order=True)
            case plans.Guarded():
                return names.with_order_of(source, f"SELECT * FROM {source.name}", source.columns)
        raise TypeError(plan)

    def _query(self, plan: plans.Query, inputs: Sequence[Relation]) -> Relation:
        refuse_system_tables(plan.text, plan.names)
        named = dict(zip(plan.names, inputs, strict=True))
        schemas = {name: source.schema for name, source in named.items()}
        results = with_zones(plan.text, schemas, partial(self._results, plan.text))
        text = self._repeatable(plan.text, schemas)

        tables = {}
        for name, source in named.items():
            sql_names = {column: source.columns[column].sql for column in source.columns}
            tables[name] = (
                f"SELECT {user_query.input_select_list(name, source.schema, sql_names)} FROM {source.for_numbering}"
            )
        columns: dict[str, Column] = {}
        terms = (
            Term(*user_query.convert_result_column(sql_name(position), result), result.name)
            for position, result in enumerate(results)
        )
        ordinal = self._names.fresh("row")
        select = ", ".join([*self._names.select_items(terms, columns), f"{NUMBERING} AS {ordinal}"])
        alias = f"q({', '.join(map(sql_name, range(len(results))))})"
        return self._names.numbered(user_query.query_over_inputs(tables, select, text, alias), columns, ordinal)

    def _results(self, query: str, inputs: Mapping[str, Schema]) -> Sequence[user_query.ResultColumn]:
        # The query is described over empty inputs, so that it cannot depend on our generated names.
        empty = {name: f"SELECT {user_query.input_select_list(name, schema)}" for name, schema in inputs.items()}
        return self._describe(user_query.query_over_inputs(empty, "*", query))

    def _repeatable(self, query: str, inputs: Mapping[str, Schema]) -> str:
        """Rewrite a query to give the same result in each run, except where DuckDB rejects that, as in PIVOT's USING."""
        if user_query.is_volatile(query):
            return query
        types = [result.declared for result in self._results(query, inputs)]
        for rewrite in (with_sorted_groups, with_exact_sums):
            with suppress(LiteError):
                rewritten = rewrite(query)
                if [result.declared for result in self._results(rewritten, inputs)] == types:
                    query = rewritten
        return query


def expressions_of(plan: Plan) -> Sequence[Expression]:
    match plan:
        case plans.Select(columns=wanted) | plans.WithColumns(columns=wanted) | plans.Explode(columns=wanted):
            return wanted
        case plans.Filter(predicate=predicate):
            return [predicate]
        case plans.Sort(keys=keys):
            return [key.by for key in keys]
        case plans.GroupBy():
            return [*plan.keys, *plan.aggregations]
        case plans.Distinct():
            return plan.keys
    return ()


def _is_row_wise(plan: Plan) -> bool:
    """Such a step is cheap to compute twice, and gives its rows the same numbers each time."""
    is_read = isinstance(plan, plans.Scan) and not plan.computed_from
    return is_read or isinstance(plan, plans.Select | plans.WithColumns | plans.Filter | plans.Guarded)


def _scan_body(relation: Relation, rows: str, loaded: Iterable[str]) -> str:
    def absent(column: Column) -> str:
        # The optimizer removes this unused column. If it were ever read, an error is safer than a null.
        return f"CAST(error('{NOT_LOADED}') AS {sql_type(column.dtype)})"

    present = set(loaded)
    items = [
        f"{sql_name(position) if name in present else absent(column)} AS {column.sql}"
        for position, (name, column) in enumerate(relation.columns.items())
    ]
    return f"SELECT {', '.join(items)}, {ORDINAL} AS {relation.order[0].sql} FROM ({rows})"
