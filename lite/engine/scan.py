"""The scan contract: the one way in which the engine gets rows from a source.

Every source implements it: a file of any format, a folder, a Delta table, Manual input, a host's data, a table in
memory. The engine (`Engine._prepare`) reads a source in two steps:

1. `select_parts(predicate)` picks the parts that may have matching rows. A part is a piece that can be read on its own,
   such as one file of a folder or of a Delta table.
2. `scan(columns, parts)` returns those columns of those parts as Arrow batches. If DuckDB is the reader, as it is for
   CSV, the result is a `SqlScan` instead, so that the rows are not copied out of DuckDB and back in.

`loading.py` hands the result to DuckDB, and `cache.py` keeps it. To add a source, subclass `ArrowSource` and write `scan`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from arro3.core import RecordBatch

from lite import dtypes
from lite.dtypes import DataType
from lite.errors import DataError, LimitError, LiteError
from lite.notices import Notice
from lite.runtime.contracts import DatabaseError
from lite.sql.compiler import sql_name

MAX_COLUMNS = 5_000


class Comparison(NamedTuple):
    """Compares a column with a SQL literal. With several literals, the column equals one of them."""

    column: str
    operator: str
    values: tuple[str, ...]


# A row matches if it passes all the comparisons of at least one inner sequence: an OR of ANDs.
Predicate: TypeAlias = Sequence[Sequence[Comparison]]
# The positions of some of a source's parts, in ascending order. None means all of them.
Parts: TypeAlias = tuple[int, ...] | None


class Proof(NamedTuple):
    """The steps of a pass that proves some columns' types, for a caller that makes the pass itself.

    After `prepare`, `query` is like `SqlScan.streaming_query`, but fails on a value that does not fit its type. `recover`
    takes an error of either, and returns whether to start again. `accept` is called once every value has been computed.
    """

    prepare: Callable[[], None]
    query: Callable[[], str]
    recover: Callable[[DatabaseError], bool]
    accept: Callable[[], None]


class SqlScan(NamedTuple):
    """Rows that DuckDB reads or computes itself. Its columns are named as in `Source.sql_names`.

    `create_table` stores the rows in a new table of the given name, and may use several cores to do so.
    `streaming_query` returns a SELECT of the columns and the row number that stores nothing, or None if there is none.
    With `is_cheap`, that query costs little more than reading a table, so the rows are never stored.
    To prove types, that query may first make a pass of its own. `proof` lets `one_pass.py` make that pass instead.
    """

    create_table: Callable[[str], None]
    streaming_query: Callable[[], str | None] = lambda: None
    is_cheap: bool = False
    proof: Callable[[], Proof | None] = lambda: None


ScanResult: TypeAlias = Iterator[RecordBatch] | SqlScan


class Source(ABC):
    """A table that a plan reads. `name` is how messages refer to it."""

    # False if a second scan would give other rows. All the columns are then loaded at once.
    is_repeatable = True

    def __init__(self, name: str, schema: dict[str, DataType]) -> None:
        check_width(name, len(schema))
        if invalid := next((column for column in schema if "\0" in column), None):  # Arrow cannot pass such a name on.
            raise DataError(f"A column's name cannot hold a NUL character, as {invalid!r} of {name} does.")
        self.name = name
        self.schema = schema
        self.sql_names = {column: sql_name(position) for position, column in enumerate(schema)}

    @abstractmethod
    def scan(self, columns: Sequence[str], parts: Parts = None) -> ScanResult:
        """Returns the rows in order, with the columns in the order given. Reading them also proves their types.

        Arrow batches are made lazily, and have the same rows whichever columns are asked for: the cache puts the columns
        of several scans side by side, and a source that does not fit in it is scanned again by each query.
        """

    @abstractmethod
    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        """Estimates how much memory the result of that scan would take in a table."""

    def row_count(self, parts: Parts) -> int:
        """An estimate is enough."""
        return self.estimate_bytes(list(self.schema), parts) // sum(map(bytes_per_value, self.schema.values()))

    @property
    def proven_height(self) -> int | None:
        """The number of rows, if an earlier read of them all has found it."""
        return None

    @property
    def can_skip_parts(self) -> bool:
        """Whether `select_parts` can leave anything out. If not, the engine saves the work of finding the predicate."""
        return False

    @property
    def has_unfetched_parts(self) -> bool:
        """Whether a scan of all parts would download some. A hint is not worth that."""
        return False

    def select_parts(self, predicate: Predicate) -> Parts:
        """Returns at least the parts that have a matching row. The query still filters the rows, so more do no harm."""
        return None

    def first_rows(self, count: int) -> "Source | None":
        """A sample of about `count` rows for a provisional preview, or None if that needs a full scan.

        Its types are proven only for the sample.
        """
        return None

    def annotate_error(self, error: LiteError) -> None:
        """Marks an error that a scan raised, so that it is reported on the step that reads this source."""
        error.source = self

    @property
    def unproven(self) -> list[str]:
        """The columns whose type was inferred from a sample, and may still widen during a scan."""
        return []

    @property
    def notices(self) -> list[Notice]:
        return []

    @property
    def detected(self) -> dict[str, str]:
        """The values that were detected for settings that the user left empty, such as the separator."""
        return {}

    @property
    def suggestions(self) -> dict[str, list[str]]:
        """The values that a setting could take, such as the sheets of a workbook."""
        return {}

    @property
    def fingerprint(self) -> str:
        """Stays the same for the same files, wherever and whenever they are read."""
        return ""


class ArrowSource(Source):
    """A source whose scan always returns Arrow batches. `height` is its number of rows, or 0 if that is unknown."""

    def __init__(self, name: str, schema: dict[str, DataType], height: int) -> None:
        super().__init__(name, schema)
        self.height = height

    @abstractmethod
    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]: ...

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return self.row_count(parts) * sum(bytes_per_value(self.schema[column]) for column in columns)

    def row_count(self, parts: Parts) -> int:
        return self.height


class MemorySource(ArrowSource):
    """Arrow batches that are already in memory."""

    def __init__(
        self, name: str, schema: dict[str, DataType], batches: Sequence[RecordBatch], notices: Sequence[Notice] = ()
    ) -> None:
        super().__init__(name, schema, sum(batch.num_rows for batch in batches))
        self._batches = batches
        self._notices = list(notices)

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]:
        positions = {name: position for position, name in enumerate(self.schema)}
        return (batch.select([positions[name] for name in columns]) for batch in self._batches)


def new_table_name() -> str:
    return f"t{uuid4().hex}"


def bytes_per_value(dtype: DataType, text_length: float = 24) -> int:
    if dtype in (dtypes.String, dtypes.Binary):
        return 6 + int(text_length)
    return 64 if dtypes.is_nested(dtype) else 16 if isinstance(dtype, dtypes.Decimal) else 8


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise LimitError(f"{name} has {width:,} columns. The limit is {MAX_COLUMNS:,}.")
