"""Reading from real PostgreSQL, MariaDB and SQLite."""

import datetime as dt
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

import lite
from lite.errors import BackendError
from tests.connectors.steps import act, rows_of

UTC = ZoneInfo("UTC")
MOMENT = dt.datetime(2026, 3, 29, 1, 30, 0, 123456)
LONG = "123456789012345678901234567890123456789012.5"
# A column's declared type, a value in SQL, and the type and value that are read.
TYPES = {
    "postgresql": [
        ("int2", "-32768", lite.Int16, -32768),
        ("int4", "7", lite.Int32, 7),
        ("int8", "9007199254740993", lite.Int64, 9007199254740993),
        ("real", "16777216", lite.Float32, 16777216.0),
        ("float8", "'Infinity'", lite.Float64, float("inf")),
        ("numeric(12, 2)", "1.1", lite.Decimal(12, 2), Decimal("1.10")),
        ("numeric(38, 18)", "-1e-18", lite.Decimal(38, 18), Decimal("-1e-18")),
        ("numeric(5)", "10000", lite.Decimal(5, 0), Decimal(10000)),
        ("numeric(5, -2)", "1200", lite.Decimal(38, 0), Decimal(1200)),
        ("numeric", "0.000100", lite.Decimal(38, 6), Decimal("0.000100")),
        ("numeric", LONG, lite.String, LONG),
        ("money", "12.5", lite.Decimal(38, 2), Decimal("12.50")),
        ("boolean", "true", lite.Boolean, True),
        ("varchar(9)", "'00420'", lite.String, "00420"),
        ("char(4)", "'NA'", lite.String, "NA  "),
        ("text", "''", lite.String, ""),
        ("text", "'2026-01-02'", lite.String, "2026-01-02"),
        ("bytea", r"'\x00ff'", lite.Binary, b"\0\xff"),
        ("date", "'0001-01-01'", lite.Date, dt.date(1, 1, 1)),
        ("time", "'23:59:59.999999'", lite.Time, dt.time.max),
        ("timestamp", "'9999-12-31 23:59:59.999999'", lite.Datetime("us"), dt.datetime.max),
        ("timestamptz", "'2026-03-29 03:30:00.123456+02'", lite.Datetime("us", "UTC"), MOMENT.replace(tzinfo=UTC)),
        ("interval", "'-400 days 0.000001 s'", lite.Duration("us"), dt.timedelta(-400, microseconds=1)),
        ("uuid", f"'{'a' * 32}'", lite.String, "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"),
        ("jsonb", "'{\"a\":1.10}'", lite.String, '{"a": 1.10}'),
        ("inet", "'10.0.0.1'", lite.String, "10.0.0.1"),
        ("int4range", "'[1,3]'", lite.String, "[1,4)"),
        ("int4[]", "'{1,NULL}'", lite.List(lite.Int32), [1, None]),
        ("numeric[]", "'{1.10}'", lite.List(lite.String), ["1.10"]),
        ("text[]", "'{}'", lite.List(lite.String), []),
    ],
    "mariadb": [
        ("tinyint", "-128", lite.Int8, -128),
        ("boolean", "true", lite.Boolean, True),
        ("tinyint(1)", "2", lite.Int8, 2),
        ("mediumint unsigned", "16777215", lite.UInt32, 16777215),
        ("bigint unsigned", str(2**64 - 1), lite.UInt64, 2**64 - 1),
        ("float", "16777216", lite.Float32, 16777216.0),
        ("double", "0.1e0 + 0.2e0", lite.Float64, 0.1 + 0.2),
        ("decimal(12, 2)", "1.1", lite.Decimal(12, 2), Decimal("1.10")),
        ("decimal(5) unsigned", "10000", lite.Decimal(5, 0), Decimal(10000)),
        ("decimal(65, 1)", "1.5", lite.Decimal(38, 1), Decimal("1.5")),
        ("decimal(65, 1)", LONG, lite.String, LONG),
        ("varchar(9)", "'00420'", lite.String, "00420"),
        ("text character set latin1", "'é'", lite.String, "é"),
        ("text collate utf8mb4_bin", "'😀'", lite.String, "😀"),
        ("enum('a', 'b')", "'b'", lite.String, "b"),
        ("json", "'{\"a\":1.10}'", lite.String, '{"a":1.10}'),
        ("blob", "x'00ff'", lite.Binary, b"\0\xff"),
        ("bit(1)", "1", lite.Boolean, True),
        ("bit(12)", "258", lite.UInt64, 258),
        ("year", "2026", lite.Int16, 2026),
        ("date", "'9999-12-31'", lite.Date, dt.date.max),
        ("time(6)", "'23:59:59.999999'", lite.Time, dt.time.max),
        ("time(1)", "'-838:00:00.5'", lite.Duration("us"), -dt.timedelta(hours=838, seconds=0.5)),
        ("datetime(6)", f"'{MOMENT}'", lite.Datetime("us"), MOMENT),
        ("timestamp(6) null", "'2026-03-29 10:30:00.123456'", lite.Datetime("us", "UTC"), MOMENT.replace(tzinfo=UTC)),
    ],
    "sqlite": [
        ("integer", "9007199254740993", lite.Int64, 9007199254740993),
        ("real", "0.1", lite.Float64, 0.1),
        ("text", "'00420'", lite.String, "00420"),
        ("blob", "x'00ff'", lite.Binary, b"\0\xff"),
        ("boolean", "1", lite.Boolean, True),
        ("boolean", "2", lite.Int64, 2),
        ("decimal(12, 2)", "1.1", lite.Decimal(12, 2), Decimal("1.10")),
        ("decimal(12, 2)", "1.125", lite.Float64, 1.125),
        ("date", "'2026-01-02'", lite.Date, dt.date(2026, 1, 2)),
        ("date", "'02/01/2026'", lite.String, "02/01/2026"),
        ("date", "20260102", lite.Int64, 20260102),
        ("datetime", f"'{MOMENT}'", lite.Datetime("us"), MOMENT),
        ("datetime", "'2026-01-02 10:00+02:00'", lite.String, "2026-01-02 10:00+02:00"),
        ("time", "'08:30:00'", lite.Time, dt.time(8, 30)),
        ("", "1", lite.Int64, 1),
    ],
}


