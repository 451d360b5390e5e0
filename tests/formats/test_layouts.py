"""Tables among titles, notes and other tables."""

import csv
import datetime as dt
import io
from contextlib import suppress

import openpyxl
import polars
import pytest
from hypothesis import given, strategies as st

import lite
from lite import errors
from tests.support.awkward import answered, as_texts, offered, warnings_of, with_answer

HEADER = ["Date", "Text", "Amount", "Balance"]
ROWS = [
    ["2026-03-14", "Rent", "-700.5", "300.5"],
    ["2026-03-15", "Salary", "1612.4", "1912.9"],
    ["2026-03-17", "Bakery", "-3.2", "1909.7"],
]
TABLE = [HEADER, *ROWS]
NUMBERED = [f"Column {number}" for number in (1, 2, 3, 4)]


def _cell(text):
    for parse in (float, dt.date.fromisoformat):
        with suppress(ValueError):
            return parse(text)
    return text or None


@pytest.fixture(params=["csv", "padded csv", "xlsx"])
def save(request, tmp_path):
    def save(*rows):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.{request.param.split()[-1]}"
        if request.param == "xlsx":
            workbook = openpyxl.Workbook()
            for row in rows:
                workbook.active.append(list(map(_cell, row)))
            workbook.save(path)
            return path
        width = max(map(len, rows)) * (request.param == "padded csv")
        csv.writer(text := io.StringIO()).writerows([*row, *[""] * (width - len(row))] for row in rows)
        path.write_text(text.getvalue(), newline="")
        return path

    return save


def read(path, **settings):
    return as_texts(lite.read(path, **settings))


def clicked(path, label):
    return as_texts(answered(lite, path, label))


def saved_by(path, label):
    return with_answer({}, next(choice for choice in offered(path) if choice.label.startswith(label)))


DETAILS = [["Account", "NO12 3456"], ["Holder", "Ada King"], ["Opening balance", "1001.0"]]
PAGE = [["Statement", "", "", "Page 2 of 2"], HEADER]
AROUND = {
    "titles": [["Table 4.1"], ["Payments by day"], ["(in euros)"], *TABLE],
    "details": [*DETAILS, [], *TABLE],
    "details with no gap": [*DETAILS, *TABLE],
    "two blocks of details": [
        ["Statement"],
        [],
        *DETAILS,
        [],
        ["From:", "2026-03-01", "To:", "2026-03-31"],
        [],
        *TABLE,
    ],
    "a rule under the header": [HEADER, ["----"] * 4, *ROWS],
    "a gap under the header": [["Statement"], HEADER, [], *ROWS],
    "a closing balance": [*TABLE, ["Closing balance", "", "", "1909.7"]],
    "two balances": [*TABLE, [], ["Opening balance", "", "1.5", "1.5"], ["Closing balance", "", "2.5", "2.5"]],
    "a disclaimer": [*TABLE, [], ["This statement is for information only and is no advice."], ["Example Bank plc"]],
    "sources": [*TABLE, ["Source: Ledger"], ["1) Provisional"]],
    "a count": [*TABLE, [], ["(3 rows affected)"]],
    "details below": [*TABLE, [], ["Printed:", "2026-04-01"], ["By:", "Ada"]],
    "numbered notes": [*TABLE, [], ["Notes"], ["1", "Amounts are rounded."], ["2", "Provisional."]],
    "a summary above": [
        ["Description", "", "Sum"],
        ["Beginning balance", "", "1001.5"],
        ["Total debits", "", "-7.2"],
        [],
        *TABLE,
    ],
    "a repeated header": [*TABLE[:3], HEADER, ROWS[2]],
    "pages": [["Statement", "", "", "Page 1 of 2"], *TABLE[:3], [], *PAGE, ROWS[2], [], ["*** End of report ***"]],
    "page numbers below": [["Bank"], [], *TABLE[:3], ["Page 1"], [], ["Bank"], [], HEADER, ROWS[2], ["Page 2"]],
}


@pytest.mark.parametrize("kind", AROUND)
def test_a_table_is_found_among_other_rows(save, kind):
    path = save(*AROUND[kind])
    assert (read(path), warnings_of(path)) == ((HEADER, ROWS), [])


