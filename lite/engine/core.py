"""The engine: from a plan to batches of rows."""

import re
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, starmap
from typing import Any, Protocol, TypeVar, cast
from weakref import WeakKeyDictionary, WeakSet

from arro3.core import RecordBatch

from lite.dtypes import DataType, Schema, plain_type
from lite.engine.arrow import dtype_of, rows_of, with_user_schema
from lite.engine.cache import SourceQuery, TableCache
from lite.engine.failures import explain
from lite.engine.one_pass import OnePass
from lite.engine.predicate_pushdown import predicate_for
from lite.engine.projection_pushdown import needed_columns, placeholder_table
from lite.engine.scan import Parts, Source
from lite.errors import LiteError, OutOfMemoryError
from lite.plan.expressions import Call
from lite.plan.relations import (
    Distinct,
    GroupBy,
    Guarded,
    Join,
    Plan,
    Scan,
    Select,
    Slice,
    first_origins,
    origins,
    walk,
)
from lite.runtime.contracts import DatabaseError, Runtime
from lite.runtime.patches.arro3 import fields_of
from lite.sql.casts import widen
from lite.sql.compiler import NOT_LOADED, Compiler
from lite.sql.relation import Relation
from lite.sql.text import FAILURE_MARK
from lite.sql.user_query import ResultColumn

T = TypeVar("T")
# Writes the SELECT to run over a bound plan.
SelectBuilder = Callable[[Relation], str]
_Needs = Mapping[Source, Sequence[str]]
_MAX_REMEMBERED = 256
_IS_NO_READ_ERROR = re.compile(f"{FAILURE_MARK}|^(Binder|Parser|Catalog|Permission) Error")

# These come with the time zone extension, which the browser lacks.
_TODAY_MACROS = [
    f"CREATE MACRO {name}() AS CAST(CAST(now() AS TIMESTAMP) AS DATE)" for name in ('"current_date"', "today")
]


def all_rows(relation: Relation) -> str:
    # An Enum leaves as text, since DuckDB-Wasm sends its batches without their dictionaries.
    items = (widen(each.sql, each.dtype, plain_type(each.dtype)) for each in relation.columns.values())
    return f"SELECT {', '.join(items)} FROM {relation.ordered}"


def select_as(sql_names: Mapping[str, str]) -> SelectBuilder:
    """Selects these columns, each under the given SQL name."""

    def select_of(relation: Relation) -> str:
        items = ", ".join(f"{relation.column(name).sql} AS {sql_name}" for name, sql_name in sql_names.items())
        return f"SELECT {items} FROM {relation.ordered}"

    return select_of


def sources_of(plan: Plan) -> list[Source]:
    return cast(list[Source], origins(plan))


def sources_read(plan: Plan, done: Container[Plan] = ()) -> list[Source]:
    """The files and tables that a plan reads, including those that feed a step that is computed once."""
    return cast(list[Source], first_origins(plan, done))


class FastReader(Protocol):
    """Has DuckDB read a file within a query, although a slower reader can read more files and explain their damage."""

    def give_up_if_failing(self) -> bool:
        """Called after a query has failed. Returns whether later scans will use the slower reader."""


