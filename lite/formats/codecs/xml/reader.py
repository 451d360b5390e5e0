"""Finds the row element, and makes a record of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from lite import dtypes
from lite.engine.core import Engine
from lite.errors import FileError, SettingsError, did_you_mean
from lite.formats.cells import Cells
from lite.formats.codecs.records import cells_of, check_document_size, flat_fields, in_batches, table_of
from lite.formats.codecs.xml.shape import Shape, local, text_of
from lite.formats.codecs.xml.xsd import shape_from
from lite.formats.common import File, decoding
from lite.formats.files.encoding import as_utf8, is_utf8
from lite.formats.files.expansion import check_expansion
from lite.formats.inference.candidates import format_hints_of
from lite.formats.options import ReadOptions
from lite.formats.values import MAX_DEPTH, nesting_error
from lite.notices import Choice, Notice, format_count, format_names
from lite.runtime.contracts import read_bytes

# The depth is checked after each chunk. A larger chunk could hold a tree too deep for the browser's stack to free.
_CHUNK_BYTES = 1 << 10
_ATOM = "{http://www.w3.org/2005/Atom}"
_METADATA_TAGS = {"link", "meta", "category", "author", "contributor"}
_RECORD_TAGS = {"entry", "item", "record", "row", "result"}


def parse_xml(file: File) -> Element:
    """Parse the file as UTF-8, whatever its declaration says. Nothing outside the file is ever fetched."""

    defaults = 0

    def refuse_entity(name: str, *_: object) -> None:
        raise FileError(f'{file.name} declares the entity "{name}". Entities are not expanded, for safety.')

    def count_default(element: str, _name: str, _kind: str, default: str | None, _required: int) -> None:
        nonlocal defaults
        defaults += len(default.encode()) * content.count(f"<{element}".encode()) if default else 0
        check_expansion(file.name, len(content), defaults, "default attributes")

    def stop(*_: object) -> None:
        raise StopIteration

    content = read_bytes(file.blob).lstrip(b"\xef\xbb\xbf \t\r\n")
    prolog = expat.ParserCreate("utf-8")
    prolog.AttlistDeclHandler = count_default
    prolog.EntityDeclHandler, prolog.StartElementHandler = refuse_entity, stop
    with decoding(file.name, "well-formed XML"):
        with suppress(StopIteration):
            prolog.Parse(content, True)
        builder = ElementTree.TreeBuilder()
        # An element around the root lets us see the tree as it grows, with no Python for each element.
        wrapper = builder.start("", {})
        parser = ElementTree.XMLParser(target=builder, encoding="utf-8")
        for start in range(0, len(content), _CHUNK_BYTES):
            parser.feed(content[start : start + _CHUNK_BYTES])
            _check_depth(file, wrapper, lambda level: level[-1][-1:])
        parser.close()
    _check_depth(file, wrapper, lambda level: [child for parent in level if len(parent) for child in parent])
    return wrapper[0]


def _check_depth(file: File, top: Element, below: Callable[[list[Element]], list[Element]]) -> None:
    """`below` returns the elements of the next level that are to be checked."""
    level = [top]
    for _ in range(2 * MAX_DEPTH + 1):
        if not (level := below(level)):
            return
    raise nesting_error(file.name)


def _declared_encoding(file: File) -> str | None:
    """Files are often saved again in another encoding, so the declaration counts only where the bytes are not UTF-8."""
    content = read_bytes(file.blob)
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""", content)
    return (
        declared[1].decode()
        if declared and not declared[1].lower().startswith(b"utf") and not is_utf8(content)
        else None
    )


