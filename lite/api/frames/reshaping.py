"""The steps that change a frame's shape, or choose rows by more than a test."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeVar, cast

from lite import dtypes
from lite.api.calls.recipes import recorded
from lite.api.expressions import selectors
from lite.api.expressions.expr import Expr, FillStrategy, columns_of
from lite.api.expressions.functions import all_horizontal, any_horizontal, call, col, element, len_, lit, named
from lite.api.expressions.operand import flattened
from lite.api.frames.series import Series
from lite.api.frames.steps import MOST_STEPS, WORKING, Steps, lazy_frame
from lite.errors import LimitError, SchemaError, SettingsError, UnsupportedError
from lite.plan import relations as plans
from lite.plan.expansion import with_element
from lite.plan.expressions import Col

MOST_PIVOT_COLUMNS = 1_000
_WIDEST_STACK = 16
_PLACE, _KEY = f"{WORKING}place", f"{WORKING}key"
Frame = TypeVar("Frame", bound=Steps)


def _of_each(name: str, applies: Callable[[], Expr] | None = None) -> Callable[[Any], Any]:
    """A column that the aggregation does not apply to gives a null."""

    def method(self: Steps) -> Steps:
        fitting, schema = self._chosen(applies() if applies else col("*")), self.schema
        return self.select(
            getattr(named(each), name)() if each in fitting else lit(None, dtype).alias(each)
            for each, dtype in schema.items()
        )

    return method


def _countable() -> Any:
    return selectors.numeric() | selectors.boolean()


class Reshaping(Steps):
    def unique(
        self,
        subset: Any = None,
        *,
        keep: Literal["first", "last", "any", "none"] = "any",
        maintain_order: bool = False,
    ) -> Self:
        """The rows stay in their order, and "any" keeps the first."""
        keys = columns_of([col("*") if subset is None else subset])
        if keep == "none":
            return self.filter(len_().over(keys) == 1)
        return self._then(plans.Distinct((self.plan,), (keys,), last=keep == "last"))

    def drop_nulls(self, subset: Any = None) -> Self:
        return self.filter(
            all_horizontal(True, Expr(columns_of([col("*") if subset is None else subset])).is_not_null())
        )

    def drop_nans(self, subset: Any = None) -> Self:
        return self.remove(
            any_horizontal(False, Expr(columns_of([selectors.float() if subset is None else subset])).is_nan())
        )

    def fill_null(self, value: Any = None, strategy: FillStrategy | None = None, limit: int | None = None) -> Self:
        every = col("*")
        return self.with_columns(
            call("fill_if_fits", every, value) if strategy is None else every.fill_null(value, strategy, limit)
        )

    def fill_nan(self, value: Any) -> Self:
        return self.with_columns(col("*").fill_nan(value))

    def shift(self, n: int = 1, *, fill_value: Any = None) -> Self:
        return self.with_columns(col("*").shift(n, fill_value=fill_value))

    def interpolate(self) -> Self:
        return self.with_columns(selectors.numeric().interpolate())

    def hstack(self, columns: Any) -> Self:
        others = (
            [each.to_frame() if isinstance(each, Series) else each for each in columns]
            if isinstance(columns, list)
            else [columns]
        )
        if len({each.height for each in map(lazy_frame, [self, *others])}) > 1:
            raise SchemaError("hstack needs columns with as many rows as the frame has.")
        return cast(Self, concat([self, *others], how="horizontal"))

    sum = _of_each("sum", lambda: _countable() | selectors.duration())
    mean, median = (_of_each(name, lambda: _countable() | selectors.temporal()) for name in ("mean", "median"))
    std, var = (_of_each(name, _countable) for name in ("std", "var"))
    min, max, count, null_count = map(_of_each, ("min", "max", "count", "null_count"))

    def sample(
        self, n: int | None = None, *, fraction: float | None = None, shuffle: bool = False, seed: int | None = None
    ) -> Self:
        """Without replacement, and in the rows' order unless shuffled. A seed draws other rows than it does in Polars."""
        if fraction is not None and (n is not None or not 0 <= fraction <= 1):
            raise SettingsError("A sample takes a number of rows, or a fraction between 0 and 1.")
        if (n or 0) < 0:
            raise SettingsError("A sample cannot have a negative number of rows.")
        if fraction is not None:
            n = round(self.select(len_())._rows()[0][0] * fraction)
        draw = named(_PLACE).hash(random.getrandbits(32) if seed is None else seed)
        drawn = self.with_row_index(_PLACE).sort(draw).head(1 if n is None else n)
        return (drawn if shuffle else drawn.sort(_PLACE)).drop(_PLACE)

    def explode(self, *names: Any, columns: Any = (), empty_as_null: bool = False, keep_nulls: bool = True) -> Self:
        return self._then(plans.Explode((self.plan,), (columns_of([*names, columns]),), empty_as_null, keep_nulls))

    def unnest(self, *columns: Any, separator: str | None = None) -> Self:
        wanted, schema = self._chosen(*columns or [selectors.struct()]), self.schema

        def parts(name: str) -> list[Expr]:
            if not isinstance(dtype := schema[name], dtypes.Struct):
                raise SchemaError(f'Column "{name}" is {dtype}. Only a struct has fields to unnest.')
            prefix = "" if separator is None else name + separator
            return [named(name).struct.field(field).alias(prefix + field) for field, _ in dtype.fields]

        return self.select(flattened(parts(name) if name in wanted else named(name) for name in schema))

    def unpivot(
        self, on: Any = None, *, index: Any = None, variable_name: str | None = None, value_name: str | None = None
    ) -> Self:
        kept = self._chosen(index)
        melted = [name for name in self.columns if name not in kept] if on is None else self._chosen(on)
        variable, value = variable_name or "variable", value_name or "value"
        source = self.cache() if self._steps * len(melted) > MOST_STEPS and self._steps > 1 else self

        def part(name: str | None, values: Expr) -> Any:
            return source.select(*map(named, kept), lit(name, dtypes.String).alias(variable), values.alias(value))

        if not melted:
            return cast(Self, part(None, lit(None)).clear())
        # All of them meet in one type at once, so that no part is widened twice.
        common = self.select(call("coalesce", *map(Col, melted), or_text=True).alias(value)).schema[value]
        parts: list[Self] = [part(name, call("widened", Col(name), dtype=common)) for name in melted]
        return concat(parts)

    def melt(
        self,
        id_vars: Any = None,
        value_vars: Any = None,
        variable_name: str | None = None,
        value_name: str | None = None,
    ) -> Self:
        """Polars 1's unpivot."""
        return self.unpivot(value_vars, index=id_vars, variable_name=variable_name, value_name=value_name)

    def pivot(
        self,
        on: Any,
        on_columns: Sequence[Any] | None = None,
        *,
        index: Any = None,
        values: Any = None,
        aggregate_function: str | Expr | None = None,
        maintain_order: bool = True,
        sort_columns: bool = False,
        separator: str = "_",
    ) -> Self:
        """Unless `on_columns` lists the values to make columns of, it reads the rows to find them."""
        if len(keys := self._chosen(on)) != 1:
            raise UnsupportedError("pivot takes one column to pivot on. Join several with concat_str first.")
        if index is None and values is None:
            raise SettingsError("pivot needs `index` or `values`.")
        given = [*keys, *self._chosen(values if index is None else index)]
        others = [name for name in self.columns if name not in given]
        rows, cells = (others if each is None else self._chosen(each) for each in (index, values))
        frame, how = self, aggregate_function
        if how is None:
            rule = "Several rows fall in one cell of the pivot. Give an aggregate_function"
            frame, how = self.require(len_().over(map(named, [*rows, *keys])) == 1, rule), "first"
        each = getattr(element(), how)() if isinstance(how, str) else how
        calculations = {
            f"{name}{separator}{{}}" if len(cells) > 1 else "{}": Expr(with_element(each.tree, name)) for name in cells
        }
        zeros = list(calculations) if isinstance(how, str) and how in ("sum", "len", "count") else []
        order: Any = "value" if sort_columns else "appearance"
        return frame.spread(keys[0], rows, calculations, values=on_columns, order=order, zeros=zeros, by_value=False)

    def spread(
        self,
        on: str,
        index: Sequence[str],
        calculations: Mapping[str, Expr],
        *,
        values: Sequence[Any] | None = None,
        order: Literal["value", "text", "appearance"] = "value",
        zeros: Collection[str] = (),
        by_value: bool = True,
    ) -> Self:
        """Polars lacks it: a pivot with several calculations, each under a name in which {} stands for the value.

        Those named in `zeros` give 0 for a cell with no rows.
        """
        aggregations = [expr.alias(f"{WORKING}{at}") for at, expr in enumerate(calculations.values())]
        groups = self.group_by(*map(named, index), named(on).alias(_KEY), maintain_order=True).agg(aggregations).cache()
        text = named(_KEY).cast(dtypes.String)
        if values is None:
            distinct = groups.select(_KEY).unique()
            distinct = distinct if order == "appearance" else distinct.sort(text if order == "text" else _KEY)
            found = [value for (value,) in distinct.select(text).head(MOST_PIVOT_COLUMNS + 1)._rows()]
        else:
            found = [self.select(lit(value).cast(dtypes.String))._rows()[0][0] for value in values]
        if len(found) * len(calculations) > MOST_PIVOT_COLUMNS:
            raise LimitError(
                f'Pivoting on "{on}" would give more than {MOST_PIVOT_COLUMNS:,} columns, which is the limit.'
            )

        def cell(value: str | None, at: int, name: str) -> Expr:
            taken = call("only", named(f"{WORKING}{at}").filter(named(_KEY).eq_missing(value)))
            label = "null" if value is None else value or "(empty)"
            return (taken.fill_null(0) if name in zeros else taken).alias(name.replace("{}", label))

        pairs = [(value, *each) for value in found for each in enumerate(calculations)]
        cells = [cell(*pair) for pair in (pairs if by_value else sorted(pairs, key=lambda pair: pair[1]))]
        return groups.with_columns(text).group_by(map(named, index), maintain_order=True).agg(cells)


