"""A run that is killed at any point leaves all of its writes or none."""

import contextlib
import itertools
import os
import random
import signal
import time

import pytest
from playwright.sync_api import expect

from tests.support.delta import delta, folder_of, rows
from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.browsers.chromium import launch_options

KILLS = int(os.environ.get("LITE_KILLS", "8"))
STEPS = flow(
    ("numbers", "sql", {"query": "select range as n from range(3)"}),
    ("log", "write_catalog", {"table": "log", "write_mode": "append"}, "numbers"),
    ("count", "sql", {"query": "select range as id, (select count(*) from log) as logged from range(500)"}),
    (
        "state",
        "write_catalog",
        {"table": "state", "write_mode": "upsert", "merge_keys": ["id"], "track_changes": True},
        "count",
    ),
)
KEEP_WORKER = """{
  const Original = Worker;
  window.Worker = class extends Original { constructor(...given) { super(...given); window.worker = this; } };
}"""
RUN_FOR = """async (milliseconds) => {
  [...document.querySelectorAll("button")].find((button) => button.textContent.trim() === "Run").click();
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  return document.querySelector('[aria-label="Last run"]')?.textContent.includes("Finished") ?? false;
}"""


def count_stored_runs(app, folder):
    """Checks that the two tables agree, and that every stored file belongs to a commit."""
    stored = app.stored_catalog()
    for key, content in stored.items():
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        (folder / key).write_bytes(content)
    if not stored:
        return 0
    runs = delta(folder, "log").version() + 1
    assert (len(rows(folder, "log")), delta(folder, "state").version() + 1) == (3 * runs, runs)
    assert [row["logged"] for row in rows(folder, "state")] == [3 * runs] * 500
    commits = "".join(
        path.read_text() for name in ("log", "state") for path in folder_of(folder, name).glob("_delta_log/*.json")
    )
    assert not [
        key
        for key in stored
        if key.endswith(".parquet") and "_delta_log" not in key and key.rpartition("/")[2] not in commits
    ]
    return runs


def kill_tabs(context):
    for process in context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]:
        if process["type"] == "renderer":
            with contextlib.suppress(ProcessLookupError):
                os.kill(process["id"], signal.SIGKILL)
    time.sleep(0.5)  # or a new tab is given a spare process that is not yet known to be dead


@pytest.mark.timeout(480)
@pytest.mark.parametrize("victim", ["worker", "tab"])
def test_the_catalog_stays_consistent_when_a_run_is_killed_at_random_points(playwright, site, tmp_path, victim):
    chance, aim, stored_runs, landed = random.Random(victim), 200.0, 0, []
    with playwright.chromium.launch_persistent_context(
        tmp_path / "profile", service_workers="block", **launch_options(is_brief=True)
    ) as context:
        context.add_init_script(KEEP_WORKER)
        app = Designer(context.new_page(), site)
        app.load(STEPS)
        app.saved()
        for kill in itertools.takewhile(lambda made: made < KILLS or len(set(landed)) < 2, range(KILLS + 20)):
            expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")
            reported = app.page.evaluate(RUN_FOR, aim * chance.uniform(0.7, 1.3))
            kill_tabs(context) if victim == "tab" else app.page.evaluate("worker.terminate()")
            killed, app = app, Designer(context.new_page(), site)
            killed.page.close()
            expect(app.node("state")).to_be_visible()
            before, stored_runs = stored_runs, count_stored_runs(app, tmp_path / str(kill))
            assert stored_runs - before in ([1] if reported else [0, 1])
            landed.append(stored_runs > before)
            # The kill points converge on the time of the commit, which depends on the machine.
            aim *= 0.8 if landed[-1] else 1.25
    assert set(landed) == {True, False}
