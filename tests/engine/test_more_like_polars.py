"""More calls that are compared with real Polars on edge values: folds, ranges, windows of time, Enums and arrays."""

import itertools
from types import SimpleNamespace

import polars as pl
import pytest

import lite
from lite import errors, exceptions
from tests.engine.test_like_polars import FRAMES, each, lines, with_aliases
from tests.support.oracles import columns, flow, table
from tests.support.remote import evaluate
from tests.support.snippet_runs import differences

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

EMPTY_AND_FULL = FRAMES[0], FRAMES[2]
SIZE = 'c("g").cast(pl.Enum(["é", "b", "a", "unused"]))'
PAIR = 'pl.concat_list("i", "u").cast(pl.Array(pl.Int64, 2))'
E = "pl.element()"
EXPRESSIONS = {
    "folds": lines("""
        pl.fold(pl.lit(0, pl.Int64), lambda a, b: a + b, c("i", "j")) ;; pl.fold(pl.lit(True), lambda a, b: a & b, cs.integer() > 0)
        pl.reduce(lambda a, b: a - b, ["y", "i", c("j") * 2]) ;; pl.reduce(lambda a, b: a + b.fill_null("?"), cs.string())
        pl.cum_reduce(lambda a, b: a + b, c("x", "y")) ;; pl.cum_fold(c("y") * 0, lambda a, b: a + b, ["x"]) ;; pl.cum_sum_horizontal("x", "y")
        pl.fold(c("y"), lambda a, b: a + b, cs.binary()) ;; pl.reduce(lambda a, b: a * b, cs.float()).sum().over("g")
    """),
    "bits and bins": lines("""
        c("i") & 6 ;; c("j") | c("i") ;; ~c("j") ;; 6 ^ c("u") ;; ~c("u") ;; c("x").is_close(c("x").round(1), abs_tol=0.03) ;; c("x").is_close("x", nans_equal=True)
        c("x").cut([0, 2.5]) ;; c("i").cut([2, -2], labels=["z", "m", "a"], left_closed=True) ;; c("y").cut([1]).rank("dense") ;; c("y").cut([1], include_breaks=True).struct.field("breakpoint")
        c("y").qcut([0.5], labels=["low", "high"]).cast(pl.String) ;; c("i").qcut(4, allow_duplicates=True, left_closed=True).cast(pl.String) ;; c("y").qcut(2).over("g").cast(pl.String)
        c("y").qcut(2, include_breaks=True).struct.field("breakpoint") ;; c("s").repeat_by("u") ;; c("d").to_physical() ;; c("p").to_physical()
    """),
    "enums": [
        SIZE, f'{SIZE} > "b"', f'{SIZE} <= c("g").reverse()', f'{SIZE} == "other"', f'{SIZE} != c("s")', 'c("s").cast(pl.Enum(["", "a,b,,c", "o\'neil-1st"]), strict=False)',
        *each(SIZE, 'sort | max | min().over("b") | rank("min") | to_physical | fill_null("unused") | fill_null(c("s")) | is_in(["a"]) | shift | forward_fill | cast(pl.String) | replace("a", "b") | n_unique'),
        f'pl.when("b").then({SIZE}).otherwise(pl.lit("a"))', f"pl.concat_list({SIZE}, {SIZE}.reverse()).list.sort()", f'pl.concat_str({SIZE}, "s")', f"pl.struct({SIZE})",
    ],
    "arrays": [PAIR, *each(f"{PAIR}.arr", f"sort | reverse | sum | max | contains(2) | get(1) | len | head(1) | shift | to_list | arg_max | eval({E} * 2) | agg({E}.min())"), 'pl.concat_list("i", "i").list.to_array(2)'],
    "lists": [
        *each('c("l").list', f"eval({E}.sum()) | eval({E}.rank()) | eval({E} - {E}.mean()) | eval({E}.sort(descending=True).head(2)) | eval({E}.cum_sum()) | eval({E}.unique(maintain_order=True))"),
        *each('c("l").list', f'agg({E}.sum()) | agg({E}.first()) | agg({E}.n_unique()) | agg({E}.null_count()) | agg({E} * 2) | agg({E}.drop_nulls()) | agg({E}.max() - {E}.min()) | agg({E}.filter({E} > 1).mean())'),
        *each('c("l").list', f'eval({E}.sum() + c("i")) | agg(({E} * c("i")).sum()) | agg({E}.max() > c("i")) | filter({E} > {E}.mean())'),
        *each('c("l").list', f"arg_min | diff | shift(-1) | gather([0, -1], null_on_oob=True) | eval({E}.reverse()).list.eval({E} + 1) | agg({E}.len()).cum_sum()"),
        *(f'c("l").list.set_{name}(c("l").reverse()).list.sort()' for name in ("union", "intersection", "difference", "symmetric_difference")),
        f'c("s").str.split(",").list.agg({E}.str.len_chars().max())', f'pl.concat_list(c("l").implode().over("g")).list.eval({E}.list.agg({E}.sum()))',
    ],
    "text and structs": [
        *each('c("s").str', r'extract_groups(r"(?<first>\w)(X)?(,)?") | extract_groups("([(])|(?:a)(.)") | replace_many({"a": "b", "b": "a", ".": "日"}) | replace_many(["X", ","], [""]) | replace_many(["a", "aX"], ["1", "2"], leftmost=True)'),
        'c("r").struct.with_fields(pl.field("a") + 1, k=c("s"))', 'c("i").cast(pl.String).str.json_decode(pl.Float64)', 'c("s").str.json_path_match("$")',
        """pl.format('{{"a": [{}, null], "d": "{}", "z": 1}}', "y", "d").str.json_decode(pl.Struct({"d": pl.Date, "a": pl.List(pl.Int64), "no": pl.Boolean}))""",
        *(f"""pl.format('{{{{"a": [{{}}, {{{{"k": "é"}}}}]}}}}', "i").str.json_path_match("{path}")""" for path in ("$.a", "$.a[0]", "$['a'][1].k", "$.a[5]", "$.b.c")),
    ],
    "time": [
        *(f'c("{name}").dt.replace({parts})' for name in "dtnz" for parts in ("day=1", 'year=2000, month=c("u") + 1, day=28')), 'c("t").dt.replace(hour=0, microsecond=5)',
        *(f'pl.datetime_ranges("t", c("t").dt.offset_by("{length}"), "{every}", closed="{closed}")' for length, every, closed in [("3h", "90m", "left"), ("1y", "5mo", "both"), ("3d", "1d", "none"), ("-1d", "1h", "right"), ("3mo", "1mo2h", "both")]),
        'pl.datetime_ranges("d", c("d").dt.offset_by("2d"), "1d", time_zone="Europe/Oslo", time_unit="ms")', 'pl.date_ranges("d", c("d").dt.offset_by("2w"), "1w", closed="right")',
    ],
    "windows": [
        *each('c("i")', 'over("g", mapping_strategy="join") | sort().head(2).over("g", "b", mapping_strategy="join") | sum().over("g", mapping_strategy="join") | over("g", mapping_strategy="explode")'),
        *each('c("y")', 'rolling_quantile(0.5, "linear", 3, min_samples=1) | arg_sort().is_null | ewm_mean(span=3) | ewm_mean(alpha=0.3, adjust=False, min_samples=2) | ewm_mean(half_life=2, ignore_nulls=True)'),
        'c("y").ewm_mean(span=2).over("g", order_by="u")', 'c("i").cum_sum().map_elements(hex, pl.String).over("g", "b")', 'c("y").map_batches(lambda values: values - values.min(), pl.Float64).over("b")',
        'c("i").map_batches(lambda values: values.fill_null(0) * 2, pl.Int64)', "pl.int_range(0, pl.len() * 2, 2)", 'pl.repeat("a", pl.len())', 'c("i").set_sorted()', 'c("s").gather(pl.int_range(pl.len()).reverse())',
    ],
}  # fmt: skip
AGGREGATIONS = [
    *each('c("y")', "skew | skew(bias=False) | kurtosis | kurtosis(fisher=False, bias=False) | abs().entropy | abs().entropy(2, normalize=False) | gather_every(2, 1) | gather([0, -1]) | unique_counts"),
    *each('c("l").explode()', "alias('items') | sum | drop_nulls().unique(maintain_order=True)"), 'c("b").arg_true()', 'c("y").top_k_by("y", 2)', f"{SIZE}.max()", 'c("u").drop_nulls().arg_sort().len()',
    'c("i").map_elements(abs, pl.Int64).sum()', 'c("y").ewm_mean(com=1).last()', 'c("u").sample(fraction=0.5).len()', 'c("b").value_counts(normalize=True).struct.field("proportion").max()',
    f'c("i").implode().list.agg({E}.max())', 'pl.int_range(c("u").count())',
]  # fmt: skip
TIMES = 'f.drop_nulls("t").sort("t", maintain_order=True)'
NUMBERS = 'f.drop_nulls("j").with_columns(c("j").cast(pl.Int64)).sort("j", maintain_order=True)'
FRAME_CALLS = lines(f"""
    f.select(c("l").explode()) ;; f.select(c("l").list.explode(empty_as_null=True, keep_nulls=False) * 2, top=c("i").max()) ;; f.select(c("l").explode().sum(), c("s").str.split(",").explode().n_unique())
    f.select(c("i", "s").sort_by("u", maintain_order=True).head(2).over("g", mapping_strategy="explode"), k=c("y").sort().tail(2).over("g", mapping_strategy="explode"))
    f.select(c("i").sum().over("g", "b", mapping_strategy="explode")) ;; f.select(c("r").struct.unnest()) ;; f.with_columns(c("r").struct.field("B", "a").name.prefix("r_")) ;; f.select(pl.all().name.replace("^(.)$", "${{1}}_"))
    f.select(c("s").str.extract_groups("(?<x>.)(?<y>.)").struct.unnest()) ;; f.select(pl.date_range(c("d").min().fill_null(dt.date(2026, 1, 1)), dt.date(2026, 2, 1), "9y")) ;; pl.select(pl.int_range(5, 0, -2, dtype=pl.Int8), k=pl.repeat(1.5, 3))
    pl.datetime_range(dt.datetime(2026, 3, 29), dt.datetime(2026, 3, 29, 5), "1h", time_zone="Europe/Oslo", eager=True) ;; pl.datetime_range(dt.date(2026, 1, 2), dt.date(2026, 1, 1), eager=True)
    f.with_columns({SIZE}).collect().sort("g", descending=True, maintain_order=True).select("g", "i") ;; f.group_by({SIZE}).len().sort("g") ;; f.select({SIZE}, "i").join(f.select({SIZE}).unique(), "g", maintain_order="left")
    pl.concat([f.select({SIZE})] * 2) ;; f.select({SIZE}, {PAIR}, "s", "l").select(cs.enum(), cs.array(), cs.string(), cs.list()) ;; f.select({PAIR}).collect().explode("i") ;; f.select({SIZE}).collect()["g"].unique().sort()
    pl.concat([f.select("i").head(2), f.select("s")], how="horizontal_extend") ;; pl.concat([f.collect()["i"], f.collect()["i"].reverse()]) ;; f.select("i", "y").quantile(0.3) ;; f.set_sorted("i").select("i")
    pl.concat([f.select("u", "i").drop_nulls().unique("u", keep="first"), f.select("y", "u").drop_nulls().unique("u", keep="last")], how="align")
    f.select("i", "s").update(f.select(i="u").cast(pl.Int64).head(3)) ;; f.select("u", "y").update(f.select("u", "y").drop_nulls("u").unique("u", keep="last"), "u", include_nulls=True)
    f.collect().select("g", "b").is_duplicated() ;; f.collect().select("x", "y").sum_horizontal() ;; f.collect().select("i", "j").max_horizontal() ;; f.collect()["r"].struct.field("B") ;; f.collect()["r"].struct.unnest()
    f.select("i", "r").collect()[::-3] ;; f.select("i").collect()[1:9:2] ;; f.select("g", c("i").is_in(pl.Series([1, 2]).implode())) ;; f.select({SIZE}, "s").fill_null("other")
    pl.DataFrame({{"a": [3, 1, 2], "b": ["y", "x", None]}})[[2, 0, -1]] ;; pl.DataFrame({{"a": ["y", "x", "z"]}}).to_dummies(drop_first=True) ;; pl.Series([1.5, 4]).describe()
    pl.DataFrame({{"a": [1, 2], "b": [3, 4]}}).partition_by("a", include_key=False)[1] ;; f.select(pl.struct("i").cast(pl.Struct([pl.Field("i", pl.Float64)])))
    pl.collect_all([f.select("i"), f.select("s").tail(2)])[1] ;; pl.from_records([(1, "a"), (2, None)], ["n", "s"], orient="row")
    f.collect().equals(f.collect()) ;; f.collect().equals(f.collect(), null_equal=False) ;; f.collect().equals(f.reverse().collect()) ;; f.select("i").collect().equals(f.select(i="s").collect()) ;; f.collect()["j"].equals(f.collect()["j"] * 1.0)
    {NUMBERS}.select(c("y").rolling_sum_by("j", "2i"), c("i").rolling_max_by("j", "3i", closed="both", min_samples=2)) ;; {TIMES}.select(c("y").rolling_mean_by("t", "1mo"))
""")  # fmt: skip
COLLECTED = 'agg(c("i"), first=c("s").first(), n=pl.len(), total=c("y").sum())'
TIME_WINDOWS = [
    *(
        f'{NUMBERS}.group_by_dynamic("j", every="{every}i", period="{period}i", offset="{offset}i", closed="{closed}", include_boundaries=True).{COLLECTED}'
        for (every, period, offset), closed in zip([(2, 5, 0), (3, 1, 1), (2, 2, -3), (1, 1, 0), (2, 3, 5), (2, 2, 0)], itertools.cycle(["left", "right", "both", "none"]))
    ),
    *(
        f'{TIMES}.group_by_dynamic({arguments}).{COLLECTED}'
        for arguments in [
            '"t", every="1mo", period="3mo", label="right"', '"t", every="1w", start_by="thursday", closed="right"', '"t", every="6h", offset="-1h", closed="both", label="datapoint"',
            '"t", every="1y", period="18mo", start_by="datapoint", include_boundaries=True', '"t", every="1d", period="1mo", group_by="g"',
            'c("t").dt.date(), every="1q", period="1y", include_boundaries=True', 'c("t").dt.replace_time_zone("UTC").dt.convert_time_zone("Europe/Amsterdam"), every="1d", period="2d"',
        ]
    ),
    *(f'{NUMBERS}.rolling("j", {arguments}).{COLLECTED}' for arguments in ['period="2i"', 'period="3i", closed="left"', 'period="2i", offset="1i", closed="both"', 'period="1i", closed="none"']),
    f'{TIMES}.rolling("t", period="1mo", group_by="g").{COLLECTED}.sort("g", nulls_last=True, maintain_order=True)', f'{TIMES}.select(c("t").dt.date(), "y").rolling("t", period="3d").agg(pl.all().max())',
    f'{NUMBERS}.rolling("j", period="2i", closed="both", group_by="b").agg(c("y").mean(), pl.len(), n=c("s").n_unique()).sort("b", maintain_order=True)',
    f'{NUMBERS}.select("s", "j").collect().upsample("j", every="2i")', f'{NUMBERS}.select("s", "j", "g").collect().upsample("j", every="1i", group_by="g", maintain_order=True)',
    f'{TIMES}.select(c("t").dt.truncate("1y").dt.date(), "i").collect().upsample("t", every="5y")',
]  # fmt: skip


