"""The settings of REST API, and the request that they describe."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, quote, unquote_plus, urlencode, urlsplit

import msgspec
from msgspec import Meta, Raw, json
from msgspec.structs import replace

from lite.errors import SettingsError
from lite.formats.codecs.json.parser import check_depth
from lite.formats.options import Count
from lite.outside.credentials import SECRET_REFERENCE, Secrets, credentials_in
from lite.outside.http import RETRIES, SECONDS, basic_authorization, in_url, origin_of
from lite.outside.options import Positive, RowsOptions, Timeout
from lite.runtime.outside import HttpRequest
from lite.settings import Options, setting
from lite.sql.user_query import REFERENCE, fill_text, parameter_text, parameter_value

_AUTH = {"none": "None", "api_key": "API key", "bearer": "Bearer token", "basic": "Basic"}
_PAGING = {
    "none": "Follow links to the next page",
    "offset": "Offset and limit",
    "page": "Page number",
    "cursor": "Cursor or next-page token",
}
_KEY, _OFFSET, _PAGE, _CURSOR = {"auth": ["api_key"]}, *({"pagination": [each]} for each in list(_PAGING)[1:])
# Forbidden request headers, which a browser drops silently.
_RESERVED = re.compile(
    "(proxy-|sec-|access-control-request-).*|accept-(charset|encoding)|connection|content-length|cookie2?|date|dnt"
    "|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via"
)
_JSON_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{REFERENCE.pattern}')


class Pair(Options, kw_only=True):
    name: Annotated[str, setting("Name")] = ""
    value: Annotated[str, setting("Value")] = ""


class RestOptions(RowsOptions, kw_only=True):
    method: Annotated[Literal["GET", "POST"], setting("Method")] = "GET"
    url: Annotated[str, setting("URL", placeholder="https://", verbatim=True)] = ""
    record_path: Annotated[
        str, setting("Records", "Where the rows are, such as data.items.", placeholder="The top level")
    ] = ""
    body: Annotated[str, setting("JSON body", editor="json", when={"method": ["POST"]}, verbatim=True)] = ""
    params: Annotated[list[Pair], setting("Query parameters", item="parameter")] = []
    headers: Annotated[list[Pair], setting("Headers", item="header")] = []

    auth: Annotated[Literal["none", "api_key", "bearer", "basic"], setting("Authentication", labels=_AUTH)] = "none"
    username: Annotated[str, setting("User name", when={"auth": ["basic"]})] = ""
    secret: Annotated[
        str,
        setting(
            "Secret", "Its name. Its value is never saved in the flow.", editor="secret", when={"auth": list(_AUTH)[1:]}
        ),
    ] = ""
    key_name: Annotated[str, setting("Key name", when=_KEY)] = "X-API-Key"
    key_location: Annotated[
        Literal["header", "query"],
        setting("Send the key in", labels={"header": "A header", "query": "A query parameter"}, when=_KEY),
    ] = "header"

    pagination: Annotated[Literal["none", "offset", "page", "cursor"], setting("Pagination", labels=_PAGING)] = "none"
    offset_param: Annotated[str, setting("Offset parameter", when=_OFFSET)] = "offset"
    limit_param: Annotated[str, setting("Limit parameter", when=_OFFSET)] = "limit"
    page_size: Annotated[Positive, setting("Page size", when=_OFFSET)] = 100
    page_param: Annotated[str, setting("Page parameter", when=_PAGE)] = "page"
    start_page: Annotated[Count, setting("First page", when=_PAGE)] = 1
    cursor_location: Annotated[
        Literal["body", "header"],
        setting("The cursor is in", labels={"body": "The body", "header": "A header"}, when=_CURSOR),
    ] = "body"
    cursor_path: Annotated[str, setting("Cursor", "A path such as meta.next, or the header's name.", when=_CURSOR)] = ""
    cursor_param: Annotated[str, setting("Cursor parameter", when=_CURSOR)] = "cursor"
    max_pages: Annotated[Positive | None, setting("Maximum pages", placeholder="All")] = None
    max_records: Annotated[Positive | None, setting("Maximum records", placeholder="All")] = None

    timeout: Timeout = SECONDS
    max_retries: Annotated[int, Meta(ge=0, le=10), setting("Maximum retries", advanced=True)] = RETRIES
    resend_post: Annotated[
        bool,
        setting(
            "Send a POST again after a time-out",
            "Only for a request that changes nothing, such as a search.",
            when={"method": ["POST"]},
            advanced=True,
        ),
    ] = False

    def check(self) -> None:
        if not self.url:
            raise SettingsError("Give the URL.")
        origin_of(self.url)
        if self.auth != "none" and not self.secret:
            raise SettingsError("Name the secret.")
        if self.pagination == "cursor" and not self.cursor_path:
            raise SettingsError("Say where the cursor is.")
        if self.body.strip():
            self._check_body()
        for each in self.headers:
            _check_header(each.name, each.value)
        if not all(each.name for each in self.params):
            raise SettingsError("Name each query parameter.")

    def _check_body(self) -> None:
        if self.method != "POST":
            raise SettingsError("Only a POST request has a body.")
        check_depth("The body", self.body.encode(errors="replace"))
        try:
            json.decode(self.body.encode(errors="replace"), type=Raw)
        except msgspec.DecodeError as error:
            raise SettingsError(f"The body is not valid JSON: {error}.") from None

    def with_secrets(self, secrets: Secrets) -> "RestOptions":
        """With each reference to a secret replaced by its value."""
        headers = [replace(each, value=secrets.filled(each.value).strip()) for each in self.headers]
        for each in headers:
            _check_header(each.name, each.value)
        return replace(
            self,
            url=secrets.filled(self.url, in_url),
            body=secrets.filled(self.body, _in_json),
            params=[replace(each, value=secrets.filled(each.value)) for each in self.params],
            headers=headers,
        )

    def _authentication(self, secrets: Secrets) -> tuple[dict[str, str], dict[str, str]]:
        """The headers and the query parameters that authenticate a request."""
        if self.auth == "none":
            return {}, {}
        secret = secrets.value(self.secret)
        if self.auth == "basic":
            return {"Authorization": basic_authorization(self.username, secret, secrets)}, {}
        if self.auth == "api_key" and self.key_location == "query":
            return {}, {self.key_name: secret}
        name, value = ("Authorization", f"Bearer {secret}") if self.auth == "bearer" else (self.key_name, secret)
        _check_header(name, value.strip())
        return {name: value.strip()}, {}

    def request(self, secrets: Secrets, paging: Mapping[str, Any], url: str | None = None) -> HttpRequest:
        """`url` is a next page's whole address, which has its own parameters."""
        headers, keys = self._authentication(secrets)
        first, parts = urlsplit(self.url), urlsplit(url or self.url)
        if url:
            # A server often leaves the credentials out of its links.
            given = [*parse_qsl(first.query), *((each.name, each.value) for each in self.params)]
            linked = dict(parse_qsl(parts.query))
            keys = {name: text for name, text in given if name not in linked and credentials_in(text, name)} | keys
            parts = parts._replace(netloc=first.netloc)
        overrides = {**paging, **keys}
        # The URL's own parameters keep their exact encoding, except for those that we set.
        kept = [
            each for each in parts.query.split("&") if each and unquote_plus(each.partition("=")[0]) not in overrides
        ]
        given = [(each.name, each.value) for each in self.params if not url and each.name not in overrides]
        query = "&".join(filter(None, [*kept, urlencode([*given, *overrides.items()], quote_via=quote)]))
        body = self.body.strip() or None
        defaults = {"accept": "application/json"} | ({"content-type": "application/json"} if body else {})
        chosen = [*((each.name, each.value) for each in self.headers), *headers.items()]
        rest = [pair for pair in defaults.items() if pair[0] not in {name.lower() for name, _ in chosen}]
        return HttpRequest(parts._replace(query=query).geturl(), self.timeout, self.method, [*chosen, *rest], body)


