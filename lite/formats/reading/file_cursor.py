"""What a cursor of Read data has not loaded yet: new files, and the rows that were added to the end of others."""

import hashlib
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

import msgspec

from lite import dtypes
from lite.engine.core import Engine
from lite.errors import FileError, LiteError, OutOfMemoryError, StorageError
from lite.formats.cells import Cells, Skipped
from lite.formats.common import File, digest_of
from lite.formats.files.compression import SUFFIXES, decompress_file
from lite.formats.files.detect import named_format
from lite.formats.files.file_tree import FileTree
from lite.formats.options import ReadOptions
from lite.formats.reading.file_report import Outcome, sheet_label
from lite.formats.reading.file_selection import FileSelection, apply_pick, choose_files
from lite.formats.reading.single_file import for_sheet, open_cells, sheets_to_stack
from lite.formats.record_path import WHOLE
from lite.notices import Choice, Notice, format_names
from lite.runtime.contracts import Blob, Entry
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import string

T = TypeVar("T")
_LINE_FORMATS = ("csv", "ndjson", "lines")
# Hashing more values than this would slow every load, for the sake of a file that may never change.
_MAX_HASHED_CELLS = 5_000_000
_PIECE_BYTES = 1 << 22
# In place of the digest of a sheet, which has no bytes of its own, and of a workbook that was loaded only in part.
_NO_DIGEST = "-"
_LINE_END = re.compile(rb"(?=[\r\n])|(?<=[\r\n])|(?<=\n\0)")
_RELOAD = Choice("Reload changed files in full", ("changed_files",), "reload")
_ADDED = Choice("Load only the rows beyond those loaded", ("changed_files",), "added")
_SKIP = Choice("Skip changed files", ("changed_files",), "skip")


class FileState(NamedTuple):
    """What a cursor keeps of a file. Catalog format 1 kept only the digest of its bytes."""

    digest: str
    size: int | None = None
    rows: int | None = None
    rejects: int = 0
    rows_digest: str = ""

    @classmethod
    def parse(cls, text: str) -> "FileState":
        digest, *rest = text.split()
        return cls(digest, int(rest[0]), int(rest[1]), int(rest[2]), "".join(rest[3:])) if rest else cls(digest)

    def __str__(self) -> str:
        return self.digest if self.size is None else " ".join(map(str, self)).strip()


