"""A stored file is parsed once. A second visit shows the same, and the cache never stands in the way."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.page.test_linked_folders import BROWSER_PROMPTS
from tests.support.designer import Designer
from tests.support.embedded import Framed
from tests.support.oracles import flow

ROWS = 7_000
# The engine says "Opening" whenever it turns to a file itself.
SPY = """
window.opened = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => /^Opening (?!warm)/.test(data.text) && opened.push(data.text));
  }
};
window.entries = async () => {
  const root = await (await navigator.storage.getDirectory()).getDirectoryHandle("lite-flows-parsed").catch(() => null);
  const found = [];
  for await (const folder of root?.values() ?? [])
    for await (const handle of folder.values()) {
      const size = await handle.getFile().then((file) => file.size, () => 0);
      if (size && !handle.name.includes(".")) found.push({ handle, size, folder: folder.name, name: handle.name });
    }
  return found;
};
window.rewrite = async (change) => {
  const [{ handle }] = await entries();
  const bytes = change(await (await handle.getFile()).bytes());
  await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
};
// The entry is written, but its stream is never closed.
window.stallWrites = () => {
  ReadableStream.prototype.pipeTo = async function (stream) {
    await stream.write(await new Response(this).blob());
    window.isStalled = true;
    await new Promise(() => {});
  };
};
"""
READ = ("read", "read", {"path": "orders.csv"})


def orders(rows=ROWS, last="2.5"):
    """Its last rows hold an empty row, widen one type, and settle a date format."""
    lines = [f"{n},{n % 7},03/04/2026,0{n % 90},{'note ü ' * 20}" for n in range(rows - 1)]
    return "\n".join(["id,amount,day,code,note", *lines, ",,,,", f"{rows - 1},{last},25/04/2026,,"]) + "\n"


@pytest.fixture
def app(context, site):
    context.add_init_script(SPY + BROWSER_PROMPTS)
    opened = Designer(context.new_page(), site)
    yield opened
    assert opened.complaints == []


def entries(page, wanted=lambda found: len(found) == 1):
    for _ in range(300):
        if wanted(found := page.evaluate("entries().then((all) => all.map(({ handle, ...rest }) => rest))")):
            return found
        page.wait_for_timeout(50)
    raise AssertionError(found)


def reopen(app):
    app.saved()
    app.page.reload()
    app.nodes.click()
    return all_that_shows(app)


def all_that_shows(app):
    rows = app.shows(ROWS)
    expect(app.drawer).to_contain_text("Skipped 1 empty row.")
    return rows[:3], app.preview.locator("thead").inner_text(), app.drawer.inner_text()


def was_parsed(app):
    return bool(app.page.evaluate("opened"))


def backup_of(app):
    app.click("Files")
    return zipfile.ZipFile(io.BytesIO(app.download("Back up")[1]))


def test_a_file_is_parsed_once_and_its_entry_never_outlasts_it(app, site, file):
    app.page.evaluate("stallWrites()")
    app.drop(file(orders(), "orders.csv"))
    parsed = all_that_shows(app)
    assert parsed[0][1][:4] == ["1", "1.0", "2026-04-03", "01"]
    for _ in range(300):
        if not app.page.evaluate("window.isStalled"):
            app.page.wait_for_timeout(50)
    assert app.page.evaluate("isStalled")

    assert (reopen(app), was_parsed(app)) == (parsed, True)
    (entry,) = entries(app.page)
    assert (reopen(app), was_parsed(app)) == (parsed, False)

    # The entry changes under the engine, which has read only its first rows.
    app.page.evaluate("rewrite((bytes) => bytes.fill(7, 5000, -5000))")
    app.preview.get_by_role("searchbox").fill("2026-04-25")
    expect(app.preview.locator("tbody td").nth(1)).to_have_text("2.5")
    assert was_parsed(app)

    other = Designer(app.page.context.new_page(), site)
    expect(other.nodes).to_have_count(1)
    other.drop(file(orders(last="3.5"), "newer/orders.csv"))
    expect(app.preview.locator("tbody td").nth(1)).to_have_text("3.5")
    other.page.close()
    entries(app.page, lambda found: len(found) == 1 and found[0]["name"] != entry["name"])
    assert [each.filename for each in backup_of(app).infolist() if each.file_size > 100_000] == ["files/orders.csv"]

    app.page.evaluate("rewrite((bytes) => bytes.fill(48, 14, 18))")  # the label now names another release
    app.page.keyboard.press("Escape")
    app.click("Flow")
    app.drop(file("id\n1\n", "small.csv"))
    entries(app.page, lambda found: not found)


def test_the_cache_gives_way_to_the_users_files(context, site, file):
    context.add_init_script(SPY)
    page, origin, quota = context.new_page(), site.removesuffix("/apps/lite/"), 12_000_000
    context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": quota})
    app = Designer(page, site)
    app.drop(file(orders(), "orders.csv"))
    app.shows(ROWS)
    entries(page)
    size = quota - page.evaluate("navigator.storage.estimate().then(({ usage }) => usage)") + 500_000
    app.drop(file(bytes(size), "large.bin"))
    entries(page, lambda found: not found)
    app.saved()
    page.reload()
    assert backup_of(app).getinfo("files/large.bin").file_size == size


def test_only_stored_files_are_kept_and_each_storage_has_its_own(app, host, file):
    app.page.evaluate("text => put('orders.csv', text)", orders())
    app.click("Link a folder")
    host.evaluate(
        """async ([text, flow]) => {
          window.lite = await embed(place, { storage: "one", flow });
          await lite.addFile("orders.csv", text);
        }""",
        [orders(), flow(READ)],
    )
    framed = Framed(host)
    framed.node("read").click()
    app.shows(ROWS)
    framed.shows(ROWS)
    # Entries are written in the order of their reads, so those of the first files would come before these.
    framed.drop_text("own.csv", orders())
    app.drop(file(orders(), "own.csv"))
    found = entries(app.page, lambda found: len({each["folder"] for each in found}) == 2)
    app.page.wait_for_timeout(500)
    assert len(entries(app.page, bool)) == len(found) == 2
