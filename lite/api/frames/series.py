"""One computed column."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lite.api.calls.recipes import OPERATORS, PREFIXES, REFLECTED, unknown_name_error
from lite.api.expressions.functions import len_, named
from lite.api.expressions.operand import Namespace, OwnValues
from lite.dtypes import TypeLike
from lite.plan.expressions import ELEMENT
from lite.sql.scope import is_per_row

# A column needs a name, though a Series does not.
_UNNAMED = "column_0"


class Series(OwnValues):
    """It has the methods of an expression: an aggregation gives a value, and any other a Series."""

    def __init__(self, name: Any = None, values: Any = None, dtype: TypeLike | None = None) -> None:
        from lite.api.frames.lazyframe import LazyFrame  # each of the two gives the other

        if values is None and not isinstance(name, str):
            name, values = None, name
        frame = LazyFrame({name or _UNNAMED: [] if values is None else values})
        self.name, self._frame = name or "", frame if dtype is None else frame.cast(dtype)

    @classmethod
    def of(cls, frame: Any, name: str) -> Series:
        """From a frame of one column."""
        series = object.__new__(cls)
        series.name, series._frame = name, frame
        return series

    def to_frame(self, name: str | None = None) -> Any:
        return self._frame.select(named(self._frame.columns[0]).alias(name or self.name or _UNNAMED))

    def alias(self, name: str) -> Series:
        return Series.of(self._frame, name)

    rename = alias

    @property
    def dtype(self) -> Any:
        return self._frame.dtypes[0]

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def is_empty(self) -> bool:
        return bool(self._frame.is_empty())

    def to_list(self) -> list[Any]:
        return [value for (value,) in self._frame.rows()]

    def item(self, index: int | None = None) -> Any:
        return self._frame.item(index)

    def value_counts(self, *, sort: bool = False, name: str | None = None, normalize: bool = False) -> Any:
        name, frame = name or ("proportion" if normalize else "count"), self.to_frame()
        counts = frame.group_by(named(frame.columns[0]), maintain_order=True).agg(len_().alias(name))
        counts = counts.with_columns(named(name) / named(name).sum()) if normalize else counts
        return counts.sort(named(name), descending=True) if sort else counts

    def __len__(self) -> int:
        return len(self._frame)

    def __bool__(self) -> bool:
        return bool(named(ELEMENT))  # refused, as for an expression

    def __getitem__(self, index: int | slice) -> Any:
        return Series.of(self._frame[index], self.name) if isinstance(index, slice) else self.item(index)

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(named(ELEMENT), name):
            raise unknown_name_error("Series", name, dir(self))
        return self._computing(getattr(named(self._frame.columns[0]), name))

    def _computing(self, member: Any) -> Any:
        """A method or a namespace of an expression, as one of this Series."""
        if isinstance(member, Namespace):
            return _Methods(member, self._computing)

        def computed(*args: Any, **kwargs: Any) -> Any:
            frame = self._frame.select((expr := member(*args, **kwargs)).alias(self._frame.columns[0]))
            is_column = is_per_row(expr.tree) or getattr(expr.tree, "function", None) == "implode"
            return Series.of(frame, self.name) if is_column else frame.item()

        return computed


class _Methods:
    def __init__(self, namespace: Namespace, computing: Callable[[Any], Any]) -> None:
        self._namespace, self._computing = namespace, computing

    def __getattr__(self, name: str) -> Any:
        return self._computing(getattr(self._namespace, name))


def _operator(name: str) -> Callable[..., Any]:
    return lambda self, *other: self._computing(getattr(named(self._frame.columns[0]), name))(*other)


for _name in (*OPERATORS, *REFLECTED, *PREFIXES):
    setattr(Series, _name, _operator(_name))
