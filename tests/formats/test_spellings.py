"""Numbers and dates as banks, spreadsheets and other languages write them."""

import datetime as dt

import babel.dates
import pytest
from hypothesis import given, strategies as st

import lite
from lite.errors import DataError
from lite.sql.month_names import LANGUAGES
from tests.support.awkward import answered, offered, warnings_of
from tests.support.oracles import columns, notices

UTC = dt.UTC


@pytest.fixture
def column(file):
    """A tab-separated file whose column v has these cells."""
    return lambda *cells: file("k\tv\n" + "".join(f"row\t{cell}\n" for cell in cells), "a.tsv")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["+257,28", "-37,49"], [257.28, -37.49]),
        (["+1,250.50", "+3.00"], [1250.5, 3.0]),
        (["+5", "-3", "0"], [5, -3, 0]),
        (["+4722000000", "+4722000001"], ["+4722000000", "+4722000001"]),
        (["+47.22000000", "+47.22000001"], ["+47.22000000", "+47.22000001"]),
        (["1\u2009250,75", "3,10"], [1250.75, 3.1]),
        (['="00123"', '="456"', "789", '=""'], ["00123", "456", "789", None]),
        (["2026.03.14.", "2026.12.01."], [dt.date(2026, 3, 14), dt.date(2026, 12, 1)]),
        (["2026. 03. 14."], [dt.date(2026, 3, 14)]),
        (["4. 3. 2026"], [dt.date(2026, 3, 4)]),
        (["2026年3月14日"], [dt.date(2026, 3, 14)]),
        (["Saturday, March 14th, 2026", "Tue Sept 1st 2026"], [dt.date(2026, 3, 14), dt.date(2026, 9, 1)]),
        (["1er février 2026", "14 AOUT 2026"], [dt.date(2026, 2, 1), dt.date(2026, 8, 14)]),
        (["14. Mrz 2026 08:15", "1. Okt 2026 17:00"], [dt.datetime(2026, 3, 14, 8, 15), dt.datetime(2026, 10, 1, 17)]),
        (["3/14/2026 1:05\u202fPM", "3/15/2026 1:05 a.m."], [dt.datetime(2026, 3, 14, 13, 5), dt.datetime(2026, 3, 15, 1, 5)]),
        (["1:05\u202fPM"], [dt.time(13, 5)]),
        (
            ["2026-03-14 12:00:00 -0330", "2026-03-14 12:00:00 UTC", "2026-03-14 12:00 +01"],
            [dt.datetime(2026, 3, 14, hour, minute, tzinfo=UTC) for hour, minute in ((15, 30), (12, 0), (11, 0))],
        ),
        (["Sat, 14 Mar 2026 12:00:00 +0100"], [dt.datetime(2026, 3, 14, 11, tzinfo=UTC)]),
        (["1234.50+", "20.25-"], [1234.5, -20.25]),
        (["3.5+", "4.5+"], ["3.5+", "4.5+"]),
        (["+ 1,234.50", "- 20.25", "–3.75"], [1234.5, -20.25, -3.75]),
        (["14MAR2026", "02MAY2026"], [dt.date(2026, 3, 14), dt.date(2026, 5, 2)]),
        (["March 14, 2026 at 9:30\u202fPM", "May 2, 2026  9:05 a.\xa0m."], [dt.datetime(2026, 3, 14, 21, 30), dt.datetime(2026, 5, 2, 9, 5)]),
        (["14.03.2026 09:30 Uhr"], [dt.datetime(2026, 3, 14, 9, 30)]),
        (["2026-03-14 09:30:00.2500000 -01:00"], [dt.datetime(2026, 3, 14, 10, 30, 0, 250_000, UTC)]),
        (["2026/03/14 9:30 PM GMT+1", "2026/03/14 9:30 PM GMT+5:30", "2026/03/14 9:30 PM GMT-0130"], [dt.datetime(2026, 3, 14, *at, tzinfo=UTC) for at in ((20, 30), (16, 0), (23, 0))]),
        (["2026-03-14 09:30 +1"], ["2026-03-14 09:30 +1"]),
        (["12 Main 2026", "3 Elm 2026"], ["12 Main 2026", "3 Elm 2026"]),
    ],
)  # fmt: skip
def test_what_is_not_ambiguous_is_read(api, column, cells, values):
    assert columns(api.read(column(*cells)))["v"] == values


