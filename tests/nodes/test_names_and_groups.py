"""A step's name and group change nothing that a flow computes."""

import pytest
from msgspec import convert, to_builtins

from lite.flow.actions.effect import missed_later
from lite.flow.actions.joining import joined_settings
from lite.flow.migration import parse_document
from lite.nodes.select import Select
from tests.support.oracles import flow


def two_selects(**first):
    steps = flow(
        ("in", "manual_input", {"columns": [{"name": name} for name in "abc"], "rows": [["1", "2", "3"]]}),
        ("first", "select", {"columns": [{"name": "a", "keep": False}]}, "in"),
        ("second", "select", {"columns": [{"name": "b", "keep": False}]}, "first"),
    )
    steps["nodes"][1].update(first)
    return steps


def test_names_and_groups_are_kept_when_a_flow_is_opened():
    groups = [{"id": "g", "name": "Cleaning", "folded": True}]
    opened = to_builtins(parse_document(two_selects(name="Fewer", group="g") | {"groups": groups}))
    assert (opened["groups"], opened["nodes"][1]["name"], opened["nodes"][1]["group"]) == (groups, "Fewer", "g")


def test_a_named_step_takes_on_no_other_work():
    assert joined_settings(parse_document(two_selects()), "second") is not None
    assert joined_settings(parse_document(two_selects(name="Without a")), "second") is None


def test_a_warning_calls_a_later_step_by_its_name():
    named = two_selects(name="Fewer", settings={"columns": [{"name": "a", "rename": "z"}]})
    (notice,) = missed_later(parse_document(named), "in", ["a"])
    assert notice.text == 'The later step "Fewer" uses "a", which this removes.'


@pytest.mark.parametrize(
    ("settings", "caption"),
    [
        ({}, "remove b"),
        ({"keep_others": False}, "keep 1 column"),
        ({"keep_others": False, "missing": "skip"}, "keep up to 1 column"),
    ],
)
def test_selects_card_gives_no_count_that_the_table_could_contradict(settings, caption):
    columns = [{"name": "a"}, {"name": "b", "keep": False}]
    assert convert({"columns": columns, **settings}, Select).caption() == caption
