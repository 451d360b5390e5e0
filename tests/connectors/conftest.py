import json

import pytest

import lite
from tests.connectors import file_servers


@pytest.fixture
def connect(tmp_path):
    """Writes a connections file with a table for each argument, or a list for `network`, and uses it."""

    def connect(network=(), **tables):
        lines = [f"network = {json.dumps(list(network))}"]
        for name, table in tables.items():
            lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
        (path := tmp_path / "connections.toml").write_text("\n".join(lines))
        lite.use_connections(path)
        return path

    yield connect
    lite.use_connections(None)


@pytest.fixture(scope="session")
def moto_port():
    with file_servers.moto() as port:
        yield port


@pytest.fixture(scope="session")
def sshd():
    with file_servers.openssh() as started:
        yield started


@pytest.fixture(scope="session")
def cluster():
    with file_servers.kafka_mock_cluster() as started:
        yield started
