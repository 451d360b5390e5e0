"""Whatever the user does, the page has no error and no covered button, and Undo gives the flow as it was."""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.support.oracles import flow
from tests.support.random_user import RandomUser, covered_buttons

SEEDS = [int(seed) for seed in os.environ.get("LITE_SEEDS", "1").split(",")]
EDITS = 200

# Once the page is at rest. What Read data has seen is saved with the flow, but is no edit.
_STORED_FLOW = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".save-state").textContent !== "Saved");
  const [{ name }] = await indexedDB.databases();
  const database = await done(indexedDB.open(name));
  const flows = await done(database.transaction("flows").objectStore("flows").getAll());
  database.close();
  const isKept = (key, value) => key !== "seen" && !(["notes", "inputs"].includes(key) && !value?.length);
  return JSON.parse(JSON.stringify(flows[0], (key, value) => (isKept(key, value) ? value : undefined)));
}"""


def start(app, file):
    app.click("Files")
    with app.page.expect_file_chooser() as chooser:
        app.click("Add file")
    chooser.value.set_files([file("k,n,day\na,1,03/04/2026\nb,2,05/06/2026\n", f"{at}.csv") for at in range(3)])
    cells = {"columns": [{"name": "k", "type": None}], "rows": [["15%"]]}
    app.load(
        flow(
            ("1", "read", {"path": "0.csv"}),
            ("2", "manual_input", cells),
            ("3", "explore", {"charts": [{"pinned": True}]}, "1"),
            ("4", "write_catalog", {"table": "t"}, "3"),
        )
    )
    app.run()
    app.page.on("filechooser", lambda chooser: chooser.element.dispatch_event("cancel"))


def assert_stored(page, expected):
    found, wanted = (json.dumps(each, indent=1, sort_keys=True) for each in (page.evaluate(_STORED_FLOW), expected))
    assert found == wanted


def assert_drawn(app, stored):
    expect(app.nodes).to_have_count(len(stored["nodes"]))
    notes = app.page.locator(".note textarea").evaluate_all("fields => fields.map(({ value }) => value)")
    assert notes == [note["text"] for note in stored.get("notes", [])]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_never_break_the_page(designer, file, seed):
    app, page, user = designer, designer.page, RandomUser(designer, seed)
    start(app, file)
    past, now, future, edits = [], page.evaluate(_STORED_FLOW), [], 0
    try:
        while edits < EDITS:
            chance = user.random.random()
            if (chance < 0.2 and past) or (chance > 0.9 and future):
                name, source, target = ("Undo", past, future) if chance < 0.2 else ("Redo", future, past)
                user.done.append(name)
                app.click(name)
                target.append(now)
                now = source.pop()
                assert_stored(page, now)
                assert_drawn(app, now)
                continue
            user.act()
            assert not app.dialog.count() or covered_buttons(page) == []
            user.close_overlays()
            if (after := page.evaluate(_STORED_FLOW)) != now:
                past, now, future, edits = [*past, now], after, [], edits + 1
            assert covered_buttons(page) == []
            assert app.complaints == []
            if not page.locator(".canvas").count():
                app.click("Flow", page.get_by_role("navigation", name="Screens"))
        for before in past[:-50:-1]:
            user.done.append("Undo")
            app.click("Undo")
            assert_stored(page, before)
    finally:
        print(f"After {edits} edits. The last actions:", *user.done[-12:], sep="\n")
