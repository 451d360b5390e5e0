"""Which files a Read data node reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from posixpath import basename

from lite.errors import MissingFileError
from lite.formats.cells import Skipped
from lite.formats.files.detect import extension_of, is_named_as_data, named_format
from lite.formats.files.file_tree import FileTree, has_wildcard, matches
from lite.formats.options import ReadOptions
from lite.formats.reading.dead_files import check_outside_tables, delta_table_error, is_job_marker, is_uncommitted
from lite.formats.reading.partitions import Values, partition_values
from lite.notices import Notice, format_count, format_names
from lite.runtime.contracts import Entry

_MAX_DEPTH = 50
_ABOUT_THE_DATA = re.compile(r"(?i)(.*[-_ .])?read[-_ ]?me([-_ .].*)?\.txt|(licen[cs]e|copying|notice|changelog)\.txt")


@dataclass
class FileSelection:
    """`labels` are the files' paths within their folder, by which messages name them.

    With `is_by_extension`, the files were selected by their names alone. `partitions` has, by path, the values in the
    names of the folders, even for files that are not read this time, so that their types are the same in every run.
    `skipped` has, by label, what a cursor has already loaded of a file.
    """

    entries: list[Entry]
    labels: list[str]
    is_many: bool = True
    notices: list[Notice] = field(default_factory=list)
    is_by_extension: bool = False
    partitions: dict[str, Values] = field(default_factory=dict)
    skipped: dict[str, Skipped] = field(default_factory=dict)

    def only(self, positions: Sequence[int]) -> "FileSelection":
        return replace(
            self,
            entries=[self.entries[index] for index in positions],
            labels=[self.labels[index] for index in positions],
        )

    def with_partitions(self, root: str | None, options: ReadOptions) -> "FileSelection":
        found = {entry.path: partition_values(entry.path, root, options) for entry in self.entries}
        return replace(self, partitions=found) if any(found.values()) else self


def choose_files(tree: FileTree, path: str | Sequence[str], options: ReadOptions) -> FileSelection:
    if not isinstance(path, str):
        paths, notices = _drop_uncommitted(list(dict.fromkeys(path)))
        check_outside_tables(tree, paths, offers_path=False)
        selection = FileSelection(
            [tree.entry(each) or Entry(each) for each in paths], _shortest_labels(paths), notices=notices
        )
        message_if_empty = (
            "The list of paths has only files that an unfinished job left." if path else "The list of paths is empty."
        )
        return apply_pick(selection.with_partitions(None, options), options, message_if_empty)
    entry = tree.entry(path)
    if entry and entry.is_folder:
        return _in_folder(tree, path, options.pattern, _MAX_DEPTH if options.recursive else 1, options)
    # A name that exists is never a pattern, whatever brackets it has.
    if entry or not has_wildcard(path):
        selection = FileSelection([entry or Entry(path)], [PurePosixPath(path).name], is_many=False)
        return selection.with_partitions(str(PurePosixPath(path).parent), options)
    parts = PurePosixPath(path).parts
    fixed = next(
        index
        for index in range(len(parts))
        if has_wildcard(parts[index]) and not tree.entry(str(PurePosixPath(*parts[: index + 1])))
    )
    folder, rest = str(PurePosixPath(*parts[:fixed])), parts[fixed:]
    if not tree.entry(folder):
        raise MissingFileError(f"There is no folder {folder}.")
    return _in_folder(tree, folder, "/".join(rest), _MAX_DEPTH if "**" in rest else len(rest), options)


def _in_folder(tree: FileTree, folder: str, pattern: str, depth: int, options: ReadOptions) -> FileSelection:
    entries = tree.walk(folder, depth)
    # A new path is not offered if the pattern would still apply, or for a host's files:
    # those are known here without their URL scheme.
    offers_path = not options.pattern and "://" not in tree.files.absolute(entries[-1].path if entries else folder)
    if log := next((entry.path for entry in entries if entry.path.endswith("/_delta_log")), None):
        raise delta_table_error(str(PurePosixPath(log).parent), offers_path)
    above = len(PurePosixPath(folder).parts)
    files = {"/".join(PurePosixPath(entry.path).parts[above:]): entry for entry in entries if not entry.is_folder}
    labels, notices = _drop_uncommitted(list(files))
    found = {label: files[label] for label in labels}
    if pattern:
        wanted = [label for label in found if matches(label, pattern)]
    elif options.format in (None, "lines", "bytes"):
        wanted = [label for label in found if options.format or is_named_as_data(label)]
        wanted = wanted or [label for label in found if named_format(label) == "html"]
    elif options.format == "html":
        wanted = [label for label in found if named_format(label) == "html" or extension_of(label) == ".xls"]
    else:
        wanted = [label for label in found if is_named_as_data(label) and named_format(label) in (options.format, None)]
    is_by_extension = not pattern and options.format not in ("lines", "bytes")
    if is_by_extension:
        wanted = [label for label in wanted if not _ABOUT_THE_DATA.fullmatch(basename(label))]
    check_outside_tables(tree, [found[label].path for label in wanted], offers_path)
    selection = FileSelection(
        [found[label] for label in wanted], wanted, notices=notices, is_by_extension=is_by_extension
    )
    selection = selection.with_partitions(folder, options)
    if not pattern and (others := sorted(found.keys() - set(wanted))):
        selection.notices.append(
            Notice(f"Left out {format_count(len(others), 'file')} of another kind: {format_names(others)}.", "warning")
        )
    return apply_pick(
        selection, options, f"No file in {folder} {f'matches {pattern}' if pattern else 'holds a table'}."
    )


def _drop_uncommitted(paths: list[str]) -> tuple[list[str], list[Notice]]:
    left = list(filter(is_uncommitted, paths))
    text = f"Left out {format_count(len(left), 'file')} of a job that is still running, or that failed: {format_names(left, 3)}."
    kept = [path for path in paths if not is_uncommitted(path) and not is_job_marker(path)]
    return kept, [Notice(text, "warning")] if left else []


def apply_pick(selection: FileSelection, options: ReadOptions, message_if_empty: str) -> FileSelection:
    if not selection.entries:
        raise MissingFileError(message_if_empty)
    if options.pick == "all":
        return selection
    positions = range(len(selection.entries))
    index = (
        max(positions, key=lambda index: (selection.entries[index].modified or 0, index))
        if options.pick == "latest"
        else 0
    )
    notice = Notice(f"Read {selection.labels[index]}, the {options.pick} of {format_count(len(positions), 'file')}.")
    return replace(selection.only([index]), notices=[*selection.notices, notice])


def _shortest_labels(paths: list[str]) -> list[str]:
    names = [PurePosixPath(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths
