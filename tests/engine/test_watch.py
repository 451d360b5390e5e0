"""`lite run --watch` and `--every`."""

import json
import re

import pytest

from lite import cli
from lite.flow import watching
from tests.support.oracles import flow


@pytest.fixture
def watch(tmp_path, monkeypatch, capsys):
    """Runs the command with a clock that does one of `events` at each wait. Returns what each wait was followed by."""
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv").write_text("n\n1\n")

    def run(content, events, *options):
        (tmp_path / "flow.json").write_text(json.dumps(content))
        printed, clock = [], [0.0]

        def sleep(seconds):
            printed.append("".join(capsys.readouterr()))
            clock[0] += seconds
            if len(printed) > len(events):
                raise KeyboardInterrupt
            if event := events[len(printed) - 1]:
                path, text = event
                (tmp_path / path).unlink() if text is None else (tmp_path / path).write_text(text)

        monkeypatch.setattr(watching, "time", type("Clock", (), {"sleep": sleep, "monotonic": lambda: clock[0]}))
        code = cli.main(["run", str(tmp_path / "flow.json"), "--out", str(tmp_path), *options])
        printed.append("".join(capsys.readouterr()))
        return code, ["".join(re.findall(r"^(?:lite|write): .*", text, re.MULTILINE)[-1:]) for text in printed[1:]]

    return run


def copying(source, target):
    return flow(("read", "read", {"path": source}), ("write", "write", {"path": target}, "read"))


def test_a_flow_runs_again_once_a_changed_file_is_finished(watch, tmp_path):
    events = [None, None, ("in/b.csv", "n\n"), ("in/b.csv", "n\n2\n"), None, ("other.csv", "n\n"), None]
    events += [("in/b.csv", 'n\n"2\n'), None, None, ("in/b.csv", None), None]
    code, lines = watch(copying("${folder}", "all.csv"), events, "--watch", "--param", "folder=in")
    assert [(at, line.partition(" row")[0][:16]) for at, line in enumerate(lines) if line] == [
        (0, "write: Wrote 1"),
        (4, "write: Wrote 2"),
        (8, "lite: node read:"),
        (11, "write: Wrote 1"),
    ]
    assert (code, (tmp_path / "all.csv").read_text()) == (130, "n\n1\n")


def test_a_flow_is_not_set_off_by_its_own_output(watch):
    _, lines = watch(copying("in/a.csv", "in/a.csv"), [None, None, None, ("in/a.csv", "n\n1\n2\n"), None], "--watch")
    assert [bool(line) for line in lines] == [True, False, False, False, True, False]


def test_results_are_not_read_back_as_data(watch, tmp_path):
    code, lines = watch(copying("in", "in/all.csv"), [None] * 3, "--watch")
    assert (code, (tmp_path / "in/all.csv").read_text()) == (1, "n\n1\n")
    assert lines[0].startswith("lite: The next run would read in/all.csv")


def test_a_flow_runs_on_a_timer(watch):
    _, lines = watch(copying("in", "all.csv"), [None] * 7, "--every", "0.1")
    assert [at for at, line in enumerate(lines) if line] == [0, 3, 6]
