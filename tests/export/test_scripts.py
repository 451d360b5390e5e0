"""A Polars script as its user meets it: with other arguments, on next month's files, and as a program."""

import datetime

import polars as pl
import pytest

import lite
from lite.cli import main
from lite.errors import UnsupportedError
from tests.support.oracles import flow
from tests.support.real_polars import ScriptError, assert_same_tables

SALES = 'day;shop;amount\n31/01/2026;North;"1.234,50"\n13/01/2026;South;2,25\n14/01/2026;North;\n'
READ = ("in", "read", {"path": "sales.csv"})
PIVOT = {"index": ["day"], "on": "shop", "values": "amount", "functions": ["sum"]}


def chain(folder, *steps, first=READ, **rest):
    """A flow of (type, settings) steps, each of which takes the one before it."""
    nodes = [first]
    for number, (kind, settings) in enumerate([*steps, ("external_output", {})]):
        nodes.append((f"step{number}", kind, settings, nodes[-1][0]))
    return lite.open_flow(flow(*nodes, **rest), files=folder, trusted=True)


def formula(text, name="value"):
    return "formula", {"formulas": [{"name": name, "formula": text}]}


@pytest.fixture(autouse=True)
def sales(file):
    return file(SALES, "sales.csv")


def test_a_script_is_made_in_the_browser_too(api, polars, sales):
    document = flow(("in", "read", {"path": str(sales)}), ("out", "external_output", {}, "in"))
    script = api.open_flow(document, files=sales.parent).to_polars()
    assert polars.run(script)["result"]["amount"].to_list() == [1234.5, 2.25, None]


def test_a_step_has_its_name_and_a_file_its_formats(tmp_path):
    document = flow(READ, ("big", "filter", {"mode": "formula", "formula": "[amount] > 5"}, "in"))
    document["nodes"][1]["name"] = "Big sales"
    script = lite.open_flow(document, files=tmp_path).to_polars()
    assert 'big_sales = sales.filter(pl.col("amount") > 5' in script
    assert '"%d/%m/%Y"' in script


@pytest.mark.parametrize(
    ("step", "default", "others"),
    [
        (formula("[amount] * ${p} + 1"), 1, [0, -3, 12]),
        (formula("[amount] / ${p}"), 1.5, [0.1, -3.0]),
        (formula('concat([shop], " ${p}")'), "a", ["", "b{}", "é.*"]),
        (formula("if ${p} then [shop] else 'x' endif"), True, [False]),
        (formula("[day] > ${p}"), datetime.date(2026, 1, 13), [datetime.date(2026, 1, 20)]),
        (("filter", {"conditions": [{"column": "shop", "operator": "equals", "value": "${p}"}]}), "North", ["South"]),
        (("filter", {"conditions": [{"column": "amount", "operator": "greater_than", "value": "${p}"}]}), "5", ["2.2"]),
        (("sql", {"query": "select shop from input_1 where amount > ${p} order by shop"}), 5, [1]),
    ],
)
def test_another_value_of_a_parameter(polars, tmp_path, step, default, others):
    opened = chain(tmp_path, step)
    script = opened.to_polars({"p": default})
    for value in others:
        assert_same_tables(polars.run(script, tmp_path, p=value), opened.run({"p": value}).outputs)


def test_a_value_that_needs_other_code_is_refused(polars, tmp_path):
    script = chain(tmp_path, ("sort", {"by": [{"column": "shop"}]}), formula("1", "${p}")).to_polars({"p": "new"})
    with pytest.raises(ScriptError, match="For this value of p, Formula needs other code"):
        polars.run(script, tmp_path, p="shop")


def test_a_program_reads_and_writes_the_paths_of_its_arguments(polars, file, tmp_path, capsys):
    file(SALES.replace("South", "East"), "next.csv")
    opened = chain(tmp_path, ("write", {"path": "${name}_out.csv"}), first=("in", "read", {"path": "${name}.csv"}))
    assert main(["export", str(file(opened.to_json(), "flow.json")), "--polars", "--param", "name=sales"]) == 0
    polars.run(capsys.readouterr().out, tmp_path, ["--name", "next"])
    assert pl.read_csv(tmp_path / "next_out.csv")["shop"].to_list() == ["North", "East", "North"]
    assert not (tmp_path / "sales_out.csv").exists()


@pytest.mark.parametrize("more", ['01/02/2026;West;"-12.000,01"\n', "02/02/2026;;7\n\n03/02/2026;North;0,1\n"])
def test_next_month_s_rows(polars, file, tmp_path, more):
    opened = chain(tmp_path, ("pivot", PIVOT))
    script = opened.to_polars()
    file(SALES + more, "sales.csv")
    assert_same_tables(polars.run(script, tmp_path), opened.run().outputs)


