"""For each choice that the engine can offer, an input that brings it up, on each node that can show it."""

import io
import json
import sqlite3
import tempfile
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import openpyxl
import polars as pl
from deltalake import write_deltalake

from tests.support.stored import zipped

READERS = ("read", "external_data", "cloud_storage_reader", "sftp_reader")
SHEETS = ("manual_input", "flow_input")
RECORD_SOURCES = ("database_reader", "google_analytics_reader", "kafka_source", "rest_api_reader")


@dataclass
class Case:
    """`origin` is the module under lite/ that makes the choices. `answers` has each label, and the setting it changes.

    `data` is a file for the READERS, cells by column for the SHEETS, or records for the RECORD_SOURCES.
    `first` has flows to run beforehand, and files to replace between them.
    The steps `before` and `after` stand around the node, whose id is "it".
    """

    origin: str
    answers: dict[str, str]
    name: str = ""
    data: object = b""
    settings: dict = field(default_factory=dict)
    kinds: tuple[str, ...] = READERS
    first: tuple = ()
    before: tuple = ()
    after: tuple = ()
    press: str = ""


def book(*rows, merge=None, others=(), stray=None):
    workbook = openpyxl.Workbook()
    for sheet in [workbook.active, *map(workbook.create_sheet, others)]:
        for row in rows:
            sheet.append(row)
    if stray:
        workbook.active[stray] = "x"
    if merge:
        workbook.active.merge_cells(merge)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def database(*tables):
    connection = sqlite3.connect(":memory:")
    connection.executescript("".join(f'CREATE TABLE "{name}" AS SELECT 1 AS n;' for name in tables))
    return connection.serialize()


def parquet():
    pl.DataFrame({"n": [1]}).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def delta_files(**configuration):
    with tempfile.TemporaryDirectory() as folder:
        write_deltalake(folder, pl.DataFrame({"n": [1]}).to_arrow(), configuration=configuration)
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def of_cells(answers, **columns):
    text = "".join("\t".join(row) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])
    return [
        Case("formats/inference/ambiguities.py", answers, "a.tsv", text),
        Case("formats/inference/ambiguities.py", answers, data=columns, kinds=SHEETS),
    ]


def of_records(answers, **record):
    return [
        Case("formats/inference/ambiguities.py", answers, "a.json", json.dumps([record])),
        Case("formats/inference/ambiguities.py", answers, data=[record], kinds=RECORD_SOURCES),
    ]


def sql(id, query):
    return id, "sql", {"query": query}


_VERSIONS = {"Read as numbers": "type", "Keep as text": "type"}
_DATES = {"Day first": "date_format", "Month first": "date_format", "Keep as text": "type"}
_TWO_TABLES = [["a", "b"], [1, 2], [], [], ["c", "d"], [3, 4]]
_SEEN = {"files": "other", "columns": [{"name": "old", "type": "Int64"}]}


def _of_values():
    return [
        *of_cells(_DATES, day=["03/04/2026"], n=["1"]),
        *of_cells({"Read as numbers, without %": "unit"}, share=["15%"], n=["1"]),
        *of_cells({"Read as 1.250": "number_format", "Read as 1250": "number_format"}, sum=["1,250"], n=["1"]),
        *of_cells({'Read "${x}" as empty': "null_values"}, m=["1", "2", "3", "4", "${x}"], n=list("12345")),
        *of_cells({"Read as dates": "date_format"}, date=["45000"], n=["1"]),
        *of_records({"Read as Int64": "type"}, n="12"),
        *of_records(_DATES, day="03/04/2026"),
        Case("formats/inference/ambiguities.py", {"Read as exact cents": "type"}, "a.xlsx", book(["sum"], [1234.56 + 2e-12])),
        Case("formats/inference/trailing_zeros.py", _VERSIONS, data={"v": ["1.10", "1.1"]}, kinds=SHEETS),
        Case("formats/inference/trailing_zeros.py", _VERSIONS, "a.csv", b"v,n\n1.10,1\n1.1,2\n", kinds=("read",)),
        Case(
            "formats/inference/ambiguities.py", {"Day first": "date_format"}, kinds=SHEETS,
            settings={"columns": [{"name": "n"}, {"name": "0", "type": "Date"}], "rows": [["1", "03/04/2026"]]},
        ),
    ]  # fmt: skip


