"""Writes a plan to a file of any format, and stages the files of a run until it succeeds."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from posixpath import normpath
from typing import get_args

import msgspec

from lite.engine.core import Engine
from lite.errors import FileError, LimitError, SettingsError
from lite.formats.appending import APPENDABLE, Writer, append_rows
from lite.formats.codecs.arrow.ipc import write_ipc
from lite.formats.codecs.avro import write_avro
from lite.formats.codecs.csv.writer import write_csv
from lite.formats.codecs.databases import check_closed
from lite.formats.codecs.duckdb_file import write_duckdb
from lite.formats.codecs.excel.writer import Workbook, check_sheet_name
from lite.formats.codecs.json.writer import write_json
from lite.formats.codecs.parquet.writer import write_parquet
from lite.formats.codecs.plain import write_column
from lite.formats.codecs.sqlite import write_sqlite
from lite.formats.common import File, Written
from lite.formats.files.compression import SUFFIXES, compressing
from lite.formats.files.detect import extension_of, named_format
from lite.formats.options import FORMAT_LABELS, Format
from lite.formats.write_options import WriteOptions
from lite.notices import Choice
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob, Files

_TEXT_WRITERS = {"csv": write_csv, "ndjson": write_json, "json": write_json, "lines": write_column}
_WRITERS: dict[str, Writer] = {
    **_TEXT_WRITERS,
    **dict.fromkeys(["ipc", "ipc_stream"], write_ipc),
    "parquet": write_parquet,
    "avro": write_avro,
    "bytes": write_column,
}
_DATABASE_WRITERS = {"sqlite": write_sqlite, "duckdb": write_duckdb}
_CODECS = {
    **dict.fromkeys(_TEXT_WRITERS, ("gzip", "zstd")),
    **dict.fromkeys(["ipc", "ipc_stream"], ("lz4", "zstd")),
    "parquet": ("zstd", "snappy", "gzip", "lz4", "brotli"),
    "avro": ("snappy", "deflate"),
}
# These formats end in a list of offsets. arro3 counts them in the platform's word size, which overflows at 4 GiB in a
# browser.
_INDEXED = ("parquet", "ipc")
MAX_INDEXED_BYTES = 2 * sys.maxsize + 1
_FORMAT_BY_GENERIC_EXTENSION: dict[str, Format] = {".txt": "lines", ".db": "sqlite", ".bin": "bytes"}


def resolve_write_options(name: str, options: WriteOptions) -> WriteOptions:
    """The options, with what the file's name implies filled in."""
    extension = extension_of(name)
    file_format = options.format or _FORMAT_BY_GENERIC_EXTENSION.get(extension) or named_format(name)
    is_other_workbook = file_format == "excel" and named_format(name) == "excel" and extension != ".xlsx"
    if file_format not in get_args(Format) or is_other_workbook:
        raise SettingsError(
            f'The format of "{name}" is not known from its name. End it in .csv, .xlsx or .parquet, or choose a format.'
        )
    named_codec = SUFFIXES.get(PurePosixPath(name.lower()).suffix)
    if named_codec and (file_format not in _TEXT_WRITERS or options.compression not in (None, named_codec)):
        raise SettingsError(f'The name "{name}" implies {named_codec}, which conflicts with the other settings.')
    codec, codecs = options.compression or named_codec, _CODECS.get(str(file_format), ())
    if codecs and codec not in (None, "uncompressed", *codecs):
        raise SettingsError(
            f"{FORMAT_LABELS[str(file_format)]} is not compressed with {codec}. Use {', '.join(codecs)}."
        )
    if options.append and file_format not in APPENDABLE:
        raise SettingsError(
            f'Rows cannot be added to "{name}". Append to CSV, NDJSON, a database or a catalog table.',
            choices=[Choice("Do not append", ("append",), False)],
        )
    if file_format == "excel":
        check_sheet_name(options.sheet)
    separator = options.separator or ("tab" if extension in (".tsv", ".tab") else ";" if options.decimal_comma else ",")
    return msgspec.structs.replace(options, format=file_format, compression=codec, separator=separator)


@dataclass
class _Staged:
    format: str | None
    blob: Blob | None = None
    extends_existing: bool = False
    workbook: Workbook = field(default_factory=Workbook)


class RemoteFiles:
    """Marks `Files` whose writes go to a backend."""


