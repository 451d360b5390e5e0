"""Tables that JSON and YAML hold in other shapes than a list of objects, and the records that they stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

import msgspec

from lite.errors import FileError
from lite.formats.common import unique_names
from lite.formats.inference.candidates import looks_typed
from lite.formats.options import RecordShape
from lite.formats.record_path import RECORD_KEYS, DocumentOutline, last_key
from lite.notices import Choice, Notice, format_names

AS_IT_IS = Choice("Read it as it is stored", ("record_shape",), "plain")
_NAME_LISTS = ("columns", "column_names", "columnnames", "columnheaders", "cols", "fields", "headers", "header", "meta")
# Lists that describe the records, or the way to the next page.
_ABOUT_THE_RECORDS = {"links", "_links", "errors", "warnings", "fields", "columns", "facets"}
_NAME_KEYS = ("name", "label", "title", "id")
_SAMPLE = 200
# From this many keys on, objects that are alike are rows, whatever the keys look like.
_MANY_KEYS = 10
_AS_TEXT = msgspec.json.Encoder(decimal_format="number")


def fitting_shape(value: Any) -> RecordShape | None:
    """The shape that a value could be read in, other than as it is."""
    if isinstance(value, list):
        is_rows = bool(value) and all(isinstance(row, list) for row in value)
        return "list" if is_rows and not all(isinstance(cell, dict) for row in value for cell in row) else None
    if not isinstance(value, dict) or len(value) < 2:
        return None
    if all(isinstance(each, list) for each in value.values()):
        is_even = len(set(map(len, value.values()))) == 1
        cells = [cell for each in value.values() for cell in each[:_SAMPLE]]
        return "columns" if is_even and cells and not any(isinstance(cell, dict | list) for cell in cells) else None
    return "keyed" if all(isinstance(each, dict) for each in value.values()) and _are_alike(value) else None


def _are_alike(objects: dict[str, dict[str, Any]]) -> bool:
    first, *others = (each.keys() for each in islice(objects.values(), _SAMPLE))
    return (
        bool(first)
        and sum(2 * len(first & keys) >= max(1, min(len(first), len(keys))) for keys in others) > len(others) / 2
    )


def is_proven(shape: RecordShape, value: Any) -> bool:
    """Two addresses under "billing" and "shipping" are alike too, so keys must be many, or look like ids."""
    if shape == "keyed":
        inner = list(islice(next(iter(value.values())), _SAMPLE))
        # pandas writes each column as an object whose keys are the row numbers.
        is_by_column = all(str(key).isdecimal() for key in inner)
        return not is_by_column and (len(value) >= _MANY_KEYS or all(any(map(str.isdigit, key)) for key in value))
    if shape == "columns":
        return len(next(iter(value.values()))) > 1
    return len(set(map(len, value))) == 1


def shape_choice(shape: RecordShape, value: Any) -> Choice:
    if shape == "keyed" and all(str(key).isdecimal() for key in next(iter(value.values()))):
        shape = "columns"
    labels = {"keyed": "for each key", "columns": "for each position"}
    return Choice(f"Read a row {labels.get(shape, 'for each list')}", ("record_shape",), shape)


def names_beside(parent: Any, rows: Sequence[Sequence[Any]]) -> tuple[str, list[str]] | None:
    """The key of the list that names the columns of `rows`, and those names."""
    width = max(map(len, rows), default=0)
    for key, items in parent.items() if isinstance(parent, dict) else ():
        if key.lower() in _NAME_LISTS and isinstance(items, list) and items and len(items) >= width:
            names = [
                next((each[k] for k in _NAME_KEYS if k in each), None) if isinstance(each, dict) else each
                for each in items
            ]
            if all(isinstance(name, str | int) for name in names):
                return key, list(map(str, names))
    return None


def other_shapes(document: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any, bool]]:
    """Each value that could be a table in another shape: its path, the value, and whether it surely is one."""
    for key, inner in document.items():
        if shape := fitting_shape(inner):
            is_named = shape != "list" or key.lower() in {*RECORD_KEYS, "values"}
            has_names = shape == "list" and names_beside(document, inner) is not None
            yield prefix + key, inner, has_names or (is_named and is_proven(shape, inner))
        elif isinstance(inner, dict) and depth < 5:
            yield from other_shapes(inner, f"{prefix}{key}.", depth + 1)


def with_other_shapes(outline: DocumentOutline, document: dict[str, Any]) -> DocumentOutline:
    """The outline without the lists that only describe the records, and with a table of another shape if it has no other."""
    filled = [path for path in outline.filled if last_key(path) not in _ABOUT_THE_RECORDS]
    if filled != outline.filled and len(filled) == 1 and last_key(filled[0]) in RECORD_KEYS:
        return replace(outline, filled=filled)
    found = [
        path
        for path, _, is_sure in other_shapes(document)
        if is_sure and (not outline.own_id or last_key(path) in RECORD_KEYS)
    ]

    def outside(paths: list[str]) -> list[str]:
        return [path for path in paths if not any(f"{path}.".startswith(f"{each}.") for each in found)]

    if not found or any(last_key(path) not in _NAME_LISTS for path in outside(filled)):
        return outline
    return replace(outline, filled=found, empty=outside(outline.empty), plain=outside(outline.plain))


class Reshaped:
    """The records of a value. `used` are the keys beside it that went into them."""

    def __init__(self, file: str, value: Any, parent: Any, shape: RecordShape, is_chosen: bool) -> None:
        self.notices: list[Notice] = []
        self.used: list[str] = []
        self._is_chosen = is_chosen
        inner = list(value.values()) if isinstance(value, dict) else []
        if shape in ("list", "header") and isinstance(value, list) and all(isinstance(row, list) for row in value):
            self.records = self._from_rows(value, parent, has_header=shape == "header")
        elif shape == "keyed" and isinstance(value, dict):
            self.records = self._from_keyed(value)
        elif shape == "columns" and inner and all(isinstance(each, list | dict) for each in inner):
            self.records = self._from_columns(value)
        else:
            raise FileError(f"The records of {file} are not in the chosen shape.", choices=[AS_IT_IS])

    def _tell(self, text: str, *choices: Choice, is_doubt: bool = False) -> None:
        if not self._is_chosen:
            self.notices.append(Notice(text, "warning" if is_doubt else "info", (*choices, AS_IT_IS)))

    def _from_rows(self, rows: list[list[Any]], parent: Any, has_header: bool) -> list[dict[str, Any]]:
        names: list[str] = []
        no_header = Choice("The first list is data", ("record_shape",), "list")
        if not has_header and (beside := names_beside(parent, rows)):
            self.used, names = [beside[0]], beside[1]
            self._tell(f'Read each list as a row, with the names in "{beside[0]}".')
        elif has_header or (not self._is_chosen and _may_be_header(rows) and _differs_in_type(rows)):
            names, rows = ["" if name is None else str(name) for name in next(iter(rows), [])], rows[1:]
            self._tell("Read each list as a row, and the first as the header.", no_header)
        elif _may_be_header(rows):
            header = Choice("The first list is the header", ("record_shape",), "header")
            text = f"Read each list as a row. The first may be the header: {format_names(rows[0])}."
            self._tell(text, header, no_header, is_doubt=True)
        else:
            self._tell("Read each list as a row.")
        names, renamed = unique_names(names + [""] * (max(map(len, rows), default=0) - len(names)))
        self.notices += renamed
        records = [dict(zip(names, row, strict=False)) for row in rows]
        records[:1] = [dict.fromkeys(names) | first for first in records[:1]]
        # pandas writes the rows' labels beside the columns and the data. Plain row numbers say nothing.
        index = parent.get("index") if self.used else None
        if isinstance(index, list) and len(index) == len(rows) and "index" not in names:
            self.used.append("index")
            if index != list(range(len(rows))):
                return [{"index": label, **record} for label, record in zip(index, records, strict=True)]
        return records

    def _from_keyed(self, value: dict[str, Any]) -> list[dict[str, Any]]:
        records = [
            each if isinstance(each, dict) else {} if each is None else {"value": each} for each in value.values()
        ]
        name = _free_name("key", records)
        self._tell(f'Read a row for each key, which is in the column "{name}".')
        return [{name: key, **record} for key, record in zip(value, records, strict=True)]

    def _from_columns(self, value: dict[str, Any]) -> list[dict[str, Any]]:
        """A column may be a list, or an object with a key for each row."""
        self._tell("Read each list as a column.")
        rows: dict[Any, dict[str, Any]] = {}
        for name, column in value.items():
            for key, cell in column.items() if isinstance(column, dict) else enumerate(column):
                rows.setdefault(key, {})[name] = cell
        if list(map(str, rows)) == list(map(str, range(len(rows)))):
            return list(rows.values())
        name = _free_name("key", [value])
        return [{name: key, **row} for key, row in rows.items()]


def _free_name(name: str, records: Sequence[dict[str, Any]]) -> str:
    return unique_names([*set().union(*records), name])[0][-1]


def _may_be_header(rows: Sequence[Sequence[Any]]) -> bool:
    if len(rows) < 2 or not all(isinstance(name, str) for name in rows[0]):
        return False
    return len(set(rows[0])) == len(rows[0]) and not all(map(looks_typed, rows[0]))


def _differs_in_type(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether some column has a word above nothing but numbers, dates or truth values."""
    for name, *below in zip(*rows[:_SAMPLE], strict=False):
        cells = [cell for cell in below if cell not in (None, "")]
        if name and cells and not looks_typed(name) and all(not isinstance(c, str) or looks_typed(c) for c in cells):
            return True
    return False


