"""Finds the notes and balances below a table, by counting the signs that a last row is not like the others."""

from collections.abc import Sequence
from typing import NamedTuple

from lite.formats.inference.footer import LAST_ROWS as TOTAL_ROWS, has_total_label
from lite.formats.layout.rows import DATE, EMPTY, LAST_ROWS, NUMBER, TEXT, Profile, Row

DOUBTFUL, SURE = 2, 3


class Foot(NamedTuple):
    """The positions from which the rows are surely a footer, and from which they may be one."""

    sure: int
    doubtful: int


def _is_foreign(row: Row, column: int, profile: Profile) -> bool:
    """A word or a date among numbers, or the number of a footnote among dates. A value that was cut short is neither."""
    if row.kinds[column] == TEXT:
        return not row.cells[column].strip()[0].isdigit()
    return row.kinds[column] == DATE or (profile.types[column] == DATE and row.kinds[column + 1 : column + 2] == TEXT)


def signs_of_note(row: Row, profile: Profile, body: Sequence[Row]) -> int:
    if row.is_rule:
        return SURE
    misfits = [column for column in profile.misfits(row) if _is_foreign(row, column, profile)]
    is_short = len(row.cells) < profile.width
    gaps = {column for column in profile.usual if row.kinds[column : column + 1] in ("", EMPTY)}
    if not (misfits or is_short or gaps):
        return 0
    column = max(row.kinds.find(TEXT), 0)
    peers = [each for each in body if each.kinds[column : column + 1] == TEXT]
    words = max((len(each.cells[column].split()) for each in peers), default=0)
    is_prose = len(row.label.split()) > max(4, 2 * words)
    is_worded = row.is_labelled or row.has_note_word or has_total_label([row.label])
    is_worded = is_worded or (row.is_lone_text and ": " in row.label and not any(": " in each.label for each in peers))
    is_worded = is_worded and not any(each.has_note_word or each.is_labelled for each in peers)
    is_sparse = profile.is_sparse(row) or len(row.filled) == 1 or bool(gaps and (misfits or is_worded))
    # Where rows of data have such gaps too, gaps show nothing.
    is_sparse = is_sparse and not any(len(each.filled) <= len(row.filled) for each in body)
    return bool(misfits) + (is_short and bool(misfits or is_worded or is_prose)) + is_sparse + is_prose + is_worded


def _is_footnote(row: Row, profile: Profile) -> bool:
    """A number and its text. In a table of text it spoils no column, so only the rows above it can show what it is."""
    is_narrow = len(row.filled) == 2 < len(profile.usual)
    return is_narrow and row.kinds[:2] == NUMBER + TEXT and not profile.values(row)


def _may_be_note(row: Row, profile: Profile) -> bool:
    return bool(signs_of_note(row, profile, ())) or _is_footnote(row, profile)


def find_foot(rows: Sequence[Row], profile: Profile) -> Foot:
    """`rows` are those below the header."""
    used = [position for position, row in enumerate(rows) if row.filled]
    if not used or not _may_be_note(rows[used[-1]], profile):
        return Foot(len(rows), len(rows))
    full = [position for position in used[:LAST_ROWS] if not _may_be_note(rows[position], profile)]
    if not full:
        return Foot(len(rows), len(rows))
    body = [rows[position] for position in used[:LAST_ROWS] if position <= full[-1]]
    has_gaps = body[-1].index - body[0].index >= len(body) and full[-1] - used[0] >= len(body)
    signs = {}
    for position in reversed(used[-LAST_ROWS:]):
        if not (count := signs_of_note(rows[position], profile, body)) and not _is_footnote(rows[position], profile):
            break
        row, count = rows[position], count + (not has_gaps and not rows[position - 1].filled)
        # A row whose values fit their columns is never left out without asking.
        fits = profile.values(row) and not profile.misfits(row) and len(row.cells) >= profile.width
        signs[position] = min(count, DOUBTFUL) if fits else count
    run = sorted(signs)
    # A total is checked against the sums of the rows, so it is left for that, with the few notes that follow it.
    totals = [p for p in used[-len(run) - 1 :] if len(rows[p].cells) >= profile.width and _is_total(rows[p])]
    if totals:
        run = [position for position in run if position > totals[-1]]
        is_plain = all(rows[p].is_lone_text and len(rows[p].cells) >= profile.width for p in run)
        run = [] if is_plain and len(run) < TOTAL_ROWS - 3 else run
    sure, doubtful = (next((p for p in run if signs[p] >= least), len(rows)) for least in (SURE, DOUBTFUL))
    # A doubtful line of text just above a sure note is the start of that note.
    if sure < len(rows) and all(rows[position].is_lone_text for position in run if doubtful <= position < sure):
        sure = doubtful
    return Foot(sure, doubtful)


def _is_total(row: Row) -> bool:
    return has_total_label(row.filled) and (row.has_values or len(row.label.split()) < 4)
