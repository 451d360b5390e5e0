"""Folders as other tools write them: partition columns in their names, and files that are not live."""

import datetime as dt
import random
import shutil

import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest
from deltalake import write_deltalake

import lite
from lite import errors
from tests.support.oracles import assert_same, columns, flow, notices
from tests.support.remote import evaluate

SALES = pa.table(
    {
        "n": [1, 2, 3, 4],
        "year": [2023, 2024, 2024, None],
        "city": ["São Paulo", "a/b=c: 5%+", "it's", None],
        "day": [dt.date(2024, 1, day) for day in (1, 2, 3, 4)],
    }
)


def partitioned(folder, table=SALES, by=("year", "city", "day"), format="parquet"):
    ds.write_dataset(table, folder, format=format, partitioning=list(by), partitioning_flavor="hive")
    return folder


def parquet(path, **content):
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame(content).write_parquet(path)
    return path


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_partition_columns_are_typed_and_unescaped(api, tmp_path, format):
    folder = partitioned(tmp_path / "t", format=format)
    assert_same(api.read(folder), pl.from_arrow(SALES))
    assert 'Read "year", "city", "day" from the folders' in notices(api.read(folder))
    assert_same(api.read(f"{folder}/**/*.{format}"), pl.from_arrow(SALES))
    assert_same(api.read(api.list_files(folder, recursive=True)), pl.from_arrow(SALES))
    assert_same(api.read(tmp_path / shutil.make_archive(folder, "zip", folder)), pl.from_arrow(SALES))


def test_the_same_folders_give_partition_columns_as_in_polars(api, tmp_path):
    folder = tmp_path / "t"
    path = parquet(folder / "year=2024/month=3/part.parquet", n=[1])
    for source, arguments in [
        (folder, {}),
        (folder, {"hive_partitioning": False}),
        (folder, {"hive_schema": {"year": "String", "month": "Int16"}}),
        (folder / "year=2024", {}),
        (path, {}),
        (path, {"hive_partitioning": True}),
    ]:
        theirs = arguments | {
            k: {n: getattr(pl, t) for n, t in v.items()} for k, v in arguments.items() if "schema" in k
        }
        assert_same(api.scan_parquet(source, **arguments), pl.scan_parquet(source, **theirs))


def test_a_code_in_a_folders_name_stays_exact_until_it_gets_a_type(api, tmp_path):
    for month in ("09", "10"):
        parquet(tmp_path / f"t/month={month}/part.parquet", n=[1])
    assert columns(api.read(tmp_path / "t"))["month"] == ["09", "10"]
    assert columns(api.read(tmp_path / "t", pick="latest"))["month"] in (["09"], ["10"])
    typed = {"renamed": {"month": "m"}, "columns": {"m": {"type": "Int64"}}}
    assert columns(api.read(tmp_path / "t", **typed))["m"] == [9, 10]
    with pytest.raises(errors.DataError, match='"09" in column "month" does not fit Date'):
        api.read(tmp_path / "t", columns={"month": {"type": "Date"}})


def test_a_file_that_holds_the_column_keeps_its_own_values(api, tmp_path):
    parquet(tmp_path / "t/Year=2023/a.parquet", n=[1, 2], year=[2023, 2024])
    parquet(tmp_path / "t/Year=2024/a.parquet", n=[3])
    parquet(tmp_path / "t/Year=2025/a.parquet", n=[4], year=[2025])
    assert columns(api.read(tmp_path / "t").filter(api.col("year") == 2024)) == {"n": [2, 3], "year": [2024, 2024]}
    assert columns(api.read(tmp_path / "t"))["year"] == [2023, 2024, 2024, 2025]


def test_a_filter_skips_the_files_of_other_partitions(api, tmp_path):
    for year in (2023, 2024):
        path = parquet(tmp_path / f"t/year={year}/part.parquet", n=range(year, year + 100))
    path.write_bytes(b"PAR1" + b"\xff" * 40 + path.read_bytes()[44:])
    frame = api.read(tmp_path / "t")
    assert columns(frame.filter(api.col("year") < 2024))["n"] == list(range(2023, 2123))
    assert columns(frame.filter(api.col("year") == 1999)) == {"n": [], "year": []}
    steps = flow(("r", "read", {"path": "t"}), ("q", "sql", {"query": "select n from input_1 where year = 2024"}, "r"))
    with pytest.raises(errors.FileError, match="year=2024/part.parquet is damaged") as caught:
        api.open_flow(steps, files=tmp_path).run()
    assert caught.value.node == "r"


def test_a_type_holds_for_the_files_that_a_filter_skips(api, file, tmp_path):
    file("v\n1.50\n", "t/k=1/a.csv")
    file("v\n" + "2.5\n" * 300 + "pending\n", "t/k=2/a.csv")
    assert columns(api.read(tmp_path / "t").filter(api.col("k") == 1)) == {"v": ["1.50"], "k": [1]}