class Outbox:
    """The files that a run writes, staged until it succeeds. Several nodes may fill one workbook or database."""

    def __init__(self, engine: Engine, files: Files) -> None:
        self._engine = engine
        self._files = files
        self._staged: dict[str, _Staged] = {}
        # New files of Delta folders, in the order in which they must appear.
        self.created: dict[str, Blob] = {}
        self._other_outboxes: dict[Files, Outbox] = {}
        # Functions that send rows to a host once the run succeeds.
        self.outbound: list[Callable[[], None]] = []
        # The tables, of any kind, that the whole run appends to. A file cursor must not give them a row twice.
        self.appended: list[str] = []

    @property
    def paths(self) -> list[str]:
        """The files that are staged so far, under the folder that they are written to."""
        return list(self._staged)

    def for_files(self, files: Files) -> "Outbox":
        """For a flow within the run that has folders of its own. It is sent with this one."""
        if files is self._files:
            return self
        outbox = self._other_outboxes.setdefault(files, Outbox(self._engine, files))
        outbox.appended = self.appended
        return outbox

    def write(self, rows: Plan | Mapping[str, Plan], path: str, options: WriteOptions) -> Written:
        """For a workbook, `rows` may have the plans of several sheets, by their names."""
        sheets = {options.sheet: rows} if isinstance(rows, Plan) else rows
        plan = next(iter(sheets.values()))
        engine, options, path = self._engine, resolve_write_options(path, options), normpath(path)
        staged = self._staged.get(path) or _Staged(options.format)
        if staged.blob and (staged.format != options.format or (options.format in _WRITERS and not options.append)):
            raise SettingsError(f"Another step writes {path} too, so one result would be lost.")
        self.appended += [path] * options.append
        engine.runtime.progress(f"Writing {path}")
        spool = engine.runtime.spool()
        # Only a workbook can be updated, and any other file would be replaced.
        replaces = options.format in _WRITERS and not options.append
        must_be_new = options.write_mode == "create" or (options.write_mode == "update" and replaces)
        if must_be_new and not staged.blob and self._files.previous(path):
            raise FileError(
                f"{path} exists already.", choices=[Choice("Write it anyway", ("write_mode",), "overwrite")]
            )
        if options.format == "excel":
            if options.write_mode == "update" or options.cell or staged.extends_existing:
                staged.workbook.base = self._existing_file(path, staged)
            written = staged.workbook.write(engine, sheets, spool.file, options)
        elif options.format in _DATABASE_WRITERS:
            check_closed(self._files.previous, path)
            self.appended += [options.table] * (options.if_exists == "append")
            written = _DATABASE_WRITERS[options.format](
                engine, plan, spool.file, options, self._existing_file(path, staged)
            )
        else:
            self.appended += [path] * options.append
            with compressing(spool.file, options.compression if options.format in _TEXT_WRITERS else None) as file:
                write, old = (
                    _WRITERS[str(options.format)],
                    self._existing_file(path, staged) if options.append else None,
                )
                written = (
                    append_rows(write, engine, plan, file, options, old) if old else write(engine, plan, file, options)
                )
        blob = spool.finish()
        if options.format in _INDEXED and blob.size > MAX_INDEXED_BYTES:
            raise LimitError(
                f"{path} would be {blob.size / 1e9:.1f} GB, and a browser can write this format only up to 4.2 GB. "
                "Compress it, write fewer rows, or write CSV or an Arrow stream."
            )
        staged.blob = blob
        self._staged[path] = staged
        return written

    def _existing_file(self, path: str, staged: _Staged) -> File | None:
        staged.extends_existing = True
        blob = staged.blob or self._files.previous(path)
        return File(path, blob) if blob and blob.size else None

    def put(self, path: str, blob: Blob) -> None:
        if self._staged.setdefault(normpath(path), _Staged(None, blob)).blob is not blob:
            raise SettingsError(f"Another step writes {path} too, so one result would be lost.")

    def send(self) -> None:
        """Queues what goes to a backend. It comes before `save`, so that nothing is saved if a backend fails."""
        for outbox in self._other_outboxes.values():
            outbox.send()
        while self.outbound:
            self.outbound.pop(0)()
        if isinstance(self._files, RemoteFiles):
            self._save_own()

    def save(self) -> None:
        for outbox in self._other_outboxes.values():
            outbox.save()
        if not isinstance(self._files, RemoteFiles):
            self._save_own()

    def _save_own(self) -> None:
        for path, blob in self.created.items():
            self._files.create(path, blob)
        self.created = {}
        for path, staged in self._staged.items():
            if staged.blob:
                self._files.save(path, staged.blob, keep=staged.extends_existing)
