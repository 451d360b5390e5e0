"""A run never gives the old rows of a file that was edited on disk."""

from playwright.sync_api import expect


def test_a_run_refuses_an_edited_file_whose_rows_are_cached(designer, file):
    designer.drop(file("n\n1\n2\n"))
    designer.shows(2)
    designer.run()
    designer.saved()
    file("n\n1\n2\n3\n")
    designer.click("Run")
    expect(designer.report).to_contain_text("data.csv was changed or moved after it was added")
