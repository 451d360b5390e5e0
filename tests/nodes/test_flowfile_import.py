"""Each of Flowfile's nodes, in both of its dialects. Full's answers are those that Flowfile 0.23.3 gives."""

import datetime as dt
import json

import openpyxl
import pytest

from lite import errors
from tests.support.oracles import columns

FULL, LITE = "0.23.3", "1.0.0"
DAY = dt.date(2024, 1, 31)


def cells(**typed):
    described = [{"name": name, "data_type": kind} for name, (kind, *_) in typed.items()]
    return "manual_input", {"raw_data_format": {"columns": described, "data": [each[1:] for each in typed.values()]}}


ROWS = cells(id=["Int64", 1, 2, 3], g=["String", "a", "b", "a"], n=["Float64", 2.5, None, 7.0])
OTHER = cells(id=["Int64", 1, 9], g=["String", "A", "z"], v=["Int64", 10, 90])
MIXED = cells(
    id=["Int64", 1, 2, 17],
    ok=["Boolean", True, False, None],
    at=["Datetime", "2024-01-31 00:00:00", "2024-01-31 13:00:00", None],
    s=["String", "9", "100", "x"],
    day=["String", "31/01/2024", "2024-01-31", None],
    nothing=["String", None, None, None],
)


def saved(version, kind, settings, *sources, handle=0, parameters=(), **rest):
    """Node 9 has the settings. Node 10 hands on one of its outputs."""
    ids = list(range(1, len(sources) + 1))
    sides = {"input_ids": [1], "right_input_id": 2} if kind.endswith(("join", "match")) else {"input_ids": ids}
    nodes = [{"id": at, "type": each[0], "setting_input": each[1]} for at, each in zip(ids, sources, strict=True)]
    leaving = {"outputs": [10], "output_handles": [f"output-{handle}"]}
    nodes.append({"id": 9, "type": kind, "setting_input": settings} | sides | leaving)
    nodes.append({"id": 10, "type": "external_output", "input_ids": [9], "setting_input": {}})
    return {"flowfile_version": version, "flowfile_settings": {"parameters": list(parameters)}, "nodes": nodes} | rest


def step(kind, key, *sources, version=FULL, beside=(), **given):
    return saved(version, kind, {key: given, **dict(beside)} if key else given, *(sources or [ROWS]))


def where(field, operator, value, value2=None):
    basic = {"field": field, "operator": operator, "value": value, "value2": value2}
    return step("filter", "filter_input", MIXED, mode="basic", basic_filter=basic)


def entry(old, new=None, **rest):
    return {"old_name": old, "new_name": new, **rest}


def cast(name, kind):
    return step("select", None, MIXED, keep_missing=False, select_input=[entry(name, data_type=kind)])


def join(how, left=(), right=(), kind="join"):
    lists = {"left_select": {"select": list(left)}, "right_select": {"renames": list(right)}}
    key = "g" if kind == "fuzzy_match" else "id"
    return step(kind, "join_input", ROWS, OTHER, how=how, join_mapping=[{"left_col": key, "right_col": key}], **lists)


def lite_join(how):
    mapping = [{"left_col": "id", "right_col": "id"}]
    return step("join", "join_input", ROWS, OTHER, version=LITE, join_type=how, join_mapping=mapping, right_suffix="_r")


def code(text, version=FULL):
    return step("polars_code", "polars_code_input", version=version, polars_code=text)


def pivot(version, *functions):
    given = {"index_columns": ["g"], "pivot_column": "id", "value_col": "n", "aggregations": list(functions)}
    return step("pivot", "pivot_input", version=version, **given)


def read(path, kind="csv", beside=(), **given):
    file = {"path": path, "file_type": kind, "table_settings": given, **dict(beside)}
    return saved(FULL, "read", {"received_file": file})


def formula(text, kind="Auto"):
    return {"field": {"name": "r", "data_type": kind}, "function": text}


