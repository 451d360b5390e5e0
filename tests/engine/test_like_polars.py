"""Each line is evaluated by us and by real Polars, on the same rows. Values, types and order must agree."""

import datetime as dt
import random
from decimal import Decimal

import polars as pl
import polars.selectors
import pytest
from polars.testing import assert_frame_equal

from lite.errors import LiteError
from tests.support.oracles import table
from tests.support.remote import evaluate

NAN, INF = float("nan"), float("inf")
TIMESTAMPS = [
    dt.datetime(2026, 3, 29, 0, 59, 59), dt.datetime(2026, 3, 29, 1), dt.datetime(2026, 10, 25, 1, 30),
    dt.datetime(2026, 3, 31, 23, 30), dt.datetime(1969, 12, 31, 23, 59, 59, 999_000), dt.datetime(2024, 2, 29, 12, 0, 0, 123_456),
    dt.datetime(2021, 1, 3), dt.datetime(1995, 7, 1, 6),
]  # fmt: skip
COLUMNS = {
    "g": (pl.String, ["a", "b", "é"]),
    "s": (pl.String, ["", " Crème brûlée\t", "a,b,,c", "STRAẞE ß", "o'neil-1st", "日本語 text", "-12", "aXbX", "ΟΔΟΣ", "a.b\\c"]),
    "i": (pl.Int64, [-7, -2, 0, 1, 2, 3, 7, 25, 10**9]),
    "j": (pl.Int8, [-3, -1, 0, 1, 2, 5]),
    "u": (pl.UInt32, [0, 1, 2, 9]),
    "x": (pl.Float64, [-7.5, -0.5, 0.0, 0.125, 1.0, 2.5, 3.5, 2.675, 1e12, NAN, INF]),
    "y": (pl.Float64, [-7.5, -2.0, 0.25, 1.0, 2.5, 40.0]),
    "m": (pl.Decimal(10, 2), list(map(Decimal, ["19.99", "-0.05", "0.25", "2.50", "-3.50", "1000.35"]))),
    "b": (pl.Boolean, [True, False]),
    "d": (pl.Date, [timestamp.date() for timestamp in TIMESTAMPS]),
    "t": (pl.Datetime("us"), TIMESTAMPS),
    "n": (pl.Datetime("ns"), TIMESTAMPS),
    "z": (pl.Datetime("us", "UTC"), [timestamp.replace(tzinfo=dt.UTC) for timestamp in TIMESTAMPS]),
    "p": (pl.Duration("us"), [dt.timedelta(0), dt.timedelta(days=1, hours=2), dt.timedelta(seconds=-90.5)]),
    "l": (pl.List(pl.Int64), [[], [1], [3, None, 1, 3], [-2, 5], [None]]),
    "r": (pl.Struct({"a": pl.Int64, "B": pl.String}), [{"a": 1, "B": "x"}, {"a": None, "B": "é"}]),
}  # fmt: skip


def rows(height, seed):
    """Each value is there if there is room, among nulls and repeats."""
    draw = random.Random(seed)

    def column(values):
        pool = [None, *values, *draw.choices([None, *values], k=height)]
        return draw.sample(pool[: max(height, len(values) + 1)], height)

    return pl.DataFrame([pl.Series(name, column(values), dtype) for name, (dtype, values) in COLUMNS.items()])


FRAMES = [rows(0, 0), rows(1, 1), rows(14, 2), rows(60, 3)]
AMSTERDAM = 'c("z").dt.convert_time_zone("Europe/Amsterdam")'


def lines(text):
    return [line.strip() for part in text.strip().splitlines() for line in part.split(" ;; ")]


def each(prefix, calls):
    return [f"{prefix}.{call}" + "()" * (not call.endswith(")")) for call in calls.split(" | ")]


