"""Polars' arguments that have no effect are ignored, and the others are refused by name."""

import inspect

import polars as pl
import pyarrow as pa
import pytest

import lite
from lite import errors
from lite.api.calls.ignored_arguments import DEFAULTS
from tests.support.oracles import columns
from tests.support.remote import evaluate

FRAME = "pl.DataFrame({'n': [2, None, 1], 's': ['2026-01-31'] * 3}, strict=True, infer_schema_length=None)"


@pytest.mark.parametrize(
    "source",
    [
        "F.select(c('s').str.to_date('%Y-%m-%d', exact=True, cache=False))",
        "pl.concat([F, F], rechunk=True, parallel=False)",
        "F.sort('n', multithreaded=False).select(c('n').rolling_sum(1, weights=None).rank(seed=None))",
        "F.lazy().join(F.lazy(), 'n', allow_parallel=False, maintain_order='left').collect(engine='streaming')",
        "F.select(pl.struct('n', eager=False, schema=None), cache=1, parallel=None)",
        "F.select(pl.sum_horizontal('n', 1, ignore_nulls=True), d=pl.duration(days=1, hours=None))",
    ],
)
def test_an_argument_with_no_effect_is_ignored(api, source):
    source = source.replace("F.", f"{FRAME}.").replace("F, F", f"{FRAME}, {FRAME}") + ".lazy()"
    assert columns(evaluate(api, source)) == columns(evaluate(pl, source))


@pytest.mark.parametrize(
    ("source", "named"),
    [("c('s').str.to_date(exact=False)", "exact"), ("pl.sum_horizontal('n', ignore_nulls=False)", "ignore_nulls"),
     ("c('n').rolling_std(2, ddof=0)", "ddof"), ("c('n').cast(int, wrap_numerical=c('n'))", "wrap_numerical"),
     ("pl.DataFrame({'n': [1]}, strict=False)", "strict"), ("c('n').abs(exact=True)", "exact"),
     ("c('n').diff(null_behavior='drop')", "null_behavior")],
)  # fmt: skip
def test_an_unsupported_argument_that_would_change_the_result_is_refused_by_name(api, source, named):
    with pytest.raises(errors.UnsupportedError, match=named):
        evaluate(api, source)


def test_readers_and_writers_also_ignore_arguments_with_no_effect(api, file, tmp_path):
    path, out = file("n\n1\n"), tmp_path / "out.csv"
    frame = api.scan_csv(path, comment_prefix=None, columns=None, low_memory=True, rechunk=False, glob=True)
    frame.write_csv(out, line_terminator="\n", null_value=None, batch_size=8)
    assert out.read_text() == "n\n1\n"
    with pytest.raises(errors.UnsupportedError, match="glob"):
        api.scan_csv(path, glob=False)
    with pytest.raises(errors.SettingsError, match="null_value"):
        frame.write_csv(out, null_value="NA")


def test_the_defaults_are_those_of_polars():
    value = pl.col("any")
    owners = (pl, pl.DataFrame, pl.LazyFrame, pl.Expr, type(value.str), type(value.dt), type(value.list))
    families = {"read": ("read_", "scan_"), "write": ("write_", "sink_")}

    def defaults_of(call):
        names = ((owner, name) for owner in owners for name in dir(owner))
        found = (getattr(o, name) for o, name in names if name == call or name.startswith(families.get(call, ())))
        return [
            (p.name, p.default) for each in found if callable(each) for p in inspect.signature(each).parameters.values()
        ]

    ignored = [(call, pair) for calls, defaults in DEFAULTS.items() for call in calls for pair in defaults.items()]
    assert [(call, pair) for call, pair in ignored if pair not in defaults_of(call)] == []


def test_a_stream_of_batches_stays_a_table():
    assert columns(lite.from_arrow(pa.table({"n": [1]}).to_reader(), rechunk=False)) == {"n": [1]}
