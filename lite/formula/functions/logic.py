"""Functions that test values and choose between them."""

from lite.api.expressions.functions import call, max_horizontal, min_horizontal, named, when
from lite.formula.functions.base import Function, constant

_first_present = Function(
    "The first value that is not null.", lambda a, *more: call("coalesce", a, *more, or_text=True), handles_null=True
)

# The parser builds these itself, since a failure counts only in the rows that reach it. `build` only names the arguments.
_is_error = Function("Whether iferror would give its other value.", lambda value: value)
_CONDITIONALS = {
    "iferror": Function(
        "The value, or other in a row where it fails, cannot be read, divides by zero or finds nothing."
        " A null that was there already stays null.",
        lambda value, other: value,
    ),
    **dict.fromkeys(["is_error", "iserror"], _is_error),
    "ifs": Function(
        "The value after the first condition that is true. A last argument alone is for all other rows.",
        lambda condition, value, *more: value,
    ),
    "switch": Function(
        "The value after the first case that equals x. A last argument alone is for all other rows.",
        lambda x, case, value, *more: value,
    ),
    "choose": Function("The nth of the values, where 1 is the first.", lambda n, value, *more: value),
}

FUNCTIONS = {
    **_CONDITIONALS,
    "column": Function(
        'The column of that name, for a name that cannot be written in brackets: column("size]").',
        lambda name: named(constant(name, str)),
    ),
    "equals": Function("a = b.", lambda a, b: a == b),
    "does_not_equal": Function("a != b.", lambda a, b: a != b),
    "not": Function("True for false, and false for true.", lambda x: call("not", x)),
    "is_empty": Function("Whether it is null. Empty text is not.", lambda x: x.is_null(), handles_null=True),
    "is_not_empty": Function("Whether it is not null.", lambda x: x.is_not_null(), handles_null=True),
    "is_string": Function("Whether its type is text.", lambda x: call("is_text", x)),
    **dict.fromkeys(["coalesce", "ifnull", "nvl"], _first_present),
    "nullif": Function(
        "Null if the two are equal, and otherwise a.", lambda a, b: when(a == b).then(None).otherwise(a)
    ),
    "between": Function("Both ends are included.", lambda x, low, high: x.is_between(low, high)),
    "greatest": Function("The largest, skipping nulls.", lambda a, *more: max_horizontal(a, *more)),
    "least": Function("The smallest, skipping nulls.", lambda a, *more: min_horizontal(a, *more)),
}
