"""Messages reach the JSON reader with their text unchanged."""

import json
import re

import pytest

from lite.errors import LiteError
from lite.outside.kafka import Message, batch_of
from tests.outside.test_backends import send
from tests.support.oracles import flow


def read(api, file, *values):
    content = batch_of(Message(0, offset, value) for offset, value in enumerate(values)).json
    return api.read(file(content, "messages.json")).drop("_kafka_key", "_kafka_partition", "_kafka_timestamp")


def test_any_json_value_is_a_row(api, file):
    rows = read(api, file, ' { "n": 1 } ', "{ }", "null", None, '"text"').collect().rows(named=True)
    assert [(row["n"], row["value"], row["_kafka_offset"]) for row in rows] == [
        (1, None, 0),
        *((None, None, offset) for offset in (1, 2, 3)),
        (None, "text", 4),
    ]


def test_a_repeated_key_is_refused(api, file):
    with pytest.raises(LiteError, match='"n" appears twice'):
        read(api, file, '{"n": 1, "n": 2}').collect()


UNREADABLE = {
    "plain words": "is not JSON",
    '{"n": 1} {"n": 2}': "is not JSON",
    '{"n": NaN}': "is not JSON",
    '"\\ud800"': "is not JSON",
    b"\x00\xff": "is not JSON",
    '{"n": 1, "n": 2}': "appears twice",
    '{"_kafka_offset": 1}': "reserved for a Kafka column",
    "[" * 2_000 + "]" * 2_000: "nested too deeply",
}


@pytest.mark.parametrize("value", UNREADABLE, ids=range(len(UNREADABLE)))
def test_a_message_that_cannot_be_read_fails_or_is_rejected(value):
    messages = [Message(0, 0, '{"n": 1e999}'), Message(3, 7, value), Message(0, 1, b'{"n": 2}')]
    with pytest.raises(LiteError, match=f"offset 7 of partition 3 .*{UNREADABLE[value]}") as refusal:
        batch_of(messages)
    assert [(choice.path, choice.value) for choice in refusal.value.choices] == [(("bad_rows",), "reject")]
    batch = batch_of(messages, rejecting=True)
    assert batch.accepted == messages[::2]
    ((_, partition, offset, _, reason, _),) = batch.rejects
    assert (partition, offset, UNREADABLE[value] in reason) == (3, 7, True)


def opened(api, settings, version=2, table="t"):
    document = flow(("it", "kafka_source", {"topic": "a"} | settings), ("w", "write_catalog", {"table": table}, "it"))
    return json.loads(api.open_flow(document | {"version": version}).to_json())["nodes"][0]["settings"]


def test_a_format_1_step_keeps_its_start(api):
    assert opened(api, {"sync_name": "s"}, 1) == {"topic": "a", "sync_name": "s", "start_offset": "latest"}
    whole_topic = {"topic": "a", "start_offset": "earliest"}
    assert opened(api, whole_topic, 1) == whole_topic | {"track_offsets": False}


def test_each_flow_tracks_its_offsets_under_a_name_of_its_own(api):
    name = opened(api, {})["sync_name"]
    assert name == opened(api, {"max_messages": 5})["sync_name"] == opened(api, {}, 1)["sync_name"]
    assert name != opened(api, {}, table="other")["sync_name"]
    assert "sync_name" not in opened(api, {"track_offsets": False})


def test_by_default_no_message_is_skipped_or_read_twice(granted):
    def ids():
        return [row["id"] for row in granted.read("kafka_source", {"topic": "clicks"})["rows"]]

    send(granted, '{"id": 1}')
    assert ids() == [1]
    send(granted, '{"id": 2}', '{"id": 3}')
    assert (ids(), ids()) == ([2, 3], [])
    assert granted.asked("read")[0]["limit"] > 10**9


def test_a_new_step_has_a_sync_name_that_outlasts_edits(granted):
    designer = granted.open(("one", "sql", {"query": "select 1"}))
    for _ in range(2):
        designer.add("Kafka Source")
    names = {node["settings"]["sync_name"] for node in granted.js("lite.getFlow()")["nodes"][1:]}
    assert [bool(re.fullmatch("lite-[0-9a-f]{12}", name)) for name in names] == [True, True]
