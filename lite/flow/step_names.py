"""What an exported script calls a step."""

from pathlib import PurePath

from lite.flow.document import FlowNode
from lite.nodes.base import Node

# A variable holds a step's result, so it is named for that where there is a plain word for it.
_RESULTS = {
    "manual_input": "table",
    "filter": "filtered",
    "select": "selected",
    "formula": "calculated",
    "formula_columns": "calculated",
    "sort": "in_order",
    "group_by": "grouped",
    "join": "joined",
    "cross_join": "pairs",
    "fuzzy_match": "matched",
    "union": "stacked",
    "pivot": "pivoted",
    "unpivot": "unpivoted",
    "clean": "cleaned",
    "check": "checked",
    "rename": "renamed",
    "unique": "distinct",
    "window": "with_windows",
    "compare": "differences",
    "list_files": "file_list",
    "sample": "sampled",
    "transpose": "transposed",
}


def step_title(flow_node: FlowNode, node: Node) -> str:
    return flow_node.name or node.declared.title


def variable_stem(flow_node: FlowNode, node: Node) -> str:
    kind = node.declared.kind
    sheet = getattr(node, "sheet", None)
    source = (sheet if isinstance(sheet, str) and sheet != "*" else "") or PurePath(
        node.caption().rpartition(" · ")[2]
    ).name
    is_named_source = node.declared.group == "Input" and kind not in _RESULTS and source[:1].isalpha()
    return flow_node.name or (source.split(".")[0] if is_named_source else _RESULTS.get(kind, kind))
