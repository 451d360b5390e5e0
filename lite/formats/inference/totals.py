"""Leaves out the rows of a sheet or a text table that are labelled as totals and add up the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from lite import dtypes
from lite.engine.core import Engine
from lite.formats.cells import Cells, SourceCells
from lite.formats.inference.candidates import NUMBER_LIKE, format_hints_of
from lite.formats.inference.footer import (
    HALF_A_CENT,
    LABEL,
    LAST_ROWS,
    has_clear_total_label,
    has_total_label,
    is_note,
    looks_like_total,
)
from lite.formats.layout.rows import Texts, non_empty_cells, row_excerpt
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, format_count
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import string

_MAX_GROUPS = 40_000
# A subtotal is tried against the rows since each of this many earlier ones.
_MAX_LEVELS = 50
KEEP_TOTAL = Choice("Keep it", ("total_row",), "keep")
_CHOICES = (Choice("Leave it out", ("total_row",), "skip"), KEEP_TOTAL)


@dataclass(frozen=True)
class _Sum:
    """The sum of a column, read with one decimal mark. `terms` counts the values that are not zero."""

    total: float = 0
    terms: int = 0
    low: float | None = None
    high: float | None = None

    def __add__(self, other: "_Sum") -> "_Sum":
        ends = [end for end in (self.low, self.high, other.low, other.high) if end is not None]
        low, high = (min(ends), max(ends)) if ends else (None, None)
        return _Sum(self.total + other.total, self.terms + other.terms, low, high)


@dataclass(frozen=True)
class _Group:
    """One `row` that is labelled or near the end, or else all the rows between two of those. `sums` is by column and mark."""

    height: int = 0
    sums: dict[tuple[int, str], _Sum] = field(default_factory=dict)
    ordinal: int = 0
    row: Texts = ()

    def __add__(self, other: "_Group") -> "_Group":
        sums = {key: self.sums.get(key, _Sum()) + each for key, each in other.sums.items()}
        return _Group(self.height + other.height, sums)


def without_totals(engine: Engine, cells: Cells, options: ReadOptions) -> Cells:
    """Only a table whose first or last rows hint at a total pays for a pass over its rows."""
    edges, cells.edges = cells.edges, None
    if edges is None or len(cells.schema) < 2 or options.total_row == "keep":
        return cells
    end = max(0, len(edges.last) - options.skip_footer)
    is_hint = [has_total_label(row) or looks_like_total(edges.last, index) for index, row in enumerate(edges.last)]
    hints = list(compress(edges.last[:end], is_hint))
    hints += filter(has_clear_total_label, edges.first[:1])
    if not hints:
        return cells
    groups = _groups(engine, cells, hints)
    verified, is_sure = _verify_totals(groups) if len(groups) < _MAX_GROUPS else ({}, False)
    footer = _footer(groups, verified)
    # Whoever leaves out a total by counting rows has said where the table ends.
    is_sure &= not any(is_hint[end:])
    unverified = [each for each in footer if each.ordinal not in verified and not is_note(each.row)]
    unverified += [each for each in footer[:1] if each.ordinal not in verified and is_note(each.row)]
    totals = [each for each in groups if each.row and (each.ordinal in verified or each in unverified)]
    if not totals:
        return cells
    if options.total_row == "auto" and (unverified or not is_sure):
        row = (unverified or totals)[-1].row
        cells.found += [
            Notice(f"The row {row_excerpt(row)} looks like a total. Sums would count it.", "warning", _CHOICES)
        ]
        return cells

    left_out = {each.ordinal: each.row for each in [*totals, *footer]}
    if isinstance(cells, SourceCells):
        engine.cache.forget(cells.source)
    kept = edges.without(left_out)
    kept.edges, kept.has_total, main = None, True, totals[-1]
    added_up = verified.get(main.ordinal, range(len(main.row)))
    numbers = {name: main.row[index].strip() for index, name in enumerate(cells.schema) if index in added_up}
    if main.ordinal not in verified or len(totals) == 1:
        kept.total = {name: text for name, text in numbers.items() if NUMBER_LIKE.fullmatch(text)}
    others = [(len(totals) - 1, "other total"), (len(left_out) - len(totals), "note")]
    also = "".join(f", and {format_count(count, noun)}" for count, noun in others if count)
    kept.found += [Notice(f"Left out the total row {row_excerpt(main.row)}{also}.", choices=(KEEP_TOTAL,))]
    return kept


def _footer(groups: Sequence[_Group], verified: dict[int, list[int]]) -> list[_Group]:
    """The totals that end the table, with the notes among and below them."""
    last = [each for each in groups[-LAST_ROWS:] if each.row]
    rows, first = [each.row for each in last], len(last)
    for index in reversed(range(len(last))):
        if last[index].ordinal in verified or looks_like_total(rows, index):
            first = index
        elif not is_note(rows[index]):
            break
    return last[first:]


def _verify_totals(groups: Sequence[_Group]) -> tuple[dict[int, list[int]], bool]:
    """By row number, the columns in which each total adds up; and whether the totals account for the whole table."""
    if groups and has_clear_total_label(groups[0].row):
        below, data, _ = _running_totals(groups[1:])
        if data.height > 1 and (columns := _columns_that_add_up(groups[0], data, _Group())):
            return {groups[0].ordinal: columns} | below, True
    found, _, is_sure = _running_totals(groups)
    return (found, is_sure) if is_sure is not None else ({}, False)


def _running_totals(groups: Sequence[_Group]) -> tuple[dict[int, list[int]], _Group, bool | None]:
    """The totals of the rows above them, and the sums of the rest. The verdict is None if no total ends the table."""
    found: dict[int, list[int]] = {}
    data, everything, starts = _Group(), _Group(), [_Group()]
    last_start, has_unverified = None, False
    for group in groups:
        # A grand total made with a plain SUM has counted the subtotals too.
        spans = [(data, starts[0]), *((data, s) for s in starts[-_MAX_LEVELS:] if s.height < data.height)]
        spans, everything = [*spans, (everything, starts[0])], everything + group
        for upto, start in spans if has_total_label(group.row) else ():
            if columns := _columns_that_add_up(group, upto, start):
                found[group.ordinal], last_start = columns, start
                starts.append(data)
                break
        else:
            data += group
            has_unverified |= has_clear_total_label(group.row) and not is_note(group.row)
            last_start = last_start if is_note(group.row) else None
    # With no grand total to check them by, subtotals count only if every one of them adds up.
    return found, data, None if last_start is None else last_start is starts[0] or not has_unverified


def _columns_that_add_up(total: _Group, data: _Group, start: _Group) -> list[int]:
    """The columns in which the row is the sum of the data since `start`, if that is beyond coincidence."""
    terms: dict[int, int] = {}
    numbers, plausible = set(), set()
    for (column, mark), own in total.sums.items():
        if own.low is None or has_total_label([total.row[column]]):
            continue
        numbers.add(column)
        upto, before = (each.sums.get((column, mark), _Sum()) for each in (data, start))
        gap = abs(upto.total - before.total - own.total)
        if gap < HALF_A_CENT + 1e-14 * abs(upto.total):
            terms[column] = max(terms.get(column, 0), upto.terms - before.terms)
        # An average, the next row's number, a count, or a sum of rounded values.
        is_within = upto.low is not None and upto.high is not None and upto.low <= own.total <= upto.high + 1
        if is_within or own.total == data.height - start.height or gap <= abs(own.total) / 100:
            plausible.add(column)
    min_terms = 3 if numbers - terms.keys() else 0 if has_clear_total_label(total.row) else 2
    if min_terms == 2 and len(non_empty_cells(total.row)) < len(total.row):
        min_terms = 1
    return list(terms) if terms and max(terms.values()) >= min_terms and numbers <= plausible | terms.keys() else []


def _amount(text: str, mark: str) -> str:
    """SQL that reads the text as a number with this decimal mark, ignoring any currency sign."""
    group = f"[{',' if mark == '.' else '.'}'’ \u00a0\u202f]"
    digits = f"(?:[0-9]+(?:{group}[0-9]{{2}})*(?:{group}[0-9]{{3}})+|[0-9]*)(?:[{mark}][0-9]+)?"
    number = f"regexp_extract(trim({text}), {string(f'^[^0-9]{{0,5}}?({digits})[^0-9]{{0,5}}$')}, 1)"
    size = f"TRY_CAST(replace(regexp_replace({number}, '[^0-9{mark}]', '', 'g'), '{mark}', '.') AS DOUBLE)"
    signed = f"CASE WHEN regexp_matches({text}, '^[^0-9]*[-−(]|- *$') THEN -{size} ELSE {size} END"
    plain = f"TRY_CAST({text} AS DOUBLE)"
    is_plain = f"isfinite({plain})" if mark == "." else f"isfinite({plain}) AND NOT contains({text}, '.')"
    return f"CASE WHEN {is_plain} THEN {plain} ELSE {signed} END"


def _groups(engine: Engine, cells: Cells, hints: Sequence[Texts]) -> list[_Group]:
    """The table's groups in order. If there are more than `_MAX_GROUPS`, only the last ones."""
    types = list(cells.schema.values())
    texts = [index for index, dtype in enumerate(types) if dtype == dtypes.String]
    amounts = {}
    for index, dtype in enumerate(types):
        if not (numbers := [row[index] for row in hints if index < len(row) and any(map(str.isdigit, row[index]))]):
            continue
        if dtypes.is_numeric(dtype):
            amounts[index, "."] = f"CAST({sql_name(index)} AS DOUBLE)"
        elif index in texts:
            amounts |= {
                (index, mark): _amount(sql_name(index), mark) for mark in format_hints_of(numbers).decimal_mark or ".,"
            }

    last = f"SELECT coalesce(min({ORDINAL}), 0) FROM (SELECT {ORDINAL} FROM {{}} ORDER BY 1 DESC LIMIT {LAST_ROWS})"
    ((near_end,),) = cells.select(engine, last.format, list(cells.schema)[:1])
    labels = (f"coalesce(regexp_matches({sql_name(index)}, {string(LABEL)}), FALSE)" for index in texts)
    is_single = " OR ".join([f"{ORDINAL} >= {near_end}", *labels])
    row = ", ".join(f"coalesce(CAST({sql_name(index)} AS VARCHAR), '')" for index in range(len(types)))
    values = "".join(f", {sql} AS a{number}" for number, sql in enumerate(amounts.values()))
    sums = "".join(
        f", coalesce(fsum(a{index}), 0), count(nullif(a{index}, 0)), min(a{index}), max(a{index})"
        for index in range(len(amounts))
    )

    def statement(table: str) -> str:
        rows = f"SELECT {ORDINAL}, {is_single} AS is_single, CASE WHEN is_single THEN [{row}] END AS texts{values}"
        numbered = "SELECT *, count(texts) OVER (ROWS UNBOUNDED PRECEDING) AS part"
        return (
            f"SELECT count(*), min({ORDINAL}), any_value(texts){sums} FROM ({numbered} FROM ({rows} FROM {table}))"
            f" GROUP BY part, is_single ORDER BY 2 DESC LIMIT {_MAX_GROUPS}"
        )

    def group(height: int, ordinal: int, row: Texts | None, *found: Any) -> _Group:
        sums = {key: _Sum(*found[4 * index : 4 * index + 4]) for index, key in enumerate(amounts)}
        return _Group(height, sums, ordinal, row or ())

    return [group(*each) for each in reversed(cells.select(engine, statement))]
