"""Reads all pages of a REST API into one file, with a page on each line. A read that misses a page is an error."""

import codecs
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urldefrag, urljoin, urlsplit

import msgspec

from lite.errors import LimitError, NetworkError, SettingsError
from lite.formats.codecs.json.parser import check_depth
from lite.formats.codecs.records import check_document_size
from lite.formats.record_path import outline_of, path_choices
from lite.notices import Choice, Notice, format_count, format_names
from lite.outside import http
from lite.outside.credentials import Secrets
from lite.outside.gate import SAMPLE_ROWS, Gate
from lite.outside.rest_options import RestOptions
from lite.outside.rest_page import ABSENT, Page, is_link, next_in_header, value_at
from lite.runtime.contracts import Blob, Runtime, read_bytes
from lite.runtime.outside import HttpRequest, HttpResponse

# Keeps a server with endless pages from blocking a run forever.
MAX_PAGES = 100_000
# What servers answer for a page past the last.
_PAST_THE_END = (204, 404, 416)
_SIZE_PARAMETERS = ("limit", "per_page", "perpage", "page_size", "pagesize", "maxresults", "max_results", "$top")


class Pages(NamedTuple):
    """The fetched pages. Only the first `records` records are to be read, and with none the file is empty."""

    file: Blob
    records: int
    notices: list[Notice]


