"""Infers the types of a file's columns, and proves them: that is, checks them against every row.

Only the columns that a flow needs are proven, in the same pass that parses them. A type mismatch costs one more
pass, which collects the mismatches of all those columns at once. Their types then widen, and the scan is repeated.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

import msgspec

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.loading import create_table
from lite.engine.scan import Parts, Predicate, Proof, ScanResult, Source, SqlScan
from lite.engine.wide import column_groups, fill_by_groups
from lite.errors import DataError
from lite.formats.cells import Cells, Reject, Skipped, SourceCells
from lite.formats.column_format import ColumnFormat
from lite.formats.inference.ambiguities import ambiguity_notice
from lite.formats.inference.candidates import Guess
from lite.formats.inference.column_notices import ColumnNotice, grouped
from lite.formats.inference.footer import total_notices
from lite.formats.inference.typed_column import TYPE_MISMATCH, TextReading, TypedColumn
from lite.formats.layout.questions import is_layout_question
from lite.formats.options import ReadOptions
from lite.formats.rejects import REJECT_ROWS, rejects_notice
from lite.notices import Notice, format_count
from lite.runtime.contracts import Database, DatabaseError
from lite.sql.casts import cast
from lite.sql.compiler import ORDINAL
from lite.sql.printing import display_text
from lite.sql.value_formats import trim_to_null

# A smaller file is read in full, so that changing a filter does not decode it again.
MIN_SKIPPING_BYTES = 256 << 20


class TypedSource(Source):
    """`names` has, for each column of the cells, its name in the flow.

    The `skipped` rows are not returned, but they count for type inference, so that the types hold for the whole file.
    """

    def __init__(
        self,
        engine: Engine,
        cells: Cells,
        options: ReadOptions,
        names: Sequence[str] | None = None,
        skipped: Skipped | None = None,
    ) -> None:
        self._file_names = dict(zip(names or cells.schema, cells.schema, strict=True))
        super().__init__(cells.name, {name: cells.schema[stored] for name, stored in self._file_names.items()})
        self._engine = engine
        self._cells = cells
        self._options = options
        self._columns: dict[str, TypedColumn] = {}
        self._nested: dict[str, str] = {}
        self._scanned: set[str] = set()
        self._required = [
            name for name in self.schema if options.columns.get(name, ColumnFormat()).presence == "required"
        ]
        self._infer_rows = options.infer_rows
        # For each column that some rows fail, the SQL test of such a row.
        self._failing: dict[str, list[str]] = defaultdict(list)
        self._invalid_rows: dict[int, Reject] = {}
        self._nulled: dict[str, Notice] = {}
        self._total = {name: cells.total[stored] for name, stored in self._file_names.items() if stored in cells.total}
        self._sums: dict[str, float] = {}
        self._skipped = skipped or Skipped()
        self._first_ordinal = _ordinal_after(engine, cells, self._skipped.rows)
        self._height: int | None = None
        for name in self.schema:
            self._plan_column(name, options.columns.get(name, ColumnFormat()))

    def _plan_column(self, name: str, given: ColumnFormat) -> None:
        cells, stored = self._cells, self.schema[name]
        sample, declared = cells.samples.get(self._file_names[name]), cells.declared.get(self._file_names[name])
        is_text = stored in (dtypes.String, dtypes.Null)
        is_unset = not (given.type or given.date_format or given.number_format)
        if is_unset and declared and dtypes.is_nested(declared):
            self._nested[name], self.schema[name] = (
                cast(self.sql_names[name], stored, declared, "exact", name),
                declared,
            )
            return
        if is_unset and (declared or (sample is not None and not self._options.infer_types)):
            given = msgspec.structs.replace(given, type=str(declared or dtypes.String))
        if not is_text:
            # A typed value is printed in our own format, so a format that was given for other files does not apply.
            is_coded_date = dtypes.is_numeric(stored) and given.date_format
            given = ColumnFormat(type=given.type, date_format=given.date_format if is_coded_date else None)
            if given == ColumnFormat() or dtypes.as_dtype(given.type or "Null") == stored:
                return
        elif sample is None and is_unset and not (given.type or given.unit or given.signs):
            if not self._options.null_values:
                return
            given = ColumnFormat(type="String")
        first = (sample or [])[: self._infer_rows]
        null_values = self._options.null_values
        column = self._columns[name] = TypedColumn(
            name, self.sql_names[name], stored, given, cells.format_hints, first, null_values
        )
        self.schema[name] = column.guess.dtype

    @property
    def unproven(self) -> list[str]:
        return [name for name, column in self._columns.items() if not column.proven]

    @property
    def stored(self) -> dict[str, tuple[str, TextReading | None]]:
        """For each column, its name in the cells, and how its text is read unless it is taken as it is stored."""
        readings = {name: column.reading for name, column in self._columns.items()}
        return {name: (stored, readings.get(name)) for name, stored in self._file_names.items()}

    def is_blank(self, name: str) -> bool:
        """Whether the column is text only because it has no values."""
        return name in self._columns and self._columns[name].guess.needs_values and not self._columns[name].values

    def is_inferred(self, name: str) -> bool:
        return name in self._columns and not self._columns[name].is_chosen

    def keep_text(self, name: str) -> None:
        self.schema[name] = self._cells.schema[self._file_names[name]]
        self._plan_column(name, ColumnFormat(type="String"))

    def conventions(self, name: str) -> set[str]:
        return self._columns[name].conventions if name in self._columns else set()

    def possible_formats(self, database: Database, name: str) -> Guess:
        return self._columns[name].possible_formats(database, self._rows([name], numbered=False))

    def adopt_format(self, name: str, possible_formats: Guess, proven: set[str]) -> None:
        column = self._columns[name]
        before = column.guess
        column.adopt_format(possible_formats, proven)
        try:
            self._accept(column)
        except DataError:
            column.guess = before
            raise
        self.schema[name] = column.guess.dtype

    @property
    def detected(self) -> dict[str, str]:
        return self._cells.detected

    @property
    def suggestions(self) -> dict[str, list[str]]:
        return self._cells.suggestions

    @property
    def rejects(self) -> list[Reject]:
        """Complete once any column has been read."""
        return sorted(
            [*self._cells.rejects[self._skipped.rejects :], *self._new_invalid_rows], key=lambda r: r.line or 0
        )

    @property
    def _new_invalid_rows(self) -> list[Reject]:
        return [reject for ordinal, reject in self._invalid_rows.items() if ordinal >= self._first_ordinal]

    def rows_read(self) -> int:
        """The rows of the cells, counting those that were skipped or did not fit. After a scan, this needs no further pass."""
        if self._height is None:
            return self._cells.count(self._engine)
        return self._skipped.rows + self._height + len(self._new_invalid_rows)

    @property
    def notices(self) -> list[Notice]:
        formats = defaultdict(list)
        for name, column in self._columns.items():
            if column.detected_format:
                formats[column.detected_format].append(f'"{name}"')
        configured = self._options.columns.keys()
        notices = [
            *(each for each in self._cells.notices if not any(_is_about(c.path, configured) for c in each.choices)),
            *(Notice(f"Read {', '.join(names)} in the format {found}.") for found, names in formats.items()),
            *filter(None, (column.notice() for column in self._columns.values())),
            *self._nulled.values(),
            *rejects_notice(self.rejects),
            *total_notices(self._total, self._sums),
        ]
        if any(map(is_layout_question, notices)):
            notices = [each for each in notices if not isinstance(each, ColumnNotice)]
        return grouped(notices)

    def first_rows(self, count: int) -> "TypedSource | None":
        cells = None if self._first_ordinal else self._cells.first_rows(count)
        return TypedSource(self._engine, cells, self._options, list(self._file_names)) if cells else None

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        stored = [self._file_names[name] for name in columns]
        if parts is not None and isinstance(self._cells, SourceCells):
            return self._cells.source.estimate_bytes(stored, parts)
        return self._cells.estimate_bytes(stored)

    @property
    def _needs_all_rows(self) -> bool:
        """A cursor counts the rows, and a total row is checked against their sum."""
        return bool(self._first_ordinal or self._options.cursor or self._total)

    @property
    def can_skip_parts(self) -> bool:
        if not isinstance(self._cells, SourceCells) or not self._cells.source.can_skip_parts:
            return False
        checks_rows = self._needs_all_rows or self._required or self._columns or self._nested
        size = self.estimate_bytes(list(self.schema))
        # Where DuckDB reads the file itself, it also skips row groups itself.
        is_large = size > MIN_SKIPPING_BYTES and not self._engine.runtime.mount_parquet
        return not checks_rows and (is_large or size > self._engine.cache.budget)

    def select_parts(self, predicate: Predicate) -> Parts:
        assert isinstance(self._cells, SourceCells)
        renamed = [[bound._replace(column=self._file_names[bound.column]) for bound in bounds] for bounds in predicate]
        parts = self._cells.source.select_parts(renamed)
        size, kept = (self.estimate_bytes(list(self.schema), each) for each in (None, parts))
        # Rather than most of a file, all of it is cached, which serves the next filter too.
        return None if size <= self._engine.cache.budget and 2 * kept > size else parts

    def scan(self, columns: Sequence[str], parts: Parts = None) -> ScanResult:
        database = self._engine.database
        if not self._needs_all_rows and (scan := self._scan_unchanged(columns, parts)) is not None:
            return scan
        return SqlScan(
            lambda table: self._create_table(database, table, columns),
            lambda: self._streaming_query(database, columns),
            proof=lambda: (
                self._proof(database, columns) if self._can_stream(columns) and not self._first_ordinal else None
            ),
        )

    def _scan_unchanged(self, columns: Sequence[str], parts: Parts = None) -> ScanResult | None:
        """The scan of the underlying source, if no column needs converting or checking, as in most Parquet files."""
        needs_sql = self._required or any(
            name in self._nested or (name in self._columns and (name in columns or self._columns[name].is_chosen))
            for name in self.schema
        )
        if needs_sql or not isinstance(self._cells, SourceCells):
            return None
        self._engine.runtime.progress(f"Reading {self.name}")
        # Where bad files are skipped, all damage must be found, so the reader must decode every value.
        reader = self._cells if self._options.bad_files == "fail" else self._cells.source
        return reader.scan([self._file_names[name] for name in columns], parts)

    def _create_table(self, database: Database, table: str, columns: Sequence[str]) -> None:
        if self._first_ordinal:
            self._prove(database, columns, None)
            database.execute(
                f"CREATE TABLE {table} AS SELECT * EXCLUDE ({ORDINAL}) FROM ({self._select_new_rows(columns)})"
            )
        else:
            self._store_rows(database, table, columns)
            self._sum_for_total(database, table, columns)
        if self._options.cursor:
            self._height = rows_of(database.batches(f"SELECT count(*) FROM {table}"))[0][0]

    def _select_new_rows(self, columns: Sequence[str]) -> str:
        rows = self._select(columns, numbered=True)
        return f"FROM ({rows}) WHERE {ORDINAL} >= {self._first_ordinal}" if self._first_ordinal else rows

    def _sum_for_total(self, database: Database, table: str, columns: Sequence[str]) -> None:
        if totalled := [name for name in columns if name in self._total and dtypes.is_numeric(self.schema[name])]:
            sums = ", ".join(f"coalesce(fsum(CAST({self.sql_names[name]} AS DOUBLE)), 0)" for name in totalled)
            self._sums |= zip(totalled, rows_of(database.batches(f"SELECT {sums} FROM {table}"))[0], strict=True)

    def _store_rows(self, database: Database, table: str, columns: Sequence[str]) -> None:
        if (scan := self._scan_unchanged(columns)) is not None:
            create_table(database, table, self, columns, scan)
            return
        self._prove(database, columns, table)
        if isinstance(self._cells, SourceCells):
            self._engine.cache.forget(self._cells.source)

    def _can_stream(self, columns: Sequence[str]) -> bool:
        return not isinstance(self._cells, SourceCells) and len(column_groups(columns, self._value)) == 1

    def _streaming_query(self, database: Database, columns: Sequence[str]) -> str | None:
        if not self._can_stream(columns):
            return None
        if not set(columns) <= self._scanned:
            self._prove(database, columns, None)
        return self._select_new_rows(columns)

    def _rows(self, columns: Sequence[str], numbered: bool, part: Cells | None = None) -> str:
        return f"({(part or self._cells).query([self._file_names[name] for name in dict.fromkeys(columns)], numbered)})"

    def _value(self, name: str) -> str:
        return self._columns[name].value if name in self._columns else self._nested.get(name, self.sql_names[name])

    def _select(self, columns: Sequence[str], numbered: bool, part: Cells | None = None) -> str:
        items = [f"{self._value(name)} AS {self.sql_names[name]}" for name in columns] + [ORDINAL] * numbered
        kept = " AND ".join(f"NOT ({test})" for tests in self._failing.values() for test in tests) or "TRUE"
        return f"SELECT {', '.join(items)} FROM {self._rows([*columns, *self._failing], numbered, part)} WHERE {kept}"

    def _run_queries(self, database: Database, columns: Sequence[str], table: str | None, max_parts: int) -> None:
        """With no table, the values are computed and thrown away."""
        parts, counts = self._cells.parts(max_parts), ", ".join(f"count({self.sql_names[name]})" for name in columns)
        queries = [self._select(columns, False, part) for part in parts]
        try:
            database.run_in_parallel([rows if table else f"SELECT {counts} FROM ({rows})" for rows in queries], table)
        except DatabaseError as error:
            # An error that our own SQL raised is real. Any other may come from splitting the file inside a quoted
            # field, or from a worker that could not start, so the file is read again in one part.
            if len(parts) == 1 or "Invalid Input Error: lite:" in str(error):
                raise
            self._run_queries(database, columns, table, 1)

    def _prove(self, database: Database, columns: Sequence[str], table: str | None) -> None:
        proof = self._proof(database, columns)
        while True:
            try:
                proof.prepare()
                run = partial(self._run_queries, database, max_parts=database.max_parallel_queries)
                fill_by_groups(database, table, column_groups(columns, self._value), run)
                return proof.accept()
            except DatabaseError as error:
                if not proof.recover(error):
                    raise

    def _proof(self, database: Database, columns: Sequence[str]) -> Proof:
        has_mismatch = False

        def prepare() -> None:
            self._engine.runtime.progress(f"Reading {self.name}")
            self._check_rules(database, columns)
            if has_mismatch:
                self._collect_mismatches(database, [name for name in self.unproven if name in columns])

        def recover(error: DatabaseError) -> bool:
            nonlocal has_mismatch
            has_mismatch = has_mismatch or TYPE_MISMATCH in str(error)
            return TYPE_MISMATCH in str(error) or self._cells.recover(error)

        def accept() -> None:
            for name in self._columns.keys() & set(columns):
                self._accept(self._columns[name])
            self._scanned |= set(columns)

        return Proof(prepare, lambda: self._select(columns, numbered=True), recover, accept)

    def _check_rules(self, database: Database, columns: Sequence[str]) -> None:
        """Checks the user's chosen types and required columns in every row, whether or not the flow uses the column."""
        if self._infer_rows:
            inferred = [name for name in self._columns if self.is_inferred(name)]
            while unproven := [name for name in inferred if name in self.unproven]:
                self._collect_mismatches(database, unproven, self._infer_rows)
            for name in inferred:
                self._columns[name].freeze()
            self._infer_rows = None
        while unused := [name for name in self.unproven if self._columns[name].is_chosen and name not in columns]:
            self._collect_mismatches(database, unused)
        while self._required:
            name = self._required[0]
            value = trim_to_null(self._columns[name].text) if name in self._columns else self.sql_names[name]
            self._reject_rows(database, name, f"{value} IS NULL", partial(_is_required, name))
            self._required.pop(0)

    def _collect_mismatches(self, database: Database, names: Sequence[str], first_rows: int | None = None) -> None:
        for group in filter(None, column_groups(names, lambda name: self._columns[name].is_type_mismatch)):
            self._widen_for_mismatches(database, group, first_rows)

    def _widen_for_mismatches(self, database: Database, names: Sequence[str], first_rows: int | None) -> None:
        self._engine.runtime.progress(f"Checking the types in {self.name}")
        columns = [self._columns[name] for name in names]
        flagged = ", ".join(
            f"CASE WHEN {c.is_type_mismatch} THEN {c.trimmed_text} END AS s{i}, {c.may_equal_another} AS z{i}"
            for i, c in enumerate(columns)
        )
        examples = ", ".join(
            f"[min(s{i}), max(s{i}), arg_max(s{i}, strlen(s{i}))], bool_or(z{i})" for i in range(len(columns))
        )
        rows = self._rows(names, numbered=False) + (f" LIMIT {first_rows}" if first_rows else "")
        (results,) = rows_of(database.batches(f"SELECT {examples} FROM (SELECT {flagged} FROM {rows})"))
        for column, found, may_have_equal_pair in zip(columns, results[::2], results[1::2], strict=True):
            if found[0] is None:
                if may_have_equal_pair:
                    column.check_trailing_zeros(database, rows)
                self._accept(column)
            elif not column.revise_guess(database, list(dict.fromkeys(found))):
                if self._options.bad_rows == "null":
                    self._count_nulled(database, column, found[0])
                else:
                    self._reject_rows(database, column.name, column.is_type_mismatch, column.invalid_value_message)
                self._accept(column)
            if self.schema[column.name] != column.guess.dtype:
                self.schema[column.name] = column.guess.dtype
                self._engine.types_changed()

    def _accept(self, column: TypedColumn) -> None:
        if column.is_chosen and column.guess.candidates and not column.guess.is_decided:
            asked = ambiguity_notice(column.name, column.guess, column.values, outcome="needs a format")
            raise DataError(f"{self.name}: {asked.text}", choices=asked.choices)
        column.proven = True

    def _count_nulled(self, database: Database, column: TypedColumn, example: str) -> None:
        sql = f"SELECT count(*) FROM {self._rows([column.name], numbered=False)} WHERE {column.is_type_mismatch}"
        count = format_count(rows_of(database.batches(sql))[0][0], "cell")
        self._nulled[column.name] = Notice(
            f"{count} became null. For one, {column.invalid_value_message(example)}.", "warning"
        )

    def _reject_rows(self, database: Database, name: str, test: str, reason: Callable[[str], str]) -> None:
        """Fails on the first row that meets `test`, or rejects all such rows."""
        rejecting = self._options.bad_rows != "fail"
        text = display_text(self.sql_names[name], self._cells.schema[self._file_names[name]])
        sql = f"SELECT {ORDINAL}, {text} FROM {self._rows([name], numbered=True)} WHERE {test} ORDER BY {ORDINAL}"
        bad = dict(rows_of(database.batches(sql if rejecting else f"{sql} LIMIT 1")))
        for ordinal, location in self._cells.locate(bad).items() if bad else ():
            if not rejecting:
                message = f"{self.name}, {self._cells.row_word} {location.line}: {reason(bad[ordinal])}."
                raise DataError(message, choices=[REJECT_ROWS] if self._cells.detected else [])
            self._invalid_rows.setdefault(
                ordinal, Reject(self.name, location.line, reason(bad[ordinal]), location.text)
            )
        if bad:
            self._failing[name].append(test)
            self._add_raw_text(database, test)

    def _add_raw_text(self, database: Database, test: str) -> None:
        """A rejected row that has no text of its own is shown by its values, so that nothing of it is lost."""
        if all(reject.raw is not None for reject in self._invalid_rows.values()):
            return
        values = (
            f"coalesce({display_text(self.sql_names[n], self._cells.schema[s])}, '')"
            for n, s in self._file_names.items()
        )
        rows = self._rows(list(self.schema), numbered=True)
        sql = f"SELECT {ORDINAL}, concat_ws(chr(9), {', '.join(values)}) FROM {rows} WHERE {test}"
        for ordinal, raw in rows_of(database.batches(sql)):
            self._invalid_rows[ordinal] = self._invalid_rows[ordinal]._replace(raw=raw)


def _ordinal_after(engine: Engine, cells: Cells, rows: int) -> int:
    """Row numbers have gaps where empty rows were left out."""
    if not rows:
        return 0
    last = f"SELECT coalesce(max({ORDINAL}), -1) FROM (SELECT {ORDINAL} FROM {{}} LIMIT {rows})"
    return int(cells.select(engine, last.format, list(cells.schema)[:1])[0][0]) + 1


def _is_required(name: str, _: str) -> str:
    return f'column "{name}" is required, but empty'


def _is_about(path: tuple[str | int, ...], columns: Collection[str]) -> bool:
    return path[0] == "columns" and path[1] in columns
