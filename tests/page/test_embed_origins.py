"""Hosts on 127.0.0.1, and frames on localhost, which the browser takes for another site."""

import json

import pyarrow as pa
import pytest
from playwright.sync_api import expect

from lite.hosting.server import serving
from tests.support.embedded import Framed, snippet
from tests.support.oracles import flow
from tools.browsers.chromium import launch_options
from tools.setup import DIST

SAVES = flow(
    ("in", "external_data", {"name": "t"}), ("w", "write_catalog", {"table": "orders", "write_mode": "append"}, "in")
)
READS = flow(("r", "read_catalog", {"table": "orders"}), ("out", "external_output", {}, "r"))
ROWS = [{"id": "007"}, {"id": "008"}]
STRAYS = """[null, {}, 7, "hello", [], { id: 1, result: 1 }, { protocol: "lite-flows/9", id: 1, method: "getFlow" },
  ...[{}, { id: 1 }, { id: {}, method: "run" }, { id: 1, method: null }, { id: 1, error: null }, { event: "output" },
      { event: "output", detail: {} }, { event: "change", detail: {} }].map((part) => ({ protocol: "lite-flows/1", ...part }))]"""


@pytest.fixture
def blocks_third_parties():
    return False


@pytest.fixture
def context(playwright, tmp_path, blocks_third_parties):
    """A real profile, since a private window always blocks third parties. No page or frame may throw."""
    profile, complaints = tmp_path / "profile", []
    (profile / "Default").mkdir(parents=True)
    preferences = {"profile": {"cookie_controls_mode": int(blocks_third_parties)}}
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))
    # Where the service worker can start, it would copy the whole site.
    options = launch_options(is_brief=True) | {"service_workers": "allow" if blocks_third_parties else "block"}
    with playwright.chromium.launch_persistent_context(profile, **options) as opened:
        opened.on("weberror", lambda failure: complaints.append(failure.error))
        yield opened
    assert complaints == []


@pytest.fixture
def elsewhere(site, tmp_path):
    """Two deployments on one origin, /a/ and /b/, which allow the tests' host."""
    folder = tmp_path / "site"
    folder.mkdir()
    for each in DIST.iterdir():
        if each.name != "config.json":
            (folder / each.name).symlink_to(each)
    (folder / "config.json").write_text(json.dumps({"allowedOrigins": [site.removesuffix("/apps/lite/")]}))
    with serving({"/a/": folder, "/b/": folder}) as origin:
        yield origin.replace("127.0.0.1", "localhost")


def test_a_host_that_is_not_listed_can_read_nothing(host, site):
    src = site.replace("127.0.0.1", "localhost")
    assert host.evaluate("src => failed(embed(place, { src }))", src) == "origin"
    methods = ["getFlow", "connect", "getFlow", "run", "loadFlow", "setInput", "addFile", "configure", "stop"]
    heard = host.evaluate(
        """([src, methods]) => new Promise((resolve) => {
          const [frame, heard] = [Object.assign(document.createElement("iframe"), { src }), []];
          addEventListener("message", ({ data }) => {
            if (heard.push(data) > methods.length) resolve(heard);
            if (data.event) methods.forEach((method, id) => frame.contentWindow.postMessage({ ...data, id, method }, "*"));
          });
          place.replaceChildren(frame);
        })""",
        [src, methods],
    )
    assert heard[0] == {"protocol": "lite-flows/1", "event": "hello", "detail": {}}
    assert [each["error"]["code"] for each in heard[1:]] == ["origin"] * len(methods)
    expect(host.frame_locator("iframe").locator("body")).to_contain_text("may not embed this page")
    assert host.frames[1].evaluate("indexedDB.databases()") == []


def test_deployments_and_tenants_on_one_origin_are_kept_apart(host, elsewhere):
    outcomes = host.evaluate(
        """async ([origin, saves, reads, rows]) => {
          window.first = await embed(place, { src: `${origin}/a/`, storage: "one", flow: saves });
          await Promise.all([first.setInput("t", rows), first.run(), first.loadFlow(reads)]);
          const others = [["/b/", "one"], ["/a/", "two"]].map(([path, storage]) =>
            embed(place, { src: origin + path, storage, flow: reads, headless: true }));
          const all = [first, ...(await Promise.all(others))];
          return [first.persistent, ...(await Promise.all(all.map((lite) => failed(lite.run()))))];
        }""",
        [elsewhere, SAVES, READS, ROWS],
    )
    assert outcomes == [True, "no error", "table_missing", "table_missing"]

    first, other, _ = host.frames[1:]
    host.evaluate(
        "window.heard = []; for (const name of ['change', 'output']) first.on(name, () => heard.push(name)); null"
    )
    first.evaluate(f"{STRAYS}.forEach((stray) => parent.postMessage(stray, '*'))")
    # What is well formed counts only from the frame's own parent, and from the embed's own frame.
    other.evaluate(
        """(flow) => {
          parent.frames[0].postMessage({ protocol: "lite-flows/1", id: 1, method: "loadFlow", params: { flow } }, "*");
          parent.postMessage({ protocol: "lite-flows/1", event: "change", detail: flow }, "*");
        }""",
        SAVES,
    )
    reading = "first.run().then(({ outputs }) => outputs.result.toRows())"
    assert host.evaluate(reading) == ROWS
    assert host.evaluate("heard") == ["output"]

    host.evaluate("window.again = new Promise((resolve) => first.on('ready', resolve)); null")
    first.evaluate("location.reload()")
    assert host.evaluate(f"again.then(() => {reading})") == ROWS

    kept = other.evaluate(
        """async () => {
          const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
          const { name, version } = (await indexedDB.databases()).find(({ name }) => /\\/a\\/.*"one"/.test(name));
          const upgraded = await done(indexedDB.open(name, version + 1));
          return done(upgraded.transaction("catalog").objectStore("catalog").getAllKeys());
        }"""
    )
    assert any(key.endswith(".parquet") for key in kept)
    expect(Framed(host, "iframe >> nth=0").page.get_by_role("alert")).to_contain_text("Reload")


@pytest.mark.parametrize("blocks_third_parties", [True])
def test_the_bare_protocol_where_third_party_storage_is_blocked(host, elsewhere):
    host.goto(host.url)  # without embed.js
    client = snippet("js", "The protocol").replace("https://flows.example.com/", f"{elsewhere}/a/")
    connected, rows, unknown, replies = host.evaluate(
        f"""async ([saves, reads, rows]) => {{
          const replies = [];
          addEventListener("message", ({{ data }}) => "id" in data && replies.push(data.id));
          {client}
          const sent = call("setInput", {{ name: "t", data: rows }});
          for (const stray of {STRAYS}) frame.contentWindow.postMessage(stray, "*");
          await Promise.all([sent, call("loadFlow", {{ flow: saves }}), call("run"), call("loadFlow", {{ flow: reads }})]);
          const {{ outputs }} = await call("run");
          const unknown = await call("dance").catch((error) => error.code);
          return [await connected, [...new Uint8Array(outputs.result)], unknown, replies];
        }}""",
        [SAVES, READS, ROWS],
    )
    assert pa.ipc.open_stream(bytes(rows)).read_all().to_pylist() == ROWS
    assert (connected, unknown, replies) == ({"persistent": False}, "request", [1, 2, 3, 4, 5, 6, 7])
    expect(Framed(host).page.locator(".save-state")).to_contain_text("Nothing is saved")
