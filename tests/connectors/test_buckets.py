"""Buckets, against moto, and against Azurite where it is installed."""

import base64
import io
import json
import random
import re
from itertools import count
from urllib.parse import unquote

import msgspec
import polars as pl
import pytest
import requests
from deltalake import DeltaTable, write_deltalake
from google.auth import jwt
from obstore.store import S3Store

import lite
from lite.connectors.bucket_settings import AzureSettings, GoogleSettings, S3Settings
from lite.connectors.connection import Connection
from lite.errors import BackendError, FileError, MissingFileError, SettingsError, TimedOutError
from tests.connectors.analytics_stand_in import new_service_account
from tests.connectors.file_servers import azurite
from tests.connectors.relay import relay_to
from tests.connectors.steps import act, check_saves_nothing, rows_of
from tests.support.oracles import flow
from tests.support.web_api import web_api
from tools.servers import free_port

KEYS = {"access_key_id": "MADEUPKEYID", "secret_access_key": "made-up-secret", "region": "us-east-1"}
TWO = lite.from_dict({"id": [1, 2], "name": ["ø", "b"]})
READER = "cloud_storage_reader"
_numbers = count()


class Lake:
    """A new bucket. The product reaches it through `relay`, as the connection `lake`, whose root is its folder `in`."""

    def __init__(self, port, relay, connect):
        self.name, self.endpoint, self.relay = f"bucket{next(_numbers)}", f"http://127.0.0.1:{port}", relay
        self.root, self._connect = f"s3://{self.name}/in", connect
        requests.put(f"{self.endpoint}/{self.name}").raise_for_status()
        self.options = KEYS | {"endpoint": self.endpoint, "allow_http": "true", "conditional_put": "etag"}
        self.store = S3Store(self.name, endpoint=self.endpoint, client_options={"allow_http": True}, **KEYS)
        self.settings = {"url": self.root, "endpoint": f"http://127.0.0.1:{relay.port}", "read_only": False, **KEYS}
        self.connect()

    def connect(self, **settings):
        self._connect(lake=self.settings | settings)

    def put(self, files):
        for name, text in files.items():
            self.store.put(f"in/{name}", text.encode())

    def get(self, name):
        return bytes(self.store.get(f"in/{name}").bytes())

    def names(self):
        return [each["path"] for each in self.store.list().collect()]

    def fetched(self):
        """The files that the product has read since the last call."""
        sent, self.relay.sent = self.relay.sent, bytearray()
        return sorted(unquote(key.decode()) for key in re.findall(rb"GET /bucket\d+/in/(\S+) HTTP", sent))

    def table(self):
        return DeltaTable(f"{self.root}/t", storage_options=self.options)

    def table_rows(self):
        return sorted(pl.from_arrow(self.table().to_pyarrow_table()).rows())

    def write_table(self, columns, **settings):
        write_deltalake(f"{self.root}/t", pl.DataFrame(columns).to_arrow(), storage_options=self.options, **settings)


@pytest.fixture
def lake(moto_port, connect):
    with relay_to(moto_port) as relay:
        yield Lake(moto_port, relay, connect)


def test_files_and_folders_are_read(lake):
    odd = "a b/ø #1 %41+.csv"
    lake.put({"d/1.csv": "n\n1\n", f"d/{odd}": "n\n2\n", "d/_SUCCESS": "", "d2/3.csv": "n\n9\n", "e.txt": "1|é\n2|b\n"})
    for marker in ("d/", "d/empty.csv/"):
        requests.put(f"{lake.endpoint}/{lake.name}/in/{marker}").raise_for_status()

    def numbers(path, **settings):
        return [row["n"] for row in rows_of(READER, {"path": f"{lake.root}/{path}", **settings})]

    assert numbers("d") == numbers("d/") == numbers("d/**/*.csv") == [1, 2]
    assert numbers("d", recursive=False) == [1]
    assert numbers(f"d/{odd}", connection="lake") == [2]
    text = {"format": "csv", "has_header": False, "separator": "|", "encoding": "latin-1"}
    assert rows_of(READER, {"path": f"{lake.root}/e.txt", **text})[0] == {"Column 1": 1, "Column 2": "Ã©"}
    with pytest.raises(MissingFileError):
        numbers("d/absent.csv")
    assert [choice.label for choice in act(READER, {}, "browse").choices] == ["d/", "d2/", "e.txt"]
    assert "there is data" in act(READER, {"path": f"{lake.root}/e.txt"}, "validate").text
    assert "there is nothing" in act(READER, {"path": f"{lake.root}/f"}, "validate").text
    lake.connect(url="s3://absent")
    check_saves_nothing(READER, {"path": "s3://absent/a.csv"}, BackendError, "NoSuchBucket")


