"""Reads Kafka topics with confluent-kafka. A sync's offsets are those of a consumer group that nobody joins."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal
from urllib.parse import unquote

import msgspec
import pyarrow as pa
from confluent_kafka import Consumer, KafkaError, KafkaException, Message, TopicPartition

from lite.connectors.connection import Connection
from lite.connectors.connector import Call, Connector
from lite.connectors.rows import reply_of
from lite.errors import BackendError, SettingsError, did_you_mean
from lite.runtime.outside import HostReply

_SCHEMA = pa.schema(
    {"partition": pa.int64(), "offset": pa.int64(), "key": pa.binary(), "value": pa.binary(), "timestamp": pa.int64()}
)
# Kafka can delete only all of a group's offsets, so a reset commits one with this note instead.
_RESET = "reset"
_BATCH_MESSAGES = 10_000
_POLL_SECONDS = 0.1
# A broker's name may have several addresses, of which the first is closed.
_RECONNECT_SECONDS = 3.0
# librdkafka would print each failure that it also reports.
_LOGGER = logging.getLogger(__name__)
_LOGGER.addHandler(logging.NullHandler())


class KafkaSettings(msgspec.Struct, kw_only=True):
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    password: str = ""
    ca_file: str = ""
    certificate_file: str = ""
    private_key_file: str = ""
    passphrase: str = ""
    # Without one, a flow could name another program's group as its sync, and move that program's offsets.
    group_prefix: str = "lite-flows."


def client_settings(connection: Connection) -> dict[str, str]:
    """The connection in librdkafka's terms. A password goes over TLS unless the connection says otherwise."""
    parts, settings = connection.parts, connection.settings_as(KafkaSettings)
    brokers, user = parts.netloc.rpartition("@")[2], unquote(parts.username or "")
    if not brokers or parts.path.strip("/") or parts.query:
        raise SettingsError("Its url must list brokers, as in kafka://first:9092,second:9092.")
    files = {"ca": settings.ca_file, "certificate": settings.certificate_file, "key": settings.private_key_file}
    protocol = settings.security_protocol or ("SASL_SSL" if user else "SSL" if any(files.values()) else "PLAINTEXT")
    password = settings.password or unquote(parts.password or "")
    if not protocol.startswith("SASL") == bool(user) == bool(password):
        raise SettingsError("A login needs a user in the url, a password, and a security_protocol with SASL.")
    config = {"bootstrap.servers": brokers, "security.protocol": protocol, "ssl.key.password": settings.passphrase}
    config |= {f"ssl.{kind}.location": str(connection.path(file)) for kind, file in files.items() if file}
    if user:
        config |= {"sasl.mechanism": settings.sasl_mechanism, "sasl.username": user, "sasl.password": password}
    return {name: value for name, value in config.items() if value}


class _Client:
    """A consumer for one call. librdkafka reconnects forever, so its failures are raised from here."""

    def __init__(self, config: dict[str, str], group: str, call: Call) -> None:
        self._call, self.topic = call, call.settings.get("topic", "")
        # The first error of each kind since the brokers last answered, and its time.
        self._errors: dict[int, tuple[str, float]] = {}
        self._has_connected = False
        fixed: dict[str, Any] = {
            "group.id": group,
            "client.id": "lite-flows",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "enable.metrics.push": False,
            "auto.offset.reset": "error",
            "fetch.wait.max.ms": int(_POLL_SECONDS * 1000),
            "fetch.queue.backoff.ms": 10,
            "error_cb": lambda error: self._errors.setdefault(error.code(), (error.str(), time.monotonic())),
            "logger": _LOGGER,
        }
        self.consumer = Consumer(config | fixed)

    def check(self) -> None:
        self._call.check()
        if refusal := self._errors.get(KafkaError._AUTHENTICATION):
            raise BackendError(f"The login was refused. {refusal[0]}")
        if (down := self._errors.get(KafkaError._ALL_BROKERS_DOWN)) and time.monotonic() - down[1] > _RECONNECT_SECONDS:
            what = "The connection to the brokers was lost." if self._has_connected else "No broker can be reached."
            raise BackendError(f"{what} {next(iter(self._errors.values()))[0]}")

    def topics(self) -> dict[str, list[int]]:
        """Their partitions, by name. Asking for one topic could create it."""
        wait = _POLL_SECONDS
        while True:
            try:
                found = self.consumer.list_topics(timeout=wait).topics
            except KafkaException:
                self.consumer.poll(0)  # This delivers the errors.
                self.check()
                wait *= 1.5
            else:
                self._has_connected = True
                self.consumer.poll(0)
                self._errors.clear()
                return {name: sorted(topic.partitions) for name, topic in found.items() if not name.startswith("__")}

    def partitions(self) -> list[int]:
        if self.topic not in (topics := self.topics()):
            raise BackendError(f'There is no topic "{self.topic}".{did_you_mean(self.topic, topics)}')
        return topics[self.topic]

    def bounds(self, partitions: Sequence[int]) -> dict[int, tuple[int, int]]:
        """The first offset of each partition, and the one after its last."""
        places = (TopicPartition(self.topic, partition) for partition in partitions)
        return {each.partition: self.consumer.get_watermark_offsets(each, self._call.seconds) for each in places}

    def stored(self, partitions: Sequence[int]) -> dict[int, int]:
        found = self.consumer.committed([TopicPartition(self.topic, each) for each in partitions], self._call.seconds)
        return {each.partition: each.offset for each in _checked(found) if each.offset >= 0 and each.metadata != _RESET}

    def store(self, offsets: dict[int, int], note: str = "") -> None:
        self._call.check()
        if places := [TopicPartition(self.topic, partition, offset, note) for partition, offset in offsets.items()]:
            _checked(self.consumer.commit(offsets=places, asynchronous=False))

    def messages(self, starts: dict[int, int], ends: dict[int, int]) -> Iterator[list[Message]]:
        """The messages up to the ends, in batches. If there are none, it waits for the first that arrive."""
        wait, left = self._call.settings["poll_timeout"], self._call.settings["limit"]
        unread = {partition for partition in starts if starts[partition] < ends[partition]}
        is_waiting, deadline = not unread, time.monotonic() + wait
        self.consumer.assign([TopicPartition(self.topic, each, starts[each]) for each in unread or starts])
        while left and (unread or (is_waiting and time.monotonic() < deadline)):
            batch = []
            for message in self.consumer.consume(min(left, _BATCH_MESSAGES), _POLL_SECONDS):
                self._errors.clear()
                partition, offset, error = message.partition() or 0, message.offset() or 0, message.error()
                if error and error.code() != KafkaError._PARTITION_EOF:
                    raise KafkaException(error)
                if not error and (is_waiting or offset < ends[partition]):
                    batch.append(message)
                # The last offsets may hold no message, as after a transaction, and then only the end is reported.
                if error or offset + 1 >= ends[partition]:
                    unread.discard(partition)
            self.check()
            left, is_waiting = left - len(batch), is_waiting and not batch
            if batch:
                yield batch


