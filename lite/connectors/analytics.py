"""Runs Google Analytics 4 reports through the Data API's runReport. google-auth gets the access token."""

import json
import re
from collections.abc import Mapping
from functools import cached_property, partial
from threading import Lock
from typing import Any

import google.auth
import msgspec
import pyarrow as pa
import requests
from google.auth.exceptions import GoogleAuthError, RefreshError
from google.auth.transport.requests import Request
from google.oauth2 import credentials, service_account
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from lite.connectors.connection import Connection, redact
from lite.connectors.connector import Call, Connector
from lite.connectors.logins import check_login
from lite.connectors.rows import reply_of
from lite.errors import BackendError, SettingsError
from lite.runtime.outside import HostReply

_SCOPES = ["https://www.googleapis.com/auth/analytics.readonly"]
_RETRY = Retry(
    2, status_forcelist=(500, 502, 503, 504), allowed_methods=None, backoff_factor=0.2, raise_on_status=False
)
_MATCH_TYPES = {
    "equals": "EXACT",
    "contains": "CONTAINS",
    "begins_with": "BEGINS_WITH",
    "ends_with": "ENDS_WITH",
    "regex": "FULL_REGEXP",
}
_OPERATIONS = {
    "equals": "EQUAL",
    "less_than": "LESS_THAN",
    "less_equal": "LESS_THAN_OR_EQUAL",
    "greater_than": "GREATER_THAN",
    "greater_equal": "GREATER_THAN_OR_EQUAL",
}


class AnalyticsSettings(msgspec.Struct, kw_only=True):
    service_account_file: str = ""
    service_account_key: str = ""
    client_id: str = ""
    client_secret: str = ""
    refresh_token: str = ""
    machine_identity: bool = False
    endpoint: str = "https://analyticsdata.googleapis.com"
    login_endpoint: str = "https://oauth2.googleapis.com/token"


class _Value(msgspec.Struct, gc=False):
    value: str = ""


class _Row(msgspec.Struct, rename="camel", gc=False):
    dimension_values: list[_Value] = []
    metric_values: list[_Value] = []


class _Header(msgspec.Struct):
    name: str
    type: str = ""


class _Report(msgspec.Struct, rename="camel"):
    """Google leaves out what is empty or zero. `row_count` is that of the whole report."""

    metric_headers: list[_Header] = []
    rows: list[_Row] = []
    row_count: int = 0


