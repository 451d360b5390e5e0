"""A column from examples: the formula that is found must give the rows that were not typed, too."""

import random

import pytest

import lite
from lite import errors
from lite.formula.examples.suggestions import suggest, try_formula
from tests.support.example_cases import CASES


def results(frame, formula):
    return [row.result for row in try_formula(frame, [], formula, [], only_misfits=False).rows]


@pytest.mark.parametrize(("typed", "data", "wanted"), CASES, ids=[wanted[0] for *_, wanted in CASES])
def test_the_best_formula_gives_the_other_rows(typed, data, wanted):
    frame = lite.LazyFrame(data if isinstance(data, dict) else {"x": data})
    best = suggest(frame, frame.columns[:1], dict(enumerate(wanted[:typed]))).formulas[0]
    assert results(frame, best) == wanted, best


def test_every_formula_gives_the_examples_whatever_the_text():
    draw, found = random.Random(5), 0
    for _ in range(25):
        texts = ["".join(draw.choices(["ab", "É", "12", "0", *" -.(\\\"'[]$%\n", "${x}"], k=9)) for _ in range(3)]
        wanted = draw.choice(["", "$1 ", "\\"]) + texts[0][draw.randrange(4) : draw.randrange(6, 12)]
        frame = lite.LazyFrame({"x": texts})
        for formula in suggest(frame, ["x"], {0: wanted}).formulas:
            assert results(frame, formula)[0] == wanted, formula
            found += 1
    assert found > 20


def test_rows_that_do_not_fit_are_counted_and_can_become_examples():
    frame = lite.LazyFrame({"x": [f"k{n}=v{n}" for n in range(1000)] + [None, "", "last: one"]})
    (formula, *_) = suggest(frame, ["x"], {0: "v0"}).formulas
    trial = try_formula(frame, ["x"], formula, [0], only_misfits=True)
    assert (trial.height, trial.misfit_count) == (1003, 1)
    assert [(row.row, row.fits) for row in trial.rows] == [(0, True), (1002, False)]
    (formula, *_) = suggest(frame, ["x"], {0: "v0", 1002: "one"}).formulas
    assert try_formula(frame, ["x"], formula, [], only_misfits=True).misfit_count == 0


def test_an_example_for_a_row_that_did_not_fit_leaves_the_others():
    frame = lite.LazyFrame({"x": ["Cy Fox", *["Lee, Ann", "van Dijk, Zoë"] * 5]})
    (formula, *_) = suggest(frame, ["x"], {1: "Ann Lee", 0: "Cy Fox"}).formulas
    assert results(frame, formula) == ["Cy Fox", *["Ann Lee", "Zoë van Dijk"] * 5]


def test_a_row_that_would_settle_a_doubt_is_named():
    frame = lite.LazyFrame({"x": ["1. Apples", "2. Nuts", "3. Pears and figs"]})
    assert suggest(frame, ["x"], {0: "Apples"}).unsure_rows == [2]
    assert suggest(frame, ["x"], {0: "Apples", 2: "Pears and figs"}).unsure_rows == []


def test_what_has_no_explanation_gets_no_formula():
    frame = lite.LazyFrame({"x": ["a", "b"], "nested": [[1], [2]]})
    assert suggest(frame, ["x"], {0: "red", 1: "pink"}).formulas == []
    with pytest.raises(errors.LimitError, match="200 characters"):
        suggest(frame, ["x"], {0: "a" * 201})
