"""What a Read data node reads: its rows, its rejects, and a report on its files."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import msgspec
from arro3.core import RecordBatch

from lite import dtypes
from lite.dtypes import DataType, Datetime
from lite.engine.core import Engine
from lite.engine.scan import ArrowSource, Parts, Predicate, ScanResult, Source
from lite.errors import (
    ColumnNotFoundError,
    DuplicateColumnError,
    FileError,
    LiteError,
    OutOfMemoryError,
    StorageError,
    missing_column,
)
from lite.formats.cells import Cells, Reject
from lite.formats.codecs.databases import check_closed
from lite.formats.codecs.excel.sheet import EmptySheetError
from lite.formats.codecs.excel.sheet_choice import READ_HIDDEN, leave_out_choice
from lite.formats.common import File, unique_names
from lite.formats.files.detect import named_format
from lite.formats.files.file_tree import FileTree
from lite.formats.layout.placement import MissingAnchorError
from lite.formats.options import ReadOptions
from lite.formats.reading import file_report
from lite.formats.reading.file_report import Outcome
from lite.formats.reading.file_selection import FileSelection
from lite.formats.reading.groups import can_group, prove_together
from lite.formats.reading.listing import utc_timestamp
from lite.formats.reading.lookalikes import Lookalikes
from lite.formats.reading.member import MemberSource
from lite.formats.reading.partitions import PartitionColumns
from lite.formats.reading.single_file import for_sheet, open_cells, sheets_to_stack
from lite.formats.reading.stack import Stack, StackedFile
from lite.formats.record_path import WHOLE, choose_path
from lite.formats.values import source_of_rows
from lite.notices import Choice, Notice, format_count, format_names
from lite.plan.relations import Scan
from lite.runtime.contracts import read_bytes

REJECTS_SCHEMA: dict[str, DataType] = {
    "file": dtypes.String,
    "line": dtypes.Int64,
    "reason": dtypes.String,
    "raw": dtypes.String,
}
_FILE_COLUMN_TYPES: dict[str, DataType] = {"_source_size": dtypes.Int64, "_source_modified": Datetime("us", "UTC")}
_SKIP_FILES = Choice("Skip such files", ("bad_files",), "skip")


class _DeferredSource(ArrowSource):
    """A small table that is known only once the files have been read."""

    def __init__(self, name: str, schema: dict[str, DataType], rows: Callable[[], Sequence[Sequence[Any]]]) -> None:
        super().__init__(name, schema, height=0)
        self._rows = rows

    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]:
        return source_of_rows(self.name, self.schema, self._rows()).scan(columns)


class FileSource(Source):
    """The source behind Read data: one file, or a stack of files.

    `known` are the names that the flow already uses: a column that differs only in case or spacing gets that name.
    """

    def __init__(
        self, engine: Engine, tree: FileTree, selection: FileSelection, options: ReadOptions, known: Sequence[str]
    ) -> None:
        self._engine, self._tree, self._selection, self._options = engine, tree, selection, options
        self._known_names = {
            _normalize_name(name): name for name in [*options.renamed.values(), *options.columns, *known]
        }
        self._matched_names: dict[str, str] = {}
        self._xsd = File(options.xsd, tree.open(options.xsd)) if options.xsd else None
        self._hidden_sheets: dict[str, None] = {}
        self._lookalikes = Lookalikes(engine, options) if can_group(len(selection.entries), ()) else None
        self.outcomes: list[Outcome] = []
        for label, entry in zip(selection.labels, selection.entries, strict=True):
            for outcome in self._by_sheet(Outcome(label, entry)):
                self.outcomes.append(outcome)
                if not outcome.error:
                    self._open(outcome, for_sheet(options, outcome.sheet))
        self._unify_record_paths()
        self._check_row_elements()
        for outcome in self.outcomes:
            self._infer_types(outcome)
        if selection.is_many and options.bad_files != "fail":
            self._check_every_value()
        self._files = [outcome.stacked for outcome in self.outcomes if outcome.stacked]
        if not self._files:
            if refusal := next((each.cells.refusal for each in self.outcomes if each.cells and not each.error), None):
                raise FileError(refusal.text, choices=refusal.choices)
            if failure := next((each.error for each in self.outcomes if each.error), None):
                raise FileError(f"No file could be read. {failure}")
            raise FileError(f"The chosen sheets of {format_names(selection.labels)} are empty.")
        self._check_for_notes()
        file_report.mark_copies(self.outcomes)
        self._partitions = (
            PartitionColumns(engine, selection.partitions, options, self._names) if selection.partitions else None
        )
        self._rows = self._stack_files()
        super().__init__(self._rows.name, self._rows.schema)

    @property
    def options(self) -> ReadOptions:
        return self._options

    @contextmanager
    def _handling_errors(self, outcome: Outcome) -> Iterator[None]:
        try:
            yield
        except LiteError as error:
            if isinstance(error, OutOfMemoryError | StorageError):
                raise
            if outcome.sheet and isinstance(error, EmptySheetError):
                return
            # A question about the layout has answers of its own, which hold for every sheet. But a sheet that lacks
            # the saved header is more likely a cover or notes.
            if outcome.sheet and isinstance(error, MissingAnchorError):
                error.choices = (leave_out_choice([outcome.sheet], self._options), *error.choices)
            elif outcome.sheet and not any(choice.path[0] == "layout" for choice in error.choices):
                error.choices += (leave_out_choice([outcome.sheet], self._options),)
            if not self._selection.is_many:
                raise
            if self._options.bad_files == "fail":
                error.choices += (_SKIP_FILES,)
                raise
            outcome.error, outcome.cells, outcome.stacked = error, None, None

    def _by_sheet(self, whole: Outcome) -> list[Outcome]:
        """In a stack of sheets, each sheet is read as if it were a file."""
        with self._handling_errors(whole):
            whole.blob = self._tree.open(whole.entry.path)
            if chosen := sheets_to_stack(self._engine, File(whole.file, whole.blob), self._options):
                self._hidden_sheets |= dict.fromkeys(chosen.hidden)
                return [replace(whole, sheet=name) for name in chosen.names]
        return [whole]

    def _open(self, outcome: Outcome, options: ReadOptions) -> None:
        path = outcome.entry.path
        with self._handling_errors(outcome):
            assert outcome.blob
            file = File(outcome.file, outcome.blob)
            alike = self._lookalikes and self._lookalikes.open(file)
            outcome.cells = alike or open_cells(self._engine, file, options, self._xsd)
            outcome.cells.name = outcome.label if outcome.sheet else outcome.cells.name
            if outcome.cells.detected["format"] in ("sqlite", "duckdb"):
                check_closed(lambda log: self._tree.open(log) if self._tree.entry(log) else None, path)

    def _unify_record_paths(self) -> None:
        """Each document was read by its own shape, but the rows of a stack must be of one kind."""
        documents = [
            (each, each.cells, each.cells.outline) for each in self.outcomes if each.cells and each.cells.outline
        ]
        if self._options.record_path is not None or not documents:
            return
        path = choose_path([outline for _, _, outline in documents])
        if isinstance(path, Notice):
            labels = format_names((outcome.label for outcome, _, _ in documents), 3)
            raise FileError(f"In {labels}, {path.text}", choices=path.choices)
        for outcome, cells, _ in documents:
            if cells.detected["record_path"] != path or (cells.refusal and path == WHOLE):
                self._open(outcome, msgspec.structs.replace(self._options, record_path=path))

    def _check_row_elements(self) -> None:
        """An XML file must not skip the element that another file uses for its rows."""
        files = [each.cells for each in self.outcomes if each.cells and "row_element" in each.cells.detected]
        elements = list(dict.fromkeys(cells.detected["row_element"] for cells in files))
        if any(len(set(elements) & set(cells.suggestions["row_element"])) > 1 for cells in files):
            choices = [Choice(f"Read <{name}>", ("row_element",), name) for name in elements[:6]]
            raise FileError(f"The files differ in which element is a row: {format_names(elements)}.", choices=choices)

    def _check_for_notes(self) -> None:
        """A text file whose only column is in none of the other files may be a note about them, and not data."""
        read = [(each.file, each.stacked.names) for each in self.outcomes if each.stacked]
        tables = [(label, names) for label, names in read if named_format(label)]
        if not self._selection.is_by_extension or not tables:
            return
        known = {name for _, names in tables for name in names}
        if notes := [
            label for label, names in read if len(names) == 1 and names[0] not in known and not named_format(label)
        ]:
            patterns = dict.fromkeys(f"*{PurePosixPath(label).suffix.lower()}" for label, _ in tables)
            choices = [Choice(f"Read only {pattern}", ("pattern",), pattern) for pattern in patterns]
            raise FileError(
                f"{format_names(notes)} has none of the other files' columns, so it may be a note and not data.",
                choices=[*choices, Choice("Read every file", ("pattern",), "*")],
            )

    def _infer_types(self, outcome: Outcome) -> None:
        cells, options = outcome.cells, self._options
        if cells is None or cells.refusal:
            return
        with self._handling_errors(outcome):
            names = self._names(cells)
            source = MemberSource(self._engine, cells, options, names, self._selection.skipped.get(outcome.label))
            stacked = StackedFile(names, source, self._file_columns(outcome))
            has = [*names, *self._selection.partitions.get(outcome.entry.path, ())]
            if absent := [n for n, given in options.columns.items() if given.presence == "required" and n not in has]:
                raise _missing_column_error(absent[0], names, options, outcome.label)
            outcome.stacked = stacked

    def _check_every_value(self) -> None:
        """Whether a file is skipped must not depend on which of its columns a flow happens to use."""
        read = [(outcome, outcome.stacked.source) for outcome in self.outcomes if outcome.stacked]
        columns = list(dict.fromkeys(name for _, source in read for name in source.schema))
        prove_together(self._engine, [source for _, source in read], columns)
        for outcome, source in read:
            if not (source.is_proven(columns) and source.regular_rows):
                with self._handling_errors(outcome):
                    self._engine.check(Scan((), source))

    def _names(self, cells: Cells) -> list[str]:
        renamed = {_normalize_name(old): new for old, new in self._options.renamed.items()}
        wanted = [renamed.get(_normalize_name(name), name) for name in cells.schema]
        # A file that has the old name as well as the new one has not renamed anything.
        wanted = [name if new in cells.schema else new for name, new in zip(cells.schema, wanted, strict=True)]
        if len(set(wanted)) < len(wanted):
            raise DuplicateColumnError(f"Two columns of {cells.name} are renamed to the same name.")
        normalized = [_normalize_name(name) for name in wanted]
        for position, name in enumerate(wanted):
            if (
                normalized.count(normalized[position]) == 1
                and (usual := self._known_names.setdefault(normalized[position], name)) != name
            ):
                wanted[position] = self._matched_names[name] = usual
        return wanted

    def _file_columns(self, outcome: Outcome) -> dict[str, Any]:
        if not (keys := self._file_column_keys):
            return {}
        entry = outcome.entry
        constants = {
            "_source_file": self._tree.files.absolute(entry.path),
            "_source_name": PurePosixPath(entry.path).name,
            "_source_size": entry.size,
            "_source_modified": utc_timestamp(entry.modified),
            "_source_permissions": entry.permissions,
        }
        return {name: constants[key] for name, key in keys.items()}

    @property
    def _file_column_keys(self) -> dict[str, str]:
        named = {self._options.path_column: "_source_file"} if self._options.path_column else {}
        return named | {key: key for key in self._options.source_columns}

    def _stack_files(self) -> Source:
        options = self._options
        present = list(
            dict.fromkeys([*file_report.usual_columns(self.outcomes), *(n for p in self._files for n in p.names)])
        )
        added: dict[str, DataType] = {
            name: _FILE_COLUMN_TYPES.get(key, dtypes.String) for name, key in self._file_column_keys.items()
        }
        partitions = self._add_partition_values()
        if clash := [name for name in added if name in present or name in partitions]:
            raise DuplicateColumnError(f"The file has a column {format_names(clash)} already.")
        added = partitions | self._add_sheet_names([*present, *partitions, *added]) | added
        for name, given in options.columns.items():
            if name not in present and name not in partitions and given.presence == "optional":
                added = {name: dtypes.as_dtype(given.type or "String")} | added
            elif name not in present and name not in added:
                raise _missing_column_error(name, present, options, self.outcomes[0].label)
        if len(self._files) == 1 and not added:
            return self._files[0].source
        name = self._files[0].source.name if len(self._files) == 1 else "The stack of files"
        return Stack(self._engine, name, self._files, [*present, *added], added)

    def _add_sheet_names(self, taken: Sequence[str]) -> dict[str, DataType]:
        if not any(outcome.sheet for outcome in self.outcomes):
            return {}
        if (chosen := self._options.sheet_column) in taken:
            raise DuplicateColumnError(f'The sheets have a column "{chosen}" already. Give their names another.')
        name = chosen or unique_names([*taken, "Sheet"])[0][-1]
        for outcome in self.outcomes:
            if outcome.stacked:
                outcome.stacked.constants[name] = outcome.sheet
        return {name: dtypes.String}

    def _add_partition_values(self) -> dict[str, DataType]:
        """A file that has such a column itself keeps its own values. Returns the types of those that some file lacks."""
        missing: set[str] = set()
        for outcome in self.outcomes:
            if self._partitions and (stacked := outcome.stacked):
                values = self._partitions.values[outcome.entry.path]
                stacked.constants |= (
                    own := {name: value for name, value in values.items() if name not in stacked.names}
                )
                missing |= own.keys()
        return {name: t for name, t in self._partitions.schema.items() if name in missing} if self._partitions else {}

    @property
    def notices(self) -> list[Notice]:
        found = [*self._selection.notices, *file_report.stack_notices(self.outcomes, self._options)]
        if hidden := self._hidden_sheets:
            text = f"Left out {format_count(len(hidden), 'hidden sheet')}: {format_names(hidden)}."
            found.append(Notice(text, "warning", (READ_HIDDEN, leave_out_choice(hidden, self._options))))
        if self._partitions and any(
            self._partitions.schema.keys() & stacked.constants.keys() for stacked in self._files
        ):
            found += self._partitions.notices
        if self._matched_names:
            found.append(
                Notice(
                    f"Matched {format_names(self._matched_names)} to {format_names(self._matched_names.values())}, ignoring case and spacing."
                )
            )
        return found

    @property
    def detected(self) -> dict[str, str]:
        return self._files[0].source.detected | {"scan": "many" if self._selection.is_many else "one"}

    @property
    def suggestions(self) -> dict[str, list[str]]:
        found = self._files[0].source.suggestions
        if "sheet" not in found:
            return found
        names = (name for file in self._files for name in file.source.suggestions.get("sheet", ()))
        stacked = (each.sheet for each in self.outcomes if each.sheet)
        return found | {"sheet": list(dict.fromkeys(names)), "stacked_sheets": list(dict.fromkeys(stacked))}

    @cached_property
    def fingerprint(self) -> str:
        blobs = list({outcome.file: outcome.blob for outcome in self.outcomes if outcome.blob}.values())
        sizes = [blob.size for blob in blobs]
        return f"{zlib.crc32(repr(sizes).encode() + read_bytes(blobs[0], 1 << 16)):08x}"

    @property
    def unproven(self) -> list[str]:
        return self._rows.unproven

    def first_rows(self, count: int) -> Source | None:
        return self._rows.first_rows(count)

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return self._rows.estimate_bytes(columns, parts)

    def scan(self, columns: Sequence[str], parts: Parts = None) -> ScanResult:
        return self._rows.scan(columns, parts)

    def annotate_error(self, error: LiteError) -> None:
        super().annotate_error(error)
        if isinstance(error, FileError) and self._selection.is_many:
            error.choices += (_SKIP_FILES,)

    @property
    def can_skip_parts(self) -> bool:
        return self._rows.can_skip_parts or (self._partitions is not None and len(self._files) > 1)

    def select_parts(self, predicate: Predicate) -> Parts:
        """One file may skip its row groups. A stack skips files, by the partition values in their folders' names."""
        known = set(self.schema)
        if isinstance(self._rows, Stack):
            known = self._partitions.schema.keys() - set(self.unproven) if self._partitions else set()
        usable = tuple(tuple(bound for bound in bounds if bound.column in known) for bounds in predicate)
        if not all(usable):
            return None
        try:
            return self._engine.remember((self, usable), lambda: self._rows.select_parts(usable))
        except LiteError as error:
            self.annotate_error(error)
            raise

    @cached_property
    def rejects(self) -> Source:
        def rows() -> list[Reject]:
            self._engine.count(Scan((), self))
            collects = self._options.bad_files == "collect"
            failed = [
                Reject(each.label, None, str(each.error), None) for each in self.outcomes if each.error and collects
            ]
            return [*(reject for stacked in self._files for reject in stacked.source.rejects), *failed]

        return _DeferredSource("The rejects", REJECTS_SCHEMA, rows)

    @cached_property
    def report(self) -> Source:
        def row(outcome: Outcome, usual: Sequence[str]) -> tuple[Any, ...]:
            if outcome.sheet and not outcome.cells and not outcome.error:
                return outcome.label, "read", None, 0, 0, "is empty", None
            if outcome.cells and outcome.cells.refusal:
                return outcome.label, "read", outcome.cells.detected["format"], 0, 0, "has no records", None
            if (stacked := outcome.stacked) is None:
                return outcome.label, "failed", None, None, None, None, str(outcome.error)
            regular = stacked.source.regular_rows if stacked.source.is_proven(()) else None
            height = regular.height if regular else self._engine.count(Scan((), stacked.source))
            counts, differences = (height, len(stacked.source.rejects)), file_report.differences(outcome, usual)
            return outcome.label, "read", stacked.source.detected["format"], *counts, differences, None

        def rows() -> list[tuple[Any, ...]]:
            prove_together(self._engine, [file.source for file in self._files], ())
            usual = file_report.usual_columns(self.outcomes)
            return [row(outcome, usual) for outcome in self.outcomes]

        return _DeferredSource("The report", file_report.REPORT_SCHEMA, rows)


