"""The settings of a Google Analytics 4 report, and the request that is sent to the host's backend for it."""

import datetime
import re
from typing import Annotated, Any, Literal, TypeAlias, get_args

from lite.errors import SettingsError, did_you_mean
from lite.outside.options import HOST_SECONDS, Connection, Positive, RowsOptions, Timeout, request_of
from lite.runtime.outside import HostRequest
from lite.settings import Options, setting

_TextOperator: TypeAlias = Literal[
    "equals", "not_equals", "contains", "begins_with", "ends_with", "regex", "in_list", "not_in_list"
]
_NumberOperator: TypeAlias = Literal[
    "equals", "not_equals", "less_than", "less_equal", "greater_than", "greater_equal", "between"
]
_Range: TypeAlias = Literal["custom", "today", "yesterday", "last_7_days", "last_28_days", "last_90_days"]
_DATES = ("today", "yesterday", "7daysAgo", "28daysAgo", "90daysAgo")
_DATE_HELP = "Such as 2026-01-31, 7daysAgo, yesterday or today."
_METRICS = ("sessions", "totalUsers", "activeUsers", "newUsers", "screenPageViews", "eventCount", "totalRevenue")
_DIMENSIONS = ("date", "pagePath", "eventName", "country", "deviceCategory", "sessionSource", "sessionMedium")
_CUSTOM = {"range": ["custom"]}
# The most rows that GA4 gives for one request, and what it gives when it is sent no limit.
PAGE_ROWS, _ROWS_WITHOUT_LIMIT = 250_000, 10_000


def _labels_for(choices: Any) -> dict[str, str]:
    return {choice: choice.replace("_", " ").capitalize() for choice in get_args(choices)}


class ReportFilter(Options, kw_only=True):
    field: Annotated[str, setting("Field")] = ""
    operator: Annotated[
        Literal[_TextOperator, _NumberOperator],
        setting("Operator", labels=_labels_for(Literal[_TextOperator, _NumberOperator])),
    ] = "equals"
    value: Annotated[str, setting("Value", "Put commas between the values of a list, or the two of Between.")] = ""
    case_sensitive: Annotated[bool, setting("Match letter case")] = False


class ReportSort(Options, kw_only=True):
    field: Annotated[str, setting("Field")] = ""
    descending: Annotated[bool, setting("Descending")] = False


class AnalyticsOptions(RowsOptions, kw_only=True):
    connection: Connection = ""
    property_id: Annotated[str, setting("GA4 property ID", placeholder="The connection's default")] = ""
    range: Annotated[_Range, setting("Dates", labels=_labels_for(_Range))] = "custom"
    start_date: Annotated[str, setting("Start date", _DATE_HELP, suggestions=_DATES, when=_CUSTOM)] = "7daysAgo"
    end_date: Annotated[str, setting("End date", suggestions=_DATES, when=_CUSTOM)] = "yesterday"
    metrics: Annotated[list[str], setting("Metrics", item="metric", suggestions=_METRICS)] = []
    dimensions: Annotated[list[str], setting("Dimensions", item="dimension", suggestions=_DIMENSIONS)] = []
    filters: Annotated[list[ReportFilter], setting("Filters", "A row must match all of them.", item="filter")] = []
    sort: Annotated[list[ReportSort], setting("Sort by", item="field")] = []
    limit: Annotated[Positive | None, setting("Maximum rows", placeholder="All")] = None
    timeout: Timeout = HOST_SECONDS

    def request(self, offset: int = 0) -> HostRequest:
        """The request for one page of the report."""
        if not self.metrics or not all([*self.metrics, *self.dimensions]):
            raise SettingsError("Name at least one metric, and leave no metric or dimension blank.")
        if not re.fullmatch("[0-9]*", self.property_id):
            raise SettingsError(f'"{self.property_id}" is not a property ID, which is a number such as 123456789.')
        start, end = map(_date, self._dates())
        on_metrics = [self._is_metric(each.field) for each in self.filters]
        return request_of(
            "google_analytics",
            "read",
            self,
            property_id=self.property_id,
            start_date=start,
            end_date=end,
            metrics=self.metrics,
            dimensions=self.dimensions,
            metric_filters=[_metric_filter(each) for each, on in zip(self.filters, on_metrics, strict=True) if on],
            dimension_filters=[
                _dimension_filter(each) for each, on in zip(self.filters, on_metrics, strict=True) if not on
            ],
            sort=[
                {"field": each.field, "is_metric": self._is_metric(each.field), "descending": each.descending}
                for each in self.sort
            ],
            offset=offset,
            limit=min(self.limit - offset, PAGE_ROWS) if self.limit else PAGE_ROWS,
        )

    def _dates(self) -> tuple[str, str]:
        if self.range == "custom":
            return self.start_date, self.end_date
        return (f"{self.range.split('_')[1]}daysAgo", "yesterday") if "_" in self.range else (self.range, self.range)

    def _is_metric(self, field: str) -> bool:
        if not field:
            raise SettingsError("Name the field of each filter and sort.")
        if field not in (fields := [*self.metrics, *self.dimensions]):
            raise SettingsError(f'"{field}" is not among the metrics and dimensions.{did_you_mean(field, fields)}')
        return field in self.metrics


def may_be_truncated(rows: int, request: HostRequest) -> bool:
    """Whether another page may follow one with this many rows."""
    return rows in (request.settings["limit"], _ROWS_WITHOUT_LIMIT)


def _date(text: str) -> str:
    try:
        is_relative = re.fullmatch("today|yesterday|[0-9]+daysAgo", text)
        return text if is_relative else datetime.date.fromisoformat(text).isoformat()
    except ValueError:
        raise SettingsError(f'"{text}" is not a date. {_DATE_HELP}') from None


def _validate_filter(given: ReportFilter, operators: Any, kind: str) -> dict[str, Any]:
    if given.operator not in get_args(operators):
        raise SettingsError(f'{given.operator} does not apply to "{given.field}", which is a {kind}.')
    return {"field": given.field, "operator": given.operator}


def _dimension_filter(given: ReportFilter) -> dict[str, Any]:
    values = [each.strip() for each in given.value.split(",")] if "list" in given.operator else [given.value]
    return _validate_filter(given, _TextOperator, "dimension") | {
        "values": values,
        "case_sensitive": given.case_sensitive,
    }


def _metric_filter(given: ReportFilter) -> dict[str, Any]:
    checked, count = _validate_filter(given, _NumberOperator, "metric"), 1 + (given.operator == "between")
    values = [each.strip() for each in given.value.split(",")]
    if len(values) != count or not all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", each) for each in values):
        wanted = "two numbers with a comma between them" if count > 1 else "a number, such as 10 or 2.5"
        raise SettingsError(f'The filter on "{given.field}" needs {wanted}.')
    return checked | {"values": list(map(float, values))}
