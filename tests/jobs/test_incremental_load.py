"""Two nights' exports into an SCD2 dimension and a tracked fact table. The benchmark does the same with 1 GB."""

import polars as pl
from deltalake import DeltaTable
from polars.testing import assert_frame_equal

from tools.bench.load import assert_same, in_the_page, with_lite_run
from tools.bench.load_job import expected, write_nights


def test_the_tables_open_in_delta_rs_and_lite_run_gives_the_same(designer, tmp_path):
    nights = write_nights(tmp_path, rows=10_000, seed=3)
    wanted = expected(nights)
    assert set(wanted.changes[1]["_change_type"]) == {"insert", "update_postimage"}
    assert set(wanted.customers["is_current"]) == {True, False}

    exported = in_the_page(designer.page, nights, tmp_path, report=print)
    assert_same(exported, wanted)
    assert_same(with_lite_run(nights, tmp_path, report=print), wanted)

    feed = pl.DataFrame(DeltaTable(tmp_path / "orders").load_cdf(starting_version=1))
    later = feed.filter(pl.col("_change_type") != "update_preimage").drop("_commit_timestamp")
    assert_frame_equal(later, wanted.changes[1], check_row_order=False, check_dtypes=False)

    versions = exported.customers.sort("valid_from")
    assert versions["sk"].is_unique().all()
    assert versions.select(pl.col("valid_to").eq_missing(pl.col("valid_from").shift(-1).over("customer")).all()).item()
