"""Draws whole Polars expressions, as source text, and tables of edge values to compute them on."""

import datetime as dt
import random
import re
from decimal import Decimal

import polars as pl

NAN, INF = float("nan"), float("inf")
ZONE = "Europe/Amsterdam"
# Around both clock changes of 2026 in ZONE, and a day before each.
_MOMENTS = [
    *(dt.datetime(2026, 3, day, hour, 30) for day in (28, 29) for hour in (0, 1)),
    *(dt.datetime(2026, 10, day, hour, 30) for day in (24, 25) for hour in (0, 1)),
    dt.datetime(1969, 12, 31, 23, 59, 59, 999_999), dt.datetime(1970, 1, 1), dt.datetime(2024, 2, 29, 12, 0, 0, 123_456),
    dt.datetime(2021, 1, 3, 23, 45), dt.datetime(2069, 1, 31, 7, 7, 30), dt.datetime(1950, 12, 31, 12),
]  # fmt: skip
_NUMBER_TEXTS = [
    "0", "+7", "007", "1.", ".5", "-.5", "19.999", "0.125", "0.135", "-2.5", "1e3", "1E-2", "1.e2", " 1", "1 ",
    "1,5", "1_000", "0x10", "", ".", "-", "NaN", "nan", "inf", "+inf", "-Infinity", "INF", "300", "0.1234567890123456789",
]  # fmt: skip
_DATE_TEXTS = [
    "2026-01-31", "2026-1-5", "2026-02-30", "31/01/2026", "2026-01-31 08:15:00",
    "2026-01-31T08:15:00", "2026-01-31 08:15", "2026-01-31 8:5:3", "2026-01-31 08:15:00.25", "2026-01-31 24:00:00", "5 Jan 2026",
    "05 JAN 2026", "08:15", "08:15:30", "8:15 PM", "12:00 am", "20260131", "2026-01-31T08:15:00+01:00", "",
]  # fmt: skip
_TEXTS = [
    "", " ", "a", "a,b", ",a,,b,", "mc d mcd", "Crème brûlée\t", "STRAẞE ß", "o'neil-1st", "日本語 text", "-12", "aXbX", "ΟΔΟΣ",
    "a.b\\c", "two\nlines\r\n", "e\u0301👍🏽", "\u00a0x\u2003", "ǆ xİı", "hello wORLD_x 3d", "$1 100%", "ǰ ﬃ",
]  # fmt: skip
# The columns of each kind of value: their types, and their values.
COLUMNS = {
    "int": {
        "i": (pl.Int64, [-25, -7, -2, -1, 0, 1, 2, 3, 15, 10**9]),
        "j": (pl.Int8, [-3, -1, 0, 1, 2, 5]),
        "u": (pl.UInt32, [0, 1, 2, 9]),
    },
    "float": {
        "x": (pl.Float64, [-7.5, -0.5, -0.0, 0.0, 0.1, 0.125, 1.0, 1.005, 2.5, 2.675, 1e-7, 1e9, NAN, INF, -INF]),
        "y": (pl.Float64, [-7.5, -2.0, 0.25, 0.3, 1.0, 2.5, 40.0]),
        "h": (pl.Float32, [-1.5, 0.0, 0.1, 2.5]),
    },
    "decimal": {
        "m": (pl.Decimal(10, 2), list(map(Decimal, ["19.99", "-0.05", "0.00", "0.25", "2.50", "-3.50", "1000.35"]))),
        "k": (pl.Decimal(20, 4), list(map(Decimal, ["0.1250", "-0.1350", "3.0000", "12345.6789"]))),
    },
    "bool": {"b": (pl.Boolean, [True, False]), "a": (pl.Boolean, [True, False])},
    "text": {"s": (pl.String, _TEXTS), "g": (pl.String, ["a", "b", "é", ","])},
    "number_text": {"nt": (pl.String, _NUMBER_TEXTS)},
    "date_text": {"dt": (pl.String, _DATE_TEXTS)},
    "short_date_text": {"st": (pl.String, ["69-03-01", "70-03-01", "68-12-31", "00-02-29", "69-02-29", "99-1-1"])},
    "date": {"d": (pl.Date, [moment.date() for moment in _MOMENTS])},
    "datetime": {"t": (pl.Datetime("us"), _MOMENTS), "v": (pl.Datetime("us"), _MOMENTS)},
    "nanos": {"n": (pl.Datetime("ns"), _MOMENTS)},
    "millis": {"ms": (pl.Datetime("ms"), _MOMENTS)},
    "zoned": {"z": (pl.Datetime("us", ZONE), [moment.replace(tzinfo=dt.UTC) for moment in _MOMENTS])},
    "time": {"o": (pl.Time, [dt.time(0), dt.time(8, 15, 30), dt.time(12), dt.time(23, 59, 59, 999_999)])},
    "duration": {"p": (pl.Duration("us"), [dt.timedelta(seconds=each) for each in (0, 93_600, -90.5, 0.000_001, -86_399)])},
    "list": {"l": (pl.List(pl.Int64), [[], [0], [None], [3, None, 1, 3], [-2, 5], [0, None], [0, 1]])},
    "texts": {"w": (pl.List(pl.String), [[], [""], [None], ["b", "a", None, "b"], ["É", "e"]])},
}  # fmt: skip
_CONSTANTS = {
    "n": ["-2", "-1", "0", "1", "2", "5"],
    "size": ["0", "1", "2", "4"],
    "width": ["1", "2", "3"],
    "number": ["0", "2", "-3", "0.5", "2.0", "1000"],
    # The last digit of a computed divisor could tip a quotient over.
    "divisor": ["2", "-3", 'c("i")', 'c("j")'],
    "word": ['""', '"a"', '","', '" "', '"é"', '"ab"', '"X"', '"."'],
    "pattern": [
        *map(repr, ["", "a", "[^,]*", "a*", ",?", r"\w+", r"\W", r"\d*", r"\s+", "^", "$", "(?m)^.", "(?m)$", ".", "(?s).$", "(?i)ß|x"]),
        *map(repr, [r"\<mc\>", r"\bm", r"\b{start}m", "[a-z--l]+", "[a-z&&[^aeiou]]", "[a-c~~b-e]", "[[a-c][x-z]]", "[[:alpha:]]+", r"\p{Lu}"]),
        *map(repr, ["(a)|(b)", "(.)(,)?", "(?<first>[a-z])", "(?x) a , b", r"\u00e8", r"a\z", "a{,2}", "[+--]", "a*?", "(?U)a+"]),
    ],
    "replacement": ['""', '"-"', '"$0$0"', '"<$1>"', '"${1}x"', '"$$"', r'"\\"'],
    "every": ['"1d"', '"2d"', '"1w"', '"1mo"', '"1q"', '"1y"', '"1h"', '"2h"', '"15m"', '"90s"'],
    "by": ['"1d"', '"-1d"', '"1w"', '"1mo"', '"-13mo"', '"1y"', '"24h"', '"1d2h"', '"-90m"'],
    "day_format": ['"%Y-%m-%d"', '"%d/%m/%Y"', '"%d %b %Y"', '"%Y%m%d"', '"%F"'],
    "moment_format": ['"%Y-%m-%d %H:%M:%S"', '"%Y-%m-%d %H:%M"', '"%Y-%m-%d %H:%M:%S%.f"', '"%FT%T"', '"%Y-%m-%d"'],
    "clock_format": ['"%H:%M"', '"%H:%M:%S"', '"%I:%M %p"'],
    "print_format": ['"%a %e %b %y"', '"%G-W%V-%u"', '"%j %U %W"', '"%D"'],
    "flag": ["True", "False"],
    "int_type": ["pl.Int64", "pl.Int8", "pl.UInt32"],
    "decimal_type": ["pl.Decimal(9, 2)", "pl.Decimal(5, 0)", "pl.Decimal(30, 6)"],
}  # fmt: skip
# A name in braces is a kind of column, a constant, or one of these unions. `same` is the kind of the result.
_UNIONS = {
    "numeric": ["int", "float", "decimal"],
    "moment": ["datetime", "nanos", "millis", "zoned"],
    "day": ["date", "datetime", "nanos", "millis", "zoned"],
    "ordered": ["int", "float", "decimal", "text", "date", "datetime", "duration", "time"],
    "any": [kind for kind in COLUMNS if not kind.endswith("_text")],
}
_FOR_ANY = """
    {same}.shift({n}) ;; {same}.fill_null({same}) ;; pl.when({bool}).then({same}).otherwise({same}) ;; pl.coalesce({same}, {same})
    {same}.forward_fill() ;; {same}.reverse() ;; {same}.sort(descending={flag}, nulls_last={flag}) ;; {same}.last().over("g")
    {same}.sort_by({any}, descending={flag}, nulls_last={flag}, maintain_order=True)
"""
_FOR_ORDERED = '{same}.min().over("g") ;; {same}.max().over("b") ;; pl.max_horizontal({same}, {same}) ;; pl.min_horizontal({same}, {same})'
_FOR_NUMBERS = """
    ({same} + {same}) ;; ({same} - {int}) ;; ({same} * {same}) ;; ({same} // {divisor}) ;; ({same} % {divisor}) ;; {same}.abs() ;; {same}.sign()
    {same}.round({size}) ;; {same}.round({size}, "half_away_from_zero") ;; {same}.floor() ;; {same}.ceil() ;; {same}.cum_sum() ;; {same}.cum_max()
    {same}.cum_min() ;; {same}.diff() ;; {same}.sum().over("g") ;; pl.sum_horizontal({same}, c("i"))
"""
_FOR_DAYS = """
    {same}.dt.offset_by({by}) ;; {same}.dt.truncate({every}) ;; {same}.dt.round({every}) ;; {same}.dt.month_start() ;; {same}.dt.month_end()
    ({same} + {duration}) ;; ({same} - {duration})
"""
_OPERATIONS = {
    "int": _FOR_NUMBERS + """
        {numeric}.cast({int_type}, strict=False) ;; {number_text}.cast({int_type}, strict=False) ;; {bool}.cast({int_type}) ;; ({int} // {int}) ;; ({int} % {int})
        {text}.str.len_chars() ;; {text}.str.len_bytes() ;; {text}.str.count_matches({pattern}) ;; {text}.str.count_matches({word}, literal=True) ;; {text}.str.find({pattern})
        {day}.dt.year() ;; {day}.dt.iso_year() ;; {day}.dt.week() ;; {day}.dt.weekday() ;; {day}.dt.ordinal_day() ;; {day}.dt.quarter() ;; {day}.dt.days_in_month()
        {moment}.dt.hour() ;; {moment}.dt.millisecond() ;; {time}.dt.microsecond() ;; {day}.dt.epoch("s") ;; {day}.dt.epoch("d") ;; {day}.dt.timestamp("ms") ;; {day}.cast(pl.Int64)
        {duration}.dt.total_days() ;; {duration}.dt.total_seconds() ;; {duration}.dt.total_milliseconds() ;; {list}.list.len() ;; {list}.list.sum() ;; {list}.list.max()
        {list}.list.get({n}, null_on_oob=True) ;; {list}.list.n_unique() ;; {list}.list.count_matches({n}) ;; {any}.n_unique().over("g") ;; {any}.cum_count() ;; {any}.rle_id()
        {ordered}.rank("dense", descending={flag}) ;; {ordered}.rank("min") ;; {bool}.sum().over("g") ;; {bool}.cum_sum() ;; {int}.rolling_sum({width}, min_samples=1) ;; {int}.pow({size}) ;; {int}.clip(0, 2)
    """,
    "float": _FOR_NUMBERS + """
        {numeric}.cast(pl.Float64) ;; {number_text}.cast(pl.Float64, strict=False) ;; ({int} / {int}) ;; ({float} / {numeric}) ;; ({int} * {float}) ;; (c("x") // c("y")) ;; (c("y") % c("x"))
        {float}.pow({n}) ;; {numeric}.sqrt() ;; {float}.log() ;; {float}.log1p() ;; {float}.exp() ;; {float}.cbrt() ;; {float}.arcsin() ;; {float}.tanh() ;; {float}.fill_nan({float})
        {numeric}.mean().over("g") ;; {numeric}.median().over("g") ;; {float}.std().over("g") ;; {int}.var().over("b") ;; {float}.quantile(0.3).over("g") ;; {float}.quantile(0.5, "linear").over("b")
        {float}.rolling_mean({width}, min_samples=1) ;; {float}.rolling_max({width}, center={flag}) ;; {int}.rolling_median({width}) ;; {float}.pct_change() ;; {float}.interpolate() ;; {int}.interpolate()
        {ordered}.rank() ;; {list}.list.mean() ;; {list}.list.median() ;; {list}.list.std() ;; pl.mean_horizontal({float}, {int}) ;; {float}.cast(pl.Float64).clip({float}, {float}) ;; {float}.cum_prod()
    """,
    "decimal": _FOR_NUMBERS + """
        {numeric}.cast({decimal_type}, strict=False) ;; {number_text}.cast({decimal_type}, strict=False) ;; ({decimal} / {decimal}) ;; ({decimal} % {decimal}) ;; ({decimal} * {int}) ;; (-{decimal})
    """,
    "bool": """
        ({numeric} < {numeric}) ;; ({numeric} == {number}) ;; ({text} <= {text}) ;; ({date} >= {datetime}) ;; ({list} == {list}) ;; {float}.eq_missing({float}) ;; {float}.is_between({float}, 3)
        ({bool} & {bool}) ;; ({bool} | {bool}) ;; ({bool} ^ {bool}) ;; (~{bool}) ;; {any}.is_null() ;; {float}.is_nan() ;; {float}.is_finite() ;; {numeric}.cast(pl.Boolean)
        {int}.is_in([0, 2, None], nulls_equal={flag}) ;; {float}.is_in([0.0, 2.5, float("nan")]) ;; {int}.is_in({list}) ;; {any}.is_duplicated() ;; {any}.is_first_distinct()
        {text}.str.contains({pattern}) ;; {text}.str.contains({text}, literal=True) ;; {text}.str.starts_with({text}) ;; {text}.str.ends_with({word}) ;; {day}.dt.is_leap_year()
        {list}.list.contains({int}) ;; {bool}.any().over("g") ;; {bool}.all().over("g") ;; pl.any_horizontal({bool}, {bool}) ;; pl.all_horizontal({bool}, {bool})
    """,
    "text": """
        {numeric}.cast(pl.String) ;; {bool}.cast(pl.String) ;; {day}.cast(pl.String) ;; {day}.dt.to_string({print_format}) ;; {moment}.dt.to_string({moment_format})
        {time}.dt.to_string({clock_format}) ;; {duration}.dt.to_string("iso") ;; {day}.dt.to_string() ;; {time}.dt.to_string() ;; ({text} + {text}) ;; pl.concat_str({text}, {numeric}, separator={word}, ignore_nulls={flag})
        {text}.str.to_uppercase() ;; {text}.str.to_lowercase() ;; {text}.str.to_titlecase() ;; {text}.str.reverse() ;; {text}.str.strip_chars() ;; {text}.str.strip_chars_end({word})
        {text}.str.strip_prefix({word}) ;; {text}.str.strip_suffix({text}) ;; {text}.str.slice({n}) ;; {text}.str.slice({n}, {size}) ;; {text}.str.head({n}) ;; {text}.str.tail({n})
        {text}.str.pad_start({size}, "é") ;; {text}.str.zfill({size}) ;; {number_text}.str.zfill(4) ;; {text}.str.extract({pattern}, 0) ;; {text}.str.extract({pattern})
        {text}.str.replace({pattern}, {replacement}) ;; {text}.str.replace_all({pattern}, {replacement}) ;; {text}.str.replace({word}, {replacement}, literal=True)
        {text}.str.replace_all({word}, {replacement}, literal=True) ;; {text}.replace({word}, "new") ;; {texts}.list.join({word}, ignore_nulls={flag}) ;; {texts}.list.first() ;; {texts}.list.min()
        {text}.str.splitn({word}, 2).struct.field("field_1") ;; {text}.str.split_exact({word}, 1).struct.field("field_1") ;; {text}.str.join({word}).over("g")
    """,
    "date": _FOR_DAYS + """
        {moment}.cast(pl.Date) ;; {moment}.dt.date() ;; {date_text}.str.to_date({day_format}, strict=False) ;; {date_text}.cast(pl.Date, strict=False)
        {short_date_text}.str.to_date("%y-%m-%d", strict=False)
    """,
    "datetime": _FOR_DAYS + """
        {day}.cast(pl.Datetime("us")) ;; {date_text}.str.to_datetime({moment_format}, strict=False) ;; {zoned}.dt.replace_time_zone(None) ;; {date}.dt.combine({time})
        {date_text}.cast(pl.Datetime("us"), strict=False) ;; {date}.mean().over("g").dt.round("1s") ;; {datetime}.median().over("g").dt.round("1s")
    """,
    "nanos": '{nanos}.dt.offset_by({by}) ;; {nanos}.dt.truncate({every}) ;; {datetime}.dt.cast_time_unit("ns")',
    "millis": '{millis}.dt.offset_by({by}) ;; {millis}.dt.round({every}) ;; {day}.cast(pl.Datetime("ms")) ;; {nanos}.dt.cast_time_unit("ms")',
    "zoned": _FOR_DAYS + f"""
        {{datetime}}.dt.replace_time_zone("{ZONE}", ambiguous="latest", non_existent="null") ;; {{datetime}}.dt.convert_time_zone("{ZONE}")
        {{date}}.cast(pl.Datetime("us", "{ZONE}")) ;; {{datetime}}.cast(pl.Datetime("us", "{ZONE}"))
    """,
    "time": "{moment}.dt.time() ;; {moment}.cast(pl.Time) ;; {date_text}.str.to_time({clock_format}, strict=False)",
    "duration": """
        ({date} - {date}) ;; ({datetime} - {datetime}) ;; ({zoned} - {zoned}) ;; ({time} - {time}).cast(pl.Duration("us")) ;; ({duration} + {duration}) ;; ({duration} * {number}) ;; ({duration} / {number})
        {duration}.abs() ;; {day}.diff().cast(pl.Duration("us")) ;; {duration}.sum().over("g") ;; pl.duration(hours={int}) ;; {duration}.cast(pl.Duration("ms")).cast(pl.Duration("us"))
    """,
    "list": """
        {list}.list.sort(descending={flag}, nulls_last={flag}) ;; {list}.list.unique(maintain_order=True) ;; {list}.list.reverse() ;; {list}.list.slice({n}, {size}) ;; {list}.list.head({size})
        {list}.list.tail({size}) ;; {list}.list.drop_nulls() ;; pl.concat_list({list}, {int}) ;; {list}.list.concat({list}) ;; {list}.list.eval(pl.element() * 2) ;; {int}.implode().over("g")
    """,
    "texts": """
        {text}.str.split({word}) ;; {text}.str.split({pattern}, literal=False) ;; {text}.str.extract_all({pattern}) ;; {texts}.list.sort() ;; {list}.cast(pl.List(pl.String))
    """,
}  # fmt: skip


