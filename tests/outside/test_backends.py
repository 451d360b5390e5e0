"""The contract of each capability's backend, against those of backends.js."""

import base64
import gzip
import io
import json

import polars as pl
import pytest
from deltalake import DeltaTable, write_deltalake
from playwright.sync_api import expect

from lite.nodes import NODES

OUT = ("out", "external_output", {}, "it")
TWO = ("two", "sql", {"query": "from (values (1, 'a'), (2, '=b')) t(id, v)"})
_PUT = """(given) => given.forEach(([path, text], at) =>
  files.set(path, { blob: new Blob([Uint8Array.fromBase64(text)]), modified: 1767225600000 + at * 1000 }))"""
_TAKE = "() => Promise.all([...files].map(async ([path, { blob }]) => [path, (await blob.bytes()).toBase64()]))"


def put(site, files):
    site.js(_PUT, [[path, base64.b64encode(content).decode()] for path, content in files.items()])


def taken(site):
    return {path: base64.b64decode(text) for path, text in site.js(_TAKE)}


def has_table(site, name):
    return "rows" in site.read("read_catalog", {"table": name})


@pytest.mark.parametrize("kind", [kind for kind, node in NODES.items() if node.declared.capability])
def test_a_new_node_has_a_drawer_that_says_what_it_lacks(granted, kind):
    designer = granted.open(TWO)
    designer.add(NODES[kind].declared.title)
    expect(designer.drawer.locator("footer .message")).to_have_attribute("data-level", "info")
    designer.drawer.get_by_text("More settings").click()
    assert designer.barriers(within=".drawer") == []


def test_a_query_travels_apart_from_its_values(granted):
    granted.js("rows = [{ id: 2n ** 62n + 1n, code: '007' }]")
    query = "select * from t where a = ${a} and b like '%${b}%' and c = '$${c}' -- ${d}"
    result = granted.read("database_reader", {"connection": "main", "query": query}, a=5, b="x' or '1")
    assert result["rows"] == [{"id": f"{2**62 + 1}n", "code": "007"}]
    (request,) = granted.asked("read")
    assert request["query"] == "select * from t where a = ? and b like ? and c = '${c}' -- ${d}"
    assert (request["connection"], request["values"]) == ("main", [5, "%x' or '1%"])


def test_rows_go_out_only_from_a_run_that_succeeds(granted):
    writer = ("w", "database_writer", {"table": "t", "schema": "s"}, "two")
    broken = ("bad", "sql", {"query": "select v::int from input_1"}, "w")
    assert granted.run(TWO, writer, broken)["node"] == "bad"
    granted.open(TWO, writer).shows(2)
    assert granted.asked("write") == []
    assert "code" not in granted.run(TWO, writer)
    (request,) = granted.asked("write")
    assert (request["table"], request["schema"], request["if_exists"]) == ("t", "s", "append")
    assert request["columns"] == [{"name": "id", "type": "Int32"}, {"name": "v", "type": "String"}]
    assert request["data"] == [{"id": 1, "v": "a"}, {"id": 2, "v": "=b"}]


def test_an_upsert_is_an_action_of_its_own(granted):
    writer = ("w", "database_writer", {"table": "t", "if_exists": "upsert", "merge_keys": ["id"]}, "two")
    assert "code" not in granted.run(TWO, writer)
    (request,) = granted.asked("upsert")
    assert (request["merge_keys"], len(request["data"]), granted.asked("write")) == (["id"], 2, [])


def test_a_run_makes_any_number_of_reads_one_after_another(granted):
    granted.js("() => { overrides.read = ({ values: [n] }) => (n % 100 ? [] : [{ n }]) }")
    read = "pl.read_database(query='SELECT ?', values=[n], last_columns={'n': 'Int64'})"
    code = f"frames = [{read} for n in range(210)]\npl.concat(frames[::100])"
    assert [row["n"] for row in granted.read("code", {"code": code})["rows"]] == [0, 100, 200]
    assert [request["values"] for request in granted.asked("read")] == [[n] for n in range(210)]


