"""Files that a library would read as other values than they hold."""

import io
import sqlite3
import struct
from decimal import Decimal

import fastavro
import pyarrow as pa
import pytest

from lite import errors
from tests.support.oracles import columns


@pytest.mark.parametrize("missing", [1, 8, 4096])
def test_a_sqlite_file_that_lacks_its_end_is_refused(api, file, missing):
    connection = sqlite3.connect(":memory:")
    connection.executescript("CREATE TABLE data (amount REAL); INSERT INTO data VALUES (2966.37), (1.5)")
    content = connection.serialize()
    assert columns(api.read(file(content, "whole.sqlite"))) == {"amount": [2966.37, 1.5]}
    cut = file(content[:-missing], "cut.sqlite")
    for action in (api.read, api.from_dict({"amount": [1.0]}).write):
        with pytest.raises(errors.FileError, match="cut short"):
            action(cut)


def big_endian_schema():
    """A message with the schema `n: int32`, laid out by hand, since PyArrow writes only its own byte order."""
    pieces = [
        struct.pack("<I", 16),
        struct.pack("<5H2x", 10, 12, 8, 10, 4) + struct.pack("<iIHBx", 12, 16, 4, 1),  # Message
        struct.pack("<4H", 8, 12, 8, 4) + struct.pack("<iIH2x", 8, 8, 1),  # Schema, with the endianness Big
        struct.pack("<II", 1, 16),  # its fields
        struct.pack("<6H", 12, 16, 4, 12, 13, 8) + struct.pack("<iIIBB2x", 12, 12, 24, 1, 2),  # Field
        struct.pack("<I4s", 1, b"n"),
        struct.pack("<4H", 8, 12, 4, 8) + struct.pack("<iiB3x", 8, 32, 1),  # Int
    ]
    message = b"".join(pieces)
    message += bytes(-len(message) % 8)
    return b"\xff" * 4 + struct.pack("<I", len(message)) + message


def test_big_endian_arrow_is_refused(api, file):
    swapped = pa.record_batch({"n": pa.array([-129], pa.int32())})
    stream = big_endian_schema() + swapped.serialize().to_pybytes() + b"\xff" * 4 + bytes(4)
    assert pa.ipc.open_stream(stream).read_all().to_pydict() == {"n": [2147483647]}
    with pytest.raises(errors.UnsupportedError, match="big.arrows: Big-endian"):
        api.read(file(stream, "big.arrows")).collect()


def avro(fields, records, **options):
    described = {"type": "record", "name": "Row", "fields": [{"name": n, "type": t} for n, t in fields.items()]}
    fastavro.writer(content := io.BytesIO(), described, records, **options)
    return content.getvalue()


def test_avro_types_of_one_name_in_two_namespaces_stay_apart(api, file):
    def record(namespace, kind):
        return {"type": "record", "name": "V", "namespace": namespace, "fields": [{"name": "v", "type": kind}]}

    cents = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    fields = {"a": record("x", cents), "b": record("y", "int"), "c": "x.V", "d": ["null", "y.V"]}
    row = {"a": {"v": Decimal("1.25")}, "b": {"v": 2}, "c": {"v": Decimal("3.75")}, "d": {"v": 4}}
    assert api.read(file(avro(fields, [row]), "v.avro")).collect().rows(named=True) == [row]


def test_a_damaged_length_in_an_avro_file_is_not_reported_as_out_of_memory(api, file):
    with pytest.raises(errors.FileError, match="damaged"):
        api.read(file(b"Obj\x01\x02" + b"\xfe" * 7 + b"\x01", "long.avro"))
