"""The part of a catalog that goes into an offline demo."""

import io

import polars as pl
import pytest
from deltalake import DeltaTable

import lite
from lite.api import session
from lite.catalog.exchange import excerpt
from lite.errors import CatalogError
from lite.runtime.contracts import read_bytes


def stored_values(name, **options):
    return sorted(lite.read_catalog_table(name, **options).collect().to_dict(as_series=False)["n"])


def unpack(contents, home):
    (home / "tables").rename(home / "set aside")
    for key, content in contents.items():
        (home / key).parent.mkdir(parents=True, exist_ok=True)
        (home / key).write_bytes(content)


def current_only(name, home):
    """Puts the excerpt in the catalog's place, and gives all the text in it."""
    with session.current_run() as run:
        contents = {key: read_bytes(blob) for key, blob in excerpt(run.catalog, [run.catalog.find(name)]).items()}
    unpack(contents, home)
    return str(
        [
            (key, pl.read_parquet(io.BytesIO(content)).to_dicts() if key.endswith(".parquet") else content)
            for key, content in contents.items()
        ]
    )


def test_by_default_only_the_current_rows_leave(home):
    rows = lite.from_dict({"n": [1, 2, 3], "name": ["ash", "PRIVATE", "elm"]})
    rows.write_catalog_table("t", write_mode="append", partition_by=["name"], track_changes=True)
    table = lite.CatalogTable("t")
    table.tag("first")
    table.create_branch("trial")
    lite.from_dict({"n": [2]}).write_catalog_table("t", write_mode="delete", merge_keys=["n"])

    assert "PRIVATE" not in current_only("t", home)
    assert stored_values("t") == stored_values("t", version=1) == [1, 3]
    with pytest.raises(CatalogError, match="no version 0"):
        stored_values("t", version=0)
    (folder,) = (home / "tables").iterdir()
    assert DeltaTable(folder).version() == 1
    assert sorted(pl.read_delta(str(folder))["n"]) == [1, 3]
    lite.from_dict({"n": [4], "name": ["oak"]}).write_catalog_table("t", write_mode="append")
    assert (stored_values("t"), table.history().collect().height) == ([1, 3, 4], 2)
    assert stored_values("t", changes_since=1) == [4]


def test_an_scd2_table_leaves_without_its_closed_rows(home):
    def load(name):
        lite.from_dict({"n": [1], "name": [name]}).write_catalog_table("t", write_mode="scd2", merge_keys=["n"])

    load("PRIVATE")
    load("ash")
    assert "PRIVATE" not in current_only("t", home)
    load("elm")
    assert stored_values("t", scd2_view="all") == [1, 1]


def test_a_table_with_no_rows_leaves_with_its_columns(home):
    lite.from_dict({"n": [1]}).write_catalog_table("t")
    lite.from_dict({"n": [1]}).write_catalog_table("t", write_mode="delete", merge_keys=["n"])
    current_only("t", home)
    assert stored_values("t") == []


def test_a_clone_leaves_with_its_history_and_nothing_else_of_its_source(home):
    lite.from_dict({"n": [1]}).write_catalog_table("private")
    lite.SchemaReference("sales", "open", auto_create=True)
    lite.SchemaReference("sales", "private", auto_create=True)
    clone = lite.CatalogTable("private").clone("sales.open.copy")
    lite.from_dict({"n": [99]}).write_catalog_table("private", write_mode="append")
    clone.tag("first")
    clone.create_branch("trial")
    lite.from_dict({"n": [2]}).write_catalog_table("sales.open.copy", write_mode="append")
    lite.from_dict({"n": [3]}).write_catalog_table("sales.open.copy", write_mode="append", branch="trial")
    lite.create_virtual_table("doubled", "select n * 2 as n from sales.open.copy")

    with session.current_run() as run:
        stored = excerpt(run.catalog, [run.catalog.find("copy"), run.catalog.find("doubled")], history=True)
        contents = {key: read_bytes(blob) for key, blob in stored.items()}
    assert [key for key, content in contents.items() if "private" in key or b"private" in content] == []
    data = [pl.read_parquet(io.BytesIO(content)) for key, content in contents.items() if key.endswith(".parquet")]
    assert sorted(pl.concat(data)["n"]) == [1, 2, 3]

    unpack(contents, home)
    assert (stored_values("copy"), stored_values("copy", tag="first"), stored_values("copy", branch="trial")) == (
        [1, 2],
        [1],
        [1, 3],
    )
    assert stored_values("doubled") == [2, 4]
