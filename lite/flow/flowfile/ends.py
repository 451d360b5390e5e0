"""Converts Flowfile's sources and outputs."""

import csv
import io
import json
import re
from itertools import zip_longest
from typing import Any

from lite.flow.flowfile.saved import Converted, Converter, Saved, convert_type
from lite.formats.codecs.excel.ranges import MAX_COLUMNS, column_letters
from lite.formats.options import FORMAT_LABELS
from lite.formats.reading.listing import ListOptions
from lite.nodes.base import MAIN

_FEEDS = {"since_last_run": "last_run", "since_version": "version", "since_timestamp": "time"}


def _unless_default(value: Any, *defaults: Any) -> Any:
    """Return None for a value that Flowfile saves by default, so that our reader detects the setting instead."""
    return None if value in defaults else value


def _separator(given: dict[str, Any]) -> Any:
    return _unless_default(
        {"\t": "tab", "\\t": "tab"}.get(given.get("delimiter", ","), given.get("delimiter")), ",", ""
    )


def _csv(given: dict[str, Any]) -> dict[str, Any]:
    """As in Flowfile, a value far down the file widens its column's type even where errors are ignored."""
    ignores = given.get("ignore_errors")
    return {
        "separator": _separator(given),
        "encoding": _unless_default(given.get("encoding"), "utf-8", "utf8", "utf8-lossy", "utf-8-lossy", "auto", ""),
        "skip_rows": given.get("starting_from_line") or None,
        "quote": _unless_default(given.get("quote_char"), '"'),
        "row_end": _unless_default(given.get("row_delimiter"), "\n", "\r\n", "\\n", ""),
        "infer_types": _unless_default(given.get("infer_schema", True) and given.get("infer_schema_length") != 0, True),
        "uneven_rows": given.get("truncate_ragged_lines") or ignores or None,
        "bad_rows": "null" if ignores else None,
    }


def _excel(given: dict[str, Any]) -> dict[str, Any]:
    top, left, bottom, right = (given.get(key) or 0 for key in ("start_row", "start_column", "end_row", "end_column"))
    if not (left or bottom or right):
        return {"sheet": given.get("sheet_name") or None, "skip_rows": top or None}
    end = f"{column_letters((right or MAX_COLUMNS) - 1)}{bottom + 1 if bottom else ''}" if bottom or right else ""
    return {"sheet": given.get("sheet_name") or None, "range": f"{column_letters(left)}{top + 1}:{end}"}


def _numbering(given: dict[str, Any], kind: str, is_lite: bool) -> str:
    """A formula that gives columns with no header Flowfile's names. One of its Excel readers counts from 0."""
    if kind == "csv" or is_lite or not (given.get("type_inference") or given.get("start_column")):
        return 'replace([column_name], "Column ", "column_")'
    number = 'to_integer(replace([column_name], "Column ", "")) - 1'
    return f'if starts_with([column_name], "Column ") then concat("column_", {number}) else [column_name] endif'


def _headers(fields: list[dict[str, Any]]) -> dict[str, str]:
    """Flowfile leaves the spaces around a header, and numbers a repeated one in its own way."""
    names = [str(each["name"]) for each in fields]
    ours = [re.sub(r"_duplicated_(\d+)$", lambda copy: f"_{int(copy[1]) + 2}", name.strip()) for name in names]
    return {old: new for old, new in zip(ours, names, strict=True) if old and old not in names}