@pytest.mark.parametrize(
    ("backend", "code", "text"),
    [
        ("() => { throw new Error('disk is full') }", "backend", "disk is full"),
        (
            "(_, { signal }) => new Promise(() => { window.signal = signal })",
            "timeout",
            "did not answer in 0.2 seconds",
        ),
    ],
)
def test_a_failure_shows_on_its_node_and_saves_nothing(granted, backend, code, text):
    granted.js(f"() => {{ overrides.read = overrides.write = {backend} }}")
    settings = {"table": "t", "timeout": 0.2}
    saving = ("saved", "write_catalog", {"table": "never"}, "two")
    for steps in [[("it", "database_reader", settings)], [("it", "database_writer", settings, "two")]]:
        result = granted.run(TWO, saving, *steps)
        assert (result["code"], result["node"]) == (code, "it")
        expect(granted.designer.node("it")).to_contain_text(text)
    assert not has_table(granted, "never")
    assert code == "backend" or granted.js("signal.aborted")


def test_stop_ends_the_wait_and_tells_the_backend(granted):
    granted.js(
        "() => { overrides.read = (_, { signal }) => new Promise(() => { window.signal = signal; lite.stop() }) }"
    )
    assert granted.read("database_reader", {"table": "t"})["code"] == "stopped"
    granted.page.wait_for_function("signal.aborted")


@pytest.mark.parametrize("answer", ["undefined", "7", "[1, 2]"])
def test_an_answer_that_is_no_table_is_refused(granted, answer):
    granted.js(f"() => {{ overrides.read = () => {answer} }}")
    assert granted.read("database_reader", {"table": "t"})["code"] == "backend"


def test_the_database_drawer(granted):
    granted.js("rows = Array.from({ length: 1500 }, (_, n) => ({ n }))")
    designer = granted.open(("it", "database_reader", {"table": "many"}))
    designer.click("Connections")
    designer.click("archive")
    expect(designer.field("Connection")).to_have_value("archive")
    designer.click("Validate")
    expect(designer.drawer).to_contain_text("The site found nothing wrong")
    assert [(each["connection"], each["table"]) for each in granted.asked("validate")] == [("archive", "many")]
    granted.js("() => { overrides.validate = () => Promise.reject(new Error('no such table')) }")
    designer.click("Validate")
    expect(designer.drawer).to_contain_text("no such table")
    designer.click("Fetch sample")
    designer.shows(1000)
    assert designer.barriers() == []
    designer.run()
    designer.shows(1500)
    granted.js("rows = rows.slice(1)")
    assert designer.download("Export", "Download CSV")[1].count(b"\n") == 1501  # what it shows is not fetched again
    granted.js("rows = []")
    designer.run()
    expect(designer.preview).to_contain_text("0 rows, 1 column")


def test_a_virtual_table_tells_of_its_sample(granted):
    granted.js("rows = Array.from({ length: 1001 }, (_, n) => ({ n }))")
    defining = ("w", "write_catalog", {"table": "live", "write_mode": "virtual"}, "it")
    assert "code" not in granted.run(("it", "database_reader", {"table": "behind"}), defining)
    granted.open(("it", "database_reader", {"table": "behind"})).click("Fetch sample")
    granted.designer.shows(1000)
    expect(granted.open(("r", "read_catalog", {"table": "live"})).preview).to_contain_text(
        "1,000 rows, 1 column, from a sample"
    )


