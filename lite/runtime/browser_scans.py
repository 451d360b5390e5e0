"""Python's side of the table function in web/src/engine/worker/arrowScan.ts, which reads Arrow batches in place."""

import json
from collections.abc import Generator, Sequence
from itertools import count
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from arro3.core import DataType as ArrowType
from pyodide.ffi import create_proxy

from lite.runtime.bridge import JsDatabase
from lite.runtime.contracts import ArrowRows
from lite.runtime.patches.arro3 import c_array_address, c_schema

_FUNCTION = "arrow_rows"
_END, _FAILED = 0, -1
# The bytes of a value, by the start of its type's format in the Arrow C data interface.
_WIDTHS = {"c": 1, "C": 1, "s": 2, "S": 2, "i": 4, "I": 4, "f": 4, "tdD": 4, "d": 16}
_WIDTHS |= dict.fromkeys(("l", "L", "g", "tsu", "tsn"), 8) | dict.fromkeys(("b", "u", "z", "+l", "+m", "+s"), 0)


class ArrowScans:
    """DuckDB calls `describe`, `open`, `next` and `close` while it runs a query."""

    def __init__(self, database: JsDatabase) -> None:
        # The names cannot be guessed, so a user's query reads only its inputs.
        self._rows: WeakValueDictionary[str, ArrowRows] = WeakValueDictionary()
        self._passes: dict[int, Generator[int, None, None]] = {}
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

    def describe(self, name: str) -> str:
        rows = self._rows[name]
        for kind in set(rows.types) - self._fields.keys():
            capsule = kind.__arrow_c_schema__()
            self._fields[kind] = _field_of(c_schema(capsule))
        return json.dumps([rows.height, [self._fields[kind] for kind in rows.types]])

    def open(self, name: str, positions: str) -> int:
        self._passes[number := next(self._numbers)] = _addresses(self._rows[name], json.loads(positions) or [0])
        return number

    def next(self, number: int) -> int:
        try:
            return next(self._passes[number], _END)
        except BaseException as error:  # It cannot pass through DuckDB, so it is raised once the query has failed.
            self._error = error
            return _FAILED

    def close(self, number: int) -> None:
        self._passes.pop(number).close()


def _addresses(rows: ArrowRows, positions: Sequence[int]) -> Generator[int, None, None]:
    for batch in rows.read(positions):
        _, capsule = batch.__arrow_c_array__()
        yield c_array_address(capsule)


def _field_of(schema: Any) -> dict[str, Any]:
    code = schema.format.decode()
    return {
        "format": code,
        "name": (schema.name or b"").decode(),
        "width": _WIDTHS[code.partition(":")[0]],
        "children": [_field_of(schema.children[index].contents) for index in range(schema.n_children)],
    }
