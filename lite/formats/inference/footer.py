"""The last rows of a table: a total must not pass for data, nor data for a footer."""

import re
from collections.abc import Mapping, Sequence

from lite.formats.inference.candidates import NUMBER_LIKE, looks_typed
from lite.formats.inference.header import Row, filled
from lite.notices import Choice, Notice, counted, excerpt, listed

# How many rows above the footer are looked at.
LAST_ROWS = 8
HALF_A_CENT = 0.005
_LONGEST_LABEL = 60

_TOTAL = (
    "(?:(?:grand|sub|sous|zwischen|end|eind)[- ]?)?(?:totals?|totaa?l[et]?|totaux|summe|gesamt[a-z]*|insgesamt)"
    "|итого|всего|合計|合计|总计|小計|小计"
)
_ANY_TOTAL = f"(?:{_TOTAL}|sum|summa|suma|somme)"
_MARKS, _END_OF_WORD = r"[-\s*=:.>#_]*", "(?:[^a-zà-ÿа-я]|$)"
# As in "Total:", "Sum of amounts", "Total 2026" or "Transactions Total (EUR)". Python and DuckDB both read these.
_PLAIN_LABEL = (
    rf"(?i)^{_MARKS}{_ANY_TOTAL}{_MARKS}(?:$|[0-9(]|\s(?:for|of|für)\s)|\s(?:{_TOTAL}){_MARKS}(?:\([^)]*\){_MARKS})?$"
)
# "Total sales" is one too, but so is "Total Energies".
LABEL = f"{_PLAIN_LABEL}|^{_MARKS}{_ANY_TOTAL}{_END_OF_WORD}"


def _has_label(row: Row, pattern: str) -> bool:
    return any(len(cell) <= _LONGEST_LABEL and re.search(pattern, cell) for cell in row)


def is_labelled(row: Row) -> bool:
    return _has_label(row, LABEL)


def is_plainly_labelled(row: Row) -> bool:
    return _has_label(row, _PLAIN_LABEL)


def looks_like_total(rows: Sequence[Row], at: int) -> bool:
    """Whatever its numbers are: it says so, or has only numbers where the rows above it have much else."""
    row, cells = rows[at], filled(rows[at])
    if not cells:
        return False
    above = [each for each in rows[:at] if not is_labelled(filled(each)[:1])]
    if is_labelled(cells[:1]):
        is_sparse = all(len(filled(each)) > len(cells) for each in above)
        return (is_sparse or is_plainly_labelled(cells[:1])) and (len(cells) == 1 or any(map(looks_typed, cells)))
    is_bare = all(map(NUMBER_LIKE.fullmatch, cells)) and not row[0].strip()
    return is_bare and len(above) > 2 and all(each[0].strip() and len(filled(each)) > len(cells) + 1 for each in above)


def is_note(row: Row) -> bool:
    return len(cells := filled(row)) == 1 and not looks_typed(cells[0])


def shown(row: Row) -> str:
    return excerpt(", ".join(filled(row)))


class Footer:
    """`last` are the last rows that have values, of which the user leaves out `skipped`."""

    def __init__(self, names: Sequence[str], last: Sequence[Row], skipped: int) -> None:
        self._rows, self._skipped, self._width = last, skipped, len(names)
        self._end = max(0, len(last) - skipped)
        self._totals = [
            at
            for at in range(len(last))
            if len(names) > 1 and (looks_like_total(last, at) or is_labelled(filled(last[at])[:1]))
        ]
        left_out = [last[at] for at in self._totals if at >= self._end]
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
        text = f"Skipped {counted(self._skipped, 'row')} below the table"
        if not self._rows:
            return [Notice(f"{text}.")]
        first = self._rows[self._end]
        fewest = min((len(filled(row)) for row in self._rows[: self._end]), default=self._width)
        if self._end in self._totals or is_note(first) or 2 * len(filled(first)) < fewest:
            return [Notice(f"{text}{':' if self._skipped == 1 else ', starting with'} {shown(first)}.")]
        keep = Choice("Keep that row", ("skip_footer",), self._skipped - 1)
        return [Notice(f"{text}, but {shown(first)} looks like data.", "warning", (keep,))]


def _amounts(text: str) -> list[float]:
    """What it may mean, by either decimal mark."""
    sign = -1 if text[0] in "-−(" or text[-1] == "-" else 1
    digits = (re.sub(f"[^0-9{point}]", "", text).replace(point, ".") for point in ".,")
    return [sign * float(each) for each in digits if each.count(".") < 2]


def total_notices(total: Mapping[str, str], sums: Mapping[str, float]) -> list[Notice]:
    """Holds the rows that were read to the total that was left out."""
    wrong = [name for name, found in sums.items() if all(abs(found - x) >= HALF_A_CENT for x in _amounts(total[name]))]
    notices = [
        Notice(f'The total row has {total[name]} for "{name}", but the rows add up to {sums[name]:.2f}.', "warning")
        for name in wrong
    ]
    agreeing = [name for name in total if name in sums and name not in wrong]
    return notices + [Notice(f"The rows add up to the total row in {listed(agreeing)}.")] * bool(agreeing)
