"""The page's calls for making a column from examples."""

from msgspec import Struct

from lite.formula.examples.suggestions import Suggestions, Trial, suggest, try_formula
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class Example(Struct):
    row: int
    wanted: str


class ExamplesRequest(m.NodeRequest, kw_only=True):
    selected: list[str]
    examples: list[Example]


class TrialRequest(m.NodeRequest, kw_only=True):
    """The rows in `also` are listed in any case."""

    selected: list[str]
    formula: str | None
    also: list[int]
    only_misfits: bool


class ExampleCalls(CallGroup):
    def suggest_formulas(self, request: ExamplesRequest) -> Suggestions:
        with self._table_at(request) as (_, frame):
            return suggest(frame, request.selected, {each.row: each.wanted for each in request.examples})

    def try_formula(self, request: TrialRequest) -> Trial:
        with self._table_at(request) as (_, frame):
            return try_formula(frame, request.selected, request.formula, request.also, request.only_misfits)
