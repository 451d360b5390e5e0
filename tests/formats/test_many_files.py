import datetime as dt
import gzip
import io
import os
import zipfile

import openpyxl
import pytest

from lite import errors
from tests.support.oracles import columns, flow, notices, table


@pytest.fixture
def drop(file, tmp_path):
    """A month's files, each a little different."""
    workbook = openpyxl.Workbook()
    for row in [["sku", "Qty"], ["D", 4.5]]:
        workbook.active.append(row)
    workbook.save(excel := io.BytesIO())
    contents = {
        "01.csv": "sku,Qty\nA,1\n",
        "02.csv.gz": gzip.compress(b"QTY ;sku\n2;B\n"),
        "03.csv": "sku,Quantity\nC,3\n",
        "04.xlsx": excel.getvalue(),
        "05.csv": "sku,Qty\n",
        "old/06.csv": "sku,Qty\nA,1\n",
        "README.md": "# Notes",
        ".DS_Store": b"\0",
        "~$04.xlsx": b"\0",
    }
    for number, (name, content) in enumerate(contents.items()):
        os.utime(file(content, f"drop/{name}"), (0, 1_800_000_000 - abs(number - 2)))
    return tmp_path / "drop"


def test_files_stack_by_name_and_their_differences_are_reported(api, drop):
    frame = api.read(drop)
    assert columns(frame) == {
        "sku": list("ABCDA"),
        "Qty": [1, 2, None, 4.5, 1],
        "Quantity": [None, None, 3, None, None],
    }
    messages = notices(frame)
    assert 'Left out 1 file of another kind: "README.md"' in messages and "old/06.csv (as 01.csv)" in messages
    (mapping,) = (choice for notice in frame.collect().notices for choice in notice.choices)
    assert (mapping.path, mapping.value) == (("renamed", "Quantity"), "Qty")
    assert columns(api.read(drop, renamed={"Quantity": "Qty"})) == {"sku": list("ABCDA"), "Qty": [1, 2, 3, 4.5, 1]}


def test_patterns_and_picking(api, drop):
    def skus(path=drop, **settings):
        return "".join(columns(api.read(path, **settings))["sku"])

    assert [skus(pattern="*.CSV"), skus(pattern="*.csv", recursive=False), skus(format="excel")] == ["ACA", "AC", "D"]
    assert [skus(pick="first"), skus(pick="latest")] == ["A", "C"]
    assert [skus(f"{drop}/0[12]*"), skus(f"{drop}/*/*.csv"), skus(f"{drop}/**/*.csv")] == ["AB", "A", "ACA"]
    with pytest.raises(errors.MissingFileError, match=r"matches \*.json"):
        skus(pattern="*.json")


def test_a_bad_file_fails_is_skipped_or_is_collected(api, drop, file):
    file("sku,Qty\n" + "X,1\n" * 500 + "Y,1,2\n", "drop/07.csv")
    with pytest.raises(errors.FileError, match="07.csv, line 502"):
        api.read(drop).collect()
    skipping = api.read_outputs(drop, bad_files="skip")
    assert columns(skipping.rows)["sku"] == list("ABCDA")
    assert "Skipped a file. 07.csv, line 502" in notices(skipping.rows)
    report = {row["file"]: row for row in table(skipping.files).to_pylist()}
    assert [(row["status"], row["rows"]) for row in report.values()] == [
        *[("read", 1)] * 4,
        ("read", 0),
        ("failed", None),
        ("read", 1),
    ]
    assert report["03.csv"]["differences"] == 'lacks "Qty"; adds "Quantity"'
    assert columns(skipping.rejects)["file"] == []
    assert columns(api.read_outputs(drop, bad_files="collect").rejects)["file"] == ["07.csv"]


def test_a_column_that_is_text_in_one_file_keeps_its_original_text_in_all(api, file, tmp_path):
    file("v,d\n1.50,31/01/2026\n", "in/a.csv")
    file("v,d\n" + "2,03/04/2026\n" * 300 + "007,03/04/2026\n", "in/b.csv")
    file("v,d\n,2026-05-06\n", "in/c.csv")
    rows = api.read(tmp_path / "in").collect().rows()
    assert [rows[0], *rows[-2:]] == [
        ("1.50", dt.date(2026, 1, 31)),
        ("007", dt.date(2026, 4, 3)),
        (None, dt.date(2026, 5, 6)),
    ]
    days = columns(api.read(tmp_path / "in", columns={"d": {"date_format": "%d/%m/%Y"}}))["d"]
    assert [days[0], *days[-2:]] == [dt.date(2026, 1, 31), dt.date(2026, 4, 3), dt.date(2026, 5, 6)]


def test_columns_about_the_file(api, drop):
    wanted = [f"_source_{fact}" for fact in ("file", "name", "size", "modified", "permissions")]
    row = table(api.read(drop, source_columns=wanted)).to_pylist()[-1]
    modified = dt.datetime.fromtimestamp(1_799_999_997, dt.UTC)
    assert [row[name] for name in wanted[:4]] == [str(drop / "old/06.csv"), "06.csv", 12, modified]
    assert row["_source_permissions"] is None or row["_source_permissions"].startswith("-rw")


