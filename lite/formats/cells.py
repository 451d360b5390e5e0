"""A table as its file has it, before the types of its text are known."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from lite.dtypes import DataType
from lite.engine.core import Engine
from lite.engine.source import Source
from lite.notices import Notice
from lite.runtime.contracts import DatabaseError

SAMPLE_ROWS = 200


class Place(NamedTuple):
    """Where a row stands in its file, and its text there if it has any."""

    line: int
    text: str | None = None


class Cells(Protocol):
    name: str
    schema: dict[str, DataType]
    # The first values of each column whose type is to be found.
    samples: dict[str, list[str]]
    decimal_comma: bool
    row_word: str

    @property
    def notices(self) -> list[Notice]: ...

    @property
    def detected(self) -> dict[str, str]: ...

    def bytes_of(self, columns: Sequence[str]) -> int: ...

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        """The columns under their held names and, if `numbered`, the ordinal, which counts from 0."""

    def recover(self, error: DatabaseError) -> bool:
        """Change the way of reading after `error`, and say whether to try again."""

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]: ...


class SourceCells:
    """The cells of a source that Python has decoded. `lines` numbers its rows as the user's own program does."""

    decimal_comma = False
    row_word = "row"

    def __init__(
        self,
        engine: Engine,
        source: Source,
        samples: dict[str, list[str]] | None = None,
        lines: Sequence[int] | None = None,
    ) -> None:
        self._engine = engine
        self._source = source
        self._lines = lines
        self.name = source.name
        self.schema = source.schema
        self.samples = samples or {}

    @property
    def notices(self) -> list[Notice]:
        return self._source.notices

    @property
    def detected(self) -> dict[str, str]:
        return self._source.detected

    def bytes_of(self, columns: Sequence[str]) -> int:
        return self._source.bytes_of(columns)

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        return self._engine.cache.rows(self._source, columns).sql

    def recover(self, error: DatabaseError) -> bool:
        return False

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        return {row: Place(self._lines[row] if self._lines else row + 1) for row in ordinals}
