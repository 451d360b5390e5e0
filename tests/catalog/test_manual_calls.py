"""A script that was written for Flowfile runs with `import lite as ff`, once its paths are local."""

import fastavro
import polars as pl
import pytest

from lite import errors
from tests.support.delta import rows_at

SALES = pl.DataFrame({"id": [1, 2, 3], "city": ["Oslo", "Lima", "Oslo"], "income": [1.5, 2.0, 3.0]})
NAMED = {"connection_name": "warehouse", "description": "Neither means anything to a folder"}


def read_avro(path):
    with path.open("rb") as content:
        return pl.DataFrame(list(fastavro.reader(content)))


@pytest.fixture
def sales(api, file):
    return api.read_csv(file(SALES.write_csv()))


def test_files(sales, tmp_path):
    calls = [
        ("write_csv", {}, pl.read_csv),
        ("write_csv", {"separator": ";", "encoding": "utf-8"}, lambda path: pl.read_csv(path, separator=";")),
        ("write_parquet", {}, pl.read_parquet),
        ("write_parquet", {"compression": "gzip"}, pl.read_parquet),
        ("write_ipc", {}, pl.read_ipc),
        ("write_ipc", {"compression": "zstd"}, pl.read_ipc),
        ("sink_ipc", {"compression": "lz4"}, pl.read_ipc),
        ("write_ndjson", {"compression": "gzip"}, pl.read_ndjson),
        ("sink_ndjson", {}, pl.read_ndjson),
        ("write_avro", {"compression": "snappy"}, read_avro),
    ]
    for number, (method, arguments, read) in enumerate(calls):
        getattr(sales, method)(path := tmp_path / f"{number}.out", description="Why", **arguments)
        assert read(path).equals(SALES), method


def test_a_delta_folder_in_each_mode(api, sales, tmp_path):
    def after(mode, data, **options):
        api.from_dict(data).write_delta(tmp_path / "t", write_mode=mode, **NAMED, **options)
        return sorted((row["id"], row.get("note")) for row in rows_at(tmp_path / "t"))

    sales.write_delta(tmp_path / "t", "warehouse", partition_by=["city"])
    assert after("append", {"id": [4], "city": ["Rome"]}) == [(1, None), (2, None), (3, None), (4, None)]
    assert after("update", {"id": [1, 9], "note": ["a", "z"]}, merge_keys=["id"])[::3] == [(1, "a"), (4, None)]
    assert after("delete", {"id": [2, 3, 4]}, merge_keys=["id"]) == [(1, "a")]
    for mode, options in [
        ("error", {}),
        ("append", {"partition_by": ["id"]}),
        ("overwrite", {"track_changes": True}),
        ("upsert", {}),
    ]:
        with pytest.raises((errors.CatalogError, errors.SettingsError)):
            after(mode, {"id": [5], "city": ["Rome"]}, **options)
    assert after("overwrite", {"id": [6], "city": ["Rome"]}) == [(6, None)]


def test_the_changes_of_a_delta_folder(api, tmp_path):
    keyed = {"write_mode": "upsert", "merge_keys": ["id"], "track_changes": True, **NAMED}
    api.from_dict({"id": [1, 2], "status": ["new", "new"]}).write_delta(tmp_path / "t", **keyed)
    api.from_dict({"id": [2, 3], "status": ["sent", "new"]}).write_delta(tmp_path / "t", **keyed)
    changes = api.scan_delta(tmp_path / "t", connection_name="warehouse", changes_since=0).collect()
    assert changes.select("id", "status", "_change_type").sort("id").rows() == [
        (2, "sent", "update_postimage"),
        (3, "new", "insert"),
    ]


@pytest.mark.parametrize("setting", [{"cursor": "new"}, {"renamed": {"id": "key"}}, {"null_values": ["1"]}])
def test_a_delta_folder_refuses_the_settings_of_files(api, tmp_path, setting):
    api.from_dict({"id": [1, 2]}).write_delta(tmp_path / "t")
    with pytest.raises(errors.SettingsError, match=f'"{next(iter(setting))}" would have no effect'):
        api.read(tmp_path / "t", **setting).collect()


def test_the_catalog(api, sales):
    income = sales.group_by("city").agg(api.col("income").sum().alias("total"))
    api.write_catalog_table(income, "by_city", schema=api.default_schema(), write_mode="overwrite")
    top = api.read_catalog_sql("SELECT city, total FROM by_city ORDER BY total DESC")
    assert top.collect().rows() == [("Oslo", 4.5), ("Lima", 2.0)]

    schema = api.CatalogReference("sales", auto_create=True).schema("staging", auto_create=True)
    api.write_catalog_table(sales, "t", schema=schema, write_mode="upsert", merge_keys=["id"], description="Why")
    schema.write_table(income, "t", write_mode="overwrite")
    assert income.write_catalog_table("t", schema=schema, write_mode="overwrite").collect().height == 2
    income.write_catalog_table("t", namespace_full_name="sales.staging", write_mode="append")
    assert (schema.table("t").version, schema.table("t").description) == (3, "Why")
    with pytest.raises(errors.SettingsError, match="Give one of them"):
        income.write_catalog_table("t", schema=schema, namespace_full_name="General.default")
    with pytest.raises(errors.UnsupportedError, match="namespace_full_name"):
        api.read_catalog_table("t", namespace_id=2)


def test_scd2(api):
    for tier in ("free", "pro"):
        day = api.from_dict({"id": [1, 2], "tier": [tier, "pro"]})
        keyed = api.write_catalog_table(day, "dim", schema=api.default_schema(), write_mode="scd2", merge_keys=["id"])
    assert keyed.columns == ["id", "tier", "sk", "valid_from", "valid_to", "is_current"]
    views = [api.read_catalog_table("dim", schema=api.default_schema(), scd2_view=view) for view in ("active", "all")]
    assert [view.collect().height for view in views] == [2, 3]
    assert keyed.rows() == views[0].sort("id").rows()
