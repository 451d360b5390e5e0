"""Checks a learner's flow against a lesson's task. Only the rows count, so any right way passes."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from lite.errors import LiteError
from lite.flow.runner import Runner
from lite.nodes.base import MAIN
from lite.views.marking import Goal, Mistake, hint_for, rows_of


class Task(Struct, frozen=True):
    """`answers` is a flow. Its step `solution` has the right table, and `mistakes` has a hint for each of its wrong ones.

    Only the `columns` are compared. If the rows must be in order, `sorted_by` is the column that shows it.
    """

    answers: Any
    solution: str
    columns: list[str]
    sorted_by: str | None = None
    mistakes: dict[str, str] = {}

    def goal(self, answers: Runner) -> Goal:
        """The answers are computed from the learner's own copy of the files, which may have been changed."""
        wrong = [Mistake(rows_of(answers.frame(node), self.columns), hint) for node, hint in self.mistakes.items()]
        return Goal(rows_of(answers.frame(self.solution), self.columns), self.sorted_by, wrong)


class Marked(Struct):
    """`node` is the step that has the answer, or else the one that the `hint` is about."""

    node: str
    hint: str | None


def mark(runner: Runner, nodes: list[str], goal: Goal) -> Marked:
    """The result of any of these steps may be the answer. If none is, the first gets a hint, or raises its error."""
    for node in nodes:
        with suppress(LiteError):
            if hint_for(runner.frame(node), goal) is None:
                return Marked(node, None)
    with runner.computing(nodes[0]):
        frames = runner.step(nodes[0]).frames
        right = (name.replace("_", " ") for name, frame in frames.items() if hint_for(frame, goal) is None)
        nearly = (
            f'Its output "{name}" has the right rows. Add a step to that output, such as a Select.' for name in right
        )
        return Marked(nodes[0], hint_for(frames[MAIN], goal, next(nearly, "")))
