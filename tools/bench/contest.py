"""Contestants take turns at the same work. Their answers are checked, and their times printed beside the goals."""

import csv
import io
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import polars as pl
from polars.testing import assert_frame_equal

from tools.bench.limit import Question, native_seconds
from tools.bench.stage import FOLDER, Stage, Timed

OURS = ("embed", "page")
PEERS = {
    "checked": "DuckDB-Wasm, checking all rows",
    "sampled": "DuckDB-Wasm, sampling",
    "arquero": "Arquero",
    "hyparquet": "hyparquet",
    "parquet-wasm": "parquet-wasm and DuckDB-Wasm",
    "sheetjs": "SheetJS",
    "openpyxl": "openpyxl on Pyodide",
}
_HEADERS = (
    "Work",
    "Peer",
    "Its time",
    "Ours: embed.js",
    "Ours: page",
    "Times as fast: embed.js",
    "Times as fast: page",
)
# A contestant that has been timed for this long gets no further round.
_MAX_SECONDS = 8.0
# The time recorded for a peer whose answer was wrong. A wrong answer of ours stops the benchmark.
_WRONG = float("inf")

Turn = Callable[[], list[Timed]]


class Goal(NamedTuple):
    """How many `times` as fast as a peer we mean to be, at the question with index `step`."""

    work: str
    peer: str
    times: float | None
    step: int = 0


@dataclass
class Contest:
    stage: Stage
    rounds: int
    seed: int
    entered: Collection[str]

    def take_turns(self, turns: Mapping[str, Turn], answers: Sequence[pl.DataFrame]) -> dict[tuple[str, int], float]:
        """The median seconds of each contestant at each step. The order rotates with each round."""
        seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
        spent = dict.fromkeys(turns, 0.0)
        names = list(turns)
        for number in range(self.rounds):
            for name in names[number:] + names[:number]:
                for step, timed in enumerate(turns[name]() if spent[name] < _MAX_SECONDS else []):
                    is_right = _is_right(timed.rows, answers[step])
                    assert is_right or name in PEERS, f"The answer of {name} is not that of Polars: {timed.rows}"
                    seconds[name, step].append(timed.seconds if is_right else _WRONG)
                    spent[name] += timed.seconds
        return {key: _WRONG if _WRONG in each else median(each) for key, each in seconds.items()}

    def match(self, turns: Mapping[str, Turn], questions: Sequence[Question], goals: Sequence[Goal]) -> None:
        """Prints a row for each goal."""
        wanted = {*OURS, *(goal.peer for goal in goals)} & {*self.entered}
        seconds = self.take_turns(
            {name: turn for name, turn in turns.items() if name in wanted}, [question() for question in questions]
        )
        limits = native_seconds(questions)
        for work, peer, times, step in goals:
            theirs, ours = seconds.get((peer, step)), [seconds.get((name, step)) for name in OURS]
            ratios = (times_as_fast(each, theirs, times) for each in ours)
            goal = f"{times:g}" if times else "-"
            print_row(work, PEERS[peer], *map(duration, [theirs, *ours]), *ratios, goal, duration(limits[step]))


def _is_right(rows: list[list[Any]], expected: pl.DataFrame) -> bool:
    """Compares through CSV text, since the page only shows text."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    try:
        found = pl.read_csv(text.getvalue().encode(), has_header=False, schema=expected.schema)
        assert_frame_equal(found, expected, rel_tol=1e-9)
    except (AssertionError, pl.exceptions.PolarsError):
        return False
    return True


def duration(seconds: float | None) -> str:
    return "-" if seconds is None else "wrong answer" if seconds == _WRONG else f"{seconds:.2f} s"


def times_as_fast(ours: float | None, theirs: float | None, goal: float | None) -> str:
    if ours is None or theirs is None or theirs == _WRONG:
        return "-"
    return f"{theirs / ours:.2f}" + (" (short)" if goal and theirs / ours < goal else "")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headers(headers: Sequence[str] = (*_HEADERS, "Goal", "Native Polars")) -> None:
    print_row(*headers)
    print("|---" * len(headers) + "|")


def size_of(rows: int, path: Path) -> str:
    return f"{rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB"


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder for the files of one match."""
    folder = FOLDER / "data"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)
