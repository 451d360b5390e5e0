"""Time zones without icu: a zone's offsets, year by year, become constant lists in the SQL."""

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

# What the offset is looked up by: the instant, or the clock's reading, as its earlier or its later meaning.
_Key: TypeAlias = Literal["instant", "earliest", "latest"]
# The offset that a year starts with, and then the second and the new offset of each change.
_Year: TypeAlias = tuple[int, ...]
Ambiguous: TypeAlias = Literal["raise", "earliest", "latest", "null"]

_FIRST_YEAR = 1840
# From this year on every zone follows a rule, which repeats with the calendar.
_STEADY_YEAR, _CYCLE = 2090, 400
# No offset has lasted less than this.
_STEP = 6 * 86_400


@cache
def zone_named(name: str) -> datetime.tzinfo:
    if name == "UTC":
        return datetime.UTC
    if found := re.fullmatch(r"([-+])([01]\d):?([0-5]\d)", name):
        return datetime.timezone(int(f"{found[1]}1") * datetime.timedelta(hours=int(found[2]), minutes=int(found[3])))
    # Not the system's zones: some systems give them another past, and the browser has only these.
    data = resources.files("tzdata")
    if name not in (names := data.joinpath("zones").read_text().split()):
        hint = did_you_mean(name, names) or " Write one like Europe/Amsterdam."
        raise SettingsError(f'"{name}" is not a time zone.{hint}')
    with data.joinpath(f"zoneinfo/{name}").open("rb") as file:
        return zoneinfo.ZoneInfo.from_file(file, name)


def _year(zone: datetime.tzinfo, year: int, key: _Key) -> _Year:
    start = datetime.datetime(year, 1, 1)

    def offset(second: int) -> int:
        moment = (start + datetime.timedelta(seconds=second)).replace(tzinfo=zone, fold=key == "latest")
        found = (zone.fromutc(moment) if key == "instant" else moment).utcoffset()
        return int(found.total_seconds()) if found else 0

    last = (365 + calendar.isleap(year)) * 86_400 - 1
    shape = [offset(0)]
    for low in range(0, last, _STEP):
        if (new := offset(high := min(low + _STEP, last))) != shape[-1]:
            shape += [bisect_left(range(high), True, low, key=lambda second: offset(second) != shape[-1]), new]
    return tuple(shape)


@cache
def _years(name: str, key: _Key) -> list[_Year]:
    zone = zone_named(name)
    steady: dict[tuple[bool, int], _Year] = {}
    years = [_year(zone, year, key) for year in range(_FIRST_YEAR, _STEADY_YEAR)]
    for year in range(_STEADY_YEAR, _STEADY_YEAR + _CYCLE):
        kind = calendar.isleap(year), calendar.weekday(year, 1, 1)
        steady[kind] = steady.get(kind) or _year(zone, year, key)
        years.append(steady[kind])
    return years


def _list(numbers: list[int]) -> str:
    return f"CAST('[{','.join(map(str, numbers))}]' AS INTEGER[])"


def offset_of(sql: str, zone: str, key: _Key = "instant") -> str:
    """In seconds east of UTC."""
    if (fixed := zone_named(zone).utcoffset(None)) is not None:
        return str(int(fixed.total_seconds()))
    years = _years(zone, key)
    numbers = {shape: number for number, shape in enumerate(dict.fromkeys(years), start=1)}
    width = max(map(len, numbers))
    padded = [[*shape, *[1 << 30, shape[-1]] * ((width - len(shape)) // 2)] for shape in numbers]

    def place(moment: str) -> str:
        year = f"year({moment})"
        folded = f"least({year}, {_STEADY_YEAR} + abs({year} - {_STEADY_YEAR}) % {_CYCLE})"
        shape = f"{_list([numbers[each] for each in years])}[greatest({folded} - {_FIRST_YEAR}, 0) + 1]"
        return f"[{shape}, (epoch_us({moment}) - epoch_us(date_trunc('year', {moment}))) // 1000000]"

    def lookup(at: str) -> str:
        columns = [f"{_list([shape[part] for shape in padded])}[{at}[1]]" for part in range(width)]
        tests = (f"WHEN {at}[2] < {columns[part + 1]} THEN {columns[part]}" for part in range(0, width - 1, 2))
        return f"CASE {' '.join(tests)} ELSE {columns[-1]} END" if width > 1 else columns[0]

    return let(let(in_microseconds(sql), place), lookup)


def in_microseconds(sql: str) -> str:
    return f"CAST({sql} AS TIMESTAMP)"


def shifted(sql: str, dtype: Datetime, seconds: str) -> str:
    if dtype.time_unit == "ns":
        return f"make_timestamp_ns(epoch_ns({sql}) + CAST({seconds} AS BIGINT) * 1000000000)"
    return f"({sql} + to_seconds({seconds}))"


def wall_clock(sql: str, dtype: Datetime) -> str:
    """What a clock in the type's zone reads."""
    return sql if dtype.time_zone in (None, "UTC") else shifted(sql, dtype, offset_of(sql, dtype.time_zone))


def instant_of(sql: str, dtype: Datetime, ambiguous: Ambiguous = "raise", missing: str = "raise") -> str:
    """From a clock's reading in the type's zone. A change of the clocks gives a reading two meanings, or none."""
    zone = dtype.time_zone
    if zone is None or zone == "UTC":
        return sql

    def chosen(both: str) -> str:
        reading = f"CAST({sql} AS VARCHAR)"
        twice = failure("The time ", reading, f" happens twice in {zone}. Choose the earliest or the latest.")
        never = failure("The time ", reading, f" does not exist in {zone}: the clocks skip it.")
        repeated = {"raise": twice, "earliest": f"{both}[1]", "latest": f"{both}[2]", "null": "NULL"}[ambiguous]
        skipped = {"raise": never, "null": "NULL", "later": f"{both}[1]"}[missing]
        return (
            f"CASE sign({both}[1] - {both}[2]) WHEN 0 THEN {both}[1] WHEN 1 THEN {repeated} WHEN -1 THEN {skipped} END"
        )

    offset = let(f"[{offset_of(sql, zone, 'earliest')}, {offset_of(sql, zone, 'latest')}]", chosen)
    return shifted(sql, dtype, f"-{offset}")


def offset_text(sql: str, zone: str, colon: str = ":") -> str:
    """Such as +02:00. Seconds, which old offsets have, are kept."""

    def text(offset: str) -> str:
        parts = f"CASE WHEN {offset} < 0 THEN '-' ELSE '+' END, abs({offset}) // 3600, abs({offset}) // 60 % 60"
        seconds = f"CASE WHEN {offset} % 60 <> 0 THEN printf('{colon}%02d', abs({offset}) % 60) ELSE '' END"
        return f"printf('%s%02d{colon}%02d', {parts}) || {seconds}"

    return f"'+00{colon}00'" if zone == "UTC" else let(offset_of(sql, zone), text)
