"""Applies the settings to the tables that a sample holds: which rows are read, into which columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

from lite.errors import FileError, SettingsError
from lite.formats.common import unique_names
from lite.formats.inference.affixes import UNPROTECT, rewritten
from lite.formats.layout import questions
from lite.formats.layout.anchors import has_names, plain, starts_with
from lite.formats.layout.foot import DOUBTFUL, find_foot, signs_of_note
from lite.formats.layout.head import Head, describing_rows, lower_header
from lite.formats.layout.rows import FIRST_ROWS, Profile, Row, Sample, non_empty_cells
from lite.formats.layout.tables import Table, find_tables, table_of, titles_of
from lite.formats.options import ReadOptions, TableLayout
from lite.notices import Notice, format_count, format_names

END = 1 << 60


@dataclass
class Part:
    """A table that is read. Its data are the rows from `start` up to `end`, but for the empty ones and `left_out`.

    `columns` has each name's position among the `width` cells of a row. `footer` are the rows of the sample that were cut off.
    """

    table: Table
    start: int
    end: int
    left_out: list[Row]
    footer: list[Row]
    columns: dict[str, int] = field(default_factory=dict)
    width: int = 0
    title: str | None = None

    @cached_property
    def rows(self) -> list[Row]:
        """The rows of data that the sample has."""
        left_out = set(self.left_out)
        return [r for r in self.table.body if self.start <= r.index < self.end and r.filled and r not in left_out]


@dataclass
class Placement:
    """`tables` are all that were found. `question` is the error that a read ends in, unless the user chooses."""

    tables: list[Table]
    parts: list[Part]
    notices: list[Notice]
    question: FileError | None = None
    title_column: str | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.parts for name in part.columns))


class MissingAnchorError(FileError):
    """The text by which the layout was saved is not in the sample."""


def place(
    sample: Sample, options: ReadOptions, has_known_start: bool = False, has_known_end: bool = False
) -> Placement:
    """The sample lacks the rows that `skip_rows` and `skip_footer` leave out. With a known start, it opens with the table."""
    layout = options.layout
    if not any(row.filled for row in sample.rows):
        raise FileError(f"{sample.name} has no values to read.")
    tables, chosen = _choose(sample, options, has_known_start)
    placement = Placement(tables, [], [])
    first, is_asking = chosen[0], not has_known_start and options.has_header and not _is_chosen(options)
    if len(tables) > 1 and is_asking and not all(table.continues(first) for table in tables[1:]):
        if all(table.rows[0].index == first.rows[0].index for table in tables):
            placement.notices.append(questions.side_by_side(sample, options, tables))
            chosen = [first := table_of(sample.rows)]
        else:
            placement.question = questions.which_table(sample, options, tables)
    elif is_asking and _may_be_data(tables):
        placement.notices.append(questions.header_or_data(sample, options, tables[1]))
        placement.tables = chosen = [first := table_of(sample.rows, first.head)]
    elif first.rival and first.rival.top != first.head.top:
        placement.question = questions.which_header(sample, options, first)
    titles, is_corner = titles_of(chosen) if layout.tables == "stack" else ([], False)
    following = {a: b for a, b in pairwise(tables) if b.rows[0].index > a.rows[-1].index}
    placement.notices += questions.about_head(options, first, has_known_start)
    for number, table in enumerate(chosen):
        is_last = table.rows[-1].index == sample.rows[-1].index
        end = END if is_last else following[table].rows[0].index if table in following else table.rows[-1].index + 1
        part, notices = _part(sample, options, table, end, table is chosen[-1], has_known_end)
        renamed = _name_columns(sample, options, part, is_corner)
        part.title = (titles[number] or f"Table {number + 1}") if titles else None
        placement.parts.append(part)
        placement.notices += [each for each in [*renamed, *notices] if each not in placement.notices[:20]]
    if titles:
        placement.title_column = unique_names([*placement.names, layout.title_column or "Table"])[0][-1]
    placement.notices = placement.notices[:20] + _summary(sample, options, placement)
    left_out = [row for part in placement.parts for row in [*part.left_out, *part.footer]]
    absent = [each for each in layout.leave_out if not any(starts_with(row, each) for row in left_out)]
    if absent and not layout.leave_out_optional and not placement.question:
        rows = [row for part in placement.parts for row in part.rows][:FIRST_ROWS]
        placement.question = questions.nothing_to_leave_out(sample, options, absent, rows, first.profile)
    return placement


def _may_be_data(tables: Sequence[Table]) -> bool:
    """Whether a row has the header's words only once, in a table of text, with no gap or title to show a page break."""
    if len(tables) != 2 or any(Profile(each.body).types for each in tables):
        return False
    return tables[1].head == (0, 1) and len(tables[0].rows[-1].filled) > 1


def _is_chosen(options: ReadOptions) -> bool:
    layout = options.layout
    return bool(options.table_number or layout.tables != "ask" or layout.header or layout.after or layout.occurrence)


