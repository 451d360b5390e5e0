from typing import Any

from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.connections import read_kafka_outputs
from lite.api.session import Run
from lite.nodes.base import MAIN, Action, Declaration, required
from lite.nodes.outside import CONNECTIONS, VALIDATE, RowsNode, name_choice_notice
from lite.notices import Notice
from lite.outside.kafka import KafkaOptions, from_format_1
from lite.runtime.outside import HostRequest

_INFER = Action("sample", "Infer Schema", "read")
_TOPICS = Action("topics", "Fetch Topics", "topics")
_RESET = Action(
    "reset_offsets",
    "Reset Offsets",
    "reset_offsets",
    question="This deletes the saved offsets of this sync name, so the next run may read messages again, or skip some.",
)


class KafkaSource(KafkaOptions, RowsNode, kw_only=True):
    """Reads a topic's JSON messages, through a connection. Offsets move only once a run is saved."""

    declared = Declaration(
        "kafka_source",
        "Kafka Source",
        "Input",
        "radio",
        inputs=(),
        outputs=(MAIN, "rejects"),
        initial_settings={"sync_name": "lite-{id}"},
        search_terms="redpanda stream topic",
        capability="kafka",
        uses=("read",),
        actions=(_INFER, _TOPICS, VALIDATE, CONNECTIONS, _RESET),
    )

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return from_format_1(settings)

    def apply(self) -> dict[str, LazyFrame]:
        return dict(zip(self.declared.outputs, read_kafka_outputs(**settings_of(self, KafkaOptions)), strict=True))

    def request_to_validate(self) -> HostRequest:
        return self.request()

    def act(self, run: Run, action: str) -> Notice:
        if action == "topics":
            return name_choice_notice("topic", "topic", run.gate.ask(self._request("topics")).value)
        if action == "reset_offsets":
            required(self.tracked_as, "This step does not track offsets.")
            run.gate.ask(self.request("reset_offsets"))
            return Notice(f"The next run starts at the {self.start_offset} message.")
        return super().act(run, action)

    def caption(self) -> str:
        return self.topic
