"""The value panel, the drawers that list values, and the profile's bars, by clicks."""

import base64
import zlib

from playwright.sync_api import expect

from tests.support.oracles import flow

BIKES = ["Road"] * 5 + ["Rood", "Rowd", "Gravel", "Gravel", "Gravle", " gravel", "a, b", "${x}", ""]


def write(file, bikes):
    return file(
        "n,bike\n" + "".join(f'{n},"{bike}"\n' if bike else f"{n},\n" for n, bike in enumerate(bikes)), "bikes.csv"
    )


def open_panel(designer):
    designer.choose("Steps for bike", "Values…")
    return designer.page.get_by_role("form", name="Values")


def bikes_shown(designer, height):
    return [row[1] for row in designer.shows(height)]


def test_misspellings_are_merged_in_one_step_that_tells_of_new_ones(designer, file):
    designer.drop(write(file, BIKES))
    designer.shows(14)
    panel = open_panel(designer)
    expect(panel.get_by_role("listitem").first).to_have_text("Road5")
    designer.click("Group similar…")
    expect(designer.dialog).to_contain_text("2 groups")
    designer.dialog.get_by_label('"Rowd"', exact=True).uncheck()
    assert designer.barriers() == []
    designer.click("Merge 3 values")
    expect(panel.get_by_label('New value for "Rood"', exact=True)).to_have_value("Road")
    assert designer.barriers() == []
    designer.click("Apply")

    panel = open_panel(designer)
    expect(panel).to_contain_text("6 values in 14 rows")
    designer.click("Replace", panel)
    for old, new in (('"Rowd"', "Road"), ('"Gravel"', "Trail"), ('"${x}"', "${y}"), ("null", "None")):
        panel.get_by_label(f"New value for {old}", exact=True).fill(new)
    designer.click("Apply")
    expect(designer.drawer).to_contain_text("List (7)")
    expect(designer.nodes).to_have_count(2)
    assert set(bikes_shown(designer, 14)) <= {"Road", "Trail", "a, b", "${y}", "None"}
    assert designer.barriers() == []
    designer.click("Undo")
    expect(designer.drawer).to_contain_text("List (3)")
    designer.click("Redo")

    assert "seen" not in designer.flow_file()["nodes"][1]["settings"]
    designer.choose("Flow menu", "Share by link…")
    link = designer.dialog.get_by_role("textbox").input_value()
    designer.page.keyboard.press("Escape")
    shared = zlib.decompress(base64.urlsafe_b64decode(link.partition("#flow=")[2] + "=="), wbits=-15)
    assert b"Rood" in shared and b"hashes" not in shared
    designer.drawer.get_by_text("More settings").click()
    designer.field("Share hashes of the values seen").check()
    saved = designer.flow_file()
    saved["nodes"][0] |= {"type": "sql", "settings": {"query": "from (values (1, 'Raod'), (2, 'a, b')) t(n, bike)"}}
    designer.load(saved)
    designer.node("2").click()
    designer.click('Replace "Raod" with "Road"')
    designer.shows_rows([["1", "Road"], ["2", "a, b"]])
    expect(designer.drawer).not_to_contain_text("new value,")


def test_values_are_ticked_in_the_panel_in_the_drawer_and_in_the_profile(designer, file):
    designer.drop(write(file, BIKES))
    designer.shows(14)
    panel = open_panel(designer)
    designer.click("Exclude", panel)
    panel.get_by_label("Search the values of bike").fill("ro")
    expect(panel).to_contain_text("3 of 9 values in 7 rows")
    panel.get_by_label("Tick the values found").click()
    designer.shows(7)
    designer.click("Apply")

    for value in ('"a, b"', '"${x}"', "null"):
        designer.drawer.get_by_label(value, exact=True).check()
    assert bikes_shown(designer, 4) == ["Gravel", "Gravel", "Gravle", " gravel"]
    designer.field("Test").select_option(label="is")
    designer.field("Value").fill("Gravels")
    designer.click('Use "Gravel"')
    designer.shows(2)
    designer.click("Pick from the column's values")
    designer.drawer.get_by_label('"Road"', exact=True).check()
    designer.shows(7)

    designer.node("1").click()
    for button, rows in (("Keep the 1 row with null", 1), ('Keep the 5 rows with "Road"', 5), ("with 3 up to 4", 1)):
        designer.click("Profile")
        designer.preview.get_by_role("button", name=button).click()
        designer.shows(rows)
        designer.click("Cancel")


def test_a_step_from_the_palette_takes_typed_values_and_a_lookup_table(designer):
    bikes = "1", "sql", {"query": "from (values ('r'), ('MTB'), ('x')) t(bike)"}
    names = "2", "sql", {"query": "from (values ('mtb', 'Mountain'), ('mtb', 'Mountain')) t(code, name)"}
    designer.load(flow(bikes, names))
    designer.node("1").click()
    designer.add("Replace values")
    designer.field("Column").select_option("bike")
    designer.field('New value for "r"').press_sequentially("Road")
    designer.shows_rows([["Road"], ["MTB"], ["x"]])
    designer.field("Use a lookup table").check()
    designer.field("lookup input").select_option(index=2)
    designer.field("Its column of values").select_option("code")
    designer.field("Its column of new values").select_option("name")
    designer.field("Ignore letter case and spaces").check()
    designer.shows_rows([["Road"], ["Mountain"], ["x"]])
    expect(designer.drawer).to_contain_text('Kept 1 value with no replacement, in 1 row: "x".')
