"""The calls through which the page reaches column lineage."""

import msgspec

from lite.api.session import current_session
from lite.flow.step import StepCache
from lite.outside.gate import Gate
from lite.views.measures import Measures
from lite.worker.calls import Calls
from lite.worker.lineage_calls import ColumnRequest, RenameColumnRequest
from lite.worker.messages import CallContext
from tests.support.oracles import flow

FLOW = flow(
    ("rows", "sql", {"query": "select 1 as n"}),
    ("filter", "filter", {"mode": "formula", "formula": "[n] > 0"}, "rows"),
    ("query", "sql", {"query": "select n from input_1"}, "filter"),
)


def answer(name, request):
    session = current_session()
    calls = Calls(
        CallContext(session, {}, lambda _: True, 0, lambda *_: None, Gate()), StepCache(), Measures(session.engine)
    )
    return msgspec.to_builtins(getattr(calls, name)(request))


def test_the_page_can_ask_where_a_column_comes_from():
    reply = answer("column_origins", ColumnRequest(FLOW, node="filter", column="n"))
    assert reply == {"origins": [{"node": "rows", "output": "main", "column": "n"}]}


def test_the_page_gets_the_renamed_flow_and_the_steps_to_edit_by_hand():
    reply = answer("rename_column", RenameColumnRequest(FLOW, node="rows", column="n", new_name="count"))
    assert reply["flow"]["nodes"][1]["settings"]["formula"] == "[count] > 0"
    assert reply["code_nodes"] == ["query"]
