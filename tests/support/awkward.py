"""Reads a file as a user would who clicks the answers that are offered."""

import copy
import datetime as dt

import msgspec
import pytest

import lite
from lite.errors import LiteError
from tests.support.oracles import table


def with_answer(settings, choice):
    settings = copy.deepcopy(settings)
    for change in choice.changes:
        target = settings
        for key in change.path[:-1]:
            target = target.setdefault(key, {})
        if change.value is msgspec.UNSET:
            target.pop(change.path[-1], None)
        else:
            target[change.path[-1]] = msgspec.to_builtins(change.value)
    return settings


def warnings_of(path, **settings):
    return [notice for notice in lite.read(path, **settings).collect().notices if notice.level == "warning"]


def offered(path, **settings):
    """The choices of the file's error, or else of its notices."""
    try:
        return [choice for notice in lite.read(path, **settings).collect().notices for choice in notice.choices]
    except LiteError as error:
        return list(error.choices)


def answered(api, path, label, **settings):
    """The frame after a click on the choice with this label."""
    choices = {choice.label: choice for choice in offered(path, **settings)}
    if label not in choices:
        pytest.fail(f"{label!r} is not among {list(choices)}")
    return api.read(path, **with_answer(settings, choices[label]))


def _text(value):
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat(" ") if isinstance(value, dt.datetime) else value if value is None else str(value)


def as_texts(frame):
    found = table(frame)
    return found.column_names, [list(map(_text, row.values())) for row in found.to_pylist()]
