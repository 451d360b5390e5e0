"""The step that each action of the grid makes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import String
from lite.engine.core import all_rows
from lite.errors import LimitError
from lite.flow.actions.defaults import likely_bins, likely_date_format, likely_delimiter, likely_number_format
from lite.formula.writing import escape_parameters, reference_to
from lite.sql.combining import free_name
from lite.views.bins import has_scale
from lite.views.grid import View, apply_view, cache_if_reordered
from lite.views.texts import as_text

_MAX_PICKED_ROWS = 10_000
_CLOSING = {"(": ")", "[": "]", "<": ">", "{": "}"} | {mark: mark for mark in '"|;,:/_-'}


class NewStep(Struct):
    """Its settings are as a flow stores them."""

    type: str
    settings: dict[str, Any]


class Rows(Struct, frozen=True):
    """The selected rows, by their position in the grid's view."""

    view: View = View()
    offset: int = 0
    limit: int = 0


@dataclass(frozen=True)
class Target:
    """What the user pointed at. `option` says which variant of the action is meant, such as "upper" for a letter case."""

    frame: LazyFrame
    columns: list[str]
    rows: Rows
    option: str

    @property
    def column(self) -> str:
        return self.columns[0]

    @property
    def others(self) -> list[str]:
        chosen = set(self.columns)
        return [name for name in self.frame.columns if name not in chosen]

    @property
    def listed(self) -> dict[str, Any]:
        return {"which": "list", "columns": self.columns}

    def new_name(self, wanted: str) -> str:
        return free_name(wanted, "_2", self.frame.columns)

    def values(self, name: str) -> list[str | None]:
        """The distinct values of the selected cells, read again because the grid cuts long texts."""
        if self.rows.limit > _MAX_PICKED_ROWS:
            raise LimitError(f"At most {_MAX_PICKED_ROWS:,} rows can be picked. Use the column's values instead.")
        shown = apply_view(self.frame, self.rows.view)
        cells = (cache_if_reordered(shown) if self.rows.offset else shown).slice(self.rows.offset, self.rows.limit)
        texts = cells.engine.rows(cells.select(as_text(named(name))).plan, all_rows)
        return list(dict.fromkeys(text for (text,) in texts))


def _escaped(value: Any) -> Any:
    """Names and values come from the data, so nothing in them is a parameter."""
    match value:
        case str():
            return escape_parameters(value)
        case list():
            return list(map(_escaped, value))
        case dict():
            return {key: _escaped(each) for key, each in value.items()}
    return value


def _step(kind: str, /, **settings: Any) -> NewStep:
    return NewStep(kind, _escaped(settings))


def _formulas(formulas: dict[str, str]) -> NewStep:
    return NewStep(
        "formula", {"formulas": [{"name": _escaped(name), "formula": text} for name, text in formulas.items()]}
    )


def _change_columns(target: Target, change: Callable[[str], dict[str, str]]) -> NewStep:
    """The columns before the changed ones are listed too, or those would move to the front."""
    names = target.frame.columns
    listed = names[: max(map(names.index, target.columns)) + 1]
    return _step(
        "select", columns=[{"name": name, **(change(name) if name in target.columns else {})} for name in listed]
    )


def _move(target: Target) -> NewStep:
    """The option is the position of the column that they are put before."""
    names, others = target.frame.columns, target.others
    place = sum(name not in target.columns for name in names[: max(0, int(target.option))])
    moved = [name for name in names if name in target.columns]
    order = [*others[:place], *moved, *others[place:]]
    return _step("select", columns=[{"name": name} for name in order[: place + len(moved)]])


def _keep_columns(target: Target) -> NewStep:
    kept = [{"name": name} for name in target.frame.columns if name in target.columns]
    return _step("select", columns=kept, keep_others=False)


def _pick_values(target: Target) -> NewStep:
    return _step(
        "filter",
        conditions=[{"column": target.column, "operator": target.option, "values": target.values(target.column)}],
    )