@pytest.mark.parametrize("language", LANGUAGES)
def test_dates_are_read_as_each_language_writes_them(api, file, language):
    days = [dt.date(2026, month, month * 2) for month in range(1, 13)]
    styles = {"long": "long", "short": "d MMM y"}
    rows = ("\t".join(babel.dates.format_date(day, style, language) for style in styles.values()) for day in days)
    assert columns(api.read(file("\n".join(["long\tshort", *rows]), "a.tsv"))) == dict.fromkeys(styles, days)


@pytest.mark.parametrize(
    ("cells", "label", "values"),
    [
        (["-9,13\u00a0€", "1.200,00\u202f€"], "Read as numbers, without €", [-9.13, 1200.0]),
        (["-€ 5,50", "€ -1,25", "0"], "Read as numbers, without €", [-5.5, -1.25, 0.0]),
        (["($5.00)", "$ (1.50)", "$ -", "$2.5"], "Read as numbers, without $", [-5.0, -1.5, None, 2.5]),
        (["₺12.50"], "Read as numbers, without ₺", [12.5]),
        (["US$12.50"], "Read as numbers, without US$", [12.5]),
        (["CHF 1'200.50"], "Read as numbers, without CHF", [1200.5]),
        (["1 200,50 zł"], "Read as numbers, without zł", [1200.5]),
        (["Rp 1.234,50", "Rp -20,25"], "Read as numbers, without Rp", [1234.5, -20.25]),
        (["RM1,234.50", "-RM20.25"], "Read as numbers, without RM", [1234.5, -20.25]),
        (["0000-00-00", "2026-03-01"], 'Read "0000-00-00" as empty', [None, dt.date(2026, 3, 1)]),
        (["１２", "3", "4"], 'Read "１２" as empty', [None, 3, 4]),
        (["$1,250", "$3,000"], "Read as 1250", [1250, 3000]),
        (["5.00 DR", "2,000.00 CR", "0.00 DR"], "DR is negative", [-5.0, 2000.0, 0.0]),
        (["£5.00Dr", "£2.50Cr"], "CR is negative", [5.0, -2.5]),
        (["5.00", "2.50 CR"], "Without CR is negative", [-5.0, 2.5]),
        (["5,00 S", "2,50 H"], "S is negative", [-5.0, 2.5]),
        (["1.83", "419,22", "-280", "1.234,5"], "Read both as decimal marks", [1.83, 419.22, -280.0, 1234.5]),
        (["+5", "+12"], "Read as whole numbers", [5, 12]),
        (["2,10", "2,1"], "Read as numbers", [2.1, 2.1]),
        (["20260314"], "Read as dates", [dt.date(2026, 3, 14)]),
        (["20260314081500"], "Read as dates", [dt.datetime(2026, 3, 14, 8, 15)]),
        (["16-07-58", "30-01-05"], "Day first, in 1958 to 2005", [dt.date(1958, 7, 16), dt.date(2005, 1, 30)]),
        (["16-07-58", "30-01-05"], "Day first, in 2005 to 2058", [dt.date(2058, 7, 16), dt.date(2005, 1, 30)]),
        (["26-03-14"], "Year first, in 2026", [dt.date(2026, 3, 14)]),
        (["14 Mär 26"], "Day first, in 1926", [dt.date(1926, 3, 14)]),
        (["2026-02-30", *["2026-03-01"] * 3], 'Read "2026-02-30" as empty', [None, *[dt.date(2026, 3, 1)] * 3]),
        (["33.09.2026", *["13.03.2026"] * 3], 'Read "33.09.2026" as empty', [None, *[dt.date(2026, 3, 13)] * 3]),
    ],
)
def test_one_answer_reads_what_is_ambiguous(api, column, cells, label, values):
    frame = answered(api, column(*cells), label)
    assert repr(columns(frame)["v"]) == repr(values)
    assert "stays text" not in notices(frame)


@pytest.mark.parametrize(
    ("usual", "late", "last"),
    [
        ("14 April 2026", "2 Mai 2026", dt.date(2026, 5, 2)),
        ("123", '="007"', "007"),
        ("0123", '="007"', "007"),
        ("", '="007"', "007"),
        ("2,1", "2,10", "2,10"),
        ("1.50", "+2.50", 2.5),
    ],
)
def test_a_spelling_that_first_shows_far_down_holds_too(api, column, usual, late, last):
    assert columns(api.read(column(*[usual] * 300, late)))["v"][-1] == last


