"""Making a column by typing its result for a few rows."""

from playwright.sync_api import expect

from tests.support.oracles import flow

QUERY = """select range as id, if(range = 4321, 'Cy Fox', ['Lee, Ann', 'van Dijk, Zoë'][range % 2 + 1]) as name,
           if(range = 0, '4th May 1979', '21st June 2001') as since from range(5000)"""


def test_examples_become_a_formula_step(designer):
    designer.load(flow(("q", "sql", {"query": QUERY}), ("last", "record_id", {}, "q"), version=2))
    designer.node("q").click()
    designer.shows(5000)
    designer.choose("Steps for name", "Column from examples…")
    panel = designer.page.get_by_role("form", name="Column from examples")
    expect(panel.get_by_label("Result for row 1", exact=True)).to_be_focused()
    designer.page.keyboard.type("Ann Lee\n")
    expect(panel.get_by_label("Formula")).to_have_text('text_after([name], ", ") + " " + text_before([name], ", ")')
    expect(panel.get_by_label("Result for row 2", exact=True)).to_have_attribute("placeholder", "Zoë van Dijk")
    expect(panel).to_contain_text("1 of 5,000 rows does not fit.")
    assert designer.barriers(".action") == []

    designer.click("Show them")
    panel.get_by_label("Result for row 4322").fill("Cy Fox")
    expect(panel).to_contain_text("Gives a result for all 5,000 rows.")
    panel.get_by_label("Name of the new column").fill("${full} name")
    designer.click("Apply")
    expect(designer.nodes).to_have_count(3)

    designer.choose("Steps for since", "Column from examples…")
    panel.get_by_label("Result for row 1", exact=True).fill("1979-05-04")
    expect(panel.get_by_label("Formula")).to_have_text('to_date([since], "%d %B %Y")')
    designer.click("Apply")
    expect(panel).to_have_count(0)
    designer.node("last").click()
    expect(designer.preview.get_by_role("columnheader").filter(has_text="${full} name")).to_be_visible()
    expect(designer.preview.locator("tbody tr").nth(1)).to_contain_text("Zoë van Dijk2001-06-21")
