"""Converts Flowfile's transformations. Where Flowfile behaves differently, a switch of `flowfile_switches` is set."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from lite.flow.flowfile.python import adapt_code
from lite.flow.flowfile.saved import Converted, Converter, Saved, convert_type
from lite.formula.upgrade import upgrade_formula
from lite.nodes.base import MAIN
from lite.nodes.formula import upgrade_formula_setting
from lite.sql.user_query import TOKEN, parameter_text

_OPERATORS = {
    "=": "equals",
    "==": "equals",
    "!=": "not_equals",
    "<>": "not_equals",
    "contains": "matches",
    ">": "greater_than",
    ">=": "greater_than_or_equals",
    "<": "less_than",
    "<=": "less_than_or_equals",
    "not_contains": "not_matches",
}
_KINDS = {"Numeric": "numeric", "String": "string", "Date": "temporal", "Boolean": "boolean", "Binary": "binary"}
_KINDS |= {"Complex": "nested", "Other": "other"}


def _filter(saved: Saved) -> Converted:
    given, splits = saved.part("filter_input"), saved.settings.get("split_mode")
    settings: dict[str, Any] = {"undecided": "drop" if splits else None}
    basic, advanced = given.get("basic_filter") or {}, given.get("advanced_filter") or ""
    if (given.get("mode") or given.get("filter_type")) == "advanced" and advanced.strip():
        if re.match(r"[\s(~]*pl\.\w+\(", advanced):
            return Converted("code", {"code": f"output_df = input_df.filter(\n    {advanced.strip()}\n)"})
        settings |= {"mode": "formula", "formula": upgrade_formula(advanced)}
    elif basic.get("field"):
        operator = basic.get("operator") or basic.get("filter_type") or "equals"
        values = (basic.get("value", basic.get("filter_value")), basic.get("value2"))
        value, value2 = ("" if each is None else parameter_text(each) for each in values)
        if operator in ("in", "not_in"):
            value = ", ".join(
                '"{}"'.format(item.strip().replace('"', '""')) if '"' in item or not item.strip() else item.strip()
                for item in value.split(",")
            )
        condition = {
            "column": basic["field"],
            "operator": _OPERATORS.get(operator, operator),
            "value": value,
            "value2": value2,
        }
        settings |= {"conditions": [condition], "lenient": True}
    return Converted("filter", settings, (MAIN, "others"))


def _column_list(entries: Any) -> list[dict[str, Any]]:
    """Flowfile Lite saves each column's type and position. Flowfile Full saves a type only to change it."""
    listed = entries.get("select") or entries.get("renames") or [] if isinstance(entries, dict) else entries or []
    ordered = (
        sorted(listed, key=lambda entry: entry["position"])
        if all(e.get("position") is not None for e in listed)
        else listed
    )
    return [
        {
            "name": entry["old_name"],
            "keep": entry.get("keep", True) is not False,
            "rename": entry["new_name"] if entry.get("new_name") not in (None, entry["old_name"]) else "",
            "type": convert_type(entry.get("data_type"))
            if entry.get("data_type_change", "position" not in entry)
            else None,
        }
        for entry in ordered
    ]


def _select(saved: Saved) -> Converted:
    """`sorted_by` orders only Flowfile's editor, which saves the list in that order."""
    given, columns = saved.settings, _column_list(saved.settings.get("select_input"))
    if saved.is_lite and not any(column["keep"] for column in columns):
        return Converted("select", {})
    others = False if saved.is_lite else given.get("keep_missing", True)
    return Converted(
        "select",
        {
            "columns": columns,
            "keep_others": others,
            "missing": "skip",
            "bad_values": "null",
            "guess_dates": any(str(column["type"]).startswith("Date") for column in columns) or None,
        },
    )


def _formula(saved: Saved) -> Converted:
    formulas = [
        {
            "name": (field := each.get("field") or {}).get("name") or "new_column",
            "type": convert_type(field.get("data_type")),
            "formula": "" if (text := each.get("function")) is None else upgrade_formula(parameter_text(text)),
        }
        for each in saved.settings.get("functions") or [saved.part("function")]
    ]
    return Converted("formula", {"formulas": formulas, "cut_to_type": any(each["type"] for each in formulas) or None})


def _order(keys: list[dict[str, Any]] | None) -> list[dict[str, str]]:
    return [
        {"column": key["column"], "order": "desc" if str(key.get("how")).lower().startswith("desc") else "asc"}
        for key in keys or []
    ]


