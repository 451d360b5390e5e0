"""Linked folders, with real directory handles: those of the origin's private file system."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow

# No test can click the browser's own picker and prompts, so those two are stood in for.
BROWSER_PROMPTS = """
window.showDirectoryPicker = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("sales", { create: true });
const isGranted = (mode) => ["readwrite", mode].includes(localStorage.granted ?? "read");
FileSystemHandle.prototype.queryPermission = async ({ mode }) => (isGranted(mode) ? "granted" : "prompt");
FileSystemHandle.prototype.requestPermission = async ({ mode }) => {
  if (!navigator.userActivation.isActive) throw new DOMException("User activation is required.", "SecurityError");
  if (!isGranted(mode)) localStorage.granted = mode;
  return "granted";
};
window.handleAt = async (path, create) => {
  let folder = await showDirectoryPicker();
  for (const name of path.split("/").slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
  return folder.getFileHandle(path.split("/").at(-1), { create });
};
window.put = async (path, text) => {
  const stream = await (await handleAt(path, true)).createWritable();
  await stream.write(text);
  await stream.close();
};
"""


@pytest.fixture
def app(context, site):
    context.add_init_script(BROWSER_PROMPTS)
    opened = Designer(context.new_page(), site)
    put(opened, "jan.csv", "n\n1\n")
    yield opened
    assert opened.complaints == []


def put(app, path, text):
    app.page.evaluate("([path, text]) => put(path, text)", [path, text])


def text_of(app, path):
    """A file that a run replaces in mid-read cannot be read, so it is read again."""
    return app.page.evaluate(
        """(path) => handleAt(path).then((file) => {
          const read = async () => (await file.getFile()).text();
          return read().catch(read);
        }, () => null)""",
        path,
    )


def test_a_linked_folder_is_read_as_it_is_now_and_saved_into_with_care(app):
    app.click("Link a folder")
    app.shows(1)
    put(app, "feb.csv", "n\n2\n")
    app.shows(2)
    app.add("Write data")
    app.field("Save in").select_option("sales")
    app.run("The next run would read sales/results/output.csv as data")
    app.click("Do not read subfolders")
    app.click("Run")
    app.click("Save", app.dialog)
    expect(app.report).to_contain_text("Wrote 2 rows to sales/results/output.csv")
    expect(app.report).not_to_contain_text("Out of date")

    # The run waits for a file that is still growing, and replaces its own result without asking.
    app.page.evaluate("""async () => {
      let text = "n\\n";
      await put("mar.csv", text);
      window.writer = setInterval(() => put("mar.csv", (text += "3\\n")), 200);
    }""")
    app.click("Run")
    expect(app.page.get_by_text("Waiting for sales/mar.csv to be finished")).to_be_visible()
    app.page.evaluate("clearInterval(writer); setTimeout(put, 300, 'mar.csv', 'n\\n3\\n')")
    expect(app.report).to_contain_text("Wrote 3 rows")
    assert text_of(app, "results/output.csv") == "n\n2\n1\n3\n"

    put(app, "results/output.csv", "my notes")
    app.click("Run")
    expect(app.dialog).to_contain_text("was not written by Lite Flows, or has been changed since")
    assert app.barriers() == []
    app.page.keyboard.press("Escape")
    expect(app.report).to_contain_text("Nothing was written")
    app.click("Run")
    expect(app.dialog).to_be_visible()
    put(app, "results/output.csv", "my later notes")
    app.click("Replace", app.dialog)
    expect(app.report).to_contain_text("changed while the flow ran")
    assert text_of(app, "results/output.csv") == "my later notes"
    app.click("Run")
    app.click("Replace", app.dialog)
    expect(app.report).to_contain_text("Wrote 3 rows")

    app.page.evaluate("localStorage.granted = 'nothing'")
    app.page.reload()
    app.node(1).click()
    expect(app.drawer).to_contain_text("needs your permission to read the linked folder sales")
    app.click("Reconnect sales", app.drawer)
    app.shows(3)
    app.run("Wrote 3 rows")

    app.click("Files")
    assert app.barriers() == []
    _, backup = app.download("Back up")
    assert [name for name in zipfile.ZipFile(io.BytesIO(backup)).namelist() if name.startswith("files")] == []
    expect(app.dialog).to_contain_text("are not included: sales")
    app.page.keyboard.press("Escape")
    app.click("Unlink sales")
    expect(app.dialog).to_contain_text('It is used by the flow "sales"')
    app.click("Unlink", app.dialog)
    expect(app.page.get_by_text("No files yet")).to_be_visible()
    assert text_of(app, "jan.csv") == "n\n1\n"


def test_a_flow_runs_by_itself_once_for_each_change_in_one_of_two_tabs(app, context, site):
    app.click("Link a folder")
    app.load(
        flow(
            ("read", "read", {"path": "sales", "recursive": False}),
            ("count", "record_count", {"name": "rows"}, "read"),
            ("write", "write", {"path": "sales/results/log.csv", "append": True}, "count"),
        )
    )
    app.click("Run")
    app.click("Save", app.dialog)
    expect(app.report).to_contain_text("Added 1 row")
    app.click("Run automatically")
    app.dialog.get_by_label("When the files that it reads change").check()
    app.dialog.get_by_label("Every").check()
    assert app.barriers() == []
    app.click("Save", app.dialog)
    other = Designer(context.new_page(), site)

    def is_now(state):
        for each in (app, other):
            expect(each.page.get_by_role("button", name="Run automatically")).to_have_text(state)

    def logs(*counts):
        expected = "".join(f"{line}\n" for line in ["rows", *counts])
        for _ in range(300):
            if text_of(app, "results/log.csv") == expected:
                break
            app.page.wait_for_timeout(100)
        assert text_of(app, "results/log.csv") == expected

    is_now("On")
    put(app, "feb.csv", "n\n2\n")
    logs(1, 2)
    put(app, "mar.csv", 'n\n"3\n')
    is_now("Failed")
    put(app, "mar.csv", "n\n3\n")
    logs(1, 2, 3)
    is_now("On")
    other.page.close()

    app.node("count").click()
    app.field("Column name").fill("half typed")
    expect(app.page.get_by_role("button", name="Run automatically")).to_have_text("Paused")
    app.field("Column name").blur()
    expect(app.preview.locator("thead")).to_contain_text("half typed")
    app.saved()
    app.click("Undo")
    expect(app.page.get_by_role("button", name="Run automatically")).to_have_text("On")
    app.saved()
    # The timer also runs a flow that is not open.
    app.choose("Flow menu", "New flow")
    app.page.evaluate("{ const { now } = Date; Date.now = () => now() + 16 * 60_000; } null")
    logs(1, 2, 3, 3)
    app.click("Runs")
    expect(app.page.get_by_text("automatic", exact=True)).to_have_count(4)


def test_a_link_takes_the_place_of_a_stored_copy_until_it_is_unlinked(app, file):
    app.drop(file("n\n7\n8\n", "sales/old.csv").parent)
    app.shows(2)
    app.click("Link a folder")
    app.click("Use it for sales")
    app.shows(1)
    app.page.get_by_title("sales: 1 file").hover()
    app.click("Unlink sales")
    app.click("Unlink", app.dialog)
    app.shows(2)


def test_a_browser_without_the_api_says_so(context, site):
    context.add_init_script("delete window.showDirectoryPicker")
    app = Designer(context.new_page(), site)
    app.click("Link a folder")
    expect(app.dialog).to_contain_text("This browser cannot link a folder")
