"""Prepares data in the page's grid, as an analyst does."""

from contextlib import contextmanager

from playwright.sync_api import expect

_SCROLL = """async (grid, left) => {
  grid.scrollTo({ left });
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}"""


class Analyst:
    def __init__(self, designer):
        self.designer, self.page = designer, designer.page
        self.panel = designer.preview.get_by_role("form")

    def heading(self, name):
        return self.designer.preview.locator(".column-name").filter(has=self.page.get_by_text(name, exact=True))

    def scroll_to(self, name):
        """The grid draws only the columns in view."""
        heading, grid = self.heading(name), self.designer.preview.locator(".grid")
        for left in range(0, 4000, 800):
            if heading.count():
                break
            grid.evaluate(_SCROLL, left)
        return heading

    def cell(self, text):
        return self.designer.preview.get_by_role("cell", name=text, exact=True).first

    def wait(self):
        expect(self.designer.preview).to_have_attribute("aria-busy", "false")

    def pick(self, target, *items):
        """Goes through the menu of a cell, of a column by its name, or of a list of columns."""
        self.wait()
        for index, name in enumerate(target if isinstance(target, list) else []):
            self.scroll_to(name).click(modifiers=["Control"] * bool(index))
        target = target[-1] if isinstance(target, list) else target
        (self.scroll_to(target) if isinstance(target, str) else target).click(button="right")
        for item in items:
            self.page.get_by_role("menuitem", name=item, exact=True).click()
        expect(self.panel).to_be_visible()

    def apply(self):
        self.designer.click("Apply", self.panel)
        expect(self.panel).to_have_count(0)
        self.wait()

    @contextmanager
    def action(self, target, *items):
        """Gives the action's panel, and applies it at the end."""
        self.pick(target, *items)
        yield self.panel
        self.apply()

    def do(self, target, *items):
        self.pick(target, *items)
        self.apply()

    def rename(self, old, new):
        with self.action(old, "Rename…"):
            self.panel.get_by_label("New name").fill(new)

    def formula(self, column, name, text):
        with self.action(column, "Column from a formula…"):
            self.panel.get_by_label("Column name").fill(name)
            self.panel.get_by_role("textbox", name="Formula").fill(text)

    def add(self, search, title):
        """Finds a step in the palette by other words than its title."""
        palette = self.page.get_by_role("navigation", name="Palette")
        palette.get_by_label("Search steps").fill(search)
        palette.get_by_role("button", name=title).first.click()

    def select_step(self, text):
        """The latest step whose card has this text. The canvas may have to be moved to it."""
        self.designer.nodes.filter(has_text=text).last.dispatch_event("click")

    def has_steps(self, *titles):
        expect(self.designer.nodes.locator("strong")).to_have_text(list(titles))
