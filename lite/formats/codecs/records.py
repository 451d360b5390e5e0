"""Builds a table from records, which may be nested and may differ.

JSON, YAML, XML, Avro and SQLite are read this way.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from arro3.core import Array, RecordBatch, struct_field

from lite import dtypes
from lite.dtypes import DataType, Null, Schema, Struct
from lite.engine.core import Engine
from lite.engine.scan import MemorySource, check_width
from lite.errors import FileError, LimitError, SettingsError, did_you_mean
from lite.formats.cells import SAMPLE_ROWS, Cells, FormatHints, SourceCells
from lite.formats.common import unique_names
from lite.formats.options import RecordShape
from lite.formats.record_path import (
    READ_WHOLE_DOCUMENT,
    WHOLE,
    DocumentOutline,
    as_envelope,
    choose_path,
    outline_of,
    path_choices,
    paths_in_pages,
)
from lite.formats.record_shapes import (
    AS_IT_IS,
    Reshaped,
    fitting_shape,
    from_features,
    is_feature,
    is_proven,
    other_shapes,
    shape_choice,
    with_other_shapes,
)
from lite.formats.values import Column, ColumnBuilder, keys_of
from lite.notices import Choice, Notice, format_names

Record: TypeAlias = dict[str, Any]
# Gives the records a batch at a time, so that few exist as Python objects at once. It may be called again.
Batches: TypeAlias = Callable[[], Iterable[Sequence[Record]]]
BATCH_RECORDS = 50_000
MAX_DOCUMENT_BYTES = 512 << 20


def check_document_size(name: str, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise LimitError(
            f"{name} is larger than {MAX_DOCUMENT_BYTES >> 20} MB, the limit for a file that is parsed whole."
        )


def table_of(
    name: str, batches: Batches, flatten: bool = False, schema: Schema | None = None, columns: Sequence[str] = ()
) -> MemorySource:
    """A key may first appear in any batch, and any batch may widen a type: then the earlier ones are built again."""
    builder = ColumnBuilder(name, trusts_hints=schema is not None)
    types = dict(schema or dict.fromkeys(columns, Null))
    built: list[dict[str, Column]] = []

    def is_stale(batch: dict[str, Column]) -> bool:
        return {key: dtype for key, (_, dtype) in batch.items()} != types

    while True:
        for number, records in enumerate(filter(None, batches())):
            if number < len(built) and not is_stale(built[number]):
                continue
            keys = list(dict.fromkeys([*types, *keys_of(records)]))
            check_width(name, len(keys))
            batch = {key: builder.build([r.get(key) for r in records], key, types.get(key, Null)) for key in keys}
            types.update((key, dtype) for key, (_, dtype) in batch.items())
            built[number : number + 1] = [batch]
        if not any(map(is_stale, built)):
            break
    if not types:
        raise FileError(f"{name} holds no records with fields.")

    described = list(flat_fields(types.items(), flatten))
    check_width(name, len(described))
    names, renamed = unique_names(path for path, _ in described)
    arrays = [[array for column in batch.values() for array in _arrays(*column, flatten)] for batch in built]
    table = [RecordBatch.from_pydict(dict(zip(names, each, strict=True))) for each in arrays]
    final = {column: dtype for column, (_, dtype) in zip(names, described, strict=True)}
    return MemorySource(name, final, table, [*renamed, *builder.notices])


def flat_fields(
    fields: Iterable[tuple[str, DataType]], flatten: bool, prefix: str = ""
) -> Iterator[tuple[str, DataType]]:
    for key, dtype in fields:
        if flatten and isinstance(dtype, Struct):
            yield from flat_fields(dtype.fields, flatten, f"{prefix}{key}.")
        else:
            yield prefix + key, dtype


def _arrays(array: Array, dtype: DataType, flatten: bool) -> Iterator[Array]:
    if flatten and isinstance(dtype, Struct):
        for position, (_, field) in enumerate(dtype.fields):
            yield from _arrays(struct_field(array, position), field, flatten)
    else:
        yield array


def cells_of(
    engine: Engine, source: MemorySource, inferred: Iterable[str] | None = None, lines: Sequence[int] | None = None
) -> Cells:
    """The source as cells. Type inference applies to the `inferred` columns, which by default are all text columns."""
    cells = SourceCells(engine, source, lines)
    for name in source.schema if inferred is None else inferred:
        if source.schema[name] in (dtypes.String, Null):
            first = next(source.scan([name]), None)
            values = first.column(0).slice(0, min(SAMPLE_ROWS, first.num_rows)).to_pylist() if first else []
            cells.samples[name] = [value or "" for value in values]
    return cells


class RecordFinder:
    """Finds the rows within parsed documents. A `path` or a `shape` of None is detected."""

    def __init__(self, name: str, path: str | None, shape: RecordShape | None = "plain") -> None:
        self._name = name
        self.path = path
        self._shape = shape
        self.candidates: list[str] = []
        self.notices: list[Notice] = []
        self.outline: DocumentOutline | None = None
        self._ambiguity: Notice | None = None
        self._has_features = shape == "features"
        self._is_reshaped = False

    def in_documents(self, documents: Sequence[Any]) -> list[Record]:
        if self.path in (None, WHOLE) and set(map(type, documents)) <= {dict}:
            records = list(documents)
        else:
            records = [record for document in documents for record in _as_records(self._follow(document))]
        if self._shape is None and not self._has_features and records and is_feature(records[0]):
            self._has_features = True
            self.notices.append(Notice("Read a row for each GeoJSON feature.", choices=(AS_IT_IS,)))
        return from_features(records) if self._has_features else records

    def _in_only_document(self, stored: Any) -> list[Record]:
        document = stored if self._shape == "plain" or self.path == WHOLE else as_envelope(stored)
        is_detected, self._is_reshaped = self.path is None, document is not stored
        if isinstance(document, dict) and not (is_detected and self._shape_of(document)):
            self._find_path(document)
        if self._ambiguity:
            return []
        parent, value = self._locate(document)
        used = []
        if shape := self._shape_of(value, parent):
            reshaped = Reshaped(self._name, value, parent, shape, is_chosen=self._shape is not None)
            records, used = reshaped.records, reshaped.used
            self.notices += reshaped.notices
            self._is_reshaped = True
        else:
            records = self.in_documents([document])
            self.notices += self._offers(value) if self._shape is None else []
        if is_detected and self.path:
            others = [key for key in document if not f"{self.path}.".startswith(f"{key}.") and key not in used]
            left_out = f", and left out {format_names(others)}" if others else ""
            text = f"Read the records in {self.path}{left_out}."
            if document is not stored:
                text = "Read the list of records, and left out the items beside it, such as paging data."
            self.notices.insert(0, Notice(text, choices=(READ_WHOLE_DOCUMENT,)))
        return records

    def _find_path(self, document: dict[str, Any]) -> None:
        outline = outline_of(document)
        self.outline = outline if self._shape == "plain" else with_other_shapes(outline, document)
        self.candidates = list(dict.fromkeys([*self.outline.filled, *outline.filled, *self.outline.empty]))
        found = choose_path([self.outline]) if self.path is None else WHOLE
        if isinstance(found, Notice):
            self._ambiguity = Notice(f"{self._name}: {found.text}", choices=found.choices)
        elif found != WHOLE:
            self.path = found
        elif self.path is None and self.outline.filled:
            text = "The document holds several lists of records, so it is one row."
            self.notices = [Notice(text, "warning", path_choices(self.outline.filled))]

    def _locate(self, document: Any) -> tuple[Any, Any]:
        """The object that holds the value at the path, and that value. Both are None if the path leads through a list."""
        parent, value, rest = None, document, (self.path or "").removeprefix(WHOLE).lstrip(".")
        while rest:
            if not isinstance(value, dict) or (key := first_key(rest, value)) is None:
                return None, None
            parent, value, rest = value, value[key], rest[len(key) + 1 :]
        return parent, value

    def _shape_of(self, value: Any, parent: Any = None) -> RecordShape | None:
        """The shape to read a value in, unless it is read as it is."""
        if self._shape in ("plain", "features") or value is None or (self._shape is None and self.path == WHOLE):
            return None
        fitting = fitting_shape(value)
        if self._shape is None:
            # A path that leads to lists has said that they are the rows.
            return fitting if fitting and (is_proven(fitting, value) or (parent and fitting == "list")) else None
        # Without a path, the records may yet be found further in.
        is_here = self.path is not None or isinstance(value, list) or (fitting and self._shape in ("keyed", "columns"))
        return self._shape if is_here or self.outline else None

    def _offers(self, value: Any) -> list[Notice]:
        """Other ways to read a value whose shape proves nothing."""
        if self.path == WHOLE or (self.outline and self.outline.own_id):
            return []
        choices = [shape_choice(shape, value)] if (shape := fitting_shape(value)) else []
        for path, inner, _ in other_shapes(value) if not choices and not self.path and isinstance(value, dict) else ():
            also = shape_choice(fitting_shape(inner) or "list", inner).changes if isinstance(inner, dict) else ()
            choices.append(Choice(f"Read {path} as rows", ("record_path",), path, also=also))
        choices += path_choices(paths_in_pages(value)) if not self.path else ()
        text = "The file may hold a table in another shape than a list of objects."
        return [Notice(text, "warning", (*choices[:6], AS_IT_IS))] if choices else []

    def cells_in(self, engine: Engine, documents: Sequence[Any], flatten: bool) -> Cells:
        """The cells of a file that was parsed all at once."""
        # Documents that are each a list of values are the rows of one table.
        if len(documents) > 1 and self._shape != "plain" and not self.path and fitting_shape(documents):
            documents = [documents]
        records = self._in_only_document(documents[0]) if len(documents) == 1 else self.in_documents(documents)
        if not records:
            return self._no_cells()
        cells = cells_of(engine, table_of(self._name, in_batches(records), flatten))
        cells.row_word = "record"
        return self.described(cells)

    def described(self, cells: Cells) -> Cells:
        """Record in the cells where their records were found."""
        cells.format_hints, cells.outline = FormatHints(iso_only=True), self.outline
        cells.found += self.notices
        cells.is_reshaped = self._is_reshaped or self._has_features
        cells.detected["record_path"], cells.suggestions["record_path"] = self.path or WHOLE, self.candidates
        return cells

    def _no_cells(self) -> Cells:
        """The cells of a file with no records. Alone that is an error, but among several files it just adds no rows."""
        cells = Cells(self._name, {}, outline=self.outline, detected={"record_path": self.path or WHOLE})
        if self.path in (None, WHOLE):
            cells.refusal = self._ambiguity or Notice(f"{self._name} holds no records with fields.")
        else:
            cells.refusal = Notice(
                f'{self._name} holds no records: "{self.path}" is empty.', choices=(READ_WHOLE_DOCUMENT,)
            )
        return cells

    def _follow(self, value: Any) -> Any:
        rest = (self.path or "").removeprefix(WHOLE).lstrip(".")
        return self._step(value, rest)

    def _step(self, value: Any, path: str) -> Any:
        if not path or value is None:
            return value
        if isinstance(value, list):
            return [record for item in value for record in _as_records(self._step(item, path))]
        keys = list(value) if isinstance(value, dict) else []
        if (key := first_key(path, keys)) is None:
            first = path.partition(".")[0]
            raise SettingsError(f'{self._name} has no "{first}" on the path {self.path}.{did_you_mean(first, keys)}')
        return self._step(value[key], path[len(key) + 1 :])


def first_key(path: str, keys: Iterable[str]) -> str | None:
    """The key that the path starts with. A key may itself contain dots, as @odata.nextLink does."""
    return max((key for key in keys if f"{path}.".startswith(f"{key}.")), key=len, default=None)


def _as_records(value: Any) -> list[Record]:
    items = value if isinstance(value, list) else [] if value is None else [value]
    return [item if isinstance(item, dict) else {} if item is None else {"value": item} for item in items]


def in_batches(records: Sequence[Record]) -> Batches:
    return lambda: [records]
