from typing import Annotated

from lite.nodes.base import Declaration
from lite.nodes.external_output import ExternalOutput
from lite.settings import setting


class FlowOutput(ExternalOutput, kw_only=True):
    """A result that this flow returns to the flow that runs it with Run Flow."""

    declared = Declaration("flow_output", "Flow Output", "Output", "log-out")

    name: Annotated[str, setting("Output name")] = "output"
