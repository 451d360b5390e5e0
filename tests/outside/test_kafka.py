"""Messages reach the JSON reader as they were spelled."""

import pytest

from lite.errors import LiteError
from lite.outside.kafka import Message, as_json


def read(api, file, *values):
    content = as_json(Message(0, offset, value) for offset, value in enumerate(values))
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
