"""A public call takes what its signature says, and refuses anything else by the argument's name."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache, wraps
from itertools import chain, repeat
from numbers import Integral, Real
from os import PathLike
from types import FunctionType, NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from lite.api.calls.ignored_arguments import without_ignored
from lite.errors import SettingsError, UnsupportedError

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


class _Kind(NamedTuple):
    fits: Callable[[Any], bool]
    words: str


class _Takes(NamedTuple):
    """The kind of each argument. None lets any value pass."""

    by_place: list[tuple[str, _Kind | None]]
    rest: tuple[str, _Kind | None]
    by_name: dict[str, _Kind | None]
    any_name: bool


def _instance(*classes: Any, words: str) -> _Kind:
    return _Kind(lambda value: isinstance(value, classes), words)


# The abstract classes let NumPy's numbers in. They come last, since they are slow to ask.
_PLAIN: dict[Any, _Kind | None] = {
    bool: _instance(bool, words="True or False"),
    int: _instance(int, Integral, words="a whole number"),
    float: _instance(float, int, Decimal, Real, words="a number"),
    str: _instance(str, words="text"),
    NoneType: _instance(NoneType, words="None"),
    PathLike: _instance(PathLike, words="a path"),
    Callable: _Kind(callable, "a function"),
    type: None,  # a column's type, which as_dtype judges
    Any: None,
}


_CONTAINERS = (Mapping, Sequence, Collection, Iterable)


def _all_fit(kind: _Kind | None, items: Iterable[Any]) -> bool:
    """One item of each type is enough to ask."""
    return kind is None or all(map(kind.fits, {type(item): item for item in items}.values()))


def _container(is_mapping: bool, hints: tuple[Any, ...]) -> _Kind:
    """It looks one level deep."""
    *keys, item = (None if get_origin(hint) in _CONTAINERS else _kind_of(hint) for hint in hints)

    def fits(value: Any) -> bool:
        if is_mapping:
            return isinstance(value, Mapping) and _all_fit(keys[0], value) and _all_fit(item, value.values())
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            return False
        return not isinstance(value, Collection) or _all_fit(item, value)  # to look at any other might use it up

    return _Kind(fits, ("a dict" if is_mapping else "a list") + (f" with {item.words} in each place" if item else ""))


def _one_of(kinds: list[_Kind]) -> _Kind:
    *most, last = dict.fromkeys(kind.words for kind in kinds)

    def fits(value: Any) -> bool:
        return any(kind.fits(value) for kind in kinds)

    return _Kind(fits, f"{', '.join(most)} or {last}" if most else last)


@cache
def _kind_of(hint: Any) -> _Kind | None:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in _PLAIN:
        return _PLAIN[origin]
    if origin in (Union, UnionType):
        kinds = [kind for kind in map(_kind_of, parts) if kind]
        return _one_of(kinds) if len(kinds) == len(parts) else None
    if origin is Literal:
        return _Kind(lambda value: isinstance(value, str | None) and value in parts, " or ".join(map(repr, parts)))
    if origin in _CONTAINERS:
        return _container(origin is Mapping, parts)
    if not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return None
    if issubclass(origin, FrameLike):
        return _instance(FrameLike, words="a frame")
    return _instance(origin, words=f"{'an' if origin.__name__[0] in 'AEIOU' else 'a'} {origin.__name__}")


@cache
def _takes(function: FunctionType) -> _Takes:
    names = _classes_by_name(ApiObject) | inspect.unwrap(function).__globals__

    def kind_of(parameter: inspect.Parameter) -> _Kind | None:
        hint = parameter.annotation
        while isinstance(hint, str):
            hint = eval(hint, names)
        return None if hint is parameter.empty or parameter.name == "self" else _kind_of(hint)

    every = inspect.signature(function).parameters.values()
    return _Takes(
        [(each.name, kind_of(each)) for each in every if each.kind <= each.POSITIONAL_OR_KEYWORD],
        next(((each.name, kind_of(each)) for each in every if each.kind == each.VAR_POSITIONAL), ("", None)),
        {each.name: kind_of(each) for each in every if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)},
        any(each.kind == each.VAR_KEYWORD for each in every),
    )


def wrong_argument(argument: str, wanted: str, value: object) -> SettingsError:
    """Only a plain value is shown, since to show a frame is to compute it."""
    is_plain = isinstance(value, str | int | float | None)
    given = repr(value)[:60] if is_plain else f"the {type(value).__name__} that it was given"
    return SettingsError(f"{argument} must be {wanted}, not {given}.")


def checked(function: F, name: str) -> F:
    """Polars' arguments that change nothing are left out of the call."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        takes = _takes(function)
        given = list(zip(chain(takes.by_place, repeat(takes.rest)), args, strict=False))
        if kwargs:
            kwargs = without_ignored(name, kwargs, takes.by_name, takes.any_name)
            given += [((key, takes.by_name.get(key)), value) for key, value in kwargs.items()]
        for (argument, kind), value in given:
            if kind and not kind.fits(value):
                raise wrong_argument(f"`{argument}` of {name}()", kind.words, value)
        try:
            return function(*args, **kwargs)
        except TypeError:
            _check_names(function, name, args, kwargs)
            raise

    vars(call)["is_checked"] = True
    return cast(F, call)


def _check_names(function: Callable[..., Any], name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise UnsupportedError(f"{name}() in Lite Flows: {error}.") from None


def _is_unchecked(member: object) -> bool:
    return isinstance(member, FunctionType) and not hasattr(member, "is_checked")


def check_calls(package: dict[str, Any]) -> None:
    """Of each public function in it, and of the constructor and the public methods of each class."""
    for name, member in [pair for pair in package.items() if not pair[0].startswith("_")]:
        if _is_unchecked(member):
            package[name] = checked(member, name)
        elif isinstance(member, type):
            for own, method in inspect.getmembers_static(member, _is_unchecked):
                if own == "__init__" or not own.startswith("_"):
                    setattr(member, own, checked(method, name if own == "__init__" else own))
