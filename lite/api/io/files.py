"""Reading files into frames."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from lite.api import session
from lite.api.calls.arguments import options_of, settings_of
from lite.api.calls.recipes import recorded
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.writing import PathLike
from lite.api.session import Run
from lite.api.storage import table_plans
from lite.catalog.reading import ReadingOptions
from lite.delta.folders import find_table
from lite.delta.log import DeltaLog
from lite.errors import ColumnNotFoundError, LimitError, LiteError, SchemaError, SettingsError
from lite.formats.codecs.excel.sheet import sheet_names
from lite.formats.common import File
from lite.formats.files.file_tree import MAX_FILES, FileTree
from lite.formats.options import ReadOptions
from lite.formats.reading.file_cursor import NewFiles
from lite.formats.reading.file_report import REPORT_SCHEMA
from lite.formats.reading.file_selection import choose_files
from lite.formats.reading.listing import ListOptions, list_entries, listing
from lite.formats.reading.parsed_source import ParsedSource
from lite.formats.reading.source import REJECTS_SCHEMA, FileSource, open_file_source
from lite.formats.values import source_of_rows
from lite.notices import Choice, format_names
from lite.outside.files import FetchedFiles, download_files, is_uri, require_for
from lite.outside.http import is_url
from lite.plan.relations import Plan
from lite.runtime.single_file import SingleFile

Paths: TypeAlias = PathLike | Sequence[PathLike] | LazyFrame
_FILE_ONLY_SETTINGS = ("cursor", "columns", "renamed", "null_values", "path_column", "source_columns")


class Outputs(NamedTuple):
    """The three outputs of a read: its rows, the rows that it rejected, and a report on its files."""

    rows: LazyFrame
    rejects: LazyFrame
    files: LazyFrame


def read_with(
    run: Run, path: str | Sequence[str], options: ReadOptions, known: Sequence[str] = (), tree: FileTree | None = None
) -> Outputs:
    """What every file reader ends in. `known` lists the columns of earlier reads. `tree` defaults to the run's files."""
    paths = [path] if isinstance(path, str) else path
    if tree is None and any(map(is_uri, paths)):
        files, names = download(run, paths)
        return read_fetched(run, files, names[0] if isinstance(path, str) else names, options, known)
    engine, tree = run.engine, tree or FileTree(run.engine, run.files)
    path = tree.with_slashes(path) if isinstance(path, str) else list(map(tree.with_slashes, path))
    if isinstance(path, str) and not options.pattern and find_table(tree, path):
        # Stacking a Delta table's files would bring back the rows that it has replaced.
        return read_delta_table(run, path, options, ReadingOptions(), table_plans.folder_log(run, path, tree))
    if not options.cursor:
        cache, selection = run.session.parse_cache, choose_files(tree, path, options)
        open_files = cache.open if cache else partial(open_file_source, engine)
        return _outputs(run, open_files(tree, selection, options, known))
    return _read_new(run, tree, path, options, known)


def _read_new(
    run: Run, tree: FileTree, path: str | Sequence[str], options: ReadOptions, known: Sequence[str]
) -> Outputs:
    """Reads only the files that the cursor has not seen, and moves the cursor once the run has succeeded."""
    cursors, node = run.catalog.index.file_cursors, run.node
    new = NewFiles(run.engine, tree, path, options, run.catalog.files_loaded(options.cursor))
    reading = open_file_source(run.engine, tree, new.chosen, options, known)

    def move() -> None:
        try:
            for table in run.outbox.appended:
                new.check_append(table)
            marks = new.marks(reading.outcomes)
        except LiteError as error:
            # A choice cannot change a subflow's node from the flow that runs it.
            error.node, error.choices = node, () if run.flows else error.choices
            raise
        cursors.setdefault(options.cursor, {}).update(marks)
        run.catalog.save()

    run.on_success += [] if new.is_empty else [move]
    return Outputs(*(frame.head(0) for frame in _outputs(run, reading))) if new.is_empty else _outputs(run, reading)


def read_delta_table(run: Run, path: str, options: ReadOptions, reading: ReadingOptions, log: DeltaLog) -> Outputs:
    if unusable := [name for name in _FILE_ONLY_SETTINGS if name in settings_of(options, ReadOptions)]:
        raise SettingsError(
            f'"{path}" is a Delta table, which is read as its log says, so {format_names(unusable)} would have no effect.',
            choices=[Choice(f"Clear {name}", (name,), getattr(ReadOptions(), name)) for name in unusable],
        )
    return only_rows(run.session, table_plans.read_folder(log, path, reading))


def read_single_file(run: Run, file: File, options: ReadOptions) -> Outputs:
    return read_with(run, file.name, options, tree=FileTree(run.engine, SingleFile(file.name, file.blob)))


def read_file(run: Run, file: File, options: ReadOptions) -> LazyFrame:
    return read_single_file(run, file, options).rows


