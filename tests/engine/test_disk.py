"""The catalog as a folder, and the command line."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import lite
from lite import errors
from lite.cli import main
from tests.support.oracles import columns, flow

LITE = Path(sys.executable).with_name("lite")
KILLED_AT_RENAME = """
import os, pathlib, sys, lite
renames, replace = iter(range(99)), pathlib.Path.replace
pathlib.Path.replace = lambda *paths: os._exit(9) if next(renames) == int(sys.argv[2]) else replace(*paths)
lite.open_flow(sys.argv[1]).run()
"""


def appending(*tables):
    writers = [(name, "write_catalog", {"table": name, "write_mode": "append"}, "in") for name in tables]
    return json.dumps(flow(("in", "sql", {"query": "select 1 as n"}), *writers))


@pytest.mark.parametrize(("rename", "rows"), [(0, 1), (1, 2), (3, 2)])
def test_a_process_killed_in_its_commit_leaves_all_of_the_run_or_none(file, home, rename, rows):
    path = file(appending("a", "b"), "flow.json")
    lite.open_flow(path).run()
    assert subprocess.call([sys.executable, "-c", KILLED_AT_RENAME, path, str(rename)]) == 9
    assert [lite.read_catalog_table(name).collect().height for name in "ab"] == [rows, rows]
    assert len(list(home.rglob("*.parquet"))) == 2 * rows and not (home / ".journal").exists()


def test_processes_that_append_at_once_lose_no_row(file):
    path = file(appending("t"), "flow.json")
    assert [process.wait() for process in [subprocess.Popen([LITE, "run", path]) for _ in range(4)]] == [0] * 4
    assert columns(lite.read_catalog_table("t")) == {"n": [1] * 4}


def test_a_file_that_changes_under_a_frame_is_an_error(file):
    frame = lite.read(file("a,b\n1,2\n"))
    file("b,a\n10,20\n")
    with pytest.raises(errors.FileError, match="changed"):
        frame.collect()


def test_lite_run(file, tmp_path):
    file("n\n1\n2\n", "in/march.csv")
    steps = flow(("a", "read", {"path": "${month}.csv"}), ("b", "write", {}, "a"), ("c", "external_output", {}, "a"))
    command = [LITE, "run", file(json.dumps(steps), "flow.json"), "--files", tmp_path / "in", "--out", tmp_path / "out"]
    assert subprocess.call([*command, "--param", "month=march"]) == 0
    assert (tmp_path / "out/output.csv").read_text() == "n\n1\n2\n"
    assert pq.read_table(tmp_path / "out/result.parquet").to_pydict() == {"n": [1, 2]}
    failed = subprocess.run([*command, "--param", "month=may"], capture_output=True, text=True)
    assert (failed.returncode, failed.stderr) == (1, "lite: node a: There is no file may.csv.\n")


def test_the_command_prints_any_name_in_any_locale(file):
    steps = flow(("a", "sql", {"query": "select 1 as n"}), ("b", "write_catalog", {"table": "売上"}, "a"))
    command = [LITE, "run", file(json.dumps(steps), "flow.json")]
    assert "売上" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()


def test_the_command_prints_the_choices_that_the_page_would_offer(file, capsys):
    file("sku,Net amount\na,1\n")
    picked = {"columns": [{"name": "sku"}, {"name": "Amount"}]}
    steps = flow(("a", "read", {"path": "data.csv"}), ("b", "select", picked, "a"))
    assert main(["run", str(file(json.dumps(steps), "flow.json"))]) == 1
    assert 'add {"renamed":{"Net amount":"Amount"}} to the settings of node a' in capsys.readouterr().err


def test_a_script_is_warned_of_what_a_page_would_show(file):
    with pytest.warns(errors.LiteWarning, match="day-first or month-first"):
        lite.read(file("d\n03/04/2026\n")).collect()


@pytest.mark.parametrize(
    "use",
    [lite.read, lite.open_flow, lite.list_files, lite.scan_delta, lambda path: lite.from_dict({"n": [1]}).write(path),
     lambda path: lite.from_dict({"n": [1]}).write_delta(path)],
)  # fmt: skip
def test_a_nul_in_a_path_is_refused(tmp_path, use):
    with pytest.raises(errors.FileError, match="NUL"):
        use(f"{tmp_path}/a\0b.csv")
    assert not list(tmp_path.iterdir())


def test_a_name_may_start_with_a_tilde(file, tmp_path, monkeypatch):
    file("n\n1\n", "~$draft.csv")
    monkeypatch.chdir(tmp_path)
    assert columns(lite.read("~$draft.csv")) == {"n": [1]}