def test_the_column_of_paths_takes_any_name(api, file):
    paths = [file(f"n\n{n}\n", f"in/{n}.csv") for n in (1, 2)]
    read = api.read(paths[0].parent, path_column="came from")
    assert columns(read) == {"n": [1, 2], "came from": list(map(str, paths))}
    with pytest.raises(errors.DuplicateColumnError, match='"n" already'):
        api.read(paths[0], path_column="n")


def test_a_zip_is_a_folder(api, drop, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "drop.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for each in drop.rglob("*"):
            archive.write(each, each.relative_to(tmp_path))
        archive.writestr("__MACOSX/drop/._01.csv", b"\0")
    assert columns(api.read(path)) == columns(api.read(drop))
    assert columns(api.read(f"{path}/drop/03.csv")) == {"sku": ["C"], "Quantity": [3]}
    assert columns(api.read(f"{path}/*/old/*"))["sku"] == ["A"]


def test_list_files_feeds_read_data(api, drop, tmp_path):
    listing = table(api.list_files(drop, recursive=True, file_types=[".CSV"], include_directories=True))
    assert listing["relative_path"].to_pylist() == ["01.csv", "03.csv", "05.csv", "old", "old/06.csv"]
    last = listing.drop_columns(["last_modified", "created_date"]).to_pylist()[-1]
    assert list(last.values()) == [
        "06.csv",
        str(drop / "old/06.csv"),
        str(drop / "old"),
        "old/06.csv",
        "csv",
        12,
        False,
    ]
    assert len(table(api.list_files(drop, include_hidden=True))) == len(table(api.list_files(drop))) + 2
    assert "first 2 of 6" in notices(api.list_files(drop, max_files=2))
    steps = flow(
        ("list", "list_files", {"path": "${folder}"}),
        ("some", "filter", {"conditions": [{"column": "file_type", "operator": "in", "value": "gz, xlsx"}]}, "list"),
        ("read", "read", {}, "some"),
    )
    assert columns(api.open_flow(steps, files=tmp_path).frame("read", parameters={"folder": "drop"}))["sku"] == [
        "B",
        "D",
    ]


def test_a_renamed_column_stops_the_run_and_is_mapped_once(api, file, tmp_path):
    seen = {"files": "before", "columns": [{"name": "sku", "type": "String"}, {"name": "Amount", "type": "Int64"}]}

    def run(**settings):
        steps = flow(
            ("read", "read", {"path": "data.csv", "seen": seen, **settings}),
            ("pick", "select", {"columns": [{"name": "sku"}, {"name": "Amount"}]}, "read"),
            ("write", "write", {}, "pick"),
        )
        return api.open_flow(steps, files=tmp_path).run()

    file("SKU,Net amount\na,1\n")
    with pytest.raises(errors.ColumnNotFoundError, match='"Amount"') as caught:
        run()
    (offer,) = caught.value.choices
    assert (caught.value.node, offer.node, offer.path, offer.value) == (
        "pick",
        "read",
        ("renamed", "Net amount"),
        "Amount",
    )
    assert not (tmp_path / "output.csv").exists()
    for content in ["SKU,Net amount\na,1\n", "sku,Amount\na,1\n"]:
        file(content)
        run(renamed={"Net amount": "Amount"})
        assert (tmp_path / "output.csv").read_text() == "sku,Amount\na,1\n"
    file("sku,Amount\na,x\n")
    assert '"Amount" is String and was Int64' in run().notices[0].text


PICK = ("select", {"columns": [{"name": "sku"}, {"name": "Amount"}]})


@pytest.mark.parametrize(
    ("steps", "offered"),
    [
        ([PICK], ["Net amount", "note"]),
        ([("formula", {"formulas": [{"name": "x", "formula": "[Amount] + 1"}]})], []),
        ([("sql", {"query": "select *, 1 as Amount from input_1"}), ("sql", {"query": "select sku, note from input_1"}), PICK], []),
    ],
    ids=["chosen", "typed", "dropped by a step"],
)  # fmt: skip
def test_a_flow_that_never_saw_the_old_file_is_offered_a_mapping_too(api, file, tmp_path, steps, offered):
    api.read(file("sku,note,Net amount\na,b,1\n"))
    chain = [(str(index + 1), *step, str(index)) for index, step in enumerate(steps)]
    with pytest.raises(errors.ColumnNotFoundError, match='"Amount"') as caught:
        api.open_flow(flow(("0", "read", {"path": "data.csv"}), *chain), files=tmp_path).run()
    offers = [(choice.node, choice.path, choice.value) for choice in caught.value.choices]
    assert offers == [("0", ("renamed", name), "Amount") for name in offered]
