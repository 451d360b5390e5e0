"""Host pages, and the designer within them."""

import re

from tests.support.designer import Designer
from tools.docs.generate import GUIDE

FAILED = "(call) => call.then(() => 'no error', (error) => error.code)"


def open_host(context, site):
    """A page beside `site`, with `embed`, `failed` and the element `place` at hand."""
    page = context.new_page()
    page.goto(site.replace("/apps/lite/", "/host/"))
    page.evaluate(
        f"""async url => Object.assign(window, await import(url), {{ place: document.getElementById("lite"), failed: {FAILED} }}) && null""",
        f"{site}embed.js",
    )
    return page


def snippet(language, heading):
    """The first block under a heading of the manual."""
    section = (GUIDE / "embedding.md").read_text("utf-8").partition(f"# {heading}\n")[2]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


class Framed(Designer):
    def __init__(self, host, frame="iframe"):
        self.host = host
        self.find_parts(host.frame_locator(frame))

    def drop_text(self, name, text):
        self.page.locator(".app").evaluate(
            """(app, [name, text]) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([text], name));
              app.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            }""",
            [name, text],
        )

    def paste(self, text):
        self.host.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.locator(".react-flow__pane").click(position={"x": 5, "y": 5})
        self.host.keyboard.press("Control+V")

    def says(self, text):
        """Waits for the message, and dismisses it, so that the next one is a new one."""
        toast = self.page.get_by_role("alert").filter(has_text=text)
        toast.get_by_role("button", name="Dismiss").evaluate("button => button.click()")
        toast.wait_for(state="detached")

    def stored(self):
        """The flows and the paths of the files, over all the databases of the frame's origin."""
        return self.page.locator("html").evaluate(
            """async () => {
              const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
              const found = { flows: [], files: [] };
              for (const { name } of await indexedDB.databases()) {
                const database = await done(indexedDB.open(name));
                found.flows.push(...(await done(database.transaction("flows").objectStore("flows").getAll())));
                found.files.push(...(await done(database.transaction("files").objectStore("files").getAllKeys())));
                database.close();
              }
              return found;
            }"""
        )