EXPRESSIONS = {
    "arithmetic": lines("""
        c("i") // c("j") ;; c("i") % c("j") ;; c("y") // 2 ;; c("y") % -2 ;; c("i") / c("j") ;; c("x") / 0 ;; 7 // c("j") ;; c("u") // 2
        c("j") ** 2 ;; c("y") ** 2 ;; c("y") ** 0.5 ;; c("u").cast(pl.Int64) ** 19 ;; c("i") + c("b") ;; c("b") + c("b") ;; c("u") * c("j") ;; -c("m")
        c("m") + c("m") ;; c("m") * c("m") ;; c("m") / 3 ;; c("m") / D("0.7") ;; c("m") * 1.5 ;; c("m") % 2 ;; c("m") // 2 ;; c("m") - c("j")
        c("m").cast(pl.Decimal(10, 1)) ;; c("m").cast(pl.Int64) ;; c("m").cast(pl.Float64) ;; c("y").cast(pl.Int8) ;; c("b").cast(pl.Int32)
        c("b") * 255 * 2 ;; (c("y") * 1e-18).log1p() * 1e18 ;; c("x").log1p() ;; c("x").round(400) ;; c("i").cast(pl.Decimal(None, 2))
    """),
    "maths": [
        *each('c("x")', "abs | sign | floor | ceil | round | round(2) | sqrt | exp | log | log10 | log(2) | log(3) | sin | cos | arcsin | arctan | tanh | cbrt"),
        *each('c("x")', 'round(mode="half_away_from_zero") | clip(-1, 3) | clip(upper_bound=1) | is_nan | is_not_nan | is_finite | is_infinite | fill_nan(0) | fill_nan(None)'),
        *each('c("m")', "abs | floor | ceil | round | round(1)"), *each('c("i")', "abs | sign | round(1) | sqrt | floor | clip(0, 5) | log1p"),
    ],
    "logic": lines("""
        c("b") ^ (c("i") > 0) ;; c("i").eq_missing(c("j")) ;; c("i").ne_missing(None) ;; c("x") == c("x") ;; c("i").is_in([1, None], nulls_equal=True)
        c("i").is_in([]) ;; c("i").is_in(c("l")) ;; pl.when(c("b")).then("i").when(c("j") > 0).then(0.5).otherwise(None) ;; pl.when(g="a").then(pl.lit("A"))
        pl.when(c("b")).then("i").otherwise("s") ;; pl.coalesce("j", "i", 0) ;; c("g").replace({"a": "A", None: "?"}) ;; c("j").replace([1, 2], 9)
        c("g").replace_strict({"a": 1}, default=0, return_dtype=pl.Int64) ;; pl.sum_horizontal("i", "j") ;; pl.mean_horizontal("y", "j") ;; pl.max_horizontal("x", "y")
        pl.min_horizontal("x", "y") ;; pl.all_horizontal("b", c("i") > 0) ;; pl.any_horizontal("b", c("i") > 0) ;; c("y").cut([0, 2.5]).cast(pl.String)
        c("i").fill_null(strategy="zero") ;; c("i").fill_null(strategy="max") ;; c("j").fill_null(strategy="mean") ;; c("i").fill_null(c("y"))
        c("g").replace_strict({"a": 1}, default=None) ;; pl.lit([3, 4]) ;; pl.int_ranges("j", 3) ;; c("s").str.splitn(",", 2) ;; c("i").rle_id() ;; c("y").cast(pl.Float32).interpolate()
    """),
    "text": [
        *each('c("s").str', "len_chars | len_bytes | to_lowercase | to_uppercase | to_titlecase | strip_chars | strip_chars_start | reverse"),
        *each('c("s").str', 'strip_chars(" ac") | strip_prefix("a") | strip_suffix("X") | slice(1, 2) | slice(-3) | slice(-9, 7) | slice(20) | head(2) | head(-2) | tail(0) | tail(-1)'),
        *each('c("s").str', 'slice("j", 2) | pad_start(6, "é") | pad_end(6) | zfill(6) | split(",") | split_exact(",", 1) | encode("hex") | encode("base64") | to_integer(strict=False)'),
        'pl.concat_str("s", "i", "b", separator="-")', 'pl.concat_str("s", "y", ignore_nulls=True)', 'pl.format("{} and {}!", "g", "j")',
        'pl.format("{{a}} {} {j}", "g")', 'c("s").str.strip_chars(c("g"))',
        'c("s").str.encode("base64").str.decode("base64")', 'c("g").str.decode("hex", strict=False)',
    ],
    "patterns": each(
        'c("s").str',
        r'contains(r"^\w+ ") | contains(".", literal=True) | contains_any(["X", "."]) | count_matches(r"\w") | count_matches(r"[\s\d]") | count_matches(".", literal=True)'
        r' | find("b") | find("t", literal=True) | extract(r"(\w)(X)", 2) | extract("(q)") | extract_all(r"\W") | replace("X", "$0$0") | replace_all(r"(\w)X", "${1}_")'
        r' | replace_all(r"(?<first>\w)X", "$first") | replace(".", "\\", literal=True) | replace_all("X", "$1", literal=True) | replace_all("X", "\\") | starts_with(c("g"))'
        r' | replace_all(r"[\W_]+", "") | extract(r"([^\W\d]+)") | count_matches(r"[\S]") | count_matches(r"[^\D]") | contains_any(["CRÈ", "AXB"], ascii_case_insensitive=True)',
    ),
    "parts": [
        call
        for column in ['c("t")', 'c("n")', AMSTERDAM]
        for call in each(f"{column}.dt", "year | iso_year | quarter | month | week | weekday | day | ordinal_day | hour | minute | second | millisecond | nanosecond | date | time | is_leap_year")
    ],
    "calendar": [
        call
        for column in ['c("d")', 'c("t")', 'c("n")']
        for call in each(
            f"{column}.dt",
            'month_start | month_end | days_in_month | truncate("1mo") | truncate("1q") | truncate("1w") | truncate("2d") | truncate("15m") | offset_by("1mo") | offset_by("-1y2d")'
            ' | offset_by("36h") | epoch("s") | epoch("d") | epoch("ms") | to_string("%d/%m/%y %A %b %j %e %V") | to_string',
        )
    ],
    "durations": lines("""
        c("t") - c("d") ;; c("d") - c("d").min() ;; c("n") - c("t") ;; c("t") + c("p") ;; c("p") + c("d") ;; c("n") - c("p") ;; c("z") + pl.duration(days="j", hours=2)
        c("p") * 2 ;; 3 * c("p") ;; c("p") / 7 ;; c("p") * 1.5 ;; c("p") - c("p").max() ;; -c("p") ;; c("p").abs() ;; c("p").dt.total_days() ;; c("p").dt.total_seconds()
        c("p").dt.total_hours(fractional=True) ;; c("d").cast(pl.Int32) ;; c("t").cast(pl.Int64) ;; c("i").cast(pl.Datetime("ms")) ;; c("j").cast(pl.Date) ;; c("t").cast(pl.Date)
        pl.date(2024, c("u") + 1, 28) ;; pl.datetime(2024, 2, 29, "u", 30) ;; pl.from_epoch("i") ;; c("d").dt.combine(dt.time(8, 15)) ;; c("t").dt.cast_time_unit("ms")
        c("t").dt.strftime("%F %T%.f %I%p %3f") ;; c("t").dt.strftime("%d.%m.%Y %H:%M").str.to_datetime("%d.%m.%Y %H:%M") ;; c("d").cast(pl.String).str.to_date("%Y-%m-%d")
        c("s").str.to_date("%d/%m/%Y", strict=False) ;; c("t").dt.strftime("%T").str.to_time("%H:%M:%S") ;; c("d").dt.strftime("%d %B %Y").str.to_date("%d %B %Y")
        c("t").dt.round("1w") ;; c("n").dt.round("15m") ;; c("d").dt.round("2d") ;; c("t").dt.truncate(dt.timedelta(hours=1)) ;; pl.date_ranges("d", c("d").dt.offset_by("70d"), "1mo")
        c("t").dt.strftime("%T.%fZ") ;; c("n").dt.strftime("%.9f %9f %Y") ;; pl.when("b").then(pl.lit("epoch")).otherwise(pl.lit("infinity")).str.to_date("%d/%m/%y", strict=False)
    """),
    "nanoseconds": each(
        '(c("d").cast(pl.Datetime("ns")) - pl.duration(nanoseconds=1))',
        'dt.day | cast(pl.Date) | cast(pl.Time) | cast(pl.Datetime("us")) | cast(pl.Datetime("ms")) | sub(c("t")) | add(c("p")) | dt.to_string("%F %T.%f")',
    ),
    "reading dates": [
        *(f'pl.when("b").then(pl.lit("{text}")).str.to_datetime("%F %T%.f")' for text in ["9999-12-31 10:00:00.123456", "1960-01-01 10:00:00.123456789"]),
        'pl.lit("9999-12-31 10:00:00.000").str.to_datetime("%F %T.%f")', 'pl.lit("2024-01-01 10:00:00.123456789").str.to_datetime("%F %T.%f", time_unit="ns")',
        'pl.lit("2024-01-01 10:00:00.123456000+02:00").str.to_datetime("%F %T.%f%:z")', 'pl.lit("10:00:00.123456789").str.to_time("%T%.f")',
        'pl.lit("2024-01-01T23:00:00-0500").str.to_date("%FT%T%z")', 'pl.lit("10:00:00+02:00").str.to_time("%T%:z")', 'c("z").dt.to_string("iso:strict")', 'c("d").dt.to_string("iso:strict")',
    ],
    "zones": [
        AMSTERDAM,
        *each(f"{AMSTERDAM}.dt", 'truncate("1mo") | truncate("1d") | truncate("6h") | truncate("1h") | offset_by("1d") | offset_by("24h") | month_start | replace_time_zone(None) | to_string("%FT%T%:z") | epoch'),
        f"{AMSTERDAM}.cast(pl.String)", f"{AMSTERDAM}.cast(pl.Date)", f'{AMSTERDAM}.dt.to_string("%F %T %z").str.to_datetime("%F %T %z")',
        *(f'c("z").dt.convert_time_zone("{zone}").dt.strftime("%F %R%z")' for zone in ["America/Denver", "Asia/Kolkata", "Australia/Lord_Howe"]),
        *(f'(c("t") + pl.duration(hours=1)).dt.replace_time_zone("Europe/Amsterdam", ambiguous="{how}", non_existent="null")' for how in ["earliest", "latest", "null"]),
        'c("n").dt.replace_time_zone("Asia/Tokyo")', 'c("t").dt.strftime("%F %T").str.to_datetime("%F %T", time_zone="America/New_York")',
    ],
    "nested": [
        *each('c("l").list', "len | first | last | get(1, null_on_oob=True) | sum | min | max | mean | median | reverse | drop_nulls | sort | sort(descending=True, nulls_last=True)"),
        *each('c("l").list', 'unique(maintain_order=True) | n_unique | contains(3) | contains(None) | slice(1, 2) | slice(-2) | slice("j", 1) | slice(1, -1) | head(1) | tail(2) | count_matches(3) | eval(pl.element() * 2)'),
        'c("l").list.filter(pl.element() > 1)', 'c("l").list.concat("i")', 'pl.concat_list("i", "j")', 'c("s").str.split(",").list.join("|")',
        'c("r").struct.field("B")', 'c("r").struct.rename_fields(["k", "v"])', 'pl.struct("i", text="s")', 'pl.struct(cs.float())',
    ],
    "windows": [
        *each('c("i")', "cum_sum | cum_count | cum_min | cum_max(reverse=True) | shift | shift(-2, fill_value=0) | diff | forward_fill | backward_fill(1) | interpolate | reverse | sort"),
        *each('c("i")', 'rank | rank("dense") | rank("max", descending=True) | rank("ordinal") | rank("min") | is_unique | is_duplicated | is_first_distinct | is_last_distinct | sort_by("y", "g", maintain_order=True)'),
        *each('c("y")', "rolling_sum(3) | rolling_mean(3, min_samples=1) | rolling_min(2) | rolling_max(4, center=True, min_samples=2) | rolling_std(3) | rolling_median(3) | pct_change | cum_prod"),
        'c("x").cum_max()', 'c("x").rolling_max(2)', 'c("u").diff()', 'c("m").cum_sum()', 'c("m").pct_change()', 'c("i").sum().over("g")', 'c("i").first().over("g", "b")', 'pl.len().over(c("i") > 0)',
        'c("i").cum_sum().over("g", order_by="d")', 'c("i").shift().cum_sum().over("g")', '(c("y") - c("y").mean()).abs().max().over("g")', 'c("s").n_unique().over("g")',
        'c("i").filter(c("b")).last().over("g")', 'c("y").sort_by("u", maintain_order=True).first().over("g")', 'pl.int_range(pl.len()).over("g")', 'c("i").rank().over("g").max()',
    ],
}  # fmt: skip
AGGREGATIONS = [
    *each('c("y")', 'quantile(0.5) | quantile(0.3, "linear") | quantile(0.75, "lower") | quantile(0.1, "higher") | quantile(0.5, "midpoint") | std(0) | var | null_count | arg_max | product'),
    *each('c("i")', "drop_nulls().first | unique().len | unique(maintain_order=True) | head(2) | tail(2).sum | sort(descending=True) | top_k(2) | cum_sum().max | mode().min | diff().sum"),
    *each('c("b")', "any | all | sum | mean"), 'c("s")', 'c("i").filter(c("b")).sum()', 'c("s").sort_by("u", maintain_order=True).last()', '(c("y") - c("y").mean()).max()',
    'c("y").sum() / pl.len()', 'c("m").sum()', 'c("d").max() - c("d").min()', 'c("g").drop_nulls().sort().str.join("+")', 'pl.cov("y", "j").fill_nan(None) * (pl.len() > 9)',
    *each('c("i")', 'sort().tail(2) | sort().filter(c("b")) | reverse().sort() | sum().sort() | slice(-4, 2) | min_by("u") | first(ignore_nulls=True) | dot("j")'),
    'c("s").filter(c("s") == "-12").cast(pl.Int64).max()', 'c("b").value_counts().len()',
    'c("u").head(5).mode().sort()', 'c("u").filter(c("u") > c("u").min()).value_counts().struct.field("count").sort()', 'c("t").dt.cast_time_unit("ms").mean().dt.microsecond() % 1000',
]  # fmt: skip
FRAME_CALLS = lines("""
    f.select(cs.numeric()) ;; f.select(cs.temporal() - cs.by_name("n")) ;; f.select(~cs.numeric() & ~cs.nested()) ;; f.select(c("^[ij]$") + 1) ;; f.select(c(pl.Float64).round())
    f.select(pl.all().exclude("r", "l").name.suffix("_x")) ;; f.select(c("j", "i").max().name.prefix("top ")) ;; f.select(cs.starts_with("g") | cs.boolean()) ;; f.select(pl.exclude(pl.String))
    f.select(c("i").unique(maintain_order=True)) ;; f.select(c("s").drop_nulls().sort().head(3)) ;; f.select(pl.sum("i", "j")) ;; f.drop(cs.float()) ;; f.rename(str.upper)
    f.filter(c("i") == c("i").max().over("g")) ;; f.remove(c("b")) ;; f.tail(3) ;; f.collect().head(-2) ;; f.slice(-4, 2) ;; f.reverse() ;; f.with_row_index("k", 5) ;; f.cast({"i": pl.Float64})
    f.sort(c("i").abs(), descending=True, maintain_order=True).with_row_index().filter("b") ;; f.select("i").top_k(3, by="i") ;; f.select("i", "y").shift(2) ;; f.drop_nulls(["i", "s"]) ;; f.drop_nulls()
    f.select("i", "s", "y").fill_null(0) ;; f.select("x", "s").fill_nan(1) ;; f.select("i", "s").fill_null(strategy="forward") ;; f.drop_nans() ;; f.select("i", "y").sum() ;; f.select("s", "y").null_count()
    f.unique("g", keep="first", maintain_order=True) ;; f.unique(["b", "u"], keep="last", maintain_order=True) ;; f.unique("i", keep="none", maintain_order=True) ;; f.select("x", "b").unique(maintain_order=True)
    f.explode("l") ;; f.explode("l", empty_as_null=True, keep_nulls=False).sort("g", maintain_order=True) ;; f.with_columns(k="l").explode("l", "k") ;; f.unnest("r") ;; f.unnest("r", separator=".")
    f.collect().unpivot(["i", "y"], index="g") ;; f.collect().unpivot(["i", "s"], index=["g", "b"], value_name="v") ;; f.select("g", "j", "u").collect().unpivot(index="g")
    pl.concat([f, f.sort("i", maintain_order=True).head(2)]) ;; pl.concat([f.select("j", "g"), f.select(j="y", g="i")], how="vertical_relaxed") ;; pl.concat([f.select("i"), f.select("s", "i")], how="diagonal")
    pl.concat([f.select("i"), f.select("s").reverse()], how="horizontal") ;; f.select("i", "g").collect().group_by("g", maintain_order=True).head(2) ;; f.select("g", "i", "y").group_by("g", maintain_order=True).sum()
    f.group_by(c("i") % 2, maintain_order=True).agg(cs.float().min()) ;; f.sort("y", maintain_order=True).group_by("g", maintain_order=True).agg(c("i").first(), c("s"))
    f.select("g", "i").join(f.select("g", "y").unique("g", maintain_order=True, keep="first"), "g", "left", nulls_equal=True, validate="m:1", maintain_order="left")
    f.select("j", "g").join(f.select("u", "g"), left_on="j", right_on="u", how="full", coalesce=False, maintain_order="left_right") ;; f.select("g").join(f.select("g", "u"), "g", "full", coalesce=True, maintain_order="left_right")
    f.select("i").join(f.select("u"), left_on=c("i") + 1, right_on=c("u").cast(pl.Int64), maintain_order="left_right") ;; f.select("g").join(f.select("g"), "g", coalesce=False, maintain_order="left_right")
    f.select(c("i").sort().sort_by("y", maintain_order=True)) ;; f.select(c("i", "j").head(3), top=c("y").max()) ;; f.select(c("s").filter(c("s") == "-12").cast(pl.Int64).cum_sum())
    f.group_by("g").len().sort("g").join(f.select("g", "u"), "g", "full", maintain_order="left_right") ;; f.select("g", "i").join(f.select("g", "u"), "g", "left", maintain_order="right_left")
    f.select("p", "d").sum() ;; f.select("p", "d").median() ;; f.gather_every(3, 1) ;; f.collect().select("i", "y", "s", "b", "m", "l").describe() ;; f.select(pl.nth(1), pl.first(), pl.col.j)
    f.select("g", k=c("i").map_elements(hex, pl.String) + "!") ;; f.filter(f.collect()["i"] > f.collect()["j"]) ;; f.select(c("i") + f.collect()["s"].str.len_chars()) ;; f.collect()["g"].value_counts().sort("g")
    pl.concat([f.clear(), *(part.lazy() for part in f.collect().partition_by("g"))]) ;; f.collect()[1:3, :2] ;; pl.DataFrame([(1, "a"), (2, "b")], ["n", "s"], orient="row").with_columns(pl.Series("k", [3, 4]))
    f.drop_nulls("t").sort("t").group_by_dynamic("t", every="1w", group_by="g").agg(pl.len()) ;; pl.DataFrame({"a": [2, None], "b": "x"}, schema_overrides={"a": pl.Int8}).to_dummies()
    f.unpivot(["i"], index=cs.string()) ;; f.drop_nans(cs.float()) ;; f.drop_nulls([]) ;; f.select(cs.float().exclude("x") - cs.by_name("i") | cs.boolean())
    f.select("g", "i").collect().group_by("g", maintain_order=True).tail(1) ;; pl.DataFrame({"a": {"x": [1, 2], "y": "k"}, "b": (n for n in (3, 4))})
    pl.DataFrame([__import__("collections").namedtuple("Row", "a b")(1, 2)] * 3) ;; pl.DataFrame([{"a": 1}, None])
    pl.concat([pl.DataFrame({"a": [each]}) for each in [0.5, *[1] * 16, "x"]], how="vertical_relaxed")
    pl.date_range(dt.date(2024, 1, 31), dt.date(2024, 5, 1), "1mo", eager=True).to_frame()
""") + [
    f'f.select("i", "g").drop_nulls("i").sort("i", maintain_order=True).join_asof(f.select("g", "s", i=c("j").cast(pl.Int64)).drop_nulls("i").sort("i", maintain_order=True), on="i", check_sortedness=False, {how})'
    for how in ['strategy="backward"', 'strategy="forward"', 'by="g"', "tolerance=1", "allow_exact_matches=False, coalesce=False"]
] + [
    'f.select("y").drop_nulls().sort("y").join_asof(f.select(k=c("u") * 1.0).drop_nulls().unique().sort("k"), left_on="y", right_on="k", strategy="nearest")',
    'f.select("t").drop_nulls().sort("t").join_asof(f.select(k=c("d").cast(pl.Datetime)).drop_nulls().sort("k"), left_on="t", right_on="k", tolerance="2h")',
    *(f'f.collect().pivot("g", index="u", values="i", aggregate_function={how})' for how in ['"sum"', '"first"', '"len"', '"mean"', "pl.element().max() + 1"]),
    'f.collect().drop_nulls("j").pivot("j", index=["b", "g"], values=["i", "y"], aggregate_function="min", sort_columns=True)',
]  # fmt: skip


