"""What the row elements hold, taken over all of them, so that a child which repeats in one row is a list in all."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from lite import dtypes
from lite.dtypes import DataType, List, Struct
from lite.formats.values import MAX_DEPTH, too_deep

TEXT = "value"
_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"

_ZONED_DATE = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:Z|[-+][0-9]{2}:[0-9]{2})")


@cache
def local(name: str) -> str:
    return name.rpartition("}")[2]


def text_of(element: Element) -> str | None:
    """All the text that is directly in it. Spaces at its ends are layout."""
    text = (
        element.text or ""
        if len(element) == 0
        else " ".join(
            filter(None, ((part or "").strip() for part in [element.text, *(child.tail for child in element)]))
        )
    )
    return text.strip() or None


def _as_declared(text: str | None, dtype: DataType | None) -> str | None:
    """An xs:date may name the zone in which it is that day. A Date is the day alone."""
    zoned = _ZONED_DATE.fullmatch(text) if dtype is not None and text and dtype == dtypes.Date else None
    return zoned[1] if zoned else text


@dataclass
class Shape:
    """Keyed by qualified name. A `dtype` comes from an XSD."""

    attributes: dict[str, DataType | None] = field(default_factory=dict)
    children: dict[str, "Shape"] = field(default_factory=dict)
    repeats: bool = False
    has_text: bool = False
    dtype: DataType | None = None
    _keys: list[str] | None = None

    def learn(self, element: Element, source: str, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise too_deep(source)
        for name in element.attrib:
            if not name.startswith(_XSI):
                self.attributes.setdefault(name)
        self.has_text = self.has_text or text_of(element) is not None
        seen = set()
        for child in element:
            shape = self.children.get(child.tag) or self.children.setdefault(child.tag, Shape())
            shape.repeats = shape.repeats or child.tag in seen
            seen.add(child.tag)
            if len(child) or child.attrib or not shape.has_text:
                shape.learn(child, source, depth + 1)

    @property
    def is_leaf(self) -> bool:
        return not self.attributes and not self.children

    @property
    def keys(self) -> list[str]:
        """For the attributes, the children and the text, in that order. Names are as short as can be told apart."""
        if self._keys is None:
            children = Counter(local(name).lower() for name in self.children)
            names = [local(name) if children[local(name).lower()] == 1 else name for name in self.children]
            taken = children + Counter(local(name).lower() for name in self.attributes)
            attributes = [local(name) if taken[local(name).lower()] == 1 else f"@{name}" for name in self.attributes]
            self._keys = [
                *attributes,
                *names,
                *(["#text" if TEXT in taken else TEXT] if self.has_text or self.is_leaf else []),
            ]
        return self._keys

    def record(self, element: Element) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for child in element:
            shape = self.children[child.tag]
            value = _as_declared(text_of(child), shape.dtype) if shape.is_leaf else shape.record(child)
            if shape.repeats:
                found.setdefault(child.tag, []).append(value)
            else:
                found[child.tag] = value
        values = [_as_declared(element.get(name), dtype) for name, dtype in self.attributes.items()]
        values += map(found.get, self.children)
        if len(values) < len(self.keys):
            values.append(_as_declared(text_of(element), self.dtype))
        return dict(zip(self.keys, values, strict=True))

    def declared(self) -> dict[str, DataType | None]:
        """The XSD's type for each key, or None where it has none."""
        types = [*self.attributes.values(), *(child._as_type() for child in self.children.values()), self.dtype]
        return dict(zip(self.keys, types, strict=False))

    def _as_type(self) -> DataType | None:
        fields = tuple((key, dtype or dtypes.String) for key, dtype in self.declared().items())
        dtype = self.dtype if self.is_leaf else Struct(fields)
        return List(dtype or dtypes.String) if self.repeats else dtype
