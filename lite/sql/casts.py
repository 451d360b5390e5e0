"""Casts from one column type to another. `CastMode` describes the modes."""

from lite import dtypes
from lite.dtypes import NANOSECONDS, DataType, Datetime, Decimal, Duration, List, Map, Struct
from lite.errors import SchemaError
from lite.plan.expressions import CastMode
from lite.sql.chosen_format import chosen_format
from lite.sql.printing import display_text, polars_text
from lite.sql.text import failure
from lite.sql.types import (
    each_entry,
    each_item,
    field_of,
    from_ticks,
    null_of,
    sql_type,
    struct_of,
    ticks_of,
    without_nanoseconds,
)
from lite.sql.value_formats import BooleanFormat, Number, trim_to_null
from lite.sql.zones import instant_of, wall_clock


def cast(sql: str, source: DataType, target: DataType, mode: CastMode, column: str) -> str:
    """Returns the SQL of a cast. `column` is the name that an error message uses for the value."""
    if source == target:
        return sql
    if source == dtypes.Null:
        return null_of(target)
    if nested := _cast_nested(sql, source, target, mode, column):
        return nested
    if isinstance(source, dtypes.Enum) and (target == dtypes.String or isinstance(target, dtypes.Enum)):
        return cast(f"CAST({sql} AS VARCHAR)", dtypes.String, target, mode, column)
    if source == dtypes.String and isinstance(target, dtypes.Enum):
        category = f"TRY_CAST({sql} AS {sql_type(target)})"
        return category if mode == "lenient" else fail_if_invalid(category, sql, source, "the Enum", column)
    if mode == "implicit":
        return _cast_implicitly(sql, source, target, column)
    if target == dtypes.String and source != dtypes.Binary:
        return polars_text(sql, source)
    if mode == "exact" and source == dtypes.String and target != dtypes.Binary:
        sql = trim_to_null(sql)
    value = _try_cast(sql, source, target, mode)
    if value is None:
        raise SchemaError(f'Column "{column}" is {source}, which cannot be converted to {target}.')
    if mode == "lenient":
        return value
    if mode == "exact" and (is_lossless := _is_lossless(sql, value, source, target)):
        value = f"CASE WHEN {is_lossless} THEN {value} END"
    return fail_if_invalid(value, sql, source, target, column)


def _cast_implicitly(sql: str, source: DataType, target: DataType, column: str) -> str:
    """Casts where the user did not ask for a cast, so it rejects anything that could lose information."""
    # A float or a time cannot go back to text: its file may have said 1.10 or 10:30, and that format is lost.
    has_one_format = source in (*dtypes.INTEGERS, dtypes.Binary) or target != dtypes.String
    if not has_one_format or (dtypes.Boolean in (source, target) and source != dtypes.String):
        raise SchemaError(f'Column "{column}" is {source}, but must be {target}. Give it that type first.')
    if source != dtypes.String or not (dtypes.is_numeric(target) or target == dtypes.Boolean):
        return cast(sql, source, target, "exact", column)
    # A value such as 1.250 is ambiguous, because the point may be a thousands separator.
    plain = BooleanFormat() if target == dtypes.Boolean else Number(target)
    is_unambiguous = rf"NOT regexp_full_match({sql}, '-?[1-9][0-9]{{0,2}}\.[0-9]{{3}}')"
    return fail_if_invalid(f"CASE WHEN {is_unambiguous} THEN {plain.read(sql)} END", sql, source, target, column)


def fail_if_invalid(value: str, sql: str, source: DataType, target: object, column: str) -> str:
    """Returns the converted `value`, or fails the query where it is null although the original `sql` is not."""
    error = failure(f'Column "{column}" holds ', display_text(sql, source), f", which does not fit {target}.")
    return f"CASE WHEN {sql} IS NOT NULL THEN coalesce({value}, {error}) END"


def widen(sql: str, source: DataType, target: DataType) -> str:
    """Casts to a supertype, which needs no check."""
    if source == target:
        return sql
    if source == dtypes.Date and isinstance(target, Datetime):
        return instant_of(f"CAST({sql} AS {sql_type(target)})", target, "earliest", "later")
    if dtypes.is_nested(source) or isinstance(source, Duration):
        return cast(sql, source, target, "strict", "value")
    return f"CAST({sql} AS {sql_type(target)})"


