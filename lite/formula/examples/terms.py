"""Lists the small formulas over one column that give a part of the wanted results."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lite.formula.examples import date_operations as dates, number_operations as numbers, text_operations as texts
from lite.formula.examples.operation import Kind, Operation

# How many formulas are kept that give the same on the examples, and how many texts are taken apart further.
_MAX_ALIKE, _MAX_PARENTS = 10, 40


class Column(NamedTuple):
    """A column's values in some rows: texts, Decimals or datetimes. `cost` is above 0 if the user did not select it."""

    formula: str
    kind: Kind
    values: Sequence[Any]
    cost: float = 0
    is_text: bool = False
    has_day: bool = True
    has_clock: bool = False


class Term:
    """A column with some operations. `values` are its results for the examples."""

    __slots__ = ("_everywhere", "column", "cost", "operation", "parent", "values")

    def __init__(
        self, column: Column, values: tuple[Any, ...], parent: Term | None = None, operation: Operation | None = None
    ) -> None:
        self.column, self.values, self.parent, self.operation = column, values, parent, operation
        self.cost: float = parent.cost + operation.cost if parent and operation else column.cost
        self._everywhere = None if parent else column.values

    @property
    def kind(self) -> Kind:
        return self.operation.gives if self.operation else self.column.kind

    @property
    def code(self) -> str:
        return self.operation.code if self.operation else ""

    @property
    def formula(self) -> str:
        if self.parent and self.operation:
            return self.operation.before + self.parent.formula + self.operation.after
        return self.column.formula

    @property
    def everywhere(self) -> Sequence[Any]:
        """Its results for all rows of the column."""
        if self._everywhere is None and self.parent and self.operation:
            apply = self.operation.apply
            self._everywhere = [None if each is None else apply(each) for each in self.parent.everywhere]
        return self._everywhere or ()

    def followed_by(self, operations: Iterable[Operation]) -> Iterator[Term]:
        """Leaves out an operation that fails on an example, or that changes none."""
        for operation in operations:
            values = tuple(map(operation.apply, self.values))
            if None not in values and "" not in values and values != self.values:
                yield Term(self.column, values, self, operation)


def words_of(text: str) -> list[str]:
    """Its words and numbers, in lower case."""
    return re.findall(r"\d+|[^\W\d_]+", text.lower())


def _cheapest_by_values(terms: Iterable[Term], count: int) -> list[list[Term]]:
    groups: dict[tuple[Any, ...], list[Term]] = {}
    for term in sorted(terms, key=lambda each: each.cost):
        if len(group := groups.setdefault(term.values, [])) < count:
            group.append(term)
    return list(groups.values())


