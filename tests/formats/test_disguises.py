"""Web pages, and the markup and text that are exported under the name .xls."""

import datetime
import html
import random
import re

import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from lite.formats.codecs.excel import web_page
from tests.support.oracles import columns, notices

TABLE = "<table><tr><th>code<th>town<th>qty<tr><td>007<td>Malmö<td>3<tr><td>042<td>A &amp; B<td>4</table>"
ROWS = {"code": ["007", "042"], "town": ["Malmö", "A & B"], "qty": [3, 4]}
TEXT = "code\ttown\tqty\r\n007\tMalmö\t3\r\n042\tA & B\t4\r\n"
ARCHIVE = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="x"\n\n--x\n'
    'Content-Type: text/html; charset="windows-1252"\nContent-Transfer-Encoding: quoted-printable\n\n'
    f"<html>{TABLE.replace('ö', '=F6')}</html>\n--x--\n"
)
EXPORTS = [
    TABLE.encode(),
    f"<style>.text {{ mso-number-format:\\@ }}</style><div>{TABLE}</div>".encode("utf-8-sig"),
    f'<!-- made --><HTML><meta content="text/html; charset=ISO-8859-1">{TABLE}</HTML>'.encode("latin-1"),
    f'<?xml version="1.0"?><!DOCTYPE html><meta charset="macintosh">{TABLE}'.encode("mac-roman"),
    f'<html><meta charset="windows-1252">{TABLE}'.encode(),
    f"<html>{TABLE}".encode("utf-16"),
    ARCHIVE.encode(),
    TEXT.encode(),
    TEXT.encode("utf-16"),
]


def test_an_xls_file_is_read_as_what_it_is(api, file):
    for number, content in enumerate(EXPORTS):
        frame = api.read(path := file(content, f"{number}.xls"))
        assert (columns(frame), "is named .xls, but is" in notices(frame)) == (ROWS, True), content
        assert columns(api.read(path, format="excel")) == ROWS


def test_a_page_gives_its_largest_table_or_all(api, file):
    more = TABLE.replace("<table>", "<table><caption>Page 2</caption>").replace("<tr><td>042<td>A &amp; B<td>4", "")
    page = f"<html><table><tr><td><a href=x>Home</a><td><script>'<td>'</script>{TABLE}</table>{more}</html>"
    frame = api.read(path := file(page, "page.html"))
    assert columns(frame) == ROWS
    assert 'largest table, "Table 2", and not "Table 1", "Page 2"' in notices(frame)
    assert columns(api.read(path, sheet=["Table 2", "Page 2"]))["Sheet"] == ["Table 2", "Table 2", "Page 2"]


def test_cells_are_placed_and_typed_as_the_page_shows_them(api, file):
    page = """<table><thead><tr><th>area<th>day<th>net<th>note</thead><tfoot><tr><td>West<td>2026-03-17<td>4,5<td>&nbsp;</tfoot>
      <tbody><tr><td rowspan=2>North<td>2026-03-14<td><span style="display: none">0001</span>1.200,50<td>two
        words<br>below<tr><td><b>2026</b>-03-15<td colspan="2">2,5
      <tr style="display:none"><td>Old<td>2026-03-16<td>9,5<td>x</tbody></table>"""
    assert columns(api.read(file(page, "page.htm"), fill_merged=True, hidden_rows="skip")) == {
        "area": ["North", "North", "West"],
        "day": [datetime.date(2026, 3, day) for day in (14, 15, 17)],
        "net": [1200.5, 2.5, 4.5],
        "note": ["two words\nbelow", "2,5", None],
    }


