"""The choices of a notice or an error are settings that its node really has."""

import datetime
import json
import re
import runpy

import duckdb
import pytest

import lite
from lite import errors
from lite.api.session import current_run
from lite.views import sheet
from tests.support.oracles import columns, flow

FORMATTED = {
    "columns": [
        {"name": "share", "type": None, "unit": "%"},
        {"name": "day", "type": "Date", "date_format": "%d/%m/%Y"},
        {"name": "sum", "type": None, "number_format": "1.234,5"},
    ],
    "rows": [["15%", "03/04/2026", "1.250"], ["NA", "NA", "NA"]],
    "null_values": ["NA"],
}


def table_of(api, settings, kind="manual_input", version=1):
    return columns(api.open_flow(flow(("it", kind, settings), version=version)).frame("it"))


@pytest.mark.parametrize("kind", ["manual_input", "flow_input"])
def test_cells_are_read_by_their_formats(api, kind):
    expected = {"share": [15, None], "day": [datetime.date(2026, 4, 3), None], "sum": [1250, None]}
    assert table_of(api, FORMATTED, kind) == expected


def test_cells_that_were_saved_broken_are_repaired(api):
    broken = {
        **{str(index): {"name": f"c{index}"} for index in (10, *range(2, 10))},
        "0": {"name": "2026", "type": None},
        "1": {"name": "day", "type": None},
        "2026": {"unit": "%"},
        "day": {"type": "String"},
    }
    table = table_of(api, {"columns": broken, "rows": [["15%", "03/04/2026"]]})
    assert list(table) == ["2026", "day", *(f"c{index}" for index in range(2, 11))]
    assert (table["2026"], table["day"]) == ([15], ["03/04/2026"])


@pytest.mark.filterwarnings("ignore::lite.errors.LiteWarning")
def test_detection_keeps_versions_apart_and_an_older_flow_keeps_its_numbers(api):
    settings = {"columns": [{"name": "v", "type": None}], "rows": [["1.10"], ["1.1"]]}
    assert table_of(api, settings, version=2) == {"v": ["1.10", "1.1"]}
    assert table_of(api, settings, version=1) == {"v": [1.1, 1.1]}
    gapped = settings | {"rows": [["1.10"], ["NA"], ["1.1"]], "null_values": ["NA"]}
    assert table_of(api, gapped, version=2) == {"v": ["1.10", None, "1.1"]}


def test_a_table_that_is_handed_to_a_flow_input_offers_no_choices(file):
    opened = lite.open_flow(flow(("it", "flow_input", FORMATTED), ("out", "flow_output", {}, "it")))
    (notice,) = opened.run(inputs={"input": file("share\n15%\n")}).notices
    assert "stays text" in notice.text and notice.choices == ()


def test_two_parameters_cannot_share_a_name(api):
    twice = flow(
        ("it", "sql", {"query": "select ${a}"}), version=2, parameters=[{"name": "a", "default": n} for n in "12"]
    )
    with pytest.raises(errors.ParameterError, match='Two parameters are named "a"'):
        api.open_flow(twice)


@pytest.mark.filterwarnings("ignore::lite.errors.LiteWarning")
@pytest.mark.parametrize(
    ("text", "format", "types", "rows"),
    [
        ("a;b\n1.250;1,50\n2.500;2,25\n", "csv", ["String", None], [["1.250", "1,50"], ["2.500", "2,25"]]),
        ("a,b\n", "csv", [None, None], []),
        (
            '[{"a": 1.10, "b": "2"}, {"c": [1.0, null]}]',
            "json",
            [None, "String", "String"],
            [["1.10", "2", ""], ["", "", "[1.0, null]"]],
        ),
        ('{"data": [{"a": 12345678901234567890123}]}', "json", [None], [["12345678901234567890123"]]),
        ('{"a": true}', "json", [None], [["true"]]),
        ('{"a": 1}\n{"a": 2.50}\n', "json", [None], [["1"], ["2.50"]]),
        ("[]", "json", [], []),
    ],
)
def test_pasted_text_becomes_cells_as_it_is(text, format, types, rows):
    with current_run() as run:
        pasted = sheet.parse_paste(run, sheet.PasteRequest(text, format))
    assert (pasted.types, pasted.rows) == (types, rows)


@pytest.mark.parametrize(
    "text", ["[1, 2]", "[{", '[{"a": "\\ud800"}]', '[{"a":' + "[" * 100_000, "7", " "], ids=lambda text: text[:20]
)
def test_json_that_is_no_table_is_refused(text):
    with pytest.raises(errors.DataError, match="JSON"), current_run() as run:
        sheet.parse_paste(run, sheet.PasteRequest(text, "json"))


@pytest.mark.parametrize("kind", ["code", "run_flow", "read_catalog", "sql"])
@pytest.mark.parametrize("content", ["share\n15%\n", 'a,b\n"Big" box,1\n'], ids=["notice", "error"])
def test_a_step_that_reaches_a_file_through_another_offers_none_of_its_choices(file, tmp_path, kind, content):
    reader = ("read", "read", {"path": str(file("share\n1\n"))})
    file(json.dumps(flow(reader, ("out", "flow_output", {}, "read"))), "inner.json")
    lite.open_flow(flow(reader, ("save", "write_catalog", {"table": "v", "write_mode": "virtual"}, "read"))).run()
    settings = {
        "code": {"code": f"output_df = pl.read({str(file(content))!r})"},
        "run_flow": {"path": "inner.json"},
        "read_catalog": {"table": "v"},
        "sql": {"query": "from v"},
    }
    opened = lite.open_flow(flow(("it", kind, settings[kind])), files=tmp_path, trusted=True)
    try:
        reported = opened.run().notices
    except errors.LiteError as error:
        reported = [error]
    assert re.search("stays text|closing quote", str(reported))
    assert [choice for each in reported for choice in each.choices] == []


def test_the_formats_hold_in_a_script_and_in_standalone_sql(tmp_path, monkeypatch):
    opened = lite.open_flow(flow(("it", "manual_input", FORMATTED), ("save", "write", {"path": "out.csv"}, "it")))
    assert duckdb.sql(opened.to_sql("it")).fetchall() == [(15, datetime.date(2026, 4, 3), 1250), (None, None, None)]
    (tmp_path / "script.py").write_text(opened.to_python(), "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["script.py"])
    runpy.run_path("script.py", run_name="__main__")
    assert (tmp_path / "out.csv").read_text().splitlines()[:2] == ["share,day,sum", "15,2026-04-03,1250"]
