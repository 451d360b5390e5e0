"""A text file that does not fit in the cache is proven by the pass that groups or filters it."""

import re

import polars as pl
import pytest

from lite import errors
from tests.support.oracles import assert_same
from tests.support.remote import evaluate

SPY = """
from lite.api import session

engine = session.current_session().engine
usual, statements = engine.cache.budget, []
engine.cache.budget = 20_000


def spy(name, call):
    setattr(engine.database, name, lambda sql: statements.append(sql) or call(sql))


def passes():
    found = [sql for sql in statements if "max_line_size" in sql and not sql.startswith("EXPLAIN")]
    statements.clear()
    return found


def end():
    engine.cache.budget = usual
    del engine.database.execute, engine.database.batches


for name in ("execute", "batches"):
    spy(name, getattr(engine.database, name))
"""
GROUP = "rows.filter(c('key') != 'z').group_by('key').agg(c('amount').sum(), c('id').last(), pl.len()).sort('key')"
FILTER = "rows.with_row_index().filter(c('key') == 'a').with_columns(twice=c('amount') * 2)"


@pytest.fixture
def passes(api):
    """How often the whole file was read since the last call. Only a file's first rows are mounted under another name."""
    call = evaluate(api, "exec(code, scope := {}) or (lambda name: scope[name]())", code=SPY)

    def count():
        mounts = [re.search(r"read_csv\('(.+?)'", sql)[1] for sql in call("passes")]
        return mounts.count(mounts[-1]) if mounts else 0

    yield count
    call("end")


def orders(file, last="1,z,1", key=lambda n: "abcdefghijklmnopqrstuvwxyz"[n % 26]):
    return file("\n".join(["id,key,amount", *(f"{n},{key(n)},{n % 9}" for n in range(4000)), last, "2,b,3\n"]))


def check(api, path, query):
    rows, expected = api.read(path), pl.scan_csv(path, infer_schema_length=None)
    frame = evaluate(api, query, rows=rows)
    assert_same(frame, evaluate(pl, query, rows=expected).collect())
    assert_same(rows.select("amount"), expected.select("amount").collect())


@pytest.mark.parametrize("query", [GROUP, FILTER], ids=["group", "filter"])
def test_one_pass_gives_the_types_the_rows_and_their_count(api, file, passes, query):
    frame = evaluate(api, query, rows=api.read(path := orders(file)))
    expected = evaluate(pl, query, rows=pl.scan_csv(path)).collect()
    assert list(frame.schema) == expected.columns
    assert_same(frame, expected)
    assert_same(frame.join(frame.head(2), on="key", how="semi").head(1), expected.head(1))
    assert passes() == 1


@pytest.mark.parametrize(
    "query",
    [
        GROUP,
        FILTER,
        "rows.filter(c('id') > 1).head(1)",
        "rows.with_row_index().filter(c('index') < 3)",
        "rows.filter(pl.lit(False))",
    ],
)
def test_a_value_in_a_row_that_is_left_out_still_widens_its_type(api, file, passes, query):
    check(api, orders(file, last="1,z,2.5"), query)


def test_a_result_that_turns_out_not_to_fit_is_whole(api, file, passes):
    check(api, orders(file, last="1,z,2.5", key=lambda n: "ba"[n > 2500]), FILTER)


def test_a_malformed_row_fails_with_its_line(api, file, passes):
    with pytest.raises(errors.FileError, match="line 4002"):
        evaluate(api, GROUP, rows=api.read(orders(file, last="1,z,1,1" + "\n2,b,3" * 300))).collect()
