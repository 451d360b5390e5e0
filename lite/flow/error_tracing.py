"""Finds the node that an error belongs to.

One query computes a whole chain of nodes, so the node whose rows were asked for is often not the one at fault.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lite.engine.core import Engine
from lite.errors import DataError, LiteError, OutOfMemoryError
from lite.flow.step import Step
from lite.nodes.base import MAIN
from lite.notices import format_names


@contextmanager
def attributing_errors_to(node_id: str) -> Iterator[None]:
    """Gives this node's id to any error in the block that has none yet."""
    try:
        try:
            yield
        except MemoryError:
            raise OutOfMemoryError("This step ran out of memory. Filter rows or drop columns before it.") from None
    except LiteError as error:
        error.node = error.node or node_id
        raise


def reader_of_failed_source(error: LiteError, steps: Mapping[str, Step]) -> str | None:
    return next(
        (node_id for node_id, step in steps.items() if any(error.source is each for each in step.sources)), None
    )


def first_data_error(engine: Engine, steps: Mapping[str, Step]) -> DataError | None:
    """Computes the steps one by one, and returns the error of the first whose own work fails."""
    engine.runtime.progress("Finding the step that failed")
    for node_id, step in steps.items():
        try:
            if any(step.inputs):
                engine.check(step.frames[MAIN].plan)
        except LiteError as error:
            if isinstance(error, DataError) and error.source is None:
                error.node = node_id
                return error
    return None


def blame_last_blocking_step(error: OutOfMemoryError, steps: Mapping[str, Step]) -> OutOfMemoryError:
    """Computing the steps one by one would take too long, so this blames the last that needs all its rows at once."""
    blocking = {node_id: step for node_id, step in steps.items() if step.is_blocking}
    if not blocking:
        return error
    last, _ = blocking.popitem()
    if others := dict.fromkeys(step.node.declared.title for step in blocking.values()):
        error = OutOfMemoryError(f"{error} It shares the memory with {format_names(others)}, which may be the cause.")
    error.node = last
    return error
