"""A lesson from one HTML file on a USB stick, with the network off."""

from collections import Counter
from random import Random

import openpyxl
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from tests.nodes.test_examples import KINDS, as_shown, example_of, prepared
from tests.support.designer import VIEWPORT, Designer
from tests.support.everything import use_every_format_and_a_time_zone, use_every_lazy_part_of_the_page
from tests.support.remote import BrowserEngine
from tests.support.screens import listed

REFUSED_BY = """(url) => new Promise((resolve) => {
  addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
  fetch(url).then(() => resolve("nothing"), () => {});
})"""


def write_marks(path):
    """Gives each house's points, where an exam counts twice."""
    draw, workbook, points = Random(5), openpyxl.Workbook(), Counter()
    workbook.active.append(["house", "essay", "exam"])
    for _ in range(1000):
        house, essay, exam = draw.choice(["Ash", "Elm", "Oak"]), draw.randrange(20), draw.randrange(40)
        workbook.active.append([house, essay, exam])
        points[house] += essay + 2 * exam
    workbook.save(path)
    return points


def charted(app):
    app.click("Show the numbers", app.page.get_by_role("figure", name="Sum of points by house"))
    found = {house: int(points) for house, points in listed(app.dialog)}
    app.page.keyboard.press("Escape")
    return found


def use_every_node(app, file, tmp_path):
    api = BrowserEngine(app.page).fresh()
    use_every_format_and_a_time_zone(api, tmp_path)
    for kind in KINDS:
        example, folder = example_of(kind), tmp_path / kind
        app.page.workers[-1].evaluate("host.workspace.store.clear()")
        folder.mkdir()
        opened = prepared(api, kind, example, lambda content, name, kind=kind: file(content, f"{kind}/{name}"), folder)
        outputs = opened.run(inputs=example.get("datasets", {})).outputs
        for name, wanted in example["gives"].items():
            assert as_shown(pa.table(outputs[name]), wanted) == wanted, kind


@pytest.mark.timeout(300)
def test_a_lesson_is_done_offline_and_taken_home(browser, context, stick, site, file, tmp_path):
    app = Designer(context.new_page(), (stick / "lite-offline.html").as_uri())
    expect(app.page.locator("html")).to_have_attribute("data-offline", "ready")
    use_every_lazy_part_of_the_page(app)
    assert app.page.locator("header img").evaluate("image => image.naturalWidth") > 0

    app.choose("Flow menu", "New flow")
    points = write_marks(tmp_path / "marks.xlsx")
    app.drop(tmp_path / "marks.xlsx")
    app.shows(1000)
    app.add("Formula")
    app.field("Column name").fill("points")
    app.field("Formula").fill("[essay] + 2 * [exam]")
    expect(app.preview).to_contain_text("1,000 rows, 4 columns")
    app.choose("Steps for house", "Chart it")
    app.field("Show").select_option("sum")
    app.field("Of").select_option("points")
    assert charted(app) == points

    app.node(2).click()
    app.add("Cross join")
    app.field("right input").select_option(label="Read data: marks.xlsx")
    app.shows(1000**2)
    app.add("Cross join")
    app.field("right input").select_option(label="Cross join")
    expect(app.preview.get_by_role("img", name="Loading")).to_be_visible()
    app.click("Stop")
    expect(app.preview).to_contain_text("Stopped")
    for _ in range(4):
        app.click("Undo")
    expect(app.nodes).to_have_count(3)
    app.node(3).click()
    assert charted(app) == points

    app.click("Pin to the dashboard", app.page.get_by_role("figure"))
    app.choose("Flow menu", "Save as offline demo…")
    app.dialog.get_by_label("Open on the dashboard").check()
    app.click("Tick what this flow uses")
    with app.page.expect_download(timeout=90_000) as download:
        app.click("Save the demo")
    download.value.save_as(homework := stick / "homework.html")
    assert app.complaints == []
    use_every_node(app, file, tmp_path)
    assert app.page.evaluate(REFUSED_BY, site) == "connect-src"
    app.page.close()

    with browser.new_context(viewport=VIEWPORT, offline=True) as other_computer:
        home = Designer(other_computer.new_page(), homework.as_uri())
        assert charted(home) == points
        home.click("Show the flow")
        expect(home.nodes).to_have_count(3)
        assert home.complaints == []