def _checked(places: list[TopicPartition]) -> list[TopicPartition]:
    if error := next((each.error for each in places if each.error), None):
        raise KafkaException(error)
    return places


class Kafka(Connector):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._config = client_settings(connection)
        self._group_prefix = connection.settings_as(KafkaSettings).group_prefix

    @contextmanager
    def _client(self, call: Call) -> Iterator[_Client]:
        try:
            # librdkafka needs a group even where no offset is stored.
            client = _Client(self._config, self._group_prefix + call.settings.get("sync_name", "") or "-", call)
            try:
                yield client
            finally:
                client.consumer.close()
        except KafkaException as error:
            raise BackendError(error.args[0].str()) from None

    def topics(self, call: Call) -> list[str]:
        with self._client(call) as client:
            return sorted(client.topics())

    def validate(self, call: Call) -> str:
        with self._client(call) as client:
            client.partitions()
        return f'The connection works, and the topic "{client.topic}" exists.'

    def read(self, call: Call) -> HostReply:
        with self._client(call) as client:
            bounds = client.bounds(client.partitions())
            stored = client.stored(list(bounds)) if call.settings["sync_name"] else {}
            # A partition that was added since the sync began holds only new messages.
            from_latest = call.settings["start_offset"] == "latest" and not stored
            fresh = {
                each: last if from_latest else first for each, (first, last) in bounds.items() if each not in stored
            }
            for partition, offset in stored.items():
                _check_offset(partition, offset, *bounds[partition])
            if call.settings["sync_name"]:
                client.store(fresh)
            batches = client.messages(stored | fresh, {each: last for each, (_, last) in bounds.items()})
            return reply_of(call, _SCHEMA, map(_as_arrow, batches))

    def commit(self, call: Call) -> None:
        with self._client(call) as client:
            client.partitions()
            client.store({each["partition"]: int(each["offset"]) for each in call.settings["offsets"]})

    def reset_offsets(self, call: Call) -> None:
        with self._client(call) as client:
            client.store(dict.fromkeys(client.partitions(), 0), _RESET)


def _check_offset(partition: int, offset: int, first: int, last: int) -> None:
    if not first <= offset <= last:
        cause = "Messages may have been deleted unread" if offset < first else "The topic may have been made anew"
        raise BackendError(
            f"The sync stopped at offset {offset} of partition {partition}, which now goes from {first} to {last}."
            f" {cause}. To go on, click Reset Offsets, or change the sync name."
        )


def _as_arrow(messages: list[Message]) -> pa.RecordBatch:
    columns = [[*map(value, messages)] for value in (Message.partition, Message.offset, Message.key, Message.value)]
    times = [milliseconds if milliseconds >= 0 else None for _, milliseconds in map(Message.timestamp, messages)]
    return pa.record_batch([*columns, times], schema=_SCHEMA)
