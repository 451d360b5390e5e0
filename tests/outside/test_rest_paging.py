"""A REST API is read completely, or the run fails. Each test runs on CPython and in the browser, against a real server."""

import asyncio
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest
from hypothesis import given, strategies as st

import lite
from lite.api import session
from lite.errors import LiteError
from lite.flow.migration import parse_document
from lite.flow.runner import Runner
from lite.outside import rest as pager
from lite.outside.gate import Gate
from lite.runtime.outside import Grants, HttpResponse
from tests.support.oracles import flow
from tests.support.web_api import web_api


class Urllib:
    """HTTP for the engine on CPython, which has no capabilities of its own."""

    def __init__(self, origin):
        self.grants = lambda: Grants(origins=[origin])
        self.secret = {}.get

    async def fetch(self, request):
        body, headers = request.body and request.body.encode(), dict(request.headers)
        sent = urllib.request.Request(request.url, body, headers, method=request.method)
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sent, timeout=request.seconds)
        except HTTPError as error:
            answer = error
        except TimeoutError:
            return "timeout"
        with answer:
            headers = {name.lower(): value for name, value in answer.headers.items()}
            return HttpResponse(
                answer.status, headers, session.current_session().engine.runtime.blob_of(answer.read()), answer.url
            )


def on_cpython(origin, settings):
    gate, document = Gate(Urllib(origin)), parse_document(flow(("it", "rest_api_reader", settings)))
    gate.fetches = "all"
    while True:
        try:
            with session.Run(session.current_session(), gate=gate).active() as run:
                step = Runner(document, run).step("it")
                return {"rows": step.frames["main"].to_dicts(), "notices": " ".join(n.text for n in step.notices)}
        except LiteError as error:
            if not gate.is_waiting:
                return {"code": error.code, "message": str(error)}
        in_thread(gate.fetch_pending())


