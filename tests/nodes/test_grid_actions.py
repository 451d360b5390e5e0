"""The steps that the grid's actions make, and joining like steps."""

import random
from typing import get_args, get_type_hints

import msgspec
import pytest

from lite.api.session import current_session
from lite.errors import LiteError
from lite.flow.actions.steps import ActionName
from lite.flow.step import StepCache
from lite.nodes import NODES
from lite.nodes.column_settings import rename_in_settings
from lite.outside.gate import Gate
from lite.views.measures import Measures
from lite.worker.calls import Calls
from lite.worker.messages import CallContext
from tests.support.oracles import flow

AWKWARD = ["${x}", "*", "^a.*$", 'a]"b']
PEOPLE = """from (values
    (' ann  LEE ', 'a - b-c', 1, 0.1::double + 0.2::double, date '2026-05-17'),
    (null, 'd - e', null, 2.675, null),
    ('Bo ${x}', '', 7, 0.3, date '2024-02-29'),
    ('', null, 1, null, date '2026-01-01'),
    (' ', 'a - b-c', 30, -4, date '2026-01-01')) t(name, code, n, x, day)""".replace("${", "$${")


class Grid:
    """Makes the page's calls on a chain of steps."""

    def __init__(self, query):
        session = current_session()
        context = CallContext(session, {}, lambda _: True, 0, lambda *_: None, Gate())
        self._calls = Calls(context, StepCache(), Measures(session.engine))
        self.steps = [("sql", {"query": query})]

    def call(self, name, steps=None, others=(), **request):
        nodes = [(str(at), *step, *[str(at - 1)] * (at > 0)) for at, step in enumerate(steps or self.steps)]
        request = msgspec.convert(
            {"flow": flow(*nodes, *others), "node": nodes[-1][0], **request},
            get_type_hints(getattr(Calls, name))["request"],
        )
        return msgspec.to_builtins(getattr(self._calls, name)(request))

    def step(self, action, *columns, option="", **rows):
        made = self.call("action_step", action=action, columns=list(columns), option=option, rows=rows)
        return made["type"], made["settings"]

    def table(self, *more, steps=None):
        shown = self.call("preview", [*(steps or self.steps), *more], area={"offset": 0, "limit": 100})
        return [(each["name"], each["type"]) for each in shown["columns"]], shown["rows"]

    def column(self, step, name):
        columns, rows = self.table(step)
        return [row[[each for each, _ in columns].index(name)] for row in rows]

    def notices(self, step):
        return " ".join(each["text"] for each in self.call("check_step", [*self.steps, step])["notices"])


def texts(*values):
    listed = ", ".join("(null)" if each is None else f"('{each}')" for each in values)
    return Grid(f"from (values {listed}) t(v)")


def random_step(grid, draw, kind):
    columns = dict(grid.table()[0])
    some = draw.sample(list(columns), draw.randint(1, min(2, len(columns))))
    text = draw.choice([["name"], ["name"], ["code"], ["code", "name"]])
    match kind:
        case "select":
            action, option = draw.choice(
                [("rename", ""), ("move", str(draw.randint(0, 5))), ("keep_columns", ""), ("remove_columns", "")]
                + [("change_type", each) for each in ("String", "Float64")]
            )
            _, settings = grid.step(action, *some, option=option)
            for each in settings["columns"]:
                each |= {"rename": draw.choice(["name", "n", "p", "q", "$${x}"])} if "rename" in each else {}
            return kind, settings
        case "clean":
            options = ["trim", "collapse", "empty_as_null", "lower", "upper", "title", "forward", "backward", "remove"]
            return grid.step("clean", *text, option=draw.choice(options))
        case "filter":
            return grid.step(
                "pick_values", some[0], option=draw.choice(["one_of", "none_of"]), offset=0, limit=draw.randint(1, 4)
            )
        case "sort":
            return grid.step("sort", *some, option=draw.choice(["asc", "desc"]))
        case "formula":
            return draw.choice([grid.step("duplicate", *some), grid.step("round", "x", option=draw.choice("012"))])
        case "date_parts":
            return grid.step("date_part", "day", option=draw.choice(["year", "month_name", "week_start"]))
    replacement = {"find": draw.choice("abe "), "replace": draw.choice("abe"), "ignore_case": draw.random() < 0.3}
    return kind, grid.step("replace_text", *text)[1] | {"replacements": [replacement]}


