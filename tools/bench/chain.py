"""How soon the columns of a long flow follow an edit."""

import json
from statistics import median
from typing import Any

from tools.bench.data import orders
from tools.bench.stage import Stage, flow_of

_NODES, _ROWS = 200, 10_000
_EDITS_PER_ROUND = 3


def _ten_steps(turn: int) -> list[tuple[str, dict[str, Any]]]:
    """Ten steps that leave the columns and the rows as they were. Each turn differs, so that none hits another's cache."""
    total, place, running = added = [f"{name}_{turn}" for name in ("total", "place", "running")]
    return [
        ("filter", {"conditions": [{"column": "quantity", "operator": "greater_than", "value": str(-turn)}]}),
        ("formula", {"formulas": [{"name": total, "formula": f"round([amount] * [quantity] + {turn}, 2)"}]}),
        ("clean", {"case": "lower"}),
        ("sort", {"by": [{"column": total}]}),
        ("record_id", {"name": place}),
        ("window", {"functions": [{"column": "quantity", "name": running}], "partition_by": ["region"]}),
        ("unique", {"columns": ["id"]}),
        ("check", {"rules": [{"column": "customer"}], "on_failure": "split"}),
        ("sql", {"query": f"select * from input_1 where {total} >= 0"}),
        ("select", {"columns": [{"name": name, "keep": False} for name in added]}),
    ]


def _chain(edited: dict[int, str]) -> dict[str, Any]:
    """An edit puts a Formula in a node's place. It adds a column, which every later node must then show."""
    steps = [step for turn in range(_NODES // 10) for step in _ten_steps(turn)]
    for index, name in edited.items():
        steps[index] = "formula", {"formulas": [{"name": name, "formula": "[quantity] + 1"}]}
    return flow_of(("read", {"path": "orders.csv"}), *steps, ("external_output", {}))


def measure(stage: Stage, rounds: int, seed: int) -> None:
    print(f"| In a chain of {_NODES} nodes | Median | Slowest |\n|---|---|---|")
    with stage.worker() as worker:
        worker.add_file("orders.csv", orders(_ROWS, seed).write_csv())

        def inspect(edited: dict[int, str]) -> float:
            seconds, reply = worker.call("inspect", json.dumps({"flow": _chain(edited)}))
            last = json.loads(reply)["nodes"][str(_NODES)]
            assert not last["failure"], last["failure"]
            assert {column["name"] for column in last["outputs"]["main"]} >= {*edited.values()}
            return float(seconds)

        def report(work: str, seconds: list[float]) -> None:
            print(f"| {work} | {median(seconds) * 1000:,.0f} ms | {max(seconds) * 1000:,.0f} ms |", flush=True)

        report("Opening it, once", [inspect({})])
        for which, index in {"first": 0, "middle": _NODES // 2, "last": _NODES - 1}.items():
            inspect({})
            names = (f"{which}_{turn}" for turn in range(rounds * _EDITS_PER_ROUND))
            report(f"Columns after an edit of the {which} node", [inspect({index: name}) for name in names])
        seconds, height = worker.call("run", _chain({}))
        assert height == _ROWS, height
        report(f"Running it on {_ROWS:,} rows, once", [seconds])