class Terms:
    """The terms for some examples. The simple ones come first, so that the deadline cuts off only the unlikely."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[int], wanted: Sequence[str], deadline: float) -> None:
        self._wanted, self._deadline = wanted, deadline
        self._lowered = [each.lower() for each in wanted]
        self._paddings = texts.paddings(wanted[0])
        self._writings = list(numbers.writings(wanted[0]))
        whole = [Term(column, tuple(column.values[row] for row in rows)) for column in columns]
        whole = [term for term in whole if None not in term.values and "" not in term.values]
        self.numbers = [term for term in whole if term.kind == "number"]
        self.dates = [term for term in whole if term.kind == "date"]
        self._texts = [term for term in whole if term.kind == "text"]

    def _in_time(self, terms: Iterable[Term]) -> Iterator[Term]:
        return (term for term in terms if time.perf_counter() < self._deadline)

    def _is_wanted(self, term: Term) -> bool:
        """Signs and spaces alone are typed, and not taken out of a text."""
        is_meant = not term.parent or any(map(str.isalnum, "".join(term.values)))
        return is_meant and all(map(str.__contains__, self._wanted, term.values))

    def _may_be_wanted(self, term: Term) -> bool:
        return all(value.strip().lower() in wanted for value, wanted in zip(term.values, self._lowered, strict=True))

    def _shares_text(self, term: Term) -> bool:
        """Whether one of its words starts or ends with something that is wanted."""
        words = words_of(term.values[0])
        return any(word[0] in self._lowered[0] or word[-2:] in self._lowered[0] for word in words)

    def _parts(self, term: Term) -> Iterator[Term]:
        yield from term.followed_by(texts.extractions(term.values))
        yield from term.followed_by(texts.rewritings(term.values[0], self._wanted[0]))

    def _finished(self, term: Term) -> Iterator[Term]:
        """The term as it is, trimmed, padded or in another case."""
        if self._may_be_wanted(term):
            for trimmed in (term, *term.followed_by([texts.TRIM])):
                yield from (trimmed, *trimmed.followed_by([*texts.CASES, *self._paddings]))

    def _read(self, term: Term) -> None:
        if re.search(r"\d", term.values[0]):
            self.dates += term.followed_by(dates.readings(term.values[0]))
            self.numbers += term.followed_by(numbers.READINGS) if term.column.is_text else ()

    def _from_texts(self) -> Iterator[Term]:
        selected = " ".join(term.values[0] for term in self._texts if not term.column.cost)
        lacking = {*words_of(self._wanted[0])} - {*words_of(selected)}
        parts: list[Term] = []
        for term in self._in_time(self._texts):
            self._read(term)
            yield term
            yield from term.followed_by(texts.ends(term.values[0], self._lowered[0]))
            # A column that was not selected is taken apart only if it has a word that the selected ones lack.
            if not term.column.cost or lacking & {*words_of(term.values[0])}:
                parts += self._parts(term)
                parts += term.followed_by(texts.anchored(term.values[0], self._wanted[0]))
                yield from term.followed_by(texts.positions(term.values[0], self._lowered[0]))
        yield from parts
        inner: list[Term] = []
        groups = _cheapest_by_values(parts, 3)
        for group in groups[: 4 * _MAX_PARENTS]:
            for term in self._in_time(group):
                self._read(term)
                yield from term.followed_by(texts.ends(term.values[0], self._lowered[0]))
        for group in [each for each in groups if self._shares_text(each[0])][:_MAX_PARENTS]:
            for term in self._in_time(group[:1]):
                found = list(self._parts(term))
                if term.values[0].isalnum():
                    found += term.followed_by(texts.positions(term.values[0], self._lowered[0]))
                # The others of the group give the same for the examples, so the same operations suit them.
                inner += [Term(each.column, new.values, each, new.operation) for new in found for each in group]
        yield from inner
        for group in _cheapest_by_values(inner, 2)[:_MAX_PARENTS]:
            for term in self._in_time(group):
                yield from term.followed_by(texts.ends(term.values[0], self._lowered[0]))
                if not term.values[0].isalnum():
                    yield from term.followed_by(texts.rewritings(term.values[0], self._wanted[0]))

    def _from_dates(self) -> Iterator[Term]:
        for group in _cheapest_by_values(self.dates, 3)[:6]:
            for term in group:
                written = term.formula
                has_day = term.column.has_day and "to_time(" not in written
                has_clock = term.column.has_clock or "time(" in written
                yield from term.followed_by(dates.DAY_PARTS * has_day + dates.CLOCK_PARTS * has_clock)
                for moved in term.followed_by(dates.MOVES * has_day):
                    yield from moved.followed_by(dates.DAY_PARTS)

    def _from_numbers(self) -> Iterator[Term]:
        self.numbers = [term for group in _cheapest_by_values(self.numbers, 3)[:_MAX_PARENTS] for term in group]
        for term in self.numbers:
            for scaled in (term, *term.followed_by(numbers.SCALINGS)):
                yield from scaled.followed_by(self._writings)

    def in_wanted_texts(self) -> list[Term]:
        """Those whose result is a part of each example's wanted text. This also adds to `numbers` and `dates`."""
        found = [each for term in self._from_texts() for each in self._finished(term)]
        for part in self._from_dates():
            found += [part, *part.followed_by(texts.CASES[:2])]
        found += self._from_numbers()
        groups = _cheapest_by_values(filter(self._is_wanted, found), _MAX_ALIKE)
        return [term for group in groups for term in group]
