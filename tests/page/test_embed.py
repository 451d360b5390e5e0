import io
import json
import math
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.oracles import flow
from tests.support.samples import every_type

ECHO = flow(("in", "external_data", {"name": "t"}), ("out", "external_output", {}, "in"))
# A BigInt cannot cross to Python as itself.
SHOWN = "const shown = (v) => JSON.parse(JSON.stringify(v, (_, x) => typeof x === 'bigint' ? `${x}n` : x instanceof Map ? [...x] : x));"


def test_a_host_sends_data_and_gets_exact_results(host):
    steps = flow(
        ("orders", "read", {"path": "orders.csv"}),
        ("rates", "external_data", {"name": "rates"}),
        ("sum", "sql", {"query": "select sum(n * rate) as total, 19.99 + -0.05 as cents from input_1 join input_2 using (k) where n >= ${least}"}, "orders", "rates"),
        ("out", "external_output", {"name": "result"}, "sum"),
        ("file", "write", {"path": "out.csv"}, "sum"),
    )  # fmt: skip
    first, second, text = host.evaluate(
        """async (flow) => {
          const lite = await embed(place);
          await lite.addFile("orders.csv", new Blob(["k,n\\n007,3\\n008,4\\n008,1\\n"]));
          await lite.setInput("rates", [{ k: "007", rate: 1 }, { k: "008", rate: 1 }]);
          await lite.loadFlow(flow);
          const first = await lite.run({ parameters: { least: 2 } });
          await lite.setInput("rates", "k;rate\\n007;10\\n");
          const second = await lite.run({ parameters: { least: 2 } });
          return [first.outputs.result.toRows(), second.outputs.result.toRows(), await second.files["out.csv"].text()];
        }""",
        steps,
    )
    assert (first, second) == ([{"total": 7, "cents": 19.94}], [{"total": 30, "cents": 19.94}])
    assert text == "total,cents\n30,19.94\n"


def test_a_run_sees_every_file_added_just_before_it(host):
    steps = flow(("days", "read", {"path": "days"}), ("out", "external_output", {}, "days"))
    rows = host.evaluate(
        """async (flow) => {
          const lite = await embed(place, { flow });
          for (let n = 0; n < 20; n++) await lite.addFile(`days/${n % 10}.csv`, `n,k\\n${n},a\\n`);
          return (await lite.run()).outputs.result.toRows();
        }""",
        steps,
    )
    assert [row["n"] for row in rows] == list(range(10, 20))


def test_every_type_reaches_the_host_exactly(host):
    parquet = io.BytesIO()
    pq.write_table(every_type(), parquet)
    arrow, rows, objects = host.evaluate(
        """async ([flow, bytes]) => {"""
        + SHOWN
        + """
          const lite = await embed(place, { flow, headless: true });
          await lite.setInput("t", new Uint8Array(bytes));
          const { result } = (await lite.run()).outputs;
          await lite.setInput("t", [{ id: 2n ** 62n + 1n, x: NaN, ["__proto__"]: "p" }, { x: 0.1, late: { a: [1] } }]);
          const [a, b] = (await lite.run()).outputs.result.toRows();
          return [[...result.arrow], shown(result.toRows()), [typeof a.id, `${a.id}`, `${a.x}`, JSON.stringify(b)]];
        }""",
        [ECHO, list(parquet.getvalue())],
    )
    assert pa.ipc.open_stream(bytes(arrow)).read_all().equals(every_type())
    assert objects == ["bigint", str(2**62 + 1), "NaN", '{"id":null,"x":0.1,"__proto__":null,"late":{"a":[1]}}']
    assert set(rows[2].values()) == {None}
    by_column = {name: [rows[0][name], rows[1][name]] for name in rows[0]}
    assert by_column["u64"] == [0, "18446744073709551615n"]
    assert by_column["money"] == [19.99, -0.05]
    assert by_column["day"] == ["0001-01-01", "9999-12-31"]
    assert by_column["clock"] == ["00:00:00.000000001", "23:59:59.999999999"]
    assert by_column["nanos"] == ["2026-03-31T23:30:00.123456789", "1969-12-31T23:59:59.999999999"]
    assert by_column["zoned"] == ["2026-03-31T23:30:00.00075Z", "1970-01-01T00:00:00Z"]
    assert by_column["list"] == [[1, None], []]
    assert by_column["struct"][0] == {"at": "1970-01-01T00:00:00.000005Z", "tags": ["a"]}
    assert by_column["map"] == [[["k", "PT0.001S"]], []]


def test_a_failure_carries_its_code_and_node(host):
    slow = flow(
        ("slow", "sql", {"query": "select sum(hash(a.range, b.range)) from range(2000000) a, range(2000000) b"})
    )
    outcomes = host.evaluate(
        """async ([echo, slow]) => {
          const failed = (call) => call.then(() => "no error", (error) => [error instanceof Error, error.code, error.node]);
          const lite = await embed(place, { flow: echo });
          const outcomes = [await failed(lite.run()), await failed(lite.loadFlow({ ...echo, extra: 1 }))];
          await lite.setInput("t", [{ n: 1 }]);
          await lite.loadFlow(slow);
          setTimeout(() => lite.stop(), 500);
          outcomes.push(await failed(lite.run()));
          const [, stopped] = await Promise.all([lite.loadFlow(echo), failed(lite.run()), lite.stop()]);
          const rows = (await lite.run()).outputs.result.toRows();
          const cut = failed(lite.run());
          lite.destroy();
          return [...outcomes, stopped, rows, await cut, await failed(lite.getFlow()), place.children.length];
        }""",
        [ECHO, slow],
    )
    stopped, destroyed = [True, "stopped", None], [True, "destroyed", None]
    assert outcomes == [
        [True, "input", "in"],
        [True, "flow", None],
        stopped,
        stopped,
        [{"n": 1}],
        destroyed,
        destroyed,
        0,
    ]


