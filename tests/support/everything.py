"""What must work on its first use, wherever the engine's files come from."""

import json
from typing import get_args

from playwright.sync_api import expect

from lite.formats.options import ReadFormat
from tests.support.oracles import columns
from tests.support.remote import evaluate
from tools.site.typescript import GENERATED

_TABLE = {"n": [1, 2], "word": ["é", "b"]}
_BY_HAND = {
    "xml": "<rows><row><n>1</n><word>é</word></row><row><n>2</n><word>b</word></row></rows>",
    "html": "<table><tr><th>n<th>word<tr><td>1<td>é<tr><td>2<td>b</table>",
    "yaml": "- {n: 1, word: é}\n- {n: 2, word: b}\n",
}
_MONTH_IN = """pl.from_dict({"at": ["2026-03-31T23:30:00Z"]}).select(
    pl.col("at").str.to_datetime(time_zone="UTC").dt.convert_time_zone(zone).dt.month()).item()"""


def use_every_format_and_a_time_zone(api, folder):
    for kind in get_args(ReadFormat):
        path = folder / f"table-{kind}{'.xlsx' * (kind == 'excel')}"
        is_plain = kind in ("lines", "bytes")
        if kind in _BY_HAND:
            path.write_text(_BY_HAND[kind], "utf-8")
        else:
            written = {"lines": {"line": ["é"]}, "bytes": {"content": [b"\xff"]}}.get(kind, _TABLE)
            api.from_dict(written).write(path, format=kind, **({"compression": "snappy"} if kind == "avro" else {}))
        read = columns(api.read(path, format=kind))
        assert (next(iter(written.values())) in read.values()) if is_plain else read == _TABLE, kind
    assert [evaluate(api, _MONTH_IN, zone=zone) for zone in ("UTC", "Europe/Amsterdam")] == [3, 4]
    for module in json.loads((GENERATED / "assets.json").read_text())["wheels"].keys() - {"_yaml", "python_stdlib"}:
        assert evaluate(api, "__import__(module).__name__", module=module) == module


def use_every_lazy_part_of_the_page(app):
    """The examples, the charts, the layout, the editor, the catalog's screen, the guide and the licences."""
    app.choose("Flow menu", "New flow")
    app.page.get_by_role("region", name="Examples").get_by_role("button").first.click()
    expect(app.page.get_by_role("figure").first.locator("svg[role=img]")).to_be_visible()
    app.page.keyboard.press("Escape")
    placed = app.flow_file()
    app.page.keyboard.press("Control+Shift+L")
    expect(app.page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()
    assert app.flow_file() != placed
    app.choose("Flow menu", "Licences")
    assert "MIT License" in (text := app.dialog.get_by_role("textbox").input_value()) and "workbox-core" in text
    app.click("Close", app.dialog)
    app.click("Help")
    app.dialog.get_by_role("link", name="A tour").click()
    expect(app.dialog.get_by_role("heading", name="Start with a file")).to_be_visible()
    app.dialog.evaluate(
        "dialog => Promise.all([...dialog.querySelectorAll('img')].slice(0, 1).map((each) => each.decode()))"
    )
    app.click("Close", app.dialog)
    app.click("Catalog")
    expect(app.page.get_by_role("main")).to_contain_text("SQL editor")
    app.click("Flow")
    app.choose("Flow menu", "New flow")
    app.add("Polars code")
    app.field("Code").fill("output_df = pl.DataFrame({'n': [7]})")
    assert app.shows(1) == [["7"]]