def _normalize_name(name: str) -> str:
    return " ".join(name.casefold().split())


def _missing_column_error(name: str, present: Sequence[str], options: ReadOptions, file: str) -> ColumnNotFoundError:
    choices = file_report.mapping_choices([name], [other for other in present if other not in options.columns])
    error = ColumnNotFoundError(f"{file}: {missing_column(name, present)}", choices=choices)
    error.column = name
    return error


def open_file_source(
    engine: Engine, tree: FileTree, selection: FileSelection, options: ReadOptions, known: Sequence[str] = ()
) -> FileSource:
    paths = [*(entry.path for entry in selection.entries), *filter(None, [options.xsd])]
    key = (
        tuple(selection.labels),
        tuple(map(tree.version, paths)),
        msgspec.json.encode(
            [options, selection.notices, selection.is_by_extension, selection.partitions, selection.skipped]
        ),
    )
    # The known names matter only if a column differs from one of them in case or spacing.
    plain = engine.remember(key, lambda: FileSource(engine, tree, selection, options, ()))
    known_names = {_normalize_name(name): name for name in known}
    if all(known_names.get(_normalize_name(name), name) == name or name in known for name in plain.schema):
        return plain
    return engine.remember((key, tuple(known)), lambda: FileSource(engine, tree, selection, options, known))
