"""Assertions for tests of frames, as in `polars.testing`."""

from typing import Any

from lite.api.expressions.functions import all_ as all_columns, named
from lite.api.frames.base import TEMP_PREFIX, lazy_frame
from lite.api.frames.lazyframe import Series
from lite.api.frames.side_by_side import by_position


def assert_frame_equal(
    left: Any,
    right: Any,
    *,
    check_row_order: bool = True,
    check_column_order: bool = True,
    check_dtypes: bool = True,
    check_exact: bool = False,
    rel_tol: float = 1e-5,
    abs_tol: float = 1e-8,
) -> None:
    """Raises an AssertionError that names the first difference. Float columns may differ by the tolerances."""
    first, second = lazy_frame(left), lazy_frame(right)
    names = first.columns
    _require_same(
        "columns", *(each.columns if check_column_order else sorted(each.columns) for each in (first, second))
    )
    second = second.select(map(named, names))
    if check_dtypes:
        _require_same("types", first.schema, second.schema)
    _require_same("numbers of rows", first.height, second.height)
    if not check_row_order:
        first, second = first.sort(all_columns()), second.sort(all_columns())
    both = (
        by_position([first, second.rename(lambda name: TEMP_PREFIX + name)], pads=True)
        .with_row_index(TEMP_PREFIX)
        .cache()
    )
    for name, dtype in first.schema.items():
        one, other = named(name), named(TEMP_PREFIX + name)
        is_same = one.eq_missing(other)
        if dtype.is_float() and not check_exact:
            is_same |= one.is_close(other, rel_tol=rel_tol, abs_tol=abs_tol)
        for row, *values in both.remove(is_same).select(TEMP_PREFIX, one, other).head(1).rows():
            raise AssertionError(f'The values of "{name}" in row {row} differ: {values[0]!r} and {values[1]!r}.')


def assert_series_equal(
    left: Series, right: Series, *, check_names: bool = True, check_order: bool = True, **options: Any
) -> None:
    """Like `assert_frame_equal`, for two Series."""
    if check_names:
        _require_same("names", left.name, right.name)
    assert_frame_equal(left.to_frame("values"), right.to_frame("values"), check_row_order=check_order, **options)


def _require_same(what: str, left: object, right: object) -> None:
    if left != right:
        raise AssertionError(f"The {what} differ: {left!r} and {right!r}.")
