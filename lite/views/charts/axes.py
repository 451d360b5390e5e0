"""Lays a chart's axes over the rows: labels in order, periods, scales and bins."""

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, lit, named, when
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, Float64, String, is_date_or_datetime
from lite.notices import format_count
from lite.plan.relations import Plan
from lite.views.bins import bins_of, has_scale, to_axis_value
from lite.views.charts.drawing import Axis
from lite.views.charts.label_order import Label, are_periods, automatic_order, in_order
from lite.views.charts.periods import Periods, periods_of
from lite.views.display_format import DisplayFormat
from lite.views.grid import cache_if_reordered
from lite.views.natural_order import natural_keys
from lite.views.texts import as_text

# Where labels do not all fit, a few can be read better than as many as do.
_LARGEST_OF_MANY = 20
_MAX_COLORS = 10
_KEY, _SIZE, _ROWS, _PLACE = (TEMP_PREFIX + name for name in ("key", "size", "rows", "place"))


class Axes:
    """Each axis adds to `parts`, by which `rows` are then grouped. It may leave rows out, and says so in `notes`."""

    def __init__(self, frame: LazyFrame, measure: Expr) -> None:
        self.rows = cache_if_reordered(frame)
        self.parts: dict[str, Expr] = {}
        self.notes: list[str] = []
        self._schema, self._measure = frame.schema, measure
        self._distinct: dict[tuple[Plan, str], int] = {}

    def distinct(self, name: str) -> int:
        if (key := (self.rows.plan, name)) not in self._distinct:
            self._distinct[key] = int(self.rows.select(named(name).n_unique()).item())
        return self._distinct[key]

    def _labels(self, name: str, cut: tuple[Expr, int] | None = None) -> list[Label]:
        """In the order of their values. A `cut` keeps so many, with the highest of that rank."""
        size = self._measure.cast(Float64).fill_nan(None)
        groups = self.rows.group_by(named(name).alias(_KEY), maintain_order=True)
        labels = groups.agg(size.alias(_SIZE), len_().alias(_ROWS)).with_row_index(_PLACE)
        if cut:
            labels = labels.sort(cut[0], _PLACE, descending=[True, False], nulls_last=True).head(cut[1])
        labels = labels.sort(*natural_keys(labels, _KEY), _KEY, nulls_last=True)
        return [Label(*row) for row in labels.select(as_text(col(_KEY)), _SIZE, _ROWS, _PLACE).rows()]

    def _is_among(self, name: str, labels: list[Label]) -> Expr:
        texts = [label.text for label in labels]
        return as_text(named(name)).is_in([text for text in texts if text is not None]).fill_null(None in texts)

    def _ordered(self, name: str, labels: list[Label], order: str | None, is_line: bool = False) -> list[str | None]:
        order = order or automatic_order(labels, self._schema[name] == String, is_line)
        return [label.text for label in in_order(labels, order)]

    def colors(self, name: str) -> Axis:
        """Of too many values, the largest get their own colours, and the rest share one."""
        dtype, count = str(self._schema[name]), self.distinct(name)
        if count <= _MAX_COLORS:
            self.parts["color"] = named(name)
            return Axis(name, dtype, "category", self._ordered(name, self._labels(name), None))
        labels = self._labels(name, (col(_SIZE).abs(), _MAX_COLORS - 1))
        others = f"{count - len(labels):,} others"
        self.parts["color"] = when(self._is_among(name, labels)).then(as_text(named(name))).otherwise(lit(others))
        return Axis(name, dtype, "category", [*self._ordered(name, labels, None), others])

    def categories(
        self, part: str, name: str, limit: int, order: str | None = None, top: int | None = None, is_line: bool = False
    ) -> Axis:
        dtype, count = self._schema[name], self.distinct(name)
        self.parts[part] = named(name)
        order = order or ("largest" if top else None)
        if count > min(top or limit, limit):
            return self._largest(name, count, top and min(top, limit), order or "largest")
        labels = self._labels(name)
        values = self._ordered(name, labels, order, is_line)
        present = [label.text for label in labels if label.text is not None]
        shown = [value for value in values if value is not None]
        is_ranked, is_time = order in ("largest", "smallest"), is_date_or_datetime(dtype) or are_periods(labels)
        is_series = not is_ranked and (is_time or has_scale(dtype)) and shown in (present, present[::-1])
        if not (periods := is_series and periods_of(present, limit)):
            return Axis(name, str(dtype), "period" if is_time and not is_ranked else "category", values)
        values = [*periods.labels[:: 1 if shown == present else -1], *[None] * (None in values)]
        format = DisplayFormat(date_format=periods.date_format) if periods.date_format else None
        return Axis(name, str(dtype), "period", values, format)

    def _largest(self, name: str, count: int, top: int | None, order: str) -> Axis:
        """The rest get no bar, which would dwarf the others. Unless a top is asked for, a large loss is large too."""
        size, which = col(_SIZE), "smallest" if order == "smallest" else "largest"
        rank = -size if which == "smallest" else size if top else size.abs()
        labels = self._labels(name, (rank, top or _LARGEST_OF_MANY))
        is_shown = self._is_among(name, labels)
        rest = format_count(self.rows.filter(~is_shown).height, "row")
        self.notes.append(f'The {len(labels):,} {which} of {count:,} values of "{name}". The rest have {rest}.')
        self.rows = self.rows.filter(is_shown)
        return Axis(name, str(self._schema[name]), "category", self._ordered(name, labels, order))

    def placeable(self, name: str) -> Expr:
        """Leaves out the rows whose value has no place on a scale, and returns the value of the others."""
        value = to_axis_value(named(name), self._schema[name])
        if unplaced := self.rows.filter(value.is_null()).height:
            self.rows = self.rows.filter(value.is_not_null())
            reason = "null, NaN or infinite" if self._schema[name] in FLOATS else "null"
            self.notes.append(f'Left out: {format_count(unplaced, "row")} where "{name}" is {reason}.')
        return value

    def periods(self, name: str, limit: int) -> Periods | None:
        if self.distinct(name) > limit:
            return None
        values = self.rows.select(named(name)).drop_nulls().unique().sort(named(name))
        return periods_of(values.select(as_text(named(name))).to_series().to_list(), limit)

    def scale(self, part: str, name: str, bins: int | None = None, max_months: int = 0) -> Axis:
        dtype = self._schema[name]
        self.parts[part] = value = self.placeable(name)
        if bins:
            self.parts[part], self.parts[f"{part}_end"], width = bins_of(self.rows, value, dtype, bins, max_months)
            self.notes.append(f'"{name}" is grouped in steps of {width}.')
        return Axis(name, str(dtype), "time" if is_date_or_datetime(dtype) else "number")
