"""What Polars offers on a computed frame. On one of ours that is not computed yet, these compute it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lite.api.calls.recipes import as_in_polars
from lite.api.calls.signatures import FrameLike
from lite.api.expressions.functions import named
from lite.api.expressions.operand import flattened
from lite.api.frames.series import Series
from lite.errors import SettingsError, UnsupportedError
from lite.plan.selection import name_at


class Eager(FrameLike):
    """It rests on `columns`, `schema`, `height`, `rows` and `lazy`."""

    if TYPE_CHECKING:

        @property
        def columns(self) -> list[str]: ...

        @property
        def height(self) -> int: ...

        def rows(self, *, named: bool = False) -> list[Any]: ...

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

    @as_in_polars
    def iter_rows(self, *, named: bool = False) -> Iterator[Any]:
        return iter(self.to_dicts() if named else self.rows())

    @as_in_polars
    def row(self, index: int, *, named: bool = False) -> Any:
        for row in self.lazy().slice(index, 1).iter_rows(named=named):
            return row
        raise SettingsError(f"The frame has no row {index}.")

    def item(self, row: int | None = None, column: int | str = 0) -> Any:
        if row is None and self.shape != (1, 1):
            raise SettingsError(f"item() needs one row of one column, but the frame's shape is {self.shape}.")
        return self.lazy().select(named(self._name_of(column))).row(row or 0)[0]

    def _name_of(self, column: int | str) -> str:
        return column if isinstance(column, str) else name_at(self.columns, column)

    def get_column(self, name: str) -> Series:
        return Series.of(self.lazy().select(named(name)), name)

    def to_series(self, index: int = 0) -> Series:
        return self.get_column(self._name_of(index))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key.step is None:
            start, stop, _ = key.indices(self.height)
            return self.lazy().slice(start, max(0, stop - start))
        if isinstance(key, tuple) and len(key) == 2 and isinstance(key[0], int | slice):
            rows, columns = key
            if not isinstance(columns, int | str):
                return self[rows][self.columns[columns] if isinstance(columns, slice) else columns]
            return self.get_column(self._name_of(columns))[rows]
        if isinstance(key, slice | Series) or any(
            isinstance(each, int) for each in flattened([key]) if each is not key
        ):
            raise UnsupportedError(
                "A frame takes names, one row or a slice of rows in brackets. Use filter for others."
            )
        if isinstance(key, int):
            return self.lazy().slice(key, 1)
        return self.get_column(key) if isinstance(key, str) else self.lazy().select(key)

    def __iter__(self) -> Iterator[Series]:
        return map(self.get_column, self.columns)

    def __contains__(self, name: str) -> bool:
        return name in self.columns
