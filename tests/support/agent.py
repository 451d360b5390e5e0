"""Runs inside the page's real worker, and does there what tests/support/remote.py asks."""

import base64
import datetime
import decimal
import io
import pickle
import traceback
import types

from arro3.io import read_ipc_stream, write_ipc_stream

import lite
from lite.api.frames.base import FrameSchema

objects = {0: lite}


def stays_here(value):
    if isinstance(value, types.ModuleType | types.FunctionType | types.MethodType | types.BuiltinMethodType):
        return getattr(value, "__module__", "") not in ("copyreg", "msgspec._core", "builtins", "zoneinfo._common")
    kind = value if isinstance(value, type) else type(value)
    if issubclass(kind, BaseException):
        return False
    return kind.__module__.startswith(("lite.api", "lite.flow", "lite.engine", "lite.catalog"))


class Sender(pickle.Pickler):
    def reducer_override(self, value):
        return (dict, (list(value.items()),)) if isinstance(value, FrameSchema) else NotImplemented

    def persistent_id(self, value):
        if isinstance(value, FrameSchema) or not stays_here(value) or getattr(value, "__name__", "") == "_unpickle":
            return None
        objects[id(value)] = value
        return id(value)


class Receiver(pickle.Unpickler):
    def persistent_load(self, reference):
        kind, content = reference
        return {"object": objects.get, "path": str, "arrow": lambda data: read_ipc_stream(io.BytesIO(data))}[kind](
            content
        )


def as_ipc(table):
    stream = io.BytesIO()
    write_ipc_stream(table, stream, compression=None)
    return stream.getvalue()


def names_for(package):
    """What the source that a test sends can use."""
    return {"pl": package, "cs": package.selectors, "c": package.col, "dt": datetime, "D": decimal.Decimal}


ACTIONS = {
    "get": getattr,
    "set": setattr,
    "call": lambda function, args, kwargs: function(*args, **kwargs),
    "arrow": as_ipc,
    "evaluate": lambda source, scope: eval(source, names_for(lite) | scope),
}


def answer(request):
    action, *args = Receiver(io.BytesIO(base64.b64decode(request))).load()
    try:
        outcome = ACTIONS[action](*args), None
    except (lite.errors.LiteError, AttributeError) as error:
        outcome = None, error
    except BaseException:
        outcome = None, AssertionError(f"In the browser:\n{traceback.format_exc()}")
    reply = io.BytesIO()
    Sender(reply).dump(outcome)
    return base64.b64encode(reply.getvalue()).decode()
