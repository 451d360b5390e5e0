"""Edge cases of frames and expressions that the generated comparisons with Polars do not cover."""

import datetime as dt
import sys
import unicodedata
import zoneinfo
from importlib import resources

import polars as pl
import pytest
from hypothesis import given, strategies as st

import lite
from lite import errors
from tests.support.oracles import columns, flow
from tests.support.remote import evaluate

ZONES = ["Europe/Amsterdam", "America/Sao_Paulo", "Africa/Casablanca", "Pacific/Apia", "Europe/Dublin", "+05:45"]


def packaged_zone(name):
    """The system's zone data may have other historical offsets, as Debian's has for Amsterdam."""
    with resources.files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return zoneinfo.ZoneInfo.from_file(file)


@given(
    st.sampled_from(ZONES),
    st.lists(
        st.datetimes(dt.datetime(1800, 1, 1), dt.datetime(9000, 1, 1))
        | st.datetimes(dt.datetime(1900, 1, 1), dt.datetime(2040, 1, 1)),
        min_size=1,
    ),
)
def test_zones_follow_zoneinfo_in_any_year(api, name, timestamps):
    zone = dt.timezone(dt.timedelta(minutes=345)) if name[0] == "+" else packaged_zone(name)
    local = "c('t').dt.convert_time_zone(zone).dt.replace_time_zone(None)"
    found = columns(evaluate(api, f"f.select({local})", f=api.from_dict({"t": timestamps}), zone=name))["t"]
    assert found == [timestamp.replace(tzinfo=dt.UTC).astimezone(zone).replace(tzinfo=None) for timestamp in timestamps]


@pytest.mark.parametrize(
    ("timestamp", "message"),
    [(dt.datetime(2026, 3, 29, 2, 30), "does not exist"), (dt.datetime(2026, 10, 25, 2, 30), "happens twice")],
)
def test_a_time_at_a_change_of_the_clocks_is_not_guessed(api, timestamp, message):
    with pytest.raises(errors.DataError, match=message):
        api.from_dict({"t": [timestamp]}).select(api.col("t").dt.replace_time_zone("Europe/Amsterdam")).collect()


@pytest.mark.parametrize(
    ("source", "named"),
    [("c('n').hist", "Expr.hist"), ("c('n').str.find_many", "str.find_many"), ("f.unstack", "LazyFrame.unstack"),
     ("pl.defer", "lite.defer"), ("cs.alpha", "selectors.alpha"), ("c('n').rolling_sum(2, weights=[1, 2])", "weights"),
     ("f.collect().hash_rows", "hash_rows"), ("f.with_columns(c('n').unique()).collect()", "fewer values"),
     ("f.select(c('n').sum().sum()).collect()", "single value"), ("f.select(pl.lit(1).cum_sum()).collect()", "single value"),
     ("f.select(c('n').sum().map_elements(str).over('n')).collect()", "map_elements"),
     *((f"pl.select(pl.lit('a').str.contains('{each}')).collect()", "classes") for each in (r"[a-z&&[^\\s]]", r"[[a-c][\\d]]", r"[\\w--\\d]"))],
)  # fmt: skip
def test_an_unsupported_feature_is_refused_by_name(api, source, named):
    with pytest.raises(errors.UnsupportedError, match=named):
        evaluate(api, source, f=api.from_dict({"n": [1]}))


def test_a_selector_sees_proven_types(api, file):
    path = file("a,b\n" + "1,2\n" * 5000 + "late,3\n")
    assert evaluate(api, "f.select(cs.string()).columns", f=api.read(path)) == ["a"]


def test_a_cached_frame_takes_the_types_that_its_file_turns_out_to_have(api, file):
    frame = api.read(file("a\n" + "1\n" * 5000 + "7.5\n")).filter(api.col("a") > 0).cache()
    assert frame.select(api.col("a").sum()).item() == 5007.5


def test_long_chains_and_wide_frames_are_computed(api):
    chain = "__import__('functools').reduce(lambda g, index: g.with_columns(c('n') + 1).sort('n', descending=index % 2 == 0), range(300), f)"
    assert columns(evaluate(api, chain, f=api.from_dict({"n": [2, 1]}))) == {"n": [301, 302]}
    wide = api.from_dict({"k": ["a"], **{f"c{index}": [index] for index in range(300)}})
    assert columns(wide.unpivot(index="k"))["value"] == list(range(300))


def test_a_sample_has_its_size_and_order_and_repeats_by_seed(api):
    frame = api.from_dict({"n": list(range(1000))})
    first, again, other = (columns(frame.sample(fraction=0.1, seed=seed))["n"] for seed in (1, 1, 2))
    assert (len(set(first)), first, again) == (100, sorted(first), first)
    assert len(set(first) & set(other)) < 30
    assert 400 < sum(first) / 100 < 600


def test_stacking_never_rounds_a_whole_number(api):
    with pytest.raises(errors.DataError, match="9007199254740993"):
        api.concat([api.from_dict({"n": [2**53 + 1]}), api.from_dict({"n": [0.5]})], how="vertical_relaxed").collect()


def test_a_pivot_is_refused_when_too_wide_or_ambiguous(api):
    frame = api.from_dict({"k": [1] * 1001, "on": list(range(1001)), "v": [0] * 1001})
    with pytest.raises(errors.LimitError, match="1,000 columns"):
        frame.pivot("on", index="k", values="v", aggregate_function="sum")
    with pytest.raises(errors.DataError, match="Several rows fall in one cell"):
        frame.pivot("v", index="k", values="on")


