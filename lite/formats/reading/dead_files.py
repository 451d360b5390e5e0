"""Detects files in a table's folder that are not its data: replaced by a later version, or left by an unfinished job."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from posixpath import basename, dirname

from lite.errors import FileError
from lite.formats.files.file_tree import FileTree
from lite.notices import Choice

# Where Hadoop's writers, Spark's among them, keep a task's files until its job commits.
_STAGING = ("_temporary", "__magic")
_JOB_MARKERS = ("_SUCCESS", "_metadata", "_common_metadata")
_DELTA_LOG = "_delta_log"
_VERSION = re.compile(r"(v[0-9]+|[0-9]{5,}-[0-9a-f-]+)(\.gz)?\.metadata\.json")
# By the folder that says which of the files are live.
_OTHER_TABLES = {".hoodie": "a Hudi table", "_spark_metadata": "the output of a Spark stream"}


def is_uncommitted(path: str) -> bool:
    return any(folder in _STAGING for folder in path.split("/")[:-1])


def is_job_marker(path: str) -> bool:
    return basename(path) in _JOB_MARKERS


def check_outside_tables(tree: FileTree, paths: Iterable[str], offers_path: bool) -> None:
    """Refuses files that are, at any depth, in a table whose own metadata says which of them are live."""
    checked: set[PurePosixPath] = set()
    # A log's own files may be read as any others.
    folders = (dirname(path) for path in paths if not _is_metadata(path))
    for folder in map(PurePosixPath, dict.fromkeys(folders)):
        for ancestor in [folder, *folder.parents]:
            if ancestor in checked:
                break
            checked.add(ancestor)
            _check_folder(tree, ancestor, offers_path)
    if PurePosixPath() in checked:  # a relative path may start within a table
        for ancestor in PurePosixPath(tree.with_slashes(tree.files.absolute("."))).parents:
            _check_folder(tree, ancestor, offers_path)


def metadata_above(folder: str) -> list[str]:
    """Where a table that has this folder would keep its metadata. A host lists only what it is asked for."""
    root = re.sub("(/[^/=]+=[^/]*)*/?$", "", folder, count=1)
    in_partition = [f"{root}/{name}/" for name in (_DELTA_LOG, *_OTHER_TABLES)] if root != folder.rstrip("/") else []
    is_data = root.endswith("/data") and not root.endswith("://data")  # that would be a bucket
    return in_partition + [f"{root.removesuffix('/data')}/metadata/"] * is_data


def _is_metadata(path: str) -> bool:
    return path.endswith(".metadata.json") or basename(dirname(path)) == _DELTA_LOG


def _check_folder(tree: FileTree, folder: PurePosixPath, offers_path: bool) -> None:
    if tree.entry(str(folder / _DELTA_LOG)):
        raise delta_table_error(str(folder), offers_path)
    kind = next((kind for name, kind in _OTHER_TABLES.items() if tree.entry(str(folder / name))), None)
    if kind or _is_iceberg(tree, folder):
        raise FileError(
            f"{folder} is {kind or 'an Iceberg table'}. Only its metadata, which we do not read, says which of its "
            "files are live. Export it to plain Parquet or Delta with the program that wrote it."
        )


def _is_iceberg(tree: FileTree, folder: PurePosixPath) -> bool:
    metadata = tree.entry(str(folder / "metadata"))
    if not metadata or not metadata.is_folder:
        return False
    try:
        names = [PurePosixPath(each.path).name for each in tree.walk(metadata.path, 1)]
    except FileError:  # a folder above the user's own may be closed to them
        return False
    # Other programs name files so too, but keep no Avro manifests or numbered versions.
    versions = [name for name in names if name.removesuffix(".gz").endswith(".metadata.json")]
    return bool(versions) and any(name.endswith(".avro") or _VERSION.match(name) for name in names)


def delta_table_error(table: str, offers_path: bool) -> FileError:
    return FileError(
        f"{table} is a Delta table, whose files cannot be stacked: some may hold replaced rows. "
        "Read that folder itself, and filter its rows.",
        choices=[Choice("Read the table", ("path",), table)] * offers_path,
    )
