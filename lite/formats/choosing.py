"""Which files a Read data node reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from lite.engine.core import Engine
from lite.errors import FileError, LiteError, MissingFileError
from lite.formats.common import File, digest_of
from lite.formats.detect import is_named_as_data, named_format
from lite.formats.folders import Tree, has_wildcard, matches
from lite.formats.one_file import open_cells
from lite.formats.options import ReadOptions
from lite.formats.outline import WHOLE
from lite.notices import Notice, counted, listed
from lite.runtime.contracts import Entry

_DEEPEST = 50
_ABOUT_THE_DATA = re.compile(r"(?i)(.*[-_ .])?read[-_ ]?me([-_ .].*)?\.txt|(licen[cs]e|copying|notice|changelog)\.txt")


@dataclass
class Chosen:
    """`labels` are the files' paths within their folder, by which messages name them.

    With `is_guessed`, the files were taken for data by their names alone.
    """

    entries: list[Entry]
    labels: list[str]
    is_many: bool = True
    notices: list[Notice] = field(default_factory=list)
    is_guessed: bool = False


def choose_files(tree: Tree, path: str | Sequence[str], options: ReadOptions) -> Chosen:
    if not isinstance(path, str):
        entries = [tree.entry(each) or Entry(each) for each in dict.fromkeys(path)]
        labels = _shortest_labels([entry.path for entry in entries])
        return _picked(Chosen(entries, labels), options, "The list of paths is empty.")
    entry = tree.entry(path)
    if entry and entry.is_folder:
        return _in_folder(tree, path, options.pattern, _DEEPEST if options.recursive else 1, options)
    # A name that exists is never a pattern, whatever brackets it has.
    if entry or not has_wildcard(path):
        return Chosen([entry or Entry(path)], [PurePosixPath(path).name], is_many=False)
    parts = PurePosixPath(path).parts
    fixed = next(
        at
        for at in range(len(parts))
        if has_wildcard(parts[at]) and not tree.entry(str(PurePosixPath(*parts[: at + 1])))
    )
    folder, rest = str(PurePosixPath(*parts[:fixed])), parts[fixed:]
    if not tree.entry(folder):
        raise MissingFileError(f"There is no folder {folder}.")
    return _in_folder(tree, folder, "/".join(rest), _DEEPEST if "**" in rest else len(rest), options)


def _in_folder(tree: Tree, folder: str, pattern: str, depth: int, options: ReadOptions) -> Chosen:
    if log := next((entry.path for entry in tree.walk(folder, depth) if entry.path.endswith("/_delta_log")), None):
        raise FileError(
            f"{PurePosixPath(log).parent} is a Delta table, whose files cannot be stacked. Read that folder itself."
        )
    found = {
        str(PurePosixPath(entry.path).relative_to(folder)): entry
        for entry in tree.walk(folder, depth)
        if not entry.is_folder
    }
    if pattern:
        wanted = [label for label in found if matches(label, pattern)]
    elif options.format in (None, "lines", "bytes"):
        wanted = [label for label in found if options.format or is_named_as_data(label)]
    else:
        wanted = [label for label in found if is_named_as_data(label) and named_format(label) in (options.format, None)]
    is_guessed = not pattern and options.format not in ("lines", "bytes")
    if is_guessed:
        wanted = [label for label in wanted if not _ABOUT_THE_DATA.fullmatch(PurePosixPath(label).name)]
    chosen = Chosen([found[label] for label in wanted], wanted, is_guessed=is_guessed)
    if not pattern and (others := sorted(found.keys() - set(wanted))):
        chosen.notices.append(
            Notice(f"Left out {counted(len(others), 'file')} of another kind: {listed(others)}.", "warning")
        )
    return _picked(chosen, options, f"No file in {folder} {f'matches {pattern}' if pattern else 'holds a table'}.")


def only_new(
    engine: Engine, tree: Tree, path: str | Sequence[str], options: ReadOptions, taken: Mapping[str, str]
) -> tuple[Chosen, dict[str, str]]:
    """The files that are not in `taken` with the same content, and their digests. If none is, the last, for its columns."""
    every = choose_files(tree, path, replace(options, pick="all"))
    new = Chosen([], [], every.is_many, every.notices, every.is_guessed)
    digests = {}
    for label, entry in zip(every.labels, every.entries, strict=True):
        digest = engine.remember(("digest", tree.version(entry.path)), partial(_digest, tree, entry.path))
        if taken.get(label) != digest:
            new.entries, new.labels, digests[label] = [*new.entries, entry], [*new.labels, label], digest
    earlier = {digest: label for label, digest in reversed(list(taken.items()))}
    if copies := [f"{label} (as {earlier[digest]})" for label, digest in digests.items() if digest in earlier]:
        text = f"These files repeat one that an earlier run took, so their rows come again: {listed(copies)}."
        new.notices = [*new.notices, Notice(text, "warning")]
    is_blank = partial(_has_no_records, engine, tree, options)
    if all(map(is_blank, new.labels, new.entries)):
        positions = reversed(range(len(every.entries)))
        last = next((at for at in positions if not is_blank(every.labels[at], every.entries[at])), -1)
        return Chosen(
            [every.entries[last]], [every.labels[last]], every.is_many, [Notice("No file is new since the last run.")]
        ), {}
    return _picked(new, options, ""), digests


def _has_no_records(engine: Engine, tree: Tree, options: ReadOptions, label: str, entry: Entry) -> bool:
    """Such a document, as the last page of an API is, has neither rows nor columns to give."""
    if (options.format or named_format(label)) not in ("json", "yaml"):
        return False
    try:
        cells = open_cells(engine, File(label, tree.open(entry.path)), options)
    except LiteError:
        return False
    return cells.refusal is not None and (cells.outline is None or cells.detected["record_path"] != WHOLE)


def _digest(tree: Tree, path: str) -> str:
    return digest_of(tree.open(path))


def _picked(chosen: Chosen, options: ReadOptions, if_none: str) -> Chosen:
    if not chosen.entries:
        raise MissingFileError(if_none)
    if options.pick == "all":
        return chosen
    positions = range(len(chosen.entries))
    at = max(positions, key=lambda at: (chosen.entries[at].modified or 0, at)) if options.pick == "latest" else 0
    notice = Notice(f"Read {chosen.labels[at]}, the {options.pick} of {counted(len(positions), 'file')}.")
    return Chosen([chosen.entries[at]], [chosen.labels[at]], notices=[*chosen.notices, notice])


def _shortest_labels(paths: list[str]) -> list[str]:
    names = [PurePosixPath(path).name for path in paths]
    return names if len(set(names)) == len(names) else paths
