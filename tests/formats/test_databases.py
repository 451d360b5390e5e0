"""SQLite and DuckDB files."""

import datetime as dt
import sqlite3
from contextlib import closing
from decimal import Decimal

import duckdb
import pytest

from lite import errors
from tests.support.oracles import columns, flow, table
from tests.support.samples import every_type

ENGINES = {"sqlite": sqlite3.connect, "duckdb": lambda path: duckdb.connect(str(path))}


@pytest.fixture(params=ENGINES)
def database(request, tmp_path):
    def query(*statements):
        with closing(ENGINES[request.param](query.path)) as connection:
            rows = [connection.execute(statement).fetchall() for statement in statements]
            connection.commit()
            return rows[-1]

    query.path = tmp_path / f"shop.{request.param}"
    return query


def test_a_table_or_a_query_is_read(api, database):
    database(
        'create table "my orders" (code text, n bigint, day date, ok boolean)',
        "insert into \"my orders\" values ('007', 1, '2026-01-31', true), ('12', null, null, false)",
        'create view big as select n from "my orders" where n > 5',
    )
    expected = {"code": ["007", "12"], "n": [1, None], "day": [dt.date(2026, 1, 31), None], "ok": [True, False]}
    assert columns(api.read(database.path, table="my orders")) == expected
    assert columns(api.read(database.path, table="big")) == {"n": []}
    assert columns(api.read(database.path, query='select count(*) as c from "my orders"')) == {"c": [2]}
    with pytest.raises(errors.SettingsError, match="Choose one"):
        api.read(database.path)
    with pytest.raises(errors.SqlError):
        api.read(database.path, query='delete from "my orders"')


def test_if_exists(api, database):
    def write(data, **settings):
        api.from_dict(data).write(database.path, table="t", **settings)

    database("create table other (x int)", "insert into other values (9)")
    write({"a": [1], "b": ["x"]})
    write({"B": ["y"], "a": [2]})
    assert database("select * from t") == [(1, "x"), (2, "y")]
    for data, settings in [({"a": [3]}, {"if_exists": "fail"}), ({"c": [3]}, {}), ({"a": ["007"]}, {})]:
        with pytest.raises(errors.LiteError):
            write(data, **settings)
    assert len(database("select * from t")) == 2
    write({"c": [0.5]}, if_exists="replace")
    assert (database("select * from t"), database("select * from other")) == ([(0.5,)], [(9,)])


def test_a_run_fills_a_new_file_with_several_tables(api, database, tmp_path):
    writers = [(name, "write", {"path": database.path.name, "table": name}, "in") for name in "ab"]
    api.open_flow(flow(("in", "sql", {"query": "from range(200000) t(n)"}), *writers), files=tmp_path).run()
    assert database("select (select count(*) from a), (select max(n) from b)") == [(200_000, 199_999)]


def test_duckdb_keeps_rich_types(api, tmp_path):
    data = every_type().select(["u64", "money", "bytes", "day", "local", "nanos", "list"])
    api.from_arrow(every_type()).select(*data.column_names, "zoned").write(tmp_path / "a.duckdb")
    read = table(api.read(tmp_path / "a.duckdb"))
    assert read.drop_columns("zoned").equals(data)
    assert read["zoned"].to_pylist() == every_type()["zoned"].to_pylist()


def test_sqlite_keeps_digits_and_mixed_values(api, tmp_path):
    api.from_arrow(every_type()).select("u64", "money", "local", "flag").write(tmp_path / "a.sqlite")
    assert api.read(tmp_path / "a.sqlite").collect().rows()[1] == (
        str(2**64 - 1),
        "-0.05",
        dt.datetime(9999, 1, 1),
        False,
    )
    with closing(sqlite3.connect(tmp_path / "b.db")) as connection, connection:
        connection.execute("pragma journal_mode = wal")
        connection.execute("create table t as select 1 as v union all select 'x'")
    assert columns(api.read(tmp_path / "b.db")) == {"v": ["1", "x"]}


def test_a_database_that_is_still_open_is_not_read_in_part(api, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.sqlite", isolation_level=None)) as connection:
        connection.executescript("create table t (n); pragma journal_mode = wal; insert into t values (1)")
        with pytest.raises(errors.FileError, match="still in .*a.sqlite-wal"):
            api.read(tmp_path)


def test_a_query_names_the_schemas_of_a_duckdb_file(api, tmp_path):
    with duckdb.connect(str(path := tmp_path / "shop.duckdb")) as connection:
        connection.execute("create schema s; create table s.t as select 1 as n; create table t as select 2 as n")
    queries = {
        "select t.n from s.t": 1,
        "select * from main.t": 2,
        'from shop."S".t': 1,
        "select a.n + t.n as n from s.t a, t": 3,
    }
    assert {query: columns(api.read(path, query=query))["n"][0] for query in queries} == queries


@pytest.mark.parametrize(
    ("declared", "fits", "stored", "changes"),
    [
        ("REAL", 2**53, 2.0**53, 2**53 + 1),
        ("VARCHAR(40)", 0.25, "0.25", 0.1 + 0.2),
        ("DECIMAL(30, 2)", Decimal("12.50"), 12.5, Decimal("12345678901234567.89")),
        ("BIGINT", Decimal(2**62 + 1), 2**62 + 1, 2**64 - 1),
        ("DATE", "2026-01-31", "2026-01-31", "01022026"),
    ],
)
def test_an_append_that_sqlite_would_change_is_refused(api, tmp_path, declared, fits, stored, changes):
    with closing(sqlite3.connect(path := tmp_path / "a.sqlite")) as connection:
        connection.execute(f"create table data (v {declared})")
    api.from_dict({"v": [fits, None]}).write(path)
    with pytest.raises(errors.DataError, match=f'holds "{changes}"'):
        api.from_dict({"v": [changes]}).write(path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("select v from data").fetchall() == [(stored,), (None,)]
