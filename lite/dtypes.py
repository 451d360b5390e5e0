"""Column types, named as Polars names them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, Self, TypeAlias

import msgspec
from msgspec.structs import force_setattr

from lite.errors import SettingsError, did_you_mean

TimeUnit: TypeAlias = Literal["ms", "us", "ns"]
NANOSECONDS: dict[TimeUnit, int] = {"ms": 1_000_000, "us": 1_000, "ns": 1}
MAX_PRECISION = 38


class _Type(msgspec.Struct, frozen=True, tag=True):
    """The base of all column types. Its methods are the same as those of a Polars type."""

    def is_numeric(self) -> bool:
        """Tests for an integer, float or decimal type.

        >>> lite.Float64.is_numeric(), lite.Boolean.is_numeric()
        (True, False)
        """
        return is_numeric(self)

    def is_integer(self) -> bool:
        """Tests for a signed or unsigned integer type.

        >>> lite.UInt8.is_integer(), lite.Float64.is_integer()
        (True, False)
        """
        return self in INTEGERS

    def is_signed_integer(self) -> bool:
        """Tests for an integer type that allows negative values.

        >>> lite.Int8.is_signed_integer(), lite.UInt8.is_signed_integer()
        (True, False)
        """
        return self in SIGNED

    def is_unsigned_integer(self) -> bool:
        """Tests for an integer type that has no negative values.

        >>> lite.UInt8.is_unsigned_integer(), lite.Int8.is_unsigned_integer()
        (True, False)
        """
        return self in UNSIGNED

    def is_float(self) -> bool:
        """Tests for Float32 or Float64.

        >>> lite.Float32.is_float(), lite.Decimal(9, 2).is_float()
        (True, False)
        """
        return self in FLOATS

    def is_decimal(self) -> bool:
        """Tests for a decimal type.

        >>> lite.Decimal(9, 2).is_decimal(), lite.Float64.is_decimal()
        (True, False)
        """
        return isinstance(self, Decimal)

    def is_temporal(self) -> bool:
        """Tests for a date, time, datetime or duration type.

        >>> lite.Date.is_temporal(), lite.String.is_temporal()
        (True, False)
        """
        return is_temporal(self)

    def is_nested(self) -> bool:
        """Tests for a list, struct or map type.

        >>> lite.List(lite.Int64).is_nested(), lite.Int64.is_nested()
        (True, False)
        """
        return is_nested(self)


class _Parameterized(_Type, frozen=True):
    """The base of the types that have parameters. As in Polars, each equals its class: Datetime("ms") == Datetime."""

    def __eq__(self, other: object) -> bool:
        return other is type(self) or super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = _Type.__hash__


def _require_unit(unit: object) -> None:
    if unit not in ("ms", "us", "ns"):
        raise SettingsError(f"{unit!r} is not a unit of time. Use 'ms', 'us' or 'ns'.")


class Simple(_Type, frozen=True):
    """A column type without parameters.

    These are Int8 to Int64, UInt8 to UInt64, Float32, Float64, Boolean, String, Binary, Date, Time and Null.

    >>> lite.DataFrame({"n": [1], "x": [1.5], "s": ["a"]}).dtypes
    [Int64, Float64, String]
    """

    name: str

    def __repr__(self) -> str:
        return self.name

    def __call__(self) -> Self:
        return self

    def __instancecheck__(self, other: object) -> bool:
        """Makes `isinstance(dtype, Int64)` work as it does in Polars, where Int64 is a class."""
        return self == other


class Decimal(_Parameterized, frozen=True):
    """An exact number with `precision` digits in total (at most 38), of which `scale` are after the decimal point.

    >>> frame = lite.DataFrame({"s": ["19.9"]})
    >>> frame.select(lite.col("s").cast(lite.Decimal(9, 2))).to_series().to_list()
    [Decimal('19.90')]
    """

    precision: int = MAX_PRECISION
    scale: int = 0

    def __post_init__(self) -> None:
        if self.precision is None:  # Polars accepts None here too.
            force_setattr(self, "precision", MAX_PRECISION)
        are_integers = isinstance(self.precision, int) and isinstance(self.scale, int)
        if not (are_integers and 1 <= self.precision <= MAX_PRECISION and 0 <= self.scale <= self.precision):
            raise SettingsError(
                f"{self} is not a type: the precision must be 1 to 38, and the scale 0 to the precision."
            )

    def __repr__(self) -> str:
        return f"Decimal({self.precision}, {self.scale})"


class Datetime(_Parameterized, frozen=True):
    """A date with a time of day, in milliseconds ("ms"), microseconds ("us") or nanoseconds ("ns").

    With a time zone, a value is an instant, which is shown in that zone.

    >>> frame = lite.DataFrame({"n": [1500]})
    >>> frame.select(lite.col("n").cast(lite.Datetime("ms"))).to_series().to_list()
    [datetime.datetime(1970, 1, 1, 0, 0, 1, 500000)]
    """

    time_unit: TimeUnit = "us"
    time_zone: str | None = None

    def __post_init__(self) -> None:
        _require_unit(self.time_unit)
        if not isinstance(self.time_zone, str | None):  # For example, a ZoneInfo.
            force_setattr(self, "time_zone", str(self.time_zone))

    def __repr__(self) -> str:
        return f"Datetime({self.time_unit}, {self.time_zone})" if self.time_zone else f"Datetime({self.time_unit})"


class Duration(_Parameterized, frozen=True):
    """A length of time, in milliseconds ("ms"), microseconds ("us") or nanoseconds ("ns").

    >>> frame = lite.DataFrame({"n": [90_000]})
    >>> frame.select(lite.col("n").cast(lite.Duration("ms"))).to_series().to_list()
    [datetime.timedelta(seconds=90)]
    """

    time_unit: TimeUnit = "us"

    def __post_init__(self) -> None:
        _require_unit(self.time_unit)

    def __repr__(self) -> str:
        return f"Duration({self.time_unit})"


class List(_Parameterized, frozen=True):
    """A list of any length, whose items have the type `inner`.

    >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
    >>> frame.select(lite.col("items").cast(lite.List(lite.String))).to_series().to_list()
    [['3', '1', '2'], ['5']]
    """

    inner: DataType

    def __post_init__(self) -> None:
        force_setattr(self, "inner", as_dtype(self.inner))

    def __repr__(self) -> str:
        return f"List({self.inner})"


class Array(List, frozen=True):
    """A list that has the same number of items in each row. A shape such as (2, 3) gives arrays within an array.

    A file, the catalog and a step hold it as a List.

    >>> lite.DataFrame({"point": [[1, 2]]}, schema={"point": lite.Array(lite.Int8, 2)}).dtypes
    [Array(Int8, shape=(2,))]
    """

    shape: tuple[int, ...]

    def __post_init__(self) -> None:
        sizes = self.shape if isinstance(self.shape, tuple | list) else (self.shape,)
        if not sizes or not all(isinstance(size, int) and size >= 0 for size in sizes):
            raise SettingsError("The shape of an Array is a whole number, or a tuple of them.")
        inner = Array(self.inner, sizes[1:]) if sizes[1:] else as_dtype(self.inner)
        force_setattr(self, "inner", inner)
        force_setattr(self, "shape", (sizes[0], *getattr(inner, "shape", ())))

    @property
    def size(self) -> int:
        return self.shape[0]

    def __reduce__(self) -> tuple[type, tuple[DataType, int]]:
        return Array, (self.inner, self.size)

    def __repr__(self) -> str:
        item = self.inner
        while isinstance(item, Array):
            item = item.inner
        return f"Array({item}, shape={self.shape})"


class Enum(_Parameterized, frozen=True):
    """Text that is one of some categories, and that sorts and compares in their order.

    A file, the catalog and a step hold it as text.

    >>> sizes = lite.DataFrame({"size": ["L", "S", "M"]}).cast(lite.Enum(["S", "M", "L"]))
    >>> sizes.sort("size").to_series().to_list()
    ['S', 'M', 'L']
    """

    categories: tuple[str, ...]

    def __post_init__(self) -> None:
        given: object = self.categories
        is_listed = isinstance(given, Iterable) and not isinstance(given, str)
        names = tuple(getattr(each, "value", each) for each in self.categories) if is_listed else ()
        if not names or not all(isinstance(name, str) and "\0" not in name for name in names):
            raise SettingsError("An Enum takes a list of one or more texts.")
        if len(set(names)) < len(names):
            raise SettingsError("The categories of an Enum must all differ.")
        force_setattr(self, "categories", names)

    def __repr__(self) -> str:
        return f"Enum(categories={list(self.categories)})"


class Field(NamedTuple):
    """The name and the type of one field of a Struct.

    >>> lite.Struct([lite.Field("x", lite.Int64)])
    Struct(x: Int64)
    """

    name: str
    dtype: DataType


class Struct(_Parameterized, frozen=True):
    """A record with named fields. Pass a dict with the type of each field, or a list of Fields.

    >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
    >>> frame.select(lite.col("point").cast(lite.Struct({"x": lite.Float64, "y": lite.String}))).to_series().to_list()
    [{'x': 1.0, 'y': '2'}]
    """

    fields: tuple[tuple[str, DataType], ...]

    def __post_init__(self) -> None:
        given: object = self.fields
        if isinstance(given, list) and all(isinstance(each, Field) for each in given):
            given = dict(given)
        if isinstance(given, Mapping):  # Polars takes the fields as a dict.
            force_setattr(self, "fields", tuple((name, as_dtype(dtype)) for name, dtype in given.items()))
        elif not isinstance(given, tuple):
            raise SettingsError("A Struct takes a dict with a type for each name.")

    def __repr__(self) -> str:
        return f"Struct({', '.join(f'{name}: {dtype}' for name, dtype in self.fields)})"


class Map(_Parameterized, frozen=True):
    """Pairs of a key and a value. Polars has no such type, but Parquet, Delta and SQL do."""

    key: DataType
    value: DataType

    def __repr__(self) -> str:
        return f"Map({self.key}, {self.value})"


DataType: TypeAlias = Simple | Decimal | Datetime | Duration | Enum | List | Struct | Map
Schema: TypeAlias = Mapping[str, DataType]
TypeLike: TypeAlias = DataType | type | str

Int8, Int16, Int32, Int64 = SIGNED = tuple(Simple(f"Int{bits}") for bits in (8, 16, 32, 64))
UInt8, UInt16, UInt32, UInt64 = UNSIGNED = tuple(Simple(f"UInt{bits}") for bits in (8, 16, 32, 64))
Float32, Float64 = FLOATS = (Simple("Float32"), Simple("Float64"))
Boolean = Simple("Boolean")
String = Simple("String")
Binary = Simple("Binary")
Date = Simple("Date")
Time = Simple("Time")
Null = Simple("Null")

INTEGERS = SIGNED + UNSIGNED
_BY_NAME: dict[str, DataType] = {
    **{dtype.name: dtype for dtype in (*INTEGERS, *FLOATS, Boolean, String, Binary, Date, Time, Null)},
    "Datetime": Datetime(),
    "Duration": Duration(),
    "Decimal": Decimal(),
    "int": Int64,
    "float": Float64,
    "str": String,
    "bool": Boolean,
    "Utf8": String,
    "Categorical": String,
}


def as_dtype(given: TypeLike) -> DataType:
    """Converts a type, a type's class, or a name such as "Int64" or "Decimal(18, 2)" to a type."""
    if isinstance(given, _Type):
        return given
    name = given if isinstance(given, str) else getattr(given, "__name__", repr(given))
    if name in _BY_NAME:
        return _BY_NAME[name]
    if match := re.fullmatch(r"Decimal\((\d+), ?(\d+)\)", name):
        return Decimal(int(match[1]), int(match[2]))
    if match := re.fullmatch(r"Datetime\((ms|us|ns)(?:, ?([\w/:+-]+))?\)", name):
        return Datetime(match[1], match[2])  # type: ignore[arg-type]
    if match := re.fullmatch(r"Duration\((ms|us|ns)\)", name):
        return Duration(match[1])  # type: ignore[arg-type]
    raise SettingsError(f'"{name}" is not a column type.{did_you_mean(name, _BY_NAME)}')


