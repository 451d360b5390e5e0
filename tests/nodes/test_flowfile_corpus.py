"""Flowfile's own saved flows give what Flowfile gave."""

import json

import polars as pl
import pytest

from tests.support.oracles import table


@pytest.mark.parametrize("build", ["browser", "desktop"])
def test_every_flow_matches(api, shared, build):
    corpus = shared / "corpus" / "flows"
    flows = {
        name: each
        for name, each in json.loads((corpus / "expected.json").read_text()).items()
        if name.startswith(build)
    }
    assert len(flows) == len(list((corpus / build).iterdir()))
    for name, expected in flows.items():
        opened = api.open_flow(corpus / name, files=corpus / "data", trusted=True)
        assert opened.report == [], name
        for node, wanted in expected["nodes"].items():
            result = pl.from_arrow(table(opened.frame(node)))
            sums = {column: result[column].sum() for column in wanted["sums"]}
            assert (result.columns, result.height) == (wanted["columns"], wanted["rows"]), (name, node)
            assert sums == pytest.approx(wanted["sums"]), (name, node)