def test_cloud_files_go_through_our_readers(granted):
    put(granted, {
        "s3://b/in/1.csv": b"k;n\n007;1,5\n", "s3://b/in/deep/2.csv.gz": gzip.compress(b"n,k\n2,008\n"),
        "s3://b/in/photo.png": b"\x89PNG", "s3://b/input.csv": b"k,n\nother,9\n",
    })  # fmt: skip

    def read(path, **settings):
        return granted.read("cloud_storage_reader", {"path": path, **settings})

    assert read("s3://b/in")["rows"] == [{"k": "007", "n": 1.5}, {"k": "008", "n": 2}]
    assert [each["path"] for each in granted.asked("read")] == ["s3://b/in/1.csv", "s3://b/in/deep/2.csv.gz"]
    assert read("s3://b/in/*/*.gz", source_columns=["_source_file"])["rows"] == [
        {"n": 2, "k": "008", "_source_file": "s3://b/in/deep/2.csv.gz"}
    ]
    assert read("s3://b/in/[0-9].csv")["rows"] == [{"k": "007", "n": 1.5}]
    assert read("s3://b/input.csv", has_header=False)["rows"][0] == {"Column 1": "k", "Column 2": "n"}
    assert (read("s3://b/absent.csv")["code"], read("b/in")["code"]) == ("file_missing", "settings")


def test_cloud_files_are_written(granted):
    names = ["a.csv", "b.parquet", "c.json", "d"]
    writers = [(name, "cloud_storage_writer", {"path": f"az://c/{name}"}, "two") for name in names]
    assert "code" not in granted.run(TWO, *writers)
    files, rows = taken(granted), [{"id": 1, "v": "a"}, {"id": 2, "v": "=b"}]
    assert files["az://c/a.csv"] == b"id,v\n1,a\n2,'=b\n"
    assert json.loads(files["az://c/c.json"]) == rows
    assert [pl.read_parquet(io.BytesIO(files[f"az://c/{name}"])).to_dicts() for name in names[1::2]] == [rows, rows]
    assert "one result would be lost" in granted.run(TWO, writers[0], ("again", *writers[0][1:]))["message"]


def test_a_delta_table_in_the_cloud(granted, tmp_path):
    write_deltalake(tmp_path / "theirs", pl.DataFrame({"id": [1, 3], "v": ["old", "c"]}).to_arrow())
    files = (path for path in (tmp_path / "theirs").rglob("*") if path.is_file())
    put(granted, {f"s3://b/t/{path.relative_to(tmp_path / 'theirs')}": path.read_bytes() for path in files})
    changes = {"path": "s3://b/t", "format": "delta", "changes": "version", "since_version": 1}
    assert "does not track changes" in granted.read("cloud_storage_reader", changes)["message"]
    designer = granted.open(("it", "cloud_storage_reader", changes))
    designer.click("Enable change tracking")
    designer.click("Enable change tracking", designer.dialog)
    expect(designer.drawer).to_contain_text("tracks its changes from now on")

    table = {"path": "s3://b/t", "format": "delta"}
    upsert = ("w", "cloud_storage_writer", table | {"write_mode": "upsert", "merge_keys": ["id"]}, "two")
    append = ("x", "cloud_storage_writer", table | {"write_mode": "append"}, "two")
    assert "code" not in granted.run(TWO, upsert)
    found = granted.read("cloud_storage_reader", changes)["rows"]
    assert sorted((row["id"], row["_change_type"]) for row in found) == [(1, "update_postimage"), (2, "insert")]
    assert "code" not in granted.run(TWO, append, (*upsert[:2], append[2], "two"))
    assert granted.asked("write")[-1]["path"] == f"s3://b/t/_delta_log/{4:020}.json"
    for path, content in taken(granted).items():
        (copy := tmp_path / "ours" / path.removeprefix("s3://b/t/")).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    assert sorted(DeltaTable(tmp_path / "ours").to_pyarrow_table()["id"].to_pylist()) == [1, 1, 1, 2, 2, 2, 3]

    designer = granted.open(("it", "cloud_storage_reader", {"path": "s3://b/t/"}))
    designer.click("Fetch")
    designer.shows(7)
    designer.click("Versions")
    designer.click("0: WRITE")
    designer.click("Fetch now", designer.preview)  # The latest version does not have this one's file.
    assert designer.shows(2) == [["1", "old"], ["3", "c"]]


