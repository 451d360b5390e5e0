"""lite-offline.html and the demos that are made from it, opened from file:// with no network."""

import base64
import gzip
import json
import re

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.screens import assert_accessible
from tools.setup import DIST

SINGLE_FILE = DIST / "lite-offline.html"
MARKUP = "</script><!-- <script>console.error(1)</script> $& <!-- files -->"
_START_POOL_WORKER = """async () => {
  const { pool } = host, { submit } = pool;
  pool.maxWorkers = 1;
  await pool.countWork(10);
  while (!pool.pythonWorkers && !pool.members[0].failure) await new Promise((resolve) => setTimeout(resolve, 20));
  pool.submit = (...given) => {
    const reply = submit.apply(pool, given);
    reply.wait().then(() => reply.hasFailed || console.log("A pool worker has done a job."));
    return reply;
  };
}"""


def parts_of(demo):
    found = re.findall(r'<script type="application/gzip" id="(demo/[^"]*)">([^<]*)<', demo.read_text("utf-8"))
    return {name: gzip.decompress(base64.b64decode(text)) for name, text in found}


def rows_in(parts):
    """The values of n in all the tables' data files."""
    stored = json.loads(parts["demo/contents.json"])["catalog"]
    data = [each["part"] for each in stored if each["key"].endswith(".parquet") and "_delta_log" not in each["key"]]
    return sorted(n for part in data for n in pl.read_parquet(parts[part])["n"])


def save_demo(app, path, *ticked, used=False):
    app.choose("Flow menu", "Save as offline demo…")
    if used:
        app.click("Tick what this flow uses")
    for name in ticked:
        app.dialog.get_by_role("checkbox", name=name, exact=True).check()
    with app.page.expect_download(timeout=90_000) as download:
        app.click("Save the demo")
    download.value.save_as(path)
    return path


def test_the_single_file_is_at_most_45_mb():
    assert SINGLE_FILE.stat().st_size <= 45_000_000


def test_a_truncated_single_file_reports_it(context, tmp_path):
    (tmp_path / "cut.html").write_bytes(SINGLE_FILE.read_bytes()[:3_000_000])
    page = context.new_page()
    page.goto((tmp_path / "cut.html").as_uri())
    expect(page.locator("body")).to_contain_text("This file is cut short")


@pytest.mark.timeout(300)
def test_a_demo_contains_what_was_ticked_and_has_its_own_storage(context, stick, file, tmp_path):
    own = Designer(context.new_page(), (stick / SINGLE_FILE.name).as_uri())
    own.drop(file(f"text\n{MARKUP}\n", "shown <b>.csv"))
    own.drop(file("text\nPRIVATE cell\n", "PRIVATE.csv"))
    tables = [("a", "sql", {"query": "select 7 as n"}), ("b", "write_catalog", {"table": "shown"}, "a")]
    own.load(flow(*tables, ("c", "write_catalog", {"table": "PRIVATE"}, "a"), name="PRIVATE flow"))
    own.run()
    own.load(flow(("t", "read_catalog", {"table": "shown"}), ("out", "flow_output", {}, "t"), name="Inner"))
    steps = [("read", "read", {"path": "shown <b>.csv"}), ("code", "code", {"code": "output_df = {'n': [1]}"})]
    own.load(flow(*steps, ("sub", "run_flow", {}), name=MARKUP))
    own.node("sub").click()
    own.field("Flow").select_option(label="Inner")
    own.node("code").click()
    own.click("Trust this flow", own.drawer)
    own.shows_rows([["1"]])

    with (tmp_path / "large.bin").open("wb") as large:
        large.truncate(101_000_000)
    own.click("Files")
    with own.page.expect_file_chooser() as chooser:
        own.click("Add file")
    chooser.value.set_files(tmp_path / "large.bin")
    own.choose("Flow menu", "Save as offline demo…")
    expect(own.dialog).to_contain_text("the flows that it runs (Inner)")
    own.dialog.get_by_role("checkbox", name="large.bin").check()
    own.click("Save the demo")
    expect(own.dialog.get_by_role("alert")).to_contain_text("101 MB of data, and a demo holds at most 100 MB")
    assert_accessible(own)
    own.click("Cancel")

    path = save_demo(own, stick / "demo.html", "shown <b>.csv", "shown")
    assert b"PRIVATE" not in b"".join(parts_of(path).values()) + path.read_bytes()
    demo = Designer(context.new_page(), path.as_uri())
    expect(demo.page.get_by_label("Flow name")).to_have_value(MARKUP)
    demo.node("read").click()
    assert demo.shows(1) == [[MARKUP]]
    demo.node("sub").click()
    demo.shows_rows([["7"]])
    demo.node("code").click()
    expect(demo.drawer.get_by_role("button", name="Trust this flow")).to_be_visible()

    demo.click("Files")
    with demo.page.expect_file_chooser() as chooser:
        demo.click("Add file")
    chooser.value.set_files(file("text\nPRIVATE cell\n", "PRIVATE.txt"))
    parts = parts_of(save_demo(demo, tmp_path / "again.html"))
    contents = json.loads(parts["demo/contents.json"])
    assert (contents["version"], contents["tables"]) == (1, ["General.default.shown"])
    assert [each["path"] for each in contents["files"]] == ["shown <b>.csv"]
    assert (rows_in(parts), b"PRIVATE" in b"".join(parts.values())) == ([7], False)

    demo.load(
        flow(("a", "sql", {"query": "from range(3)"}), ("b", "write_catalog", {"table": "shown"}, "a"), name="Mine")
    )
    demo.run()
    demo.page.get_by_role("button", name="shown <b>.csv").first.hover()
    demo.click("Remove shown <b>.csv")
    demo.click("Remove", demo.dialog)
    demo.saved()
    (stick / "moved").mkdir()
    demo.page.goto(path.rename(stick / "moved/renamed.html").as_uri())
    expect(demo.page.get_by_label("Flow name")).to_have_value("Mine")
    expect(demo.catalog).to_contain_text("3 rows, version 1")
    expect(demo.page.get_by_role("region", name="Files")).not_to_contain_text("csv")
    demo.choose("Flow menu", "Open…")
    expect(demo.dialog.locator(".side-item")).to_have_count(3)
    assert demo.complaints == []
    demo.page.close()

    own.page.reload()
    expect(own.catalog.get_by_text("1 row, version 0")).to_have_count(2)
    expect(own.page.get_by_role("region", name="Files")).to_contain_text("shown <b>.csv")
    expect(own.page.get_by_label("Flow name")).to_have_value(MARKUP)
    assert own.complaints == []


