"""A lesson's task is passed by the right rows, however they were made, and a wrong table gets a hint."""

import re

import pytest

import lite
from lite.flow.lessons import mark
from tools.site.examples import example_files
from tools.site.lessons import lessons

TASKS = {(lesson.id, number): task for lesson in lessons() for number, task in enumerate(lesson.tasks, start=1)}


@pytest.fixture
def marked(file, tmp_path):
    for name, content in example_files().items():
        file(content, name)

    def marked(task, flow, *nodes):
        with lite.open_flow(task.check.answers, files=tmp_path).running(None, None, writes=False) as answers:
            goal = task.check.goal(answers)
        with lite.open_flow(flow, files=tmp_path).running(None, None, writes=False) as runner:
            return mark(runner, list(nodes), goal)

    return marked


@pytest.mark.parametrize("key", TASKS, ids=str)
def test_only_the_solution_passes_and_each_mistake_gets_its_hint(marked, key):
    task = TASKS[key]
    *earlier, solution = (node["id"] for node in task.solved["nodes"])
    assert marked(task, task.solved, solution).hint is None
    assert marked(task, task.solved, *reversed(earlier)).hint
    assert {node: marked(task, task.check.answers, node).hint for node in task.check.mistakes} == task.check.mistakes


def with_query(task, query):
    first = task.solved["nodes"][0]
    return task.solved | {
        "nodes": [first, {"id": "q", "type": "sql", "settings": {"query": query}, "inputs": [first["id"]]}]
    }


BIG = "from input_1 where region = 'North' and quantity >= 5"


@pytest.mark.parametrize(
    ("key", "query", "hint"),
    [
        (("totals", 2), "select sum(quantity * price) as x, count(*), product as y from input_1 group by y order by x", None),
        (("filter", 3), f'{BIG} order by quantity desc, "order" desc', None),
        (("filter", 3), f"{BIG} order by quantity", "The rows are right, but their order is not. It goes by quantity"),
        (("filter", 2), f"{BIG} and false", "It has 0 rows, and should have"),
        (("filter", 1), "from input_1", "It has 2,000 rows, and should have 680. This row does not belong: order 1000"),
        (("filter", 1), "select a.* from input_1 a, input_1 b", "It has 4,000,000 rows"),
        (("filter", 2), f"{BIG} and product <> 'Mug'", 'It lacks a row with order .*, region "North"'),
        (("totals", 1), "from input_1", "^It needs a column for revenue, with values such as"),
        (("totals", 1), "select *, lag(quantity * price, 1, 0) over () as revenue from input_1", "^The row with order 1000, revenue 0 should have revenue 34.5"),
        (("clean", 3), "select 1 as name", "It lacks a row with name"),
    ],
)  # fmt: skip
def test_another_way(marked, key, query, hint):
    given = marked(TASKS[key], with_query(TASKS[key], query), "q").hint
    assert given is None if hint is None else re.search(hint, given), given


def test_rows_in_another_output_count_once_a_step_reads_them(marked):
    task, joined = TASKS["join", 2], TASKS["join", 1].solved
    assert marked(task, joined, "task 1").hint.startswith('Its output "right only" has the right rows')
    reader = {"id": "it", "type": "select", "inputs": [{"node": "task 1", "output": "right_only"}]}
    result = marked(task, joined | {"nodes": [*joined["nodes"], reader]}, "bank", "it")
    assert (result.node, result.hint) == ("it", None)
