"""How many rows a step has, and how long they took. Each is measured once."""

import time
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lite.api import session
from lite.engine.core import sources_of
from lite.plan.relations import Join, Plan, Query, walk

CHEAP_BYTES, _CHEAP_ROWS, _CHEAP_PAIRS = 30 << 20, 500_000, 2_000_000


class Measure(NamedTuple):
    rows: int
    seconds: float


_known: WeakKeyDictionary[Plan, Measure] = WeakKeyDictionary()
known = _known.get


def note(plan: Plan, rows: int, started: float) -> None:
    _known.setdefault(plan, Measure(rows, time.perf_counter() - started))


def height(plan: Plan, started: float) -> int:
    if plan not in _known:
        note(plan, session.engine().count(plan), started)
    return _known[plan].rows


def is_cheap(plan: Plan, inputs: list[Plan]) -> bool:
    """Whether it can be measured unasked. The worker does one thing at a time, so it must not take long."""
    counts = [measure.rows for each in inputs if (measure := known(each))]
    own = list(walk(plan, done=inputs, deep=True))
    if len(counts) < len(inputs) or sum(counts) > _CHEAP_ROWS or any(isinstance(step, Query) for step in own):
        return False
    if any(isinstance(step, Join) and not step.on for step in own) and prod(counts) * len(counts) > _CHEAP_PAIRS:
        return False
    return sum(source.bytes_of(list(source.schema)) for source in sources_of(plan)) < CHEAP_BYTES
