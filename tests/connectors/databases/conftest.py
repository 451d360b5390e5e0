import sqlite3
from contextlib import closing
from secrets import token_hex
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest

from tools import servers


class Server:
    """A database that is empty when a test starts. `sql` reaches it with its own driver, as the judge."""

    def __init__(self, kind, url, driver, connect):
        self.kind, self.url, self._driver, self._connect = kind, url, driver, connect
        self.connect()

    def connect(self, url=None, **settings):
        """`shop` may write, and `viewer` is the same login, left read-only."""
        viewer = {"url": url or self.url, **settings}
        self.file = self._connect(shop=viewer | {"read_only": False}, viewer=viewer)

    def sql(self, *statements):
        cursor = self._driver.cursor()
        for statement in statements:
            cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else None

    def tables(self):
        here = "current_schema()" if self.kind == "postgresql" else "database()"
        listing = f"SELECT table_name FROM information_schema.tables WHERE table_schema = {here}"
        return sorted(
            name for (name,) in self.sql("SELECT name FROM sqlite_master" if self.kind == "sqlite" else listing)
        )

    def is_sleeping(self):
        """Whether a query is in pg_sleep or sleep."""
        if self.kind == "postgresql":
            return bool(self.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
        return bool(self.sql("SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'"))

    def numbers(self, count):
        """A FROM item with a column n, from 1 to `count`."""
        return {
            "postgresql": f"generate_series(1, {count}) AS g(n)",
            "mariadb": f"(SELECT seq AS n FROM seq_1_to_{count}) AS g",
            "sqlite": f"(WITH RECURSIVE g(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM g WHERE n < {count}) SELECT n FROM g)",
        }[self.kind]


@pytest.fixture(scope="session")
def postgresql_url():
    if not servers.postgresql_program():
        pytest.skip("PostgreSQL's server is not installed")
    with servers.postgresql() as url:
        yield url


@pytest.fixture(scope="session")
def mariadb_url():
    if not servers.mariadb_program():
        pytest.skip("MariaDB's server is not installed")
    with servers.mariadb() as url:
        yield url


@pytest.fixture
def postgresql(postgresql_url, connect):
    with psycopg.connect(postgresql_url, autocommit=True) as driver:
        driver.execute("DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public")
        yield Server("postgresql", postgresql_url, driver, connect)


@pytest.fixture
def mariadb(mariadb_url, connect):
    parts, name = urlsplit(mariadb_url), f"shop_{token_hex(4)}"
    login = {"host": parts.hostname, "port": parts.port, "user": parts.username, "password": parts.password}
    with pymysql.connect(**login, autocommit=True, sql_mode="ANSI_QUOTES") as driver:
        driver.query(f"CREATE DATABASE {name} COLLATE utf8mb4_unicode_ci")
        driver.select_db(name)
        yield Server("mariadb", parts._replace(path=name).geturl(), driver, connect)


@pytest.fixture
def sqlite(tmp_path, connect):
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as driver:
        yield Server("sqlite", "sqlite:///shop.db", driver, connect)


@pytest.fixture(params=["postgresql", "mariadb", "sqlite"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["postgresql", "mariadb"])
def server(request):
    return request.getfixturevalue(request.param)
