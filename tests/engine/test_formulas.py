import datetime as dt
import hashlib
import random
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, strategies as st

from lite import errors
from lite.formula.functions import FUNCTIONS
from tests.support.formula_results import MORE_RESULTS
from tests.support.oracles import columns, flow
from tests.support.remote import evaluate

ROW = {
    "a": [7], "f": [2.5], "s": [" Crème x"], "full name": ["ann lee"], "d": [dt.date(2024, 1, 31)], "nothing": [None],
    "t": [dt.datetime(2024, 2, 29, 13, 5, 9, 500_000)], "m": [Decimal("19.99")],
}  # fmt: skip
RESULTS = {
    # The grammar, with conventional precedence.
    "[a] + 1 = 8": True, "2 * [a] % 3": 2, "[a] > 0 & [f] > 3": False, "1 + 2 * 3 - 4 / 8": 6.5, "-[a] % 3": 2, "7 / 0": None,
    "true or false and false": True, "not [a] = 1 AND TRUE": True, "null or true": True, "[nothing] = 1": None, "1e3 + .5": 1000.5,
    "[a] in (1, 7)": True, "[a] not in (1, 7)": False, '"nn" in [full name]': True, "'a' + \"[b]\\n\" // why": "a[b]\n", "100000 * 100000": 10**10,
    'if [nothing] then 1 elseif [a] > 5 then 2 else "x" endif': "2", "1 + if false then 1 else 2 endif": 3, '"a//b"': "a//b",
    '([a] > 1) = "true"': True, 'to_string([a] > 1) != "True"': True,
    "column('full name')": "ann lee", "equals(1, 1)": True, "does_not_equal(1, 1)": False, "not(true)": False, 'is_empty("")': False, "is_not_empty([nothing])": False,
    "is_string([s])": True, "coalesce([nothing], [a], 1)": 7, "ifnull(null, 2)": 2, 'nvl([a], "x")': "7", "nullif([a], 7)": None,
    "between([a], 7, 8)": True, "greatest(1, null, [f])": 2.5, "least(1, null, [f])": 1.0,
    "concat([a], '-', [d])": "7-2024-01-31", "concat('a', null)": None, 'regex_match([s], "\\w{5}")': True, 'regex_count([s], "[eè]")': 2,
    'contains("5", "$")': False, 'contains("$5 (", "5 (")': True, '"." in "5"': False, '"." not in "5"': True, 'count_match("a.b.c", ".")': 2,
    'mid("Zürich - Road", find_position("Zürich - Road", " - ") + 3, 99)': "Road", 'find_position("😀.x", ".")': 1, 'find_position([s], "?")': None,
    'starts_with([a], "7")': True, 'ends_with([s], ".")': False, "length([s]) - 9": -1, "uppercase([s])": " CRÈME X", "lowercase('É')": "é",
    "titlecase([full name])": "Ann Lee", "left([t], 30)": "2024-02-29 13:05:09", "right([s], 0)": "", "mid([s], 1, 3)": "Crè",
    "substring([s], 7, 5)": "x", 'find_position([s], "m")': 4, 'replace("a.b.c", ".", "$1")': "a$1b$1c", 'pad_left([a], 3, "0")': "007",
    "pad_right('abc', 2)": "abc", "trim([s])": "Crème x", "left_trim(' a ')": "a ", "right_trim(' a ')": " a", "reverse('aé')": "éa",
    "repeat('ab', 2)": "abab", "split('a.b', '.')": ["a", "b"], "string_similarity('Crème', 'Creme')": 0.8,
    **{
        f"round(string_similarity('kitten', 'sitting', '{method}'), 4)": score
        for method, score in {"jaro": 0.746, "jaro_winkler": 0.746, "fuzzy": 0.6154, "sorensen_dice": 0.3636, "jaccard": 0.2222}.items()
    },
    "string_similarity('ca', 'abc', 'optimal_string_alignment')": 3, "string_similarity('abé', 'aéb', 'optimal_string_alignment')": 1,
    "string_similarity('aéb', 'aeb', 'hamming')": 1, "string_similarity('abcd', 'bacd', 'damerau_levenshtein')": 0.75,
    "abs(-[f])": 2.5, "sign(-3)": -1, "negation([a])": -7, "negative()": -1, "round([f])": 3.0, "round(3.5, 0)": 4.0, "round(1250, -2)": 1300,
    "round(-[f])": -3.0, "round(1.005, 2)": 1.01, "round(1.00499999999999, 2)": 1.0, "round(decimal(0.125, 3), 2)": Decimal("0.13"), "round(1e300, 20)": 1e300,
    "to_string(round(-0.4))": "0.0", "round_even([f])": 2.0, "round_even(1250, -2)": 1200, "to_decimal(0.125, 2)": 0.13,
    "0 / ([a] - 7)": None, "[f] % 0": None, "[m] / decimal(0)": None, "[m] % ([a] - 7)": None, "1 / false": None, "([t] - [d]) / ([t] - [t])": None,
    "1 / 0 > 100": None, "sqrt(-1)": None, "log(0)": None, "log10(-1)": None, "asin(2)": None, "exp(1000)": None, "power(0, -1)": None, "power(-8, 0.5)": None,
    "ceil([f])": 3.0, "floor(-[f])": -3.0, "sqrt(9)": 3.0, "exp(0)": 1.0, "power([a], 2)": 49, "pow(2, -1)": 0.5, "log(1)": 0.0, "log10(100)": 2.0,
    "log2(8)": 3.0, "mod([a], 0)": None, "sin(0) + cos(0) + tan(0) + asin(0) + acos(1) + atan(0) + tanh(0)": 1.0, "random_int(5, 6)": 5,
    "date_diff_days(now(), today())": 0, "year([d]) * 100 + month([d])": 202401, "quarter([t]) + day([t])": 30, "week('2021-01-03')": 53,
    "hour([t]) * 3600 + minute([t]) * 60 + second([t])": 47109, "weekday([d]) + dayofweek([d]) + dayofyear([d])": 37,
    "add_days([d], 1)": dt.date(2024, 2, 1), "add_weeks([d], -1)": dt.date(2024, 1, 24), "add_hours([d], 25)": dt.date(2024, 2, 1),
    "add_seconds(add_minutes([t], 1), 1)": dt.datetime(2024, 2, 29, 13, 6, 10, 500_000), "add_months([d], 1)": dt.date(2024, 2, 29),
    "add_years([d], 1)": dt.date(2025, 1, 31), "datetime_diff_seconds([t], '2024-02-29 13:00:00')": 309,
    "datetime_diff_nanoseconds([d], '2024-01-30')": 86_400 * 10**9, "date_trim([t], 'hour')": dt.datetime(2024, 2, 29, 13),
    "date_truncate([t], '15m')": dt.datetime(2024, 2, 29, 13), "start_of_month([d])": dt.date(2024, 1, 1), "end_of_month('2023-02-03')": dt.date(2023, 2, 28),
    "format_date([d], '%d %b')": "31 Jan", "to_string(convert_time_zone(set_time_zone([t], 'Asia/Tokyo'), 'UTC'))": "2024-02-29 04:05:09.500000+00:00",
    "to_date('31/01/2024', '%d/%m/%Y')": dt.date(2024, 1, 31), "to_date('31/01/24', '%d/%m/%Y')": None, "to_date([d], '%d/%m/%Y')": dt.date(2024, 1, 31),
    "to_datetime('2024-01-31 08:00:00')": dt.datetime(2024, 1, 31, 8), "to_string(true)": "true", "to_integer(-2.9)": -2, "to_integer([m])": 19,
    "to_float('1.5') + to_number([a])": 8.5, "to_decimal(1.256, 2)": 1.26, "to_boolean('Yes')": True, "to_boolean(null)": None, "to_boolean('N')": False, "to_boolean('ja')": None, "to_boolean(0.5)": True,
    "=IF([a] > 2, power(2, 1), 0) = 2": True, "if (power(2, 1) > 1) and true then 1 else 0 endif": 1,
    "decimal(2.665)": Decimal("2.67"), "decimal(decimal(-2.665, 3))": Decimal("-2.67"), "decimal('1.005')": Decimal("1.01"), "decimal(1.005 * exp(0))": Decimal("1.01"),
    "[m] * 1.21 + 0.1": Decimal("24.2879"), "decimal(0.1) + decimal(0.2)": Decimal("0.30"), "round([m] * 0.5, 2)": Decimal("10.00"), "[m] / 2": 9.995,
    **{f"{name}('é')": hashlib.new(name, "é".encode()).hexdigest() for name in ["md5", "sha1", "sha256", "sha512"]},
    "hash(1) = hash(1) and hash(1) != hash(2)": True, "decode(encode([s], 'hex'), 'hex')": " Crème x", "base64_encode('é')": "w6k=",
    "base64_decode('w6k')": None, "hex_decode(hex_encode(12))": "12",
}  # fmt: skip


