"""A million rows from a host page into the frame, in each form that it takes, and out again."""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl

from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, flow_of

_ROWS = 1_000_000
_FORMS: dict[str, tuple[str, Callable[[pl.DataFrame, Path], Any]]] = {
    "rows": ("Row objects", pl.DataFrame.write_json),
    "csv": ("CSV text", pl.DataFrame.write_csv),
    "arrow": ("Arrow bytes", pl.DataFrame.write_ipc_stream),
    "parquet": ("Parquet bytes", pl.DataFrame.write_parquet),
}
_STEPS = {"send": "`setInput`", "read": "A run that reads every column", "arrow": "Out as Arrow", "rows": "`toRows()`"}
_INPUT, _OUTPUT = ("external_data", {"name": "orders"}), ("external_output", {"name": "result"})
_FLOWS = {
    "summing": flow_of(_INPUT, ("sql", {"query": "select max(columns(*)) from input_1"}), _OUTPUT),
    "echoing": flow_of(_INPUT, _OUTPUT),
}


def _round(stage: Stage, form: str, path: Path, data: pl.DataFrame) -> dict[str, float]:
    with stage.page([path]) as page:
        page.add_script_tag(path=Path(__file__).with_suffix(".js"))
        found = page.evaluate("args => measure(args)", {"form": form, **_FLOWS})
    with_text_dates = data.with_columns(pl.col("day").cast(pl.String))
    assert list(found["sums"].values()) == list(with_text_dates.max().row(0)), form
    assert (found["height"], found["last"]) == (data.height, with_text_dates.row(-1, named=True)), form
    return dict(found["seconds"])


def measure(stage: Stage, rounds: int, seed: int) -> None:
    data, path = orders(_ROWS, seed), FOLDER / "orders"
    print(f"| {_ROWS:,} rows sent as | {' | '.join(_STEPS.values())} |\n|---{'|---' * len(_STEPS)}|")
    for form, (label, write) in _FORMS.items():
        write(data, path)
        timings = [_round(stage, form, path, data) for _ in range(rounds)]
        path.unlink()
        cells = (f"{median(each[step] for each in timings):.2f} s" for step in _STEPS)
        print(f"| {label} | {' | '.join(cells)} |", flush=True)