@settings(max_examples=20)
@given(st.lists(st.text("aé<>&\"'/;#", min_size=1, max_size=6), min_size=1, max_size=5))
def test_a_cells_text_stays_text(file, texts):
    rows = "".join(f"<tr><td>{index}</td><td>x{html.escape(text)}</td></tr>" for index, text in enumerate(texts))
    path = file(f"<table><tr><th>n</th><th>text</th></tr>{rows}</table>", "any.html")
    assert columns(lite.read(path))["text"] == [f"x{text}" for text in texts]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xls", "<html><h1>Please sign in</h1></html>", "web page with no table"),
        ("a.xls", "Your session has expired.\n", "is named as Excel, but is not"),
        ("a.html", TABLE.removesuffix("</table>"), "may be cut short"),
        ("a.csv", f"<html>{TABLE}</html>", "failed download"),
    ],
)
def test_a_file_without_a_whole_table_is_refused(file, name, content, cause):
    with pytest.raises(errors.FileError, match=cause):
        lite.read(file(content, name))


def test_plain_cells_are_read_as_the_general_parser_reads_them(monkeypatch):
    pieces = [
        *["<td>a</td>", "<TH class=x align='r'> b\n c&amp;d&nbsp;</TH>\n", '<td style="w:1" nowrap>1  2</td>'] * 4,
        *["<td colspan=2>e</td>", "<td rowspan='2'>f</td>", '<td style="display: none">g</td>', "<td hidden>h</td>"],
        *["<td></td>", "<td>i", "<td><b>j</b></td>", "<tr>", "<tr>", "</tr>", "<!-- <td>k</td> -->", "l", "<tbody>"],
        *["<script><td>m</td></script>", "<template><td>n</td></template>", "<table><tr><td>o</td></table>"],
    ]
    draw = random.Random(1)
    pages = [f"<table><tr><td>0</td>{''.join(draw.choices(pieces, k=30))}</table></html>" for _ in range(200)]
    quickly = [web_page.WebPage("page", page).sheets for page in pages]
    monkeypatch.setattr(web_page, "_PLAIN_CELL", re.compile("(?!)"))
    assert quickly == [web_page.WebPage("page", page).sheets for page in pages]


def test_a_page_among_data_files_is_left_out(file, tmp_path):
    file(TABLE, "index.html")
    assert columns(lite.read(tmp_path)) == ROWS
    file("n\n1\n", "a.csv")
    assert columns(lite.read(tmp_path)) == {"n": [1]}


XML_2003 = """<?xml version="1.0" encoding="windows-1252"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="zip"><NumberFormat ss:Format="00000"/></Style></Styles>
<Worksheet ss:Name="Old"><Table><Row><Cell><Data ss:Type="String">x</Data></Cell></Row></Table>
  <WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
<Worksheet ss:Name="Växjö"><Table><Column ss:StyleID="zip"/>
  <Row><Cell ss:MergeAcross="3"><Data ss:Type="String">Deliveries</Data></Cell></Row>
  <Row ss:Index="3">{}</Row>
  <Row><Cell><Data ss:Type="Number">420</Data></Cell><Cell><Data ss:Type="DateTime">2026-03-14T00:00:00.000</Data></Cell>
    <Cell><Data ss:Type="Boolean">1</Data></Cell><Cell><Data ss:Type="Number">1.5</Data><Comment><Data>Why?</Data></Comment></Cell></Row>
  <Row ss:Hidden="1"><Cell><Data ss:Type="Number">12345</Data></Cell><Cell ss:Index="4"><Data ss:Type="Number">2</Data></Cell></Row>
</Table></Worksheet></Workbook>"""


def test_excel_2003_xml_is_a_workbook(api, file):
    header = "".join(f'<Cell><Data ss:Type="String">{name}</Data></Cell>' for name in ("zip", "day", "paid", "kg"))
    for name in ("a.xls", "a.xml"):
        frame = api.read(file(XML_2003.format(header).encode("cp1252"), name))
        day = datetime.date(2026, 3, 14)
        assert columns(frame) == {"zip": ["00420", "12345"], "day": [day, None], "paid": [True, None], "kg": [1.5, 2]}
        assert all(text in notices(frame) for text in ('the sheet "Växjö"', "1 hidden row"))