class NewFiles:
    """`chosen` is what to read. If nothing is new, `is_empty` is set, and it has the last file for its columns."""

    def __init__(
        self,
        engine: Engine,
        tree: FileTree,
        path: str | Sequence[str],
        options: ReadOptions,
        loaded_files: Mapping[str, str],
    ) -> None:
        self._engine, self._tree, self._options = engine, tree, options
        self._loaded = {label: FileState.parse(text) for label, text in loaded_files.items()}
        self._earlier = {state.digest: label for label, state in reversed(self._loaded.items())}
        self._sheet_keys = [label for label, state in self._loaded.items() if state.digest == _NO_DIGEST]
        # By label, how each file that would be read again in full has changed.
        self._changed: dict[str, str] = {}
        self._can_count = True

        every = choose_files(tree, path, msgspec.structs.replace(options, pick="all"))
        files = dict(zip(every.labels, every.entries, strict=True))
        self._labels = files.keys()
        self._digests = {label: self._digest(entry) for label, entry in files.items()}
        new = [index for index, label in enumerate(files) if not self._is_loaded(label, files[label])]
        self.is_empty = all(self._has_no_records(every, index) for index in new)
        if self.is_empty:
            last = next((index for index in reversed(range(len(files))) if not self._has_no_records(every, index)), -1)
            self.chosen = replace(every.only([last]), notices=[Notice("No file is new since the last run.")])
        else:
            self.chosen = apply_pick(every.only(new), options, "")
            self._leave_out_loaded_rows()

    def _digest(self, entry: Entry) -> str:
        key = ("digest", self._tree.version(entry.path))
        return self._engine.remember(key, lambda: digest_of(self._tree.open(entry.path)))

    def _is_loaded(self, label: str, entry: Entry) -> bool:
        # In a list of paths, a file's label is its name only for as long as no other has that name.
        labels = (label, entry.path, *[PurePosixPath(label).name] * (label == entry.path))
        known = next((each for each in labels if each in self._loaded), None)
        return known is not None and self._loaded[known].digest == self._digests[label]

    def _cells(self, label: str, blob: Blob, sheet: str | None = None) -> Cells | None:
        xsd = File(self._options.xsd, self._tree.open(self._options.xsd)) if self._options.xsd else None
        return _if_readable(lambda: open_cells(self._engine, File(label, blob), for_sheet(self._options, sheet), xsd))

    def _parts(self, label: str, entry: Entry, before: str) -> Iterator[tuple[str | None, FileState]]:
        """Each sheet of a stack that may have been loaded, or else None for the whole file, with what is known of it."""
        file, whole = File(label, self._tree.open(entry.path)), self._loaded[before]
        chosen = _if_readable(lambda: sheets_to_stack(self._engine, file, self._options))
        prefix = sheet_label(before, "")
        loaded = {key.removeprefix(prefix): self._loaded[key] for key in self._sheet_keys if key.startswith(prefix)}
        if not chosen:
            yield None, whole
            return
        # An unknown sheet is new, unless it may be one that was loaded under another name, or with other settings.
        may_be_known = not loaded or bool(loaded.keys() - set(chosen.names))
        for name in chosen.names:
            if name in loaded or may_be_known:
                yield name, loaded.get(name, FileState(_NO_DIGEST))

    def _has_no_records(self, chosen: FileSelection, index: int) -> bool:
        """A document without records, such as the last page of an API, has neither rows nor columns."""
        if (self._options.format or named_format(chosen.labels[index])) not in ("json", "yaml"):
            return False
        cells = self._cells(chosen.labels[index], self._tree.open(chosen.entries[index].path))
        if cells is None or cells.refusal is None:
            return False
        return cells.outline is None or cells.detected["record_path"] != WHOLE

    def _leave_out_loaded_rows(self) -> None:
        chosen, copies = self.chosen, []
        by_outcome: dict[str, list[str]] = {"grown": [], "added": [], "skip": [], "reload": [], "ask": []}
        for label, entry in zip(chosen.labels, chosen.entries, strict=True):
            before = label if label in self._loaded else self._earlier.get(self._digests[label])
            if before is None or self._loaded[before].rows == 0:
                continue
            if before != label and before in self._labels:
                copies.append(f"{label} (as {before})")
                continue
            for sheet, state in self._parts(label, entry, before):
                if (outcome := self._compare(label, entry, before, sheet, state)) is not None:
                    by_outcome[outcome].append(sheet_label(label, sheet) + f" (as {before})" * (before != label))
        texts = {
            "grown": "Loaded only the rows that were added to {}.",
            "added": "Rows that an earlier run loaded have changed in {}. Only the rows beyond them were loaded.",
            "skip": "Nothing was loaded from {}, which changed after an earlier run loaded it.",
            "reload": "These files changed after an earlier run loaded them, so their rows are loaded again: {}.",
        }
        texts["ask"] = texts["reload"]
        chosen.notices = chosen.notices + [
            Notice(
                texts[outcome].format(format_names(labels)),
                "info" if outcome == "grown" else "warning",
                self._choices if outcome == "ask" else (),
            )
            for outcome, labels in by_outcome.items()
            if labels
        ]
        if copies:
            text = f"These files repeat one that an earlier run loaded, so their rows are loaded again: {format_names(copies)}."
            chosen.notices.append(Notice(text, "warning"))

    def _compare(self, label: str, entry: Entry, before: str, sheet: str | None, state: FileState) -> str | None:
        """Decides how much of a changed or renamed file to load, and returns the outcome."""
        part, blob, rule = sheet_label(label, sheet), self._tree.open(entry.path), self._options.changed_files
        if (cells := self._cells(label, blob, sheet)) is None or cells.refusal:
            return None
        compare = partial(self._unchanged_start, File(label, blob), cells, state)
        with suppress(FileError):
            if before == label and (loaded := self._engine.remember((cells, state), compare)):
                self.chosen.skipped[part] = loaded
                return "grown"
        try:
            all_rows = Skipped(cells.count(self._engine), len(cells.rejects))
        except FileError:  # Reading the file will raise the same error.
            return None
        # A file that has fewer rows than were loaded was restarted, so the old count does not apply.
        counted = all_rows.rows if before != label else state.rows
        can_count = counted is not None and counted <= all_rows.rows
        if rule == "skip" or (rule == "added" and can_count):
            skips_all = rule == "skip" or before != label
            self.chosen.skipped[part] = all_rows if skips_all else Skipped(state.rows or 0, state.rejects)
            return rule
        if rule == "reload":
            return rule
        self._can_count &= can_count
        self._changed[part] = "changed" if before == label else f"is {before} under another name"
        return "ask"

    def _unchanged_start(self, file: File, cells: Cells, state: FileState) -> Skipped | None:
        """What was loaded, if the file still starts with it."""
        if state.rows_digest and _rows_digest(self._engine, cells, state.rows or 0, state.rejects) == state.rows_digest:
            return Skipped(state.rows or 0, state.rejects)
        if cells.detected["format"] not in _LINE_FORMATS or (size := _size_with_digest(file.blob, state)) is None:
            return None
        runtime = self._engine.runtime
        start = File(file.name, runtime.part_of(file.blob, 0, size))
        if not _ends_line(decompress_file(runtime, file).blob, decompress_file(runtime, start).blob.size):
            return None
        old = self._cells(file.name, start.blob)
        # A few rows may have been detected with another layout than the whole file.
        if old is None or any(old.detected.get(key) != cells.detected.get(key) for key in ("separator", "skip_rows")):
            return None
        return Skipped(old.count(self._engine), len(old.rejects))

    @property
    def _choices(self) -> tuple[Choice, ...]:
        return (*[_ADDED] * self._can_count, _SKIP, _RELOAD)

    def check_append(self, table: str) -> None:
        if not self._changed:
            return
        label, change = next(iter(self._changed.items()))
        more = f" So did {format_names(list(self._changed)[1:])}." * (len(self._changed) > 1)
        values = " or ".join(f'"{choice.value}"' for choice in self._choices)
        raise FileError(
            f"{label} was loaded before and {change}, so appending it to {table} would repeat rows.{more} "
            f"Upsert by a key, or choose how a changed file is loaded (changed_files: {values}).",
            choices=self._choices,
        )

    def marks(self, outcomes: Sequence[Outcome]) -> dict[str, str]:
        """For the files that were read. One that failed is tried again."""
        states = {each.label: state for each in outcomes if (state := self._state_of(each))}
        failed = {each.file for each in outcomes if each.error}
        for each in outcomes:
            if each.sheet and each.label in states:
                states[each.file] = FileState(_NO_DIGEST if each.file in failed else self._digests[each.file])
        return {label: str(state) for label, state in states.items()}

    def _state_of(self, outcome: Outcome) -> FileState | None:
        if not (outcome.stacked and outcome.blob and (cells := outcome.cells)):
            return None
        rows = outcome.stacked.source.rows_read()
        state = FileState(
            _NO_DIGEST if outcome.sheet else self._digests[outcome.file], outcome.blob.size, rows, len(cells.rejects)
        )
        is_compressed = PurePosixPath(outcome.label.lower()).suffix in SUFFIXES
        has_footer = cells.has_total or self._options.skip_footer
        grows_by_bytes = cells.detected["format"] in _LINE_FORMATS and not is_compressed and not has_footer
        if grows_by_bytes or rows * len(cells.schema) > _MAX_HASHED_CELLS:
            return state
        return state._replace(rows_digest=_rows_digest(self._engine, cells, rows, state.rejects))


