from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.nodes.base import Declaration, Delivery, OutputNode, required
from lite.settings import setting


class ExternalOutput(OutputNode, kw_only=True):
    """Sends a table to the embedding page when the flow runs."""

    declared = Declaration("external_output", "External Output", "Output", "send")

    name: Annotated[str, setting("Output name", "The name under which the host gets it.")] = "result"

    def apply(self, frame: LazyFrame) -> LazyFrame:
        required(self.name, "Name the output.")
        return frame

    def deliver(self, run: Run, frame: LazyFrame) -> Delivery:
        return Delivery(f"Sent {self.name}", returned_frames={self.name: frame})

    def caption(self) -> str:
        return self.name