@pytest.mark.parametrize(
    "rows",
    [
        [["name", "town", "n"], ["Ann", "Oslo", "1"], ["Bob", "Rome", "2"], ["Cy", "", ""]],
        [["name", "town"], ["Ann", "Oslo"], ["Bob", ""], ["Cy", "Bern"], ["Di", ""]],
        [["Country", "2025", "2026"], ["Aland", "1.5", "1.6"], ["Bland", "2.5", "2.6"]],
        [["Shop", "2026-01-01", "2026-02-01"], ["Bath", "1", "2"], ["York", "3", "4"]],
        [["id", "note", "n"], ["1", "Balance sheet", "4"], ["2", "Note: see above", "5"], ["3", "Source code", ""]],
        [["Account", "Debit", "Credit"], ["Cash", "5", ""], ["Sales", "", "5"], ["Rent", "2", ""], ["Bank", "", "2"]],
        [["Size", "25%", "50%"], ["S", "1.5", "2.5"], ["M", "3.5", "4.5"]],
        [["Shop", "Q1 26", "site"], ["Bath", "up", "https://a.example"], ["York", "down", "https://b.example"]],
        [["a", "b", "c"], ["1", "2", "3"], ["x", "5", "6"], ["y", "5", "6"], ["7", "8", "9"], ["z", "8", "9"]],
        [["#", "name"], ["1", "Ann"], ["2", "Bob"]],
        [["Name:", "Town:", "Age:"], ["Ann", "Oslo", "31"], ["Bob", "Rome", "42"]],
        [["tag", "n"], ["#red", "1"], ["#blue", "2"], ["Re:", "3"]],
    ],
)
def test_a_plain_table_keeps_all_its_rows(save, rows):
    path = save(*rows)
    assert (read(path), warnings_of(path)) == ((rows[0], [[c or None for c in row] for row in rows[1:]]), [])


@pytest.mark.parametrize("rows", [ROWS, ROWS[:1], [["Statement"], [], *ROWS]])
def test_a_first_row_of_values_is_no_header(save, rows):
    assert read(save(*rows)) == (NUMBERED, [row for row in rows if len(row) == 4])


@pytest.mark.parametrize("rows", [["ann@a.example", "bo@b.example"], ["AB-1001", "AB-1002"], ["Mar 14", "Mar 15"]])
def test_a_first_row_with_a_code_like_those_below_is_asked_about(save, rows):
    rows = [[code, name] for code, name in zip(rows, ["Bolt", "Nut"], strict=True)]
    assert clicked(save(*rows), "It is data") == (NUMBERED[:2], rows)


PEOPLE = [["Name", "Town", "Team"], ["Ann", "Oslo", "Red"], ["Bo", "Rome", "Blue"], ["Cy", "Bern", "Red"], ["Di", "Graz", "Red"]]  # fmt: skip
COSTS = [["Item", "Cost"], ["Tea", "1.5"], ["Milk", "2.25"], ["Jam", "4.5"]]


@pytest.mark.parametrize(
    ("above", "table", "below"),
    [
        ([], PEOPLE, [[], ["Notes"], ["1", "Teams are those of March."], ["2", "Provisional."]]),
        ([], PEOPLE, [[], ["Generated on", "2026-04-01"]]),
        ([], COSTS, [[], ["Generated on", "2026-04-01"]]),
        ([["Data source", "Price survey"], [], ["Last updated", "2026-01-28"], []], COSTS, []),
    ],
)
def test_notes_are_found_around_a_table_of_text_or_of_two_columns(save, above, table, below):
    path = save(*above, *table, *below)
    assert (read(path), warnings_of(path)) == ((table[0], table[1:]), [])


@pytest.mark.parametrize(
    "rows",
    [
        [["Account name", "Everyday"], ["Number", "12345678"], ["Currency", "GBP"], *PEOPLE],
        [*PEOPLE, ["Records: 4"]],
        [["```csv"], *PEOPLE, ["```"]],
    ],
)
def test_a_doubtful_note_by_a_table_of_text_is_at_most_one_click_away(save, rows):
    path = save(*rows)
    found = []
    for settings in [{}, *(with_answer({}, choice) for choice in offered(path))]:
        with suppress(errors.FileError):
            found.append(read(path, **settings))
    assert (PEOPLE[0], PEOPLE[1:]) in found