def _templates(kind):
    text = _OPERATIONS[kind] + _FOR_ANY + (_FOR_ORDERED if kind in _UNIONS["ordered"] else "")
    parts = [part.strip() for line in text.splitlines() for part in line.split(" ;; ")]
    return [part.replace("{same}", f"{{{kind}}}") for part in parts if part]


TEMPLATES = {kind: _templates(kind) for kind in _OPERATIONS}


def fill(template, depth, draw):
    """Puts a constant, or an expression of at most that depth, in each place of the template."""

    def part(place):
        if place[1] in _CONSTANTS:
            return draw.choice(_CONSTANTS[place[1]])
        kind = draw.choice(_UNIONS.get(place[1], [place[1]]))
        if depth and kind in TEMPLATES and draw.random() < 0.7:
            return fill(draw.choice(TEMPLATES[kind]), depth - 1, draw)
        return f'c("{draw.choice(list(COLUMNS[kind]))}")'

    return re.sub(r"\{([a-z_]+)\}", part, template)


def expressions(seed, depth):
    """One expression for each template."""
    draw = random.Random(seed)
    return [fill(template, depth, draw) for templates in TEMPLATES.values() for template in templates]


def edge_table(seed, height=40):
    """Each column has all its values if there is room, among nulls and repeats."""
    draw = random.Random(seed)

    def column(name, dtype, values):
        pool = [None, *values, *draw.choices([None, *values], k=max(0, height - len(values) - 1))]
        return pl.Series(name, draw.sample(pool, height), dtype)

    return pl.DataFrame([column(name, *rest) for columns in COLUMNS.values() for name, rest in columns.items()])
