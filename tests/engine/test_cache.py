"""What is parsed again, and what is not."""

import lite
from lite.api import session
from tests.support.oracles import columns


def parses(monkeypatch):
    database, seen = session.current_session().engine.database, []
    execute = database.execute
    monkeypatch.setattr(database, "execute", lambda sql: ("read_csv" in sql and seen.append(sql), execute(sql)))
    return seen


def test_a_file_is_parsed_once_for_the_columns_in_use(file, monkeypatch):
    path, seen = file("a,b,c\n1,2,3\n"), parses(monkeypatch)
    assert columns(lite.read(path).sql("select sum(a) s from self where b > 0")) == {"s": [1]}
    assert columns(lite.read(path).select("b")) == {"b": [2]}
    assert len(seen) == 1 and "AS c2" not in seen[0]
    assert columns(lite.read(path).select("c")) == {"c": [3]}
    assert columns(lite.read(path).select("a")) == {"a": [1]}
    assert len(seen) == 2


def test_the_least_recently_used_table_is_evicted_when_the_cache_is_full(file, monkeypatch):
    monkeypatch.setattr(session.current_session().engine.cache, "budget", 2000)
    first, second, third = (file("n\n" + "1\n" * 100, f"{name}.csv") for name in "abc")
    seen = parses(monkeypatch)
    for path in [first, second, first, third, first]:
        lite.read(path).collect()
    assert len(seen) == 3
    lite.read(second).collect()
    assert len(seen) == 4


def test_tables_in_one_query_are_kept_even_over_the_budget(api):
    cache = api.api.session.current_session().engine.cache
    budget, cache.budget = cache.budget, 1
    try:
        joined = api.from_dict({"k": [1], "a": [2]}).join(api.from_dict({"k": [1], "b": [3]}), "k")
        assert columns(joined) == {"k": [1], "a": [2], "b": [3]}
    finally:
        cache.budget = budget