SPLIT = {"filter_input": {"mode": "advanced", "advanced_filter": "[n] > 3"}, "split_mode": True}
FIELDS = {
    "enabled": True,
    "validation_mode_behavior": "add_missing",
    "fields": [{"name": "k", "data_type": "Int64", "default_value": "5"}, {"name": "id", "data_type": "Int64"}],
}
FOLDER = {"scan_mode": "directory"}
# The flow, and either the names of its columns in order or some of its columns.
GIVES = {
    "manual, blank text": (saved(FULL, *cells(s=["String", "a", ""], n=["Int64", "1", ""])), {"s": ["a", ""], "n": [1, None]}),
    "manual, as CSV": (saved(LITE, "manual_input", {"manual_input": {"data": "a;b\n1;x", "delimiter": ";"}}), {"a": [1], "b": ["x"]}),
    "flow_input": (saved(FULL, "flow_input", ROWS[1] | {"input_name": "rows"}), "id g n"),
    "csv": (read("C:\\in\\titled.csv", delimiter=";", starting_from_line=1), {"a": [1], "b": ["00420"]}),
    "csv, old spelling": (saved(LITE, "read_csv", {"received_table": {"name": "late.csv"}}), "a b"),
    "csv, no header": (read("late.csv", has_headers=False), "column_1 column_2"),
    "csv, all text": (read("late.csv", infer_schema=False), {"b": ["2", "3"]}),
    "csv, a late value": (read("late.csv", ignore_errors=True, infer_schema_length=1), {"a": ["1", "x"]}),
    "csv, headers as saved": (read("twice.csv", beside={"fields": [{"name": name} for name in ("a", "a_duplicated_0", " b")]}), {"a_duplicated_0": [2], " b": [3]}),
    "csv, one name in two folders": (read("/home/ann/years/old/n.csv"), {"n": [2]}),
    "folder": (read("/home/ann/years", beside=FOLDER), {"n": [1, 2]}),
    "folder, a pattern": (read("/home/ann/years/**/n*.csv", beside=FOLDER), {"n": [1, 2]}),
    "folder, paths": (read("years/*.csv", beside=FOLDER | {"include_file_paths": "from"}), "n from"),
    "excel, a range": (read("book.xlsx", "excel", start_row=1, start_column=1, end_row=2, end_column=2), {"b": [2]}),
    "excel, no header": (read("book.xlsx", "excel", start_row=2, has_headers=False), "column_1 column_2 column_3"),
    "excel, counted from 0": (read("book.xlsx", "excel", start_row=2, start_column=1, has_headers=False), "column_0 column_1"),
    "list_files": (saved(FULL, "list_files", {"path": "/home/ann/years", "file_types": ["csv"]}), {"file_name": ["n.csv"]}),
    "filter, a symbol": (where("id", ">=", "2"), {"id": [2, 17]}),
    "filter, a list": (where("id", "not_in", "1, 17"), {"id": [2]}),
    "filter, a regex": (where("s", "contains", "^\\d+$"), {"id": [1, 2]}),
    "filter, a number as text": (where("id", "starts_with", "1"), {"id": [1, 17]}),
    "filter, 1 for true": (where("ok", "equals", "1"), {"id": [1]}),
    "filter, a day is its midnight": (where("at", "between", "2024-01-01", "2024-01-31"), {"id": [1]}),
    "filter, text in order": (where("s", "greater_than", "50"), {"id": [1, 17]}),
    "filter, split": (saved(FULL, "filter", SPLIT, ROWS, handle=1), {"id": [1]}),
    "filter, Python": (step("filter", "filter_input", version=LITE, mode="advanced", advanced_filter='pl.col("id") > 2'), {"id": [3]}),
    "select": (step("select", None, sorted_by="asc", select_input=[entry("n", "z"), entry("no"), entry("id", keep=False)]), "z g"),
    "select, Lite": (step("select", None, version=LITE, select_input=[entry("id", position=1, data_type="String"), entry("n", position=0)]), {"n": [2.5, None, 7.0], "id": [1, 2, 3]}),
    "select, a cast": (cast("s", "Int64"), {"s": [9, 100, None]}),
    "select, day first": (cast("day", "Date"), {"day": [DAY, None, None]}),
    "formula": (step("formula", None, functions=[formula("[n] * 3", "Integer"), formula("[r] + 1")]), {"r": [8, None, 22]}),
    "formula, Lite": (step("formula", None, version=LITE, function=formula(1000.0)), {"r": [1000.0] * 3}),
    "sort": (step("sort", None, sort_input=[{"column": "n", "how": "Descending"}]), {"id": [2, 3, 1]}),
    "output fields": (step("sort", None, sort_input=[], output_field_config=FIELDS), {"k": [5, 5, 5], "id": [1, 2, 3]}),
    "code, indented": (code("  output_df = input_df.head(1)\n  output_df = output_df.drop('n')"), "id g"),
    "code, early return": (code("if True:\n    input_df = input_df.head(1)\n    return input_df\noutput_df = input_df"), {"id": [1]}),
    "code, given names": (code("input_df.head(1).select(col('id').cast(String), d=lit(datetime.date(2024, 1, 31)))"), {"id": ["1"], "d": [DAY]}),
    "code, eager": (code("result = input_df.head(input_df.height - 1)", LITE), {"id": [1, 2]}),
    "sql": (step("sql_query", "sql_query_input", ROWS, OTHER, sql_code="select v from input_1 join input_2 using (id)"), {"v": [10]}),
    "unique": (step("unique", "unique_input", columns=["g"], strategy="none"), {"id": [2]}),
    "unique, Lite": (step("unique", "unique_input", version=LITE, subset=["g"], keep="last", strategy="first"), {"id": [2, 3]}),
    "rename": (step("dynamic_rename", "dynamic_rename_input", prefix="x", selection_mode="data_type", selected_data_type="Numeric"), "xid g xn"),
    "rename, old spelling": (step("rename", "dynamic_rename_input", version=LITE, rename_mode="formula", formula="uppercase([column_name])"), "ID G N"),
    "record_id": (step("record_id", "record_id_input", output_column_name="r", offset=0, group_by=True, group_by_columns=["g"]), {"r": [0, 0, 1]}),
    "record_id, Lite": (step("record_id", "record_id_input", version=LITE, name="r"), "r id g n"),
    "record_count": (step("record_count", None), {"number_of_records": [3]}),
    "sample": (step("sample", None, sample_size=2), {"id": [1, 2]}),
    "head": (step("head", "head_input", version=LITE, n=1), {"id": [1]}),
    "join, inner": (join("inner"), "id g n g_right v id_right"),
    "join, right": (join("right"), "id_right g_right v g n id"),
    "join, outer": (join("outer"), "id g n id_right g_right v"),
    "join, anti": (join("anti", [entry("g", keep=False)]), {"id": [2, 3], "g": ["b", "a"]}),
    "join, lists": (join("left", [entry("n", "m")], [entry("id", keep=False), entry("v", "g"), entry("g", "h")]), "m id g g_right h"),
    "join, no casts": (join("inner", right=[entry("v", data_type="String", data_type_change=True)]), {"v": [10]}),
    "join, Lite": (lite_join("left"), "id g n g_r v"),
    "join, Lite right": (lite_join("right"), "g n id g_r v"),
    "join, Lite outer": (lite_join("outer"), "id g n id_r g_r v"),
    "cross_join": (step("cross_join", "cross_join_input", ROWS, OTHER, right_select={"select": [entry("g", keep=False)]}), "id g n id_right v"),
    "cross_join, Lite": (step("cross_join", "cross_join_input", ROWS, OTHER, version=LITE, right_suffix="2"), "id g n id2 g2 v"),
    "fuzzy_match": (join("inner", [entry("n"), entry("id", keep=False)], [entry("g", keep=False)], "fuzzy_match"), "g n id g_right v g_vs_g_right_levenshtein"),
    "union": (step("union", "union_input", ROWS, OTHER, mode="relaxed"), {"v": [None, None, None, 10, 90]}),
    "union, Lite": (step("union", "union_input", OTHER, OTHER, version=LITE, mode="vertical"), {"v": [10, 90, 10, 90]}),
    "group_by": (step("group_by", "groupby_input", agg_cols=[entry("n", agg="sum"), entry("g", "G", agg="groupby")]), {"G": ["a", "b"], "n_sum": [9.5, 0]}),
    "pivot": (pivot(FULL, "sum", "n_unique"), {"1_sum": [2.5, 0], "1_n_unique": [1, None]}),
    "pivot, Lite": (pivot(LITE, "sum"), {"1": [2.5, None]}),
    "unpivot": (step("unpivot", "unpivot_input", OTHER, index_columns=["id"], data_type_selector_mode="data_type"), {"value": ["1", "9", "A", "z", "10", "90"]}),
    "unpivot, Lite": (step("unpivot", "unpivot_input", OTHER, version=LITE, index_columns=["id", "g"], value_columns=[]), {"value": [10, 90]}),
    "window": (step("window_functions", "window_input", order_by=[{"column": "id", "how": "desc"}], window_functions=[{"column": "n", "function": "cum_sum", "new_column_name": "r"}]), {"r": [7.0, None, 9.5]}),
    "text_to_rows": (step("text_to_rows", "text_to_rows_input", cells(s=["String", "a, b", None]), column_to_split="s"), {"s": ["a", " b", None]}),
    "cleansing": (step("data_cleansing", "cleansing_input", case_mode="uppercase"), {"g": ["A", "B", "A"], "n": [2.5, 0, 7.0]}),
    "cleansing, null columns": (step("data_cleansing", "cleansing_input", MIXED, remove_null_columns=True), "id ok at s day"),
    "parameters": (saved(FULL, "formula", {"function": formula("concat(${who}, ${n} + 1)")}, OTHER, parameters=[{"name": "who", "default_value": 'a"'}, {"name": "n", "type": "integer", "default_value": "2"}]), {"r": ['a"3'] * 2}),
    "no parameters": (step("dynamic_rename", "dynamic_rename_input", prefix="${x}"), "${x}id ${x}g ${x}n"),
    "connections": (step("union", None, ROWS, OTHER) | {"connections": [{"from_node": 2, "to_node": 9}, {"from_node": 9, "to_node": 10}]}, "id g v"),
}  # fmt: skip
COUNTED = {
    "select": 'Skipped 1 missing column: "no"',
    "select, a cast": '1 value of "s" did not fit Int64, and became null',
    "select, day first": 'The dates of "day" were read as %d/%m/%Y. 1 value of "day" did not fit Date',
    "formula": '1 value of "r" changed to fit Int64',
    "filter, split": "The condition is null for 1 row",
    "filter, text in order": '"s" was compared as text',
    "cleansing, null columns": 'Dropped 1 column of only nulls: "nothing"',
    "output fields": 'Added 1 missing column: "k"',
}
REPORTED = {
    "needs a server": saved(FULL, "external_source", {}),
    "has its own connection": saved(FULL, "database_reader", {"database_settings": {"connection_mode": "inline"}}),
    '"novel" has no counterpart': saved(FULL, "cloud_storage_reader", {"cloud_storage_settings": {"novel": 1}}),
    "connection by a number only": saved(FULL, "kafka_source", {"kafka_settings": {"kafka_connection_id": 3}}),
    '"initial_cursor" has no counterpart': saved(
        FULL, "rest_api_reader", {"rest_api_settings": {"pagination": {"initial_cursor": "a"}}}
    ),
    "has no such step": step("graph_solver", None),
    "Too big": step("join__unsupported", None, is_placeholder=True, original_type="join", reason="Too big"),
    "Invalid enum value 'sideways'": join("sideways"),
    "not as expected": step("sort", None, sort_input=[{"how": "asc"}]),
    "a NUL character": read("a\0.csv"),
    "different ones": step("sample", None, sample_method="random"),
    "enters as a value": step("sql_query", "sql_query_input", sql_code="select ${column} from input_1"),
    "are now JSON text": saved(FULL, *cells(a=["List", [1], [2]])),
    "are now null": saved(FULL, *cells(a=["String", "", None])),
    "charts did not carry over": step("preview", "graphic_walker_input", specList=[{}]),
    'write mode "append"': step("output", "output_settings", write_mode="append"),
    "by a number only": saved(FULL, "catalog_reader", {"catalog_table_id": 4}),
    "1 group on the canvas": step("record_count", None) | {"groups": [{"id": 1}]},
    'from step "7" is lost': step("union", None) | {"connections": [{"from_node": 7, "to_node": 9}]},
}
NODE = {"id": 1, "type": "sort"}