RESULTS |= MORE_RESULTS


def test_each_formula_gives_its_expected_result(api):
    source = "f.select([pl.formula(text).alias(text) for text in texts])"
    found = columns(evaluate(api, source, f=api.from_dict(ROW), texts=list(RESULTS)))
    assert {text: (type(value), value) for text, (value,) in found.items()} == {
        t: (type(v), v) for t, v in RESULTS.items()
    }


def test_every_function_is_tried_above():
    assert [name for name in FUNCTIONS if not any(f"{name}(" in text.lower() for text in RESULTS)] == []


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ("[a] + [amont]", 'no column "amont"', "[amont]"), ("1 + uppercas([s])", 'Did you mean "uppercase"', "uppercas"),
        ("1 +\n  price", r"Write a column as \[price\].*line 2, character 3", "price"), ("abs(1) + left([s])", r"left\(text, n\)", "left([s])"),
        ('2 * ([s] + 1)', "Add needs numbers", "[s] + 1"), ('concat("a, 1)', "no closing quote", '"'), ("2 ^ 3", "power", "^"),
        ("if true then 1", 'ends with "endif"', ""), ("(1 + 2", "closing", ""), ("1 2", "operator is missing", "2"), ("1 * ", "value is missing", ""),
        ("[a]b] + 1", "closes nothing.*column", "]"), ("[a[b] + 1", "no closing.*column", "["), ("column([s])", "text in quotes", "column([s])"),
        ("[s] & 'x'", "Join texts with", "&"), ("SUM([a])", "Group by", "SUM([a])"), ("if(true, 1)", "other value", "if(true, 1)"),
        ("year('31/01/2024')", "is not a date", "year('31/01/2024')"), ("__import__('os')", "no function", "__import__"), ("${p}", "has no value", "${p}"),
        ("split_part([s], ' ', 0)", "counts from 1", "split_part([s], ' ', 0)"), ("[a][f]", "operator is missing", "["), ("[s][1]", "needs a list", "[s][1]"),
        ("FIND('a', [s])", "counts from 1.*find_position", "FIND"), ("REPLACE([s], 1, 2, 'x')", "by position", "REPLACE([s], 1, 2, 'x')"),
        ("iferror([amont], 0)", 'no column "amont"', "[amont]"), ("iferror(1)", r"iferror\(value, other\)", "iferror(1)"),
        ("format_number(1, '0.0E+00')", "not supported", "format_number(1, '0.0E+00')"), ("text(1, 'abc')", "not a number format", "text(1, 'abc')"),
        ("convert_time_zone([t], 'Europe/Amsterdm')", "Europe/Amsterdam", "convert_time_zone([t], 'Europe/Amsterdm')"),
    ],
)  # fmt: skip
def test_an_error_points_at_the_place(api, text, message, place):
    with pytest.raises(errors.LiteError, match=f"(?s){message}") as raised:
        api.from_dict(ROW).select(api.formula(text)).collect()
    assert text[raised.value.place.start : raised.value.place.end] == place


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=300))
def test_a_parameter_is_a_value_and_digests_match_hashlib(api, text):
    frame = api.from_dict({"n": [1]}).select(api.formula("concat(${p}, '|${p}|', sha512(${p}))", p=text))
    assert frame.item() == f"{text}|{text}|{hashlib.sha512(text.encode()).hexdigest()}"


