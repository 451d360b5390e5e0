"""TPC-H on our API, from Parquet files, each query in a new engine: in the browser and on CPython, beside native DuckDB."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import polars

import lite
from lite.api.session import Run, Session
from lite.flow.subflow import FLOW_LOADER
from lite.runtime.native import native_runtime
from tools.bench import tpch_queries
from tools.bench.stage import Stage, Timed
from tools.bench.tpch_queries import QUERIES as QUERIES

SQL = dict(enumerate(Path(__file__).with_name("tpch.sql").read_text().split(";")[:-1], start=1))
_GOALS = {"browser": 0.25, "CPython": 0.8}
_ASK = """
import json, time, lite

def answer(number):
    started = time.perf_counter()
    frame = QUERIES[number](lite, lambda table: lite.scan_parquet(f"{table}.parquet")).collect()
    rows = frame.rows()
    seconds = time.perf_counter() - started
    return json.dumps([seconds, rows], default=str)
"""


def generate(folder: Path, scale: float) -> None:
    program = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([program, "parquet", "-s", str(scale), "--output-dir", folder], check=True, capture_output=True)


def ask(library: Any, folder: Path, number: int) -> list[Any]:
    frame = QUERIES[number](library, lambda table: library.scan_parquet(folder / f"{table}.parquet"))
    return list(frame.collect().rows())


def _processor_time(work: Callable[[], list[Any]]) -> Timed:
    started = time.process_time()
    rows = work()
    return Timed(time.process_time() - started, rows)


def by_duckdb(folder: Path, number: int) -> Timed:
    with duckdb.connect() as connection:
        for file in folder.glob("*.parquet"):
            connection.read_parquet(str(file)).create_view(file.stem)
        return _processor_time(lambda: connection.execute(SQL[number]).fetchall())


def _on_cpython(folder: Path, number: int) -> Timed:
    with Run(Session(native_runtime(), FLOW_LOADER)).active():
        return _processor_time(lambda: ask(lite, folder, number))


def _in_browser(stage: Stage, folder: Path, number: int) -> Timed:
    with stage.worker(*folder.glob("*.parquet")) as worker:
        source = f"{Path(tpch_queries.__file__).read_text()}{_ASK}\nanswer({number})"
        return Timed(*json.loads(worker.run_python(source)))


def check(rows: Sequence[Any], expected: Sequence[Any], tolerance: float = 0) -> None:
    """Row by row. Floats must agree to nine digits, and decimals exactly unless there is a `tolerance`."""
    assert len(rows) == len(expected), f"{len(rows)} rows, and not {len(expected)}"
    for row, wanted in zip(rows, expected, strict=True):
        for value, other in zip(row, wanted, strict=True):
            if isinstance(other, float) or (tolerance and isinstance(other, Decimal)):
                assert math.isclose(float(value), other, rel_tol=tolerance or 1e-9), (row, wanted)
            else:
                assert str(value) == str(other), (row, wanted)


def measure(stage: Stage | None, scale: float, rounds: int, numbers: Collection[int] = QUERIES) -> None:
    """Without a stage, the browser is left out."""
    with TemporaryDirectory() as scratch:
        generate(folder := Path(scratch), scale)
        ours = {"browser": partial(_in_browser, stage, folder)} if stage else {}
        ours["CPython"] = partial(_on_cpython, folder)
        _on_cpython(folder, 2)  # Imports are no part of a query.
        print(f"Scale {scale:g}. The browser's time is wall time, and the others are processor time.\n")
        print(f"| Query | DuckDB | {' | '.join(f'{name} | Times as fast' for name in ours)} |")
        print("|---" * (2 + 2 * len(ours)) + "|")

        def report(title: object, peer: float, *times: float) -> None:
            cells = (f"{seconds:.3f} s | {peer / seconds:.2f}" for seconds in times)
            print(f"| {title} | {peer:.3f} s | {' | '.join(cells)} |", flush=True)

        table = []
        for number in numbers:
            expected = ask(polars, folder, number)
            peer = [by_duckdb(folder, number) for _ in range(rounds)]
            # Polars rounds a product of decimals to the scale of its operands, and SQL does not.
            check(peer[0].rows, expected, tolerance=1e-4)
            results = [[run(number) for _ in range(rounds)] for run in ours.values()]
            for result in (result for each in results for result in each):
                check(result.rows, expected)
            table.append([median(result.seconds for result in each) for each in (peer, *results)])
            report(number, *table[-1])
        report("All", *map(sum, zip(*table, strict=True)))
        print(f"\nThe goals are {' and '.join(f'{_GOALS[name]} ({name})' for name in ours)}.")
