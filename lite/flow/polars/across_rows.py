"""Aggregations and window functions, as Polars code."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import Decimal, Float64
from lite.flow.polars.code import arguments, dtype_code
from lite.flow.polars.values import Site, Value


def _in_type(site: Site, source: str, dtype: dtypes.DataType) -> str:
    return source if dtype == site.dtype else f"{source}.cast({dtype_code(site.dtype)})"


def _sum(site: Site, value: Value, wide: bool = False, method: str = "sum()") -> str:
    """Floats are added up exactly, as in the engine, so that the order of the rows cannot change the last digit."""
    if site.dtype not in dtypes.FLOATS:
        return f"{value if value.dtype == dtypes.Boolean else site.cast(value, site.dtype)}.{method}"
    add_up = f", lambda values: values.{method}" * (method != "sum()")
    return _in_type(site, f"exact_sum({site.cast(value, Float64)}{add_up})", Float64)


def _mean(site: Site, value: Value) -> str:
    if isinstance(value.dtype, Decimal):
        return f"divide({value}.sum().cast(pl.Float64), {value}.count())"
    if value.dtype in (*dtypes.FLOATS, dtypes.Null):
        return _in_type(site, f"exact_mean({site.cast(value, Float64)})", Float64)
    return f"{value}.mean()"


def _of_floats(method: str, site: Site, value: Value) -> str:
    is_kept = value.dtype in (*dtypes.INTEGERS, *dtypes.FLOATS) or dtypes.is_temporal(value.dtype)
    return f"{value if is_kept else site.cast(value, Float64)}.{method}"


def _spread(name: str, site: Site, value: Value, ddof: int = 1) -> str:
    return _of_floats(f"{name}({'' if ddof == 1 else ddof})", site, value)


def _running(name: str, site: Site, value: Value, reverse: bool) -> str:
    method = f"{name}({arguments(reverse=reverse or None)})"
    return _sum(site, value, method=method) if name == "cum_sum" else f"{value}.{method}"


def _rolling(name: str, site: Site, value: Value, size: int, min_samples: int, center: bool) -> str:
    given = arguments(str(size), min_samples=min_samples if min_samples != size else None, center=center or None)
    if name == "sum":
        value = site.cast(value, site.dtype) if value.dtype == dtypes.Boolean else value
        return _sum(site, value, method=f"rolling_sum({given})")
    if name == "mean":
        total = f"exact_sum({site.cast(value, Float64)}, lambda values: values.rolling_sum({given}))"
        count = f"{value}.is_not_null().cast(pl.Int64).rolling_sum({arguments(str(size), min_samples=1, center=center or None)})"
        return _in_type(site, f"divide({total}, {count})", Float64)
    method = f"rolling_{name}({given})"
    return f"{value}.{method}" if name in ("min", "max") else _of_floats(method, site, value)


def _spanning(
    site: Site, index: Value, *values: Value, aggregation: str, period: str, offset: str, closed: str, **options: Any
) -> str:
    rule = RULES[aggregation]
    total = rule.format(*values) if isinstance(rule, str) else rule(site, *values, **options)
    index = site.cast(index, dtypes.Int64) if index.dtype in dtypes.INTEGERS else index
    return f"rolling({arguments(total, f'{index}', period=period, offset=offset, closed=closed)})"


def _shift(site: Site, value: Value, fill: Value, n: int) -> str:
    value, fill = site.unified(value, fill)
    return f"{value}.shift({n}{f', fill_value={fill}' * (fill.known is not None or fill.constant is None)})"


RULES: dict[str, str | Callable[..., Any]] = {
    **{
        name: f"{{0}}.{name}()"
        for name in ("min", "max", "count", "n_unique", "first", "last", "any", "all", "implode", "is_unique")
    },
    "sum": _sum,
    "mean": _mean,
    "median": partial(_of_floats, "median()"),
    **{name: partial(_spread, name) for name in ("std", "var")},
    "len": lambda site, *values: f"{values[0]}.len()" if values else "pl.len()",
    "str.join": lambda site, value, delimiter: f"{site.cast(value, dtypes.String)}.str.join({delimiter!r})",
    "quantile": lambda site, value, quantile, interpolation: _of_floats(
        f"quantile({quantile!r}, {interpolation!r})", site, value
    ),
    "product": lambda site, value: f"{site.cast(value, site.dtype)}.product()",
    "only": "{0}.first()",
    "corr": "pl.corr({0}, {1})",
    "cov": "pl.cov({0}, {1})",
    **{name: partial(_running, name) for name in ("cum_sum", "cum_count", "cum_min", "cum_max")},
    "cum_product": partial(_running, "cum_prod"),
    **{f"rolling_{name}": partial(_rolling, name) for name in ("sum", "mean", "median", "min", "max", "std", "var")},
    "rolling": _spanning,
    "shift": _shift,
    "rank": lambda site, value, method, descending: (
        f"{value}.rank({arguments(repr(method), descending=descending or None)})"
    ),
    "fill": lambda site, value, forward, limit: (
        f"{value}.{'forward' if forward else 'backward'}_fill({'' if limit is None else limit})"
    ),
    "is_first_distinct": lambda site, value, last: f"{value}.is_{'last' if last else 'first'}_distinct()",
    "occurrences": "pl.len().over({0})",
    "row_index": lambda site, *values: f"pl.int_range({f'{values[0]}.len()' if values else 'pl.len()'})",
    "tile": lambda site, *_, groups: f"tile({groups})",
}
