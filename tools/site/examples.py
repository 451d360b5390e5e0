"""The examples of the first screen: the flows of examples/, each with the invented files that it reads."""

import csv
import datetime
import io
import json
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from tools.setup import ROOT

_FOLDER = "example data"
_PRODUCTS = {"Kettle": 34.5, "Teapot": 22.0, "Grinder": 59.9, "Mug": 7.25, "Scale": 18.75}
_REGIONS = {"North": 5, "East": 3, "South": 4, "West": 2}
_GIVEN = ["Ada", "Bram", "Chloé", "Dev", "Elif", "Femi", "Gus", "Hana", "Ivo", "Juno"]
_FAMILY = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple"]


def _csv(header: str, rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([header.split(", "), *rows])
    return text.getvalue()


def _orders(rng: Random) -> str:
    def order(number: int) -> list[object]:
        day = datetime.date(2026, 1, 1) + datetime.timedelta(int(rng.triangular(0, 365, 330)))
        (region,), product = rng.choices(list(_REGIONS), list(_REGIONS.values())), rng.choice(list(_PRODUCTS))
        return [1000 + number, day, region, product, 1 + int(rng.expovariate(0.4)), _PRODUCTS[product]]

    return _csv("order, day, region, product, quantity, price", map(order, range(2000)))


def _contacts(rng: Random) -> str:
    def contact(_: int) -> list[object]:
        name = f"{rng.choice(_GIVEN)} {rng.choice(_FAMILY)}"
        email = f"{name.replace(' ', '.').replace('é', 'e')}@example.com" * (rng.random() > 0.08)
        messy_name = rng.choice([name, name, name.upper(), f" {name.lower()}", name.replace(" ", "  ")])
        return [messy_name, rng.choice([email, email.lower()]), f"{rng.randrange(3000):05}"]

    return _csv("name, email, postcode", map(contact, range(120)))


def _books(rng: Random) -> dict[str, str]:
    payments = [
        (f"INV-{index:04}", datetime.date(2026, 3, 1 + index % 28), rng.randrange(2000, 400_000)) for index in range(60)
    ]
    european = str.maketrans(",.", ".,")
    bank = ([f"{day:%d.%m.%Y}", name, f"{cents / 100:,.2f}".translate(european)] for name, day, cents in payments[3:])
    ledger = ([name, rng.choice(["00420", "00510"]), f"{cents / 100:.2f}"] for name, _, cents in payments[:-2])
    return {
        "bank.csv": _csv("booked, reference, amount", bank, ";"),
        "ledger.csv": _csv("invoice, account, total", ledger),
    }


def example_files() -> dict[str, str]:
    files = {"orders.csv": _orders(Random(1)), "contacts.csv": _contacts(Random(2)), **_books(Random(3))}
    return {f"{_FOLDER}/{name}": content for name, content in files.items()}


def examples() -> list[dict[str, Any]]:
    files, found = example_files(), []
    for path in sorted((ROOT / "examples").glob("*.json")):
        text = path.read_text("utf-8")
        used = {name: content for name, content in files.items() if name in text}
        found.append({"flow": json.loads(text), "files": used})
    return found