def _check_header(name: str, value: str) -> None:
    if not re.fullmatch(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+", name):
        raise SettingsError(f'"{name}" cannot be the name of a header.' if name else "Name each header.")
    if _RESERVED.fullmatch(name.lower()):
        raise SettingsError(f"A web page may not set the header {name}.")
    if not re.fullmatch(r"[\t -~]*", value):
        raise SettingsError(f"The value of the header {name} may hold only ASCII, and no line break.")


def _in_json(secret: str) -> str:
    """A secret that was typed into a body keeps its escapes."""
    is_escaped = re.fullmatch(r'(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*', secret)
    return secret if is_escaped else json.encode(secret).decode()[1:-1]


def fill_url(url: str, parameters: Mapping[str, Any]) -> str:
    """A parameter at the start is an address. Anywhere else it is one piece of text, whatever it holds."""

    def fill(match: re.Match[str]) -> str:
        text = fill_text(match[0], parameters)
        if text in (".", "..") and "?" not in url[: match.start()]:
            raise SettingsError(f'The parameter {match[2]} is "{text}", which would lead to another address.')
        return quote(text, safe="") if match.start() and not SECRET_REFERENCE.fullmatch(text) else text

    return REFERENCE.sub(fill, url := url.strip())


def fill_json(body: str, parameters: Mapping[str, Any]) -> str:
    """A parameter enters as a JSON value, or as part of the string that it stands in."""

    def within_string(match: re.Match[str]) -> str:
        return (
            match[0][1:]
            if match[1]
            else json.encode(parameter_text(parameter_value(match[2], parameters))).decode()[1:-1]
        )

    def fill(token: re.Match[str]) -> str:
        is_string = token[0].startswith('"')
        return (
            REFERENCE.sub(within_string, token[0])
            if is_string
            else json.encode(parameter_value(token[2], parameters)).decode()
        )

    return _JSON_TOKEN.sub(fill, body)
