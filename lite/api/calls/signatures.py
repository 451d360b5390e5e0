"""Checks a public call's arguments against its type annotations, so that an error names the argument that is wrong."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache, wraps
from itertools import chain, repeat
from numbers import Integral, Real
from os import PathLike
from types import FunctionType, NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from lite.api.calls.ignored_arguments import drop_ignored_arguments
from lite.errors import ArgumentTypeError, SettingsError, UnsupportedError

F = TypeVar("F", bound=Callable[..., Any])


class ApiObject:
    """The base of the API's own classes, such as Expr.

    An annotation may name any of them in a module that imports it only for type checking.
    """


class FrameLike(ApiObject):
    """The base of LazyFrame and DataFrame. An argument that is annotated as either one accepts both."""


def _classes_by_name(base: type[ApiObject]) -> dict[str, Any]:
    classes: dict[str, Any] = {base.__name__: base}
    for subclass in base.__subclasses__():
        classes |= _classes_by_name(subclass)
    return classes


class _Validator(NamedTuple):
    """A test of an argument's value, and how an error message describes the values that pass it."""

    accepts: Callable[[Any], bool]
    description: str


class _Validators(NamedTuple):
    """The validator of each of a function's parameters. None accepts any value."""

    positional: list[tuple[str, _Validator | None]]
    variadic: tuple[str, _Validator | None]
    keyword: dict[str, _Validator | None]
    takes_any_keyword: bool


def _instance_of(*classes: Any, description: str) -> _Validator:
    return _Validator(lambda value: isinstance(value, classes), description)


# The abstract classes accept NumPy's numbers. They come last, since isinstance is slow for them.
_SIMPLE_TYPES: dict[Any, _Validator | None] = {
    bool: _instance_of(bool, description="True or False"),
    int: _instance_of(int, Integral, description="a whole number"),
    float: _instance_of(float, int, Decimal, Real, description="a number"),
    str: _instance_of(str, description="text"),
    NoneType: _instance_of(NoneType, description="None"),
    PathLike: _instance_of(PathLike, description="a path"),
    Callable: _Validator(callable, "a function"),
    type: None,  # A column's type, which as_dtype checks.
    Any: None,
}


_CONTAINERS = (Mapping, Sequence, Collection, Iterable)


def _accepts_all(validator: _Validator | None, items: Iterable[Any]) -> bool:
    """Checking one item of each type is enough."""
    return validator is None or all(map(validator.accepts, {type(item): item for item in items}.values()))


def _container_of(is_mapping: bool, hints: tuple[Any, ...]) -> _Validator:
    """The items are checked, but not the items of those."""
    *keys, item = (None if get_origin(hint) in _CONTAINERS else _validator_for(hint) for hint in hints)

    def accepts(value: Any) -> bool:
        if is_mapping:
            return isinstance(value, Mapping) and _accepts_all(keys[0], value) and _accepts_all(item, value.values())
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            return False
        # The items of an iterator are not checked, since that would consume it.
        return not isinstance(value, Collection) or _accepts_all(item, value)

    return _Validator(
        accepts,
        ("a dict" if is_mapping else "a list") + (f" in which each value is {item.description}" if item else ""),
    )


def _one_of(validators: list[_Validator]) -> _Validator:
    *others, last = dict.fromkeys(validator.description for validator in validators)

    def accepts(value: Any) -> bool:
        return any(validator.accepts(value) for validator in validators)

    return _Validator(accepts, f"{', '.join(others)} or {last}" if others else last)


@cache
def _validator_for(hint: Any) -> _Validator | None:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in _SIMPLE_TYPES:
        return _SIMPLE_TYPES[origin]
    if origin in (Union, UnionType):
        validators = [validator for validator in map(_validator_for, parts) if validator]
        return _one_of(validators) if len(validators) == len(parts) else None
    if origin is Literal:
        return _Validator(lambda value: isinstance(value, str | None) and value in parts, " or ".join(map(repr, parts)))
    if origin in _CONTAINERS:
        return _container_of(origin is Mapping, parts)
    if not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return None
    if issubclass(origin, FrameLike):
        return _instance_of(FrameLike, description="a frame")
    return _instance_of(origin, description=f"{'an' if origin.__name__[0] in 'AEIOU' else 'a'} {origin.__name__}")


@cache
def _validators_of(function: FunctionType) -> _Validators:
    names = _classes_by_name(ApiObject) | inspect.unwrap(function).__globals__

    def validator_of(parameter: inspect.Parameter) -> _Validator | None:
        hint = parameter.annotation
        while isinstance(hint, str):
            hint = eval(hint, names)
        return None if hint is parameter.empty or parameter.name == "self" else _validator_for(hint)

    parameters = inspect.signature(function).parameters.values()
    return _Validators(
        [(each.name, validator_of(each)) for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD],
        next(((each.name, validator_of(each)) for each in parameters if each.kind == each.VAR_POSITIONAL), ("", None)),
        {
            each.name: validator_of(each)
            for each in parameters
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        },
        any(each.kind == each.VAR_KEYWORD for each in parameters),
    )


def wrong_argument(argument: str, expected: str, value: object) -> SettingsError:
    """Only a simple value is shown, since the repr of a frame would compute it."""
    is_plain = isinstance(value, str | int | float | None)
    given = repr(value)[:60] if is_plain else f"the {type(value).__name__} that it was given"
    return ArgumentTypeError(f"{argument} must be {expected}, not {given}.")


def with_argument_checks(function: F, name: str) -> F:
    """Wrap a function so that its arguments are checked. Those of Polars that have no effect here are dropped."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        validators = _validators_of(function)
        given = list(zip(chain(validators.positional, repeat(validators.variadic)), args, strict=False))
        if kwargs:
            kwargs = drop_ignored_arguments(name, kwargs, validators.keyword, validators.takes_any_keyword)
            given += [((key, validators.keyword.get(key)), value) for key, value in kwargs.items()]
        for (argument, validator), value in given:
            if validator and not validator.accepts(value):
                raise wrong_argument(f"`{argument}` of {name}()", validator.description, value)
        try:
            return function(*args, **kwargs)
        except TypeError:
            _check_names(function, name, args, kwargs)
            raise

    vars(call)["is_checked"] = True
    return cast(F, call)


def _check_names(function: Callable[..., Any], name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    """Raise if the TypeError came from an unknown or a missing argument, and not from within the function."""
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise UnsupportedError(f"{name}() in Lite Flows: {error}.") from None
