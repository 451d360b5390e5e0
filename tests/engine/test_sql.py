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


def test_a_random_query_gives_all_its_users_the_same_rows(api):
    sample = api.sql("select n, uuid() as id from range(1000) t(n) where random() < 0.5")
    assert columns(sample.select("n").join(sample, "n", "anti")) == {"n": []}
    assert columns(sample.select("id")) == {"id": columns(sample)["id"]}


def test_a_renamed_instant_stays_an_instant(api):
    renamed = table(api.from_arrow(every_type()).select("zoned").sql("select zoned as other from self"))
    assert renamed["other"].to_pylist() == every_type()["zoned"].to_pylist()