def test_a_dataframe_supports_indexing_and_python_values(api):
    source = "(len(f), f.shape, f['n'].sum(), f['n'].unique().to_list(), f.row(-1), f[1, 's'], f.filter(n=1).to_dict(), f.is_empty())"
    frame = api.DataFrame([[1, "a"], [2, "b"], [2, "c"]], ["n", "s"], orient="row")
    assert evaluate(api, source, f=frame) == (3, (3, 2), 5, [1, 2], (2, "c"), "b", {"n": [1], "s": ["a"]}, False)


@pytest.mark.parametrize(
    ("source", "name"),
    [("f.with_row_count()", "with_row_count"), ("f.melt('s', 'n')", "melt"), ("f.group_by('s').count()", "count"),
     ("f.join(f, 's', join_nulls=True)", "join_nulls"), ("f.join(f, 's', 'outer')", "outer")],
)  # fmt: skip
def test_what_polars_2_removed_is_refused_by_name(api, source, name):
    with pytest.raises((errors.UnsupportedError, errors.SettingsError), match=name):
        evaluate(api, source, f=api.from_dict({"n": [1, 2], "s": ["a", None]}))


@pytest.mark.parametrize(
    "source",
    ["f.with_columns(pl.Series('k', [1, 2, 3]))", "f.join(f, 'n', validate='one')", "c('n').is_between(1, 2, 'all')",
     "f.unique([])", "f.select(pl.nth(5))", "f.select(c('^($'))", "f.rename({'n': 'a\\0b'})", "pl.DataFrame({'a\\0b': [1]})",
     "pl.DataFrame([(1, 2), (3,)], ['a', 'b'], orient='row')", "f.hstack([pl.Series('k', [1])])", "f.sample(-1)", "f.row(2)",
     "f.to_series(1)", "f.group_by('n').head(-1)", "f.select(pl.struct('n', k='n').struct.rename_fields(['a']))", "pl.Datetime('s')"],
)  # fmt: skip
def test_an_invalid_argument_raises_a_lite_error(api, source):
    with pytest.raises((errors.SettingsError, errors.SchemaError, errors.DataError)):
        evaluate(api, f"{source}.collect()", f=api.from_dict({"n": [1, 2]}))


def test_historical_zone_offsets_are_the_same_on_every_system(api):
    source = "pl.LazyFrame({'t': [dt.datetime(1940, 1, 1)]}).select(c('t').dt.replace_time_zone('Europe/Amsterdam').dt.epoch())"
    assert columns(evaluate(api, source)) == columns(evaluate(pl, source))


@pytest.mark.parametrize("side", ["strip_chars", "strip_chars_start", "strip_chars_end"])
def test_all_white_space_is_stripped_and_nothing_else(api, side):
    blanks = [each for each in map(chr, range(sys.maxunicode + 1)) if each.isspace()] + ["\u200b", "\ufeff", "\u180e"]
    texts = [text for each in blanks for text in (each, f"{each}é{each}a{each}", f"{each}\ta {each}")] + ["", None]
    source = f"pl.LazyFrame({{'s': texts}}).select(c('s').str.{side}())"
    assert columns(evaluate(api, source, texts=texts)) == columns(evaluate(pl, source, texts=texts))


@pytest.mark.parametrize(
    "question", ["numeric", "integer", "signed_integer", "unsigned_integer", "float", "decimal", "temporal", "nested"]
)
def test_type_predicates_match_polars(question):
    types = (
        "pl.Int8, pl.UInt64, pl.Float32, pl.Decimal(9, 2), pl.Boolean, pl.String, pl.Binary, pl.Null, pl.Date, pl.Time"
    )
    types += ", pl.Datetime('ms'), pl.Duration('us'), pl.List(pl.Int8), pl.Struct({'a': pl.Int8})"
    source = f"[each.is_{question}() for each in ({types})]"
    assert evaluate(lite, source) == evaluate(pl, source)


def test_a_type_equals_its_class_as_in_polars():
    types = (
        "pl.Datetime('ms'), pl.Decimal(9, 2), pl.List(pl.Int8), pl.Struct({'a': pl.Int8}), pl.Duration('us'), pl.Int8()"
    )
    others = f"{types}, pl.Datetime('us'), pl.Datetime, pl.Decimal, pl.List, pl.Struct, pl.Duration"
    source = f"[(a == b, a != b, b == a, isinstance(a, pl.Int8)) for a in ({types}) for b in ({others})]"
    assert evaluate(lite, source) == evaluate(pl, source)


def test_a_column_named_star_is_one_column_among_others(api):
    frame = api.from_dict({"*": [None, None], "n": [1, 2]})
    for kept in ("f.unique()", "f.select(pl.all())", "f.select('*')", "f.group_by('n').first().select(pl.nth(1, 0))"):
        assert columns(evaluate(api, kept, f=frame)) == columns(frame)
    cells = {"columns": [{"name": "*"}, {"name": "n"}], "rows": [["", "1"], ["", "2"]]}
    steps = [("in", "manual_input", cells), ("a", "clean", {"drop_empty_rows": True}, "in"), ("b", "unique", {}, "a")]
    assert columns(api.open_flow(flow(*steps, ("c", "record_id", {}, "b"))).frame("c"))["n"] == ["1", "2"]


def test_every_character_is_in_a_class_or_outside_it(api):
    texts = [
        chr(index)
        for index in (*range(1, 0x3100), 0xFEFF, 0x1F600, 0x1FAE9)
        if unicodedata.category(chr(index)) != "Cn" or index > 0xFFFF
    ]
    frame = api.from_dict({"s": texts})
    for letter in "WDS":
        text = api.col("s").str
        assert columns(frame.filter(text.contains(f"[\\{letter}]") != text.contains(f"\\{letter}"))) == {"s": []}
