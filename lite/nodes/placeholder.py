from collections.abc import Sequence
from typing import Annotated, NoReturn

from lite.errors import UnsupportedError
from lite.formats.options import Count
from lite.nodes.base import MAIN, Declaration, Node
from lite.outside.gate import Gate
from lite.settings import setting


class Placeholder(Node, kw_only=True):
    """Stands for a Flowfile step that could not be imported, and keeps its settings. Replace it with other steps."""

    declared = Declaration(
        "placeholder", "Not imported", "Transform", "circle-dashed", inputs=(), variadic=True, in_palette=False
    )

    original_type: Annotated[str, setting("Original type", verbatim=True)] = ""
    reason: Annotated[str, setting("Reason", verbatim=True)] = ""
    original_settings: Annotated[str, setting("Original settings", editor="long_text", verbatim=True)] = ""
    outputs: Annotated[Count, setting("Outputs", advanced=True)] = 1

    def apply(self, *_: object) -> NoReturn:
        raise UnsupportedError(f'The Flowfile step "{self.original_type}" did not carry over. {self.reason}')

    def require(self, gate: Gate) -> None:
        from lite.nodes import NODES  # Imported late, since NODES is built from this module.

        if self.original_type in NODES and (capability := NODES[self.original_type].declared.capability):
            gate.require(capability)

    def ports(self) -> tuple[None, Sequence[str]]:
        return None, [MAIN, *(f"output-{number}" for number in range(1, min(self.outputs, 20)))]

    def caption(self) -> str:
        return self.original_type
