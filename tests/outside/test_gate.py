"""With nothing granted, which is the default."""

import json

import pytest
from playwright.sync_api import expect

from lite.errors import CapabilityError
from lite.nodes import NODES
from lite.outside.gate import reason_for
from tests.support.designer import Designer
from tests.support.oracles import flow, table
from tests.support.remote import evaluate
from tests.support.web_api import web_api

SETTINGS = {
    "database_reader": {"connection": "main", "schema": "public", "table": "orders"},
    "database_writer": {"table": "orders", "if_exists": "replace"},
    "cloud_storage_reader": {"path": "s3://b/t", "format": "delta", "changes": "version", "since_version": 2},
    "cloud_storage_writer": {"path": "s3://b/t", "format": "delta", "write_mode": "upsert", "merge_keys": ["n"]},
    "kafka_source": {"topic": "clicks", "sync_name": "nightly", "start_offset": "earliest"},
    "google_analytics_reader": {"metrics": ["sessions"], "sort": [{"field": "sessions", "descending": True}]},
    "sftp_reader": {"path": "in", "pattern": "*.csv", "pick": "latest"},
    "rest_api_reader": {"url": "https://example.invalid/a", "auth": "bearer", "secret": "token"},
}
ONE = ("one", "sql", {"query": "select 1 as n"})
CALLS = [
    "pl.read_database('main', table_name='t')",
    "pl.read_kafka('main', topic_name='t')",
    "pl.read_google_analytics(metrics=['sessions'])",
    "pl.read_sftp('in/*.csv')",
    "pl.read_api('https://example.invalid/a')",
    "pl.read_csv('https://example.invalid/a.csv')",
    "pl.read_parquet('s3://b/a.parquet')",
    "pl.read_from_cloud_storage('s3://b/a.csv', file_format='csv', connection_name='c')",
    "pl.scan_csv_from_cloud_storage('s3://b/a.csv')",
    "pl.scan_delta('s3://b/t', connection_name='c', changes_since=0)",
    "pl.write_to_cloud_storage(pl.select(n=1), 's3://b/a.parquet', connection_name='c')",
    "pl.select(n=1).write_csv_to_cloud_storage('s3://b/a.csv', connection_name='c', encoding='utf8')",
    "pl.select(n=1).write_delta('s3://b/t', connection_name='c', write_mode='append')",
    "pl.select(n=1).write_csv('s3://b/a.csv')",
    "pl.select(n=1).write_database(connection_name='c', table_name='t', schema_name='s', if_exists='append')",
]


def gated(kind):
    return (kind, kind, SETTINGS[kind], *["one"] * (NODES[kind].declared.group == "Output"))


def test_these_are_all_the_nodes_that_need_a_capability():
    assert set(SETTINGS) == {kind for kind, node in NODES.items() if node.declared.capability}


@pytest.mark.parametrize("kind", SETTINGS)
def test_a_flow_opens_completely_and_previews_but_does_not_run(api, kind):
    first = ("first", "code", {"code": "raise ValueError('work was done')"})
    document = flow(first, ONE, gated(kind))
    opened = api.open_flow(document)
    assert json.loads(opened.to_json())["nodes"][-1]["settings"] == SETTINGS[kind]
    assert table(opened.frame("one")).to_pylist() == [{"n": 1}]
    for attempt in (opened.run, lambda: opened.frame(kind)):
        with pytest.raises(CapabilityError, match=NODES[kind].declared.capability) as refusal:
            attempt()
        assert (refusal.value.code, refusal.value.node) == ("capability", kind)


def test_a_subflow_and_a_url_are_checked_before_any_work(api, file, tmp_path):
    first = ("first", "code", {"code": "raise ValueError('work was done')"})
    file(json.dumps(flow(gated("kafka_source"))), "inner.json")
    for step in [("it", "run_flow", {"path": "inner.json"}), ("it", "read", {"path": "https://example.invalid/a.csv"})]:
        with pytest.raises(CapabilityError) as refusal:
            api.open_flow(flow(first, step), files=tmp_path).run()
        assert refusal.value.node == "it"


@pytest.mark.parametrize("call", CALLS)
def test_the_python_functions_fail_in_the_same_way(api, call):
    with pytest.raises(CapabilityError):
        evaluate(api, call)


_WAYS_OUT = """
import js
from pyodide.ffi import create_proxy

def synchronously():
    request = js.XMLHttpRequest.new()
    request.open("GET", URL, False)
    request.send()

refused, quiet = 0, create_proxy(lambda _: None)
for attempt in (
    synchronously,
    lambda: js.fetch(URL).catch(quiet),
    lambda: js.host.outside.fetch('{"url": "%s", "seconds": 5}' % URL),
    lambda: js.WebSocket.new(URL.replace("http", "ws")),
    lambda: js.EventSource.new(URL),
    lambda: js.Worker.new(js.URL.createObjectURL(js.Blob.new([f"fetch('{URL}').catch(() => 0); try {{ importScripts('{URL}') }} catch {{}}"]))),
):
    try:
        attempt()
    except Exception:
        refused += 1
output_df = pl.select(tried=6, refused=refused)
"""


def test_the_page_greys_them_out_and_nothing_reaches_another_origin(browser, site):
    with (
        browser.new_context(viewport={"width": 1440, "height": 900}, service_workers="block") as context,
        web_api() as other,
    ):
        designer, url = Designer(context.new_page(), site), f"{other.origin}/a.csv"
        palette = designer.page.get_by_role("navigation", name="Palette")
        expect(palette.locator("[aria-disabled=true]")).to_have_count(len(SETTINGS))
        expect(palette.get_by_role("button", name="Kafka Source")).to_have_attribute("title", reason_for("kafka"))

        steps = [
            ("url", "read", {"path": url}),
            ("rest", "rest_api_reader", {"url": url}),
            ("sql", "sql", {"query": f"from read_csv('{url}')"}),
            ("code", "code", {"code": f"URL = {url!r}{_WAYS_OUT}"}),
            ONE,
            gated("database_writer"),
        ]
        designer.load(flow(*steps))
        for node, text in [
            ("url", "from the web is off"),
            ("rest", "from the web is off"),
            ("sql", "no file, network"),
        ]:
            designer.node(node).click()
            expect(designer.drawer.locator("footer")).to_contain_text(text)
        designer.node("code").click()
        designer.click("Trust this flow", designer.drawer)
        assert designer.shows(1)[0][0] == "6"
        designer.node("one").click()
        designer.shows_rows([["1"]])
        designer.run("from the web is off")
        assert [node["settings"] for node in designer.flow_file()["nodes"]] == [step[2] for step in steps]
        assert other.requests + other.probes == []
        # The server is there for a page that may ask it.
        context.new_page().goto(other.origin)
        assert other.requests
