"""Examines the last rows of a table, so that a total is not mistaken for data, nor data for a footer."""

import re
from collections.abc import Mapping, Sequence

from lite.formats.inference.candidates import NUMBER_LIKE, looks_typed
from lite.formats.layout.rows import Texts, non_empty_cells, row_excerpt
from lite.notices import Choice, Notice, format_count, format_names

# How many rows above the footer are looked at.
LAST_ROWS = 8
HALF_A_CENT = 0.005
_MAX_LABEL_LENGTH = 60

_TOTAL = (
    "(?:(?:grand|sub|sous|zwischen|end|eind)[- ]?)?(?:totals?|totaa?l[et]?|totaux|summe|gesamt[a-z]*|insgesamt)"
    "|итого|всего|合計|合计|总计|小計|小计"
)
_ANY_TOTAL = f"(?:{_TOTAL}|sum|summa|suma|somme)"
_MARKS, _END_OF_WORD = r"[-\s*=:.>#_]*", "(?:[^a-zà-ÿа-я]|$)"
# As in "Total:", "Sum of amounts", "Total 2026" or "Transactions Total (EUR)". Python and DuckDB both read these.
_CLEAR_LABEL = (
    rf"(?i)^{_MARKS}{_ANY_TOTAL}{_MARKS}(?:$|[0-9(]|\s(?:for|of|für)\s)|\s(?:{_TOTAL}){_MARKS}(?:\([^)]*\){_MARKS})?$"
)
# "Total sales" is one too, but so is "Total Energies".
LABEL = f"{_CLEAR_LABEL}|^{_MARKS}{_ANY_TOTAL}{_END_OF_WORD}"


def _has_label(row: Texts, pattern: str) -> bool:
    return any(len(cell) <= _MAX_LABEL_LENGTH and re.search(pattern, cell) for cell in row)


def has_total_label(row: Texts) -> bool:
    return _has_label(row, LABEL)


def has_clear_total_label(row: Texts) -> bool:
    return _has_label(row, _CLEAR_LABEL)


def looks_like_total(rows: Sequence[Texts], index: int) -> bool:
    """Judges by looks, not by sums: the row has a label, or has only numbers where the rows above have more."""
    row, cells = rows[index], non_empty_cells(rows[index])
    if not cells:
        return False
    above = [each for each in rows[:index] if not has_total_label(non_empty_cells(each)[:1])]
    if has_total_label(cells[:1]):
        is_sparse = all(len(non_empty_cells(each)) > len(cells) for each in above)
        return (is_sparse or has_clear_total_label(cells[:1])) and (len(cells) == 1 or any(map(looks_typed, cells)))
    is_bare = all(map(NUMBER_LIKE.fullmatch, cells)) and not row[0].strip()
    return (
        is_bare
        and len(above) > 2
        and all(each[0].strip() and len(non_empty_cells(each)) > len(cells) + 1 for each in above)
    )


def is_note(row: Texts) -> bool:
    return len(cells := non_empty_cells(row)) == 1 and not looks_typed(cells[0])


class Footer:
    """`last` are the last rows that have values, of which the user leaves out `skipped`."""

    def __init__(self, names: Sequence[str], last: Sequence[Texts], skipped: int) -> None:
        self._rows, self._skipped, self._width = last, skipped, len(names)
        self._end = max(0, len(last) - skipped)
        self._totals = [
            index
            for index in range(len(last))
            if len(names) > 1 and (looks_like_total(last, index) or has_total_label(non_empty_cells(last[index])[:1]))
        ]
        left_out = [last[index] for index in self._totals if index >= self._end]
        # By column, the numbers of the last total that is left out.
        self.total = {
            name: cell.strip()
            for row in left_out[-1:]
            for name, cell in zip(names, row, strict=False)
            if len(row) >= len(names) and NUMBER_LIKE.fullmatch(cell.strip())
        }

    @property
    def notices(self) -> list[Notice]:
        if not self._skipped:
            return []
        text = f"Skipped {format_count(self._skipped, 'row')} below the table"
        if not self._rows:
            return [Notice(f"{text}.")]
        first = self._rows[self._end]
        fewest = min((len(non_empty_cells(row)) for row in self._rows[: self._end]), default=self._width)
        if self._end in self._totals or is_note(first) or 2 * len(non_empty_cells(first)) < fewest:
            return [Notice(f"{text}{':' if self._skipped == 1 else ', starting with'} {row_excerpt(first)}.")]
        keep = Choice("Keep that row", ("skip_footer",), self._skipped - 1)
        return [Notice(f"{text}, but {row_excerpt(first)} looks like data.", "warning", (keep,))]


def _amounts(text: str) -> list[float]:
    """The numbers that the text may mean, with either decimal mark."""
    sign = -1 if text[0] in "-−(" or text[-1] == "-" else 1
    digits = (re.sub(f"[^0-9{point}]", "", text).replace(point, ".") for point in ".,")
    return [sign * float(each) for each in digits if each.count(".") < 2]


def total_notices(total: Mapping[str, str], sums: Mapping[str, float]) -> list[Notice]:
    """Compares the sums of the rows that were read with the total row that was left out."""
    wrong = [name for name, found in sums.items() if all(abs(found - x) >= HALF_A_CENT for x in _amounts(total[name]))]
    notices = [
        Notice(f'The total row has {total[name]} for "{name}", but the rows add up to {sums[name]:.2f}.', "warning")
        for name in wrong
    ]
    agreeing = [name for name in total if name in sums and name not in wrong]
    return notices + [Notice(f"The rows add up to the total row in {format_names(agreeing)}.")] * bool(agreeing)