@pytest.fixture
def folder(file, tmp_path):
    texts = {"titled.csv": "Title\na;b\n1;00420\n", "late.csv": "a,b\n1,2\nx,3\n", "twice.csv": "a,a, b\n1,2,3\n"}
    for name, text in (texts | {"n.csv": "n\n0\n", "years/n.csv": "n\n1\n", "years/old/n.csv": "n\n2\n"}).items():
        file(text, name)
    book = openpyxl.Workbook()
    for row in (["Title"], ["a", "b", "c"], [1, 2, 3], [4, 5, 6]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    return tmp_path


@pytest.mark.parametrize("case", GIVES)
def test_an_imported_node_gives_the_result_that_flowfile_gave(api, folder, case):
    content, wanted = GIVES[case]
    found = columns(api.open_flow(content, files=folder, trusted=True).frame("10"))
    if isinstance(wanted, str):
        assert list(found) == wanted.split()
    else:
        assert [item for item in found.items() if item[0] in wanted] == list(wanted.items())


@pytest.mark.parametrize("case", COUNTED)
def test_a_notice_counts_what_a_flowfile_switch_changed(api, case):
    assert COUNTED[case] in " ".join(notice.text for notice in api.open_flow(GIVES[case][0]).run().notices)


@pytest.mark.parametrize("words", REPORTED)
def test_the_report_says_what_differs(api, words):
    assert words in " ".join(notice.text for notice in api.open_flow(REPORTED[words]).report)


BY_NAME = {"connection_mode": "reference", "database_connection_name": "dw", "table_name": "t"}
IN_CLOUD = {"resource_path": "s3://b/a", "csv_delimiter": ";", "csv_encoding": "utf8", "parquet_compression": "snappy"}
IN_DELTA, OUR_DELTA = IN_CLOUD | {"file_format": "delta"}, {"path": "s3://b/a", "format": "delta"}
TRACKED = {"write_mode": "upsert", "merge_keys": ["id"], "track_changes": True}
POLLED = {"sync_name": "s", "start_offset": "earliest", "max_messages": 7}
GA_REPORT = {"property_id": "12", "start_date": "today", "end_date": "today", "metrics": ["sessions"], "limit": 5}
GA_REPORT |= {"dimensions": ["date"], "filters": [{"field": "sessions", "operator": "between", "value": "1,2"}]}
REQUEST = {"url": "https://api.example.com/a", "method": "POST", "record_path": "data", "max_retries": 0}


@pytest.mark.parametrize(
    ("kind", "given", "ours"),
    [
        ("database_reader", {"database_settings": BY_NAME | {"query_mode": "query", "query": "q"}}, {"connection": "dw", "query": "q"}),
        ("database_writer", {"database_write_settings": BY_NAME | {"if_exists": "fail"}}, {"connection": "dw", "table": "t", "if_exists": "fail"}),
        ("cloud_storage_reader", {"cloud_storage_settings": IN_CLOUD | {"file_format": "csv"}}, {"path": "s3://b/a", "format": "csv", "separator": ";"}),
        ("cloud_storage_writer", {"cloud_storage_settings": IN_CLOUD}, {"path": "s3://b/a", "format": "parquet", "compression": "snappy"}),
        ("cloud_storage_reader", {"cloud_storage_settings": IN_DELTA | {"cdc_mode": "off", "delta_version": 0}}, OUR_DELTA | {"version": 0}),
        ("cloud_storage_reader", {"cloud_storage_settings": IN_DELTA | {"cdc_mode": "since_version", "cdc_from_version": 0, "cdc_include_preimage": True}}, OUR_DELTA | {"changes": "version", "since_version": 0, "preimages": True}),
        ("cloud_storage_writer", {"cloud_storage_settings": IN_DELTA | TRACKED}, OUR_DELTA | TRACKED),
        (
            "kafka_source",
            {"kafka_settings": {"kafka_connection_id": 3, "kafka_connection_name": "k", "topic_name": "t", "value_format": "json", "poll_timeout_seconds": 5.0} | POLLED},
            {"connection": "k", "topic": "t", "poll_timeout": 5} | POLLED,
        ),
        (
            "google_analytics_reader",
            {"google_analytics_settings": {"ga_connection_name": "g", "order_bys": [{"field": "date", "descending": True}]} | GA_REPORT},
            {"connection": "g", "sort": [{"field": "date", "descending": True}]} | GA_REPORT,
        ),
        (
            "rest_api_reader",
            {"rest_api_settings": REQUEST | {
                "headers": {"X-A": "1"}, "query_params": {"q": "é"}, "json_body": {"a": [1, "${b}"]}, "timeout_seconds": 9.0,
                "auth": {"auth_type": "api_key", "api_key_name": "k", "api_key_location": "query", "secret_name": "shop", "secret": "hunter2"},
                "pagination": {"pagination_type": "cursor", "cursor_response_path": "next", "start_page": 0, "initial_cursor": "", "page_delay_seconds": 0.0},
            }},
            REQUEST | {
                "headers": [{"name": "X-A", "value": "1"}], "params": [{"name": "q", "value": "é"}], "body": '{"a": [1, "$${b}"]}', "timeout": 9,
                "auth": "api_key", "key_name": "k", "key_location": "query", "secret": "shop", "pagination": "cursor", "cursor_path": "next", "start_page": 0,
            },
        ),
    ],
)  # fmt: skip
def test_a_node_that_needs_a_backend_waits_for_its_capability(api, kind, given, ours):
    opened = api.open_flow(saved(FULL, kind, given))
    assert [each["settings"] for each in json.loads(opened.to_json())["nodes"] if each["type"] == kind] == [ours]
    with pytest.raises(errors.CapabilityError):
        opened.run()


def test_a_placeholder_keeps_its_settings_and_stops_only_what_follows(api):
    opened = api.open_flow(saved(FULL, "random_split", {"seed": 4}, ROWS, handle=1))
    assert json.loads(json.loads(opened.to_json())["nodes"][1]["settings"]["original_settings"]) == {"seed": 4}
    assert columns(opened.frame("1"))["id"] == [1, 2, 3]
    with pytest.raises(errors.UnsupportedError, match="random_split"):
        opened.frame("10")


@pytest.mark.parametrize("nodes", [None, [None], [{"id": 1}], [NODE, NODE], [NODE | {"input_ids": 3}]], ids=str)
def test_a_damaged_flow_is_refused(api, nodes):
    with pytest.raises(errors.FlowError, match="damaged"):
        api.open_flow({"flowfile_version": FULL, "nodes": nodes})


def test_a_file_is_written(api, tmp_path):
    given = {"name": "o.csv", "directory": "/elsewhere", "table_settings": {"delimiter": "tab"}}
    api.open_flow(step("output", "output_settings", OTHER, **given), files=tmp_path).run()
    assert (tmp_path / "o.csv").read_text() == "id\tg\tv\n1\tA\t10\n9\tz\t90\n"


def test_tables_are_written_and_read_by_name(api):
    history = {"table_name": "h", "namespace_full_name": "General.sales", "write_mode": "scd2", "merge_keys": ["id"]}
    scd2 = {"compare_columns": [], "output_mode": "input", "surrogate_key_column": "key", "full_snapshot": False}
    api.open_flow(step("catalog_writer", "catalog_write_settings", scd2=scd2, **history)).run()
    api.open_flow(step("write_to_catalog", None, OTHER, version=LITE, dataset_name="t")).run()
    for kind, settings, wanted in [
        ("catalog_reader", {"catalog_full_table_name": "sales.h", "scd2_view": "active"}, "id g n key valid_from"),
        ("catalog_reader", {"sql_query": "select v from t"}, "v"),
        ("read_from_catalog", {"dataset_name": "t"}, "id g v"),
    ]:
        assert list(columns(api.open_flow(saved(FULL, kind, settings)).frame("10")))[:5] == wanted.split()


def test_a_subflow_runs_for_each_row(api, file, tmp_path):
    sample, declared = ("flow_input", ROWS[1] | {"input_name": "rows"}), [{"name": "k", "type": "integer"}]
    child = saved(FULL, "formula", {"function": formula("[v] * ${k}")}, sample, parameters=declared)
    child["nodes"][-1] |= {"type": "flow_output", "setting_input": {"output_name": "out"}}
    file(json.dumps(child), "child.json")
    settings = {
        "flow_reference": {"flow_path": "/home/ann/child.json"},
        "input_slots": ["rows"],
        "output_slots": ["out"],
        "parameter_bindings": [{"parameter_name": "k", "source": "column", "column_name": "k"}],
        "iteration_mode": "iterate",
    }
    parent = saved(FULL, "run_flow", settings, cells(k=["Int64", 1, 2]), OTHER)
    parent["nodes"][2]["input_connections"] = [{"from_id": at + 1, "input_handle": f"input-{at}"} for at in (1, 0)]
    found = columns(api.open_flow(parent, files=tmp_path).frame("10"))
    assert (found["r"], found["param_k"], found["run_index"]) == ([10, 90, 20, 180], [1, 1, 2, 2], [1, 1, 2, 2])
