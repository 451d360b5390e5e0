"""Each step and each reader of exports, from its files to its result: in the page, an embed, Python and a terminal."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb
import polars as pl

import lite
from lite.api.session import Run, Session
from lite.flow.subflow import FLOW_LOADER
from lite.nodes import NODES
from lite.runtime.native import native_runtime
from tools.bench.data import orders
from tools.bench.node_cases import CASES, tables
from tools.bench.stage import Stage, Timed

_FIELDS = ["id", "day", "region", "customer", "quantity", "amount"]
# An export has this many times fewer rows than the input of a step.
_EXPORT_SHARE = 10
_XML_2003 = '<?xml version="1.0"?><Workbook xmlns="{0}" xmlns:ss="{0}"><Worksheet ss:Name="A"><Table>{{}}'.format(
    "urn:schemas-microsoft-com:office:spreadsheet"
)


class _Export(NamedTuple):
    """Templates for the whole file, a row, and a cell."""

    name: str
    file: str
    row: str
    cell: str


_EXPORTS = {
    "CSV with a title and a footer": _Export("titled.csv", "Orders\n\n{}\nPrinted by the shop\n", "{}\n", "{};"),
    "Aligned text": _Export("aligned.txt", "Orders\n\n{}", "{}\n", "{:<14}"),
    "Web page": _Export("page.xls", "<html><body><table>{}</table></body></html>", "<tr>{}</tr>\n", "<td>{}</td>"),
    "Excel 2003 XML": _Export(
        "2003.xls",
        f"{_XML_2003}</Table></Worksheet></Workbook>",
        "<Row>{}</Row>\n",
        '<Cell><Data ss:Type="String">{}</Data></Cell>',
    ),
}


class _Job(NamedTuple):
    """The last of the `nodes` is timed, with the reading of its files."""

    title: str
    nodes: list[dict[str, Any]]

    @property
    def flow(self) -> dict[str, Any]:
        """Its result depends on every value."""
        query = "select count(*), max(hash(*columns(*)) % 2)::int from input_1"
        ending = [
            {"id": "sum", "type": "sql", "settings": {"query": query}, "inputs": ["timed"]},
            {"id": "out", "type": "external_output", "settings": {}, "inputs": ["sum"]},
        ]
        return {"format": "lite-flow", "version": 2, "nodes": [*self.nodes, *ending]}


def _read(id: str, path: str) -> dict[str, Any]:
    return {"id": id, "type": "read", "settings": {"path": path}}


def _jobs(folder: Path, rows: int, seed: int, kinds: Collection[str]) -> list[_Job]:
    """Each job has files of its own, so that it finds nothing that another has read."""
    jobs, queries = [], tables(rows, seed)
    for case in (case for case in CASES if case.kind in kinds and case.kind not in ("code", "run_flow")):
        reads = [_read(name, f"{case.kind}-{name}.parquet") for name in dict.fromkeys(case.inputs)]
        for read in reads:
            duckdb.sql(queries[read["id"]]).write_parquet(str(folder / read["settings"]["path"]))
        node = {"id": "timed", "type": case.kind, "settings": case.settings, "inputs": case.inputs}
        jobs.append(_Job(NODES[case.kind].declared.title, [*reads, node]))
    lines = [_FIELDS, *orders(rows // _EXPORT_SHARE, seed).select(pl.col(_FIELDS).cast(pl.String)).rows()]
    for title, export in _EXPORTS.items() if "read" in kinds else ():
        body = "".join(export.row.format("".join(map(export.cell.format, line))) for line in lines)
        (folder / export.name).write_text(export.file.format(body))
        jobs.append(_Job(f"{title}, {len(lines) - 1:,} rows", [_read("timed", export.name)]))
    return jobs


def _in_page(stage: Stage, folder: Path, jobs: Sequence[_Job]) -> list[Timed]:
    """The grid's call for the step's first rows, its row count and its notices."""
    with stage.worker(*folder.iterdir()) as worker:
        requests = ({"flow": job.flow, "node": "timed", "area": {"offset": 0, "limit": 200}} for job in jobs)
        return [Timed(*worker.call("preview", json.dumps(request))) for request in requests]


def _embedded(stage: Stage, folder: Path, jobs: Sequence[_Job]) -> list[Timed]:
    # The host's files are added with the first flow, which is not counted.
    first = _Job("", [{"id": "timed", "type": "sql", "settings": {"query": "select 1"}}])
    timings = stage.time("lite", list(folder.iterdir()), [job.flow for job in [first, *jobs]])
    return timings[1:]


def _timed(work: Callable[[], list[Any]]) -> Timed:
    started = time.perf_counter()
    rows = work()
    return Timed(time.perf_counter() - started, rows)


def _in_python(_: Stage, folder: Path, jobs: Sequence[_Job]) -> list[Timed]:
    with Run(Session(native_runtime(), FLOW_LOADER)).active():
        flows = [lite.open_flow(job.flow, files=folder) for job in jobs]
        return [_timed(lambda flow=flow: flow.run().outputs["result"].rows()) for flow in flows]  # type: ignore[misc]


def _in_terminal(_: Stage, folder: Path, jobs: Sequence[_Job]) -> list[Timed]:
    def run(job: _Job) -> Timed:
        with TemporaryDirectory() as out:
            (file := Path(out, "flow.json")).write_text(json.dumps(job.flow))
            command: list[Path | str] = [
                Path(sys.executable).with_name("lite"),
                "run",
                file,
                "--files",
                folder,
                "--out",
                out,
            ]
            seconds, _ = _timed(lambda: [subprocess.run(command, check=True, capture_output=True)])
            return Timed(seconds, list(map(list, pl.read_parquet(Path(out, "result.parquet")).rows())))

    return list(map(run, jobs))


_INTERFACES = {"Page": _in_page, "Embed": _embedded, "Python": _in_python, "Command line": _in_terminal}


def measure(stage: Stage, sizes: Sequence[int], rounds: int, seed: int, kinds: Collection[str]) -> None:
    for rows in sizes:
        with TemporaryDirectory() as scratch:
            jobs = _jobs(folder := Path(scratch), rows, seed, kinds)
            results = [[run(stage, folder, jobs) for _ in range(rounds)] for run in _INTERFACES.values()]
        print(f"| {rows:,} rows | {' | '.join(_INTERFACES)} |\n|---{'|---' * len(_INTERFACES)}|")
        for position, job in enumerate(jobs):
            timings = [[each[position] for each in interface] for interface in results]
            heights = {timing.rows[0][0] for interface in timings for timing in interface}
            assert len(heights) == 1 and 0 not in heights, f"{job.title} gave {heights} rows"
            cells = (f"{median(timing.seconds for timing in interface):.2f} s" for interface in timings)
            print(f"| {job.title} | {' | '.join(cells)} |", flush=True)
        print()
