from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import ColumnNotFoundError, SchemaError
from lite.nodes.base import Declaration, Node
from lite.notices import Notice, format_count
from lite.settings import setting
from lite.views.charts.settings import Chart, with_default_columns


class Explore(Node, kw_only=True):
    """Draws charts over all the rows, and passes them on unchanged."""

    declared = Declaration(
        "explore",
        "Explore",
        "Output",
        "chart-column",
        initial_settings={"charts": [{}]},
        rank=3,
        search_terms="chart graph plot dashboard kpi figure box",
    )

    charts: Annotated[list[Chart], setting("Charts", item="chart")] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame

    def notices(self, frame: LazyFrame) -> list[Notice]:
        broken = []
        for number, chart in enumerate(self.charts, 1):
            try:
                with_default_columns(chart, frame.schema)
            except (ColumnNotFoundError, SchemaError) as error:
                broken.append(Notice(f"Chart {number} cannot be drawn. {error}", "warning"))
        return broken

    def caption(self) -> str:
        return format_count(len(self.charts), "chart")
