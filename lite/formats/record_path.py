"""Finds the list that holds the records of a JSON or YAML document. Files that are read together share one answer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lite.notices import Choice, Notice, format_names

WHOLE = "$"
READ_WHOLE_DOCUMENT = Choice("Read the whole document as one row", ("record_path",), WHOLE)
RECORD_KEYS = {
    "data",
    "results",
    "items",
    "records",
    "rows",
    "value",
    "entries",
    "hits",
    "features",
    "content",
    "docs",
}
_METADATA_KEYS = {"links", "_links", "errors", "warnings", "included", "tags", "labels"}
_PAGING_KEYS = {"page", "pages", "per_page", "offset", "next"}
_MAX_ENVELOPE_ITEMS = 5
_OWN_ID = re.compile(r"(?i:id|uuid)|(?!request|trace|correlation|next|last|first|scroll|_scroll).*(?:_id|[a-z]I[dD])")


@dataclass(frozen=True)
class DocumentOutline:
    """The paths to a document's lists and nulls.

    `filled` has the lists of records, `empty` the empty lists, and `plain` the other lists. `own_id` is the key that
    identifies the document itself, if it has one.
    """

    filled: list[str]
    empty: list[str]
    plain: list[str]
    nulls: list[str]
    own_id: str | None


def outline_of(document: dict[str, Any]) -> DocumentOutline:
    leaves = dict(_leaves(document))
    lists = {path: value for path, value in leaves.items() if isinstance(value, list)}
    filled = [path for path, items in lists.items() if items and all(isinstance(item, dict) for item in items)]
    return DocumentOutline(
        filled,
        empty=[path for path, items in lists.items() if not items],
        plain=[path for path, items in lists.items() if items and path not in filled],
        nulls=[path for path, value in leaves.items() if value is None],
        own_id=next(
            (
                key
                for key in filter(_OWN_ID.fullmatch, document)
                if not isinstance(document[key], dict) or len(document[key]) < 2
            ),
            None,
        ),
    )


def as_envelope(document: Any) -> Any:
    """A short list that has paging data beside a list of records, as an object with their positions as its keys."""
    if not isinstance(document, list) or len(document) > _MAX_ENVELOPE_ITEMS:
        return document
    match document:
        case [dict() as paging, None] if _PAGING_KEYS.intersection(paging):
            return {"0": paging, "1": []}  # A page with no records may have null in place of its list.
    lists = [item for item in document if isinstance(item, list)]
    is_envelope = 0 < len(lists) < len(document) and all(isinstance(each, dict) for items in lists for each in items)
    return dict(zip(map(str, range(len(document))), document, strict=True)) if is_envelope else document


def paths_in_pages(records: Any) -> list[str]:
    """The lists of records, if each item of a list is a page of them."""
    is_page = (
        isinstance(records, list) and records and isinstance(records[0], dict) and _PAGING_KEYS & records[0].keys()
    )
    return [path for path in outline_of(records[0]).filled if last_key(path) in RECORD_KEYS] if is_page else []


def _leaves(value: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    for key, inner in value.items():
        if isinstance(inner, dict) and depth < 5:
            yield from _leaves(inner, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, inner


def last_key(path: str) -> str:
    return path.rpartition(".")[2].lower()


def _could_replace(empty: str, filled: str) -> bool:
    """Whether the empty list may be the records, and the filled one something beside them."""
    if last_key(empty) in RECORD_KEYS or last_key(filled) in _METADATA_KEYS:
        return True
    return last_key(filled) not in RECORD_KEYS and empty.count(".") <= filled.count(".")


def path_choices(paths: Iterable[str]) -> tuple[Choice, ...]:
    return tuple(Choice(f"Read {path}", ("record_path",), path) for path in paths)[:6]


def choose_path(outlines: Sequence[DocumentOutline]) -> str | Notice:
    """The path to the records of all these documents, or a notice with choices if it is ambiguous."""
    filled = list(dict.fromkeys(path for each in outlines for path in each.filled))
    non_empty = {*filled, *(path for each in outlines for path in each.plain)}
    empty = list(
        dict.fromkeys(
            p for each in outlines for p in each.empty if p not in non_empty and last_key(p) not in _METADATA_KEYS
        )
    )
    own_id = next(filter(None, (each.own_id for each in outlines)), None)

    def ask(problem: str, paths: Sequence[str]) -> Notice:
        return Notice(f"{problem} Choose where the records are.", choices=(*path_choices(paths), READ_WHOLE_DOCUMENT))

    if len(filled) > 1:
        if all(len(each.filled) + len(set(each.empty) & set(filled)) > 1 for each in outlines):
            return WHOLE
        return ask(f"the lists of records differ: {format_names(filled)}.", filled)
    if not filled:
        shared = [path for path in empty if all(path in each.empty + each.nulls for each in outlines)]
        return WHOLE if own_id or not shared else max(shared, key=lambda path: last_key(path) in RECORD_KEYS)
    (path,) = filled
    if alternatives := [each for each in empty if _could_replace(each, path)]:
        return ask(
            f'{format_names(alternatives)} is empty, and "{path}" may be something other than the records.',
            [*alternatives, path],
        )
    if not all(path in each.filled + each.empty + each.nulls for each in outlines):
        return ask(f'only some have the list "{path}".', filled)
    if own_id and len(outlines) > 1:
        return ask(f'a row may be a file, with its "{own_id}", or one of its "{path}".', filled)
    return path
