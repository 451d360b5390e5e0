"""Formulas with their results, for the row in tests/engine/test_formulas.py."""

import datetime as dt
import math
from decimal import Decimal

MORE_RESULTS = {
    # Parts of text, and lists.
    "split_part('a - b - c', ' - ', 2)": "b", "split_part('a,b,', ',', -1)": "", "split_part('a,b', ',', 3)": None, "split_part('a,b', ',', [a] - 7)": None,
    "split_part('a.b', '.', floor([f]))": "b", "text_before('a--b--c', '--')": "a", "text_before('a--b--c', '--', -1)": "a--b", "text_after('é--b--c', '--')": "b--c",
    "text_after('a--b--c', '--', 2)": "c", "text_after('a-b', '-', 2)": None, "text_before('a-b', '-', -2)": None, "text_after('a', '-')": None,
    "text_between('x) (a) (b)', '(', ')')": "a", r"regex_extract('in 12 days', '(\d+) days')": "12", r"regex_extract('(12)', '\([(\d]+')": "(12",
    "regex_extract('ab', '(a)(b)', 2)": "b", "regex_extract('ab', 'x')": None, r"regex_replace('a1 b2', '(\w)(\d)', '$2_$1')": "1_a 2_b",
    "regex_replace('5', '^', '$')": "$5", r"regex_extract_all('1 by 20', '\d+')[-1]": "20", "regex_split('a, b;c', '[,;] ?')": ["a", "b", "c"],
    "split([full name], ' ')[1]": "ann", "split('a b', ' ')[[a] - 5]": "b", "split(split('a b,c', ',')[1], ' ')[3]": None, "item(list(4, [a]), -1)": 7,
    "sequence(1, 3)": [1, 2, 3], "sequence(5, 1, -2)": [5, 3, 1], "list_length(split('a,b', ','))": 2, "list_contains(split('a,b', ','), 'b')": True,
    "list_join(list_sort(list_unique(list_trim(split('b, a,,b', ',')))), '+')": "a+b", "list_join(sequence(1, 2))": "1, 2",
    "list_intersection(list('a', 'b'), list('b', 'c'))": ["b"], "list_difference(list('a', 'b'), list('b', 'c'))": ["a"],
    "list_sum(split('1,2', ',')) + list_mean(list(1, 2))": 4.5, "list_min(list(3, [a])) + list_max(list(3, [a]))": 10,
    "text_join('-', [a], null, '', 'x')": "7-x", "squish(' a \\t b ')": "a b", "remove_accents('Łódź Crème ß ά й が हिंदी')": "Lodz Creme ss α й が हिंदी",
    "html_decode('&Ecirc;&ecirc; &amp;amp; &#233;&#xE9;&#150;&#0; &no; &amp ?a&copy=1 &')": "Êê &amp; éé–\ufffd &no; & ?a&copy=1 &",
    "strip_html('<p>a <b t=\">\">b</b>c</p><p>1 < 2 &lt;i&gt;</p><!-- x -->')": "a bc 1 < 2 <i>", "url_decode('a+b%20%C3%A9 100%')": "a+b é 100%",
    "url_decode('a+b', true)": "a b", "url_decode('%ff')": None, "url_encode('a b/é')": "a%20b%2F%C3%A9", "url_parameter('/?xq=1&q=a+%26#b', 'q')": "a &",
    # Errors and choices.
    "iferror(to_integer([s]), -1)": -1, "iferror(to_integer('4'), -1)": 4, "iferror(to_integer([nothing]), -1)": None, "iferror(1 / ([a] - 7), 0)": 0.0,
    "iferror(ifnull(to_float([s]), 0), 1)": 1.0, "iferror(ifnull(1 / 0, 0), 1)": 0.0, "iferror(to_date([s]), [d])": dt.date(2024, 1, 31),
    "iferror(power([a], 99), 0)": 0, "iferror([a] * 9223372036854775807, 0)": 0, "iferror(regex_extract([s], 'z'), 'none')": "none",
    "iferror(iferror(to_integer([s]), to_integer('x')), 3)": 3, "iferror(decimal([s]), 0)": Decimal("0.00"), "iferror(null, 1)": None,
    "iferror(set_time_zone(to_datetime('2026-03-29 02:30:00'), 'Europe/Oslo'), null)": None, "iferror(left('abc', [f]), 'x')": "x",
    "is_error(to_number([s])) and not iserror([a])": True, "ifs([a] < 5, 'low', [a] < 9, 'mid')": "mid", "ifs(false, 1)": None, "if false then 1 endif": None, "ifs(false, 1, 2)": 2,
    "switch([a], 1, 'one', 7, 'seven')": "seven", "switch([a], 1, 'one', 'more')": "more", "choose([a] - 5, 'a', 'b', 'c')": "b",
    # Numbers.
    "round_up(1.1, 1)": 1.1, "round_up(0.1 + 0.2, 1)": 0.3, "round_up(-1.11, 1)": -1.2, "round_down(1.19, 1)": 1.1, "round_down([m], 1)": Decimal("19.90"),
    "round_up(1201, -2)": 1300, "round_to([a], 5)": 5, "round_to(0.35, 0.1)": 0.4, "floor(0.3, 0.1)": 0.3, "ceil([a], 5)": 10, "floor(-[a], 5)": -10,
    "quotient(-[a], 2)": -3, "row_sum([a], null, [f])": 9.5, "row_mean(1, null, 2)": 1.5, "pi()": math.pi, "log(8, 2)": 3.0,
    "format_number(1234567.005)": "1,234,567.01", "format_number(-1234.5, '£#,##0')": "-£1,235", "format_number(-0.001, '0.00')": "0.00",
    "format_number(0.285, '0%')": "29%", "format_number([a], '00000')": "00007", "format_number([m], 1)": "20.0", "format_number(123456, 0)": "123,456",
    "format_number([f], '0.0##')": "2.5", "format_number(100, '0.##')": "100", "format_number(1234.5, '#,##0.00 €', ',')": "1.234,50 €",
    "format_number(-5, '0;(0);-') + format_number(0, '0;(0);-')": "(5)-", "format_number(15551234567, '(000) 000-0000')": "(1555) 123-4567",
    "format_number(null, '0')": None, "format_number(0.5, '#.00')": ".50", "text_join(' ', ordinal(1), ordinal(12), ordinal(22), ordinal(103), ordinal(111))": "1st 12th 22nd 103rd 111th",
    "parse_number('£1,200.50')": 1200.5, "parse_number('>95%')": 0.95, "parse_number('(3)')": -3.0, "parse_number('-$5')": -5.0, "parse_number('Rs.500')": 500.0,
    "parse_number('1.234,5 kg', ',')": 1234.5, "parse_number('1,5')": None, "parse_number('2 x 3')": None, "parse_number('AB-12')": None,
    "parse_number('Week - 4')": 4.0, "parse_number('1e-3')": 0.001, "parse_number([f], ',')": 2.5, "parse_number('.5')": 0.5,
    # Dates.
    "date(2024, 2, 29)": dt.date(2024, 2, 29), "date('2024', 'March', [a])": dt.date(2024, 3, 7), "date(2023, 2, 29)": None, "date(2024, 13, 1)": None, "date(24, 1, 1)": None,
    "time([a], 5)": dt.time(7, 5), "time(24, 0)": None, "datetime([d], '2:30 pm')": dt.datetime(2024, 1, 31, 14, 30), "datetime([d], time(1, 2, 3))": dt.datetime(2024, 1, 31, 1, 2, 3),
    "to_time([t])": dt.time(13, 5, 9, 500_000), "to_time('9:05')": dt.time(9, 5), "to_time(930)": None, "to_time('0930', '%H%M')": dt.time(9, 30),
    "month_name([d]) + weekday_name([d])": "JanuaryWednesday", "iso_year('2021-01-03')": 2020, "date_diff_months([t], [d])": 0,
    "date_diff_months('2024-03-31', [d])": 2, "date_diff_months([d], '2024-03-30')": -1, "date_diff_years('2025-01-30', [d])": 0, "date_diff_years('2022-01-31', [d])": -2,
    "date_diff_weeks([d], [t])": -4, "date_diff_hours([t], '2024-02-29')": 13, "date_diff_minutes(time(9, 30), time(8))": 90,
    "date_round([t], '1s')": dt.datetime(2024, 2, 29, 13, 5, 10), "start_of_week([d])": dt.date(2024, 1, 29), "start_of_quarter('2024-05-05')": dt.date(2024, 4, 1),
    "start_of_year([d])": dt.date(2024, 1, 1), "workdays('2024-01-27', [d])": 3, "workdays([d], '2024-01-26')": -4, "add_workdays([d], 3)": dt.date(2024, 2, 5),
    "add_workdays('2024-01-28', -1)": dt.date(2024, 1, 26), "add_workdays('2024-01-27', 1)": dt.date(2024, 1, 29),
    "to_date('21st August 2022', '%d %B %Y')": dt.date(2022, 8, 21), "to_date('May 2ND, 2022', '%B %o, %Y')": dt.date(2022, 5, 2),
    "to_date('4th 05 2022', '%dth %m %Y')": dt.date(2022, 5, 4), "to_date('31/01/2024', 'dd/MM/yyyy')": dt.date(2024, 1, 31),
    "format_date([d], '%o of %B, 100%%o')": "31st of January, 100%o", "format_date([t], 'ddd d mmm yy, h:mm AM/PM')": "Thu 29 Feb 24, 1:05 PM",
    # A spreadsheet's names.
    "LEN(Upper('a') + lower('B') + proper('c') + rept('d', 2))": 5, "substitute('aba', 'a', 'c')": "cbc", "AND(exact('a', 'a'), isblank(null), istext([s]))": True,
    "OR(false, [a] = 7)": True, "true and(false)": False, "textbefore('a b', ' ') + textafter('a b', ' ') + textsplit('a b', ' ')[1]": "aba",
    "regexextract('a1', '[0-9]') + regexreplace('a1', '[0-9]', '') + encodeurl(' ')": "1a%20", "regexmatch('a', 'a') and regextest('a', 'a')": True,
    "roundup(1.1) + rounddown(1.9) + trunc(-1.9) + mround(7, 5) + ceiling(1.1) + int(-1.5) + ln(1)": 7.0, "edate([d], 1)": dt.date(2024, 2, 29),
    "days([t], [d]) + isoweeknum([d]) + networkdays([d], [d])": 35, "workday([d], 1)": dt.date(2024, 2, 1), "eomonth('2024-01-05', 1)": dt.date(2024, 2, 29),
    "sum(1, 2) + average(1, 3) + max(1, 2) + min(1, 2)": 8.0, "concatenate('a', null, 1)": "a1", "textjoin(',', false, 'a', null, 'b')": "a,,b",
    "text([f], '0.00') + text([d], 'yyyy') + char(10)": "2.502024\n", "value('$1,000')": 1000.0, "value('24cm')": None,
    "datedif('2020-11-30', [d], 'Y') * 100 + datedif('2020-11-30', [d], 'ym')": 302, "datedif([t], [d], 'D')": None,
}  # fmt: skip
