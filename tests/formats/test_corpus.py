"""Public files by other writers, and files as people really save them. Independent libraries judge each cell."""

import csv
import datetime as dt
import gzip
import json
from decimal import Decimal
from xml.etree import ElementTree

import fastavro
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlrd

from lite import errors
from tests.support.oracles import notices, table
from tools.setup import ROOT


def listed(folder):
    path = ROOT.parent / "shared" / folder / "expected.json"
    return json.loads(path.read_text()) if path.exists() else {"absent": {}}


CORPUS = {name: facts for name, facts in listed("corpus").items() if not name.startswith(("delta/", "flows/"))}
MESSY = listed("messy")


def agrees(ours, theirs):
    """Equal, or our text or number is their value in another format."""
    if isinstance(theirs, dict):
        ours = dict(ours) if isinstance(ours, list) else ours
        return isinstance(ours, dict) and all(agrees(ours.get(key), theirs.get(key)) for key in {*ours, *theirs})
    if isinstance(theirs, list):
        return isinstance(ours, list) and len(ours) == len(theirs) and all(map(agrees, ours, theirs))
    if theirs is None or ours is None:
        return ours in (None, "") and theirs in (None, "")
    if isinstance(theirs, str) and not isinstance(ours, str):
        parse = {dt.date: dt.date.fromisoformat, dt.datetime: dt.datetime.fromisoformat, bool: json.loads}
        return ours == parse.get(type(ours), type(ours))(theirs)
    if isinstance(ours, str) and not isinstance(theirs, str):
        midnight = isinstance(theirs, dt.datetime) and theirs.time() == dt.time()
        whole = isinstance(theirs, float) and theirs.is_integer()
        return ours == str(theirs.date() if midnight else int(theirs) if whole else theirs).lower()
    if type(ours) is dt.date and isinstance(theirs, dt.datetime):
        return dt.datetime.combine(ours, dt.time()) == theirs
    if isinstance(ours, dt.datetime) and isinstance(theirs, dt.datetime):
        return abs(ours - theirs) < dt.timedelta(milliseconds=1)
    return ours == theirs


def csv_rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8") as text:
        return list(csv.reader(text, delimiter="\t" if path.suffix == ".tsv" else ","))[1:]


def excel_rows(path):
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path, data_only=True).worksheets[0]
        rows = list(sheet.iter_rows(min_col=sheet.min_column, values_only=True))
    else:
        book = xlrd.open_workbook(path)
        convert = {
            xlrd.XL_CELL_DATE: lambda days: xlrd.xldate_as_datetime(days, book.datemode),
            xlrd.XL_CELL_BOOLEAN: bool,
        }
        rows = [[convert.get(c.ctype, lambda v: v)(c.value) for c in row] for row in book.sheet_by_index(0).get_rows()]
    rows = [row for row in rows if any(cell not in (None, "") for cell in row)]
    used = [index for index in range(len(rows[0])) if any(row[index] not in (None, "") for row in rows)]
    return [list(row[used[0] : used[-1] + 1]) for row in rows[1:]]


def json_rows(path):
    text = path.read_text()
    return (
        json.loads(text) if path.suffix == ".json" else [json.loads(line) for line in text.splitlines() if line.strip()]
    )


def xml_rows(path):
    def value(element):
        text = (element.text or "").strip()
        return {**element.attrib, "value": text} if element.attrib else text

    root = ElementTree.parse(path).getroot()
    repeated = {child.tag for row in root for child in row if len(row.findall(child.tag)) > 1}
    return [
        row.attrib | {c.tag: list(map(value, row.findall(c.tag))) if c.tag in repeated else value(c) for c in row}
        for row in root
    ]


def avro_rows(path):
    with path.open("rb") as content:
        return list(fastavro.reader(content))


def arrow_table(path):
    if path.suffix == ".parquet":
        return pq.read_table(path, coerce_int96_timestamp_unit="us" if "int96" in path.name else None)
    return (pa.ipc.open_stream if path.suffix == ".arrows" else pa.ipc.open_file)(path).read_all()


@pytest.mark.parametrize("name", CORPUS)
def test_a_public_file_matches_an_independent_reader(api, shared, name):
    path, kind = shared / "corpus" / name, name.split("/")[0]
    ours = table(api.read(path))
    expected = CORPUS[name]["columns"]
    assert [
        own for own, given in zip(ours.column_names, expected, strict=True) if given and not own.startswith(given)
    ] == []
    if kind in ("parquet", "arrow"):
        for own, theirs in zip(ours.columns, arrow_table(path).columns, strict=True):
            # PyArrow wraps the last of Spark's timestamps around, so that one is not compared.
            own, theirs = (column[:5] if "int96" in name else column for column in (own, theirs))
            assert own.equals(theirs.cast(own.type)) or str(own.to_pylist()) == str(theirs.to_pylist())
        return
    theirs = {"csv": csv_rows, "excel": excel_rows, "json": json_rows, "xml": xml_rows, "avro": avro_rows}[kind](path)
    # fastavro leaves nanoseconds as counts.
    for position, field in enumerate(ours.schema):
        if getattr(field.type, "unit", None) == "ns":
            ours = ours.set_column(position, field.name, ours[position].cast(pa.int64()))
    rows = [row if isinstance(theirs[0], dict) else list(row.values()) for row in ours.to_pylist()]
    assert len(rows) == len(theirs) > 0
    assert [(row, other) for row, other in zip(rows, theirs, strict=True) if not agrees(row, other)][:3] == []


def test_the_comparison_detects_different_values():
    assert not any(
        map(agrees, [420, "1", None, 1.5, {"a": 1}, [1], Decimal(1)], ["00421", 2.0, "x", 1.25, {"a": 2}, [1, 1], 2])
    )


@pytest.mark.parametrize("name", MESSY)
def test_a_messy_file_gives_the_expected_table(api, shared, name):
    path, expected = shared / "messy" / name, MESSY[name]
    if "error" in expected:
        with pytest.raises(errors.FileError, match=expected["error"]):
            api.read(path).collect()
        return
    ours = table(api.read(path))
    rows = [[v.isoformat() if isinstance(v, dt.date) else v for v in row.values()] for row in ours.to_pylist()]
    found = {
        "columns": ours.column_names,
        "rows": rows,
        "height": len(rows),
        "last": rows[-1],
        "notice": expected.get("notice"),
    }
    assert {key: found[key] for key in expected} == expected
    assert expected.get("notice", "") in notices(api.read(path))
