"""The part of a catalog that goes into an offline demo."""

import io

import polars as pl

import lite
from lite.api import session
from lite.catalog.exchange import excerpt
from lite.runtime.contracts import read_bytes


def held(name, **options):
    return sorted(lite.read_catalog_table(name, **options).collect().to_dict(as_series=False)["n"])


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
        stored = excerpt(run.catalog, [run.catalog.find("copy"), run.catalog.find("doubled")])
        contents = {key: read_bytes(blob) for key, blob in stored.items()}
    assert [key for key, content in contents.items() if "private" in key or b"private" in content] == []
    data = [pl.read_parquet(io.BytesIO(content)) for key, content in contents.items() if key.endswith(".parquet")]
    assert sorted(pl.concat(data)["n"]) == [1, 2, 3]

    (home / "tables").rename(home / "set aside")
    for key, content in contents.items():
        (home / key).parent.mkdir(parents=True, exist_ok=True)
        (home / key).write_bytes(content)
    assert (held("copy"), held("copy", tag="first"), held("copy", branch="trial")) == ([1, 2], [1], [1, 3])
    assert held("doubled") == [2, 4]
