import datetime
import json

import pytest

from lite import errors
from tests.support.delta import actions, delta, folder_of, rows
from tests.support.oracles import columns, flow
from tests.support.remote import lose


def upsert(api, data, keys=("id",), mode="upsert", **options):
    api.from_dict(data).write_catalog_table("t", write_mode=mode, merge_keys=list(keys), **options)


def in_three_files(api):
    for start in (0, 10, 20):
        data = {
            "id": list(range(start, start + 10)),
            "name": [f"n{start}"] * 10,
            "day": [datetime.date(2026, 1, start + 1)] * 10,
        }
        api.from_dict(data).write_catalog_table("t", write_mode="append")


def test_a_repeated_key_is_named_and_many_unique_keys_merge(api, home):
    upsert(api, {"id": [7], "v": ["old"]})
    with pytest.raises(errors.DataError, match="7"):
        upsert(api, {"id": [7, 7], "v": ["a", "b"]})
    assert delta(home, "t").version() == 0
    for value in "ab":
        upsert(api, {"id": list(range(10_000)), "v": [value] * 10_000})
    assert [row["v"] for row in rows(home, "t")] == ["b"] * 10_000


def test_loading_a_null_key_twice_is_harmless(api, home):
    for _ in range(2):
        upsert(api, {"shop": [1, 1], "channel": [None, "web"], "n": [5, 6]}, ["shop", "channel"])
    assert (len(rows(home, "t")), delta(home, "t").version()) == (2, 0)


def test_a_key_column_of_nothing_but_nulls_matches_too(api, home):
    for _ in range(2):
        upsert(api, {"shop": [1], "channel": [None], "n": [5]}, ["shop", "channel"])
    assert rows(home, "t") == [{"shop": 1, "channel": None, "n": 5}]


def test_the_feed_reports_each_change_once(api):
    upsert(api, {"id": [1, 2, 3], "v": list("abc")}, track_changes=True)
    upsert(api, {"id": [1, 2], "v": list("az")})
    upsert(api, {"id": [3, 3]}, mode="delete")
    feed = api.read_catalog_table("t", changes_since=0, include_change_preimage=True).drop("_commit_timestamp")
    assert sorted(feed.collect().rows()) == [
        (2, "b", "update_preimage", 1),
        (2, "z", "update_postimage", 1),
        (3, "c", "delete", 2),
    ]
    replayed = set(api.read_catalog_table("t", delta_version=0).collect().rows())
    for *row, change, _ in feed.collect().rows():
        (replayed.add if change in ("insert", "update_postimage") else replayed.remove)(tuple(row))
    assert sorted(replayed) == sorted(api.read_catalog_table("t").collect().rows()) == [(1, "a"), (2, "z")]


def test_a_key_that_the_table_repeats_is_updated_in_each_row(api, home):
    api.from_dict({"id": [1, 1, 2], "v": list("abc")}).write_catalog_table("t")
    upsert(api, {"id": [1], "v": ["z"]})
    assert [row["v"] for row in rows(home, "t")] == ["z", "z", "c"]


def test_a_merge_rewrites_only_the_files_that_hold_its_keys(api, home):
    in_three_files(api)
    upsert(api, {"id": [1, 25], "name": ["x", "y"]})
    removed = {action["path"] for action in actions(home, "t", 3, "remove")}
    assert removed == {actions(home, "t", version, "add")[0]["path"] for version in (0, 2)}


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ("id >= 25", 5),
        ("id in (1, 22)", 2),
        ("name = 'n0'", 10),
        ("day > '2026-01-15' and id <> 20", 9),
        ("id between 2 and 4", 3),
    ],
)
def test_a_filter_skips_files(api, home, where, count):
    """The middle file is not there to be read."""
    in_three_files(api)
    (folder_of(home, "t") / actions(home, "t", 1, "add")[0]["path"]).unlink()
    frame = api.scan_delta(folder_of(home, "t"))
    assert frame.sql(f"select * from self where {where}").collect().height == count
    with pytest.raises(errors.CatalogError, match="is missing its file"):
        frame.collect()


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("from t a join t b on a.id = b.id + 10 where a.id = 25", 1),
        ("from t where id = 1 union all from t", 31),
        ("from t where id < 2 or name = 'n20'", 12),
        ("from t where id = 1 and (select count(*) from t) = 30", 1),
        ("from (select *, row_number() over (order by id) as n from t) where id = 25 and n = 26", 1),
        ("from (from t order by id limit 12) where id >= 10", 2),
        ("from t where name = 'x'' AND id>5'", 0),
        ("from t where name collate nocase = 'N10'", 10),
        ("from t where id > 9.5", 20),
        ("from t where not (id >= 10)", 10),
    ],
)
def test_skipping_never_changes_an_answer(api, query, count):
    in_three_files(api)
    assert columns(api.read_catalog_sql(f"select count(*) as n from ({query})")) == {"n": [count]}


def test_scd2_closes_missing_keys_and_ignores_other_columns(api, home):
    options = {"mode": "scd2", "scd2_compare_columns": ["tier"], "scd2_full_snapshot": True}
    upsert(api, {"id": [1, 2], "tier": ["free", "pro"], "seen": [1, 1]}, **options)
    upsert(api, {"id": [1], "tier": ["free"], "seen": [2]}, **options)
    assert [(row["id"], row["seen"], row["is_current"]) for row in rows(home, "t")] == [(1, 1, True), (2, 1, False)]


@pytest.mark.parametrize("made_from", ["query", "frame", "flow"])
def test_a_filter_skips_files_through_a_virtual_table(api, home, made_from):
    in_three_files(api)
    if made_from == "query":
        api.create_virtual_table("v", "select id as key from t")
    elif made_from == "frame":
        api.read_catalog_table("t").select(api.col("id").alias("key")).write_catalog_table("v", write_mode="virtual")
    else:
        steps = [("r", "read_catalog", {"table": "t"}), ("s", "sql", {"query": "select id as key from input_1"}, "r")]
        api.open_flow(flow(*steps, ("w", "write_catalog", {"table": "v", "write_mode": "virtual"}, "s"))).run()
    lose(api, home, folder_of(home, "t") / actions(home, "t", 1, "add")[0]["path"])
    assert columns(api.read_catalog_table("v").filter(api.col("key") == 25)) == {"key": [25]}
    with pytest.raises(errors.CatalogError, match="is missing its file"):
        api.read_catalog_table("v").collect()


def test_clustering_gives_files_ranges_that_do_not_overlap(api, home):
    api.read_catalog_sql("select range * 7919 % 600000 as id from range(600000)").write_catalog_table("t")
    api.CatalogTable("t").optimize(["id"])
    stats = [json.loads(action["stats"]) for action in actions(home, "t", 1, "add")]
    ends = [each[end]["id"] for each in stats for end in ("minValues", "maxValues")]
    assert ends == [0, 249_999, 250_000, 499_999, 500_000, 599_999]
