"""REST API and Read data, from the browser against a server on loopback."""

import base64
import gzip
import io
import json
import time
from email.utils import formatdate

import polars as pl
import pytest
from hypothesis import given, strategies as st
from playwright.sync_api import expect

from lite.outside.rest_options import fill_json, fill_url
from tests.support.oracles import flow
from tests.support.web_api import web_api

ITEMS = [{"id": number, "user": {"name": f"u{number}"}} for number in range(7)]
ROWS = [{"id": each["id"], "user.name": each["user"]["name"]} for each in ITEMS]
_STORED = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
  const stores = [...database.objectStoreNames].map((name) => database.transaction(name).objectStore(name));
  return [await Promise.all(stores.map((store) => done(store.getAll()))), { ...localStorage }, { ...sessionStorage }];
}"""


@pytest.fixture
def rest(granted, api_server):
    def read(respond, parameters=(), **settings):
        api_server.answers(respond)
        return granted.read("rest_api_reader", {"url": f"{api_server.origin}/items"} | settings, **dict(parameters))

    return read


def by_offset(request):
    start = int(request.query["offset"])
    return {"data": {"items": ITEMS[start : start + min(int(request.query["limit"]), 3)]}}


def by_page(request):
    page = int(request.query["p"])
    return ITEMS[page * 3 : page * 3 + 3] or (404, {"detail": "Invalid page."}, {})


def by_cursor(request):
    start = int(request.query.get("cursor", 0))
    following = str(start + 3) if start < 6 else None
    address = following and f"http://{request.headers['host']}/items?cursor={following}"
    body = {"items": ITEMS[start : start + 3], "meta": {"next": following}, "@odata.nextLink": address}
    return 200, body, {"X-Next": following} if following else {}


OFFSET = {"pagination": "offset", "record_path": "data.items"}
CURSOR = {"pagination": "cursor", "record_path": "items"}
PAGED = {
    "offset": (by_offset, OFFSET | {"page_size": 2}, 5),
    "offset, with a smaller page than was asked for": (by_offset, OFFSET, 4),
    "page": (by_page, {"pagination": "page", "page_param": "p", "start_page": 0}, 4),
    "cursor": (by_cursor, CURSOR | {"cursor_path": "meta.next"}, 3),
    "next address": (by_cursor, CURSOR | {"cursor_path": "@odata.nextLink"}, 3),
    "header": (by_cursor, CURSOR | {"cursor_location": "header", "cursor_path": "X-Next"}, 3),
}


@pytest.mark.parametrize("kind", PAGED)
def test_pagination_gives_each_record_once(rest, api_server, kind):
    respond, settings, requests = PAGED[kind]
    result = rest(respond, **settings)
    assert (result.get("rows"), len(api_server.requests)) == (ROWS, requests), result
    assert "There may be more" not in result["notices"]


@pytest.mark.parametrize(
    ("respond", "settings", "count", "notice"),
    [
        (by_offset, OFFSET | {"max_pages": 2}, 6, "Stopped after 2 pages"),
        (by_offset, OFFSET | {"max_records": 4}, 4, "Stopped at 4 records"),
        (lambda _: ITEMS, {"max_records": 5}, 5, "Stopped at 5 records"),
        (lambda _: ITEMS, {"pagination": "page"}, 7, "Page 2 repeats an earlier page"),
        (lambda _: {"items": ITEMS}, CURSOR | {"cursor_path": "next"}, 7, 'The first page has no "next"'),
    ],
)
def test_stopping_short_is_a_notice(rest, respond, settings, count, notice):
    result = rest(respond, **settings)
    assert result["rows"] == ROWS[:count]
    assert notice in result["notices"]


def test_values_stay_exact_and_a_late_page_widens_a_column(rest):
    pages = [
        '[\n {"id": 9007199254740993, "code": "00420", "n": 1}\n]',
        '[{"id": 1, "code": "NA", "n": 7.6, "late": true}]',
        "[]",
    ]
    assert rest(lambda request: pages[int(request.query["page"]) - 1], pagination="page")["rows"] == [
        {"id": "9007199254740993n", "code": "00420", "n": 1, "late": None},
        {"id": 1, "code": "NA", "n": 7.6, "late": True},
    ]


def test_an_answer_with_no_records_keeps_its_columns(granted, rest, api_server):
    assert rest(lambda _: [], last_columns={"id": "Int64"})["rows"] == []
    nested = ("it", "rest_api_reader", {"url": api_server.origin, "last_columns": {"tags": [{"name": "String"}]}})
    unnesting = ("q", "sql", {"query": "select unnest(tags).name as tag from input_1"}, "it")
    assert granted.run(nested, unnesting, ("out", "external_output", {}, "q"))["rows"] == []
    assert "columns are not known" in rest(lambda _: [])["message"]


def test_a_post_sends_parameters_as_values(rest, api_server):
    text = 'a/b?c&d="e" é'
    settings = {
        "method": "POST",
        "url": f"{api_server.origin}/find/${{text}}?fixed=1",
        "body": '{"like": "%${text}%", "most": ${most}}',
        "params": [{"name": "q", "value": "${text}"}],
        "headers": [{"name": "X-Tenant", "value": "7"}],
    }
    assert rest(lambda _: {"found": 1}, {"text": text, "most": 5}, **settings)["rows"] == [{"found": 1}]
    (request,) = api_server.requests
    assert (request.method, request.path) == ("POST", "/find/a%2Fb%3Fc%26d%3D%22e%22%20%C3%A9")
    assert (request.query, json.loads(request.body)) == ({"fixed": "1", "q": text}, {"like": f"%{text}%", "most": 5})
    assert [request.headers[name] for name in ("x-tenant", "content-type", "referer")] == [
        "7",
        "application/json",
        None,
    ]


@given(st.text())
def test_any_text_stays_one_value(text):
    assert json.loads(fill_json('{"a": "<${x}>", "b": ${x}}', {"x": text})) == {"a": f"<{text}>", "b": text}
    assert not set(fill_url("https://h/?q=${x}", {"x": text}).removeprefix("https://h/?q=")) & set("/?&#= ")


@pytest.mark.parametrize("as_date", [False, True])
def test_retries_wait_as_long_as_retry_after_says(rest, api_server, as_date):
    def respond(_):
        wait = formatdate(time.time() + 2, usegmt=True) if as_date else "1"
        return ITEMS if len(api_server.requests) > 1 else (429, "", {"Retry-After": wait})

    assert rest(respond)["rows"] == ROWS
    first, second = api_server.requests
    assert second.time - first.time >= 0.95  # unasked, it waits half a second


FAILURES = {
    "answered with status 503": (lambda _: (503, "", {"Retry-After": "0"}), {"max_retries": 2}, "network", 3),
    'status 400: "no such field"': (lambda _: (400, "no such field", {}), {}, "network", 1),
    "asks us to wait 3,600 seconds": (lambda _: (429, "", {"Retry-After": "3600"}), {}, "network", 1),
    "did not respond for 1.5 seconds": (lambda _: time.sleep(6) or [], {"timeout": 1.5, "max_retries": 0}, "timeout", 1),
    "could not be reached": (lambda _: (200, "[{}", {"Content-Length": 99}), {"max_retries": 0}, "network", 1),
    "is not JSON": (lambda _: "<html>Sign in</html>", {}, "network", 1),
    'Did you mean "items"': (by_cursor, {"record_path": "item"}, "settings", 1),
    "Say where the records are": (by_offset, {"pagination": "offset"}, "settings", 1),
    "not the URL's origin": (lambda _: {"items": ITEMS, "n": "http://example.invalid/"}, CURSOR | {"cursor_path": "n"}, "network", 1),
    'The first page has no "next"': (by_cursor, CURSOR | {"cursor_path": "next"}, "network", 1),
    "Access-Control-Expose-Headers": (by_cursor, CURSOR | {"cursor_location": "header", "cursor_path": "Link"}, "network", 1),
    "not valid JSON": (None, {"method": "POST", "body": "{a: 1}"}, "settings", 0),
    "may not set the header Cookie": (None, {"headers": [{"name": "Cookie", "value": "a"}]}, "settings", 0),
    "has not been entered": (None, {"auth": "bearer", "secret": "absent"}, "secret", 0),
}  # fmt: skip


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failure_names_its_cause_and_its_node(rest, api_server, cause):
    respond, settings, code, requests = FAILURES[cause]
    result = rest(respond, **settings)
    assert cause in result["message"]
    assert (result["code"], result["node"], len(api_server.requests)) == (code, "it", requests)


def test_cors_is_distinguished_from_no_server_and_no_grant(granted, api_server):
    def failure(origin):
        return granted.read("rest_api_reader", {"url": f"{origin}/items", "max_retries": 0})

    api_server.answers(lambda _: ITEMS, usual_headers={})
    assert "Access-Control-Allow-Origin" in failure(api_server.origin)["message"]
    assert "could not be reached" in failure(api_server.closed_origin)["message"]
    with web_api() as other:
        assert failure(other.origin)["code"] == "capability"
        api_server.answers(lambda _: (302, "", {"Location": f"{other.origin}/items"}))
        assert "redirect" in failure(api_server.origin)["message"]
        assert other.requests + other.probes == []


def test_secrets_are_sent_by_name_and_kept_nowhere(granted, rest, api_server):
    secret = "s3cr3t/+ word"
    api_server.answers(lambda _: ITEMS)
    designer = granted.open(("it", "rest_api_reader", {"url": f"{api_server.origin}/own", "auth": "bearer"}))
    designer.click("Secrets…")
    designer.dialog.get_by_label("Name").fill("token")
    designer.dialog.get_by_label("Value").fill(secret)
    designer.click("Add secret")
    assert designer.barriers() == []
    designer.click("Close", designer.dialog)
    expect(designer.field("Secret")).to_have_value("token")

    def sent(**settings):
        assert rest(lambda _: ITEMS, secret="token", **settings)["rows"] == ROWS
        return api_server.requests[0]

    assert sent(auth="bearer").headers["authorization"] == f"Bearer {secret}"
    assert sent(auth="api_key").headers["x-api-key"] == secret
    assert sent(auth="api_key", key_name="key", key_location="query").query == {"key": secret}
    basic = sent(auth="basic", username="åse").headers["authorization"]
    assert base64.b64decode(basic.removeprefix("Basic ")).decode() == f"åse:{secret}"
    refused = rest(
        lambda r: (401, f"bad key {r.query['X-API-Key']} in {r.target}", {}),
        auth="api_key",
        key_location="query",
        secret="token",
    )
    assert "status 401" in refused["message"]
    everything = json.dumps([refused, granted.js("lite.getFlow()"), designer.page.locator("html").evaluate(_STORED)])
    assert everything.count("status 401") > 1  # the run's history is among it
    assert "s3cr3t" not in everything


def test_only_a_button_or_a_run_fetches(granted, api_server):
    api_server.answers(by_offset)
    settings = OFFSET | {"url": f"{api_server.origin}/sample"}
    designer = granted.open(("count", "record_count", {}, "it"), ("it", "rest_api_reader", settings))
    designer.field("Page size").fill("3")
    expect(designer.drawer).to_contain_text("Nothing is fetched until you ask")
    assert api_server.requests == []
    designer.click("Fetch sample")
    assert designer.shows(3) == [["0", "u0"], ["1", "u1"], ["2", "u2"]]
    expect(designer.drawer).to_contain_text("These rows are a sample")
    assert (len(api_server.requests), designer.barriers()) == (1, [])
    designer.node("count").click()
    expect(designer.preview).to_contain_text("1 row, 1 column, from a sample")
    designer.node("it").click()
    assert designer.download("Export", "Download CSV")[1].count(b"\n") == 8
    assert len(designer.shows(7)) == 7
    assert granted.js("lite.getFlow()")["nodes"][1]["settings"]["last_columns"] == {
        "id": "Int64",
        "user.name": "String",
    }


def test_a_subflow_fetches_once_for_each_row(granted, api_server):
    api_server.answers(lambda request: {"path": request.path})
    inner = flow(("it", "rest_api_reader", {"url": f"{api_server.origin}/${{n}}"}), ("out", "flow_output", {}, "it"))
    granted.js(
        "text => lite.addFile('each.json', text)", json.dumps(inner | {"parameters": [{"name": "n", "default": "0"}]})
    )
    each = {
        "path": "each.json",
        "each_row": True,
        "label_runs": False,
        "parameters": [{"parameter": "n", "column": "n"}],
    }
    numbers = ("numbers", "sql", {"query": "select range::text as n from range(40)"})
    result = granted.run(numbers, ("it", "run_flow", each, "numbers"), ("out", "external_output", {}, "it"))
    assert result["rows"] == [{"path": f"/{n}"} for n in range(40)]
    assert len(api_server.requests) == 40
    granted.designer.node("it").click()
    granted.designer.shows(40)


def test_read_data_takes_a_url(granted, api_server):
    parquet = io.BytesIO()
    pl.DataFrame({"n": [1, 2]}).write_parquet(parquet)
    files = {
        "/a%20b.csv.gz": gzip.compress("Report\nk;n\n007;1.250,75\n".encode("cp1252")),
        "/latest": parquet.getvalue(),
    }
    api_server.answers(lambda request: files.get(request.path, (404, "", {})))

    def read(path):
        return granted.read("read", {"path": api_server.origin + path})

    assert read("/a b.csv.gz?v=1")["rows"] == [{"k": "007", "n": 1250.75}]
    assert read("/latest")["rows"] == [{"n": 1}, {"n": 2}]
    assert "status 404" in read("/absent.csv")["message"]
    files["/latest"] = b"n\n3\n"
    assert read("/latest")["rows"] == [{"n": 3}]
    designer = granted.open(("it", "read", {"path": f"{api_server.origin}/latest?again"}))
    designer.click("Fetch now", designer.drawer)
    assert designer.shows(1) == [["3"]]