def _read(saved: Saved) -> Converted:
    file = saved.part("received_file", "received_table")
    given, kind = file | (file.get("table_settings") or {}), file.get("file_type") or "csv"
    is_folder = file.get("scan_mode") == "directory"
    path = saved.file_named(file.get("path") or file.get("name") or saved.settings.get("file_name") or "", is_folder)
    if file.get("name") and not is_folder and "." not in path and "${" not in path:
        path = saved.file_named(file["name"])
    settings = {"path": path, "has_header": _unless_default(given.get("has_headers", True), True)}
    settings |= _csv(given) if kind == "csv" else _excel(given) if kind == "excel" else {}
    if is_folder and "*" not in path:
        settings |= {"pattern": "*.xls*" if kind == "excel" else f"*.{kind}"}
    if kind in ("csv", "excel") and settings["has_header"] is False:
        saved.after.append(("rename", {"mode": "formula", "formula": _numbering(given, kind, saved.is_lite)}))
    elif kind == "csv":
        settings["renamed"] = _headers(file.get("fields") or []) or None
    if column := file.get("include_file_paths"):
        settings["source_columns"] = ["_source_file"]
        renaming = {"mode": "formula", "formula": json.dumps(column, ensure_ascii=False)}
        saved.after.append(("rename", {"which": "list", "columns": ["_source_file"]} | renaming))
    return Converted("read", settings)


