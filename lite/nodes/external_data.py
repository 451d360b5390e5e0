from typing import Annotated

from lite.api import session
from lite.api.frame import LazyFrame
from lite.api.io import from_anything
from lite.api.recipes import Recipe, Variable
from lite.errors import MissingInputError, did_you_mean
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting

# In a script, the tables that its caller gives.
INPUTS = Variable("inputs")


def dataset(name: str, sample: LazyFrame | None = None) -> LazyFrame:
    with session.current_run() as run:
        frame = from_anything(run.datasets.get(name, sample))._copy()
    given = Recipe(INPUTS, "__getitem__", (name,)) if sample is None else Recipe(INPUTS, "get", (name, sample))
    frame.recipe = Recipe(None, "from_anything", (Variable(recipe=given),))
    return frame


class ExternalData(Node, kw_only=True):
    """A table that the page around Lite Flows sends with setInput."""

    declared = Declaration("external_data", "External Data", "Input", "plug", inputs=())

    name: Annotated[str, setting("Dataset name", "The name under which the host sends it.")] = "input"

    def apply(self) -> LazyFrame:
        with session.current_run() as run:
            if required(self.name, "Name the dataset.") not in run.datasets:
                hint = did_you_mean(self.name, run.datasets)
                raise MissingInputError(f'The dataset "{self.name}" has not been sent.{hint}')
            return dataset(self.name)

    def caption(self) -> str:
        return self.name