def _unique(saved: Saved) -> Converted:
    given = saved.part("unique_input")
    keep = given.get("keep") or given.get("strategy")
    return Converted(
        "unique", {"columns": given.get("subset") or given.get("columns"), "keep": None if keep == "any" else keep}
    )


def _some_columns(given: dict[str, Any]) -> dict[str, Any]:
    mode, kind = given.get("selection_mode"), given.get("selected_data_type")
    if mode == "data_type" and kind:
        return {"which": "type", "kind": _KINDS[kind]}
    if mode in ("list", "data_type"):
        return {
            "which": "list",
            "columns": given.get("selected_columns") if mode == "list" else [],
            "skip_missing": True,
        }
    return {}


def _rename(saved: Saved) -> Converted:
    given = saved.part("dynamic_rename_input")
    mode = given.get("rename_mode") or "prefix"
    text_setting = (
        {mode: given.get(mode) or ("[column_name]" if mode == "formula" else "")} if mode != "first_row" else {}
    )
    return Converted("rename", {"mode": mode} | upgrade_formula_setting(text_setting) | _some_columns(given))


def _record_id(saved: Saved) -> Converted:
    given = saved.part("record_id_input")
    groups = given.get("group_by_columns") if given.get("group_by") else None
    return Converted(
        "record_id",
        {
            "name": given.get("output_column_name") or given.get("name"),
            "offset": given.get("offset"),
            "group_by": groups,
        },
    )


def _sample(saved: Saved) -> Converted:
    given = saved.settings
    rows = given.get("sample_size", saved.part("head_input").get("n", 10 if saved.is_lite else 1000))
    if (method := given.get("sample_method") or "first") != "first":
        saved.warnings.append("It draws as many rows as in Flowfile, but different ones, even with the same seed.")
    percent = given.get("fraction") if method == "random_fraction" else None
    return Converted("sample", {"method": method, "rows": rows, "percent": percent, "seed": given.get("seed")})


def _side(entries: Any, kept: Collection[str]) -> list[dict[str, Any]]:
    """Flowfile saves types in these lists, but does not apply them."""
    return [each | {"type": None, "keep": each["keep"] or each["name"] in kept} for each in _column_list(entries)]


def _sides(given: dict[str, Any], kept_keys: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
    if "right_suffix" in given or "join_type" in given:
        return {"suffix": given.get("right_suffix") or None}
    return {
        "left_columns": _side(given.get("left_select"), [key["left"] for key in kept_keys]),
        "right_columns": _side(given.get("right_select"), [key["right"] for key in kept_keys]),
        "lenient": True,
    }


def _keys(given: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"left": each["left_col"], "right": each.get("right_col") or each["left_col"]}
        for each in given.get("join_mapping") or []
    ]


def _join(saved: Saved) -> Converted:
    given = saved.part("join_input")
    how, sides = given.get("join_type") or given.get("how") or "inner", _sides(given)
    is_full = "lenient" in sides and (not saved.is_lite or isinstance(given.get("left_select"), dict))
    return Converted(
        "join", {"how": "full" if how == "outer" else how, "on": _keys(given), "keep_keys": is_full or None} | sides
    )


def _fuzzy_match(saved: Saved) -> Converted:
    given = saved.part("join_input")
    on = [
        keys | {"method": each.get("fuzzy_type") or "levenshtein", "threshold": each.get("threshold_score", 80)}
        for keys, each in zip(_keys(given), given.get("join_mapping") or [], strict=True)
    ]
    return Converted("fuzzy_match", {"on": on, "table_order": True} | _sides(given, kept_keys=on))


def _group_by(saved: Saved) -> Converted:
    columns = saved.part("groupby_input").get("agg_cols") or []
    keys = [each for each in columns if each["agg"] == "groupby"]
    return Converted(
        "group_by",
        {
            "keys": [key["old_name"] for key in keys],
            "key_names": [
                {"key": key["old_name"], "name": key["new_name"]}
                for key in keys
                if key.get("new_name") not in (None, "", key["old_name"])
            ],
            "aggregations": [
                {
                    "function": each["agg"],
                    "column": each["old_name"],
                    "name": each.get("new_name") or f"{each['old_name']}_{each['agg']}",
                }
                for each in columns
                if each["agg"] != "groupby"
            ],
        },
    )


