"""One HTTP request to a granted origin, tried again while that may help."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from lite.errors import CapabilityError, NetworkError, SettingsError, TimedOutError
from lite.notices import counted, excerpt
from lite.outside.gate import Gate
from lite.runtime.contracts import read_bytes
from lite.runtime.outside import HttpFailure, HttpRequest, HttpResponse

SECONDS, RETRIES = 30, 3
LONGEST_WAIT = 300
_PASSING = (408, 429, 500, 502, 503, 504)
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
        raise SettingsError(f"{excerpt(url)} is not a web address, such as https://example.com/items.")
    if parts.username or parts.password:
        raise SettingsError("The address holds a password, which would be saved with the flow. Use a secret.")
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}{'' if port in (None, _PORTS[parts.scheme]) else f':{port}'}"


def require_origin(gate: Gate, url: str) -> None:
    gate.require("network")
    if (origin := origin_of(url)) not in (granted := gate.grants.origins):
        raise CapabilityError(f'{origin} is not listed under "network" in config.json, which has {", ".join(granted)}.')


def _asked_wait(response: HttpResponse) -> float | None:
    """Retry-After is a number of seconds or a date."""
    from email.utils import parsedate_to_datetime

    text = response.headers.get("retry-after", "").strip()
    with suppress(ValueError):
        return int(text) if text.isdigit() else max(0, parsedate_to_datetime(text).timestamp() - time.time())
    return None


async def fetch(gate: Gate, request: HttpRequest, retries: int = RETRIES) -> HttpResponse:
    """The last answer, whatever its status."""
    require_origin(gate, request.url)
    origin = origin_of(request.url)
    for attempt in range(retries + 1):
        answer = await gate.outside.fetch(request)
        if attempt == retries or answer == "cors" or not (isinstance(answer, str) or answer.status in _PASSING):
            break
        asked = None if isinstance(answer, str) else _asked_wait(answer)
        if asked and asked > LONGEST_WAIT:
            raise NetworkError(f"{origin} asks us to wait {asked:,.0f} seconds, and the limit is {LONGEST_WAIT}.")
        await asyncio.sleep(min(2**attempt / 2, 30) if asked is None else asked)
    if isinstance(answer, str):
        raise _explained(answer, origin, request.seconds, attempt + 1)
    return answer


def _explained(failure: HttpFailure, origin: str, seconds: float, attempts: int) -> Exception:
    tried = f"in {counted(attempts, 'attempt')}"
    if failure == "timeout":
        return TimedOutError(f"{origin} was silent for {seconds:g} seconds, {tried}.")
    if failure == "unreachable":
        return NetworkError(f"{origin} could not be reached, {tried}. Check the address and your connection.")
    return NetworkError(
        f"{origin} is there, but the browser may not read its answer. The server must allow this page by CORS: with"
        " Access-Control-Allow-Origin, and Access-Control-Allow-Headers for the headers that we send."
        " A redirect to an origin that config.json does not list looks the same."
    )


def quoted_from(response: HttpResponse, secrets: Sequence[str]) -> str:
    """The start of its body, without any secret that the server repeats."""
    said = read_bytes(response.body, 1 << 16).decode(errors="replace")
    for secret in secrets:
        said = said.replace(secret, "…")
    return excerpt(" ".join(said.split()), 200)


def check_status(response: HttpResponse, url: str, secrets: Sequence[str] = ()) -> None:
    """The message leaves out the address's query, which may hold a key."""
    if 200 <= response.status < 300 and response.status != 206:
        return
    said, hint = quoted_from(response, secrets), " Check the authentication." * (response.status in (401, 403))
    body = "" if said.startswith(('""', '"<')) else f": {said}"
    raise NetworkError(f"{url.partition('?')[0]} answered with status {response.status}{body}.{hint}")
