"""Files larger than memory, run in the page as a user would, at a fifth of their size and in full.

Each run has a fresh profile on the disk. Polars checks each result.
"""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl
import pyarrow.parquet as pq
from playwright.sync_api import Page, expect

from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage, flow_of

_CSV_BYTES, _PARQUET_BYTES, _ROWS = 5e9, 2e9, 20_000_000
_BLOCK_ROWS = 500_000
_WATCH_TASKS = """() => {
  globalThis.longestTask = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: "longtask" });
}"""
# A heap never shrinks, so its last size is its peak.
_HEAP_BYTES = "host.database.duckdb.mod.HEAPU8.length + pyodide._module.HEAPU8.length"
_SPILLED_BYTES = "async () => (await navigator.storage.estimate()).usageDetails.fileSystem ?? 0"
_SUMS = [{"column": "quantity"}, {"column": "amount", "function": "max"}, {"function": "len"}]
_GROUP = ("group_by", {"keys": ["region"], "aggregations": _SUMS})
_FILTER = ("filter", {"mode": "formula", "formula": "[quantity] > 45"})


class Case(NamedTuple):
    """The flow's last node writes a file, which `is_right` judges."""

    work: str
    size: str
    files: Sequence[Path]
    flow: dict[str, Any]
    is_right: Callable[[Path], bool]


def _chain(source: Path, step: tuple[str, dict[str, Any]], result: str = "result.parquet") -> dict[str, Any]:
    return flow_of(("read", {"path": source.name}), step, ("write", {"path": result}))


def _gigabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e9:.1f} GB"


def _grouping(kind: str, path: Path, block: pl.DataFrame, repeats: int) -> Case:
    sums = pl.col("quantity").sum() * repeats, pl.col("amount").max(), pl.len() * repeats
    expected = block.group_by("region").agg(sums).sort("region").rows()
    flow = _chain(path, _GROUP)
    return Case(f"Group {kind}", _gigabytes(path), [path], flow, lambda out: pl.read_parquet(out).rows() == expected)


def csv_cases(folder: Path, scale: float, seed: int) -> Iterator[Case]:
    block, path = orders(_BLOCK_ROWS, seed), folder / "orders.csv"
    header, body = block.write_csv().encode().split(b"\n", 1)
    repeats = round(_CSV_BYTES * scale / len(body))
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[body] * repeats])
    yield _grouping("CSV", path, block, repeats)
    kept = pl.concat([block.filter(pl.col("quantity") > 45)] * repeats)

    def is_right(out: Path) -> bool:
        return kept.equals(pl.read_csv(out, schema=kept.schema) if out.suffix == ".csv" else pl.read_parquet(out))

    for kind in ("CSV", "Parquet"):
        flow = _chain(path, _FILTER, f"result.{kind.lower()}")
        yield Case(f"Filter CSV to a tenth, write {kind}", _gigabytes(path), [path], flow, is_right)


def parquet_cases(folder: Path, scale: float, seed: int) -> Iterator[Case]:
    block, path, repeats = orders(_BLOCK_ROWS, seed), folder / "orders.parquet", 0
    table = block.to_arrow()
    with pq.ParquetWriter(path, table.schema, use_dictionary=["region"]) as writer:
        while path.stat().st_size < _PARQUET_BYTES * scale:
            writer.write_table(table)
            repeats += 1
    yield _grouping("Parquet", path, block, repeats)