@pytest.mark.parametrize("kind", ["select", "clean", "filter", "sort", "formula", "date_parts", "replace_text"])
def test_a_joined_step_gives_what_its_steps_give_in_a_row(kind):
    draw, joins, grid = random.Random(kind), 0, Grid(PEOPLE)
    for _ in range({"select": 25, "clean": 25}.get(kind, 8)):
        grid.steps, joined = grid.steps[:1], grid.steps[:1]
        for _ in range(4):
            step = random_step(grid, draw, kind)
            try:
                expected = grid.table(step)
            except LiteError:
                continue  # Such as two columns of one name, which the page does not let the user apply.
            grid.steps.append(step)
            settings = grid.call("step_effect", [*joined, step])["joined"]
            joined = [*joined, step] if settings is None else [*joined[:-1], (kind, settings)]
            joins += settings is not None
            assert grid.table(steps=joined) == expected, grid.steps
    assert joins >= 4


def test_steps_stay_apart_if_something_else_reads_the_first_or_a_parameter_is_used():
    grid = Grid(PEOPLE)
    step = grid.step("filter", "n")
    assert grid.call("step_effect", [*grid.steps, step, step])["joined"]
    for port in ("1", {"node": "1", "output": "others"}):
        assert not grid.call("step_effect", [*grid.steps, step, step], [("other", "unique", {}, port)])["joined"]
    document = flow(("0", *grid.steps[0]), ("1", "sort", {"by": [{"column": "${by}"}]}, "0"), ("2", "sort", {"by": [{"column": "n"}]}, "1"), parameters=[{"name": "by", "default": "n"}])  # fmt: skip
    assert not grid.call("step_effect", flow=document, node="2")["joined"]


def test_every_action_takes_a_name_as_text():
    options = {"pick_values": "one_of", "sort": "asc", "change_type": "Float64", "move": "0", "round": "1"}
    options |= {"clean": "upper", "split": "delimiter", "extract": "after", "date_part": "year", "bins": "edges"}
    options |= {"window": "cum_sum"}
    values = {"date_part": "current_localtimestamp()", "detect_types": "'31/01/2026'", "unnest": "[1]"}
    values |= dict.fromkeys(["change_type", "round", "bins", "window"], "1.25") | dict.fromkeys(
        ["fill_gaps", "generate_rows"], "range * 2"
    )
    for name in AWKWARD:
        quoted = name.replace('"', '""').replace("${", "$${")
        for action in get_args(ActionName):
            grid = Grid(f'''select 'k' || range as ab, {values.get(action, "'a,b'")} as "{quoted}" from range(3)''')
            step = grid.step(action, name, option=options.get(action, ""), offset=0, limit=1)
            effect = grid.call("step_effect", [*grid.steps, step])
            assert grid.table(step)[1], action
            touches_others = action in (
                "keep_columns",
                "group_by",
                "use_as_headers",
                "unpivot_others",
                "pivot",
                "fill_gaps",
            )
            assert ("ab" in effect["changed"] + effect["removed"]) <= touches_others, (name, action)


@pytest.mark.parametrize(
    "values",
    [
        "0.1::double + 0.2::double, 0.3::double",
        "0.1::float, 0.2::float",
        "'nan'::double, 1",
        "timestamp_ns '2026-01-01 10:00:00.000000001', timestamp_ns '2026-01-01 10:00:00'",
        "repeat('x', 3000) || 'a', repeat('x', 3000) || 'b'",
        "'', ' '",
        "null, 'null'",
        "'a, b', 'a'",
        "[1, 2], [1]",
    ],
)
def test_keeping_or_excluding_a_value_is_exact(values):
    grid = Grid(f"select unnest([{values}]) as v, unnest([1, 2]) as n union all select null, 3 order by n")
    alike = ["1", "3"] if values.startswith("null") else ["1"]
    cell = {"view": {"sort": "n", "descending": True}, "offset": 2, "limit": 1}
    assert grid.column(grid.step("pick_values", "v", option="one_of", **cell), "n") == alike
    assert grid.column(grid.step("pick_values", "v", option="none_of", **cell), "n") == sorted({*"123"} - {*alike})