def test_browsing_goes_into_folders(granted):
    put(granted, {"s3://b/in/deep/1.csv": b"n\n1\n", "s3://b/top.csv": b"n\n2\n"})
    designer = granted.open(("it", "cloud_storage_reader", {"path": "s3://b"}))
    for button in ("Browse", "in/", "..", "in/", "deep/", "1.csv", "Fetch"):
        designer.click(button)
    expect(designer.field("File or folder")).to_have_value("s3://b/in/deep/1.csv")
    assert designer.shows(1) == [["1"]]


def test_sftp(granted):
    put(granted, {
        "/in/b.csv": b"n\n2\n", "/in/locked.csv": b"n\n9\n", "/in/old/c.csv": b"n\n3\n",
        "/in/z.yaml": b"- n: 4\n", "/in/a.csv.gz": gzip.compress(b"n\n1\n"),
    })  # fmt: skip

    def numbers(**settings):
        result = granted.read("sftp_reader", {"path": "/in", **settings})
        return [row["n"] for row in result["rows"]] if "rows" in result else result["message"]

    assert granted.read("sftp_reader", {"path": "/in", "pattern": "*.csv"})["rows"] == [{
        "n": 2, "_source_file": "/in/b.csv", "_source_name": "b.csv", "_source_size": 4,
        "_source_modified": "2026-01-01T00:00:00Z", "_source_permissions": "-rw-r--r--",
    }]  # fmt: skip
    assert numbers(pick="latest") == [1]
    assert [each["path"] for each in granted.asked("read")] == ["/in/b.csv", "/in/a.csv.gz"]
    assert "Permission denied" in numbers(pick="all")
    assert numbers(pick="all", bad_files="skip") == [1, 2, 4]
    collecting = ("it", "sftp_reader", {"path": "/in", "pick": "all", "bad_files": "collect"})
    (reject,) = granted.run(collecting, (*OUT[:3], {"node": "it", "output": "rejects"}))["rows"]
    assert reject["file"] == "locked.csv"
    paths = ("paths", "sql", {"query": "select unnest(['/in/old/c.csv', '/in/b.csv']) as file_path"})
    assert [row["n"] for row in granted.run(paths, ("it", "sftp_reader", {"pick": "all"}, "paths"), OUT)["rows"]] == [
        3,
        2,
    ]


def send(site, *values, partition=0):
    site.js(
        """([values, partition]) => values.forEach((value) => messages.push({
          partition, value, key: "007", timestamp: 1767225600000,
          offset: messages.filter((each) => each.partition === partition).length }))""",
        [values, partition],
    )


KAFKA = {"topic": "clicks", "sync_name": "nightly", "start_offset": "earliest"}


def test_kafka_offsets_move_only_after_a_saved_run(granted):
    send(granted, '{"id": 9007199254740993,\n "at": {"x": 1}}', None)
    send(granted, '{"id": 2}', partition=1)
    about = {"_kafka_key": "007", "_kafka_partition": 0, "_kafka_offset": 0, "_kafka_timestamp": "2026-01-01T00:00:00Z"}
    assert (
        granted.run(("it", "kafka_source", KAFKA), ("bad", "sql", {"query": "select nothing from input_1"}, "it"))[
            "node"
        ]
        == "bad"
    )
    assert granted.asked("commit") == []
    first = granted.read("kafka_source", KAFKA | {"max_messages": 2})
    assert first["rows"] == [
        {"id": "9007199254740993n", "at": {"x": 1}, **about},
        {"id": None, "at": None, **about, "_kafka_offset": 1},
    ]
    assert "Stopped at 2 messages" in first["notices"]
    assert granted.asked("commit")[0]["offsets"] == [{"partition": 0, "offset": "2"}]
    granted.js("() => { overrides.commit = () => Promise.reject(new Error('broker is down')) }")
    assert "the next may read the same messages" in granted.read("kafka_source", KAFKA)["notices"]
    granted.js("overrides = {}")
    assert [row["id"] for row in granted.read("kafka_source", KAFKA)["rows"]] == [2]
    assert granted.read("kafka_source", KAFKA)["rows"] == []
    send(granted, "plain words")
    assert "offset 2 of partition 0 is not JSON" in granted.read("kafka_source", KAFKA)["message"]


