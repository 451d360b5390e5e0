"""Finds and changes elements in the text of a workbook's XML.

A parser would rename prefixes and drop the unused ones as it writes, and Excel then refuses the file.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape, unescape
from typing import Self

_ATTRIBUTE = re.compile(r"""\s+([^\s=<>/]+)\s*=\s*("[^"]*"|'[^']*')""")
_ATTRIBUTES = r"""(?:\s+[^\s=<>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*"""


def quoted(value: str) -> str:
    """An attribute's value. A parser would read a bare tab or line break in it as a space."""
    return '"' + escape(value, quote=False).translate({ord(each): f"&#{ord(each)};" for each in '"\t\n\r'}) + '"'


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
        """An attribute's value, whatever its namespace prefix, or an empty string."""
        match = (value for key, value in _ATTRIBUTE.findall(self.attributes) if key.rpartition(":")[2] == name)
        return unescape(next(match, "")[1:-1])

    def with_attributes(self, **values: object) -> Self:
        """A copy with these attributes set. A value of None removes the attribute."""
        kept = _ATTRIBUTE.sub(lambda each: "" if each[1] in values else each[0], self.attributes)
        added = (f" {name}={quoted(str(value))}" for name, value in values.items() if value is not None)
        return replace(self, attributes=kept + "".join(added))

    def with_content(self, content: str) -> Self:
        return replace(self, content=content)

    def put_in(self, xml: str) -> str:
        """`xml`, with this element in place of the one that it was made from."""
        return f"{xml[: self.start]}{self}{xml[self.end :]}"


def elements(xml: str, tag: str) -> Iterator[Element]:
    """The elements with this tag, at any depth. They must not be nested in each other."""
    opening, position = re.compile(rf"<([\w.-]+:|){tag}({_ATTRIBUTES})\s*(/?)>"), 0
    while match := opening.search(xml, position):
        closing = match.end() if match[3] else xml.index(f"</{match[1]}{tag}>", match.end())
        position = match.end() if match[3] else xml.index(">", closing) + 1
        yield Element(match[1], tag, match[2], xml[match.end() : closing], match.start(), position)


def first(xml: str, tag: str) -> Element | None:
    return next(elements(xml, tag), None)


def required(xml: str, tag: str) -> Element:
    if (match := first(xml, tag)) is None:
        raise ValueError(f"it lacks the element {tag}")
    return match


def replace_elements(xml: str, changes: list[tuple[Element, object]]) -> str:
    """Replace each of these elements with other text. They must be in document order."""
    pieces, position = [], 0
    for element, new in changes:
        pieces += [xml[position : element.start], str(new)]
        position = element.end
    return "".join([*pieces, xml[position:]])


def without(xml: str, *tags: str) -> str:
    for tag in tags:
        xml = replace_elements(xml, [(each, "") for each in elements(xml, tag)])
    return xml
