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
_INTERVAL_PART = rf"\s*(\d+)\s+({'|'.join(_UNITS)})s?"


def retention_hours(snapshot: Snapshot) -> float:
    """The table's retention period.

    One that we cannot parse counts as infinite, so that no file is deleted on a guess.
    """
    if _SETTING not in snapshot.configuration:
        return _DEFAULT_HOURS
    text = snapshot.configuration[_SETTING].lower().strip()
    if not re.fullmatch(rf"(?:interval)?(?:{_INTERVAL_PART})+", text):
        return math.inf
    return sum(int(count) * _UNITS[unit] for count, unit in re.findall(_INTERVAL_PART, text)) / 3600


def vacuum_hours(name: str, snapshot: Snapshot, requested: float | None, enforce: bool) -> float:
    """The hours of history that a vacuum keeps. The table's own period is the default and, if enforced, the minimum."""
    if requested is not None and not 0 <= requested < math.inf:
        raise SettingsError("The retention period is a number of hours, from 0 up.")
    if requested is not None and not (enforce and _SETTING in snapshot.configuration):
        return requested
    table_hours = retention_hours(snapshot)
    if table_hours == math.inf:
        raise CatalogError(
            f'Table "{name}" sets {_SETTING} to "{snapshot.configuration[_SETTING]}", which is not a valid period.'
        )
    if requested is not None and requested < table_hours:
        raise CatalogError(
            f'Table "{name}" keeps removed files for {table_hours:g} hours ({_SETTING} is "{snapshot.configuration[_SETTING]}"). '
            "Keep at least that much history, or leave the period empty.",
            choices=[Choice("Use the table's period", ("retention_hours",), None)],
        )
    return table_hours if requested is None else requested
