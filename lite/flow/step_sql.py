"""One step of a flow as a SQL query over its inputs."""

from pathlib import PurePath

from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import sources_read
from lite.flow.runner import Runner
from lite.nodes.base import MAIN
from lite.nodes.manual_input import Cells
from lite.nodes.sql import Sql
from lite.plan.relations import Origin, Plan, Scan, walk
from lite.sql.one_step import Table, one_step
from lite.sql.standalone import as_values
from lite.sql.text import identifier

_MAX_TYPED_IN_ROWS = 200


def step_sql(runner: Runner, node_id: str, output: str = MAIN) -> str:
    """Its inputs are the tables input, or left_input and right_input, or input_1, input_2 and so on."""
    step, frame = runner.step(node_id), runner.frame(node_id, output)
    if isinstance(step.node, Sql):
        return step.node.query.strip() + "\n"
    engine, names = frame.engine, step.node.ports()[0]
    tables: dict[Plan, Table] = {}
    for position, given in enumerate(step.inputs):
        name = f"input_{position + 1}" if names is None else f"{names[position]}_input".removeprefix("input_")
        if given:
            tables.setdefault(given.plan, Table(name if name.isidentifier() else identifier(name), given.schema))
    file_stems: dict[Origin, str] = {
        each: PurePath(each.name).name.split(".")[0] for each in sources_read(frame.plan, tables)
    }
    for plan in list(walk(frame.plan, done=tables, deep=True)):
        if isinstance(plan, Scan) and not plan.computed_from:
            source = LazyFrame(plan, engine=engine)
            # A step with inputs makes small tables of its own, such as a list of replacements.
            is_own = any(step.inputs) or isinstance(step.node, Cells)
            if is_own and source.height <= _MAX_TYPED_IN_ROWS:
                tables[plan] = Table(as_values(source.columns, source.rows()), source.schema, is_typed=False)
            else:
                tables[plan] = Table(identifier(file_stems[plan.origin] or "data"), source.schema)
    engine.schema(frame.plan)
    return one_step(engine.describe, frame.plan, tables)