@pytest.mark.timeout(300)
def test_what_the_flow_uses_is_ticked_and_no_more(designer, file, tmp_path):
    app = designer
    file("n\nPRIVATE\n", "in/april.csv")
    app.drop(file("n\n1\n", "in/may.csv").parent)
    app.shows(2)
    for n, tables in [(5, ["joined", "PRIVATE"]), (6, ["joined"])]:
        writes = [(name, "write_catalog", {"table": name}, "a") for name in tables]
        app.load(flow(("a", "sql", {"query": f"select {n} as n"}), *writes))
        app.run()
    app.load(flow(("q", "sql", {"query": "from joined"}), ("out", "flow_output", {}, "q"), name="Inner"))
    month = [{"name": "month", "type": "string", "default": "may"}]
    app.load(flow(("read", "read", {"path": "in/${month}.csv"}), ("sub", "run_flow", {}), parameters=month))
    app.node("sub").click()
    app.field("Flow").select_option(label="Inner")

    parts = parts_of(save_demo(app, tmp_path / "demo.html", used=True))
    contents = json.loads(parts["demo/contents.json"])
    assert ([each["path"] for each in contents["files"]], len(contents["flows"])) == (["in/may.csv"], 2)
    assert (rows_in(parts), b"PRIVATE" in b"".join(parts.values())) == ([6], False)
    assert rows_in(parts_of(save_demo(app, tmp_path / "old.html", "joined", "Include the tables' history"))) == [5, 6]


def test_the_worker_pool_starts_from_the_single_file_and_ends_with_stop(context, stick):
    app = Designer(context.new_page(), (stick / SINGLE_FILE.name).as_uri())
    expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")
    (engine,) = app.page.workers
    engine.evaluate(_START_POOL_WORKER)
    (member,) = (worker for worker in app.page.workers if worker is not engine)
    rows = ("rows", "sql", {"query": "select range as n from range(100_000)"})
    endless = ("endless", "sql", {"query": "select sum(hash(n, range) % 7) from input_1, range(99999999)"}, "first")
    writes = [
        (name, "write_catalog", {"table": name}, source) for name, source in (("first", "rows"), ("last", "endless"))
    ]
    app.load(flow(rows, writes[0], endless, writes[1]))
    with app.page.expect_console_message(lambda message: message.text == "A pool worker has done a job."):
        app.click("Run")
    with member.expect_event("close"):
        app.click("Stop")
    expect(app.report).to_contain_text("Stopped. Nothing was written.")
    assert app.stored_catalog() == {} and app.complaints == []
