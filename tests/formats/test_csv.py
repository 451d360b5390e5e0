"""Text tables as people really save them."""

import datetime as dt
import io
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given, strategies as st

from lite import errors
from tests.support.oracles import columns, notices, table

CLEAN = "item,day,amt,n\nCrème,2026-01-31,1250.75,1\nPâté €,2026-02-01,-80.1,2\n"
EXPECTED = {
    "item": ["Crème", "Pâté €"],
    "day": [dt.date(2026, 1, 31), dt.date(2026, 2, 1)],
    "amt": [1250.75, -80.1],
    "n": [1, 2],
}


def dated(first, second):
    return CLEAN.replace("2026-01-31", first).replace("2026-02-01", second)


SAVED_AGAIN = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "mixed line ends, unix first": CLEAN.replace(",1\n", ",1\r\n"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": CLEAN.encode("utf-16-be"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";")).encode("utf-8-sig"),
    "european": "item;day;amt;n\nCrème;31.01.2026;1.250,75;1\nPâté €;01.02.2026;-80,10;2\n",
    "french": "item;day;amt;n\nCrème;31/01/2026;1\u202f250,75;1\nPâté €;01/02/2026;-80,10;2\n",
    "american": dated("1/31/2026", "2/1/2026").replace("1250.75", '"1,250.75"'),
    "month names": dated("31 Jan 2026", "1 February 2026"),
    "all quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
    "spaces after separators": CLEAN.replace(",", ", "),
    "spaces around numbers": CLEAN.replace("1250.75", " 1250.75 "),
    "title": "Sales, March\n\n" + CLEAN,
    "title with no gap": "Sales\n" + CLEAN,
    "padded title": "Sales,,,\n,,,\n" + CLEAN,
    "export details": "Account:,12\nMade:,2026-03-01\n\n" + CLEAN,
    "comments": "# made by a tool\n# for you\n" + CLEAN,
    "empty rows": CLEAN.replace(",1\n", ",1\n\n,,,\n  \n") + ",,,\n\n",
    "separator at line ends": CLEAN.replace("\n", ",\n"),
    "end-of-file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_file_saved_another_way_reads_the_same(api, file, way):
    assert columns(api.read(file(SAVED_AGAIN[way]))) == EXPECTED


def late(value, usual="5"):
    return "amt,i\n" + f"{usual},1\n" * 25_000 + f"{value},1\n"


@pytest.mark.parametrize(
    ("usual", "last", "expected"),
    [
        ("5", "7.60", 7.6),
        ("5", "0042", "0042"),
        ("5", "pending", "pending"),
        ("5", "+4722000", "+4722000"),
        ("5", "9223372036854775808", "9223372036854775808"),
        ("5", '"1,250.5"', 1250.5),
        ("1.5", "9007199254740993", Decimal("9007199254740993.0")),
        ("1.5", "1e999", "1e999"),
        ("", "7", 7),
        ("2026-01-01", "2026-02-30", "2026-02-30"),
        ("2026-01-01", "2026-01-01 08:15", dt.datetime(2026, 1, 1, 8, 15)),
        ("03/04/2026", "25/04/2026", dt.date(2026, 4, 25)),
        ("true", "maybe", "maybe"),
    ],
)
def test_types_hold_for_the_whole_file(api, file, usual, last, expected):
    found = columns(api.read(file(late(last, usual))))["amt"][-1]
    assert (type(found), found) == (type(expected), expected)


def test_a_late_decimal_counts_in_a_sum(api, file):
    fives = "amt\n" + "5\n" * 25_000
    assert columns(api.read(file(fives + "7.60\n")).sql("select sum(amt) s from self")) == {"s": [125007.6]}
    assert columns(api.read(file(fives + "0042\n")))["amt"][-2:] == ["5", "0042"]


def test_a_type_from_the_sample_cannot_fail_a_plan_that_the_whole_file_allows(api, file):
    assert columns(api.read(file(late("pending"))).filter(api.col("amt") == "pending"))["amt"] == ["pending"]


def test_a_column_is_proven_when_a_later_step_first_needs_it(api, file):
    frame = api.read(file(late("7.60")))
    assert columns(frame.select(api.col("i").sum())) == {"i": [25_001]}
    assert frame.schema == {"amt": api.Float64, "i": api.Int64}
    assert (
        table(api.read(file(late("x"), "other.csv")).sql("from self where false")).schema.field("amt").type == "string"
    )


def test_a_file_too_large_for_the_cache_streams_with_the_same_result(api, file):
    cache = api.api.session.current_session().engine.cache
    budget, cache.budget = cache.budget, 1
    try:
        frame = api.read(file(late("7.60") + ",\n"))
        assert columns(frame.sort("amt", descending=True).head(2)) == {"amt": [7.6, 5], "i": [1, 1]}
        assert columns(frame.select(api.len())) == {"len": [25_001]}
    finally:
        cache.budget = budget


@pytest.mark.parametrize(
    "values",
    [["00420", "0420"], ["NO", "NA"], ["yes", "no"], ["12345678901234567890", "1"], ["12E3", "0E0"], ["1_000", "0x10"],
     ["10.100.200.123", "10.100.200.124"], ["912 345 678", "400 000 000"], ["Infinity", "nan"], ["1.2.10", "1.3.11"]],
)  # fmt: skip
def test_codes_stay_as_written(api, file, values):
    assert columns(api.read(file("v,n\n" + "".join(f"{value},1\n" for value in values))))["v"] == values


def test_times_and_timestamps_are_inferred(api, file):
    text = "a,b,c,d\n08:15,2026-03-31T23:30+02:00,2026-01-01 00:00:00.123456789,1/31/2026 1:05 PM\n"
    read = table(api.read(file(text + "23:59:59.5,2026-03-31T23:30:00Z,,2/1/2026 00:00\n")))
    assert read["a"].to_pylist() == [dt.time(8, 15), dt.time(23, 59, 59, 500_000)]
    assert read["b"].to_pylist() == [dt.datetime(2026, 3, 31, hour, 30, tzinfo=dt.UTC) for hour in (21, 23)]
    assert read["c"][0].value % 10**9 == 123_456_789
    fine = table(api.read(file("t\n1970-01-01T02:00:00.000000001+0200\n1970-01-01 00:00:00.000000002 UTC\n")))["t"]
    assert [instant.value for instant in fine] == [1, 2]
    assert read["d"].to_pylist() == [dt.datetime(2026, 1, 31, 13, 5), dt.datetime(2026, 2, 1)]


def test_codes_stay_apart_in_groups_and_in_the_catalog(api, file):
    api.read(file("acct,n\n00420,1\n0420,2\n")).group_by("acct").agg(api.col("n").sum()).write_catalog_table("t")
    assert api.read_catalog_table("t").collect().rows() == [("00420", 1), ("0420", 2)]


@pytest.mark.parametrize("gap", ["", " "])
def test_spaces_after_separators_are_dropped_beside_quoted_fields(api, file, gap):
    read = api.read(file(f'id, code, note\n1, 007,{gap}" a,b"\n2, 008, plain\n3, 009, \n'))
    assert columns(read) == {"id": [1, 2, 3], "code": ["007", "008", "009"], "note": [" a,b", "plain", None]}


def test_wider_rows_below_do_not_displace_the_header(api, file):
    path = file("sku,qty\nA,1\nB,2\nC,3,x\nD,4,y\nE,5,z\n")
    with pytest.raises(errors.FileError, match="line 4: the row is too wide"):
        api.read(path).collect()
    outputs = api.read_outputs(path, bad_rows="reject")
    assert columns(outputs.rows) == {"sku": ["A", "B"], "qty": [1, 2]}
    rejects = columns(outputs.rejects)
    assert rejects["line"] == [4, 5, 6] and all("too wide" in reason for reason in rejects["reason"])


def test_data_rows_are_never_mistaken_for_a_title(api, file):
    assert columns(api.read(file("note\nalpha\nbeta\nleft;right\n"))) == {"note": ["alpha", "beta", "left;right"]}
    assert columns(api.read(file("name\nDoe, Jane\nRoe, Ann\n"))) == {"name": ["Doe, Jane", "Roe, Ann"]}
    assert columns(api.read(file("name,\nal,x\nbo,y\n"))) == {"name": ["al", "bo"], "Column 2": ["x", "y"]}
    assert columns(api.read(file("amt\n1,5\n2,25\n"))) == {"amt": [1.5, 2.25]}
    with pytest.raises(errors.FileError, match="line 4: the row is too wide"):
        api.read(file("sku,qty\nA,1\nB,2\nC,n/a,x\nD,4,y\nE,5,z\n")).collect()


def choose(notice, label):
    (choice,) = (choice for choice in notice.choices if choice.label == label)
    _, column, key = choice.path
    return {"columns": {column: {key: choice.value}}}


def test_an_ambiguous_date_offers_choices_and_the_chosen_format_is_enforced(api, file):
    first = api.read(file("d\n03/04/2026\n05/06/2026\n")).collect()
    assert first.rows() == [("03/04/2026",), ("05/06/2026",)] and len(first.notices) == 1
    answer = choose(first.notices[0], "Day first")
    settled = api.read(file("d\n03/04/2026\n05/06/2026\n"), **answer)
    assert (columns(settled), notices(settled)) == ({"d": [dt.date(2026, 4, 3), dt.date(2026, 6, 5)]}, "")
    with pytest.raises(errors.DataError, match='data.csv, line 3: "03/25/2026" in column "d" does not fit Date'):
        api.read(file("d\n03/04/2026\n03/25/2026\n"), **answer).collect()


def test_an_ambiguous_number_is_asked_about(api, file):
    total = api.col("amt").sum()
    assert columns(api.read(file("k;amt\na;1.250,75\nb;-80,10\n")).select(total)) == {"amt": [1170.65]}
    path = file("k;amt\na;1.250\nb;2.500\n")
    asked = api.read(path).collect()
    assert asked.rows() == [("a", "1.250"), ("b", "2.500")]
    assert columns(api.read(path, **choose(asked.notices[0], "Read as 1250")).select(total)) == {"amt": [3750]}
    assert columns(api.read(path, **choose(asked.notices[0], "Read as 1.250")).select(total)) == {"amt": [3.75]}


def test_the_encoding_is_found_even_late_and_is_shown(api, file):
    frame = api.read(file(late("Crème €", "plain").encode("cp1252")))
    assert columns(frame)["amt"][-1] == "Crème €"
    assert "windows-1252" in notices(frame)
    frame = api.read(file("item,cur\nCrème,€\n".encode("cp1252")))
    assert columns(frame) == {"item": ["Crème"], "cur": ["€"]} and "windows-1252" in notices(frame)


def test_a_chosen_type_rejects_an_invalid_value_even_in_an_unused_column(api, file):
    with pytest.raises(errors.DataError, match='line 25002: "7.60" in column "amt" does not fit Int64'):
        api.read(file(late("7.60")), columns={"amt": {"type": "Int64"}}).select("i").collect()


def test_a_chosen_type_infers_its_format_and_reports_the_invalid_value(api, file):
    text = "d;m\n31/01/2026;1.250,75\n01/02/2026;007\n"
    chosen = {"d": {"type": "Date"}, "m": {"type": "Decimal(9, 2)"}}
    assert api.read(file(text), columns=chosen).collect().rows()[0] == (dt.date(2026, 1, 31), Decimal("1250.75"))
    with pytest.raises(errors.DataError, match='line 4: "45/45/2026"'):
        api.read(file(text + "45/45/2026;1\n"), columns=chosen).collect()


def test_notices_say_what_was_skipped_or_is_ambiguous(api, file):
    text = "Report\n\nid,amt,amt\n1,5,1\n\n,,\n2,NA,1\nTotal,5,2\n"
    messages = notices(api.read(file(text)))
    for part in [
        "2 rows above the header",
        "2 empty rows",
        '"amt_2"',
        'has "NA" among its numbers',
        "Left out the total row",
    ]:
        assert part in messages
    assert columns(api.read(file(text), skip_footer=1, null_values=["NA"])) == {
        "id": [1, 2],
        "amt": [5, None],
        "amt_2": [1, 1],
    }


def test_a_file_with_no_header(api, file):
    assert "looks like data" in notices(api.read(file("1,2\n3,4\n")))
    assert columns(api.read(file("1,2\n3,4\n"), has_header=False)) == {"Column 1": [1, 3], "Column 2": [2, 4]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ('a,b\n"two\nlines",1\n2\n', "line 4: the row is too short"),
        ('a,b\n1,"cut off', "line 2: a quote is opened and never closed"),
        ('a,b\n1,"x"y\n', "line 2: a quoted field has more text"),
        (late("1,2"), "line 25002: the row is too wide"),
        (late("é", "é").encode() + b"\xff,1\n", "line 25003: it is not UTF-8"),
        (bytes(range(256)) * 20, "not a text file"),
        ("<!DOCTYPE html><title>404</title>", "web page"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_itself_and_the_cause(api, file, content, cause):
    with pytest.raises(errors.FileError, match=f"data.csv.*{cause}"):
        api.read(file(content)).collect()
    assert columns(api.read(file(CLEAN))) == EXPECTED


def test_special_characters_in_a_name_have_no_effect(api, file):
    file("n\n999\n", "stock1.csv")
    assert columns(api.read(file("n\n1\n", "stock[1].csv"))) == {"n": [1]}
    assert columns(api.read(file("n\n22\n", "stock[1].csv"))) == {"n": [22]}


def test_too_many_columns_are_refused(api, file):
    with pytest.raises(errors.LimitError, match="5,001 columns"):
        api.read(file(",".join(f"c{i}" for i in range(5001))))


TEXTS = st.none() | st.text(st.sampled_from(list("ab ,;\"'\n\r\té😀=")), max_size=6).map(
    lambda text: text and f"x{text}"
)
ROWS = st.lists(
    st.tuples(
        st.integers(-(2**63), 2**63 - 1),
        st.floats(allow_nan=False, allow_infinity=False),
        TEXTS,
        st.dates(),
        st.booleans(),
    ),
    min_size=1,
    max_size=8,
)


@given(ROWS, st.sampled_from(",\t|"))
def test_we_and_polars_read_each_others_files(api, file, tmp_path, rows, separator):
    schema = {"i": pl.Int64, "f": pl.Float64, "t": pl.String, "d": pl.Date, "b": pl.Boolean}
    data = pl.DataFrame(rows, schema, orient="row")
    assert api.read(file(data.write_csv(separator=separator))).collect().rows() == rows
    api.from_arrow(data).write_csv(tmp_path / "out.csv", separator=separator)
    assert pl.read_csv(tmp_path / "out.csv", separator=separator, schema=schema).rows() == rows


def test_write_csv_formats_values_as_polars_does(api, tmp_path):
    timestamp = dt.datetime(2026, 3, 1, 8, 15, 0, 750)
    data = pl.DataFrame({"=a,b": ["=1+1", "", None], "f": [1.0, float("nan"), 1e-7], "t": [timestamp] * 3})
    data = data.with_columns(z=pl.col("t").dt.replace_time_zone("UTC"), c=pl.col("t").dt.time())
    api.from_arrow(data).write_csv(tmp_path / "out.csv")
    expected = io.BytesIO()
    data.write_csv(expected)
    assert (tmp_path / "out.csv").read_bytes() == expected.getvalue()


def answers(api, path, match):
    """The table that each answer to the file's question gives."""
    with pytest.raises(errors.FileError, match=match) as caught:
        api.read(path)
    return [columns(api.read(path, **{choice.path[0]: choice.value})) for choice in caught.value.choices]


@pytest.mark.parametrize("height", [2, 25, 40])
def test_a_first_table_is_not_mistaken_for_a_title(api, file, height):
    path = file("id,total\n" + "7,5\n" * height + "\nline,sku,qty\n1,a,2\n")
    first, second = {"id": [7] * height, "total": [5] * height}, {"line": [1], "sku": ["a"], "qty": [2]}
    with pytest.raises(errors.FileError, match="two tables") as caught:
        api.read(path)
    assert [columns(api.read(path, **{c.path[0]: c.value})) for c in caught.value.choices[:2]] == [first, second]


def test_a_second_header_is_not_mistaken_for_empty_values(api, file):
    first, second, both = answers(api, file("a,n\nx,1\ny,2\nz,3\n\nk,v\nw,4\n"), "line 6 looks like another header")
    assert (first["n"], second, len(both["n"])) == ([1, 2, 3], {"k": ["w"], "v": [4]}, 5)
    assert "repeats the header" in notices(api.read(file("k,v\nx,1\ny,2\nk,v\nz,3\n")))


def test_a_header_with_one_name_may_be_a_title(api, file):
    path = file("name,,,\nAnn,Oslo,NO,red\nBob,Rome,IT,blue\nCy,Bern,CH,x\n")
    as_header, as_title = answers(api, path, "Which row is the header")
    assert (as_header["name"], as_title["Ann"]) == (["Ann", "Bob", "Cy"], ["Bob", "Cy"])


def test_empty_lines_of_a_large_file_are_counted_only_where_they_were_seen(api, file):
    frame = api.read(file("a,b\n1,2\n\n" + "3,4\n" * 500_000))
    assert frame.height == 500_001
    assert [notice.text for notice in frame.notices] == ["Skipped at least 1 empty row."]


def test_stray_quotes_in_an_unused_column_of_tabbed_text_swallow_no_rows(api, file):
    notes = {20_000: '"big', 20_010: 'nail 5"'}
    text = "n\tnote\n" + "".join(f"{n}\t{notes.get(n, 'plain')}\n" for n in range(40_000))
    assert columns(api.read(file(text, "data.tsv")).select(api.col("n").count())) == {"n": [40_000]}