def row_cases(folder: Path, scale: float, seed: int) -> Iterator[Case]:
    data, path, other = orders(round(_ROWS * scale), seed), folder / "orders.parquet", folder / "payments.parquet"
    payments = data.select("id", fee=pl.col("id") % 997).sample(fraction=1, shuffle=True, seed=seed)
    data.write_parquet(path, compression="snappy")
    payments.write_parquet(other, compression="snappy")

    def case(work: str, files: list[Path], flow: dict[str, Any], expected: Callable[[], pl.DataFrame]) -> Case:
        return Case(
            work, f"{data.height / 1e6:g}M rows", files, flow, lambda out: expected().equals(pl.read_parquet(out))
        )

    sorting = _chain(path, ("sort", {"by": [{"column": "amount"}]}))
    yield case("Sort", [path], sorting, lambda: data.sort("amount", maintain_order=True))
    unique = _chain(path, ("unique", {"columns": ["note"], "keep": "first"}))
    yield case("Deduplicate", [path], unique, lambda: data.unique("note", keep="first", maintain_order=True))
    joining = _chain(path, ("join", {"how": "left", "on": [{"left": "id", "right": "id"}]}))
    joining["nodes"][1]["inputs"].append("other")
    joining["nodes"].append({"id": "other", "type": "read", "settings": {"path": other.name}, "inputs": []})
    yield case(
        "Join to as many", [path, other], joining, lambda: data.join(payments, "id", "left", maintain_order="left")
    )


def _click(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


@contextmanager
def _open_case(stage: Stage, case: Case, profile: str) -> Iterator[Page]:
    with stage.designer_on_disk(profile) as page:
        _click(page, "Files")  # a file that is added here starts no preview
        with page.expect_file_chooser() as chooser:
            _click(page, "Add file")
        chooser.value.set_files(case.files)
        expect(page.get_by_role("main")).to_contain_text(case.files[-1].name, timeout=120_000)
        _click(page, "Flow")
        _click(page, "Flow menu")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("menuitem", name="Import a flow file…").click()
        chooser.value.set_files(
            {"name": "flow.json", "mimeType": "text/json", "buffer": json.dumps(case.flow).encode()}
        )
        page.wait_for_selector(".react-flow__node[data-id='2']", state="attached")
        yield page


def _tab_bytes(profile: str) -> int:
    """The resident memory of the process that has the page and its workers."""
    listing = subprocess.run(["ps", "-eww", "-o", "rss=,args="], capture_output=True, text=True, check=True).stdout
    tabs = [line for line in listing.splitlines() if profile in line and "--type=renderer" in line]
    return 1024 * max(int(line.split()[0]) for line in tabs)


def run_case(stage: Stage, case: Case, folder: Path) -> None:
    with TemporaryDirectory(dir=folder) as profile, _open_case(stage, case, profile) as page:
        report, tab, spilled = page.get_by_role("region", name="Last run"), 0, 0
        page.evaluate(_WATCH_TASKS)
        with page.expect_download(timeout=0) as download:
            _click(page, "Run")
            while not report.is_visible():
                tab, spilled = max(tab, _tab_bytes(profile)), max(spilled, page.evaluate(_SPILLED_BYTES))
                time.sleep(1)
            assert "Finished" in report.inner_text(), f"{case.work}, {case.size}: {report.inner_text()}"
        seconds = report.get_by_role("heading").inner_text().removeprefix("Finished in ")
        heaps, longest = page.workers[0].evaluate(_HEAP_BYTES), page.evaluate("longestTask")
        download.value.save_as(result := Path(profile, download.value.suggested_filename))
        assert case.is_right(result), f"{case.work}, {case.size}: Polars has another result"
    sizes = " | ".join(f"{size / 1e9:.2f} GB" for size in (heaps, tab, spilled))
    task = f"{longest:.0f} ms" if longest else "under 50 ms"
    print(f"| {case.work} | {case.size} | {seconds} | {sizes} | {task} |", flush=True)


def measure(stage: Stage, seed: int) -> None:
    print("| Work | Input | Time | WebAssembly heaps | Tab's process | On disk | Longest main-thread task |")
    print(f"{'|---' * 7}|")
    for cases in (csv_cases, parquet_cases, row_cases):
        for scale in (0.2, 1):
            with TemporaryDirectory(dir=FOLDER) as folder:
                for case in cases(Path(folder), scale, seed):
                    run_case(stage, case, Path(folder))
