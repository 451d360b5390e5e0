"""Kafka Source against librdkafka's mock cluster, which speaks Kafka's protocol but has no TLS or SASL."""

import json
import os
import signal
from datetime import UTC, datetime
from itertools import count
from threading import Thread

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition

import lite
from lite.connectors import kafka
from lite.connectors.connection import Connection
from lite.errors import BackendError, DataError, SettingsError, SqlError, TimedOutError
from tests.connectors.file_servers import kafka_mock_cluster
from tests.connectors.steps import act, check_saves_nothing, rows_of, run
from tools.servers import free_port

_numbers = count()


class Topic:
    """A new topic. `step` has the settings of a sync that reads it."""

    def __init__(self, cluster, **producing):
        self.name, self.address = f"clicks-{next(_numbers)}", cluster.address
        self.step = {"topic": self.name, "sync_name": "nightly", "poll_timeout": 0.01}
        self.producer = Producer({"bootstrap.servers": self.address, "log_level": 0, **producing})
        self.producer.list_topics(self.name, timeout=60)

    def send(self, *ids, partition=0):
        for id in ids:
            self.producer.produce(self.name, json.dumps({"id": id}), partition=partition)
        assert self.producer.flush(60) == 0

    def ids(self, **settings):
        return sorted(row["id"] for row in rows_of("kafka_source", self.step | settings))

    def store(self, group, offset):
        consumer = Consumer({"bootstrap.servers": self.address, "group.id": group, "log_level": 0})
        consumer.commit(offsets=[TopicPartition(self.name, 0, offset)], asynchronous=False)
        consumer.close()


@pytest.fixture
def topic(cluster, connect):
    connect(events={"url": f"kafka://{cluster.address}"})
    return Topic(cluster)


def test_messages_become_rows_or_rejects(topic):
    topic.producer.produce(topic.name, '{"id": 9007199254740993}', "007", partition=2, timestamp=1767225600000)
    topic.producer.produce(topic.name, b"\xff not JSON", partition=2)
    topic.send()
    with pytest.raises(DataError, match="offset 1 of partition 2 is not JSON"):
        topic.ids()
    outputs = lite.read_kafka_outputs("events", topic_name=topic.name, bad_rows="reject")
    assert outputs.rows.rows() == [(9007199254740993, "007", 2, 0, datetime(2026, 1, 1, tzinfo=UTC))]
    assert outputs.rejects.select("raw").item() == "\\xff not JSON"
    assert topic.name in [choice.label for choice in act("kafka_source", topic.step, "topics").choices]
    assert "exists" in act("kafka_source", topic.step, "validate").text
    check_saves_nothing("kafka_source", {"topic": "klicks-0"}, BackendError, 'no topic "klicks-0". Did you mean')


def test_a_sync_moves_only_after_a_saved_run(topic):
    topic.store("nightly", 2)  # another program's group
    topic.send(1, 2, 3)
    topic.send(4, 5, partition=3)
    with pytest.raises(SqlError):
        run("kafka_source", topic.step, ("bad", "sql", {"query": "select nothing()"}))
    first = topic.ids(max_messages=2)
    topic.send(6)
    assert (len(first), sorted(first + topic.ids())) == (2, [1, 2, 3, 4, 5, 6])
    assert topic.ids() == []
    act("kafka_source", topic.step, "reset_offsets")
    assert len(topic.ids()) == len(topic.ids(track_offsets=False)) == 6
    topic.store("lite-flows.nightly", 50)
    check_saves_nothing(
        "kafka_source", topic.step, BackendError, "offset 50 of partition 0, which now goes from 0 to 4"
    )


def test_a_sync_from_the_latest_message_misses_nothing_after_its_first_run(topic):
    topic.send(1)
    assert topic.ids(start_offset="latest") == []
    topic.send(2, partition=1)
    assert topic.ids(start_offset="latest") == [2]
    # This sync has an offset for one partition, as if the others were added later.
    topic.store("lite-flows.older", 1)
    assert topic.ids(start_offset="latest", sync_name="older") == [2]


def test_a_read_that_finds_nothing_waits_for_a_message(topic, monkeypatch):
    messages = kafka._Client.messages

    def once_the_ends_are_known(*arguments):
        Thread(target=topic.send, args=[1]).start()
        return messages(*arguments)

    monkeypatch.setattr(kafka._Client, "messages", once_the_ends_are_known)
    assert topic.ids(start_offset="latest", poll_timeout=100) == [1]


def test_a_topic_longer_than_a_batch_is_read_whole(topic):
    for partition in range(3):
        topic.send(*range(partition, 12_000, 3), partition=partition)
    assert topic.ids() == list(range(12_000))


def test_a_lost_or_silent_broker_fails_the_run(connect, monkeypatch, capfd):
    messages = kafka._Client.messages
    monkeypatch.setattr(kafka, "_RECONNECT_SECONDS", 0)
    with kafka_mock_cluster() as cluster:
        connect(events={"url": f"kafka://{cluster.address}"})
        (topic := Topic(cluster)).send(1)
        for sent, settings, error, message in [
            (signal.SIGSTOP, {"timeout": 3}, TimedOutError, "did not finish"),
            (signal.SIGKILL, {}, BackendError, "connection to the brokers was lost"),
        ]:

            def once_the_read_has_begun(*arguments, sent=sent):
                cluster.process.send_signal(sent)
                # On a busy machine, the broker could still answer before the signal reaches it.
                os.waitid(os.P_PID, cluster.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                return messages(*arguments)

            monkeypatch.setattr(kafka._Client, "messages", once_the_read_has_begun)
            check_saves_nothing("kafka_source", topic.step | settings, error, message)
            cluster.process.send_signal(signal.SIGCONT)
    connect(events={"url": f"kafka://127.0.0.1:{free_port()}"})
    check_saves_nothing("kafka_source", topic.step, BackendError, "No broker can be reached")
    assert capfd.readouterr() == ("", "")


def test_a_refused_login_fails_the_run(topic, connect):
    connect(events={"url": f"kafka://reader:made-up@{topic.address}", "security_protocol": "SASL_PLAINTEXT"})
    assert "made-up" not in check_saves_nothing("kafka_source", topic.step, BackendError, "login was refused")


def test_a_password_goes_over_tls_unless_the_connection_says_otherwise():
    def settings(url, **given):
        return kafka.client_settings(Connection("events", url, settings=given))

    assert settings("kafka://a%40b:p%2Fw@127.0.0.1:1,127.0.0.1:2", sasl_mechanism="SCRAM-SHA-512") == {
        "bootstrap.servers": "127.0.0.1:1,127.0.0.1:2", "security.protocol": "SASL_SSL",
        "sasl.mechanism": "SCRAM-SHA-512", "sasl.username": "a@b", "sasl.password": "p/w",
    }  # fmt: skip
    assert settings("kafka://127.0.0.1:1", ca_file="ca.pem")["security.protocol"] == "SSL"
    with pytest.raises(SettingsError, match="A login needs a user"):
        settings("kafka://127.0.0.1:1", password="made-up")