def test_files_are_written(lake):
    TWO.write_csv_to_cloud_storage(f"{lake.root}/a.csv", connection_name="lake")
    TWO.write_to_cloud_storage(f"{lake.root}/b.csv", file_format="csv", delimiter=",", encoding="latin-1")
    TWO.write_json_to_cloud_storage(f"{lake.root}/c.json")
    assert (lake.get("a.csv"), lake.get("b.csv")) == ("id;name\n1;ø\n2;b\n".encode(), b"id,name\n1,\xf8\n2,b\n")
    assert json.loads(lake.get("c.json")) == TWO.rows(named=True)
    assert lite.scan_json_from_cloud_storage(f"{lake.root}/c.json").rows() == TWO.rows()
    for compression in ("snappy", "gzip", "brotli", "lz4", "zstd"):
        TWO.write_parquet_to_cloud_storage(f"{lake.root}/d.parquet", compression=compression)
        assert pl.read_parquet(io.BytesIO(lake.get("d.parquet"))).rows() == TWO.rows()
    assert lite.scan_parquet_from_cloud_storage(f"{lake.root}/d.parquet").rows() == TWO.rows()


def test_a_connection_keeps_to_its_root_and_is_read_only(lake, connect):
    lake.store.put("in2/a.csv", b"n\n1\n")
    bucket = f"s3://{lake.name}"
    outside = ["s3://other/in/a.csv", f"gs://{lake.name}/in/a.csv", f"{bucket}/in2/a.csv", f"{bucket}/in/../in2/a.csv"]
    for path in [*outside, f"{bucket}/in/..\\in2/a.csv", f"{bucket}/*.csv"]:
        with pytest.raises(BackendError, match="is not a path within"):
            lite.read_from_cloud_storage(path)
        with pytest.raises(BackendError, match="is not a path within"):
            TWO.write_csv_to_cloud_storage(path)
    del lake.settings["read_only"]
    lake.connect()
    with pytest.raises(BackendError, match="is read-only"):
        TWO.write_csv_to_cloud_storage(f"{lake.root}/a.csv")
    assert not lake.relay.sent
    connect(lake=lake.settings, second=lake.settings | {"url": f"s3://{lake.name}/in2/"})
    assert lite.read_from_cloud_storage(f"s3a://{lake.name}/in2/a.csv").rows() == [(1,)]


def test_a_delta_table_fetches_only_the_files_that_it_needs(lake):
    table = f"{lake.root}/t"
    lake.write_table({"id": [0], "city": ["gone"]}, partition_by=["city"])
    lake.write_table({"id": [1, 2, 3], "city": ["Oslo", "São Paulo/50%", "Bern"]}, mode="overwrite")
    lake.table().create_checkpoint()
    lake.write_table({"id": [4], "city": ["Oslo"]}, mode="append")

    def cities():
        return [unquote(name.split("/")[1]).removeprefix("city=") for name in lake.fetched() if "city=" in name]

    frame = lite.scan_delta(table)
    assert [name[30:] for name in lake.fetched()] == ["001.checkpoint.parquet", "002.json"]
    assert frame.filter(lite.col("city") == "São Paulo/50%").rows() == [(2, "São Paulo/50%")]
    assert cities() == ["São Paulo/50%"]
    assert lite.read_from_cloud_storage(table).filter(lite.col("id") > 3).rows() == [(4, "Oslo")]
    assert cities() == ["Oslo"]
    bern, first = {"column": "city", "value": "Bern"}, {"column": "id", "operator": "less_than", "value": "2"}
    for settings, expected, warns in [
        ({"conditions": [bern]}, ["Bern"], False),
        ({"conditions": [bern | {"value": "Berne"}]}, [], True),
        ({"conditions": [bern | {"operator": "not_equals"}, first]}, ["Oslo"], False),
        ({"conditions": [{"column": "city", "operator": "one_of", "values": ["Bern", "Rome"]}]}, ["Bern"], True),
        ({"mode": "formula", "formula": "[id] = 3"}, ["Bern"], False),
    ]:
        result = lite.open_flow(flow(("it", READER, {"path": table}), ("f", "filter", settings, "it"))).run()
        assert (cities(), bool(result.notices)) == (expected, warns)
    assert lite.scan_delta(table, version=0).rows() == [(0, "gone")]
    assert cities() == ["gone"]
    lite.from_dict({"id": [5], "city": ["Rome"]}).write_delta(table, mode="append")
    assert cities() == []
    lite.from_dict({"id": [3], "city": ["São Paulo/50%"]}).write_delta(table, write_mode="upsert", merge_keys=["id"])
    assert cities() == ["Bern"]
    assert lake.table_rows() == [(1, "Oslo"), (2, "São Paulo/50%"), (3, "São Paulo/50%"), (4, "Oslo"), (5, "Rome")]
    lake.store.delete([name for name in lake.names() if "Oslo" in name])
    check_saves_nothing(READER, {"path": table}, FileError, "could not be fetched.*There is no file")


