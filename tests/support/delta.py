"""The catalog's tables, as delta-rs sees them."""

import json

from deltalake import DeltaTable


def folder_of(home, name, branch="main"):
    (entry,) = (entry for entry in json.loads((home / "catalog.json").read_text())["tables"] if entry["name"] == name)
    return home / entry["branches"][branch]["folder"]


def delta(home, name, version=None):
    return DeltaTable(folder_of(home, name), version=version)


def rows_at(path, version=None):
    return sorted(DeltaTable(path, version=version).to_pyarrow_table(engine="datafusion").to_pylist(), key=str)


def rows(home, name, version=None):
    return rows_at(folder_of(home, name), version)


def actions(home, name, version, kind):
    lines = (folder_of(home, name) / "_delta_log" / f"{version:020}.json").read_text().splitlines()
    return [action[kind] for action in map(json.loads, lines) if kind in action]
