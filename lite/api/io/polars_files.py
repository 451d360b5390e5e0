"""The readers that have Polars' names, and so its arguments and meanings. `polars_csv.py` has the one for CSV."""

import os
from collections.abc import Mapping, Sequence
from io import IOBase
from typing import Any

from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.calls.ignored_arguments import drop_ignored_arguments
from lite.api.calls.recipes import checks_arguments
from lite.api.calls.signatures import wrong_argument
from lite.api.expressions.functions import named, nth
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.files import download, read, read_single_file
from lite.api.session import Run
from lite.dtypes import TypeLike, as_dtype, plain_type
from lite.errors import SettingsError, UnsupportedError
from lite.formats.codecs.excel.sheet import sheet_names
from lite.formats.common import File
from lite.formats.files.file_tree import FileTree
from lite.formats.options import ReadOptions
from lite.formats.reading.file_selection import choose_files
from lite.outside.files import is_uri


def _in_memory(run: Run, source: Any) -> File | None:
    """The content of bytes or of an open file."""
    content = source
    if isinstance(source, IOBase):
        content = source.read()
        content = content.encode() if isinstance(content, str) else content
    return File("The data", run.engine.runtime.blob_of(content)) if isinstance(content, bytes) else None


def files_of(run: Run, source: Any) -> list[File]:
    """The files that a path, a pattern, a URL, bytes, an open file or a list of those stands for."""
    if isinstance(source, list | tuple) and source:
        return [file for each in source for file in files_of(run, each)]
    if file := _in_memory(run, source):
        return [file]
    if not isinstance(source, str | os.PathLike):
        raise wrong_argument("`source`", "a path, bytes, an open file or a list of those", source)
    path, tree = os.fspath(source), FileTree(run.engine, run.files)
    if is_uri(path):
        fetched, (path,) = download(run, [path])
        tree = FileTree(run.engine, fetched)
    chosen = choose_files(tree, tree.with_slashes(path), ReadOptions(partitions="none"))
    return [File(entry.path, tree.open(entry.path)) for entry in chosen.entries]


def finish(
    frame: LazyFrame,
    columns: Sequence[str | int] | None = None,
    n_rows: int | None = None,
    row_index_name: str | None = None,
    row_index_offset: int = 0,
) -> LazyFrame:
    """Applies the arguments that choose and number what was read."""
    if columns is not None:
        frame = frame.select(named(each) if isinstance(each, str) else nth(each) for each in columns)
    frame = frame if n_rows is None else frame.head(n_rows)
    return frame if row_index_name is None else frame.with_row_index(row_index_name, row_index_offset)


def _read_as(file_format: str, source: Any, arguments: dict[str, Any], **settings: Any) -> LazyFrame:
    """Translates the arguments that Polars' readers share into the settings of `read`."""
    chosen: dict[str, Any] = {
        name: arguments.pop(name) for name in ("n_rows", "row_index_name", "row_index_offset") if name in arguments
    }
    if isinstance(arguments.get("columns"), list | tuple | None):
        chosen["columns"] = arguments.pop("columns", None)
    given: Mapping[str, TypeLike] = {
        name: dtype
        for each in ("hive_schema", "schema", "schema_overrides")
        for name, dtype in (arguments.pop(each, None) or {}).items()
    }
    types = {name: as_dtype(dtype) for name, dtype in given.items()}
    path_column = arguments.pop("include_file_paths", None)
    if (is_partitioned := arguments.pop("hive_partitioning", None)) is not None:
        settings["partitions"] = "all" if is_partitioned else "none"
    if arguments.pop("ignore_errors", False):
        settings["bad_rows"] = "null"
    for ignored in ("description", "scan_mode", "infer_schema_length"):  # All rows decide the types.
        arguments.pop(ignored, None)
    settings["columns"] = {
        name: {"type": str(plain_type(dtype))} for name, dtype in types.items() if not dtype.is_nested()
    }
    settings["source_columns"] = ["_source_file"] if path_column else []
    settings |= drop_ignored_arguments("read", arguments, ReadOptions.__struct_fields__) | {"format": file_format}
    with session.current_run() as run:
        file = source if isinstance(source, File) else _in_memory(run, source)
        frame = (
            read_single_file(run, file, options_of(ReadOptions, **settings)).rows if file else read(source, **settings)
        )
    if later := {name: dtype for name, dtype in types.items() if dtype.is_nested() or dtype != plain_type(dtype)}:
        frame = frame.cast(later)
    return finish(frame.rename({"_source_file": path_column}) if path_column else frame, **chosen)


