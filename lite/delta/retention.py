"""How long a table keeps the files that have been removed from it."""

import math
import re

from lite.delta.snapshot import Snapshot
from lite.errors import CatalogError, SettingsError
from lite.notices import Choice

_SETTING = "delta.deletedFileRetentionDuration"
_DEFAULT_HOURS = 168
_UNIT_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_UNITS = _UNIT_SECONDS | {"millisecond": 1e-3, "microsecond": 1e-6, "nanosecond": 1e-9}
_SPAN = rf"\s*(\d+)\s+({'|'.join(_UNITS)})s?"


def retention_hours(snapshot: Snapshot) -> float:
    """A period that we cannot parse counts as forever, so that nothing is removed on a guess."""
    if _SETTING not in snapshot.configuration:
        return _DEFAULT_HOURS
    text = snapshot.configuration[_SETTING].lower().strip()
    if not re.fullmatch(rf"(?:interval)?(?:{_SPAN})+", text):
        return math.inf
    return sum(int(count) * _UNITS[unit] for count, unit in re.findall(_SPAN, text)) / 3600


def vacuum_hours(name: str, snapshot: Snapshot, asked: float | None, enforce: bool) -> float:
    """The history that a vacuum keeps. A period that the table sets is its default and, if enforced, its minimum."""
    if asked is not None and not 0 <= asked < math.inf:
        raise SettingsError("The retention period is a number of hours, from 0 up.")
    if asked is not None and not (enforce and _SETTING in snapshot.configuration):
        return asked
    own = retention_hours(snapshot)
    if own == math.inf:
        raise CatalogError(
            f'Table "{name}" sets {_SETTING} to "{snapshot.configuration[_SETTING]}", which is no period.'
        )
    if asked is not None and asked < own:
        raise CatalogError(
            f'Table "{name}" keeps removed files for {own:g} hours ({_SETTING} is "{snapshot.configuration[_SETTING]}"). '
            "Keep at least that much history, or leave the period empty.",
            choices=[Choice("Use the table's period", ("retention_hours",), None)],
        )
    return own if asked is None else asked
