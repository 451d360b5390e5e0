"""The nightly load of load_job.py, done by clicks in the page and again by `lite run`. A test does it on a small file."""

import json
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from playwright.sync_api import FilePayload, Locator, Page
from polars.testing import assert_frame_equal

from tools.bench.contest import duration, print_headers, print_row, scratch, size_of
from tools.bench.load_job import CHANGES, FLOW, ORDERS, SOURCES, Loaded, expected, write_nights
from tools.bench.stage import Stage

ROWS_OF_A_GIGABYTE = 10_400_000
_TIMEOUT_MS = 3_600_000
_FLOW_FILE = "nightly.lite.json"
_TABLES = ("orders", "customers")

Report = Callable[[str, float], None]


@contextmanager
def _time_step(step: str, report: Report) -> Iterator[None]:
    started = time.perf_counter()
    yield
    report(step, time.perf_counter() - started)


def _button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def _menu_item(page: Page, menu: str, item: str) -> Locator:
    _button(page, menu).click()
    return page.get_by_role("menuitem", name=item)


def _choose(button: Locator, files: FilePayload | list[Path]) -> None:
    with button.page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(files)


def _save(button: Locator, path: Path) -> Path:
    with button.page.expect_download() as download:
        button.click()
    download.value.save_as(path)
    return path


def _add_files(page: Page, night: Path) -> None:
    _button(page, "Files").click()
    _choose(_button(page, "Add file"), [night / source.file for source in SOURCES])
    _button(page, "Flow").click()


def _distinct_keys(page: Page, node: str, key: str) -> int:
    """Waits for the profile of every column."""
    page.locator(f'.react-flow__node[data-id="{node}"]').click()
    preview = page.get_by_role("region", name="Preview")
    _button(preview, "Profile").click()
    cards = preview.get_by_role("article")
    cards.first.wait_for()
    for card in cards.all():
        card.scroll_into_view_if_needed()
        card.locator("dl, .message").wait_for()
        assert "Distinct" in card.inner_text(), card.inner_text()
    distinct = preview.get_by_role("article", name=key, exact=True).locator('dt:text-is("Distinct") + dd')
    count = int(distinct.inner_text().replace(",", ""))
    _button(page, "Close").click()
    return count


def _run(page: Page, changes: Path) -> Path:
    _button(page, "Run").click()
    report = page.get_by_role("region", name="Last run")
    assert "Finished" in report.inner_text(), report.inner_text()
    _save(_button(report, CHANGES), changes)
    _button(report, "Dismiss").click()
    return changes


def _export(page: Page, table: str, folder: Path) -> Path:
    page.get_by_role("navigation", name="Tables").get_by_role("button", name=table).click()
    with zipfile.ZipFile(
        _save(_menu_item(page, "Table menu", "Export with its history"), folder / "table.zip")
    ) as saved:
        saved.extractall(folder / table)
    return folder / table


def _read(tables: Sequence[Path], changes: Sequence[Path]) -> Loaded:
    """Polars reads the tables through delta-rs, which checks that another reader accepts them."""
    orders, customers = (pl.read_delta(str(table)) for table in tables)
    return Loaded(orders, customers, [pl.read_parquet(each) for each in changes])


def in_the_page(page: Page, nights: Sequence[Path], folder: Path, report: Report) -> Loaded:
    """Leaves the flow's file and the exported tables in the folder."""
    page.set_default_timeout(_TIMEOUT_MS)
    flow = FilePayload(name=_FLOW_FILE, mimeType="application/json", buffer=json.dumps(FLOW).encode())
    _choose(_menu_item(page, "Flow menu", "Import a flow file"), flow)
    page.locator(".react-flow__node").first.wait_for()
    _add_files(page, nights[0])
    for node, name, key, read in SOURCES:
        with _time_step(f"Profile every column of {name}", report):
            distinct = _distinct_keys(page, node, key)
        assert distinct == read(nights[0] / name)[key].n_unique(), name
    with _time_step("First run", report):
        first = _run(page, folder / "first.parquet")
    _add_files(page, nights[1])
    with _time_step("Second run", report):
        second = _run(page, folder / "second.parquet")
    _save(_menu_item(page, "Flow menu", "Export the flow file"), folder / _FLOW_FILE)
    _button(page, "Catalog").click()
    with _time_step("Export both tables", report):
        tables = [_export(page, table, folder) for table in _TABLES]
    return _read(tables, [first, second])


def with_lite_run(nights: Sequence[Path], folder: Path, report: Report) -> Loaded:
    """Runs the flow file that the page has left in the folder, on an empty catalog."""
    home, outs = folder / "home", [folder / f"out-{night.name}" for night in nights]
    for step, night, out in zip(("First run", "Second run"), nights, outs, strict=True):
        with _time_step(f"{step} with `lite run`", report):
            done = subprocess.run(
                [Path(sys.executable).with_name("lite"), "run", folder / _FLOW_FILE, "--files", night, "--out", out],
                env=os.environ | {"LITE_HOME": str(home)},
                capture_output=True,
                check=False,
            )
        assert done.returncode == 0, done.stderr
    listed = json.loads((home / "catalog.json").read_text())["tables"]
    folders = {table["name"]: home / table["branches"]["main"]["folder"] for table in listed}
    return _read([folders[table] for table in _TABLES], [out / CHANGES for out in outs])


def assert_same(found: Loaded, wanted: Loaded) -> None:
    """Values and types, in any order of rows, and apart from what depends on the clock."""
    tables = [(each.orders, each.customers, *each.changes) for each in (found, wanted)]
    for ours, theirs in zip(*tables, strict=True):
        keys = [name for name in ("order_id", "customer", "is_current") if name in theirs.columns]
        timeless = pl.exclude("sk", "valid_from", "valid_to", "_commit_timestamp")
        assert_frame_equal(ours.select(timeless).sort(keys), theirs.select(timeless).sort(keys), check_exact=True)


def measure(stage: Stage, sizes: Sequence[int], seed: int) -> None:
    print_headers(["Export", "Step", "Time"])
    for rows in sizes:
        with scratch() as folder:
            nights = write_nights(folder, rows, seed)
            wanted, size = expected(nights), size_of(rows, nights[0] / ORDERS)

            def report(step: str, seconds: float, size: str = size) -> None:
                print_row(size, step, duration(seconds))

            with stage.designer_on_disk(folder / "profile") as page:
                assert_same(in_the_page(page, nights, folder, report), wanted)
            assert_same(with_lite_run(nights, folder, report), wanted)
