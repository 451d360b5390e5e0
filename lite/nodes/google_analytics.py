from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.connections import read_google_analytics
from lite.nodes.base import Declaration
from lite.nodes.outside import CONNECTIONS, SAMPLE, VALIDATE, RowsNode
from lite.outside.analytics import AnalyticsOptions
from lite.runtime.outside import HostRequest


class GoogleAnalytics(AnalyticsOptions, RowsNode, kw_only=True):
    """Runs a Google Analytics 4 report, through a connection."""

    declared = Declaration(
        "google_analytics_reader",
        "Google Analytics",
        "Input",
        "chart-line",
        inputs=(),
        initial_settings={"metrics": ["sessions"]},
        search_terms="ga4 report",
        capability="google_analytics",
        uses=("read",),
        actions=(SAMPLE, VALIDATE, CONNECTIONS),
    )

    def apply(self) -> LazyFrame:
        return read_google_analytics(**settings_of(self, AnalyticsOptions))

    def request_to_validate(self) -> HostRequest:
        return self.request()

    def suggestions(self) -> dict[str, list[str]]:
        return {"field": [*self.metrics, *self.dimensions]}

    def caption(self) -> str:
        return ", ".join(self.metrics)