def _row_path(root: Element) -> list[str]:
    """The path to the row element: the first one that repeats or, failing that, one that has values of its own."""
    path, element = [root.tag], root
    while len(element):
        if element.tag == f"{_ATOM}feed":
            return [*path, f"{_ATOM}entry"]
        if path == ["rss", "channel"]:
            return [*path, "item"]
        counts = Counter(child.tag for child in element)
        complex_tags = {child.tag for child in element if len(child) or child.attrib}
        repeated = [tag for tag, count in counts.items() if count > 1 and (tag in complex_tags or len(counts) == 1)]
        if any(local(tag).lower() in _METADATA_TAGS for tag in repeated):
            # Links and the like stand beside the records, even where there is only one record.
            records = [child.tag for child in element if len(child) and local(child.tag).lower() not in _METADATA_TAGS]
            others = [tag for tag in repeated if local(tag).lower() not in _METADATA_TAGS]
            named = [tag for tag in records if local(tag).lower() in _RECORD_TAGS or _singular(element.tag, tag)]
            repeated = others or named or repeated
        repeated.sort(key=counts.__getitem__, reverse=True)
        has_values = len(complex_tags) < len(counts) or all(len(child) == 0 for child in element)
        is_lone_record = element is not root and has_values and path[-1] == _singular(path[-2], path[-1])
        if repeated and not is_lone_record:
            return [*path, repeated[0]]
        largest = max(element, key=lambda child: sum(1 for _ in child.iter()))
        holds_rows = any(
            count > 1
            for inner in largest.iter()
            for count in Counter(c.tag for c in inner if len(c) or c.attrib).values()
        )
        if is_lone_record or (has_values and not holds_rows and (len(counts) > 1 or largest.tag not in complex_tags)):
            break
        path, element = [*path, largest.tag], largest
    return path


def _singular(parent: str, child: str) -> str | None:
    """`child`, if `parent` reads as its plural: <orders> with one <order> has one row, whatever that holds."""
    stem = local(child).lower().removesuffix("y")
    return (
        child if local(parent).lower().startswith(stem) or local(parent).lower() in ("root", "rows", "data") else None
    )


def _rows_at(root: Element, path: list[str]) -> tuple[list[Element], list[str]]:
    """The rows, and the names of what lies beside them."""
    level, siblings = [root], []
    for tag in path[1:]:
        siblings += [local(child.tag) for parent in level for child in parent if child.tag != tag]
        level = [child for parent in level for child in parent if child.tag == tag]
    return level, list(dict.fromkeys(siblings))


def _rows_named(element: Element, name: str) -> list[Element]:
    return [element] if local(element.tag) == name else [row for child in element for row in _rows_named(child, name)]


def _texts_by_name(rows: list[Element]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for element in (element for row in rows for element in row.iter()):
        texts[element.tag].append(text_of(element) or "")
        for name, value in element.attrib.items():
            texts[name].append(value)
    return texts


def read_xml(engine: Engine, file: File, options: ReadOptions, xsd: File | None = None) -> Cells:
    check_document_size(file.name, file.blob.size)
    file, encoding, notices = as_utf8(engine.runtime, file, options.encoding or _declared_encoding(file))
    root = parse_xml(file)
    # Asking for `attrib` would give every element a dict of its own.
    names = list(dict.fromkeys(local(element.tag) for element in root.iter() if len(element) or element.keys()))
    if options.row_element:
        rows = _rows_named(root, options.row_element.rpartition(":")[2])
        if not rows:
            raise SettingsError(
                f'{file.name} has no element "{options.row_element}".{did_you_mean(options.row_element, names)}'
            )
    else:
        rows, siblings = _rows_at(root, path := _row_path(root))
        if not rows:
            raise FileError(f"{file.name} is a feed with no <{local(path[-1])}>, so it has no rows.")
        text = f"Read a row from each of {format_count(len(rows), f'<{local(rows[0].tag)}> element')}"
        others = [name for name in names if name != local(rows[0].tag)][:5] if siblings else []
        choices = tuple(Choice(f"Read <{name}>", ("row_element",), name) for name in others)
        notices.append(
            Notice(f"{text}, and left out {format_names(siblings)}.", "warning", choices)
            if siblings
            else Notice(f"{text}.")
        )

    shape = shape_from(xsd, rows[0].tag, _texts_by_name(rows)) if xsd else Shape()
    shape.learn(rows, file.name)
    if shape.is_leaf and not shape.has_text:
        raise FileError(f"{file.name} holds no values.")
    cells = cells_of(engine, table_of(file.name, in_batches(shape.records(rows)), options.flatten))
    if xsd:
        declared = flat_fields(((key, dtype) for key, dtype in shape.declared().items() if dtype), options.flatten)
        cells.declared = {
            name: dtype
            for name, dtype in declared
            if name in cells.schema and (dtypes.is_nested(dtype) or name in cells.samples)
        }
    cells.format_hints, cells.row_word = (
        format_hints_of(value for sample in cells.samples.values() for value in sample[:20]),
        "record",
    )
    cells.found += notices
    cells.detected = {"encoding": encoding, "row_element": local(rows[0].tag)}
    cells.suggestions = {"row_element": names[:50]}
    return cells
