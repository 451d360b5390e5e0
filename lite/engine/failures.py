"""Translates DuckDB's errors into messages for the user."""

import re

from lite.errors import ColumnNotFoundError, DataError, LiteError, OutOfMemoryError, SqlError, SqlTypeError
from lite.runtime.contracts import DatabaseError
from lite.sql.text import FAILURE_MARK

_NO_MEMORY = re.compile(
    "Out of Memory Error|bad_alloc|[Ff]ailed to allocate|[Aa]llocation fail|lite:too much to spill|lite:no file spill/"
)


def explain(error: DatabaseError) -> LiteError:
    message = str(error)
    if FAILURE_MARK in message:
        return DataError(message[message.index(FAILURE_MARK) + 1 : message.rindex(FAILURE_MARK)])
    if "lite:no room to spill" in message:
        return OutOfMemoryError(
            "This step ran out of memory, and the browser's storage has no room for the rest. "
            "Free some disk space, leave private browsing, or filter rows or drop columns before it."
        )
    if _NO_MEMORY.search(message):
        return OutOfMemoryError("This step ran out of memory. Filter rows or drop columns before it.")
    if re.search("call stack size|too much recursion|Max expression depth", message):
        return SqlError("This step is nested too deeply to run.")

    # The quoted line and the generated column names belong to our SQL, not the user's.
    message = re.sub(r"\s*\nLINE \d+:.*| when casting from source column \w+", "", message, flags=re.DOTALL)
    kind, _, detail = message.partition(" Error: ")
    detail = " ".join((detail or message).split("\n\tCandidate functions")[0].split())
    if "Expected a single SELECT" in detail:
        return SqlError("The query must be one SELECT statement. A PIVOT must list its values with IN (…).")
    if match := re.search(r'(?:Referenced column|does not have a column named) "(.*?)"', detail):
        candidate = re.search(r'Candidate bindings:[ :]*"(.*?)"', detail)
        missing = ColumnNotFoundError(
            f'There is no column "{match[1]}".' + (f' Did you mean "{candidate[1]}"?' if candidate else "")
        )
        missing.column = match[1]
        return missing
    if match := re.search("Table with name (.*?) does not exist", detail):
        return SqlError(f'There is no table "{match[1]}". A query reads input_1, input_2… and the catalog.')
    if kind == "Permission" or re.search("exists in the \\w+ extension", detail):
        first_sentence = re.split(r"(?<=\.) | - ", detail)[0]
        return SqlError(f"A query reads its inputs only, with no file, network or extension. {first_sentence}")
    if kind == "Invalid Input" and re.match(
        r"(missing|invalid|unexpected|trailing|no argument|bad) [^:]*(: |\\$)", detail
    ):
        return DataError(f"The regular expression is not valid: {detail}")
    if kind == "Binder":
        return SqlTypeError(detail)
    return SqlError(detail) if kind in ("Parser", "Catalog") else DataError(detail)
