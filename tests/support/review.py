"""Checks whatever the page shows at a phone's, a tablet's and a desktop's width."""

import os
import re
from itertools import cycle
from pathlib import Path

from playwright.sync_api import expect

from tests.support.designer import VIEWPORT
from tests.support.random_user import covered_buttons

MISFITS = (Path(__file__).parent / "misfits.js").read_text("utf-8").strip().removesuffix(";")
_SIZES = {375: 667, 768: 1024, 1440: 900}
USUAL_TEXT, LARGE_TEXT = 16, 24

# Each is a width, the browser's text size, and the colour scheme that axe checks there, if any.
# Chromium applies a new text size to scripts' media queries only when the window is resized, so the two change together.
# Axe is the slow part, so the screens take turns.
_LOOKS = [
    [(375, LARGE_TEXT, "dark"), (768, USUAL_TEXT, None), (1440, USUAL_TEXT, None)],
    [(375, LARGE_TEXT, None), (768, USUAL_TEXT, None), (1440, USUAL_TEXT, "light")],
]
_ALL_LOOKS = [
    (width, text, scheme)
    for text, scheme in [(LARGE_TEXT, "light"), (USUAL_TEXT, "dark"), (USUAL_TEXT, "light")]
    for width in _SIZES
]
# If it names a folder, every look is checked, and its screenshot is saved there.
SCREENSHOTS = os.environ.get("LITE_SCREENSHOTS")


class Review:
    """Collects the faults of many screens, so that one walk reports all of them."""

    def __init__(self, app):
        self.app, self.faults, self.looks = app, {}, cycle(_LOOKS)
        self.window = getattr(app, "host", app.page)
        self.session = self.window.context.new_cdp_session(self.window)

    def resize(self, width, text=USUAL_TEXT):
        self.session.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
        self.window.set_viewport_size({"width": width, "height": _SIZES[width]})

    def settle(self):
        expect(self.app.page.locator("main")).to_be_attached()
        expect(self.app.page.locator('[aria-busy="true"], .editor.loading')).to_have_count(0)

    def look(self, name, width, text, scheme, within="html"):
        """Checks the page at the size that it has."""
        frame = self.app.page.locator("html").element_handle().owner_frame()
        if scheme:
            self.window.emulate_media(color_scheme=scheme)
        found = frame.evaluate(MISFITS)
        if not frame.locator("[role=menu], .toast").count():
            found += covered_buttons(frame)
        if scheme:
            found += [" ".join(barrier) for barrier in self.app.barriers(within, impacts=None)]
        for fault in found:
            self.faults.setdefault(fault, []).append(f"{name} at {width} px with {text} px text")
        if SCREENSHOTS:
            file = re.sub(r"\W+", "-", name)[:40]
            self.window.screenshot(path=Path(SCREENSHOTS, f"{width}-{text}-{scheme}", f"{file}.png"))

    def screen(self, name, within="html", widths=tuple(_SIZES)):
        """Checks the page at each width, and leaves it as a desktop has it."""
        self.settle()
        for width, text, scheme in _ALL_LOOKS if SCREENSHOTS else next(self.looks):
            if width in widths:
                self.resize(width, text)
                self.look(name, width, text, scheme, within)
        self.resize(VIEWPORT["width"])

    def dialog(self, title, shows="", closes=True):
        """Checks the dialog whose title starts so, once it shows that text."""
        expect(self.app.dialog).to_have_accessible_name(re.compile("^" + re.escape(title)))
        expect(self.app.dialog).to_contain_text(shows)
        self.screen(f"dialog {title}", "dialog")
        if closes:
            self.app.click("Close", self.app.dialog.locator("> header"))

    def report(self):
        return "\n".join(f"{fault}\n    in {places[0]} ({len(places)} in all)" for fault, places in self.faults.items())
