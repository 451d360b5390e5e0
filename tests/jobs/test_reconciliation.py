"""A bank's CSV file against a ledger's workbook, this month and the next."""

import datetime as dt
import io
from decimal import Decimal
from random import Random

import openpyxl
import pytest
from playwright.sync_api import expect

SHEETS = {"main": "Matched", "left_only": "Bank only", "right_only": "Ledger only"}
TORN_LINE = "30/{month:02}/2026;INV-9999;Meier; Söhne;12,00"
EUROPEAN = str.maketrans(",.", ".,")


def books(month):
    """The bank's rows and the ledger's. Each ends with its reference and its amount."""
    draw = Random(month)
    amounts = [Decimal(draw.randrange(-90_000, 900_000)).scaleb(-2) for _ in range(150 + month)]
    # A reference comes up to three times, for instalments of other amounts.
    both = [(f"INV-{month}{at * 2 // 5:03}", amount) for at, amount in enumerate(amounts)]
    rent, parking, fee = ("RENT", Decimal("-1250.75")), ("PARKING", Decimal("-80.00")), (None, Decimal("-4.50"))
    paid = [*both[4:], rent, rent, rent, parking, fee, ("INV-0001", Decimal("100.10"))]
    booked = [*both[:-3], rent, rent, parking, parking, fee, ("INV-0001", Decimal("100.11"))]
    draw.shuffle(booked)

    def day():
        return dt.datetime(2026, month, draw.randrange(1, 29))

    return (
        [(day(), draw.choice(["Müller & Söhne", "Café Noël", "Ærø; 5 €"]), *each) for each in paid],
        [(day(), draw.choice(["00420", "00510", "12000"]), *each) for each in booked],
    )


def write_bank(path, rows, month):
    lines = [
        f'{day:%d/%m/%Y};{reference or ""};"{name}";{f"{amount:,}".translate(EUROPEAN)}'
        for day, name, reference, amount in rows
    ]
    lines.insert(40, TORN_LINE.format(month=month))
    path.write_bytes("\r\n".join(["Booked;Reference;Name;Amount", *lines, ""]).encode("windows-1252"))
    return path


def write_ledger(path, rows, month):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [["Nordlicht GmbH"], *[[f"General ledger, period {month}"]] * month, []]:
        sheet.append(row)
    sheet.append(["Posted", "Account", "Document", "Gross"])
    for day, account, reference, amount in rows:
        tax = round(amount / 6, 2)
        sheet.append([day, int(account), reference])
        sheet.cell(sheet.max_row, 2).number_format = "00000"
        # As a formula leaves it. openpyxl would round a float, but saves such text as it is.
        sheet.cell(sheet.max_row, 4, repr(float(amount - tax) + float(tax))).data_type = "n"
    sheet.append([])
    sheet.append(["Total", None, None, total(rows)])
    workbook.save(path)
    return path


def total(rows, at=3):
    return sum(Decimal(str(row[at])) for row in rows)


def by_hand(bank, ledger):
    """Each payment ticks off the first entry like it that is still open."""
    matched, bank_only, still_open = [], [], list(ledger)
    for payment in bank:
        if entry := next((entry for entry in still_open if payment[2] and entry[2:] == payment[2:]), None):
            still_open.pop(still_open.index(entry))
            matched.append((*payment, *entry[:2]))
        else:
            bank_only.append(payment)
    return {"Matched": matched, "Bank only": bank_only, "Ledger only": still_open}


def run_and_check(app, bank, ledger, month):
    name, content = app.download("Run")
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    assert (name, workbook.sheetnames) == ("reconciled.xlsx", list(SHEETS.values()))
    found = {}
    for sheet in workbook:
        assert {(cell.data_type, cell.number_format) for cell in sheet["D"][1:]} == {("n", "0.00")}
        rows = [(*row[:3], Decimal(str(row[3])), *row[4:]) for row in list(sheet.values)[1:]]
        found[sheet.title] = rows if sheet.title == "Ledger only" else [(a, c, b, *rest) for a, b, c, *rest in rows]
    assert found == by_hand(bank, ledger)
    for side, rest in [(bank, found["Bank only"]), (ledger, found["Ledger only"])]:
        assert (len(side), total(side)) == (len(found["Matched"] + rest), total(found["Matched"] + rest))
    expect(app.report).to_contain_text(f"Wrote {len(found['Matched'])} rows to Matched in reconciled.xlsx")
    expect(app.report).to_contain_text("Rejected 1 row. The first is line 42")
    expect(app.report).not_to_contain_text("total")

    app.click("Show all")
    app.node(1).click()
    app.click("rejects", app.preview)
    assert app.shows(1)[0][3] == TORN_LINE.format(month=month)
    app.node(2).click()
    expect(app.drawer).to_contain_text('The rows add up to the total row in "Gross"')
    app.click("Profile", app.preview)
    expect(app.preview.get_by_role("article", name="Gross")).to_contain_text(f"Sum{total(ledger)}")


@pytest.mark.timeout(300)
def test_a_month_is_reconciled_and_then_the_next(designer, tmp_path):
    app, (bank, ledger) = designer, books(1)
    app.drop(write_bank(tmp_path / "Kontoauszug Jänner.csv", bank, 1))
    app.click("Send such rows to the rejects", app.drawer)
    assert app.shows(len(bank))[0][:3] == [f"{bank[0][0]:%Y-%m-%d}", bank[0][2], bank[0][1]]
    app.field("Type", "Amount").select_option("Decimal(18, 2)")

    app.drop(write_ledger(tmp_path / "GL 2026-01.xlsx", ledger, 1))
    app.shows(len(ledger))
    app.click("Keep it", app.drawer)
    app.shows(len(ledger) + 1)
    app.click("Undo")
    app.shows(len(ledger))
    app.click("Read as exact cents", app.drawer)

    app.node(1).click()
    app.add("Join")
    app.field("right input").select_option(label="Read data 2: GL 2026-01.xlsx")
    app.field("Left column").select_option("Reference")
    app.field("Right column").select_option("Document")
    app.click("Add key")
    app.field("Left column", "key 2").select_option("Amount")
    app.field("Right column", "key 2").select_option("Gross")
    app.click("Pair each row only once", app.drawer.get_by_role("note").filter(has_text="matched more than once"))
    app.shows(len(by_hand(bank, ledger)["Matched"]))

    for output, sheet in SHEETS.items():
        app.node(3).click()
        app.click(
            "Add the next step" if output == "main" else f"Add a step after {output.replace('_', ' ')}", app.node(3)
        )
        app.dialog.get_by_role("button", name="Write data").click()
        app.field("File name").fill("reconciled.xlsx")
        app.field("Sheet").fill(sheet)
    run_and_check(app, bank, ledger, 1)

    bank, ledger = books(2)
    app.drop(write_bank(tmp_path / "export(7).csv", bank, 2))
    app.click("Use it in place of Kontoauszug Jänner.csv")
    app.drop(write_ledger(tmp_path / "Hauptbuch Feb.xlsx", ledger, 2))
    app.click("Use it in place of GL 2026-01.xlsx")
    expect(app.nodes).to_have_count(6)
    run_and_check(app, bank, ledger, 2)
