"""Writes what the docs hold that is not written by hand: the references and the pictures."""

import json
from collections.abc import Iterator

from lite.formula.functions import GROUPS
from tools.docs.pictures import take_pictures
from tools.docs.polars_coverage import coverage_page
from tools.setup import ROOT
from tools.site.declarations import FieldSpec, node_specs

GUIDE, CONTRIBUTING = ROOT / "docs" / "guide", ROOT / "docs" / "contributing"
_KINDS = {
    "text": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "true or false",
    "list": "list",
    "map": "by column name",
    "record": "the settings below",
}
_ITEM_MARKS = {"list": "[]", "map": ".*"}
_HEADER = ["| Setting | In a flow file | Values | Default |", "|---|---|---|---|"]
_ABOUT_STEPS = "Every step with its settings. A flow file calls a step a node."
# The part of the guide that explains each type of step at more length.
_EXPLAINED_IN = {
    "connections.md#databases": "database_reader database_writer",
    "capabilities.md": "cloud_storage_reader cloud_storage_writer google_analytics_reader kafka_source sftp_reader",
    "capabilities.md#the-web": "rest_api_reader",
    "catalog.md#looking-after-a-table": "manage_table",
    "catalog.md#reading": "read_catalog",
    "catalog.md#writing": "write_catalog",
    "code.md": "code",
    "embedding.md#data-in": "external_data",
    "embedding.md#data-out": "external_output",
    "files.md": "read",
    "files.md#types-in-text": "detect_types",
    "files.md#writing": "write",
    "formulas.md": "formula",
    "formulas.md#one-formula-for-many-columns": "formula_columns",
    "grid.md#the-order-of-text": "sort",
    "grid.md#types": "select",
    "joins.md#compare-tables": "compare",
    "joins.md#fuzzy-match": "fuzzy_match",
    "joins.md#join": "join",
    "reshaping.md#fix-the-headings": "use_row_as_headers",
    "reshaping.md#look-at-other-rows": "window top_rows",
    "reshaping.md#make-rows": "generate_rows fill_gaps",
    "reshaping.md#split-a-column": "split_column",
    "reshaping.md#sum-up": "group_by",
    "reshaping.md#turn-columns-into-rows": "unpivot",
    "reshaping.md#turn-rows-into-columns": "pivot",
    "subflows.md": "run_flow flow_input flow_output",
    "charts.md": "explore",
    "values.md#filter": "filter",
    "values.md#replace-values": "replace_values",
}
_ABOUT_FLOWFILE = (
    "The [importer](flowfile.md) sets these so that a step behaves as it did in Flowfile. "
    "The page shows one only in a step that already has it. Each is listed after its step's type."
)


def _rows(fields: list[FieldSpec], prefix: str = "") -> Iterator[str]:
    for field in fields:
        values = ", ".join(f"`{option.value}`" for option in field.options) or _KINDS[field.kind]
        default = "automatic" if field.initial is None else f"`{json.dumps(field.initial)}`"
        meaning = f"**{field.label}.** {field.help or ''}".strip().replace("|", r"\|")
        yield f"| {meaning} | `{prefix}{field.key}` | {values} | {default} |"
        yield from _rows(field.fields, f"{prefix}{field.key}{_ITEM_MARKS.get(field.kind, '')}.")


def _further_reading(kind: str) -> str:
    return "".join(f"[Read more]({link})." for link, kinds in _EXPLAINED_IN.items() if kind in kinds.split())


def node_reference() -> str:
    lines = [
        "# Steps",
        "",
        "<!-- python3 build.py docs writes this page from the declarations in lite/nodes/. -->",
        "",
        _ABOUT_STEPS,
    ]
    for spec in node_specs():
        inputs = "any number" if spec.variadic else ", ".join(spec.inputs) or "none"
        ports = f"Type `{spec.kind}`. Inputs: {inputs}. Outputs: {', '.join(spec.outputs)}."
        ports += f" It needs the [capability](capabilities.md) `{spec.capability}`." * bool(spec.capability)
        lines += ["", f"## {spec.title}", "", f"{spec.help} {_further_reading(spec.kind)}".strip(), "", ports, ""]
        lines += [*_HEADER, *_rows([field for field in spec.fields if not field.flowfile])]
    lines += ["", "## Settings of imported Flowfile flows", "", _ABOUT_FLOWFILE, "", *_HEADER]
    for spec in node_specs():
        lines += _rows([field for field in spec.fields if field.flowfile], f"{spec.kind}.")
    return "\n".join(lines) + "\n"


def formula_reference() -> str:
    """The page's own introduction, and then the functions."""
    lines = [(GUIDE / "formulas.md").read_text("utf-8").partition("\n## Functions")[0], "## Functions", ""]
    lines.append("A null argument gives null, unless the entry says otherwise. An argument with ? may be left out.")
    for group, functions in GROUPS.items():
        lines += ["", f"| {group} | |", "|---|---|"]
        lines += [f"| `{name}{function.usage}` | {function.help} |" for name, function in functions.items()]
    return "\n".join(lines) + "\n"


GENERATED = {"nodes.md": node_reference, "formulas.md": formula_reference, "polars.md": coverage_page}


if __name__ == "__main__":
    for name, page in GENERATED.items():
        (GUIDE / name).write_text(page(), "utf-8")
    take_pictures(GUIDE)
