"""Small files that are read alike, and so are proven and parsed together, in one statement.

Each file keeps its own types and notices. A group only shows which of its files have no row that departs from their
guesses. The others are then read one by one, which says what is wrong with them.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.formats.codecs.csv.regular import FILE_SHIFT, JoinedCells
from lite.formats.reading.member import MemberSource
from lite.sql.compiler import ORDINAL

MIN_FILES = 4
# The SQL for more columns than this may have to be split.
_MAX_COLUMNS = 100
_MAX_CHARACTERS = 16 << 20
# In a group's rows, the number of the file within the group, from 0.
MEMBER = f"({ORDINAL} >> {FILE_SHIFT})"


class Group:
    """`members` are by their positions in the stack."""

    def __init__(self, engine: Engine, columns: Sequence[str], members: Mapping[int, MemberSource]) -> None:
        self.positions = list(members)
        self._engine, self._columns = engine, columns
        self._files = {source: rows for source in members.values() if (rows := source.regular_rows)}
        self._first = members[self.positions[0]]
        self._cells = JoinedCells(engine, self._first.stored_names, list(self._files.values()))

    @property
    def query(self) -> str:
        """The proven columns, and the row number. It is valid for as long as the group exists."""
        return self._first.values_in(self._cells, self._columns)

    def prove(self) -> None:
        self._engine.runtime.progress(f"Reading {len(self._files):,} files")
        # The values of a sample have been compared with each other already.
        compares_values = not all(source.has_whole_sample for source in self._files)
        sql = self._first.doubts_in(self._cells, self._columns, MEMBER, compares_values)
        doubtful = {member for (member,) in rows_of(self._engine.database.batches(sql))}
        for member, source in enumerate(self._files):
            if member not in doubtful:
                source.accept(self._columns)


def can_group(files: int, columns: Sequence[str]) -> bool:
    return files >= MIN_FILES and len(columns) <= _MAX_COLUMNS


def groups_of(engine: Engine, sources: Mapping[int, MemberSource], columns: Sequence[str]) -> Iterator[Group]:
    """Files without regular rows are in none."""
    alike: dict[Hashable, dict[int, MemberSource]] = defaultdict(dict)
    characters = 0
    for position, source in sources.items():
        if rows := source.regular_rows:
            characters += len(rows.text)
            alike[rows.syntax, source.way_of_reading(columns), characters // _MAX_CHARACTERS][position] = source
    return (Group(engine, columns, members) for members in alike.values())


def prove_together(engine: Engine, sources: Sequence[MemberSource], columns: Sequence[str]) -> None:
    """Proves the columns, and the user's rules, in each regular file that bears out its guesses."""
    if can_group(len(sources), columns):
        waiting = {position: source for position, source in enumerate(sources) if not source.is_proven(columns)}
        with engine.working():
            for group in groups_of(engine, waiting, columns):
                group.prove()
