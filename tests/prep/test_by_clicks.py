"""Public data-preparation tasks, done in the page by clicking and typing alone."""

import csv
import io

import pytest

from tests.prep.expected import assert_as_expected
from tests.support.analyst import Analyst


@pytest.fixture
def task(designer, shared):
    """Drops a task's file on the page. Returns the analyst, and a check of the table in view against an expected file."""

    def start(week):
        def check(name="*"):
            text = designer.download("Export", "Download CSV")[1].decode("utf-8-sig")
            (expected,) = (shared / "prep" / week / "expected").glob(name)
            assert_as_expected(list(csv.DictReader(io.StringIO(text))), expected)

        (path,) = (shared / "prep" / week / "inputs").iterdir()
        designer.drop(path)
        return Analyst(designer), check

    return start


def test_bike_sales_are_split_and_their_misspellings_merged(designer, task):
    user, check = task("2021-01")
    with user.action("Order ID", "Filter…") as panel:
        panel.get_by_label("Test").select_option(label="is more than")
        panel.get_by_label("Value", exact=True).fill("10")
    user.do("Store - Bike", "Split", "By a delimiter…")
    with user.action("Bike", "Values…"):
        designer.click("Group similar…")
        designer.click("Merge 5 values")
    for part, name in (("Quarter", "Quarter"), ("Day of the month", "Day of Month")):
        with user.action("Date", "Date parts", part):
            designer.page.keyboard.type(name)
    user.has_steps("Read data", "Filter", "Split column", "Replace values", "Date parts")
    check()


def test_five_sheets_are_stacked_unpivoted_and_summed_in_two_ways(designer, task):
    user, check = task("2021-03")
    designer.drawer.get_by_label("All sheets, and any added later").check()
    designer.shows(60)
    user.rename("Sheet", "Store")
    with user.action(["Store", "Date"], "Unpivot", "The other columns…") as panel:
        panel.get_by_label("The headings", exact=True).select_option("split")
        for name in ("Customer Type", "Product"):
            designer.click("Add name", panel)
            designer.page.keyboard.insert_text(name)
    with user.action("Date", "Date parts", "Quarter"):
        designer.page.keyboard.type("Quarter")

    for keys in (["Product", "Quarter"], ["Store", "Customer Type", "Product"]):
        user.select_step("Date parts")
        with user.action(keys, "Group by…") as panel:
            panel.get_by_label("Function").select_option(label="Sum")
            panel.get_by_label("Column", exact=True).select_option("value")
            panel.get_by_label("Name", exact=True).fill("Products Sold")
        if len(keys) == 3:
            designer.click("Make it a branch")
        check(f"{keys[0]}*")
    user.select_step("Product, Quarter")
    check("Product*")


def test_a_fundraiser_gets_its_missing_days(designer, task):
    user, check = task("2021-42")
    with user.action("Date", "Fill in missing rows…") as panel:
        panel.get_by_label("In a new row, other columns get").select_option(label="The value before")
    user.add("row number", "Record ID")
    designer.field("Column name").fill("Days into fund raising")
    designer.field("Start at").fill("0")
    user.formula("Total Raised to date", "Value raised per day", "[Total Raised to date] / [Days into fund raising]")
    user.do("Date", "Date parts", "Name of the weekday")
    user.do("Date", "Remove column")
    user.rename("Date_weekday_name", "Date")
    with user.action("Value raised per day", "Across rows", "Average of its group…") as panel:
        panel.get_by_label("Name", exact=True).fill("Avg raised per weekday")
        panel.get_by_role("checkbox", name="Date", exact=True).check()
    check()


def test_a_two_row_header_becomes_a_row_for_each_month(designer, task):
    user, check = task("2022-45")
    with user.action("Store", "Unpivot", "The other columns…") as panel:
        panel.get_by_label("The headings", exact=True).select_option("label_first")
        panel.get_by_label("Column for the names").fill("Month")
    with user.action("Month", "Column from examples…") as panel:
        panel.get_by_label("Name of the new column").fill("Date")
        panel.locator("tbody input").first.fill("1 Jan 2022")
    user.do("Date", "Change type", "Date")
    check()


def test_polls_are_unpivoted_and_ranked(designer, task):
    user, check = task("2020-09")
    with user.action(user.cell("RCP Average"), 'Exclude "RCP Average"'):
        pass
    with user.action(["Poll", "Date", "Sample"], "Unpivot", "The other columns…") as panel:
        panel.get_by_label("Column for the names").fill("Candidate")
        panel.get_by_label("Column for the values").fill("Poll Results")
    with user.action("Poll Results", "Values…") as panel:
        designer.click("Exclude", panel)
        panel.get_by_label("Search the values").fill("-")
        panel.get_by_label('"--"', exact=True).check()
    user.do("Poll Results", "Change type", "Detect from the text…")
    with user.action("Poll Results", "Across rows", "Rank…") as panel:
        panel.get_by_label("Ties").select_option(label="Ties get the highest")
        panel.get_by_label("Name", exact=True).fill("Rank")
        for name in ("Poll", "Date", "Sample"):
            panel.get_by_role("checkbox", name=name, exact=True).check()
    for number, (function, name) in enumerate([("max", "Best"), ("nth", "Second")], 2):
        designer.click("Add function", designer.drawer)
        designer.field("Function", f"function {number}").select_option(function)
        designer.field("Column", f"function {number}").select_option("Poll Results")
        designer.field("Name", f"function {number}").fill(name)
    designer.click("Add column", designer.drawer)
    designer.field("Column", "column 1").select_option("Poll Results")
    designer.field("Order", "column 1").select_option("desc")
    user.formula("Best", "Spread from 1st to 2nd Place", "[Best] - [Second]")
    user.formula("Sample", "Sample Type", 'ifs(ends_with([Sample], "RV"), "Registered Voter", true, "Likely Voter")')
    with user.action("Date", "Extract", "Text after a delimiter…") as panel:
        panel.get_by_label("New column").fill("End")
    user.formula(
        "End", "End Date", 'to_date([End] + ifs(starts_with([End], "12/"), "/2019", true, "/2020"), "%m/%d/%Y")'
    )
    check()


def test_a_centred_week_is_summed_for_each_destination_and_for_all(designer, task):
    user, check = task("2021-26")
    user.formula("Destination", "Destination", '"All"')
    user.add("append", "Union")
    designer.field("input_2").select_option(index=1)
    designer.shows(540)
    with user.action("Revenue", "Across rows", "Moving average…") as panel:
        designer.click("Add function", panel)
        for number, (function, name) in enumerate([("rolling_mean", "Avg"), ("rolling_sum", "Total")], 1):
            item = panel.get_by_role("group", name=f"function {number}")
            choices = {"Function": function, "Column": "Revenue", "The window": "centre", "Counted in": "day"}
            for label, choice in (choices | {"Of the column": "Date"}).items():
                item.get_by_label(label, exact=True).select_option(choice)
            item.get_by_label("On each side").fill("3")
            item.get_by_label("Name", exact=True).fill(f"Rolling Week {name}")
        panel.get_by_role("checkbox", name="Destination", exact=True).check()
    user.do(["Destination", "Date"], "Remove rows", "Duplicates in these columns")
    user.has_steps("Read data", "Formula", "Union", "Window functions", "Unique")
    check()
