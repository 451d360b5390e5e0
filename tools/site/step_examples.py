"""A step's tested example as HTML: its settings in the drawer's words, and its tables before and after."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from lite.flow.document import VERSION
from tools.setup import ROOT
from tools.site.declarations import FieldSpec, NodeSpec

EXAMPLES = ROOT / "tests" / "nodes" / "examples"
_NUMERIC = ("Int", "UInt", "Float", "Decimal")


def example_of(kind: str) -> dict[str, Any] | None:
    """None for a step that needs a capability."""
    path = EXAMPLES / f"{kind}.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else None


def _cell(value: object, is_number: bool) -> str:
    if value is None:
        return "<td><i>null</i></td>"
    text = escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    # Spaces may be just what the step changes.
    text = text.replace(" ", "·") if text != " ".join(text.split()) else text
    # An example writes a decimal as text.
    is_number = is_number or type(value) in (int, float) or bool(re.fullmatch(r"-?\d+\.\d+", text))
    return f"<td{' data-number' * is_number}>{text}</td>"


def _table(caption: str, names: Iterable[str], rows: Iterable[Sequence[object]], numeric: Sequence[bool] = ()) -> str:
    heading = "".join(f"<th>{escape(name)}</th>" for name in names)
    body = "".join(
        f"<tr>{''.join(_cell(value, index < len(numeric) and numeric[index]) for index, value in enumerate(row))}</tr>"
        for row in rows
    )
    parts = f"<caption>{escape(caption)}</caption><thead><tr>{heading}</tr></thead><tbody>{body}</tbody>"
    return f'<div class="guide-scroll" tabindex="0"><table>{parts}</table></div>'


def _typed_in(caption: str, cells: dict[str, Any]) -> str:
    names = [column["name"] for column in cells["columns"]]
    numeric = [(column.get("type") or "").startswith(_NUMERIC) for column in cells["columns"]]
    return _table(caption, names, ([cell or None for cell in row] for row in cells["rows"]), numeric)


def _by_column(caption: str, columns: dict[str, list[object]]) -> str:
    return _table(caption, columns, zip(*columns.values(), strict=True))


def _file(caption: str, content: str) -> str:
    return f'<figure><figcaption>{escape(caption)}</figcaption><pre tabindex="0">{escape(content)}</pre></figure>'


def _before(spec: NodeSpec, example: dict[str, Any]) -> Iterator[str]:
    inputs = example["inputs"]
    for index, given in enumerate(inputs):
        name = spec.inputs[index] if index < len(spec.inputs) else f"input {index + 1}"
        if not isinstance(given, str):
            yield _typed_in("Before" if len(inputs) == 1 else f"Before: {name}", given)
    for name, content in example.get("files", {}).items():
        yield _file(f"Before: {name}", content if isinstance(content, str) else _steps_of(content))
    for name, columns in (example.get("tables", {}) | example.get("datasets", {})).items():
        yield _by_column(f"Before: {name}", columns)


def _steps_of(subflow: dict[str, Any]) -> str:
    return "\n".join(" ".join([node["type"], node.get("settings", {}).get("formula", "")]) for node in subflow["nodes"])


def _after(example: dict[str, Any]) -> Iterator[str]:
    for name, content in example.get("writes", {}).items():
        yield _file(f"After: {name}", content)
    for name, values in example.get("stores", {}).items():
        yield _by_column(f"After: {name}", {"n": values})
    for output, table in example["gives"].items() if not example.keys() & {"writes", "stores"} else ():
        caption = "After" if output == "main" else f"After: {output.replace('_', ' ')}"
        yield _table(caption + " (some columns)" * table.get("partial", False), table["columns"], table["rows"])


def _value(field: FieldSpec, value: Any) -> str:
    """As the drawer words it."""
    if isinstance(value, list):
        return ("<br>" if field.fields else ", ").join(_value(field, item) for item in value)
    if isinstance(value, dict) and field.kind == "map":
        return "<br>".join(f"<code>{escape(key)}</code>: {_record(field, item)}" for key, item in value.items())
    if isinstance(value, dict):
        return _record(field, value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "Yes", False: "No"}[value]
    label = next((option.label for option in field.options if option.value == value), None)
    return escape(label) if label else f"<code>{escape(str(value))}</code>"


def _record(field: FieldSpec, values: dict[str, Any]) -> str:
    """A list's item with a default that says what it does, such as Sum, is shown with that default."""
    parts = (each for each in field.fields if each.key in values or each.key == "function")
    return ", ".join(f"{escape(each.label)}: {_value(each, values.get(each.key, each.initial))}" for each in parts)


def _settings(spec: NodeSpec, settings: dict[str, Any]) -> str:
    shown = (field for field in spec.fields if field.key in settings and field.editor != "sheet")
    items = "".join(f"<dt>{escape(each.label)}</dt><dd>{_value(each, settings[each.key])}</dd>" for each in shown)
    return items and f"<dl>{items}</dl>"


def flow_of(spec: NodeSpec, example: dict[str, Any]) -> dict[str, Any] | None:
    """The example as a flow to open. None if it needs more than typed-in tables, or if a run would save something."""
    if example.keys() & {"files", "tables", "datasets", "writes"}:
        return None
    inputs = [
        {"id": str(number), "type": "manual_input", "settings": cells, "inputs": []}
        for number, cells in enumerate(example["inputs"], start=1)
    ]
    step = {"id": str(len(inputs) + 1), "type": spec.kind, "settings": example["settings"]}
    nodes = [*inputs, step | {"inputs": [each["id"] for each in inputs]}]
    return {"format": "lite-flow", "version": VERSION, "name": f"Example: {spec.title}", "nodes": nodes}


def example_html(spec: NodeSpec, example: dict[str, Any]) -> str:
    tables = "".join(
        f"<div>{side}</div>" for side in ("".join(_before(spec, example)), "".join(_after(example))) if side
    )
    button = f'<button type="button" data-example="{spec.kind}">Open as a flow</button>' * bool(flow_of(spec, example))
    return (
        f'<div class="guide-example" role="group" aria-label="Example of {escape(spec.title)}">'
        f"<header><b>Example</b>{button}</header>{_settings(spec, example['settings'])}"
        f'<div class="guide-tables">{tables}</div></div>'
    )