# Whether columns may be missing, and whether their types may differ.
_STACKS = {
    "vertical": (False, False),
    "vertical_relaxed": (False, True),
    "diagonal": (True, False),
    "diagonal_relaxed": (True, True),
}


def _with_text_first(frames: list[Any]) -> list[Any]:
    """Many frames are stacked in rounds, in which a 1 could become a float on its way to text, and so "1.0"."""
    schemas = [frame.engine.bind(frame.plan).schema for frame in frames]
    texts = {name for schema in schemas for name, dtype in schema.items() if dtype == dtypes.String}

    def changed(frame: Any, schema: dtypes.Schema) -> Any:
        names = [
            name
            for name, dtype in schema.items()
            if name in texts and dtype != dtypes.String and not dtypes.is_nested(dtype)
        ]
        return frame.with_columns(named(name).cast(dtypes.String) for name in names) if names else frame

    return list(map(changed, frames, schemas))


@recorded
def concat(items: Iterable[Frame], *, how: str = "vertical") -> Frame:
    frames: list[Any] = list(map(lazy_frame, items))
    if not frames:
        raise SettingsError("concat needs at least one frame.")
    if how == "horizontal":
        joined = frames[0].with_row_index(_PLACE)
        for frame in frames[1:]:
            joined = joined.join(frame.with_row_index(_PLACE), _PLACE, "full", coalesce=True, suffix="")
        return cast(Frame, joined.sort(_PLACE).drop(_PLACE))
    if how not in _STACKS:
        raise UnsupportedError(f'concat has no way "{how}". Use {", ".join(_STACKS)} or horizontal.')

    def stacked(parts: list[Any]) -> Any:
        return parts[0]._then(plans.Concat(tuple(part.plan for part in parts), *_STACKS[how]), *parts[1:])

    if len(frames) > _WIDEST_STACK and how.endswith("relaxed"):
        frames = _with_text_first(frames)
    while len(frames) > _WIDEST_STACK:
        frames = [stacked(frames[start : start + _WIDEST_STACK]) for start in range(0, len(frames), _WIDEST_STACK)]
    return cast(Frame, stacked(frames))
