import io
import json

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
          await lite.loadFlow(echo);
          return [...outcomes, (await lite.run()).outputs.result.toRows()];
        }""",
        [ECHO, slow],
    )
    assert outcomes == [[True, "input", "in"], [True, "flow", None], [True, "stopped", None], [{"n": 1}]]


def test_another_origin_may_embed_only_when_it_is_listed(host, context, site):
    attempt = "src => embed(place, { src, headless: true }).then(() => 'embedded', (error) => error.code)"
    elsewhere = site.replace("127.0.0.1", "localhost")
    assert host.evaluate(attempt, elsewhere) == "origin"
    allowed = {"allowedOrigins": [site.removesuffix("/apps/lite/")]}
    context.route("**/config.json", lambda route: route.fulfill(json=allowed))
    assert host.evaluate(attempt, elsewhere) == "embedded"


def test_storage_names_keep_tables_apart(host):
    writes = flow(("n", "sql", {"query": "select 1 as n"}), ("w", "write_catalog", {"table": "t"}, "n"))
    reads = flow(("r", "read_catalog", {"table": "t"}))
    outcomes = host.evaluate(
        """async ([writes, reads]) => {
          const outcomes = [];
          for (const [storage, flow] of [["a", writes], ["b", reads], ["a", reads]]) {
            const lite = await embed(place, { storage, flow, headless: true });
            outcomes.push(await lite.run().then(() => "ran", (error) => error.code));
            lite.destroy();
          }
          return outcomes;
        }""",
        [writes, reads],
    )
    assert outcomes == ["ran", "table_missing", "ran"]


def test_the_code_that_a_host_loads_is_trusted(host):
    steps = flow(("code", "code", {"code": "pl.DataFrame({'n': [7]})"}), ("out", "external_output", {}, "code"))
    running = """async (text) => {
      const lite = await embed(place);
      const { report } = await lite.loadFlow(text);
      return [report, (await lite.run()).outputs.result.toRows()];
    }"""
    assert host.evaluate(running, json.dumps(steps)) == [[], [{"n": 7}]]
