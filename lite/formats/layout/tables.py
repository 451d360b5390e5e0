"""Splits rows into the tables that they hold. A header that is repeated for each page starts a table too."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from lite.formats.layout.anchors import plain
from lite.formats.layout.head import Head, find_heads, joined_names
from lite.formats.layout.rows import DATE, EMPTY, LAST_ROWS, MISSING, NUMBER, TEXT, Profile, Row, Sample

_MAX_DETAILS, _MAX_TITLE_ROWS = 20, 8
_PAGE_MARK = re.compile(
    r"(?i)\b(page|seite|p[aá]gina|blad|sida|side|p\.)\W*[0-9]+(\s*(of|von|de|sur|/)\s*[0-9]+)?|\(?\bcontinued\b\)?|[0-9]+:[0-9:]+"
)


@dataclass(eq=False)
class Table:
    """`rows` run from its title to its footer. Their cells start at the column `left`. `rival` is another likely head."""

    rows: list[Row]
    head: Head
    profile: Profile
    rival: Head | None = None
    left: int = 0

    @property
    def header(self) -> list[Row]:
        return self.rows[self.head.top : self.head.end]

    @property
    def body(self) -> list[Row]:
        return self.rows[self.head.end :]

    @cached_property
    def names(self) -> list[str]:
        return joined_names(self.header)

    @cached_property
    def notes(self) -> list[str]:
        """The rows above the header, without what changes from page to page."""
        texts = (_PAGE_MARK.sub("", " ".join(row.filled)) for row in self.rows[: self.head.top])
        return [" ".join(text.split()) for text in texts if any(map(str.isalnum, text))]

    def continues(self, first: "Table") -> bool:
        """Whether it is a later page of the first table."""
        return _key(self.names) == _key(first.names) and set(self.notes) <= set(first.notes)


def _key(cells: Sequence[str]) -> str:
    return plain("\0".join(cell.strip() for cell in cells).rstrip("\0"))


def table_of(rows: list[Row], head: Head | None = None, left: int = 0) -> Table:
    """The table that the rows hold, with the head found unless it is given."""
    profile = Profile(rows[head.end :] if head else rows)
    best, *rivals = [head] if head else find_heads(rows, profile)
    return Table(rows, best, profile, next(iter(rivals), None), left)


def find_tables(sample: Sample, given: Head | None = None, tops: Collection[int] = ()) -> list[Table]:
    """`given` is the head of the first table. `tops` are the positions of other headers of the same height."""
    tables = list(_one_above_another(sample.rows, given, tops))
    if not sample.is_sheet or given:
        return tables
    return [each for table in tables for each in _side_by_side(table)]


def _one_above_another(rows: list[Row], given: Head | None, tops: Collection[int], left: int = 0) -> Iterator[Table]:
    start, head, earlier = 0, given, None
    while start < len(rows):
        first_end = head.end if head else _first_block_end(rows, start) - start
        opening = table_of(rows[start : start + first_end + (LAST_ROWS if head else 0)], head)
        profile = earlier.profile if earlier and head else opening.profile
        top = _next_header(rows, start + opening.head.end, opening, profile, tops)
        end = len(rows) if top is None else _title_start(rows, top, start + opening.head.end, profile)
        own = rows[start:end]
        table = Table(own, head, profile, None, left) if earlier and head else table_of(own, head, left)
        yield table
        if top is None:
            return
        is_repeat = table.header and _key(rows[top].cells) == _key(table.header[0].cells)
        height = given.height if given and top in tops else table.head.height if is_repeat else None
        head, earlier = None if height is None else Head(top - end, height), table if is_repeat else None
        start = end
        # The rows above a header of unknown height must not be taken for a table of their own.
        if head is None and _first_block_end(rows, start) <= top:
            head = Head(top - end, 1)


def _blocks(rows: Sequence[Row], start: int) -> Iterator[range]:
    """The runs of rows that have more than one value."""
    for is_wide, run in groupby(range(start, len(rows)), lambda position: len(rows[position].filled) > 1):
        if is_wide:
            first = last = next(run)
            for last in run:
                if last - first > LAST_ROWS:
                    yield range(first, last)
                    return
            yield range(first, last + 1)


def _first_block_end(rows: Sequence[Row], start: int) -> int:
    """The end of the first rows that make a table. Details such as an account's number and balance do not."""
    blocks = _blocks(rows, start)
    block = next(blocks, range(0))
    for following in blocks:
        if len(block) > 1 and not _are_details(rows[block.start : block.stop], rows[following.start]):
            break
        block = following
        if block.start - start > 4 * LAST_ROWS:
            break
    return block.stop or len(rows)


def _are_details(block: Sequence[Row], following: Row) -> bool:
    if all(row.is_labelled or len(row.filled) < 2 for row in block):
        return True
    are_pairs = all(len(row.filled) == 2 and row.kinds.strip()[0] == TEXT for row in block)
    is_list = len(block) > 3 and {row.kinds.strip()[-1] for row in block[1:]} == {NUMBER}
    is_list = is_list and not block[0].has_values and not any(row.has_note_word for row in block)
    return are_pairs and not is_list and len(block) <= _MAX_DETAILS and len(following.filled) > 2