@given(
    st.lists(
        st.sampled_from([*"()+-*=,", "[a]", "1", "'x'", "if", "then", "else", "endif", "not", "in", "left", "null"]),
        max_size=9,
    )
)
def test_any_text_gives_a_value_or_our_error(api, words):
    try:
        assert api.from_dict(ROW).select(api.formula(" ".join(words))).collect().height == 1
    except errors.LiteError as error:
        assert error.code != "sql", str(error)


def test_any_column_can_be_named(api):
    names = {"column('a]')": "a]", 'column("[b")': "[b", r'column("\"[[c]]\\")': '"[[c]]\\', "column('*')": "*"}
    names |= {"[d[m]]": "d[m]", "[e\\]": "e\\", '["f"]': '"f"', "column('$${g}]')": "${g}]"}
    frame = api.from_dict({name: [name] for name in names.values()})
    assert frame.select(api.formula(text) for text in names).row(0) == tuple(names.values())


def test_long_formulas_work_and_deep_ones_are_refused(api):
    frame = api.from_dict(ROW)
    assert frame.select(api.formula(" or ".join(f"[a] = {n}" for n in range(500)))).item() is True
    assert frame.select(api.formula("round(" * 25 + "[f]" + ", 1)" * 25)).item() == 2.5
    assert frame.select(api.formula(" + ".join(["[a]"] * 80))).item() == 560
    with pytest.raises(errors.LimitError):
        api.formula("(" * 500 + "1" + ")" * 500)


