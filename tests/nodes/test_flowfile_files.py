"""An import never takes one of a flow's files for another."""

import lite


def paths_of(*nodes):
    listed = [{"id": at, "type": kind, "setting_input": settings} for at, (kind, settings) in enumerate(nodes)]
    opened = lite.open_flow({"flowfile_version": "0.23.3", "nodes": listed})
    return [node.settings["path"] for node in opened.document.nodes]


def read(path):
    return "read", {"received_file": {"path": path}}


def test_files_of_one_name_keep_the_folders_that_tell_them_apart(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file("n\n1\n", "sales.csv")
    file("n\n1\n", "mine/2026/sales.csv")
    paths = paths_of(read(r"C:\data\2025\sales.csv"), read(r"C:\data\2026\sales.csv"), read("/data/costs.csv"))
    assert paths == ["2025/sales.csv", "mine/2026/sales.csv", "costs.csv"]


def test_the_file_of_another_year_is_not_taken(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file("n\n1\n", "2026/sales.csv")
    assert paths_of(read("/data/2025/sales.csv")) == ["sales.csv"]
    assert paths_of(read("/data/exports/sales.csv")) == ["2026/sales.csv"]


def test_an_output_does_not_replace_an_input_of_the_same_name(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file("n\n1\n", "in/sales.csv")
    writes = [
        ("output", {"output_settings": {"directory": "/data/out", "name": name}}) for name in ("sales.csv", "a.csv")
    ]
    assert paths_of(read("/data/in/sales.csv"), *writes) == ["in/sales.csv", "out/sales.csv", "a.csv"]
