"""The scenarios that were recorded with Flowfile, and where we depart from them by design."""

import datetime
import hashlib
import json
import re
import time

import polars as pl
import pytest

from lite import errors
from tests.support.delta import delta
from tests.support.oracles import columns, flow, table

TYPES = {"Datetime(us,UTC)": pl.Datetime("us", "UTC")}
MESSAGES = {
    "version_not_found": "no version 9",
    "cast_failed": '"four"|"many"|5.7|3.9',
    "several_source_rows_match": "id",
    "key_column_missing": "nope",
    "merge_keys_required": "needs keys",
    "track_changes_not_allowed": "cannot be tracked",
    "scd2_option_without_scd2": "needs the mode scd2",
    "partition_column_missing": "nope",
    "partition_mismatch": "is partitioned by",
    "table_is_scd2": "keeps SCD2 history",
    "as_of_required": "Give the time",
    "changes_with_pinned_version": "Ask for one of",
    "consumer_required": "Name the cursor",
    "not_a_select": "SELECT",
}
REFUSED = {"error": "by design"}
ASH, BIRCH = [1, "ash"], [2, "birch"]


def version(number):
    return {"version_after": number}


def refused(number):
    return {**REFUSED, **version(number)}


def without_the_unchanged(row):
    return row[:2] != ASH or not row[2].startswith("update")


# By case and step: what is expected in place of the record, or a filter for its rows.
DEPARTURES = {
    "overwrite_and_time_travel": {},
    "append_type_mismatch": {3: refused(1), 4: version(2), 5: version(3), 6: lambda row: row[1] != "elm"},
    "upsert_basic": {3: version(1), 4: version(1)},
    "upsert_new_and_missing_columns": {1: version(1), 3: {"rows": [[*ASH, None], [2, "beech", 5]]}, 4: version(2)},
    "duplicate_source_keys": {4: refused(0), 5: {"rows": [ASH, BIRCH]}, 6: version(1), 7: {"rows": [BIRCH]}},
    "duplicate_target_keys": {
        0: refused(None),
        1: REFUSED,
        2: version(0),
        3: {"rows": [[1, "aspen"]]},
        4: version(1),
        5: {"rows": []},
    },
    "null_keys": {2: version(2), 3: version(3), 4: {"rows": [ASH]}},
    "update_and_delete": {3: version(2), 5: version(3), 6: version(3)},
    "update_missing_table": {0: refused(None), 1: REFUSED},
    "delete_missing_table": {0: refused(None), 1: REFUSED},
    "composite_key_and_merge_types": {
        1: refused(0),
        2: version(0),
        3: version(0),
        4: {"rows": [[*ASH, 1], [1, "Ash", 2]]},
    },
    "option_validation": {},
    "scd2_basic_and_as_of": {},
    "scd2_output_modes_and_names": {},
    "scd2_guards": {9: version(1)},
    "changes_since_version": dict.fromkeys([4, 5, 6], without_the_unchanged),
    "changes_enabled_late_then_overwrite": {2: REFUSED},
    "changes_cursor": {},
    "sql_names": {
        key: {"error": None, "columns": {"id": "Int64", "name": "String"}, "rows": [ASH, BIRCH]} for key in [2, 3]
    },
}


def surrogate_key(*parts):
    return hashlib.sha256("\x1f".join(f"{len(part.encode())}:{part}" for part in parts).encode()).hexdigest()[:32]


def test_surrogate_keys_are_flowfiles(api):
    instant = "2025-01-02T03:04:05.678901+00:00"
    assert surrogate_key("1", instant) == "a91b5505b01dc3206bb66942c05f1dea"
    assert surrogate_key("7", "é", instant) == "db39f5560cd95a4e1684c0f3e2a77ac6"
    row = columns(
        api.from_dict({"a": [7], "b": ["é"], "v": [0]}).write_catalog_table(
            "t", write_mode="scd2", merge_keys=["a", "b"]
        )
    )
    assert row["sk"] == [surrogate_key("7", "é", row["valid_from"][0].isoformat())]


