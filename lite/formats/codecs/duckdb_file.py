"""A table in a DuckDB file, which is attached only for as long as it is being read or written."""

import shutil
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO
from uuid import uuid4

from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import Parts, Source, SqlScan, bytes_per_value
from lite.errors import FileError
from lite.formats.cells import Cells, SourceCells
from lite.formats.codecs.databases import check_append, choose_table, must_create
from lite.formats.common import File, Written
from lite.formats.options import ReadOptions
from lite.formats.write_options import WriteOptions
from lite.plan.expressions import Alias, Cast, Col
from lite.plan.relations import Plan, Select
from lite.runtime.contracts import Database, DatabaseError, read_bytes
from lite.sql import user_query
from lite.sql.compiler import sql_name
from lite.sql.relation import Relation
from lite.sql.system_tables import refuse_system_tables
from lite.sql.table_names import table_names
from lite.sql.text import identifier, string

_BLOCK = 4096


@contextmanager
def _attach(database: Database, name: str, path: str, read_only: bool) -> Iterator[str]:
    alias = f"file{uuid4().hex}"
    try:
        # Naming the type keeps DuckDB from trying to load an extension.
        database.execute(f"ATTACH {string(path)} AS {alias} (TYPE duckdb{', READ_ONLY' * read_only})")
        try:
            yield alias
        finally:
            database.execute(f"DETACH {alias}")
    except DatabaseError as error:
        if not str(error).startswith(("IO Error", "Serialization Error", "INTERNAL Error")):
            raise
        cause = " ".join(str(error).replace(path, name).split())[:300]
        raise FileError(f"{name} is damaged, or is not a DuckDB database that we can open: {cause}") from None


def _check_not_truncated(file: File) -> None:
    """Refuse a truncated file, because DuckDB-Wasm would wait forever for a block past its end."""
    head = read_bytes(file.blob, 3 * _BLOCK).ljust(3 * _BLOCK, b"\0")
    _, _, _, blocks, block_size = max(struct.unpack_from("<5Q", head, _BLOCK * number + 8) for number in (1, 2))
    if file.blob.size < 3 * _BLOCK + blocks * (block_size or 1 << 18):
        raise FileError(f"{file.name} is damaged, or is not a DuckDB database: it is shorter than its header says.")


def _tables(database: Database, alias: str) -> dict[str, str]:
    """The SQL name of each table in the attached file, keyed by the name that the user writes."""
    sql = f"SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = '{alias}' ORDER BY ALL"
    return {
        name if schema == "main" else f"{schema}.{name}": f"{alias}.{identifier(schema)}.{identifier(name)}"
        for schema, name in rows_of(database.batches(sql))
    }


