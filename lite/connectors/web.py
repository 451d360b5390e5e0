"""HTTP for REST API and URLs on CPython. As in the page, a request has no cookie, and stays within the listed origins."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import urljoin

import requests
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from urllib3.exceptions import ReadTimeoutError

from lite.errors import NetworkError, SettingsError
from lite.outside.http import origin_of
from lite.runtime.contracts import Spool
from lite.runtime.outside import HttpFailure, HttpRequest, HttpResponse

_MAX_REDIRECTS = 20
_PIECE_BYTES = 1 << 20


class Web:
    def __init__(self, origins: Sequence[str], spool: Callable[[], Spool]) -> None:
        self._origins, self._spool = origins, spool
        # A session would add cookies, and logins from ~/.netrc.
        self._adapter = HTTPAdapter()

    def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        origin = origin_of(request.url)
        try:
            return self._follow(request)
        except requests.exceptions.SSLError:
            raise NetworkError(
                f"No secure connection to {origin} could be made. If your own authority signed its certificate,"
                " name that authority's file in the environment variable REQUESTS_CA_BUNDLE."
            ) from None
        except ValueError:  # Its message would quote the header or the address, which may hold a secret.
            raise SettingsError(f"The request to {origin} has an address or a header that is not valid.") from None
        except requests.RequestException as error:
            is_silent = isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError)
            return "timeout" if is_silent else "unreachable"

    def _follow(self, request: HttpRequest) -> HttpResponse:
        origin = origin_of(request.url)
        for _ in range(_MAX_REDIRECTS + 1):
            with self._send(request, origin) as response:
                if response.is_redirect and request.redirect == "follow":
                    request = _redirected(request, response)
                    continue
                spool, headers = self._spool(), {name.lower(): text for name, text in response.headers.items()}
                for piece in response.iter_content(_PIECE_BYTES):
                    spool.file.write(piece)
                status = 0 if response.is_redirect else response.status_code
                return HttpResponse(status, headers, spool.finish(), response.url)
        raise NetworkError(f"{origin} redirects more than {_MAX_REDIRECTS} times.")

    def _send(self, request: HttpRequest, first_origin: str) -> requests.Response:
        given: CaseInsensitiveDict[str] = CaseInsensitiveDict()
        for name, text in request.headers:
            given[name] = f"{given[name]}, {text.strip()}" if name in given else text.strip()
        given.pop("Host", None)  # It could name another site on the same server.
        (headers := requests.utils.default_headers()).update(given)
        prepared = requests.Request(request.method, request.url, headers, data=(request.body or "").encode()).prepare()
        # The address is checked as it will be sent, since libraries differ over unusual ones.
        if (origin := _origin_or_none(url := prepared.url or "")) not in self._origins:
            raise NetworkError(
                f"{first_origin} leads to {origin or 'an address'}, which network in the connections file does not list."
            )
        environment = requests.Session().merge_environment_settings(url, {}, True, None, None)
        return self._adapter.send(prepared, timeout=request.seconds, **environment)


def _origin_or_none(url: str) -> str | None:
    with suppress(SettingsError):
        return origin_of(url)
    return None


def _redirected(request: HttpRequest, response: requests.Response) -> HttpRequest:
    """The next request, as a browser would make it."""
    url = urljoin(request.url, requests.Session().get_redirect_target(response))
    dropped = {"authorization", "cookie"} if _origin_or_none(url) != origin_of(request.url) else set()
    if response.status_code not in (307, 308):
        request, dropped = request._replace(method="GET", body=None), dropped | {"content-type"}
    return request._replace(url=url, headers=[each for each in request.headers if each[0].lower() not in dropped])
