"""Flows and code from elsewhere: Flowfile's files, trust, and a deployer's wheels."""

from playwright.sync_api import expect

from lite.hosting.server import serving
from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.setup import DIST, TEST_WHEELS
from tools.site.runtime import publish_wheels

MARKING = "import builtins\nbuiltins.has_run = True\noutput_df = pl.DataFrame({'n': [7]})"


def has_run(app):
    return app.page.workers[-1].evaluate("""pyodide.runPython("import builtins; hasattr(builtins, 'has_run')")""")


def test_code_from_outside_is_inert_until_it_is_trusted(designer):
    code = ("code", "code", {"code": MARKING})
    designer.load(flow(code, ("out", "flow_output", {}, "code"), name="Inner"))
    designer.load(flow(code, ("sub", "run_flow", {}), ("save", "write", {"path": "a.csv"}, "sub")))
    designer.node("sub").click()
    designer.field("Flow").select_option(label="Inner")
    for node in ("code", "sub"):
        designer.node(node).click()
        expect(designer.drawer.get_by_role("button", name="Trust this flow")).to_be_visible()
    designer.run("Failed")
    designer.click("Dismiss")
    designer.node("code").click()
    designer.field("Code").press("Control+End")
    designer.page.keyboard.type(" ")
    designer.drawer.get_by_text("Show the code").click()
    expect(designer.drawer.locator("pre")).to_contain_text("has_run")
    assert not has_run(designer)

    designer.click("Trust this flow", designer.drawer)
    assert designer.shows(1) == [["7"]]
    assert has_run(designer)
    designer.saved()
    designer.page.reload()
    designer.node("code").click()
    assert designer.shows(1) == [["7"]]


def test_stop_ends_endless_python(designer):
    designer.add("Polars code")
    designer.field("Code").fill("while True: pass")
    expect(designer.page.locator("html")).to_have_attribute("data-engine", "ready")
    designer.page.wait_for_timeout(1000)  # the preview starts once typing has paused
    designer.click("Stop")
    designer.field("Code").fill("output_df = pl.DataFrame({'n': [1]})")
    assert designer.shows(1) == [["1"]]


def test_code_imports_a_deployers_wheel_and_returns_its_table(context, tmp_path):
    publish_wheels(list(TEST_WHEELS.glob("nanoarrow-*.whl")), tmp_path)
    with serving({"/wheels/": tmp_path, "/": DIST}) as origin:
        app = Designer(context.new_page(), f"{origin}/")
        app.add("Polars code")
        app.field("Code").fill(
            "import nanoarrow as na\n"
            "column = na.c_array([4, 5], na.int64())\n"
            "output_df = na.Array(na.c_array_from_buffers(na.struct({'n': na.int64()}), 2, [None], children=[column]))"
        )
        assert app.shows(2) == [["4"], ["5"]]
        app.field("Code").fill("import not_deployed")
        expect(app.drawer.get_by_role("alert")).to_contain_text("not_deployed")
        assert app.complaints == []


def test_a_saved_flow_is_run_by_another(designer):
    sample = {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"]]}
    twice = ("twice", "formula", {"formulas": [{"name": "n", "formula": "[n] * 2"}]}, "in")
    designer.load(flow(("in", "flow_input", sample), twice, ("out", "flow_output", {}, "twice"), name="Double"))
    designer.load(flow(("n", "sql", {"query": "select 21 as n"})))
    designer.node("n").click()
    designer.add("Run Flow")
    designer.field("Flow").select_option(label="Double")
    designer.shows_rows([["42"]])

    def open_flow(name):
        designer.choose("Flow menu", "Open…")
        designer.dialog.locator(".side-item", has_text=name).click()

    open_flow("Double")
    designer.page.get_by_label("Flow name").fill("Twice")
    designer.load(flow(("in", "flow_input", sample), ("out", "flow_output", {}, "in"), name="Double"))
    open_flow("flow")
    designer.node(1).click()
    expect(designer.node(1)).to_contain_text("Twice")
    designer.shows_rows([["42"]])


FLOWFILE = """flowfile_version: 0.23.3
flowfile_name: Trees
nodes:
- id: 1
  type: read
  setting_input:
    received_file: {path: 'C:\\Users\\me\\trees.csv', name: trees.csv, file_type: csv, table_settings: {file_type: csv}}
- id: 2
  type: sort
  input_ids: [1]
  setting_input:
    sort_input: [{column: height, how: desc}]
- id: 3
  type: graph_solver
  input_ids: [2]
  setting_input: {}
"""


def test_a_dropped_flowfile_flow_opens_with_its_report(designer, file):
    designer.drop(file("name,height\nash,3\nelm,9\n", "trees.csv"))
    designer.shows(2)
    designer.drop(file(FLOWFILE, "trees.yaml"))
    expect(designer.dialog).to_contain_text("graph_solver")
    assert designer.barriers() == []
    designer.click("Show", designer.dialog)
    expect(designer.drawer.get_by_role("heading", level=2)).to_have_text("Not imported")
    designer.node(2).click()
    designer.shows_rows([["elm", "9"], ["ash", "3"]])
