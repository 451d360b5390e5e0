"""Text sorts as people expect, in the Sort step, the grid and the list of values."""

import re
import unicodedata
from random import Random

import pytest

import lite
from lite.views.grid import View, apply_view
from lite.views.values import value_counts
from tests.support.oracles import flow

IN_ORDER = [
    *("", "007", "7", "8", "12345678901234567890", "Ærø", "alice", "Bob", "bob", "Emil", "Émile", "e\u0301milie", "Eve"),
    *("item", "Item 2", "item 2b", "item 10", "item b", "Łukasz", "Lund", "Straße", "Strasser", "v1.9", "v1.10", "Zoë"),
    *("Αθήνα", "Έλενα", "Ζωή", "ёж", "Жук", "東京"),
]  # fmt: skip


def sorted_by_step(api, columns, by, **settings):
    steps = flow(
        ("in", "external_data", {"name": "in"}),
        ("sort", "sort", {"by": by, **settings}, "in"),
        ("out", "external_output", {"name": "out"}, "sort"),
    )
    return api.open_flow(steps).run(inputs={"in": columns}).outputs["out"].rows()


def shuffled(values):
    return Random(1).sample(values, len(values))


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_the_sort_step(api, order):
    rows = sorted_by_step(api, {"*": shuffled([*IN_ORDER, None])}, [{"column": "*", "order": order}], natural=True)
    assert [text for (text,) in rows] == [None, *(IN_ORDER if order == "asc" else reversed(IN_ORDER))]


def test_a_saved_step_keeps_the_order_of_character_codes():
    rows = sorted_by_step(lite, {"k": shuffled(IN_ORDER)}, [{"column": "k"}])
    assert [text for (text,) in rows] == sorted(IN_ORDER)


def test_random_texts_sort_as_a_plain_python_key_has_them():
    def key(text):
        plain = "".join(each for each in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(each))
        return [piece.zfill(24) if piece.isdigit() else piece for piece in re.findall(r"\d+|\D+", plain)], text

    draw = Random(2)
    letters = "aAbzZ -.:/0019" * 6 + "àÁçČďèĚğíİķľñňÖőřŠșțúŮýŽệẶợự"
    texts = ["".join(draw.choices(letters, k=draw.randrange(5))) for _ in range(3000)]
    columns = {"k": texts, "n": [draw.randrange(-20, 20) for _ in texts]}
    rows = sorted_by_step(lite, columns, [{"column": "k"}, {"column": "n", "order": "desc"}], natural=True)
    assert rows == sorted(zip(*columns.values(), strict=True), key=lambda row: (key(row[0]), -row[1]))


def test_a_column_that_turns_out_to_be_text_sorts_as_text(api, file):
    path = file("k\n" + "10\n" * 3000 + "9\nb\nC\n", "late.csv")
    steps = flow(
        ("in", "read", {"path": str(path)}), ("sort", "sort", {"by": [{"column": "k"}], "natural": True}, "in")
    )
    rows = api.open_flow(steps, files=path.parent).frame("sort").unique(maintain_order=True).rows()
    assert rows == [("9",), ("10",), ("b",), ("C",)]


def test_the_grid_and_the_list_of_values():
    frame = lite.from_dict({"k": shuffled([*IN_ORDER, None])}).lazy()
    assert apply_view(frame, View(sort="k")).to_series().to_list() == [*IN_ORDER, None]
    assert [each.text for each in value_counts(frame, "k", "", "value", 20).values] == [None, *IN_ORDER[:19]]
