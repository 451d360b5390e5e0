"""Finds the pairs of similar texts, a batch of left texts at a time, and reports its progress."""

import time
from collections.abc import Sequence
from typing import Any

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite.dtypes import Int64, String, UInt64
from lite.engine.arrow import rows_of
from lite.engine.computed_once import ComputedOnce
from lite.engine.core import Engine
from lite.engine.scan import MemorySource
from lite.engine.temp_table import TempTable
from lite.plan.relations import Plan, Scan
from lite.sql.functions.similarity import similarity
from lite.sql.similar_texts import Lookup, lookups, with_masks
from lite.sql.terms import Term

_ACTIVITY = "Comparing texts"
# The first batch is this many pairs before narrowing. Later ones are sized to take about this long.
_FIRST_PAIRS, _BATCH_SECONDS = 200_000, 0.7


class _SimilarPairs(ComputedOnce):
    """Has the rows of `all_pairs`, a plan that compares every pair, but computes them from far fewer."""

    def __init__(self, engine: Engine, all_pairs: Plan, texts: Sequence[Plan], method: str, minimum: float) -> None:
        super().__init__(engine, all_pairs)
        self._texts, self._method, self._minimum = texts, method, minimum

    def _create_table(self, table: str, columns: Sequence[str]) -> None:
        engine = self._engine
        left, right = (self._with_masks(TempTable.of_plan(engine, plan)) for plan in self._texts)
        self._is_proven = True
        engine.runtime.progress(_ACTIVITY, 0)
        left_counts, right_counts = self._count_by_length(left), self._count_by_length(right)
        wanted = [each for length in left_counts for each in lookups(self._method, self._minimum, length, right_counts)]
        places, segments = self._segment_tables(wanted, right)
        score, _ = similarity(Term("a.c1", String), Term("b.c1", String), self._method)

        engine.database.execute(f"CREATE TABLE {table} (c0 VARCHAR, c1 VARCHAR, c2 DOUBLE)")
        done, total = 0, sum(left_counts.values())
        size = 1 + _FIRST_PAIRS // max(1, sum(right_counts.values()))
        while done < total:
            started = time.perf_counter()
            engine.database.execute(f"""
                INSERT INTO {table}
                WITH batch AS MATERIALIZED (FROM {left.table} WHERE c0 >= {done} AND c0 < {done + size}),
                sought AS MATERIALIZED (
                    SELECT a.c0 AS id, a.c3 AS mask, p.c3 AS max_bits, hash(p.c4, substr(a.c1, p.c1 + 1, p.c2)) AS part
                    FROM batch a JOIN {places.table} p ON a.c2 = p.c0),
                candidates AS MATERIALIZED (
                    SELECT DISTINCT id, s.c0 AS other FROM sought JOIN {segments.table} s ON part = s.c2
                    WHERE bit_count(xor(mask, s.c1)) <= max_bits)
                SELECT a.c1, b.c1, {score} AS score
                FROM candidates JOIN batch a ON id = a.c0 JOIN {right.table} b ON other = b.c0
                WHERE score >= {self._minimum!r}::DOUBLE ORDER BY id, other""")
            done = min(total, done + size)
            engine.runtime.progress(_ACTIVITY, done / total)
            size = 1 + int(size * _BATCH_SECONDS / max(time.perf_counter() - started, _BATCH_SECONDS / 4))

    def _with_masks(self, texts: TempTable) -> TempTable:
        schema = {"id": Int64, "text": String, "length": Int64, "mask": Int64}
        query = with_masks(f"(SELECT rowid AS id, c0 AS text FROM {texts.table})")
        return TempTable.of_query(self._engine, schema, query)

    def _count_by_length(self, texts: TempTable) -> dict[int, int]:
        return dict(rows_of(self._engine.database.batches(f"SELECT c2, count(*) FROM {texts.table} GROUP BY c2")))

    def _segment_tables(self, wanted: Sequence[Lookup], right: TempTable) -> tuple[TempTable, TempTable]:
        """Where to look in the left texts, and the segments of the right ones. Equal hashes only add candidates."""
        numbers = {segment: number for number, segment in enumerate({each.segment: None for each in wanted})}
        places = self._table_of(
            ["length", "start", "size", "max_bits", "segment"],
            [(each.length, each.start, each.segment.size, each.max_bits, numbers[each.segment]) for each in wanted],
        )
        cuts = self._table_of(["length", "start", "size", "segment"], [(*each, at) for each, at in numbers.items()])
        query = f"""
            SELECT b.c0, b.c3, hash(p.c3, substr(b.c1, p.c1 + 1, p.c2))
            FROM {right.table} b JOIN {cuts.table} p ON b.c2 = p.c0"""
        return places, TempTable.of_query(self._engine, {"id": Int64, "mask": Int64, "part": UInt64}, query)

    def _table_of(self, names: Sequence[str], rows: Sequence[Sequence[int]]) -> TempTable:
        arrays: dict[str, Any] = {
            name: Array([row[at] for row in rows], ArrowType.int64()) for at, name in enumerate(names)
        }
        source = MemorySource(
            "Segments", dict.fromkeys(names, Int64), [RecordBatch.from_pydict(arrays)] if rows else []
        )
        return TempTable.of_source(self._engine, source)


def similar_pairs(engine: Engine, all_pairs: Plan, texts: Sequence[Plan], method: str, minimum: float) -> Plan:
    """`texts` has one column of distinct texts for each side. `all_pairs` has both texts and their score.

    Exported SQL is written from `all_pairs`.
    """
    return Scan((), _SimilarPairs(engine, all_pairs, texts, method, minimum), computed_from=all_pairs)
