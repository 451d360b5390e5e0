"""A read that is answered from the parse cache, without opening its files."""

from collections.abc import Callable, Sequence
from functools import cached_property

from arro3.core import RecordBatch

from lite.engine.core import Engine
from lite.engine.loading import SourceQuery, arrow_query
from lite.engine.scan import Parts, ScanResult, Source, SqlScan
from lite.formats.reading.file_report import REPORT_SCHEMA
from lite.formats.reading.parsed_file import ParsedFile
from lite.formats.reading.source import REJECTS_SCHEMA, FileSource
from lite.formats.values import source_of_rows
from lite.notices import Notice
from lite.sql.compiler import ORDINAL


class ParsedSource(Source):
    """Once a query needs a column that the entry lacks, or the entry is damaged, it stands for the files themselves."""

    def __init__(self, engine: Engine, file: ParsedFile, open_files: Callable[[], FileSource]) -> None:
        super().__init__(file.footer.name, file.schema)
        self._engine, self._file, self._footer = engine, file, file.footer
        self._open_files = open_files
        self._files: FileSource | None = None
        self._notices = [notice.restored() for notice in file.footer.notices]

    @property
    def unproven(self) -> list[str]:
        return self._files.unproven if self._files else self._footer.unproven

    @property
    def notices(self) -> list[Notice]:
        return self._files.notices if self._files else self._notices

    @property
    def detected(self) -> dict[str, str]:
        return self._files.detected if self._files else self._footer.detected

    @property
    def suggestions(self) -> dict[str, list[str]]:
        return self._footer.suggestions

    @property
    def fingerprint(self) -> str:
        return self._footer.fingerprint

    @cached_property
    def rejects(self) -> Source:
        return source_of_rows("The rejects", REJECTS_SCHEMA, self._footer.rejects)

    @cached_property
    def report(self) -> Source:
        return _Report(self._open_files)

    def files(self) -> FileSource:
        return self._files or self._open_files()

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return sum(self._footer.sizes[name] for name in columns)

    def row_count(self, parts: Parts) -> int:
        return self._footer.height

    @property
    def proven_height(self) -> int | None:
        return None if self._files else self._footer.height

    def first_rows(self, count: int) -> Source | None:
        """With all its columns at hand, the true first rows come as quickly as provisional ones."""
        is_whole = not self._files and len(self._footer.columns) == len(self.schema)
        return None if is_whole else self.files().first_rows(count)

    def scan(self, columns: Sequence[str], parts: Parts = None) -> ScanResult:
        """A first query reads only the pieces that it needs. Columns that were needed in full are kept in memory."""
        if not self._files and (self._file.is_damaged or not self._footer.columns.keys() >= set(columns)):
            self._files = self._open_files()
            self.schema = self._files.schema
            self._engine.cache.forget(self)
            self._engine.types_changed()
        if not self._files and self._file.was_read_in_full(columns):
            return (
                RecordBatch.from_pydict(dict(zip(columns, each, strict=True))) for each in self._file.arrays(columns)
            )
        names, execute = ", ".join(self.sql_names[name] for name in columns), self._engine.database.execute
        return SqlScan(
            lambda table: execute(f"CREATE TABLE {table} AS SELECT {names} FROM ({self._rows(columns)})"),
            lambda: f"SELECT {names}, {ORDINAL} FROM ({self._rows(columns)})",
            is_cheap=True,
        )

    def _rows(self, columns: Sequence[str]) -> str:
        if not self._files:
            return self._stored_rows.sql
        # The stored columns are parsed too, so that their types and notices stay, and the next entry has them all.
        return self._engine.cache.rows(self._files, {*columns, *self._footer.columns}).sql

    @cached_property
    def _stored_rows(self) -> SourceQuery:
        columns = list(self._footer.columns)
        return arrow_query(self._engine.database, self, columns, self._footer.height, self._file.arrays)


class _Report(Source):
    """The report counts each file's rows, which an entry does not hold."""

    def __init__(self, open_files: Callable[[], FileSource]) -> None:
        super().__init__("The report", REPORT_SCHEMA)
        self._open_files = open_files

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return 0

    def scan(self, columns: Sequence[str], parts: Parts = None) -> ScanResult:
        return self._open_files().report.scan(columns)
