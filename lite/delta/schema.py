"""Column types to and from a table's schema string.

A type that Delta lacks is stored without loss in one that it has, and named in the field's metadata.
"""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List, Map, Schema, Struct
from lite.errors import CatalogError, UnsupportedError

OUR_TYPE = "lite.type"
_NAMES: dict[DataType, str] = {
    dtypes.Int8: "byte",
    dtypes.Int16: "short",
    dtypes.Int32: "integer",
    dtypes.Int64: "long",
    dtypes.Float32: "float",
    dtypes.Float64: "double",
    dtypes.Boolean: "boolean",
    dtypes.String: "string",
    dtypes.Binary: "binary",
    dtypes.Date: "date",
    Datetime("us", "UTC"): "timestamp",
    Datetime("us"): "timestamp_ntz",
}
_TYPES = {name: dtype for dtype, name in _NAMES.items()} | {"void": dtypes.Null}
_STAND_INS: dict[DataType, DataType] = {
    dtypes.UInt8: dtypes.Int16,
    dtypes.UInt16: dtypes.Int32,
    dtypes.UInt32: dtypes.Int64,
    dtypes.UInt64: Decimal(20, 0),
    dtypes.Time: dtypes.Int64,
    dtypes.Null: dtypes.String,
}


def stored_as(dtype: DataType) -> DataType:
    def leaf(inner: DataType) -> DataType:
        if isinstance(inner, Datetime) and inner.time_unit != "ns":
            return Datetime("us", inner.time_zone and "UTC")
        return dtypes.Int64 if isinstance(inner, Datetime | Duration) else _STAND_INS.get(inner, inner)

    return dtypes.map_leaves(dtype, leaf)


def widest_types(dtype: DataType) -> DataType:
    """The nearest type that holds whatever another writer may put in the stored one."""

    def leaf(inner: DataType) -> DataType:
        if isinstance(inner, Datetime) and inner.time_unit == "ms":
            return Datetime("us", inner.time_zone)
        return inner if inner == dtypes.Time else _STAND_INS.get(inner, inner)

    return dtypes.map_leaves(dtype, leaf)


def needs_timestamp_ntz(schema: Schema) -> bool:
    return any(Datetime() in dtypes.leaves(stored_as(dtype)) for dtype in schema.values())


def schema_string(schema: Schema, earlier: Mapping[str, dict[str, Any]]) -> str:
    """A field that keeps its type keeps all that was said of it in `earlier`, such as that it may not be null."""
    seen: dict[str, str] = {}
    fields = []
    for name, dtype in schema.items():
        if (twin := seen.setdefault(name.lower(), name)) != name:
            raise CatalogError(f'A Delta table cannot have both "{twin}" and "{name}". Rename one of them.')
        is_same = name in earlier and _field_type(earlier[name]) == dtype
        fields.append(earlier[name] if is_same else _noted(_field(name, stored_as(dtype)), dtype))
    return _spelled(fields)


def with_type_metadata(fields: Mapping[str, dict[str, Any]], types: Schema) -> str:
    """The schema string with other notes for these columns, which stay stored as they are."""
    return _spelled([_noted(field, types[name]) if name in types else field for name, field in fields.items()])


def _noted(field: dict[str, Any], dtype: DataType) -> dict[str, Any]:
    others = {key: value for key, value in (field.get("metadata") or {}).items() if key != OUR_TYPE}
    ours = {} if stored_as(dtype) == dtype else {OUR_TYPE: msgspec.json.encode(dtype).decode()}
    return field | {"metadata": others | ours}


def _spelled(fields: list[dict[str, Any]]) -> str:
    return json.dumps({"type": "struct", "fields": fields}, ensure_ascii=False, separators=(",", ":"))


def _field(name: str, dtype: DataType) -> dict[str, Any]:
    return {"name": name, "type": _describe(dtype), "nullable": True, "metadata": {}}


def _describe(dtype: DataType) -> Any:
    match dtype:
        case Decimal(precision, scale):
            return f"decimal({precision},{scale})"
        case List(inner):
            return {"type": "array", "elementType": _describe(inner), "containsNull": True}
        case Map(key, value):
            return {"type": "map", "keyType": _describe(key), "valueType": _describe(value), "valueContainsNull": True}
        case Struct(fields):
            return {"type": "struct", "fields": [_field(*each) for each in fields]}
    return _NAMES[dtype]


def parse_schema(text: str, physical: bool = False) -> dict[str, DataType]:
    """With `physical`, under the names that column mapping gives the data files."""

    def renamed(field: dict[str, Any]) -> dict[str, Any]:
        mapped = (
            physical
            and isinstance(field.get("metadata"), dict)
            and field["metadata"].get("delta.columnMapping.physicalName")
        )
        return field | {"name": mapped} if mapped else field

    return {field["name"]: _field_type(field) for field in json.loads(text, object_hook=renamed)["fields"]}


def _field_type(field: dict[str, Any]) -> DataType:
    stored = _parse(field["type"])
    if ours := (field.get("metadata") or {}).get(OUR_TYPE):
        restored: DataType = msgspec.json.decode(ours, type=DataType)
        # Another writer may have changed the type and left our note behind.
        return restored if stored_as(restored) == stored else stored
    return stored


def _parse(described: Any) -> DataType:
    match described:
        case {"type": "array"}:
            return List(_parse(described["elementType"]))
        case {"type": "map"}:
            return Map(_parse(described["keyType"]), _parse(described["valueType"]))
        case {"type": "struct"}:
            return Struct(tuple((field["name"], _field_type(field)) for field in described["fields"]))
        case str() if described.startswith("decimal("):
            return dtypes.as_dtype(described.capitalize())
        case str() if described in _TYPES:
            return _TYPES[described]
    raise UnsupportedError(f"The Delta type {described} is not supported.")
