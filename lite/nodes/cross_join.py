from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node
from lite.nodes.sides import Sides
from lite.notices import Notice


class CrossJoin(Sides, Node, kw_only=True):
    """Pairs every row of one table with every row of another."""

    declared = Declaration("cross_join", "Cross join", "Combine", "grid-2x2", inputs=("left", "right"))

    def apply(self, left: LazyFrame, right: LazyFrame) -> LazyFrame:
        left_side, right_side = self.sides(left, right)
        return left_side.frame.join(right_side.frame, how="cross", suffix=self.suffix)

    def row_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        return self.column_list_notices(left, right)
