"""How many rows each plan has, and how long they took to compute. The canvas shows both."""

import time
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lite.engine.core import Engine, sources_of
from lite.plan.relations import Join, Plan, Query, walk

CHEAP_BYTES, _CHEAP_ROWS, _CHEAP_PAIRS = 30 << 20, 500_000, 2_000_000


class Measure(NamedTuple):
    rows: int
    seconds: float


class Measures:
    """Each plan is measured once. Wherever it appears, `started` is a reading of `time.perf_counter`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._by_plan: WeakKeyDictionary[Plan, Measure] = WeakKeyDictionary()

    def get(self, plan: Plan) -> Measure | None:
        return self._by_plan.get(plan)

    def record(self, plan: Plan, rows: int, started: float) -> None:
        self._by_plan.setdefault(plan, Measure(rows, time.perf_counter() - started))

    def height(self, plan: Plan, started: float) -> int:
        if plan not in self._by_plan:
            self.record(plan, self._engine.count(plan), started)
        return self._by_plan[plan].rows

    def is_cheap(self, plan: Plan, inputs: list[Plan]) -> bool:
        """Whether it is quick enough to measure in the background, during which the worker can do nothing else."""
        counts = [measure.rows for each in inputs if (measure := self.get(each))]
        own = list(walk(plan, done=inputs, deep=True))
        if len(counts) < len(inputs) or sum(counts) > _CHEAP_ROWS or any(isinstance(step, Query) for step in own):
            return False
        if any(isinstance(step, Join) and not step.on for step in own) and prod(counts) * len(counts) > _CHEAP_PAIRS:
            return False
        return sum(source.estimate_bytes(list(source.schema)) for source in sources_of(plan)) < CHEAP_BYTES
