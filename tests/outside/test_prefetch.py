"""A run fetches what it is known to need before it starts, so that its code runs only once."""

import pytest

from lite.hosting.server import serving
from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.setup import DIST, TEST_WHEELS
from tools.site.runtime import publish_wheels

# Python outlives a call to the worker, so this counts every start. Previews cannot run it, as they lack the parameter.
COUNTING = """import sys
starts = vars(sys).setdefault("starts", [])
starts.append(${test})
pl.DataFrame({"starts": [starts.count(${test})]})"""
CODE = ("code", "code", {"code": COUNTING})
RESULT = ("out", "external_output", {}, "code")
DATABASE = ("it", "database_reader", {"table": "orders"})


@pytest.mark.parametrize(
    "step",
    [
        DATABASE,
        ("it", "rest_api_reader", {"url": "{api}/items"}),
        ("it", "cloud_storage_reader", {"path": "s3://b/a.csv"}),
        ("it", "cloud_storage_writer", {"path": "s3://b/table", "format": "delta"}, "code"),
    ],
    ids=lambda step: step[1],
)
def test_code_before_a_remote_step_runs_once(granted, api_server, step):
    api_server.answers(lambda _: [{"n": 1}])
    granted.js("rows = [{ n: 1 }]; files.set('s3://b/a.csv', { blob: new Blob(['n\\n1\\n']), modified: 1 })")
    id, kind, settings, *inputs = step
    settings = {key: value.format(api=api_server.origin) for key, value in settings.items()}
    assert granted.run(CODE, (id, kind, settings, *inputs), RESULT, test=kind)["rows"] == [{"starts": 1}]
    assert api_server.requests or granted.js("requests")


def test_code_before_a_subflow_with_a_remote_source_runs_once(granted):
    inner = flow(DATABASE, ("out", "flow_output", {}, "it"))
    outer = flow(CODE, ("it", "run_flow", {"path": ".flows/inner"}), RESULT, subflows={".flows/inner": inner})
    run = """async (flow) => {
      rows = [{ n: 1 }];
      await lite.loadFlow(flow);
      return Number((await lite.run({ parameters: { test: "subflow" } })).outputs.result.toRows()[0].starts);
    }"""
    assert granted.js(run, outer) == 1
    assert len(granted.asked("read")) == 1


def test_code_before_an_import_of_a_deployers_wheel_runs_once(context, tmp_path):
    publish_wheels(list(TEST_WHEELS.glob("nanoarrow-*.whl")), tmp_path)
    importing = "import nanoarrow\nassert input_df.item() == 1, 'The first step ran again.'"
    document = flow(CODE, ("second", "code", {"code": importing}, "code"))
    # The page would preview the flow first, and that would install the wheel. So it runs another, which is swapped on the way.
    swap = """([flow, trusted]) => {
      const { postMessage } = Worker.prototype;
      window.reply = new Promise((resolve) => {
        Worker.prototype.postMessage = function (message) {
          if (message.name !== "run") return postMessage.call(this, message);
          const request = JSON.stringify({ flow, parameters: { test: "wheel" } });
          this.onmessage = ({ data }) => data.reply && resolve(JSON.parse(data.reply));
          postMessage.call(this, { ...message, request, workspace: { trusted: new Set(trusted) } });
        };
      });
    }"""
    with serving({"/wheels/": tmp_path, "/": DIST}) as origin:
        app = Designer(context.new_page(), f"{origin}/")
        app.load(flow(("ready", "sql", {"query": "select 1"})))
        app.page.evaluate(swap, [document, [COUNTING, importing]])
        app.click("Run")
        reply = app.page.evaluate("reply")
    assert reply == {"value": {"notices": [], "summaries": {"second": "1 row"}}}
