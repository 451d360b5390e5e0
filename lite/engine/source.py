"""Where the rows of a plan come from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from uuid import uuid4

from arro3.core import Array, DataType as ArrowType, RecordBatch

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import to_storage
from lite.errors import DataError, LimitError
from lite.notices import Notice
from lite.runtime.contracts import Database
from lite.sql.compiler import sql_name
from lite.sql.types import sql_type

MAX_COLUMNS = 5_000
_PIECE_BYTES = 1 << 29


class Bound(NamedTuple):
    """A test of a column against SQL literals. With several, it is equal to one of them."""

    column: str
    operator: str
    values: tuple[str, ...]


class Source(ABC):
    """Its SQL has a column `sql_name(position)` for each column asked for. `name` is how messages refer to it."""

    # If not, all its columns are loaded at once, since a second load would give other rows.
    is_repeatable = True
    # Its rows are computed from those of others, which are the ones to blame for a failure.
    is_derived = False

    def __init__(self, name: str, schema: dict[str, DataType]) -> None:
        check_width(name, len(schema))
        if odd := next((column for column in schema if "\0" in column), None):  # Arrow cannot pass it on
            raise DataError(f"A column's name cannot hold a NUL character, as {odd!r} of {name} does.")
        self.name = name
        self.schema = schema
        self.sql_names = {column: sql_name(position) for position, column in enumerate(schema)}

    @property
    def notices(self) -> list[Notice]:
        return []

    @property
    def detected(self) -> dict[str, str]:
        """What was found for the settings that were left open."""
        return {}

    @property
    def fingerprint(self) -> str:
        """Stays the same for the same files, wherever and whenever they are read."""
        return ""

    @property
    def suggestions(self) -> dict[str, list[str]]:
        """The values that a setting could take, such as the sheets of a workbook."""
        return {}

    @property
    def unproven(self) -> list[str]:
        """The columns whose type may yet widen."""
        return []

    @property
    def can_skip(self) -> bool:
        return False

    def narrowed(self, alternatives: Sequence[Sequence[Bound]]) -> "Source":
        """A source with at least the rows that meet all the bounds of one of the alternatives."""
        return self

    def first_rows(self, count: int) -> "Source | None":
        """About that many, with no proof beyond them, if they can be had without reading the rest."""
        return None

    @abstractmethod
    def bytes_of(self, columns: Sequence[str]) -> int:
        """About how much memory the columns would take in a table."""

    @abstractmethod
    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        """Create the table, proving the columns' types on the way."""

    def stream(self, database: Database, columns: Sequence[str]) -> str | None:
        """A query that reads the proven columns and the ordinal without holding them, if there is one."""
        return None


class ArrowSource(Source):
    """Rows that Python decodes."""

    def __init__(self, name: str, schema: dict[str, DataType], height: int) -> None:
        super().__init__(name, schema)
        self.height = height

    @abstractmethod
    def batches(self, columns: Sequence[str]) -> Iterator[RecordBatch]: ...

    def bytes_of(self, columns: Sequence[str]) -> int:
        return self.height * sum(bytes_per_value(self.schema[column]) for column in columns)

    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        fill_table(
            database, table, {self.sql_names[name]: self.schema[name] for name in columns}, self.batches(columns)
        )


class MemorySource(ArrowSource):
    def __init__(
        self, name: str, schema: dict[str, DataType], batches: Sequence[RecordBatch], notices: Sequence[Notice] = ()
    ) -> None:
        super().__init__(name, schema, sum(batch.num_rows for batch in batches))
        self._batches = batches
        self._notices = list(notices)

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    def batches(self, columns: Sequence[str]) -> Iterator[RecordBatch]:
        positions = {name: position for position, name in enumerate(self.schema)}
        return (batch.select([positions[name] for name in columns]) for batch in self._batches)


def new_table_name() -> str:
    return f"t{uuid4().hex}"


def fill_table(database: Database, table: str, schema: dict[str, DataType], batches: Iterable[RecordBatch]) -> None:
    database.execute(f"CREATE TABLE {table} ({', '.join(f'{name} {sql_type(t)}' for name, t in schema.items())})")
    for batch in chain.from_iterable(map(_pieces, batches)):
        held = map(to_storage, batch.columns, schema.values())
        database.insert(table, RecordBatch.from_pydict(dict(zip(schema, held, strict=True))))


def _pieces(batch: RecordBatch) -> Iterator[RecordBatch]:
    """Held text has 32-bit offsets, but another library's may be one array of any size. A slice would keep its offsets."""
    count = 1 + max(column.nbytes for column in batch.columns) // _PIECE_BYTES
    height = max(1, batch.num_rows // count)
    for start in range(0, batch.num_rows, height):
        rows = range(start, min(start + height, batch.num_rows))
        yield batch if count == 1 else batch.take(Array(rows, ArrowType.int64()))


def bytes_per_value(dtype: DataType, text_length: float = 24) -> int:
    if dtype in (dtypes.String, dtypes.Binary):
        return 6 + int(text_length)
    return 64 if dtypes.is_nested(dtype) else 16 if isinstance(dtype, dtypes.Decimal) else 8


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise LimitError(f"{name} has {width:,} columns. The limit is {MAX_COLUMNS:,}.")
