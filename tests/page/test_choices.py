"""Every choice of every kind of notice works, on every node that can show it."""

import ast
import base64
import json
import re
from itertools import count
from pathlib import Path

import pytest
from msgspec import convert
from playwright.sync_api import expect

import lite
from lite.flow.document import FlowNode
from lite.flow.settings import build_node
from lite.formats.options import ReadOptions
from lite.nodes import NODES
from lite.nodes.manual_input import Cells
from lite.outside.options import RowsOptions
from tests.outside.conftest import Site
from tests.page.test_editing import with_saved
from tests.support.choice_cases import INVALID_STEPS, cases
from tests.support.choice_cases.case import READERS, RECORD_SOURCES, SHEETS
from tests.support.designer import VIEWPORT
from tests.support.embedded import open_host
from tests.support.oracles import flow
from tests.support.web_api import web_api

_GIVE = """async ([given, dataset]) => {
  for (const [path, text] of given) {
    const file = new File([Uint8Array.fromBase64(text)], path.split("/").at(-1));
    files.set(`s3://b/${path}`, { blob: file, modified: 0 }).set(`/${path}`, { blob: file, modified: 0 });
    await (dataset ? lite.setInput(dataset, file) : lite.addFile(path, file));
  }
}"""
_SEND = """(records) => {
  window.overrides.read = ({ topic }) => topic ? messages : new File([JSON.stringify(records)], "a.json");
  window.messages = records.map((record, offset) => ({ partition: 0, offset, timestamp: 0, value: record.trim?.() ?? JSON.stringify(record) }));
}"""
# Without Kafka's commit, so that a step has to ask about its offsets.
_EMBED = "async () => { delete backends.kafka.commit; window.lite = await embed(place, { backends }) }"
_folders = count()


@pytest.fixture(scope="module")
def server():
    with web_api() as started:
        yield started


@pytest.fixture(scope="module")
def embedded(browser, site, server):
    with browser.new_context(viewport=VIEWPORT, service_workers="block") as context:
        context.route("**/config.json", lambda route: route.fulfill(json={"network": [server.origin]}))
        page = open_host(context, site)
        page.add_script_tag(path=Path(__file__).parent.parent / "outside" / "backends.js")
        page.evaluate(_EMBED)
        context.unroute_all()
        yield Site(page)


def choices_in_source():
    """The module, the label as a pattern, and the setting if it is a literal, for each `Choice(...)` of the engine."""
    root = Path(lite.__file__).parent
    for path in root.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Choice":
                label, place, *_ = [*call.args, *(each.value for each in call.keywords)]
                parts = label.values if isinstance(label, ast.JoinedStr) else [label]
                pattern = "".join(re.escape(p.value) if isinstance(p, ast.Constant) else ".*" for p in parts)
                keys = [each.value for each in getattr(place, "elts", []) if isinstance(each, ast.Constant)]
                yield path.relative_to(root).as_posix(), pattern, keys[-1] if keys else None


def test_every_choice_of_the_engine_has_a_case():
    unclaimed = sorted(
        {(case.origin, *answer) for case in [*cases(), *INVALID_STEPS] for answer in case.answers.items()}
    )
    lacking = []
    # Each is matched to a different clicked choice, the most specific first.
    for origin, label, key in sorted(choices_in_source(), key=lambda each: (not each[2], -len(each[1]))):
        fits = [a for a in unclaimed if a[0] == origin and re.fullmatch(label, a[1]) and key in (None, a[2])]
        if fits:
            unclaimed.remove(fits[0])
        else:
            lacking.append((origin, label, key))
    assert lacking == [], "Add a case to tests/support/choice_cases/."


@pytest.mark.parametrize(("base", "kinds"), [(ReadOptions, READERS), (Cells, SHEETS), (RowsOptions, RECORD_SOURCES)])
def test_every_node_that_takes_the_choices_of_a_source_is_tried(base, kinds):
    assert {kind for kind, node in NODES.items() if issubclass(node, base)} == set(kinds)


def give(site, files, dataset=None):
    encoded = ((path, content.encode() if isinstance(content, str) else content) for path, content in files.items())
    site.js(_GIVE, [[[path, base64.b64encode(content).decode()] for path, content in encoded], dataset])


