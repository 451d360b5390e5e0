"""An Explore step says which of its charts cannot be drawn."""

import pytest

from tests.support.oracles import flow


def warnings(api, *charts):
    rows = ("rows", "sql", {"query": "select 'a' as kind, 1 as amount"})
    result = api.open_flow(flow(rows, ("look", "explore", {"charts": list(charts)}, "rows"))).run()
    return [(notice.node, notice.text) for notice in result.notices if notice.level == "warning"]


@pytest.mark.parametrize(
    ("chart", "cause"),
    [
        ({"x": "kinds"}, 'There is no column "kinds".'),
        ({"color": "gone"}, 'There is no column "gone".'),
        ({"kind": "heat_map", "y": "gone"}, 'There is no column "gone".'),
        ({"function": "sum", "value": "kind"}, 'A sum needs numbers, but "kind" is String.'),
        ({"kind": "histogram", "x": "kind"}, 'This chart needs numbers or dates, but "kind" is String.'),
    ],
)
def test_a_broken_chart_is_a_warning(api, chart, cause):
    ((node, text),) = warnings(api, {}, chart)
    assert node == "look"
    assert text.startswith(f"Chart 2 cannot be drawn. {cause}")


def test_a_setting_that_the_chart_does_not_use_breaks_nothing(api):
    assert warnings(api, {"y": "gone", "value": "gone"}, {"kind": "heat_map", "color": "gone"}) == []
