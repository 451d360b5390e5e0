"""Imports the flows that Flowfile saves, from its desktop build ("Full") and its browser build ("Lite")."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lite.errors import FlowError, LimitError, LiteError, ParameterError
from lite.flow.document import MAX_NODES, VERSION, FlowDocument, FlowNode
from lite.flow.flowfile import backends, ends, steps
from lite.flow.flowfile.saved import Converted, Saved, convert_type
from lite.flow.flowfile.wiring import inputs_of
from lite.flow.migration import parse_document
from lite.flow.settings import build_node
from lite.formats.files.file_tree import FileTree
from lite.nodes.base import MAIN
from lite.notices import Notice, format_count
from lite.sql.user_query import REFERENCE

_CONVERTERS = backends.CONVERTERS | ends.CONVERTERS | steps.CONVERTERS
_BACKENDS = ("external_source", "api_response")
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, IndexError)


def import_flow(content: dict[str, Any], tree: FileTree) -> tuple[FlowDocument, list[Notice]]:
    try:
        return _convert_flow(content, tree)
    except _MALFORMED as error:
        raise FlowError(f"This Flowfile flow is damaged: {type(error).__name__}, {error}.") from None


def _convert_flow(content: dict[str, Any], tree: FileTree) -> tuple[FlowDocument, list[Notice]]:
    if len(content["nodes"]) > MAX_NODES:
        raise LimitError(f"The flow has {len(content['nodes']):,} steps. The limit is {MAX_NODES:,}.")
    settings = content.get("flowfile_settings") or {}
    parameters = list(map(_parameter, settings.get("parameters") or []))
    is_lite = str(content["flowfile_version"]) == "1.0.0" and "max_parallel_workers" not in settings
    flow_id = str(content.get("flowfile_id"))
    paths: set[tuple[str, ...]] = set()

    def convert() -> tuple[dict[str, Saved], dict[str, Converted]]:
        saved = {
            str(node["id"]): Saved(node, node.get("setting_input") or {}, is_lite, tree, flow_id, paths)
            for node in content["nodes"]
        }
        return saved, {node_id: _convert_node(each, has_parameters=bool(parameters)) for node_id, each in saved.items()}

    saved, converted = convert()
    if len({path[-1] for path in paths}) < len(paths):
        saved, converted = convert()  # Only now do we know which files need their folders to tell them apart.
    if len(saved) < len(content["nodes"]):
        repeated = Counter(str(node["id"]) for node in content["nodes"]).most_common(1)[0][0]
        raise FlowError(f'This Flowfile flow is damaged: two steps have the id "{repeated}".')

    def port(source: tuple[str, int] | None) -> dict[str, str] | str | None:
        if source is None or source[0] not in converted:
            return None
        outputs = converted[source[0]].outputs
        return {"node": source[0], "output": outputs[source[1]]} if 0 < source[1] < len(outputs) else source[0]

    inputs = inputs_of(content)
    for node_id, sources in inputs.items():
        lost = [source[0] for source in sources if source and source[0] not in saved]
        saved[node_id].warnings += [f'Its input from step "{each}" is lost: there is no such step.' for each in lost]
    nodes = [
        node
        for node_id, sources in inputs.items()
        for node in _nodes(node_id, saved[node_id], converted[node_id], list(map(port, sources)))
    ]
    report = [Notice(text, "warning", node=node_id) for node_id, each in saved.items() for text in each.warnings]
    if groups := content.get("groups"):
        report.append(
            Notice(f"The {format_count(len(groups), 'group')} on the canvas did not carry over. The steps did.")
        )
    notes = [
        {"id": f"note-{index}", "text": str(comment.get("text") or ""), "position": _position(comment)}
        for index, comment in enumerate(content.get("comments") or [], start=1)
    ]
    name = str(content.get("flowfile_name") or "")
    flow = {
        "format": "lite-flow",
        "version": VERSION,
        "name": name,
        "nodes": nodes,
        "parameters": parameters,
        "notes": notes,
    }
    return parse_document(flow), report


def _parameter(given: dict[str, Any]) -> dict[str, Any]:
    kind, default = given.get("type") or "string", given.get("default_value")
    return {
        "name": given["name"],
        "type": kind,
        "default": None if default == "" and kind != "string" else default,
        "choices": given.get("enum_values") or [],
        "description": given.get("description") or "",
    }


def _position(item: dict[str, Any]) -> dict[str, float]:
    return {"x": float(item.get("x_position") or 0), "y": float(item.get("y_position") or 0)}


def _convert_node(saved: Saved, has_parameters: bool) -> Converted:
    kind = str(saved.node["type"])
    try:
        if kind in _CONVERTERS:
            converted = _CONVERTERS[kind](saved)
            # Where no parameter is declared, Flowfile leaves ${name} as it is.
            converted = converted._replace(
                settings={
                    key: value
                    if has_parameters or (key in ("rows", "columns") and "rows" in converted.settings)
                    else _escape_parameters(value)
                    for key, value in converted.settings.items()
                    if value is not None
                }
            )
            _check(converted)
            return converted
        reason = "It needs a server." if kind.startswith(_BACKENDS) else "Lite Flows has no such step."
        reason = saved.settings.get("reason") or reason
    except (LiteError, *_MALFORMED) as error:
        reason = str(error) if isinstance(error, LiteError) else f"Its settings are not as expected: {error}."
    kind = saved.settings.get("original_type") or kind
    saved.warnings[:] = [f'The step "{kind}" did not carry over, and is kept as a placeholder. {reason}']
    handles = [int(handle.rpartition("-")[2]) for handle in saved.node.get("output_handles") or []]
    count = min(max([0, *handles]) + 1, 20)
    kept = {
        "original_type": kind,
        "reason": reason,
        "original_settings": json.dumps(saved.settings, indent=1, default=str),
        "outputs": count,
    }
    return Converted("placeholder", kept, (MAIN, *(f"output-{index}" for index in range(1, count))))


def _escape_parameters(value: Any) -> Any:
    return json.loads(REFERENCE.sub(lambda found: f"${found[0]}", json.dumps(value, default=str)))


def _has_nul(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_nul, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and "\0" in value


def _check(converted: Converted) -> None:
    # A cell may contain a NUL character, but a path or a column's name cannot.
    if _has_nul(converted.settings | {"rows": None}):
        raise FlowError("A setting contains a NUL character.")
    try:
        build_node(FlowNode(id="", type=converted.kind, settings=converted.settings), {})
    except ParameterError:
        return  # The parameter gets its value when the flow runs.


def _nodes(node_id: str, saved: Saved, converted: Converted, inputs: list[Any]) -> Iterator[dict[str, Any]]:
    """Where one Flowfile node becomes several of ours, the last one keeps its id."""
    fields = saved.settings.get("output_field_config") or {}
    if fields.get("enabled") and fields.get("fields"):
        if any(handle != "output-0" for handle in saved.node.get("output_handles") or []):
            saved.warnings.append("Its list of output fields did not carry over, since it has several outputs.")
        else:
            saved.after.append(("select", _output_fields(fields)))
    position = _position(saved.node)
    first_node_only = {
        "description": str(saved.node.get("description") or ""),
        "cache": bool(saved.settings.get("cache_results")),
    }
    for index, (kind, settings) in enumerate([(converted.kind, converted.settings), *saved.after]):
        remaining = len(saved.after) - index
        node = {
            "id": f"{node_id}-{index + 1}" if remaining else node_id,
            "type": kind,
            "settings": settings,
            "inputs": inputs,
        }
        yield node | {"position": position | {"y": position["y"] - 90 * remaining}} | ({} if index else first_node_only)
        inputs = [node["id"]]


def _output_fields(config: dict[str, Any]) -> dict[str, Any]:
    mode = config.get("validation_mode_behavior") or "select_only"
    columns = [
        {"name": field["name"], "default": None if (value := field.get("default_value")) is None else str(value)}
        | {"default_type": convert_type(field.get("data_type"))}
        | ({"type": convert_type(field.get("data_type"))} if config.get("validate_data_types") else {})
        for field in config["fields"]
    ]
    missing = {"select_only": "skip", "raise_on_missing": "fail"}.get(mode, "add")
    return {"columns": columns, "keep_others": mode == "add_missing_keep_extra", "missing": missing}
