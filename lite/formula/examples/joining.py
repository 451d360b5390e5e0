"""Joins terms and typed texts into the wanted texts, and judges how general each way is."""

import heapq
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from lite.formula.examples.candidates import Part, date_of
from lite.formula.examples.terms import Term, words_of

# How far each example's wanted text has been explained.
_Place: TypeAlias = tuple[int, ...]
_Path: TypeAlias = tuple[float, tuple[Part, ...]]

_MAX_TERMS, _MAX_PATHS = 500, 12
# The costs of a formula, beside those of its operations. The last two are for all rows, and count in proportion.
_EACH_TERM, _WITHIN_WORD, _TYPED_WITHIN_WORD, _NO_RESULT, _UNLIKE = 1.0, 1.0, 2.5, 7.0, 2.0


# The strftime codes that write the same field as another, and the pairs of codes that a format seldom has together.
_FIELDS = {"y": "Y", "b": "m", "B": "m", "o": "d", "I": "H", "a": "A", "P": "p"}
_ODD_PAIRS = [{"%d", "%-m"}, {"%-d", "%m"}, {"%H", "%p"}, {"%-H", "%p"}, {"%H", "%P"}, {"%-H", "%P"}, {"%d", "%B"}]


@lru_cache(maxsize=4096)
def _shape(text: str) -> frozenset[str]:
    """The kinds of characters in a text, and whether a space lies at an end. Several words count as one."""
    words = re.sub(r"[^\W\d_]+(?:[-' ][^\W\d_]+)*", "a", text)
    return frozenset([*re.sub(r"\d+", "0", words), *["untrimmed"] * (text != text.strip())])


def cost_of_nulls(share: float) -> float:
    """A few rows without a result cost little. They are often of another kind, and a null is better than a wrong text."""
    return share + (_NO_RESULT - 1) * share**2


def _generality_cost(term: Term) -> float:
    """How badly it does on the other rows: it gives nothing, something unlike the examples, or one match of several."""
    rows = [row for row, given in enumerate(term.column.values) if given is not None]
    usual, results = {_shape(value) for value in term.values}, term.everywhere
    given = [result for row in rows if (result := results[row])]
    cost = _UNLIKE * sum(_shape(result) not in usual for result in given)
    if term.parent and term.operation and (regex := term.operation.regex):
        counts = {0, *(len(regex.findall(text)) for text in term.parent.values)}
        cost += _UNLIKE * sum(len(regex.findall(text or "")) not in counts for text in term.parent.everywhere)
    return cost / len(rows) + cost_of_nulls(1 - len(given) / len(rows))


class Joiner:
    """Finds the cheapest ways to join terms and typed texts into the wanted texts, from left to right."""

    def __init__(self, terms: Sequence[Term], wanted: Sequence[str], given: str) -> None:
        self._wanted, self._given = wanted, set(words_of(given))
        self._end = tuple(map(len, wanted))
        self._starting: dict[int, list[tuple[Term, float]]] = defaultdict(list)
        # A term that explains more of the text may cost more.
        for term in heapq.nsmallest(_MAX_TERMS, terms, key=lambda each: each.cost - len(each.values[0]) ** 0.5):
            cost = _EACH_TERM + term.cost + _generality_cost(term)
            for match in re.finditer(f"(?={re.escape(term.values[0])})", wanted[0]):
                self._starting[match.start()].append((term, cost))

    def _is_within_word(self, at: int) -> bool:
        pair = self._wanted[0][max(at - 1, 0) : at + 1]
        return len(pair) == 2 and (pair.isdecimal() or pair.isalpha())

    def _typed_cost(self, start: int, end: int) -> float:
        """Punctuation is usually typed. A number, or a word that the row has too, usually comes from the row."""
        text = self._wanted[0][start:end]
        words = words_of(text)
        cost = sum(3.2 + 0.7 * len(word) if self._is_given(word) else 1.2 + 0.2 * len(word) for word in words)
        return 0.2 + cost + _TYPED_WITHIN_WORD * (self._is_within_word(start) + self._is_within_word(end))

    def _is_given(self, word: str) -> bool:
        return word.isdecimal() or any(each.startswith(word) for each in self._given)

    def _steps(self, place: _Place) -> Iterator[tuple[Part, _Place, float]]:
        start = place[0]
        for term, cost in self._starting.get(start, ()):
            if all(map(str.startswith, self._wanted, term.values, place)):
                after = tuple(at + len(value) for at, value in zip(place, term.values, strict=True))
                yield term, after, cost + _WITHIN_WORD * (self._is_within_word(start) and not date_of(term))
        for end in range(start + 1, self._end[0] + 1):
            text = self._wanted[0][start:end]
            if not all(each.startswith(text, at) for each, at in zip(self._wanted, place, strict=True)):
                break
            if end in self._starting or end == self._end[0]:
                yield text, tuple(at + len(text) for at in place), self._typed_cost(start, end)

    def paths(self, deadline: float) -> list[_Path]:
        start = (0,) * len(self._wanted)
        reached: dict[_Place, list[_Path]] = {start: [(0, ())]}
        pending = [start]
        while pending and time.perf_counter() < deadline:
            if (place := heapq.heappop(pending)) == self._end:
                break
            best = heapq.nsmallest(_MAX_PATHS, reached.pop(place), key=lambda path: path[0])
            for part, after, cost in self._steps(place):
                if after not in reached:
                    heapq.heappush(pending, after)
                reached.setdefault(after, []).extend(
                    (before + _cost_after(parts, part, cost), (*parts, part))
                    for before, parts in best
                    if not (parts and isinstance(part, str) and isinstance(parts[-1], str))
                )
        found = (path for path in reached.get(self._end, []) if any(isinstance(part, Term) for part in path[1]))
        return heapq.nsmallest(2 * _MAX_PATHS, found, key=lambda path: path[0])


def _cost_after(earlier: Sequence[Part], part: Part, cost: float) -> float:
    """A date's further parts cost little, since they join one format. Using the same thing twice is unlikely."""
    if isinstance(part, str):
        return cost
    terms = [each for each in earlier if isinstance(each, Term)]
    repeats = 1.5 * any(each.values == part.values and each.column is part.column for each in terms)
    if not (date := date_of(part)) or not (codes := [each.code for each in terms if date_of(each) is date]):
        return cost + repeats
    is_odd = any({part.code, code} in _ODD_PAIRS for code in codes)
    is_odd |= _field(part.code) == "m" and list(map(_field, codes)) == ["Y", "d"]
    is_repeated = _field(part.code) in map(_field, codes)
    # Numbers that touch can be told apart only if their widths are fixed.
    is_unreadable = isinstance(last := earlier[-1], Term) and any(c[1:2] in ("-", "q") for c in (last.code, part.code))
    return part.cost - date.cost + 0.3 * is_odd + 3 * is_repeated + 2 * is_unreadable


def _field(code: str) -> str:
    return _FIELDS.get(code[-1], code[-1])
