"""The three-way merge of two tabs' edits, on seeded flows. Node runs the page's own module."""

import json
import os
import random
import subprocess
from copy import deepcopy
from graphlib import TopologicalSorter
from itertools import count

import pytest

from lite.flow.migration import parse_document
from tools.setup import WEB

CASES = 40 * int(os.environ.get("LITE_EXAMPLES", "25"))
_MERGE_ALL = """
import { readFileSync } from "node:fs";
import { merge } from "./merge.mjs";
const merged = JSON.parse(readFileSync(0, "utf8")).map((sides) => merge(...sides));
console.log(JSON.stringify(merged.map(({ flow, conflicts }) => [flow, conflicts])));
"""
_unique = count(1)


@pytest.fixture(scope="module")
def merge_all(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merge")
    bundling = [WEB / "node_modules/.bin/rolldown", "src/flow/merge.ts", "--file", folder / "merge.mjs"]
    subprocess.run(bundling, cwd=WEB, check=True, capture_output=True)
    (folder / "all.mjs").write_text(_MERGE_ALL)
    return lambda cases: json.loads(
        subprocess.check_output(["node", folder / "all.mjs"], input=json.dumps(cases).encode())
    )


def sources(node):
    return [each if isinstance(each, str) else each["node"] for each in node.get("inputs", []) if each]


def upstream(flow, id):
    nodes = {node["id"]: node for node in flow["nodes"]}
    return {id}.union(*(upstream(flow, source) for source in sources(nodes[id])))


def edit(chance, flow):
    """As the page does it, with the next free number as an id. A node's type, and a note's x, tell it from any other."""
    new, nodes, notes, parameters = next(_unique), flow["nodes"], flow["notes"], flow["parameters"]
    id = str(max((int(thing["id"]) for thing in nodes + notes), default=0) + 1)
    node = chance.choice(nodes) if nodes else None
    match chance.choice(["add", "add", "set", "set", "nested", "unset", "move", "wire", "remove", "note", "other"]):
        case "set" if node:
            node["settings"][chance.choice(["a", "b", "constructor"])] = chance.choice([new, [new]])
        case "nested" if node:
            node["settings"].setdefault("map", {})[chance.choice("xyz")] = new
        case "unset" if node:
            node["settings"].pop("a", None)
        case "move" if node:
            node["position"] = {"x": new, "y": 0}
        case "wire" if node:
            allowed = [each["id"] for each in nodes if node["id"] not in upstream(flow, each["id"])]
            source = chance.choice([*allowed, None])
            node["inputs"][chance.randrange(2)] = source and chance.choice([source, {"node": source, "output": "o"}])
        case "remove" if node:
            nodes.remove(node)
            for other in nodes:
                other["inputs"] = [None if sources({"inputs": [e]}) == [node["id"]] else e for e in other["inputs"]]
        case "note" if notes and chance.random() < 0.5:
            chance.choice(notes)["text"] = str(new)
        case "note":
            notes.append({"id": id, "text": "", "position": {"x": new, "y": 0}})
        case "other" if chance.random() < 0.3:
            flow["name"] = str(new)
        case "other" if parameters and chance.random() < 0.6:
            chance.choice(parameters)[chance.choice(["default", "description"])] = str(new)
        case "other":
            parameters.append({"name": f"p{new}"})
        case _:
            inputs = [node and node["id"], None]
            nodes.append({"id": id, "type": f"t{new}", "settings": {}, "inputs": inputs, "position": {"x": 0, "y": 0}})


def edited(chance, flow, most):
    flow = deepcopy(flow)
    for _ in range(chance.randint(0, most)):
        edit(chance, flow)
    return flow


def facts(flow):
    """All that a flow says, as single values that do not depend on ids."""
    kinds, found = {node["id"]: node["type"] for node in flow["nodes"]}, {("name",): flow.get("name")}
    for node in flow["nodes"]:
        kind, settings = node["type"], dict(node["settings"])
        found[kind,], found[kind, "position"] = True, node["position"]
        found |= {(kind, "map", key): value for key, value in settings.pop("map", {}).items()}
        found |= {(kind, "setting", key): value for key, value in settings.items()}
        for slot, each in enumerate(node["inputs"]):
            found[kind, "input", slot] = each and (kinds[sources({"inputs": [each]})[0]], isinstance(each, str))
    found |= {("note", note["position"]["x"]): note["text"] for note in flow.get("notes", [])}
    found |= {(each["name"], key): value for each in flow.get("parameters", []) for key, value in each.items()}
    return {key: value for key, value in found.items() if value is not None}


def changes(base, side):
    return {key: side.get(key) for key in base.keys() | side.keys() if base.get(key) != side.get(key)}


def can_both_hold(base, mine, theirs):
    """Judged on the facts alone: no value set two ways, nothing left of a deleted node, and no circle."""
    if any(mine[key] != theirs[key] for key in mine.keys() & theirs.keys()):
        return False
    for one, other in [(mine, theirs), (theirs, mine)]:
        gone = {key[0] for key, value in one.items() if len(key) == 1 and value is None and (key not in other)}
        if gone & {key[0] for key in other}:
            return False
    joined = {key: value for key, value in (base | mine | theirs).items() if value is not None}
    wires = [(key[0], value[0]) for key, value in joined.items() if key[1:2] == ("input",)]
    while free := [wire for wire in wires if (wire[1],) in joined and all(wire[1] != other[0] for other in wires)]:
        wires = [wire for wire in wires if wire not in free]
    return not wires


def test_no_edit_is_lost_and_only_incompatible_edits_conflict(merge_all):
    chance, empty = random.Random(1), {"format": "lite-flow", "version": 2, "nodes": [], "notes": [], "parameters": []}
    bases = [edited(chance, empty, 16) for _ in range(CASES)]
    cases = [(base, edited(chance, base, 5), edited(chance, base, 5)) for base in bases]
    outcomes = merge_all(cases)
    for case, (merged, conflicts) in zip(cases, outcomes, strict=True):
        parse_document(merged)
        TopologicalSorter({node["id"]: sources(node) for node in merged["nodes"]}).prepare()
        ids = [thing["id"] for thing in merged["nodes"] + merged.get("notes", [])]
        assert len(ids) == len(set(ids)), case
        base, result = facts(case[0]), facts(merged)
        mine, theirs = (changes(base, facts(side)) for side in case[1:])
        assert conflicts != can_both_hold(base, mine, theirs), case
        # After a conflict, `theirs` is kept whole as a copy.
        assert {key: result.get(key) for key in mine} == mine, case
        if not conflicts:
            assert changes(base, result) == mine | theirs, case
    assert 0.1 < sum(conflicts for _, conflicts in outcomes) / CASES < 0.5


def test_identical_new_nodes_merge_and_conflicting_settings_are_not_mixed(merge_all):
    def flow(*nodes):
        return {"format": "lite-flow", "version": 2, "nodes": [{"type": "t", **node} for node in nodes]}

    def table(columns, rows):
        return flow({"id": "1", "settings": {"columns": columns, "rows": rows}, "inputs": []})

    def chain(path):
        return flow({"id": "1", "settings": {"path": path}}, {"id": "2", "inputs": ["1"]})

    twins, chains, cells = merge_all(
        [
            (flow(), chain("a"), chain("a")),
            (flow(), chain("a"), chain("b")),
            (table(["a"], [[1]]), table(["a"], [[2]]), table(["a", "b"], [[1, 0]])),
        ]
    )
    assert twins == [chain("a"), False]
    assert [(node["id"], node.get("inputs")) for node in chains[0]["nodes"]] == [
        ("1", None), ("2", ["1"]), ("3", None), ("4", ["3"]),
    ]  # fmt: skip
    assert cells == [table(["a"], [[2]]), True]
