"""The rows that a layout is judged by, and what a table's rows have in common."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest

from lite.formats.inference.ambiguities import PLACEHOLDERS
from lite.formats.inference.candidates import DATE_LIKE, looks_typed
from lite.notices import excerpt

Texts = Sequence[str]
EMPTY, TEXT, NUMBER, YEAR, DATE, MISSING = " tnyd?"
# How many rows at the start and the end of a file are looked at, and how many around an irregular row.
FIRST_ROWS, LAST_ROWS, NEAR_ROWS = 240, 40, 8
_PROFILED_ROWS = 30
_AMOUNT = re.compile(r"[-+(]?[$€£¥]? ?[-+]?[0-9][0-9.,]* ?[$€£¥%]?\)?")
# Cents show that the letters beside a number are a currency or a mark, as in "700.50 SEK" and "3.20 Dr".
_CENTS = r"[-+]?[0-9][0-9.,'\s]*[.,][0-9]{2}"
_MARKED_AMOUNT = re.compile(rf"{_CENTS}\s?[^\W\d_]{{1,4}}\.?|(?:[A-Z]{{3}}\s?|[^\W\d_]{{1,3}}\.?\s){_CENTS}")
_PLAIN_NUMBER = re.compile(r"[-+−()0-9.,'’\s]|(?<=[0-9])[eE](?=[-+0-9])")
_RULE = re.compile(r"[-=_*+:| ]*[-=_*]{3}[-=_*+:| ]*|```\w*")
_KNOWN_FORMS = re.compile(
    r"(?i)(?P<mail>[^@\s]+@\S+\.\w+)|(?P<link>https?://\S+)|(?P<hash>[0-9a-f-]{24,})|(?P<truth>true|false)"
)
# Words that open a note or a balance more often than a row of data.
_NOTE_WORD = re.compile(
    r"(?i)^[*†©]|^\[\w{1,3}\] |^\W*((foot)?notes?|sources?|quelle|hinweis|fuente|end of|eof|page|seite|printed|"
    r"generated|exported|created|(last )?updated|copyright|disclaimer|confidential|[0-9]+ (rows?|records?))\b"
    r"|\b(balance|kontostand|solde|forward)\b|saldo\b"
)


def non_empty_cells(row: Texts) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def row_excerpt(row: Texts) -> str:
    return excerpt(", ".join(non_empty_cells(row)))


def is_rule(text: str) -> bool:
    """Whether the text is a line drawn with characters, as under the header of a printed report."""
    return bool(_RULE.fullmatch(text))


@lru_cache(4096)
def _kind_of(cell: str) -> str:
    if not cell:
        return EMPTY
    if cell.isdecimal():
        return YEAR if len(cell) == 4 and cell[:2] in ("19", "20") else NUMBER
    if cell.lower() in PLACEHOLDERS or (cell[0] == "#" and cell[-1] in "!?"):
        return MISSING
    if _AMOUNT.fullmatch(cell) and cell.count(".") < 2:
        return NUMBER
    if DATE_LIKE.fullmatch(cell) or re.match("[0-9]{1,2}:[0-9]{2}", cell):
        return DATE
    return NUMBER if looks_typed(cell) or _MARKED_AMOUNT.fullmatch(cell) else TEXT


def _form_of(cell: str) -> str | None:
    """What texts such as AB-1001 and AB-1002 have in common. Words have no form."""
    if known := _KNOWN_FORMS.fullmatch(cell := cell.strip()[:80]):
        return known.lastgroup
    return re.sub("[0-9]+", "9", cell) if re.search("[0-9]{2}", cell) and _kind_of(cell) == TEXT else None


@dataclass(eq=False)
class Row:
    """`index` is its row on the sheet or its first line in the file, from 0. `spans` are its merged cells."""

    index: int
    cells: Texts
    spans: Sequence[range] = ()

    def __post_init__(self) -> None:
        self.filled = non_empty_cells(self.cells)

    @cached_property
    def kinds(self) -> str:
        """One letter for each cell."""
        return "".join([_kind_of(cell.strip()[:80]) for cell in self.cells])

    @property
    def has_values(self) -> bool:
        return NUMBER in self.kinds or DATE in self.kinds or YEAR in self.kinds

    @property
    def is_lone_text(self) -> bool:
        return len(self.filled) == 1 and TEXT in self.kinds

    @property
    def is_rule(self) -> bool:
        """Each column may have its own piece of the line, and a narrow one too few dashes to be a line alone."""
        return any(map(is_rule, self.filled)) and is_rule(" ".join(self.filled))

    @property
    def label(self) -> str:
        """Its first text, or else its first value."""
        return self.cells[self.kinds.index(TEXT)].strip() if TEXT in self.kinds else "".join(self.filled[:1])

    @property
    def is_labelled(self) -> bool:
        """Whether it reads as a comment, or as a label with its value."""
        first = "".join(self.filled[:1])
        is_comment = first[:1] == "#" and self.kinds[0] != EMPTY and (first[:2] == "# " or len(self.filled) == 1)
        return first.endswith(":") or is_comment

    @property
    def has_note_word(self) -> bool:
        return bool(_NOTE_WORD.search(self.label[:200]))

    def __str__(self) -> str:
        return row_excerpt(self.cells)


@dataclass
class Sample:
    """Some rows of a file, in order, with their empty ones. A long run of regular rows may be missing.

    `has_values` says whether a column has any value between two rows, counting the missing ones.
    """

    name: str
    rows: list[Row]
    is_sheet: bool = False
    has_values: Callable[[int, int, int], bool] | None = None

    @property
    def row_word(self) -> str:
        return "row" if self.is_sheet else "line"


def _without_footnotes(wide: list[Row], rows: Sequence[Row]) -> list[Row]:
    """A few narrow rows below the last full ones, and below a line of text, say nothing about the columns."""
    most = max((len(row.filled) for row in wide), default=0)
    full = [row for row in wide if len(row.filled) == most and row.has_values and not row.is_labelled]
    if len(full) < 2:
        return wide
    note = next((row for row in rows if row.index > full[-1].index and row.is_lone_text), None)
    above = [row for row in wide if note is None or row.index < note.index]
    return above if 2 * len(above) > len(wide) else wide


def _with_values(wide: list[Row]) -> list[Row]:
    """A header has no numbers or dates. In a table of text, only a few narrower notes have them."""
    valued = [row for row in wide if row.has_values]
    most = max((len(row.filled) for row in valued), default=0)
    wider = [row for row in wide if len(row.filled) > most]
    return wider if valued and len(wider) > max(3, len(valued)) else valued or wide


class Profile:
    """The kind of value that each column holds, and which columns are usually filled."""

    def __init__(self, rows: Sequence[Row]) -> None:
        wide = [row for row in rows[: 2 * _PROFILED_ROWS] if len(row.filled) > 1] or [r for r in rows[:60] if r.filled]
        wide = _without_footnotes(wide[-_PROFILED_ROWS:], rows[: 2 * _PROFILED_ROWS])
        valued = _with_values(wide)
        if len(valued) < _PROFILED_ROWS / 3:  # In a short table, a few balances would outvote the rows.
            valued = [row for row in valued if not row.has_note_word] or valued
        # The first of them may be the header, and narrow ones may be notes.
        most = max((len(row.filled) for row in valued[len(valued) > 2 :]), default=0)
        typical = [row for row in valued if 2 * len(row.filled) > most]
        typical = self._typical = typical[1:] or typical
        self.types: dict[int, str] = {}
        self.usual: set[int] = set()
        self.used: set[int] = set()
        self.width = max(Counter(len(row.cells) for row in typical).items(), key=lambda x: x[::-1], default=(0,))[0]
        for column, kinds in enumerate(zip_longest(*(row.kinds for row in typical), fillvalue=EMPTY)):
            filled = len(kinds) - kinds.count(EMPTY)
            known, years = filled - kinds.count(MISSING), kinds.count(YEAR)
            for kind, count in ((NUMBER, kinds.count(NUMBER) + years), (YEAR, years), (DATE, kinds.count(DATE))):
                if count and count >= 0.6 * known:
                    self.types[column] = kind
            self.used |= {column} if filled else set()
            self.usual |= {column} if filled > 0.6 * len(kinds) else set()

    def _typed_cells(self, row: Row) -> list[tuple[int, str, str]]:
        kinds = row.kinds
        return [(c, kinds[c], kind) for c, kind in self.types.items() if kinds[c : c + 1] not in ("", EMPTY, MISSING)]

    def names(self, row: Row) -> list[int]:
        """The columns of numbers or dates in which the row has something else, as a header has."""
        return [c for c, own, kind in self._typed_cells(row) if own != kind and (own, kind) != (NUMBER, YEAR)]

    def values(self, row: Row) -> list[int]:
        """The columns of numbers or dates in which the row has one too. A year above amounts is a name."""
        return [c for c, own, kind in self._typed_cells(row) if own == kind or (own, kind) == (NUMBER, YEAR)]

    def misfits(self, row: Row) -> list[int]:
        """The columns whose type the row would spoil."""
        return [c for c in self.names(row) if (row.kinds[c], self.types[c]) != (YEAR, NUMBER)]

    def has_own_unit(self, row: Row, column: int) -> bool:
        """Whether the row's number has a unit and those below it have none, as in the heading 50%."""
        below = (each.cells[column] for each in self._typical if each.kinds[column : column + 1] in (NUMBER, YEAR))
        has_unit = self.types[column] == NUMBER and _PLAIN_NUMBER.sub("", row.cells[column])
        return bool(has_unit) and not any(_PLAIN_NUMBER.sub("", cell) for cell in below)

    def has_code_like_others(self, row: Row) -> bool:
        """Whether the row has a code or an address of the same form as most of those in its column."""
        forms = ((column, form) for column, cell in enumerate(row.cells) if (form := _form_of(cell)))
        below = [each.cells for each in self._typical if each is not row]
        return any(
            2 * sum(column < len(cells) and _form_of(cells[column]) == form for cells in below) > len(below)
            for column, form in forms
        )

    def numbers_columns(self, row: Row) -> bool:
        """Whether the row counts the columns, as (1), (2), (3) does under the header of an official table."""
        cells = row.filled
        if len(cells) < 3 or any(cell.strip("()[]") != str(number) for number, cell in enumerate(cells, 1)):
            return False
        first_kinds = [each.kinds[:1] for each in self._typical if each is not row]
        return not cells[0].isdigit() or (len(first_kinds) > 1 and not {NUMBER, YEAR} & set(first_kinds))

    def is_sparse(self, row: Row) -> bool:
        filled = sum(row.kinds[column : column + 1] not in ("", EMPTY) for column in self.usual)
        return filled < 0.6 * len(self.usual)

    def is_data(self, row: Row) -> bool:
        if not row.filled or self.is_sparse(row) or (row.is_labelled and len(row.filled) < len(self.usual)):
            return False
        misfits = len(self.misfits(row))
        return (not misfits or misfits < len(self.values(row))) and not self.numbers_columns(row)
