from typing import Annotated, Literal

from msgspec import Meta

from lite.api.frames.lazyframe import LazyFrame
from lite.formats.options import Count
from lite.nodes.base import Declaration, Node
from lite.notices import format_count
from lite.settings import setting

_METHODS = {"first": "The first rows", "random": "Random rows", "random_fraction": "A random share"}


class Sample(Node, kw_only=True):
    """Keeps the first rows, or rows drawn at random. They stay in their order."""

    declared = Declaration("sample", "Sample", "Transform", "dices", search_terms="head top limit random")

    method: Annotated[Literal["first", "random", "random_fraction"], setting("Keep", labels=_METHODS)] = "first"
    rows: Annotated[Count, setting("Rows", when={"method": ["first", "random"]})] = 10
    percent: Annotated[float, Meta(gt=0, le=100), setting("Percent", when={"method": ["random_fraction"]})] = 10
    seed: Annotated[
        int | None,
        setting(
            "Seed", "The same seed draws the same rows.", placeholder="New each run", when={"method": [*_METHODS][1:]}
        ),
    ] = None

    def apply(self, frame: LazyFrame) -> LazyFrame:
        if self.method == "random_fraction":
            return frame.sample(fraction=self.percent / 100, seed=self.seed)
        return frame.head(self.rows) if self.method == "first" else frame.sample(self.rows, seed=self.seed)

    def is_pure(self) -> bool:
        return self.method == "first" or self.seed is not None

    def caption(self) -> str:
        size = f"{self.percent:g}%" if self.method == "random_fraction" else format_count(self.rows, "row")
        return f"first {size}" if self.method == "first" else f"{size} at random"