@pytest.mark.parametrize(
    ("values", "delimiter"),
    [
        (["Lee, Ann", "van der Berg, Jo", "Kim"], ", "),
        (["York - Gravel-X", "New York - Road"], " - "),
        (["2/20 - 2/22", "12/4 - 12/8"], " - "),
        (["09:00 – 10:30"], " – "),
        (["ann.lee@example.org", "bo@example.org"], "@"),
        (["Ann Lee", "Jo Smith-Day", "Bo Kim", "Al Roe"], " "),
        (["AB-12-x", "CD-7-y", None], "-"),
        (["a;b, c", "d; e"], ";"),
        (["plain"], ","),
    ],
)
def test_a_split_starts_with_the_likely_delimiter(values, delimiter):
    assert texts(*values).step("split", "v", option="delimiter")[1]["delimiter"] == delimiter


def test_extracting_between_delimiters_starts_with_the_brackets_that_the_texts_have():
    grid = texts("Lee, Ann <ann@example.org>", "Kim, Bo <bo@example.org>")
    assert grid.column(grid.step("extract", "v", option="between"), "v_between") == [
        "ann@example.org",
        "bo@example.org",
    ]


def test_bins_start_with_round_edges_and_put_a_number_on_an_edge_in_one_range():
    grid = Grid("select range % 90 as v from range(900) union all select 1000000")
    assert grid.step("bins", "v", option="edges")[1]["edges"] == "20, 40, 60, 80"
    grid = Grid("select unnest(['0.1', '0.3', '0.75', '-0.1', 'nan', null]::float[]) as v")
    bins = lambda **settings: grid.column(("bins", {"column": "v", **settings}), "v_bin")  # noqa: E731
    assert bins(edges="0.1, 0.3") == ["0.1 to under 0.3", "0.3 or more", "0.3 or more", "under 0.1", None, None]
    assert bins(edges="0.1, 0.3", closed="right", labels=["a", "b", "c"]) == [*"abca", None, None]
    assert bins(by="width", width="0.25") == ["0.0", "0.25", "0.75", "-0.25", None, None]
    with pytest.raises(LiteError, match="must rise"):
        bins(edges="500, 1,000")
    grid = Grid("select unnest([-1, 2, 3]) as v")
    assert bins(edges="2.5") == ["under 2.5", "under 2.5", "2.5 or more"]
    assert bins(by="width", width="3") == ["-3", "0", "3"]


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"part": "before", "delimiter": "."}, ["é1", None]),
        ({"part": "before", "delimiter": ".", "at": "last"}, ["é1.(b)", None]),
        ({"part": "after", "delimiter": "."}, ["(b).23", None]),
        ({"part": "after", "delimiter": ".", "at": "last"}, ["23", None]),
        ({"part": "between", "delimiter": "(", "end": ")"}, ["b", None]),
        ({"part": "range", "start": 2, "count": 2}, ["1.", "y"]),
        ({"part": "last", "count": 3}, [".23", "xy"]),
        ({"part": "digits"}, ["1", None]),
        ({"part": "letters"}, ["é", "xy"]),
        ({"part": "pattern", "pattern": r"[(]\w"}, ["(b", None]),
        ({"part": "pattern", "pattern": r"\.(\d+)"}, ["23", None]),
    ],
)
def test_extract_takes_a_part_and_tells_of_texts_without_one(settings, parts):
    grid, step = texts("é1.(b).23", "xy", None), ("extract", {"column": "v", "name": "part", **settings})
    assert grid.column(step, "part") == [*parts, None]
    assert ('1 value of "v" had no such part' in grid.notices(step)) == (None in parts)


def test_replace_text_takes_text_as_text_unless_it_is_a_regex():
    grid = texts("A.b a.b", "a.b", None)
    replaced = lambda **each: grid.column(("replace_text", {"replacements": [each]}), "v")  # noqa: E731
    assert replaced(find="a.", replace=r"$1\0") == [r"A.b $1\0b", r"$1\0b", None]
    assert replaced(find="a.", replace=r"$1\0", ignore_case=True) == [r"$1\0b $1\0b", r"$1\0b", None]
    assert replaced(find="A.B", replace="v", match="whole", ignore_case=True) == ["A.b a.b", "v", None]
    assert replaced(find=r"(a)\.(b)", replace="$2$1", match="pattern") == ["A.b ba", "ba", None]
    assert grid.notices(("replace_text", {"replacements": [{"find": "z"}]})) == '"z" was not found.'


