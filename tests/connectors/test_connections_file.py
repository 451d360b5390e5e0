"""The connections file, and the three ways to use it."""

import asyncio
import gc
import json
import sqlite3
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import lite
from lite import cli
from lite.connectors.connections_file import read_connections
from lite.errors import BackendError, CapabilityError, LiteError
from tests.support.oracles import flow

READING = flow(("it", "database_reader", {"table": "t"}), ("out", "external_output", {}, "it"))


@pytest.fixture
def shop(file, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript("CREATE TABLE t (n int); INSERT INTO t VALUES (7)")
    yield file('[shop]\nurl = "sqlite:///shop.db"', "connections.toml")
    lite.use_connections(None)


def test_values_come_from_the_environment(file, monkeypatch):
    for name, value in {"PASSWORD": "p@ss/w#rd$", "URL": "mysql://ann:x@db/shop", "API": "API.example.com"}.items():
        monkeypatch.setenv(name, value)
    text = """
        network = ["https://${API}:443/"]
        secrets = { token = "${PASSWORD}" }
        a = { url = "postgresql://ann:${PASSWORD}@db/shop", read_only = false }
        b = { url = "${URL}", password = "$${PASSWORD}" }
    """
    (a, b), origins, secrets = read_connections(file(text, "connections.toml"))
    assert (a.url, a.read_only) == ("postgresql://ann:p%40ss%2Fw%23rd%24@db/shop", False)
    assert (b.url, b.read_only, b.settings) == ("mysql://ann:x@db/shop", True, {"password": "${PASSWORD}"})
    assert (origins, secrets) == (["https://api.example.com"], {"token": "p@ss/w#rd$"})
    assert "ann" not in repr([a, b])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a]\nurl = postgresql://u:hunter2@db", r"not valid TOML \(at line 2, column 7\)"),
        ('url = "postgresql://u:hunter2@db"', '"url" stands outside any connection'),
        ('[a]\npassword = "hunter2"', r"\[a\] needs a url"),
        ('[a]\nurl = "hunter2"', "must start with one of: postgresql://"),
        ('[a]\nurl = "oracle://u:hunter2@db"', "must start with one of"),
        *((f'[a]\nurl = "mysql://u:1{mark}hunter2@db/x"', "In a password, write") for mark in "/?#@"),
        ('[a]\nurl = "mysql://u:hunter2"', "is not valid"),
        ('[a]\nurl = "postgresql://u:hunter2%zz@db"', "not one that PostgreSQL accepts"),
        ('[a]\nurl = "mysql://u@db?password=hunter2"', r"cannot have a \?"),
        ('[a]\nurl = "mysql://u:hunter2@${NO_SUCH_HOST}"', "environment variable NO_SUCH_HOST, which is not set"),
        ('[a]\nurl = "mysql://u:hunter2@db"\nreadonly = false', 'no setting "readonly". Did you mean "read_only"'),
        ('[a]\nurl = "mysql://u:hunter2@db"\nread_only = "no"', "must be true or false"),
        ('[a]\nurl = "mysql://db"\npassword = ["hunter2"]', "not valid: Expected .* at `password`"),
        ('[a]\nurl = "sqlite://shop.db"', "must be sqlite:///file"),
        ('[a]\nurl = "sqlite:///a"\nnetwork = []', "Move it above the first table"),
        ('network = ["https://u:hunter2@example.com"]', "Entry 1 of network is not an origin"),
        ('network = ["*"]', "Entry 1 of network is not an origin"),
    ],
)
def test_a_mistake_is_explained_without_a_credential(file, text, message):
    path = file(text, "connections.toml")
    with pytest.raises(LiteError, match=f"connections.toml.*{message}") as caught:
        lite.use_connections(path)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_missing_extra_says_what_to_install(shop, file):
    script = "import sys; sys.modules['pyarrow'] = None; from lite import cli; sys.exit(cli.main(sys.argv[1:]))"
    arguments = ["run", file(json.dumps(READING), "flow.json"), "--connections", shop]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, cwd=shop.parent)
    assert done.returncode == 1
    assert done.stderr.endswith(
        'needs the package pyarrow, which is not installed. Run: pip install "lite-flows[connectors]"\n'
    )


def test_only_a_file_turns_it_on(shop, file, capsys):
    path = file(json.dumps(READING), "flow.json")
    assert cli.main(["run", str(path), "--out", str(shop.parent)]) == 1
    assert "with --connections" in capsys.readouterr().err
    assert cli.main(["run", str(path), "--out", str(shop.parent), "--connections", str(shop)]) == 0
    assert lite.read(shop.with_name("result.parquet")).rows() == [(7,)]
    assert lite.open_flow(path, connections=shop).run().outputs["result"].rows() == [(7,)]
    with pytest.raises(CapabilityError):
        lite.open_flow(path).run()
    lite.use_connections(shop)
    assert lite.open_flow(path).frame("it").rows() == [(7,)]
    with pytest.raises(CapabilityError, match="Kafka"):
        lite.read_kafka(topic_name="clicks")


def test_each_run_reads_anew_and_once(shop):
    code = "import sqlite3\nfirst = pl.read_database(table_name='t')\n"
    code += (
        f"with sqlite3.connect({str(shop.with_name('shop.db'))!r}) as other: other.execute('UPDATE t SET n = n + 1')\n"
    )
    code += "output_df = pl.concat([first, pl.read_database(table_name='t')])"
    opened = lite.open_flow(flow(("it", "code", {"code": code})), connections=shop, trusted=True)
    assert [opened.frame("it").rows() for _ in range(2)] == [[(7,), (7,)], [(8,), (8,)]]


def test_a_frame_outlives_its_connections(shop):
    frame = lite.open_flow(READING, connections=shop).frame("it")
    gc.collect()
    assert frame.rows() == [(7,)]


def test_a_connection_is_named_unless_it_is_the_only_one(shop, connect):
    connect(shop={"url": "sqlite:///shop.db"}, stock={"url": "sqlite:///stock.db"})
    with pytest.raises(BackendError, match="names no connection. Choose one of: shop, stock"):
        lite.read_database(table_name="t")
    with pytest.raises(BackendError, match='no database connection "shops". Did you mean "shop"'):
        lite.read_database("shops", table_name="t")


def test_it_works_inside_an_event_loop_as_in_a_notebook(shop):
    async def cell():
        return lite.read_database(table_name="t").rows()

    lite.use_connections(shop)
    with ThreadPoolExecutor() as thread:  # Playwright may have the main thread's loop.
        assert thread.submit(asyncio.run, cell()).result() == [(7,)]


def test_a_run_makes_any_number_of_reads(shop):
    lite.use_connections(shop)
    with lite.transaction():
        frames = [lite.read_database(query="SELECT ? AS n", values=[n]) for n in range(205)]
    assert frames[-1].rows() == [(204,)]
