"""Finds where a table starts. Each way to split its first rows into notes, header and data has a cost; the cheapest wins.

A cost is about 0.1 for a row that is typical of its role, and above 1 for one that would be lost or misread in it.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from lite.formats.layout.rows import DATE, EMPTY, NUMBER, TEXT, Profile, Row

_MAX_NOTES, _MAX_HEADER_ROWS, _MAX_DESCRIPTIONS, _MAX_LABELS = 30, 4, 4, 8
# A reading that costs less than this much more than the best one is asked about.
_CLOSE = 0.85


class Head(NamedTuple):
    """`top` is the position of the header, or of the first row if `height` is 0."""

    top: int
    height: int

    @property
    def end(self) -> int:
        return self.top + self.height


def joined_names(header: Sequence[Row]) -> list[str]:
    """A name for each column. A heading that is merged, or written once, stands over the columns to its right too."""
    width = max((len(row.cells) for row in header), default=0)
    levels = [[" ".join(cell.split()) for cell in row.cells] + [""] * (width - len(row.cells)) for row in header]
    starts: set[int] = set()
    for depth, (row, level) in enumerate(zip(header[:-1], levels, strict=False)):
        has_below = [any(cells) for cells in zip(*levels[depth + 1 :], strict=True)]
        starts |= {column for column, cell in enumerate(level) if cell}
        for span in row.spans or _groups(sorted(starts), has_below):
            level[span.start : span.stop] = level[span.start : span.start + 1] * len(level[span.start : span.stop])
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]


def _groups(starts: list[int], has_below: list[bool]) -> list[range]:
    groups = []
    for start, limit in pairwise([*starts, len(has_below)]):
        stop = next((column for column in range(start, limit) if not has_below[column]), limit)
        groups += [range(start, stop)] * (stop > start)
    # Where the groups are of one size, columns beyond the last one are not part of it.
    if len(sizes := {len(group) for group in groups[:-1]}) == 1 and (size := sizes.pop()) > 1:
        groups[-1] = groups[-1][:size]
    return groups


def find_heads(rows: Sequence[Row], profile: Profile) -> list[Head]:
    """The likeliest head, and then one that is nearly as likely and would give other rows, if there is one."""
    used = [position for position, row in enumerate(rows[: 8 * _MAX_NOTES]) if row.filled][: _MAX_NOTES + 5]
    if not used:
        return [Head(0, 1)]
    first = rows[used[0]]
    if not _header_cost([first], profile) and all(profile.is_data(rows[each]) for each in used[1:]):
        return [Head(used[0], 1)]
    as_note = [_note_cost(rows[position], profile) for position in used]
    for number, position in enumerate(used[:-1]):
        if len(rows[position].filled) == 2 and not rows[position + 1].filled and not profile.is_data(rows[position]):
            as_note[number] = min(as_note[number], 1)  # A label and its value, on their own.
        as_note[number] += 0.25 * _is_heading_of(rows[position], rows[position + 1], profile)
    as_data = [0.0, *accumulate(_data_cost(rows[position], profile) for position in used)]
    costs = {}
    for number, top in enumerate(used[: _MAX_NOTES + 1]):
        is_set_apart = number > 0 and not rows[top - 1].filled
        # A gap speaks for notes above it, unless they would be full rows of the table.
        notes = sum(each / 4 if is_set_apart and (each < 2 or number == 1) else each for each in as_note[:number])
        for height in range(min(_MAX_HEADER_ROWS, len(used) - number) + 1):
            header = rows[top : top + height]
            if height > 1 and not _can_join(header, profile):
                continue
            if number and number + height == len(used):
                continue  # No rows would be left.
            own = _header_cost(header, profile) if height else _headerless_cost(rows[: top + 1], profile)
            if number and height == 1 and not is_set_apart:
                own += _doubt([rows[each] for each in used[:number]], rows[top], profile)
            costs[Head(top, height)] = notes + own + as_data[-1] - as_data[number + height]
    best, *others = sorted(costs, key=costs.__getitem__)
    rivals = [each for each in others if costs[each] < costs[best] + _CLOSE and _differ(best, each, rows, profile)]
    return [best, *rivals[:1]]


def _differ(best: Head, other: Head, rows: Sequence[Row], profile: Profile) -> bool:
    """Whether one of them reads as data a row that could be data, and the other does not."""
    between = rows[min(best.end, other.end) : max(best.end, other.end)]
    return any(map(profile.is_data, between)) and (best.top == other.top or bool(other.height))


def may_be_heading(row: Row, profile: Profile) -> bool:
    return row.is_lone_text and row.kinds.find(TEXT) > min(profile.used, default=0) and len(row.label.split()) <= 4


def _is_heading_of(row: Row, below: Row, profile: Profile) -> bool:
    """A title starts at the left edge, or in the middle. A few words just above the first group of columns head them all."""
    column = row.kinds.find(TEXT)
    if not may_be_heading(row, profile):
        return False
    if row.spans:
        return len(row.spans[0]) > 1 and set(row.spans[0]) <= profile.types.keys()
    groups = [each for each, kind in enumerate(below.kinds) if kind != EMPTY and each > min(profile.used, default=0)]
    return groups[:1] == [column] and 1 < len(groups) < len(profile.used) - column


def _note_cost(row: Row, profile: Profile) -> float:
    if row.is_lone_text or row.is_labelled or row.filled[0].startswith("#") or row.is_rule:
        return 0.1
    if row.has_note_word and row.kinds.strip()[0] == TEXT and len(row.filled) < len(profile.used):
        return 0.2
    if profile.is_data(row) and (row.has_values or not profile.types):
        is_detail = len(row.filled) == 2 < len(profile.usual) and not profile.types and row.kinds[:1] == TEXT
        return 0.3 if is_detail else 1.2 if len(row.filled) < len(profile.usual) else 2.5
    if profile.is_sparse(row) or (row.has_values and row.kinds.strip()[0] == TEXT):
        return 0.3
    return 1.2 if len(row.filled) < len(profile.usual) or row.has_values else 4


def _data_cost(row: Row, profile: Profile) -> float:
    if profile.is_data(row):
        return 0
    if len(row.filled) > 1 and profile.names(row) and not profile.values(row) and not profile.is_sparse(row):
        return 1.5
    return min(_note_cost(row, profile), 0.3) + 0.05


def _header_cost(header: Sequence[Row], profile: Profile) -> float:
    names, last = joined_names(header), header[-1]
    given = [name for name in names if name]
    unnamed = [column for column in profile.used if column >= len(names) or not names[column]]
    cost = 0.0
    if unnamed:
        is_corner = unnamed == [min(profile.used)] and len(given) > 1
        cost += 0.1 if is_corner else 0.4 + 2 * len(unnamed) / len(profile.used)
    if len(set(given)) < len(given):
        cost += 0.4 + 1 - len(set(given)) / len(given)
    if len(header) > 1:
        top = header[0]
        left = min(profile.used)
        names_corner = last.kinds[left : left + 1] == EMPTY and DATE not in top.kinds
        is_grouped = top.spans or top.kinds[left] == EMPTY or names_corner
        return cost + (0.2 if is_grouped else 0.5) * (len(header) - 1)
    if values := [column for column in profile.values(last) if not profile.has_own_unit(last, column)]:
        is_mixed = sum(last.kinds[column] == TEXT for column in profile.names(last)) > len(values) / 4
        cost += 0.3 if is_mixed else 0.7 if _is_series(last, values) else 2.5
    return cost + last.is_labelled * (len(given) < 3 or last.has_values or last.filled[0][0] == "#")


def _is_series(row: Row, columns: Sequence[int]) -> bool:
    """Whether the numbers could be headings, as 1, 2, 3 or ages are."""
    texts = [row.cells[column].strip() for column in columns]
    if not all(re.fullmatch("[0-9]{1,6}([.][0-9]+)?", text) for text in texts):
        return False
    steps = [round(float(b) - float(a), 6) for a, b in pairwise(texts)]
    if len(steps) < 2:
        return steps == [1]
    is_after_label = row.kinds[0] == TEXT and len(columns) == len(row.filled) - 1
    return min(steps) > 0 and (len(steps) > 3 or len(set(steps)) == 1 or (is_after_label and "." not in "".join(texts)))


def _headerless_cost(rows: Sequence[Row], profile: Profile) -> float:
    """The last of the rows would be the first row of data. Those above it must not be able to be its header."""
    *above, first = rows
    could_be_header = any(len(row.filled) > 1 and not row.has_values and not row.is_labelled for row in above[-1:])
    # One column with a comma in each value looks like two columns under a title.
    notes = sum(bool(row.filled) for row in above)
    is_narrow = len(profile.used) < 3 and notes and (notes < 3 or first.filled[-1].isdigit())
    return 1 if profile.values(first) and not (profile.misfits(first) or could_be_header or is_narrow) else 99


def _doubt(notes: Sequence[Row], header: Row, profile: Profile) -> float:
    """In a table of text, only the look of the rows above shows that a later row is the header."""
    is_titled = all(row.is_labelled or row.spans or row.is_rule for row in notes)
    if is_titled or profile.names(header):
        return 0
    if len(header.filled) < 3 or all(cell.startswith(" ") for cell in header.cells[1:]):
        return 3
    return 0 if all(len(row.cells) < len(header.cells) - 1 for row in notes) or len(notes) > 1 else 1.5


def _can_join(header: Sequence[Row], profile: Profile) -> bool:
    """Upper rows group the columns, so they have gaps or repeats. A row that starts with one long text is a title."""
    left, last = min(profile.used), header[-1]
    for row, below in pairwise(header):
        has_gaps = len(set(row.filled)) < len(profile.used)
        is_title = len(row.filled) < 2 and row.kinds[left : left + 1] != EMPTY
        spans_all = any(len(span) >= len(profile.used) for span in row.spans)
        if not row.filled or not has_gaps or spans_all or row.is_labelled or (is_title and len(header[0].spans) != 1):
            return False
        is_lone = len(row.filled) < 2 and not row.spans and (below is last or not _is_heading_of(row, below, profile))
        if NUMBER in row.kinds or (is_lone and len(set(last.filled)) == len(last.filled)):
            return False
    is_under_merged = any(len(span) > 1 for span in header[-2].spans)
    is_names = profile.names(last) if profile.types else is_under_merged
    return len(last.filled) > 1 and bool(is_names) and (not profile.values(last) or is_under_merged)


def may_be_labels(rows: Sequence[Row], profile: Profile) -> bool:
    """Labels with their values are as wide as a table of two columns, so the last such row may be its header."""
    return len(profile.used) == 2 and all(len(row.filled) == 2 for row in rows)


def lower_header(header: Row, body: Sequence[Row], profile: Profile) -> Row | None:
    """In two columns of text, a title looks like a header with one name, and labels like rows above the only gap."""
    if profile.types or not any(row.filled for row in body):
        return None
    blocks = [list(rows) for is_filled, rows in groupby(body, lambda row: bool(row.filled)) if is_filled]
    if header.is_lone_text and header.kinds.find(TEXT) in sorted(profile.used)[:1]:
        labels, table = [], blocks[0]
    elif len(blocks) == 2:
        labels, table = blocks
    else:
        return None
    is_short = len(labels) <= _MAX_LABELS and len(labels) + 1 < len(table)
    return table[0] if is_short and may_be_labels([*labels, table[0]], profile) else None


def describing_rows(rows: Sequence[Row], profile: Profile) -> int:
    """How many of the rows under a header have text in every column of numbers or dates, as units and descriptions do."""

    def describes(row: Row) -> bool:
        if profile.numbers_columns(row):
            return True
        texts = [row.cells[column].strip() for column in profile.misfits(row)]
        is_wordy = len(texts) > 1 or row.kinds[:1] == EMPTY or any(re.search(r"[ (\[{/%]", text) for text in texts)
        is_wordy = is_wordy or (may_be_labels(rows[:2], profile) and all(map(profile.misfits, rows[:2])))
        is_heading = len(row.filled) == 1 and row.kinds[0] != EMPTY
        return bool(texts) and is_wordy and not is_heading and not {NUMBER, DATE} & set(row.kinds)

    count = next((number for number, row in enumerate(rows[: _MAX_DESCRIPTIONS + 1]) if not describes(row)), 0)
    return 0 if any(map(describes, rows[count : count + _MAX_NOTES])) and count == 1 else count
