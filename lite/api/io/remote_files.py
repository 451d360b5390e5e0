"""Files in cloud storage or on an SFTP server. A backend fetches them, and the usual readers parse them."""

from collections.abc import Sequence
from typing import Any

from lite.api import session
from lite.api.calls.arguments import options_of, options_with_capability, settings_of
from lite.api.calls.recipes import recorded
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.files import Outputs, paths_in, read_delta_table, read_fetched
from lite.api.session import Run
from lite.api.storage import table_plans
from lite.api.storage.remote_writing import cloud_log, cloud_place
from lite.catalog.reading import ReadingOptions
from lite.delta.folders import find_table
from lite.delta.log import DeltaLog
from lite.delta.write import enable_tracking
from lite.errors import MissingFileError
from lite.formats.files.file_tree import FileTree, has_wildcard
from lite.formats.options import ReadOptions
from lite.formats.reading.dead_files import metadata_above
from lite.formats.reading.file_selection import choose_files
from lite.outside.file_options import CloudReadOptions, SftpOptions, check_uri
from lite.outside.files import Destination, FetchedFiles, Place, plain

_DELTA_SETTINGS = ("changes", "version", "since_version", "since_time", "preimages")


def _listing_root(path: str) -> tuple[str, bool]:
    """The path up to its first wildcard, and whether what follows reaches into subfolders."""
    parts = path.split("/")
    first_wildcard = next((index for index, part in enumerate(parts) if has_wildcard(part)), len(parts))
    # A name with brackets may also be that of a folder.
    is_deep = first_wildcard < len(parts) - 1 or any("**" in part or "[" in part for part in parts[first_wildcard:])
    return "/".join(parts[:first_wildcard]) or "/" * path.startswith("/"), is_deep


def _fetch(run: Run, place: Place, paths: str | Sequence[str], options: ReadOptions) -> FetchedFiles:
    root, is_deep = _listing_root(paths) if isinstance(paths, str) else ("", False)
    wanted = plain(paths) if isinstance(paths, str) else list(map(plain, paths))
    selection = ReadOptions(
        format=options.format,
        pattern=options.pattern,
        pick="all" if options.cursor else options.pick,
        recursive=options.recursive,
        partitions=options.partitions,
    )

    def choose(files: FetchedFiles) -> list[str]:
        if not files.paths:
            raise MissingFileError(
                f"There is no file at {(paths if isinstance(paths, str) else ', '.join(paths[:3])) or 'the root'}."
            )
        if not isinstance(wanted, str) or wanted in files.paths:
            return [wanted] if isinstance(wanted, str) else files.paths
        tree = FileTree(run.engine, files)
        if not options.pattern and find_table(tree, wanted):
            return [] if place.capability == "cloud" else files.paths  # `cloud_table` fetches only what it needs.
        return [entry.path for entry in choose_files(tree, wanted, selection).entries]

    is_deep = is_deep or (options.recursive and root == paths) or "/" in options.pattern
    roots = [root] if isinstance(paths, str) else paths
    return place.fetched(roots, is_deep, choose, [paths, selection], metadata_above(root))


def _reading_options(options: ReadOptions) -> ReadOptions:
    fields: dict[str, Any] = {name: getattr(options, name) for name in ReadOptions.__struct_fields__}
    if fields["format"] == "delta":
        del fields["format"]
    return ReadOptions(**fields)


def _cloud_files(run: Run, options: CloudReadOptions) -> FetchedFiles:
    return _fetch(run, cloud_place(run, options), check_uri(options.path), _reading_options(options))


def cloud_table(run: Run, options: CloudReadOptions, purpose: str = "rows") -> DeltaLog | None:
    """The log of the Delta table at the path, or None if files are to be read there."""
    place, uri = cloud_place(run, options), check_uri(options.path)
    if options.format == "delta":
        return cloud_log(run, place, uri, purpose)
    tree = FileTree(run.engine, files := _cloud_files(run, options))
    if not (root := None if options.pattern else find_table(tree, plain(uri))):
        return None
    if files.entry(f"{root}/_delta_log") is None:  # It is in a zip archive.
        return table_plans.folder_log(run, root, tree)
    return cloud_log(run, place, f"{uri.partition('://')[0]}://{root}", purpose)


