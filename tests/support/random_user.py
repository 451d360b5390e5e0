"""A user who edits at random, with the real mouse and keyboard. Each action makes at most one edit."""

from random import Random

from playwright.sync_api import expect

TEXTS = ["7", "1.10", "n", "a b", "15%", "<b>", "${x}", "'", "é", "[n] +", "03/04/2026"]
SIZES = [(1440, 900), (1024, 700), (820, 640)]

# Gives the middle of the part of an element that no scrolling parent cuts off, unless that is a mere sliver.
_MIDDLE = """(element) => {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
  let { left, top, right, bottom } = element.getBoundingClientRect();
  for (let parent = element.parentElement; parent && !parent.matches("body"); parent = parent.parentElement) {
    if (getComputedStyle(parent).overflow !== "visible") {
      const box = parent.getBoundingClientRect();
      [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
      right = Math.min(right, box.left + parent.clientLeft + parent.clientWidth);
      bottom = Math.min(bottom, box.top + parent.clientTop + parent.clientHeight);
    }
    if (parent.matches("dialog")) break;
  }
  return right - left > 8 && bottom - top > 8 ? [(left + right) / 2, (top + bottom) / 2] : null;
}"""

_REACHABLE = f"""(selector) => [...document.querySelectorAll(selector)].flatMap((element) => {{
  const point = ({_MIDDLE})(element);
  if (!point || element.matches(":disabled") || !element.contains(document.elementFromPoint(...point))) return [];
  return [{{ point, name: element.ariaLabel || element.textContent.slice(0, 40) || element.tagName }}];
}})"""

# Steps lie where the user put them, and rows scroll under a table's heading, so neither counts as covered.
_COVERED = f"""() => [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button")].flatMap((button) => {{
  const point = ({_MIDDLE})(button);
  if (!point || button.closest(".react-flow__node")) return [];
  const top = document.elementFromPoint(...point);
  if (button.contains(top) || top?.closest("thead, .gutter")?.closest("table").contains(button)) return [];
  return [`${{button.ariaLabel || button.textContent}} lies under ${{top?.outerHTML.slice(0, 120) ?? "the window's edge"}}`];
}})"""


def covered_buttons(page):
    return page.evaluate(_COVERED)


class RandomUser:
    def __init__(self, designer, seed):
        self.app, self.page, self.random = designer, designer.page, Random(seed)
        self.mouse, self.keyboard = self.page.mouse, self.page.keyboard
        self.done = []

    def find(self, selector):
        """The middle of one of the matching elements that the mouse can reach."""
        found = self.page.evaluate(_REACHABLE, selector)
        if not found:
            return None
        chosen = self.random.choice(found)
        self.done[-1] += f" {chosen['name']!r}"
        return chosen["point"]

    def click(self, selector):
        if point := self.find(selector):
            self.mouse.click(*point)
        return bool(point)

    def drag(self, start, end):
        if start and end:
            self.mouse.move(*start)
            self.mouse.down()
            self.mouse.move(*end, steps=3)
            self.mouse.up()

    def spot(self):
        box = self.page.locator(".canvas").bounding_box()
        return [box[at] + box[size] * self.random.uniform(0.15, 0.8) for at, size in [("x", "width"), ("y", "height")]]

    def scroll(self, selector):
        if point := self.find(selector):
            self.mouse.move(*point)
            self.mouse.wheel(0, self.random.choice([-900, -300, 300, 600]))

    def close_overlays(self):
        for overlay in ("[role=menu]", ".cm-tooltip", "dialog[open]"):
            if self.page.locator(overlay).count():
                self.keyboard.press("Escape")
                expect(self.page.locator(overlay)).to_have_count(0)
        # An editor hands its text to the flow after a pause, or when it is left.
        if self.page.locator(".drawer .cm-focused").count():
            self.click(".drawer > header h2")
        while self.click(".toast [aria-label=Dismiss]"):
            pass

    def select_step(self):
        if not (found := self.click(".card-text strong")):
            self.click("[aria-label='Show all']")
        return found

    def open_step(self):
        return self.app.drawer.count() or self.select_step()

    def add_from_palette(self):
        self.click(".palette .side-item[aria-disabled=false]")
        self.scroll(".palette .scrolling")

    def add_by_search(self):
        self.keyboard.press("Control+k")
        if self.app.dialog.count():
            self.keyboard.type(self.random.choice(["man", "fil", "form", "sql", "expl", "join", "flow in", "sel"]))
            self.keyboard.press("Enter")

    def drag_from_palette(self):
        self.drag(self.find(".palette [draggable=true]"), self.spot())

    def move_step(self):
        self.drag(self.find(".card-text strong"), self.spot())

    def wire(self):
        self.drag(self.find(".react-flow__handle.source"), self.find(".react-flow__handle.target, .card-text"))

    def delete(self):
        if self.click(".card-text strong, .react-flow__edge"):
            self.keyboard.press("Delete")

    def use_keys(self):
        if self.select_step():
            for key in self.random.choice([["Control+d"], ["ArrowRight"], ["Control+x"], ["Control+a", "ArrowDown"]]):
                self.keyboard.press(key)

    def add_note(self):
        self.click("[aria-label='Add a note']")

    def type_text(self):
        fields = "input:not([type=checkbox]), textarea, .cm-content"
        if self.open_step() and self.click(f".drawer :is({fields}), .note textarea"):
            self.keyboard.type(self.random.choice(TEXTS))

    def paste_text(self):
        if self.open_step() and self.click(".drawer :is(td input, .cm-content)"):
            self.app.clipboard = self.random.choice(["15%\n20%", "1.10\t1.1\nx\ty", '"Big" box', "03/04/2026"])
            self.keyboard.press("Control+v")

    def choose_option(self):
        if self.open_step() and (point := self.find(".drawer select")):
            self.mouse.click(*point)
            self.keyboard.press(self.random.choice(["ArrowDown", "End", "Home"]))
            self.keyboard.press("Enter")

    def press_in_drawer(self):
        if self.open_step():
            self.click(".drawer :is(button:not([aria-label^='Choose a']), summary, [type=checkbox])")
            self.scroll(".drawer-body")

    def use_preview(self):
        if self.open_step() and self.click(".preview :is(thead button, .tabs button)"):
            self.click("[role=menuitem]:not([aria-haspopup])")

    def edit_parameters(self):
        self.app.click("Parameters")
        self.click("dialog .dialog-body button")

    def run(self):
        self.keyboard.press("Control+Enter")
        expect(self.page.get_by_role("button", name="Stop", exact=True)).to_be_disabled()

    def resize(self):
        width, height = self.random.choice(SIZES)
        self.page.set_viewport_size({"width": width, "height": height})

    def visit_screen(self):
        self.click("nav[aria-label=Screens] button")

    def act(self):
        weights = {
            self.select_step: 3,
            self.add_from_palette: 3,
            self.add_by_search: 2,
            self.drag_from_palette: 1,
            self.move_step: 2,
            self.wire: 3,
            self.delete: 3,
            self.use_keys: 2,
            self.add_note: 0.3,
            self.type_text: 6,
            self.paste_text: 2,
            self.choose_option: 5,
            self.press_in_drawer: 6,
            self.use_preview: 2,
            self.edit_parameters: 1,
            self.run: 1,
            self.resize: 1,
            self.visit_screen: 1,
        }
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.done.append(action.__name__)
        action()