def test_each_type_is_read_exactly(database):
    declared, written, types, values = zip(*TYPES[database.kind], strict=True)
    database.sql(
        f"CREATE TABLE t ({', '.join(f'c{n} {each}' for n, each in enumerate(declared))})",
        f"INSERT INTO t VALUES ({', '.join(written)}), ({', '.join(['NULL'] * len(written))})",
    )
    frame = lite.read_database("viewer", table_name="t")
    first, second = frame.rows()
    assert list(zip(declared, frame.schema.values(), first, strict=True)) == list(
        zip(declared, types, values, strict=True)
    )
    assert set(second) == {None}


def test_a_result_without_rows_has_its_columns(database):
    database.sql("CREATE TABLE t (id bigint, price decimal(9, 2), day date, name text)")
    frame = lite.read_database("viewer", query="SELECT * FROM t WHERE id = ?", values=[1])
    assert frame.height == 0
    assert dict(frame.schema) == {"id": lite.Int64, "price": lite.Decimal(9, 2), "day": lite.Date, "name": lite.String}


def test_a_large_result_keeps_its_order_and_repeated_names(database):
    query = f"SELECT n, n * 2 AS n FROM {database.numbers(70_000)} ORDER BY 1 DESC; -- the end"
    frame = lite.read_database("viewer", query=query)
    assert frame.columns == ["n", "n_2"]
    assert frame.rows() == [(n, n * 2) for n in range(70_000, 0, -1)]


def test_a_query_keeps_every_digit_of_a_mysql_float(mariadb):
    mariadb.sql("CREATE TABLE t (f float)", "INSERT INTO t VALUES (1), (16777215), (16777213)")
    query = "WITH q AS (SELECT * FROM t) SELECT f, f FROM q WHERE f > ? ORDER BY 1 {}"
    for ending, expected in [("", [16777213, 16777215]), ("DESC LIMIT 1 -- top", [16777215])]:
        frame = lite.read_database("viewer", query=query.format(ending), values=[1])
        assert (frame.schema["f"], frame.rows()) == (lite.Float32, [(each, each) for each in expected])


def test_a_common_table_expression_is_a_query(database):
    database.sql("CREATE TABLE t (n int)")
    query = "WITH a AS (SELECT 1 AS n) SELECT n FROM a UNION ALL SELECT 2 ORDER BY 1 DESC"
    assert lite.read_database("viewer", query=query).rows() == [(2,), (1,)]


def test_a_type_holds_for_the_last_row_too(sqlite, postgresql):
    late = "SELECT CASE WHEN n < 9000 THEN n ELSE {} END AS v FROM {}"
    frame = lite.read_database("viewer", query=late.format("0.125", postgresql.numbers(9000)))
    assert (frame.schema["v"], frame.tail(2).rows()) == (lite.Decimal(38, 3), [(8999,), (Decimal("0.125"),)])
    sqlite.connect()
    for last, expected in [("0.5", [(8999.0,), (0.5,)]), ("'007'", [("8999",), ("007",)])]:
        assert lite.read_database("viewer", query=late.format(last, sqlite.numbers(9000))).tail(2).rows() == expected
    mixed = lite.read_database("viewer", query="SELECT 9007199254740993 UNION ALL SELECT 0.5")
    assert mixed.rows() == [("9007199254740993",), ("0.5",)]


