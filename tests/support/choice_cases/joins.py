"""Choices of Join and Compare tables."""

from tests.support.choice_cases.case import Case, sql


def case(origin, answers, left, right, kind="join", **key):
    settings = {"on": [{"left": "k", "right": "k", **key}]} if kind == "join" else {}
    sides = sql("left", f"select {left}"), sql("right", f"select {right}")
    return Case(f"nodes/{origin}.py", answers, settings=settings, kinds=(kind,), before=sides)


def cases():
    as_text, as_numbers, noon = (
        "Compare as text (007 is not 7)",
        "Compare as numbers (007 is 7)",
        "timestamp '2026-01-01 12:00' as k",
    )
    return [
        case("join_keys", {as_text: "compare_as", as_numbers: "compare_as"}, "'007' as k", "7 as k"),
        case("join_keys", {"Compare as dates or times": "compare_as"}, "'2026-01-01' as k", noon, operator="at_most"),
        case("join_misses", {"Ignore letter case": "ignore"}, "'a' as k", "'A' as k"),
        case("join_misses", {as_numbers: "compare_as"}, "'007' as k", "7 as k", compare_as="text"),
        case("join_misses", {"Take empty as no limit": "open_ended"}, "1 as k", "0 as k, null::int as e", operator="between", right_end="e"),
        case("tolerance", {"5 minutes": "tolerance"}, noon, noon, operator="nearest", tolerance="5"),
        case("compare", {"Ignore these columns": "ignore"}, "1 as k", "1 as k, 2 as extra", "compare"),
        case("compare", {"Allow a millionth": "tolerance"}, "1e0 as k", "1e0 + 1e-9 as k", "compare"),
    ]  # fmt: skip
