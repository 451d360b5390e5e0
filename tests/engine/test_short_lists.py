"""`is_in` with few values is SQL's IN, so that a source can skip files."""

import duckdb
import pytest

import lite
from lite.sql.functions.logic import RULES
from lite.sql.terms import Term


@pytest.mark.parametrize("count", range(1, 8))
def test_a_list_never_becomes_a_join_which_would_lose_the_order_of_rows(count):
    sql, _ = RULES["is_in"](Term("n", lite.Int64), *(Term.of(7 * each) for each in range(count)))
    (_, plan), *_ = duckdb.execute(f"EXPLAIN SELECT {sql} FROM range(100) t(n)").fetchall()
    assert "JOIN" not in plan
    assert (" IN " in sql) == (count < 5)