def _filter(target: Target) -> NewStep:
    return _step("filter", conditions=[{"column": name, "operator": "is_not_null"} for name in target.columns])


def _clean(target: Target) -> NewStep:
    changes: dict[str, dict[str, Any]] = {
        "trim": {"trim": True},
        "collapse": {"trim": True, "collapse": True},
        "empty_as_null": {"empty_as_null": True},
        **{case: {"case": case} for case in ("lower", "upper", "title")},
        **{fill: {"fill": fill} for fill in ("forward", "backward")},
        "remove": {"remove": ["punctuation"]},
    }
    return _step("clean", **target.listed, **{"trim": False} | changes[target.option])


def _fill_with_value(target: Target) -> NewStep:
    has_numbers = all(target.frame.schema[name].is_numeric() for name in target.columns)
    return _step("clean", **target.listed, trim=False, fill="value", value="0" if has_numbers else "")


def _replace_text(target: Target) -> NewStep:
    picked = target.values(target.column)[0] if target.rows.limit == 1 else None
    return _step("replace_text", **target.listed, replacements=[{"find": picked} if picked else {}])


def _split(target: Target) -> NewStep:
    first: dict[str, Any] = {"positions": "1"} if target.option == "position" else {}
    if target.option == "delimiter":
        delimiter = likely_delimiter(target.frame, target.column)
        first = {"delimiter": {"\t": r"\t", "\n": r"\n"}.get(delimiter, delimiter)}
    return _step("split_column", column=target.column, by=target.option, **first)


def _split_into_rows(target: Target) -> NewStep:
    return _step(
        "text_to_rows", column=target.column, separator=likely_delimiter(target.frame, target.column), trim=True
    )


def _extract(target: Target) -> NewStep:
    first: dict[str, Any] = {}
    if target.option in ("before", "after"):
        first = {"delimiter": likely_delimiter(target.frame, target.column)}
    if target.option == "between":
        opening = likely_delimiter(target.frame, target.column, "".join(_CLOSING)).strip()[0]
        first = {"delimiter": opening, "end": _CLOSING[opening]}
    name = target.new_name(f"{target.column}_{target.option}")
    return _step("extract", column=target.column, part=target.option, **first, name=name)


def _date_part(target: Target) -> NewStep:
    usual = f"{target.column}_{target.option}"
    name = {} if (free := target.new_name(usual)) == usual else {"name": free}
    return _step("date_parts", column=target.column, parts=[{"part": target.option, **name}])


def _bins(target: Target) -> NewStep:
    edges, width = likely_bins(target.frame, target.column)
    first = {"edges": ", ".join(edges)} if target.option == "edges" else {"by": "width", "width": width}
    return _step("bins", column=target.column, **first, name=target.new_name(f"{target.column}_bin"))


def _detect_types(target: Target) -> NewStep:
    """The option is the type that the columns must get, if there is one."""
    types = {name: {"type": target.option} for name in target.columns if target.option}
    for name, given in types.items():
        if target.frame.schema[name].is_numeric():
            given["date_format"] = likely_date_format(target.frame, name)
    return _step("detect_types", **target.listed, types=types)


def _change_type(target: Target) -> NewStep:
    """Select casts only plain numbers, so text such as £1,200.50 is read as a file's would be."""
    is_to_number = target.option.startswith(("Int", "Float", "Decimal"))
    if is_to_number and all(target.frame.schema[name] == String for name in target.columns):
        formats = {name: likely_number_format(target.frame, name) for name in target.columns}
        if any(each is not None for each in formats.values()):
            types = {name: {"type": target.option, **(each or {})} for name, each in formats.items()}
            return _step("detect_types", **target.listed, types=types)
    return _change_columns(target, lambda _: {"type": target.option})


