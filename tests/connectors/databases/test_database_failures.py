"""A refused login, a lost connection and a time-out each give a clear error, and save nothing."""

import json
import signal
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import certifi
import pytest

import lite
from lite.errors import BackendError, TableNotFoundError, TimedOutError
from tests.connectors.relay import relay_to
from tests.connectors.steps import check_saves_nothing
from tests.support.oracles import flow
from tools.servers import free_port

ROWS = ("rows", "sql", {"query": "SELECT 1 AS n"})


@contextmanager
def relayed(server):
    port = urlsplit(server.url).port
    with relay_to(port) as relay:
        server.connect(server.url.replace(f":{port}/", f":{relay.port}/"))
        yield relay


def test_a_refused_login_does_not_show_the_password(server):
    password = "wr@ng/pass word"
    server.connect(server.url.replace(urlsplit(server.url).password, quote(password, safe="")))
    settings = {"connection": "viewer", "table": "t"}
    check_saves_nothing(
        "database_reader", settings, BackendError, '"viewer" failed: .*(authentication failed|Access denied)'
    )
    with pytest.raises(BackendError) as caught:
        lite.read_database("viewer", table_name="t")
    assert "ng/pass" not in "".join(traceback.format_exception(caught.value))


def test_a_password_can_come_from_the_environment(server, monkeypatch):
    password = urlsplit(server.url).password
    monkeypatch.setenv("SHOP_PASSWORD", password)
    server.connect(server.url.replace(f":{password}", ""), password="${SHOP_PASSWORD}")
    assert lite.read_database("viewer", query="SELECT 1").rows() == [(1,)]
    with pytest.raises(BackendError, match=r"\*\*\*") as caught:
        lite.read_database("viewer", table_name=password)
    assert password not in str(caught.value)


def test_a_login_that_requires_tls_is_not_sent_without_it(server):
    if server.kind == "postgresql":
        server.connect(f"{server.url}?sslmode=require")
    else:
        server.connect(ssl_ca=certifi.where())
    check_saves_nothing("database_reader", {"connection": "viewer", "query": "SELECT 1"}, BackendError, "SSL")


def test_a_server_that_is_not_there(server):
    server.connect(server.url.replace(f":{urlsplit(server.url).port}/", f":{free_port()}/"))
    check_saves_nothing("database_reader", {"connection": "viewer", "table": "t"}, BackendError, "Connection refused")


def test_a_missing_sqlite_file_is_not_made_by_a_read(connect, tmp_path):
    connect(shop={"url": "sqlite:///typo.db", "read_only": False})
    check_saves_nothing("database_reader", {"table": "t"}, BackendError, "There is no file .*typo.db")
    assert not (tmp_path / "typo.db").exists()


def test_a_connection_that_is_lost_in_mid_read(server):
    with relayed(server) as relay:
        relay.fail_after(500_000)
        settings = {"connection": "viewer", "query": f"SELECT n, 'some text' FROM {server.numbers(200_000)}"}
        check_saves_nothing("database_reader", settings, BackendError, "server closed the connection|Lost connection")


def test_an_error_in_mid_read(postgresql):
    settings = {"connection": "viewer", "query": f"SELECT 1 / (50000 - n) FROM {postgresql.numbers(50_000)}"}
    message = check_saves_nothing("database_reader", settings, BackendError, "division by zero")
    assert message == 'The connection "viewer" failed: The read ended before its last row: division by zero.'


def test_a_connection_that_is_lost_in_mid_write(server):
    server.sql("CREATE TABLE t (n bigint)")
    with relayed(server) as relay:
        relay.fails = lambda: len(relay.sent) > 300_000
        with pytest.raises(BackendError, match="server closed the connection|Lost connection"):
            lite.from_dict({"n": list(range(100_000))}).write_database("shop", "t")
    assert server.sql("SELECT count(*) FROM t") == [(0,)]


def test_a_time_out_ends_the_query_too(database):
    slow = {
        "postgresql": "pg_sleep(600)::text",
        "mariadb": "sleep(600)",
        "sqlite": f"count(*) FROM {database.numbers(10**12)}",
    }
    settings = {"connection": "viewer", "query": f"SELECT {slow[database.kind]}", "timeout": 0.3}
    check_saves_nothing("database_reader", settings, TimedOutError, '"viewer" did not finish in 0.3 seconds')
    while database.kind != "sqlite" and database.is_sleeping():
        time.sleep(0.02)


def test_ctrl_c_ends_the_query_too(postgresql, file):
    query = "SELECT pg_advisory_lock(1)::text, pg_sleep(600)::text"
    path = file(json.dumps(flow(("it", "database_reader", {"connection": "viewer", "query": query}))), "flow.json")
    # A process that is started in the background ignores Ctrl+C.
    script = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); from lite.cli import main; sys.exit(main())"
    with subprocess.Popen([sys.executable, "-c", script, "run", path, "--connections", postgresql.file]) as process:
        while not postgresql.is_sleeping():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    # Left alone, the query would hold this lock until the step's time-out.
    postgresql.sql("SET lock_timeout = '30s'", "SELECT pg_advisory_lock(1)")


def test_a_server_that_falls_silent(server):
    with relayed(server) as relay:
        relay.fail_after(0, stalls=True)
        settings = {"connection": "viewer", "table": "t", "timeout": 0.2}
        check_saves_nothing("database_reader", settings, TimedOutError, "did not finish")


def test_a_write_that_times_out_is_rolled_back(postgresql):
    postgresql.sql("CREATE TABLE t (n int, slow text DEFAULT pg_sleep(600))")
    with pytest.raises(TimedOutError):
        lite.from_dict({"n": [1]}).write_database("shop", "t", timeout=0.3)
    assert postgresql.sql("BEGIN", "LOCK TABLE t", "COMMIT", "SELECT count(*) FROM t") == [(0,)]


def test_a_failed_write_saves_no_file_or_table(sqlite, tmp_path):
    sqlite.sql("CREATE TABLE t (other int)")
    inner = flow(ROWS, ("file", "write", {"path": "inner.csv"}, "rows"))
    steps = flow(
        ROWS,
        ("file", "write", {"path": "out.csv"}, "rows"),
        ("inner", "run_flow", {"path": ".flows/inner"}),
        ("table", "write_catalog", {"table": "never"}, "rows"),
        ("it", "database_writer", {"connection": "shop", "table": "t"}, "rows"),
        subflows={".flows/inner": inner},
    )
    with pytest.raises(BackendError, match='no column "n"') as caught:
        lite.open_flow(steps, files=tmp_path).run()
    assert (caught.value.node, list(tmp_path.rglob("*.csv"))) == ("it", [])
    with pytest.raises(TableNotFoundError):
        lite.read_catalog_table("never")


def test_nothing_is_sent_if_a_step_fails_or_a_connection_is_read_only(sqlite):
    first = ("first", "database_writer", {"connection": "shop", "table": "t"}, "rows")
    with pytest.raises(BackendError, match='"viewer" is read-only. To write to it, add read_only = false') as caught:
        lite.open_flow(
            flow(ROWS, first, ("it", "database_writer", {"connection": "viewer", "table": "u"}, "rows"))
        ).run()
    with pytest.raises(lite.errors.ColumnNotFoundError):
        lite.open_flow(flow(ROWS, first, ("it", "sql", {"query": "SELECT nothing"}, "first"))).run()
    assert (caught.value.node, sqlite.tables()) == ("it", [])
