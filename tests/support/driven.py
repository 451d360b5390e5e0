"""Drives the page by clicking and typing, in the browsers that Playwright cannot drive."""

import time
from contextlib import suppress

import polars as pl

ORDERS = pl.select(n=pl.int_range(5_000)).select(region=pl.format("région {}", pl.col("n") % 3), total=pl.col("n") % 97)
DRAWER = '//aside[@aria-label="Settings"]'
# A driver cannot work the system's file dialog, but it can fill an input that is in the document.
_HOLD_THE_NEXT_PICKER = """HTMLInputElement.prototype.click = function () {
  delete HTMLInputElement.prototype.click;
  document.body.append(Object.assign(this, { id: "picker" }));
  this.addEventListener("change", () => this.remove());
};"""
_PREVIEW = """const view = document.querySelector('[aria-label="Preview"][aria-busy="false"]');
const cells = (row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent);
return view && [view.querySelector("header output")?.textContent, [...view.querySelectorAll("tbody tr")].map(cells)];"""
_PATIENCE_SECONDS = 90


class DrivenDesigner:
    """A subclass has `script`, `press_with_control`, `complaints`, and `busy`: the errors of a page that is still drawing or gliding."""

    def __init__(self, browser, url, downloads):
        self.browser, self.url, self.downloads = browser, url, downloads
        browser.set_window_rect(width=1440, height=1000)

    def until(self, condition, what):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(*self.busy):
                if found := condition():
                    return found
            time.sleep(0.1)
        shown = self.script("return document.body.innerText")
        raise AssertionError(f"Waited for {what}. The page shows:\n{shown}\n{self.complaints()}")

    def find(self, path):
        return self.until(lambda: self.browser.find_element("xpath", path), path)

    def press(self, path):
        self.until(lambda: self.browser.find_element("xpath", path).click() or True, path)

    def click(self, name, within=""):
        self.press(f'{within}//button[not(@disabled)][normalize-space()="{name}" or @aria-label="{name}"]')

    def choose(self, menu, item):
        self.click(menu)
        self.press(f'//*[@role="menuitem"][normalize-space()="{item}"]')

    def add(self, title):
        self.click(title, '//nav[@aria-label="Palette"]')
        self.says(title, DRAWER)

    def open_node(self, id):
        self.press(f'//*[contains(@class, "react-flow__node")][@data-id="{id}"]')

    def _field(self, label, item):
        within = f'{DRAWER}//*[@aria-label="{item}"]' if item else DRAWER
        return f'{within}//*[@aria-label="{label}" or @id={within}//label[.="{label}"]/@for]'

    def select(self, label, option, item=None):
        self.press(f'{self._field(label, item)}//option[@value="{option}" or .="{option}"]')

    def tick(self, label, column):
        self.press(f'{self._field(label, None)}//input[@type="checkbox"][@aria-label="{column}"]')

    def fill(self, label, text, item=None):
        path = self._field(label, item)
        self.press(path)
        self.press_with_control("a")
        self.find(path).send_keys(text)

    def pick(self, button, path):
        self.script(_HOLD_THE_NEXT_PICKER)
        self.click(button)
        self.find('//input[@id="picker"]').send_keys(str(path))

    def says(self, text, within="//body"):
        self.find(f'{within}[contains(., "{text}")]')

    def shows(self, frame):
        """Waits for the preview to count the frame's rows, and to start with them."""
        rows = [list(map(str, row)) for row in frame.head(3).rows()]

        def is_shown():
            size, cells = self.script(_PREVIEW) or ("", [])
            return cells[:3] == rows and size.startswith(f"{frame.height:,} row")

        self.until(is_shown, f"{frame.height} rows that start with {rows}")

    def saved(self):
        self.find('//*[contains(@class, "save-state")][normalize-space()="Saved"]')

    def downloaded(self, name):
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size and not any(self.downloads.glob("*.part")), name)
        return path.read_bytes()

    def write_query(self, query):
        self.press('//*[contains(@class, "cm-content")]')
        self.press_with_control("a")
        self.find('//*[contains(@class, "cm-content")]').send_keys(query)

    def reload(self):
        self.browser.refresh()

    def new_flow(self):
        self.choose("Flow menu", "New flow")
        self.says("Drop a file or folder")


def do_the_main_job(app, file):
    """With a SQL step, a catalog write and a reload."""
    orders = file(ORDERS.write_csv(), "in/orders.csv")
    app.pick("Add file", orders)
    app.shows(ORDERS)

    app.add("Filter")
    app.select("Column", "total")
    app.select("Test", "is more than")
    app.fill("Value", "50")
    large = ORDERS.filter(pl.col("total") > 50)
    app.shows(large)

    app.add("Group by")
    app.tick("Group by", "region")
    app.click("Add calculation")
    app.select("Column", "total", "calculation 2")
    app.fill("Name", "sales", "calculation 2")
    sales = large.group_by("region").agg(rows=pl.len(), sales=pl.col("total").sum()).sort("region")
    app.shows(sales)

    app.add("Write data")
    app.fill("File name", "sales.csv")
    app.open_node(3)
    app.add("Write to Catalog")
    app.fill("Table", "sales")
    app.click("Run")
    assert app.downloaded("sales.csv") == sales.write_csv().encode()
    app.says("Saved 3 rows to sales, version 0")
    app.saved()

    orders.unlink()
    app.reload()
    app.open_node(2)
    app.shows(large)
    app.press('//section[@aria-label="Catalog"]//button[contains(., "sales")]')
    app.click("Read in the flow")
    app.says("Read from Catalog", DRAWER)
    app.shows(sales)

    app.add("SQL")
    app.write_query("select max(sales) as most, current_date > date '2020-01-01' as late from input_1")
    app.shows(pl.DataFrame({"most": [sales["sales"].max()], "late": ["true"]}))
