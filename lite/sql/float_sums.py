"""A sum of floats that does not depend on the order of its rows.

Floats round at each addition, even in a compensated sum, so the total would depend on which thread finishes first.
Here each float is cut into whole numbers, which add up exactly, and only their totals are rounded.

Everyday numbers fit two BIGINTs, which count units of 2^-17 and 2^-80. What lies above 2^46 or below 2^-80 goes to
BIGNUMs, which are slow but are seldom given a value.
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
    """`total` gives SQL's sum of an expression, and `value` is a DOUBLE. The sum of no values is 0."""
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
    return let(f"struct_pack({totals})", _rounded)


def _rounded(totals: str) -> str:
    def scaled(whole: str, exponent: int) -> str:
        return f"coalesce(CAST({whole} AS DOUBLE), 0) * {_power(exponent)}"

    high, low, large, small, infinite = (
        f"{totals}['{name}']" for name in ("high", "low", "large", "small", "infinite")
    )
    # The digits of `high` that a float has no room for are added to the lesser parts, so that they still count.
    spare = f"{high} - CAST(CAST({high} AS DOUBLE) AS HUGEINT)"
    greater = f"{scaled(large, 46)} + {scaled(high, -17)}"
    lesser = f"{scaled(spare, -17)} + {scaled(low, -80)}"
    return f"coalesce({infinite}, {greater} + ({lesser}) + {scaled(small, -1074)})"