class Analytics(Connector):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        if not (found := re.fullmatch("ga4://([0-9]*)/?", connection.url)):
            raise SettingsError("Its url must be ga4://, which the ID of a default property may follow.")
        self._property, self._settings = found[1], connection.settings_as(AnalyticsSettings)
        oauth = "client_id", "client_secret", "refresh_token"
        check_login(self._settings, ["service_account_file"], ["service_account_key"], oauth, ["machine_identity"])
        self._lock = Lock()

    @cached_property
    def _login(self) -> Any:
        given = self._settings
        if given.machine_identity:
            return google.auth.default(_SCOPES)[0]
        if given.refresh_token:
            client = {"client_id": given.client_id, "client_secret": given.client_secret}
            return credentials.Credentials(None, given.refresh_token, token_uri=given.login_endpoint, **client)  # type: ignore[no-untyped-call]
        try:
            key = json.loads(given.service_account_key or self.connection.path(given.service_account_file).read_bytes())
            key = {**key, "token_uri": given.login_endpoint}
            return service_account.Credentials.from_service_account_info(key, scopes=_SCOPES)  # type: ignore[no-untyped-call]
        except OSError as error:
            raise BackendError(f"Its service_account_file cannot be opened: {error.strerror}.") from None
        except (ValueError, TypeError):
            raise BackendError("Its service account's key is not the JSON file that Google Cloud gives.") from None

    def _token(self, call: Call) -> str:
        with self._lock:
            try:
                if not self._login.valid:
                    self._login.refresh(partial(Request(), timeout=call.seconds))
            except RefreshError as error:
                raise BackendError(f"Google refused the login: {error.args[0]}") from None
            except GoogleAuthError as error:
                raise BackendError(f"The login could not be made: {error}") from None
            return str(self._login.token)

    def _report(self, call: Call, offset: int, limit: int) -> _Report:
        if not re.fullmatch("[0-9]+", property_id := call.settings["property_id"] or self._property):
            raise BackendError("Give the step a property ID, or put one in the connection's url: ga4://123456789.")
        url = f"{self._settings.endpoint.rstrip('/')}/v1beta/properties/{property_id}:runReport"
        body, token = _report_request(call.settings) | {"offset": str(offset), "limit": str(limit)}, self._token(call)

        def authorized(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"  # A plain header would give way to ~/.netrc.
            return request

        try:
            with requests.Session() as session:
                session.mount(url, HTTPAdapter(max_retries=_RETRY))
                response = session.post(url, json=body, auth=authorized, timeout=call.seconds, allow_redirects=False)
        except requests.exceptions.ChunkedEncodingError:
            raise BackendError("The connection was lost while the report was being read.") from None
        except requests.RequestException:
            raise BackendError(f"{self._settings.endpoint} cannot be reached.") from None
        if response.status_code != 200:
            raise BackendError(f"Google Analytics refused the report: {redact(_reason(response), [token])}")
        return msgspec.json.decode(response.content, type=_Report)

    def read(self, call: Call) -> HostReply:
        offset, limit = call.settings["offset"], call.settings["limit"]
        report = self._report(call, offset, limit)
        rows = report.rows
        # A short page would pass for the last one.
        while len(rows) < min(limit, report.row_count - offset):
            call.check()
            more = self._report(call, offset + len(rows), limit - len(rows))
            if not more.rows or more.row_count != report.row_count:
                raise BackendError(f"The report changed or ended before its {report.row_count:,} rows. Run again.")
            rows += more.rows
        whole = {header.name for header in report.metric_headers if header.type == "TYPE_INTEGER"}
        columns = {
            name: pa.array([row.dimension_values[at].value for row in rows], pa.string())
            for at, name in enumerate(call.settings["dimensions"])
        }
        for at, name in enumerate(call.settings["metrics"]):
            texts = pa.array([row.metric_values[at].value or None for row in rows], pa.string())
            columns[name] = texts.cast(pa.int64() if name in whole else pa.float64())
        batch = pa.record_batch(columns)
        return reply_of(call, batch.schema, [batch])

    def validate(self, call: Call) -> str:
        return f"The connection works, and the report has {self._report(call, 0, 1).row_count:,} rows."


def _reason(response: requests.Response) -> str:
    try:
        return str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return f"status {response.status_code}."


def _report_request(settings: Mapping[str, Any]) -> dict[str, Any]:
    request = {
        "dateRanges": [{"startDate": settings["start_date"], "endDate": settings["end_date"]}],
        "metrics": [{"name": name} for name in settings["metrics"]],
        "dimensions": [{"name": name} for name in settings["dimensions"]],
        "orderBys": [_order(each["field"], each["is_metric"], each["descending"]) for each in settings["sort"]],
    }
    filters = {
        "dimensionFilter": [_expression(each, _text_test) for each in settings["dimension_filters"]],
        "metricFilter": [_expression(each, _number_test) for each in settings["metric_filters"]],
    }
    return request | {name: {"andGroup": {"expressions": given}} for name, given in filters.items() if given}


def _order(field: str, is_metric: bool, descending: bool) -> dict[str, Any]:
    kind = "metric" if is_metric else "dimension"
    return {kind: {f"{kind}Name": field}, "desc": descending}


def _expression(given: Mapping[str, Any], test: Any) -> dict[str, Any]:
    expression = {"filter": {"fieldName": given["field"], **test(given["operator"].removeprefix("not_"), given)}}
    return {"notExpression": expression} if given["operator"].startswith("not_") else expression


def _text_test(operator: str, given: Mapping[str, Any]) -> dict[str, Any]:
    case = {"caseSensitive": given["case_sensitive"]}
    if operator == "in_list":
        return {"inListFilter": {"values": given["values"], **case}}
    return {"stringFilter": {"matchType": _MATCH_TYPES[operator], "value": given["values"][0], **case}}


def _number_test(operator: str, given: Mapping[str, Any]) -> dict[str, Any]:
    values = [
        {"int64Value": str(int(each))} if each == int(each) else {"doubleValue": each} for each in given["values"]
    ]
    if operator == "between":
        return {"betweenFilter": {"fromValue": values[0], "toValue": values[1]}}
    return {"numericFilter": {"operation": _OPERATIONS[operator], "value": values[0]}}
