"""What a text file's reader needs to know before it reads: which lines are rows, and what its columns are."""

from dataclasses import dataclass

from lite.engine.scan import check_width
from lite.formats.codecs.csv.records import Stretch, Table, columns_of
from lite.formats.codecs.csv.regular import quotes_all
from lite.formats.codecs.csv.text import Text
from lite.formats.inference.footer import LAST_ROWS, Footer
from lite.formats.layout.placement import END, Part, Placement
from lite.formats.layout.rows import FIRST_ROWS, non_empty_cells
from lite.formats.options import ReadOptions
from lite.notices import Notice
from lite.runtime.contracts import Runtime


@dataclass(frozen=True)
class Survey:
    """`quotes_all`: even numbers are quoted, so quotes cannot be what marks an empty text.

    `is_thorough`: the layout was found from all the rows, so it needs no check against them.
    """

    table: Table
    first_part: Part
    samples: dict[str, list[str]]
    line_end: str
    quotes_all: bool
    needs_rewriting: bool
    blank_lines: int
    is_complete: bool
    is_thorough: bool
    is_empty: bool
    estimated_rows: int
    notices: list[Notice]
    total: dict[str, str]
    last_rows: list[list[str]]


def survey(runtime: Runtime, text: Text, options: ReadOptions, is_thorough: bool = False) -> Survey:
    placement, is_thorough = text.place(is_thorough)
    if placement.question:
        raise placement.question
    names = [*placement.names, *filter(None, [placement.title_column])]
    check_width(text.name, len(names))
    first, dialect = placement.parts[0], text.dialect
    stretches = [_stretch(part, placement) for part in placement.parts]
    table, is_in_place = _table(runtime, text, placement, stretches, len(names), options)

    rows = [(row, stretch) for part, stretch in zip(placement.parts, stretches, strict=True) for row in part.rows]
    full_rows = [
        columns_of(row.cells, stretch)
        for row, stretch in rows[:FIRST_ROWS]
        if (len(row.cells) >= stretch.width or table.allows_short_rows)
        and not non_empty_cells(row.cells[stretch.width :])
    ]
    last_rows = [list(row.cells) if s.fields is None else columns_of(row.cells, s) for row, s in rows[-LAST_ROWS:]]
    last_rows += [next(dialect.reader([line])) for line in text.skipped_footer]
    footer = Footer(names, last_rows, options.skip_footer)
    lines = text.lines[table.first_line - 1 :] or text.lines
    header = [cell for row in first.table.header for cell in row.cells]
    has_odd_header = table.has_header and (len(header) > len(names) or any("\n" in c or "\r" in c for c in header))
    last_index = rows[-1][0].index if rows else 0
    return Survey(
        table,
        first,
        samples={name: [row[position] for row in full_rows] for position, name in enumerate(names)},
        line_end=lines[0][len(lines[0].rstrip("\r\n")) :] or "\n",
        quotes_all=quotes_all(lines, dialect.quote, len(names)),
        needs_rewriting=not is_in_place or not dialect.is_standard or has_odd_header,
        blank_lines=sum(not row.cells and row.index < last_index for row in first.table.body) * (len(names) > 1),
        is_complete=text.is_complete and is_thorough,
        is_thorough=is_thorough,
        is_empty=not rows and is_thorough,
        estimated_rows=int(text.end / max(1, sum(map(len, text.lines))) * len(text.lines)),
        notices=[*text.notices, *placement.notices, *footer.notices],
        total=footer.total,
        last_rows=last_rows,
    )


def _stretch(part: Part, placement: Placement) -> Stretch:
    fields = [part.columns.get(name) for name in placement.names]
    is_whole = fields == list(range(part.width)) and part.title is None
    return Stretch(part.start + 1, part.end + 1, part.width, None if is_whole else fields, part.title)


def _table(
    runtime: Runtime, text: Text, placement: Placement, stretches: list[Stretch], width: int, options: ReadOptions
) -> tuple[Table, bool]:
    """The table, and whether its blob is nothing but a header and rows, which DuckDB can read in place."""
    first = placement.parts[0]
    left_out = {row.index + 1 for part in placement.parts for row in part.left_out if row.index >= part.start}
    header = first.table.header
    has_header = len(header) == 1 and not first.left_out
    top = header[0].index if has_header else first.start
    end = text.end if first.end == END else text.offsets.get(first.end)
    is_in_place = len(stretches) == 1 and top in text.offsets and end is not None
    if is_in_place and end is not None:
        blob = runtime.part_of(text.blob, text.offsets[top] if top else 0, end)
        stretches = [stretches[0]._replace(end=END)]
    else:
        blob, top, has_header = text.up_to_end(), 0, False
    allowed = options.uneven_rows or options.layout.fill_short_rows, options.uneven_rows
    table = Table(blob, text.dialect, width, top + 1, has_header, stretches, left_out, *allowed)
    return table, is_in_place and not left_out and stretches[0].fields is None and bool(blob.size)
