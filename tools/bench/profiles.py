"""The profile of every column, beside stock DuckDB-Wasm's SUMMARIZE. Both start from rows that are already loaded."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl

from tools.bench.data import orders
from tools.bench.stage import Stage

_GOAL = 2
_PROFILE = """
import json, time, lite, msgspec
from lite.views.profile import profile

def answer():
    frame = lite.scan_parquet("orders.parquet")
    frame.engine.check(frame.plan)
    found = []
    for name in frame.columns:
        started = time.perf_counter()
        result = msgspec.to_builtins(profile(frame, name))
        found.append([time.perf_counter() - started, result])
    return json.dumps(found)

answer()
"""


def _check(found: dict[str, object], column: pl.Series) -> None:
    assert (found["rows"], found["nulls"], found["distinct"]) == (len(column), 0, column.n_unique()), column.name
    assert [found["least"], found["most"]] == pl.Series([column.min(), column.max()]).cast(pl.String).to_list()


def time_ours(stage: Stage, file: Path, data: pl.DataFrame) -> list[float]:
    with stage.worker(file) as worker:
        results = json.loads(worker.run_python(_PROFILE))
    for (_, found), column in zip(results, data, strict=True):
        _check(found, column)
        counts = [bar["rows"] for bar in found["bars"]]
        top = column.value_counts(sort=True)["count"].head(5).to_list()
        assert sum(counts) == len(column) if found["is_histogram"] else counts == top, column.name
    return [seconds for seconds, _ in results]


def measure(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    data = orders(rows, seed)
    with TemporaryDirectory() as folder:
        data.write_parquet(parquet := Path(folder) / "orders.parquet")
        data.write_csv(csv := Path(folder) / "orders.csv")
        steps = [
            "CREATE TABLE orders AS FROM 'orders.csv'",
            "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (SUMMARIZE orders)",
        ]
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(time_ours(stage, parquet, data))
            theirs.append(stage.time("duckdb", [csv], steps)[1].seconds)
    print(f"| Profile of {rows:,} rows | Ours | SUMMARIZE | Times as fast | Goal |\n|---|---|---|---|---|")
    for name, seconds in zip(data.columns, zip(*ours, strict=True), strict=True):
        print(f"| {name} | {median(seconds):.2f} s | | | |")
    total, peer = median(map(sum, ours)), median(theirs)
    print(f"| Every column | {total:.2f} s | {peer:.2f} s | {peer / total:.2f} | {_GOAL} |")