def is_numeric(dtype: _Type) -> bool:
    return dtype in INTEGERS or dtype in FLOATS or isinstance(dtype, Decimal)


def is_temporal(dtype: _Type) -> bool:
    return dtype in (Date, Time) or isinstance(dtype, Datetime | Duration)


def is_date_or_datetime(dtype: DataType) -> bool:
    return dtype == Date or isinstance(dtype, Datetime)


def is_nested(dtype: _Type) -> bool:
    return isinstance(dtype, List | Struct | Map)


def integer_range(dtype: DataType) -> range:
    if dtype in UNSIGNED:
        return range(1 << (8 << UNSIGNED.index(dtype)))
    half = 1 << ((8 << SIGNED.index(dtype)) - 1)
    return range(-half, half)


def leaves(dtype: DataType) -> Iterator[DataType]:
    """Yields the innermost types of a nested type, or the type itself if it is not nested."""
    match dtype:
        case List(inner):
            yield from leaves(inner)
        case Struct(fields):
            for _, field in fields:
                yield from leaves(field)
        case Map(key, value):
            yield from leaves(key)
            yield from leaves(value)
        case _:
            yield dtype


def map_leaves(dtype: DataType, change: Callable[[DataType], DataType]) -> DataType:
    """Returns a type with the same nesting, in which `change` has been applied to each innermost type."""
    match dtype:
        case List(inner):
            return List(map_leaves(inner, change))
        case Struct(fields):
            return Struct(tuple((name, map_leaves(field, change)) for name, field in fields))
        case Map(key, value):
            return Map(map_leaves(key, change), map_leaves(value, change))
    return change(dtype)