def _next_header(rows: Sequence[Row], first: int, table: Table, profile: Profile, tops: Collection[int]) -> int | None:
    header = table.header[0].filled if table.header else []
    names = {
        (column, cell.strip()) for row in table.header[:1] for column, cell in enumerate(row.cells) if cell.strip()
    }
    named = profile.used | {column for column, name in enumerate(table.names) if name}
    has_data = False
    for position in range(first, len(rows)):
        row = rows[position]
        if position in tops or (len(header) > 1 and row.filled == header):
            return position
        if len(row.filled) < 2:
            continue
        if has_data and len(rows[position - 1].filled) < 2 and not row.is_labelled:
            below = next((each for each in rows[position + 1 : position + 3] if len(each.filled) > 1), None)
            shared = sum((column, cell.strip()) in names for column, cell in enumerate(row.cells))
            has_same_names = shared > 1 and 2 * shared > len(names)
            # With no empty row above, a row of one value may be data, so the rows below must show that the table has ended.
            is_parted = not all(each.filled for each in rows[max(first, position - _MAX_TITLE_ROWS) : position])
            has_ended = below and (is_parted or has_same_names or _has_other_columns(row, below, profile, named))
            if below and has_ended and _is_header(row, below, profile, named, has_same_names):
                return position
        has_data = True
    return None


def _has_other_columns(row: Row, below: Row, above: Profile, named: set[int]) -> bool:
    used = {column for column, kind in enumerate(row.kinds) if kind != EMPTY}
    return len(row.cells) != above.width or not used <= named or bool(above.misfits(below))


def _is_header(row: Row, below: Row, above: Profile, named: set[int], has_same_names: bool) -> bool:
    """Whether a row after a gap has names where the table above has values, or has no columns."""
    if NUMBER in row.kinds or MISSING in row.kinds or row.kinds.strip()[0] == DATE:
        return False
    is_beyond = any(kind != EMPTY and column not in named for column, kind in enumerate(row.kinds))
    names_below = any(
        own == TEXT and other not in (TEXT, EMPTY, MISSING) for own, other in zip(row.kinds, below.kinds, strict=False)
    )
    is_narrower = len(row.cells) == len(below.cells) < above.width
    is_unlike = bool(above.misfits(row)) and not above.values(row)
    return (
        has_same_names
        or is_unlike
        or (not row.has_values and (is_beyond or (names_below and (is_narrower or not above.types))))
    )


def _title_start(rows: Sequence[Row], top: int, first: int, profile: Profile) -> int:
    """A title is the lines of text just above a header. Those that touch the table above, and then a gap, are its footer."""
    start = top
    while start > max(first, top - _MAX_TITLE_ROWS):
        row = rows[start - 1]
        is_page_mark = _PAGE_MARK.search(" ".join(row.filled)) and not profile.is_data(row)
        if row.filled and not (row.is_lone_text or row.is_labelled or is_page_mark):
            break
        start -= 1
    gap = next((position for position in range(start, top) if not rows[position].filled), None)
    if gap is not None and any(row.filled for row in rows[gap:top]):
        return gap
    is_footer = gap is not None and all(row.has_note_word for row in rows[start:gap])
    return gap if gap is not None and is_footer else start


def _side_by_side(table: Table) -> list[Table]:
    """Tables are also parted by an empty column, if each side has a header and rows."""
    rows = [row for row in table.rows[table.head.top :][:LAST_ROWS] if row.filled]
    is_used = [any(map(str.strip, cells)) for cells in zip(*(row.cells for row in rows), strict=False)]
    runs = [list(run) for used, run in groupby(range(len(is_used)), is_used.__getitem__) if used]
    if len(runs) < 2:
        return [table]
    sides = []
    for left, right in pairwise([*(run[0] for run in runs), len(is_used)]):
        cut = [replace(row, cells=row.cells[left:right], spans=_shifted(row.spans, left, right)) for row in table.rows]
        found = list(_one_above_another(cut, None, (), left))
        if len(list(filter(None, found[0].names))) < 2 or not any(row.filled for row in found[0].body):
            return [table]
        sides += found
    return sides


def _shifted(spans: Sequence[range], left: int, right: int) -> list[range]:
    return [range(span.start - left, min(span.stop, right) - left) for span in spans if left <= span.start < right]


def titles_of(tables: Sequence[Table]) -> tuple[list[str], bool]:
    """What tells each table from the others, and whether that is the corner cell of its header."""
    named = [list(filter(None, table.names)) or [""] for table in tables]
    if len({names[0] for names in named}) > 1 and len(named[0]) > 1 and len({_key(names[1:]) for names in named}) == 1:
        return [names[0] for names in named], True
    shared = set.intersection(*(set(table.notes) for table in tables)) if len(tables) > 1 else set()
    titles: list[str] = []
    for number, table in enumerate(tables):
        own = [note for note in table.notes if note not in shared] or table.notes
        is_page = number > 0 and table.continues(tables[number - 1])
        titles.append(titles[-1] if is_page else "".join(own[-1:]))
    return titles, False
