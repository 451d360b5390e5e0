"""What the user is told and asked about a layout. Each answer is saved by the text of its rows, not their numbers."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import msgspec

from lite.errors import FileError
from lite.formats.codecs.excel.ranges import Area
from lite.formats.layout.anchors import anchor_for, has_names, header_anchor
from lite.formats.layout.foot import signs_of_note
from lite.formats.layout.head import Head, may_be_heading, may_be_labels
from lite.formats.layout.rows import DATE, TEXT, YEAR, Profile, Row, Sample
from lite.formats.layout.tables import Table, titles_of
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, excerpt, format_count, format_names

DETECT_AGAIN = Choice("Find the table again", ("layout",), {})
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def is_layout_question(notice: Notice) -> bool:
    """Warnings about types wait for its answer, since they may follow from the layout."""
    settings = {choice.path[0] for choice in notice.choices}
    return notice.level == "warning" and bool(
        settings & {"layout", "has_header", "skip_rows", "separator", "total_row"}
    )


def changed(options: ReadOptions, **changes: Any) -> dict[str, Any]:
    """The layout setting with these changes."""
    found: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(options.layout, **changes))
    return found


def area_of(table: Table) -> Area:
    rows = [row for row in table.rows if row.filled] or table.rows
    used = [column for row in rows[:200] for column, cell in enumerate(row.cells) if cell.strip()] or [0]
    return Area(rows[0].index, table.left + min(used), rows[-1].index + 1, table.left + max(used) + 1)


def anchors_of(table: Table, tables: Sequence[Table]) -> dict[str, Any]:
    """The settings that find this table among the others."""
    if not table.header:
        return {"header": [], "title": "", "occurrence": tables.index(table) + 1}
    names = header_anchor(table.header[0])
    alike = [each for each in tables if any(has_names(row, names) for row in each.header[:1])]
    anchors: dict[str, Any] = {"header": names, "title": "", "occurrence": None, "header_rows": table.head.height}
    if len({each.left for each in tables}) > 1:
        columns = list(filter(None, table.names))
        if len(alike) > 1:
            return {"header": [], "title": "", "occurrence": tables.index(table) + 1}
        if any(each is not table and each.rows[0].index == table.rows[0].index for each in tables):
            anchors |= {"first_column": columns[0], "last_column": columns[-1]}
    if len(alike) > 1 and not all(each.continues(alike[0]) for each in alike):
        titles, _ = titles_of(alike)
        title = titles[alike.index(table)]
        is_first_so_titled = title and titles.index(title) == alike.index(table)
        anchors |= {"title": title} if is_first_so_titled else {"occurrence": alike.index(table) + 1}
    return anchors


def _one_table(options: ReadOptions) -> Choice:
    return Choice("It is one table", ("layout",), changed(options, tables="one"))


def _table_choices(sample: Sample, options: ReadOptions, tables: Sequence[Table]) -> list[Choice]:
    distinct = [each for number, each in enumerate(tables) if not number or not each.continues(tables[number - 1])]
    choices = []
    titles, _ = titles_of(distinct)
    for ordinal, table, title in zip(_ORDINALS, distinct, titles, strict=False):
        where = str(area_of(table)) if sample.is_sheet else f"the {ordinal} table"
        which = excerpt(title, 40) if title and titles.count(title) == 1 else where
        choices.append(Choice(f"Read {which}", ("layout",), changed(options, **anchors_of(table, tables))))
    counts = Counter(name for table in tables for name in set(table.names) if name)
    shared = [name for name, count in counts.items() if count == len(tables)]
    if all(2 * len(shared) > len(list(filter(None, table.names))) for table in tables):
        choices.append(Choice("Stack them", ("layout",), changed(options, tables="stack")))
    elif sample.is_sheet or len({len(row.cells) for table in tables for row in table.body if row.filled}) == 1:
        choices.append(_one_table(options))
    return choices


def which_table(sample: Sample, options: ReadOptions, tables: Sequence[Table]) -> FileError:
    second = next(each for each in tables[1:] if not each.continues(tables[0]))
    count = "two" if len(tables) == 2 and not sample.is_sheet else f"{len(tables):,}"
    titles = list(dict.fromkeys(filter(None, titles_of(tables)[0])))
    return FileError(
        f"{sample.name} seems to hold {count} tables{f' ({format_names(titles, 4)})' if len(titles) > 1 else ''}: "
        f"{sample.row_word} {second.rows[second.head.top].index + 1} looks like another header. Choose one.",
        choices=_table_choices(sample, options, tables),
    )


def side_by_side(sample: Sample, options: ReadOptions, tables: Sequence[Table]) -> Notice:
    text = f"The sheet seems to hold {len(tables)} tables, which were read as one."
    return Notice(text, "warning", tuple(_table_choices(sample, options, tables)))


def _header_at(options: ReadOptions, row: Row, height: int) -> Choice:
    anchored = changed(options, header=header_anchor(row), header_rows=height)
    return Choice(f"The header is row {row.index + 1}", ("layout",), anchored)


def which_header(sample: Sample, options: ReadOptions, table: Table) -> FileError:
    def choice(head: Head) -> Choice:
        return _header_at(options, table.rows[head.top], head.height) if head.height else _as_data(options)

    upper, lower = sorted([table.head, table.rival or table.head])
    below = list(takewhile(table.profile.misfits, table.rows[lower.end :]))
    last = [_header_at(options, below[-1], 1)] if below and may_be_labels(below, table.profile) else []
    return FileError(
        f"{sample.name}: {table.rows[upper.top]} may be a title, or a header that leaves columns unnamed. Which row is the header?",
        choices=[choice(upper), choice(lower), *last],
    )


def _as_data(options: ReadOptions) -> Choice:
    return Choice("It is data", ("layout",), changed(options, header_rows=0))


def about_head(options: ReadOptions, table: Table, has_known_start: bool) -> list[Notice]:
    notices, layout, skipped = [], options.layout, table.rows[: table.head.top]
    text = f"Skipped {format_count(len(skipped), 'row')} above the {'header' if table.header else 'table'}"
    if title := next((row for row in skipped if row.filled), None):
        # Only a row that is as wide as the table could be its header.
        can_start = len(title.cells) >= table.profile.width and not layout.header and not options.table_number
        choices = (Choice("Start at the first row", ("skip_rows",), 0),) * can_start
        if table.header and not layout.header and may_be_heading(above := skipped[-1], table.profile):
            joined = changed(options, header=header_anchor(above), header_rows=table.head.height + 1)
            choices += (Choice(f"Add {excerpt(above.label, 30)} to the header", ("layout",), joined),)
        notices.append(Notice(f"{text}, starting with {excerpt(' '.join(title.filled))}.", choices=choices))
    elif skipped:
        notices.append(Notice(f"{text}, all empty."))
    if layout.header_rows is not None or layout.header or not options.has_header or not table.rows:
        return notices
    first = table.rows[table.head.top]
    one_row = changed(options, header_rows=1)
    as_header = Choice("It is the header", ("layout",), one_row)
    if table.head.height > 1:
        undo = Choice("Only the first is the header", ("layout",), one_row)
        notices.append(Notice(f"Joined {table.head.height} rows into the column names.", choices=(undo,)))
    elif not table.head.height:
        # Headings may be short numbers, such as sizes or quantiles, but hardly amounts.
        numbers = [first.cells[column].strip() for column in table.profile.values(first)]
        is_short = TEXT in first.kinds and len(numbers) > 1 and max(map(len, numbers)) < 4
        is_proven = DATE in first.kinds or not (is_short or all(map(str.isdigit, numbers)))
        choices = as_header, _as_data(options)
        text = f"The first row looks like data, so the columns were numbered: {first}."
        notices.append(Notice(text, choices=choices[:1]) if is_proven else Notice(text, "warning", choices))
    elif ((table.rival or has_known_start) and _looks_like_data(first, table)) or _has_codes(first, table):
        choices = _as_data(options), as_header
        notices.append(Notice("The first row was used as the column names, but looks like data.", "warning", choices))
    return notices


def _looks_like_data(header: Row, table: Table) -> bool:
    values = [column for column in table.profile.values(header) if header.kinds[column] != YEAR]
    return 2 * len(values) >= len(header.filled)


def _has_codes(header: Row, table: Table) -> bool:
    return not table.profile.names(header) and table.profile.has_code_like_others(header)


def _keep_as_data(options: ReadOptions, them: str) -> Choice:
    return Choice(f"Keep {them} as data", ("layout",), changed(options, under_header=0))


def header_may_be_lower(options: ReadOptions, row: Row) -> Notice:
    text = f"Row {row.index + 1} may be the header, below a title or labels: {row}."
    return Notice(text, "warning", (_header_at(options, row, 1), _keep_as_data(options, "it")))


def under_header(options: ReadOptions, table: Table, rows: Sequence[Row]) -> Notice:
    them = "it" if len(rows) == 1 else "them"
    choices = (
        *[_header_at(options, rows[-1], 1)] * may_be_labels(rows, table.profile),
        Choice(f"Leave {them} out", ("layout",), changed(options, under_header=len(rows))),
        Choice(f"Add {them} to the names", ("layout",), changed(options, header_rows=table.head.height + len(rows))),
        _keep_as_data(options, them),
    )
    count = format_count(len(rows), "row")
    return Notice(f"{count} under the header may describe the columns, starting with {rows[0]}.", "warning", choices)


def first_row(options: ReadOptions, rows: Sequence[Row]) -> list[Notice]:
    if not (anchor := anchor_for(rows[:1], rows[1:])):
        return []
    choices = leave_out(options, anchor), Choice("Keep that row", ("layout",), changed(options, under_header=0))
    return [Notice(f"The first row looks like a balance or a note: {rows[0]}.", "warning", choices)]


def leave_out(options: ReadOptions, *anchors: str, kept: Sequence[str] | None = None) -> Choice:
    rule = changed(options, leave_out=[*(options.layout.leave_out if kept is None else kept), *anchors])
    return Choice(f"Leave out rows that start with {' or '.join(excerpt(a, 30) for a in anchors)}", ("layout",), rule)


def end_above(options: ReadOptions, row: Row, above: Sequence[Row]) -> list[Choice]:
    anchor = anchor_for([row], above)
    return [Choice("End the table above it", ("layout",), changed(options, footer=anchor))] if anchor else []


def _keep_footer(options: ReadOptions) -> Choice:
    return Choice("Keep the last rows", ("layout",), changed(options, footer=""))


def doubtful_footer(options: ReadOptions, rows: Sequence[Row], position: int, is_last: bool) -> list[Notice]:
    """A row that ends an earlier page, such as a sum carried forward, does not end the table."""
    row = rows[position]
    anchor = None if is_last else anchor_for([row], rows[:position])
    without = [leave_out(options, anchor)] if anchor else end_above(options, row, rows[:position])
    choices = (*without, _keep_footer(options))
    return [Notice(f"The row {row} looks like a note below the table.", "warning", choices)] if len(choices) > 1 else []


def about_footer(options: ReadOptions, table: Table, footer: Sequence[Row]) -> list[Notice]:
    if not footer:
        return []
    text = f"Skipped {format_count(len(footer), 'row')} below the table{':' if len(footer) == 1 else ', starting with'} {footer[0]}."
    if not options.layout.footer:
        fits = all(len(row.cells) == table.profile.width for row in footer)
        return [Notice(text, choices=(_keep_footer(options),) * fits)]
    if data := next((row for row in footer[1:] if table.profile.values(row) and table.profile.is_data(row)), None):
        return [Notice(f"{text} Among them, {data} looks like data.", "warning")]
    return [Notice(text)]


def find_end(options: ReadOptions) -> Choice:
    return Choice("Find the table's end again", ("layout",), changed(options, footer=None))


def repeated_header(options: ReadOptions, count: int) -> Notice:
    text = f"The file repeats the header {format_count(count, 'time')}, as at a page break. The repeats were left out."
    return Notice(
        text, choices=(Choice("Number the pages in a column", ("layout",), changed(options, tables="stack")),)
    )


def header_or_data(sample: Sample, options: ReadOptions, repeat: Table) -> Notice:
    row = repeat.header[0]
    choices = (
        Choice("Leave out repeats of the header", ("layout",), changed(options, header=header_anchor(row))),
        _one_table(options),
    )
    return Notice(
        f"A {sample.row_word} has the same words as the header, and was read as data: {row}.", "warning", choices
    )


def nothing_to_leave_out(
    sample: Sample, options: ReadOptions, anchors: Sequence[str], rows: Sequence[Row], profile: Profile
) -> FileError:
    """The rows may still be there under other words, and would then be read as data."""
    rest = [each for each in options.layout.leave_out if each not in anchors]
    odd = {row: None for row in rows if signs_of_note(row, profile, ())}
    instead = anchor_for(list(odd), [row for row in rows if row not in odd]) if odd else None
    choices = [
        *([leave_out(options, instead, kept=rest)] if instead else []),
        Choice("Some files have no such rows", ("layout",), changed(options, leave_out_optional=True)),
        Choice("Forget that rule", ("layout",), changed(options, leave_out=rest)),
    ]
    text = f"{sample.name} has no {sample.row_word} to leave out that starts with {format_names(anchors)}."
    return FileError(f"{text} If its words have changed, it would be read as data.", choices=choices)