def plain_type(dtype: DataType) -> DataType:
    """Returns the type that files, tables and steps have for it, where an Enum is text and an Array is a list."""
    return map_leaves(dtype, lambda leaf: String if isinstance(leaf, Enum) else leaf)


def _as_decimal(dtype: DataType) -> Decimal:
    """The narrowest decimal that holds every value of an integer or decimal type."""
    return dtype if isinstance(dtype, Decimal) else Decimal(len(str(integer_range(dtype).stop)), 0)


def float_for(dtype: DataType) -> DataType:
    """Returns the float type of a result, such as a mean, that is computed from this type."""
    return Float32 if dtype == Float32 else Float64


def _finer_unit(first: TimeUnit, second: TimeUnit) -> TimeUnit:
    return min(first, second, key=NANOSECONDS.__getitem__)


def supertype(left: DataType, right: DataType) -> DataType | None:
    """Returns the type that can represent the values of both types, or None if there is none."""
    if left == right or right == Null:
        return left
    if left == Null:
        return right
    if is_numeric(left) and is_numeric(right):
        return _numeric_supertype(left, right)
    match left, right:
        case Datetime(), Datetime() if bool(left.time_zone) == bool(right.time_zone):
            zone = left.time_zone if left.time_zone == right.time_zone else "UTC"
            return Datetime(_finer_unit(left.time_unit, right.time_unit), zone)
        case (Datetime() as timestamp, other) | (other, Datetime() as timestamp) if other == Date:
            return timestamp
        case (Enum(), other) | (other, Enum()) if other == String or isinstance(other, Enum):
            return String
        case Duration(), Duration():
            return Duration(_finer_unit(left.time_unit, right.time_unit))
        case List(), List():
            inner = supertype(left.inner, right.inner)
            return inner and List(inner)
        case Struct(), Struct():
            fields = dict(left.fields)
            for name, dtype in right.fields:
                if (both := supertype(fields.get(name, Null), dtype)) is None:
                    return None
                fields[name] = both
            return Struct(tuple(fields.items()))
    return None


def _numeric_supertype(left: DataType, right: DataType) -> DataType:
    if left in FLOATS or right in FLOATS:
        return Float32 if {left, right} <= {Float32, Int8, Int16, UInt8, UInt16} else Float64
    if left in INTEGERS and right in INTEGERS:
        ranges = integer_range(left), integer_range(right)
        for wider in UNSIGNED + SIGNED:
            if all(span.start in integer_range(wider) and span.stop - 1 in integer_range(wider) for span in ranges):
                return wider
    decimals = _as_decimal(left), _as_decimal(right)
    scale = max(decimal.scale for decimal in decimals)
    integer_digits = max(decimal.precision - decimal.scale for decimal in decimals)
    return Decimal(min(MAX_PRECISION, integer_digits + scale), scale)
