import datetime as dt

import pyarrow as pa
import pytest

from lite import errors
from tests.support.oracles import columns, flow, table
from tests.support.samples import every_type


def test_a_query_sees_real_names_and_keeps_its_order(api):
    frame = api.from_dict({"Cost $": [1, 2, 3], "k": ["a", "b", "a"]})
    result = table(frame.sql('select k, sum("Cost $") as total from self group by k order by total; -- done'))
    assert result.equals(pa.table({"k": ["b", "a"], "total": [2, 4]}))


def test_a_query_gets_its_input_in_order(api):
    assert columns(api.from_dict({"n": [1, 3, 2]}).sort("n", descending=True).sql("from self limit 2")) == {"n": [3, 2]}


def test_types_pass_through_a_query(api):
    data = every_type().drop_columns(["clock", "span", "struct", "map", "millis"])
    data = data.append_column("clock", pa.array([1000, 0, None], pa.time64("ns")))
    data = data.append_column("span", pa.array([1, -90_000_000_001, None], pa.duration("us")))
    assert table(api.from_arrow(data).sql("select * from self")).equals(data)


def test_digits_that_sql_cannot_hold_are_refused(api):
    with pytest.raises(errors.DataError, match="nanoseconds"):
        api.from_arrow(every_type()).sql("select clock from self").collect()


def test_dates_work_without_the_zone_extension(api):
    result = api.from_arrow(every_type()).sql(
        "select month(zoned) m, current_date > date '2026-01-01' t from self limit 1"
    )
    assert columns(result) == {"m": [3], "t": [True]}


def test_duckdbs_own_types_become_ours(api):
    query = (
        "select 'a'::enum('a') e, '00000000-0000-0000-0000-000000000001'::uuid u, interval 2 day i, [1, 2]::int[2] l"
    )
    expected = ("a", "00000000-0000-0000-0000-000000000001", dt.timedelta(days=2), [1, 2])
    assert api.sql(query).collect().rows() == [expected]


@pytest.mark.parametrize(
    "query",
    ["select 1; select 2", "create table t as select 1", "install httpfs", "set threads = 1", "copy (select 1) to 'x'",
     "selec 1", "select * from missing"],
)  # fmt: skip
def test_only_one_select_runs(api, query):
    with pytest.raises(errors.SqlError):
        api.sql(query).collect()


def test_a_query_reads_no_file(api, file):
    with pytest.raises(errors.SqlError, match="no file"):
        api.sql(f"select * from read_csv('{file('a')}')").collect()


def test_names_that_differ_by_case_are_refused_rather_than_confused(api):
    with pytest.raises(errors.SqlError, match='cannot tell "a" from "A"'):
        api.from_dict({"a": [1], "A": [2]}).sql('select "A" from self').collect()


@pytest.mark.parametrize("value", ["x' or '1'='1", "'); select 2 --", "${p}", '"', "\\"])
def test_a_parameter_enters_as_a_value(api, value):
    query = "select ${p} as alone, 'in ${p}''s' as within, '$${p}' as kept -- ${other}"
    opened = api.open_flow(flow(("q", "sql", {"query": query})))
    assert opened.frame("q", parameters={"p": value}).collect().rows() == [(value, f"in {value}'s", "${p}")]


def test_a_parameter_in_a_nested_comment_cannot_end_it(api):
    query = "select 1 as n /* outer /* inner */ it's ${p}\n */, ${p} as p"
    opened = api.open_flow(flow(("q", "sql", {"query": query})))
    assert opened.frame("q", parameters={"p": "*/, 2 as added /*"}).collect().rows() == [(1, "*/, 2 as added /*")]


def test_a_random_query_gives_all_its_users_the_same_rows(api):
    sample = api.sql("select n, uuid() as id from range(1000) t(n) where random() < 0.5")
    assert columns(sample.select("n").join(sample, "n", "anti")) == {"n": []}
    assert columns(sample.select("id")) == {"id": columns(sample)["id"]}


def test_a_renamed_instant_stays_an_instant(api):
    renamed = table(api.from_arrow(every_type()).select("zoned").sql("select zoned as other from self"))
    assert renamed["other"].to_pylist() == every_type()["zoned"].to_pylist()


