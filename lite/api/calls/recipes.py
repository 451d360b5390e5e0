"""Each frame and expression remembers the public call that made it, so that it can be printed as Python."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from lite.api.calls.signatures import ApiObject, F, checked
from lite.errors import UnsupportedNameError, did_you_mean

_SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "and": "&",
    "or": "|",
    "xor": "^",
}
OPERATORS = {f"__{name}__": symbol for name, symbol in _SYMBOLS.items()} | {
    "__eq__": "==",
    "__ne__": "!=",
    "__lt__": "<",
    "__le__": "<=",
    "__gt__": ">",
    "__ge__": ">=",
}
REFLECTED = {f"__r{name}__": symbol for name, symbol in _SYMBOLS.items()}
PREFIXES = {"__invert__": "~", "__neg__": "-"}


class Recipe(NamedTuple):
    """`name` is looked up on `target`, or in the package if there is none. With no `args`, it is not called."""

    target: Any
    name: str
    args: tuple[Any, ...] | None = ()
    kwargs: dict[str, Any] = {}

    def follow(self, package: object) -> Any:
        return getattr(package if self.target is None else self.target, self.name)(*self.args or (), **self.kwargs)


def unknown_name_error(owner: str, name: str, known: list[str]) -> UnsupportedNameError:
    hint = did_you_mean(name, [each for each in known if not each.startswith("_")])
    return UnsupportedNameError(f"Lite Flows does not have {owner}.{name}.{hint}")


class Recorded(ApiObject):
    """The public methods of a subclass leave a recipe on what they give."""

    recipe: Recipe | None = None

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if name.startswith("_") and name not in (*OPERATORS, *REFLECTED, *PREFIXES):
                continue
            if isinstance(member, FunctionType) and not hasattr(member, "is_not_recorded"):
                method = member if name.startswith("_") else checked(member, name)
                setattr(cls, name, _recording(method, lambda a, k, name=name: Recipe(a[0], name, a[1:], k)))
            elif isinstance(member, property) and member.fget:
                setattr(cls, name, property(_recording(member.fget, lambda a, _, n=name: Recipe(a[0], n, None))))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if isinstance(getattr(type(self), name, None), property):
                return object.__getattribute__(self, name)  # its own error is the one to show
            raise unknown_name_error(getattr(type(self), "_prefix", type(self).__name__), name, dir(self))


def recorded(function: F, name: str | None = None) -> F:
    """For a function of the package. A trailing underscore keeps a name apart from Python's own."""
    public = name or function.__name__.rstrip("_")
    return _recording(checked(function, public), lambda args, kwargs: Recipe(None, public, args, kwargs))


def as_in_polars(function: F) -> F:
    """For a call that leaves no recipe: it takes and refuses arguments as the others do."""
    return checked(function, function.__qualname__.removesuffix(".__init__").rpartition(".")[2])


def not_recorded(method: F) -> F:
    """Exempt a method of a Recorded class. It must check its own arguments, and return the object that it was called on."""
    vars(method)["is_not_recorded"] = True
    return method


def _recording(function: F, recipe: Callable[..., Recipe]) -> F:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        # A recipe must hold the items, not a spent generator.
        args = tuple([list(arg) if hasattr(type(arg), "__next__") else arg for arg in args])
        result = function(*args, **kwargs)
        if isinstance(result, Recorded) and not any(result is arg for arg in args):
            result.recipe = recipe(args, kwargs)
        elif isinstance(result, dict | tuple):
            _mark_parts(result, lambda: recipe(args, kwargs))
        return result

    return cast(F, call)


class Variable(Recorded):
    """Stands for what is neither a frame nor an expression: a name in a script, or else the result of a recipe."""

    def __init__(self, label: str = "", recipe: Recipe | None = None) -> None:
        self.label, self.recipe = label, recipe


def _mark_parts(result: Any, recipe: Callable[[], Recipe]) -> None:
    whole = Variable()
    for key, part in (result if isinstance(result, dict) else getattr(result, "_asdict", dict)()).items():
        if isinstance(part, Recorded):
            whole.recipe = recipe()
            part.recipe = Recipe(whole, "__getitem__", (key,)) if isinstance(result, dict) else Recipe(whole, key, None)