def in_thread(coroutine):
    """Playwright has the main thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, coroutine).result()


@pytest.fixture(params=["cpython", "browser"])
def read(request, api_server):
    site = request.getfixturevalue("granted") if request.param == "browser" else None

    def read(respond, **settings):
        api_server.answers(respond)
        settings = {"url": f"{api_server.origin}/v1/items"} | settings
        result = site.read("rest_api_reader", settings) if site else on_cpython(api_server.origin, settings)
        return result | {"ids": [row["id"] for row in result.get("rows", [])]}

    return read


def items(page, count=9):
    return [{"id": number} for number in range(count)[page * 3 - 3 : page * 3]]


def page_of(request):
    return int(request.query.get("page") or request.query.get("cursor") or int(request.query.get("offset", 0)) // 3 + 1)


def paged(instead={}, count=9, **beside):  # noqa: B006
    """Pages of three records, but for those in `instead`."""

    def respond(request):
        page = page_of(request)
        return instead.get(page, {"data": items(page, count), "after": page + 1 if page * 3 < count else None} | beside)

    return respond


PAGE = {"pagination": "page", "record_path": "data"}
MODES = {
    "page": PAGE,
    "offset": {"pagination": "offset", "record_path": "data", "page_size": 3},
    "cursor": {"pagination": "cursor", "record_path": "data", "cursor_path": "after"},
}
BAD_PAGES = {
    "errors and no data": ({"data": None, "errors": [{"message": "Timed out"}]}, "Timed out"),
    "errors and some data": ({"data": items(2)[:1], "errors": ["Shard 2 failed"]}, "Shard 2 failed"),
    "an error object": ({"error": {"code": 7}}, "reports an error"),
    "a message": ({"message": "Slow down"}, "Slow down"),
    "not ok": ({"ok": False, "data": []}, "reports an error"),
    "an empty body": ("", "is empty"),
    "null": ({"data": None}, "no list of records"),
    "not found": ((404, "", {}), "status 404"),
}


@pytest.mark.parametrize("mode", MODES)
def test_a_bad_middle_page_fails_the_read(read, mode):
    for name, (page, cause) in BAD_PAGES.items():
        result = read(paged({2: page}), **MODES[mode])
        assert (result.get("code"), cause in result.get("message", "")) == ("network", True), (name, result)


def test_an_error_object_among_plain_lists_is_no_row(read):
    result = read(lambda request: {"detail": "Busy"} if page_of(request) == 2 else items(1), pagination="page")
    assert "Only 3 records could be read. Page 2 is not like the pages before it" in result["message"]


@pytest.mark.parametrize("answer", ["", {"error": "Bad key"}, {"data": None, "errors": ["Bad query"]}])
def test_a_bad_first_page_is_not_an_empty_table(read, answer):
    known = {"last_columns": {"id": "Int64"}}
    assert read(lambda _: answer, **known)["code"] == "network"
    assert read(lambda _: answer, record_path="data", **known)["code"] == "network"


def test_a_record_may_tell_of_an_error(read):
    assert read(lambda _: {"id": 1, "error": "Disk full", "total": 9, "next": "/v1/items/2"})["ids"] == [1]
    assert read(lambda _: {"data": items(1), "errors": [], "total": 250}, record_path="data")["ids"] == [0, 1, 2]


def test_the_next_record_is_not_taken_for_the_next_page(read):
    article = {"id": 1, "next": "/v1/items/2", "comments": items(1)}
    assert '"next" names a next page' in read(lambda _: article, record_path="comments")["message"]


def test_a_count_of_the_page_does_not_excuse_an_error(read):
    result = read(lambda request: {"data": items(1), "count": 3} if page_of(request) == 1 else {"error": "x"}, **PAGE)
    assert "reports an error" in result["message"]


def test_fewer_records_than_the_total_fail_the_read(read):
    gone = dict.fromkeys(range(2, 9), (404, "", {}))
    assert "status 404, but the API says that it has 9" in read(paged(gone, total=9), **PAGE)["message"]
    assert "has more" in read(paged(gone, has_more=True), **PAGE)["message"]
    assert "has 3 pages" in read(paged(gone, meta={"totalPages": 3}), **PAGE)["message"]
    assert "has 9" in read(paged({2: {"data": []}}, meta={"total_count": 9}), **PAGE)["message"]
    assert "has 20" in read(paged(total=20), **MODES["cursor"])["message"]
    in_header = read(lambda request: (200, items(page_of(request), 3), {"X-Total-Count": 9}), pagination="page")
    assert "has 9" in in_header["message"]


@pytest.mark.parametrize("end", [(404, "", {}), (204, "", {}), {"data": None}])
def test_the_usual_endings_end_the_read(read, end):
    ended = dict.fromkeys(range(4, 9), end)
    for respond, count in [(paged(ended), 9), (paged(ended, total=9), 9), (paged(ended, count=7), 7)]:
        assert read(respond, **PAGE)["ids"] == list(range(count))
    assert read(paged(ended, total=9), **PAGE, start_page=2)["ids"] == list(range(3, 9))


def test_only_a_cap_that_the_user_set_ends_a_read(api_server, monkeypatch):
    api_server.answers(lambda request: [{"id": n} for n in [page_of(request)] if n <= 1_001])
    settings = {"url": api_server.origin, "pagination": "page"}
    assert len(on_cpython(api_server.origin, settings)["rows"]) == 1_001
    monkeypatch.setattr(pager, "MAX_PAGES", 5)
    assert on_cpython(api_server.origin, settings)["code"] == "limit"
    assert len(on_cpython(api_server.origin, settings | {"max_pages": 7})["rows"]) == 7


def test_the_default_caps_of_flowfile_do_not_carry_over():
    def imported(pages):
        node = {"id": 1, "type": "rest_api_reader", "setting_input": {"rest_api_settings": {"pagination": pages}}}
        return lite.open_flow({"flowfile_version": "1", "nodes": [node]}).document.nodes[0].settings

    assert imported({"max_pages": 1_000}).get("max_pages") is None
    assert imported({"max_pages": 3})["max_pages"] == 3


LINKS = ["{origin}/v1/items?page={n}", "/v1/items?page={n}", "?page={n}", "items?page={n}", "../v1/items?page={n}"]


@pytest.mark.parametrize("link", LINKS)
def test_links_to_the_next_page_are_followed(read, api_server, link):
    def respond(request):
        page = page_of(request)
        following = link.format(origin=api_server.origin, n=page + 1) if page < 3 else None
        assert request.path == "/v1/items"
        if request.headers["x-style"] == "body":
            return {"data": items(page), "links": {"next": following}}
        others = '</v1/items?page=9>; title="a, b; rel=next"; rel="last"'
        return 200, items(page), {"Link": f'{others}, <{following}>; rel="next"' if following else others}

    in_body = {"record_path": "data", "headers": [{"name": "X-Style", "value": "body"}]}
    for settings in [
        {},
        {"pagination": "cursor", "cursor_location": "header", "cursor_path": "Link"},
        in_body,
        in_body | {"pagination": "cursor", "cursor_path": "links.next"},
    ]:
        assert read(respond, **settings)["ids"] == list(range(9)), settings


def test_a_link_is_relative_to_where_a_redirect_led(read):
    def respond(request):
        if not request.path.startswith("/v2/"):
            return 302, "", {"Location": "/v2/items"}
        return 200, items(page_of(request)), {} if request.query else {"Link": "<items?page=2>; rel=next"}

    assert read(respond)["ids"] == list(range(6))


def test_a_token_that_starts_with_a_slash_is_no_link(read):
    first = {"data": items(1), "after": "/wEPDwUKMTc="}
    result = read(lambda request: {"data": items(2), "after": None} if request.query else first, **MODES["cursor"])
    assert result["ids"] == list(range(6))


def test_credentials_follow_a_link_only_within_the_origin(read, api_server):
    def linking(target):
        return lambda request: (
            200,
            items(page_of(request)),
            {"Link": f"<{target}>; rel=next"} if page_of(request) < 2 else {},
        )

    keys = {"url": f"{api_server.origin}/items?access_token=abc", "headers": [{"name": "X-Auth-Token", "value": "def"}]}
    assert read(linking("?page=2"), **keys)["ids"] == list(range(6))
    last = api_server.requests[-1]
    assert (last.query, last.headers["x-auth-token"]) == ({"page": "2", "access_token": "abc"}, "def")
    with web_api() as other:
        for target in (other.origin, other.origin.removeprefix("http:")):
            assert "code" in read(linking(f"{target}/items?page=2"), **keys)
        assert other.requests + other.probes == []


def test_a_page_that_says_that_there_is_more_is_not_taken_for_all(read):
    for beside in [{"has_more": True}, {"total_count": 9}, {"total": 9, "limit": 3}, {"nextPageToken": "b"}]:
        result = read(paged(**beside), record_path="data")
        assert "Only 3 records could be read" in result["message"], beside
        assert read(paged(**beside), record_path="data", max_pages=1)["ids"] == [0, 1, 2]
    assert "Say where the records are" in read(paged(has_more=True))["message"]
    hidden = {"cursor_location": "header", "cursor_path": "X-Hidden", "params": [{"name": "per_page", "value": "3"}]}
    assert "Access-Control-Expose-Headers" in read(paged(), **MODES["cursor"] | hidden)["message"]


def test_a_repeated_page_adds_no_rows(read, api_server):
    circle = read(paged({3: {"data": items(3), "after": 1}}), **MODES["cursor"])
    assert (circle["ids"], len(api_server.requests)) == (list(range(9)), 4)
    wrapping = read(lambda request: items((page_of(request) - 1) % 3 + 1), pagination="page")
    assert (wrapping["ids"], "Page 4 repeats an earlier page" in wrapping["notices"]) == (list(range(9)), True)
    assert read(lambda request: items([1, 2, 1, 3, 4][page_of(request) - 1]), pagination="page")["ids"] == list(
        range(9)
    )
    assert "has 9" in read(paged({2: {"data": items(1)}}, total=9), **PAGE)["message"]


def test_a_server_that_ignores_the_paging_parameter_fails_the_read(read):
    stuck = {"data": items(1), "after": "b"}
    assert "it is a full page" in read(lambda _: stuck, **MODES["offset"])["message"]
    assert 'ignores the parameter "cursor"' in read(lambda _: stuck, **MODES["cursor"])["message"]


def test_a_post_that_may_have_acted_is_sent_once(read, api_server):
    def slow_at_first(_):
        return items(1) if len(api_server.requests) > 1 else time.sleep(3) or []

    result = read(slow_at_first, method="POST", timeout=1)
    assert (result["code"], "not sent again" in result["message"], len(api_server.requests)) == ("timeout", True, 1)
    assert read(slow_at_first, method="POST", timeout=1, resend_post=True)["ids"] == [0, 1, 2]
    for status, requests in [(504, 1), (429, 4)]:
        assert read(lambda _, status=status: (status, "", {"Retry-After": 0}), method="POST")["code"] == "network"
        assert len(api_server.requests) == requests


@given(st.integers(1, 12), st.sampled_from(list(MODES)), st.integers(1, 5), st.sampled_from(list(BAD_PAGES)))
def test_with_a_total_a_read_is_complete_or_fails(api_server, count, mode, bad, kind):
    api_server.answers(paged({bad: BAD_PAGES[kind][0]} if bad > 1 else {}, count, total=count))
    result = on_cpython(api_server.origin, {"url": api_server.origin} | MODES[mode])
    if 1 < bad <= (count + 2) // 3:
        assert result["code"] == "network"
    elif mode != "offset":  # whose last offset falls within the last page
        assert result.get("rows") == [{"id": number} for number in range(count)], result


def test_read_data_refuses_the_first_of_several_pages(granted, api_server):
    api_server.answers(lambda _: (200, items(1), {"Link": "<?page=2>; rel=next"}))
    assert "Use REST API" in granted.read("read", {"path": f"{api_server.origin}/items.json"})["message"]