def test_skipping_files_changes_no_result(api, tmp_path):
    folder, draw = partitioned(tmp_path / "t"), random.Random(1)
    tests = [
        *(f"pl.col('year') {operator} 2024" for operator in ("==", "!=", "<", ">=")),
        *("pl.col('year').is_null()", "pl.col('year') > 2023.5", "pl.col('n') > 2", "pl.col('city') < 'b'"),
        *("pl.col('city').is_in([\"it's\", 'São Paulo'])", "pl.col('day') > pl.date(2024, 1, 2)"),
    ]
    for _ in range(20):
        numbered = draw.choice(["", ".with_row_index()"])
        query = f"frame{numbered}.filter(({draw.choice(tests)}) {draw.choice('&|')} ({draw.choice(tests)}))"
        shutil.copytree(folder, fresh := tmp_path / str(draw.random()))
        assert_same(evaluate(api, query, frame=api.read(fresh)), evaluate(pl, query, frame=pl.from_arrow(SALES)))


def test_no_part_of_a_delta_table_is_stacked(api, tmp_path):
    for n, mode in [(1, "error"), (2, "overwrite")]:
        write_deltalake(tmp_path / "t", pa.table({"n": [n], "year": [2024]}), mode=mode, partition_by=["year"])
    listing = api.list_files(tmp_path / "t", recursive=True, file_types=["parquet"])
    for path in [listing, f"{tmp_path}/t/*/*.parquet", f"{tmp_path}/t/year=2024/*", tmp_path / "t/year=2024"]:
        with pytest.raises(errors.FileError, match="/t is a Delta table") as caught:
            api.read(path)
    (answer,) = caught.value.choices
    assert columns(api.read(answer.value)) == {"n": [2], "year": [2024]}
    assert len(columns(api.read(f"{tmp_path}/t/_delta_log/*.json", format="lines"))["value"]) > 2


def test_a_relative_path_may_start_within_a_delta_table(tmp_path, monkeypatch):
    write_deltalake(tmp_path / "t", pa.table({"n": [1], "year": [2024]}), partition_by=["year"])
    monkeypatch.chdir(tmp_path / "t/year=2024")
    with pytest.raises(errors.FileError, match="is a Delta table"):
        lite.read("*.parquet")


def test_what_spark_has_not_committed_is_left_out(api, file, tmp_path):
    parquet(tmp_path / "t/year=2024/part-0.parquet", n=[1])
    parquet(tmp_path / "t/_temporary/0/_temporary/attempt_1/year=2024/part-1.parquet", n=[2])
    file("", "t/_SUCCESS")
    for path in [tmp_path / "t", f"{tmp_path}/t/**/*", api.list_files(tmp_path / "t", recursive=True)]:
        frame = api.read(path)
        assert columns(frame) == {"n": [1], "year": [2024]}
        assert "Left out 1 file of a job that is still running, or that failed" in notices(frame)
        assert "_SUCCESS" not in notices(frame)


@pytest.mark.parametrize(
    ("marker", "kind"),
    [
        ("metadata/00001-5b3e8c1a-0f6d-4a8e-9c1b-2d7f4e6a9b30.metadata.json", "an Iceberg table"),
        ("metadata/v2.gz.metadata.json", "an Iceberg table"),
        (".hoodie/hoodie.properties", "a Hudi table"),
        ("_spark_metadata/0", "the output of a Spark stream"),
    ],
)
def test_a_table_whose_metadata_we_do_not_read_is_refused(api, file, tmp_path, marker, kind):
    parquet(tmp_path / "lake/t/data/year=2024/old.parquet", n=[1])
    file("{}", f"lake/t/{marker}")
    for path in [tmp_path / "lake", tmp_path / "lake/t", tmp_path / "lake/t/data", f"{tmp_path}/lake/t/data/*/*"]:
        with pytest.raises(errors.FileError, match=f"lake/t is {kind}"):
            api.read(path)


def test_a_folder_named_metadata_makes_no_table(api, file, tmp_path):
    parquet(tmp_path / "t/data/a.parquet", n=[1])
    file("{}", "t/metadata/survey.metadata.json")
    assert columns(api.read(tmp_path / "t", pattern="*.parquet")) == {"n": [1]}


def test_a_linked_folder_is_read_once(tmp_path):
    parquet(tmp_path / "t/year=2024/a.parquet", n=[1])
    parquet(tmp_path / "archive/2023/a.parquet", n=[2])
    for link, target in {"t/year=2023": "archive/2023", "t/latest": "t/year=2024", "archive/2023/back": "t"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    assert columns(lite.read(tmp_path / "t")) == {"n": [2, 1], "year": [2023, 2024]}
