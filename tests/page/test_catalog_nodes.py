import re

from playwright.sync_api import expect

from tests.support.delta import rows
from tests.support.designer import Designer
from tests.support.oracles import flow

LOADING = flow(("read", "read", {"path": "data.csv"}), ("save", "write_catalog", {"table": "t"}, "read"))
# Both runs then end on the same version, and wait to commit.
HOLD_LOCK = """async () => {
  [{ name: window.lock }] = await indexedDB.databases();
  await new Promise((acquired) => navigator.locks.request(lock, () => new Promise((done) => acquired(void (window.release = done)))));
}"""
RELEASE_TO_TWO = """async () => {
  while ((await navigator.locks.query()).pending.filter(({ name }) => name === lock).length < 2)
    await new Promise((resolve) => setTimeout(resolve, 50));
  release();
}"""


def test_a_load_is_merged_seen_in_the_history_and_undone(designer, file):
    designer.load(LOADING)
    designer.drop(file("id,name\n1,ash\n2,birch\n"))
    designer.shows(2)
    designer.run()
    designer.node("save").click()
    designer.field("Mode").select_option("upsert")
    designer.field("id", "Keys").check()
    designer.drop(file("id,name\n2,beech\n3,cedar\n", "later/data.csv"))
    designer.node("save").click()
    designer.run("Added 1 row and updated 1 row in t, version 1")
    designer.run("Nothing changed in t")
    designer.field("Mode").select_option("append")
    designer.run("version 2")

    designer.load(flow(("manage", "manage_table", {"table": "t"})))
    designer.node("manage").click()
    designer.shows(3)
    designer.field("Action").select_option("restore")
    designer.field("Version or tag").fill("0")
    designer.run("restored 0 as version 3")
    expect(designer.catalog).to_contain_text("2 rows, version 3")


def test_a_reader_turns_tracking_on_and_gets_a_cursor_of_its_own(designer, file):
    designer.load(LOADING)
    designer.drop(file("id\n1\n2\n"))
    designer.shows(2)
    designer.run()
    designer.load(flow(("changes", "read_catalog", {"table": "t", "changes": "last_run"})))
    designer.node("changes").click()
    expect(designer.drawer).to_contain_text("In the catalog: 2 rows, version 0.")
    designer.click("Give it a cursor of its own", designer.drawer)
    expect(designer.drawer).to_contain_text("does not track changes")
    designer.click("Enable change tracking", designer.drawer)
    designer.click("Enable change tracking", designer.dialog)
    designer.shows(0)
    expect(designer.drawer).to_contain_text("In the catalog: 2 rows, version 1.")
    expect(designer.drawer.get_by_role("button", name="Enable change tracking")).to_have_count(0)


def test_two_tabs_that_write_at_once_take_turns(designer, context, site, tmp_path):
    def writing(query, mode):
        return flow(
            ("sql", "sql", {"query": query}), (mode, "write_catalog", {"table": "t", "write_mode": mode}, "sql")
        )

    designer.load(writing("select 'first' as tab", "error"))
    designer.run("version 0")
    tabs = {"a": designer, "b": Designer(context.new_page(), site)}
    versions = []
    for mode, count in [("overwrite", 2), ("append", 1)]:
        for name, app in tabs.items():
            app.load(writing(f"select '{name}' as tab from range({count})", mode))
        designer.page.evaluate(HOLD_LOCK)
        for app in tabs.values():
            app.click("Run")
        designer.page.evaluate(RELEASE_TO_TWO)
        for app in tabs.values():
            expect(app.report).to_contain_text("Finished")
        reports = [app.report.inner_text() for app in tabs.values()]
        assert sum("Another tab saved tables meanwhile" in report for report in reports) == 1
        versions += [int(re.search(r"version (\d)", report)[1]) for report in reports]
    assert sorted(versions) == [1, 2, 3, 4]

    for key, content in designer.stored_catalog().items():
        (tmp_path / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / key).write_bytes(content)
    last = "ab"[versions.index(2)]
    assert [row["tab"] for row in rows(tmp_path, "t", 2)] == [last] * 2
    assert [row["tab"] for row in rows(tmp_path, "t")] == sorted(f"{last}{last}ab")