class _DuckDbSource(Source):
    def __init__(self, engine: Engine, file: File, options: ReadOptions) -> None:
        self._file, self._query = file, options.query
        _check_not_truncated(file)
        self._database = engine.database
        self._path = engine.database.mount(file.blob)
        with _attach(engine.database, file.name, self._path, read_only=True) as alias:
            self.tables = list(_tables(engine.database, alias))
            self.table = "" if options.query else choose_table(file.name, self.tables, options.table)
            results = engine.describe(self._select(engine.database, alias, "*"))
        self._conversions = [
            user_query.convert_result_column(sql_name(index), result) for index, result in enumerate(results)
        ]
        super().__init__(
            file.name, {result.name: dtype for result, (_, dtype) in zip(results, self._conversions, strict=True)}
        )

    def _select(self, database: Database, alias: str, items: str, names: str = "") -> str:
        tables = _tables(database, alias)
        if self.table:
            return f"SELECT {items} FROM {tables[self.table]} {names}"
        inputs = {name: f"FROM {table}" for name, table in tables.items()}
        refuse_system_tables(self._query, tables)
        return user_query.query_over_inputs(inputs, items, self._qualify_tables(tables), names)

    def _qualify_tables(self, tables: dict[str, str]) -> str:
        """The query, with each name that has a schema pointed at the attached file."""
        query, catalog = self._query, PurePosixPath(self._file.name).stem.lower()
        by_name = {name.lower(): table for name, table in tables.items()}
        for found in reversed([each for each in table_names(query) if len(each.parts) > 1]):
            name = ".".join(found.parts).lower()
            candidates = (each.removeprefix("main.") for each in (name, name.removeprefix(f"{catalog}.")))
            if table := next(filter(None, map(by_name.get, candidates)), None):
                query = query[: found.start] + table + query[found.end :]
        return query

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        widths = {name: bytes_per_value(dtype) for name, dtype in self.schema.items()}
        return 4 * self._file.blob.size * sum(widths[name] for name in columns) // sum(widths.values())

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        return SqlScan(lambda table: self._create_table(self._database, table, columns))

    def _create_table(self, database: Database, table: str, columns: Sequence[str]) -> None:
        conversions = dict(zip(self.schema, self._conversions, strict=True))
        items = ", ".join(f"{conversions[name][0]} AS {self.sql_names[name]}" for name in columns)
        with _attach(database, self.name, self._path, read_only=True) as alias:
            names = f"q({', '.join(self.sql_names.values())})"
            database.execute(f"CREATE TABLE {table} AS {self._select(database, alias, items, names)}")


def read_duckdb(engine: Engine, file: File, options: ReadOptions) -> Cells:
    with engine.working():
        source = _DuckDbSource(engine, file, options)
    cells = SourceCells(engine, source)
    cells.detected, cells.suggestions = {"table": source.table}, {"table": source.tables}
    return cells


def _empty_database() -> bytes:
    """DuckDB-Wasm cannot create a file, so it is handed the three header blocks of an empty one."""

    def block(content: bytes) -> bytes:
        padded, checksum = content.ljust(_BLOCK - 8, b"\0"), 5381
        for (word,) in struct.iter_unpack("<Q", padded):
            checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
        return struct.pack("<Q", checksum) + padded

    # Storage version 64; then no iteration, metadata, free list or blocks, and the usual block and vector sizes.
    return block(b"DUCK" + struct.pack("<Q", 64)) + 2 * block(struct.pack("<7q", 0, -1, -1, 0, 1 << 18, 2048, 1))


def write_duckdb(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions, before: File | None) -> Written:
    database = engine.database
    if before:
        _check_not_truncated(before)
    draft = database.draft(before.blob if before else engine.runtime.blob_of(_empty_database()))
    with (
        engine.working(),
        _attach(database, before.name if before else "The file", draft.path, read_only=False) as alias,
    ):
        existing = {name.lower(): table for name, table in _tables(database, alias).items()}.get(options.table.lower())
        table = existing or f"{alias}.main.{identifier(options.table)}"
        if must_create(options, exists=existing is not None):
            statement = f"CREATE OR REPLACE TABLE {table} AS"
        else:
            results = engine.describe(f"SELECT * FROM {table}")
            types = {result.name: user_query.convert_result_column("", result)[1] for result in results}
            given = list(engine.bind(plan).columns)
            pairs = zip(given, check_append(options.table, given, types), strict=True)
            plan = Select(
                (plan,),
                tuple(
                    Alias(Cast(Col(name), types[table_column], "implicit"), table_column)
                    for name, table_column in pairs
                ),
            )
            statement = f"INSERT INTO {table} BY NAME"

        def rows(relation: Relation) -> str:
            sql_names = {name: column.sql for name, column in relation.columns.items()}
            return f"SELECT {user_query.input_select_list(options.table, relation.schema, sql_names, zones=True)} FROM {relation.ordered}"

        engine.execute(statement, plan, rows)
        database.execute(f"CHECKPOINT {alias}")
    with draft.finish().open() as finished:
        shutil.copyfileobj(finished, file, 1 << 22)
    return Written(engine.count(plan))
