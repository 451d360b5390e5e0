"""A topic's messages as records, and the offsets that follow them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Raw, json

from lite.errors import BackendError, DataError, SettingsError
from lite.formats.json_text import check_depth
from lite.notices import excerpt
from lite.outside.options import HOST_SECONDS, Connection, Positive, RowsOptions, Seconds, Timeout, request_of
from lite.runtime.outside import HostRequest
from lite.settings import setting

KAFKA_COLUMNS = {"_kafka_key": "String", "_kafka_partition": "Int64", "_kafka_offset": "Int64"}
KAFKA_COLUMNS |= {"_kafka_timestamp": "Datetime(ms, UTC)"}


class KafkaOptions(RowsOptions, kw_only=True):
    connection: Connection = ""
    topic: Annotated[str, setting("Topic")] = ""
    start_offset: Annotated[
        Literal["latest", "earliest"],
        setting(
            "Start at",
            "Where no offset is tracked yet.",
            labels={"latest": "The latest message", "earliest": "The earliest message"},
        ),
    ] = "latest"
    sync_name: Annotated[str, setting("Sync name", "With one, each run goes on where the last stopped.")] = ""
    max_messages: Annotated[Positive, setting("Most messages")] = 100_000
    poll_timeout: Annotated[Seconds, setting("Poll for (seconds)")] = 30
    timeout: Timeout = HOST_SECONDS

    def request(self, action: str = "read", **more: Any) -> HostRequest:
        if not self.topic:
            raise SettingsError("Name the topic.")
        request = request_of("kafka", action, self, topic=self.topic, sync_name=self.sync_name, **more)
        if action != "read":
            return request
        polling = {"start_offset": self.start_offset, "limit": self.max_messages, "poll_timeout": self.poll_timeout}
        return request._replace(settings={**request.settings, **polling}, seconds=self.timeout + self.poll_timeout)


class Message(msgspec.Struct):
    """`timestamp` counts milliseconds since 1970."""

    partition: int
    offset: int
    value: str | None
    key: str | None = None
    timestamp: int | None = None


def messages_in(rows: list[dict[str, Any]]) -> list[Message]:
    try:
        return msgspec.convert(rows, list[Message], strict=False)
    except msgspec.ValidationError as error:
        raise BackendError(f"The site's Kafka backend gave a message that is not as documented: {error}.") from None


def _record(message: Message) -> bytes:
    """Its fields stay as they were spelled, so that our JSON reader sees every digit and every key."""
    place = f"The message at offset {message.offset} of partition {message.partition}"
    text = (message.value or "null").strip().encode()
    check_depth(place, text)
    try:
        json.decode(text, type=Raw)
    except msgspec.DecodeError:
        raise DataError(f"{place} is not JSON: {excerpt(message.value or '')}.") from None
    spelled = text if text.startswith(b"{") else b"{}" if text == b"null" else b'{"value":%b}' % text
    fields = json.decode(spelled, type=dict[str, Raw])
    if clash := fields.keys() & KAFKA_COLUMNS.keys():
        raise DataError(f'{place} has a field "{clash.pop()}", which is the name of one of ours.')
    about = (message.key, message.partition, message.offset, message.timestamp)
    ours = json.encode(dict(zip(KAFKA_COLUMNS, about, strict=True)))
    return spelled[:-1] + b"," + ours[1:] if fields else ours


def as_json(messages: Iterable[Message]) -> bytes:
    return b"[%b]" % b",".join(map(_record, messages))


def next_offsets(messages: Iterable[Message]) -> list[Mapping[str, Any]]:
    """As text, which is how Kafka's JavaScript clients take an offset."""
    after: dict[int, int] = {}
    for message in messages:
        after[message.partition] = max(after.get(message.partition, 0), message.offset + 1)
    return [{"partition": partition, "offset": str(offset)} for partition, offset in sorted(after.items())]
