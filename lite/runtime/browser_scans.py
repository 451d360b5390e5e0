"""Python's side of the table function in web/src/engine/worker/arrowScan.ts, which reads Arrow batches in place."""

import json
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from arro3.core import DataType as ArrowType, RecordBatch
from pyodide.ffi import can_run_sync, create_proxy

from lite.runtime.bridge import JsDatabase
from lite.runtime.contracts import ArrowRows
from lite.runtime.patches.arro3 import c_array_address, c_schema

_FUNCTION = "arrow_rows"
_END, _FAILED = 0, -1
# More than DuckDB reads between two pauses.
_AHEAD_ROWS, _AHEAD_BYTES = 1_000_000, 32 << 20
# The bytes of a value, by the start of its type's format in the Arrow C data interface.
_WIDTHS = {"c": 1, "C": 1, "s": 2, "S": 2, "i": 4, "I": 4, "f": 4, "tdD": 4, "d": 16}
_WIDTHS |= dict.fromkeys(("l", "L", "g", "tsu", "tsn"), 8) | dict.fromkeys(("b", "u", "z", "+l", "+m", "+s"), 0)


class _Pass:
    """One pass over some rows. An error in working ahead is raised only if DuckDB reads that far."""

    def __init__(self, batches: Iterator[RecordBatch]) -> None:
        self._batches = batches
        self._ready: deque[RecordBatch] = deque()
        self._error: BaseException | None = None
        self._capsule: object = None
        self._is_active = False

    def next_address(self) -> int:
        if self._error and not self._ready:
            raise self._error
        self._capsule, self._is_active = None, False
        if (batch := self._ready.popleft() if self._ready else next(self._batches, None)) is None:
            return _END
        self._capsule, self._is_active = batch.__arrow_c_array__()[1], True
        return c_array_address(self._capsule)

    def work_ahead(self) -> None:
        """Does nothing unless DuckDB has taken a batch since the last call."""
        was_active, self._is_active = self._is_active, False
        rows, size = sum(batch.num_rows for batch in self._ready), sum(batch.nbytes for batch in self._ready)
        try:
            while was_active and not self._error and rows < _AHEAD_ROWS and size < _AHEAD_BYTES:
                if (batch := next(self._batches, None)) is None:
                    return
                self._ready.append(batch)
                rows, size = rows + batch.num_rows, size + batch.nbytes
        except BaseException as error:
            self._error = error


class ArrowScans:
    """DuckDB calls `describe`, `open`, `next` and `close` while it runs a query."""

    def __init__(self, database: JsDatabase) -> None:
        # The names cannot be guessed, so a user's query reads only its inputs.
        self._rows: WeakValueDictionary[str, ArrowRows] = WeakValueDictionary()
        self._passes: dict[int, _Pass] = {}
        self._numbers = count(1)
        self._fields: dict[ArrowType, dict[str, Any]] = {}
        self._error: BaseException | None = None
        database.registerArrowScan(_FUNCTION, create_proxy(self))

    def from_item(self, rows: ArrowRows) -> str:
        self._rows[name := uuid4().hex] = rows
        return f"{_FUNCTION}('{name}')"

    def take_error(self) -> BaseException | None:
        """What a source raised, if that is why the last query failed."""
        error, self._error = self._error, None
        return error

    def work_ahead(self) -> None:
        """Gets the next batches of the rows that are streamed, while the pool can be waited for."""
        if self._passes and can_run_sync():
            for each in list(self._passes.values()):
                each.work_ahead()

    def describe(self, name: str) -> str:
        rows = self._rows[name]
        for kind in set(rows.types) - self._fields.keys():
            capsule = kind.__arrow_c_schema__()
            self._fields[kind] = _field_of(c_schema(capsule))
        return json.dumps([rows.height, [self._fields[kind] for kind in rows.types]])

    def open(self, name: str, positions: str) -> int:
        self._passes[number := next(self._numbers)] = _Pass(self._rows[name].read(json.loads(positions) or [0]))
        return number

    def next(self, number: int) -> int:
        try:
            return self._passes[number].next_address()
        except BaseException as error:  # It cannot pass through DuckDB, so it is raised once the query has failed.
            self._error = error
            return _FAILED

    def close(self, number: int) -> None:
        del self._passes[number]


def _field_of(schema: Any) -> dict[str, Any]:
    code = schema.format.decode()
    return {
        "format": code,
        "name": (schema.name or b"").decode(),
        "width": 8 if code.endswith(",64") else _WIDTHS[code.partition(":")[0]],
        "children": [_field_of(schema.children[index].contents) for index in range(schema.n_children)],
    }
