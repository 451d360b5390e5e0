"""What differs on Windows. Its calls are imitated: they fail or behave here as they do there."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest

import lite
from lite import errors
from lite.api import session
from lite.runtime import disk
from tests.support.oracles import columns
from tools import setup


def refuse(*arguments, **named):
    raise OSError(22, "A required privilege is not held by the client")


@pytest.mark.parametrize("missing", [["symlink"], ["symlink", "link"]], ids=["same drive", "another drive"])
def test_reading_needs_no_links(file, tmp_path, monkeypatch, missing):
    for call in missing:
        monkeypatch.setattr(os, call, refuse)
    monkeypatch.setattr(session, "_default_session", None)
    path = file("n\n1\n2\n")
    lite.read(path).write(tmp_path / "copy.duckdb")
    assert columns(lite.read(tmp_path / "copy.duckdb")) == {"n": [1, 2]}
    assert columns(lite.read(file("n\n3\n"))) == {"n": [3]}
    with pytest.raises(errors.SqlError, match="reads its inputs only"):
        lite.sql(f"from read_csv('{path}')").collect()


def test_backslashes_separate_folders(api, file, tmp_path):
    file("n\n1\n", "w/a.csv")
    file("n\n2\n", "w/sub/b.csv")
    api.list_files(tmp_path)
    assert columns(api.read(rf"{tmp_path}\w\*.csv")) == {"n": [1]}
    assert columns(api.read(rf"{tmp_path}/w\**\*.csv")) == {"n": [1, 2]}
    assert columns(api.read(rf"{tmp_path}\w", pattern=r"sub\*.csv")) == {"n": [2]}
    assert columns(api.list_files(rf"{tmp_path}\w\sub"))["relative_path"] == ["b.csv"]


def test_a_name_that_exists_keeps_its_backslash(api, file, tmp_path):
    file("n\n1\n", "a/b/c.csv")
    file("n\n2\n", r"a\b/c.csv")
    api.list_files(tmp_path)
    assert columns(api.read(rf"{tmp_path}/a\b/*.csv")) == columns(api.read(tmp_path / r"a\b/c.csv")) == {"n": [2]}


def test_a_file_is_named_without_its_folders_where_the_system_takes_backslashes(file, tmp_path, monkeypatch):
    resolve_path = disk._resolve_path
    monkeypatch.setattr(disk, "_resolve_path", lambda folder, path: resolve_path(folder, path.replace("\\", "/")))
    file("n\n1\n", "w/a.csv")
    for path in [rf"{tmp_path}\w\a.csv", rf"{tmp_path}\w\*.csv", [rf"{tmp_path}\w\a.csv"]]:
        assert columns(lite.read(path, source_columns=["_source_name"])) == {"n": [1], "_source_name": ["a.csv"]}


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_an_output_is_made_in_its_own_folder_whose_permissions_it_inherits(tmp_path, monkeypatch, platform):
    frame, moves = lite.from_dict({"n": [1]}).collect(), []
    for name in ("replace", "rename", "link"):
        call = refuse if (platform, name) == ("win32", "link") else getattr(os, name)
        monkeypatch.setattr(os, name, lambda *paths, call=call: (moves.append(list(map(Path, paths))), call(*paths)))
    monkeypatch.setattr(sys, "platform", platform)
    frame.write(tmp_path / "out.csv").write_delta(tmp_path / "table")
    assert len(moves) >= 3 and all(made.parent == target.parent for made, target in moves)
    assert not list(tmp_path.rglob(".lite-*"))


def test_an_output_is_never_more_open_than_the_file_that_it_replaces(file, monkeypatch):
    path, modes = file("n\n0\n"), []
    path.chmod(0o600)
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode)))
    lite.from_dict({"n": [1]}).write(path)
    assert modes == [0o600] == [stat.S_IMODE(path.stat().st_mode)]


@pytest.mark.parametrize(
    "version", ["18.20.4", "20.18.3", "21.7.3", "22.0.0", "22.11.0", "20.19.0", "22.12.0", "24.1.0"]
)
def test_the_build_accepts_the_versions_of_node_that_vite_does(file, tmp_path, monkeypatch, version):
    vite = json.loads((setup.MODULES / "vite/package.json").read_text())
    assert vite["engines"]["node"] == "^20.19.0 || >=22.12.0"
    for name in ("node", "npm"):
        file(f"#!/bin/sh\necho {version}\n", name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    if version in ("20.19.0", "22.12.0", "24.1.0"):
        setup._require_node()
    else:
        with pytest.raises(SystemExit, match=f"this is Node {version}"):
            setup._require_node()
