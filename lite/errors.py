"""The errors that Lite Flows raises. An embedding host sees an error's `code`."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple, Self

from lite.notices import Choice, excerpt


class Span(NamedTuple):
    """A range of characters in a formula or in a node's code."""

    text: str
    start: int
    end: int

    def __str__(self) -> str:
        before = self.text[: self.start].split("\n")
        line = f"line {len(before)}, " if "\n" in self.text.strip() else ""
        part = self.text[self.start : self.end]
        return f"At {line}character {len(before[-1]) + 1}: {excerpt(part, 40)}" if part else "At the end."


class LiteError(Exception):
    """The base of all the errors. `choices` are the one-click fixes that the page offers with the message."""

    code = "error"

    def __init__(self, message: str, *, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)
        self.node: str | None = None
        # The source that was being read. The runner uses it to find the node that failed.
        self.source: object = None
        self.place: Span | None = None
        # Whether the error depends on the columns' types, and so may go away once inferred types have been checked.
        self.by_type = False

    def at(self, place: Span) -> Self:
        """Add the position to the error and its message, unless an inner expression has already given one."""
        if self.place is None:
            self.place, self.args = place, (f"{self} {place}",)
        return self

    def __reduce__(self) -> tuple[type, tuple[str], dict[str, object]]:
        return type(self), (str(self),), {"choices": self.choices, "node": self.node, "place": self.place}


class LiteWarning(UserWarning):
    """A notice of level "warning", issued through Python's warnings so that a script shows it."""


class FlowError(LiteError):
    """The flow document is not valid."""

    code = "flow"


class SettingsError(LiteError):
    """A setting or an argument is missing or not valid."""

    code = "settings"


class ArgumentTypeError(SettingsError, TypeError):
    """An argument is of the wrong type. It is a TypeError too, as it is in Polars."""


class ParameterError(LiteError):
    code = "parameter"


class MissingInputError(LiteError):
    """A node's input is not connected, or the host has not sent a dataset."""

    code = "input"


class FileError(LiteError):
    """A file cannot be read or written. The message names it."""

    code = "file"


class MissingFileError(FileError):
    code = "file_missing"


class NoDataError(FileError):
    """A file is empty."""


class ColumnNotFoundError(LiteError):
    code = "column"
    column = ""


class DuplicateColumnError(LiteError):
    code = "column"


class InvalidOperationError(LiteError):
    """An operation does not apply to a column's type, or to one of its values."""


class SchemaError(InvalidOperationError):
    """An operation does not apply to a column's type."""

    code = "type"


class ShapeError(SchemaError):
    """Columns that belong together differ in length."""


class DataError(InvalidOperationError):
    """A value is not valid for its type, or a computation failed on it."""

    code = "data"


class SqlError(LiteError):
    code = "sql"


class SqlTypeError(SqlError, SchemaError):
    pass


class FormulaError(LiteError):
    code = "formula"


class CodeError(LiteError):
    """A code node failed. The message is a traceback through the user's own lines."""

    code = "code"


class UntrustedError(LiteError):
    """A flow has code that the user has not agreed to run."""

    code = "untrusted"
    # The text of the code that was not run.
    inert = ""


class CheckError(DataError):
    """Rows break a rule that the flow declares."""

    code = "check"


class CatalogError(LiteError):
    code = "catalog"


class TableNotFoundError(CatalogError):
    code = "table_missing"


class NamespaceNotFoundError(CatalogError):
    code = "namespace_missing"


class NotTrackedError(CatalogError):
    code = "untracked"


class StorageError(LiteError):
    code = "storage"


class CapabilityError(LiteError):
    """The operation needs a backend or the network, and that capability is not granted."""

    code = "capability"


class NotFetchedError(LiteError):
    code = "unfetched"


class BackendError(LiteError):
    """A host's backend failed. The message comes from the backend."""

    code = "backend"


class NetworkError(LiteError):
    code = "network"


class TimedOutError(LiteError):
    code = "timeout"


class SecretError(LiteError):
    code = "secret"


class UnsupportedError(LiteError):
    """A feature is not supported. The message names it."""

    code = "unsupported"


class UnsupportedNameError(UnsupportedError, AttributeError):
    """An unknown function or method. It is an AttributeError too, so that `hasattr` works."""


class LimitError(LiteError):
    """The input exceeds a documented limit."""

    code = "limit"


class OutOfMemoryError(LiteError):
    code = "memory"


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that is most similar, ignoring case, if any is close."""
    by_folded = {other.casefold(): other for other in known}
    folded = name.casefold()
    close = get_close_matches(folded, by_folded, n=1) or [other for other in by_folded if folded and folded in other]
    return by_folded[close[0]] if close else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    match = nearest(name, known)
    return "" if match is None else f' Did you mean "{match}"?'


def missing_column(name: str, known: Iterable[str]) -> ColumnNotFoundError:
    names = list(known)
    listing = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    hint = did_you_mean(name, names) or f" The columns are: {listing}."
    error = ColumnNotFoundError(f'There is no column "{name}".{hint}')
    error.column = name
    return error
