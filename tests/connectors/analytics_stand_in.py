"""A stand-in for Google's token endpoint and for runReport, written from the documentation of the Data API v1beta."""

import json
import operator
import re
from urllib.parse import parse_qsl

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

TOKEN = "made-up-access-token"
OAUTH = {"client_id": "made-up-id", "client_secret": "made-up-secret", "refresh_token": "made-up-refresh-token"}
_DIMENSIONS = ("date", "country")
_METRICS = {"sessions": "TYPE_INTEGER", "totalRevenue": "TYPE_CURRENCY"}
_ROWS = [("20260101", "Norway", 10, 1.5), ("20260101", "norfolk", 20, 0), ("20260102", "Sweden", 2**53 + 1, 2.25)]
_FIELDS = {"dateRanges", "metrics", "dimensions", "dimensionFilter", "metricFilter", "orderBys", "offset", "limit"}
_MATCHES = {
    "EXACT": operator.eq,
    "CONTAINS": operator.contains,
    "BEGINS_WITH": str.startswith,
    "ENDS_WITH": str.endswith,
    "FULL_REGEXP": lambda text, pattern: re.fullmatch(pattern, text),
}
_OPERATIONS = {
    "EQUAL": operator.eq,
    "LESS_THAN": operator.lt,
    "LESS_THAN_OR_EQUAL": operator.le,
    "GREATER_THAN": operator.gt,
    "GREATER_THAN_OR_EQUAL": operator.ge,
}


def new_service_account(origin):
    """Its key file's text, and its public key."""
    key, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode()
    file = {"client_email": "reports@made-up.invalid", "private_key": private, "private_key_id": "1"}
    file |= {"token_uri": f"{origin}/token", "gcs_base_url": origin}
    return json.dumps(file), key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)


def _error(status, message):
    return status, {"error": {"code": status, "message": message}}, {}


def _number(value):
    return int(value["int64Value"]) if "int64Value" in value else value["doubleValue"]


def _passes(expression, row):
    match expression:
        case {"andGroup": {"expressions": parts}}:
            return all(_passes(part, row) for part in parts)
        case {"notExpression": inner}:
            return not _passes(inner, row)
        case {"filter": {"fieldName": name, "numericFilter": test}}:
            return _OPERATIONS[test["operation"]](row[name], _number(test["value"]))
        case {"filter": {"fieldName": name, "betweenFilter": test}}:
            return _number(test["fromValue"]) <= row[name] <= _number(test["toValue"])
        case {"filter": {"fieldName": name, "stringFilter": test}}:
            fold = str if test.get("caseSensitive") else str.lower
            return _MATCHES[test["matchType"]](fold(row[name]), fold(test["value"]))
        case {"filter": {"fieldName": name, "inListFilter": test}}:
            fold = str if test.get("caseSensitive") else str.lower
            return fold(row[name]) in map(fold, test["values"])
    raise ValueError(expression)


class Google:
    """Answers the requests of a `web_api`. It has the property 123, and gives at most `page_rows` at a time."""

    def __init__(self, public_key):
        self.public_key, self.page_rows = public_key, 250_000
        self.rows = [dict(zip([*_DIMENSIONS, *_METRICS], row, strict=True)) for row in _ROWS]

    def __call__(self, request):
        if request.path == "/token":
            return self._token(dict(parse_qsl(request.body.decode())))
        if request.headers["authorization"] != f"Bearer {TOKEN}":
            return _error(401, "The request has invalid authentication credentials.")
        if (request.method, request.path) != ("POST", "/v1beta/properties/123:runReport"):
            return _error(403, "The user has no permission for this property.")
        return self._report(json.loads(request.body))

    def _token(self, form):
        try:
            if form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer":
                is_valid = jwt.decode(form["assertion"], self.public_key)["scope"].endswith("/analytics.readonly")
            else:
                is_valid = form == OAUTH | {"grant_type": "refresh_token"}
        except ValueError:
            is_valid = False
        refusal = 400, {"error": "invalid_grant", "error_description": "Bad Request"}, {}
        return {"access_token": TOKEN, "expires_in": 3600, "token_type": "Bearer"} if is_valid else refusal

    def _report(self, asked):
        dimensions, metrics = ([each["name"] for each in asked[kind]] for kind in ("dimensions", "metrics"))
        if unknown := (set(asked) - _FIELDS) | (set(dimensions) - set(_DIMENSIONS)) | (set(metrics) - set(_METRICS)):
            return _error(400, f"Field {unknown.pop()} is not valid.")
        rows = self.rows
        for kind, names in [("dimensionFilter", dimensions), ("metricFilter", metrics)]:
            rows = [
                row for row in rows if kind not in asked or _passes(asked[kind], {name: row[name] for name in names})
            ]
        for order in reversed(asked["orderBys"]):
            name = order["metric"]["metricName"] if "metric" in order else order["dimension"]["dimensionName"]
            rows = sorted(rows, key=operator.itemgetter(name), reverse=order["desc"])
        report = {
            "dimensionHeaders": [{"name": name} for name in dimensions],
            "metricHeaders": [{"name": name, "type": _METRICS[name]} for name in metrics],
            "rows": [
                {
                    "dimensionValues": [{"value": row[name]} for name in dimensions],
                    "metricValues": [{"value": str(row[name])} for name in metrics],
                }
                for row in rows[int(asked["offset"]) :][: min(int(asked["limit"]), self.page_rows)]
            ],
            "rowCount": len(rows),
            "kind": "analyticsData#runReport",
        }
        return {name: value for name, value in report.items() if value}
