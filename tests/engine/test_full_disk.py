"""A full disk is not reported as a damaged file. Here temporary files are links to /dev/full."""

import gzip
import io
import zipfile
from types import SimpleNamespace
from uuid import uuid4

import pytest

import lite
from lite import errors
from lite.api import session
from lite.runtime import disk

TEXT = b"n,word\n" + b"1,one\n" * 50_000


@pytest.fixture
def fill_disk(monkeypatch):
    folder = session.current_session().engine.database.folder

    def full_file():
        name = uuid4().hex
        for place in (folder, folder / "in"):
            (place / name).symlink_to("/dev/full")
        return SimpleNamespace(hex=name)

    return lambda: monkeypatch.setattr(disk, "uuid4", full_file)


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", content)
    return packed.getvalue()


@pytest.mark.parametrize("bad_files", ["fail", "skip"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv.gz", gzip.compress(TEXT)), ("a.zip", zipped(TEXT)), ("a.csv", TEXT.decode().encode("utf-16"))],
    ids=["gzip", "zip", "utf-16"],
)
def test_a_read_names_the_full_disk_and_skips_no_file_for_it(file, fill_disk, name, content, bad_files):
    file(TEXT, "in/good.csv")
    path = file(content, f"in/{name}")
    fill_disk()
    with pytest.raises(errors.StorageError, match="No space left on device"):
        lite.read(path if name == "a.zip" else path.parent, bad_files=bad_files).collect()


@pytest.mark.parametrize(
    "suffix", ["csv", "csv.gz", "parquet", "arrow", "arrows", "avro", "json", "xlsx", "sqlite", "duckdb"]
)
def test_a_write_names_the_full_disk(tmp_path, fill_disk, suffix):
    frame = lite.sql("select md5(range::varchar) as n from range(20000)").collect()
    fill_disk()
    with pytest.raises(errors.StorageError, match="No space left on device"):
        frame.write(tmp_path / f"out.{suffix}")
    assert not list(tmp_path.iterdir())


def test_duckdb_names_the_full_disk():
    database = session.current_session().engine.database
    (path := database.folder / "in" / uuid4().hex).symlink_to("/dev/full")
    with pytest.raises(errors.StorageError, match="No space left on device"):
        database.execute(f"COPY (FROM range(100000)) TO '{path}' (FORMAT csv, USE_TMP_FILE false)")
