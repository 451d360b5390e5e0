"""JSON, NDJSON and YAML."""

import datetime as dt
import json
from decimal import Decimal

import pytest
from hypothesis import given, strategies as st

from lite import errors
from tests.support.oracles import columns, notices, table

RECORDS = [
    {"z": 1, "a": "007", "at": "2026-03-31T23:30:00+02:00"},
    {"z": 2, "a": "é", "at": None, "late": {"n": [1.5]}},
]
EXPECTED = {
    "z": [1, 2],
    "a": ["007", "é"],
    "at": [dt.datetime(2026, 3, 31, 21, 30, tzinfo=dt.UTC), None],
    "late": [None, {"n": [1.5]}],
}
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16")),
        ("a.json", json.dumps(RECORDS, ensure_ascii=False).encode("cp1252")),
        ("a.json", json.dumps({"page": 1, "data": {"items": RECORDS}})),
        ("a.json", LINES),
        ("a.ndjson", ("\n" + LINES.replace("\n", "\r\n\r\n") + "\r\n").encode("utf-8-sig")),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.jsonl", "".join(json.dumps(record, indent=1) for record in RECORDS)),
        ("download", LINES),
        ("a.yaml", "- {z: 1, a: 007, at: 2026-03-31T23:30:00+02:00}\n- z: 2\n  a: é\n  at:\n  late: {n: [1.5]}\n"),
        ("a.yml", "\n---\n".join(map(json.dumps, RECORDS))),
    ],
    ids=range(11),
)
def test_records_saved_another_way_read_the_same(api, file, name, content):
    read = columns(api.read(file(content, name)))
    assert (read, list(read)) == (EXPECTED, list(EXPECTED))


def test_a_record_path_and_flattening(api, file):
    path = file(
        json.dumps({"a": [{"rows": [{"u": {"id": 1}}]}, {"rows": [{"u": {"id": 2}}, {"u": None}]}], "b": [{}]}),
        "a.json",
    )
    assert "several lists" in notices(api.read(path))
    assert columns(api.read(path, record_path="a.rows", flatten=True)) == {"u.id": [1, 2, None]}
    with pytest.raises(errors.SettingsError, match='no "row" on the path a.row. Did you mean "rows"'):
        api.read(path, record_path="a.row")


def test_a_late_key_or_type_widens_the_whole_column(api, file):
    usual = json.dumps({"n": 1, "mixed": 1, "nested": {"a": 1}, "pad": "x" * 500})
    last = {"n": 0.5, "mixed": {"b": True}, "nested": {"a": "x", "b": [2]}, "late": True}
    frame = api.read(file(f"{usual}\n" * 9000 + json.dumps(last), "a.ndjson")).drop("pad")
    rows = table(frame).to_pylist()
    assert rows[0] == {"n": 1.0, "mixed": "1", "nested": {"a": "1", "b": None}, "late": None}
    assert rows[-1] == last | {"mixed": '{"b": true}'}
    assert '"mixed", "nested.a"' in notices(frame)


def test_no_digit_is_lost(api, file):
    text = '{"id":12345678901234567890123,"money":12345678901234567.89,"f":0.30000000000000004,"n":9007199254740993,"x":NaN}\n'
    rows = api.read(file(text + '{"n":0.5}', "a.ndjson")).collect().rows()
    assert rows[0][:4] == (12345678901234567890123, Decimal("12345678901234567.89"), 0.1 + 0.2, 9007199254740993)
    assert rows[0][4] != rows[0][4]
    assert columns(api.read(file('[{"a":12345678.123456789012}]', "b.json"))) == {
        "a": [Decimal("12345678.123456789012")]
    }


def test_a_declared_schema(api, file):
    declared = {"id": {"type": "Int32", "presence": "required"}, "note": {"type": "String", "presence": "optional"}}
    read = table(api.read(file('[{"id": "1"}, {"id": 2}]', "a.json"), columns=declared))
    assert (read.to_pydict(), str(read.schema.types)) == (
        {"id": [1, 2], "note": [None, None]},
        "[DataType(int32), DataType(string)]",
    )
    with pytest.raises(errors.DataError, match='record 2: column "id" is required'):
        api.read(file('[{"id": 1}, {"x": 1}]', "a.json"), columns=declared).collect()
    with pytest.raises(errors.ColumnNotFoundError, match='a.json: There is no column "id"'):
        api.read(file('[{"x": 1}]', "a.json"), columns=declared)


def test_broken_json_is_repaired_only_on_request(api, file):
    path = file("[\n{'a': 1,},\n{a: 2}", "a.json")
    with pytest.raises(errors.FileError, match="a.json, line 2: it is not valid JSON"):
        api.read(path)
    assert columns(api.read(path, repair=True)) == {"a": [1, 2]}
    assert "repaired" in notices(api.read(path, repair=True))


def test_a_bad_line_fails_or_is_rejected(api, file):
    path = file('{"a":1}\n\n{"a":2,"a":3}\n{"a":4}\n{"a":', "a.ndjson")
    with pytest.raises(errors.FileError, match='line 3: the key "a" appears twice'):
        api.read(path)
    outputs = api.read_outputs(path, bad_rows="reject")
    assert (columns(outputs.rows), columns(outputs.rejects)["line"]) == ({"a": [1, 4]}, [3, 5])
    assert "cut short" in columns(outputs.rejects)["reason"][1]


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.json", "[" * 200_000, "32 levels"),
        ("a.ndjson", '{"a":' + '["]",' * 100_000 + "1" + "]" * 100_000 + "}\n{}", "32 levels"),
        ("a.yaml", "[" * 500, "32 levels"),
        ("a.json", json.dumps([{str(key): 1} for key in range(5001)]), "5,001 columns"),
        (
            "a.yaml",
            "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12)),
            "aliases",
        ),
    ],
    ids=range(5),
)
def test_limits(api, file, name, content, limit):
    with pytest.raises(errors.LimitError, match=limit):
        api.read(file(content, name))


def test_yaml_keeps_what_its_old_rules_would_change(api, file):
    text = "- &base {country: NO, code: 0042, clock: 1:30, quoted: '5', ok: true, tag: !!python/name:os.system x}\n- {<<: *base, ok: ~}\n"
    expected = [("NO", "0042", "1:30", "5", ok, "x") for ok in (True, None)]
    assert api.read(file(text, "a.yaml")).collect().rows() == expected


VALUES = {
    "i": st.integers(-(2**63), 2**63 - 1),
    "f": st.floats(allow_nan=False, allow_infinity=False),
    "t": st.text(st.characters(codec="utf-8")).map(lambda text: f"x{text}"),
    "l": st.lists(st.fixed_dictionaries({"b": st.booleans()}), max_size=2),
}


@pytest.mark.parametrize("name", ["a.json", "a.ndjson"])
@given(
    records=st.lists(
        st.fixed_dictionaries({key: st.none() | value for key, value in VALUES.items()}), min_size=1, max_size=4
    )
)
def test_records_survive_a_round_trip(api, tmp_path, name, records):
    api.from_dicts(records).write(tmp_path / name)
    text = (tmp_path / name).read_text()
    assert (json.loads(text) if name == "a.json" else list(map(json.loads, text.split("\n")[:-1]))) == records
    assert table(api.read(tmp_path / name)).to_pylist() == records
