"""Unpivot and the CSV writer in the browser, on a table and on one with ten times as many columns."""

import zlib
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl

from tools.bench.data import orders
from tools.bench.stage import Stage

# The first table only warms the browser up, so it must take the same paths through the code.
_WARM_UP, _NARROW, _WIDE = 1_000, 200, 2_000
_KINDS = {"text": "customer", "floats": "amount"}


def _round(stage: Stage, tables: dict[Path, pl.DataFrame]) -> list[list[float]]:
    with stage.worker(*tables) as worker:
        results = [worker.call("reshape", path.name) for path in tables]
    for (_, found), table in zip(results, tables.values(), strict=True):
        long = table.unpivot(index=table.columns[0])
        assert found == [long.height, list(long.row(-1)), zlib.crc32(table.write_csv().encode())], found
    return [seconds for seconds, _ in results]


def measure(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    print(f"| {rows:,} rows | {_NARROW} columns | {_WIDE:,} columns | Times as long |\n|---|---|---|---|")
    for kind, column in _KINDS.items():
        values = orders(rows + _WIDE, seed)[column]
        with TemporaryDirectory() as folder:
            tables = {
                Path(folder, f"{width}.parquet"): pl.DataFrame({f"c{n}": values.slice(n, rows) for n in range(width)})
                for width in (_WARM_UP, _NARROW, _WIDE)
            }
            for path, table in tables.items():
                table.write_parquet(path)
            timings = [_round(stage, tables) for _ in range(rounds)]
        for position, work in enumerate(["Unpivot", "Write CSV"]):
            narrow, wide = (median(each[size][position] for each in timings) for size in (1, 2))
            print(f"| {work}, {kind} | {narrow:.2f} s | {wide:.2f} s | {wide / narrow:.1f} |", flush=True)
