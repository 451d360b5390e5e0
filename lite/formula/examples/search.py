"""Finds the formulas that give the wanted results, with the most general first."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from lite.formula.examples.calculations import calculations, is_same
from lite.formula.examples.candidates import Candidate, joined
from lite.formula.examples.joining import Joiner, cost_of_nulls
from lite.formula.examples.terms import Column, Terms

_SECONDS = 1.0
# Above this cost, several simple formulas in turn may explain the examples better than one.
_FAR_FETCHED = 7
_MAX_FALLBACKS, _MAX_KINDS = 8, 6


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    unique: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: each.cost):
        unique.setdefault(candidate.formula, candidate)
    return list(unique.values())


def _for_all(columns: Sequence[Column], examples: Mapping[int, str], deadline: float) -> list[Candidate]:
    rows, wanted = list(examples), list(examples.values())
    # Half of the time is left for joining the terms.
    terms = Terms(columns, rows, wanted, (time.perf_counter() + deadline) / 2)
    found_terms = terms.in_wanted_texts()
    given = [str(column.values[rows[0]]) for column in columns]
    given += [f"{date.values[0]:%B %A}" for date in terms.dates]
    paths = Joiner(found_terms, wanted, " ".join(given)).paths(deadline)
    return _ranked([*(joined(*path, wanted) for path in paths), *calculations(terms, wanted)])


def _cost_of_nulls(results: Sequence[object]) -> float:
    return cost_of_nulls(results.count(None) / len(results))


def _coalesced(first: Candidate, second: Candidate) -> Candidate:
    """The rows that one formula leaves to the other count against neither."""
    results = [b if a is None else a for a, b in zip(first.results, second.results, strict=True)]
    cost = 1 + sum(each.cost - _cost_of_nulls(each.results) for each in (first, second)) + _cost_of_nulls(results)
    earlier = first.formula[len("coalesce(") : -1] if first.formula.startswith("coalesce(") else first.formula
    return Candidate(cost, f"coalesce({earlier}, {second.formula})", results)


def _in_turn(columns: Sequence[Column], examples: Mapping[int, str], deadline: float) -> list[Candidate]:
    """For examples of several kinds: formulas that each give null for the kinds that the later ones explain."""
    rows = list(examples)[-_MAX_KINDS:]
    options = [each for row in rows for each in _for_all(columns, {row: examples[row]}, deadline)]
    left, chosen = dict(examples), []

    def explained(candidate: Candidate) -> list[int]:
        rows = [row for row in left if candidate.results[row] is not None]
        return rows if all(is_same(candidate.results[row], left[row]) for row in rows) else []

    while left:
        if not (usable := [each for each in options if explained(each)]):
            return []
        chosen.append(best := min(usable, key=lambda each: each.cost / len(explained(each))))
        for row in explained(best):
            del left[row]
    return [reduce(_coalesced, chosen)]


def _extended(best: Candidate, fallbacks: Sequence[Candidate], others: Sequence[Candidate]) -> list[Candidate]:
    """An example for a row that did not fit should not change the rows that did, so such formulas come last."""
    keeping = [each for each in others if all(a in (None, b) for a, b in zip(best.results, each.results, strict=True))]
    found = _ranked([*keeping, *(_coalesced(best, each) for each in fallbacks[:_MAX_FALLBACKS])])
    least = found[0].cost + 1 if found else 0
    return _ranked([*found, *(each._replace(cost=max(each.cost, least)) for each in others)])


def search(columns: Sequence[Column], examples: Mapping[int, str]) -> list[Candidate]:
    """`examples` are the wanted results by their position in the columns, in the order in which they were typed."""
    started = time.perf_counter()
    found: list[Candidate] = []
    so_far: dict[int, str] = {}
    for row, wanted in examples.items():
        so_far[row] = wanted
        best, now = found[0] if found else None, time.perf_counter()
        if best and is_same(best.results[row], wanted):
            found = [each for each in found if is_same(each.results[row], wanted)]
        elif now > started + _SECONDS and len(so_far) < len(examples):
            found = []  # Out of time, so the last example's search must explain all.
        elif best and best.results[row] is None:
            fallbacks = _for_all(columns, {row: wanted}, now + _SECONDS / 2)
            found = _extended(best, fallbacks, _for_all(columns, so_far, now + _SECONDS))
        else:
            found = _for_all(columns, so_far, now + _SECONDS)
            if len(so_far) > 1 and (not found or found[0].cost > _FAR_FETCHED):
                found = _ranked(found + _in_turn(columns, so_far, now + _SECONDS))
    return found
