"""The types that an XSD gives to the row element."""

import io
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.errors import FileError
from lite.formats.codecs.xml.shape import Shape, local
from lite.formats.common import File, decoding
from lite.runtime.contracts import read_bytes

_BUILT_IN: dict[str, DataType] = {
    **dict.fromkeys(["int", "short", "byte"], dtypes.Int32),
    "integer": dtypes.Int64,
    "unsignedLong": dtypes.UInt64,
    **dict.fromkeys(["double", "float"], dtypes.Float64),
    "boolean": dtypes.Boolean,
    "date": dtypes.Date,
    "time": dtypes.Time,
}
_MAX_DEPTH = 12


def shape_from(xsd: File, row_tag: str, sample: dict[str, list[str]]) -> Shape:
    """`sample` has the text of the elements and attributes by name.

    It decides what an XSD leaves open, such as a scale.
    """
    import xmlschema

    with decoding(xsd.name, "a valid XSD"):
        schema = xmlschema.XMLSchema(io.BytesIO(read_bytes(xsd.blob)), allow="none", defuse="always")
    for element in schema.iter_components(xmlschema.XsdElement):
        if local(element.name or "") == local(row_tag):
            return _shape(element, sample, 0)
    raise FileError(f'{xsd.name} does not describe the element "{local(row_tag)}".')


def _shape(element: Any, sample: dict[str, list[str]], depth: int) -> Shape:
    shape = Shape(repeats=element.effective_max_occurs != 1)
    for name, attribute in element.attributes.items():
        if name:
            shape.attributes[name] = _dtype(attribute.type, sample.get(name, []))
    if element.type.has_simple_content():
        simple = element.type if element.type.is_simple() else element.type.content
        shape.dtype, shape.has_text = _dtype(simple, sample.get(element.name, [])), True
    elif depth < _MAX_DEPTH:
        for child in element.iterchildren():
            # A recursive type goes on for ever, so only what the document has is followed far.
            if child.name and (depth < 2 or child.name in sample):
                shape.children[child.name] = _shape(child, sample, depth + 1)
    return shape


def _dtype(simple: Any, values: list[str]) -> DataType:
    step = simple
    while step is not None and not step.is_list():
        name = local(step.name) if (step.name or "").startswith("{http://www.w3.org/2001/XMLSchema}") else ""
        if name == "time" and any(map(_is_zoned, values)):
            return dtypes.String  # a Time has no zone, and would be another time without it
        if name in _BUILT_IN:
            return _BUILT_IN[name]
        if name == "decimal":
            scale = max((len(value.partition(".")[2]) for value in values), default=0)
            return Decimal(scale=min(scale, dtypes.MAX_PRECISION))
        if name == "dateTime":
            return Datetime("us", "UTC" if any(map(_is_zoned, values)) else None)
        step = step.base_type
    return dtypes.String


def _is_zoned(value: str) -> bool:
    return value.endswith("Z") or value[-6:-5] in ("+", "-")
