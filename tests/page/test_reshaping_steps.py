"""Splits a column, answers the question about its dates, and writes a file for each group, all by clicks."""

import io
import zipfile

from playwright.sync_api import expect


def test_from_a_packed_column_to_a_file_for_each_shop(designer, file):
    lines = [f"{number},shop {number} - 0{number}/02/2026" for number in range(1, 8)]
    designer.drop(file("\n".join(["id,Shop - Day", *lines])))
    designer.shows(7)
    designer.add("Split column")
    designer.field("Column").select_option("Shop - Day")
    designer.field("Delimiter").fill(" - ")
    designer.page.get_by_role("button", name="Day first").first.click()
    expect(designer.preview.locator("tbody tr").first.locator("td")).to_have_text(["1", "shop 1", "2026-02-01"])
    assert designer.barriers() == []

    designer.add("Write data")
    designer.field("Date format").fill("%d.%m.%Y")
    designer.field("Shop", "Write separately for each").check()
    name, content = designer.download("Run")
    expect(designer.report).to_contain_text("Wrote 7 rows to 7 files")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert (name, len(archive.namelist())) == ("outputs.zip", 7)
        assert archive.read("output_shop 2.csv") == b"id,Shop,Day\n2,shop 2,02.02.2026\n"
    assert designer.download("All 7 files, as a zip")[0] == "outputs.zip"
