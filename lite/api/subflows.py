"""Running one flow inside another."""

import decimal
import os
from collections.abc import Mapping
from typing import Any

from lite.api import session
from lite.api.calls.recipes import recorded
from lite.api.expressions.functions import lit
from lite.api.frames.base import lazy_frame
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.api.frames.writing import PathLike
from lite.api.io.constructors import from_anything
from lite.api.session import Run, Subflow
from lite.errors import LimitError, LiteError, MissingInputError, NotFetchedError, did_you_mean

MAX_RUNS = 1_000


def open_subflow(run: Run, flow: PathLike | Mapping[str, Any]) -> Subflow:
    return run.session.flow_loader.open_subflow(run, flow if isinstance(flow, Mapping) else os.fspath(flow))


@recorded
def run_flow(
    path: PathLike | Mapping[str, Any],
    inputs: Mapping[str, Any] | None = None,
    parameters: Mapping[str, Any] | None = None,
    *,
    each_row: Any = None,
    label_runs: bool = True,
    trusted: bool = False,
) -> dict[str, LazyFrame]:
    """Runs a flow file, or its content, and returns its outputs by name.

    With `each_row`, whose columns are parameters, it runs once for each row and stacks the results.
    Its code nodes run only if it is `trusted`, or is run from a trusted flow or transaction.

    >>> nodes = [
    ...     {"id": "in", "type": "flow_input", "settings": {"name": "orders"}},
    ...     {"id": "count", "type": "record_count", "inputs": ["in"]},
    ...     {"id": "out", "type": "flow_output", "settings": {"name": "total"}, "inputs": ["count"]},
    ... ]
    >>> flow = {"format": "lite-flow", "version": 2, "nodes": nodes}
    >>> lite.run_flow(flow, {"orders": {"id": [1, 2, 3]}})["total"].rows()
    [(3,)]
    """
    with session.current_run() as run, run.trusting(trusted):
        flow, given, fixed = open_subflow(run, path), inputs or {}, dict(parameters or {})
        if unknown := next((name for name in given if name not in flow.inputs), None):
            raise MissingInputError(f'{flow.name} has no input "{unknown}".{did_you_mean(unknown, flow.inputs)}')
        if each_row is None:
            return {name: frame._copy() for name, frame in flow.run(fixed, given, run.delivers).items()}
        rows = lazy_frame(each_row).head(MAX_RUNS + 1).to_dicts()
        if len(rows) > MAX_RUNS:
            raise LimitError(f"{flow.name} would run more than {MAX_RUNS:,} times, which is the limit.")
        shared = {name: from_anything(frame).cache() for name, frame in given.items()} if len(rows) > 1 else given
        schema = each_row.schema

        def run_once(number: int, row: Mapping[str, Any], writes: bool) -> dict[str, LazyFrame]:
            values = {name: str(v) if isinstance(v, decimal.Decimal) else v for name, v in row.items()}
            try:
                outputs = flow.run(fixed | values, shared, writes)
            except LiteError as error:
                error.args = (f"Run {number}: {error}",)
                raise
            labels = [lit(row.get(name), dtype).alias(f"param_{name}") for name, dtype in schema.items()]
            labels.append(lit(number, "UInt32").alias("run_index"))
            return {name: frame.select("*", labels) if label_runs else frame for name, frame in outputs.items()}

        if not rows:
            return {name: frame.clear() for name, frame in run_once(0, {}, writes=False).items()}
        runs, unfetched = [], None
        for number, row in enumerate(rows, start=1):
            try:
                runs.append(run_once(number, row, run.delivers))
            except NotFetchedError as error:
                # Go on, so that the other runs request their data too, and it is all fetched in one round.
                unfetched = unfetched or error
        if unfetched:
            raise unfetched
        return {name: concat([each[name] for each in runs], how="diagonal_relaxed") for name in runs[0]}
