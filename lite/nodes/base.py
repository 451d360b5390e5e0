"""The base class of nodes. A node's fields are its settings, from which its drawer and reference are generated."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias, TypeVar

from msgspec import Struct

from lite.api import session
from lite.api.calls.recipes import Recipe
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.errors import SettingsError
from lite.notices import Notice
from lite.outside.gate import Gate
from lite.runtime.outside import Capability
from lite.settings import Options
from lite.sql.user_query import REFERENCE

Group: TypeAlias = Literal["Input", "Transform", "Reshape", "Combine", "Output"]
MAIN = "main"
T = TypeVar("T")


class Action(Struct, frozen=True):
    """A button in the drawer, shown if the host's backend has the action `uses`. A `question` asks for confirmation."""

    name: str
    label: str
    uses: str
    question: str = ""
    when: dict[str, list[Any]] = {}


@dataclass(frozen=True)
class Declaration:
    """How a node appears in the palette and on the canvas.

    `icon` names a Lucide icon. A `variadic` node takes any number of inputs; an `optional` one needs none.
    `initial_settings` has the settings that a new node on the canvas starts with, such as one blank row to fill in.
    """

    kind: str
    title: str
    group: Group
    icon: str
    inputs: tuple[str, ...] = ("input",)
    outputs: tuple[str, ...] = (MAIN,)
    variadic: bool = False
    optional: bool = False
    initial_settings: dict[str, Any] = field(default_factory=dict)
    in_palette: bool = True
    # Its position in its group of the palette. The most used nodes come first.
    rank: int = 99
    # Other search terms that find it in the palette.
    search_terms: str = ""
    # The settings that its drawer starts with. The others follow, with a class's own before those that it inherits.
    shown_first: tuple[str, ...] = ()
    capability: Capability | None = None
    # The actions that the capability's backend must have for the node to work.
    uses: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()


@dataclass
class Delivery:
    """What an output node did in a run."""

    summary: str
    notices: list[Notice] = field(default_factory=list)
    returned_frames: dict[str, LazyFrame] = field(default_factory=dict)
    # The frame for later nodes, if it is known only after the write.
    result: LazyFrame | None = None


class Node(Options):
    """One step of a flow. A subclass's docstring is the help text that the page shows for it."""

    declared: ClassVar[Declaration]

    if TYPE_CHECKING:

        def apply(self, *args: Any, **kwargs: Any) -> LazyFrame | dict[str, LazyFrame]:
            """Take a frame for each input, and return the node's frame, or a dict with one for each output.

            It must not write anything, since previews call it too.
            """

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Convert settings from flow format 1 to format 2, keeping their meaning. Parameters are not yet filled in."""
        return settings

    def caption(self) -> str:
        """A short summary of the settings, for the node's card on the canvas."""
        return ""

    def summarized_columns(self, frame: LazyFrame) -> dict[str, str] | None:
        """If it sums up rows: for each column of its result that has the unit of an input column, that column."""
        return None

    def detected(self) -> dict[str, str]:
        """The detected values of settings that were left empty, in addition to those that a file's reader detects."""
        return {}

    def notices(self, frame: LazyFrame) -> list[Notice]:
        """Notices about the node's result that need no pass over the rows, in addition to those of its sources."""
        return []

    def row_notices(self, *args: Any, **kwargs: Any) -> list[Notice]:
        """Notices that need a pass over the rows, such as how many had no match. It takes the same frames as `apply`."""
        return []

    def is_pure(self) -> bool:
        """Whether its result depends only on its settings and its inputs, so that the bound step can be cached."""
        return True

    def ports(self) -> tuple[Sequence[str] | None, Sequence[str]]:
        """The names of its inputs (None if it takes any number) and of its outputs. They may depend on its settings."""
        return None if self.declared.variadic else self.declared.inputs, self.declared.outputs

    def suggestions(self) -> dict[str, list[str]]:
        """Values for the drawer to suggest, by the key of their setting."""
        return {}

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        """Settings for the page to save in the flow, such as the columns that a reader has seen."""
        return {}

    def learned_from_rows(self, *args: Any, **kwargs: Any) -> dict[str, object]:
        """Like `learned`, for settings that need a pass over the rows. It takes the same frames as `apply`."""
        return {}

    def require(self, gate: Gate) -> None:
        """Check the capabilities that its settings need, in addition to the declared one."""

    def act(self, run: Run, action: str) -> Notice:
        """Perform one of its declared actions. The action "sample" never arrives here, since the worker handles it."""
        raise SettingsError(f'{self.declared.title} has no action "{action}".')

    def code_mentions(self, column: str) -> bool:
        """Whether its SQL or Python names this column. A rename lists such steps, since it cannot rewrite them."""
        return False

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        """Return warnings if renaming these columns of its inputs would change more than the names in its result."""
        return []

    def tables_read(self) -> list[str]:
        """The catalog tables that it may read. A run writes a table before another step reads it."""
        return []

    def tables_written(self) -> list[str]:
        return []


class OutputNode(Node):
    """A node that writes or sends its rows. It does so only in a run; a preview shows its input."""

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame

    def deliver(self, run: Run, frame: Any) -> Delivery:
        """Write or send the rows. `frame` is the node's input, or None if it has none."""
        raise NotImplementedError

    def call(self, frame: Any) -> Recipe | None:
        """The public call that does the same as `deliver`, for an exported script."""
        return None

    def is_pure(self) -> bool:
        return False


def required(value: T, message: str) -> T:
    """Return a setting's value, or raise an error with `message` if it is empty."""
    if not value:
        raise SettingsError(message)
    return value


def chosen_column(name: str, message: str = "Choose a column.") -> Expr:
    """The column that a setting names. `message` is the error if the setting is empty."""
    return column(required(name, message))


def chosen_columns(names: Sequence[str]) -> list[Any]:
    """The columns that a list setting names.

    Each stays a plain name, which reads better in an exported script, unless Polars would take it for a pattern.
    """
    return [
        name if name != "*" and not name.startswith("^") else chosen_column(name)
        for name in names
        if required(name, "Choose a column.")
    ]


def parameters_in(text: str) -> dict[str, Any]:
    """The values of the parameters that a verbatim setting refers to."""
    with session.current_run() as run:
        return {name: run.parameters[name] for _, name in REFERENCE.findall(text) if name in run.parameters}
