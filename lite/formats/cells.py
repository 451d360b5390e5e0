"""A table as it is stored in its file, before type inference."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import ArrowSource, MemorySource, Parts, ScanResult, Source
from lite.formats.record_path import DocumentOutline
from lite.notices import Notice
from lite.runtime.contracts import Blob, DatabaseError

SAMPLE_ROWS = 200


class Place(NamedTuple):
    """Where a row is in its file, and its text there if it has any."""

    line: int
    text: str | None = None


class Reject(NamedTuple):
    file: str
    line: int | None
    reason: str
    raw: str | None


class Skipped(NamedTuple):
    """How many of a file's first rows, and of its first malformed rows, an earlier run has loaded."""

    rows: int = 0
    rejects: int = 0


class EdgeRows(NamedTuple):
    """The first and last rows of a table that may have total rows. `without` leaves out rows, given by row number."""

    first: Sequence[Sequence[str]]
    last: Sequence[Sequence[str]]
    without: Callable[[Mapping[int, Sequence[str]]], "Cells"]


class RowSyntax(NamedTuple):
    """With `quotes_all`, even numbers are quoted, so quotes cannot be what marks an empty text."""

    separator: str
    quote: str
    width: int
    quotes_all: bool


class RegularRows(NamedTuple):
    """All the rows of a small text table: one on each line, and none of them empty or malformed."""

    text: str
    syntax: RowSyntax
    height: int


@dataclass(frozen=True)
class FormatHints:
    """What a file shows about the formats of its values.

    With `has_ambiguous_points`, a point may separate thousands, so 1.250 is ambiguous. `decimal_mark` is the one that other values prove.
    With `iso_only`, text is text unless it is a date or time by ISO 8601.
    With `has_numbers`, some of the text was made from numbers, so its points are decimal points.
    With `has_decimal_points`, some values show a decimal point, even if others show a decimal comma.
    """

    has_ambiguous_points: bool = False
    decimal_mark: Literal[".", ","] | None = None
    iso_only: bool = False
    has_numbers: bool = False
    has_decimal_points: bool = False


@dataclass(eq=False)
class Cells:
    """`samples` has the first values of each text column whose type is to be inferred.

    `declared` has the types that the file declares for its text. `suggestions` has the values that a setting could take.
    `outline` describes a file that is one nested document. `refusal` says why there are no columns.
    `total` has the numbers of a total row that was left out. `unpacked` is a text file's decompressed content.
    `found` has the notices from opening the file.
    """

    name: str
    schema: dict[str, DataType]
    samples: dict[str, list[str]] = field(default_factory=dict)
    declared: dict[str, DataType] = field(default_factory=dict)
    format_hints: FormatHints = FormatHints()
    row_word: str = "row"
    found: list[Notice] = field(default_factory=list)
    detected: dict[str, str] = field(default_factory=dict)
    suggestions: dict[str, list[str]] = field(default_factory=dict)
    rejects: list[Reject] = field(default_factory=list)
    outline: DocumentOutline | None = None
    refusal: Notice | None = None
    total: dict[str, str] = field(default_factory=dict)
    unpacked: Blob | None = None
    # Whether the rows were made from another shape than a list of objects.
    is_reshaped: bool = False
    edges: EdgeRows | None = None
    has_total: bool = False

    @property
    def notices(self) -> list[Notice]:
        return self.found

    @property
    def is_empty(self) -> bool:
        """Whether it is known, without reading it, to have no rows."""
        return False

    @property
    def regular_rows(self) -> RegularRows | None:
        return None

    def estimate_bytes(self, columns: Sequence[str]) -> int:
        raise NotImplementedError

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        """A SELECT of the columns under their SQL names and, if `numbered`, the row number, which counts from 0."""
        raise NotImplementedError

    def select(
        self, engine: Engine, statement: Callable[[str], str], columns: Sequence[str] | None = None
    ) -> list[tuple[Any, ...]]:
        """Runs the SELECT that `statement` writes over the numbered rows."""
        with engine.working():
            while True:
                table = f"({self.query(columns or list(self.schema), numbered=True)})"
                try:
                    return rows_of(engine.database.batches(statement(table)))
                except DatabaseError as error:
                    if not self.recover(error):
                        raise

    def count(self, engine: Engine) -> int:
        if rows := self.regular_rows:
            return rows.height
        return int(self.select(engine, "SELECT count(*) FROM {}".format, list(self.schema)[:1])[0][0])

    def parts(self, max_parts: int) -> Sequence["Cells"]:
        """Splits the rows into consecutive parts that can be read in parallel."""
        return [self]

    def first_rows(self, count: int) -> "Cells | None":
        return None

    def recover(self, error: DatabaseError) -> bool:
        """Changes the way of reading after `error`, and returns whether to try again."""
        return False

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        return {ordinal: Place(ordinal + 1) for ordinal in ordinals}


class SourceCells(Cells):
    """The cells of a source that Python decodes. `lines` numbers its rows as the user's own program does."""

    def __init__(self, engine: Engine, source: Source, lines: Sequence[int] | None = None) -> None:
        super().__init__(source.name, source.schema, found=list(source.notices))
        self.source = source
        self._engine = engine
        self._lines = lines

    @property
    def is_empty(self) -> bool:
        return isinstance(self.source, MemorySource) and not self.source.height

    def estimate_bytes(self, columns: Sequence[str]) -> int:
        return self.source.estimate_bytes(columns)

    def scan(self, columns: Sequence[str], parts: Parts) -> ScanResult:
        """The columns as they are stored, for a query that converts and checks none of them."""
        return self.source.scan(columns, parts)

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        return self._engine.cache.rows(self.source, columns).sql

    def count(self, engine: Engine) -> int:
        return (isinstance(self.source, ArrowSource) and self.source.height) or super().count(engine)

    def first_rows(self, count: int) -> Cells | None:
        first = self.source.first_rows(count)
        return SourceCells(self._engine, first) if first else None

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        return {row: Place(self._lines[row]) for row in ordinals} if self._lines else super().locate(ordinals)