def download(run: Run, urls: Sequence[str]) -> tuple[FetchedFiles, list[str]]:
    if other := next((url for url in urls if is_uri(url) and not is_url(url)), None):
        require_for(run.gate, other)
        raise SettingsError(f"{other} needs a connection. Use Read from cloud storage, or SFTP read.")
    return download_files(run.engine.runtime, run.gate, urls)


def read_fetched(
    run: Run, files: FetchedFiles, path: str | Sequence[str], options: ReadOptions, known: Sequence[str] = ()
) -> Outputs:
    if options.xsd:  # The schema is a local file, even when the data is remote.
        files.contents[options.xsd] = FileTree(run.engine, run.files).open(options.xsd)
    return read_with(run, path, options, known, FileTree(run.engine, files))


def only_rows(owner: session.Session, plan: Plan) -> Outputs:
    """The outputs of a source that has neither rejects nor files."""
    empty = (frame_of(source_of_rows("Nothing", schema, []), owner) for schema in (REJECTS_SCHEMA, REPORT_SCHEMA))
    return Outputs(LazyFrame(plan, engine=owner.engine), *empty)


def _outputs(run: Run, reading: FileSource | ParsedSource) -> Outputs:
    return Outputs(*(frame_of(source, run.session) for source in (reading, reading.rejects, reading.report)))


@recorded
def read_outputs(path: Paths, **settings: Any) -> Outputs:
    r"""Like `read`, but returns all three outputs of the Read data node: `rows`, `rejects` and `files`.

    >>> import pathlib
    >>> _ = pathlib.Path("orders.csv").write_text("id,amount\n1,5\n2,6,extra\n3,7\n")
    >>> outputs = lite.read_outputs("orders.csv", bad_rows="reject")
    >>> outputs.rows.height, outputs.rejects.height, outputs.files.height
    (2, 1, 1)
    """
    path = paths_in(path) if isinstance(path, LazyFrame) else path
    paths = os.fspath(path) if isinstance(path, str | os.PathLike) else [os.fspath(each) for each in path]
    with session.current_run() as run:
        return read_with(run, paths, options_of(ReadOptions, **settings))


@recorded
def read(path: Paths, **settings: Any) -> LazyFrame:
    """Reads a file, folder, zip archive or pattern, with the defaults and the settings of the Read data node.

    >>> _ = lite.from_dict({"id": [1]}).write_csv("january.csv")
    >>> _ = lite.from_dict({"id": [2]}).write_csv("march.csv")
    >>> lite.read("*.csv").rows()
    [(1,), (2,)]
    """
    return read_outputs(path, **settings).rows


def list_sheets(path: PathLike) -> list[str]:
    """Returns the names of a workbook's sheets.

    >>> lite.write_excel({"Orders": lite.from_dict({"id": [1]})}, "report.xlsx")
    >>> lite.list_sheets("report.xlsx")
    ['Orders']
    """
    with session.current_run() as run:
        tree = FileTree(run.engine, run.files)
    return sheet_names(run.engine, File(os.path.basename(path), tree.open(tree.with_slashes(os.fspath(path)))))


def read_excel_cell(path: PathLike, cell: str, *, sheet_name: str | None = None) -> Any:
    """Returns the value of one cell of a workbook.

    >>> lite.write_excel_cell("report.xlsx", "B2", 42)
    >>> lite.read_excel_cell("report.xlsx", "B2")
    42
    """
    if ":" in cell or not cell[-1:].isdigit():
        raise SettingsError(f'"{cell}" is not one cell, such as B2.')
    return read(path, format="excel", sheet=sheet_name, range=cell).collect().rows()[0][0]


@recorded
def list_files(directory: PathLike, **settings: Any) -> LazyFrame:
    """Returns a row for each file of a folder or zip archive. It takes the settings of the List files node.

    >>> _ = lite.from_dict({"id": [1]}).write_csv("inbox/orders.csv")
    >>> lite.list_files("inbox").select("file_name").rows()
    [('orders.csv',)]
    """
    options = options_of(ListOptions, **settings)
    with session.current_run() as run:
        tree = FileTree(run.engine, run.files)
    folder = tree.with_slashes(os.fspath(directory))
    entries = list_entries(tree, folder, options)
    key = tree.files.absolute(folder), tuple(entries), options.max_files
    return frame_of(run.engine.remember(key, lambda: listing(tree, folder, entries, options.max_files)), run.session)


def paths_in(frame: LazyFrame) -> list[str]:
    """The file paths that a frame lists, such as the result of `list_files`."""
    column = next((name for name in ("file_path", "path", "file") if name in frame.columns), None)
    if column is None:
        raise ColumnNotFoundError("The paths input needs a column named file_path, path or file.")
    paths = [path for (path,) in frame.select(column).head(MAX_FILES + 1).collect().rows()]
    if len(paths) > MAX_FILES:
        raise LimitError(f"The paths input has more than {MAX_FILES:,} rows, which is the limit.")
    if not all(path and isinstance(path, str) for path in paths):
        raise SchemaError(f'Column "{column}" must hold a path in every row.')
    return paths
