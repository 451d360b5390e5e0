"""Under a cursor, each row of a folder is appended once."""

import gzip
import hashlib
import io
import json
import random

import openpyxl
import polars as pl
import pytest

import lite
from lite import errors
from tests.support.oracles import columns, flow


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def lines(values, end="\n"):
    return end.join(["n", *map(str, values)]) + end


def parquet(values):
    pl.DataFrame({"n": values}).write_parquet(content := io.BytesIO())
    return content.getvalue()


CONTENTS = {
    "a.csv": lines,
    "no last line end.csv": lambda values: lines(values, "\r\n").strip(),
    "utf-16.csv": lambda values: lines(values).encode("utf-16"),
    "a.csv.gz": lambda values: gzip.compress(lines(values).encode()),
    "with a total.csv": lambda values: "".join(f"{k},{n}\n" for k, n in [("k", "n"), *(("x", n) for n in values), ("Total", sum(values))]),
    "a.ndjson": lambda values: "".join(f'{{"n": {n}}}\n' for n in values),
    "a.json": lambda values: json.dumps([{"n": n} for n in values]),
    "a.xlsx": lambda values: workbook(["n"], *([n] for n in values)),
    "a.parquet": parquet,
}  # fmt: skip


@pytest.fixture
def load(api, file, tmp_path):
    """Puts files in the folder, runs the flow, and gives the table's column."""

    def load(files, write=None, **settings):
        for name, content in files.items():
            api.list_files(file(content, f"in/{name}").parent)
        steps = flow(
            ("read", "read", {"path": "in", "cursor": "inbox", **settings}),
            ("write", "write_catalog", {"table": "t", **(write or {"write_mode": "append"})}, "read"),
        )
        load.messages = " ".join(notice.text for notice in api.open_flow(steps, files=tmp_path).run().notices)
        return columns(api.read_catalog_table("t"))["n"]

    return load


@pytest.mark.parametrize("name", CONTENTS)
def test_only_the_added_rows_of_a_file_are_loaded(load, name):
    for values in ([1, 2], [1, 2, 3], [1, 2, 3, 3]):
        assert load({name: CONTENTS[name](values)}) == values
    assert f'Loaded only the rows that were added to "{name}"' in load.messages
    with pytest.raises(errors.FileError, match="was loaded before and changed"):
        load({name: CONTENTS[name]([1, 9, 3, 3, 4])})


@pytest.mark.parametrize(
    ("answer", "rows"), [("added", [1, 2, 3]), ("skip", [1, 2]), ("reload", [1, 2, 1, 7, 3])], ids=str
)
def test_another_change_stops_an_append_until_it_is_answered(api, load, answer, rows):
    load({"a.csv": lines([1, 2])})
    with pytest.raises(errors.FileError, match="a.csv was loaded before and changed, so appending it to t") as caught:
        load({"a.csv": lines([1, 7, 3])})
    assert caught.value.node == "read" and columns(api.read_catalog_table("t")) == {"n": [1, 2]}
    (choice,) = (each for each in caught.value.choices if each.value == answer)
    assert load({}, **{choice.path[0]: choice.value}) == rows and '"a.csv"' in load.messages
    assert load({"a.csv": lines([1, 7, 3, 4])}) == [*rows, 4]


def test_a_last_row_that_became_longer_is_a_change(load):
    load({"a.csv": "n\n1\n2"})
    with pytest.raises(errors.FileError, match="changed"):
        load({"a.csv": "n\n1\n23\n4\n"})


def test_a_restarted_file_is_not_skipped_by_its_old_row_count(load):
    load({"a.csv": lines([1, 2, 3])})
    with pytest.raises(errors.FileError, match="changed") as caught:
        load({"a.csv": lines([4])}, changed_files="added")
    assert [choice.value for choice in caught.value.choices] == ["skip", "reload"]


