"""Files that are too large to preview at once."""

from playwright.sync_api import expect

_RECORD = """() => {
  window.sizes = new Set();
  new MutationObserver(() => sizes.add(document.querySelector(".table-view output")?.textContent))
    .observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def test_the_first_rows_are_provisional_until_all_are_read(designer, file):
    rows = "name,n\n" + f"{'x' * 100},5\n" * 400_000
    designer.page.evaluate(_RECORD)
    expect(designer.page.locator("html")).to_have_attribute("data-engine", "ready")
    designer.page.workers[0].evaluate(
        "pyodide.runPython('from lite.formats.codecs.csv import parts; parts.MIN_PART_BYTES = 1 << 20')"
    )
    designer.drop(file(rows + "late,7.60\n", "large.csv"))
    assert designer.shows(400_001)[0][1] == "5.0"
    assert "Provisional: the first 200 rows, 2 columns" in designer.page.evaluate("[...sizes]")
    assert len(designer.page.workers) > 1 or designer.page.evaluate("navigator.hardwareConcurrency") == 1

    designer.page.workers[0].evaluate(
        "pyodide.runPython('from lite.api import session; session.current_session().engine.cache.budget = 1000')"
    )
    designer.drop(file(rows, "huge.csv"))
    designer.preview.get_by_role("button", name="Read all rows").wait_for()
    expect(designer.preview).to_contain_text("Provisional")
    designer.click("Read all rows")
    assert designer.shows(400_000)[0][1] == "5"
