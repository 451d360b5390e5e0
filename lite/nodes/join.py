from typing import Annotated

from lite.api.frame import LazyFrame
from lite.formats.options import Options
from lite.nodes.base import Declaration, Node, required
from lite.plan.relations import JoinKind
from lite.settings import setting

_KINDS = {
    "inner": "Rows that match (inner)",
    "left": "All left rows (left)",
    "right": "All right rows (right)",
    "full": "All rows of both (full)",
    "semi": "Left rows that match (semi)",
    "anti": "Left rows with no match (anti)",
    "cross": "Every pair (cross)",
}


class Keys(Options, kw_only=True):
    left: Annotated[str, setting("Left column", editor="column")] = ""
    right: Annotated[str, setting("Right column", editor="right_column")] = ""


class Join(Node, kw_only=True):
    """Puts the rows of two tables side by side where their keys are equal. A null key matches nothing."""

    declared = Declaration("join", "Join", "Combine", "merge", inputs=("left", "right"), starter={"on": [{}]})

    how: Annotated[JoinKind, setting("Keep", labels=_KINDS)] = "inner"
    on: Annotated[list[Keys], setting("Match on", item="key", when={"how": [k for k in _KINDS if k != "cross"]})] = []
    suffix: Annotated[str, setting("Suffix", "For right columns whose name is taken.", advanced=True)] = "_right"

    def apply(self, left: LazyFrame, right: LazyFrame) -> LazyFrame:
        request = "Choose the columns to match on."
        keys = [] if self.how == "cross" else required(self.on, request)
        left_on, right_on = (
            [required(key.left, request) for key in keys],
            [required(key.right, request) for key in keys],
        )
        return left.join(right, how=self.how, left_on=left_on, right_on=right_on, suffix=self.suffix)

    def caption(self) -> str:
        keys = ", ".join(key.left for key in self.on if key.left and self.how != "cross")
        return f"{self.how} on {keys}" if keys else self.how
