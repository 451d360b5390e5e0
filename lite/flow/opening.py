"""Opens a flow file, in our format or Flowfile's."""

import json
import re
from typing import Any, NamedTuple

from lite.errors import FlowError, LimitError
from lite.flow.document import FlowDocument
from lite.flow.migration import parse_document
from lite.formats.codecs.yaml import parse_yaml
from lite.formats.files.file_tree import FileTree
from lite.notices import Notice
from lite.runtime.contracts import Blob, read_bytes

_MAX_BYTES = 50 << 20
# PyYAML, which Flowfile saves with, writes the text 1e3 without quotes, and a float's exponent with a point and a sign.
# Only this pattern is read as a number. A numeric setting accepts the other forms as text.
_YAML_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,400})(?:\.[0-9]+(?:[eE][-+][0-9]+)?)?")


class Opened(NamedTuple):
    document: FlowDocument
    # What could not be imported from Flowfile, or may behave differently.
    report: list[Notice]


def _refuse_lone_surrogates(content: Any) -> None:
    """JSON can contain half of a surrogate pair, which no encoding can store."""
    try:
        json.dumps(content, ensure_ascii=False, skipkeys=True, default=str).encode()
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 30, 0) : error.end + 30].encode(errors="backslashreplace").decode()
        raise FlowError(f"The flow holds half of a character (a lone surrogate), in: {around}") from None
    except (ValueError, RecursionError):
        raise FlowError("The flow is nested too deeply.") from None


def open_content(content: Any, tree: FileTree) -> Opened:
    _refuse_lone_surrogates(content)
    if isinstance(content, dict) and "flowfile_version" in content and "format" not in content:
        from lite.flow.flowfile import import_flow  # Few flows need it, and it would slow every start.

        return Opened(*import_flow(content, tree))
    return Opened(parse_document(content), [])


def read_flow(name: str, blob: Blob, tree: FileTree) -> Opened:
    if blob.size > _MAX_BYTES:
        raise LimitError(f"{name} is larger than {_MAX_BYTES >> 20} MB, which is the limit for a flow.")
    data = read_bytes(blob)
    if data.startswith(b"\x80"):
        raise FlowError(f"{name} is in Flowfile's old binary format, which is not safe to open. Save it there as YAML.")
    try:
        content = (
            next(iter(parse_yaml(name, data, _YAML_NUMBER)), None)
            if name.lower().endswith((".yaml", ".yml"))
            else json.loads(data)
        )
    except (ValueError, RecursionError) as error:
        raise FlowError(f"{name} is not a flow file: {error}.") from None
    return open_content(content, tree)
