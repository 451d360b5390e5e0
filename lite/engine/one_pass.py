"""Proves the types of a text file that does not fit in the cache in the same pass that uses its rows.

No result may leave the engine before its types are proven, so such a file would be read twice. But if a plan groups the
file, or filters it down to what fits, the proving pass computes that step, and the cache keeps its result.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from lite.dtypes import Schema
from lite.engine.arrow import rows_of
from lite.engine.cache import SourceQuery
from lite.engine.query_plan import reads_every_row
from lite.engine.scan import Parts, Proof, Source, SqlScan, bytes_per_value
from lite.errors import LiteError
from lite.plan.relations import Filter, GroupBy, Plan, RowIndex, Scan, Select, WithColumns, walk
from lite.runtime.contracts import DatabaseError
from lite.sql.compiler import ORDINAL
from lite.sql.relation import Relation

if TYPE_CHECKING:
    from lite.engine.core import Engine

_SAMPLE_ROWS = 2_000
_CHECKED = "lite_checked"


class _NotProven(Exception):
    """The pass would stop, or has stopped, before the last row."""


class _Result(Source):
    is_repeatable = False

    def __init__(self, schema: Schema, height: int, create_table: Callable[["_Result", str], None]) -> None:
        super().__init__("The result", dict(schema))
        self.height = height
        self.create_table: Callable[[_Result, str], None] | None = create_table

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return self.height * sum(bytes_per_value(self.schema[name]) for name in columns)

    def annotate_error(self, error: LiteError) -> None:
        """The error belongs to the file, or to a step."""

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        # It is scanned once. It must then let go of its plan, which is its key in a weak dictionary.
        create_table, self.create_table = self.create_table, None
        assert create_table
        return SqlScan(lambda table: create_table(self, table))


class OnePass:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        # None stands for a step that was tried in vain.
        self._results: WeakKeyDictionary[Plan, _Result | None] = WeakKeyDictionary()

    def with_results(self, plan: Plan) -> Plan:
        """The same plan, reading the results that are still cached."""
        cache, scans = self._engine.cache, dict[Plan, Plan]()
        for step in walk(plan) if self._results else ():
            if (result := self._results.get(step)) and cache.is_cached(result, []):
                cache.rows(result, [])  # This keeps it from being evicted.
                scans[step] = Scan((), result)
        return _with_replaced(plan, scans) if scans else plan

    def prove(self, plan: Plan, source: Source, needed: Sequence[str]) -> bool:
        """Proves the needed columns by computing a step of the plan, where that saves a pass. Returns whether it tried."""
        engine = self._engine
        if not set(needed) & set(source.unproven) or source.estimate_bytes(needed) <= engine.cache.budget:
            return False
        steps = _reducing_steps(plan, source)
        if not steps or steps[-1] in self._results:
            return False
        scan = source.scan(needed)
        proof = scan.proof() if isinstance(scan, SqlScan) else None
        if not proof or set(engine.needs(steps[-1])[source]) != set(needed):
            return False
        self._results[steps[-1]] = None
        height = 0 if isinstance(steps[-1], GroupBy) else self._estimate_height(source, steps)
        try:
            while self._should_retry(steps[-1], source, needed, proof, height):
                pass
        except LiteError as error:
            source.annotate_error(error)
            raise
        return True

    def _estimate_height(self, source: Source, steps: Sequence[Plan]) -> int:
        engine = self._engine
        try:
            if (first := source.first_rows(_SAMPLE_ROWS)) is None:
                return 0
            kept = _with_replaced(steps[-1], {steps[0]: Scan((), first)})
            self._results[kept] = None
            return source.row_count(None) * engine.count(kept) // max(1, engine.count(Scan((), first)))
        except LiteError:  # The types of the first rows may not be those of the file.
            return 0

    def _should_retry(self, step: Plan, source: Source, columns: Sequence[str], proof: Proof, height: int) -> bool:
        engine = self._engine

        def create_table(result: _Result, table: str) -> None:
            def select(relation: Relation) -> str:
                items = (f"{relation.column(name).sql} AS {sql_name}" for name, sql_name in result.sql_names.items())
                return f"SELECT {', '.join(items)} FROM {relation.ordered}"

            rows = _checking_all(proof.query(), source, columns)
            sql = engine.statement(step, select, {source: rows})
            if not reads_every_row(engine.database, sql, rows.sql, _CHECKED):
                raise _NotProven
            engine.database.execute(f"CREATE TABLE {table} AS {sql}" + (f" LIMIT {limit}" if limit else ""))
            ((result.height,),) = rows_of(engine.database.batches(f"SELECT count(*) FROM {table}"))
            if result.height == limit:
                raise _NotProven

        try:
            proof.prepare()
            result = _Result(engine.bind(step).schema, height, create_table)
            # A grouping holds all its groups anyway, so only a filter's result is limited.
            row_bytes = sum(map(bytes_per_value, result.schema.values()))
            limit = None if isinstance(step, GroupBy) else 1 + engine.cache.budget // row_bytes
            if limit and height >= limit:
                return False
            engine.cache.rows(result, [])
        except DatabaseError as error:
            return proof.recover(error)  # If it is not about the file, two passes will meet it again.
        except _NotProven:
            return False
        proof.accept()
        self._results[step] = result
        return False


def _checking_all(query: str, source: Source, columns: Sequence[str]) -> SourceQuery:
    """The optimizer must not skip a check. So the columns are one volatile value, which it neither splits nor moves."""
    names = [source.sql_names[name] for name in columns]
    packed = f"SELECT struct_pack({', '.join(names)}, volatile := random()) AS {_CHECKED}, {ORDINAL} FROM ({query})"
    fields = ", ".join(f"{_CHECKED}.{name} AS {name}" for name in names)
    return SourceQuery(f"SELECT {fields}, {ORDINAL} FROM ({packed})", columns)


def _reducing_steps(plan: Plan, source: Source) -> list[Plan]:
    """The steps from the source's only scan to its first grouping, or to the last step before rows meet other rows."""
    readers: dict[Plan, list[Plan]] = {step: [] for step in walk(plan)}
    for step in readers:
        for each in step.inputs:
            readers[each].append(step)
    steps: list[Plan] = []
    following: list[Plan] = [step for step in readers if isinstance(step, Scan) and step.origin is source]
    while len(following) == 1 and isinstance(following[0], Scan | Select | WithColumns | Filter | RowIndex | GroupBy):
        steps += following
        if isinstance(steps[-1], GroupBy):
            return steps
        following = readers[steps[-1]]
    return steps if any(isinstance(step, Filter) for step in steps) else []


def _with_replaced(plan: Plan, replacements: Mapping[Plan, Plan]) -> Plan:
    new = dict(replacements)
    for step in walk(plan, done=replacements):
        if any(each in new for each in step.inputs):
            new[step] = replace(step, inputs=tuple(new.get(each, each) for each in step.inputs))
    return new.get(plan, plan)
