"""From a CSV file to a grouped result, and again after the filter is edited."""

from collections import defaultdict
from statistics import median
from typing import Any

import polars as pl
from polars.testing import assert_frame_equal

from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, flow_of

_LEAST_QUANTITIES = (5, 20)


def _flow(least: int) -> dict[str, Any]:
    return flow_of(
        ("read", {"path": "orders.csv"}),
        ("filter", {"conditions": [{"column": "quantity", "operator": "greater_than", "value": str(least)}]}),
        ("group_by", {"keys": ["region"], "aggregations": [{"function": "len"}, {"column": "amount"}]}),
        ("external_output", {}),
    )


def _query(least: int, options: str = "") -> str:
    rows = f"read_csv('orders.csv'{options})"
    return f"select region, count(*), sum(amount) from {rows} where quantity > {least} group by all order by region"


def measure(stage: Stage, sizes: list[int], rounds: int, seed: int) -> None:
    contestants: dict[str, tuple[str, list[Any]]] = {
        "ours": ("lite", [_flow(least) for least in _LEAST_QUANTITIES]),
        "stock": ("duckdb", [_query(least) for least in _LEAST_QUANTITIES]),
        "checked": ("duckdb", [_query(_LEAST_QUANTITIES[0], ", sample_size = -1")]),
    }
    print("| Rows | Work | Lite Flows | DuckDB-Wasm | Our time / theirs |\n|---|---|---|---|---|")
    for size in sizes:
        data, path = orders(size, seed), FOLDER / "orders.csv"
        data.write_csv(path)
        seconds = defaultdict(list)
        for _ in range(rounds):
            for name, (contestant, steps) in contestants.items():
                for step, timed in enumerate(stage.time(contestant, [path], steps)):
                    _check(timed.rows, data.filter(pl.col("quantity") > _LEAST_QUANTITIES[step]))
                    seconds[name, step].append(timed.seconds)
        path.unlink()
        for work, step, peer in [
            ("First run; stock samples the types", 0, "stock"),
            ("First run; stock checks the whole file", 0, "checked"),
            ("Run again after an edit", 1, "stock"),
        ]:
            ours, theirs = median(seconds["ours", step]), median(seconds[peer, step])
            print(f"| {size:,} | {work} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |", flush=True)


def _check(rows: list[list[Any]], kept: pl.DataFrame) -> None:
    expected = kept.group_by("region").agg(pl.len(), pl.col("amount").sum()).sort("region")
    assert_frame_equal(pl.DataFrame(rows, expected.schema, orient="row"), expected, rel_tol=1e-9)
