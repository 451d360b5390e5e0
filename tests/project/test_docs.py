"""The examples in the docs run, and the generated page is current."""

import json
import re

import lite
from tools.bench.data import orders
from tools.docs import DOCS, node_reference


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert found
    return found


def test_the_node_reference_is_current():
    assert (DOCS / "nodes.md").read_text() == node_reference(), "Run: python3 build.py docs"


def test_the_python_examples(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for block in [*blocks("python.md", "python"), *blocks("catalog.md", "python")]:
        exec(block, {})


def test_the_example_node():
    scope = {}
    exec(blocks("architecture.md", "python")[0], scope)
    assert scope["Head"](rows=1).apply(lite.from_dict({"n": [1, 2]})).collect().rows() == [(1,)]


def test_the_example_flows(tmp_path):
    data = orders(500, seed=1)
    data.write_csv(tmp_path / "orders.csv")
    result = lite.open_flow(json.loads(blocks("formats.md", "json")[0]), files=tmp_path).run()
    assert result.outputs["result"].height == (data["quantity"] >= 10).sum()
    lite.open_flow(DOCS / "orders.lite.json", files=tmp_path).run()
    assert sum(row[1] for row in lite.read_catalog_table("team sales").collect().rows()) == data["paid"].sum()


def test_the_example_of_initial_and_delta_files(api, file, tmp_path):
    opened = api.open_flow(json.loads(blocks("catalog.md", "json")[0]), files=tmp_path)
    for arrivals, expected in [
        ({"0-initial": "1,5,\n2,6,\n3,7,"}, [(1, 5), (2, 6), (3, 7)]),
        ({"9-delta": "1,,delete\n2,0,set\n4,1,set", "10-delta": "1,9,set\n4,,delete"}, [(1, 9), (2, 0), (3, 7)]),
        ({"11-delta": "3,,delete"}, [(1, 9), (2, 0)]),
        ({}, [(1, 9), (2, 0)]),
    ]:
        for name, rows in arrivals.items():
            api.read(file(f"id,count,op\n{rows}\n", f"inbox/{name}.csv"))
        opened.run()
        assert api.read_catalog_table("stock").sort("id").collect().rows() == expected


def test_the_embedding_example(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site.replace("/apps/lite/", "/host/"))
        with page.expect_console_message(timeout=60_000) as logged:
            page.add_script_tag(type="module", content=blocks("embedding.md", "js")[0].replace("/lite/", site))
        assert logged.value.args[0].json_value() == [{"id": "007", "total": 2.5}]
