"""Restates a SQL step's query as calls on frames, which a script can then print.

Polars has SQL too, but its dialect differs from DuckDB's in division, rounding, nulls and order. So only a plain
SELECT is taken, with DuckDB's meanings, and only if it then gives the rows that DuckDB gives.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import named
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import Engine
from lite.errors import LiteError
from lite.flow.polars.code import NotInPolarsError
from lite.flow.polars.query_expressions import Column, ExpressionParser
from lite.plan.expansion import with_parts
from lite.plan.expressions import Call, Col, Expression, parts_of
from lite.plan.relations import Query
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.combining import free_name

_AFTER_TABLE = {"where", "group", "having", "order", "limit", "offset", "join", "inner", "left", "cross", "on", "using"}
_AFTER_TABLE |= {
    "union",
    "right",
    "full",
    "natural",
    "semi",
    "anti",
    "asof",
    "qualify",
    "window",
    "except",
    "intersect",
}


class _Table(NamedTuple):
    frame: LazyFrame
    columns: list[Column]


def _has_aggregate(expr: Expr) -> bool:
    return any(isinstance(part, Call) and part.function in AGGREGATIONS for part in parts_of(expr.tree))


class _Parser(ExpressionParser):
    def __init__(self, text: str, tables: Mapping[str, LazyFrame]) -> None:
        super().__init__(text)
        self._tables = dict(tables)

    def _listed(self, item: Callable[[], Any]) -> list[Any]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def query(self) -> LazyFrame:
        if self.accept("with"):
            self._listed(self._common_table)
        self.expect("select")
        is_distinct, start = self.accept("distinct"), self.position
        # The list of columns can be read only once the tables are known.
        self.skip_to("from")
        if self.accept("from"):
            frame, columns = self._joined()
        else:
            frame, columns = LazyFrame({TEMP_PREFIX: [0]}), []
        self.use(frame, columns)
        frame = frame.filter(self.expression()) if self.accept("where") else frame
        rest, self.position = self.position, start
        items = [item for listed in self._listed(self._select_item) for item in listed]
        self.position = rest
        return self._limited(self._result(frame, items, is_distinct))

    def _common_table(self) -> None:
        name = self.name().lower()
        self.expect("as")
        self.expect("(")
        self._tables[name] = self.query()
        self.expect(")")

    def _table(self) -> _Table:
        if self.accept("("):
            frame, name = self.query(), ""
            self.expect(")")
        else:
            name = self.name().lower()
            while self.accept("."):
                name = self.name().lower()
            found = [each for key, each in self._tables.items() if key.lower().rpartition(".")[2].strip('"') == name]
            frame = found[0] if len(found) == 1 else self.fail()
        if self.accept("as") or (self.next.name and self.next.key not in _AFTER_TABLE):
            name = self.name().lower()
        return _Table(frame, [Column(name, each, each) for each in frame.columns])

    def _joined(self) -> _Table:
        frame, columns = self._table()
        while self.next.key in ("join", "inner", "left", "cross"):
            how: Any = next((kind for kind in ("inner", "left", "cross") if self.accept(kind)), "inner")
            self.accept("outer")
            self.expect("join")
            right, added = self._table()
            taken = [*frame.columns, *right.columns]
            added = [
                each._replace(own=free_name(each.own, "_1", taken)) if each.own in frame.columns else each
                for each in added
            ]
            right = right.rename({each.name: each.own for each in added})
            keys, hidden = self._join_keys(how, frame, right, columns, added)
            on: dict[str, Any] = {"left_on": [named(a) for a, _ in keys], "right_on": [named(b) for _, b in keys]}
            frame = frame.join(right, how=how, **({**on, "coalesce": False} if keys else {}))
            columns = [*columns, *(each._replace(is_hidden=each.own in hidden) for each in added)]
        return _Table(frame, columns)

    def _join_keys(
        self, how: str, left: LazyFrame, right: LazyFrame, before: list[Column], added: list[Column]
    ) -> tuple[list[tuple[str, str]], list[str]]:
        """The pairs of equal columns, and the right ones that USING leaves out of `*`."""
        if how == "cross":
            return [], []
        if self.accept("using"):
            self.expect("(")
            names = self._listed(self.name)
            self.expect(")")
            pairs = [(self.find(name, columns=before), self.find(name, columns=added)) for name in names]
            return pairs, [b for _, b in pairs]
        self.expect("on")
        self.use(left.join(right, how="cross"), [*before, *added])
        pending, pairs = [self.expression().tree], []
        while pending:
            match pending.pop(0):
                case Call("and", parts):
                    pending += parts
                case Call("eq", (Col(a), Col(b))) if (a in right.columns) != (b in right.columns):
                    pairs.append((b, a) if a in right.columns else (a, b))
                case _:
                    raise NotInPolarsError("Its query joins on more than equal columns. Use a Join step.")
        return pairs, []

    def _select_item(self) -> list[tuple[str, Expr]]:
        table = self.next.name if [self.key_at(1), self.key_at(2)] == [".", "*"] else None
        self.position += 2 * bool(table)
        if self.accept("*"):
            shown = (each for each in self.columns if (each.table == table if table else not each.is_hidden))
            return [(each.name, named(each.own)) for each in shown]
        value = self.expression()
        if self.accept("as") or (self.next.name and self.next.key not in ("from", *_AFTER_TABLE)):
            return [(self.name(), value)]
        own = value.tree.name if isinstance(value.tree, Col) else None
        return [(next((each.name for each in self.columns if each.own == own), "value"), value)]

    def _key(self, items: list[tuple[str, Expr]], prefers_alias: bool) -> Expr:
        """In GROUP BY and ORDER BY, a number or a name may stand for one of the selected columns."""
        token = self.next
        if self.key_at(1) not in (".", "(", "+", "-", "*", "/", "%", "|", ":"):
            is_column = any(each.name.lower() == token.name for each in self.columns)
            aliased = [
                value for name, value in items if name.lower() == token.name and (prefers_alias or not is_column)
            ]
            if found := [items[int(token.key) - 1][1]] if token.key.isdecimal() else aliased:
                self.position += 1
                return found[0]
        return self.expression()

    def _order_key(self, items: list[tuple[str, Expr]]) -> tuple[Expr, bool, bool]:
        value, descending = self._key(items, prefers_alias=True), self.accept("desc")
        self.accept("asc")
        is_first = self.accept("nulls") and not self.accept("last") and self.accept("first")
        return value, descending, not is_first

    def _result(self, frame: LazyFrame, items: list[tuple[str, Expr]], is_distinct: bool) -> LazyFrame:
        keys: list[Expr] = []
        if self.accept("group") and self.expect("by"):
            is_all = self.accept("all")
            keys = (
                [v for _, v in items if not _has_aggregate(v)]
                if is_all
                else self._listed(lambda: self._key(items, False))
            )
        self.aliases = {name.lower(): value for name, value in items}
        having = [self.expression()] if self.accept("having") else []
        order = self._listed(lambda: self._order_key(items)) if self.accept("order") and self.expect("by") else []
        self.aliases = {}

        names: list[str] = []
        for name, _ in items:
            names.append(free_name(name, "_1", names))
        # What HAVING and ORDER BY need is computed with the selected columns, and dropped afterwards.
        values = {name: value for name, (_, value) in zip(names, items, strict=True)}

        def column_for(value: Expr) -> Expr:
            name = next(
                (name for name, each in values.items() if each.tree == value.tree), f"{TEMP_PREFIX}{len(values)}"
            )
            values[name] = value
            return named(name)

        tests, by = list(map(column_for, having)), [column_for(value) for value, _, _ in order]
        if keys:
            groups = [column_for(key).tree for key in keys]
            own = {getattr(group, "name", ""): key for group, key in zip(groups, keys, strict=True)}

            def per_group(tree: Expression) -> Expression:
                if any(tree == key.tree for key in keys):
                    return Call("first", (tree,))
                return tree if isinstance(tree, Call) and tree.function in AGGREGATIONS else with_parts(tree, per_group)

            totals = (Expr(per_group(value.tree)).alias(name) for name, value in values.items() if name not in own)
            frame = frame.group_by(key.alias(name) for name, key in own.items()).agg(*totals)
        else:
            columns = [value.alias(name) for name, value in values.items()]
            frame = frame.select(columns) if any(map(_has_aggregate, values.values())) else frame.with_columns(columns)
        frame = frame.filter(reduce(and_, tests)) if tests else frame
        frame = frame.unique(list(map(named, names)), keep="first") if is_distinct else frame
        if order:
            frame = frame.sort(by, descending=[each[1] for each in order], nulls_last=[each[2] for each in order])
        return frame.select(map(named, names))

    def _limited(self, frame: LazyFrame) -> LazyFrame:
        counts = {}
        for word in ("limit", "offset"):
            if self.accept(word):
                counts[word] = getattr(self.expression().tree, "value", None)
                if type(counts[word]) is not int:
                    self.fail()
        return frame.slice(counts.get("offset") or 0, counts.get("limit")) if counts else frame


def as_frame(engine: Engine, query: Query) -> LazyFrame:
    expected = LazyFrame(query, engine=engine)
    tables = {name: LazyFrame(plan, engine=engine) for name, plan in zip(query.names, query.inputs, strict=True)}
    try:
        parser = _Parser(query.text, tables)
        frame = parser.query()
        parser.accept(";")
        parser.expect("")
        types = zip(frame.schema.items(), expected.schema.items(), strict=True)
        frame = frame.select(
            (named(old) if own == dtype else named(old).cast(dtype)).alias(new) for (old, own), (new, dtype) in types
        )
        ours, theirs = (each.with_row_index(TEMP_PREFIX * 2) for each in (frame, expected))
        keys = list(map(named, ours.columns))
        is_same = ours.height == theirs.height and ours.join(theirs, keys, "anti", nulls_equal=True).is_empty()
    except NotInPolarsError:
        raise
    except (LiteError, ValueError, IndexError) as error:
        raise NotInPolarsError(f"Its query could not be restated for Polars: {error}") from None
    if not is_same:
        raise NotInPolarsError(
            "Its query would give other rows in Polars, or another order. An ORDER BY may settle that."
        )
    return frame