@pytest.mark.parametrize("family", EXPRESSIONS)
def test_expressions_match_polars(api, family):
    assert not differences(api, [f"f.select({with_aliases(EXPRESSIONS[family])}, 'g')"], EMPTY_AND_FULL)


def test_aggregations_match_polars(api):
    assert not differences(api, [f'f.group_by("g", maintain_order=True).agg({with_aliases(AGGREGATIONS)})'], FRAMES[:3])


def test_frame_methods_match_polars(api):
    assert not differences(api, FRAME_CALLS, EMPTY_AND_FULL)


def test_windows_of_time_match_polars(api):
    assert not differences(api, TIME_WINDOWS, [FRAMES[2]])


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ('f.select(c("s").cast(pl.Enum(["a"])))', "InvalidOperationError"), (f'f.select({SIZE} < "other")', "InvalidOperationError"),
        ('f.select(c("i").cast(pl.Int8))', "InvalidOperationError"), ('f.select(c("l").list.to_array(1))', "ComputeError"),
        ('f.select("i", "i")', "DuplicateError"), ('f.select("none")', "ColumnNotFoundError"), ('pl.read_csv(b"")', "NoDataError"),
        ('pl.concat([f.select("i"), f.select("s").head(1)], how="horizontal")', "ShapeError"), ("f.with_columns(pl.int_range(3))", "ShapeError"),
        ('f.select(c("s").str.json_decode(pl.Int64))', "ComputeError"), ("""pl.Series(['"7"']).str.json_decode(pl.Int64).to_frame()""", "ComputeError"),
        ('f.select(c("u").clip(0, 1).qcut(9))', "PolarsError"), ('f.rolling("t", period="1d").agg(pl.len())', "PolarsError"),
        ('f.group_by_dynamic("j", every="-1i").agg(pl.len())', "PolarsError"), ('f.select(c("l").list.gather([9]))', "PolarsError"),
    ],
)  # fmt: skip
def test_an_error_is_caught_by_the_name_that_polars_has_for_it(api, source, error):
    for package, frame, names in ((api, api.from_arrow(FRAMES[2]), exceptions), (pl, FRAMES[2].lazy(), pl.exceptions)):
        with pytest.raises(getattr(names, error)):
            evaluate(package, f"{source}.lazy().collect()", f=frame)


