"""Finds what one REST response says besides its records: an error, a total, or where the next page is."""

import re
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from msgspec import json

from lite.formats.codecs.records import Record, RecordFinder, first_key
from lite.formats.record_path import WHOLE, outline_of
from lite.outside import http
from lite.runtime.outside import HttpResponse

ABSENT = object()

# These match a path in lower case, without its punctuation but for the dots.
_PAGING_OBJECT = r"(?:(?:meta|metadata|pagination|paging|page|pages|pageinfo|info|links|cursors?|responsemetadata)\.)"
_TOTAL = re.compile(
    rf"{_PAGING_OBJECT}*(?:total(?:count|records|results|items|elements|size|entries|rows)|numfound|odata\.count)"
    rf"|{_PAGING_OBJECT}+total"
)
# An invoice has a total too, so these names count only in a response that is known to be a page.
_AMBIGUOUS_TOTAL = re.compile(rf"{_PAGING_OBJECT}*(?:total|count)")
_POSITION = re.compile(rf"{_PAGING_OBJECT}*(?:page|currentpage|perpage|pagesize|offset|skip|startat|limit|next)")
_PAGE_COUNT = re.compile(rf"{_PAGING_OBJECT}*(?:totalpages|pagecount|lastpage)")
_HAS_MORE = re.compile(rf"{_PAGING_OBJECT}*has(?:more|next)(?:pages?)?")
_NEXT = re.compile(
    rf"{_PAGING_OBJECT}*(?:odata\.)?next(?:page|records)?(?:url|uri|link|cursor|token)?(?:\.(?:href|url|link))?"
)
_LINK = re.compile(r'<([^<>]*)>((?:[^,"<]|"[^"]*")*)')
_LINK_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))')


def value_at(value: Any, path: str) -> Any:
    if not path:
        return value
    key = first_key(path, value) if isinstance(value, dict) else None
    return ABSENT if key is None else value_at(value[key], path[len(key) + 1 :])


def next_in_header(response: HttpResponse) -> str | None:
    """The target of rel="next" in a Link header (RFC 8288)."""
    for target, parameters in _LINK.findall(response.headers.get("link", "")):
        relations = (a or b for name, a, b in _LINK_PARAMETER.findall(parameters) if name.lower() == "rel")
        if "next" in next(relations, "").lower().split():
            return str(target).strip()
    return None


def is_link(text: str, current: str) -> bool:
    """Whether it is an address and not a token. A token in base64 may start with a slash too."""
    if http.is_url(text) or text.startswith(("./", "../")) or re.match(r"[\w./%~:-]*\?[^=]+=", text):
        return True
    if not text.startswith("/"):
        return False
    is_base64 = len(text) % 4 == 0 and re.fullmatch(r"[\w+/]+={0,2}", text) and re.search("[A-Z+=]", text)
    return not is_base64 or text.split("/")[:2] == urlsplit(current).path.split("/")[:2]


def _leaves(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, inner in value.items():
        if not isinstance(inner, dict):
            yield prefix + key, inner
        elif prefix.count(".") < 3:
            yield from _leaves(inner, f"{prefix}{key}.")


class Page:
    def __init__(self, name: str, text: bytes, document: Any, response: HttpResponse, record_path: str) -> None:
        self.name, self.text, self.document, self.response = name, text, document, response
        self._record_path = record_path
        self._path = record_path.removeprefix(WHOLE).lstrip(".")
        # Usually a list of records. It is ABSENT if the path does not exist, or leads through a list.
        self.content = value_at(document, self._path)

    @cached_property
    def records(self) -> list[Record]:
        return RecordFinder(self.name, self._record_path or WHOLE).in_documents([self.document])

    @cached_property
    def digest(self) -> bytes:
        return sha256(json.encode(self.records, order="sorted")).digest()

    @property
    def reports_error(self) -> bool:
        """Whether the response's body reports a failure, despite its successful status."""
        document = self.document
        if not isinstance(document, dict) or self._record_path == WHOLE:
            return False
        if not self._path and outline_of(document).own_id:
            return False  # a single record, such as a job that failed
        siblings = {key.lower(): value for key, value in document.items() if key != first_key(self._path, document)}
        errors = (siblings.get(key) for key in ("error", "errors"))
        return (
            any(each is True or (each and isinstance(each, str | list | dict)) for each in errors)
            or any(siblings.get(key) is False for key in ("ok", "success"))
            or siblings.get("status") in ("error", "fail")
            or siblings.get("incomplete_results") is True
        )

    @cached_property
    def _envelope(self) -> list[tuple[str, str, Any]]:
        """The values beside the records, at each level above them: the path, its plain form, and the value."""
        found, level, above, rest = [], self.document, "", self._path
        while isinstance(level, dict):
            found += [(above + path, re.sub("[^a-z.]", "", path.lower()), value) for path, value in _leaves(level)]
            if (key := first_key(rest, level)) is None or not (rest := rest[len(key) + 1 :]):
                break
            level, above = level[key], f"{above}{key}."
        return found

    def _values(self, pattern: re.Pattern[str]) -> list[tuple[str, Any]]:
        return [(path, value) for path, plain, value in self._envelope if pattern.fullmatch(plain)]

    def _number(self, patterns: list[re.Pattern[str]], headers: tuple[str, ...]) -> int | None:
        values = [value for pattern in patterns for _, value in self._values(pattern)]
        texts = map(str, [*values, *map(self.response.headers.get, headers)])
        return max((int(text) for text in texts if re.fullmatch("[0-9]{1,18}", text)), default=None)

    def total(self, is_paged: bool) -> int | None:
        """The number of records in all pages."""
        if self.content is ABSENT or isinstance(self.content, dict):
            return None
        patterns = [_TOTAL, *[_AMBIGUOUS_TOTAL] * bool(is_paged or self._values(_POSITION))]
        return self._number(patterns, ("x-total-count", "x-total", "x-wp-total"))

    @property
    def is_only_page(self) -> bool:
        """By its total. A "count" proves nothing, since it may be that of the page."""
        totals = [*self._values(_TOTAL), *self._values(_AMBIGUOUS_TOTAL)]
        return any(value == len(self.records) and path.rpartition(".")[2] != "count" for path, value in totals)

    @property
    def page_count(self) -> int | None:
        return self._number([_PAGE_COUNT], ("x-total-pages", "x-wp-totalpages"))

    @property
    def has_more(self) -> bool | None:
        return next((value for _, value in self._values(_HAS_MORE) if isinstance(value, bool)), None)

    @property
    def next_fields(self) -> list[tuple[str, str]]:
        """The paths and the values of the fields that name a next page."""
        named = (each for each in self._values(_NEXT) if type(each[1]) in (str, int))
        return [(path, str(value)) for path, value in named if value not in ("", 0, "0", -1)]

    def next_link(self, current: str) -> str | None:
        """The "next" of a record with an id, such as an article with its comments, may be another record."""
        if isinstance(self.document, dict) and any(key.lower() in ("id", "uuid") for key in self.document):
            return next_in_header(self.response)
        in_body = (text for _, text in self.next_fields if is_link(text, current))
        return next_in_header(self.response) or next(in_body, None)
