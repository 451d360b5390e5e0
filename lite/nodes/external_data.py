from typing import Annotated, Any

from lite.api import session
from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe, Variable
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.constructors import outputs_from_anything
from lite.api.io.files import Outputs
from lite.errors import MissingInputError, did_you_mean
from lite.formats.options import ReadOptions
from lite.nodes.base import MAIN, Declaration, Node, required
from lite.settings import setting

# The variable of an exported script that has the tables which its caller passes in.
INPUTS = Variable("inputs")


def read_dataset(name: str, sample: LazyFrame | None = None, **settings: Any) -> Outputs:
    with session.current_run() as run:
        outputs = outputs_from_anything(run.datasets.get(name, sample), **settings)
    dataset = Recipe(INPUTS, "__getitem__", (name,)) if sample is None else Recipe(INPUTS, "get", (name, sample))
    all_outputs = Recipe(None, "outputs_from_anything", (Variable(recipe=dataset),), settings)
    outputs.rows.recipe = all_outputs._replace(name="from_anything")
    outputs.rejects.recipe = Recipe(Variable(recipe=all_outputs), "rejects", None)
    return outputs


class ExternalData(ReadOptions, Node, kw_only=True):
    """A table that the embedding page sends with setInput. It is read and typed as Read data would."""

    declared = Declaration("external_data", "External Data", "Input", "plug", inputs=(), outputs=(MAIN, "rejects"))

    name: Annotated[str, setting("Dataset name", "The name under which the host sends it.")] = "input"

    def apply(self) -> dict[str, LazyFrame]:
        with session.current_run() as run:
            if required(self.name, "Name the dataset.") not in run.datasets:
                hint = did_you_mean(self.name, run.datasets)
                raise MissingInputError(f'The dataset "{self.name}" has not been sent.{hint}')
            outputs = read_dataset(self.name, **settings_of(self, ReadOptions))
        return {MAIN: outputs.rows, "rejects": outputs.rejects}

    def caption(self) -> str:
        return self.name
