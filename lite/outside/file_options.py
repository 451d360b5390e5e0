"""The settings of reading and writing a host's files, beyond those of Read data and Write data."""

from typing import Annotated, Literal, get_args

import msgspec

from lite.errors import SettingsError
from lite.formats.options import FORMAT_LABELS, ReadFormat, ReadOptions, SourceColumn
from lite.formats.write_options import Compression
from lite.outside.files import is_uri
from lite.outside.options import HOST_SECONDS, Connection, Timeout
from lite.settings import ColumnName, Options, setting

_FORMATS = {"delta": "Delta Lake", **FORMAT_LABELS}
_DELTA = {"format": ["delta"]}
_CHANGES = {"off": "The table", "version": "Changes since a version", "time": "Changes since a time"}
_MODES = {
    "overwrite": "Overwrite",
    "append": "Append",
    "upsert": "Upsert by key",
    "update": "Update by key",
    "delete": "Delete by key",
    "error": "Fail if the table exists",
}
_URI_HELP = "With its scheme, such as s3://bucket/folder/file.csv."


def check_uri(path: str) -> str:
    if not is_uri(path):
        raise SettingsError(f'"{path}" is not a URI. {_URI_HELP}' if path else f"Give the path. {_URI_HELP}")
    return path


class CloudReadOptions(ReadOptions, kw_only=True):
    connection: Connection = ""
    path: Annotated[str, setting("File or folder", f"{_URI_HELP} A folder's files are stacked.")] = ""
    format: Annotated[
        Literal[ReadFormat, "delta"] | None, setting("Format", "Found from the names, or the content.", labels=_FORMATS)
    ] = None  # type: ignore[assignment]
    changes: Annotated[Literal["off", "version", "time"], setting("Read", labels=_CHANGES, when=_DELTA)] = "off"
    version: Annotated[int | None, setting("At version", placeholder="Latest", when={**_DELTA, "changes": ["off"]})] = (
        None
    )
    since_version: Annotated[
        int | None, setting("After version", "-1 includes version 0.", placeholder="", when={"changes": ["version"]})
    ] = None
    since_time: Annotated[str, setting("From", "Such as 2026-01-31 08:15, in UTC.", when={"changes": ["time"]})] = ""
    preimages: Annotated[
        bool, setting("Include rows as they were before an update", when={"changes": ["version", "time"]})
    ] = False
    timeout: Timeout = HOST_SECONDS


class SftpOptions(ReadOptions, kw_only=True):
    connection: Connection = ""
    path: Annotated[
        str, setting("Folder or file", "Or connect a file_path column.", placeholder="The connection's root")
    ] = ""
    pattern: Annotated[str, setting("File pattern", "Such as data_*.json.", placeholder="All files")] = ""
    pick: Annotated[
        Literal["all", "first", "latest"],
        setting("Read", labels={"first": "The first by name", "all": "All files, stacked", "latest": "The latest"}),
    ] = "first"
    recursive: Annotated[bool, setting("Search subfolders")] = False
    source_columns: Annotated[list[SourceColumn], setting("Columns about the file", item="column", advanced=True)] = (
        msgspec.field(default_factory=lambda: list(get_args(SourceColumn)))
    )
    timeout: Timeout = HOST_SECONDS


class CloudWriteOptions(Options, kw_only=True):
    connection: Connection = ""
    path: Annotated[str, setting("File or table", _URI_HELP)] = ""
    format: Annotated[
        Literal["parquet", "csv", "json", "ndjson", "delta"] | None,
        setting("Format", "Found from the name, or else Parquet. A file is replaced.", labels=_FORMATS),
    ] = None
    separator: Annotated[str | None, setting("Separator", 'One character, or "tab".', when={"format": ["csv"]})] = None
    encoding: Annotated[str, setting("Encoding", when={"format": ["csv"]})] = "utf-8"
    guard_formulas: Annotated[bool, setting("Guard against formulas", when={"format": ["csv"]})] = True
    compression: Annotated[Compression | None, setting("Compression", when={"format": ["parquet"]})] = None
    write_mode: Annotated[
        Literal["overwrite", "append", "upsert", "update", "delete", "error"],
        setting("Mode", labels=_MODES, when=_DELTA),
    ] = "overwrite"
    merge_keys: Annotated[
        list[ColumnName], setting("Keys", item="key", when={"write_mode": ["upsert", "update", "delete"]})
    ] = []
    track_changes: Annotated[bool, setting("Track changes", when={"write_mode": list(_MODES)[1:]})] = False
    partition_by: Annotated[list[ColumnName], setting("Partition by", item="column", when=_DELTA)] = []
    upgrade_protocol: Annotated[bool, setting("Allow a newer Delta protocol", when=_DELTA, advanced=True)] = False
    timeout: Timeout = HOST_SECONDS