def test_an_enum_is_text_and_an_array_is_a_list_outside_python(api, tmp_path):
    rows = {"size": ["L", None, "S"], "pair": [[1, 2], None, [3, None]], "sizes": [["S"], [], None]}
    types = "{'size': (size := pl.Enum(['S', 'L'])), 'pair': pl.Array(pl.Int64, 2), 'sizes': pl.List(size)}"
    frame = evaluate(api, f"pl.DataFrame(rows, {types})", rows=rows)
    for name in ("a.parquet", "a.arrow", "a.ndjson", "a.avro"):
        frame.write(tmp_path / name)
        assert columns(api.read(tmp_path / name)) == rows
    frame.select("size").write(tmp_path / "a.xlsx")
    assert api.read(tmp_path / "a.xlsx").drop_nulls().rows() == [("L",), ("S",)]
    frame.write_catalog_table("sizes")
    api.write_catalog_table(frame, "sizes", write_mode="overwrite")
    code = flow(("code", "code", {"code": f"pl.DataFrame({rows}, {types})"}))
    for read in (
        api.read_catalog_table("sizes"),
        frame.sql("FROM self"),
        api.open_flow(code, trusted=True).frame("code"),
    ):
        assert (columns(read), str(read.dtypes)) == (rows, "[String, List(Int64), List(String)]")
    assert pl.DataFrame(table(frame)).to_dict(as_series=False) == rows


