"""Choosing sheets, and marking a table in the view of the file as it lies."""

from playwright.sync_api import expect

import lite
from tests.formats.test_sheets import YEAR, workbook

OPEN = "Mark the table in the file…"


def report(titles, areas):
    """A header of two rows that no merged cell gives away, a row of units, and a note."""
    rows = [[f"Title {n}"] for n in range(titles)]
    rows += [["Area", "People", None, "Homes", None], ["name", "Town", "Country", "Town", "Country"], ["unit", "k", "k", "k", "k"]]  # fmt: skip
    rows += [[f"Area {n}", n, n + 1, n + 2, n + 3] for n in range(areas)]
    return workbook({"Data": [*rows, ["Provisional", 1, 1, 1, 1]]})


class View:
    def __init__(self, designer):
        self.designer = designer
        designer.click(OPEN, designer.drawer)
        self.grid = designer.dialog.get_by_role("grid")
        self.result = designer.dialog.get_by_role("region", name="Result")

    def row(self, number):
        return self.grid.locator(f'tr[data-row="{number - 1}"] th')

    def line(self, name):
        return self.designer.dialog.get_by_role("slider", name=name, exact=True)

    def press(self, name):
        self.designer.click(name, self.designer.dialog)
        self.settle()

    def settle(self):
        expect(self.designer.dialog.locator(".raw-sheet")).to_have_attribute("aria-busy", "false")

    def gives(self, *names):
        expect(self.result.locator(".chip")).to_have_text(list(names))


def test_a_report_is_marked_by_mouse_and_keys_and_the_marks_hold_next_month(designer, file):
    designer.drop(file(report(3, 150), "report.xlsx"))
    view = View(designer)
    view.row(4).click()
    view.press("First row, no header")
    view.gives(*(f"Column {n}" for n in range(1, 6)))
    view.row(4).drag_to(view.row(5))
    view.press("Header")
    view.gives("Area name", "People Town", "People Country", "Homes Town", "Homes Country")

    view.grid.press("ArrowDown")
    view.press("Leave out")
    expect(view.row(6)).to_contain_text("Left out")
    view.line("End of the data").press("ArrowUp")
    view.settle()
    expect(view.row(157)).to_contain_text("Footer")
    view.line("Last column").locator("span").drag_to(view.grid.get_by_role("columnheader", name="D"), target_position={"x": 2, "y": 9})  # fmt: skip
    view.gives("Area name", "People Town", "People Country")
    view.press("Undo")
    expect(view.result).to_contain_text("150 rows, 5 columns")
    assert designer.barriers("dialog") == []
    designer.click("Done")
    assert designer.shows(150)[0] == ["Area 0", "0", "1", "2", "3"]

    settings = designer.flow_file()["nodes"][0]["settings"]
    later = lite.read(file(report(5, 160), "later.xlsx"), layout=settings["layout"])
    assert (later.height, later.columns[1]) == (160, "People Town")


def test_sheets_are_ticked_and_tables_chosen_and_lines_cut(designer, file):
    designer.drop(file(workbook(YEAR), "year.xlsx"))
    expect(designer.nodes).to_contain_text("Jan 26 · year.xlsx")
    designer.field("Feb 26").check()
    assert designer.shows(3)[2] == ["bolt", "3", "Feb 26"]
    expect(designer.drawer).not_to_contain_text("differs")
    designer.field("All sheets, and any added later").check()
    designer.shows(4)
    expect(designer.nodes).to_contain_text("All sheets · year.xlsx")
    designer.click("Delete step")

    tables = [["Sales"], ["item", "n"], ["a", 1], ["b", 2], [], ["Returns"], ["item", "n", "why"], ["c", 3, "late"], ["d", 4, "bent"]]  # fmt: skip
    designer.drop(file(workbook({"North": tables, "South": tables}), "shops.xlsx"))
    expect(designer.preview.get_by_role("button", name=OPEN)).to_be_visible()
    view = View(designer)
    designer.dialog.get_by_role("button", name="Returns A").click()
    view.gives("item", "n", "why")
    designer.dialog.get_by_role("combobox").select_option("South")
    view.settle()
    designer.dialog.get_by_label("Stack all sheets").check()
    view.gives("item", "n", "why", "Sheet")
    view.settle()
    expect(designer.dialog.get_by_role("combobox")).to_have_value("South")
    view.press("Stack all 2 tables")
    expect(view.result).to_contain_text("8 rows")
    assert designer.barriers("dialog") == []
    designer.click("Done")
    designer.click("Delete step")

    designer.drop(file("IDKINDQTY\nA1bolt012\nB2nuts345\n", "stock.txt"))
    view = View(designer)
    for position in (2, 5):
        designer.dialog.locator(".raw-ruler").click(position={"x": position * 8, "y": 8})
        view.settle()
    view.line("Cut 2").press("ArrowRight")
    view.gives("ID", "KIND", "QTY")
    view.line("Cut 1").press("Delete")
    view.gives("IDKIND", "QTY")
    view.press("Find it automatically")
    view.gives("IDKINDQTY")