class Engine:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.database = runtime.database
        self.cache = TableCache(runtime.database, runtime.cache_bytes)
        self.describe = lru_cache(maxsize=256)(self._describe_query)
        self.fast_readers: WeakSet[FastReader] = WeakSet()
        self._dtypes: dict[str, DataType] = {}
        self._compiler = Compiler(self.describe)
        self._one_pass = OnePass(self)
        self._known_needs: WeakKeyDictionary[Plan, _Needs] = WeakKeyDictionary()
        self._remembered: dict[Hashable, Any] = {}
        self._used_recently: set[Hashable] = set()
        self._lookups: list[Plan] | None = None
        self._empty_file = runtime.blob_of(b"\n")
        self._empty_path = self.database.mount(self._empty_file)
        for statement in _TODAY_MACROS:
            self.database.execute(statement)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """Memoizes `make`. The same key gives the same source object, and with it the same cached table."""
        value: T = self._remembered.pop(key) if key in self._remembered else make()
        self._remembered[key] = value
        self._used_recently.add(key)
        if len(self._remembered) > _MAX_REMEMBERED:
            del self._remembered[oldest := next(iter(self._remembered))]
            self._used_recently.discard(oldest)
        return value

    def forget_unused(self) -> None:
        """Frees what was not asked for since the last call, such as the sources of a replaced file."""
        self._remembered = {key: value for key, value in self._remembered.items() if key in self._used_recently}
        self._used_recently = set()
        self.cache.drop_unreachable()

    def types_changed(self) -> None:
        self._known_needs.clear()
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
            # An inferred type may be wrong, so types are proven before they make a plan fail or choose its columns.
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

    def read(self, plan: Plan, select_of: SelectBuilder) -> Iterator[RecordBatch]:
        """Runs the SELECT that `select_of` writes over the plan's result. It is called again if a type widens."""

        def start(sql: str) -> Iterator[RecordBatch]:
            batches = self.database.batches(sql)
            return chain([next(batches)], batches)

        with self.working():
            batches = self._run_with_retries(start, plan, select_of)
            try:
                yield from batches
            except DatabaseError as error:
                # It is too late to start again, but the slower reader can still say what is wrong.
                if self._fall_back(error):
                    self._prepare(plan, select_of)
                raise

    def _fall_back(self, error: DatabaseError) -> bool:
        if _IS_NO_READ_ERROR.search(str(error)):
            return False
        readers, self.fast_readers = self.fast_readers, WeakSet()
        return any([reader.give_up_if_failing() for reader in readers])  # noqa: C419 - Each one must be asked.

    def _run_with_retries(
        self,
        run: Callable[[str], T],
        plan: Plan,
        select_of: SelectBuilder,
        all_columns: bool = False,
        materialized: Container[Plan] = (),
    ) -> T:
        try:
            return run(self._prepare(plan, select_of, all_columns, materialized=materialized)[1])
        except DatabaseError as error:
            # Projection pushdown left out a column that the statement reads after all.
            if NOT_LOADED in str(error) and not all_columns:
                return self._run_with_retries(run, plan, select_of, True, materialized)
            # A join and the sort that it feeds may each fit in memory by spilling to disk, but not both at once.
            blocking_steps = {step for step in walk(plan) if isinstance(step, Join | GroupBy | Distinct)}
            if "Out of Memory Error" in str(error) and blocking_steps and not materialized and error.source is None:
                return self._run_with_retries(run, plan, select_of, all_columns, blocking_steps)
            if self._fall_back(error):
                return self._run_with_retries(run, plan, select_of, all_columns, materialized)
            raise

    def rows(self, plan: Plan, select_of: SelectBuilder) -> list[tuple[Any, ...]]:
        return rows_of(self.read(plan, select_of))

    @contextmanager
    def recording_lookups(self, lookups: list[Plan] | None) -> Iterator[None]:
        """Adds to `lookups` each plan whose rows Python asks for. A step that does so may differ for other rows."""
        before, self._lookups = self._lookups, lookups
        try:
            yield
        finally:
            self._lookups = before

    def batches(self, plan: Plan) -> Iterator[RecordBatch]:
        if self._lookups is not None:
            self._lookups.append(plan)
        batches = self.read(plan, all_rows)
        first = next(batches)  # The types are proven only once the query has started.
        yield from with_user_schema(self.bind(plan).schema, chain([first], batches))

    def execute(self, statement: str, plan: Plan, select_of: SelectBuilder, all_columns: bool = True) -> None:
        """Runs a statement, such as an INSERT, that takes the plan's rows."""
        with self.working():
            self._run_with_retries(
                lambda sql: self.database.execute(f"{statement} {sql}"), plan, select_of, all_columns
            )

    def count(self, plan: Plan) -> int:
        if self._lookups is not None:
            self._lookups.append(Select((plan,), (Call("len"),)))
        if isinstance(plan, Scan) and (height := sources_of(plan)[0].proven_height) is not None:
            return height
        return int(self.rows(plan, lambda relation: f"SELECT count(*) FROM {relation.name}")[0][0])

    def check(self, plan: Plan) -> int:
        """Computes every value, so that any error is raised, and counts the rows."""

        def counts(relation: Relation) -> str:
            values = ", ".join(f"count({column.sql})" for column in relation.columns.values())
            return f"SELECT count(*), {values} FROM {relation.name}"

        return int(self.rows(plan, counts)[0][0])

    def _prepare(
        self,
        plan: Plan,
        select_of: SelectBuilder,
        all_columns: bool = False,
        guarded: bool = True,
        materialized: Container[Plan] = (),
    ) -> tuple[Relation, str]:
        """Scans the needed columns and parts of each source, and returns the statement that reads the results."""
        for step in walk(plan):
            if guarded and isinstance(step, Guarded):
                with self.recording_lookups(None):
                    step.guard()
        while True:
            plan = plan if materialized else self._one_pass.with_results(plan)
            sources, relation = sources_of(plan), self.bind(plan)
            compiler = self._compiler
            statement = partial(_statement, compiler, plan, select_of(relation), materialized)
            needs: _Needs = {source: list(source.schema) for source in sources}
            if not all_columns and not all(self.cache.is_cached(source, source.schema) for source in sources):
                needs = self._cached_needs(plan) or needed_columns(self.database, self._empty_path, sources, statement)
                if select_of is all_rows:
                    self._known_needs[plan] = needs
            if not materialized and any(self._one_pass.prove(plan, source, needs[source]) for source in sources):
                continue
            parts = {source: self._select_parts(source, needs[source], sources, statement) for source in sources}
            # Computing a cached step can load more columns of another source, which replaces that source's table.
            again = (
                [] if all(each.is_repeatable for each in sources) else [each for each in sources if each.is_repeatable]
            )
            rows = {source: self.cache.rows(source, needs[source], parts[source]) for source in [*sources, *again]}
            # Loading may have widened a type, and then the plan is bound again.
            if compiler is self._compiler:
                return relation, statement(rows)

    def _cached_needs(self, plan: Plan) -> _Needs | None:
        """A window of a result needs no more than all of it. If that is cached, DuckDB need not plan the query twice."""
        while plan not in self._known_needs and isinstance(plan, Slice | Select):
            (plan,) = plan.inputs
        needs = self._known_needs.get(plan)
        return needs if needs and all(starmap(self.cache.is_cached, needs.items())) else None

    def statement(self, plan: Plan, select_of: SelectBuilder, rows: Mapping[Source, SourceQuery]) -> str:
        """The SQL of a plan over the given rows of its sources."""
        select = select_of(self.bind(plan))
        return _statement(self._compiler, plan, select, (), rows)

    def needs(self, plan: Plan) -> _Needs:
        """The columns of its sources that all of a plan's columns depend on."""
        statement = partial(self.statement, plan, all_rows)
        return needed_columns(self.database, self._empty_path, sources_of(plan), statement)

    def _select_parts(
        self,
        source: Source,
        needed: Sequence[str],
        sources: Sequence[Source],
        statement: Callable[[Mapping[Source, SourceQuery]], str],
    ) -> Parts:
        if not source.can_skip_parts or self.cache.is_cached(source, needed):
            return None
        others = {other: placeholder_table(self._empty_path, other, number) for number, other in enumerate(sources)}
        return source.select_parts(
            predicate_for(self.database, source, lambda rows: statement(others | {source: rows}))
        )

    def _describe_query(self, sql: str) -> list[ResultColumn]:
        try:
            described = rows_of(self.database.batches(f"DESCRIBE {sql}"))
            # Only a query's result shows a type's Arrow form. That doubles the time, so each type is looked up once.
            if any(declared not in self._dtypes for _, declared, *_ in described):
                (*_, empty) = self.database.batches(f"{sql} LIMIT 0")
                for row, field in zip(described, fields_of(empty.schema), strict=True):
                    self._dtypes[row[1]] = dtype_of(field)
        except DatabaseError as error:
            raise explain(error) from None
        return [ResultColumn(name, declared, self._dtypes[declared]) for name, declared, *_ in described]

    @contextmanager
    def working(self) -> Iterator[None]:
        """Within this block, cached tables are not evicted, and DuckDB's errors are translated for the user."""
        try:
            with self.cache.in_use():
                yield
        except DatabaseError as error:
            explained = explain(error)
            explained.source = error.source
            if isinstance(explained, OutOfMemoryError):
                self.cache.clear()
            raise explained from None


def _statement(
    compiler: Compiler, plan: Plan, select: str, materialized: Container[Plan], rows: Mapping[Source, SourceQuery]
) -> str:
    return compiler.statement(
        plan, select, {source: (each.sql, each.columns) for source, each in rows.items()}, apart=materialized
    )
