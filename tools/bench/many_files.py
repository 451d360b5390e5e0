"""From a folder of many small CSV files to a grouped result."""

from functools import partial
from pathlib import Path

import polars as pl

from tools.bench import clicking
from tools.bench.contest import Contest, Goal, Turn, print_headers, scratch
from tools.bench.data import orders
from tools.bench.stage import flow_of

_ROWS = 10
_QUERY = "select region, count(*), sum(amount) from read_csv({}, union_by_name = true) group by all order by 1"


def _by_polars(files: list[Path]) -> pl.DataFrame:
    rows = pl.scan_csv(files, schema_overrides={"amount": pl.Float64})
    return rows.group_by("region").agg(pl.len(), pl.col("amount").sum()).sort("region").collect()


def measure(contest: Contest, count: int) -> None:
    print_headers()
    with scratch() as folder:
        files = [folder / f"orders-{number}.csv" for number in range(count)]
        for path, rows in zip(files, orders(count * _ROWS, contest.seed).iter_slices(_ROWS), strict=True):
            rows.write_csv(path)
        aggregations = [{"function": "len"}, {"column": "amount", "function": "sum"}]
        flow = flow_of(
            ("read", {"path": "."}),
            ("group_by", {"keys": ["region"], "aggregations": aggregations}),
            ("external_output", {}),
        )
        timed = partial(contest.stage.time, files=files)
        turns: dict[str, Turn] = {
            "embed": lambda: timed("lite", steps=[flow]),
            "sampled": lambda: timed("duckdb", steps=[_QUERY.format([path.name for path in files])]),
            "page": lambda: clicking.results(contest.stage, flow, files),
        }
        goal = Goal(f"{count:,} CSV files of {_ROWS} rows, by name", "sampled", 2)
        contest.match(turns, [partial(_by_polars, files)], [goal])
