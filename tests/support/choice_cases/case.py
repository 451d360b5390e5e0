"""What a case is, and helpers that make its input."""

import io
import json
import sqlite3
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
import polars as pl
from deltalake import write_deltalake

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
