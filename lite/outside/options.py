"""The settings that the sources and destinations outside have in common."""

from typing import Annotated, Any, TypeAlias, TypeVar

from msgspec import Meta

from lite.formats.options import ColumnFormats, Options
from lite.runtime.outside import Capability, HostRequest
from lite.settings import setting

T = TypeVar("T")
Positive: TypeAlias = Annotated[int, Meta(ge=1)]
Seconds: TypeAlias = Annotated[float, Meta(gt=0, le=86_400)]
Connection: TypeAlias = Annotated[
    str, setting("Connection", "Its name. The site keeps its credentials.", placeholder="The site's default")
]
Timeout: TypeAlias = Annotated[Seconds, setting("Time-out (seconds)", advanced=True)]
HOST_SECONDS = 120


class RowsOptions(Options, kw_only=True):
    """For a source that gives records, which say nothing of their columns when there are none."""

    columns: ColumnFormats = {}
    last_columns: Annotated[
        dict[str, str],
        setting("Columns seen", "The page keeps these, for when no row comes back.", editor="hidden", verbatim=True),
    ] = {}


def request_of(capability: Capability, action: str, options: Any, **settings: Any) -> HostRequest:
    """`options` have a connection and a timeout."""
    return HostRequest(capability, action, {"connection": options.connection, **settings}, options.timeout)