def test_an_upsert_loads_a_changed_file_in_full(load):
    upsert = {"write_mode": "upsert", "merge_keys": ["k"]}
    load({"a.csv": "k,n\na,1\nb,2\n"}, upsert)
    assert sorted(load({"a.csv": "k,n\na,5\nb,2\n"}, upsert)) == [2, 5]


def test_the_added_rows_have_the_types_of_the_whole_file(load):
    before = ["1.5"] * 300 + ["pending"]
    load({"a.csv": lines(before)})
    assert load({"a.csv": lines([*before, "1.50"])})[-2:] == ["pending", "1.50"]


def test_a_workbook_may_widen_a_column_as_it_grows(api, load):
    load({"a.xlsx": workbook(["n"], [1], [2])}, columns={"n": {"type": "Float64"}})
    load({"a.xlsx": workbook(["n"], [1], [2], [2.5])}, columns={"n": {"type": "Float64"}})
    assert columns(api.read_catalog_table("t")) == {"n": [1, 2, 2.5]}


def test_a_format_1_cursor_knows_its_files_and_what_was_added(file, home, tmp_path):
    files = {"same.csv": "n\n1\n", "grown.csv": "n\n2\n", "unended.csv": "n\r\n3", "edited.csv": "n\n4\n"}
    digests = {name: hashlib.sha1(text.encode()).hexdigest() for name, text in files.items()}
    index = {"format": "lite-catalog", "version": 1, "file_cursors": {"inbox": digests}}
    (home / "catalog.json").write_text(json.dumps(index))
    for name, text in (
        files | {"grown.csv": "n\n2\n5\n", "unended.csv": "n\r\n3\r\n6", "edited.csv": "n\n7\n"}
    ).items():
        file(text, f"in/{name}")

    def append(**settings):
        with lite.transaction():
            lite.read(tmp_path / "in", cursor="inbox", **settings).collect().write_catalog_table(
                "t", write_mode="append"
            )
        return columns(lite.read_catalog_table("t"))["n"]

    with pytest.raises(errors.FileError, match='edited.csv was loaded.*changed_files: "skip" or "reload"'):
        append()
    assert append(changed_files="skip") == append() == [5, 6]


@pytest.mark.parametrize(
    "append",
    [lambda frame, path: frame.write(path / "t.sqlite"), lambda frame, path: frame.write_delta(path / "t", write_mode="append")],
    ids=["sqlite", "delta"],
)  # fmt: skip
def test_a_renamed_file_stops_any_kind_of_append(file, tmp_path, append):
    def run():
        with lite.transaction():
            append(lite.read(tmp_path / "in", cursor="inbox"), tmp_path)

    path = file("n\n1\n", "in/a.csv")
    run()
    path.rename(path.with_name("b.csv"))
    with pytest.raises(errors.FileError, match="b.csv was loaded before and is a.csv under another name"):
        run()


def test_a_listed_file_is_known_when_another_of_its_name_arrives(file):
    paths = []
    for n in (1, 2):
        paths.append(file(lines([n]), f"{n}/a.csv"))
        with lite.transaction():
            assert columns(lite.read(paths, cursor="inbox")) == {"n": [n]}


@pytest.mark.parametrize("seed", range(5))
def test_a_file_read_as_it_grows_gives_each_row_and_each_reject_once(file, seed):
    draw, text, rows, rejects = random.Random(seed), "n,note\n0,first\n", [], []
    settings = {"bad_rows": "reject", "columns": {"n": {"type": "Int64"}}, "skip_rows": 0}
    for turn in range(6):
        kinds = ["{},a\n"] * 4 + ['{},"b\nc"\n', "{},too,wide\n", "x{},d\n", ",\n", "\n"]
        text += "".join(draw.choice(kinds).format(10 * turn + index) for index in range(draw.randrange(5)))
        with lite.transaction():
            outputs = lite.read_outputs(path := file(text), cursor="c", **settings)
            rows += outputs.rows.collect().rows()
            rejects += outputs.rejects.collect().rows()
    whole = lite.read_outputs(path, **settings)
    assert (rows, rejects) == (whole.rows.collect().rows(), whole.rejects.collect().rows())
