"""The page's calls for learning: a step as code, and the check of a lesson's task."""

from typing import Literal

from msgspec import Struct

from lite.flow.lessons import Marked, Task, mark
from lite.flow.migration import parse_document
from lite.flow.polars.script import step_code
from lite.flow.step_sql import step_sql
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class StepCodeRequest(m.NodeRequest, kw_only=True):
    language: Literal["polars", "sql"]


class StepCode(Struct):
    """`helpers` are the definitions that must run before the step's own `code`. Most steps have none."""

    helpers: str
    code: str


class TaskRequest(m.FlowRequest):
    """`nodes` are the steps that may have the answer. A hint is about the first."""

    task: Task
    nodes: list[str]


class HelpCalls(CallGroup):
    def step_code(self, request: StepCodeRequest) -> StepCode:
        if request.language == "polars":
            document = parse_document(request.flow)
            with self._new_run(document, {}).active() as run:
                return StepCode(*step_code(document, run, request.node))
        with self._table_at(request) as (runner, _):
            return StepCode("", step_sql(runner, request.node, request.output))

    def check_task(self, request: TaskRequest) -> Marked:
        with self._previewing(m.FlowRequest(request.task.answers)) as answers:
            goal = request.task.goal(answers)
        with self._previewing(request) as runner:
            return mark(runner, request.nodes, goal)
