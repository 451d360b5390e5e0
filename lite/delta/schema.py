"""Converts between our column types and a table's `schemaString`.

A type that Delta lacks is stored without loss in one that it has. The field's metadata names the original type.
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
_STORAGE_TYPES: dict[DataType, DataType] = {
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
        return dtypes.Int64 if isinstance(inner, Datetime | Duration) else _STORAGE_TYPES.get(inner, inner)

    return dtypes.map_leaves(dtype, leaf)


def widest_types(dtype: DataType) -> DataType:
    """The nearest type that can hold any value that another writer may put in the stored type."""

    def leaf(inner: DataType) -> DataType:
        if isinstance(inner, Datetime) and inner.time_unit == "ms":
            return Datetime("us", inner.time_zone)
        return inner if inner == dtypes.Time else _STORAGE_TYPES.get(inner, inner)

    return dtypes.map_leaves(dtype, leaf)


def needs_timestamp_ntz(schema: Schema) -> bool:
    return any(Datetime() in dtypes.leaves(stored_as(dtype)) for dtype in schema.values())


def schema_string(schema: Schema, earlier: Mapping[str, dict[str, Any]]) -> str:
    """Serialize a schema. A field whose type is unchanged keeps its nullability and metadata from `earlier`."""
    seen: dict[str, str] = {}
    fields = []
    for name, dtype in schema.items():
        if (duplicate := seen.setdefault(name.lower(), name)) != name:
            raise CatalogError(f'A Delta table cannot have both "{duplicate}" and "{name}". Rename one of them.')
        is_same = name in earlier and _field_type(earlier[name]) == dtype
        fields.append(earlier[name] if is_same else _annotate_field(_field(name, stored_as(dtype)), dtype))
    return _serialize(fields)


def with_type_metadata(fields: Mapping[str, dict[str, Any]], types: Schema) -> str:
    """The schema string with new `lite.type` metadata for these columns. Their Delta types do not change."""
    return _serialize(
        [_annotate_field(field, types[name]) if name in types else field for name, field in fields.items()]
    )


def _annotate_field(field: dict[str, Any], dtype: DataType) -> dict[str, Any]:
    others = {key: value for key, value in (field.get("metadata") or {}).items() if key != OUR_TYPE}
    ours = {} if stored_as(dtype) == dtype else {OUR_TYPE: msgspec.json.encode(dtype).decode()}
    return field | {"metadata": others | ours}


def _serialize(fields: list[dict[str, Any]]) -> str:
    return json.dumps({"type": "struct", "fields": fields}, ensure_ascii=False, separators=(",", ":"))


def _field(name: str, dtype: DataType) -> dict[str, Any]:
    return {"name": name, "type": _to_delta_type(dtype), "nullable": True, "metadata": {}}


def _to_delta_type(dtype: DataType) -> Any:
    match dtype:
        case Decimal(precision, scale):
            return f"decimal({precision},{scale})"
        case List(inner):
            return {"type": "array", "elementType": _to_delta_type(inner), "containsNull": True}
        case Map(key, value):
            return {
                "type": "map",
                "keyType": _to_delta_type(key),
                "valueType": _to_delta_type(value),
                "valueContainsNull": True,
            }
        case Struct(fields):
            return {"type": "struct", "fields": [_field(*each) for each in fields]}
    return _NAMES[dtype]


def parse_schema(text: str, physical: bool = False) -> dict[str, DataType]:
    """With `physical`, the columns have their physical names, which column mapping uses in the data files."""

    def use_physical_name(field: dict[str, Any]) -> dict[str, Any]:
        mapped = (
            physical
            and isinstance(field.get("metadata"), dict)
            and field["metadata"].get("delta.columnMapping.physicalName")
        )
        return field | {"name": mapped} if mapped else field

    return {field["name"]: _field_type(field) for field in json.loads(text, object_hook=use_physical_name)["fields"]}


def _field_type(field: dict[str, Any]) -> DataType:
    stored = _from_delta_type(field["type"])
    if ours := (field.get("metadata") or {}).get(OUR_TYPE):
        restored: DataType = msgspec.json.decode(ours, type=DataType)
        # Another writer may have changed the Delta type and left our metadata in place.
        return restored if stored_as(restored) == stored else stored
    return stored


def _from_delta_type(delta_type: Any) -> DataType:
    match delta_type:
        case {"type": "array"}:
            return List(_from_delta_type(delta_type["elementType"]))
        case {"type": "map"}:
            return Map(_from_delta_type(delta_type["keyType"]), _from_delta_type(delta_type["valueType"]))
        case {"type": "struct"}:
            return Struct(tuple((field["name"], _field_type(field)) for field in delta_type["fields"]))
        case str() if delta_type.startswith("decimal("):
            return dtypes.as_dtype(delta_type.capitalize())
        case str() if delta_type in _TYPES:
            return _TYPES[delta_type]
    raise UnsupportedError(f"The Delta type {delta_type} is not supported.")
