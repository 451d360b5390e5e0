"""The drawer offers a Flowfile switch only in a step that already sets it."""

from playwright.sync_api import expect

from tests.support.oracles import flow

CELLS = ("cells", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"]]})


def test_a_flowfile_switch_is_shown_only_where_it_is_set(designer):
    designer.load(flow(CELLS, ("ours", "formula", {}, "cells"), ("imported", "formula", {"cut_to_type": True}, "ours")))
    switch = designer.field("Let a type truncate values")

    designer.node("ours").click()
    designer.drawer.get_by_text("More settings").click()
    expect(designer.drawer.get_by_label("Cache results")).to_be_visible()
    expect(switch).to_have_count(0)

    designer.node("imported").click()
    designer.drawer.get_by_text("More settings (1 set)").click()
    switch.uncheck()
    expect(switch).not_to_be_checked()
