"""The structure of the row elements, inferred from all of them, so that a child that repeats in one row is a list in
all.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, compress, repeat
from operator import attrgetter
from typing import Any
from xml.etree.ElementTree import Element

from lite import dtypes
from lite.dtypes import DataType, List, Struct
from lite.formats.values import MAX_DEPTH, nesting_error

TEXT = "value"
_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
_TEXT_OF, _TAIL_OF = attrgetter("text"), attrgetter("tail")
_ZONED_DATE = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:Z|[-+][0-9]{2}:[0-9]{2})")


@cache
def local(name: str) -> str:
    return name.rpartition("}")[2]


def text_of(element: Element) -> str | None:
    """The text directly inside the element, without the whitespace around it."""
    text = (
        element.text or ""
        if len(element) == 0
        else " ".join(
            filter(None, ((part or "").strip() for part in [element.text, *(child.tail for child in element)]))
        )
    )
    return text.strip() or None


def _as_declared(texts: list[str | None], dtype: DataType | None) -> list[str | None]:
    """An xs:date may name the zone in which it is that day. A Date is the day alone."""
    if dtype is None or dtype != dtypes.Date:
        return texts
    return [zoned[1] if text and (zoned := _ZONED_DATE.fullmatch(text)) else text for text in texts]


def _children_by_tag(elements: Sequence[Element]) -> defaultdict[str, tuple[list[int], list[Element]]]:
    """For each tag, the index in `elements` of each child's parent, and the children."""
    found: defaultdict[str, tuple[list[int], list[Element]]] = defaultdict(lambda: ([], []))
    for index, element in compress(enumerate(elements), map(len, elements)):
        for child in element:
            parents, children = found[child.tag]
            parents.append(index)
            children.append(child)
    return found


@dataclass
class Shape:
    """Keyed by qualified name. A `dtype` comes from an XSD."""

    attributes: dict[str, DataType | None] = field(default_factory=dict)
    children: dict[str, "Shape"] = field(default_factory=dict)
    repeats: bool = False
    has_text: bool = False
    dtype: DataType | None = None

    def learn(self, elements: Sequence[Element], source: str, depth: int = 0) -> None:
        """Extend the shape with all the elements at this position in the tree."""
        if depth > MAX_DEPTH:
            raise nesting_error(source)
        for name in dict.fromkeys(chain.from_iterable(map(Element.keys, elements))):
            if not name.startswith(_XSI):
                self.attributes.setdefault(name)
        texts = chain(map(_TEXT_OF, elements), map(_TAIL_OF, chain.from_iterable(elements)))
        self.has_text = self.has_text or any(map(str.strip, filter(None, texts)))
        for tag, (parents, children) in _children_by_tag(elements).items():
            shape = self.children.setdefault(tag, Shape())
            shape.repeats = shape.repeats or len(set(parents)) < len(parents)
            shape.learn(children, source, depth + 1)

    @property
    def is_leaf(self) -> bool:
        return not self.attributes and not self.children

    @cached_property
    def keys(self) -> list[str]:
        """The field names of the attributes, the children and the text, in that order.

        Each is as short as it can be while staying unique.
        """
        children = Counter(local(name).lower() for name in self.children)
        names = [local(name) if children[local(name).lower()] == 1 else name for name in self.children]
        taken = children + Counter(local(name).lower() for name in self.attributes)
        attributes = [local(name) if taken[local(name).lower()] == 1 else f"@{name}" for name in self.attributes]
        text = ["#text" if TEXT in taken else TEXT] if self.has_text or self.is_leaf else []
        return [*attributes, *names, *text]

    def records(self, elements: Sequence[Element]) -> list[dict[str, Any]]:
        """One record for each element. They are built a column at a time, which is faster."""
        columns = [
            _as_declared([each.get(name) for each in elements], dtype) for name, dtype in self.attributes.items()
        ]
        found = _children_by_tag(elements)
        columns += [shape._column(len(elements), *found[tag]) for tag, shape in self.children.items()]
        if len(columns) < len(self.keys):
            columns.append(self._texts(elements))
        return list(map(dict, map(zip, repeat(self.keys), zip(*columns, strict=True))))

    def _texts(self, elements: Sequence[Element]) -> list[str | None]:
        return _as_declared(list(map(text_of, elements)), self.dtype)

    def _column(self, height: int, parents: Sequence[int], elements: Sequence[Element]) -> list[Any]:
        values = self._texts(elements) if self.is_leaf else self.records(elements)
        if len(values) == height and not self.repeats:
            return values
        column: list[Any] = [None] * height
        for parent, value in zip(parents, values, strict=True):
            if not self.repeats:
                column[parent] = value
            elif column[parent]:
                column[parent].append(value)
            else:
                column[parent] = [value]
        return column

    def declared(self) -> dict[str, DataType | None]:
        """The XSD's type for each key, or None where it has none."""
        types = [*self.attributes.values(), *(child._as_type() for child in self.children.values()), self.dtype]
        return dict(zip(self.keys, types, strict=False))

    def _as_type(self) -> DataType | None:
        fields = tuple((key, dtype or dtypes.String) for key, dtype in self.declared().items())
        dtype = self.dtype if self.is_leaf else Struct(fields)
        return List(dtype or dtypes.String) if self.repeats else dtype
