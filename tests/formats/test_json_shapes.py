"""Tables that JSON holds in other shapes than a list of objects."""

import json

import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite.errors import FileError
from tests.support.awkward import answered, warnings_of
from tests.support.oracles import columns, flow

RECORDS, ROWS = [{"k": "a", "n": 1}, {"k": "b", "n": 2}], [["a", 1], ["b", 2]]
TABLE, NAMELESS = {"k": ["a", "b"], "n": [1, 2]}, {"Column 1": ["a", "b"], "Column 2": [1, 2]}
KEYED = dict(zip(["p1", "p2"], RECORDS, strict=True))
POINT, LINE = {"type": "Point", "coordinates": [18.1, 59.3]}, {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}
FEATURES = [
    {"type": "Feature", "id": 7, "geometry": LINE, "properties": {"id": "x"}},
    {"type": "Feature", "id": 8, "geometry": POINT, "properties": {"id": "y", "n": 2}},
    {"type": "Feature", "id": 9, "geometry": None, "properties": None},
]
PLACES = {
    "feature.id": [7, 8, 9], "id": ["x", "y", None], "n": [None, 2, None], "longitude": [None, 18.1, None], "latitude": [None, 59.3, None],
    "geometry": [*(json.dumps(each, separators=(",", ":")) for each in (LINE, POINT)), None],
}  # fmt: skip
PROVEN = [
    ([{"page": 1}, RECORDS], TABLE),
    ([RECORDS, {"next": None}, 2], TABLE),
    ({"links": [{"rel": "next"}], "items": RECORDS, "count": 2}, TABLE),
    ({"result": {"fields": [{"id": "k"}, {"id": "n"}], "records": RECORDS}}, TABLE),
    ({"columns": ["k", "n"], "index": [0, 1], "data": ROWS}, TABLE),
    ({"columns": ["k", "n"], "index": ["x", "y"], "data": ROWS}, {"index": ["x", "y"], **TABLE}),
    ({"columnHeaders": [{"name": "k"}, {"name": "n"}], "rows": ROWS}, TABLE),
    ({"dataset": {"id": 5, "column_names": ["k", "n"], "data": ROWS}}, TABLE),
    ({"range": "A1:B3", "values": [["k", "n"], *ROWS]}, TABLE),
    ([["k", "n"], *ROWS], TABLE),
    (ROWS, NAMELESS),
    (TABLE, TABLE),
    ({"zone": "UTC", "hourly": TABLE}, TABLE),
    (KEYED, {"key": ["p1", "p2"], **TABLE}),
    ({"status": "ok", "meta": {"page": 1}, "stock": KEYED}, {"key": ["p1", "p2"], **TABLE}),
    ({"a1": {"key": "a", "tags": [{"t": 1}]}, "a2": {"key": "b", "tags": []}}, {"key_2": ["a1", "a2"], "key": ["a", "b"], "tags": [[{"t": 1}], []]}),
    ({"type": "FeatureCollection", "features": FEATURES}, PLACES),
]  # fmt: skip


def test_a_shape_that_the_file_proves_is_read_without_a_question(api, file):
    for number, (document, expected) in enumerate(PROVEN):
        found = columns(api.read(path := file(json.dumps(document), f"{number}.json")))
        assert (found, list(found), warnings_of(path)) == (expected, list(expected), []), document


def test_lines_may_be_lists_or_features(api, file):
    for lines, expected in (([["k", "n"], *ROWS], TABLE), (FEATURES, PLACES)):
        assert columns(api.read(file("\n".join(map(json.dumps, lines)), f"{len(expected)}.ndjson"))) == expected


@pytest.mark.parametrize(
    ("document", "label", "expected"),
    [
        ([["k", "v"], ["a", "b"]], "The first list is the header", {"k": ["a"], "v": ["b"]}),
        ([["a", "x"], ["b", "y"]], "The first list is data", {"Column 1": ["a", "b"], "Column 2": ["x", "y"]}),
        ([["a"], ["b", 2]], "Read a row for each list", {"Column 1": ["a", "b"], "Column 2": [None, 2]}),
        (dict(zip(["se", "no"], RECORDS, strict=True)), "Read a row for each key", {"key": ["se", "no"], **TABLE}),
        ({"k": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}}, "Read a row for each position", TABLE),
        (
            {"id": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}},
            "Read a row for each position",
            {"id": ["a", "b"], "n": [1, 2]},
        ),
        ([{"page": 1, "data": RECORDS[:1]}, {"page": 2, "data": RECORDS[1:]}], "Read data", TABLE),
        ({"unit": "kg", "prices": ROWS}, "Read prices as rows", NAMELESS),
        ({"ok": True, "by": dict(zip("xy", RECORDS, strict=True))}, "Read by as rows", {"key": ["x", "y"], **TABLE}),
    ],
)
def test_a_doubtful_shape_is_one_click_away(file, document, label, expected):
    assert warnings_of(path := file(json.dumps(document), "a.json"))
    assert columns(answered(lite, path, label)) == expected


def test_a_single_record_stays_one_row(file):
    order = {"id": 1, "billing": {"city": "a"}, "shipping": {"city": "b"}, "route": [[1, 2], [3, 4]]}
    path = file(json.dumps(order), "a.json")
    assert (lite.read(path).height, warnings_of(path)) == (1, [])


def test_a_page_with_null_for_its_records_adds_no_rows(file, tmp_path):
    file(json.dumps([{"page": 1}, RECORDS]), "pages/1.json")
    with pytest.raises(FileError, match="holds no records"):
        lite.read(file(json.dumps([{"page": 2}, None]), "pages/2.json"))
    assert columns(lite.read(tmp_path / "pages")) == TABLE


def test_pages_of_a_folder_stack(file, tmp_path):
    for folder, page in (("a", [{"page": 1}, RECORDS]), ("b", {"columns": ["k", "n"], "data": ROWS}), ("c", KEYED)):
        for number in (1, 2):
            file(json.dumps(page), f"{folder}/{number}.json")
        assert columns(lite.read(tmp_path / folder))["n"] == [1, 2, 1, 2]


def test_a_flow_of_format_1_keeps_its_columns(file, tmp_path):
    file(json.dumps({"features": FEATURES[1:2]}), "a.geojson")
    steps = flow(("a", "read", {"path": "a.geojson"}), ("b", "external_output", {"name": "out"}, "a"), version=1)
    assert lite.open_flow(steps, files=tmp_path).run().outputs["out"].columns == [
        "type",
        "id",
        "geometry",
        "properties",
    ]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 99), st.none() | st.booleans()), min_size=2, max_size=5))
def test_each_shape_of_a_table_gives_its_rows(file, rows):
    by_column = dict(zip("ab", zip(*rows, strict=True), strict=True))
    for document in (rows, [("a", "b"), *rows], {"fields": ["a", "b"], "rows": rows}, by_column):
        assert lite.read(file(json.dumps(document), "a.json")).collect().rows() == rows
