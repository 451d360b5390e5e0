"""Writing, querying and merging a large table, and opening one with a long history."""

import shutil
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl

import lite
from tools.bench.contest import duration, print_headers, print_row, scratch, size_of, times_as_fast
from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, flow_of

_KEYS = 1000
_APPENDS, _APPENDED_ROWS = 2000, 10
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


def _exported(path: Path, writes: Iterable[pl.DataFrame]) -> Path:
    """A zip of the table that these appends make."""
    with lite.transaction():
        for rows in writes:
            lite.from_dict(rows.to_dict(as_series=False)).write_catalog_table(path.stem, write_mode="append")
        lite.CatalogTable(path.stem).export(path)
        lite.CatalogTable(path.stem).drop()
    return path


def measure_opening(stage: Stage, appends: int, rounds: int, seed: int) -> None:
    """Each opening reads every row of a version that was not read before. The first one only warms the engine."""
    data = orders(appends * _APPENDED_ROWS, seed)
    expected = [data.height, data["quantity"].sum(), data["note"].str.len_chars().sum()]

    def opening(table: str) -> dict[str, Any]:
        return _query(f"select count(*), sum(quantity), sum(length(note)) from {table}")

    def managing(table: str, action: str, **settings: str) -> dict[str, Any]:
        return flow_of(("manage_table", {"action": action, "table": table, **settings}))

    with scratch() as folder:
        whole = _exported(folder / "whole.zip", [data])
        appended = _exported(folder / "appended.zip", data.iter_slices(_APPENDED_ROWS))
        tables = {"warm": whole, "whole": whole, "appended": appended}
        steps = [
            *(managing(name, "import", path=path.name) for name, path in tables.items()),
            *map(opening, tables),
            managing("appended", "optimize"),
            # The first call after a commit also brings the catalog's new index to the worker.
            opening("warm"),
            opening("appended"),
        ]
        results = [stage.time("lite", [whole, appended], steps) for _ in range(rounds)]
    openings = [[each[step] for each in results] for step in (-5, -4, -1)]
    assert all(list(map(int, each.rows[0])) == expected for timed in openings for each in timed), openings
    once, often, optimized = (median(each.seconds for each in timed) for timed in openings)
    print()
    print_headers(("Work", "Its time", "Compared with", "That time", "Times as long", "Goal"))
    for other, seconds, goal in (("After optimize", optimized, "under 2"), ("Written at once", once, "-")):
        work = f"Open {appends:,} appends of {_APPENDED_ROWS} rows"
        print_row(work, f"{often:.3f} s", other, f"{seconds:.3f} s", f"{often / seconds:.2f}", goal)


def measure(stage: Stage, sizes: Sequence[int], rounds: int, seed: int) -> None:
    print(
        "| Rows | Write | Group | Look up a key | Upsert 1,000 keys | Rewrite | Upsert / rewrite |\n" + "|---" * 7 + "|"
    )
    for rows in sizes:
        _measure_large_table(stage, rows, rounds, seed)
    measure_opening(stage, _APPENDS, rounds, seed)
