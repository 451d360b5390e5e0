"""What names a table follows it when it is renamed, and is named before it is deleted."""

import random
from typing import get_type_hints

import pytest

import lite
from lite import errors
from lite.catalog.references import NAMING_SETTINGS, Rename
from lite.nodes import NODES
from tests.support.oracles import flow


def put(api, name, *values, **options):
    api.from_dict({"n": list(values)}).write_catalog_table(name, **options)
    return api.CatalogTable(name)


def stored_rows(api, name):
    return sorted(api.read_catalog_table(name).collect().rows())


def test_virtual_tables_follow_a_rename(api):
    orders = put(api, "orders", 1, 2)
    api.create_virtual_table("queried", "select sum(orders.n) as n from orders")
    api.read_catalog_table("orders").filter(api.col("n") > 1).write_catalog_table("framed", write_mode="virtual")
    steps = flow(
        ("read", "read_catalog", {"table": "${source}"}),
        ("more", "sql", {"query": "from input_1 union all from ORDERS"}, "read"),
        ("save", "write_catalog", {"table": "stepped", "write_mode": "virtual"}, "more"),
        parameters=[{"name": "source", "default": "orders"}],
    )
    api.open_flow(steps).run()
    orders.rename("order")
    put(api, "orders", 100)
    assert [stored_rows(api, name) for name in ("queried", "framed", "stepped")] == [
        [(3,)],
        [(2,)],
        [(1,), (1,), (2,), (2,)],
    ]


QUERIES = [
    "from t",
    "select t.n from T",
    "select x.n from t x join t as y using (n)",
    "select t.n, u.n as m from t, u where u.n > t.n",
    'select count(t) as n from "General"."default"."t"',
    "select n, 'from t' as t from t -- from t",
    "with t as (select n * 2 as n from t) from t",
    "with x as (from t), t as (from u) select x.n from x, t",
    "from (with t as (select 9 as n) from t) union all from t",
    "with recursive t(n) as (select 1 union all select n + 1 from t where n < 4) from t",
    "with x as (select 5 as n) select t.n, x.n as m from t cross join x",
    "select x.n from t, u x",
    "select n from u where n not in (select t.n from t where t.n = u.n)",
    "select column_name from (describe t)",
    "select t.n from t left join u on t.n = u.n order by t.n limit 1",
]
NAMES = ["x", "U", "order", "input_1", "two words", 'a"b', "${p}", "T", "sales.open.u", "n", "t"]


def test_a_query_gives_the_same_rows_after_any_renames():
    lite.CatalogReference("sales", auto_create=True).schema("open", auto_create=True)
    table = put(lite, "t", 1, 2)
    put(lite, "u", 2, 3)
    rows = [sorted(lite.read_catalog_sql(query).collect().rows()) for query in QUERIES]
    chance = random.Random(15)
    for name in NAMES[:-1]:
        for number, query in enumerate(QUERIES):
            lite.create_virtual_table(f"v{number}", query)
        for each in (name, chance.choice([other for other in NAMES[:-1] if other != name]), "General.default.t"):
            table = table.rename(each if "." in each else f"General.default.{each}")
            for number, query in enumerate(QUERIES):
                assert stored_rows(lite, f"v{number}") == rows[number], (query, each)


@pytest.mark.parametrize(
    ("query", "renamed"),
    [
        ("select * from orders", "select * from sales"),
        ("select orders.id from orders where x", "select orders.id from sales as orders where x"),
        ("select o.id, 'orders' from orders o", "select o.id, 'orders' from sales o"),
        ("with orders as (from input_1) from orders", "with orders as (from input_1) from orders"),
    ],
)
def test_an_alias_is_added_only_where_it_is_needed(query, renamed):
    old, new = ("General", "default", "orders"), ("General", "default", "sales")
    assert Rename(old, new, [old], set()).in_query(query) == renamed


def test_each_setting_that_names_a_table_is_followed():
    for kind, node in NODES.items():
        hints = get_type_hints(node, include_extras=True)
        for key in node.__struct_fields__:
            if hints[key].__metadata__[-1].extra.get("editor") == "table":
                assert NAMING_SETTINGS[kind][0] == key


def test_a_run_that_reuses_the_name_swaps_the_tables(api):
    put(api, "orders", 1)
    put(api, "staging", 2)
    api.create_virtual_table("both", "select o.n, s.n as m from orders o, staging s")
    api.open_flow(
        flow(
            ("away", "manage_table", {"action": "rename", "table": "orders", "name": "archive"}),
            ("swap", "manage_table", {"action": "rename", "table": "staging", "name": "orders"}, "away"),
        )
    ).run()
    assert (stored_rows(api, "both"), stored_rows(api, "archive")) == ([(2, 2)], [(1,)])


def test_a_run_may_set_a_table_aside_and_start_another():
    orders = put(lite, "orders", 1)
    lite.create_virtual_table("view", "from orders")
    with lite.transaction():
        orders.rename("archive")
        put(lite, "orders", 2, write_mode="append")
    assert stored_rows(lite, "view") == [(2,)]


def test_the_old_name_tells_where_the_table_went():
    put(lite, "a", 1).rename("b").rename("c")
    with pytest.raises(errors.TableNotFoundError, match='"a" was renamed to "c"'):
        lite.read_catalog_sql("from A")
    for step in [("read_catalog", {"table": "a"}), ("manage_table", {"table": "a"})]:
        with pytest.raises(errors.TableNotFoundError) as caught:
            lite.open_flow(flow(("step", *step))).run()
        assert [(each.path, each.value) for each in caught.value.choices] == [(("table",), "c")]
    lite.CatalogTable("c").drop()
    with pytest.raises(errors.TableNotFoundError, match='"a" was deleted'):
        lite.read_catalog_table("a")


def test_a_table_that_virtual_tables_read_is_dropped_only_by_force(api):
    table = put(api, "t", 1)
    api.create_virtual_table("view", "with t as (from t) from t")
    api.create_virtual_table("other", "with t as (select 1) from t")
    with pytest.raises(errors.CatalogError, match=r'read by the virtual tables "view"\.'):
        table.drop()
    table.drop(force=True)
    with pytest.raises(errors.LiteError, match='"t"'):
        stored_rows(api, "view")


def saving(query, name="Mine", **settings):
    write = {"table": "v", "write_mode": "virtual", **settings}
    return flow(("rows", "sql", {"query": query}), ("save", "write_catalog", write, "rows"), name=name)


def test_virtual_mode_replaces_only_its_own_definition_unasked(api):
    api.create_virtual_table("v", "select 1 as n")
    with pytest.raises(errors.CatalogError, match="defined by a saved query") as caught:
        api.open_flow(saving("select 2 as n")).run()
    with pytest.raises(errors.CatalogError, match="defined by a saved query"):
        api.read_catalog_sql("select 2 as n").write_catalog_table("v", write_mode="virtual")
    assert stored_rows(api, "v") == [(1,)]
    (choice,) = caught.value.choices
    api.open_flow(saving("select 2 as n", **{choice.path[0]: choice.value})).run()
    api.open_flow(saving("select 3 as n")).run()
    with pytest.raises(errors.CatalogError, match='the steps of the flow "Mine"'):
        api.open_flow(saving("select 4 as n", "Theirs")).run()
    assert stored_rows(api, "v") == [(3,)]
