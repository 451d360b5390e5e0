import lite
from tests.support.oracles import flow


def test_a_cursor_that_starts_now_says_once_what_it_skips():
    steps = flow(
        ("in", "external_data", {"name": "t"}),
        ("save", "write_catalog", {"table": "t", "write_mode": "append", "track_changes": True}, "in"),
        ("changes", "read_catalog", {"table": "t", "changes": "last_run", "cursor": "mine"}),
        ("out", "external_output", {}, "changes"),
    )
    first, second = (lite.open_flow(steps).run(inputs={"t": {"n": [n]}}) for n in (1, 2))
    assert [(notice.node, notice.level) for notice in first.notices] == [("changes", "warning")]
    assert (first.outputs["result"].height, second.outputs["result"].rows()[0][0], second.notices) == (0, 2, [])
