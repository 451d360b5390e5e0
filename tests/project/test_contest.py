import polars as pl
import pytest

from tools.bench.contest import Contest, duration, times_as_fast
from tools.bench.stage import Timed

ANSWER = pl.DataFrame({"region": ["N"], "amount": [2.5]})


def test_contestants_take_turns_and_a_slow_one_gets_fewer():
    order = []

    def turn(name, *seconds):
        left = list(seconds)
        return lambda: order.append(name) or [Timed(left.pop(0), [["N", "2.5"]])]

    turns = {"a": turn("a", 1, 5, 2), "b": turn("b", 3, 3, 3), "slow": turn("slow", 60)}
    found = Contest(None, 3, 0, turns).take_turns(turns, [ANSWER])
    assert order == ["a", "b", "slow", "b", "a", "a", "b"]
    assert found == {("a", 0): 2, ("b", 0): 3, ("slow", 0): 60}


@pytest.mark.parametrize("rows", [[["N", 2.5001]], [["S", 2.5]], [["N", 2.5]] * 2, [["N", "null"]], []])
def test_a_wrong_answer_of_ours_ends_the_contest_and_a_peers_has_no_ratio(rows):
    def seconds(name):
        return Contest(None, 1, 0, [name]).take_turns({name: lambda: [Timed(1, rows)]}, [ANSWER])[name, 0]

    with pytest.raises(AssertionError, match="The answer of embed"):
        seconds("embed")
    assert (duration(seconds("arquero")), times_as_fast(1, seconds("arquero"), 4)) == ("wrong answer", "-")


def test_a_ratio_says_when_it_is_short_of_its_goal():
    assert [times_as_fast(2, theirs, 2) for theirs in (4, 3, None)] == ["2.00", "1.50 (short)", "-"]
