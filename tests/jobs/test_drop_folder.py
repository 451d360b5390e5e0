"""A folder that gets a file each month, kept in a running table."""

import datetime as dt
import gzip
import io
import shutil
import zipfile
from random import Random

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.delta import rows_at

COLUMNS = ["Order", "Day", "Sku", "Qty", "Price"]
REORDERED, RENAMED, ONLY_HEADER, CORRUPT = 7, 30, 12, 20


def orders(number):
    draw, first = Random(number), dt.date(2023 + number // 12, 1 + number % 12, 1)
    return [
        dict(zip(COLUMNS, values, strict=True))
        for at in range(0 if number == ONLY_HEADER else 20)
        for day in [first + dt.timedelta(draw.randrange(28))]
        for values in [(100 * number + at, day, f"{draw.randrange(900):05}", draw.randrange(1, 50), at + 0.25)]
    ]


def name_of(number):
    return f"sales {2023 + number // 12}-{1 + number % 12:02}{('.csv', '.xlsx', '.csv.gz')[number % 3]}"


def write_month(folder, number, rows):
    path, order = folder / name_of(number), COLUMNS[:: -1 if number == REORDERED else 1]
    header = ["Quantity" if name == "Qty" and number == RENAMED else name for name in order]
    cells = [header, *([row[name] for name in order] for row in rows)]
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in cells:
            workbook.active.append(row)
        workbook.save(path)
    else:
        text = "".join(",".join(map(str, row)) + "\n" for row in cells).encode()
        content = gzip.compress(text) if path.suffix == ".gz" else text
        path.write_bytes(content[:-40] if number == CORRUPT else content)
    return [row | {"_source_name": path.name} for row in rows if number != CORRUPT]


def add_folder(app, folder):
    with app.page.expect_file_chooser() as chooser:
        app.click("Add folder")
    chooser.value.set_files(folder)


@pytest.mark.timeout(300)
def test_a_folder_is_loaded_twice_and_a_bad_load_is_undone(designer, tmp_path):
    app, folder = designer, tmp_path / "inbox"
    folder.mkdir()
    good = [row for number in range(39) for row in write_month(folder, number, orders(number))]
    shutil.copy(folder / name_of(38), folder / name_of(41))

    app.drop(folder)
    expect(app.drawer).to_contain_text(f"{name_of(CORRUPT)} is damaged")
    app.click("Skip such files", app.drawer)
    app.shows(len(good) + 20)
    expect(app.drawer).to_contain_text(f'no rows in "{name_of(ONLY_HEADER)}"')
    expect(app.drawer).to_contain_text(f'"{name_of(REORDERED)}" are in another order')
    app.click("files", app.preview)
    app.shows(40)
    for reason, number in [('lacks "Qty"; adds "Quantity"', RENAMED), ("is a copy", 41)]:
        app.preview.get_by_label("Search the rows").fill(reason)
        expect(app.preview.locator("tbody tr td:first-of-type")).to_have_text([name_of(number)])
    app.click("result", app.preview)
    app.click('"Quantity" is "Qty"', app.drawer)
    app.click("Add the file's name", app.drawer)
    expect(app.drawer).to_contain_text(f"{name_of(41)} (as {name_of(38)})")

    app.add("Unique")
    app.field("Order", "Compare").check()
    app.shows(len(good))
    app.add("Write to Catalog")
    app.field("Table").fill("sales")
    app.field("Mode").select_option("upsert")
    app.field("Order", "Keys").check()
    app.run(f"Added {len(good)} rows")
    stored = app.stored_catalog()
    app.run("Nothing changed in sales, which stays at version 0")
    assert app.stored_catalog() == stored

    # One month is sent again with its prices in cents, and a new one has them so too.
    in_cents = {number: [row | {"Price": row["Price"] * 100} for row in orders(number)] for number in (36, 39)}
    bad = [row for number, rows in in_cents.items() for row in write_month(folder, number, rows)]
    add_folder(app, folder)
    app.run("Added 20 rows and updated 20 rows in sales, version 1")

    app.catalog.get_by_role("button", name="sales").click()
    app.click("History")
    versions = app.page.get_by_role("list", name="Versions").get_by_role("button")
    versions.filter(has_text="Version 0").click()
    app.click("Restore")
    app.click("Restore", app.dialog)
    expect(versions.first).to_contain_text("Back to version 0")
    _, content = app.download("Table menu", "Export with its history (Delta zip)")
    zipfile.ZipFile(io.BytesIO(content)).extractall(table := tmp_path / "table")
    spoiled = {row["Order"]: row for row in good + bad}.values()
    assert [rows_at(table, version) for version in range(3)] == [sorted(x, key=str) for x in (good, spoiled, good)]
