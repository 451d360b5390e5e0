"""The time zones of a query's results.

SQL sees a zoned column as plain UTC, so each result gets back the zone of the columns that it comes from. A result that
comes from several zones is in UTC.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from lite import dtypes
from lite.dtypes import DataType, Datetime, Schema
from lite.errors import LiteError
from lite.sql.query_tokens import Token, key_at, tokens_of
from lite.sql.user_query import ResultColumn

# None stands for a column that has no zone.
Zones: TypeAlias = set[str | None]
Describe: TypeAlias = Callable[[Mapping[str, Schema]], Sequence[ResultColumn]]

_CLAUSES = {"from", "where", "group", "having", "window", "qualify", "order", "limit", "union", "except", "intersect"}
_ENDS_VALUE = re.compile(r"[\d')\]]")


def with_zones(query: str, inputs: Mapping[str, Schema], describe: Describe) -> list[ResultColumn]:
    """The results of the query. `describe` gives them as DuckDB sees them, for inputs of any types."""
    results = list(describe(inputs))
    zones = {zone for schema in inputs.values() for dtype in schema.values() for zone in _zones_in(dtype)}
    if not any(zones) or not any(_zones_in(result.dtype) for result in results):
        return results
    names = _NameTracer(query, inputs)
    passed = _passed_through_zones(inputs, zones, describe)
    return [
        result._replace(dtype=_with_zone(result.dtype, passed.get(index, {}), names.zones_of(result.name)))
        for index, result in enumerate(results)
    ]


def _zones_in(dtype: DataType) -> Zones:
    return {leaf.time_zone for leaf in dtypes.leaves(dtype) if isinstance(leaf, Datetime)}


def _with_zone(dtype: DataType, passed: Mapping[int, Zones], named: Zones) -> DataType:
    leaf_indexes = iter(range(len(list(dtypes.leaves(dtype)))))

    def change(leaf: DataType) -> DataType:
        zones = passed.get(next(leaf_indexes)) or named
        if not isinstance(leaf, Datetime) or not any(zones):
            return leaf
        return Datetime(leaf.time_unit, next(iter(zones)) if len(zones) == 1 else "UTC")

    return dtypes.map_leaves(dtype, change)


def _passed_through_zones(
    inputs: Mapping[str, Schema], zones: Zones, describe: Describe
) -> dict[int, dict[int, Zones]]:
    """For each result column and each of its leaf values, the zones of the input columns that it passes on unchanged.

    We give the columns of one zone at a time the nanosecond timestamp type as a marker. DuckDB carries that type
    through aliases, subqueries, unions and functions such as max and coalesce.
    """

    def in_nanoseconds(marked: Zones) -> set[tuple[int, int]]:
        def change(leaf: DataType) -> DataType:
            return Datetime("ns" if leaf.time_zone in marked else "us") if isinstance(leaf, Datetime) else leaf

        results = describe(
            {
                table: {name: dtypes.map_leaves(dtype, change) for name, dtype in schema.items()}
                for table, schema in inputs.items()
            }
        )
        return {
            (index, leaf_index)
            for index, result in enumerate(results)
            for leaf_index, leaf in enumerate(dtypes.leaves(result.dtype))
            if leaf == Datetime("ns")
        }

    passed: dict[int, dict[int, Zones]] = {}
    for zone in zones:
        with suppress(LiteError):  # the query rejects the marker type, so fall back to tracing names
            for index, leaf_index in in_nanoseconds({zone}) - in_nanoseconds(set()):
                passed.setdefault(index, {}).setdefault(leaf_index, set()).add(zone)
    return passed


class _Alias(NamedTuple):
    """`select` is where its select list starts."""

    name: str
    expression: Sequence[Token]
    select: int


class _NameTracer:
    """Traces a computed result, such as date_trunc('day', "at"), through the names in its expression.

    `path` holds the aliases that were followed so far.
    """

    def __init__(self, query: str, inputs: Mapping[str, Schema]) -> None:
        tokens = tokens_of(query)
        mentioned = {token.name for token in tokens}
        self._inputs = {table.lower(): schema for table, schema in inputs.items() if table.lower() in mentioned}
        pairs = pairwise(token.name or "" for token in tokens if token.key != "as")
        self._tables = {alias: self._inputs[table] for table, alias in pairs if alias and table in self._inputs}
        self._aliases = list(_aliases(tokens))

    def zones_of(self, result: str) -> Zones:
        """A result with no alias has its expression as its name."""
        if any(alias.name == result.lower() for alias in self._aliases):
            return self._of_name(result.lower(), [])
        outermost = [alias for alias in self._aliases if alias.expression[0].depth == 0]
        return self._of_expression(tokens_of(result), outermost)

    def _of_name(self, name: str, path: list[_Alias]) -> Zones:
        same_name = [alias for alias in self._aliases if alias.name == name and alias not in path]
        # An alias from another select list hides an input's column, which hides an alias of the same list.
        others = [alias for alias in same_name if all(alias.select != each.select for each in path)]
        if not others and (found := {zone for each in self._inputs.values() for zone in _of_column(each, name)}):
            return found
        depth = min((alias.expression[0].depth for alias in others or same_name), default=0)
        outermost = [alias for alias in others or same_name if alias.expression[0].depth == depth]
        return {zone for alias in outermost for zone in self._of_expression(alias.expression, path + outermost)}

    def _of_expression(self, tokens: Sequence[Token], path: list[_Alias]) -> Zones:
        zones: Zones = set()
        for index, token in enumerate(tokens):
            before, after = key_at(tokens, index - 1), key_at(tokens, index + 1)
            # These are functions, types and units, as in TIMESTAMP '2026-01-31', x::TIMESTAMP and INTERVAL 1 DAY.
            if not token.name or after[:1] in ("(", "'") or before in (":", "as") or _ENDS_VALUE.match(before):
                continue
            table = (tokens[index - 2].name if before == "." else None) or ""
            schema = self._inputs.get(table) or self._tables.get(table)
            zones |= _of_column(schema, token.name) if schema else self._of_name(token.name, path)
        return zones


def _of_column(schema: Schema, name: str) -> Zones:
    return {zone for column, dtype in schema.items() if column.lower() == name for zone in _zones_in(dtype)}


def _aliases(tokens: Sequence[Token]) -> Iterator[_Alias]:
    """The items of select lists that end in a name of their own."""
    for index, first in enumerate(tokens):
        if first.key == "select" or (first.key == "(" and key_at(tokens, index - 1) == "replace"):
            for *expression, last in filter(None, _items(tokens[index + 1 :], first.depth + (first.key == "("))):
                if last.name and expression and (expression[-1].name or _ENDS_VALUE.match(expression[-1].key)):
                    yield _Alias(last.name, expression, index)


def _items(tokens: Sequence[Token], depth: int) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in tokens:
        if token.depth < depth or (token.depth == depth and token.key in _CLAUSES):
            break
        if token.depth == depth and token.key == ",":
            items.append([])
        elif token.key not in ("distinct", "all"):
            items[-1].append(token)
    return items
