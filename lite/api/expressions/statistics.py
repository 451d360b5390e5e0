"""Statistics and bins that are built from simpler expressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lite.dtypes import Enum, Float64
from lite.errors import SettingsError
from lite.plan.expressions import Call, Lit

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


def _check_labels(call: str, labels: Sequence[str] | None, breaks: Sequence[Any]) -> None:
    if labels is not None and len(labels) != len(breaks) + 1:
        raise SettingsError(f"{call} needs one label for each of its {len(breaks) + 1} bins.")


def cut(
    value: Expr, breaks: Sequence[float], labels: Sequence[str] | None, left_closed: bool, include_breaks: bool
) -> Expr:
    _check_labels("cut", labels, breaks)
    edges = sorted(map(float, breaks))
    if len(set(edges)) < len(edges):
        raise SettingsError("The breaks of cut must all differ.")
    ends = ["-inf", *(f"{edge}".removesuffix(".0") for edge in edges), "inf"]
    names = tuple(labels or map(("[{}, {})" if left_closed else "({}, {}]").format, ends, ends[1:]))
    dtype = Enum(tuple(dict.fromkeys(names)))
    return value._call("bin", *edges, labels=names, left_closed=left_closed, include_breaks=include_breaks, dtype=dtype)


def qcut(value: Expr, quantiles: Sequence[float] | int, labels: Sequence[str] | None, **options: bool) -> Expr:
    if isinstance(quantiles, int) and quantiles < 1:
        raise SettingsError("qcut needs at least one bin.")
    fractions = [part / quantiles for part in range(1, quantiles)] if isinstance(quantiles, int) else sorted(quantiles)
    _check_labels("qcut", labels, fractions)
    numbers = (value / 1).cast(Float64).fill_nan(None)
    return value._call("bin", *(numbers.quantile(each, "linear") for each in fractions), labels=labels, **options)


def entropy(value: Expr, base: float, normalize: bool) -> Expr:
    share = value / (value.sum() if normalize else 1)
    return -(share * share.log(base)).sum()


def _central_moment(value: Expr, order: int) -> Expr:
    number = value.cast(Float64)
    return ((number - number.mean()) ** order).mean()


def skew(value: Expr, bias: bool) -> Expr:
    biased, n = _central_moment(value, 3) / _central_moment(value, 2) ** 1.5, value.count().cast(Float64)
    return biased if bias else only_where(biased * (n * (n - 1)).sqrt() / (n - 2), n > 2)


def kurtosis(value: Expr, fisher: bool, bias: bool) -> Expr:
    excess, n = _central_moment(value, 4) / _central_moment(value, 2) ** 2 - 3, value.count().cast(Float64)
    if not bias:
        excess = only_where((excess * (n + 1) + 6) * (n - 1) / ((n - 2) * (n - 3)), n > 3)
    return excess if fisher else excess + 3


def only_where(value: Expr, condition: Expr) -> Expr:
    return value._with_tree(Call("when", (value.tree, condition.tree, Lit(None))))


def rolling_by(value: Expr, aggregation: str, by: Any, period: Any, min_samples: int, closed: Any) -> Expr:
    result, count = (
        getattr(value, name)().rolling(by, period=period, closed=closed) for name in (aggregation, "count")
    )
    return only_where(result, count >= min_samples)


def smoothing_factor(com: float | None, span: float | None, half_life: float | None, alpha: float | None) -> float:
    """The weight of the newest value in an exponentially weighted mean."""
    if [com, span, half_life, alpha].count(None) != 3:
        raise SettingsError("Give exactly one of `com`, `span`, `half_life` and `alpha`.")
    if com is not None and com >= 0:
        return 1 / (1 + com)
    if span is not None and span >= 1:
        return 2 / (1 + span)
    if half_life is not None and half_life > 0:
        return float(1 - 0.5 ** (1 / half_life))
    if alpha is not None and 0 < alpha <= 1:
        return alpha
    raise SettingsError("`com` must be 0 or more, `span` 1 or more, `half_life` above 0, and `alpha` above 0 up to 1.")


def ewm_mean(
    values: Sequence[Any], alpha: float, adjust: bool, min_samples: int, ignore_nulls: bool
) -> list[float | None]:
    """Each mean depends on the one before, which no SQL window can express."""
    means: list[float | None] = []
    mean, old_weight, count = 0.0, 0.0, 0
    new_weight = 1.0 if adjust else alpha
    for value in values:
        if value is not None or not ignore_nulls:
            old_weight *= 1 - alpha
        if value is not None:
            mean = mean + (value - mean) * new_weight / (old_weight + new_weight)
            old_weight, count = old_weight + new_weight if adjust else 1.0, count + 1
        means.append(mean if value is not None and count >= min_samples else None)
    return means
