import json

import pytest

import lite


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