def _cast_nested(sql: str, source: DataType, target: DataType, mode: CastMode, column: str) -> str | None:
    match source, target:
        case List(), dtypes.Array(new):
            items = cast(sql, source, List(new), mode, column)
            return fail_if_invalid(
                f"CASE WHEN len({sql}) = {target.size} THEN {items} END", sql, source, target, column
            )
        case List(old), List(new):
            return each_item(sql, lambda item: cast(item, old, new, mode, column))
        case Map(old_key, old), Map(new_key, new):
            return each_entry(
                sql, lambda key: cast(key, old_key, new_key, mode, column), lambda v: cast(v, old, new, mode, column)
            )
        case Struct(old_fields), Struct(new_fields) if dict(old_fields).keys() <= dict(new_fields).keys():
            old_types = dict(old_fields)
            fields = {
                name: cast(field_of(sql, name), old_types.get(name, dtypes.Null), new, mode, f"{column}.{name}")
                for name, new in new_fields
            }
            return struct_of(sql, fields)
    return None


def _try_cast(sql: str, source: DataType, target: DataType, mode: CastMode) -> str | None:
    """Returns SQL that gives null for a value that cannot be converted, or None if the types are incompatible."""
    if source == dtypes.String:
        if not (value_format := chosen_format(target)):
            return f"encode({sql})" if target == dtypes.Binary else None
        rest = None if mode == "exact" else _read_as_polars(sql, target)
        return f"coalesce({value_format.read(sql)}, {rest})" if rest else value_format.read(sql)
    if (source, target) == (dtypes.Binary, dtypes.String):
        return f"TRY(decode({sql}))"
    if _is_number_or_boolean(source) and _is_number_or_boolean(target):
        prepared = sql
        if target in dtypes.INTEGERS and (source in dtypes.FLOATS or isinstance(source, Decimal)):
            prepared = f"trunc({sql})"
        elif isinstance(target, Decimal) and source in dtypes.FLOATS:
            return _float_to_decimal(sql, target, rounds=mode != "exact")
        elif isinstance(target, Decimal) and isinstance(source, Decimal) and source.scale > target.scale:
            prepared = round_decimal(sql, target.scale)
        return f"TRY_CAST({prepared} AS {sql_type(target)})"
    return _try_cast_temporal(sql, source, target, mode)


def _read_as_polars(sql: str, target: DataType) -> str | None:
    """Parses the numbers that Polars accepts, but a file's column does not: `1.`, `+INF`, and decimals that need rounding."""
    if target in dtypes.FLOATS:
        is_number = rf"regexp_full_match({sql}, '(?i)[-+]?([0-9]{{1,15}}\.(e[-+]?[0-9]{{1,2}})?|nan|inf|infinity)')"
        return f"CASE WHEN {is_number} THEN TRY_CAST(ltrim({sql}, '+') AS {sql_type(target)}) END"
    if not isinstance(target, Decimal):
        return None
    is_number = rf"regexp_full_match({sql}, '[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?')"
    expanded = f"CASE WHEN contains(lower({sql}), 'e') THEN CAST(TRY_CAST({sql} AS DECIMAL(38, 19)) AS VARCHAR) END"
    # DuckDB rounds a half away from zero, so one that follows an even digit is cut off first.
    last_kept = rf"\.[0-9]{{{target.scale - 1}}}[02468]" if target.scale else r"(?:^[-+]?|[02468])\."
    cut = rf"regexp_replace(coalesce({expanded}, {sql}), '({last_kept})50*$', '\10')"
    return f"CASE WHEN {is_number} THEN TRY_CAST({cut} AS {sql_type(target)}) END"


def _float_to_decimal(sql: str, target: Decimal, rounds: bool) -> str:
    """Going through text keeps 0.1 from becoming 0.1000000000000000055. As in Polars, a half goes to the even digit."""
    as_written = f"TRY_CAST(CAST({sql} AS VARCHAR) AS {sql_type(target)})"
    if not rounds or target.scale > 18:
        return as_written
    scaled = f"(CAST({sql} AS DOUBLE) * CAST(1e{target.scale} AS DOUBLE))"
    whole = f"CASE WHEN abs({scaled} - trunc({scaled})) = 0.5 THEN 2 * round({scaled} / 2) ELSE round({scaled}) END"
    unit = f"CAST('{10.0**-target.scale:.{target.scale}f}' AS DECIMAL(19, {target.scale}))"
    rounded = f"TRY_CAST(CAST(CAST({whole} AS BIGINT) AS DECIMAL(19, 0)) * {unit} AS {sql_type(target)})"
    has_more_digits = f"CAST({sql} AS VARCHAR) SIMILAR TO '.*(e-.*|[.][0-9]{{{target.scale + 1},}})'"
    return f"CASE WHEN {has_more_digits} AND abs({scaled}) < 1e15 THEN {rounded} ELSE {as_written} END"


