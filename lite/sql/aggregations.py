"""Aggregations. Each rule receives an Aggregator that writes the SQL call, so it serves groups, windows and lists."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from lite import dtypes
from lite.dtypes import Boolean, Datetime, Decimal, Duration, Float32, Float64, Int64, String, UInt32
from lite.errors import SettingsError, UnsupportedError
from lite.sql.float_sums import float_sum
from lite.sql.printing import polars_text
from lite.sql.terms import Result, Term
from lite.sql.text import failure, string
from lite.sql.types import sql_type

# A sum of decimals with this many digits cannot overflow, even over four billion rows.
_MAX_SUMMED_DIGITS = 28


class Aggregator(Protocol):
    @property
    def is_repeatable(self) -> bool:
        """Whether DuckDB combines the rows in the same order in every run, whatever the number of threads."""

    def __call__(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        """Writes a call of an SQL aggregate. With `ordered`, it receives the rows in the frame's order."""

    def repeatably(self, function: str, *arguments: str) -> str:
        """Writes a call of an aggregate whose rounding depends on order. The values are sorted if that may vary."""


def _float_total(aggregate: Aggregator, term: Term) -> str:
    value = term.as_type(Float64)
    if not aggregate.is_repeatable:
        return float_sum(partial(aggregate, "sum"), value)
    # A compensated sum is much quicker in a moving window, but turns an infinity into NaN.
    plain = aggregate("sum", value)
    return f"CASE WHEN isfinite({plain}) THEN {aggregate('fsum', value)} ELSE {plain} END"


def _sum(aggregate: Aggregator, term: Term, wide: bool = False) -> Result:
    dtype = term.dtype
    term.require(dtypes.is_numeric(dtype) or dtype == Boolean or isinstance(dtype, Duration), "A sum", "numbers")
    if dtype in dtypes.FLOATS or dtype == dtypes.Null:
        dtype = Float32 if dtype == Float32 and not wide else Float64
        total = _float_total(aggregate, term)
    else:
        total = aggregate("sum", term.as_type(dtypes.Int32) if dtype == Boolean else term.sql)
        if isinstance(dtype, Decimal):
            dtype = Decimal(scale=dtype.scale)
        elif dtype == Boolean:
            dtype = UInt32
        elif dtype in dtypes.INTEGERS and dtypes.integer_range(dtype).stop <= (1 << 32 if wide else 1 << 16):
            dtype = Int64
    return f"CAST(coalesce({total}, 0) AS {sql_type(dtype)})", dtype


def _min_or_max(function: str, aggregate: Aggregator, term: Term) -> Result:
    term.require(not dtypes.is_nested(term.dtype), f"A {function}imum", "single values")
    if term.dtype in dtypes.FLOATS and function == "max":
        # SQL treats NaN as the largest value. Polars skips it unless there is no other value.
        numbers = aggregate("max", f"CASE WHEN NOT isnan({term.sql}) THEN {term.sql} END")
        return f"coalesce({numbers}, {aggregate('max', term.sql)})", term.dtype
    return aggregate(function, term.sql), term.dtype


def _mean_or_median(function: str, action: str, aggregate: Aggregator, term: Term) -> Result:
    dtype = Datetime() if term.dtype == dtypes.Date else term.dtype
    if isinstance(dtype, Datetime | Duration) or dtype == dtypes.Time:
        centre = f"CAST({aggregate(function, term.as_type(dtype))} AS {sql_type(dtype)})"
        is_coarse = isinstance(dtype, Datetime) and dtype.time_unit == "ms"  # It is stored in microseconds.
        return f"date_trunc('millisecond', {centre})" if is_coarse else centre, dtype
    return _statistic(function, action, aggregate, term)


def _mean(aggregate: Aggregator, term: Term) -> Result:
    if dtypes.is_temporal(term.dtype):
        return _mean_or_median("avg", "A mean", aggregate, term)
    term.require(dtypes.is_numeric(term.dtype) or term.dtype == Boolean, "A mean", "numbers")
    is_short = isinstance(term.dtype, Decimal) and term.dtype.precision <= _MAX_SUMMED_DIGITS
    if term.dtype in dtypes.INTEGERS or term.dtype == Boolean or is_short:
        exact = term.as_type(dtypes.Int32) if term.dtype == Boolean else term.sql
        total = f"CAST({aggregate('sum', exact)} AS DOUBLE)"
    else:
        total = _float_total(aggregate, term)
    result = dtypes.float_for(term.dtype)
    return f"CAST({total} / nullif({aggregate('count', term.sql)}, 0) AS {sql_type(result)})", result


def _statistic(function: str, action: str, aggregate: Callable[[str, str], str], term: Term) -> Result:
    term.require(dtypes.is_numeric(term.dtype) or term.dtype == Boolean, action, "numbers")
    result = dtypes.float_for(term.dtype)
    return f"CAST({aggregate(function, term.as_type(Float64))} AS {sql_type(result)})", result


