from collections.abc import Iterable
from typing import Annotated

from lite.api import session
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, required
from lite.nodes.external_data import read_dataset
from lite.nodes.manual_input import BLANK, Cells
from lite.notices import Choice
from lite.settings import setting


class FlowInput(Cells, Node, kw_only=True):
    """A table that another flow passes in with Run Flow. When none does, it gives the sample rows."""

    declared = Declaration("flow_input", "Flow Input", "Input", "log-in", inputs=(), initial_settings=BLANK)

    name: Annotated[str, setting("Input name")] = "input"

    def apply(self) -> LazyFrame:
        name = required(self.name, "Name the input.")
        return read_dataset(name, self.table() if self.columns else None).rows

    def adapt_choices(self, choices: Iterable[Choice]) -> tuple[Choice, ...]:
        """The settings describe the sample, and have no effect on a table that is passed in."""
        with session.current_run() as run:
            return () if self.name in run.datasets else super().adapt_choices(choices)

    def caption(self) -> str:
        return self.name
