"""Converts values for the column that will store them. A database would round or cut what does not fit, so we refuse it."""

import json
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from arro3.core import Field
from pyarrow import types

from lite.connectors.databases.columns import CAST_ERRORS, AnyDecimal, Column, first_failing
from lite.dtypes import DataType
from lite.engine.arrow import dtype_of
from lite.errors import DataError, SchemaError
from lite.notices import excerpt


def lite_type(arrow_type: pa.DataType) -> DataType:
    return dtype_of(Field.from_arrow(pa.field("", arrow_type)))


def _is_number(kind: pa.DataType) -> bool:
    return bool(types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_boolean(kind))


def _is_moment(kind: pa.DataType) -> bool:
    return bool(types.is_date(kind) or types.is_timestamp(kind))


_FAMILIES = (_is_number, _is_moment, types.is_time, types.is_duration, types.is_binary, types.is_list)


def fitted(name: str, values: pa.Array, target: Column) -> pa.Array:
    """The values in the target's type. `name` is the column that they come from."""
    if values.null_count == len(values):
        return pa.nulls(len(values), target.type)
    is_text = types.is_string(target.type) and not types.is_binary(values.type)
    if not is_text and not any(family(values.type) and family(target.type) for family in _FAMILIES):
        raise SchemaError(
            f'Column "{name}" is {lite_type(values.type)}, but {lite_type(target.type)} in the table.'
            " Give it that type first."
        )
    convert: Callable[[pa.Array], pa.Array] = as_text if is_text else partial(_exactly, target)
    try:
        return convert(values)
    except CAST_ERRORS:
        raise DataError(
            f'Column "{name}" holds {excerpt(str(first_failing(values, convert)))}, which the table\'s column cannot'
            " hold exactly. Round or convert it first."
        ) from None


def _exactly(target: Column, values: pa.Array) -> pa.Array:
    if target.places is not None:
        _exactly(Column(target.name, pa.decimal256(76, target.places)), values)
    if isinstance(target, AnyDecimal):
        return values
    if types.is_list(values.type):
        _exactly(Column(target.name, target.type.value_type), values.flatten())
        return values
    stored = _cast(values, target.type)
    if stored.type != values.type:
        back = _cast(stored, values.type)
        is_nan = pc.not_equal(values, values)
        if pc.any(pc.and_not(pc.not_equal(back, values), is_nan)).as_py():
            raise pa.ArrowInvalid("A value would change.")
    if target.fraction_digits < 6 and getattr(stored.type, "unit", None) == "us":
        micros, step = stored.cast(pa.int64()), 10 ** (6 - target.fraction_digits)
        if pc.multiply(pc.divide(micros, step), step) != micros:
            raise pa.ArrowInvalid("A fraction of a second would be lost.")
    return stored


def _cast(values: pa.Array, kind: pa.DataType) -> pa.Array:
    given = values.type
    if given == kind or types.is_null(given):
        return values.cast(kind)
    if types.is_timestamp(given) and given.tz:
        values = values.cast(pa.timestamp(given.unit))  # in UTC
    if types.is_boolean(given) or types.is_boolean(kind):
        values = values.cast(pa.int8())
    elif types.is_floating(given) and types.is_integer(kind):
        return values.cast(kind)
    elif _is_number(given) and _is_number(kind) and not types.is_integer(kind):
        # Through text, so that the float 0.1 counts as the decimal 0.1 that it is shown as.
        values = values.cast(pa.string())
    return values.cast(kind)


def as_text(values: pa.Array) -> pa.Array:
    """The values as databases read them. A nested one is JSON, and an instant is in UTC."""
    kind = values.type
    if types.is_nested(kind):
        return pa.array(list(map(_as_json, values.to_pylist(maps_as_pydicts="strict"))), pa.string())
    if types.is_duration(kind):
        return _clock_text(values.cast(pa.duration("us")).cast(pa.int64()))
    if types.is_timestamp(kind) and kind.tz:
        values = values.cast(pa.timestamp(kind.unit, "UTC"))
    text = values.cast(pa.string())
    if types.is_timestamp(kind) or types.is_time(kind):
        return pc.replace_substring_regex(text, r"\.0+(Z?)$", r"\1")
    # Arrow writes a small decimal with an exponent, as in 0E-10.
    if types.is_decimal(kind) and pc.any(pc.match_substring(text, "E")).as_py():
        return pa.array([None if each is None else f"{each:f}" for each in values.to_pylist()], pa.string())
    return text


def _as_json(value: object) -> str | None:
    try:
        return None if value is None else json.dumps(value, default=str, allow_nan=False, ensure_ascii=False)
    except (ValueError, TypeError) as error:
        raise pa.ArrowInvalid(str(error)) from None


def _clock_text(micros: pa.Array) -> pa.Array:
    """Such as -26:03:04.5, with hours that may pass 24."""
    size = pc.abs_checked(micros)
    hours = pc.divide(size, 3_600_000_000)
    rest = pc.subtract(size, pc.multiply(hours, 3_600_000_000)).cast(pa.time64("us"))
    sign = pc.if_else(pc.less(micros, 0), "-", "")
    return pc.binary_join_element_wise(sign, hours.cast(pa.string()), pc.utf8_slice_codeunits(as_text(rest), 2), "")


def refuse(name: str, values: pa.Array, is_refused: pa.Array, database: str) -> None:
    if len(found := values.filter(is_refused)):
        raise DataError(f'Column "{name}" holds {as_text(found[:1])[0]}, which {database} cannot store.')
