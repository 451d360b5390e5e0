"""Turns the capabilities on from Python, with a connections file."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lite.api import session
from lite.errors import CapabilityError
from lite.outside.gate import Gate


def gates_for(file: str | os.PathLike[str]) -> Callable[[], Gate]:
    """Checks the file, and returns what makes the gate of each run that uses it."""
    if sys.platform == "emscripten":
        raise CapabilityError("A web page cannot use a connections file. Start it with: lite serve --connections FILE")
    # Imported here because the browser's engine does not have them.
    from lite.connectors.backend import Backend
    from lite.connectors.native import new_gate

    return partial(new_gate, Backend(Path(file).expanduser()))


def use_connections(file: str | os.PathLike[str] | None) -> None:
    """Lets later calls and flows use the connections in a TOML file. With None, all are off again. It needs CPython.

    >>> lite.use_connections(None)
    >>> lite.read_database("shop", table_name="orders")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    session.current_session().new_gate = Gate if file is None else gates_for(file)
