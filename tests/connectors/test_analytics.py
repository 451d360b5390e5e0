"""Google Analytics against a stand-in, with every setting of the step."""

import json
from types import SimpleNamespace

import pytest

import lite
from lite.errors import BackendError, SettingsError, TimedOutError
from tests.connectors.analytics_stand_in import OAUTH, TOKEN, Google, new_service_account
from tests.connectors.relay import relay_to
from tests.connectors.steps import act, check_saves_nothing, rows_of
from tests.support.web_api import web_api

STEP = "google_analytics_reader"
REPORT = {"metrics": ["sessions", "totalRevenue"], "dimensions": ["date", "country"]}


@pytest.fixture(scope="session")
def started():
    with web_api() as server:
        yield server, *new_service_account(server.origin)


@pytest.fixture
def site(started, connect):
    server, key, public_key = started
    server.answers(google := Google(public_key))

    def log_in(login, **settings):
        addresses = {"endpoint": server.origin, "login_endpoint": f"{server.origin}/token"}
        connect(website={"url": "ga4://123", **addresses, **login} | settings)

    log_in(OAUTH)
    return SimpleNamespace(server=server, google=google, key=key, log_in=log_in)


def countries(**settings):
    return " ".join(row["country"] for row in rows_of(STEP, REPORT | settings))


def test_a_report_has_exact_types_and_all_its_pages(site):
    site.google.page_rows = 2
    report = lite.read_google_analytics("website", **REPORT)
    assert report.rows(named=True) == site.google.rows
    assert list(report.schema.values()) == [lite.String, lite.String, lite.Int64, lite.Float64]
    site.google.rows = []
    assert lite.read_google_analytics(**REPORT).schema == report.schema
    assert [request.path for request in site.server.requests].count("/token") == 1


def test_dates_sorting_and_the_limit(site):
    for settings, dates in [
        ({}, ("7daysAgo", "yesterday")),
        ({"range": "last_28_days"}, ("28daysAgo", "yesterday")),
        ({"start_date": "2026-01-01", "end_date": "today"}, ("2026-01-01", "today")),
    ]:
        countries(**settings)
        assert json.loads(site.server.requests[-1].body)["dateRanges"] == [{"startDate": dates[0], "endDate": dates[1]}]
    assert countries(sort=[{"field": "date"}, {"field": "sessions", "descending": True}], limit=2) == "norfolk Norway"
    assert "has 3 rows" in act(STEP, REPORT, "validate").text


def test_every_filter(site):
    for field, operator, value, expected in [
        ("country", "equals", "norway", "Norway"),
        ("country", "not_equals", "norway", "norfolk Sweden"),
        ("country", "contains", "w", "Norway Sweden"),
        ("country", "begins_with", "NOR", "Norway norfolk"),
        ("country", "ends_with", "n", "Sweden"),
        ("country", "regex", "n.{5}", "Norway"),
        ("country", "in_list", "sweden, norfolk", "norfolk Sweden"),
        ("country", "not_in_list", "sweden, norfolk", "Norway"),
        ("sessions", "equals", "20", "norfolk"),
        ("sessions", "not_equals", "20", "Norway Sweden"),
        ("sessions", "less_than", "20", "Norway"),
        ("sessions", "less_equal", "20", "Norway norfolk"),
        ("sessions", "greater_than", "20", "Sweden"),
        ("sessions", "greater_equal", "20", "norfolk Sweden"),
        ("totalRevenue", "between", "1, 1.5", "Norway"),
    ]:
        assert countries(filters=[{"field": field, "operator": operator, "value": value}]) == expected, operator
    lower = {"field": "country", "operator": "begins_with", "value": "nor", "case_sensitive": True}
    assert countries(filters=[lower]) == "norfolk"
    assert countries(filters=[lower, {"field": "date", "value": "20260102"}]) == ""


def test_logins_and_properties(site, tmp_path):
    (tmp_path / "key.json").write_text(site.key)
    for login in ({"service_account_file": "key.json"}, {"service_account_key": site.key}):
        site.log_in(login, url="ga4://")
        assert countries(property_id="123", limit=1) == "Norway"
    check_saves_nothing(STEP, REPORT, BackendError, "Give the step a property ID")
    check_saves_nothing(STEP, REPORT | {"property_id": "7"}, BackendError, "no permission for this property")
    check_saves_nothing(STEP, {"property_id": "123", "metrics": ["visits"]}, BackendError, "visits is not valid")
    for login, message in [
        (OAUTH | {"refresh_token": "made-up-too"}, "refused the login: invalid_grant"),
        ({"service_account_key": new_service_account(site.server.origin)[0]}, "refused the login: invalid_grant"),
        ({"service_account_key": site.key[:-40]}, "is not the JSON file"),
    ]:
        site.log_in(login)
        assert "made-up" not in check_saves_nothing(STEP, REPORT, BackendError, message)
    with pytest.raises(SettingsError, match="needs refresh_token too"):
        site.log_in(OAUTH | {"refresh_token": ""})


def test_a_report_that_is_not_whole_fails_the_run(site):
    site.google.rows *= 100
    with relay_to(site.server.server_port) as relay:
        site.log_in(OAUTH, endpoint=f"http://127.0.0.1:{relay.port}")
        relay.fail_after(1000, stalls=True)
        check_saves_nothing(STEP, REPORT | {"timeout": 0.3}, TimedOutError, "did not finish")
    site.log_in(OAUTH)
    countries()
    for respond, message in [
        (lambda request: (200, site.google(request), {"Content-Length": 10**6}), "connection was lost"),
        (lambda request: site.google(request) | {"rowCount": 301}, "ended before its 301 rows"),
        (lambda _: (401, {"error": {"message": f"{TOKEN} has expired"}}, {}), r"report: \*\*\* has expired"),
    ]:
        site.server.answers(respond)
        check_saves_nothing(STEP, REPORT, BackendError, message)
