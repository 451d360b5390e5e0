"""Seeded damage to each format gives a table or a clear error, and the next read works."""

import gzip
import os
import random
import zipfile

import pytest

import lite
from lite import errors
from tests.support.oracles import columns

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


def test_damage(api, sound, file):
    content, rng = sound.read_bytes(), random.Random(sound.name)
    for number in range(ROUNDS):
        damaged = bytearray(content)
        for _ in range(rng.choice([1, 4, 30])):
            damaged[rng.choice([rng.randrange(len(content)), rng.randrange(-400, 400)])] = rng.randrange(256)
        try:
            api.read(file(bytes(damaged), f"{number}.{sound.name}")).collect()
        except errors.LiteError as error:
            assert sound.name in str(error)
    assert columns(api.read(sound)) == DATA


def test_a_file_that_is_cut_short_is_an_error(api, sound, file):
    content = sound.read_bytes()
    cut = (
        content[: content.rindex(b",", 0, len(content) // 2)]
        if sound.suffix == ".csv"
        else content[: len(content) // 2 + 3]
    )
    with pytest.raises(errors.FileError, match=f"cut.{sound.name}"):
        api.read(file(cut, f"cut.{sound.name}")).collect()
