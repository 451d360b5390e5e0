"""Seeded damage to each format gives a clear error or the rows that the file really holds, and the next read works.

Where a checksum covers the data, those are the original rows. Elsewhere damage can make another valid file, so our rows
must be those that another reader finds in it.
"""

import csv
import gzip
import io
import json
import os
import random
import sqlite3
import zipfile
from contextlib import closing, suppress
from xml.etree import ElementTree

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

import lite
from lite import errors
from tests.support.oracles import columns, table

DATA = {"id": list(range(300)), "name": [f"name {n}" for n in range(300)], "x": [n / 7 for n in range(300)]}
WRITTEN = ["csv", "xlsx", "parquet", "arrow", "arrows", "ndjson", "json", "avro", "sqlite", "duckdb"]
ROUNDS = int(os.environ.get("LITE_EXAMPLES", "12"))


@pytest.fixture(params=[*WRITTEN, "xml", "yaml", "csv.gz", "zip"])
def sound(request, tmp_path):
    path, rows = tmp_path / f"sound.{request.param}", list(zip(*DATA.values(), strict=True))
    if request.param == "xml":
        path.write_text(
            "<rows>" + "".join(f"<row><id>{i}</id><name>{n}</name><x>{x}</x></row>" for i, n, x in rows) + "</rows>"
        )
    elif request.param == "yaml":
        path.write_text("".join(f"- {{id: {i}, name: {n}, x: {x}}}\n" for i, n, x in rows))
    elif request.param in WRITTEN:
        lite.from_dict(DATA).write(path)
    else:
        lite.from_dict(DATA).write(plain := tmp_path / "plain.csv")
        if request.param == "zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(plain, "plain.csv")
        else:
            path.write_bytes(gzip.compress(plain.read_bytes(), mtime=0))
    return path


def decode(content):
    with suppress(UnicodeError):
        return content.decode()
    return content.decode("cp1252")


def sqlite_records(content):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(content[:18] + b"\1\1" + content[20:])  # in memory there is no write-ahead log
        connection.row_factory = sqlite3.Row
        ((name,),) = connection.execute("select name from sqlite_master")
        return list(map(dict, connection.execute(f'select * from "{name}"')))


def arrow_records(arrow):
    arrow.validate(full=True)
    return arrow.to_pylist()


OTHER_READERS = {
    ".csv": lambda content: list(csv.DictReader(io.StringIO(decode(content), newline=""))),
    ".parquet": lambda content: arrow_records(pq.ParquetFile(io.BytesIO(content)).read()),
    ".arrow": lambda content: arrow_records(pa.ipc.open_file(content).read_all()),
    ".arrows": lambda content: arrow_records(pa.ipc.open_stream(content).read_all()),
    ".ndjson": lambda content: [json.loads(line) for line in decode(content).split("\n") if line],
    ".json": lambda content: json.loads(decode(content)),
    ".avro": lambda content: list(fastavro.reader(io.BytesIO(content))),
    ".sqlite": sqlite_records,
    ".xml": lambda content: [{cell.tag: cell.text for cell in row} for row in ElementTree.fromstring(decode(content))],
    ".yaml": lambda content: yaml.load(decode(content), yaml.BaseLoader),
}


def comparable(records):
    """Without empty cells, and with numbers in one form, since damage may turn a column of numbers into text."""

    def cell(value):
        with suppress(ValueError):
            return repr(float(value))
        return value.strip()

    return [{name: cell(value) for name, value in record.items() if value not in (None, "")} for record in records]


def assert_rows_match(rows, sound, damaged):
    rows, original = comparable(rows), comparable(pa.table(DATA).to_pylist())
    if sound.suffix not in OTHER_READERS:
        assert rows == original
        return
    try:
        expected = OTHER_READERS[sound.suffix](damaged)
    except Exception:
        # The other reader may be stricter about a field that we do not need. A damaged byte then explains one changed row.
        damaged_bytes = sum(old != new for old, new in zip(sound.read_bytes(), damaged, strict=True))
        assert sum(old != new for old, new in zip(original, rows, strict=True)) <= damaged_bytes
    else:
        assert rows == comparable(expected)


def test_a_damaged_file_gives_an_error_or_the_rows_that_it_holds(api, sound, file):
    content, rng = sound.read_bytes(), random.Random(sound.name)
    for number in range(ROUNDS):
        damaged = bytearray(content)
        for _ in range(rng.choice([1, 4, 30])):
            damaged[rng.choice([rng.randrange(len(content)), rng.randrange(-400, 400)])] = rng.randrange(256)
        try:
            rows = table(api.read(file(bytes(damaged), f"{number}.{sound.name}"))).to_pylist()
        except errors.LiteError as error:
            assert sound.name in str(error)
        else:
            assert_rows_match(rows, sound, bytes(damaged))
    assert columns(api.read(sound)) == DATA


def test_the_checksum_of_a_snappy_avro_block_is_verified(api, tmp_path, file):
    lite.from_dict({"name": ["first value"]}).write(path := tmp_path / "sound.avro", compression="snappy")
    assert columns(api.read(path)) == {"name": ["first value"]}
    with pytest.raises(errors.FileError, match="changed.avro is damaged.*checksum"):
        api.read(file(path.read_bytes().replace(b"first", b"wrong"), "changed.avro")).collect()


def test_a_file_that_is_cut_short_is_an_error(api, sound, file):
    content = sound.read_bytes()
    cut = (
        content[: content.rindex(b",", 0, len(content) // 2)]
        if sound.suffix == ".csv"
        else content[: len(content) // 2 + 3]
    )
    with pytest.raises(errors.FileError, match=f"cut.{sound.name}"):
        api.read(file(cut, f"cut.{sound.name}")).collect()
