"""Operations that change a frame's shape: concat, pivot, unpivot and their like."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lite import dtypes
from lite.api.calls.recipes import recorded
from lite.api.expressions.base import SeriesLike, flatten
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, element, len_, lit, named
from lite.api.frames import side_by_side
from lite.api.frames.base import MAX_PLAN_SIZE, TEMP_PREFIX, lazy_frame
from lite.errors import LimitError, SchemaError, SettingsError, UnsupportedError
from lite.plan import relations as plans
from lite.plan.expansion import with_element
from lite.plan.expressions import Col

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

_MAX_PIVOT_COLUMNS = 1_000
# More frames than this are concatenated in several rounds.
_MAX_CONCAT_INPUTS = 16
# A query for each unpivoted column needs no sort, but DuckDB plans all the table's columns again for each of them.
_MAX_UNPIVOTED_APART = 45
_KEY, _RANK = f"{TEMP_PREFIX}key", f"{TEMP_PREFIX}rank"
# For each vertical `how`: whether a frame may lack columns, and whether the columns' types may differ.
_CONCAT_RULES = {
    "vertical": (False, False),
    "vertical_relaxed": (False, True),
    "diagonal": (True, False),
    "diagonal_relaxed": (True, True),
}


@recorded
def concat(items: Iterable[Any], *, how: str = "vertical", strict: bool | None = None) -> LazyFrame:
    """Put frames or Series one below another, or frames side by side.

    "vertical" needs the same columns in each frame, and "diagonal" fills the missing ones with null.
    "vertical_relaxed" and "diagonal_relaxed" also widen types that differ. "horizontal" needs frames of one height, and
    "horizontal_extend" fills the shorter ones with null. "align" joins the frames on the columns that they all have.

    >>> lite.concat([lite.from_dict({"a": [1]}), lite.from_dict({"b": [2]})], how="diagonal").rows()
    [(1, None), (None, 2)]
    """
    given: list[Any] = list(items)
    if not given:
        raise SettingsError("concat needs at least one frame.")
    if how == "vertical" and all(isinstance(each, SeriesLike) for each in given):
        return concat(each.to_frame("values") for each in given)._as_series(given[0].name)  # type: ignore[return-value]
    frames = list(map(lazy_frame, given))
    if how in ("horizontal", "horizontal_extend"):
        return side_by_side.by_position(frames, pads=how == "horizontal_extend" or strict is False)
    if how in side_by_side.ALIGNING_JOINS:
        return side_by_side.by_common_columns(frames, side_by_side.ALIGNING_JOINS[how])
    if how not in _CONCAT_RULES:
        known = ", ".join([*_CONCAT_RULES, "horizontal", "horizontal_extend"])
        raise UnsupportedError(f'concat does not support how="{how}". Use {known} or align.')

    def stack(parts: list[LazyFrame]) -> LazyFrame:
        return parts[0]._derive(plans.Concat(tuple(part.plan for part in parts), *_CONCAT_RULES[how]), *parts[1:])

    if len(frames) > _MAX_CONCAT_INPUTS and how.endswith("relaxed"):
        frames = _cast_mixed_columns_to_text(frames)
    while len(frames) > _MAX_CONCAT_INPUTS:
        starts = range(0, len(frames), _MAX_CONCAT_INPUTS)
        frames = [stack(frames[start : start + _MAX_CONCAT_INPUTS]) for start in starts]
    return stack(frames)


def _cast_mixed_columns_to_text(frames: list[LazyFrame]) -> list[LazyFrame]:
    """Cast a column to text in every frame if it is text in any of them.

    Otherwise the integer 1 could be widened to a float in one round of a concat, and become "1.0" in the next.
    """
    schemas = [frame.engine.bind(frame.plan).schema for frame in frames]
    text_columns = {name for schema in schemas for name, dtype in schema.items() if dtype == dtypes.String}

    def cast_to_text(frame: LazyFrame, schema: dtypes.Schema) -> LazyFrame:
        names = [
            name
            for name, dtype in schema.items()
            if name in text_columns and dtype != dtypes.String and not dtypes.is_nested(dtype)
        ]
        return frame.with_columns(named(name).cast(dtypes.String) for name in names) if names else frame

    return list(map(cast_to_text, frames, schemas))


def unnest(frame: LazyFrame, structs: Collection[str], separator: str | None) -> LazyFrame:
    schema = frame.schema

    def fields(name: str) -> list[Expr]:
        if not isinstance(dtype := schema[name], dtypes.Struct):
            raise SchemaError(f'Column "{name}" is {dtype}. Only a struct has fields to unnest.')
        prefix = "" if separator is None else name + separator
        return [named(name).struct.field(field).alias(prefix + field) for field, _ in dtype.fields]

    return frame.select(flatten(fields(name) if name in structs else named(name) for name in schema))


def unpivot(frame: LazyFrame, on: Any, index: Any, variable_name: str, value_name: str) -> LazyFrame:
    kept = frame._resolve_columns(index)
    stacked = [name for name in frame.columns if name not in kept] if on is None else frame._resolve_columns(on)

    def columns(names: Expr, values: Expr) -> list[Expr]:
        return [*map(named, kept), names.alias(variable_name), values.alias(value_name)]

    if not stacked:
        return frame.select(columns(lit(None, dtypes.String), lit(None))).clear()
    # The common type is found for all the columns at once, so that no value is widened twice.
    common = frame.select(call("coalesce", *map(Col, stacked), or_text=True).alias(value_name)).schema[value_name]
    values = [call("widened", Col(name), dtype=common) for name in stacked]
    if len(stacked) > _MAX_UNPIVOTED_APART:
        lists = frame.select(columns(lit(stacked), call("list", *values)))
        both = Col(variable_name), Col(value_name)
        return lists._derive(plans.Explode((lists.plan,), both, False, False, by_position=True))
    # The plan is repeated for each stacked column, so a long one is computed first.
    is_long = frame._plan_size > 1 and frame._plan_size * len(stacked) > MAX_PLAN_SIZE
    source = frame.cache() if is_long else frame
    return concat([source.select(columns(lit(name), each)) for name, each in zip(stacked, values, strict=True)])


def pivot(
    frame: LazyFrame,
    on: Any,
    on_columns: Sequence[Any] | None,
    *,
    index: Any,
    values: Any,
    aggregation: str | Expr | None,
    sort_columns: bool,
    separator: str,
) -> LazyFrame:
    """Translate the arguments of Polars' pivot into those of `spread`."""
    if len(keys := frame._resolve_columns(on)) != 1:
        raise UnsupportedError("pivot takes one column to pivot on. Join several with concat_str first.")
    if index is None and values is None:
        raise SettingsError("pivot needs `index` or `values`.")
    mentioned = [*keys, *frame._resolve_columns(values if index is None else index)]
    others = [name for name in frame.columns if name not in mentioned]
    index_names, value_names = (others if each is None else frame._resolve_columns(each) for each in (index, values))
    if aggregation is None:
        rule = "Several rows fall in one cell of the pivot. Give an aggregate_function"
        frame, aggregation = frame.require(len_().over(map(named, [*index_names, *keys])) == 1, rule), "first"
    expr = getattr(element(), aggregation)() if isinstance(aggregation, str) else aggregation
    calculations = {
        f"{name}{separator}{{}}" if len(value_names) > 1 else "{}": Expr(with_element(expr.tree, name))
        for name in value_names
    }
    zeros = list(calculations) if isinstance(aggregation, str) and aggregation in ("sum", "len", "count") else []
    order: Literal["value", "appearance"] = "value" if sort_columns else "appearance"
    return frame.spread(keys[0], index_names, calculations, values=on_columns, order=order, zeros=zeros, by_value=False)