def _if_readable(read: Callable[[], T]) -> T | None:
    """A file that cannot be opened gives None, and fails later when it is read."""
    try:
        return read()
    except (OutOfMemoryError, StorageError):
        raise
    except LiteError:
        return None


def _size_with_digest(blob: Blob, state: FileState) -> int | None:
    """How many of the first bytes have the stored digest. If it has no size, the end of each line is tried."""
    digest, position = hashlib.sha1(), 0
    with blob.open() as content:
        while piece := content.read(_PIECE_BYTES):
            done = 0
            for end in _ends_in(piece) if state.size is None else [state.size - position]:
                if 0 <= end <= len(piece):
                    digest.update(piece[done:end])
                    done = end
                    if digest.hexdigest() == state.digest:
                        return position + end
            digest.update(piece[done:])
            position += len(piece)
    return None


def _ends_in(piece: bytes) -> Iterator[int]:
    yield from (found.start() for found in _LINE_END.finditer(piece))
    yield len(piece)


def _ends_line(text: Blob, size: int) -> bool:
    """Whether a line ends at `size`. If not, the last row that was loaded has itself become longer."""
    with text.open() as content:
        content.seek(max(0, size - 2))
        before, after = content.read(min(size, 2)), content.read(2)
    # UTF-16 has a zero byte beside each line break.
    return before.rstrip(b"\0").endswith((b"\n", b"\r")) or after.lstrip(b"\0").startswith((b"\n", b"\r"))


def _rows_digest(engine: Engine, cells: Cells, rows: int, rejects: int) -> str:
    """A digest of the first rows. It stays the same when later rows widen a type or add a column."""

    def cell_text(position: int, name: str) -> str:
        text = f"CAST({sql_name(position)} AS VARCHAR)"
        if cells.schema[name] != dtypes.String:
            text = f"regexp_replace({text}, '([.]0| 00:00:00)$', '')"
        return f"{string(name)} || chr(31) || {text} || chr(30)"

    values = ", ".join(cell_text(*each) for each in sorted(enumerate(cells.schema), key=lambda each: each[1]))
    hashed = f"CAST('0x' || left(md5(concat(place, chr(29), {values})), 15) AS BIGINT)"
    ((digest,),) = cells.select(
        engine,
        lambda table: (
            f"SELECT coalesce(bit_xor({hashed}), 0)"
            f" FROM (SELECT *, row_number() OVER (ORDER BY {ORDINAL}) AS place FROM {table}) WHERE place <= {rows}"
        ),
    )
    rejected = msgspec.json.encode([reject.raw for reject in cells.rejects[:rejects]])
    return f"{digest:015x}{zlib.crc32(rejected):08x}"
