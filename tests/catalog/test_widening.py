"""A table's column is widened, on request, for values that it cannot hold."""

import datetime
import json
from decimal import Decimal

import pyarrow as pa
import pytest
from deltalake import write_deltalake

import lite
from lite import errors
from tests.support.delta import delta, rows
from tests.support.oracles import flow

DAY, NOON = datetime.date(2026, 1, 2), datetime.datetime(2026, 1, 2, 12)


def test_a_corrected_file_is_offered_a_wider_column(api, home, file, tmp_path):
    def load(content, **answer):
        file(content)
        write = {"table": "t", "write_mode": "upsert", "merge_keys": ["id"], "track_changes": True, **answer}
        steps = flow(("read", "read", {"path": "data.csv"}), ("save", "write_catalog", write, "read"))
        return api.open_flow(steps, files=tmp_path).run()

    load("id,qty,code\n1,5,420\n2,6,7\n")
    corrected = "id,qty,code\n2,6.5,A7\n"
    with pytest.raises(errors.DataError, match="does not fit") as caught:
        load(corrected)
    (choice,) = caught.value.choices
    assert choice.label == 'Widen "qty" to Float64, "code" to String'
    messages = [notice.text for notice in load(corrected, **{choice.path[0]: choice.value}).notices]
    assert 'Widened the column "qty" of t from Int64 to Float64.' in messages
    assert rows(home, "t") == [{"id": 1, "qty": 5.0, "code": "420"}, {"id": 2, "qty": 6.5, "code": "A7"}]
    assert [field.type.type for field in delta(home, "t").schema().fields] == ["long", "double", "string"]
    assert rows(home, "t", 0) == [{"id": 1, "qty": 5, "code": 420}, {"id": 2, "qty": 6, "code": 7}]
    changes = api.read_catalog_table("t", changes_since=-1).select("qty", "code", "_change_type")
    assert changes.collect().rows() == [(5.0, "420", "insert"), (6.0, "7", "insert"), (6.5, "A7", "update_postimage")]
    load(corrected, widen_columns=choice.value)
    assert delta(home, "t").version() == 2


@pytest.mark.parametrize(("old", "own", "new", "kept"), [
    (200, lite.UInt8, -1, 200), (1, lite.Int32, 2**40, 1), (DAY, lite.Date, NOON, NOON.replace(hour=0)),
    (Decimal("1.50"), lite.Decimal(4, 2), Decimal("123.456"), Decimal("1.5")), (DAY, lite.Date, "soon", "2026-01-02"),
    (True, lite.Boolean, "maybe", "true"), (1.0, lite.Float64, "n/a", "1.0"), ([1], lite.List(lite.Int64), [0.5], [1.0]),
])  # fmt: skip
def test_older_values_and_their_changes_stay_what_they_were(home, old, own, new, kept):
    first = lite.from_dict({"part": ["a"], "v": [old]}).cast({"v": own})
    first.write_catalog_table("t", write_mode="append", track_changes=True, partition_by=["part"])
    lite.from_dict({"part": ["b"], "v": [new]}).write_catalog_table("t", write_mode="append", widen_columns=["v"])
    assert [row["v"] for row in sorted(rows(home, "t"), key=lambda row: row["part"])] == [kept, new]
    assert lite.read_catalog_table("t", changes_since=-1).select("v").collect().rows() == [(kept,), (new,)]
    lite.CatalogTable("t").restore(0)
    assert lite.read_catalog_table("t").collect().rows() == [("a", old)]


def test_a_column_widens_only_if_it_must_and_if_nothing_is_lost(home):
    def append(value):
        lite.from_dict({"n": [value]}).write_catalog_table("t", write_mode="append", widen_columns=["n"])

    append(2**60 + 1)
    append(2.0)
    with pytest.raises(errors.DataError, match=str(2**60 + 1)):
        append(0.5)
    assert (rows(home, "t"), delta(home, "t").version()) == ([{"n": 2**60 + 1}, {"n": 2}], 1)


def test_an_scd2_table_widens_without_opening_versions(home):
    def load(values):
        frame = lite.from_dict({"id": [1, 2], "v": values})
        frame.write_catalog_table("t", write_mode="scd2", merge_keys=["id"], widen_columns=["v"])

    load([1, 2])
    load([1.0, 2.5])
    assert sorted((row["v"], row["is_current"]) for row in rows(home, "t")) == [(1, True), (2, False), (2.5, True)]


def test_a_widened_column_keeps_what_another_writer_said_of_it(home, tmp_path):
    field = pa.field("n", pa.int64(), nullable=False, metadata={"comment": "Pieces"})
    write_deltalake(tmp_path / "theirs", pa.table({"n": [1]}, pa.schema([field])))
    lite.import_catalog_table(tmp_path / "theirs", "t")
    lite.from_dict({"n": [0.5]}).write_catalog_table("t", write_mode="append", widen_columns=["n"])
    assert json.loads(delta(home, "t").schema().to_json())["fields"] == [
        {"name": "n", "type": "double", "nullable": False, "metadata": {"comment": "Pieces"}}
    ]