def test_row_objects_keep_their_values_and_types(host):
    host.evaluate(
        """async (flow) => {
          window.lite = await embed(place, { flow, headless: true });
          window.echo = async (data) => (await lite.setInput("sales [2026]/q1", data), lite.run());
        }""",
        flow(("in", "external_data", {"name": "sales [2026]/q1"}), ("out", "external_output", {}, "in")),
    )

    def echoed(data):
        arrow, notices = host.evaluate(f"echo({data}).then((run) => [[...run.outputs.result.arrow], run.notices])")
        table = pa.ipc.open_stream(bytes(arrow)).read_all()
        return table.to_pydict(), [str(each) for each in table.schema.types], [each["text"] for each in notices]

    def refused(data):
        return host.evaluate(f"echo({data}).then(() => 'sent', (error) => `${{error.code}}: ${{error.message}}`)")

    assert "has no columns" in refused("[]")
    texts = ["007", "2026-01-01", "1.50", "true", "", " é😀€ ", "null", None]
    for text in texts[:4]:
        assert echoed(json.dumps([{"a": text}])) == ({"a": [text]}, ["string"], [])
    assert echoed(json.dumps([{"a": text} for text in texts])) == ({"a": texts}, ["string"], [])
    for rows in ([{"a": text} for text in texts], [{"a": text} for text in texts if (text or "").isascii()]):
        assert host.evaluate("async (rows) => (await echo(rows)).outputs.result.toRows()", rows) == rows

    columns, types, notices = echoed(
        """[
          { n: 1, x: 1, big: 2n ** 63n, huge: -(10n ** 37n), at: new Date(-1), ok: true, bytes: new Uint8Array([0, 255]),
            list: [1, null], record: { constructor: "c" }, map: new Map([["k", 0.5]]), price: { toJSON: () => "1.10" } },
          new Proxy({ n: undefined, x: -Infinity, big: 1, huge: 1n, list: [], record: { day: "2026-01-01" }, none: null }, {}),
        ]"""
    )
    assert columns == {
        "n": [1, None],
        "x": [1.0, -math.inf],
        "big": [2**63, 1],
        "huge": [-(10**37), 1],
        "at": [datetime(1969, 12, 31, 23, 59, 59, 999_000, UTC), None],
        "ok": [True, None],
        "bytes": [b"\x00\xff", None],
        "list": [[1, None], []],
        "record": [{"constructor": "c", "day": None}, {"constructor": None, "day": "2026-01-01"}],
        "map": [[("k", 0.5)], None],
        "price": ["1.10", None],
        "none": [None, None],
    }
    assert (types[:5], notices) == (["int64", "double", "uint64", "decimal128(38, 0)", "timestamp[ms, tz=UTC]"], [])
    assert echoed("[]") == ({name: [] for name in columns}, types, [])
    assert host.evaluate("async () => (await echo([])).outputs.result.toRows()") == []

    assert echoed("[{ a: 1.5, b: 2n ** 70n }, { a: '1.50', b: 0.5 }, { a: { b: [1n] } }]") == (
        {"a": ["1.5", "1.50", '{"b":[1]}'], "b": [str(2**70), "0.5", None]},
        ["string", "string"],
        ['Values of several kinds are all kept as text in "a", "b".'],
    )
    typed = "{ a: new Float32Array([0, 0.5, 1]).subarray(1), b: ['x', 'y'], c: [[], []] }"
    assert echoed(typed)[0] == {"a": [0.5, 1], "b": ["x", "y"], "c": [[], []]}
    assert echoed("{ id: [], total: new Float64Array() }") == ({"id": [], "total": []}, ["string", "double"], [])
    arrow = "(await echo([{ a: '007' }])).outputs.result.arrow"
    for data in [arrow, f"new Blob([{arrow}])", f"{arrow}.buffer", "new File(['a\\n007'], 'a.csv')"]:
        assert host.evaluate(f"async () => (await echo({data})).outputs.result.toRows()") == [{"a": "007"}]

    for data, why in {
        "[{ a: new Date(NaN) }]": 'data: Column "a" contains an invalid Date.',
        "[{ a: { b: '\\ud83d' } }]": 'data: Column "a.b" contains half of a Unicode character.',
        "{ a: [1], b: [] }": 'data: Column "b" differs in length from the first.',
        "{ a: 1 }": 'data: Column "a" is not an array.',
        "[{ a: 1 }, [2]]": "request: Row 2 is not an object.",
        "[{ a: /x/ }]": "request: [object RegExp] cannot be sent.",
        "[{ a() {} }]": "request: ",
        "new Float64Array(2)": "request: Data must be",
    }.items():
        assert refused(data).startswith(why)
