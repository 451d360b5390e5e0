"""Joins and checks that stop a run."""

import json

import pytest

from lite import cli, errors
from tests.support.oracles import flow


def cells(id, names, *rows):
    return id, "manual_input", {"columns": [{"name": name, "type": None} for name in names], "rows": list(rows)}


SALES = cells("sales", ["cust", "amt"], ["C1", 100], ["C2", 50])
ZONES = cells("zones", ["cust", "zone"], ["C1", "N"], ["C1", "S"])
LEFT = {"how": "left", "on": [{"left": "cust", "right": "cust"}]}


def test_a_join_that_multiplies_rows_says_so(api):
    result = api.open_flow(
        flow(SALES, ZONES, ("j", "join", LEFT, "sales", "zones"), ("o", "external_output", {}, "j"))
    ).run()
    assert result.outputs["result"].height == 3
    assert [(notice.level, notice.text) for notice in result.notices] == [
        ("warning", '1 left row matched more than once, such as "C1", and became 2.'),
        ("warning", 'Kept 1 left row with no match, such as "C2".'),
    ]


def test_a_lookup_stops_and_names_the_key(api):
    steps = flow(
        SALES,
        ZONES,
        ("j", "join", LEFT | {"lookup": True}, "sales", "zones"),
        ("w", "write_catalog", {"table": "t"}, "j"),
    )
    with pytest.raises(errors.CheckError, match='"C1" is in 2 rows of the right table') as raised:
        api.open_flow(steps).run()
    assert (raised.value.node, api.default_schema().list_tables()) == ("j", [])


def test_a_check_applies_even_to_rows_that_a_later_step_drops(api):
    rules = {"rules": [{"kind": "range", "column": "amt", "least": "60"}]}
    steps = flow(
        SALES, ("c", "check", rules, "sales"), ("top", "sample", {"rows": 1}, "c"), ("o", "external_output", {}, "top")
    )
    with pytest.raises(errors.CheckError, match="amt must be at least 60. It fails in 1 row, first in row 2") as raised:
        api.open_flow(steps).run()
    assert raised.value.node == "c"


def test_the_command_reports_progress_and_distinguishes_a_failed_check(file, tmp_path, capsys):
    rules = {"rules": [{"kind": "row_count", "least": "${least}"}]}
    path = file(
        json.dumps(flow(("in", "external_data", {}), ("c", "check", rules, "in"), ("o", "external_output", {}, "c"))),
        "f.json",
    )
    data = file("n\n1\n")
    command = ["run", str(path), "--out", str(tmp_path), "--input", f"input={data}", "--progress", "--param"]
    assert cli.main([*command, "least=2"]) == 3
    assert not (tmp_path / "result.parquet").exists()
    assert cli.main([*command, "least=1"]) == 0
    assert (tmp_path / "result.parquet").exists()
    assert "Running Check" in capsys.readouterr().err
