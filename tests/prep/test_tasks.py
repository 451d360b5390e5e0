"""Public data-preparation tasks give their expected rows, in few steps, and with no code, SQL or cross join."""

from statistics import median

import pyarrow as pa
import pytest

from tests.prep.expected import assert_as_expected
from tests.prep.solutions import SOLUTIONS
from tests.support.oracles import flow


def steps_of(ends):
    found = {}

    def add(step):
        for each in step.inputs:
            add(each)
        found.setdefault(step, f"step{len(found) + 1}")

    for end in ends:
        add(end)
    return found


def flow_of(task, folder):
    results = SOLUTIONS[task]()
    ids = steps_of(results.values())

    def settings(step):
        return step.settings | ({"path": str(next(folder.glob(step.settings["path"])))} if step.type == "read" else {})

    steps = [(id, step.type, settings(step), *map(ids.get, step.inputs)) for step, id in ids.items()]
    outputs = [(name, "external_output", {"name": name}, ids[end]) for name, end in results.items()]
    return flow(*steps, *outputs)


@pytest.mark.parametrize("task", SOLUTIONS)
def test_a_task_gives_its_expected_rows(api, shared, task):
    folder = shared / "prep" / task
    outputs = api.open_flow(flow_of(task, folder / "inputs"), files=folder / "inputs").run().outputs
    for path in (folder / "expected").iterdir():
        assert_as_expected(pa.table(outputs[path.name]).to_pylist(), path)


def test_every_task_has_a_short_flow_without_tricks(shared):
    assert set(SOLUTIONS) == {folder.name for folder in (shared / "prep").iterdir() if folder.is_dir()}
    flows = [steps_of(solution().values()) for solution in SOLUTIONS.values()]
    steps = [step for each in flows for step in each]
    assert [
        step for step in steps if step.type in ("code", "sql", "cross_join") or step.settings.get("how") == "cross"
    ] == []
    # Each Read data counts, and so does a Write data for each result.
    assert median(len(each) + len(solution()) for each, solution in zip(flows, SOLUTIONS.values(), strict=True)) <= 8
