"""The answers to a malformed row of a text table. Only those that fit what the row looks like are offered."""

from collections.abc import Sequence

from lite.formats.codecs.csv.records import NOT_UTF8, OPEN_QUOTE, TEXT_AFTER_QUOTE, Record, Table
from lite.formats.files.encoding import MIXED
from lite.formats.layout import questions
from lite.formats.layout.anchors import anchor_for
from lite.formats.layout.placement import Part
from lite.formats.layout.rows import Row
from lite.formats.options import ReadOptions
from lite.formats.rejects import REJECT_ROWS
from lite.notices import Choice


def _as_notes(short: Sequence[Row], full: Sequence[Row], options: ReadOptions) -> list[Choice]:
    if short[0].index > full[-1].index:
        return questions.end_above(options, short[0], full)
    anchors = [anchor for row in short if (anchor := anchor_for([row], full))]
    return [questions.leave_out(options, *anchors)] if len(anchors) == len(short) <= 3 else []


def remedies(record: Record, part: Part, table: Table, options: ReadOptions) -> list[Choice]:
    if record.error == NOT_UTF8:
        return [Choice("Read such bytes as windows-1252", ("encoding",), MIXED), REJECT_ROWS]
    if record.error in (OPEN_QUOTE, TEXT_AFTER_QUOTE):
        # Without quotes, a separator within them would split its field.
        counts = {line.count(table.dialect.separator) for line in record.text.splitlines()[:100] if line}
        has_quoted = any(
            table.dialect.separator in c for row in part.rows if row.index < record.line - 1 for c in row.cells
        )
        is_plain = counts == {part.width - 1} and not has_quoted
        return [*[Choice("Read quotes as plain text", ("quote",), "")] * is_plain, REJECT_ROWS]
    row, profile = Row(record.line - 1, record.fields), part.table.profile
    if not 0 < len(row.cells) < part.width:
        return [REJECT_ROWS]
    full = [each for each in part.rows if len(each.cells) >= part.width]
    short = [each for each in part.rows if len(each.cells) < part.width and each.index != row.index]
    # A few short rows that all lie below the full ones, or at both ends, may be notes or control records.
    is_at_ends = full and all(not full[0].index < each.index < full[-1].index for each in [row, *short])
    as_notes = _as_notes(sorted([row, *short], key=lambda each: each.index), full, options) if is_at_ends else []
    is_between = bool(full) and row.index < full[-1].index and bool(profile.values(row))
    fits = (len(row.filled) > 1 or bool(short) or is_between) and not profile.misfits(row) and not table.dialect.cuts
    if fits and not any(map(profile.misfits, short)):
        fill = Choice("Fill short rows with empty cells", ("layout",), questions.changed(options, fill_short_rows=True))
        # Where it is usual for rows to be short, they are not malformed.
        others = [] if any(map(profile.values, [row, *short])) else as_notes
        return [fill, *others] if short else [fill, REJECT_ROWS]
    if not short and part.rows and part.rows[-1].index == row.index:
        return [Choice("Leave out the last row", ("skip_footer",), options.skip_footer + 1), REJECT_ROWS]
    if as_notes and short:
        return [*as_notes, REJECT_ROWS]
    anchor = anchor_for([row, *short], full)
    return [questions.leave_out(options, anchor), REJECT_ROWS] if anchor else [REJECT_ROWS]
