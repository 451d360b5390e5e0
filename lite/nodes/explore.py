from typing import Annotated

from lite.api.frame import LazyFrame
from lite.nodes.base import Declaration, Node
from lite.notices import counted
from lite.settings import setting
from lite.views.charts import Chart


class Explore(Node, kw_only=True):
    """Draws charts over all the rows, and passes them on unchanged."""

    declared = Declaration(
        "explore",
        "Explore",
        "Output",
        "chart-column",
        starter={"charts": [{}]},
        rank=3,
        also="chart graph plot dashboard",
    )

    charts: Annotated[list[Chart], setting("Charts", item="chart")] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame

    def caption(self) -> str:
        return counted(len(self.charts), "chart")
