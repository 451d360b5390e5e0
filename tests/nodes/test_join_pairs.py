"""Joins in which a row may be used only once."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lite
from lite import errors
from tests.support.oracles import flow, table

LEFT = pl.DataFrame({"k": ["a", "b", "a", None, "a", "c", "d"], "l": range(7)})
RIGHT = pl.DataFrame({"k": ["b", "a", None, "b", "a", "e", "c"], "r": range(7)})
OUTPUTS = ["main", "matched", "left_only", "right_only"]


def joined(api, left, right, outputs=OUTPUTS, **settings):
    steps = flow(
        *((name, "external_data", {"name": name}) for name in "lr"),
        ("j", "join", {"on": [{"left": "k", "right": "k"}], **settings}, "l", "r"),
        *((name, "external_output", {"name": name}, {"node": "j", "output": name}) for name in outputs),
    )
    return api.open_flow(steps).run(inputs={"l": left.to_dicts(), "r": right.to_dicts()})


def by_polars(left, right, how):
    left, right = (side.with_columns(turn=pl.int_range(pl.len()).over("k")) for side in (left, right))
    order = "right_left" if how == "right" else "left_right"
    return left.join(right, ["k", "turn"], how, maintain_order=order).drop("turn", "turn_right", strict=False)


@pytest.mark.parametrize("how", ["inner", "left", "right", "full", "semi", "anti"])
def test_rows_with_one_key_pair_off_in_their_order(how):
    outputs = joined(lite, LEFT, RIGHT, how=how, once=True).outputs
    wanted = [(LEFT, RIGHT, how), (LEFT, RIGHT, "inner"), (LEFT, RIGHT, "anti"), (RIGHT, LEFT, "anti")]
    for name, each in zip(OUTPUTS, wanted, strict=True):
        assert_frame_equal(pl.from_arrow(table(outputs[name])), by_polars(*each))


def test_unpaired_rows_are_counted():
    assert [notice.text for notice in joined(lite, LEFT, RIGHT, ["main"], once=True).notices] == [
        'Left out 3 left rows with no match, such as "a". See the left only output.',
        'Left out 3 right rows with no match, such as "b". See the right only output.',
    ]
    with pytest.raises(errors.SettingsError, match="lookup"):
        joined(lite, LEFT, RIGHT, once=True, lookup=True)


@pytest.mark.parametrize("how", ["inner", "left", "right", "full"])
@pytest.mark.parametrize("operator", ["equals", "contains"])
def test_rows_that_the_flow_takes_from_another_output_are_no_warning(how, operator):
    left, right = pl.DataFrame({"k": ["a", "b"]}), pl.DataFrame({"k": ["a", "c"]})
    lead, other = ("right_only", "left_only") if how == "right" else ("left_only", "right_only")

    def levels(*outputs):
        keys = [{"left": "k", "right": "k", "operator": operator}]
        return sorted(notice.level for notice in joined(lite, left, right, outputs, how=how, on=keys).notices)

    assert levels("main") == levels("main", "matched", other) == ["info", "warning"]
    assert levels("main", lead) == ["info", "info"]


def test_a_payment_made_twice_is_pointed_out():
    (notice,) = joined(lite, pl.DataFrame({"k": list("abcdee")}), pl.DataFrame({"k": list("abcde")})).notices
    assert (notice.text, notice.choices[0].path) == ('1 right row matched several left rows, such as "e".', ("once",))


def test_floats_that_nearly_match_are_pointed_out(api):
    result = joined(api, pl.DataFrame({"k": [0.3, 0.5, 0.7]}), pl.DataFrame({"k": [0.1 + 0.2, 0.51, 0.7]}), ["main"])
    assert result.notices[-1].text.startswith('1 left row missed a match by less than a millionth, such as "0.3".')