@checks_arguments
def read_excel(
    source: Any,
    *,
    sheet_id: int | Sequence[int] | None = None,
    sheet_name: str | Sequence[str] | None = None,
    has_header: bool = True,
    **arguments: Any,
) -> Any:
    """Reads a sheet as Polars does: its first row is the header, and text stays text. `sheet_id` counts from 1.

    A list of sheets, or `sheet_id=0` for all of them, gives a dict with a frame for each sheet's name. It also takes the
    settings of the Read data node.

    >>> lite.write_excel({"Orders": lite.from_dict({"id": [1]}), "Returns": lite.from_dict({"id": [2]})}, "shop.xlsx")
    >>> lite.read_excel("shop.xlsx", sheet_id=2).rows(), list(lite.read_excel("shop.xlsx", sheet_id=0))
    ([(2,)], ['Orders', 'Returns'])
    """
    if sheet_id is not None and sheet_name is not None:
        raise SettingsError("Give `sheet_id` or `sheet_name`, but not both.")
    with session.current_run() as run:
        source = _in_memory(run, source) or source
        if sheet_id is not None:
            file = source if isinstance(source, File) else files_of(run, source)[0]
            sheet_name = _sheets_at(sheet_names(run.engine, file), sheet_id)
    header_row = (arguments.pop("read_options", None) or {}).copy()
    if set(header_row) - {"header_row"}:
        raise UnsupportedError("Of `read_options`, only header_row is supported. Use `range` for a part of a sheet.")
    settings = {
        "infer_types": False,
        "total_row": "keep",
        "skip_rows": header_row.get("header_row", 0),
        "has_header": has_header,
    }
    settings["layout"] = {"header_rows": int(has_header), "under_header": 0, "footer": ""}

    def read_sheet(name: str | None) -> LazyFrame:
        frame = _read_as("excel", source, dict(arguments), sheet=name, **settings)
        return (
            frame
            if has_header
            else frame.rename({name: f"column_{position}" for position, name in enumerate(frame.columns)})
        )

    return (
        read_sheet(sheet_name)
        if isinstance(sheet_name, str | None)
        else {name: read_sheet(name) for name in sheet_name}
    )


def _sheets_at(names: Sequence[str], numbers: int | Sequence[int]) -> str | list[str]:
    if not isinstance(numbers, int):
        return [str(_sheets_at(names, number or -1)) for number in numbers]
    if not 0 <= numbers <= len(names):
        raise SettingsError(f"`sheet_id` must be from 1 to {len(names)}, which is the number of sheets.")
    return names[numbers - 1] if numbers else list(names)


def read_parquet(source: Any, **arguments: Any) -> LazyFrame:
    """Reads a Parquet file. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_parquet("orders.parquet")
    >>> lite.read_parquet("orders.parquet").rows()
    [(1,), (2,)]
    """
    return _read_as("parquet", source, arguments)


def read_ipc(source: Any, **arguments: Any) -> LazyFrame:
    """Reads an Arrow IPC (Feather) file. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_ipc("orders.arrow")
    >>> lite.read_ipc("orders.arrow").rows()
    [(1,), (2,)]
    """
    return _read_as("ipc", source, arguments)


def read_ipc_stream(source: Any, **arguments: Any) -> LazyFrame:
    """Reads an Arrow IPC stream. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_ipc_stream("orders.arrows")
    >>> lite.read_ipc_stream("orders.arrows").rows()
    [(1,), (2,)]
    """
    return _read_as("ipc_stream", source, arguments)


def read_ndjson(source: Any, **arguments: Any) -> LazyFrame:
    """Reads a file with one JSON record on each line. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_ndjson("orders.ndjson")
    >>> lite.read_ndjson("orders.ndjson").rows()
    [(1,), (2,)]
    """
    return _read_as("ndjson", source, arguments, infer_types=False)


def read_json(source: Any, **arguments: Any) -> LazyFrame:
    """Reads the records of a JSON file. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_json("orders.json")
    >>> lite.read_json("orders.json").rows()
    [(1,), (2,)]
    """
    return _read_as("json", source, arguments, infer_types=False)


def read_avro(source: Any, **arguments: Any) -> LazyFrame:
    """Reads an Avro file. It takes Polars' arguments, and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1, 2]}).write_avro("orders.avro")
    >>> lite.read_avro("orders.avro").rows()
    [(1,), (2,)]
    """
    return _read_as("avro", source, arguments)
