import datetime as dt
from decimal import Decimal

import pytest

from lite import errors
from tests.support.oracles import columns, notices, table
from tests.support.remote import evaluate

ORDERS = '<order id="007"><who>Åse</who><n>1</n></order><order id="008"><who>B &amp; b</who><n/></order>'


@pytest.mark.parametrize(
    "content",
    [
        f"<orders>{ORDERS}</orders>",
        f'\n<?xml version="1.0"?><!-- note --><orders xmlns="urn:x">\r\n{ORDERS}</orders>'.encode("utf-8-sig"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?><orders>{ORDERS}</orders>'.encode("latin-1"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?><orders>{ORDERS}</orders>',
        f'<?xml version="1.0" encoding="UTF-16"?><orders>{ORDERS}</orders>'.encode("utf-16"),
        f"<export><made>today</made><body><orders>{ORDERS}</orders></body></export>",
        f"<orders>{ORDERS}</orders>".replace("Åse", "\n  <![CDATA[Åse]]>\n"),
        f'<!DOCTYPE orders SYSTEM "orders.dtd"><orders>{ORDERS}</orders>',
    ],
    ids=range(8),
)
def test_a_document_saved_another_way_reads_the_same(api, file, content):
    assert columns(api.read(file(content, "a.xml"))) == {"id": ["007", "008"], "who": ["Åse", "B & b"], "n": [1, None]}


NESTED = """<orders><order id="1"><id>A</id><total cur="EUR">2.50</total><item><q>1</q></item><item><q>2</q></item></order>
<order id="2"><id>B</id><total cur="NOK">3</total><item><q>5</q></item></order></orders>"""


def test_attributes_nesting_and_repeats(api, file):
    path = file(NESTED, "a.xml")
    assert table(api.read(path)).to_pylist()[1] == {
        "@id": 2,
        "id": "B",
        "total": {"cur": "NOK", "value": "3"},
        "item": [{"q": "5"}],
    }
    assert columns(api.read(path, flatten=True))["total.value"] == [2.5, 3]
    assert columns(api.read(path, row_element="item")) == {"q": [1, 2, 5]}


def test_a_file_of_one_record_has_the_same_columns_as_one_of_two(api, file):
    one = NESTED.split("\n")[0] + "</orders>"
    assert api.read(file(one, "a.xml")).columns == ["@id", "id", "total", "item"]


def test_what_lies_beside_the_rows_is_reported(api, file):
    assert 'left out "made"' in notices(api.read(file(f"<export><made>today</made>{ORDERS}</export>", "a.xml")))


XSD = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
<xs:simpleType name="Money"><xs:restriction base="xs:decimal"><xs:fractionDigits value="2"/></xs:restriction></xs:simpleType>
<xs:element name="orders"><xs:complexType><xs:sequence><xs:element name="order" maxOccurs="unbounded"><xs:complexType><xs:sequence>
<xs:element name="zip" type="xs:string"/><xs:element name="total" type="Money"/><xs:element name="paid" type="xs:boolean"/>
<xs:element name="day" type="xs:date" minOccurs="0"/><xs:element name="q" type="xs:int" maxOccurs="unbounded"/>
</xs:sequence><xs:attribute name="id" type="xs:long"/></xs:complexType></xs:element></xs:sequence></xs:complexType></xs:element></xs:schema>"""


def test_an_xsd_gives_the_types(api, file):
    text = '<orders><order id="007"><zip>1234</zip><total>2.50</total><paid>1</paid><q>4</q></order></orders>'
    xsd = file(XSD, "orders.xsd")
    read = api.read(file(text, "a.xml"), xsd=xsd).collect()
    assert read.rows() == [(7, "1234", Decimal("2.50"), True, None, [4])]
    assert read.schema["day"] == api.Date
    dated = text.replace("<q>", "<day>2026-01-31</day><q>")
    assert columns(api.read(file(dated, "a.xml"), xsd=xsd))["day"] == [dt.date(2026, 1, 31)]
    with pytest.raises(errors.DataError, match='record 1: "x" in column "total"'):
        api.read(file(text.replace("2.50", "x"), "a.xml"), xsd=xsd).collect()


def test_entities_are_never_expanded(api, file):
    secret = file("private", "secret.txt")
    for declared in [f'SYSTEM "{secret.as_uri()}"', '"text"']:
        with pytest.raises(errors.FileError, match='declares the entity "e"'):
            api.read(file(f"<!DOCTYPE a [<!ENTITY e {declared}>]><a><b>&e;</b></a>", "a.xml"))


def test_broken_and_bottomless_documents(api, file):
    with pytest.raises(errors.FileError, match="a.xml is damaged.*line 2"):
        api.read(file("<a>\n<b></a>", "a.xml"))
    with pytest.raises(errors.LimitError, match="32 levels"):
        api.read(file("<a>" * 100_000 + "</a>" * 100_000, "a.xml"))
    # Freeing a deep tree would overflow the browser's stack.
    assert evaluate(api, "__import__('gc').collect()") >= 0


@pytest.mark.parametrize(
    "content",
    [
        '<feed xmlns="http://www.w3.org/2005/Atom"><link href="a"/><link href="b"/><entry><id>x</id></entry></feed>',
        '<rss><channel><title>t</title><a href="a"/><a href="b"/><item><id>x</id></item></channel></rss>',
        '<orders><link href="a"/><link href="b"/><order><id>x</id></order></orders>',
    ],
    ids=range(3),
)
def test_links_beside_one_record_are_not_the_rows(api, file, content):
    assert columns(api.read(file(content, "a.xml"))) == {"id": ["x"]}


@pytest.mark.parametrize("zone", ["Z", "+02:00", "-11:00"])
def test_a_date_with_a_zone_is_that_day(api, file, zone):
    path = file(f"<orders><order><day>2026-01-01{zone}</day></order></orders>", "a.xml")
    assert columns(api.read(path, xsd=file(XSD, "orders.xsd")))["day"] == [dt.date(2026, 1, 1)]
