"""The calls about saved flows: what they use, and how they are upgraded, shared and copied."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from lite.errors import LiteError
from lite.flow.document import FlowDocument
from lite.flow.migration import parse_document
from lite.flow.sharing import with_own_cursors, with_subflows
from lite.flow.usage import Usage, usage_of
from lite.worker import messages as m
from lite.worker.call_group import CallGroup


class FlowsRequest(Struct):
    """The flows by their ids."""

    flows: dict[str, Any]


class Flows(Struct):
    flows: dict[str, Any]


class OneFlow(Struct):
    flow: Any


class Usages(Struct):
    users: list[Usage]


def _parse_valid_flows(request: FlowsRequest) -> dict[str, FlowDocument]:
    """Skips a damaged flow, so that it does not block the others. Its error is reported when it is opened."""
    documents = {}
    for id, content in request.flows.items():
        with suppress(LiteError):
            documents[id] = parse_document(content)
    return documents


class FlowCalls(CallGroup):
    def usage(self, request: FlowsRequest) -> Usages:
        with self._read_only_run().active() as run:
            return Usages(usage_of(run, _parse_valid_flows(request)))

    def upgrade(self, request: FlowsRequest) -> Flows:
        return Flows(request.flows | _parse_valid_flows(request))

    def bundle(self, request: m.FlowRequest) -> OneFlow:
        with self._read_only_run().active() as run:
            return OneFlow(with_subflows(run, parse_document(request.flow)))

    def duplicate(self, request: m.FlowRequest) -> OneFlow:
        return OneFlow(with_own_cursors(parse_document(request.flow)))
