"""Joins and unions, as Polars code."""

from typing import TYPE_CHECKING

from lite import dtypes
from lite.flow.polars.code import NotInPolarsError, arguments, column_name, literal
from lite.flow.polars.logic import widened
from lite.flow.polars.values import Site, Value
from lite.plan import relations as plans
from lite.plan.expressions import Col

if TYPE_CHECKING:
    from lite.flow.polars.frames import Frames


def _one_or_list(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"[{', '.join(items)}]"


def _right_names(plan: plans.Join, left: list[str], right: list[str], result: list[str]) -> dict[str, str]:
    """The name that each right column has in the result, if it is there."""
    merges = plan.how != "full" if plan.coalesce is None else plan.coalesce
    kept = [name for name in right if not (merges and plan.how != "right" and name in [b for _, b in plan.on])]
    return dict(zip(kept, result[len(result) - len(kept) :], strict=True))


def join(frames: "Frames", plan: plans.Join) -> str:
    if plan.as_of:
        raise NotInPolarsError("It joins on the nearest key in a way that a script does not have.")
    left, right = map(frames.frame, plan.inputs)
    left_schema, right_schema = map(frames.schema, plan.inputs)
    result = list(frames.schema(plan))
    is_filter = plan.how in ("semi", "anti")
    leading = plan.leading or ("right" if plan.how == "right" else "left")
    options = {
        "how": None if plan.how == "inner" else plan.how,
        "nulls_equal": plan.nulls_equal or None,
        "maintain_order": "left" if is_filter else "left_right" if leading == "left" else "right_left",
    }
    names = {} if is_filter else _right_names(plan, list(left_schema), list(right_schema), result)
    has_plain_names = all(new in (old, old + plan.suffix) for old, new in names.items())
    has_plain_keys = all(left_schema[a] == right_schema[b] for a, b in plan.on) and all(
        len(set(side)) == len(side) for side in zip(*plan.on, strict=True)
    )
    if has_plain_names and has_plain_keys:
        keys = [[column_name(pair[side]) for pair in plan.on] for side in (0, 1)]
        on = [f"left_on={_one_or_list(keys[0])}", f"right_on={_one_or_list(keys[1])}"]
        on = [] if not plan.on else [f"on={_one_or_list(keys[0])}"] if keys[0] == keys[1] else on
        suffix = plan.suffix if plan.suffix != "_right" and list(names) != list(names.values()) else None
        return f"{left}.join({arguments(right, *on, suffix=suffix, coalesce=plan.coalesce, **options)})"

    # The keys of both sides get one type, in columns of their own. The right columns get their final names first.
    site, pairs = Site(frames.code, dtypes.Null), []
    for a, b in plan.on:
        sides = [frames.expressions(each).value(Col(name)) for each, name in zip(plan.inputs, (a, b), strict=True)]
        common = dtypes.supertype(sides[0].dtype, sides[1].dtype) or dtypes.String
        pairs.append([widened(site, each, common) for each in sides])
    keys_named = [f"__key_{number}" for number in range(1, len(pairs) + 1)]

    def with_keys(side: int) -> list[str]:
        return [f"{pair[side]}.alias({name!r})" for pair, name in zip(pairs, keys_named, strict=True)]

    merged = [a for a, _ in plan.on if plan.how == "right" and plan.coalesce is not False]
    if plan.how == "full" and plan.coalesce:
        raise NotInPolarsError("It merges keys of different types in a full join.")
    left_columns = [column_name(name) for name in left_schema if name not in merged]
    right_columns = [
        f"pl.col({column_name(old)}).alias({literal(new)})" if old != new else column_name(old)
        for old, new in names.items()
    ]
    left = (
        f"{left}.select({', '.join([*left_columns, *with_keys(0)])})"
        if merged
        else f"{left}.with_columns({', '.join(with_keys(0))})"
    )
    right = frames.code.part(f"{right}.select({', '.join([*right_columns, *with_keys(1)])})", "right", is_frame=True)
    on = [f"on={literal(keys_named)}", *["coalesce=True"] * (not is_filter)] * bool(pairs)
    return f"{left}.join({arguments(right, *on, **options)}).drop({literal(keys_named)})"


def concat(frames: "Frames", plan: plans.Concat) -> str:
    schema, site, parts = frames.schema(plan), Site(frames.code, dtypes.Null), []
    for source in plan.inputs:
        printer = frames.expressions(source)
        values: list[Value] = [
            printer.value(Col(name)) for name, dtype in frames.schema(source).items() if dtype != schema[name]
        ]
        casts = [named_cast(site, each, schema[each.name]) for each in values]
        part = frames.frame(source) + f".with_columns({', '.join(casts)})" * bool(casts)
        parts.append(frames.code.part(part, "part", is_frame=True))
    is_same = all(list(frames.schema(source)) == list(schema) for source in plan.inputs)
    return f"pl.concat({arguments(f'[{chr(44).join(parts)}]', how=None if is_same else 'diagonal')})"


def named_cast(site: Site, value: Value, dtype: dtypes.DataType) -> str:
    """A column in a wider type, under its own name."""
    code = f"{widened(site, value, dtype)}"
    return code if site.code.name_of(code) == value.name else f"{code}.alias({literal(value.name)})"
