"""A frame prints as a table, in a terminal and in a notebook."""

from html.parser import HTMLParser

import polars as pl
import pytest

from lite import errors
from tests.support.remote import evaluate

FRAME = """pl.DataFrame({
    "n": [1000, None, -3] * 4, "x": [0.5, 1 / 3, float("nan")] * 4, "s": ["日本", "x" * 31, ""] * 4,
    "ok": [True, False, None] * 4, "day": [dt.date(2026, 1, 31)] * 12,
})"""
NESTED = """pl.DataFrame({"l": [[1, 2, 3, 4], []], "r": [{"a": 1, "b": "x"}, None], "m": [D("1.50"), None]})"""


@pytest.mark.parametrize(
    "source",
    [
        f"str({FRAME})", f"str({FRAME}.head(0))", f"str({NESTED})", f"str({FRAME}['s'])", "str(pl.DataFrame({name: [1] for name in 'abcdefghij'}))",
        *(
            f"pl.Config({settings}, apply_on_context_enter=True)(str)({FRAME}.drop('s'))"
            for settings in [
                "tbl_rows=3, tbl_cols=3", "tbl_rows=-1, float_precision=2, thousands_separator=' ', decimal_separator=',', tbl_cell_numeric_alignment='RIGHT'",
                "tbl_formatting='MARKDOWN', tbl_rows=12, tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True", "ascii_tables=True, tbl_rows=12",
            ]
        ),
    ],
)  # fmt: skip
def test_a_frame_prints_as_it_does_in_polars(api, source):
    assert evaluate(api, source) == evaluate(pl, source)


def test_a_setting_lasts_until_its_block_ends_or_it_is_restored(api):
    def printed_rows():
        return evaluate(api, "str(pl.from_dict({'n': [7] * 20}))").count("7")

    api.Config.set_tbl_rows(n=4)
    evaluate(api, "pl.Config(tbl_rows=-1)(int)()")
    assert printed_rows() == 4
    api.Config.restore_defaults()
    assert printed_rows() == 10
    with pytest.raises(errors.UnsupportedError, match='Did you mean "tbl_rows"'):
        api.Config(tbl_row=3)
    with pytest.raises(errors.SettingsError, match="tbl_rows"):
        api.Config.set_tbl_rows("all")


def test_a_wide_table_wraps_and_any_value_prints(api):
    wide = evaluate(api, "str(pl.DataFrame({name: [name * 30] for name in 'jkmnpq'}))")
    assert {len(line) for line in wide.splitlines()[1:]} == {100}
    assert wide.count("q") == 31
    odd = "str(pl.select(day=pl.lit(-1_230_807).cast(pl.Date), tiny=1e-9, text=pl.lit('\\x1b[2Ja\\nb')))"
    assert "1401-03-02 (BC) ┆ 1e-09 ┆ \\x1b[2Ja\\nb │" in evaluate(api, odd)


def test_cell_text_stays_text_in_a_notebook(api):
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    rows = {"<b>name</b>": ["<img src=x>&amp;", "$1 or $2"], "l": [["</td>"], None]}
    parser.feed(evaluate(api, "pl.DataFrame(rows)._repr_html_()", rows=rows))
    assert tags == {"div", "small", "table", "thead", "tbody", "tr", "th", "td", "code"}
    assert texts == [
        "shape: (2, 2)",
        "<b>name</b>",
        "l",
        "str",
        "list[str]",
        '"<img src=x>&amp;"',
        '["</td>"]',
        '"$1 or $2"',
        "null",
    ]
