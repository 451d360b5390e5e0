"""Comparisons, conditionals, nulls, lists and structs, as Polars code."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import Boolean, DataType
from lite.flow.polars.arithmetic import operator
from lite.flow.polars.code import NotInPolarsError, arguments, dtype_code, literal
from lite.flow.polars.values import Site, Value
from lite.plan.expressions import Lit, Typed
from lite.sql.terms import unify

_SYMBOLS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _comparable(site: Site, first: Value, *others: Value) -> list[Value]:
    """As in the engine, a date that a user typed matches any time on that day."""
    typed = [each.constant.text.strip() for each in others if isinstance(each.constant, Typed)]
    if typed and isinstance(first.dtype, dtypes.Datetime) and all(len(text) == len("2026-01-31") for text in typed):
        first = site.value(f"{first}.dt.date()", dtypes.Date, first)
    is_exact = first.dtype in dtypes.INTEGERS and not first.constant
    adapted = site.adapted(first, *others)
    if is_exact and all(each.constant and dtypes.is_numeric(each.dtype) for each in adapted[1:]):
        return adapted
    return site.unified(first, *others, compares=True)


def _compare(function: str, site: Site, left: Value, right: Value) -> str:
    a, b = _comparable(site, left, right)
    if function not in _SYMBOLS:
        return f"{a}.{function}({b:literal})"
    return f"{a} {_SYMBOLS[function]} {f'{b}' if b.dtype == dtypes.Null else f'{b:literal}'}"


def _connect(symbol: str, site: Site, *values: Value, on_bits: bool = False) -> str:
    if on_bits and site.dtype != Boolean:
        return f" {symbol} ".join(f"{site.cast(each, site.dtype)}" for each in values)
    operands = [f"{site.cast(each, Boolean)}" for each in values]
    if len(operands) > 4:
        return f"pl.{'all' if symbol == '&' else 'any'}_horizontal({', '.join(operands)})"
    return f" {symbol} ".join(operands)


def _listed(values: Sequence[Value], dtype: DataType) -> str | None:
    """The values as one list of that type, if they are all constants."""
    if not all(each.constant for each in values):
        return None
    items = [repr(float(v.known)) if dtype in dtypes.FLOATS and type(v.known) is int else v.code for v in values]
    is_implied = dtype in (dtypes.String, dtypes.Int64, dtypes.Float64, dtypes.Date, Boolean)
    listed = f"[{', '.join(items)}]"
    return listed if is_implied else f"pl.lit({listed}, pl.List({dtype_code(dtype)}))"


def _in_one_type(site: Site, value: Value, *choices: Value) -> list[Value]:
    first, *others = _comparable(site, value, *choices)
    _, common = unify(*(each.term for each in (first, *others)), action="compare")
    return [site.cast(first, common), *others]


def _is_in(site: Site, value: Value, *choices: Value) -> str:
    value, *listed = _in_one_type(site, value, *(each for each in choices if each.dtype != dtypes.Null))
    if constants := _listed(listed, value.dtype):
        return f"{value}.is_in({constants})"
    items = ", ".join(f"{site.cast(each, value.dtype)}" for each in listed)
    return f"{value}.is_in(pl.concat_list({items}))"


def _coalesce(site: Site, *values: Value, or_text: bool = False) -> str:
    first, *others = site.unified(*values, or_text=or_text)
    if len(others) == 1 and others[0].dtype != dtypes.Null and first.dtype == site.dtype:
        return f"{first}.fill_null({others[0]:literal})"
    return f"pl.coalesce({', '.join(f'{each}' for each in (first, *others))})"


def _chain(site: Site, conditions: Sequence[Value], results: Sequence[str]) -> str:
    branches = (
        f".when({site.cast(test, Boolean)}).then({then})" for test, then in zip(conditions, results, strict=False)
    )
    return "pl" + "".join(branches) + f".otherwise({results[-1]})" * (results[-1] != "None")


def _when(site: Site, *values: Value) -> str:
    results, conditions = site.unified(*values[::2], or_text=True), values[1::2]
    if any(each.fails for each in values):
        # Only the branch that is taken can fail.
        taken = _chain(site, conditions, [each.fails or "False" for each in values[::2]])
        site.failures += [taken, *filter(None, (each.fails for each in conditions))]
    has_type = any(each.dtype == site.dtype and not each.constant for each in results)
    is_implied = has_type or site.dtype in (dtypes.Int32, dtypes.Float64, Boolean, dtypes.Date)
    return _chain(
        site,
        conditions,
        [f"{v:argument}" if is_implied or (v.known is None and v.dtype == dtypes.Null) else f"{v}" for v in results],
    )


def _replace(site: Site, value: Value, *rest: Value, strict: bool) -> str:
    count = len(rest) // 2
    key, *olds = _in_one_type(site, value, *rest[:count])
    otherwise = rest[2 * count :] if strict else (value,)
    adapted = site.adapted(*rest[count : 2 * count], *otherwise)
    news, default = adapted[:count], [site.cast(each, site.dtype) for each in adapted[count:]]
    if not all(each.constant and (each.known is None or each.dtype == key.dtype) for each in olds) or not all(
        each.constant and (each.known is None or type(each.known) is int or each.dtype == site.dtype) for each in news
    ):
        tests = [site.value(f"{key}.eq_missing({old:literal})", Boolean, key) for old in olds]
        unlisted = default or [site.value(f"or_fail(pl.lit(None), {key}, 'has no replacement')", dtypes.Null, key)]
        return _chain(site, tests, [f"{site.cast(each, site.dtype)}" for each in (*news, *unlisted)])
    # As in the engine, the first of two equal values counts.
    pairs = {old.known: f"{old.code}: {new.code}" for old, new in reversed(list(zip(olds, news, strict=True)))}
    mapping = "{" + ", ".join(reversed(pairs.values())) + "}"
    if default and default[0].code == key.code and key.dtype == site.dtype:
        return f"{key}.replace({mapping})"
    given = [f"default={each:literal}" for each in default]
    return f"{key}.replace_strict({arguments(mapping, *given, return_dtype=site.dtype)})"


def _extreme(name: str, site: Site, *values: Value) -> str:
    return f"pl.{name}({', '.join(f'{each}' for each in site.unified(*values))})"


def _clip(site: Site, value: Value, lower: Value, upper: Value) -> str:
    value, *bounds = site.unified(value, lower, upper)
    return f"{site.cast(value, site.dtype)}.clip({bounds[0]:argument}, {bounds[1]:argument})".replace(", None)", ")")


def _hash(site: Site, value: Value, seed: int) -> str:
    # Only random_int hashes the numbers of the rows.
    if value.name == "row_index" and seed:
        return f"{value}.hash(random.getrandbits(32))"
    raise NotInPolarsError("It uses hash, which gives other numbers in Polars. Use md5 or sha256.")


def _concat_list(site: Site, *values: Value) -> str:
    assert isinstance(site.dtype, dtypes.List)
    inner = site.dtype.inner
    items = (site.cast(each, site.dtype if isinstance(each.dtype, dtypes.List) else inner) for each in values)
    return f"pl.concat_list({', '.join(f'{each}' for each in items)})"


def _list_contains(site: Site, items: Value, item: Value) -> str:
    each, item = site.adapted(Value("", getattr(items.dtype, "inner", dtypes.Null)), item)
    _, common = unify(each.term, item.term, action="compare")
    return f"{site.cast(items, dtypes.List(common))}.list.contains({site.cast(item, common)})"


def _list_total(name: str, site: Site, items: Value) -> str:
    if site.dtype == dtypes.Float64 and getattr(items.dtype, "inner", None) == dtypes.Float64:
        return f"{items}.list.agg(exact_{name}(pl.element()))"
    return f"{items}.list.{name}()"


def _struct(site: Site, *values: Value) -> str:
    fields = (f"{v}" if site.code.name_of(f"{v}") == v.name else f"{v}.alias({literal(v.name)})" for v in values)
    return f"pl.struct({', '.join(fields)})"


def _float_test(name: str, site: Site, value: Value) -> str:
    return f"{value if value.dtype in dtypes.FLOATS else site.cast(value, dtypes.Float64)}.{name}()"


def _fill_nan(site: Site, value: Value, other: Value) -> str:
    return f"{value}.fill_nan({site.unified(value, other)[1]:argument})" if value.dtype in dtypes.FLOATS else f"{value}"


def _fill_if_fits(site: Site, value: Value, other: Value) -> str:
    return _coalesce(site, value, other) if dtypes.supertype(value.dtype, other.dtype) else f"{value}"


RULES: dict[str, str | Callable[..., Any]] = {
    **{name: partial(_compare, name) for name in (*_SYMBOLS, "eq_missing", "ne_missing")},
    "and": partial(_connect, "&"),
    "or": partial(_connect, "|"),
    "xor": lambda site, left, right, on_bits=False: operator("^", left, right),
    "not": "~{0}",
    "is_null": "{0}.is_null()",
    **{name: partial(_float_test, name) for name in ("is_nan", "is_finite", "is_infinite")},
    "is_text": lambda site, value: f"{Value.of(Lit(value.dtype == dtypes.String))}",
    "is_in": _is_in,
    "coalesce": _coalesce,
    "fill_if_fits": _fill_if_fits,
    "fill_as_is": lambda site, value, other: f"{value}.fill_null({site.cast(other, site.dtype)})",
    "fill_nan": _fill_nan,
    "nullif_null": "pl.when({1}.is_not_null()).then({0})",
    "named_after_first": "{1}",
    "widened": lambda site, value, dtype: f"{widened(site, value, dtype)}",
    "when": _when,
    "replace": _replace,
    "clip": _clip,
    **{name: partial(_extreme, name) for name in ("max_horizontal", "min_horizontal")},
    "hash": _hash,
    **{
        f"list.{name}": f"{{0}}.list.{name}()"
        for name in ("min", "max", "median", "std", "var", "any", "all", "len", "reverse", "drop_nulls")
    },
    **{f"list.{name}": partial(_list_total, name) for name in ("sum", "mean")},
    "list.get": "{0}.list.get({1:argument}, null_on_oob={null_on_oob})",
    "list.slice": "list_slice({0}, {1:argument}, {2:argument})",
    "list.contains": _list_contains,
    "list.sort": "{0}.list.sort(descending={descending}, nulls_last={nulls_last})",
    "list.join": lambda site, items, separator, ignore_nulls: (
        f"{items}.list.join({arguments(literal(separator), ignore_nulls=None if ignore_nulls else False)})"
    ),
    "list.unique": "{0}.list.unique(maintain_order=True)",
    "concat_list": _concat_list,
    "int_ranges": "pl.int_ranges({0:argument}, {1:argument}, {2:argument})",
    "struct": _struct,
    "struct.field": "{0}.struct.field({name})",
    "struct.rename_fields": "{0}.struct.rename_fields({names})",
}


def widened(site: Site, value: Value, dtype: DataType) -> Value:
    """As in a union: a float must not round an integer."""
    return site.cast(value, dtype, "exact" if dtype in dtypes.FLOATS else "strict")