AMSTERDAM, TOKYO, NOON = "Europe/Amsterdam", "Asia/Tokyo", dt.datetime(2026, 1, 1, 12)
ZONES = {
    'select "at" as "when" from a': [AMSTERDAM],
    "select timestamp '2026-01-01 12:00' as \"at\" from a": [None],
    'select plain as "at", "at" as plain from a': [None, AMSTERDAM],
    'select a."at", b."at", b.plain from a, b': [AMSTERDAM, TOKYO, None],
    'with x(t) as (select "at" from b) select max(t), min(t) filter (false) is null from x': [TOKYO],
    'select "at" from a union select "at" from b': ["UTC"],
    "select coalesce(\"at\", timestamp '2026-01-01') from a": [AMSTERDAM],
    "select case when \"at\" > '2020-01-01' then plain end as \"at\" from a": [None],
    'select "at" + interval 0 day as later, date_trunc(\'hour\', "at"), plain + interval 0 day "at" from a': [AMSTERDAM, AMSTERDAM, None],
    'select x."at" + interval 0 day as p, y."at" + interval 0 day as q from a x, b as y': [AMSTERDAM, TOKYO],
    'with x as (select date_trunc(\'hour\', "at") as h from b) select h + interval 0 day as h from x': [TOKYO],
    "select * replace (date_trunc('hour', plain) as \"at\", date_trunc('hour', \"at\") as plain) from b": [None, TOKYO],
    "select \"at\" + interval 0 day as t, t + interval 0 day as u, plain + interval 0 day as v from a": [AMSTERDAM, AMSTERDAM, None],
    "select timestamp '2026-01-01 12:00' as t, '2026-01-01 12:00'::timestamp + interval 0 day as u from a": [None, None],
    "select timestamptz '2026-01-01 12:00:00+00' as \"at\" from a": ["UTC"],
}  # fmt: skip


def zoned_inputs(api):
    def column(zone):
        return pa.array([NOON], pa.timestamp("us", zone))

    a = pa.table({"at": column(AMSTERDAM), "plain": column(None), "timestamp": column(TOKYO), "day": column(TOKYO)})
    return {"a": api.from_arrow(a), "b": api.from_arrow(pa.table({"at": column(TOKYO), "plain": column(None)}))}


def test_a_zone_follows_the_origin_of_a_column_and_not_its_name(api):
    inputs, found = zoned_inputs(api), {}
    for query in ZONES:
        times = [each for each in table(api.sql(query, inputs)).columns if pa.types.is_timestamp(each.type)]
        assert {each.cast(pa.timestamp("us"))[0].as_py() for each in times} == {NOON}, query
        found[query] = [each.type.tz for each in times]
    assert found == ZONES


def test_a_zone_is_kept_within_lists_and_structs(api):
    result = table(api.sql("select [\"at\"] as l, {'p': plain, 'z': \"at\"} as s from a", zoned_inputs(api)))
    assert result["l"].type.value_type.tz == AMSTERDAM
    assert [field.type.tz for field in result["s"].type] == [None, AMSTERDAM]


@pytest.mark.parametrize(
    "query",
    ["from (show tables)", "select * from (show all tables)", "from information_schema.tables", "from duckdb_tables()",
     'from system.main."duckdb_columns"()', "from duckdb_tables", "from self, sqlite_master", "from pg_class",
     "from query('show tables')", "from query_table('information_schema.columns')"],
)  # fmt: skip
def test_a_query_cannot_list_our_working_tables(api, query):
    with pytest.raises(errors.SqlError, match="system tables"):
        api.from_dict({"n": [1]}).sql(query).collect()


def test_a_users_own_names_are_not_taken_for_system_tables(api):
    frame = api.from_dict({"show": [1], "tables": [2], "duckdb_tables": [3]})
    assert api.sql('select "show" as tables, duckdb_tables from pg_class', {"pg_class": frame}).rows() == [(1, 3)]
    assert columns(frame.sql("describe self"))["column_name"] == frame.columns


def test_show_tables_lists_the_inputs_and_the_catalog(api):
    frame = api.from_dict({"n": [1]})
    assert api.sql("show tables").rows() == []
    frame.write_catalog_table("sales")
    assert frame.sql("SHOW ALL TABLES;").rows() == [("self",), ("General.default.sales",)]
