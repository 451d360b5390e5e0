"""Window frames that span a length of time, or of whole numbers, around each row."""

from lite import dtypes
from lite.errors import UnsupportedError
from lite.sql.functions.ranges import index_steps
from lite.sql.functions.temporal import RULES, SPANS, as_timestamp, interval_parts
from lite.sql.terms import Term
from lite.sql.types import ticks_of

_MONTH = 30 * SPANS["d"]


def _nanoseconds(text: str) -> int:
    months, days, rest = interval_parts(text)
    return months * _MONTH + days * SPANS["d"] + rest


def span_frame(index: Term, period: str, offset: str, closed: str) -> tuple[str, str, str]:
    """The sort key, and both RANGE bounds, of the window from `index + offset` to `period` later, as in Polars' rolling."""
    is_number = period.endswith("i") or index.dtype in dtypes.INTEGERS
    start, length = map(index_steps if is_number else _nanoseconds, (offset, period))
    has_start, has_end = closed in ("left", "both"), closed in ("right", "both")
    if length <= 0 or start > 0 - (not has_start) or start + length < (not has_end):
        raise UnsupportedError("A rolling window must have a length, and must hold its own row.")
    before: object
    after: object
    if is_number:
        index.require(index.dtype in dtypes.INTEGERS, "A window over whole numbers", "whole numbers")
        key, before, after = index.as_type(dtypes.Int64), -start, start + length
    else:
        own = Term(*as_timestamp(index, "A window of time"))
        unit: dtypes.TimeUnit = getattr(own.dtype, "time_unit", "us")
        first = Term(*RULES["dt.offset_by"](own, offset))
        last = own if start + length == 0 else Term(*RULES["dt.offset_by"](first, period))
        key = ticks_of(own.sql, unit)
        before, after = f"{key} - {ticks_of(first.sql, unit)}", f"{ticks_of(last.sql, unit)} - {key}"
        # Months vary in length, and so do days where the clocks change. Constant bounds are much quicker.
        if not (interval_parts(offset)[0] or interval_parts(period)[0] or getattr(own.dtype, "time_zone", None)):
            before, after = -start // dtypes.NANOSECONDS[unit], (start + length) // dtypes.NANOSECONDS[unit]

    def bound(distance: object, is_included: bool) -> str:
        return f"greatest({distance} - {int(not is_included)}, 0)"

    return key, f"{bound(before, has_start)} PRECEDING", f"{bound(after, has_end)} FOLLOWING"
