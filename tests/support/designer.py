"""Drives the page as a user does: by clicking and typing.

The long waits expect a list of texts. With a single text, Playwright would describe the whole page after each failed try.
"""

import base64
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tools.setup import WEB

VIEWPORT = {"width": 1440, "height": 900}

_AXE = WEB / "node_modules" / "axe-core" / "axe.min.js"
_VIOLATIONS = """async (within) => {
  // A colour that is still fading in would be measured half-way.
  for (const each of document.getAnimations()) if (each.effect.getTiming().iterations < Infinity) each.finish();
  return (await axe.run(within, { preload: false, resultTypes: ["violations"] })).violations;
}"""

_STORED_CATALOG = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const [{ name }] = await indexedDB.databases();
  const database = await done(indexedDB.open(name));
  const store = database.transaction("catalog").objectStore("catalog");
  const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
  database.close();
  return Promise.all(keys.map(async (key, at) => [key, (await values[at].blob.bytes()).toBase64()]));
}"""


class Designer:
    def __init__(self, page, url):
        self.complaints = []
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        page.goto(url)
        self.find_parts(page)

    def find_parts(self, page):
        self.page = page
        self.drawer = page.get_by_role("complementary", name="Settings")
        self.preview = page.get_by_role("region", name="Preview")
        self.catalog = page.get_by_role("region", name="Catalog")
        self.nodes = page.locator(".react-flow__node-card")
        self.dialog = page.get_by_role("dialog")
        self.report = page.get_by_role("region", name="Last run")

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def choose(self, menu, *items):
        self.click(menu)
        for item in items:
            self.page.get_by_role("menuitem", name=item, exact=True).click()

    def add(self, title):
        self.click(title, self.page.get_by_role("navigation", name="Palette"))

    def node(self, id):
        return self.page.locator(f'.react-flow__node[data-id="{id}"]')

    def wire(self, source, target, slot=0):
        self.page.wait_for_timeout(400)  # the canvas is still gliding to show a new node
        self.node(source).locator(".source").first.drag_to(self.node(target).locator(".target").nth(slot))

    def field(self, label, item=None):
        within = self.drawer.get_by_role("group", name=item, exact=True) if item else self.drawer
        return within.get_by_label(label, exact=True)

    def drop(self, path):
        """A real drag from outside the browser, so the page gets a File that is backed by the disk."""
        self.page.get_by_role("navigation", name="Palette").wait_for()
        session = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 500, "y": 200, "data": data})

    def load(self, flow):
        self.pick_flow({"name": "flow.json", "mimeType": "application/json", "buffer": json.dumps(flow).encode()})
        self.node(flow["nodes"][-1]["id"]).wait_for()

    def pick_flow(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.choose("Flow menu", "Import a flow file…")
        chooser.value.set_files(file)

    @property
    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    @clipboard.setter
    def clipboard(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)

    def flow_file(self):
        return json.loads(self.download("Flow menu", "Export the flow file")[1])

    def shows(self, height):
        """The rows in view, once the preview has that many."""
        expect(self.preview.locator("header output")).to_have_text([re.compile(f"^{height:,} rows?,")])
        expect(self.preview).to_have_attribute("aria-busy", "false")
        return self.preview.locator("tbody tr").evaluate_all(
            "rows => rows.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent))"
        )

    def shows_rows(self, rows):
        """Waits for these cells, where an edit leaves the number of rows as it was."""
        expect(self.preview.locator("tbody td")).to_have_text([cell for row in rows for cell in row])

    def download(self, button, *items):
        with self.preview.page.expect_download() as download:
            self.choose(button, *items)
        return download.value.suggested_filename, Path(download.value.path()).read_bytes()

    def run(self, outcome="Finished"):
        self.click("Run")
        expect(self.report).to_contain_text([outcome])

    def saved(self):
        expect(self.page.locator(".save-state")).to_have_text("Saved")

    def barriers(self, within="html", impacts=("serious", "critical")):
        """What axe-core finds on the screen as it is. With no `impacts`, that is everything."""
        expect(self.page.locator('.table-view[aria-busy="true"]')).to_have_count(0)  # its old rows are dimmed
        frame = self.page.locator("html").element_handle().owner_frame()
        if not frame.evaluate("'axe' in window"):
            frame.evaluate(_AXE.read_text("utf-8") + "; null")
        found = frame.evaluate(_VIOLATIONS, within)
        return [
            (each["id"], node["html"][:200], node["failureSummary"])
            for each in found
            if not impacts or each["impact"] in impacts
            for node in each["nodes"]
        ]

    def stored_catalog(self):
        return {key: base64.b64decode(content) for key, content in self.page.evaluate(_STORED_CATALOG)}