def test_a_value_that_no_type_holds_is_an_error_that_names_it(postgresql, mariadb):
    mariadb.sql("CREATE TABLE t (v date)", "INSERT INTO t VALUES ('2026-01-01'), ('0000-00-00')")
    with pytest.raises(BackendError, match='Column "v" holds "0000-00-00"'):
        lite.read_database("viewer", table_name="t")
    postgresql.connect()
    unreadable = {"infinity": "date", "-infinity": "timestamp", "1 mon": "interval", "24:00:00": "time"}
    for value, kind in (unreadable | {"{{1},{2}}": "int[]", "NaN": "numeric(5, 2)"}).items():
        with pytest.raises(BackendError) as caught:
            lite.read_database("viewer", query=f"SELECT 1, '{value}'::{kind} AS v")
        assert f'column "v" holds "{value.lower()}"' in str(caught.value).lower()


def test_parameters_stay_values(database):
    text = "x'); DROP TABLE t; -- \\' %s ? é"
    database.sql("CREATE TABLE t (name varchar(99), day date, n int)", "INSERT INTO t VALUES ('Ann', '2026-01-02', 3)")
    query = (
        "SELECT '${text}' AS said, '100%?' AS kept, 5-${n} AS sum /* ? */ FROM t WHERE day = ${day} AND name = ${name}"
    )
    rows = rows_of(
        "database_reader", {"connection": "viewer", "query": query}, text=text, n="-3", day="2026-01-02", name="Ann"
    )
    assert rows == [{"said": text, "kept": "100%?", "sum": 8}]
    query = "SELECT 5-? FROM t WHERE day = ? AND n < ? LIMIT ?"
    assert lite.read_database("viewer", query=query, values=[-3, dt.date(2026, 1, 2), 3.5, 1]).rows() == [(8,)]


def test_a_schema_and_a_table_are_names(server):
    server.sql(
        "CREATE SCHEMA IF NOT EXISTS other",
        'CREATE TABLE other."a""; `b`%" (n int)',
        'INSERT INTO other."a""; `b`%" VALUES (1)',
    )
    assert lite.read_database("viewer", schema_name="other", table_name='a"; `b`%').rows() == [(1,)]


def test_a_query_cannot_write_even_on_a_connection_that_may(database, tmp_path):
    database.sql("CREATE TABLE t (n int)", "INSERT INTO t VALUES (1)")
    queries = ["DELETE FROM t", "DELETE FROM t RETURNING n", "DROP TABLE t", "SELECT 1; COMMIT; DELETE FROM t"]
    if database.kind == "postgresql":
        database.sql("CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 1'")
        queries += [
            "SELECT wipe()",
            "WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone",
            "SELECT * INTO u FROM t",
        ]
        queries += ["SELECT set_config('transaction_read_only', 'off', true), wipe()"]
    elif database.kind == "mariadb":
        database.sql("CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END")
        queries += ["SELECT wipe()", "SET STATEMENT tx_read_only = 0 FOR DROP TABLE t", "SELECT 1 INTO OUTFILE 'copy'"]
    else:
        queries += [f"VACUUM INTO '{tmp_path}/copy'", f"ATTACH '{tmp_path}/copy' AS other", "PRAGMA user_version = 2"]
    for query in queries:
        with pytest.raises(BackendError):
            lite.read_database("shop", query=query)
    assert (database.tables(), database.sql("SELECT n FROM t")) == (["t"], [(1,)])
    assert not (tmp_path / "copy").exists()


def test_sqlite_has_its_table_functions(sqlite):
    sqlite.sql("CREATE TABLE t (n int)")
    assert lite.read_database("viewer", query="SELECT value FROM json_each('[1, 2]')").rows() == [(1,), (2,)]


def test_validate_checks_the_connection_and_the_table(database):
    database.sql("CREATE TABLE t (id int, name text)")
    assert act("database_reader", {"connection": "viewer", "table": "t"}, "validate").text.endswith(
        "columns: id, name."
    )
    with pytest.raises(BackendError, match='^The connection "viewer" failed: .*nowhere'):
        act("database_reader", {"connection": "viewer", "table": "nowhere"}, "validate")
    assert "will be created" in act("database_writer", {"connection": "shop", "table": "u"}, "validate").text
    with pytest.raises(BackendError, match="read-only"):
        act("database_writer", {"connection": "viewer", "table": "t"}, "validate")
    assert [each.value for each in act("database_reader", {}, "connections").choices] == ["shop", "viewer"]
    assert database.tables() == ["t"]
