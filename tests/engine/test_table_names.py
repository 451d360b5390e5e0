"""DuckDB's parser decides which names in a query are tables."""

import re

import pytest

from lite.catalog.references import Rename
from lite.runtime import sql_parser
from lite.sql import table_names

# In each query, t and u are tables, and every other name is something else.
QUERIES = [
    "select a, b from t, u group by a, b order by a, b",
    "from t join u using (a, b)",
    "from (t cross join u)",
    "from (select a, b from t) x, lateral (from u) y(c, d)",
    "from x: t, y: u",
    "select extract(year from d), trim(both 'x' from s), position(s in z) from t, u where a is distinct from b",
    "from t positional join u using sample 10% (bernoulli, 1)",
    "from t, unnest(t.l) x(v), range(a, b), u",
    "from t join u on [a, b] = [c, d] and e in (f, g)",
    "pivot t on a, b using sum(c) group by d, e",
    "unpivot t on a, b into name n value v",
    "from t pivot (sum(a) for b in (c, d) group by e, f)",
    "from (summarize t) union by name table u",
    "describe select a, b from t",
    "with recursive r(a) using key (a) as (from t union from r), s as materialized (from u) from r, s",
    "select a::timestamp with time zone, 'from v', $$from w$$ /* from x */ from t -- , y",
    'select "é", 5! from t, u window w as (partition by a, b), z as (w)',
    "select ${p} from t, u limit ${rows}",
    "select a,, b from t, u",
    "from t, u where",
]


@pytest.mark.parametrize("query", QUERIES)
def test_tables_are_told_from_other_names(query):
    found = table_names.catalog_names(query)
    assert [query[table.start : table.end] for table in found] == (["t", "u"] if re.search(r"\bu\b", query) else ["t"])


@pytest.mark.parametrize(
    ("query", "renamed"),
    [
        ("select orders.id from o: orders", "select orders.id from o: sales"),
        ("select orders.id,, from x, orders", "select orders.id,, from x, sales as orders"),
        (
            "select orders.id from default.x, default.orders",
            "select orders.id from default.x, General.default.sales as orders",
        ),
        ("from x join y on a = [1, orders]", "from x join y on a = [1, orders]"),
    ],
)
def test_a_rename_changes_only_tables(query, renamed):
    old, new = ("General", "default", "orders"), ("General", "default", "sales")
    assert Rename(old, new, [old], set()).in_query(query) == renamed


def test_a_long_select_list_is_not_parsed_once_for_each_column(monkeypatch):
    questions = []
    monkeypatch.setattr(
        table_names, "is_valid_prefix", lambda sql: questions.append(sql) or sql_parser.is_valid_prefix(sql)
    )
    columns = ", ".join(f"coalesce(a{n}, b{n}), c{n}" for n in range(500))
    assert [table.parts for table in table_names.table_names(f"select {columns} from s.t")] == [("s", "t")]
    assert len(questions) == 1


def test_catalog_tables_are_found_in_duckdbs_own_syntax(api):
    api.from_dict({"n": [1, 2]}).write_catalog_table("t")
    api.from_dict({"n": [2, 3]}).write_catalog_table("u")
    query = "select 'é' as e, x.n from x: General.default.t join y: u using (n)"
    assert api.read_catalog_sql(query).collect().rows() == [("é", 2)]


def test_a_table_may_be_named_by_a_reserved_word():
    query = "from default.t join check on true, (select 1), lateral (from references)"
    assert [table.parts for table in table_names.table_names(query)] == [("default", "t"), ("check",), ("references",)]
