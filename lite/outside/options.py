"""The settings that the sources and destinations outside have in common."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from lite.dtypes import DataType, List, Map, Struct, as_dtype
from lite.errors import SettingsError
from lite.formats.column_format import ColumnFormats
from lite.outside.credentials import SECRET_REFERENCE
from lite.runtime.outside import Capability, HostRequest
from lite.settings import Options, setting

Positive: TypeAlias = Annotated[int, Meta(ge=1)]
Seconds: TypeAlias = Annotated[float, Meta(gt=0, le=86_400)]
Connection: TypeAlias = Annotated[
    str, setting("Connection", "Its name. Its credentials stay outside the flow.", placeholder="The default")
]
Timeout: TypeAlias = Annotated[Seconds, setting("Time-out (seconds)", advanced=True)]
HOST_SECONDS = 120


class RowsOptions(Options, kw_only=True):
    """The settings of a source of records. An empty result does not show its columns, so the last ones are saved."""

    columns: ColumnFormats = {}
    last_columns: Annotated[
        dict[str, Any],
        setting("Columns seen", "The page keeps these, for when no row comes back.", editor="learned", verbatim=True),
    ] = {}


def dtype_to_json(dtype: DataType) -> Any:
    """A type as JSON, for `last_columns`. A nested type becomes nested JSON, because its name cannot be parsed back."""
    match dtype:
        case List(inner):
            return [dtype_to_json(inner)]
        case Map(key, value):
            return [dtype_to_json(key), dtype_to_json(value)]
        case Struct(fields):
            return {name: dtype_to_json(each) for name, each in fields}
    return str(dtype)


def dtype_from_json(given: Any) -> DataType:
    match given:
        case [inner]:
            return List(dtype_from_json(inner))
        case [key, value]:
            return Map(dtype_from_json(key), dtype_from_json(value))
        case dict():
            return Struct(tuple((name, dtype_from_json(each)) for name, each in given.items()))
    return as_dtype(given)


def host_request(capability: Capability, action: str, connection: str, seconds: float, **settings: Any) -> HostRequest:
    if SECRET_REFERENCE.search(f"{connection} {settings.get('path', '')}"):
        raise SettingsError("Leave the credential out of the connection and the path. A connection has its own login.")
    return HostRequest(capability, action, {"connection": connection, **settings}, seconds)


def request_of(capability: Capability, action: str, options: Any, **settings: Any) -> HostRequest:
    """`options` have a connection and a timeout."""
    return host_request(capability, action, options.connection, options.timeout, **settings)
