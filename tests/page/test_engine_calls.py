"""How often the page calls the engine. Each call carries the whole flow, and the worker takes them one at a time."""

import pytest
from playwright.sync_api import expect

from lite.api.session import current_session
from lite.flow.step import StepCache
from lite.outside.gate import Gate
from lite.views.grid import Area
from lite.views.measures import Measures
from lite.worker.calls import Calls
from lite.worker.messages import CallContext, FlowRequest, PreviewRequest
from tests.support.designer import Designer
from tests.support.oracles import flow

_RECORD_CALLS = """
window.calls = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  if (message.type === "call") calls.push(message.name);
  return post.call(this, message, ...rest);
};
"""


@pytest.fixture
def recorded(context, site):
    page = context.new_page()
    page.add_init_script(_RECORD_CALLS)
    return Designer(page, site)


def calls_since_last_asked(app):
    """Measuring the steps is the last thing that the page does. A further wait gives any call after it time to show."""
    app.page.wait_for_function("() => calls.includes('measure')", timeout=60_000)
    app.page.wait_for_timeout(1000)
    return app.page.evaluate("calls.splice(0)")


def test_a_dropped_file_takes_few_calls(recorded, tmp_path):
    (path := tmp_path / "orders.csv").write_text("id,amount\n1,2.5\n2,4\n")
    calls_since_last_asked(recorded)
    recorded.drop(path)
    recorded.shows(2)
    expect(recorded.node(1)).to_contain_text("2 rows")
    # The inspection follows because the page saves the file's columns in the flow.
    assert calls_since_last_asked(recorded) == ["preview", "inspect", "measure"]


def test_a_preview_brings_the_states_only_if_no_other_node_must_be_bound():
    session = current_session()
    context = CallContext(session, {}, lambda _: True, 0, lambda *_: None, Gate())
    calls = Calls(context, StepCache(), Measures(session.engine))
    document = flow(("rows", "sql", {"query": "select 1 as n"}), ("later", "code", {"code": "input_df"}, "rows"))
    request = PreviewRequest(document, node="rows", area=Area(0, 10), with_states=True)
    assert calls.preview(request).nodes is None
    inspected = calls.inspect(FlowRequest(document)).nodes
    assert calls.preview(request).nodes == inspected
    assert [column.name for column in inspected["later"].outputs["main"]] == ["n"]