def differences(api, sources):
    found = []
    for data in FRAMES:
        frame = api.from_arrow(data)
        for source in sources:
            expected = evaluate(pl, source, f=data.lazy()).lazy().collect()
            ours = pl.from_arrow(table(evaluate(api, f"({source}).lazy()", f=frame)))
            if ours.columns != expected.columns:
                found.append(f"{source}: {ours.columns} for {expected.columns}")
                continue
            for name in expected.columns:
                try:
                    assert_frame_equal(ours.select(name), expected.select(name), rel_tol=1e-9, abs_tol=1e-9)
                except AssertionError:
                    both = [(a, b) for a, b in zip(ours[name], expected[name], strict=False) if str(a) != str(b)]
                    where = name if len(source) > 400 else f"{source}, {name}"
                    found.append(
                        f"{where} [{data.height} rows]: {ours[name].dtype} for {expected[name].dtype}, {both[:3]}"
                    )
    return found


def with_aliases(sources):
    return ", ".join(f"({source}).alias({source!r})" for source in sources)


@pytest.mark.parametrize("family", EXPRESSIONS)
def test_expressions_match_polars(api, family):
    assert not "\n".join(differences(api, [f"f.with_columns({with_aliases(EXPRESSIONS[family])})"]))


def test_aggregations_match_polars(api):
    assert not "\n".join(differences(api, [f'f.group_by("g", maintain_order=True).agg({with_aliases(AGGREGATIONS)})']))


