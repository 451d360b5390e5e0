"""Each frame and expression remembers the public call that made it, so that it can be printed as Python."""

from collections.abc import Callable
from functools import partial, wraps
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from lite.api.calls.signatures import ApiObject, F, with_argument_checks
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
    """A recorded call of `target.name`, or of `lite.name` if there is no target. If `args` is None, it is a property."""

    target: Any
    name: str
    args: tuple[Any, ...] | None = ()
    kwargs: dict[str, Any] = {}

    def follow(self, package: object) -> Any:
        """Make the call."""
        return getattr(package if self.target is None else self.target, self.name)(*self.args or (), **self.kwargs)


def unknown_name_error(owner: str, name: str, known: list[str]) -> UnsupportedNameError:
    hint = did_you_mean(name, [each for each in known if not each.startswith("_")])
    return UnsupportedNameError(f"Lite Flows does not have {owner}.{name}.{hint}")


class Recorded(ApiObject):
    """Each public method of a subclass checks its arguments, and records the call as the recipe of its result."""

    recipe: Recipe | None = None

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if name.startswith("_") and name not in (*OPERATORS, *REFLECTED, *PREFIXES):
                continue
            if isinstance(member, FunctionType) and not hasattr(member, "is_not_recorded"):
                method = member if name.startswith("_") else with_argument_checks(member, name)
                setattr(cls, name, _with_recording(method, partial(_method_recipe, name)))
            elif isinstance(member, property) and member.fget:
                setattr(cls, name, property(_with_recording(member.fget, partial(_property_recipe, name))))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if isinstance(getattr(type(self), name, None), property):
                # The property itself raised an AttributeError. Run it again, to show that error.
                return object.__getattribute__(self, name)
            raise unknown_name_error(getattr(type(self), "_prefix", type(self).__name__), name, dir(self))


def _method_recipe(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Recipe:
    return Recipe(args[0], name, args[1:], kwargs)


def _property_recipe(name: str, args: tuple[Any, ...], _: dict[str, Any]) -> Recipe:
    return Recipe(args[0], name, None)


def recorded(function: F, name: str | None = None) -> F:
    """Check and record the calls of a function of `lite`. A trailing underscore, as in `sum_`, is not item of its name."""
    public = name or function.__name__.rstrip("_")
    return _with_recording(
        with_argument_checks(function, public), lambda args, kwargs: Recipe(None, public, args, kwargs)
    )


def checks_arguments(function: F) -> F:
    """Check the arguments of a public call that records no recipe."""
    return with_argument_checks(function, function.__qualname__.removesuffix(".__init__").rpartition(".")[2])


def not_recorded(method: F) -> F:
    """Exempt a method of a Recorded class. It must check its own arguments, and return the object that it was called on."""
    vars(method)["is_not_recorded"] = True
    return method


def _with_recording(function: F, recipe: Callable[..., Recipe]) -> F:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        # The call would consume an iterator, so the recipe needs a list of its items.
        args = tuple([list(arg) if hasattr(type(arg), "__next__") else arg for arg in args])
        result = function(*args, **kwargs)
        if isinstance(result, Recorded) and not any(result is arg for arg in args):
            result.recipe = recipe(args, kwargs)
        elif isinstance(result, dict | tuple):
            _record_items(result, lambda: recipe(args, kwargs))
        return result

    return cast(F, call)


class Variable(Recorded):
    """A value in a recipe that is not a frame or an expression: a script's variable, or the result of another recipe."""

    def __init__(self, label: str = "", recipe: Recipe | None = None) -> None:
        self.label, self.recipe = label, recipe


def _record_items(result: Any, recipe: Callable[[], Recipe]) -> None:
    """Give each frame in a dict or a named tuple a recipe that makes the call, and then picks that frame from it."""
    container = Variable()
    for key, item in (result if isinstance(result, dict) else getattr(result, "_asdict", dict)()).items():
        if isinstance(item, Recorded):
            container.recipe = recipe()
            item.recipe = (
                Recipe(container, "__getitem__", (key,)) if isinstance(result, dict) else Recipe(container, key, None)
            )
