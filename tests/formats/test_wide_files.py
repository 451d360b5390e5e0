"""Files of thousands of columns fit in the browser's memory."""

import polars as pl
import pytest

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
    assert_same(api.read_csv(file("\n".join(lines))), wide)
