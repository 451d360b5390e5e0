"""The page's calls about an action in the grid, and the step that it is about to add."""

from typing import Any

from msgspec import Struct

from lite.flow.actions.effect import column_changes, missed_later
from lite.flow.actions.joining import joined_settings
from lite.flow.actions.steps import ActionName, NewStep, Rows, Target, step_for
from lite.notices import Notice
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class ActionRequest(m.NodeRequest, kw_only=True):
    action: ActionName
    columns: list[str]
    rows: Rows = Rows()
    option: str = ""


class StepEffect(Struct):
    """See `ColumnChanges`, and `joined_settings` for `joined`."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    joined: dict[str, Any] | None
    detected: dict[str, str]
    suggestions: dict[str, list[str]]


class StepChecked(Struct):
    notices: list[Notice]


class ActionCalls(CallGroup):
    def action_step(self, request: ActionRequest) -> NewStep:
        with self._table_at(request) as (_, frame):
            return step_for(request.action, Target(frame, request.columns, request.rows, request.option))

    def step_effect(self, request: m.NodeRequest) -> StepEffect:
        """What a step does to the columns of its first input. This needs no pass over the rows."""
        with self._table_at(request) as (runner, frame):
            step = runner.step(request.node)
            return StepEffect(
                *column_changes(step, frame),
                joined=joined_settings(runner.document, request.node),
                detected=step.detected,
                suggestions=step.suggestions,
            )

    def check_step(self, request: m.NodeRequest) -> StepChecked:
        """Computes all its rows, since a preview's first rows may hide a value that fails."""
        with self._table_at(request) as (runner, frame):
            frame.engine.check(frame.plan)
            (step := runner.step(request.node)).compute_row_notices()
            removed = column_changes(step, frame).removed
            return StepChecked([*missed_later(runner.document, request.node, removed), *runner.notices(request.node)])