def test_the_header_of_a_table_of_text_may_be_data_too(save):
    path = save(*PEOPLE, *PEOPLE)
    assert read(path)[1] == [*PEOPLE[1:], *PEOPLE]
    assert clicked(path, "Leave out repeats of the header")[1] == PEOPLE[1:] * 2


@pytest.mark.parametrize("numbers", ["(1) (2) (3) (4)", "1 2 3 4"])
def test_the_numbers_of_the_columns_are_no_data(save, numbers):
    assert clicked(save(HEADER, numbers.split(), *ROWS), "Leave it out") == (HEADER, ROWS)


def test_rows_to_leave_out_that_are_not_found_stop_the_read(save):
    rule = {"layout": {"leave_out": ["Subtotal"]}}
    renamed = save(*TABLE[:3], ["Carried", "", "911.9", ""], ROWS[2])
    with pytest.raises(errors.FileError, match='to leave out that starts with "Subtotal"'):
        read(renamed, **rule)
    assert as_texts(answered(lite, renamed, 'Leave out rows that start with "Carried"', **rule)) == (HEADER, ROWS)
    optional = with_answer(rule, offered(save(*TABLE), **rule)[0])
    subtotalled = save(*TABLE[:3], ["Subtotal", "", "911.9", ""], ROWS[2])
    assert read(save(*TABLE), **optional) == read(subtotalled, **optional) == (HEADER, ROWS)


def test_without_a_header_every_row_is_data_as_in_polars(file):
    path = file("Title,,\nx,5,a\ny,6,b\nSource: our own books and those of the bank,,\n")
    assert lite.read(path, has_header=False).rows() == polars.read_csv(path, has_header=False).rows()


