"""Write data adds to a text file on request, and replaces no file that it was told to keep."""

import gzip

import pytest

from lite import errors
from tests.nodes.test_flowfile_import import FULL, cells
from tests.support.oracles import columns, flow

ROWS = {"id": [2], "city": ["Århus"]}
BOTH = {"id": [1, 2], "city": ["Zürich", "Århus"]}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {}),
        ("a.tsv.gz", {}),
        ("a.ndjson", {}),
        ("a.csv", {"encoding": "utf-8-sig"}),
        ("a.csv", {"encoding": "utf-16"}),
    ],
)
def test_rows_are_added_with_no_second_header(api, tmp_path, name, options):
    for data in ({"id": [1], "city": ["Zürich"]}, ROWS):
        api.from_dict(data).write(tmp_path / name, append=True, **options)
    api.from_dict(BOTH).write(whole := tmp_path / f"whole.{name}", **options)
    unpacked = gzip.decompress if name.endswith(".gz") else bytes
    assert unpacked((tmp_path / name).read_bytes()) == unpacked(whole.read_bytes())


@pytest.mark.parametrize("old", ["city,id\nZürich,1", '\ufeff"city","id"\r\n"Zürich",1\r\n'])
def test_rows_follow_the_columns_of_another_programs_file(api, file, old):
    api.from_dict(ROWS).write(path := file(old), append=True)
    assert columns(api.read(path)) == BOTH


@pytest.mark.parametrize(
    ("old", "cause"),
    [(b"id,town\n", "has the columns"), (b"id;city\n", "has the columns"), (b"id,city\n1,\xfc\n", "not utf-8")],
)
def test_rows_that_do_not_fit_the_file_are_refused(api, file, old, cause):
    with pytest.raises(errors.LiteError, match=cause):
        api.from_dict(ROWS).write(path := file(old), append=True)
    assert path.read_bytes() == old


def flowfile_write(name, mode):
    kind, settings = cells(id=["Int64", 2], city=["String", "Århus"])
    output = {"output_settings": {"name": name, "file_type": name.rpartition(".")[2], "write_mode": mode}}
    nodes = [
        {"id": 1, "type": kind, "setting_input": settings},
        {"id": 2, "type": "output", "input_ids": [1], "setting_input": output},
    ]
    return {"flowfile_version": FULL, "flowfile_settings": {}, "nodes": nodes}


def test_a_flowfile_append_appends(api, file, tmp_path):
    path = file("id,city\n1,Zürich\n", "out.csv")
    api.open_flow(flowfile_write("out.csv", "append"), files=tmp_path).run()
    assert columns(api.read(path)) == BOTH


@pytest.mark.parametrize(
    ("name", "mode", "cause"), [("out.parquet", "append", "cannot be added"), ("out.csv", "new file", "exists already")]
)
def test_a_flowfile_write_that_keeps_the_file_never_replaces_it(api, file, tmp_path, name, mode, cause):
    path = file("old", name)
    with pytest.raises(errors.LiteError, match=cause):
        api.open_flow(flowfile_write(name, mode), files=tmp_path).run()
    assert path.read_text() == "old"


def test_a_saved_step_still_ignores_a_workbooks_mode_for_a_csv_file(api, file, tmp_path):
    path = file("old", "out.csv")
    steps = flow(("in", "external_data", {}), ("out", "write", {"path": "out.csv", "write_mode": "create"}, "in"))
    with pytest.raises(errors.FileError, match="exists already"):
        api.open_flow(steps, files=tmp_path).run(inputs={"input": ROWS})
    api.open_flow(steps | {"version": 1}, files=tmp_path).run(inputs={"input": ROWS})
    assert columns(api.read(path)) == ROWS
