"""Formula functions over many rows, against Python's own results."""

import datetime as dt
import html
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal
from html.entities import html5

import pytest

from lite import errors
from lite.formula.columns import for_column, rename_columns
from lite.formula.writing import quote, reference_to
from tests.nodes.test_lineage import rename, settings_at, typed_in
from tests.support.oracles import columns, flow
from tests.support.remote import evaluate


def computed(api, data, *texts):
    source = "f.with_columns([pl.formula(text).alias(text) for text in texts])"
    found = columns(evaluate(api, source, f=api.from_dict(data), texts=list(texts)))
    return [found[text] for text in texts]


def test_iferror_catches_each_row_by_itself(api):
    big = 2**62
    data = {"s": ["1", "x", None, "0", str(big), "2"]}
    long = "to_integer([s]) * 2" + " + 0" * 40
    assert computed(
        api,
        data,
        "iferror(to_integer([s]), -1)",
        f"iferror({long}, -1)",
        f"iferror(if [s] = '2' then 0 else {long} endif, -1)",
        "iferror(4 / to_integer([s]) > 1, 'bad')",
        "iferror(abs(to_integer([s]) * 2) + abs(to_integer([s]) * 2), -1)",
        "is_error(power(to_integer([s]), 2))",
        "iferror(split([s], '4')[2], 'none') = 'none'",
    ) == [
        [1, -1, None, 0, big, 2],
        [2, -1, None, 0, -1, 4],
        [2, -1, None, 0, -1, 0],
        ["true", "bad", None, "bad", "false", "true"],
        [4, -1, None, 0, -1, 8],
        [False, True, False, False, True, False],
        [True, True, None, True, False, True],
    ]
    doubled = "[n] * 2 + [n] * 2"
    assert computed(api, {"n": [1, big]}, f"is_error({doubled})", f"iferror({doubled}, 0)") == [[False, True], [4, 0]]
    with pytest.raises(errors.DataError, match='holds "x"'):
        computed(api, data, "iferror(1 / 0, to_integer([s]))")


def test_every_html_entity_is_decoded(api):
    draw = random.Random(1)
    codes = [*range(128, 160), *(draw.randrange(160, 0xFDD0) for _ in range(200)), 0x1F600, 0x110000, 10**12]
    texts = [f"a&{name} b" for name in html5] + [f"&#{code};&#x{code:X};" for code in codes]
    assert computed(api, {"s": texts}, "html_decode([s])") == [list(map(html.unescape, texts))]


def test_numbers_are_rounded_written_and_read_back(api):
    draw = random.Random(2)
    numbers = [Decimal(draw.randint(-(10**size), 10**size)).scaleb(-3) for size in [1, 3, 6, 12] * 200]

    def rounded(how):
        return [each.quantize(Decimal("0.01"), how) + 0 for each in numbers]

    texts = ["format_number([x])", "parse_number(format_number([x], '$#,##0.00;($#,##0.00)', ','), ',')"]
    assert computed(api, {"x": list(map(float, numbers))}, *texts, "round_up([x], 2)", "round_down([x], 2)") == [
        [f"{each:,}" for each in rounded(ROUND_HALF_UP)],
        *(list(map(float, rounded(how))) for how in (ROUND_HALF_UP, ROUND_UP, ROUND_DOWN)),
    ]


def test_pieces_of_text_match_pythons(api):
    draw = random.Random(3)
    rows = [("".join(draw.choices("é--.", k=draw.randrange(9))), draw.choice([-3, -1, 1, 2])) for _ in range(300)]

    def expected(text, n):
        parts = text.split("--")
        piece = parts[n - (n > 0)] if abs(n) <= len(parts) else None
        return piece, *(("--".join(parts[:n]), "--".join(parts[n:])) if abs(n) < len(parts) else (None, None))

    data = {"s": [text for text, _ in rows], "n": [n for _, n in rows]}
    found = computed(api, data, *(f"{name}([s], '--', [n])" for name in ("split_part", "text_before", "text_after")))
    assert list(zip(*found, strict=True)) == [expected(*row) for row in rows]


