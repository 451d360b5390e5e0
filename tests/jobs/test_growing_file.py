"""A folder whose file grows, and is then corrected, is appended to a table."""

from playwright.sync_api import expect


def test_a_corrected_file_stops_the_append_and_one_click_resumes_it(designer, file):
    app = designer

    def add(text):
        with app.page.expect_file_chooser() as chooser:
            app.click("Add folder")
        chooser.value.set_files(file(text, "inbox/year=2026/log.csv").parents[1])

    add("n\n1\n2\n")
    assert app.shows(2) == [["1", "2026"], ["2", "2026"]]
    app.field("Only new files").fill("inbox")
    app.add("Write to Catalog")
    app.field("Table").fill("log")
    app.field("Mode").select_option("append")
    app.run("2 rows")
    add("n\n1\n2\n3\n")
    app.run("1 row")
    stored = app.stored_catalog()
    add("n\n1\n7\n3\n4\n")
    app.run("was loaded before and changed")
    assert app.stored_catalog() == stored
    app.click("Load only the rows beyond those loaded", app.report)
    app.run("1 row")
    expect(app.catalog).to_contain_text("4 rows")
