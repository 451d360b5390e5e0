"""Parses JSON text in a column. That is done in Python, since DuckDB has no JSON functions in the browser."""

import json
import re
from contextlib import suppress
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, List, Struct
from lite.errors import DataError, UnsupportedError
from lite.notices import excerpt

_STEP = re.compile(r"""\.([^.\[\]*]+)|\[(?:'([^']*)'|"([^"]*)"|(-?\d+))\]""")


def _parse(text: str) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(word)

    try:
        return json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError):
        raise DataError(f"{excerpt(text)} is not valid JSON.") from None


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _fit(value: Any, dtype: DataType) -> Any:
    """Gives the value the shape of the type. Dates and the like stay text, which a cast then reads."""
    match value, dtype:
        case None, _:
            return None
        case dict(), Struct(fields):
            return {name: _fit(value.get(name), field) for name, field in fields}
        case list(), List(inner):
            return [_fit(item, inner) for item in value]
        case int() | float(), _ if dtype.is_integer() or dtype.is_float():
            with suppress(OverflowError):
                return int(value) if dtype.is_integer() else float(value)
        case bool(), dtypes.Boolean:
            return value
        case (_, dtypes.String) | (int() | float() | str(), dtypes.Decimal()):
            return _as_text(value)
        case str(), _ if dtype.is_temporal() or isinstance(dtype, dtypes.Enum):
            return value
    raise DataError(f"The JSON value {excerpt(_as_text(value))} does not fit {dtype}.")


def decode(text: str, dtype: DataType) -> Any:
    return _fit(_parse(text), dtype)


def path_steps(path: str) -> list[str | int]:
    if not re.fullmatch(rf"\$(?:{_STEP.pattern})*", path):
        raise UnsupportedError(
            f'The JSON path "{path}" is not supported. It can have names and indexes, as in $.a[0].b.'
        )
    return [int(step[4]) if step[4] else step[1] or step[2] or step[3] or "" for step in _STEP.finditer(path)]


def text_at(text: str, steps: list[str | int]) -> str | None:
    """As in Polars, text that is not JSON has no match."""
    try:
        value = _parse(text)
        for step in steps:
            value = None if isinstance(value, str) else value[step]
    except (DataError, LookupError, TypeError):
        return None
    return None if value is None else _as_text(value)