def is_feature(record: dict[str, Any]) -> bool:
    return (
        record.get("type") == "Feature" and "geometry" in record and isinstance(record.get("properties"), dict | None)
    )


def from_features(features: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A feature's properties are its columns. Its geometry stays GeoJSON text, since each kind nests differently."""
    properties = [each if isinstance(each := feature.get("properties"), dict) else {} for feature in features]
    taken = set().union(*properties)
    records = []
    for feature, own in zip(features, properties, strict=True):
        added = {key: value for key, value in feature.items() if key not in ("type", "properties", "geometry")}
        geometry = feature.get("geometry")
        place = _place(geometry) | {"geometry": geometry and _AS_TEXT.encode(geometry).decode()}
        before, after = ({f"feature.{k}" if k in taken else k: v for k, v in each.items()} for each in (added, place))
        records.append(before | own | after)
    # A later feature's new property must not come after the geometry.
    if records:
        first, ends = records[0], ("longitude", "latitude", "geometry")
        keys = dict.fromkeys(key for record in records for key in record)
        last = [key for end in ends if (key := f"feature.{end}" if end in taken else end) in keys]
        records[0] = {key: first.get(key) for key in [*(key for key in keys if key not in last), *last]}
    return records


def _place(geometry: Any) -> dict[str, Any]:
    match geometry:
        # Older files may be in a projection, whose coordinates are not degrees.
        case {"type": "Point", "coordinates": [int() | float() | Decimal() as x, int() | float() | Decimal() as y, *_]}:
            if -180 <= x <= 180 and -90 <= y <= 90:
                return {"longitude": float(x), "latitude": float(y)}
    return {}
