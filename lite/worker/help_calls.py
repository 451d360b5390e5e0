"""The page's calls for learning: a step as code, and the check of a lesson's task."""

from typing import Literal

from lite.flow.lessons import Marked, Task, mark
from lite.flow.step_sql import step_sql
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class StepCodeRequest(m.NodeRequest, kw_only=True):
    language: Literal["sql"]


class TaskRequest(m.FlowRequest):
    """`nodes` are the steps that may have the answer. A hint is about the first."""

    task: Task
    nodes: list[str]


class HelpCalls(CallGroup):
    def step_code(self, request: StepCodeRequest) -> m.Exported:
        with self._table_at(request) as (runner, _):
            return m.Exported(step_sql(runner, request.node, request.output))

    def check_task(self, request: TaskRequest) -> Marked:
        with self._previewing(m.FlowRequest(request.task.answers)) as answers:
            goal = request.task.goal(answers)
        with self._previewing(request) as runner:
            return mark(runner, request.nodes, goal)