class ColumnOrder(NamedTuple):
    """The order of a pivot's new columns. See `LazyFrame.spread`."""

    kind: str
    by: str | None
    descending: bool
    first: Sequence[str]


def _headings(groups: LazyFrame, order: ColumnOrder) -> list[str | None]:
    key_text = named(_KEY).cast(dtypes.String)
    if order.by is not None:
        distinct = (
            groups.group_by(_KEY).agg(named(_RANK).min()).sort(_RANK, descending=order.descending, nulls_last=True)
        )
    else:
        distinct = groups.select(_KEY).unique()
        distinct = distinct if order.kind == "appearance" else distinct.sort(key_text if order.kind == "text" else _KEY)
        distinct = distinct.reverse() if order.descending else distinct
    found = (value for (value,) in distinct.select(key_text).head(_MAX_PIVOT_COLUMNS + 1)._fetch_rows())
    return list(dict.fromkeys([*order.first, *found]))


def spread(
    frame: LazyFrame,
    on: str,
    index: Sequence[str],
    calculations: Mapping[str, Expr],
    *,
    values: Sequence[Any] | None,
    order: ColumnOrder,
    zeros: Collection[str],
    by_value: bool,
) -> LazyFrame:
    """Aggregate once for each cell, and then move each cell into its column."""
    aggregations = [expr.alias(f"{TEMP_PREFIX}{number}") for number, expr in enumerate(calculations.values())]
    aggregations += [] if order.by is None else [named(order.by).min().alias(_RANK)]
    groups = frame.group_by(*map(named, index), named(on).alias(_KEY), maintain_order=True).agg(aggregations).cache()
    key_text = named(_KEY).cast(dtypes.String)
    if values is None:
        headings = _headings(groups, order)
    else:
        headings = [frame.select(lit(value).cast(dtypes.String))._fetch_rows()[0][0] for value in values]
    if len(headings) * len(calculations) > _MAX_PIVOT_COLUMNS:
        raise LimitError(f'Pivoting on "{on}" would give more than {_MAX_PIVOT_COLUMNS:,} columns, which is the limit.')

    def output_column(heading: str | None, number: int, template: str) -> Expr:
        cell = call("only", named(f"{TEMP_PREFIX}{number}").filter(named(_KEY).eq_missing(heading)))
        label = "null" if heading is None else heading or "(empty)"
        return (cell.fill_null(0) if template in zeros else cell).alias(template.replace("{}", label))

    outputs = [(heading, number, template) for heading in headings for number, template in enumerate(calculations)]
    if not by_value:
        outputs.sort(key=lambda output: output[1])
    columns = [output_column(*output) for output in outputs]
    return groups.with_columns(key_text).group_by(map(named, index), maintain_order=True).agg(columns)


def to_dummies(frame: LazyFrame, encoded: Collection[str], separator: str, drop_first: bool) -> LazyFrame:
    source = frame.cache()

    def dummies(name: str) -> list[Expr]:
        text = named(name).cast(dtypes.String)
        distinct = source.select(text).unique().sort(named(name).fill_null("null"))
        values = distinct.head(_MAX_PIVOT_COLUMNS + 1)._fetch_rows()
        if len(values) > _MAX_PIVOT_COLUMNS:
            raise LimitError(f'"{name}" would give more than {_MAX_PIVOT_COLUMNS:,} columns, which is the limit.')
        dropped = source.select(text).head(int(drop_first))._fetch_rows()
        return [
            text.eq_missing(value).cast(dtypes.UInt8).alias(f"{name}{separator}{'null' if value is None else value}")
            for (value,) in values
            if (value,) not in dropped
        ]

    return source.select(*(dummies(name) if name in encoded else named(name) for name in frame.columns))