@pytest.mark.parametrize("other", ['c("i")', "pl.len()", 'c("l").reverse().explode()'])
def test_an_exploded_column_is_not_combined_with_another(other):
    with pytest.raises(errors.UnsupportedError, match="Make it a column first"):
        evaluate(lite, f'f.select(c("l").explode() + {other})', f=lite.from_arrow(FRAMES[2]))


def test_a_formula_does_not_combine_the_bits_of_numbers(api):
    for text in ("not [i]", "not([i])", "[i] and [i]", "or([i], [i])"):
        with pytest.raises(errors.SchemaError, match="true or false"):
            api.from_dict({"i": [1]}).select(api.formula(text)).collect()


def test_the_modules_that_polars_has_can_be_imported(api):
    code = """
import polars.selectors as cs
from polars.exceptions import ColumnNotFoundError
from polars.testing import assert_frame_equal, assert_series_equal
assert_frame_equal(input_df, input_df.reverse().with_columns(cs.float() + 1e-9), check_row_order=False)
try:
    assert_series_equal(input_df["x"], input_df["x"].reverse())
except AssertionError as error:
    output_df = pl.select(pl.lit(str(error)))
"""
    assert (
        api.run_code(code, api.from_dict({"x": [1.0, 2.0]})).item()
        == 'The values of "values" in row 0 differ: 1.0 and 2.0.'
    )


def test_numbers_and_arrays_of_numpy_keep_their_kind():
    """NumPy is no dependency, so this stands in for its arrays and numbers, which have the same `tolist`."""

    def numpy(value):
        members = {"__module__": "numpy", "dtype": SimpleNamespace(kind="i"), "tolist": lambda _: value}
        return type(
            "generic", (), members | ({"__iter__": lambda _: map(numpy, value)} if isinstance(value, list) else {})
        )()

    frame = lite.DataFrame({"a": numpy([1, 2]), "b": [numpy(0.5), None]})
    assert frame.with_columns(lite.col("a") + numpy(1)).rows() == [(2, 0.5), (3, None)]
