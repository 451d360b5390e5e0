import contextlib
import datetime
import time
import zoneinfo

import pytest

import lite
from lite import errors
from tests.support.delta import delta, rows
from tests.support.oracles import columns, flow


def put(api, values, name="t", **options):
    api.from_dict({"n": values}).write_catalog_table(name, **options)
    return api.CatalogTable(name)


def stored_values(api, name="t", **options):
    return sorted(columns(api.read_catalog_table(name, **options))["n"])


def test_names_schemas_and_descriptions(api):
    schema = api.CatalogReference("sales", auto_create=True).schema("staging", auto_create=True)
    api.write_catalog_table(
        api.from_dict({"n": [1]}), "t", schema=schema, write_mode="upsert", merge_keys=["n"], description="Ones"
    )
    put(api, [2], "General.default.t")
    with pytest.raises(errors.CatalogError, match="Name it in full"):
        api.read_catalog_table("t")
    with pytest.raises(errors.CatalogError, match="nowhere"):
        api.CatalogReference("nowhere")
    (listed,) = schema.list_tables()
    assert (listed.full_name, listed.description, listed.row_count) == ("sales.staging.t", "Ones", 1)
    assert columns(api.read_catalog_sql("select a.n + b.n as s from staging.t a, General.default.t b")) == {"s": [3]}
    assert columns(api.read_catalog_sql("select t.n from sales.staging.t")) == {"n": [1]}
    listed.rename("my table")
    assert columns(api.read_catalog_sql('from "my table"')) == columns(schema.read_table("my table")) == {"n": [1]}
    declared = api.create_catalog_table("typed", {"n": api.Int8})
    with pytest.raises(errors.DataError, match="300"):
        put(api, [300], "typed", write_mode="append")
    assert declared.row_count == 0


def test_history_tags_times_restore_and_compare(api, home):
    api.from_dict({"n": [1, 2], "v": ["a", "b"]}).write_catalog_table("t")
    table = api.CatalogTable("t")
    table.tag("first")
    time.sleep(0.005)
    api.from_dict({"n": [2, 3], "v": ["z", "c"]}).write_catalog_table("t")
    history = columns(table.history().sort("version"))
    assert history["version"] == [0, 1]
    assert stored_values(api, as_of=history["timestamp"][0]) == stored_values(api, tag="first") == [1, 2]
    assert [
        row[:2] for row in table.compare("first", keys=["n"]).sort("n").select("n", "_change_type").collect().rows()
    ] == [(1, "delete"), (2, "update_preimage"), (2, "update_postimage"), (3, "insert")]
    assert table.restore("first") == 2
    assert rows(home, "t") == rows(home, "t", 0)


def test_vacuum_spares_what_tags_branches_clones_and_cursors_need(api, home):
    table = put(api, [0], write_mode="append", track_changes=True)
    table.tag("kept")
    put(api, [1]).create_branch("side")
    put(api, [2]).clone("copy")
    for n in (3, 4):
        put(api, [n])
    table.reset_cursor("slow")
    for n in (5, 6):
        put(api, [n])
    assert len(table.vacuum(168)) == 0
    assert table.vacuum(0) == table.vacuum(0, dry_run=False) != []
    assert (
        stored_values(api, tag="kept"),
        stored_values(api, branch="side"),
        stored_values(api, "copy"),
        stored_values(api),
    ) == ([0], [1], [2], [6])
    assert stored_values(api, changes_since="last_run", changes_consumer="slow") == [4, 5, 5, 6]
    with pytest.raises(errors.CatalogError, match="vacuum"):
        table.restore(3)
    table.drop()
    assert stored_values(api, "copy") == [2]
    api.CatalogTable("copy").drop()
    assert not [path for path in home.rglob("*") if path.suffix == ".parquet" or path.name.startswith("0000")]


def test_optimize_joins_and_clusters_without_changing_rows(api, home):
    for n in (5, 1, 3):
        table = put(api, [n, n + 1], write_mode="append")
    assert table.optimize(["n"]) == (3, 1)
    assert columns(table.read()) == {"n": [1, 2, 3, 4, 5, 6]}
    assert rows(home, "t") == rows(home, "t", 2)


def test_the_node_previews_a_deletion_and_a_run_does_it(api, home):
    put(api, [1, 2, None])
    opened = api.open_flow(flow(("m", "manage_table", {"table": "t", "action": "delete_rows", "where": "n > 1"})))
    assert columns(opened.frame("m")) == {"n": [2]}
    assert delta(home, "t").version() == 0
    opened.run()
    assert rows(home, "t") == [{"n": 1}, {"n": None}]


def test_virtual_tables_follow_their_sources_and_cannot_form_a_cycle(api):
    put(api, [1, 2])
    api.create_virtual_table("doubled", "select n * 2 as n from t")
    api.read_catalog_table("t").filter(api.col("n") > 1).write_catalog_table("large", write_mode="virtual")
    steps = [
        ("r", "read_catalog", {"table": "doubled"}),
        ("s", "sql", {"query": "select n + 1 as n from input_1"}, "r"),
    ]
    api.open_flow(flow(*steps, ("w", "write_catalog", {"table": "odd", "write_mode": "virtual"}, "s"))).run()
    put(api, [1, 5])
    assert (stored_values(api, "doubled"), stored_values(api, "large"), stored_values(api, "odd")) == (
        [2, 10],
        [5],
        [3, 11],
    )
    with pytest.raises(errors.CatalogError, match="circle"):
        api.create_virtual_table("doubled", "from odd")
    assert stored_values(api, "odd") == [3, 11]