def _pivot(saved: Saved) -> Converted:
    given = saved.part("pivot_input")
    settings = {"index": given.get("index_columns"), "on": given.get("pivot_column"), "values": given.get("value_col")}
    is_lite = saved.is_lite and "output_fields" not in given
    return Converted(
        "pivot",
        settings
        | {"functions": given.get("aggregations") or None}
        | ({"order": "text"} if is_lite else {"zeros": True}),
    )


def _unpivot(saved: Saved) -> Converted:
    given = saved.part("unpivot_input")
    settings = {"index": given.get("index_columns")}
    kind = given.get("data_type_selector") or (None if saved.is_lite else "all")
    if given.get("data_type_selector_mode") == "data_type" and kind:
        chosen = (
            {} if kind == "all" else {"which": "type", "kind": "temporal" if kind == "date" and saved.is_lite else kind}
        )
        return Converted("unpivot", settings | chosen | {"include_kept": True})
    columns = given.get("value_columns")
    return Converted("unpivot", settings | ({"which": "list", "columns": columns} if columns else {}))


def _window(saved: Saved) -> Converted:
    given = saved.part("window_input")
    names = {"column": "column", "function": "function", "new_column_name": "name", "window_size": "size"}
    names |= {"min_periods": "least", "edge_behavior": "edge", "number_of_groups": "groups", "rank_method": "ties"}
    functions = [
        {ours: each[key] for key, ours in names.items() if each.get(key)}
        for each in given.get("window_functions") or []
    ]
    order = _order(given.get("order_by"))
    return Converted(
        "window",
        {"functions": functions, "partition_by": given.get("partition_by"), "order_by": order, "sort_rows": True},
    )


def _text_to_rows(saved: Saved) -> Converted:
    given = saved.part("text_to_rows_input")
    by = (
        {"separator": given.get("split_fixed_value")}
        if given.get("split_by_fixed_value", True)
        else {"separator_column": given.get("split_by_column")}
    )
    return Converted(
        "text_to_rows", {"column": given.get("column_to_split"), "name": given.get("output_column_name")} | by
    )


def _clean(saved: Saved) -> Converted:
    given = saved.part("cleansing_input", "data_cleansing_input")
    fills = [word for word in ("zero", "blank") if given.get(f"replace_nulls_with_{word}", True)]
    removed = {"all_whitespace": "spaces", "letters": "letters", "numbers": "digits", "punctuation": "punctuation"}
    settings = {
        "trim": given.get("trim_whitespace"),
        "collapse": given.get("normalize_whitespace"),
        "case": given.get("case_mode", "none").removesuffix("case").replace("none", "keep"),
        "fill": "_or_".join(fills) or None,
        "remove": [ours for key, ours in removed.items() if given.get(f"remove_{key}")],
        "drop_empty_rows": given.get("remove_null_rows"),
        "drop_empty_columns": given.get("remove_null_columns"),
    }
    return Converted("clean", settings | _some_columns(given))


def _sql(saved: Saved) -> Converted:
    query = saved.part("sql_query_input").get("sql_code") or ""
    saved.warnings.append(
        "Its query now runs in DuckDB's dialect: a result with no AS gets another name, nulls sort last,"
        " and a cast to a whole number rounds."
    )
    if any(token["reference"] for token in TOKEN.finditer(query)):
        saved.warnings.append("A parameter outside quotes now enters as a value. Put a column's name in double quotes.")
    return Converted("sql", {"query": query})


def _code(saved: Saved) -> Converted:
    return Converted("code", {"code": adapt_code(saved.part("polars_code_input").get("polars_code") or "") or None})


def _union(saved: Saved) -> Converted:
    return Converted("union", {"mode": "same_columns" if saved.part("union_input").get("mode") == "vertical" else None})


CONVERTERS: dict[str, Converter] = {
    **dict.fromkeys(["dynamic_rename", "rename"], _rename),
    **dict.fromkeys(["head", "sample"], _sample),
    "filter": _filter,
    "select": _select,
    "formula": _formula,
    "sort": lambda saved: Converted("sort", {"by": _order(saved.settings.get("sort_input"))}),
    "polars_code": _code,
    "sql_query": _sql,
    "unique": _unique,
    "record_id": _record_id,
    "record_count": lambda _: Converted("record_count", {}),
    "join": _join,
    "cross_join": lambda saved: Converted("cross_join", _sides(saved.part("cross_join_input"))),
    "fuzzy_match": _fuzzy_match,
    "union": _union,
    "group_by": _group_by,
    "pivot": _pivot,
    "unpivot": _unpivot,
    "window_functions": _window,
    "text_to_rows": _text_to_rows,
    "data_cleansing": _clean,
}