def set_up(site, server, kind, case):
    """Hands the case's data to a node of this kind, and gives the settings that read it."""
    folder = f"case{next(_folders)}"
    path = f"{folder}/{case.name}"
    if case.name:
        inside = case.data if isinstance(case.data, dict) else None
        files = {f"{path}/{name}": each for name, each in inside.items()} if inside else {path: case.data}
        give(site, {case.name: case.data} if case.first else files, folder if kind == "external_data" else None)
    elif kind in SHEETS and case.data:
        columns = [{"name": name, "type": None} for name in case.data]
        return {"columns": columns, "rows": [list(row) for row in zip(*case.data.values(), strict=True)]}
    elif kind == "rest_api_reader":
        server.answers(case.data if callable(case.data) else lambda _: case.data)
    elif case.data:
        site.js(_SEND, case.data)
    for each in case.first:
        if isinstance(each, dict):
            give(site, each)
        else:
            site.js("flow => lite.loadFlow(flow).then(() => lite.run()).then(() => null)", flow(*each, name="Earlier"))
    return {
        "read": {"path": path},
        "write": {"path": path},
        "external_data": {"name": folder},
        "cloud_storage_reader": {"path": f"s3://b/{path}"},
        "cloud_storage_writer": {"path": f"s3://b/{path}"},
        "sftp_reader": {"path": f"/{path}", "pick": "all", "recursive": True},
        "database_reader": {"table": folder},
        "google_analytics_reader": {"property_id": folder[4:], "metrics": ["sessions"]},
        "kafka_source": {"topic": folder, "track_offsets": False},
        "rest_api_reader": {"url": f"{server.origin}/{folder}"},
    }.get(kind, {})


def settings_of(site):
    node = next(node for node in site.js("lite.getFlow()")["nodes"] if node["id"] == "it")
    build_node(convert(node, FlowNode), {})
    return node.get("settings", {})


def click_each_answer(site, server, kind, case):
    app = site.designer
    site.js("reset()")
    settings = set_up(site, server, kind, case) | case.settings
    steps = [*case.before, ("it", kind, settings, *(step[0] for step in case.before)), *case.after]
    site.js("flow => lite.loadFlow(flow)", flow(*steps, name=kind))
    footer = app.page.locator(".drawer .message")

    # Only the choices get real clicks, which wait for the page to stand still and take far longer.
    def press(name):
        app.page.locator(f'button:text-is("{name}"), button[aria-label="{name}"]').first.dispatch_event("click")

    def bring_up():
        if case.press:
            app.click(case.press)
        shown = footer.filter(has=app.page.get_by_text(next(iter(case.answers)), exact=True))
        shown.wait_for()
        return shown

    app.node("it").dispatch_event("click")
    if NODES[kind].declared.capability and not case.press:
        press("Fetch now")
    if case.after and not case.press:
        app.node(case.after[-1][0]).dispatch_event("click")
    labels = [label for label in bring_up().locator("button").all_text_contents() if label != "Fetch again"]
    assert set(case.answers) <= set(labels)
    before = settings_of(site)
    for number, label in enumerate(labels):
        if number:
            press("Undo")
        (bring_up() if number else footer).get_by_role("button", name=label, exact=True).click()
        after = settings_of(site)
        changed = {
            key: (before.get(key), after.get(key))
            for key in before | after
            if before.get(key, ()) != after.get(key, ())
        }
        assert f'"{case.answers.get(label, "")}' in json.dumps(changed), label
        expect(app.page.locator('.preview[aria-busy="true"], .message:has-text("could not be shown")')).to_have_count(0)


@pytest.mark.timeout(400)
@pytest.mark.parametrize("kind", dict.fromkeys(kind for case in cases() for kind in case.kinds))
def test_each_choice_leaves_a_valid_step(embedded, server, kind):
    errors = []
    embedded.page.on("pageerror", lambda error: errors.append(str(error)))
    for case in cases():
        if kind in case.kinds:
            try:
                click_each_answer(embedded, server, kind, case)
                assert errors == []
            except Exception as error:
                error.add_note(f"The case of {case.origin} with the answers {list(case.answers)}.")
                raise


def test_each_choice_fixes_a_step_that_was_saved_invalid(context, site):
    """An import refuses such steps, so they come from the browser's storage."""
    tried = [(kind, case) for case in INVALID_STEPS for kind in case.kinds]
    steps = [(str(at), kind, case.settings) for at, (kind, case) in enumerate(tried)]
    app = with_saved(context, site, flow(*steps))
    for at, (_, case) in enumerate(tried):
        app.node(at).dispatch_event("click")
        app.click(*case.answers, app.drawer)
        expect(app.drawer).not_to_contain_text(re.compile("could not be shown|is not valid|has no setting"))
    for node in app.flow_file()["nodes"]:
        build_node(convert(node, FlowNode), {})
