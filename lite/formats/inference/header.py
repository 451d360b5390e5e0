"""Finds the header of a table that has a title or other notes above it."""

import re
from collections.abc import Sequence

from lite.errors import FileError
from lite.formats.inference.ambiguities import PLACEHOLDERS
from lite.formats.inference.candidates import looks_typed
from lite.notices import Choice, Notice, excerpt, format_count

Row = Sequence[str]
_MAX_NOTES = 30


def non_empty_cells(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def find_header(rows: Sequence[Row]) -> int:
    """A row is skipped only on evidence that it is not data, since mistaking a good row for a note would lose it."""
    above: list[int] = []
    for index, row in enumerate(rows):
        if not non_empty_cells(row):
            continue
        if above and _is_header(rows, index, above):
            return index
        if len(above) == _MAX_NOTES:
            break
        above.append(index)
    return above[0] if above else 0


def _is_header(rows: Sequence[Row], index: int, above: list[int]) -> bool:
    header, names = rows[index], non_empty_cells(rows[index])
    body = [row for row in rows[index + 1 : index + 60] if non_empty_cells(row)]
    if len(names) < 2 or not body or not _could_be_names(names):
        return False
    if sum(len(non_empty_cells(row)) <= len(names) + 1 and len(row) >= len(names) for row in body) < 0.8 * len(body):
        return False
    notes = [non_empty_cells(rows[position]) for position in above]
    set_apart = not non_empty_cells(rows[index - 1])
    over_values = any(_names_typed_column(name, column, body) for column, name in enumerate(header))

    if all(len(note) == 1 or note[0].startswith("#") for note in notes):
        padded = len(rows[above[0]]) > 1
        reads_as_prose = any(cell.startswith(" ") for cell in header)
        return set_apart or over_values or (len(names) > 2 and (padded or not reads_as_prose))
    if any(len(note) > len(names) for note in notes):
        return False
    labelled = all(len(note) == 1 or note[0].endswith(":") for note in notes)
    if all(len(note) < len(names) for note in notes):
        if labelled or (set_apart and over_values):
            return True
        return over_values and len(names) == len(header) and sum(len(note) > 1 for note in notes) == 1
    first_is_note = labelled or len(notes[0]) == 1 or not _could_be_names(notes[0])
    return set_apart and over_values and first_is_note and (labelled or len(notes) <= 6)


def _could_be_names(cells: Sequence[str]) -> bool:
    if len(set(cells)) < len(cells) / 2:
        return False
    return not looks_typed(cells[0]) and (
        (len(cells) > 2 and all(map(_is_name_or_period, cells))) or not any(map(looks_typed, cells))
    )


def _is_name_or_period(cell: str) -> bool:
    return not looks_typed(cell) or bool(re.fullmatch("(19|20)[0-9]{2}", cell))


def _names_typed_column(name: str, column: int, body: Sequence[Row]) -> bool:
    values = [row[column].strip() for row in body if column < len(row) and row[column].strip()]
    return bool(name.strip() and values) and not looks_typed(name.strip()) and all(map(looks_typed, values))


def check_title(
    file: str, rows: Sequence[Row], start: int, above: Sequence[int], first_only: Choice | None = None
) -> None:
    """Asks before skipping rows that may be data. `above` has, for each row, the `skip_rows` that would start at it."""
    notes = [
        position
        for position in range(start)
        if non_empty_cells(rows[position]) and not non_empty_cells(rows[position])[0].startswith("#")
    ]
    if not notes:
        return
    header, first = rows[start], notes[0]
    later = Choice(f"The header is row {above[start] + 1}", ("skip_rows",), above[start])
    earlier = Choice(f"The header is row {above[first] + 1}", ("skip_rows",), above[first])
    if _is_table([non_empty_cells(rows[position]) for position in notes]):
        raise FileError(
            f"{file} may hold two tables: the rows above {_row_excerpt(header)}, in row {above[start] + 1}, look like data too.",
            choices=[first_only or earlier, later],
        )
    body = [row for row in rows[start + 1 : start + 60] if non_empty_cells(row)]
    is_sparse_header = len(rows[first]) >= len(header) and all(
        len(non_empty_cells(rows[position])) == 1 for position in notes
    )
    is_set_apart = not all(map(non_empty_cells, rows[first:start]))
    if is_sparse_header and not is_set_apart and not any(_names_typed_column(n, c, body) for c, n in enumerate(header)):
        raise FileError(
            f"{file}: {_row_excerpt(rows[first])} may be a title, or a header that names only one column. Which row is the header?",
            choices=[earlier, later],
        )


def _is_table(notes: Sequence[Row]) -> bool:
    """Whether there are values where notes would have labels, or a row of names over rows like it."""
    if sum(looks_typed(note[0]) for note in notes) > 1:
        return True
    wide = [note for note in notes if len(note) > 1 and not note[0].endswith(":")]
    return len(wide) > 1 and _could_be_names(wide[0])


def second_header(rows: Sequence[Row], start: int) -> int | None:
    """The row, after a gap in a table, that has names where the rows above it have numbers or dates."""
    gaps = [
        position
        for position in range(start + 2, len(rows) - 1)
        if non_empty_cells(rows[position]) and not non_empty_cells(rows[position - 1])
    ]
    for position in gaps:
        names, body = (
            non_empty_cells(rows[position]),
            [row for row in rows[start + 1 : position] if non_empty_cells(row)],
        )
        if (
            len(names) < 2
            or not non_empty_cells(rows[position + 1])
            or any(looks_typed(n) or n.lower() in PLACEHOLDERS for n in names)
        ):
            continue
        if any(_names_typed_column(name, column, body) for column, name in enumerate(rows[position])):
            return position
    return None


def _row_excerpt(row: Row) -> str:
    return excerpt(", ".join(non_empty_cells(row)))


def title_notice(skipped: Sequence[Row]) -> list[Notice]:
    notes = [" ".join(non_empty_cells(row)) for row in skipped if non_empty_cells(row)]
    text = f"Skipped {format_count(len(skipped), 'row')} above the header"
    if not notes:
        return [Notice(f"{text}, all empty.")] if skipped else []
    keep = Choice("Start at the first row", ("skip_rows",), 0)
    return [Notice(f"{text}, starting with {excerpt(notes[0])}.", choices=(keep,))]


def missing_header_notice(header: Row) -> list[Notice]:
    names = non_empty_cells(header)
    if not names or all(map(_is_name_or_period, names)) or sum(map(looks_typed, names)) < len(names) / 2:
        return []
    as_data = Choice("It is data", ("has_header",), False)
    return [Notice("The first row was used as the column names, but looks like data.", "warning", (as_data,))]
