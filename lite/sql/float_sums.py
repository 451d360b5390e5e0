"""A sum of floats that does not depend on the order of its rows.

Floats round at each addition, even in a compensated sum, so the total would depend on which thread finishes first.
Here each float is split into integers, which add up exactly, and only their totals are rounded.

Typical numbers fit in two BIGINTs, which count units of 2^-17 and 2^-80. Any part above 2^46 or below 2^-80 goes into
a BIGNUM, which is slow but rarely needed.
"""

from collections.abc import Callable

from lite.sql.text import let, literal

# Marks our own sums, since a virtual table keeps them in a query, which must not be rewritten again.
PIECE = "/* lite:piece */ "


def _power(exponent: int) -> str:
    return literal(2.0**exponent)[0]


_LARGE, _SMALL = _power(46), _power(-80)
# A float of at least this size has no bit below _SMALL.
_COARSE = _power(-28)


def float_sum(total: Callable[[str], str], value: str) -> str:
    """Sums the DOUBLE `value`. `total` wraps an expression in SQL's sum. The sum of no values is 0."""
    is_finite = f"isfinite({value})"
    within = f"CASE WHEN abs({value}) < {_LARGE} THEN {value} WHEN {is_finite} THEN {value} % {_LARGE} END"
    units = f"({within} * {_power(17)})"
    # The smallest float is 2^-1074, and no float is large enough to scale it to 1 in one step.
    remainder = f"{value} % {_SMALL} * {_power(537)} * {_power(537)}"
    pieces = {
        "high": f"CAST(trunc({units}) AS BIGINT)",
        "low": f"CAST(trunc(({units} - trunc({units})) * {_power(63)}) AS BIGINT)",
        "large": f"CAST(CASE WHEN abs({value}) >= {_LARGE} AND {is_finite} THEN trunc({value} / {_LARGE}) END AS BIGNUM)",
        "small": f"CAST(CASE WHEN abs({value}) < {_COARSE} AND {value} <> 0 THEN {remainder} END AS BIGNUM)",
        "infinite": f"CASE WHEN NOT {is_finite} THEN {value} END",
    }
    totals = ", ".join(f"{name} := {total(PIECE + piece)}" for name, piece in pieces.items())
    return let(f"struct_pack({totals})", _combine_totals)


def _combine_totals(totals: str) -> str:
    def scale(integer: str, exponent: int) -> str:
        return f"coalesce(CAST({integer} AS DOUBLE), 0) * {_power(exponent)}"

    high, low, large, small, infinite = (
        f"{totals}['{name}']" for name in ("high", "low", "large", "small", "infinite")
    )
    # The digits of `high` that do not fit in a float are added to the smaller parts, so that they are not lost.
    spare = f"{high} - CAST(CAST({high} AS DOUBLE) AS HUGEINT)"
    greater = f"{scale(large, 46)} + {scale(high, -17)}"
    lesser = f"{scale(spare, -17)} + {scale(low, -80)}"
    return f"coalesce({infinite}, {greater} + ({lesser}) + {scale(small, -1074)})"
