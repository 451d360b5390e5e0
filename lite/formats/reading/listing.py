"""A folder's contents as a table."""

import datetime
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from msgspec import Meta

from lite import dtypes
from lite.dtypes import DataType, Datetime
from lite.engine.scan import Source
from lite.errors import MissingFileError, SettingsError
from lite.formats.files.file_tree import FileTree
from lite.formats.values import source_of_rows
from lite.notices import Notice
from lite.runtime.contracts import Entry
from lite.settings import Options, setting

_SCHEMA: dict[str, DataType] = {
    **dict.fromkeys(["file_name", "file_path", "directory", "relative_path", "file_type"], dtypes.String),
    "size_bytes": dtypes.Int64,
    **dict.fromkeys(["last_modified", "created_date"], Datetime("us", "UTC")),
    "is_directory": dtypes.Boolean,
}


class ListOptions(Options, kw_only=True):
    file_types: Annotated[
        list[str], setting("File types", "Extensions, such as csv. None lists all.", item="type")
    ] = []
    include_files: Annotated[bool, setting("List files")] = True
    include_directories: Annotated[bool, setting("List folders")] = False
    include_hidden: Annotated[bool, setting("List hidden entries")] = False
    recursive: Annotated[bool, setting("Search subfolders")] = False
    max_depth: Annotated[int, Meta(ge=1, le=50), setting("Levels of subfolders", when={"recursive": [True]})] = 5
    max_files: Annotated[Annotated[int, Meta(ge=0)] | None, setting("Maximum rows", placeholder="No limit")] = None


def utc_timestamp(seconds: float | None) -> datetime.datetime | None:
    return None if seconds is None else datetime.datetime.fromtimestamp(seconds, datetime.UTC)


def _extension(entry: Entry) -> str | None:
    return None if entry.is_folder else PurePosixPath(entry.path).suffix[1:].lower()


def list_entries(tree: FileTree, folder: str, options: ListOptions) -> Sequence[Entry]:
    if not options.include_files and not options.include_directories:
        raise SettingsError("List files, folders or both.")
    if not (found := tree.entry(folder)) or not found.is_folder:
        raise MissingFileError(f"There is no folder {folder}.")
    types = {each.lower().strip(" .") for each in options.file_types} - {""}
    return [
        entry
        for entry in tree.walk(folder, 1 + options.max_depth * options.recursive, options.include_hidden)
        if (
            options.include_directories
            if entry.is_folder
            else options.include_files and (not types or _extension(entry) in types)
        )
    ]


def listing(tree: FileTree, folder: str, entries: Sequence[Entry], max_rows: int | None) -> Source:
    rows = []
    for entry in entries[:max_rows]:
        path = PurePosixPath(entry.path)
        paths = tree.files.absolute(entry.path), tree.files.absolute(str(path.parent)), str(path.relative_to(folder))
        times = utc_timestamp(entry.modified), utc_timestamp(entry.created)
        rows.append((path.name, *paths, _extension(entry), entry.size, *times, entry.is_folder))
    capped = (
        [Notice(f"Listed the first {len(rows):,} of {len(entries):,}.", "warning")] if len(rows) < len(entries) else []
    )
    return source_of_rows(f"The list of {folder}", _SCHEMA, rows, capped)
