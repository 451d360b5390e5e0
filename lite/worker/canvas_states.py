"""What the canvas shows on each node: its columns, notices, error and row count."""

import time
from contextlib import suppress

from msgspec.structs import replace

from lite.errors import LiteError
from lite.flow.display_formats import DisplayFormats
from lite.flow.error_tracing import attributing_errors_to
from lite.flow.mapping import replaceable_readers
from lite.flow.runner import Runner
from lite.nodes.base import MAIN
from lite.nodes.read import Read
from lite.views.measures import Measures
from lite.worker import messages as m

# Measuring pauses after this long, so that a preview need not wait for it.
_MEASURE_SECONDS = 0.1


def node_states(runner: Runner, measures: Measures) -> dict[str, m.NodeState]:
    formats = DisplayFormats(runner)
    return {node_id: _node_state(runner, node_id, measures, formats) for node_id in runner.order}


def _node_state(runner: Runner, node_id: str, measures: Measures, formats: DisplayFormats) -> m.NodeState:
    state = m.NodeState()
    try:
        node = runner.node(node_id)
        state.caption = node.caption()[:200]
        with attributing_errors_to(node_id):
            inputs, outputs = node.ports()
            state.suggestions = node.suggestions()
            state.input_names, state.output_names = None if inputs is None else list(inputs), list(outputs)
            step = runner.step(node_id)
            state.outputs = {
                name: m.columns_of(frame.engine.bind(frame.plan).schema) for name, frame in step.frames.items()
            }
            state.formats = formats.at(node_id)
            state.detected, state.suggestions, state.learned = step.detected, step.suggestions, step.learned
            state.notices = runner.notices(node_id)
            if isinstance(node, Read):
                nodes = runner.document.nodes
                if len(step.suggestions.get("sheet", ())) > 1 and not node.sheet and "sheet" in step.detected:
                    state.caption = replace(node, sheet=step.detected["sheet"]).caption()[:200]
                state.can_replace = replaceable_readers(node_id, nodes, lambda id: runner.frame(id).columns)
            state.rows, state.seconds = measures.get(step.frames[MAIN].plan) or (None, None)
    except LiteError as error:
        state.failure = m.failure_of(error)
    return state


def measure_cheap_nodes(runner: Runner, measures: Measures) -> m.Measured:
    """Counts the rows of the nodes that are cheap to compute, and collects the notices that need those rows."""
    used = {(port.node, port.output) for node in runner.document.nodes for port in node.ports if port}
    deadline, has_measured = time.perf_counter() + _MEASURE_SECONDS, False
    for node_id in runner.order:
        if has_measured and time.perf_counter() > deadline:
            return m.Measured(node_states(runner, measures), is_complete=False)
        with suppress(LiteError):  # A preview or a run reports the error.
            step = runner.step(node_id)
            inputs = [frame.plan for frame in step.inputs if frame]
            for output, frame in step.frames.items():
                is_shown = output == MAIN or (node_id, output) in used
                if is_shown and not measures.get(frame.plan) and measures.is_cheap(frame.plan, inputs):
                    started = time.perf_counter()
                    measures.record(frame.plan, frame.engine.check(frame.plan), started)
                    step.compute_row_notices()
                    has_measured = True
    return m.Measured(node_states(runner, measures) if has_measured else None, is_complete=True)
