"""A backend's source is read completely, or the run fails."""

import pytest
from playwright.sync_api import expect

from tests.outside.test_backends import OUT, put, send

REPORT = {"metrics": ["sessions"], "dimensions": ["page"]}
COUNT = ("it", "sql", {"query": "select count(*) as n, count(distinct page) as pages from input_1"}, "report")
_ROWS = """(offset, length) => ({
  page: Int32Array.from({ length }, (_, at) => offset + at), sessions: new Int32Array(length) })"""


def report(site, backend, **settings):
    site.js(f"() => {{ const rows = {_ROWS}; overrides.read = {backend} }}")
    return site.run(("report", "google_analytics_reader", REPORT | settings), COUNT, OUT)


def test_a_report_is_read_page_after_page(granted):
    ga4 = "({ offset, limit }) => rows(offset ?? 0, Math.min(limit ?? 10000, 250000, 260001 - (offset ?? 0)))"
    assert report(granted, ga4)["rows"] == [{"n": 260_001, "pages": 260_001}]
    assert [(each["offset"], each["limit"]) for each in granted.asked("read")] == [(0, 250_000), (250_000, 250_000)]
    assert report(granted, ga4, limit=250_005)["rows"] == [{"n": 250_005, "pages": 250_005}]


def test_a_backend_that_ignores_the_offset_gives_a_small_report_and_fails_a_cut_one(granted):
    assert report(granted, "({ limit }) => rows(0, Math.min(limit ?? 10000, 12000))")["rows"][0]["n"] == 12_000
    assert "must pass the request's offset and limit" in report(granted, "() => rows(0, 10000)")["message"]


def test_a_listing_is_read_page_after_page(granted):
    put(granted, {f"s3://b/in/{n}.csv": b"n\n%d\n" % n for n in range(5)})
    assert granted.read("cloud_storage_reader", {"path": "s3://b/in"})["rows"] == [{"n": n} for n in range(5)]
    assert [each["page_token"] for each in granted.asked("list")] == [None, "2", "4"]
    designer = granted.open(("it", "cloud_storage_reader", {"path": "s3://b/in"}))
    designer.click("Browse")
    expect(designer.drawer).to_contain_text("5 items")


@pytest.mark.parametrize(
    ("listing", "cause"),
    [
        ("Array.from({ length: 1000 }, (_, n) => ({ path: `s3://b/${n}.csv` }))", "{ files, next_page_token }"),
        ("({ files: [{ path: 's3://b/0.csv' }], next_page_token: 'a' })", "must pass page_token on"),
        ("({ files: [{ path: 's3://b/0.csv' }], nextPageToken: 'a' })", "not as documented"),
        ("[{ path: 's3://b/0.csv', size: 99 }]", "lists 99 bytes for it, but gave 4"),
        ("[{ path: 's3://b/0.csv', size: 4 }]", None),
    ],
)
def test_a_listing_or_a_file_that_may_be_cut_fails(granted, listing, cause):
    put(granted, {"s3://b/0.csv": b"n\n1\n"})
    granted.js(f"() => {{ overrides.list = () => {listing} }}")
    result = granted.read("cloud_storage_reader", {"path": "s3://b"})
    assert cause in result["message"] if cause else result["rows"] == [{"n": 1}]


def test_read_sftp_stacks_all_that_a_pattern_matches(granted):
    put(granted, {"/in/a.csv": b"n\n1\n", "/in/b.csv": b"n\n2\n"})
    assert granted.read("code", {"code": "pl.read_sftp('/in/*.csv').select('n')"})["rows"] == [{"n": 1}, {"n": 2}]


def test_kafka_rejects_let_a_sync_go_on(granted):
    send(granted, "plain words", '{"id": 1}', '{"id": "two"}', '{"id": 3}', "{")
    settings = {"topic": "clicks", "sync_name": "s", "columns": {"id": {"type": "Int64"}}}
    designer = granted.open(("it", "kafka_source", settings))
    designer.click("Infer Schema")
    designer.click("Send such messages to the rejects", designer.drawer)
    assert [row[0] for row in designer.shows(2)] == ["1", "3"]
    assert granted.asked("commit") == []

    source = ("it", "kafka_source", settings | {"bad_rows": "reject"})
    rejects = granted.run(source, (*OUT[:3], {"node": "it", "output": "rejects"}))
    assert [(row["_kafka_offset"], row["raw"]) for row in rejects["rows"]] == [
        (0, "plain words"),
        (2, '{"id": "two"}'),
        (4, "{"),
    ]
    assert "Rejected 2 messages" in rejects["notices"]
    send(granted, "only this")
    assert granted.run(source, OUT)["rows"] == []
    assert [each["offsets"][0]["offset"] for each in granted.asked("commit")] == ["5", "6"]