@recorded
def read_cloud_outputs(path: str = "", **settings: Any) -> Outputs:
    """Reads from cloud storage with the settings of that node, and returns its `rows`, `rejects` and `files`.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.read_cloud_outputs("s3://shop/orders.csv", connection="main")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    options = options_with_capability("cloud", CloudReadOptions, settings, path=path)
    delta_settings = {
        key: value for key, value in settings_of(options, CloudReadOptions).items() if key in _DELTA_SETTINGS
    }
    with session.current_run() as run:
        if log := cloud_table(run, options):
            reading = options_of(ReadingOptions, **delta_settings)
            return read_delta_table(run, path, _reading_options(options), reading, log)
        if delta_settings:
            raise MissingFileError(f"There is no Delta table at {path}.")
        return read_fetched(run, _cloud_files(run, options), plain(path), _reading_options(options))


def track_cloud_changes(outer: Run, options: CloudReadOptions) -> None:
    with outer.writing():
        outer.gate.require("cloud", "write")
        place, path = cloud_place(outer, options), check_uri(options.path)
        with outer.nested(files=Destination(place, path, outer.node)) as run:
            log = cloud_log(run, place, path)
            if (latest := log.latest()) is None:
                raise MissingFileError(f"There is no Delta table at {path}.")
            enable_tracking(log, latest)


@recorded
def read_from_cloud_storage(
    source: str,
    *,
    file_format: str | None = None,
    connection_name: str | None = None,
    delimiter: str | None = None,
    scan_mode: str | None = None,
    **settings: Any,
) -> LazyFrame:
    """Reads a file, a folder or a Delta table from cloud storage, and detects which of them it is.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.read_from_cloud_storage("s3://shop/orders/", connection_name="main")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    named = {"format": file_format, "connection": connection_name, "separator": delimiter}
    if settings.get("encoding") in ("utf8", "utf8-lossy"):  # Flowfile's defaults. Detection is safer.
        del settings["encoding"]
    return read_cloud_outputs(source, **named | settings).rows


def scan_csv_from_cloud_storage(source: str, **settings: Any) -> LazyFrame:
    """`read_from_cloud_storage` for CSV files.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.scan_csv_from_cloud_storage("s3://shop/orders.csv", connection_name="main")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return read_from_cloud_storage(source, file_format="csv", **settings)


def scan_parquet_from_cloud_storage(source: str, **settings: Any) -> LazyFrame:
    """`read_from_cloud_storage` for Parquet files.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.scan_parquet_from_cloud_storage("s3://shop/orders.parquet", connection_name="main")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return read_from_cloud_storage(source, file_format="parquet", **settings)


def scan_json_from_cloud_storage(source: str, **settings: Any) -> LazyFrame:
    """`read_from_cloud_storage` for JSON files.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.scan_json_from_cloud_storage("s3://shop/orders.json", connection_name="main")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return read_from_cloud_storage(source, file_format="json", **settings)


def write_to_cloud_storage(frame: LazyFrame, path: str, **settings: Any) -> LazyFrame:
    """Writes a frame to cloud storage, as `LazyFrame.write_to_cloud_storage` does.

    It needs the `cloud` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.write_to_cloud_storage(lite.from_dict({"id": [1]}), "s3://shop/orders.parquet")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return frame.write_to_cloud_storage(path, **settings)


@recorded
def read_sftp_outputs(path: str | LazyFrame = "", **settings: Any) -> Outputs:
    """Reads from an SFTP server with the settings of SFTP read, and returns its `rows`, `rejects` and `files`.

    In place of a path, a frame may list the paths in its file_path column.

    It needs the `sftp` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.read_sftp_outputs("outbox/orders.csv", connection="supplier")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    options = options_with_capability("sftp", SftpOptions, settings)
    paths = paths_in(path) if isinstance(path, LazyFrame) else path
    reading = _reading_options(options)
    with session.current_run() as run:
        files = _fetch(run, Place(run.gate, "sftp", options.connection, options.timeout), paths, reading)
        return read_fetched(run, files, plain(paths) if isinstance(paths, str) else list(map(plain, paths)), reading)


@recorded
def read_sftp(path: str | LazyFrame = "", *, connection_name: str | None = None, **settings: Any) -> LazyFrame:
    """Reads and stacks all the files on an SFTP server that the path matches, unless `pick` chooses one.

    It needs the `sftp` capability, which `use_connections` or a host page gives. Without that it is refused:

    >>> lite.read_sftp("outbox/*.csv", connection_name="supplier")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return read_sftp_outputs(path, **{"connection": connection_name, "pick": "all"} | settings).rows
