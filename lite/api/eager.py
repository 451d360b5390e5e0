"""What Polars offers on a computed frame. On one of ours that is not computed yet, these compute it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lite.api.functions import named
from lite.api.recipes import lacking
from lite.errors import SettingsError
from lite.sql.scope import is_per_row


class Series:
    """One column. It has the methods of an expression: an aggregation gives a value, and any other a Series."""

    def __init__(self, frame: Any, name: str) -> None:
        self._frame, self.name = frame.select(named(name)), name

    @property
    def dtype(self) -> Any:
        return self._frame.schema[self.name]

    def to_list(self) -> list[Any]:
        return [value for (value,) in self._frame.rows()]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_list())

    def __len__(self) -> int:
        return len(self._frame)

    def __getitem__(self, index: int) -> Any:
        return self._frame.row(index)[0]

    def __repr__(self) -> str:
        return repr(self._frame.collect())

    def __getattr__(self, name: str) -> Any:
        method = getattr(named(self.name), name, None)
        if name.startswith("_") or not callable(method):
            raise lacking("Series", name, [])

        def computed(*args: Any, **kwargs: Any) -> Any:
            frame = self._frame.select((expr := method(*args, **kwargs)).alias(self.name))
            return Series(frame, self.name) if is_per_row(expr.tree) else frame.item()

        return computed


class Eager:
    """It rests on `columns`, `schema`, `height`, `rows` and `lazy`."""

    if TYPE_CHECKING:

        @property
        def columns(self) -> list[str]: ...

        @property
        def height(self) -> int: ...

        def rows(self) -> list[tuple[Any, ...]]: ...

        def lazy(self) -> Any: ...

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def dtypes(self) -> list[Any]:
        return list(self.lazy().schema.values())

    def __len__(self) -> int:
        return self.height

    def __bool__(self) -> bool:
        return True  # or else Python would count the rows to find out

    def is_empty(self) -> bool:
        return not self.lazy().head(1).rows()

    def to_dicts(self) -> list[dict[str, Any]]:
        columns = self.columns
        return [dict(zip(columns, row, strict=True)) for row in self.rows()]

    def to_dict(self, *, as_series: bool = False) -> dict[str, list[Any]]:
        rows = self.rows()
        return {name: [row[at] for row in rows] for at, name in enumerate(self.columns)}

    def iter_rows(self, *, named: bool = False) -> Iterator[Any]:
        return iter(self.to_dicts() if named else self.rows())

    def row(self, index: int, *, named: bool = False) -> Any:
        for row in self.lazy().slice(index, 1).iter_rows(named=named):
            return row
        raise IndexError(f"The frame has no row {index}.")

    def item(self, row: int | None = None, column: int | str = 0) -> Any:
        if row is None and self.shape != (1, 1):
            raise SettingsError(f"item() needs one row of one column, but the frame's shape is {self.shape}.")
        return self.row(row or 0, named=isinstance(column, str))[column]

    def get_column(self, name: str) -> Series:
        return Series(self.lazy(), name)

    def to_series(self, index: int = 0) -> Series:
        return self.get_column(self.columns[index])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key.step is None:
            start, stop, _ = key.indices(self.height)
            return self.lazy().slice(start, max(0, stop - start))
        if isinstance(key, tuple):
            return self.item(*key)
        if isinstance(key, int):
            return self.lazy().slice(key, 1)
        return self.get_column(key) if isinstance(key, str) else self.lazy().select(key)

    def __iter__(self) -> Iterator[Series]:
        return map(self.get_column, self.columns)

    def __contains__(self, name: str) -> bool:
        return name in self.columns
