"""The stored samples of each version of the catalog."""

import json

import lite
from tests.support.stored import content, sample


def unpack(home, blobs):
    for key, blob in blobs.items():
        (home / key).parent.mkdir(parents=True, exist_ok=True)
        (home / key).write_bytes(content(blob))
    return index_in(home)


def index_in(home):
    return json.loads((home / "catalog.json").read_text())


def test_version_1_is_saved_as_version_2_with_all_its_content(home):
    records = sample("storage-1-of-0.1.0")["stores"]["catalog"]
    before = unpack(home, {key: record["blob"] for key, record in records.items()})
    assert before["version"] == 1
    lite.CatalogTable("orders").describe(lite.CatalogTable("orders").description)
    assert index_in(home) == before | {"version": 2, "tombstones": []}


def test_version_2_opens_completely(home, tmp_path, file, monkeypatch):
    before = unpack(home, sample("catalog-2"))
    lite.CatalogTable("sales").describe("")
    assert index_in(home) == before
    assert [lite.read_catalog_table(name).collect().rows() for name in ("total", "large")] == [[(3,)], [(2,)]]
    file("n\n1\n2\n", "inbox/1.csv")
    file("n\n3\n", "inbox/2.csv")
    monkeypatch.chdir(tmp_path)
    assert lite.read("inbox", cursor="inbox").collect().rows() == [(3,)]
