"""Requests what a run is known to need before any of its code runs.

The engine cannot wait for the network. A call that needs remote data, or a deployer's wheel, ends, and the worker
repeats it once that has arrived. Without this module, code that comes before such a source would run again each time.
"""

from collections.abc import Collection
from contextlib import suppress

from lite.api.code import prefetch_imports
from lite.api.session import Run
from lite.api.storage.remote_writing import cloud_log, cloud_options, cloud_place
from lite.api.subflows import open_subflow
from lite.delta.options import TableOptions
from lite.errors import LiteError, NotFetchedError
from lite.flow.runner import Runner
from lite.nodes.base import Node, OutputNode
from lite.nodes.cloud import CloudWriter
from lite.nodes.code import Code
from lite.nodes.read import Read
from lite.nodes.run_flow import RunFlow
from lite.outside.files import is_uri


def prefetch(run: Run, runner: Runner, targets: Collection[str] | None = None) -> None:
    """Raises `NotFetchedError` while anything is still to come. A flow that cannot run code is left alone."""
    runner.require_for(targets)
    nodes = map(runner.node, runner.run_order(targets).nodes)
    # A table may be a virtual one that contains code.
    if any(isinstance(node, Code | RunFlow) or node.tables_read() for node in nodes):
        request_known_needs(run, runner, targets)
        if run.gate.is_waiting:
            raise NotFetchedError("Fetching.")


def request_known_needs(run: Run, runner: Runner, targets: Collection[str] | None = None) -> None:
    """Requests all that follows from settings alone. What depends on a node's input is fetched when it is reached."""
    # In the order of the run, because the gate fails all the requests that follow a failed one.
    order = runner.run_order(targets)
    connected = {node.id for node in runner.document.nodes if any(node.inputs)}
    for node_id in order.nodes:
        node = runner.node(node_id)
        if isinstance(node, Code) and not run.trusts(node.code):
            return  # The run stops here to ask for consent.
        with suppress(LiteError):  # The run reports the error, under the node that it belongs to.
            if isinstance(node, Code):
                prefetch_imports(node.code)
            elif isinstance(node, RunFlow):
                if not targets and not any(binding.column for binding in node.parameters):
                    open_subflow(run, node.path).prefetch({each.parameter: each.value for each in node.parameters})
            elif isinstance(node, CloudWriter):
                if node_id in order.ends and isinstance(cloud_options(node), TableOptions):
                    cloud_log(run, cloud_place(run, node), node.path).latest()
            elif _is_remote_source(node) and node_id not in connected:
                with run.nested(dry_run=True, own_notices=True):
                    node.apply()


def _is_remote_source(node: Node) -> bool:
    if isinstance(node, Read):
        return is_uri(node.path)
    return node.declared.capability is not None and not isinstance(node, OutputNode)
