"""Time zones without DuckDB's ICU extension. A zone's offsets for each year are written into the SQL as lists."""

import calendar
import datetime
import re
import zoneinfo
from bisect import bisect_left
from functools import cache
from importlib import resources
from typing import Literal, TypeAlias

from lite.dtypes import Datetime
from lite.errors import SettingsError, did_you_mean
from lite.sql.text import failure, let

# How an offset is looked up: by a UTC instant, or by a local time, using its earlier or later meaning if it has two.
_Key: TypeAlias = Literal["instant", "earliest", "latest"]
# The offset at the start of a year, followed by a pair for each transition: its second in the year, and the new offset.
_Year: TypeAlias = tuple[int, ...]
Ambiguous: TypeAlias = Literal["raise", "earliest", "latest", "null"]

_FIRST_YEAR = 1840
# From this year on, every zone follows a fixed rule, so its offsets repeat with the calendar's 400-year cycle.
_FIRST_RULE_YEAR, _CYCLE = 2090, 400
# No offset has ever lasted less than six days, so sampling at this interval finds every transition.
_STEP = 6 * 86_400


@cache
def zone_named(name: str) -> datetime.tzinfo:
    if name == "UTC":
        return datetime.UTC
    if found := re.fullmatch(r"([-+])([01]\d):?([0-5]\d)", name):
        return datetime.timezone(int(f"{found[1]}1") * datetime.timedelta(hours=int(found[2]), minutes=int(found[3])))
    # Use tzdata instead of the system's zones, whose history can differ. The browser has only tzdata.
    data = resources.files("tzdata")
    if name not in (names := data.joinpath("zones").read_text().split()):
        hint = did_you_mean(name, names) or " Write one like Europe/Amsterdam."
        raise SettingsError(f'"{name}" is not a time zone.{hint}')
    with data.joinpath(f"zoneinfo/{name}").open("rb") as file:
        return zoneinfo.ZoneInfo.from_file(file, name)


def _transitions_in_year(zone: datetime.tzinfo, year: int, key: _Key) -> _Year:
    start = datetime.datetime(year, 1, 1)

    def offset(second: int) -> int:
        timestamp = (start + datetime.timedelta(seconds=second)).replace(tzinfo=zone, fold=key == "latest")
        found = (zone.fromutc(timestamp) if key == "instant" else timestamp).utcoffset()
        return int(found.total_seconds()) if found else 0

    last = (365 + calendar.isleap(year)) * 86_400 - 1
    transitions = [offset(0)]
    for low in range(0, last, _STEP):
        if (new := offset(high := min(low + _STEP, last))) != transitions[-1]:
            transitions += [
                bisect_left(range(high), True, low, key=lambda second: offset(second) != transitions[-1]),
                new,
            ]
    return tuple(transitions)


@cache
def _transitions_by_year(name: str, key: _Key) -> list[_Year]:
    zone = zone_named(name)
    steady: dict[tuple[bool, int], _Year] = {}
    years = [_transitions_in_year(zone, year, key) for year in range(_FIRST_YEAR, _FIRST_RULE_YEAR)]
    for year in range(_FIRST_RULE_YEAR, _FIRST_RULE_YEAR + _CYCLE):
        kind = calendar.isleap(year), calendar.weekday(year, 1, 1)
        steady[kind] = steady.get(kind) or _transitions_in_year(zone, year, key)
        years.append(steady[kind])
    return years


def _list(numbers: list[int]) -> str:
    return f"CAST('[{','.join(map(str, numbers))}]' AS INTEGER[])"


