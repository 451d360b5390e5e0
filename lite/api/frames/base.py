"""What LazyFrame and DataFrame have in common, and the constants that the other frame modules share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from lite.api.calls.recipes import checks_arguments
from lite.api.calls.signatures import FrameLike, wrong_argument
from lite.api.expressions.base import SeriesLike, flatten
from lite.api.expressions.functions import col, named
from lite.errors import SettingsError, UnsupportedError
from lite.plan.selection import name_at

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame, Series

# DuckDB plans a statement recursively, and slowly once it is long. A longer chain of operations is computed in parts.
MAX_PLAN_SIZE = 100
# The prefix of a temporary column's name. It is a control character, so that it cannot clash with a user's column.
TEMP_PREFIX = "\x1f"
# Set while a user's code runs, so that a mistake raises its error on the line that made it.
bind_eagerly = ContextVar("bind_eagerly", default=False)


class FrameSchema(dict[str, Any]):
    """The type of each column, by its name. It is built as a dict is.

    >>> lite.Schema({"n": lite.Int64}).names()
    ['n']
    """

    def names(self) -> list[str]:
        return list(self)

    def dtypes(self) -> list[Any]:
        return list(self.values())

    def len(self) -> int:
        return len(self)


class BaseFrame(FrameLike, ABC):
    """The methods that give Python values. A DataFrame already has its rows, and a LazyFrame computes them each time."""

    @property
    @abstractmethod
    def columns(self) -> list[str]: ...

    @property
    @abstractmethod
    def height(self) -> int: ...

    @abstractmethod
    def rows(self, *, named: bool = False) -> list[Any]: ...

    @abstractmethod
    def lazy(self) -> LazyFrame: ...

    @property
    def width(self) -> int:
        """The number of columns.

        >>> lite.from_dict({"a": [1], "b": [2]}).width
        2
        """
        return len(self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and the number of columns.

        >>> lite.from_dict({"n": [1, 2, 3]}).shape
        (3, 1)
        """
        return self.height, self.width

    @property
    def dtypes(self) -> list[Any]:
        """The columns' types, in order.

        >>> lite.from_dict({"n": [1], "city": ["Oslo"]}).dtypes
        [Int64, String]
        """
        return list(self.lazy().schema.values())

    def is_empty(self) -> bool:
        """Whether the frame has no rows.

        >>> lite.from_dict({"n": [1]}).filter(n=2).is_empty()
        True
        """
        return not self.lazy().head(1).rows()

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return a dict for each row.

        >>> lite.from_dict({"n": [1, 2]}).to_dicts()
        [{'n': 1}, {'n': 2}]
        """
        columns = self.columns
        return [dict(zip(columns, row, strict=True)) for row in self.rows()]

    def to_dict(self, *, as_series: bool = False) -> dict[str, list[Any]]:
        """Return each column's values as a list, whatever `as_series` is.

        >>> lite.from_dicts([{"n": 1}, {"n": 2}]).to_dict()
        {'n': [1, 2]}
        """
        rows = self.rows()
        return {name: [row[index] for row in rows] for index, name in enumerate(self.columns)}

    @checks_arguments
    def iter_rows(self, *, named: bool = False) -> Iterator[Any]:
        """Iterate over the rows, as tuples or, if `named`, as dicts. All of them are computed first.

        >>> [n * 2 for (n,) in lite.from_dict({"n": [1, 2]}).iter_rows()]
        [2, 4]
        """
        return iter(self.to_dicts() if named else self.rows())

    @checks_arguments
    def row(self, index: int, *, named: bool = False) -> Any:
        """Return one row, as a tuple or, if `named`, as a dict. A negative index counts from the end.

        >>> lite.from_dict({"n": [1, 2], "city": ["Oslo", "Lima"]}).row(-1)
        (2, 'Lima')
        """
        for row in self.lazy().slice(index, 1).iter_rows(named=named):
            return row
        raise SettingsError(f"The frame has no row {index}.")

    def item(self, row: int | None = None, column: int | str = 0) -> Any:
        """Return one cell's value. Without arguments, the frame must have just one cell.

        >>> frame = lite.from_dict({"n": [4, 5]})
        >>> frame.item(1, "n"), frame.sum().item()
        (5, 9)
        """
        if row is None and self.shape != (1, 1):
            raise SettingsError(f"item() needs one row of one column, but the frame's shape is {self.shape}.")
        return self.lazy().select(named(self._column_name(column))).row(row or 0)[0]

    def get_column(self, name: str) -> Series:
        """Return the column of this name as a Series, as `frame[name]` does.

        >>> lite.from_dict({"a": [1, 2], "b": [3, 4]}).get_column("b").to_list()
        [3, 4]
        """
        return self.lazy().select(named(name))._as_series(name)

    def get_columns(self) -> list[Series]:
        """Return each column as a Series.

        >>> [column.name for column in lite.from_dict({"a": [1], "b": [2]}).get_columns()]
        ['a', 'b']
        """
        return list(self)

    def iter_columns(self) -> Iterator[Series]:
        """Iterate over the columns, each as a Series.

        >>> [column.sum() for column in lite.from_dict({"a": [1, 2], "b": [3, 4]}).iter_columns()]
        [3, 7]
        """
        return iter(self)

    def get_column_index(self, name: str) -> int:
        """Return the position of the column of this name.

        >>> lite.from_dict({"a": [1], "b": [2]}).get_column_index("b")
        1
        """
        return self.lazy().columns_including([name]).index(name)

    @checks_arguments
    def iter_slices(self, n_rows: int = 10_000) -> Iterator[LazyFrame]:
        """Iterate over the rows in frames of `n_rows`.

        >>> [part.height for part in lite.from_dict({"n": [1, 2, 3]}).iter_slices(2)]
        [2, 1]
        """
        if n_rows < 1:
            raise SettingsError("iter_slices needs slices of one row or more.")
        rows = self.lazy().cache()
        return (rows.slice(start, n_rows) for start in range(0, rows.height, n_rows))

    @checks_arguments
    def estimated_size(self, unit: Literal["b", "kb", "mb", "gb", "tb"] = "b") -> float:
        """Compute the rows, and return how much memory they take as Arrow.

        >>> lite.from_dict({"n": range(1024)}).estimated_size("kb") >= 8
        True
        """
        size = self.lazy().collect()._table.nbytes
        return size if unit == "b" else float(size / 1024 ** "bkmgt".index(unit[0]))

    def to_arrow(self) -> Any:
        """Return the rows as a PyArrow table. PyArrow must be installed, which it cannot be in the browser.

        >>> lite.from_dict({"n": [1, 2]}).to_arrow().num_rows
        2
        """
        return import_module("pyarrow").table(self.lazy().collect())

    def to_series(self, index: int = 0) -> Series:
        """Return the column at this position as a Series.

        >>> lite.from_dict({"a": [1, 2], "b": [3, 4]}).to_series().to_list()
        [1, 2]
        """
        return self.get_column(self._column_name(index))

    def _column_name(self, column: int | str) -> str:
        return column if isinstance(column, str) else name_at(self.columns, column)

    def __len__(self) -> int:
        return self.height

    def __bool__(self) -> bool:
        return True  # Otherwise Python would call __len__, which counts the rows.

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            start, stop, step = key.indices(self.height)
            low, high = (start, stop) if step > 0 else (stop + 1, start + 1)
            within = self.lazy().slice(low, max(0, high - low))
            return within if step == 1 else (within if step > 0 else within.reverse()).gather_every(abs(step))
        if isinstance(key, list | range) and key and all(type(each) is int for each in key):
            return self.lazy().select(col("*").gather(list(key)))
        if isinstance(key, tuple) and len(key) == 2 and isinstance(key[0], int | slice | list):
            rows, columns = key
            if not isinstance(columns, int | str):
                return self[rows][self.columns[columns] if isinstance(columns, slice) else columns]
            return self.get_column(self._column_name(columns))[rows]
        if isinstance(key, SeriesLike) or any(isinstance(each, int) for each in flatten([key]) if each is not key):
            raise UnsupportedError("A frame takes names, or the numbers of rows, in brackets. Use filter for others.")
        if isinstance(key, int):
            return self.lazy().slice(key, 1)
        return self.get_column(key) if isinstance(key, str) else self.lazy().select(key)

    def __iter__(self) -> Iterator[Series]:
        return map(self.get_column, self.columns)

    def __contains__(self, name: str) -> bool:
        return name in self.columns


def lazy_frame(argument: object) -> LazyFrame:
    """Accept a LazyFrame or a DataFrame as an argument, and refuse anything else."""
    if not isinstance(argument, BaseFrame):
        raise wrong_argument("A table", "a frame of Lite Flows, such as from_arrow() returns", argument)
    return argument.lazy()