def test_text_and_numbers_become_dates_but_never_by_a_guess():
    for value in ("'31/01/2026'", "'31 Jan 2026'", "20260131", "46053"):
        grid = Grid(f"select {value} as v")
        assert grid.column(grid.step("detect_types", "v", option="Date"), "v") == ["2026-01-31"]
    grid = texts("03/04/2026")
    step = grid.step("detect_types", "v")
    assert grid.column(step, "v") == ["03/04/2026"]
    (notice,) = grid.call("check_step", [*grid.steps, step])["notices"]
    assert {"Day first", "Month first"} <= {each["label"] for each in notice["choices"]}


def test_a_rename_reaches_the_formats_of_detect_types():
    kind, settings = texts("31/01/2026").step("detect_types", "v", option="Date")
    renamed = rename_in_settings(NODES[kind], settings, lambda _: "${day}")
    assert (renamed["columns"], renamed["types"]) == (["$${day}"], {"${day}": {"type": "Date"}})


def test_a_pivot_takes_the_numbers_and_leaves_no_value_out():
    grid = Grid("from (values ('a', 'x', 1), ('a', 'x', 2), ('b', 'y', 5)) t(k, kind, n)")
    assert grid.table(grid.step("pivot", "kind"))[1] == [["a", "3", None], ["b", None, "5"]]
    grid = Grid("from (values ('a', 'x', 'p'), ('a', 'x', 'q')) t(k, kind, v)")
    assert grid.table(grid.step("pivot", "kind", "v"))[1] == [["a", "p,q"]]


def test_a_later_step_that_uses_a_removed_column_is_named():
    grid = Grid(PEOPLE)
    later = [("next", "unique", {}, "1"), ("last", "formula", {"formulas": [{"name": "x", "formula": "[n]"}]}, "next")]
    beside = ("beside", "sort", {"by": [{"column": "n"}]}, "0")

    def told(step):
        return [each["text"] for each in grid.call("check_step", [*grid.steps, step], [*later, beside])["notices"]]

    assert told(grid.step("remove_columns", "n", "x")) == ['A later Formula step uses "n", which this removes.']
    assert told(("select", {"columns": [{"name": "n", "rename": "count"}]})) == []


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["1200.5", "-3"], "select"),
        (["1,200.50", "-3"], "detect_types"),
        (["$1,200.50", "-$3"], "detect_types"),
        (["1.200,50 €", "-3,00 €"], "detect_types"),
    ],
)
def test_a_change_of_type_reads_numbers_as_they_are_written(values, kind):
    grid = texts(*values)
    step = grid.step("change_type", "v", option="Float64")
    assert (step[0], grid.column(step, "v")) == (kind, ["1200.5", "-3.0"])


@pytest.mark.parametrize("values", [["€1.200"], ["1,200"], ["£1", "$2"]])
def test_a_change_of_type_guesses_no_amount(values):
    grid = texts(*values)
    with pytest.raises(LiteError, match="does not fit|ambiguous"):
        grid.table(grid.step("change_type", "v", option="Float64"))


def test_rows_are_generated_between_two_columns_or_as_often_as_one_says():
    grid = Grid("select date '2026-02-27' as a, date '2026-03-01' as b, unnest([0, 2]) as n")
    assert grid.column(grid.step("generate_rows", "n"), "n") == ["2", "2"]
    assert grid.column(grid.step("generate_rows", "b", "a"), "Date") == ["2026-02-27", "2026-02-28", "2026-03-01"] * 2


def test_a_new_column_never_replaces_one():
    grid = Grid("select date '2026-05-17' as day, 1 as day_year")
    assert grid.table(grid.step("date_part", "day", option="year"))[1] == [["2026-05-17", "2026", "1"]]
    with pytest.raises(LiteError, match='already a column "day_year"'):
        grid.table(("date_parts", {"column": "day", "parts": [{}]}))
