"""A REST API's pages, gathered in one file with a page on each line."""

import codecs
import json
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus

import msgspec

from lite.errors import NetworkError, SettingsError
from lite.formats.json_text import check_depth
from lite.formats.outline import WHOLE, outline_of, path_choices
from lite.formats.records import Record, RecordFinder, check_document_size, first_key
from lite.notices import Choice, Notice, counted, listed
from lite.outside import http
from lite.outside.gate import SAMPLE_ROWS, Gate
from lite.outside.rest_options import RestOptions
from lite.runtime.contracts import Blob, Runtime, read_bytes
from lite.runtime.outside import HttpRequest, HttpResponse

# What servers answer for a page past the last.
_PAST_THE_END = (404, 416)
_ABSENT = object()


class Pages(NamedTuple):
    """Only the first `records` count. With none, the file is empty."""

    file: Blob
    records: int
    notices: list[Notice]


class _Page(NamedTuple):
    text: bytes
    document: Any
    records: list[Record]
    response: HttpResponse


class Pager:
    def __init__(self, runtime: Runtime, gate: Gate, options: RestOptions) -> None:
        self._runtime, self._gate, self._options = runtime, gate, options
        self._secret = gate.outside.secret(options.secret)
        self._notices: list[Notice] = []
        self._pages = self._records = 0

    async def read(self, is_sample: bool) -> Pages:
        options, spool = self._options, self._runtime.spool()
        most = min(options.max_records or SAMPLE_ROWS, SAMPLE_ROWS) if is_sample else options.max_records
        request: HttpRequest | None = self._numbered()
        last: list[Record] = []
        while request and (page := await self._fetch(request)):
            if page.records and page.records == last:
                self._warn(f"Page {self._pages + 1} repeats the one before, so reading stopped. Check the pagination.")
                break
            self._pages, self._records, last = self._pages + 1, self._records + len(page.records), page.records
            if page.records:
                # In JSON a line break can only be white space.
                spool.file.write(page.text.translate(None, b"\r\n") + b"\n")
            request = None if is_sample else self._next(page, request)
            if most and (self._records > most or (request and self._records == most)):
                if not is_sample:
                    self._warn(f"Stopped at {counted(most, 'record')}, the most that you set. There may be more.")
                break
            if request and self._pages == options.max_pages:
                self._warn(f"Stopped after {counted(self._pages, 'page')}, the most that you set. There may be more.")
                break
        return Pages(spool.finish(), min(self._records, most or self._records), self._notices)

    def _warn(self, text: str, choices: tuple[Choice, ...] = ()) -> None:
        self._notices.append(Notice(text, "warning", choices))

    async def _fetch(self, request: HttpRequest) -> _Page | None:
        options = self._options
        self._runtime.progress(f"Fetching page {self._pages + 1:,}")
        response = await http.fetch(self._gate, request, options.max_retries)
        if self._pages and response.status in _PAST_THE_END and options.pagination != "cursor":
            self._notices.append(Notice(f"Took status {response.status} for page {self._pages + 1:,} as the end."))
            return None
        http.check_status(response, request.url, self._spellings_of_secret())
        name = f"Page {self._pages + 1:,}"
        check_document_size(name, response.body.size)
        text = read_bytes(response.body).removeprefix(codecs.BOM_UTF8).strip() or b"null"
        check_depth(name, text)
        try:
            # Floats stay text, since only the shape matters here and one may be out of range.
            document = msgspec.json.Decoder(float_hook=str).decode(text)
        except (msgspec.DecodeError, UnicodeError):
            start = http.quoted_from(response, self._spellings_of_secret())
            raise NetworkError(
                f"{name} is not JSON in UTF-8: it starts {start}. Read data takes other formats."
            ) from None
        self._check_top_level(document)
        return _Page(
            text, document, RecordFinder(name, options.record_path or WHOLE).in_documents([document]), response
        )

    def _spellings_of_secret(self) -> list[str]:
        secret, sent = self._secret or "", self._options.credentials(self._secret)[0].values()
        spelled = secret, quote(secret), quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1]
        return list(
            filter(None, [*(value.rpartition(" ")[2] for value in sent if value.startswith("Basic ")), *spelled])
        )

    def _check_top_level(self, document: Any) -> None:
        if self._pages or self._options.record_path or not isinstance(document, dict):
            return
        if lists := outline_of(document).filled:
            if self._options.pagination != "none":
                raise SettingsError(f"Say where the records are: {listed(lists)}.", choices=path_choices(lists))
            self._warn(f"The whole answer is one row. Its records may be in {listed(lists)}.", path_choices(lists))

    def _numbered(self) -> HttpRequest:
        options = self._options
        # A server may give fewer than were asked for, so the offset counts what came.
        paging = {
            "offset": {options.offset_param: self._records, options.limit_param: options.page_size},
            "page": {options.page_param: options.start_page + self._pages},
        }
        return options.request(self._secret, paging.get(options.pagination, {}))

    def _next(self, page: _Page, request: HttpRequest) -> HttpRequest | None:
        options = self._options
        if options.pagination != "cursor":
            return self._numbered() if page.records and options.pagination != "none" else None
        cursor = self._cursor(page)
        if cursor in (None, "") or cursor is False:
            return None
        if isinstance(cursor, dict | list | bool):
            raise SettingsError(f'"{options.cursor_path}" is neither text nor a number, so it is not a cursor.')
        if http.is_url(str(cursor)):
            if http.origin_of(cursor) != http.origin_of(options.url):
                raise NetworkError(f"The next page is at {http.origin_of(cursor)}, which is not the URL's origin.")
            following = options.request(self._secret, {}, cursor)
        else:
            following = options.request(self._secret, {options.cursor_param: cursor})
        if following == request:
            if page.records:
                self._warn(f"Page {self._pages:,} names itself as the next, so reading stopped.")
            return None
        return following

    def _cursor(self, page: _Page) -> Any:
        path, is_header = self._options.cursor_path, self._options.cursor_location == "header"
        cursor = page.response.headers.get(path.lower(), _ABSENT) if is_header else _at(page.document, path)
        if cursor is _ABSENT and self._pages == 1:
            exposing = " A server must list such a header in Access-Control-Expose-Headers." * is_header
            self._warn(f'The first page has no "{path}", so it is the only one read.{exposing}')
        return None if cursor is _ABSENT else cursor


def _at(value: Any, path: str) -> Any:
    if not path or value is None:
        return value
    if not isinstance(value, dict):
        return _ABSENT
    key = first_key(path, value)
    return _ABSENT if key is None else _at(value[key], path[len(key) + 1 :])
