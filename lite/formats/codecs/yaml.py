"""YAML. Values are resolved here, since YAML 1.1 would make NO false, 0042 octal and 1:30 ninety."""

import re
from math import inf, nan
from typing import Any

from lite.engine.core import Engine
from lite.errors import FileError, LimitError
from lite.formats.cells import Cells
from lite.formats.codecs.json import parser
from lite.formats.codecs.records import RecordFinder, check_document_size
from lite.formats.common import File, decoding
from lite.formats.files.encoding import as_utf8
from lite.formats.files.expansion import check_expansion
from lite.formats.options import ReadOptions
from lite.formats.values import MAX_DEPTH, nesting_error
from lite.runtime.contracts import read_bytes

# An alias repeats a value, so a few lines can stand for billions.
_MAX_REPEATED_VALUES = 2_000_000
_KEYWORDS = {"": None, "~": None, "null": None, "true": True, "false": False, ".inf": inf, "-.inf": -inf, ".nan": nan}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,400})(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|e[-+]?[0-9]+)?")


def _scalar(event: Any, number: re.Pattern[str]) -> Any:
    text = event.value
    if event.style or (event.tag or "").endswith("str"):
        return text
    if text.lower() in _KEYWORDS:
        return _KEYWORDS[text.lower()]
    return parser.parse_exact(text)[0] if number.fullmatch(text) else text


class _Composer:
    """Builds values from the parser's events. No tag constructs anything."""

    def __init__(self, name: str, size: int, loader: Any, number: re.Pattern[str]) -> None:
        self._number = number
        self._name = name
        self._size = size
        self._loader = loader
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        # The values and the bytes of text so far, and those of them that aliases stand for.
        self._count = self._bytes = self._repeated = self._repeated_bytes = 0

    def documents(self) -> list[Any]:
        documents = []
        while self._loader.check_event():
            if _kind(self._loader.get_event()) == "DocumentStart":
                documents.append(self._value(0))
        return [document for document in documents if document is not None]

    def _value(self, depth: int, is_key: bool = False) -> Any:
        if depth > MAX_DEPTH + 2:
            raise nesting_error(self._name)
        event, count_before, bytes_before = self._loader.get_event(), self._count, self._bytes
        self._count += 1
        match _kind(event):
            case "Alias":
                return self._alias(event)
            case "Scalar":
                self._bytes += len(event.value) if event.value.isascii() else len(event.value.encode(errors="replace"))
                value = event.value if is_key else _scalar(event, self._number)
            case "SequenceStart":
                value = []
                while not self._ends():
                    value.append(self._value(depth + 1))
            case _:
                value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - count_before, self._bytes - bytes_before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise FileError(
                f"{self._name}, line {event.start_mark.line + 1}: *{event.anchor} refers to nothing before it."
            )
        value, count, size = self._anchors[event.anchor]
        self._count, self._repeated = self._count + count, self._repeated + count
        self._bytes, self._repeated_bytes = self._bytes + size, self._repeated_bytes + size
        check_expansion(self._name, self._size, self._repeated_bytes, "aliases")
        if self._repeated > _MAX_REPEATED_VALUES:
            raise LimitError(
                f"The aliases of {self._name} repeat more than {_MAX_REPEATED_VALUES:,} values, which is the limit."
            )
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        while not self._ends():
            line = self._loader.peek_event().start_mark.line + 1
            key, value = str(self._value(depth + 1, is_key=True)), self._value(depth + 1)
            if key == "<<":
                for parent in value if isinstance(value, list) else [value]:
                    inherited = parent | inherited
            elif key in own:
                raise FileError(f'{self._name}, line {line}: the key "{key}" appears twice in one mapping.')
            else:
                own[key] = value
        return inherited | own

    def _ends(self) -> bool:
        return _kind(self._loader.peek_event()).endswith("End") and bool(self._loader.get_event())


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")


def parse_yaml(name: str, data: bytes, number: re.Pattern[str] = _NUMBER) -> list[Any]:
    import yaml

    with decoding(name, "valid YAML"):
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        return _Composer(name, len(data), loader(data.decode("utf-8-sig")), number).documents()


def read_yaml(engine: Engine, file: File, options: ReadOptions) -> Cells:
    check_document_size(file.name, file.blob.size)
    file, encoding, notices = as_utf8(engine.runtime, file, options.encoding)
    documents = parse_yaml(file.name, read_bytes(file.blob))
    if not any(isinstance(document, dict | list) for document in documents):
        raise FileError(f"{file.name} holds no list or mapping, so it is not a table.")
    cells = RecordFinder(file.name, options.record_path, options.record_shape).cells_in(
        engine, documents, options.flatten
    )
    cells.found += notices
    cells.detected["encoding"] = encoding
    return cells
