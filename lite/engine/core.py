"""The engine: from a plan to batches of rows."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar, cast

from arro3.core import RecordBatch

from lite.dtypes import DataType, Schema
from lite.engine.arrow import dtype_of, restored, rows_of
from lite.engine.cache import Rows, TableCache
from lite.engine.failures import explain
from lite.engine.predicate_pushdown import predicate_for
from lite.engine.projection_pushdown import needed_columns, placeholder_table
from lite.engine.source import Parts, Source
from lite.errors import LiteError, OutOfMemoryError
from lite.plan.relations import Distinct, GroupBy, Guarded, Join, Plan, first_origins, origins, walk
from lite.runtime.contracts import DatabaseError, Runtime
from lite.runtime.patches.arro3 import fields_of
from lite.sql.compiler import NOT_LOADED, Compiler
from lite.sql.relation import Relation
from lite.sql.user_query import ResultColumn

T = TypeVar("T")
Reading = Callable[[Relation], str]
_MOST_REMEMBERED = 256

# These come with the time zone extension, which the browser lacks.
_TODAY = [f"CREATE MACRO {name}() AS CAST(CAST(now() AS TIMESTAMP) AS DATE)" for name in ('"current_date"', "today")]


def all_rows(relation: Relation) -> str:
    return f"SELECT {', '.join(column.sql for column in relation.columns.values())} FROM {relation.ordered}"


def rows_as(held: Mapping[str, str]) -> Reading:
    """These columns, each under its name in a table."""

    def reading(relation: Relation) -> str:
        items = ", ".join(f"{relation.column(name).sql} AS {own}" for name, own in held.items())
        return f"SELECT {items} FROM {relation.ordered}"

    return reading


def sources_of(plan: Plan) -> list[Source]:
    return cast(list[Source], origins(plan))


def sources_read(plan: Plan, done: Container[Plan] = ()) -> list[Source]:
    """The files and tables, even behind a step that is computed once."""
    return cast(list[Source], first_origins(plan, done))


class Engine:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.database = runtime.database
        self.cache = TableCache(runtime.database, runtime.cache_bytes)
        self.describe = lru_cache(maxsize=256)(self._describe_query)
        self._dtypes: dict[str, DataType] = {}
        self._compiler = Compiler(self.describe)
        self._remembered: dict[Hashable, Any] = {}
        self._used_lately: set[Hashable] = set()
        self._empty_file = runtime.blob_of(b"\n")
        self._empty_path = self.database.mount(self._empty_file)
        for statement in _TODAY:
            self.database.execute(statement)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """The same key gives the same source, and with it the same cached table."""
        value: T = self._remembered.pop(key) if key in self._remembered else make()
        self._remembered[key] = value
        self._used_lately.add(key)
        if len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[oldest := next(iter(self._remembered))]
            self._used_lately.discard(oldest)
        return value

    def forget_unused(self) -> None:
        """Frees what was not asked for since the last call, such as all that was made from a replaced file."""
        self._remembered = {key: value for key, value in self._remembered.items() if key in self._used_lately}
        self._used_lately = set()
        self.cache.drop_unreachable()

    def types_changed(self) -> None:
        self._compiler = Compiler(self.describe)

    def bind(self, plan: Plan) -> Relation:
        """The plan's columns. Their types are provisional while a source has unproven ones."""
        if (known := self._compiler.known(plan)) and not known.by_type:
            return known
        with self.working():
            try:
                if not (relation := self._compiler.bind(plan)).by_type:
                    return relation
            except LiteError as error:
                if not error.by_type:
                    raise
            # A guess may be wrong, so only proven types can refuse a plan or choose its columns.
            for source in sources_of(plan):
                if source.unproven:
                    self.cache.rows(source, source.unproven)
            return self._compiler.bind(plan)

    def schema(self, plan: Plan) -> Schema:
        """The plan's columns, with their types proven."""
        if not any(source.unproven for source in sources_of(plan)):
            return self.bind(plan).schema
        with self.working():
            return self._prepare(plan, all_rows, guarded=False)[0].schema

    def read(self, plan: Plan, reading: Reading) -> Iterator[RecordBatch]:
        """Run the SELECT that `reading` writes over the plan's result. It may be asked more than once."""

        def start(sql: str) -> Iterator[RecordBatch]:
            batches = self.database.batches(sql)
            return chain([next(batches)], batches)

        with self.working():
            yield from self._attempted(start, plan, reading)

    def _attempted(
        self,
        run: Callable[[str], T],
        plan: Plan,
        reading: Reading,
        everything: bool = False,
        apart: Container[Plan] = (),
    ) -> T:
        try:
            return run(self._prepare(plan, reading, everything, apart=apart)[1])
        except DatabaseError as error:
            if NOT_LOADED in str(error) and not everything:
                return self._attempted(run, plan, reading, True, apart)
            # A join and the sort that it feeds may each fit, with the disk's help, but not both at once.
            holders = {step for step in walk(plan) if isinstance(step, Join | GroupBy | Distinct)}
            if "Out of Memory Error" in str(error) and holders and not apart and error.source is None:
                return self._attempted(run, plan, reading, everything, holders)
            raise

    def rows(self, plan: Plan, reading: Reading) -> list[tuple[Any, ...]]:
        return rows_of(self.read(plan, reading))

    def batches(self, plan: Plan) -> Iterator[RecordBatch]:
        held = self.read(plan, all_rows)
        first = next(held)  # by now the types are proven
        yield from restored(self.bind(plan).schema, chain([first], held))

    def execute(self, statement: str, plan: Plan, reading: Reading, everything: bool = True) -> None:
        """Run a statement, such as an INSERT, that takes the plan's rows."""
        with self.working():
            self._attempted(lambda sql: self.database.execute(f"{statement} {sql}"), plan, reading, everything)

    def count(self, plan: Plan) -> int:
        return int(self.rows(plan, lambda relation: f"SELECT count(*) FROM {relation.name}")[0][0])

    def check(self, plan: Plan) -> int:
        """Compute every value, so that any failure shows, and count the rows."""

        def counts(relation: Relation) -> str:
            values = ", ".join(f"count({column.sql})" for column in relation.columns.values())
            return f"SELECT count(*), {values} FROM {relation.name}"

        return int(self.rows(plan, counts)[0][0])

    def _prepare(
        self, plan: Plan, reading: Reading, everything: bool = False, guarded: bool = True, apart: Container[Plan] = ()
    ) -> tuple[Relation, str]:
        for step in walk(plan):
            if guarded and isinstance(step, Guarded):
                step.guard()
        sources = sources_of(plan)
        while True:
            relation = self.bind(plan)
            compiler = self._compiler
            statement = partial(_statement, compiler, plan, reading(relation), apart)
            needs: Mapping[Source, Sequence[str]] = {source: list(source.schema) for source in sources}
            if not everything and not all(self.cache.holds(source, source.schema) for source in sources):
                needs = needed_columns(self.database, self._empty_path, sources, statement)
            parts = {source: self._select_parts(source, needs[source], sources, statement) for source in sources}
            rows = {source: self.cache.rows(source, needs[source], parts[source]) for source in sources}
            # Loading may have widened a type, and then the plan is bound anew.
            if compiler is self._compiler:
                return relation, statement(rows)

    def _select_parts(
        self,
        source: Source,
        needed: Sequence[str],
        sources: Sequence[Source],
        statement: Callable[[Mapping[Source, Rows]], str],
    ) -> Parts:
        if not source.can_skip_parts or self.cache.holds(source, needed):
            return None
        others = {other: placeholder_table(self._empty_path, other, number) for number, other in enumerate(sources)}
        return source.select_parts(
            predicate_for(self.database, source, lambda rows: statement(others | {source: rows}))
        )

    def _describe_query(self, sql: str) -> list[ResultColumn]:
        try:
            described = rows_of(self.database.batches(f"DESCRIBE {sql}"))
            # Only a result tells what a type is in Arrow. Asking takes as long again, so each is asked for once.
            if any(declared not in self._dtypes for _, declared, *_ in described):
                (*_, empty) = self.database.batches(f"{sql} LIMIT 0")
                for row, field in zip(described, fields_of(empty.schema), strict=True):
                    self._dtypes[row[1]] = dtype_of(field)
        except DatabaseError as error:
            raise explain(error) from None
        return [ResultColumn(name, declared, self._dtypes[declared]) for name, declared, *_ in described]

    @contextmanager
    def working(self) -> Iterator[None]:
        """Within it, cached tables stay, and DuckDB's errors become ours."""
        try:
            with self.cache.in_use():
                yield
        except DatabaseError as error:
            explained = explain(error)
            explained.source = error.source
            if isinstance(explained, OutOfMemoryError):
                self.cache.clear()
            raise explained from None


def _statement(compiler: Compiler, plan: Plan, select: str, apart: Container[Plan], rows: Mapping[Source, Rows]) -> str:
    return compiler.statement(
        plan, select, {source: (each.sql, each.columns) for source, each in rows.items()}, apart=apart
    )
