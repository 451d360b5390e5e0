"""Files of thousands of columns fit in the browser's memory."""

import polars as pl
import pytest

import lite
from tests.support.oracles import assert_same


@pytest.mark.timeout(300)
def test_a_csv_file_at_the_column_limit_is_read_in_the_browser(browser_engine, file):
    rows = range(10)
    kinds = [lambda n: n, lambda n: n + 0.5, lambda n: f"text {n}"]
    wide = pl.DataFrame({f"col{c}": [kinds[c % 3](c * 10 + row) for row in rows] for c in range(5_000)})
    assert_same(browser_engine.fresh().read_csv(file(wide.write_csv())), wide)


def test_the_rows_of_a_wide_file_stay_together_past_an_empty_row_and_a_late_type(api, file):
    wide = pl.select((pl.int_range(2_100) + c).alias(f"col{c}") for c in range(500))
    wide = wide.with_columns(col499=pl.when(pl.col("col0") == 2_090).then(0.5).otherwise("col499"))
    lines = wide.write_csv().replace(".0\n", "\n").splitlines()
    lines.insert(1_000, "," * 499)
    assert_same(api.read(file("\n".join(lines))), wide)


def _many_columns():
    values = {
        "text": pl.Series(["plain", 'a "b", c', "", None, "two\nlines"]),
        "float": pl.Series([0.1, 1e-7, float("nan"), None, -2.0]),
        "time": pl.Series([0, 1, None, 10**15, -1]).cast(pl.Datetime("us", "Europe/Oslo")),
        "int": pl.Series([1, None, -3, 4, 5]),
    }
    return pl.DataFrame({f"{kind} {n}": each.shuffle(n) for n in range(50) for kind, each in values.items()})


def test_many_columns_of_one_type_are_written_as_polars_writes_them(api, tmp_path):
    wide, path = _many_columns(), tmp_path / "wide.csv"
    api.from_arrow(wide).sort("int 0").write_csv(path)
    assert path.read_bytes() == wide.sort("int 0").write_csv().encode()
    risky = pl.DataFrame({f"c{n}": ["=1+1" if n % 20 == 0 else "-5", None] for n in range(50)})
    api.from_arrow(risky).write(path, guard_formulas=True)
    with pytest.warns(match="before 3 cells"):
        lite.from_arrow(risky).write(tmp_path / "warned.csv", guard_formulas=True)
    assert path.read_text().splitlines()[1].split(",")[19:22] == ["-5", "'=1+1", "-5"]


@pytest.mark.parametrize("kinds", [["text"], ["int", "float"], ["int", "text"]])
def test_many_columns_are_unpivoted_in_the_order_of_polars(api, kinds):
    wide = _many_columns().with_columns(pl.Series("id", [3, 1, 2, 5, 4]))
    names = [name for name in wide.columns if name.split()[0] in kinds]
    ours = api.from_arrow(wide).sort("id").unpivot(names, index="id").with_row_index()
    assert_same(ours, wide.sort("id").unpivot(names, index="id").with_row_index())
