from typing import Annotated

from lite.api import session
from lite.api.frame import LazyFrame
from lite.api.io import from_anything
from lite.errors import MissingInputError, did_you_mean
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting


class ExternalData(Node, kw_only=True):
    """A table that the page around Lite Flows sends with setInput."""

    declared = Declaration("external_data", "External Data", "Input", "plug", inputs=())

    name: Annotated[str, setting("Dataset name", "The name under which the host sends it.")] = "input"

    def apply(self) -> LazyFrame:
        with session.current_run() as run:
            if required(self.name, "Name the dataset.") not in run.datasets:
                hint = did_you_mean(self.name, run.datasets)
                raise MissingInputError(f'The dataset "{self.name}" has not been sent.{hint}')
            return from_anything(run.datasets[self.name])

    def caption(self) -> str:
        return self.name
