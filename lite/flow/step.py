"""A step is a node that has been bound to its inputs. This module also caches steps from one call to the next."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from lite.api.frames.lazyframe import LazyFrame
from lite.engine.scan import Source
from lite.flow.choices import applicable_choices, keeping_parameters
from lite.nodes.base import MAIN, Node
from lite.notices import Notice
from lite.plan.expressions import Over, parts_of
from lite.plan.relations import Distinct, GroupBy, Join, Query, Sort, walk
from lite.sql.compiler import expressions_of

_MAX_CACHED_STEPS = 600


@dataclass
class Step:
    node: Node
    # As the flow stores them, with their parameters not filled in.
    settings: Mapping[str, Any]
    inputs: list[LazyFrame | None]
    frames: dict[str, LazyFrame]
    # The files and tables that it is the first to read.
    sources: list[Source]
    bind_notices: list[Notice]
    row_notices: list[Notice] | None = None
    learned_from_rows: dict[str, object] = field(default_factory=dict)

    def compute_row_notices(self) -> None:
        """Collects the notices that need a pass over the rows, such as how many had no match, and what it learns there."""
        if self.row_notices is None:
            self.learned_from_rows = self.node.learned_from_rows(*self.inputs)
            self.row_notices = self.node.row_notices(*self.inputs)

    @property
    def is_blocking(self) -> bool:
        """Whether it may need all its rows at once, as a sort does and a filter does not."""
        own_plans = walk(self.frames[MAIN].plan, done={frame.plan for frame in self.inputs if frame}, deep=True)
        return any(
            isinstance(plan, Sort | GroupBy | Distinct | Join | Query)
            or any(isinstance(part, Over) for each in expressions_of(plan) for part in parts_of(each))
            for plan in own_plans
        )

    @property
    def notices(self) -> list[Notice]:
        notices = [
            *self.node.notices(self.frames[MAIN]),
            *(self._filter_choices(notice, of_source=True) for source in self.sources for notice in source.notices),
            *(self._filter_choices(notice, of_source=False) for notice in self.bind_notices),
            *(self.row_notices or ()),
        ]
        return [replace(each, choices=keeping_parameters(each.choices, self.settings)) for each in notices]

    def _filter_choices(self, notice: Notice, of_source: bool) -> Notice:
        return replace(notice, choices=applicable_choices(notice.choices, self.node, of_source=of_source))

    @property
    def suggestions(self) -> dict[str, list[str]]:
        found = {key: values for source in self.sources for key, values in source.suggestions.items()}
        return found | self.node.suggestions()

    @property
    def learned(self) -> dict[str, object]:
        return self.node.learned(self.frames[MAIN]) | self.learned_from_rows

    @property
    def detected(self) -> dict[str, str]:
        return {key: value for source in self.sources for key, value in source.detected.items()} | self.node.detected()


class StepCache:
    """The most recently used steps. A cached step keeps its plans, so later steps and cached rows stay valid too."""

    def __init__(self) -> None:
        self._steps: dict[Hashable, Step] = {}

    def get(self, key: Hashable) -> Step | None:
        if key in self._steps:
            self._steps[key] = self._steps.pop(key)
        return self._steps.get(key)

    def put(self, key: Hashable, step: Step) -> None:
        self._steps[key] = step
        if len(self._steps) > _MAX_CACHED_STEPS:
            del self._steps[next(iter(self._steps))]
