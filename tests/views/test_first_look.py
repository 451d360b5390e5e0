"""A large file's first rows, shown before all of it is read. Here any file counts as large."""

import polars as pl
import pytest

from tests.support.remote import evaluate

_VIEWS = "__import__('lite.views', fromlist=['first_look', 'grid', 'measures'])"
_LOOK = f"(lambda look: look and (list(map(str, look.frame.schema.values())), look.rows))({_VIEWS}.first_look.first_look(frame, {_VIEWS}.grid.Area(0, 2)))"
ROWS = pl.DataFrame({"k": ["a", "b"] * 2000, "n": range(4000)})


@pytest.fixture
def look(api):
    usual = evaluate(api, f"{_VIEWS}.measures.CHEAP_BYTES")
    evaluate(api, f"setattr({_VIEWS}.measures, 'CHEAP_BYTES', 0)")
    yield lambda frame: evaluate(api, _LOOK, frame=frame)
    evaluate(api, f"setattr({_VIEWS}.measures, 'CHEAP_BYTES', {usual})")


@pytest.mark.parametrize("kind", ["csv", "parquet", "ipc"])
@pytest.mark.parametrize("is_folder", [False, True])
def test_row_by_row_steps_have_a_first_look(api, look, tmp_path, kind, is_folder):
    for name in ("1", "2"):
        getattr(ROWS, f"write_{kind}")(tmp_path / f"{name}.{kind}")
    frame = api.read(tmp_path if is_folder else tmp_path / f"1.{kind}")
    assert look(frame.filter(api.col("k") == "b").select(twice=api.col("n") * 2)) == (["Int64"], [["2"], ["6"]])
    n = api.col("n")
    assert [look(each) for each in (frame.sort("n"), frame.select(n - n.mean()), frame.select(n.shift(-1)))] == [
        None
    ] * 3


def test_a_first_look_does_not_fix_the_types(api, look, file):
    frame = api.read(file(ROWS.write_csv() + "c,7.60\n"))
    assert look(frame) == (["String", "Int64"], [["a", "0"], ["b", "1"]])
    assert frame.collect().rows()[-1] == ("c", 7.6)
    assert look(frame) is None


def test_an_early_error_is_left_to_the_full_read(api, look, file):
    assert look(api.read(file("k,n\n" + "a,1\n" * 300 + "b,2,3\n" + "a,1\n" * 3000))) is None
