"""Finds and changes elements in the text of a workbook's XML.

A parser would rename prefixes and drop the unused ones as it writes, and Excel then refuses the file.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import unescape
from typing import Self
from xml.sax.saxutils import quoteattr

_ATTRIBUTE = re.compile(r"""\s+([^\s=<>/]+)\s*=\s*("[^"]*"|'[^']*')""")
_ATTRIBUTES = r"""(?:\s+[^\s=<>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*"""


@dataclass(frozen=True)
class Element:
    """`prefix` includes its colon. `start` and `end` are its place in the text in which it was found."""

    prefix: str
    tag: str
    attributes: str = ""
    content: str = ""
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        name = self.prefix + self.tag
        return f"<{name}{self.attributes}>{self.content}</{name}>" if self.content else f"<{name}{self.attributes}/>"

    def get(self, name: str) -> str:
        """Whatever the attribute's prefix. It is empty if there is none."""
        found = (value for key, value in _ATTRIBUTE.findall(self.attributes) if key.rpartition(":")[2] == name)
        return unescape(next(found, "")[1:-1])

    def with_attributes(self, **values: object) -> Self:
        """None removes one."""
        kept = _ATTRIBUTE.sub(lambda each: "" if each[1] in values else each[0], self.attributes)
        added = (f" {name}={quoteattr(str(value))}" for name, value in values.items() if value is not None)
        return replace(self, attributes=kept + "".join(added))

    def with_content(self, content: str) -> Self:
        return replace(self, content=content)

    def put_in(self, xml: str) -> str:
        """The text in which it was found, with it in place of what it was."""
        return f"{xml[: self.start]}{self}{xml[self.end :]}"


def elements(xml: str, tag: str) -> Iterator[Element]:
    """Those of that name, at any depth. They must not nest in each other."""
    opening, position = re.compile(rf"<([\w.-]+:|){tag}({_ATTRIBUTES})\s*(/?)>"), 0
    while found := opening.search(xml, position):
        closing = found.end() if found[3] else xml.index(f"</{found[1]}{tag}>", found.end())
        position = found.end() if found[3] else xml.index(">", closing) + 1
        yield Element(found[1], tag, found[2], xml[found.end() : closing], found.start(), position)


def first(xml: str, tag: str) -> Element | None:
    return next(elements(xml, tag), None)


def required(xml: str, tag: str) -> Element:
    if (found := first(xml, tag)) is None:
        raise ValueError(f"it lacks the element {tag}")
    return found


def substituted(xml: str, changes: list[tuple[Element, object]]) -> str:
    """With other text for each of these elements, which are in order."""
    pieces, position = [], 0
    for element, new in changes:
        pieces += [xml[position : element.start], str(new)]
        position = element.end
    return "".join([*pieces, xml[position:]])


def without(xml: str, *tags: str) -> str:
    for tag in tags:
        xml = substituted(xml, [(each, "") for each in elements(xml, tag)])
    return xml