def schema_of(described):
    return {name: TYPES.get(text) or getattr(pl, text) for name, text in described.items()}


class Scenario:
    def __init__(self, api, home, name):
        self.api, self.home, self.name = api, home, name
        self.instants = {}

    def version(self):
        return delta(self.home, self.name).version() if (self.home / "catalog.json").exists() else None

    def value(self, given):
        if found := re.fullmatch(r"sk\((\d+),(@w\d)\)", str(given)):
            return surrogate_key(found[1], self.instants[found[2]].isoformat())
        if found := re.fullmatch(r"(@w\d)(-1us)?", str(given)):
            return self.instants[found[1]] - datetime.timedelta(microseconds=bool(found[2]))
        if found := re.fullmatch(r"@v(\d)(\+1ms)?", str(given)):
            (commit,) = (each for each in delta(self.home, self.name).history() if each["version"] == int(found[1]))
            return datetime.datetime.fromtimestamp(0, datetime.UTC) + datetime.timedelta(
                milliseconds=commit["timestamp"] + bool(found[2])
            )
        return given

    def write(self, step):
        time.sleep(0.003)
        frame = self.api.from_arrow(pl.DataFrame(step["rows"], schema_of(step["columns"]), orient="row"))
        result = frame.write_catalog_table(self.name, write_mode=step["write_mode"], **step["options"])
        if "label" in step:
            opened = step["options"].get("scd2_valid_from_column", "valid_from")
            self.instants[step["label"]] = max(columns(self.api.read_catalog_table(self.name))[opened])
        return table(result)

    def read(self, step):
        options = {key: self.value(given) for key, given in step["options"].items()}
        return table(self.api.read_catalog_table(self.name, **options))

    def sql(self, step):
        return table(self.api.read_catalog_sql(step["query"].format(table=self.name)))

    def run_reader_flow(self, step):
        read, options = self.read(step), step["options"]
        reader = {
            "table": self.name,
            "changes": "last_run",
            "cursor": options["changes_consumer"],
            "start": options.get("changes_start", "now"),
        }
        query = "from input_1" if step["expect"]["run_succeeded"] else "select error('no') as x from input_1"
        opened = self.api.open_flow(
            flow(("r", "read_catalog", reader), ("s", "sql", {"query": query}, "r"), ("o", "external_output", {}, "s"))
        )
        if step["expect"]["run_succeeded"]:
            opened.run()
        else:
            with pytest.raises(errors.DataError):
                opened.run()
        return read

    def check(self, step, expected):
        if expected.get("error"):
            with pytest.raises(errors.LiteError, match=MESSAGES.get(expected["error"])):
                getattr(self, step["op"])(step)
        else:
            got, wanted = pl.from_arrow(getattr(self, step["op"])(step)), expected.get("returned", expected)
            if "rows" in wanted:
                got = got.drop("_commit_timestamp", strict=False)
                assert list(got.schema.items()) == list(schema_of(wanted["columns"]).items())
                rows = [tuple(map(self.value, row)) for row in wanted["rows"]]
                in_order = "returned" in expected and step["options"].get("scd2_output_mode", "input") == "input"
                arranged = list if in_order else lambda rows: sorted(rows, key=lambda row: list(map(str, row)))
                assert arranged(got.rows()) == arranged(rows)
        if "version_after" in expected:
            assert self.version() == expected["version_after"]


@pytest.mark.parametrize("name", DEPARTURES)
def test_scenario(api, home, shared, name):
    recorded = json.loads((shared / "reference" / "flowfile-catalog-cases.json").read_text())["cases"]
    cases = {case["name"]: case["steps"] for case in recorded}
    assert cases.keys() == DEPARTURES.keys()
    scenario = Scenario(api, home, name)
    for number, step in enumerate(cases[name]):
        print("step", number)
        departure, expected = DEPARTURES[name].get(number, {}), step["expect"]
        scenario.check(
            step, expected | ({"rows": list(filter(departure, expected["rows"]))} if callable(departure) else departure)
        )
