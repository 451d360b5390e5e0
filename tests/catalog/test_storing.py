"""Our tables, judged by delta-rs."""

import pyarrow as pa
import pytest

from lite import errors
from tests.support.delta import delta, rows
from tests.support.oracles import columns, flow, table
from tests.support.samples import every_type


def test_every_type_is_stored_without_loss(api, home):
    api.write_catalog_table(api.from_arrow(every_type()), "all types")
    assert table(api.read_catalog_table("all types")).equals(every_type())
    theirs = delta(home, "all types").to_pyarrow_table(engine="datafusion")
    for name in ["i64", "u64", "f64", "money", "text with space", "day", "local", "zoned", "list"]:
        assert theirs[name].to_pylist() == every_type()[name].to_pylist()


def test_overwrite_replaces_rows_and_columns_and_keeps_history(api, home):
    api.from_dict({"acct": ["00420", "0420"]}).write_catalog_table("t")
    api.from_dict({"n": [1]}).write_catalog_table("t")
    assert rows(home, "t", 0) == [{"acct": "00420"}, {"acct": "0420"}]
    assert rows(home, "t", 1) == [{"n": 1}]
    api.read_catalog_table("General.default.t").head(0).write_catalog_table("default.t")
    assert columns(api.read_catalog_table("t")) == {"n": []}


def test_append_matches_columns_by_name(api, home):
    api.from_dict({"a": [1], "b": ["x"]}).write_catalog_table("t", write_mode="append")
    api.from_dict({"c": [True], "a": ["3"]}).write_catalog_table("t", write_mode="append")
    expected = [{"a": 1, "b": "x", "c": None}, {"a": 3, "b": None, "c": True}]
    assert table(api.read_catalog_table("t")).to_pylist() == rows(home, "t") == expected
    assert columns(api.read_catalog_table("t").select("c")) == {"c": [None, True]}
    api.read_catalog_table("t").head(0).write_catalog_table("t", write_mode="append")
    assert delta(home, "t").version() == 1


def test_an_append_that_would_lose_something_is_refused(api, home):
    api.from_dict({"n": [1]}).write_catalog_table("t")
    with pytest.raises(errors.DataError, match='Column "n" holds "5.7", which does not fit Int64'):
        api.from_dict({"n": [5.7]}).write_catalog_table("t", write_mode="append")
    with pytest.raises(errors.CatalogError, match='both "n" and "N"'):
        api.from_dict({"N": [1]}).write_catalog_table("t", write_mode="append")
    assert delta(home, "t").version() == 0


def test_names_are_exact_and_stay_out_of_paths(api, home):
    for name in ["T", "t", "a/b ü"]:
        api.from_dict({"name": [name]}).write_catalog_table(name)
    assert [rows(home, name) for name in ["T", "a/b ü"]] == [[{"name": "T"}], [{"name": "a/b ü"}]]
    with pytest.raises(errors.TableNotFoundError, match='Did you mean "a/b ü"'):
        api.read_catalog_table("a/b u")


NUMBERS = ("in", "sql", {"query": "select 1 as n"})


def test_a_run_writes_everything_or_nothing(api, home, tmp_path):
    failing = flow(
        NUMBERS,
        ("table", "write_catalog", {"table": "t"}, "in"),
        ("file", "write", {"path": "out.csv"}, "in"),
        ("bad", "sql", {"query": "select error('no') from input_1"}, "in"),
        ("last", "write_catalog", {"table": "u"}, "bad"),
    )
    with pytest.raises(errors.DataError) as caught:
        api.open_flow(failing, files=tmp_path).run()
    assert caught.value.node == "bad"
    assert not list(home.rglob("*.json")) and not list(home.rglob("*.parquet")) and not list(tmp_path.iterdir())


def test_a_table_is_read_after_the_same_run_writes_it(api):
    opened = api.open_flow(
        flow(
            ("back", "read_catalog", {"table": "t"}),
            ("out", "external_output", {}, "back"),
            NUMBERS,
            ("write", "write_catalog", {"table": "t", "write_mode": "append"}, "in"),
        )
    )
    assert [pa.table(opened.run().outputs["result"]).num_rows for _ in range(2)] == [1, 2]


def test_a_preview_writes_nothing(api, home):
    opened = api.open_flow(flow(NUMBERS, ("write", "write_catalog", {"table": "t"}, "in")))
    assert columns(opened.frame("write")) == {"n": [1]}
    assert not list(home.rglob("*.json"))


@pytest.mark.parametrize(("stored", "appended"), [(1, "00420"), (1, "+47"), (1.5, "1.250"), (1, True), ("A1", 1.1)])
def test_an_append_never_reformats_a_value(api, stored, appended):
    api.from_dict({"v": [stored]}).write_catalog_table("t")
    with pytest.raises((errors.DataError, errors.SchemaError), match='Column "v"'):
        api.from_dict({"v": [appended]}).write_catalog_table("t", write_mode="append")


def test_a_run_cannot_overwrite_what_it_has_just_written(api):
    writers = [(name, "write_catalog", {"table": "t"}, "in") for name in "ab"]
    with pytest.raises(errors.CatalogError, match="would lose those rows"):
        api.open_flow(flow(NUMBERS, *writers)).run()


def test_an_update_tells_what_it_left_out_and_what_it_added(api):
    def notices(query):
        write = ("out", "write_catalog", {"table": "t", "write_mode": "update", "merge_keys": ["k"]}, "in")
        return [notice.text for notice in api.open_flow(flow(("in", "sql", {"query": query}), write)).run().notices]

    api.from_dict({"k": [1], "a": [1], "b": [1]}).write_catalog_table("t")
    assert notices("select 2 as k, 5 as a") == ["Left out 1 row whose key is not in the table."]
    assert notices("select 1 as k, 5 as c") == ['Added to the table, and empty in its older rows: "c".']
