"""TPC-H's queries give the same rows as in Polars, and as in plain SQL."""

import polars
import pytest

from tools.bench import tpch


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tpch.generate(folder := tmp_path_factory.mktemp("tpch"), 0.01)
    return folder


def test_the_answers_are_those_of_polars(api, folder):
    for number in tpch.QUERIES:
        expected = tpch.ask(polars, folder, number)
        assert expected, number
        tpch.check(tpch.ask(api, folder, number), expected)


def test_the_plain_sql_asks_the_same(folder):
    assert list(tpch.SQL) == list(tpch.QUERIES) == list(range(1, 23))
    for number in tpch.QUERIES:
        tpch.check(tpch.by_duckdb(folder, number).rows, tpch.ask(polars, folder, number), tolerance=1e-4)
