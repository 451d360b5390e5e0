"""What a node is. Its fields are its settings; the palette, the drawer and the reference are drawn from them."""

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
    """A button of the drawer, shown where the host offers what it `uses`. With a `question`, the user is asked first."""

    name: str
    label: str
    uses: str
    question: str = ""
    when: dict[str, list[Any]] = {}


@dataclass(frozen=True)
class Declaration:
    """`icon` names a Lucide icon. A `variadic` node takes any number of inputs; an `optional` one needs none.

    `starter` holds the settings that a new node on the canvas starts with, where a blank row invites filling in.
    A node that is not `offered` stays out of the palette.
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
    offered: bool = True
    # Its place in its group of the palette, where the everyday nodes come first.
    rank: int = 99
    # Other words that a search of the palette finds it by.
    also: str = ""
    capability: Capability | None = None
    # The actions of that capability's backend, without which it cannot work.
    uses: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()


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

    @classmethod
    def upgraded(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """The settings of flow format 1 in format 2, with the same meaning. Parameters are not yet filled in."""
        return settings

    def caption(self) -> str:
        """A few words for the node on the canvas."""
        return ""

    def detected(self) -> dict[str, str]:
        """What the settings that were left open come to, beyond what reading a file finds."""
        return {}

    def notices(self, frame: LazyFrame) -> list[Notice]:
        """About the node's own result, beyond what reading a file finds."""
        return []

    def row_notices(self, *args: Any, **kwargs: Any) -> list[Notice]:
        """What only the rows can tell, such as how many had no match. A run and a preview ask."""
        return []

    def is_pure(self) -> bool:
        """Whether its result follows from its settings and its inputs alone, so that it can be remembered."""
        return True

    def ports(self) -> tuple[Sequence[str] | None, Sequence[str]]:
        """Its inputs, or None if it takes any number, and its outputs. A node's settings may decide them."""
        return None if self.declared.variadic else self.declared.inputs, self.declared.outputs

    def suggestions(self) -> dict[str, list[str]]:
        return {}

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        """Settings that the node would have the flow remember."""
        return {}

    def require(self, gate: Gate) -> None:
        """The capabilities that its settings call for, beyond the declared one."""

    def act(self, run: Run, action: str) -> Notice:
        """Answers one of its declared actions. The runner takes a sample itself."""
        raise SettingsError(f'{self.declared.title} has no action "{action}".')

    def code_mentions(self, column: str) -> bool:
        """Whether its SQL or Python names this column. A rename lists such steps, since it cannot rewrite them."""
        return False

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        """Return warnings if renaming these columns of its inputs would change more than the names in its result."""
        return []

    def tables_read(self) -> list[str]:
        return []

    def tables_written(self) -> list[str]:
        return []


class OutputNode(Node):
    """It shows its input in a preview, and acts only in a run."""

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame

    def deliver(self, run: Run, frame: Any) -> Delivery:
        """`frame` is the node's input, or None if it has none."""
        raise NotImplementedError

    def call(self, frame: Any) -> Recipe | None:
        """The public call that does the same, for a script."""
        return None

    def is_pure(self) -> bool:
        return False


def required(value: T, request: str) -> T:
    if not value:
        raise SettingsError(request)
    return value


def chosen(name: str, request: str = "Choose a column.") -> Expr:
    return column(required(name, request))


def all_chosen(names: Sequence[str]) -> list[Any]:
    """As names where Polars would take them for that, since a script reads better so."""
    return [
        name if name != "*" and not name.startswith("^") else chosen(name)
        for name in names
        if required(name, "Choose a column in each row.")
    ]


def parameters_in(text: str) -> dict[str, Any]:
    """The values of those that a verbatim setting refers to."""
    with session.current_run() as run:
        return {name: run.parameters[name] for _, name in REFERENCE.findall(text) if name in run.parameters}