def _choose(sample: Sample, options: ReadOptions, has_known_start: bool) -> tuple[list[Table], list[Table]]:
    """All the tables, and those to read."""
    layout, rows = options.layout, sample.rows
    height = layout.header_rows if options.has_header else 0
    tops = _anchored_tops(sample, options) if options.has_header or layout.after else []
    if tops:
        given = Head(tops[0], _height_at(rows[tops[0] :]) if height is None else height)
    elif has_known_start or not options.has_header:
        given = Head(next((at for at, row in enumerate(rows) if row.filled), 0), 1 if height is None else height)
    else:
        given = None
    if layout.tables == "one":
        tables = [table_of(rows, given or find_tables(sample)[0].head)]
        tables = tables if given or height is None else [_with_height(tables[0], height)]
        return tables, tables
    if tops:
        # The rows above the first such header are tables of their own, or else its title.
        above = [each for each in find_tables(sample) if each.rows[-1].index < rows[tops[0]].index]
        start = rows.index(next(row for row in rows if row.index > above[-1].rows[-1].index)) if above else 0
        below = Sample(sample.name, rows[start:], sample.is_sheet)
        tables = above + find_tables(
            below, given and given._replace(top=tops[0] - start), {top - start for top in tops}
        )
        anchored = {rows[top] for top in tops}
        matching = [each for each in tables if anchored.intersection(each.rows[each.head.top :][:1])]
    else:
        tables = find_tables(sample, None if options.table_number else given)
        tables = matching = [each if height is None or given else _with_height(each, height) for each in tables]
        if options.table_number:
            if options.table_number > len(tables):
                raise SettingsError(f"{sample.name} has only {format_count(len(tables), 'table')}.")
            table = tables[options.table_number - 1]
            return tables, [_from_row(table, options) if options.skip_rows is not None or height == 0 else table]
    if layout.tables == "stack":
        return tables, matching
    if given and not tops and not all(each.continues(tables[0]) for each in tables):
        return [whole := table_of(rows, given)], [whole]
    return tables, _with_pages(_picked(sample, options, matching), tables)


def _from_row(table: Table, options: ReadOptions) -> Table:
    """With a table's number, `skip_rows` counts from its first row."""
    used = [row.index for row in table.rows if row.filled]
    top = next(
        (at for at, row in enumerate(table.rows) if row.filled and row.index >= used[0] + (options.skip_rows or 0)), 0
    )
    return table_of(table.rows, Head(top, int(options.has_header)), table.left)


def _height_at(rows: list[Row]) -> int:
    head = table_of(rows).head
    return max(1, head.height) if head.top == 0 else 1


def _with_height(table: Table, height: int) -> Table:
    return table_of(table.rows, Head(table.head.top, height), table.left)


def _anchored_tops(sample: Sample, options: ReadOptions) -> list[int]:
    layout, rows = options.layout, sample.rows
    if layout.header:
        tops = [position for position, row in enumerate(rows) if has_names(row, layout.header)]
        # A header of several rows may have the same names in more than one of them.
        tops = [
            top for top, above in zip(tops, [-END, *tops], strict=False) if top - above >= (layout.header_rows or 1)
        ]
        lost = f"no header with {format_names(layout.header)}"
    elif layout.after:
        above = next((position for position, row in enumerate(rows) if starts_with(row, layout.after)), END)
        tops = [position for position in range(above + 1, len(rows)) if rows[position].filled][:1]
        lost = f'no rows below one that starts with "{layout.after}"'
    else:
        return []
    if not tops:
        raise MissingAnchorError(f"{sample.name} has {lost}.", choices=[questions.DETECT_AGAIN])
    return tops


def _picked(sample: Sample, options: ReadOptions, tables: list[Table]) -> Table:
    layout = options.layout
    if layout.title:
        wanted = plain(layout.title)
        tables = [each for each in tables if wanted in map(plain, [*each.notes, *list(filter(None, each.names))[:1]])]
    if (layout.occurrence or 1) > len(tables):
        which = (
            f'table with the title "{layout.title}"'
            if layout.title
            else f"table number {layout.occurrence} with that header"
        )
        raise MissingAnchorError(f"{sample.name} has no {which}.", choices=[questions.DETECT_AGAIN])
    return tables[(layout.occurrence or 1) - 1]


def _with_pages(first: Table, tables: list[Table]) -> list[Table]:
    later = tables[tables.index(first) + 1 :]
    count = next(
        (n for n, each in enumerate(later) if each.left != first.left or not each.continues(first)), len(later)
    )
    return [first, *later[:count]]