class Pager:
    def __init__(self, runtime: Runtime, gate: Gate, options: RestOptions) -> None:
        self._runtime, self._gate = runtime, gate
        self._secrets = Secrets(gate.outside.secret)
        self._options = options.with_secrets(self._secrets)
        self._is_numbered = options.pagination in ("offset", "page")
        self._notices: list[Notice] = []
        # The offset also counts the records of a repeated page.
        self._pages = self._records = self._offset = self._largest = self._repeats = 0
        self._digests: set[bytes] = set()
        self._requested: set[str] = set()
        # The latest page that added records, and the latest total that the server gave.
        self._last: Page | None = None
        self._total: int | None = None

    async def read(self, is_sample: bool) -> Pages:
        options, spool = self._options, self._runtime.spool()
        max_records = min(options.max_records or SAMPLE_ROWS, SAMPLE_ROWS) if is_sample else options.max_records
        request: HttpRequest | None = self._numbered_request()
        while request and (page := await self._fetch(request)):
            if self._accept(page):
                # In JSON a line break can only be white space.
                spool.file.write(page.text.translate(None, b"\r\n") + b"\n")
            if is_sample:
                break
            is_capped = self._pages == options.max_pages or (max_records and self._records >= max_records)
            if is_capped:
                self._report_cap(page, request)
                break
            if (following := self._next(page, request)) is None:
                self._check_complete(page, request)
            elif not options.max_pages and self._pages >= MAX_PAGES:
                raise LimitError(f"The API has more than {MAX_PAGES:,} pages. To read that many, set Maximum pages.")
            request = following
        return Pages(spool.finish(), min(self._records, max_records or self._records), self._notices)

    def _warn(self, text: str, choices: tuple[Choice, ...] = ()) -> None:
        self._notices.append(Notice(text, "warning", choices))

    def _incomplete_error(self, cause: str, choices: Sequence[Choice] = ()) -> NetworkError:
        return NetworkError(f"Only {format_count(self._records, 'record')} could be read. {cause}", choices=choices)

    def _report_cap(self, page: Page, request: HttpRequest) -> None:
        max_records = self._options.max_records
        has_next = self._cursor(page) not in (ABSENT, None, "") or self._evidence_of_more(page, request)
        if (max_records and self._records > max_records) or has_next or (self._is_numbered and page.records):
            at_max_records = max_records and self._records >= max_records
            where = (
                f"at {format_count(max_records, 'record')}"
                if max_records and at_max_records
                else f"after {format_count(self._pages, 'page')}"
            )
            self._warn(f"Stopped {where}, the maximum that you set. There may be more.")

    async def _get(self, request: HttpRequest) -> HttpResponse:
        options = self._options
        return await http.fetch(self._gate, request, self._secrets, options.max_retries, options.resend_post)

    async def _fetch(self, request: HttpRequest) -> Page | None:
        """None for the page after the last."""
        name = f"Page {self._pages + 1:,}"
        self._runtime.progress(f"Fetching {name.lower()}")
        self._requested.add(request.url)
        response = await self._get(request)
        may_be_the_end = self._last is not None and self._is_numbered
        if may_be_the_end and response.status in _PAST_THE_END:
            await self._check_end(f"{name} has status {response.status}", request)
            self._notices.append(Notice(f"Took status {response.status} for {name.lower()} as the end."))
            return None
        http.check_status(response, request.url, self._secrets)
        page = self._parse_page(name, response)
        if problem := self._page_problem(page):
            if may_be_the_end and self._is_known_complete():
                return None
            raise self._incomplete_error(f"{name} {problem}.") if self._pages else NetworkError(f"{name} {problem}.")
        # Some servers send null for an empty list, and others send null when they fail.
        if self._last and page.content is None:
            if may_be_the_end:
                await self._check_end(f"{name} has no list of records", request)
                return None
            if self._cursor(page) not in (None, "") and not self._is_known_complete():
                raise self._incomplete_error(f"{name} has no list of records: {self._body_excerpt(page)}.")
        self._check_top_level(page, request)
        return page

    def _body_excerpt(self, page: Page) -> str:
        return http.body_excerpt(page.response, self._secrets)

    def _parse_page(self, name: str, response: HttpResponse) -> Page:
        check_document_size(name, response.body.size)
        text = read_bytes(response.body).removeprefix(codecs.BOM_UTF8).strip()
        check_depth(name, text)
        try:
            # Floats stay text, since only the shape matters here and one may be out of range.
            document = msgspec.json.Decoder(float_hook=str).decode(text or b"null")
        except (msgspec.DecodeError, UnicodeError):
            start = http.body_excerpt(response, self._secrets)
            raise NetworkError(
                f"{name} is not JSON in UTF-8: it starts {start}. Read data takes other formats."
            ) from None
        return Page(name, text, document, response, self._options.record_path)

    def _page_problem(self, page: Page) -> str | None:
        """Why a response with a successful status is not a page of records, or None if it is one."""
        if not page.text and (self._pages or page.response.status != 204):
            return "is empty"
        if page.reports_error:
            return f"reports an error: {self._body_excerpt(page)}"
        if self._last is None or isinstance(page.content, list | None):
            return None
        if page.content is ABSENT:
            is_alike = self._last.content is ABSENT
        else:
            # A server that makes its JSON from XML gives a lone record without its list.
            is_record = isinstance(page.content, dict) and page.content.keys() & self._last.records[0].keys()
            is_alike = bool(is_record) and type(page.document) is type(self._last.document)
        return None if is_alike else f"is not like the pages before it: {self._body_excerpt(page)}"

    def _check_top_level(self, page: Page, request: HttpRequest) -> None:
        if self._pages or self._options.record_path or not isinstance(page.document, dict):
            return
        if lists := outline_of(page.document).filled:
            if self._options.pagination != "none" or self._evidence_of_more(page, request):
                raise SettingsError(f"Say where the records are: {format_names(lists)}.", choices=path_choices(lists))
            self._warn(
                f"The whole response is one row. Its records may be in {format_names(lists)}.", path_choices(lists)
            )

    def _accept(self, page: Page) -> bool:
        """Count the page, and return whether it adds records."""
        options = self._options
        self._pages, self._offset = self._pages + 1, self._offset + len(page.records)
        # With a later start, the total also counts the pages that the user left out. Past the end, some say 0.
        if options.pagination != "page" or options.start_page <= 1:
            self._total = page.total(options.pagination != "none" or self._pages > 1) or self._total
        if not page.records:
            return False
        if page.digest in self._digests:
            self._repeats += 1
            if self._repeats == 1:
                self._warn(f"{page.name} repeats an earlier page, so it adds no rows. Check the pagination.")
            return False
        self._digests.add(page.digest)
        self._records, self._largest = self._records + len(page.records), max(self._largest, len(page.records))
        self._last, self._repeats = page, 0
        return True

    def _numbered_request(self, skipped: int = 0) -> HttpRequest:
        options = self._options
        # A server may give fewer than were asked for, so the offset counts what came.
        offset = self._offset + skipped * self._largest
        paging = {
            "offset": {options.offset_param: offset, options.limit_param: options.page_size},
            "page": {options.page_param: options.start_page + self._pages + skipped},
        }
        return options.request(self._secrets, paging.get(options.pagination, {}))

    def _cursor(self, page: Page) -> Any:
        options = self._options
        if options.pagination != "cursor":
            return ABSENT
        if options.cursor_location == "body":
            return value_at(page.document, options.cursor_path)
        header = page.response.headers.get(options.cursor_path.lower(), ABSENT)
        return (
            next_in_header(page.response) if options.cursor_path.lower() == "link" and header is not ABSENT else header
        )

    def _next(self, page: Page, request: HttpRequest) -> HttpRequest | None:
        options = self._options
        # One repeated page may be a glitch. Two in a row are what some servers send after their last page.
        if self._repeats > 1:
            return None
        if self._is_numbered:
            return self._numbered_request() if page.records or self._promises_next(page) else None
        if options.pagination == "cursor":
            cursor = self._cursor(page)
        else:
            cursor = page.next_link(request.url) if self._is_page(page) else None
        if cursor in (ABSENT, None, "") or cursor is False:
            return None
        if isinstance(cursor, dict | list | bool):
            raise SettingsError(f'"{options.cursor_path}" is neither text nor a number, so it is not a cursor.')
        if cursor == next_in_header(page.response) or is_link(str(cursor), request.url):
            address = urldefrag(urljoin(page.response.url or request.url, cursor)).url
            if (origin := http.origin_of(address)) != http.origin_of(options.url):
                raise self._incomplete_error(f"The next page is at {origin}, which is not the URL's origin.")
            following = options.request(self._secrets, {}, address)
        elif self._repeats and self._pages == 2:
            raise self._incomplete_error(
                f'Page 2 repeats page 1, so the server ignores the parameter "{options.cursor_param}".'
            )
        else:
            following = options.request(self._secrets, {options.cursor_param: cursor})
        if following.url not in self._requested:
            return following
        if page.records and not self._repeats:
            self._warn(f"{page.name} names a page that was read already as the next, so reading stopped.")
        return None

    def _is_page(self, page: Page) -> bool:
        """The "next" of a single record, such as an article, is not a page."""
        return not isinstance(page.content, dict)

    def _promises_next(self, page: Page) -> bool:
        """A server that filters its pages may give an empty one before the last."""
        count = page.page_count or 0
        return self._options.pagination == "page" and self._options.start_page + self._pages <= count

    def _is_known_complete(self) -> bool:
        if self._last is None:
            return False
        if self._total is not None and self._total != len(self._last.records):  # some count only the page
            return self._records >= self._total
        if self._last.has_more is not None:
            return not self._last.has_more
        return self._last.page_count == self._pages or (self._pages == 1 and self._last.is_only_page)

    def _shortfall(self) -> str | None:
        if self._total is not None and self._records < self._total:
            return f"the API says that it has {self._total:,}"
        return None

    def _evidence_of_more(self, page: Page, request: HttpRequest) -> str | None:
        """The evidence that a page is not the last one, as text for a message, or None."""
        if page.has_more:
            return "the API says that it has more"
        if page.has_more is False:
            return None
        if self._options.pagination != "cursor" and (page.page_count or 0) > self._pages + max(0, self._first_page - 1):
            return f"the API says that it has {page.page_count:,} pages"
        if page.next_link(request.url):
            return "the API links to a next page"
        return next((f'"{path}" names a next page' for path, _ in page.next_fields), None)

    @property
    def _first_page(self) -> int:
        return self._options.start_page if self._options.pagination == "page" else 1

    async def _check_end(self, what: str, request: HttpRequest) -> None:
        """Check that the read is complete, after a response that can mean either the end of the pages or a failure."""
        assert self._last
        if self._is_known_complete():
            return
        is_full = len(self._last.records) == self._largest
        if evidence := self._shortfall() or (is_full and self._evidence_of_more(self._last, request)):
            raise self._incomplete_error(f"{what}, but {evidence}.")
        if is_full and (response := await self._get(self._numbered_request(skipped=1))).status == 200:
            after = self._parse_page(f"Page {self._pages + 2:,}", response)
            if not self._page_problem(after) and after.records and after.digest not in self._digests:
                raise self._incomplete_error(f"{what}, but the page after it has records.")

    def _check_complete(self, page: Page, request: HttpRequest) -> None:
        """Check that the read is complete, once there is no next page to request."""
        options = self._options
        if options.pagination == "none" and not self._is_page(page):
            return
        is_cursor_absent = options.pagination == "cursor" and self._pages == 1 and self._cursor(page) is ABSENT
        # Only the first page has come, so the settings may not be those of this API.
        is_stuck = is_cursor_absent or (len(self._digests) == 1 and self._repeats > 0 and self._is_numbered)
        evidence = self._shortfall()
        if is_stuck or (options.pagination == "none" and not page.next_link(request.url)):
            evidence = evidence or self._evidence_of_more(page, request)
        elif page.has_more and not self._repeats:
            evidence = evidence or "the API says that it has more"
        if is_stuck and str(len(page.records)) in self._requested_sizes(request) and self._total is None:
            evidence = evidence or "it is a full page"
        exposing = " A server must list such a header in Access-Control-Expose-Headers."
        absence = f'The first page has no "{options.cursor_path}"'
        hint = exposing * (is_cursor_absent and options.cursor_location == "header")
        if evidence:
            where = absence if is_cursor_absent else f"Reading ended at {page.name.lower()}"
            found = [Choice(f"Take {p} as the cursor", ("cursor_path",), p) for p, _ in page.next_fields]
            choices = found * (is_cursor_absent and options.cursor_location == "body")
            choices += [Choice("Read only the first page", ("max_pages",), 1)] * (self._pages == 1)
            raise self._incomplete_error(f"{where}, but {evidence}. Check the pagination.{hint}", choices)
        if is_cursor_absent:
            self._warn(f"{absence}, so it is the only one read.{hint}")

    def _requested_sizes(self, request: HttpRequest) -> list[str]:
        names = (*_SIZE_PARAMETERS, self._options.limit_param.lower())
        return [value for name, value in parse_qsl(urlsplit(request.url).query) if name.lower() in names]
