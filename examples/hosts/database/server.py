"""A host that lends Lite Flows a SQLite database: python3 server.py DATABASE SITE [PORT]"""

import json
import sqlite3
import sys
from contextlib import closing
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Request = dict[str, Any]
TYPES = {"UInt64": "TEXT", "UInt": "INTEGER", "Int": "INTEGER", "Boolean": "INTEGER", "Float": "REAL"}
TYPES |= dict.fromkeys(["Null", "Decimal", "String", "Date", "Time", "Duration"], "TEXT")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read(path: Path, request: Request) -> bytes:
    """The result as a SQLite file of its own, in which every value stays exact."""
    query = request["query"].rstrip("; \n") or f"SELECT * FROM source.{quoted(request['table'])}"
    with closing(sqlite3.connect(":memory:", uri=True)) as database:
        database.execute("ATTACH ? AS source", [f"{path.as_uri()}?mode=ro"])
        limited = f"CREATE TABLE answer AS SELECT * FROM ({query}\n) LIMIT ?"
        database.execute(limited, [*request["values"], request.get("limit", -1)])
        return database.serialize()


def definition(column: dict[str, str]) -> str:
    for start, affinity in TYPES.items():
        if column["type"].startswith(start):
            return f"{quoted(column['name'])} {affinity}"
    raise ValueError(f"This example does not store {column['type']}, the type of {column['name']}")


def write(path: Path, request: Request) -> bytes:
    table, names = quoted(request["table"]), [column["name"] for column in request["columns"]]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("BEGIN")
        if request["if_exists"] == "replace":
            database.execute(f"DROP TABLE IF EXISTS {table}")
        unless = "IF NOT EXISTS" if request["if_exists"] == "append" else ""
        database.execute(f"CREATE TABLE {unless} {table} ({', '.join(map(definition, request['columns']))})")
        insert = f"INSERT INTO {table} ({', '.join(map(quoted, names))}) VALUES ({', '.join('?' * len(names))})"
        database.executemany(insert, ([row[name] for name in names] for row in request["rows"]))
    return b""


def server_for(database: Path, site: Path, port: int = 0) -> ThreadingHTTPServer:
    # What a connection's name stands for is known here alone.
    connections = {"": database.resolve(), database.stem: database.resolve()}

    def answer(request: Request) -> bytes:
        if request["action"] == "connections":
            return json.dumps([database.stem]).encode()
        if request["connection"] not in connections or request["schema"] not in ("", "main"):
            raise ValueError(f"There is only the connection {database.stem}, with the schema main")
        path = connections[request["connection"]]
        if request["action"] == "validate":
            return read(path, request | {"limit": 0}) if "query" in request else b""
        return (write if request["action"] == "write" else read)(path, request)

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            self.directory = str(site if path.startswith("/lite/") else Path(__file__).parent)
            return super().translate_path(path.removeprefix("/lite"))

        def do_POST(self) -> None:
            # A real site checks here who is signed in, and what they may do.
            if self.headers["Origin"] != f"http://127.0.0.1:{server.server_port}":
                return self.send_error(403)
            try:
                status, body = 200, answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            except (sqlite3.Error, ValueError) as error:
                status, body = 400, f"{error}.".encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    return server


if __name__ == "__main__":
    if len(sys.argv) < 3 or not Path(sys.argv[1]).is_file():
        sys.exit(__doc__)
    with server_for(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:4])) as running:
        print(f"Open http://127.0.0.1:{running.server_port}/", flush=True)
        running.serve_forever()