def test_every_write_mode_and_the_change_feed(lake):
    table = f"{lake.root}/t"

    def write(mode, ids, name, **settings):
        keys = {"merge_keys": ["id"]} if mode in ("upsert", "update", "delete") else {}
        rows = lite.from_dict({"id": ids, "name": [name] * len(ids)})
        rows.write_to_cloud_storage(table, file_format="delta", write_mode=mode, **keys, **settings)

    write("error", [9], "old", partition_by=["name"])
    with pytest.raises(lite.errors.CatalogError, match="exists already"):
        write("error", [9], "again")
    write("overwrite", [1, 2], "a")
    write("append", [3], "a", track_changes=True)
    write("upsert", [3, 4], "b")
    write("update", [1], "c")
    write("delete", [2], "")
    assert lake.table_rows() == sorted(lite.scan_delta(table).rows()) == [(1, "c"), (3, "b"), (4, "b")]
    version = lake.table().version()
    theirs = pl.DataFrame(lake.table().load_cdf(starting_version=version - 2).read_all())
    ours = lite.scan_delta(table, changes_since=version - 3, include_change_preimage=True)
    assert sorted(ours.select("id", "_change_type").rows()) == sorted(theirs.select("id", "_change_type").rows())
    last = ours.select(lite.col("_commit_timestamp").max()).item()
    assert lite.scan_delta(table, changes_since=last).select("id", "_change_type").rows() == [(2, "delete")]
    assert act(READER, {"path": table, "format": "delta"}, "versions").choices[-1].label == "0: WRITE"
    with lite.transaction():
        for id in range(10, 20):
            write("append", [id], "b")
    lake.store.delete([f"in/t/_delta_log/{version:020}.json" for version in range(10)])
    assert len(lake.table_rows()) == lite.scan_delta(table).height == 13


def test_of_two_writers_the_second_is_refused_and_loses_nothing(lake):
    table = f"{lake.root}/t"
    for id in (10, 20):  # The first race is to make the table, and the second to append to it.
        with pytest.raises(BackendError, match="Another writer has made"), lite.transaction():
            TWO.write_delta(table, mode="append")
            TWO.write_catalog_table("never")
            lake.write_table({"id": [id], "name": ["theirs"]}, mode="append")
    with pytest.raises(lite.errors.TableNotFoundError):
        lite.read_catalog_table("never")
    # The answer to this commit is lost, so it is sent twice.
    lake.relay.sent.clear()
    lake.relay.fails = lambda: lake.relay.sent.count(b"if-none-match: *") == 1
    TWO.write_delta(table, mode="append")
    assert lake.relay.sent.count(b"if-none-match: *") == 2
    assert lake.table_rows() == [*TWO.rows(), (10, "theirs"), (20, "theirs")]


def test_a_large_file_goes_in_parts_and_arrives_whole_or_not_at_all(lake):
    text, path = random.Random(1).randbytes(4_500_000).hex(), f"{lake.root}/a.csv"
    lines = [f"x{text[at : at + 1000]}" for at in range(0, len(text), 1000)]
    lite.from_dict({"n": lines}).write_csv_to_cloud_storage(path)
    assert lake.relay.sent.count(b"partNumber=") == 2
    assert [row["n"] for row in rows_of(READER, {"path": path})] == lines
    lake.relay.fail_after(1_000_000)
    check_saves_nothing(READER, {"path": path}, FileError, "connection was lost")
    lake.relay.fail_after(1_000_000, stalls=True)
    check_saves_nothing(READER, {"path": path, "timeout": 0.5}, TimedOutError, "0.5 seconds")
    lake.connect(endpoint=f"http://127.0.0.1:{free_port()}")
    check_saves_nothing(READER, {"path": path}, BackendError, "cannot be reached")