def test_polars_argument_makes_any_first_row_the_header(file):
    assert lite.read_csv(file("0.5,9.5\n1.5,2.5\n"), has_header=True).columns == ["0.5", "9.5"]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([["", "Jan", "", "Feb", ""], ["Shop", "In", "Out", "In", "Out"]], "Shop|Jan In|Jan Out|Feb In|Feb Out"),
        ([["Shop", "2025", "", "2026", ""], ["", "In", "Out", "In", "Out"]], "Shop|2025 In|2025 Out|2026 In|2026 Out"),
        ([["", "Men", "Men", "All", "All"], ["Shop", "2025", "2026", "2025", "2026"]], "Shop|Men 2025|Men 2026|All 2025|All 2026"),
        ([["", "Sales", "", "Costs", ""], ["Shop", "Gross", "Net", "Staff", "Rent"]], "Shop|Sales Gross|Sales Net|Costs Staff|Costs Rent"),
        ([["", "Staff", "", "", ""], ["", "UK", "", "EU", ""], ["Shop", "a", "b", "c", "d"]], "Shop|Staff UK a|Staff UK b|Staff EU c|Staff EU d"),
        ([["Shop", "Sales", "", "", ""], ["", "a", "b", "c", "d"]], "Shop|Sales a|Sales b|Sales c|Sales d"),
        ([["", "UK", "", "EU", ""], ["", "A", "", "B", ""], ["Shop", "n", "£", "n", "£"]], "Shop|UK A n|UK A £|EU B n|EU B £"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("titles", [[], [["Table 7"], ["Shops by month"], ["Thousands"]]])
def test_the_rows_of_a_header_are_joined(save, titles, header, names):
    rows = [["Bath", "1", "2", "3", "4"], ["York", "5", "6", "7", "8"]]
    path = save(*titles, *header, *rows, [], ["Source: Office of Shops"])
    assert (read(path), warnings_of(path)) == ((names.split("|"), rows), [])


def test_a_lone_heading_over_the_numbers_is_joined_if_merged_and_else_offered(save):
    path = save(["", "People"], ["Shop", "Men", "Women"], ["Bath", "1", "2"])
    expected = (["Shop", "People Men", "People Women"], [["Bath", "1", "2"]])
    assert clicked(path, 'Add "People" to the header') == expected
    if path.suffix == ".xlsx":
        (workbook := openpyxl.load_workbook(path)).active.merge_cells("B1:C1")
        workbook.save(merged := path.with_stem("merged"))
        assert read(merged) == expected


@pytest.mark.parametrize("count", [2, 9000])
def test_files_that_were_joined_may_each_have_a_byte_order_mark(api, file, count):
    path = file(('\ufeff"name","n"\n' + "Ann Lee,1\n" * count) * 2)
    assert api.read(path).select("name").unique().rows() == [("Ann Lee",)]


def test_a_row_with_only_its_first_value_may_be_filled(file):
    assert clicked(file("id,name\n1,Al\n2\n3,Cy\n"), "Fill short rows with empty cells")[1][1] == ["2", None]


def test_units_under_the_header_are_asked_about_before_the_types(save):
    path = save(HEADER, ["", "", "EUR", "EUR"], *ROWS)
    (question,) = warnings_of(path)
    assert "under the header" in question.text
    assert clicked(path, "Add it to the names") == (["Date", "Text", "Amount EUR", "Balance EUR"], ROWS)
    assert len(clicked(path, "Keep it as data")[1]) == 4
    rule = saved_by(path, "Leave it out")
    assert read(path, **rule) == read(save(*TABLE), **rule) == (HEADER, ROWS)


@pytest.mark.parametrize(
    "labels", [[["Report", "Sales"], ["Region", "North"]], [["Account", "12345678"], ["Name", "J Smith"]]]
)
def test_labels_above_a_table_of_two_columns_are_one_click_away(save, labels):
    header, rows = ["Date", "Units"], [[f"2026-01-0{day}", str(day * day)] for day in range(1, 6)]
    for names, body in [(header, rows), (["Item", "Units"], [["ABCDE"[at], row[1]] for at, row in enumerate(rows)])]:
        assert clicked(save(*labels, names, *body), "The header is row 3") == (names, body)


def test_a_row_of_units_may_have_placeholders(save):
    assert clicked(save(HEADER, ["", "", "$", "-"], *ROWS), "Leave it out") == (HEADER, ROWS)


def test_a_balance_among_the_rows_is_asked_about(save):
    path = save(HEADER, ["Opening balance", "", "", "1001.0"], *ROWS)
    assert read(path, **saved_by(path, "Leave out rows")) == (HEADER, ROWS)
    path = save(*TABLE, ["2026-03-31", "Closing balance", "", "1909.7"])
    rule = saved_by(path, "End the table")
    assert read(path, **rule) == (HEADER, ROWS)
    assert read(save(*TABLE, *ROWS, ["2026-04-30", "Closing balance", "", "5"]), **rule) == (HEADER, ROWS * 2)
    with pytest.raises(errors.FileError, match='no row that starts with "Closing balance"'):
        read(save(*TABLE), **rule)


@pytest.mark.parametrize("repeats", [1, 150])
def test_one_of_several_tables_is_found_again_by_its_title(save, repeats):
    north, south = [["North"], HEADER, *ROWS[:2] * repeats], [["South"], HEADER, *ROWS[2:] * repeats]
    path = save(*north, [], *south)
    rule = with_answer({}, offered(path)[1])
    assert read(path, **rule) == read(save(["March"], [], *south, [], *north), **rule) == (HEADER, south[2:])
    stacked = [[*row, table[0][0]] for table in (north, south) for row in table[2:]]
    assert clicked(path, "Stack them") == ([*HEADER, "Table"], stacked)
    with pytest.raises(errors.FileError, match='no table with the title "South"'):
        read(save(*north), **rule)


@pytest.mark.parametrize("save", ["xlsx"], indirect=True)
def test_each_answer_reads_one_of_the_tables_that_lie_side_by_side(save):
    path = save(["sku", "qty", "", "town", "zone"], ["A", "1", "", "Oslo", "9"], ["B", "2"])
    assert clicked(path, "Read A1:B3") == (["sku", "qty"], [["A", "1"], ["B", "2"]])
    assert clicked(path, "Read D1:E2") == (["town", "zone"], [["Oslo", "9"]])


def test_stacked_tables_are_told_apart_by_their_corner_cells(save):
    path = save(["Bath", "2025", "2026"], ["Sales", "1", "2"], [], ["York", "2025", "2026"], ["Sales", "3", "4"])
    expected = [["Sales", "1", "2", "Bath"], ["Sales", "3", "4", "York"]]
    assert clicked(path, "Stack them") == (["Column 1", "2025", "2026", "Table"], expected)


def test_the_layout_holds_for_the_middle_of_a_long_file(save):
    many = ROWS * 700
    assert read(save(HEADER, *many, *PAGE[1:], *many, [], ["Source: Ledger"])) == (HEADER, many * 2)
    path = save(HEADER, *many, [], ["Fund", "Units"], *[["Alpha", "3"]] * 900)
    assert read(path, **with_answer({}, offered(path)[1])) == (["Fund", "Units"], [["Alpha", "3"]] * 900)


@pytest.mark.parametrize("column", ["name", "n"])
def test_a_table_of_the_same_width_far_from_both_ends_is_found(api, file, column):
    def lines(*middle):
        return "".join(["name,n\n", "Ann,1\n" * 15_000, *middle, "Alpha,3\n" * 15_000])

    path = file(lines("\nFund,Units\n"))
    with pytest.raises(errors.FileError, match="two tables: line 15003"):
        api.read(path).select(column).collect()
    assert answered(api, path, "Read the second table").select(api.col("Units").sum()).item() == 45_000
    assert api.read(file(lines("Bo,n/a\n", "\n"), "one.csv")).select(column).collect().height == 30_001


def test_labels_above_two_columns_of_text_are_asked_about(save):
    labels = [["Report", "Staff list"], ["Department", "Sales"]]
    header, people = ["name", "city"], [["Ann", "Leeds"], ["Bob", "York"], ["Cy", "Hull"]]
    path = save(*labels, [], header, *people)
    assert clicked(path, "The header is row 4") == (header, people)
    assert clicked(path, "Keep it as data") == (labels[0], [labels[1], header, *people])
    assert offered(save(header, people[0], [], *people, [], *people)) == []


def test_a_title_just_above_two_columns_of_text_is_asked_about(file):
    table = "name,city\nAnn,Leeds\nBob,York\n"
    expected = ["name", "city"], [["Ann", "Leeds"], ["Bob", "York"]]
    assert clicked(file(f"Staff,\n{table}"), "The header is row 2") == expected
    assert read(file(f"```csv\n{table}```\n")) == expected
    assert offered(file(table.removeprefix("name"))) == []


def test_short_rows_are_filled_in_one_click_and_never_rejected(file):
    path = file("id,name,n,note\n1,Al,5\n2,Bo,6,late\n3,Cy\n")
    (fill,) = offered(path)
    assert read(path, **with_answer({}, fill))[1] == [
        ["1", "Al", "5", None],
        ["2", "Bo", "6", "late"],
        ["3", "Cy", None, None],
    ]


@pytest.mark.parametrize("cut", ["2026-03-18,Bus fa", "2026-03-1", "2026-03-18,Bus,-2"])
def test_a_truncated_last_row_is_no_footer(file, cut):
    with pytest.raises(errors.FileError, match="line 5: the row is too short"):
        lite.read(file("".join(",".join(row) + "\n" for row in TABLE) + cut)).collect()


@pytest.mark.parametrize("kind", AROUND)
def test_every_answer_gives_rows(save, kind):
    path = save(*AROUND[kind])
    for choice in offered(path):
        assert len(read(path, **with_answer({}, choice))[1]) >= len(ROWS), choice.label


CELLS = [
    st.sampled_from(each) for each in (["Ann", "Bo Ek", "x"], ["1", "20", "-3", ""], ["2026-03-14", "2026-04-01", ""])
]


@given(st.lists(st.tuples(*CELLS), min_size=1, max_size=12))
def test_no_row_of_a_clean_table_is_lost(file, rows):
    text = "".join(",".join(row) + "\n" for row in [("name", "n", "day"), *rows])
    assert read(file(text)) == (["name", "n", "day"], [[cell or None for cell in row] for row in rows])


def test_reports_made_by_people_load_in_one_step(api, shared):
    def one(task, **settings):
        return api.read(next((shared / "prep" / task / "inputs").iterdir()), **settings).collect()

    assert one("2021-41").shape == (106, 10)
    assert one("2021-48", layout={"tables": "stack"}).rows()[-1] == ("Staff Cost (m)", 0.4, 0.45, "York")
    upper = one("2022-21", table_number=1)
    assert (upper.height, upper.columns[2:4]) == (11, ["Breakdown", "2021-07-01"])
    assert one("2022-45").columns[:4] == ["Store", "Jan Sales", "Jan Profit", "Feb Sales"]
