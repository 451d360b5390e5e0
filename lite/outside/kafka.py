"""A topic's messages as records, and the offsets that follow them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Raw, json

from lite.errors import BackendError, DataError, LiteError, SettingsError
from lite.formats.codecs.json.parser import check_depth, parse_exact, parse_fast
from lite.notices import Choice, excerpt
from lite.outside.options import HOST_SECONDS, Connection, Positive, RowsOptions, Seconds, Timeout, request_of
from lite.runtime.outside import HostRequest
from lite.settings import setting

KAFKA_COLUMNS = {"_kafka_key": "String", "_kafka_partition": "Int64", "_kafka_offset": "Int64"}
KAFKA_COLUMNS |= {"_kafka_timestamp": "Datetime(ms, UTC)"}
REJECTS_COLUMNS = KAFKA_COLUMNS | {"reason": "String", "raw": "String"}
# A backend always gets a limit. This one fits any client's integer.
_NO_LIMIT = 2**31 - 1
_REJECT = Choice("Send such messages to the rejects", ("bad_rows",), "reject")


class KafkaOptions(RowsOptions, kw_only=True):
    connection: Connection = ""
    topic: Annotated[str, setting("Topic")] = ""
    start_offset: Annotated[
        Literal["latest", "earliest"],
        setting(
            "Start at",
            "Used until an offset has been saved.",
            labels={"latest": "The latest message", "earliest": "The earliest message"},
        ),
    ] = "earliest"
    track_offsets: Annotated[bool, setting("Continue where the last run stopped")] = True
    sync_name: Annotated[
        str,
        setting(
            "Sync name",
            "The offsets are kept under it. Steps with the same name share the messages between them.",
            when={"track_offsets": [True]},
        ),
    ] = ""
    bad_rows: Annotated[
        Literal["fail", "reject"],
        setting("A message that cannot be read", labels={"fail": "Fails the read", "reject": "Goes to the rejects"}),
    ] = "fail"
    max_messages: Annotated[Positive | None, setting("Maximum messages", placeholder="All")] = None
    poll_timeout: Annotated[Seconds, setting("Poll for (seconds)")] = 30
    timeout: Timeout = HOST_SECONDS

    @property
    def tracked_as(self) -> str:
        return self.sync_name if self.track_offsets else ""

    def request(self, action: str = "read", **more: Any) -> HostRequest:
        if not self.topic:
            raise SettingsError("Name the topic.")
        request = request_of("kafka", action, self, topic=self.topic, sync_name=self.tracked_as, **more)
        if action != "read":
            return request
        limit = self.max_messages or _NO_LIMIT
        polling = {"start_offset": self.start_offset, "limit": limit, "poll_timeout": self.poll_timeout}
        return request._replace(settings={**request.settings, **polling}, seconds=self.timeout + self.poll_timeout)


def from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    """Migrate the settings of flow format 1 and of Flowfile.

    Both start at the latest message by default, and track offsets only under a sync name. A step that read the whole
    topic on each run still does. One that started at the latest message on each run lost messages, so it now tracks its
    offsets.
    """
    start = settings.get("start_offset") or "latest"
    rereads = start != "latest" and not settings.get("sync_name")
    return settings | {"start_offset": start} | ({"track_offsets": False} if rereads else {})


class Message(msgspec.Struct):
    """`timestamp` counts milliseconds since 1970."""

    partition: int
    offset: int
    # Text, bytes or null.
    value: Any
    key: Any = None
    timestamp: int | None = None


def messages_in(rows: list[dict[str, Any]]) -> list[Message]:
    try:
        return msgspec.convert(rows, list[Message], strict=False)
    except msgspec.ValidationError as error:
        raise BackendError(f"The site's Kafka backend gave a message that is not as documented: {error}.") from None


def _text(value: Any) -> str | None:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value


def _metadata(message: Message) -> tuple[Any, ...]:
    """The values of KAFKA_COLUMNS."""
    if not all(isinstance(each, str | bytes | None) for each in (message.key, message.value)):
        raise BackendError("The site's Kafka backend gave a key or a value that is neither text nor bytes.")
    return _text(message.key), message.partition, message.offset, message.timestamp


def _record(message: Message, metadata: tuple[Any, ...]) -> bytes:
    """The message as a JSON object, with our columns added. Raises ValueError, with the reason, if it cannot be read.

    The message's own text is kept as it is, so that our JSON reader sees every digit and every key.
    """
    given = message.value or "null"
    text = (given.encode() if isinstance(given, str) else given).strip()
    try:
        check_depth("It", text)
        if parse_fast(text, as_lines=False) is None:
            json.decode(text, type=Raw)
            json.encode(parse_exact(text.decode()))
    except LiteError:
        raise ValueError("is nested too deeply") from None
    except (msgspec.DecodeError, UnicodeError):
        raise ValueError("is not JSON") from None
    except ValueError as error:
        raise ValueError(f"cannot be read: {error}") from None
    as_object = text if text.startswith(b"{") else b"{}" if text == b"null" else b'{"value":%b}' % text
    fields = json.decode(as_object, type=dict[str, Raw])
    if clash := fields.keys() & KAFKA_COLUMNS.keys():
        raise ValueError(f'has a field "{clash.pop()}", which is reserved for a Kafka column')
    ours = json.encode(dict(zip(KAFKA_COLUMNS, metadata, strict=True)))
    return as_object[:-1] + b"," + ours[1:] if fields else ours


def reject_of(message: Message, reason: str) -> tuple[Any, ...]:
    """The values of REJECTS_COLUMNS."""
    return *_metadata(message), reason, _text(message.value)


class Batch(NamedTuple):
    """`json` has a record for each of the `accepted` messages."""

    json: bytes
    accepted: list[Message]
    rejects: list[tuple[Any, ...]]


def batch_of(messages: Iterable[Message], rejecting: bool = False) -> Batch:
    records, accepted, rejects = [], [], []
    for message in messages:
        try:
            records.append(_record(message, _metadata(message)))
            accepted.append(message)
        except ValueError as error:
            if not rejecting:
                place = f"The message at offset {message.offset} of partition {message.partition}"
                text = f"{place} {error}. It reads {excerpt(_text(message.value) or '')}."
                raise DataError(text, choices=[_REJECT]) from None
            rejects.append(reject_of(message, f"it {error}"))
    return Batch(b"[%b]" % b",".join(records), accepted, rejects)


def next_offsets(messages: Iterable[Message]) -> list[Mapping[str, Any]]:
    """The next offset of each partition, as text, which is how Kafka's JavaScript clients take it."""
    after: dict[int, int] = {}
    for message in messages:
        after[message.partition] = max(after.get(message.partition, 0), message.offset + 1)
    return [{"partition": partition, "offset": str(offset)} for partition, offset in sorted(after.items())]
