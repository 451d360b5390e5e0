"""Polars' arguments that Lite Flows does not implement, but can ignore without changing a call's result."""

from collections.abc import Container, Mapping
from functools import cache
from typing import Any

# These only tune Polars' performance, so any value is ignored.
_PERFORMANCE_HINTS = {
    *("cache", "rechunk", "parallel", "multithreaded", "allow_parallel", "force_parallel", "n_threads", "build_side"),
    *("low_memory", "memory_map", "use_statistics", "use_pyarrow"),
    *("batch_size", "buffer_size", "engine", "optimizations"),
}
# An unknown argument whose value is None is ignored, except for these.
_NONE_IS_A_VALUE = {"default"}

# Arguments that are ignored when they have Polars' default value, by the calls that take them.
# All readers count as `read`, and all writers as `write`.
DEFAULTS: dict[tuple[str, ...], dict[str, object]] = {
    ("strptime", "to_date", "to_datetime"): {"exact": True},
    ("contains", "find", "split", "nth", "from_dict", "from_dicts", "DataFrame", "LazyFrame"): {"strict": True},
    ("from_dicts", "DataFrame", "LazyFrame"): {"infer_schema_length": 100},
    ("DataFrame", "LazyFrame"): {"nan_to_null": False},
    ("all", "any", "sum_horizontal", "mean_horizontal"): {"ignore_nulls": True},
    ("coalesce", "corr", "cov", "date_ranges", "datetime_ranges", "int_ranges", "sql", "struct"): {"eager": False},
    ("cov", "std", "var", "rolling_std", "rolling_var"): {"ddof": 1},
    ("split", "split_exact"): {"inclusive": False},
    ("hstack", "vstack"): {"in_place": False},
    ("cast",): {"wrap_numerical": False},
    ("clear",): {"n": 0},
    ("contains",): {"nulls_equal": True},
    ("corr",): {"method": "pearson", "propagate_nans": False},
    ("diff",): {"null_behavior": "ignore"},
    ("fill_null",): {"matches_supertype": True},
    ("fold", "reduce", "cum_fold", "cum_reduce", "map_batches"): {"returns_scalar": False},
    ("replace_many",): {"ascii_case_insensitive": False},
    ("update",): {"maintain_order": "left"},
    ("get",): {"null_on_oob": False},
    ("implode",): {"maintain_order": True},
    ("interpolate",): {"method": "linear"},
    ("join_where",): {"how": "inner"},
    ("lit",): {"allow_object": False},
    ("map_elements",): {"pass_name": False, "strategy": "thread_local"},
    ("mode",): {"maintain_order": False},
    ("pivot",): {"column_naming": "auto"},
    ("sample",): {"with_replacement": False},
    ("second",): {"fractional": False},
    ("struct",): {"schema": None},
    ("to_dummies",): {"drop_nulls": False},
    ("to_integer",): {"base": 10},
    ("read", "write"): {"credential_provider": "auto"},
    ("read",): {
        **dict.fromkeys(["glob", "try_parse_hive_dates", "raise_if_empty", "drop_empty_rows", "drop_empty_cols"], True),
        **dict.fromkeys(["missing_columns", "extra_columns"], "raise"),
    },
    ("read_csv",): {"glob": True, "credential_provider": "auto"},
    ("write",): {
        **dict.fromkeys(["check_extension", "maintain_order", "statistics"], True),
        **dict.fromkeys(["include_bom", "lazy", "mkdir"], False),
        "line_terminator": "\n",
        "quote_char": '"',
    },
}


def is_same(value: object, default: object) -> bool:
    """The types are compared first, because `==` on an expression gives another expression."""
    return type(value) is type(default) and value == default


@cache
def _defaults_of(call: str) -> dict[str, object]:
    return {name: value for calls, defaults in DEFAULTS.items() if call in calls for name, value in defaults.items()}


def drop_ignored_arguments(
    call: str, kwargs: Mapping[str, Any], supported: Container[str], takes_any_keyword: bool = False
) -> dict[str, Any]:
    """Drop the keyword arguments that can be ignored. Those in `supported` are always kept.

    If the call `takes_any_keyword`, as `select` does, performance hints are kept too: `cache=` may name a column.
    """
    defaults = _defaults_of(call)

    def can_ignore(name: str, value: object) -> bool:
        if name in defaults and is_same(value, defaults[name]):
            return True
        return not takes_any_keyword and (
            name in _PERFORMANCE_HINTS or (value is None and name not in _NONE_IS_A_VALUE)
        )

    return {name: value for name, value in kwargs.items() if name in supported or not can_ignore(name, value)}
