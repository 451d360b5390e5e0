"""Runs one step that reads from a connection."""

import pytest

import lite
from tests.support.oracles import flow


def run(kind, settings, *more, **parameters):
    document = flow(("it", kind, settings), ("out", "external_output", {}, "it"), *more)
    document["parameters"] = [{"name": name, "default": value} for name, value in parameters.items()]
    return lite.open_flow(document).run()


def rows_of(kind, settings, **parameters):
    return run(kind, settings, **parameters).outputs["result"].rows(named=True)


def act(kind, settings, action):
    """Clicks a button of the step's drawer."""
    with lite.open_flow(flow(("it", kind, settings))).running(None, None, writes=True) as runner:
        return runner.node("it").act(lite.api.session.run_in_progress(), action)


def check_saves_nothing(kind, settings, error, message):
    """Runs the step after one that writes a table. Returns the message that it fails with."""
    one, saving = ("one", "sql", {"query": "select 1"}), ("saving", "write_catalog", {"table": "never"}, "one")
    with pytest.raises(error, match=message) as caught:
        lite.open_flow(flow(one, saving, ("it", kind, settings))).run()
    assert caught.value.node == "it"
    with pytest.raises(lite.errors.TableNotFoundError):
        lite.read_catalog_table("never")
    return str(caught.value)
