"""Writing, querying and merging a large table, and opening one with a long history."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl

import lite
from tools.bench.contest import duration, print_headers, print_row, scratch, size_of, times_as_fast
from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, flow_of

_KEYS = 1000
_COMMITS = (10, 1000)
_OPENINGS = 3
_WRITE_GOAL = 0.33


def _query(text: str) -> dict[str, Any]:
    return flow_of(("sql", {"query": text}), ("external_output", {}))


def _save_flow(path: Path, table: str, **settings: Any) -> dict[str, Any]:
    return flow_of(("read", {"path": path.name}), ("write_catalog", {"table": table, **settings}))


def _measure_large_table(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    data, full, recent = orders(rows, seed), FOLDER / "table.parquet", FOLDER / "recent.parquet"
    data.write_parquet(full)
    data.tail(rows // 100).sample(_KEYS, seed=seed).with_columns(quantity=pl.col("quantity") + 1).write_parquet(recent)
    keyed = {"write_mode": "upsert", "merge_keys": ["id"]}
    steps = {
        "write": _save_flow(full, "t"),
        "query": _query("select sum(n) from (select region, sum(quantity) as n from t group by region)"),
        "lookup": _query(f"select quantity from t where id = {rows // 2}"),
        "upsert": _save_flow(recent, "t", **keyed),
        "check": _query("select count(*), sum(quantity) from t"),
        "rewrite": flow_of(("read_catalog", {"table": "t"}), ("write_catalog", {"table": "t"})),
    }
    results = [
        dict(zip(steps, stage.time("lite", [full, recent], [*steps.values()]), strict=True)) for _ in range(rounds)
    ]
    total = int(data["quantity"].sum())
    for each in results:
        found = [[int(value) for value in each[name].rows[0]] for name in ("query", "lookup", "check")]
        assert found == [[total], [data["quantity"][rows // 2]], [rows, total + _KEYS]], found
    seconds = {name: median(each[name].seconds for each in results) for name in steps if name != "check"}
    cells = " | ".join(f"{each:.2f} s" for each in seconds.values())
    print(f"| {rows:,} | {cells} | {seconds['upsert'] / seconds['rewrite']:.3f} |", flush=True)


def _write_natively(path: Path, table: Path) -> float:
    started = time.process_time()
    pl.read_parquet(path).write_delta(table)
    seconds = time.process_time() - started
    shutil.rmtree(table)
    return seconds


def measure_write(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    """From a Parquet file to a committed table: our wall time in the browser, beside the native processor time."""
    data = orders(rows, seed)
    check = _query("select count(*), sum(id * quantity % 7), sum(length(note)), count(distinct customer) from t")
    products, lengths = pl.col("id") * pl.col("quantity") % 7, pl.col("note").str.len_chars()
    expected = data.select(pl.len(), products.sum(), lengths.sum(), pl.col("customer").n_unique()).row(0)
    ours, theirs = [], []
    with scratch() as folder:
        data.write_parquet(path := folder / "orders.parquet")
        for _ in range(rounds):
            theirs.append(_write_natively(path, folder / "table"))
            written, found = stage.time("lite", [path], [_save_flow(path, "t"), check])
            assert tuple(map(int, found.rows[0])) == expected, found.rows
            ours.append(written.seconds)
        print_headers(("Work", "Polars and delta-rs", "Ours: embed.js", "Times as fast", "Goal"))
        times = median(ours), median(theirs)
        ratio = times_as_fast(*times, _WRITE_GOAL)
        print_row(f"Write {size_of(rows, path)}", *map(duration, reversed(times)), ratio, str(_WRITE_GOAL))


def _with_commits(count: int) -> Path:
    """Each commit appends a file of one row."""
    name, path = f"commits {count}", FOLDER / f"commits-{count}.zip"
    with lite.transaction():
        for number in range(count):
            lite.from_dict({"n": [number]}).write_catalog_table(name, write_mode="append")
        lite.CatalogTable(name).export(path)
        lite.CatalogTable(name).drop()
    return path


def _measure_opening(stage: Stage, rounds: int) -> None:
    """Each opening reads the last row of a copy that was not read before. The first copy only warms the engine."""
    seconds = []
    for count in _COMMITS:
        path, names = _with_commits(count), [f"t{number}" for number in range(_OPENINGS + 1)]
        imports = [flow_of(("manage_table", {"action": "import", "path": path.name, "table": name})) for name in names]
        steps = [*imports, *(_query(f"from {name} where n = {count - 1}") for name in names)]
        opened = [each for _ in range(rounds) for each in stage.time("lite", [path], steps)[-_OPENINGS:]]
        assert all(each.rows == [[count - 1]] for each in opened)
        seconds.append(median(each.seconds for each in opened))
    summary = ", ".join(f"{count:,} commits {each:.3f} s" for count, each in zip(_COMMITS, seconds, strict=True))
    print(f"\nOpening a table: {summary}, ratio {seconds[1] / seconds[0]:.2f}")


def measure(stage: Stage, sizes: Sequence[int], rounds: int, seed: int) -> None:
    print(
        "| Rows | Write | Group | Look up a key | Upsert 1,000 keys | Rewrite | Upsert / rewrite |\n" + "|---" * 7 + "|"
    )
    for rows in sizes:
        _measure_large_table(stage, rows, rounds, seed)
    _measure_opening(stage, rounds)