def _of_text_files():
    two = {"Read the first table": "skip_footer", "Read the second table": "skip_rows", "It is one table": "skip_rows"}
    return [
        Case("formats/codecs/csv/reader.py", {"Read quotes as plain text": "quote"}, "a.csv", 'a,b\n"Big" box,1\n'),
        Case("formats/codecs/csv/reader.py", {"Leave out the last row": "skip_footer"}, "a.csv", "a,b,c\n1,2,3\n4,5,6\n7\n"),
        Case("formats/rejects.py", {"Send such rows to the rejects": "bad_rows"}, "a.csv", "a\n1\nx\n", {"columns": {"a": {"type": "Int64"}}}),
        Case("formats/codecs/csv/survey.py", two, "a.csv", "a,b\n1,2\n3,4\n\nc,d\n5,6\n"),
        Case("formats/codecs/csv/survey.py", {"The first row is a title": "skip_rows"}, "a.csv", "Title\nx;y\nz;w\nu;v\n"),
        Case("formats/inference/header.py", {"The header is row 1": "skip_rows", "The header is row 2": "skip_rows"}, "a.csv", "Title,,\na,b,c\nx,y,z\n"),
        Case("formats/inference/header.py", {"Start at the first row": "skip_rows"}, "a.csv", "Report\n\na,b\n1,2\n"),
        Case("formats/inference/header.py", {"It is data": "has_header"}, "a.csv", "1.5,2.5\n3.5,4.5\n"),
        Case("formats/inference/totals.py", {"Leave it out": "total_row", "Keep it": "total_row"}, "a.csv", "a,b\nx,1\ny,2\nTotal,9\n"),
        Case("formats/inference/footer.py", {"Keep that row": "skip_footer"}, "a.csv", "a,b\nx,1\ny,2\nz,7\n", {"skip_footer": 1}),
        Case("formats/files/encoding.py", {"Cyrillic": "encoding"}, "a.csv", "a,b\ncafé crème,1\n".encode("cp1252")),
        Case("formats/files/encoding.py", {"Find the encoding": "encoding"}, "a.csv", b"a,b\ncaf\xe9,1\n", {"encoding": "utf8-lossy"}),
        Case("formats/codecs/json/reader.py", {"Try to repair it": "repair"}, "a.json", '[{"a": 1,}]'),
        Case("formats/record_path.py", {"Read a": "record_path"}, "a.json", '{"a": [{"n": 1}], "b": [{"n": 2}]}'),
        Case("formats/record_path.py", {"Read the whole document as one row": "record_path"}, "a.json", '{"data": [{"n": 1}], "page": 1}'),
        Case("formats/record_path.py", {"Read a": "record_path"}, data={"a": [{"n": 1}], "b": [{"n": 2}]}, kinds=("rest_api_reader",)),
        Case("formats/codecs/xml/reader.py", {"Read <b>": "row_element"}, "a.xml", "<r><a><n>1</n></a><a><n>2</n></a><b><m>3</m></b></r>"),
    ]  # fmt: skip


def _of_binary_files():
    return [
        Case("formats/files/detect.py", {"Read it as Parquet": "format"}, "a.csv", parquet()),
        Case("formats/codecs/databases.py", {"${x}": "table"}, "a.sqlite", database("a", "${x}")),
        Case("formats/codecs/excel/sheet.py", {"${x}": "sheet"}, "a.xlsx", book(["a"], [1], others=["${x}"])),
        Case("formats/codecs/excel/reader.py", {"Read A1:B2": "table_number", "It is one table": "range"}, "a.xlsx", book(*_TWO_TABLES)),
        Case("formats/codecs/excel/reader.py", {"Read A1:B": "range"}, "a.xlsx", book(["a", "b"], [1, 2], stray="XFD1000000")),
        Case("formats/codecs/excel/reader.py", {"Repeat the value in each cell": "fill_merged"}, "a.xlsx", book(["a", "b"], ["x", 1], [None, 2], merge="A2:A3")),
    ]  # fmt: skip


