"""What a node is. Its fields are its settings; the palette, the drawer and the reference are drawn from them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias, TypeVar

from lite.api.frame import LazyFrame
from lite.errors import SettingsError
from lite.formats.options import Options
from lite.notices import Notice

Group: TypeAlias = Literal["Input", "Transform", "Combine", "Output"]
MAIN = "main"
T = TypeVar("T")


@dataclass(frozen=True)
class Declaration:
    """`icon` names a Lucide icon. A `variadic` node takes any number of inputs; an `optional` one needs none.

    `starter` holds the settings that a new node on the canvas starts with, where a blank row invites filling in.
    """

    kind: str
    title: str
    group: Group
    icon: str
    inputs: tuple[str, ...] = ("input",)
    outputs: tuple[str, ...] = (MAIN,)
    variadic: bool = False
    optional: bool = False
    starter: dict[str, Any] = field(default_factory=dict)


@dataclass
class Delivery:
    """What an output node did in a run."""

    summary: str
    notices: list[Notice] = field(default_factory=list)
    handed_over: dict[str, LazyFrame] = field(default_factory=dict)
    # What later nodes get, if that is known only now.
    result: LazyFrame | None = None


class Node(Options):
    """A subclass's docstring is its help."""

    declared: ClassVar[Declaration]

    if TYPE_CHECKING:

        def apply(self, *args: Any, **kwargs: Any) -> LazyFrame | dict[str, LazyFrame]:
            """From a frame per input to the node's frame, or to one per output. It writes nothing."""

    def caption(self) -> str:
        """A few words for the node on the canvas."""
        return ""

    def detected(self) -> dict[str, str]:
        """What the settings that were left open come to, beyond what reading a file finds."""
        return {}

    def notices(self, frame: LazyFrame) -> list[Notice]:
        """About the node's own result, beyond what reading a file finds."""
        return []

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        """Settings that the node would have the flow remember."""
        return {}

    def tables_read(self) -> list[str]:
        return []

    def tables_written(self) -> list[str]:
        return []


class OutputNode(Node):
    """It shows its input in a preview, and acts only in a run."""

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame

    def deliver(self, frame: Any) -> Delivery:
        """`frame` is the node's input, or None if it has none."""
        raise NotImplementedError


def required(value: T, request: str) -> T:
    if not value:
        raise SettingsError(request)
    return value
