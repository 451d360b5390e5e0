"""No code node runs from Python or the command line unless the caller says so."""

import json

import pytest

import lite
from lite import cli, errors
from tests.support.oracles import columns, flow

SEVEN = ("code", "code", {"code": "pl.DataFrame({'n': [7]})"})
OUT = ("out", "flow_output", {}, "code")


@pytest.fixture
def marking(file, tmp_path):
    """A flow whose code leaves a file."""
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()\npl.DataFrame({{'n': [7]}})"
    return file(json.dumps(flow(("code", "code", {"code": code}), OUT)), "flow.json")


@pytest.mark.parametrize("command", [["run"], ["export"], ["export", "--sql", "out"]])
def test_a_command_runs_code_only_with_trust(marking, tmp_path, capsys, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert cli.main([*command, str(marking)]) == 1
    assert "pass --trust" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()
    assert cli.main([*command, str(marking), "--trust"]) == 0
    assert (tmp_path / "ran").exists()


def test_no_call_of_a_flow_runs_its_code_by_default(marking, tmp_path):
    opened = lite.open_flow(marking)
    for call in (opened.run, opened.to_python, lambda: opened.frame("out"), lambda: opened.to_sql("out")):
        with pytest.raises(errors.UntrustedError):
            call()
    opened.to_json()
    with lite.transaction(trusted=True), pytest.raises(errors.UntrustedError):
        opened.run()
    assert not (tmp_path / "ran").exists()


def test_run_flow_needs_consent_and_it_does_not_outlast_the_call():
    with lite.transaction():
        assert columns(lite.run_flow(flow(SEVEN, OUT), trusted=True)["output"]) == {"n": [7]}
        with pytest.raises(errors.UntrustedError):
            lite.run_flow(flow(SEVEN, OUT))


def test_the_code_behind_a_virtual_table_needs_a_trusted_transaction():
    lite.open_flow(
        flow(SEVEN, ("w", "write_catalog", {"table": "t", "write_mode": "virtual"}, "code")), trusted=True
    ).run()
    for read in (lambda: lite.read_catalog_table("t"), lambda: lite.sql("from t")):
        with pytest.raises(errors.UntrustedError):
            read()
        with lite.transaction(trusted=True):
            assert read().rows() == [(7,)]