def _std_or_var(function: str, action: str, aggregate: Aggregator, term: Term, ddof: int = 1) -> Result:
    if ddof not in (0, 1):
        raise UnsupportedError("ddof must be 0 or 1.")
    function += "_samp" if ddof else "_pop"
    # DuckDB fails on NaN and infinity, where Polars gives NaN.
    value = term.as_type(Float64)
    finite = Term(f"CASE WHEN isfinite({term.sql}) THEN {term.sql} END", term.dtype, term.name)
    sql, dtype = _statistic(function, action, aggregate.repeatably, finite if term.dtype in dtypes.FLOATS else term)
    has_non_finite = f"{aggregate('count', value)} > {ddof} AND NOT {aggregate('bool_and', f'isfinite({value})')}"
    return f"CASE WHEN {has_non_finite} THEN CAST('nan' AS {sql_type(dtype)}) ELSE {sql} END", dtype


def _n_unique(aggregate: Aggregator, term: Term) -> Result:
    has_null = f"CAST({aggregate('count', '*')} > {aggregate('count', term.sql)} AS INTEGER)"
    return f"CAST({aggregate('count', f'DISTINCT {term.sql}')} + {has_null} AS UINTEGER)", UInt32


def _join(aggregate: Aggregator, term: Term, delimiter: str) -> Result:
    joined = aggregate("string_agg", f"{polars_text(term.sql, term.dtype)}, {string(delimiter)}", ordered=True)
    return f"coalesce({joined}, '')", String


def _quantile(aggregate: Aggregator, term: Term, quantile: float, interpolation: str) -> Result:
    term.require(dtypes.is_numeric(term.dtype), "A quantile", "numbers")
    if not 0 <= quantile <= 1:
        raise SettingsError("A quantile must be between 0 and 1.")
    values = f"list_sort({aggregate('list', term.as_type(Float64))}, 'ASC', 'NULLS LAST')"
    position = f"(({aggregate('count', term.sql)} - 1) * {Term.of(float(quantile)).sql})"
    lower, higher, nearest = (f"{values}[CAST({how}({position}) AS BIGINT) + 1]" for how in ("floor", "ceil", "round"))
    alternatives = {
        "lower": lower,
        "higher": higher,
        "nearest": nearest,
        "midpoint": f"({lower} + {higher}) / 2",
        "linear": aggregate("quantile_cont", f"{term.as_type(Float64)}, {float(quantile)!r}"),
    }
    if interpolation not in alternatives:
        raise UnsupportedError(f'The interpolation "{interpolation}" is not supported. Use {", ".join(alternatives)}.')
    dtype = dtypes.float_for(term.dtype)
    return f"CAST({alternatives[interpolation]} AS {sql_type(dtype)})", dtype


def _product(aggregate: Aggregator, term: Term) -> Result:
    term.require(term.dtype in (*dtypes.INTEGERS, *dtypes.FLOATS, Boolean), "A product", "numbers")
    product = f"coalesce({aggregate.repeatably('product', term.as_type(Float64))}, 1)"
    if term.dtype in dtypes.FLOATS:
        return f"CAST({product} AS {sql_type(term.dtype)})", term.dtype
    # DuckDB multiplies in floats, so a large integer product would lose digits.
    error = failure("The product ", f"CAST({product} AS VARCHAR)", " is too large to be exact. Use Float64.")
    return f"CASE WHEN abs({product}) >= 9e15 THEN {error} ELSE CAST({product} AS BIGINT) END", Int64


def _any_or_all(function: str, if_empty: str, aggregate: Aggregator, term: Term) -> Result:
    term.require(term.dtype == Boolean, "any or all", "true or false")
    return f"coalesce({aggregate(function, term.as_type(Boolean))}, {if_empty})", Boolean


def _implode(aggregate: Aggregator, term: Term) -> Result:
    dtype = dtypes.List(term.dtype)
    return f"CAST(coalesce({aggregate('list', term.sql, ordered=True)}, []) AS {sql_type(dtype)})", dtype


def _two_column_statistic(function: str, aggregate: Aggregator, *terms: Term) -> Result:
    for term in terms:
        term.require(dtypes.is_numeric(term.dtype), function, "numbers")
    return aggregate.repeatably(function, *(term.as_type(Float64) for term in terms)), Float64


AGGREGATIONS: dict[str, Callable[..., Result]] = {
    "sum": _sum,
    "min": partial(_min_or_max, "min"),
    "max": partial(_min_or_max, "max"),
    "mean": _mean,
    "median": partial(_mean_or_median, "median", "A median"),
    "std": partial(_std_or_var, "stddev", "A standard deviation"),
    "var": partial(_std_or_var, "var", "A variance"),
    "len": lambda aggregate, *_: (f"CAST({aggregate('count', '*')} AS UINTEGER)", UInt32),
    "count": lambda aggregate, term: (f"CAST({aggregate('count', term.sql)} AS UINTEGER)", UInt32),
    "n_unique": _n_unique,
    "first": lambda aggregate, term: (aggregate("first", term.sql, ordered=True), term.dtype),
    "last": lambda aggregate, term: (aggregate("last", term.sql, ordered=True), term.dtype),
    "str.join": _join,
    "quantile": _quantile,
    "product": _product,
    "any": partial(_any_or_all, "bool_or", "FALSE"),
    "all": partial(_any_or_all, "bool_and", "TRUE"),
    "implode": _implode,
    # The single value of a group that is known to have at most one.
    "only": lambda aggregate, term: (aggregate("any_value", term.sql), term.dtype),
    "corr": partial(_two_column_statistic, "corr"),
    "cov": partial(_two_column_statistic, "covar_samp"),
}