def _cells(saved: Saved) -> dict[str, Any]:
    raw, legacy = saved.part("raw_data_format"), saved.part("manual_input")
    if raw.get("columns"):
        columns = [{"name": each["name"], "type": convert_type(each.get("data_type"))} for each in raw["columns"]]
        saved.warnings += [
            f'The nested values of "{each["name"]}" are now JSON text.'
            for each, values in zip(columns, raw.get("data") or [], strict=False)
            if any(isinstance(cell, list | dict) for cell in values)
        ]
        cells = zip_longest(*raw.get("data") or [])
        rows = [[json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in cells]
        return {"columns": columns, "rows": rows, "bad_cells": "null"}
    text = io.StringIO(legacy.get("data") or "")
    rows = list(filter(None, csv.reader(text, delimiter=legacy.get("delimiter") or ",")))
    width = max(map(len, rows), default=0)
    names = (
        rows.pop(0) if rows and legacy.get("has_headers", True) else [f"column_{index + 1}" for index in range(width)]
    )
    return {"columns": [{"name": name, "type": None} for name in names], "rows": rows}


def _manual_input(saved: Saved) -> Converted:
    """In Flowfile a blank cell of a text column is empty text, where ours is null."""
    cells, blank = _cells(saved), []
    for each, values in zip(cells["columns"], zip_longest(*cells["rows"]), strict=False):
        if each["type"] == "String" and "" in values:
            if None in values:
                saved.warnings.append(f'The blank cells of "{each["name"]}" are now null.')
            else:
                blank.append(each["name"])
    if blank:
        saved.after.append(("clean", {"which": "list", "columns": blank, "trim": False, "fill": "blank"}))
    return Converted("manual_input", cells)


def _write(saved: Saved) -> Converted:
    output = saved.part("output_settings")
    given, kind = output.get("table_settings") or {}, output.get("file_type") or "csv"
    mode = output.get("write_mode")
    if mode == "append":
        saved.warnings.append(
            f'The write mode "{mode}" adds to a CSV or NDJSON file. In the browser, add that file first.'
        )
    path = saved.file_written(output.get("directory") or "", output.get("name") or "output.csv")
    settings: dict[str, Any] = {"path": path, "format": kind if kind in FORMAT_LABELS else None}
    settings["append"] = mode == "append" or None
    settings["write_mode"] = "create" if mode in ("create", "new file") else "update" if mode == "update" else None
    if kind == "csv":
        settings |= {
            "separator": _separator(given),
            "encoding": _unless_default(given.get("encoding"), "utf-8", "utf8", ""),
        }
    elif kind == "excel":
        settings["sheet"] = given.get("sheet_name") or None
    else:
        settings["compression"] = given.get("compression")
    return Converted("write", settings)


def change_feed(given: dict[str, Any]) -> dict[str, Any]:
    changes = _FEEDS.get(given.get("cdc_mode", "off"))
    return {
        "changes": changes,
        "since_version": given.get("cdc_from_version") if changes == "version" else None,
        "since_time": given.get("cdc_from_timestamp") if changes == "time" else None,
        "preimages": changes and given.get("cdc_include_preimage"),
    }


def _read_catalog(saved: Saved) -> Converted:
    given = saved.settings
    if (given.get("sql_query") or "").strip():
        return Converted("sql", {"query": given["sql_query"]})
    table = given.get("catalog_full_table_name") or given.get("catalog_table_name") or given.get("dataset_name") or ""
    if not table and given.get("catalog_table_id"):
        saved.warnings.append("The flow refers to its table by a number only. Choose the table.")
    settings = {"table": table, "version": given.get("delta_version")} | change_feed(given)
    settings |= {"scd2_view": given.get("scd2_view"), "scd2_as_of": given.get("scd2_as_of")}
    if settings["changes"] == "last_run":
        settings["cursor"] = given.get("cdc_consumer_name") or f"flow-{saved.flow_id}-{saved.node['id']}"
        settings["start"] = given.get("cdc_start")
    return Converted("read_catalog", settings)


def _write_catalog(saved: Saved) -> Converted:
    given = saved.part("catalog_write_settings")
    name = given.get("table_name") or saved.settings.get("dataset_name") or ""
    space = _unless_default(given.get("namespace_full_name"), "General.default")
    settings = {
        key: given.get(key) or None
        for key in ("write_mode", "merge_keys", "partition_by", "track_changes", "description")
    }
    if given.get("write_mode") == "scd2":
        options = dict(given.get("scd2") or {})
        settings["merge_keys"] = options.pop("business_keys", None) or settings["merge_keys"]
        settings |= {f"scd2_{key}": value for key, value in options.items()}
    return Converted(
        "write_catalog",
        settings | {"table": f"{space}.{name}" if space else name, "create_schema": bool(space) or None},
    )


def _list_files(saved: Saved) -> Converted:
    settings = {key: saved.settings.get(key) for key in ListOptions.__struct_fields__}
    return Converted("list_files", settings | {"path": saved.file_named(saved.settings.get("path") or "")})


def _run_flow(saved: Saved) -> Converted:
    given, reference = saved.settings, saved.part("flow_reference")
    bindings = [
        {"parameter": each["parameter_name"]}
        | (
            {"column": each["column_name"]}
            if each["source"] == "column"
            else {"value": str(each.get("constant_value") or "")}
        )
        for each in given.get("parameter_bindings") or []
        if each.get("source", "default") != "default"
    ]
    outputs = list(given.get("output_slots") or [])
    path = saved.file_named(reference.get("flow_path") or f"{reference.get('name')}.yaml")
    saved.warnings += (
        []
        if saved.tree.files.entry(path)
        else [f"It runs the flow {path}, which is not in this file. Add it to the files."]
    )
    settings = {"path": path, "parameters": bindings, "inputs": given.get("input_slots"), "outputs": outputs}
    settings["each_row"] = given.get("iteration_mode") == "iterate" and any("column" in each for each in bindings)
    return Converted("run_flow", settings | {"label_runs": given.get("append_run_metadata")}, (MAIN, *outputs[1:]))


def _explore(saved: Saved) -> Converted:
    if saved.part("graphic_walker_input").get("specList"):
        saved.warnings.append("Its saved charts did not carry over. Draw them again.")
    return Converted("explore", {"charts": [{}]})


CONVERTERS: dict[str, Converter] = {
    **dict.fromkeys(["read", "read_csv"], _read),
    **dict.fromkeys(["read_from_catalog", "catalog_reader"], _read_catalog),
    **dict.fromkeys(["write_to_catalog", "catalog_writer"], _write_catalog),
    **dict.fromkeys(["explore_data", "preview"], _explore),
    "manual_input": _manual_input,
    "flow_input": lambda saved: Converted("flow_input", _cells(saved) | {"name": saved.settings.get("input_name")}),
    "flow_output": lambda saved: Converted("flow_output", {"name": saved.settings.get("output_name")}),
    "external_data": lambda saved: Converted("external_data", {"name": saved.settings.get("dataset_name")}),
    "external_output": lambda saved: Converted("external_output", {"name": saved.settings.get("output_name")}),
    "output": _write,
    "list_files": _list_files,
    "run_flow": _run_flow,
}
