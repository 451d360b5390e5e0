"""REST API and URLs on CPython. Paging and retries are the engine's, and tests/outside has them."""

import gzip
from types import SimpleNamespace

import pytest

import lite
from lite.errors import CapabilityError, NetworkError, SettingsError, TimedOutError
from tests.connectors.relay import relay_to
from tests.connectors.steps import check_saves_nothing, rows_of
from tests.support.web_api import web_api

STEP = "rest_api_reader"


@pytest.fixture
def web(connect):
    with web_api() as api, web_api() as listed, web_api() as unlisted:
        connect([api.origin, listed.origin], secrets={"token": "made-up-token", "broken": "made-up\ntoken"})
        yield SimpleNamespace(api=api, listed=listed, unlisted=unlisted)


def test_an_api_and_a_file_are_read(web, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login machine password of-the-machine")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    first = 200, [{"n": 1}], {"Link": '<?page=2>; rel="next"', "Set-Cookie": "seen=1"}
    web.api.answers(lambda request: [{"n": 2}] if request.query else first)
    assert lite.read_api(f"{web.api.origin}/items").rows() == [(1,), (2,)]
    assert not any(name in request.headers for request in web.api.requests for name in ("cookie", "authorization"))
    posting = {"url": web.listed.origin, "method": "POST", "body": '{"city": "Tromsø €"}', "auth": "bearer"}
    assert rows_of(STEP, posting | {"secret": "token"}) == [{"n": 1}]
    (request,) = web.listed.requests
    assert (request.body.decode(), request.headers["authorization"]) == (posting["body"], "Bearer made-up-token")
    assert "made-up" not in check_saves_nothing(STEP, posting | {"secret": "broken"}, SettingsError, None)
    web.api.answers(lambda _: (200, gzip.compress(b"code\n007\n"), {"Content-Encoding": "gzip"}))
    assert lite.read(f"{web.api.origin}/codes.csv").rows() == [("007",)]


def test_requests_and_redirects_stay_within_the_listed_origins(web):
    def redirect(status, to, **settings):
        web.api.answers(lambda request: [{"n": 2}] if request.path == "/moved" else (status, "", {"Location": to}))
        return rows_of(STEP, {"url": web.api.origin, "auth": "bearer", "secret": "token"} | settings)

    posting = {"method": "POST", "body": "[1]"}
    assert redirect(307, "/moved", **posting) == [{"n": 2}]
    assert (web.api.requests[-1].body, "authorization" in web.api.requests[-1].headers) == (b"[1]", True)
    assert redirect(303, web.listed.origin, **posting) == [{"n": 1}]
    (request,) = web.listed.requests
    assert (request.method, request.body, "authorization" in request.headers) == ("GET", b"", False)
    with pytest.raises(NetworkError, match="could take the credentials"):
        redirect(302, web.listed.origin, auth="api_key")
    for to in (web.unlisted.origin, f"{web.api.origin}@{web.unlisted.origin[7:]}", "about:blank"):
        with pytest.raises(NetworkError, match="does not list"):
            redirect(302, to)
    with pytest.raises(NetworkError, match="redirects more than 20 times"):
        redirect(302, "/")
    check_saves_nothing(STEP, {"url": web.unlisted.origin}, CapabilityError, "is not listed")
    assert (web.unlisted.requests, len(web.listed.requests)) == ([], 1)


def test_a_refused_login_a_cut_answer_and_a_time_out_fail_the_run(web, connect):
    step = {"url": web.api.origin, "max_retries": 0}
    web.api.answers(lambda request: (401, f"{request.headers['authorization']} is not valid", {}))
    message = check_saves_nothing(STEP, step | {"auth": "bearer", "secret": "token"}, NetworkError, "status 401")
    assert "made-up" not in message
    web.api.answers(lambda _: (200, '{"n": 1}\n', {"Content-Length": 18}))
    check_saves_nothing(STEP, step, NetworkError, "the connection was lost")
    web.api.answers(lambda _: '{"n": 1}\n' * 100_000)
    with relay_to(web.api.server_port) as relay:
        connect([origin := f"http://127.0.0.1:{relay.port}"])
        relay.fail_after(200_000, stalls=True)
        check_saves_nothing(STEP, step | {"url": origin, "timeout": 0.2}, TimedOutError, "did not respond for 0.2")
