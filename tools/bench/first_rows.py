"""How soon the page shows the first rows of a large file, beside those of a small one."""

from functools import partial
from math import ceil
from pathlib import Path

import polars as pl

from tools.bench import clicking
from tools.bench.contest import Contest, duration, print_headers, print_row, scratch, size_of, times_as_fast
from tools.bench.data import orders
from tools.bench.stage import Stage, Timed

_SMALL_BYTES = 10**6
_BLOCK_ROWS = 500_000
_CHECKED_ROWS = 10
_GOAL = 0.5


def _write(rows: pl.LazyFrame, path: Path) -> None:
    if path.suffix == ".csv":
        rows.sink_csv(path)
    else:
        rows.sink_parquet(path, compression="snappy")


def _first_rows(stage: Stage, path: Path) -> list[Timed]:
    seconds, rows = clicking.first_cells(stage, path)
    return [Timed(seconds, rows[:_CHECKED_ROWS])]


def measure(contest: Contest, large_bytes: int) -> None:
    """The large file repeats one block of rows, which is quicker to make."""
    print_headers(["First rows of", "Large file", "Its time", "Small file", "Its time", "Times as fast", "Goal"])
    block = orders(_BLOCK_ROWS, contest.seed)
    for extension in ("csv", "parquet"):
        with scratch() as folder:
            large, small = folder / f"large.{extension}", folder / f"small.{extension}"
            _write(block.lazy(), large)
            row_bytes = large.stat().st_size / _BLOCK_ROWS
            blocks, few = ceil(large_bytes / row_bytes / _BLOCK_ROWS), round(_SMALL_BYTES / row_bytes)
            _write(pl.concat([block.lazy()] * blocks), large)
            _write(block.lazy().head(few), small)
            turns = {path.stem: partial(_first_rows, contest.stage, path) for path in (large, small)}
            seconds = contest.take_turns(turns, [block.head(_CHECKED_ROWS)])
            print_row(
                extension,
                *(size_of(blocks * _BLOCK_ROWS, large), duration(seconds["large", 0])),
                *(size_of(few, small), duration(seconds["small", 0])),
                *(times_as_fast(seconds["large", 0], seconds["small", 0], _GOAL), str(_GOAL)),
            )
