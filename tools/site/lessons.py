"""The lessons of examples/lessons/, as the page takes them.

A lesson starts with some steps. Each task has the one step that solves it, which reads the solution of the task before,
and the steps that learners often take instead, each with a hint.
"""

import json
from typing import Any

from msgspec import Struct

from lite.flow.document import VERSION
from lite.flow.lessons import Task
from tools.setup import ROOT


class LessonTask(Struct):
    """`solved` is the lesson's flow with this task done."""

    ask: str
    how: str
    check: Task
    solved: Any


class Lesson(Struct):
    id: str
    title: str
    about: str
    start: Any
    tasks: list[LessonTask]


def _flow(nodes: list[dict[str, Any]]) -> dict[str, Any]:
    return {"format": "lite-flow", "version": VERSION, "nodes": nodes}


def _lesson(name: str, written: dict[str, Any]) -> Lesson:
    nodes, tasks = [{"inputs": [], **node} for node in written["start"]], []
    start = _flow(nodes)
    for number, task in enumerate(written["tasks"], start=1):
        inputs = {"inputs": [nodes[-1]["id"]]}
        wrong = {f"mistake {index}": mistake for index, mistake in enumerate(task["mistakes"])}
        nodes = [*nodes, {"id": f"task {number}", **inputs, **task["step"]}]
        answers = _flow([*nodes, *({"id": id, **inputs, **each["step"]} for id, each in wrong.items())])
        hints = {id: each["hint"] for id, each in wrong.items()}
        check = Task(answers, nodes[-1]["id"], task["columns"], task.get("sorted_by"), hints)
        tasks.append(LessonTask(task["ask"], task["how"], check, _flow(nodes)))
    return Lesson(name, written["title"], written["about"], start, tasks)


def lessons() -> list[Lesson]:
    paths = sorted((ROOT / "examples" / "lessons").glob("*.json"))
    return [_lesson(path.stem.partition("-")[2], json.loads(path.read_text("utf-8"))) for path in paths]