def _generate_rows(target: Target) -> NewStep:
    if len(target.columns) == 1:
        return _step("generate_rows", start="1", end_column=target.column, keep_empty=False)
    start, end = sorted(target.columns[:2], key=target.frame.columns.index)
    return _step("generate_rows", start_column=start, end_column=end)


def _unpivot(target: Target, **settings: Any) -> NewStep:
    return _step("unpivot", **settings, name_column=target.new_name("variable"), value_column=target.new_name("value"))


def _group_by(target: Target) -> NewStep:
    name = {"name": target.new_name("rows")} if "rows" in target.columns else {}
    return _step("group_by", keys=target.columns, aggregations=[{"function": "len", **name}])


def _pivot(target: Target) -> NewStep:
    """The values come from a second selected column, or else the last one with numbers. None is left out of a cell."""
    schema, others = target.frame.schema, [name for name in target.frame.columns if name != target.column]
    candidates = (
        target.columns[1:] or [name for name in others if schema[name].is_numeric()] or others or target.columns
    )
    values = candidates[-1]
    function = "sum" if schema[values].is_numeric() else "concat" if schema[values] == String else "count"
    index = [name for name in others if name != values]
    return _step("pivot", on=target.column, values=values, functions=[function], index=index)


def _window(target: Target) -> NewStep:
    name = target.new_name(f"{target.column}_{target.option}")
    ranking = {"ties": "min", "descending": True} if target.option == "rank" else {}
    function = {"function": target.option, "column": target.column, **ranking, "name": name}
    return _step("window", functions=[function], nulls_last=True)


def _chart(target: Target) -> NewStep:
    schema = target.frame.schema
    charts = [{"kind": "histogram" if has_scale(schema[name]) else "bar", "x": name} for name in target.columns]
    return _step("explore", charts=charts)


_ACTIONS: dict[str, Callable[[Target], NewStep]] = {
    "pick_values": _pick_values,
    "filter": _filter,
    "sort": lambda it: _step(
        "sort", by=[{"column": name, "order": it.option} for name in it.columns], nulls_last=True, natural=True
    ),
    "remove_duplicates": lambda it: _step("unique", columns=it.columns if it.option == "columns" else []),
    "use_as_headers": lambda it: _step("use_row_as_headers", row=it.rows.offset + 1, rows=it.rows.limit),
    "rename": lambda it: _change_columns(it, lambda name: {"rename": name}),
    "change_type": _change_type,
    "move": _move,
    "keep_columns": _keep_columns,
    "remove_columns": lambda it: _step("select", columns=[{"name": name, "keep": False} for name in it.columns]),
    "duplicate": lambda it: _formulas({it.new_name(f"{name}_copy"): reference_to(name) for name in it.columns}),
    "formula": lambda it: _formulas({it.new_name("New column"): reference_to(it.column)}),
    "round": lambda it: _formulas({name: f"round({reference_to(name)}, {int(it.option)})" for name in it.columns}),
    "clean": _clean,
    "fill_with_value": _fill_with_value,
    "replace_text": _replace_text,
    "split": _split,
    "split_into_rows": _split_into_rows,
    "extract": _extract,
    "merge": lambda it: _step("merge_columns", columns=it.columns, name=it.new_name("merged")),
    "date_part": _date_part,
    "detect_types": _detect_types,
    "bins": _bins,
    "unnest": lambda it: _step("unnest", columns=it.columns),
    "unpivot": lambda it: _unpivot(it, **it.listed, keep_others=True),
    "unpivot_others": lambda it: _unpivot(it, index=it.columns),
    "pivot": _pivot,
    "group_by": _group_by,
    "window": _window,
    "fill_gaps": lambda it: _step("fill_gaps", column=it.column),
    "generate_rows": _generate_rows,
    "chart": _chart,
}

ActionName: TypeAlias = Literal[tuple(_ACTIONS)]  # type: ignore[valid-type]


def step_for(action: str, target: Target) -> NewStep:
    target.frame.columns_including(target.columns)
    return _ACTIONS[action](target)