def _of_many_files():
    one, nested = "a,b\n1,2\n", "<r>" + "<{0}><n>1</n></{0}>" * 3 + "<{1}><n>1</n></{1}>" * 2 + "</r>"
    elements = {"1.xml": nested.format("a", "b"), "2.xml": nested.format("b", "a")}
    return [
        Case("formats/reading/source.py", {"Skip such files": "bad_files"}, "a.zip", zipped({"1.csv": one, "2.csv": 'a,b\n"x'})),
        Case("formats/reading/source.py", {"Read only *.csv": "pattern", "Read every file": "pattern"}, "a.zip", zipped({"1.csv": one, "about.txt": "Read\nthis\n"})),
        Case("formats/reading/source.py", {"Read <a>": "row_element"}, "a.zip", zipped(elements)),
        Case("formats/reading/file_report.py", {'"c" is "b"': "renamed"}, "a.zip", zipped({"1.csv": one, "2.csv": "a,c\n3,4\n"})),
        Case("formats/reading/file_report.py", {'"new" is "old"': "renamed"}, "a.csv", "new\n1\n", after=(("by", "sort", {"by": [{"column": "old"}]}, "it"),)),
        Case("formats/reading/partitions.py", {"Ignore the folders' names": "partitions"}, "a.zip", zipped({"k=1/a.csv": one, "k=2/a.csv": "a,b\n3,4\n"})),
        Case("nodes/read.py", {"Add the file's name": "source_columns"}, "a.zip", zipped({"1.csv": one, "2.csv": one}), kinds=("read",)),
        Case("formats/reading/schema_drift.py", {"Accept the new columns": "seen"}, "a.csv", "${x}\n1\n", {"seen": _SEEN}, ("read",)),
    ]  # fmt: skip


def _of_tables():
    one, timed = sql("one", "select 1 as n"), sql("one", "select 1 as n, timestamp '2026-01-01' as moment")
    changes, vacuum = {"table": "tracked", "changes": "last_run"}, {"action": "vacuum", "retention_hours": 1}
    kept = zipped(delta_files(**{"delta.deletedFileRetentionDuration": "interval 30 days"}))
    upgrade = {"Upgrade the table's protocol": "upgrade_protocol"}
    only_new = "one", "read", {"path": "log.csv", "cursor": "gone"}

    def appending(table, **settings):
        return {"table": table, "write_mode": "append", **settings}

    def written(table, source=one, **settings):
        return [source, ("it", "write_catalog", appending(table, **settings), "one")]

    def managed(action, table, **settings):
        return [("it", "manage_table", {"action": action, "table": table, **settings})]

    def writing(origin, answers, settings, *first, source=one, name="", data=b""):
        return Case(origin, answers, name, data, settings, ("write_catalog",), first, (source,), press="Run")

    def renamed(kind):
        first = written(f"old_{kind}"), managed("rename", f"old_{kind}", name=f"new_{kind}")
        make = {f'Use "new_{kind}"': "table"}
        if kind == "write_catalog":
            return writing(
                "api/storage/missing_tables.py",
                make | {"Start a new table": "if_gone"},
                appending(f"old_{kind}"),
                *first,
            )
        return Case(
            "api/storage/missing_tables.py", make, settings={"table": f"old_{kind}"}, kinds=(kind,), first=first
        )

    tracked = (written("tracked", track_changes=True),)
    return [
        Case("api/io/files.py", {"Clear null_values": "null_values"}, "t", delta_files(), {"null_values": ["-"]}, ("read", "cloud_storage_reader")),
        Case("formats/reading/dead_files.py", {"Read the table": "path"}, "t", {f"in/{path}": each for path, each in delta_files().items()} | {"a.csv": "n\n1\n"}, kinds=("read", "sftp_reader")),
        Case("api/storage/table_plans.py", {"Start where tracking began": "start"}, "", b"", changes | {"cursor": "c", "start": "now"}, ("read_catalog",), tracked),
        Case("catalog/reading.py", {"Give it a cursor of its own": "cursor"}, "", b"", changes, ("read_catalog",), tracked),
        Case("delta/retention.py", {"Use the table's period": "retention_hours"}, "t.zip", kept, vacuum | {"table": "kept"}, ("manage_table",), (managed("import", "kept", path="t.zip"),)),
        writing("delta/transaction.py", upgrade, appending("theirs"), managed("import", "theirs", path="t.zip"), source=timed, name="t.zip", data=kept),
        Case("delta/transaction.py", upgrade, "t", delta_files(), {"format": "delta", "write_mode": "append"}, ("cloud_storage_writer",), before=(timed,), press="Run"),
        writing("delta/widening.py", {'Widen "n" to Float64': "widen_columns"}, appending("narrow"), written("narrow"), source=sql("one", "select 1.5::double as n")),
        writing("api/storage/table_plans.py", {"Replace its definition": "replace_virtual"}, {"table": "view", "write_mode": "virtual"}, written("view", sql("one", "select 2 as n"), write_mode="virtual")),
        *map(renamed, ("read_catalog", "manage_table", "write_catalog")),
        writing("api/storage/missing_tables.py", {"Load everything again": "if_gone"}, appending("log"), written("log", only_new), managed("rename", "log", name="old_log"), source=only_new, name="log.csv", data="n\n1\n"),
    ]  # fmt: skip


