"""Enums, and the bins of `cut` and `qcut`."""

from collections.abc import Sequence
from itertools import pairwise

from lite import dtypes
from lite.dtypes import DataType, Enum, Float64, String, Struct
from lite.sql.casts import cast
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.printing import polars_text
from lite.sql.terms import Result, Term
from lite.sql.text import failure, string, strings
from lite.sql.types import sql_type


def _physical(term: Term) -> Result:
    """The number that stands for a category, a date or a time. Other values stay as they are."""
    dtype: DataType
    if isinstance(term.dtype, Enum):
        dtype = next(each for each in dtypes.UNSIGNED if len(term.dtype.categories) in dtypes.integer_range(each))
        position = f"list_position({strings(term.dtype.categories)}, {term.as_type(String)})"
        return f"CAST({position} - 1 AS {sql_type(dtype)})", dtype
    dtype = dtypes.Int32 if term.dtype == dtypes.Date else dtypes.Int64 if term.dtype.is_temporal() else term.dtype
    return cast(term.sql, term.dtype, dtype, "strict", term.name), dtype


def _bin(
    term: Term,
    *breaks: Term,
    labels: Sequence[str] | None,
    left_closed: bool,
    include_breaks: bool,
    dtype: DataType = String,
    allow_duplicates: bool = True,
) -> Result:
    """The label of the bin that a number is in. The breaks ascend, and without `labels` a bin is named after its own."""
    value, edges = typed_argument(term, Float64, "A bin"), [each.as_type(Float64) for each in breaks]
    ends = ["'-inf'", *(rf"regexp_replace({polars_text(edge, Float64)}, '\.0$', '')" for edge in edges), "'inf'"]
    opening, closing = "[)" if left_closed else "(]"
    names = [f"'{opening}' || {low} || ', ' || {high} || '{closing}'" for low, high in pairwise(ends)]
    checks = [
        f"WHEN {low} = {high} THEN "
        + failure("Two quantiles are both ", text, ". Use fewer bins, or allow_duplicates=True.")
        for (low, high), text in zip(pairwise(edges), ends[1:], strict=False)
        if not allow_duplicates
    ]

    def choose(results: Sequence[str], dtype: DataType) -> str:
        tests = [*(f"{value} {'<' if left_closed else '<='} {edge}" for edge in edges), f"NOT isnan({value})"]
        branches = (f"WHEN {test} THEN {result}" for test, result in zip(tests, results, strict=True))
        return f"CAST(CASE {' '.join([*checks, *branches])} END AS {sql_type(dtype)})"

    label = choose(list(map(string, labels)) if labels else names, dtype)
    if not include_breaks:
        return label, dtype
    upper = choose([*edges, Term.of(float("inf")).sql], Float64)
    return f"struct_pack(breakpoint := {upper}, category := {label})", Struct(
        (("breakpoint", Float64), ("category", dtype))
    )


RULES: dict[str, Rule] = {"to_physical": _physical, "bin": _bin}