def test_months_and_workdays_match_counting_by_hand(api):
    draw = random.Random(4)
    starts = [dt.date(1969, 6, 1) + dt.timedelta(draw.randrange(1200)) for _ in range(200)]
    spans = [[start + dt.timedelta(n) for n in range(draw.randrange(1, 100))] for start in starts]
    data = {"a": starts, "b": [span[-1] for span in spans]}
    texts = ["date_diff_months([b], [a])", "-date_diff_months([a], [b])", "workdays([a], [b])"]
    months = [(b.year - a.year) * 12 + b.month - a.month - (b.day < a.day) for a, b in zip(*data.values(), strict=True)]
    assert computed(api, data, *texts, "workdays(add_days([a], 1), add_workdays([a], 12))") == [
        months,
        months,
        [sum(day.weekday() < 5 for day in span) for span in spans],
        [12] * len(starts),
    ]


def test_any_name_or_text_can_be_written(api):
    awkward = ["a]", "[b", '"\\d\n', "${p}", "$${p}", "*", "1"]
    texts = [f"{reference_to(name)} + {quote(name)}" for name in awkward]
    assert computed(api, {name: ["="] for name in awkward}, *texts) == [[f"={name}"] for name in awkward]


def test_an_index_is_not_a_column():
    assert rename_columns("[1][1] + f([1])[[1]] + value[1]", lambda _: "n") == "[n][1] + f([n])[[n]] + value[1]"
    assert for_column("value(value) + [value] + 'value' + column_name", "a") == "value([a]) + [value] + 'value' + \"a\""


def run(api, kind, settings):
    names = [{"name": name, "type": "String"} for name in ("a", "${b}]")] + [{"name": "n", "type": "Int64"}]
    source = ("in", "manual_input", {"columns": names, "rows": [["x1", "2", "0"], ["3", "y", "2"]]})
    opened = api.open_flow(flow(source, ("it", kind, settings, "in"), version=2))
    return columns(opened.frame("it")), [notice.text for notice in opened.run().notices]


def test_only_what_iferror_leaves_is_counted(api):
    formulas = {"p": "iferror(to_date([a]), null)", "q": "iferror(to_float([a]), 1 / [n])", "r": "MID([a], 1, 1)"}
    _, notices = run(api, "formula", {"formulas": [{"name": name, "formula": text} for name, text in formulas.items()]})
    assert len(notices) == 2 and 'zero in 1 row of "q"' in notices[0] and "MID counts from 0" in notices[1]


def test_one_formula_replaces_or_adds_many_columns(api):
    texts = {"which": "type", "kind": "string"}
    result, notices = run(api, "formula_columns", texts | {"formula": "value(value)", "type": "Int64"})
    assert result == {"a": [None, 3], "${b}]": [2, None], "n": [0, 2]}
    assert [notice.split('"')[1] for notice in notices] == ["a", "${b}]"]
    result, _ = run(api, "formula_columns", texts | {"formula": "column_name + value + [a]", "name": "{column}2"})
    assert (result["a"], result["a2"], result["${b}]2"]) == (["x1", "3"], ["ax1x1", "a33"], ["${b}]2x1", "${b}]y3"])
    for settings, message in [({"formula": "[a]"}, "Write value"), ({"formula": "value", "name": "x"}, "{column}")]:
        with pytest.raises(errors.SettingsError, match=message):
            run(api, "formula_columns", settings)


def test_a_rename_reaches_the_formula_for_many_columns_and_its_results():
    settings = {
        "which": "list",
        "columns": ["x", "k"],
        "formula": "value / [x] + len(column_name)",
        "name": "{column}2",
    }
    steps = [("many", "formula_columns", settings, "in"), ("last", "unique", {"columns": ["x2"]}, "many")]
    renamed, reply = rename(flow(typed_in("in", "k", "x"), *steps, version=2), "x", "y")
    assert settings_at(renamed, "many") == settings | {
        "columns": ["y", "k"],
        "formula": "value / [y] + len(column_name)",
    }
    assert settings_at(renamed, "last") == {"columns": ["y2"]}
    assert "uses column_name" in reply.notices[0].text