def _of_writing_files():
    one, log = sql("one", "select 1 as n"), {"path": "edited.csv", "cursor": "edited"}
    save = ("save", "write_catalog", {"table": "edited", "write_mode": "append"}, "it")
    labels = "Load only the rows beyond those loaded", "Skip changed files", "Reload changed files in full"
    first = [("it", "read", log), save], {"edited.csv": "n\n2\n"}
    return [
        Case("formats/writing.py", {"Do not append": "append"}, settings={"path": "a.parquet", "append": True}, kinds=("write",), before=(one,)),
        Case("formats/writing.py", {"Write it anyway": "write_mode"}, "a.csv", "n\n1\n", {"write_mode": "create"}, ("write",), before=(one,), press="Run"),
        Case("formats/reading/file_cursor.py", dict.fromkeys(labels, "changed_files"), "edited.csv", "n\n1\n", log, ("read",), first, after=(save,), press="Run"),
    ]  # fmt: skip


def _of_backends():
    rest, kafka = ("rest_api_reader",), ("kafka_source",)
    paged = {"pagination": "cursor", "cursor_path": "after", "record_path": "items"}
    pages = {"Take next as the cursor": "cursor_path", "Read only the first page": "max_pages"}
    return [
        Case("outside/http.py", {"This request only reads: send it again": "resend_post"}, "", lambda _: time.sleep(2), {"method": "POST", "timeout": 1}, rest),
        Case("outside/rest.py", pages, "", {"items": [{"n": 1}], "next": "b"}, paged, rest, press="Run"),
        Case("outside/kafka.py", {"Send such messages to the rejects": "bad_rows"}, data=["plain words"], kinds=kafka),
        Case("api/io/connections.py", {"Do not track offsets": "track_offsets"}, settings={"track_offsets": True, "sync_name": "a"}, kinds=kafka, press="Run"),
    ]  # fmt: skip


def _of_steps():
    sides = sql("left", "select 1 as k"), sql("right", "from (values (1), (1)) t(k)")
    browsers = "cloud_storage_reader", "cloud_storage_writer", "sftp_reader"
    connected = *browsers, "database_reader", "database_writer", "kafka_source"
    return [
        Case("nodes/join_report.py", {"Pair each row only once": "once"}, settings={"on": [{"left": "k", "right": "k"}]}, kinds=("join",), before=sides),
        Case("nodes/outside.py", {"archive": "connection"}, kinds=connected, press="Connections"),
        Case("nodes/outside.py", {"orders": "topic"}, kinds=("kafka_source",), press="Fetch Topics"),
        Case("nodes/outside.py", {"..": "path", "${x}.csv": "path"}, "t", {"${x}.csv": "n\n1\n"}, kinds=browsers, press="Browse"),
        Case("nodes/cloud.py", {"0: WRITE": "version"}, "t", delta_files(), {"format": "delta"}, ("cloud_storage_reader",), press="Versions"),
    ]  # fmt: skip


INVALID_STEPS = [
    Case("flow/settings.py", {'Remove "sheet"': "sheet"}, settings={"sheet": "a"}, kinds=("sql",)),
    Case("flow/settings.py", {'Reset "Columns"': "columns"}, settings={"columns": {"0": {}}}, kinds=SHEETS),
    Case("flow/settings.py", {'Remove item 2 of "Conditions"': "conditions"}, settings={"conditions": [{}, 7]}, kinds=("filter",)),
    Case("flow/settings.py", {"Empty the cell": "rows"}, settings={"columns": [{"name": "a"}], "rows": [[[1]]]}, kinds=SHEETS),
]  # fmt: skip


@cache
def cases():
    groups = _of_values, _of_text_files, _of_binary_files, _of_many_files, _of_tables, _of_writing_files, _of_backends
    return [case for group in (*groups, _of_steps) for case in group()]
