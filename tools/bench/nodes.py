"""Each node beside hand-written SQL, in one DuckDB."""

import json
from collections.abc import Collection, Sequence
from statistics import median

from lite.nodes import NODES
from tools.bench.node_cases import CASES, SUBFLOW, SUBFLOW_PATH, UNTIMED, Case, tables
from tools.bench.stage import Stage, Worker

_GOAL = 1.5
# A quick case is repeated until it has run for the minimum. A slow one stops early once it has run for the maximum.
_MIN_SECONDS, _MAX_SECONDS = 0.5, 5.0
_WARM_UP_ROWS = 20_000
# A difference below this is planning time, and does not grow with the rows.
_PLANNING_SECONDS = 0.025


def _race(worker: Worker, case: Case, turn: int) -> list[float]:
    inputs = [{"id": name, "type": "external_data", "settings": {"name": name}} for name in dict.fromkeys(case.inputs)]
    node = {"id": "timed", "type": case.kind, "settings": case.settings, "inputs": case.inputs}
    flow = {"format": "lite-flow", "version": 2, "nodes": [*inputs, node]}
    seconds: list[float] = worker.call("race", flow, case.query, turn % 2 == 0, turn == 0, case.is_random)
    return seconds


def _time_case(worker: Worker, case: Case, rounds: int) -> tuple[float, float]:
    races: list[list[float]] = []
    while sum(map(sum, races)) < (_MAX_SECONDS if len(races) < rounds else _MIN_SECONDS):
        races.append(_race(worker, case, len(races)))
    return median(ours for ours, _ in races), median(theirs for _, theirs in races)


def _row(case: Case, timings: Sequence[tuple[float, float]]) -> str:
    cells = [f"{ours * 1000:,.0f} | {theirs * 1000:,.0f} | {ours / theirs:.2f}" for ours, theirs in timings]
    gap = max((ours - theirs for ours, theirs in timings if ours > _GOAL * theirs), default=0)
    reason = case.reason or ("Planning." if gap < _PLANNING_SECONDS else "**No known reason.**")
    title = ": ".join(filter(None, [NODES[case.kind].declared.title, case.work]))
    return f"| {title} | {' | '.join(cells)} | {reason if gap else ''} |"


def measure(stage: Stage, sizes: Sequence[int], rounds: int, seed: int, kinds: Collection[str]) -> None:
    cases = [case for case in CASES if case.kind in kinds]
    timings: dict[str, list[tuple[float, float]]] = {case.kind: [] for case in cases}
    with stage.worker() as worker:
        worker.add_file(SUBFLOW_PATH, json.dumps(SUBFLOW))
        worker.call("load", tables(_WARM_UP_ROWS, seed))
        for case in cases:
            _race(worker, case, 0)
        for rows in sizes:
            worker.call("load", tables(rows, seed))
            for case in cases:
                timings[case.kind].append(_time_case(worker, case, rounds))
    headers = [f"{rows:,} rows, ms | SQL, ms | Ratio" for rows in sizes]
    print(f"| Node | {' | '.join(headers)} | Why over {_GOAL} |\n" + "|---" * (2 + 3 * len(sizes)) + "|")
    print("\n".join(_row(case, timings[case.kind]) for case in cases))
    print("\n| Node | Why it has no row above |\n|---|---|")
    print("\n".join(f"| {NODES[kind].declared.title} | {reason} |" for kind, reason in UNTIMED.items()))