def offset_of(sql: str, zone: str, key: _Key = "instant") -> str:
    """Returns SQL for the zone's offset, in seconds east of UTC."""
    if (fixed := zone_named(zone).utcoffset(None)) is not None:
        return str(int(fixed.total_seconds()))
    years = _transitions_by_year(zone, key)
    numbers = {transitions: number for number, transitions in enumerate(dict.fromkeys(years), start=1)}
    width = max(map(len, numbers))
    padded = [
        [*transitions, *[1 << 30, transitions[-1]] * ((width - len(transitions)) // 2)] for transitions in numbers
    ]

    def locate(timestamp: str) -> str:
        year = f"year({timestamp})"
        folded = f"least({year}, {_FIRST_RULE_YEAR} + abs({year} - {_FIRST_RULE_YEAR}) % {_CYCLE})"
        transitions = f"{_list([numbers[each] for each in years])}[greatest({folded} - {_FIRST_YEAR}, 0) + 1]"
        return f"[{transitions}, (epoch_us({timestamp}) - epoch_us(date_trunc('year', {timestamp}))) // 1000000]"

    def lookup(position: str) -> str:
        columns = [f"{_list([transitions[part] for transitions in padded])}[{position}[1]]" for part in range(width)]
        tests = (f"WHEN {position}[2] < {columns[part + 1]} THEN {columns[part]}" for part in range(0, width - 1, 2))
        return f"CASE {' '.join(tests)} ELSE {columns[-1]} END" if width > 1 else columns[0]

    return let(let(in_microseconds(sql), locate), lookup)


def in_microseconds(sql: str) -> str:
    return f"CAST({sql} AS TIMESTAMP)"


def add_seconds(sql: str, dtype: Datetime, seconds: str) -> str:
    if dtype.time_unit == "ns":
        return f"make_timestamp_ns(epoch_ns({sql}) + CAST({seconds} AS BIGINT) * 1000000000)"
    return f"({sql} + to_seconds({seconds}))"


def wall_clock(sql: str, dtype: Datetime) -> str:
    """Converts a stored UTC timestamp to the local time in its type's zone."""
    return sql if dtype.time_zone in (None, "UTC") else add_seconds(sql, dtype, offset_of(sql, dtype.time_zone))


def instant_of(sql: str, dtype: Datetime, ambiguous: Ambiguous = "raise", missing: str = "raise") -> str:
    """Converts a local time in the type's zone to UTC.

    A clock change can repeat a local time or skip it. `ambiguous` and `missing` say what to do in those cases.
    """
    zone = dtype.time_zone
    if zone is None or zone == "UTC":
        return sql

    def choose_offset(both: str) -> str:
        local_time = f"CAST({sql} AS VARCHAR)"
        twice = failure("The time ", local_time, f" happens twice in {zone}. Choose the earliest or the latest.")
        never = failure("The time ", local_time, f" does not exist in {zone}: the clocks skip it.")
        repeated = {"raise": twice, "earliest": f"{both}[1]", "latest": f"{both}[2]", "null": "NULL"}[ambiguous]
        skipped = {"raise": never, "null": "NULL", "later": f"{both}[1]"}[missing]
        return (
            f"CASE sign({both}[1] - {both}[2]) WHEN 0 THEN {both}[1] WHEN 1 THEN {repeated} WHEN -1 THEN {skipped} END"
        )

    offset = let(f"[{offset_of(sql, zone, 'earliest')}, {offset_of(sql, zone, 'latest')}]", choose_offset)
    return add_seconds(sql, dtype, f"-{offset}")


def instant_from(sql: str, dtype: Datetime, start: str) -> str:
    """Converts a local time that was reached by adding days to the instant `start`.

    As in Polars, a repeated time keeps the start's offset, and a skipped time takes the other one.
    """
    zone = dtype.time_zone or "UTC"
    offsets = f"[{offset_of(sql, zone, 'earliest')}, {offset_of(sql, zone, 'latest')}, {offset_of(start, zone)}]"

    def choose(each: str) -> str:
        before, after, own = (f"{each}[{at}]" for at in (1, 2, 3))
        return f"CASE WHEN {own} = least({before}, {after}) THEN {after} ELSE {before} END"

    return add_seconds(sql, dtype, f"-{let(offsets, choose)}")


def offset_text(sql: str, zone: str, colon: str = ":") -> str:
    """Formats the UTC offset, such as +02:00. Some historical offsets have seconds, and those are kept."""

    def text(offset: str) -> str:
        parts = f"CASE WHEN {offset} < 0 THEN '-' ELSE '+' END, abs({offset}) // 3600, abs({offset}) // 60 % 60"
        seconds = f"CASE WHEN {offset} % 60 <> 0 THEN printf('{colon}%02d', abs({offset}) % 60) ELSE '' END"
        return f"printf('%s%02d{colon}%02d', {parts}) || {seconds}"

    return f"'+00{colon}00'" if zone == "UTC" else let(offset_of(sql, zone), text)
