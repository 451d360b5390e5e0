"""What the page shows of the last run is current, or is marked as out of date."""

from playwright.sync_api import expect

from tests.support.oracles import flow

ROWS = ("1", "sql", {"query": "from range(3)"})


def tick(designer, id):
    return designer.node(id).locator('.badge[data-level="done"]')


def test_an_edit_hides_the_tick_and_the_download_until_it_is_undone(designer):
    designer.load(flow(ROWS, ("2", "write", {"path": "out.csv"}, "1")))
    designer.run()
    offered = designer.report.get_by_role("button", name="out.csv")
    designer.node(2).click()
    designer.page.keyboard.press("ArrowDown")  # where a step stands changes no row
    expect(tick(designer, 2)).to_be_visible()
    expect(offered).to_be_visible()

    designer.field("File name").fill("other.csv")
    expect(designer.report).to_contain_text("Out of date")
    expect(tick(designer, 2).or_(offered)).to_have_count(0)
    designer.click("Undo")
    expect(tick(designer, 2).or_(offered)).to_have_count(2)
    expect(designer.report).not_to_contain_text("Out of date")


def test_a_new_step_does_not_inherit_the_tick_of_a_deleted_one(designer):
    designer.load(flow(ROWS))
    designer.node(1).click()
    designer.add("Record count")
    designer.run()
    expect(tick(designer, 2)).to_be_visible()
    designer.node(2).click()
    designer.page.keyboard.press("Delete")
    designer.node(1).click()
    designer.add("Record count")
    designer.shows(1)
    expect(tick(designer, 2)).to_have_count(0)


def test_a_run_that_ends_while_another_flow_is_open_ticks_nothing_there(designer):
    designer.load(flow(("1", "sql", {"query": "select 1 as n"}), name="Other"))
    designer.load(flow(ROWS, ("2", "write_catalog", {"table": "t"}, "1"), name="Load"))
    # The run waits for this lock, as it would for another tab's commit.
    designer.page.evaluate("""async () => {
      const [{ name }] = await indexedDB.databases();
      await new Promise((acquired) => navigator.locks.request(name, () => new Promise((end) => acquired(window.release = end))));
    }""")
    designer.click("Run")
    designer.choose("Flow menu", "Open…")
    designer.dialog.locator(".side-item", has_text="Other").click()
    designer.add("Record count")
    designer.page.evaluate("release()")
    expect(designer.report).to_contain_text("a run of another flow, Load")
    expect(tick(designer, 2)).to_have_count(0)


def test_a_double_click_and_a_held_key_run_once(designer):
    page, append = designer.page, {"table": "t", "write_mode": "append"}
    designer.load(flow(ROWS, ("2", "write_catalog", append, "1")))
    run = page.get_by_role("button", name="Run", exact=True)

    def ends_at(rows):
        expect(designer.catalog).to_contain_text(f"{rows} rows")
        expect(run).to_be_enabled()

    run.click()
    ends_at(3)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.down("Control")
    page.keyboard.down("Enter")
    ends_at(6)
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.up("Control")
    run.focus()
    page.keyboard.down("Enter")
    ends_at(9)
    run.focus()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(run).to_be_enabled()
    designer.click("Runs")
    expect(page.locator(".past-run")).to_have_count(3)


def test_an_explore_step_with_a_broken_chart_has_a_warning(designer):
    designer.load(flow(ROWS, ("2", "explore", {"charts": [{"x": "gone"}]}, "1")))
    expect(
        designer.node(2).get_by_role("img", name='Chart 1 cannot be drawn. There is no column "gone"')
    ).to_be_visible()