def test_a_refused_login_shows_no_credential(lake, monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "token-of-the-machine")
    # From here on, moto checks keys as AWS does, and it knows none.
    requests.post(f"{lake.endpoint}/moto-api/reset-auth", b"0").raise_for_status()
    try:
        for path in (f"{lake.root}/a.csv", f"{lake.root}/"):
            message = check_saves_nothing(READER, {"path": path}, BackendError, "login was refused")
            assert "MADEUP" not in message and "made-up" not in message
    finally:
        requests.post(f"{lake.endpoint}/moto-api/reset-auth", b"inf").raise_for_status()
    assert b"Credential=MADEUPKEYID" in lake.relay.sent and b"token-of-the-machine" not in lake.relay.sent


@pytest.mark.parametrize("kind", [S3Settings, GoogleSettings, AzureSettings])
def test_a_connection_must_say_how_it_logs_in(kind):
    """Only the settings are made, so no library could look for the machine's credentials."""
    login, connection = kind.LOGINS[-1], Connection("lake", "")
    for given in [
        {},
        dict.fromkeys(login, ""),
        dict.fromkeys(login, "x") | {"anonymous": True},
        dict.fromkeys(login[1:], "x"),
    ]:
        with pytest.raises(SettingsError, match="It needs"):
            msgspec.convert(given | {"account_name": "a"}, kind).arguments(connection)


def test_google_cloud_storage_reads_and_commits_on_condition(lake, connect):
    """moto answers the requests, which are S3's. It checks neither Google's token nor its condition."""
    lake.put({"d/1.csv": "n\n1\n"})
    root = f"gs://{lake.name}/in"
    connect(lake={"url": root, "endpoint": lake.settings["endpoint"], "token": "made-up", "read_only": False})
    assert lite.read_from_cloud_storage(f"{root}/d").rows() == [(1,)]
    TWO.write_delta(f"{root}/t")
    assert lite.scan_delta(f"{root}/t").rows() == lake.table_rows() == TWO.rows()
    assert lake.relay.sent.count(b"x-goog-if-generation-match: 0") == 1
    assert b"authorization: Bearer made-up" in lake.relay.sent
    key, public_key = new_service_account(lake.endpoint)
    connect(lake={"url": root, "endpoint": lake.settings["endpoint"], "service_account_key": key})
    assert lite.read_from_cloud_storage(f"{root}/d").rows() == [(1,)]
    token = re.findall(rb"authorization: Bearer (\S+)", lake.relay.sent)[-1]
    assert jwt.decode(token, public_key)["iss"] == json.loads(key)["client_email"]


def test_azure(connect):
    key = base64.b64encode(b"made-up").decode()
    with azurite("shop", key) as endpoint:
        account = {"url": "az://files/in", "account_name": "shop", "endpoint": endpoint, "read_only": False}
        connect(lake=account | {"account_key": key})
        TWO.write_csv_to_cloud_storage("az://files/in/d/ø #1.csv")
        assert lite.read_from_cloud_storage("abfss://files@shop.dfs.core.windows.net/in/d").rows() == TWO.rows()
        table = "az://files/in/t"
        theirs = {"account_name": "shop", "account_key": key, "endpoint": endpoint, "allow_http": "true"}
        with pytest.raises(BackendError, match="Another writer has made"), lite.transaction():
            TWO.write_delta(table)
            write_deltalake(table, pl.DataFrame({"id": [3], "name": ["c"]}).to_arrow(), storage_options=theirs)
        TWO.write_delta(table, mode="append")
        found = pl.from_arrow(DeltaTable(table, storage_options=theirs).to_pyarrow_table())
        assert sorted(found.rows()) == sorted(lite.scan_delta(table).rows()) == [*TWO.rows(), (3, "c")]
        connect(lake=account | {"account_key": base64.b64encode(b"wrong").decode()})
        check_saves_nothing(READER, {"path": table}, BackendError, "login was refused")


def test_an_error_from_azure_does_not_show_the_signature(connect, monkeypatch):
    monkeypatch.setenv("AZURE_STORAGE_ACCOUNT_KEY", base64.b64encode(b"key of the machine").decode())
    with web_api() as server:
        account = {"account_name": "shop", "endpoint": f"{server.origin}/shop"}
        connect(lake={"url": "az://files", "sas_token": "sv=2024-11-04&sig=made%2Bup%2Fsignature", **account})
        for status in (403, 400, 200):
            server.answers(lambda request, status=status: (status, f"<p>{request.target}", {}))
            path = "abfss://files@shop.dfs.core.windows.net/d/"
            message = check_saves_nothing(
                READER, {"path": path}, BackendError, "refused" if status == 403 else "failed"
            )
            assert server.requests[0].query["sig"] == "made+up/signature"
            assert "signature" not in message
