"""The example host of examples/hosts/database, with a real SQLite file."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from playwright.sync_api import expect

from tests.support.embedded import Framed
from tools.setup import DIST, ROOT

ROWS = [(2**62 + 1, "00420", 7.6), (2, "x'); drop table orders; --", None)]


def test_a_user_reads_a_table_and_writes_another(browser, tmp_path):
    def query(sql):
        with closing(sqlite3.connect(tmp_path / "shop.sqlite")) as database, database:
            return database.execute(sql).fetchall()

    query("create table orders (id integer, code text, total real)")
    query(f"insert into orders values ({ROWS[0][0]}, '00420', 7.6), (2, 'x''); drop table orders; --', null)")
    command = [sys.executable, ROOT / "examples/hosts/database/server.py", tmp_path / "shop.sqlite", DIST]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        with browser.new_context(viewport={"width": 1440, "height": 900}, service_workers="block") as context:
            page = context.new_page()
            page.goto(server.stdout.readline().split()[-1])
            designer = Framed(page)
            designer.add("Read from Database")
            expect(designer.page.get_by_role("button", name="Kafka Source")).to_be_disabled()
            designer.click("Connections")
            designer.click("shop")
            designer.field("Table").fill("order")
            designer.click("Validate")
            expect(designer.drawer).to_contain_text("no such table")
            designer.field("Table").fill("orders")
            designer.click("Fetch sample")
            assert designer.shows(2)[0] == [str(2**62 + 1), "00420", "7.6"]

            designer.add("Write to Database")
            designer.field("Table").fill('a "copy"')
            designer.run()
            expect(designer.report).to_contain_text("Sent 2 rows")
            assert query('select * from "a ""copy"""') == ROWS
            designer.field("If the table exists").select_option("fail")
            designer.run("already exists")
            expect(designer.node("2")).to_contain_text("already exists")
            query("delete from orders where id > 2")
            designer.field("If the table exists").select_option("replace")
            designer.run()
            assert query('select * from "a ""copy"""') == ROWS[1:]
    finally:
        server.kill()
        server.communicate()