def test_the_kafka_drawer(granted):
    send(granted, '{"id": 1}')
    designer = granted.open(("it", "kafka_source", KAFKA | {"topic": ""}))
    designer.click("Fetch Topics")
    designer.click("orders")
    designer.click("Infer Schema")
    assert designer.shows(1)[0][0] == "1"
    assert [(each["topic"], each["limit"]) for each in granted.asked("read")] == [("orders", 1000)]
    assert (granted.asked("commit"), designer.barriers()) == ([], [])
    designer.click("Reset Offsets")
    designer.click("Reset Offsets", designer.dialog)
    expect(designer.drawer).to_contain_text("starts at the earliest message")
    assert [each["sync_name"] for each in granted.asked("reset_offsets")] == ["nightly"]


def test_google_analytics(granted):
    granted.js("rows = [{ country: 'NO', sessions: 12 }]")
    report = {
        "property_id": "123",
        "range": "last_28_days",
        "metrics": ["sessions"],
        "dimensions": ["country"],
        "filters": [
            {"field": "sessions", "operator": "between", "value": "10, 20.5"},
            {"field": "country", "operator": "in_list", "value": "NO, SE"},
        ],
        "sort": [{"field": "sessions", "descending": True}],
        "limit": 1,
    }
    result = granted.read("google_analytics_reader", report)
    assert result["rows"] == [{"country": "NO", "sessions": 12}]
    assert "stops at 1 row" in result["notices"]
    assert granted.asked("read") == [{
        "action": "read", "connection": "", "property_id": "123", "start_date": "28daysAgo", "end_date": "yesterday",
        "metrics": ["sessions"], "dimensions": ["country"], "offset": 0, "limit": 1, "data": None,
        "metric_filters": [{"field": "sessions", "operator": "between", "values": [10, 20.5]}],
        "dimension_filters": [{"field": "country", "operator": "in_list", "values": ["NO", "SE"], "case_sensitive": False}],
        "sort": [{"field": "sessions", "is_metric": True, "descending": True}],
    }]  # fmt: skip
    for wrong, text in [
        ({"metrics": []}, "at least one metric"),
        ({"range": "custom", "start_date": "03/04/2026"}, "is not a date"),
        ({"filters": [{"field": "sessions", "operator": "contains"}]}, "which is a metric"),
        ({"sort": [{"field": "session"}]}, 'Did you mean "sessions"'),
    ]:
        assert text in granted.read("google_analytics_reader", report | wrong)["message"]
    actions = granted.open(("it", "google_analytics_reader", report)).drawer.get_by_role("region", name="Actions")
    expect(actions.get_by_role("button")).to_have_text(["Fetch sample"])  # this backend offers nothing else


def test_a_code_node_and_an_exported_script_use_the_same_channel(granted):
    granted.js("rows = [{ n: 1 }]")
    designer = granted.open(
        ("it", "database_reader", {"table": "scripted"}),
        ("w", "database_writer", {"table": "copy"}, "it"),
        ("c", "cloud_storage_writer", {"path": "s3://b/copy.csv"}, "it"),
    )
    designer.run()
    designer.choose("Flow menu", "Export as Python…")
    script = designer.dialog.get_by_role("textbox").input_value()
    designer.click("Close", designer.dialog)
    granted.js("reset(); rows = [{ n: 2, m: 3 }]")
    assert granted.read("code", {"code": f"{script}\nrun()\noutput_df = pl.select(done=1)"})["rows"] == [{"done": 1}]
    assert granted.asked("write")[-1]["data"] == [{"n": 2, "m": 3}]
    assert taken(granted) == {"s3://b/copy.csv": b"n,m\n2,3\n"}