def _part(
    sample: Sample, options: ReadOptions, table: Table, end: int, is_last: bool, has_known_end: bool
) -> tuple[Part, list[Notice]]:
    layout, profile, notices = options.layout, table.profile, []
    body = table.body
    start = table.header[-1].index + 1 if table.header else body[0].index if body else end
    used = [row for row in body if row.filled]
    under = [row for row in used[:1] if table.header and row.is_rule]
    first_rows = used[len(under) :]
    if layout.under_header is not None:
        # A file that lacks those rows must not lose its first rows of data instead.
        described = first_rows[: layout.under_header]
        under += described[
            : next((n for n, row in enumerate(described) if profile.types and profile.is_data(row)), END)
        ]
    elif table.header and (count := describing_rows(first_rows, profile)):
        notices.append(questions.under_header(options, table, first_rows[:count]))
    elif table.header and not layout.header and (lower := lower_header(table.header[-1], body, profile)):
        notices.append(questions.header_may_be_lower(options, lower))
    start = next((row.index for row in body if row.index > under[-1].index), end) if under else start
    left_out = under + [r for r in used[len(under) :] if any(starts_with(r, each) for each in layout.leave_out)]
    unwanted = set(left_out)
    kept = [row for row in body if row not in unwanted]

    cut = len(kept)
    if layout.footer and (is_last or any(starts_with(row, layout.footer) for row in kept)):
        cut = _anchored_footer(sample, options, table, kept)
    elif layout.footer != "" and options.has_header and not has_known_end and len(profile.used) > 1:
        cut, doubtful = find_foot(kept, profile)
        notices += questions.doubtful_footer(options, kept, doubtful, is_last) if doubtful < cut else []
    footer = [row for row in kept[cut:] if row.filled]
    part = Part(table, start, kept[cut].index if footer else end, left_out, footer)
    rows = part.rows
    if (
        len(rows) > 1
        and not notices
        and rows[0].has_note_word
        and signs_of_note(rows[0], profile, rows[1:30]) >= DOUBTFUL
    ):
        notices += questions.first_row(options, rows) if layout.under_header is None else []
    return part, notices + questions.about_footer(options, table, footer)


def _anchored_footer(sample: Sample, options: ReadOptions, table: Table, rows: Sequence[Row]) -> int:
    """A row of data may start with the same words, so one that does not fit the table is preferred."""
    anchor = options.layout.footer or ""
    found = [position for position, row in enumerate(rows) if starts_with(row, anchor)]
    if not found:
        message = f'{sample.name} has no row that starts with "{anchor}", where its table should end.'
        raise MissingAnchorError(message, choices=[questions.find_end(options)])
    return next((position for position in found if signs_of_note(rows[position], table.profile, ())), found[-1])


def _name_columns(sample: Sample, options: ReadOptions, part: Part, is_corner: bool) -> list[Notice]:
    table, layout = part.table, options.layout
    names = table.names if sample.is_sheet or len(table.header) != 1 else [c.strip() for c in table.header[0].cells]
    names = [rewritten(name, [UNPROTECT]) if name[:1] == "=" else name for name in names]
    names = list(names or [""] * (max(len(part.rows[0].cells), table.profile.width) if part.rows else 0))

    def is_used(column: int) -> bool:
        if sample.has_values:
            return bool(names[column]) or sample.has_values(table.left + column, part.start, part.end)
        return bool(names[column]) or any(non_empty_cells(row.cells[column : column + 1]) for row in part.rows)

    used = [
        found
        for order in (range(len(names)), reversed(range(len(names))))
        for found in islice(filter(is_used, order), 1)
    ]
    if sample.is_sheet:
        left, right = (used[0], used[-1] + 1) if used else (0, 0)
    else:  # A separator at the end of each line does not add a column.
        left, right = 0, max(used, default=0) + 1 if table.header else len(names)
    if is_corner:
        names[next(column for column, name in enumerate(names) if name)] = ""
    names, renamed = unique_names(names[left:right])
    ends = [layout.first_column or "".join(names[:1]), layout.last_column or "".join(names[-1:])]
    if names and (lost := [name for name in ends if name not in names]):
        message = f"{sample.name} has no column {format_names(lost)}, where its table should start or end."
        raise MissingAnchorError(message, choices=[questions.DETECT_AGAIN])
    columns = list(zip(names, range(table.left + left, table.left + right), strict=True))
    part.columns, part.width = dict(columns[names.index(ends[0]) : names.index(ends[1]) + 1] if names else []), right
    return renamed


def _summary(sample: Sample, options: ReadOptions, placement: Placement) -> list[Notice]:
    parts, notices = placement.parts, []
    if placement.title_column:
        notices.append(Notice(f"Stacked {format_count(len(parts), 'table')}."))
    elif len(parts) > 1:
        notices.append(questions.repeated_header(options, len(parts) - 1))
    if (others := len(placement.tables) - len(parts)) and _is_chosen(options):
        notices.append(Notice(f"Left out {format_count(others, 'other table')}."))
    if left_out := [row for part in parts for row in part.left_out]:
        notices.append(Notice(f"Left out {format_count(len(left_out), 'row')}, starting with {left_out[0]}."))
    return notices


def needs_all_rows(layout: TableLayout) -> bool:
    """Whether the first and last rows of a file cannot be enough."""
    return bool(layout.leave_out or layout.tables == "stack" or layout.title or layout.occurrence)
