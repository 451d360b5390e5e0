"""Functions of numbers."""

import math
import random
from collections.abc import Callable
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, lit, mean_horizontal, sum_horizontal, when
from lite.dtypes import Int64
from lite.formula.functions.base import Function, constant
from lite.plan.expressions import Lit

DIVISION_BY_ZERO = "There is a division by zero"
_UNDEFINED = "{name} has no finite result"


def may_be_zero(value: Expr) -> bool:
    return not isinstance(value.tree, Lit) or value.tree.value == 0


def divide(function: str, x: Expr, y: Expr) -> Expr:
    """A quotient or a remainder, which is null where y is 0."""
    return call(function, x, call("null_if_zero", y) if may_be_zero(y) else y, wide=True)


def _of_number(name: str) -> Callable[[Expr], Expr]:
    return lambda x: call(name, x)


def _partial_function(help: str, name: str) -> Function:
    """A function that is undefined for some numbers. It gives null there, since NaN would spoil every later total."""
    return Function(help, lambda x: call("null_unless_finite", call(name, x)), _UNDEFINED)


def round_as_written(x: Expr, places: Any = 0) -> Expr:
    return call("round_as_written", x, decimals=constant(places, int))


def _to_multiple(name: str) -> Callable[..., Expr]:
    """Rounding as written drops a float's error, by which 0.3 / 0.1 is less than 3, and 3 * 0.1 is more than 0.3."""

    def build(x: Expr, multiple: Any = None) -> Expr:
        if multiple is None:
            return call(name, x)
        quotient = round_as_written(divide("truediv", x, multiple), 9)
        count = round_as_written(quotient) if name == "round" else call(name, quotient)
        product = round_as_written(call("mul", count.cast(Int64), multiple, wide=True), 12)
        return when(multiple == 0).then(0).otherwise(product)

    return build


def _directed(is_away_from_zero: bool) -> Callable[..., Expr]:
    """Corrects the nearest value by one step where it lies on the wrong side, so that no product loses digits."""

    def build(x: Expr, places: Any = 0) -> Expr:
        digits = constant(places, int)
        nearest, step = round_as_written(x, digits), Expr(Lit(10**-digits, as_written=digits > 0))
        excess, noise = nearest.abs() - x.abs(), x.abs() * 1e-15
        is_wrong = excess < -noise if is_away_from_zero else excess > noise
        is_raised = (x > 0) == is_away_from_zero
        moved = when(is_raised).then(nearest + step).otherwise(nearest - step)
        return when(is_wrong).then(round_as_written(moved, digits)).otherwise(nearest)

    return build


def _log(x: Expr, base: Any = None) -> Expr:
    return call("null_unless_finite", call("ln", x) if base is None else call("log2", x) / call("log2", base))


def _random_int(low: Any = 0, high: Any = 2) -> Expr:
    draw = (call("row_index").hash(random.getrandbits(32)) // 2).cast(Int64)
    return call("add", draw % call("sub", high, low, wide=True), low, wide=True)


_power = Function(
    "x to the power y. Null if that is not a finite number.",
    lambda x, y: call("null_unless_finite", call("pow", x, y, wide=True)),
    _UNDEFINED,
)

FUNCTIONS = {
    "abs": Function("Without its sign.", _of_number("abs")),
    "sign": Function("-1, 0 or 1.", _of_number("sign")),
    "negation": Function("Minus x.", lambda x: call("neg", x, wide=True)),
    "negative": Function("-1.", lambda: lit(-1)),
    "round": Function("A half goes away from zero, as in a spreadsheet: 2.5 gives 3.", round_as_written),
    "round_even": Function(
        "A half goes to the even digit: 2.5 gives 2.", lambda x, places=0: x.round(constant(places, int))
    ),
    "round_up": Function("Rounded away from zero.", _directed(True)),
    "round_down": Function("Rounded toward zero.", _directed(False)),
    "round_to": Function(
        "The nearest multiple, such as of 5 or 0.25.", lambda x, multiple: _to_multiple("round")(x, multiple)
    ),
    "ceil": Function("Rounded up, to a whole number or a multiple.", _to_multiple("ceil")),
    "floor": Function("Rounded down, to a whole number or a multiple.", _to_multiple("floor")),
    "quotient": Function(
        "How many whole times y goes into x. Null if y is 0.",
        lambda x, y: x.sign().cast(Int64) * y.sign().cast(Int64) * divide("floordiv", x.abs(), y.abs()).cast(Int64),
        DIVISION_BY_ZERO,
    ),
    "row_sum": Function(
        "The sum of these values, skipping nulls.",
        lambda a, *more: sum_horizontal(call("add", each, 0, wide=True) for each in (a, *more)),
    ),
    "row_mean": Function("The mean of these values, skipping nulls.", lambda a, *more: mean_horizontal(a, *more)),
    "pi": Function("3.14159…", lambda: lit(math.pi)),
    "sqrt": _partial_function("The square root. Null for a negative number.", "sqrt"),
    "exp": _partial_function("e to the power x. Null if that is too large.", "exp"),
    **dict.fromkeys(["power", "pow"], _power),
    "log": Function("The natural logarithm, unless a base is given. Null unless x is above 0.", _log, _UNDEFINED),
    **{
        name: _partial_function(f"The logarithm to base {name[3:]}. Null unless x is above 0.", name)
        for name in ("log10", "log2")
    },
    "mod": Function(
        "x % y, which has the sign of y. Null if y is 0.", lambda x, y: divide("mod", x, y), DIVISION_BY_ZERO
    ),
    **{name: Function("With angles in radians.", _of_number(name)) for name in ("sin", "cos", "tan", "atan")},
    **{name: _partial_function("In radians. Null unless x is from -1 to 1.", name) for name in ("asin", "acos")},
    "tanh": Function("The hyperbolic tangent.", _of_number("tanh")),
    "random_int": Function("From low up to, but not including, high.", _random_int, is_volatile=True),
}
