"""Sends one HTTP request to an allowed origin, and retries it after temporary failures."""

import asyncio
import json
import re
import time
from base64 import b64encode
from contextlib import suppress
from urllib.parse import quote, quote_plus, unquote, urlsplit

from lite.errors import CapabilityError, NetworkError, SettingsError, TimedOutError
from lite.notices import Choice, excerpt, format_count
from lite.outside.credentials import Secrets, conceal_credentials, credentials_in
from lite.outside.gate import Gate
from lite.runtime.contracts import read_bytes
from lite.runtime.outside import HttpFailure, HttpRequest, HttpResponse

SECONDS, RETRIES = 30, 3
MAX_WAIT_SECONDS = 300
# These statuses mean that the server did not process the request. After any other failure, it may have.
_NOT_PROCESSED = (408, 429, 503)
_TEMPORARY = (*_NOT_PROCESSED, 500, 502, 504)
_RESEND = Choice("This request only reads: send it again", ("resend_post",), True)
_PORTS = {"http": 80, "https": 443}


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def origin_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not is_url(url) or not host or "\\" in parts.netloc:
        raise SettingsError(
            f"{excerpt(conceal_credentials(url))} is not a web address, such as https://example.com/items."
        )
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}{'' if port in (None, _PORTS[parts.scheme]) else f':{port}'}"


def require_origin(gate: Gate, url: str) -> None:
    gate.require("network")
    if (origin := origin_of(url)) not in (granted := gate.grants.origins):
        raise CapabilityError(f'{origin} is not listed under "network", which has {", ".join(granted)}.')


def _retry_after(response: HttpResponse) -> float | None:
    """Retry-After is a number of seconds or a date."""
    from email.utils import parsedate_to_datetime

    text = response.headers.get("retry-after", "").strip()
    with suppress(ValueError):
        return int(text) if text.isdigit() else max(0, parsedate_to_datetime(text).timestamp() - time.time())
    return None


def in_url(secret: str) -> str:
    """A secret that was typed into an address keeps its escapes."""
    return re.sub("%25(?=[0-9A-Fa-f]{2})", "%", quote(secret, safe=":"))


def basic_authorization(user: str, password: str, secrets: Secrets) -> str:
    secrets.used.add(encoded := b64encode(f"{user}:{password}".encode()).decode())
    return f"Basic {encoded}"


def _prepare_request(gate: Gate, request: HttpRequest, secrets: Secrets) -> HttpRequest:
    pairs = [{"name": name, "value": value} for name, value in request.headers]
    secrets.used.update(text for _, text in credentials_in([request.url, pairs, request.body]))
    # A redirect takes the body and every header along, but for Authorization. The page's policy stops one that leads
    # to an origin that is not listed, and a browser does not say where one leads.
    sent = [value for name, value in request.headers if name.lower() != "authorization"] + [request.body or ""]
    if len(gate.grants.origins) > 1 and any(each in text for text in sent for each in _encoded_secrets(secrets)):
        request = request._replace(redirect="manual")
    parts = urlsplit(request.url)
    if parts.username is None:
        return request
    # A browser refuses an address with a user name.
    basic = basic_authorization(unquote(parts.username), unquote(parts.password or ""), secrets)
    headers = [*request.headers, ("Authorization", basic)]
    has_own = any(name.lower() == "authorization" for name, _ in request.headers)
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return request._replace(url=url, headers=request.headers if has_own else headers)


async def fetch(
    gate: Gate, request: HttpRequest, secrets: Secrets, retries: int = RETRIES, resend_post: bool = False
) -> HttpResponse:
    """Return the last response, whatever its status. A POST that the server may have processed is not retried."""
    require_origin(gate, request.url)
    origin, request = origin_of(request.url), _prepare_request(gate, request, secrets)
    for attempt in range(retries + 1):
        response = await gate.outside.fetch(request)
        if attempt == retries or response == "cors" or not (isinstance(response, str) or response.status in _TEMPORARY):
            break
        if (
            request.method == "POST"
            and not resend_post
            and (isinstance(response, str) or response.status not in _NOT_PROCESSED)
        ):
            if not isinstance(response, str):
                break
            error = _network_error(response, origin, request.seconds, attempt + 1)
            raise type(error)(f"{error} It may have acted on the POST, so that was not sent again.", choices=[_RESEND])
        retry_after = None if isinstance(response, str) else _retry_after(response)
        if retry_after and retry_after > MAX_WAIT_SECONDS:
            raise NetworkError(
                f"{origin} asks us to wait {retry_after:,.0f} seconds, and the limit is {MAX_WAIT_SECONDS}."
            )
        await asyncio.sleep(min(2**attempt / 2, 30) if retry_after is None else retry_after)
    if isinstance(response, str):
        raise _network_error(response, origin, request.seconds, attempt + 1)
    if request.redirect == "manual" and response.status == 0:
        raise NetworkError(
            f"{origin} answered with a redirect, which could take the credentials to another origin."
            " Give the address that it leads to."
        )
    return response


def _network_error(failure: HttpFailure, origin: str, seconds: float, attempts: int) -> NetworkError | TimedOutError:
    tried = f"in {format_count(attempts, 'attempt')}"
    if failure == "timeout":
        return TimedOutError(f"{origin} did not respond for {seconds:g} seconds, {tried}.")
    if failure == "unreachable":
        return NetworkError(f"{origin} could not be reached, or the connection was lost, {tried}. Check the address.")
    return NetworkError(
        f"{origin} responded, but the browser is not allowed to read the response. The server must allow this page by CORS: with"
        " Access-Control-Allow-Origin, and Access-Control-Allow-Headers for the headers that we send."
        " A redirect to an origin that config.json does not list looks the same."
    )


def _encoded_secrets(secrets: Secrets) -> list[str]:
    """Every encoding in which a secret may appear, longest first, because one may contain another."""
    plain = {*secrets.used, *map(unquote, secrets.used)}
    encoders = (str, quote, quote_plus, in_url, lambda text: quote(text, safe=""), lambda text: json.dumps(text)[1:-1])
    return sorted({each(text) for text in plain for each in encoders}, key=len, reverse=True)


def _redact(text: str, secrets: Secrets) -> str:
    for secret in _encoded_secrets(secrets):
        text = text.replace(secret, "…")
    return text


def body_excerpt(response: HttpResponse, secrets: Secrets) -> str:
    """The start of the response's body, with any secret that the server echoes or issues redacted."""
    content = read_bytes(response.body, 1 << 16).decode(errors="replace")
    secrets.used.update(text for _, text in credentials_in(content[:4096]) if len(text) >= 16 and " " not in text)
    return excerpt(" ".join(_redact(content, secrets).split()), 200)


def public_url(url: str, secrets: Secrets) -> str:
    """The URL for a message, without the user name and the query, which may contain a key that we do not recognize."""
    parts = urlsplit(url)
    return origin_of(url) + _redact(parts.path, secrets)


def check_status(response: HttpResponse, url: str, secrets: Secrets) -> None:
    if 200 <= response.status < 300 and response.status != 206:
        return
    content, hint = body_excerpt(response, secrets), " Check the authentication." * (response.status in (401, 403))
    body = "" if content.startswith(('""', '"<')) else f": {content}"
    raise NetworkError(f"{public_url(url, secrets)} answered with status {response.status}{body}.{hint}")