def test_the_month_of_a_zoned_datetime_is_taken_in_its_zone(api):
    source = ("in", "manual_input", {"columns": [{"name": "at", "type": None}], "rows": [["2026-03-31T23:30:00Z"]]})
    months = [
        {"name": zone, "formula": f'month(convert_time_zone([at], "{zone}"))'} for zone in ["UTC", "Europe/Amsterdam"]
    ]
    result = columns(api.open_flow(flow(source, ("it", "formula", {"formulas": months}, "in"))).frame("it"))
    assert (result["UTC"], result["Europe/Amsterdam"]) == ([3], [4])


def test_a_date_that_cannot_be_read_is_counted(api):
    source = ("in", "manual_input", {"columns": [{"name": "s"}], "rows": [["2026-01-31"], ["soon"], [""]]})
    steps = flow(source, ("it", "formula", {"formulas": [{"name": "d", "formula": "to_date([s])"}]}, "in"))
    (notice,) = api.open_flow(steps).run().notices
    assert "to_date could not read the value in 1 row" in notice.text


def run_step(api, kind, settings):
    names = [{"name": "a", "type": "Float64"}, {"name": "b", "type": "Int64"}, {"name": "s", "type": "String"}]
    rows = [["6", "3", "2"], ["1", "0", "0"], ["0", "0", "x"], ["", "0", "x"], ["-4", "", "x"]]
    steps = flow(("in", "manual_input", {"columns": names, "rows": rows}), ("it", kind, settings, "in"), version=2)
    opened = api.open_flow(steps)
    return columns(opened.frame("it")), [notice.text for notice in opened.run().notices]


def test_rows_divided_by_zero_are_null_and_counted(api):
    result, notices = run_step(api, "formula", {"formulas": [{"name": "q", "formula": "[a] / [b]"}]})
    assert result["q"] == [2.0, None, None, None, None]
    assert notices == ['There is a division by zero in 2 rows of "q", which gives null.']