def test_a_flow_between_tables_takes_each_change_once(api):
    def copy(query="select n from input_1"):
        reader = {"table": "t", "changes": "last_run", "cursor": "c", "start": "beginning"}
        steps = [("r", "read_catalog", reader), ("s", "sql", {"query": query}, "r")]
        api.open_flow(flow(*steps, ("w", "write_catalog", {"table": "u", "write_mode": "append"}, "s"))).run()

    put(api, [1], write_mode="append", track_changes=True)
    copy()
    put(api, [2], write_mode="append")
    with pytest.raises(errors.DataError):
        copy("select error('no')::bigint as n from input_1")
    copy()
    copy()
    assert stored_values(api, "u") == [1, 2]
    api.CatalogTable("t").reset_cursor("c", "beginning")
    copy()
    assert stored_values(api, "u") == [1, 1, 2, 2]


def test_read_data_takes_only_new_files(api, file, tmp_path):
    opened = api.open_flow(
        flow(
            ("r", "read", {"path": "in", "cursor": "inbox"}),
            ("w", "write_catalog", {"table": "t", "write_mode": "append"}, "r"),
        ),
        files=tmp_path,
    )
    for n in (1, 2, 2):
        api.read(file(f"n\n{n}\n", f"in/{n}.csv"))
        opened.run()
    assert stored_values(api) == [1, 2]
    api.reset_file_cursor("inbox")
    opened.run()
    assert stored_values(api) == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("with t as (select 9 as n) from t union all from General.default.t", [9, 1, 2]),
        ("with t as (from t where n = 2) from t", [2]),
        ("with a as (from t), t as (select 9 as n) from a", [1, 2]),
        ("select (sum(n) over t)::int as n from t window t as (order by n)", [1, 3]),
    ],
)
def test_a_query_may_reuse_a_tables_name(api, query, expected):
    put(api, [1, 2])
    assert columns(api.read_catalog_sql(query)) == {"n": expected}


def test_a_virtual_table_of_a_frame_gives_what_the_frame_does_or_is_refused(api):
    naive = datetime.datetime(2026, 1, 1)
    zoned = naive.replace(tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo"))
    api.from_dict({"g": [1] * 3, "n": [5, 9, 7], "naive": [naive] * 3, "zoned": [zoned] * 3}).write_catalog_table("t")
    stored, last = api.read_catalog_table("t"), api.col("n").last()
    for frame in (
        stored.group_by("g").agg(last),
        stored.select(last),
        stored.slice(2, 1),
        stored.filter(api.col("n") == last),
    ):
        frame.write_catalog_table("v", write_mode="virtual")
        assert stored_values(api, "v") == [7]
    stored.select(when="zoned").write_catalog_table("v", write_mode="virtual")
    assert str(columns(api.read_catalog_table("v"))["when"][0].tzinfo) == "Asia/Tokyo"
    moved = stored.select(when=api.col("zoned").dt.convert_time_zone("UTC"))
    with pytest.raises(errors.CatalogError, match='type of "when"'):
        moved.write_catalog_table("v", write_mode="virtual")


@pytest.mark.parametrize("later", [7, [7]])
def test_an_empty_column_takes_its_type_later(api, home, later):
    for value in (None, later):
        api.from_dict({"id": [1], "x": [value]}).write_catalog_table("t", write_mode="append")
    assert columns(api.read_catalog_table("t"))["x"] == [None, later]
    assert rows(home, "t") == sorted([{"id": 1, "x": None}, {"id": 1, "x": later}], key=str)


@pytest.mark.parametrize("where", ["greatest(*columns(*)) > 1", "self::varchar like '%2%'"])
def test_a_deletion_that_would_differ_from_its_preview_is_refused(api, where):
    with pytest.raises(errors.SettingsError):
        put(api, [0] * 4).delete_rows(where)
    assert stored_values(api) == [0] * 4


def test_a_caught_failure_spoils_a_transaction():
    source = put(lite, [1.5], write_mode="append", track_changes=True)
    put(lite, [1], "u")
    since = {"changes_since": "last_run", "changes_consumer": "c", "changes_start": "beginning"}
    with (
        pytest.raises(errors.CatalogError, match="Nothing was saved"),
        lite.transaction(),
        contextlib.suppress(errors.DataError),
    ):
        lite.read_catalog_table("t", **since).select("n").write_catalog_table("u", write_mode="append")
    assert source.cursors == {}
    with pytest.raises(errors.CatalogError), lite.transaction(), contextlib.suppress(KeyError), lite.transaction():
        put(lite, [2], "u")
        raise KeyError
    assert stored_values(lite, "u") == [1]
    with lite.transaction():
        lite.read_catalog_table("t", **since)
        source.reset_cursor("c", "beginning")
    assert source.cursors == {"c": -1}


def test_a_blank_key_of_a_comparison_is_a_missing_column(api):
    with pytest.raises(errors.ColumnNotFoundError):
        put(api, [1]).compare(0, 0, keys=[""])
