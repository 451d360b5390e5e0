from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from lite.api import session
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Subflow
from lite.api.subflows import open_subflow, run_flow
from lite.errors import FlowError, LiteError, MissingInputError
from lite.nodes.base import MAIN, Declaration, Node, chosen_column, required
from lite.outside.gate import Gate
from lite.settings import ColumnName, Options, setting


class Binding(Options, kw_only=True):
    parameter: Annotated[str, setting("Parameter")] = ""
    value: Annotated[str, setting("Value", when={"column": [""]})] = ""
    column: Annotated[ColumnName, setting("Or from the column")] = ""


class RunFlow(Node, kw_only=True):
    """Runs another flow as a step. Its Flow Inputs are this step's inputs, and its Flow Outputs the outputs."""

    declared = Declaration(
        "run_flow",
        "Run Flow",
        "Combine",
        "workflow",
        inputs=("parameters",),
        variadic=True,
        optional=True,
        search_terms="subflow loop",
    )

    path: Annotated[str, setting("Flow", "A flow file from Lite Flows or Flowfile.", editor="flow")] = ""
    parameters: Annotated[
        list[Binding],
        setting(
            "Parameters",
            "Give each a value, or take it from a column of the table at the parameters input.",
            item="parameter",
        ),
    ] = []
    each_row: Annotated[
        bool, setting("Run once for each row of parameters", "Otherwise only the first row is used.")
    ] = False
    label_runs: Annotated[bool, setting("Add the parameters and run_index as columns", when={"each_row": [True]})] = (
        True
    )
    inputs: Annotated[list[str], setting("Order of the inputs", item="input", advanced=True)] = []
    outputs: Annotated[list[str], setting("Order of the outputs", item="output", advanced=True)] = []

    def _flow(self) -> Subflow:
        with session.current_run() as run:
            return open_subflow(run, required(self.path, "Choose a flow."))

    def ports(self) -> tuple[Sequence[str], Sequence[str]]:
        flow = self._flow()
        return ["parameters", *(self.inputs or flow.inputs)], [MAIN, *(self.outputs or flow.outputs)[1:]]

    def apply(self, table: LazyFrame | None = None, *frames: LazyFrame | None) -> dict[str, LazyFrame]:
        flow = self._flow()
        inputs = {
            name: frame for name, frame in zip(self.inputs or flow.inputs, frames, strict=False) if frame is not None
        }
        fixed = {
            required(each.parameter, "Name each parameter."): each.value for each in self.parameters if not each.column
        }
        columns = [chosen_column(each.column).alias(each.parameter) for each in self.parameters if each.column]
        options: dict[str, Any] = {}
        if columns or self.each_row:
            if table is None:
                raise MissingInputError("Connect the parameters input.")
            rows = table.select(*required(columns, "Take at least one parameter from a column."))
            options = {
                "each_row": rows if self.each_row else rows.head(1),
                "label_runs": self.each_row and self.label_runs,
            }
        results = run_flow(self.path, inputs, fixed, **options)
        names = self.outputs or flow.outputs
        if unknown := [name for name in names if name not in results]:
            raise FlowError(f'{flow.name} has no output "{unknown[0]}".')
        return {MAIN: results[names[0]], **{name: results[name] for name in names[1:]}}

    def is_pure(self) -> bool:
        return False

    def require(self, gate: Gate) -> None:
        self._flow().require()

    def suggestions(self) -> dict[str, list[str]]:
        flow = self._flow()
        return {"parameter": flow.parameters, "inputs": flow.inputs, "outputs": flow.outputs}

    def tables_read(self) -> list[str]:
        return self._flow().tables_read

    def tables_written(self) -> list[str]:
        return self._flow().tables_written

    def caption(self) -> str:
        with suppress(LiteError):  # The node shows the error instead.
            return self._flow().name.rpartition("/")[2]
        return ""
