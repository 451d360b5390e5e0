"""`lite serve --connections`: who may use its backend, and one flow through the page and through `lite run`."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import lite
from lite import cli
from lite.hosting.connected import serving_connected
from tests.support.designer import VIEWPORT, Designer
from tests.support.oracles import flow
from tests.support.web_api import web_api
from tools.setup import DIST


def request(action="read", **settings):
    return json.dumps({"capability": "database", "action": action, "settings": settings, "seconds": 900})


class Client:
    """Asks as the page does, unless it is given other headers."""

    def __init__(self, address, for_browser):
        self.host, self.once = urlsplit(address).netloc, for_browser.partition("#token=")[2]
        self.headers = {"Origin": f"http://{self.host}", "Authorization": f"Bearer {address.partition('#token=')[2]}"}

    def send(self, path, body="", method="POST", **headers):
        connection = HTTPConnection(self.host)
        connection.request(method, path, body, {name: each for name, each in (self.headers | headers).items() if each})
        return connection

    def ask(self, *arguments, **headers):
        with closing(self.send(*arguments, **headers)) as connection:
            response = connection.getresponse()
            return response.status, response.read()


@pytest.fixture
def page_folder(file):
    return file("<title>Lite Flows</title>", "site/index.html").parent


def test_only_its_own_page_with_the_token_is_answered(sqlite, page_folder):
    sqlite.sql("CREATE TABLE t (n int)")
    reading = request(connection="viewer", table="t")
    with serving_connected(page_folder, sqlite.file) as addresses, serving_connected(page_folder, sqlite.file) as other:
        client, port = Client(*addresses), urlsplit(addresses[0]).port
        assert addresses[0].startswith("http://127.0.0.1:")
        assert client.ask("/connectors/ask", reading)[1].endswith(b"PAR1")
        assert (
            client.ask("/connectors/ask", reading, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0]
            == 200
        )
        for token in (None, "Bearer ", "Bearer é", Client(*other).headers["Authorization"], f"Bearer {client.once}"):
            assert client.ask("/connectors/ask", reading, Authorization=token)[0] == 401
        for origin in (None, "null", "https://example.com", Client(*other).headers["Origin"]):
            assert client.ask("/connectors/ask", reading, Origin=origin)[0] == 403
        renamed = {"Host": f"example.com:{port}", "Origin": f"http://example.com:{port}"}
        assert [
            client.ask(path, "", method, **renamed)[0] for path, method in [("/", "GET"), ("/connectors/start", "POST")]
        ] == [403] * 2
        assert [client.ask("/connectors/start", Authorization=f"Bearer {client.once}")[0] for _ in range(2)] == [
            200,
            401,
        ]
        fetching = {
            "capability": "network",
            "action": "fetch",
            "settings": {"url": other[0], "seconds": 9},
            "seconds": 9,
        }
        assert b"connections file does not list" in client.ask("/connectors/ask", json.dumps(fetching))[1]
        assert client.ask("/connectors/ask", "[]")[0] == 400
        assert b"offers no database.close" in client.ask("/connectors/ask", request("close"))[1]
        assert b"is read-only" in client.ask("/connectors/ask", request("upsert", connection="viewer", table="t"))[1]
        assert addresses[0].partition("=")[2].encode() not in client.ask("/config.json", "", "GET")[1]


def test_a_connections_file_in_the_served_folder_is_refused(page_folder, file, capsys):
    assert cli.main(["serve", str(page_folder), "--connections", str(file("", "site/connections.toml"))]) == 1
    assert "is in the folder that is served" in capsys.readouterr().err


def test_hanging_up_ends_the_query(server, page_folder):
    query = "SELECT pg_sleep(600)::text" if server.kind == "postgresql" else "SELECT sleep(600)"
    with serving_connected(page_folder, server.file) as addresses:
        with closing(Client(*addresses).send("/connectors/ask", request(connection="viewer", query=query))):
            while not server.is_sleeping():
                time.sleep(0.02)
        while server.is_sleeping():
            time.sleep(0.02)


def test_rows_that_arrive_in_part_are_not_written(sqlite, page_folder, tmp_path):
    lite.from_dict({"n": [1]}).write_ipc_stream(tmp_path / "rows.arrows")
    body = f"{request('write', connection='shop', table='t')}\n".encode() + (tmp_path / "rows.arrows").read_bytes()
    with serving_connected(page_folder, sqlite.file) as addresses:
        # Without its last eight bytes, a stream is still valid Arrow.
        with closing(Client(*addresses).send("/connectors/ask", body[:-8], **{"Content-Length": len(body)})) as cut:
            cut.sock.shutdown(socket.SHUT_WR)
            assert (cut.sock.recv(1), sqlite.tables()) == (b"", [])
        Client(*addresses).ask("/connectors/ask", body)
    assert sqlite.sql("SELECT * FROM t") == [(1,)]


@pytest.fixture
def api_server():
    with web_api() as server:
        yield server


TOTALS = flow(
    ("orders", "database_reader", {"connection": "viewer", "table": "orders"}),
    (
        "sum",
        "sql",
        {"query": "SELECT code, sum(amount) AS total, max(day) AS last FROM input_1 GROUP BY code"},
        "orders",
    ),
    (
        "save",
        "database_writer",
        {"connection": "shop", "table": "totals", "if_exists": "upsert", "merge_keys": ["code"]},
        "sum",
    ),
)


def test_a_flow_gives_the_same_through_the_page_and_the_command_line(postgresql, browser, file, api_server):
    postgresql.sql(
        "CREATE TABLE orders AS SELECT '00' || n % 3 AS code, (n / 100.0)::numeric(9, 2) AS amount,"
        f" DATE '2026-01-01' + n AS day FROM {postgresql.numbers(2500)}"
    )
    expected = postgresql.sql("SELECT code, sum(amount), max(day) FROM orders GROUP BY 1 ORDER BY 1")
    api_server.answers(lambda _: [{"n": 1}], usual_headers={})  # without CORS
    postgresql.file.write_text(postgresql.file.read_text().replace("[]", f'["{api_server.origin}"]'))
    command = [Path(sys.executable).with_name("lite"), "serve", DIST, "--port", "0", "--connections", postgresql.file]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process,
        browser.new_context(viewport=VIEWPORT) as context,
    ):
        try:
            address = re.search(r"http\S+", printed := process.stdout.readline())[0]
            page, answers = context.new_page(), []
            context.on("response", lambda response: "/connectors/" in response.url and answers.append(response))
            designer = Designer(page, address)
            designer.load(TOTALS)
            designer.node("orders").click()
            expect(designer.preview).to_contain_text("Nothing is fetched until you ask")
            assert ("#" not in page.url, [each.url.rpartition("/")[2] for each in answers]) == (True, ["start"])
            designer.click("Fetch sample")
            assert designer.shows(1000)[0] == ["001", "0.01", "2026-01-02"]
            designer.field("Table").fill("order")
            designer.click("Validate")
            expect(designer.drawer).to_contain_text('The connection "viewer" failed: relation "order" does not exist.')
            designer.field("Table").fill("orders")
            designer.saved()
            seen = [each.body() for each in answers]

            expect(page.locator("html")).to_have_attribute("data-offline", "ready")
            page.reload()
            for _ in range(2):
                designer.run()
                assert postgresql.sql("SELECT * FROM totals ORDER BY 1") == expected
            designer.load(flow(("api", "rest_api_reader", {"url": api_server.origin})))
            designer.run()
            assert (len(api_server.requests), designer.complaints) == (1, [])
        finally:
            process.kill()
        designer.run("lite serve does not answer")
        assert urlsplit(postgresql.url).password.encode() not in b"".join(
            [*seen, (printed + process.stdout.read()).encode()]
        )

    postgresql.sql("DROP TABLE totals")
    assert cli.main(["run", str(file(json.dumps(TOTALS), "totals.json")), "--connections", str(postgresql.file)]) == 0
    assert postgresql.sql("SELECT * FROM totals ORDER BY 1") == expected
