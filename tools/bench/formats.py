"""Each reader and writer at two sizes."""

from pathlib import Path
from statistics import median
from typing import Any

import polars as pl

import lite
from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, Timed, flow_of

# The larger size; the smaller is a tenth of it.
_ROWS = {
    **dict.fromkeys(["csv", "csv.gz", "parquet", "arrow", "duckdb", "txt"], 1_000_000),
    **dict.fromkeys(["xlsx", "ndjson", "json", "avro", "sqlite", "xml"], 100_000),
    "yaml": 10_000,
}
_READ_ONLY = ("xml", "yaml")
_WARM_UP_ROWS = 10


def _save(data: pl.DataFrame, path: Path) -> Path:
    """Write with another library where there is one, so that we do not only read our own files."""
    path.unlink(missing_ok=True)
    if path.suffix in (".xml", ".yaml"):
        start, field, end = (
            ("<order>", "<{0}>{{}}</{0}>", "</order>") if path.suffix == ".xml" else ("-", "\n  {0}: {{}}", "")
        )
        lines = data.select(
            pl.format(start + "".join(map(field.format, data.columns)) + end, *data.columns)
        ).to_series()
        path.write_text(("<orders>{}</orders>" if path.suffix == ".xml" else "{}").format("\n".join(lines)))
    elif path.suffix in (".gz", ".sqlite", ".duckdb", ".txt", ".avro"):
        lite.from_arrow(data).write(path, column="note")
    else:
        writer = {".xlsx": "excel", ".arrow": "ipc"}.get(path.suffix, path.suffix[1:])
        getattr(data, f"write_{writer}")(path)
    return path


def _read_flow(path: Path) -> dict[str, Any]:
    """Every value of every column is parsed."""
    settings = {"path": path.name} | ({"format": "lines"} if path.suffix == ".txt" else {})
    return flow_of(
        ("read", settings),
        ("sql", {"query": "select count(*), count(columns(*)) from input_1"}),
        ("external_output", {}),
    )


def _check_rows(timed: Timed, rows: int) -> float:
    assert set(timed.rows[0]) == {rows}, timed.rows
    return timed.seconds


def measure(stage: Stage, rounds: int, seed: int) -> None:
    print("| Format | Rows | Read | Write |\n|---|---|---|---|")
    for extension, max_rows in _ROWS.items():
        # A tiny file goes first, so that fetching a format's wheel is not counted.
        sizes = [_WARM_UP_ROWS, max_rows // 10, max_rows]
        files = [_save(orders(rows, seed), FOLDER / f"{rows}.{extension}") for rows in sizes]
        sources = [_save(orders(rows, seed), FOLDER / f"source-{rows}.arrow") for rows in sizes]
        steps = [_read_flow(path) for path in files]
        for source in sources * (extension not in _READ_ONLY):
            writer = {"path": f"out-{source.stem}.{extension}", "column": "note"}
            steps += [_read_flow(source), flow_of(("read", {"path": source.name}), ("write", writer))]
        results = [stage.time("lite", files + sources, steps) for _ in range(rounds)]
        reads = [median(_check_rows(each[index], rows) for each in results) for index, rows in enumerate(sizes)]
        writes = [f"{median(each[index].seconds for each in results):.2f} s" for index in range(4, len(steps), 2)] or [
            "-"
        ] * 3
        for rows, read, write in list(zip(sizes, reads, writes, strict=True))[1:]:
            print(f"| {extension} | {rows:,} | {read:.2f} s | {write} |", flush=True)
        for path in files + sources:
            path.unlink()
