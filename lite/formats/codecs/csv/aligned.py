"""Text whose columns are aligned with spaces, as in a printed report."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lite.formats.layout.rows import is_rule

_WIDE_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
_MAX_LINE = 4000


def _with_plain_spaces(line: str) -> str:
    """Text that was copied from a web page or a mail is padded with no-break spaces."""
    return line.rstrip().expandtabs().replace("\u00a0", " ")


def find_cuts(lines: Sequence[str]) -> tuple[int, ...]:
    """Where each column but the first starts: after the positions that are blank in all the lines of the table."""
    lines = [_with_plain_spaces(line) for line in lines if len(line) < _MAX_LINE]
    for line in lines:
        if is_rule(line) and len(dashes := list(re.finditer("[-=_]+", line))) > 1 and " " in line.strip():
            return tuple(each.start() for each in dashes[1:])
    gaps = {line: count for line in lines if not is_rule(line) and (count := len(_WIDE_GAP.findall(line)))}
    if len(gaps) < 2:
        return ()
    # A title or a page number has fewer gaps than most rows. So has a row with empty cells, but it keeps to the columns.
    usual = sorted(gaps.values())[len(gaps) // 2]
    table = [line for line, count in gaps.items() if count >= usual]
    columns = _columns(table)
    for line in gaps.keys() - set(table):
        overlaps = (sum(a.start <= b.stop and b.start <= a.stop for b in columns) for a in _columns([line]))
        table += [line] * (set(overlaps) == {1})
    header, *body = [line for line in gaps if line in set(table)]
    merged: list[range] = []
    for column in _columns(table):
        if merged and _is_one_column(merged[-1], column, header, body):
            column = range(merged.pop().start, column.stop)
        merged.append(column)
    return tuple(column.start for column in merged[1:])


def _columns(lines: Sequence[str]) -> list[range]:
    used = {at for line in lines for at, character in enumerate(line) if character != " "}
    mask = "".join("x" if at in used else " " for at in range(max(used) + 1))
    return [range(*run.span()) for run in re.finditer("x+", mask)]


def _is_one_column(left: range, right: range, header: str, body: Sequence[str]) -> bool:
    """One space may lie between two words of every value. A name may also stand to the left of its numbers."""
    named = [bool(header[side.start : side.stop].strip()) for side in (left, right)]
    filled = [any(line[side.start : side.stop].strip() for line in body) for side in (left, right)]
    if right.start - left.stop > 1:
        return named == [True, False] and not filled[0]
    is_padded = any("  " in line[left.stop - 1 : right.start + 1] and line[right.start :] for line in [header, *body])
    return not (all(named) and all(filled) and is_padded)


def cut(line: str, cuts: Sequence[int], is_exact: bool) -> list[str]:
    """Unless the cuts are exact, a line that they would cut within a word is one field, as a title is."""
    line = _with_plain_spaces(line).replace("\f", "")
    if not line or is_rule(line):
        return []
    starts = [0, *cuts]
    for number, start in enumerate(starts):
        if not is_exact and 0 < start < len(line) and " " not in line[start - 1 : start + 1]:
            # A number that is aligned to the right may be longer than those that the cuts were found by.
            longer = re.search(r"(?<=  )[-+(]?[0-9][0-9.,]*$", line[:start])
            if not longer or longer.start() <= starts[number - 1]:
                return [line.strip()]
            starts[number] = longer.start()
    fields = [line[start:end].strip() for start, end in pairwise([*starts, None])]
    is_sentence = not is_exact and not _WIDE_GAP.search(line) and 1 < sum(map(bool, fields)) < len(fields)
    return [line.strip()] if is_sentence else fields


def split_at_bars(line: str) -> list[str]:
    if not line.strip() or is_rule(line.strip()):
        return []
    inner = line.rstrip()[1:-1] if line[0] == "|" == line.rstrip()[-1] else line
    return [cell.strip() for cell in inner.split("|")]


def split_at_wide_gaps(line: str) -> list[str]:
    line = line.replace("\u00a0", " ").strip()
    return _WIDE_GAP.split(line) if line and not is_rule(line) else []
