"""DuckDB's SQL parser. It only checks syntax: nothing is run, and no table has to exist."""

import json
import sys
from functools import cache
from typing import Any

# No SQL token matches this character, so parsing always stops here unless it has already failed.
_END_MARKER = "\x01"


def is_valid_prefix(sql: str) -> bool:
    """Whether `sql` is a statement, or the beginning of one, without a syntax error."""
    # DuckDB would take a NUL for the end of the text, and never reach the marker.
    text = sql.replace("\0", " ").replace(_END_MARKER, " ")
    return f'syntax error at or near "{_END_MARKER}"' in _syntax_error(f"{text}\n{_END_MARKER}")


def _syntax_error(sql: str) -> str:
    if sys.platform == "emscripten":
        from duckdb_parser import syntaxError  # registered by web/src/engine/worker/main.ts

        # This call of DuckDB-Wasm gives DuckDB's errors as JSON.
        message: str = syntaxError(sql)
        return str(json.loads(message)["exception_message"]) if message.startswith("{") else message
    import duckdb

    try:
        with _native_database().cursor() as connection:
            connection.extract_statements(sql)
    except duckdb.Error as error:
        return str(error)
    return ""


@cache
def _native_database() -> Any:
    import duckdb

    return duckdb.connect(config={"threads": 1, "enable_external_access": False})
