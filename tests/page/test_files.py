"""Folders, zips, workbooks and the workspace, by clicking."""

import datetime as dt
import io
import sqlite3
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.designer import VIEWPORT, Designer
from tests.support.oracles import flow


def test_a_dropped_folder_is_stacked_mapped_and_kept(designer, file, tmp_path):
    for name, content in {
        "1.csv": "sku,Qty\nA,1\n",
        "2.csv": "sku,Qty\nB,2\n",
        "sub/3.csv": "sku,Count\nC,3\n",
        "4.parquet": b"\0",
    }.items():
        file(content, f"drop/{name}")
    designer.drop(tmp_path / "drop")
    expect(designer.node(1)).to_contain_text("4.parquet is damaged")
    designer.click("Skip such files", designer.drawer)
    designer.click('"Count" is "Qty"')
    expect(designer.preview).to_contain_text("3 rows, 2 columns")
    assert designer.shows(3) == [["A", "1"], ["B", "2"], ["C", "3"]]
    designer.click("files", designer.preview)
    assert [row[:2] for row in designer.shows(4)][2] == ["4.parquet", "failed"]

    designer.saved()
    designer.page.reload()
    designer.node(1).click()
    designer.shows(3)
    (tmp_path / "drop/1.csv").unlink()
    with designer.page.expect_file_chooser() as chooser:
        designer.click("Add folder")
    chooser.value.set_files(tmp_path / "drop")
    designer.click("Remove", designer.dialog)
    assert designer.shows(2) == [["B", "2"], ["C", "3"]]


def test_a_zip_is_read_and_its_bad_rows_go_to_rejects(designer, tmp_path):
    with zipfile.ZipFile(tmp_path / "month.zip", "w") as archive:
        archive.writestr("a.csv", "k,n\na,1\nb,2,3\n")
        archive.writestr("b.json", '[{"k": "c", "n": 4}]')
    designer.drop(tmp_path / "month.zip")
    designer.click("Send such rows to the rejects", designer.drawer)
    assert designer.shows(2) == [["a", "1"], ["c", "4"]]
    designer.click("rejects", designer.preview)
    ((name, line, _, raw),) = designer.shows(1)
    assert (name, line, raw) == ("a.csv", "3", "b,2,3")


def test_next_months_file_is_compared_and_mapped_once(designer, file):
    designer.drop(file("sku,Amount\na,1\n"))
    designer.shows(1)
    designer.add("Sort")
    designer.field("Column").select_option("Amount")
    designer.shows(1)
    designer.drop(file("sku,Net amount\nb,3\nc,2\n", "next/data.csv"))
    expect(designer.drawer).to_contain_text('it lacks "Amount"; it adds "Net amount"')
    designer.run("Failed")
    designer.click('"Net amount" is "Amount"', designer.report)
    designer.node(2).click()
    assert designer.shows(2) == [["c", "2"], ["b", "3"]]

    designer.click("Keep both")
    assert designer.shows(2) == [["b", "3"], ["c", "2"]]
    designer.node(2).click()
    assert designer.shows(1) == [["a", "1"]]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_workbook_goes_in_and_out_in_any_zone(browser, site, tmp_path, zone):
    workbook = openpyxl.Workbook()
    workbook.active.append(["first"])
    for row in [["day", "clock"], [dt.date(2026, 3, 1), dt.time(8, 15)]]:
        (workbook["Times"] if "Times" in workbook else workbook.create_sheet("Times")).append(row)
    workbook.save(tmp_path / "book.xlsx")
    with browser.new_context(viewport=VIEWPORT, timezone_id=zone, service_workers="block") as context:
        app = Designer(context.new_page(), site)
        app.drop(tmp_path / "book.xlsx")
        app.click("Times")
        assert app.shows(1) == [["2026-03-01", "08:15:00"]]
        written = openpyxl.load_workbook(io.BytesIO(app.download("Export", "Download Excel")[1]))
    assert list(written.active.values)[1] == (dt.datetime(2026, 3, 1), dt.time(8, 15))


def test_a_file_too_large_to_keep_is_linked_again(designer, tmp_path):
    with (path := tmp_path / "large.csv").open("w") as large:
        large.write("n,pad\n")
        large.writelines([f"1,{'x' * 997}\n"] * 270_000)
    steps = flow(
        ("read", "read", {"path": "large.csv"}), ("sum", "group_by", {"aggregations": [{"column": "n"}]}, "read")
    )
    designer.load(steps)
    with designer.page.expect_file_chooser() as chooser:
        designer.click("Add file")
    chooser.value.set_files(path)
    expect(designer.drawer).to_contain_text("Automatic: CSV")  # until then, "Saved" is about the flow
    designer.saved()
    designer.page.reload()
    designer.node("sum").click()
    expect(designer.node("read")).to_contain_text("too large to keep")
    with designer.page.expect_file_chooser() as chooser:
        designer.click("Link the file")
    chooser.value.set_files(path)
    assert designer.shows(1) == [["270000"]]
    path.unlink()


def test_a_database_grows_from_run_to_run(designer):
    designer.load(flow(("n", "sql", {"query": "select 1 as n"}), ("out", "write", {"path": "log.sqlite"}, "n")))
    designer.download("Run")
    designer.page.reload()
    connection = sqlite3.connect(":memory:")
    connection.deserialize(designer.download("Run")[1])
    assert connection.execute("select n from data").fetchall() == [(1,), (1,)]
    connection.close()


def test_a_second_tab_follows_the_first_and_cannot_undo_its_work(designer, context, site, file):
    other = Designer(context.new_page(), site)
    expect(other.page.get_by_text("Drop a file or folder")).to_be_visible()
    designer.drop(file("n\n1\n"))
    other.node(1).click()
    assert other.shows(1) == [["1"]]
    other.page.get_by_label("Flow name").fill("renamed")
    other.saved()
    designer.page.reload()
    expect(designer.page.get_by_label("Flow name")).to_have_value("renamed")
    expect(designer.node(1)).to_be_visible()