@pytest.mark.parametrize("part", range(4))
def test_frame_methods_match_polars(api, part):
    assert not "\n".join(differences(api, FRAME_CALLS[part::4]))


def test_results_are_named_as_in_polars(api):
    sources = [source for family in EXPRESSIONS.values() for source in family]
    names = "[" + ", ".join(f"f.select({source}).collect_schema().names()[0]" for source in sources) + "]"
    ours, theirs = evaluate(api, names, f=api.from_arrow(FRAMES[1])), evaluate(pl, names, f=FRAMES[1].lazy())
    assert dict(zip(sources, ours, strict=True)) == dict(zip(sources, theirs, strict=True))


def test_name_keep_skips_leading_literals_as_polars_does(api):
    sources = lines("""
        100 - c("i")
        1 + c("j") * c("i")
        (c("j") + c("i")).alias("other")
        pl.when(c("i") > 0).then(1).otherwise(0)
        pl.when(c("i") > 0).then(1).otherwise(c("j"))
    """)
    names = "[" + ", ".join(f"f.select(({source}).name.keep()).collect_schema().names()" for source in sources) + "]"
    assert evaluate(api, names, f=api.from_arrow(FRAMES[1])) == evaluate(pl, names, f=FRAMES[1].lazy())


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("pl.count()", "to count the rows"),
        ('c("s").str.concat()', "does not have str.concat"),
        ('c("i").rolling_sum(2, min_periods=1)', "min_periods"),
        ('c("i").replace(1, 2, default=3)', "default"),
    ],
)
def test_calls_that_polars_2_removed_are_errors(api, source, message):
    with pytest.raises(LiteError, match=message):
        evaluate(api, source)
