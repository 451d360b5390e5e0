"""Matches the fields of a data file's nested columns to the table's, which may have been added, dropped or renamed since."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import uuid4

from arro3.core import Array

from lite.dtypes import DataType, List, Map, Null, Struct
from lite.engine.arrow import arrow_type


class FieldMatcher:
    """`mapping` is the table's column mapping mode. `names_by_id` has the file's fields of every depth."""

    def __init__(self, mapping: str, names_by_id: Mapping[int, str]) -> None:
        self._mapping = mapping
        self._names_by_id = names_by_id

    def name_of(self, field: Mapping[str, Any], present: Iterable[str]) -> str | None:
        """The name that the data file uses for this field of the table's schema, or None if it lacks the field."""
        metadata, names = field.get("metadata") or {}, list(present)
        # The change feed's own column has no id.
        if self._mapping == "id" and "delta.columnMapping.id" in metadata:
            found = self._names_by_id.get(int(metadata["delta.columnMapping.id"]))
            return found if found in names else None
        name = (self._mapping == "name" and metadata.get("delta.columnMapping.physicalName")) or field["name"]
        return name if name in names else next((each for each in names if each.lower() == name.lower()), None)

    def in_file_names(self, dtype: DataType, delta_type: Any, stored: DataType) -> DataType:
        """The table's type under the names that the file uses. A field that the file lacks gets an unused name."""
        match dtype, stored:
            case List(inner), List(stored_inner):
                return List(self.in_file_names(inner, delta_type["elementType"], stored_inner))
            case Map(key, value), Map(stored_key, stored_value):
                return Map(
                    self.in_file_names(key, delta_type["keyType"], stored_key),
                    self.in_file_names(value, delta_type["valueType"], stored_value),
                )
            case Struct(fields), Struct(stored_fields):
                present, matched = dict(stored_fields), []
                for (_, inner), field in zip(fields, delta_type["fields"], strict=True):
                    name = self.name_of(field, present) or uuid4().hex
                    matched.append((name, self.in_file_names(inner, field["type"], present.get(name, Null))))
                return Struct(tuple(matched))
        return dtype


def with_file_only_fields(wanted: DataType, stored: DataType) -> DataType:
    """`wanted`, plus the fields that only the file has. A SQL cast can add a struct's fields but cannot drop any."""
    match wanted, stored:
        case List(inner), List(stored_inner):
            return List(with_file_only_fields(inner, stored_inner))
        case Map(key, value), Map(stored_key, stored_value):
            return Map(with_file_only_fields(key, stored_key), with_file_only_fields(value, stored_value))
        case Struct(fields), Struct(stored_fields):
            present = dict(stored_fields)
            kept = [(name, with_file_only_fields(inner, present.pop(name, Null))) for name, inner in fields]
            return Struct((*kept, *present.items()))
    return wanted


def renamed(array: Array, wanted: DataType, final: DataType) -> Array:
    """Select the fields of `wanted`, and name them as in `final`.

    A cast would mix up fields whose names were swapped.
    """
    _, data = array.cast(arrow_type(wanted)).__arrow_c_array__()
    return Array.from_arrow_pycapsule(arrow_type(final).__arrow_c_schema__(), data)
