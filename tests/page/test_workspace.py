from playwright.sync_api import expect

from tests.support.oracles import flow
from tests.support.screens import MARKUP, assert_accessible, confirm, listed, press, tab_to

NAME = f"{MARKUP}.csv"
CONTENT = "id,amount\n1,5\n2,7,surplus\n3,9\n"


def test_files_and_runs_are_listed_and_survive_a_reload(designer, file):
    page, main = designer.page, designer.page.get_by_role("main")
    runs = main.get_by_role("group")
    press(page, "Runs")
    expect(main).to_contain_text("No runs yet")
    designer.click("Files")
    expect(main).to_contain_text("No files yet")
    for button, path in [("Add file", file(CONTENT, NAME)), ("Add folder", file("a\n1\n", "sheets/one.csv").parent)]:
        with page.expect_file_chooser() as chooser:
            press(main, button)
        chooser.value.set_files(path)
    expect(main).to_contain_text(f"2 files, {len(CONTENT) + 4}B")

    designer.load(
        flow(("read", "read", {"path": NAME}), ("save", "write_catalog", {"table": "t"}, "read"), name="Load")
    )
    designer.run("Failed")
    designer.click("Send such rows to the rejects", designer.report)
    designer.run()
    warning = designer.report.get_by_role("note").first.locator("p").inner_text()
    designer.load(flow(("other", "sql", {"query": "select 1 as x"}), name=MARKUP))
    designer.run()
    designer.saved()

    page.reload()
    designer.click("Runs")
    summaries, lines = runs.locator("summary"), runs.locator(".run-line")
    expect(summaries).to_contain_text([f"{MARKUP}Finished after", "with 1 warning", "LoadFailed after"])
    expect(runs.first).to_contain_text("1 row")
    for summary in summaries.all()[1:]:
        tab_to(summary)
        page.keyboard.press("Enter")
    expect(lines.filter(visible=True)).to_contain_text(
        ["Saved 2 rows to t, version 0", warning, f"{NAME}, line 3: the row is too wide"]
    )
    assert_accessible(designer)
    press(runs.last, "Read data")
    expect(designer.drawer).to_contain_text(warning)

    designer.click("Files")
    expect(main.get_by_role("table")).to_have_attribute("aria-busy", "false")
    assert [(name, size, readers) for name, size, _, readers, _ in listed(main)] == [
        (NAME, f"{len(CONTENT)}B", "Load"),
        ("sheets/one.csv", "4B", ""),
    ]
    assert_accessible(designer)
    with page.expect_download() as download:
        press(main, f"Download {NAME}")
    assert download.value.path().read_text() == CONTENT
    press(main, f"Remove {NAME}")
    confirm(designer, 'It is used by the flow "Load".Files on your computer are not touched.', "Remove")
    expect(main).to_contain_text("1 file, 4B")
    main.get_by_label("Search files").fill("two")
    expect(main).to_contain_text("No file has “two” in its name")
    main.get_by_label("Search files").fill("ONE")
    designer.click("Read in the flow")
    assert designer.shows(1) == [["1"]]

    designer.click("Runs")
    press(main, "Clear history")
    confirm(designer, "The notices and errors of 3 runs will be lost", "Clear")
    expect(main).to_contain_text("No runs yet")
    designer.saved()
    page.reload()
    designer.click("Files")
    assert [row[0] for row in listed(main)] == ["sheets/one.csv"]
    designer.click("Runs")
    expect(main).to_contain_text("No runs yet")