def test_a_failure_is_counted_unless_the_formula_deals_with_it(api):
    counts = {
        "[a] / [b] + [a] % [b]": 2, "if [a] / [b] > 1 then 1 else 0 endif": 2, "if([a] > 0, mod([a], [b]), 0)": 1,
        "if [a] = 1 then 0 elseif [a] / [b] > 1 then 1 else 2 endif": 1, "1 / 0": 5, "sqrt([a])": 1, "to_boolean([s])": 3,
        'if [s] != "x" then 1 / to_float([s]) else 0 endif': 1, "if [b] = 0 then null else [a] / [b] endif": 0,
        "ifnull([a] / [b], 0)": 0, "[b] != 0 and [a] / [b] > 1": 0, "is_empty([a] / [b])": 0,
    }  # fmt: skip
    formulas = [{"name": f"f{at}", "formula": text} for at, text in enumerate(counts)]
    _, notices = run_step(api, "formula", {"formulas": formulas})
    found = [re.search(r'in (\d+) rows? of "f(\d+)"', notice).groups() for notice in notices]
    assert found == [(str(count), str(at)) for at, count in enumerate(counts.values()) if count]


def test_a_failure_is_counted_on_the_values_that_its_own_formula_saw(api):
    steps = [("b", "[a] / [b]"), ("q", "1 / ([b] - 2)"), ("b", "[b] * 0"), ("r", "1 / [b]")]
    _, notices = run_step(api, "formula", {"formulas": [{"name": name, "formula": text} for name, text in steps]})
    assert [re.search(r'in (\d+) rows? of "(.)"', each).groups() for each in notices] == [
        ("2", "b"),
        ("1", "q"),
        ("1", "r"),
    ]


def test_a_division_by_zero_passes_no_filter_or_check(api):
    result, (notice,) = run_step(api, "filter", {"mode": "formula", "formula": "[a] / [b] > 1"})
    assert result["a"] == [6.0] and "division by zero in 2 rows" in notice
    rules = [{"kind": "formula", "formula": "[a] / [b] > 1"}]
    result, notices = run_step(api, "check", {"rules": rules, "on_failure": "split"})
    assert result["a"] == [6.0] and "division by zero in 2 rows" in notices[0]


def test_a_formula_needs_no_column(api):
    result, notices = run_step(api, "formula", {"formulas": [{"name": "d", "formula": 'to_date("2026-01-31")'}]})
    assert (result["d"], notices) == ([dt.date(2026, 1, 31)] * 5, [])
    is_later = 'today() > to_date("2020-01-31")'
    result, notices = run_step(api, "filter", {"mode": "formula", "formula": is_later})
    assert (len(result["a"]), notices) == (5, [])
    rules = [{"kind": "formula", "formula": f"not {is_later}"}]
    result, (notice,) = run_step(api, "check", {"rules": rules, "on_failure": "split"})
    assert result["a"] == [] and "5 rows failed" in notice
    cut = {"formulas": [{"name": "n", "formula": "5.7", "type": "Int64"}], "cut_to_type": True}
    assert run_step(api, "formula", cut)[1] == ['5 values of "n" changed to fit Int64.']


@pytest.mark.parametrize("places", [-1, 0, 2, 5])
def test_round_takes_a_number_as_it_is_written(api, places):
    draw = random.Random(places)
    tails = ["5", "5", "49", "51", "4999", ""]
    numbers = [Decimal(f"{draw.randint(-10**size, 10**size)}.{draw.choice(tails)}").scaleb(-places) for size in [1, 4, 10] * 700]  # fmt: skip
    rounded = api.from_dict({"x": list(map(float, numbers))}).select(api.formula(f"round([x], {places})"))
    assert columns(rounded)["x"] == [
        float(each.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)) for each in numbers
    ]


def test_the_clock_is_read_again_for_each_formula(api):
    first, second = (api.select(api.formula("now()")).item() for _ in range(2))
    assert first < second


def test_a_long_branch_raises_no_error_for_rows_that_take_another(api):
    long = " + ".join(["to_float([s])"] * 12)
    formula = api.formula(f'if [s] = "x" then 0 else round(abs({long}), 1) endif')
    assert api.from_dict({"s": ["x", "2"]}).select(formula).rows() == [(0.0,), (24.0,)]
    with pytest.raises(errors.DataError, match='holds "y", which does not fit'):
        api.from_dict({"s": ["x", "y"]}).select(formula).rows()