def round_decimal(sql: str, places: int) -> str:
    """Rounds half to even. DuckDB's own round_even converts to a float, which loses digits."""
    away, cut = f"round({sql}, {places})", f"trunc({sql}, {places})"
    double_step = f"CAST('{2 * 10.0**-places:.{max(places, 0)}f}' AS DECIMAL(38, {max(places, 0)}))"
    return f"CASE WHEN {away} - {sql} = {sql} - {cut} AND {cut} % {double_step} = 0 THEN {cut} ELSE {away} END"


def _is_number_or_boolean(dtype: DataType) -> bool:
    return dtypes.is_numeric(dtype) or dtype == dtypes.Boolean


def _try_cast_temporal(sql: str, source: DataType, target: DataType, mode: CastMode) -> str | None:
    zones = [dtype.time_zone for dtype in (source, target) if isinstance(dtype, Datetime)]
    # Polars' own cast takes the day and the time in UTC.
    if isinstance(source, Datetime) and target == dtypes.Date and mode == "exact":
        sql = wall_clock(sql, source)
    if dtypes.is_date_or_datetime(target) and getattr(target, "time_unit", None) != "ns":
        sql = without_nanoseconds(sql, source)
    match source, target:
        case _ if mode != "exact" and (counted := _as_count(sql, source, target)):
            return counted
        case _, Datetime() if source == dtypes.Date and mode == "exact":
            return instant_of(f"TRY_CAST({sql} AS {sql_type(target)})", target, "earliest", "later")
        case Datetime(), Datetime() if mode != "exact" or bool(zones[0]) == bool(zones[1]):
            timestamp = f"TRY_CAST({sql} AS {sql_type(target)})"
            return f"date_trunc('millisecond', {timestamp})" if target.time_unit == "ms" else timestamp
        case (Datetime(), other) | (other, Datetime()) if other == dtypes.Date:
            return f"TRY_CAST({sql} AS {sql_type(target)})"
        case Datetime(), _ if target == dtypes.Time and mode != "exact":
            return f"(epoch_ns({sql}) - epoch_ns(CAST({without_nanoseconds(sql, source)} AS DATE)))"
        case Duration(old), Duration(new):
            return f"TRY_CAST(CAST({sql} AS HUGEINT) * {NANOSECONDS[old]} // {NANOSECONDS[new]} AS BIGINT)"
    return None


def _as_count(sql: str, source: DataType, target: DataType) -> str | None:
    """Converts between temporal types and numbers. As in Polars, the number counts days or time units."""
    if dtypes.is_temporal(source) and dtypes.is_numeric(target):
        if source == dtypes.Date:
            sql = f"({sql} - DATE '1970-01-01')"
        elif isinstance(source, Datetime):
            sql = ticks_of(sql, source.time_unit)
        return f"TRY_CAST({sql} AS {sql_type(target)})"
    if source not in dtypes.INTEGERS or not dtypes.is_temporal(target):
        return None
    if target == dtypes.Date:
        return f"(DATE '1970-01-01' + TRY_CAST({sql} AS INTEGER))"
    count = f"TRY_CAST({sql} AS BIGINT)"
    return from_ticks(count, target.time_unit) if isinstance(target, Datetime) else count


def _is_lossless(sql: str, value: str, source: DataType, target: DataType) -> str | None:
    """Returns SQL that tests whether the cast was lossless, by converting the value back."""
    if source in (dtypes.String, dtypes.Binary):
        return None
    back = f"{_try_cast(value, target, source, 'exact' if dtypes.is_temporal(source) else 'lenient')} = {sql}"
    if target in dtypes.FLOATS and source not in (*dtypes.INTEGERS, dtypes.Boolean):
        return f"({back} OR TRY_CAST(CAST({value} AS VARCHAR) AS {sql_type(source)}) = {sql})"
    return back