@pytest.mark.parametrize("chosen", [{"type": "Date"}, {"date_format": "%d. %b %Y"}])
def test_a_chosen_date_may_be_in_another_language(column, chosen):
    assert columns(lite.read(column("31. Januar 2026"), columns={"v": chosen}))["v"] == [dt.date(2026, 1, 31)]
    with pytest.raises(DataError, match="Februar"):
        lite.read(column("31. Januar 2026", "31. Februar 2026"), columns={"v": chosen}).collect()


def test_lists_with_commas_stay_text_beside_decimal_points(file):
    path = file('choices,score\n"1,3",4.5\n2,3.5\n"2,4",1.5\n')
    assert columns(lite.read(path))["choices"] == ["1,3", "2", "2,4"]
    assert "ambiguous" in notices(lite.read(path))


def test_either_decimal_mark_refuses_a_number_that_may_be_thousands(column):
    with pytest.raises(DataError, match="1,250"):
        lite.read(column("1.5", "1,250"), columns={"v": {"number_format": "1234.5 or 1234,5"}}).collect()


def test_a_chosen_two_digit_year_asks_for_its_century(column):
    path, settings = column("16/07/58"), {"columns": {"v": {"date_format": "%d/%m/%y"}}}
    assert columns(lite.read(path, **settings))["v"] == [dt.date(2058, 7, 16)]
    assert columns(answered(lite, path, "In 1958", **settings))["v"] == [dt.date(1958, 7, 16)]


@given(day=st.dates(dt.date(1900, 1, 1), dt.date(2099, 12, 31)), back=st.integers(0, 99))
def test_a_two_digit_year_falls_in_the_chosen_hundred_years(day, back):
    chosen = {"date_format": "%d/%m/%y", "first_year": day.year - back}
    assert columns(lite.from_cells([("v", chosen)], [[f"{day:%d/%m/%y}"]]))["v"] == [day]


def test_like_questions_are_one_with_one_answer_for_all_columns(api, file):
    path = file("a;b;c;d;e;f\n03/04/2026;05-06-2026;5 €;7 %;n/a;1\n04/04/2026;06-06-2026;6 €;8 %;2;-\n")
    assert [warning.text.split(" have ")[0] for warning in warnings_of(path)] == [
        'Columns "a", "b"',
        'Columns "c", "d"',
        'Columns "e", "f"',
    ]
    assert [columns(answered(api, path, "Month first"))[name][0].month for name in "ab"] == [3, 5]
    assert [columns(answered(api, path, "Read as numbers, without their units"))[name][0] for name in "cd"] == [5, 7]
    assert [columns(answered(api, path, "Read them as empty"))[name] for name in "ef"] == [[None, 2], [1, None]]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("café crème", "Malmö Umeå", "Tromsø Bodø", "São João", "Größe", "£5 it’s", "TESCO STORES £20.59")),
        ("山田たろう 東京 鈴木はなこ", "euc_jp"),
        ("Москва", "cp1251"),
        ("北海道 ﾎｯｶｲﾄﾞｳ 東京都", "cp932"),
        ("臺北市 高雄市", "big5"),
        ("서울 도시", "cp949"),
    ],
)  # fmt: skip
def test_an_encoding_is_detected(file, word, encoding):
    assert columns(lite.read(file(f"v,n\n{word},1\n".encode(encoding))))["v"] == [word]


@pytest.mark.parametrize("sign", "£€")
def test_a_currency_sign_alone_is_read_as_western(file, sign):
    text = f"Date,Item,Amount\n01/13/2026,Tea,{sign}5.20\n01/14/2026,Bus,{sign}7.10\n"
    assert columns(lite.read(file(text.encode("cp1252"))))["Amount"] == [f"{sign}5.20", f"{sign}7.10"]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("città più", "cp1252"),
        ("Łódź", "cp1250"),
        ("Αθήνα", "cp1253"),
        ("Muğla", "cp1254"),
        ("القاهرة", "cp1256"),
        ("£20.59", "cp1252"),
        ("Größe", "mac-roman"),
        ("Größe", "cp850"),
    ],
)
def test_each_other_encoding_is_shown_on_the_files_own_words(api, file, word, encoding):
    path = file(f"v,n\n{word},1\n".encode(encoding))
    (label,) = (choice.label for choice in offered(path) if choice.label.startswith(word))
    assert columns(answered(api, path, label))["v"] == [word]


def test_a_late_row_in_an_older_encoding_can_be_read(api, file):
    path = file(b"v,n\n" + "Malmö,1\n".encode() * 150_000 + "Umeå,2\n".encode("cp1252"))
    rows = answered(api, path, "Read such bytes as windows-1252").unique(maintain_order=True)
    assert columns(rows)["v"] == ["Malmö", "Umeå"]
