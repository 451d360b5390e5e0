"""Writing to real PostgreSQL, MariaDB and SQLite. Each database's own driver is the judge."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite.errors import BackendError, ColumnNotFoundError, SettingsError
from tests.support.oracles import flow

MOMENT = dt.datetime(2026, 3, 29, 1, 30, 0, 123456)
TEXTS = ["", "NULL", "\\N", "\\.", "a \"b\", 'c'\r\n\t\\ %s 😀", " 00420 "]


def write(columns, table="t", **settings):
    lite.from_arrow(pa.table(columns)).write_database("shop", table, **settings)


def upsert(columns, *keys):
    write(columns, if_exists="upsert", merge_keys=list(keys))


def test_a_new_table_gives_back_what_was_written(database):
    columns = {
        "id": pa.array([2**63 - 1, -(2**63), None]),
        "huge": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "flag": pa.array([True, False, None]),
        "float": pa.array([0.1 + 0.2, -1e300, None]),
        "single": pa.array([16777216, 0.5, None], pa.float32()),
        "price": pa.array([Decimal("1.10"), Decimal("-9999999999.99"), None], pa.decimal128(12, 2)),
        "exact": pa.array(
            [Decimal("12345678901234567890.123456789012345678"), Decimal(0), None], pa.decimal128(38, 18)
        ),
        'a "b" `c` %s {0};': pa.array(["x", "", None]),
        "bytes": pa.array([b"\0\xff'\\", b"", None]),
        "day": pa.array([dt.date(1000, 1, 1), dt.date.max, None]),
        "moment": pa.array([MOMENT, dt.datetime(2026, 1, 1), None]),
        "time": pa.array([dt.time.max, dt.time.min, None]),
        "duration": pa.array([dt.timedelta(days=2, microseconds=1), -dt.timedelta(seconds=0.5), None]),
    }
    write(columns, 'it\'s "new" `%`')
    back = lite.read_database("viewer", table_name='it\'s "new" `%`')
    assert back.rows(named=True) == pa.table(columns).to_pylist()
    assert [back.schema[name] for name in ("price", "exact")] == [lite.Decimal(12, 2), lite.Decimal(38, 18)]
    assert database.tables() == ['it\'s "new" `%`']


def test_text_is_stored_as_it_is(database):
    write({"text": [*TEXTS, None]})
    assert database.sql("SELECT * FROM t") == [(each,) for each in [*TEXTS, None]]


def test_instants_are_stored_in_utc_and_nested_values_as_json(database):
    instant = MOMENT.replace(tzinfo=dt.UTC)
    lists = [[*TEXTS, None], [], None]
    write({"at": pa.array([instant] * 3, pa.timestamp("ns", "Europe/Oslo")), "tags": lists, "point": [{"x": 1}] * 3})
    rows = database.sql("SELECT * FROM t")
    if database.kind == "postgresql":
        assert rows == [(instant, each, {"x": 1}) for each in lists]
    else:
        assert rows[1] == (MOMENT if database.kind == "mariadb" else f"{MOMENT}Z", "[]", '{"x": 1}')


def test_the_three_modes_of_flowfile(database):
    write({"n": [1]}, if_exists="fail")
    write({"N": [2]})
    with pytest.raises(BackendError, match='The table "t" exists already'):
        write({"n": [3]}, if_exists="fail")
    assert database.sql("SELECT * FROM t") == [(1,), (2,)]
    lite.from_dict({"name": ["a"]}).write_database(
        connection_name="shop", table_name="t", if_exists="replace", description="x"
    )
    assert (database.tables(), database.sql("SELECT name FROM t")) == (["t"], [("a",)])
    write({"n": pa.array([], pa.int64())}, if_exists="replace")
    assert database.sql("SELECT n FROM t") == []


def test_a_write_goes_to_its_schema(server):
    server.sql("CREATE SCHEMA IF NOT EXISTS other")
    for mode in ("replace", "replace", "append"):
        write({"n": [1]}, "placed", schema_name="other", if_exists=mode)
    assert (server.tables(), server.sql("SELECT n FROM other.placed")) == ([], [(1,), (1,)])


def test_an_append_converts_what_fits_and_leaves_defaults(database):
    database.sql(
        "CREATE TABLE t (n smallint, price decimal(9, 2), day date, code varchar(9), note int, rest int DEFAULT 5)"
    )
    write({"code": [7], "n": [3.0], "price": [0.1], "day": [dt.datetime(2026, 1, 2)], "note": pa.nulls(1)})
    assert lite.read_database("viewer", table_name="t").rows() == [
        (3, Decimal("0.10"), dt.date(2026, 1, 2), "7", None, 5)
    ]


def test_a_value_that_the_table_would_change_is_refused(database):
    database.sql("CREATE TABLE t (n int, price decimal(9, 2), day date, second timestamp(0) NULL, code varchar(3))")
    refused = [
        ({"n": [1.0, 5.7]}, '"n" holds "5.7"'),
        ({"n": [Decimal("5.70")]}, '"n" holds "5.70"'),
        ({"price": [1.005]}, '"price" holds "1.005"'),
        ({"price": [Decimal("1.005")]}, '"price" holds "1.005"'),
        ({"day": [MOMENT]}, f'"day" holds "{MOMENT}"'),
        ({"second": pa.array([1], pa.timestamp("ns"))}, '"second" holds "1970-01-01 00:00:00.000000001"'),
        ({"n": ["00420"]}, '"n" is String, but Int'),
        ({"day": ["03/04/2026"]}, '"day" is String, but Date'),
        ({"prize": [1]}, 'no column "prize". Did you mean "price"'),
        ({"n": [1], "N": [2]}, 'Two columns would be written to "n"'),
    ]
    if database.kind != "sqlite":
        refused += [
            ({"second": [MOMENT]}, '"second" holds'),
            ({"code": ["abcd"]}, "too long.*code"),
            ({"n": [2**31]}, '"n" holds'),
        ]
    for columns, message in refused:
        with pytest.raises(BackendError, match=message):
            write(columns)
    if database.kind != "postgresql":
        with pytest.raises(BackendError, match='"x" holds nan'):
            write({"x": [float("nan")]}, "u")
    assert (database.tables(), database.sql("SELECT * FROM t")) == (["t"], [])


def test_no_column_of_numbers_rounds(server):
    kinds = ["decimal(60, 2)", *(["money", "numeric(9, -1)"] if server.kind == "postgresql" else ["double(9, 2)"])]
    server.sql(f"CREATE TABLE t ({', '.join(f'c{n} {kind}' for n, kind in enumerate(kinds))})")
    for name in (f"c{n}" for n in range(len(kinds))):
        write({name: pa.array([Decimal(120), Decimal(0)], pa.decimal128(20, 10))})
        with pytest.raises(BackendError, match='holds "10.005"'):
            write({name: [120.0, 10.005]})


def test_postgresql_parses_text_for_its_own_types_and_refuses_a_name_that_it_would_cut(postgresql):
    postgresql.sql(
        "CREATE TYPE mood AS ENUM ('ok')", "CREATE TABLE t (id uuid, mood mood, doc jsonb, n numeric, f real)"
    )
    for _ in range(2):
        upsert({"id": ["a" * 32], "mood": ["ok"], "doc": ['{"a": 1}'], "n": [1e-7], "f": [0.1]}, "id")
    assert postgresql.sql("SELECT mood, doc, n, f FROM t") == [("ok", {"a": 1}, Decimal("1e-7"), 0.1)]
    with pytest.raises(BackendError, match="would cut it short"):
        write({"n": [1]}, "t" * 64)


def test_a_write_that_fails_in_its_last_batch_leaves_nothing(database):
    database.sql("CREATE TABLE t (n bigint CHECK (n < 70000))", "INSERT INTO t VALUES (-1)")
    numbers = lite.from_dict({"n": list(range(70_001))})
    with pytest.raises(BackendError, match="(?i)constraint"):
        numbers.write_database("shop", "t")
    last_is_too_fine = numbers.select((lite.col("n") // 70_000).cast(lite.Datetime("ns")))
    for table in ("t", "new"):
        with pytest.raises(BackendError, match="cannot hold exactly"):
            last_is_too_fine.write_database("shop", table, if_exists="replace")
    assert (database.tables(), database.sql("SELECT * FROM t")) == (["t"], [(-1,)])


def test_a_table_that_another_refers_to_is_not_replaced(database):
    database.sql(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE orders (id int, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO orders VALUES (1)",
    )
    with pytest.raises(BackendError, match="orders"):
        write({"id": [2]}, if_exists="replace")
    assert database.sql("SELECT * FROM t, orders") == [(1, 1)]


def test_a_table_without_transactions_is_not_appended_to(mariadb):
    mariadb.sql("CREATE TABLE t (n int) ENGINE = MyISAM")
    with pytest.raises(BackendError, match="MyISAM, which has no transactions"):
        write({"n": [1]})


def test_a_repeated_upsert_does_not_double_rows(database):
    database.sql(
        "CREATE TABLE t (id int PRIMARY KEY, name text, kept int DEFAULT 0)",
        "INSERT INTO t VALUES (1, 'a', 9), (2, 'b', 9)",
    )
    writer = {"connection": "shop", "table": "t", "if_exists": "upsert", "merge_keys": ["id"]}
    steps = flow(
        ("rows", "sql", {"query": "FROM (VALUES (2, 'B'), (3, 'C')) t(id, name)"}),
        ("it", "database_writer", writer, "rows"),
    )
    for _ in range(2):
        assert lite.open_flow(steps).run().summaries == {"it": "Sent 2 rows to t"}
        assert database.sql("SELECT * FROM t ORDER BY id") == [(1, "a", 9), (2, "B", 9), (3, "C", 0)]
    with pytest.raises(BackendError, match="Several rows have the key id = 4"):
        upsert({"id": [1, 4, 4], "name": ["x", "y", "z"]}, "id")
    upsert({"id": [3, 5]}, "id")
    assert database.sql("SELECT id, name FROM t ORDER BY id") == [(1, "a"), (2, "B"), (3, "C"), (5, None)]


def test_an_upsert_needs_its_keys(sqlite):
    with pytest.raises(SettingsError, match="needs keys"):
        upsert({"id": [1]})
    with pytest.raises(ColumnNotFoundError, match='Did you mean "id"'):
        upsert({"id": [1]}, "ID")
    with pytest.raises(SettingsError, match="merge_keys is for"):
        write({"id": [1]}, merge_keys=["id"])


KEYS = st.tuples(
    st.sampled_from([None, "", "a", "A", "a ", "a" * 800 + "1", "a" * 800 + "2"]), st.sampled_from([None, 0, 1])
)


@settings(max_examples=6)
@given(loads=st.lists(st.dictionaries(KEYS, st.none() | st.integers(0, 9), max_size=14), min_size=3, max_size=3))
def test_upserts_act_as_a_dictionary_whose_keys_may_be_null(database, loads):
    database.sql("DROP TABLE IF EXISTS t")
    schema, expected = pa.schema({"a": pa.string(), "b": pa.int64(), "v": pa.int64()}), {}
    for load in loads:
        upsert(pa.Table.from_pylist([{"a": a, "b": b, "v": v} for (a, b), v in load.items()], schema), "a", "b")
        expected |= load
    assert sorted(database.sql("SELECT * FROM t"), key=repr) == sorted(((*k, v) for k, v in expected.items()), key=repr)


def test_a_large_upsert_needs_no_index(database):
    """Comparing each row with every other would take far longer than the time-out."""
    rows = lite.from_dict({"code": [None, *map(str, range(29_999))], "n": [1] * 30_000})
    for _ in range(2):
        rows.write_database("shop", "t", if_exists="upsert", merge_keys=["code"], timeout=30)
    assert database.sql("SELECT count(*) FROM t") == [(30_000,)]