@pytest.mark.parametrize(
    "content",
    [
        SALES + "01/31/2026;West;1\n",
        SALES + "01/02/2026;West;1.5\n",
        SALES + "01/02/2026;West;1;2\n",
        SALES + "Total;;1.236,75\n",
        SALES.replace("shop;amount", "amount;shop"),
        SALES.replace("\n", ";x\n"),
    ],
)
def test_a_file_that_has_changed_its_form_stops_the_script(polars, file, tmp_path, content):
    script = chain(tmp_path).to_polars()
    file(content, "sales.csv")
    with pytest.raises(ScriptError):
        polars.run(script, tmp_path)


def test_a_new_file_in_a_folder_is_read(polars, file, tmp_path):
    file(SALES, "months/2.csv")
    opened = chain(tmp_path, first=("in", "read", {"path": "months/*.csv"}))
    script = opened.to_polars()
    file(SALES.replace("South", "East"), "months/10.csv")
    assert_same_tables(polars.run(script, tmp_path), opened.run().outputs)


def test_json_keys_keep_the_order_in_which_they_first_appear(polars, file, tmp_path):
    file('[{"a": 1, "c": 2}, {"a": 3, "b": true, "c": 4}]', "rows.json")
    opened = chain(tmp_path, first=("in", "read", {"path": "rows.json"}))
    assert_same_tables(polars.run(opened.to_polars(), tmp_path), opened.run().outputs)


def test_a_failed_check_stops_the_script_before_it_writes(polars, file, tmp_path):
    check = {"rules": [{"kind": "unique", "column": "day"}]}
    script = chain(tmp_path, ("write", {"path": "out.csv"}), ("check", check)).to_polars()
    file(SALES + "31/01/2026;West;1\n", "sales.csv")
    with pytest.raises(ScriptError, match="day must be unique"):
        polars.run(script, tmp_path)
    assert not (tmp_path / "out.csv").exists()


def test_a_lookup_refuses_a_repeated_key(polars, file, tmp_path):
    file("shop,town\nNorth,Oslo\n", "shops.csv")
    lookup = {"how": "left", "on": [{"left": "shop", "right": "shop"}], "lookup": True}
    steps = READ, ("shops", "read", {"path": "shops.csv"}), ("it", "join", lookup, "in", "shops")
    script = lite.open_flow(flow(*steps), files=tmp_path).to_polars()
    assert polars.run(script, tmp_path)["joined"]["town"].to_list() == ["Oslo", None, "Oslo"]
    file("shop,town\nNorth,Oslo\nNorth,Bergen\n", "shops.csv")
    with pytest.raises(ScriptError, match="only one row"):
        polars.run(script, tmp_path)


@pytest.mark.parametrize(
    "settings",
    [
        {"path": "out.csv"},
        {"path": "out.csv", "separator": ";", "decimal_comma": True},
        {"path": "out.parquet"},
        {"path": "out.json"},
        {"path": "out.ndjson"},
        {"path": "out.xlsx"},
    ],
)
def test_a_written_file_has_the_flow_s_rows(polars, tmp_path, settings):
    opened, path = chain(tmp_path, ("write", settings)), tmp_path / settings["path"]
    polars.run(opened.to_polars(), tmp_path)
    written = lite.read(path).collect().rows()
    path.unlink()
    opened.run()
    assert written == lite.read(path).collect().rows()


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (formula("hash([shop])"), 'The step "Formula" cannot be exported to Polars'),
        (("sql", {"query": "summarize input_1"}), 'The step "SQL.*" cannot be exported to Polars'),
    ],
)
def test_a_step_that_polars_cannot_do_is_refused_by_name(tmp_path, step, reason):
    with pytest.raises(UnsupportedError, match=reason):
        chain(tmp_path, step).to_polars()


@pytest.mark.parametrize("mode", ["append", "overwrite", "upsert"])
def test_a_catalog_table_goes_on_in_lite(polars, file, tmp_path, mode):
    def rows_after(table, run):
        keys = ["day"] if mode == "upsert" else []
        opened = chain(tmp_path, ("write_catalog", {"table": table, "write_mode": mode, "merge_keys": keys}))
        file(SALES, "sales.csv")
        run(opened)
        file(SALES.replace("31/01", "30/01").replace("South", "East"), "sales.csv")
        run(opened)
        return sorted(lite.read_catalog_table(table).collect().rows(), key=str)

    by_script = rows_after("scripted", lambda opened: polars.run(opened.to_polars(), tmp_path))
    assert by_script == rows_after("flowed", lambda opened: opened.run())
