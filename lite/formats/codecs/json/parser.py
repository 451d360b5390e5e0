"""JSON text to Python values, with no digit and no key lost."""

import decimal
import json
import math
import re
from collections import Counter
from typing import Any

import msgspec

from lite.formats.values import MAX_DEPTH, nesting_error

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}\n'))
_AS_SHAPES = bytes.maketrans(b"0123456789.E", b"00000000000e")


def check_depth(name: str, text: bytes) -> None:
    """Check the nesting depth before parsing, because a stack overflow in the parser kills Python in the browser."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in text else text
    marks = unescaped.translate(bytes.maketrans(b"{}", b"[]"), _NOT_STRUCTURE).replace(b'""', b"")
    brackets = re.sub(rb'"[^"\n]*"?', b"", marks).replace(b"\n", b"")
    for _ in range(MAX_DEPTH + 2):
        brackets = brackets.replace(b"[]", b"")
    # What is left was either too deep or never closed, as a few lines that were cut short may be.
    if b"[]" in brackets or b"[" * 900 in brackets:
        raise nesting_error(name)


def _number(text: str) -> float | decimal.Decimal:
    number = float(text)
    if len(text) <= 15 and "e" not in text.lower():
        return number
    try:
        exact = decimal.Decimal(text)
    except decimal.InvalidOperation:
        raise ValueError(f"the number {text[:40]} is out of any range") from None
    digits = max(len(bytes(exact.as_tuple().digits).rstrip(b"\0")) - 1, 0)
    is_same = math.isfinite(number) and exact in (
        decimal.Decimal(repr(number)),
        decimal.Decimal(f"{number:.{digits}e}"),
    )
    return number if is_same else exact


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{repeated}" appears twice in one object')
    return record


_FAST_DECODER, _EXACT_DECODER = msgspec.json.Decoder(), msgspec.json.Decoder(float_hook=_number)
_STDLIB_DECODER = json.JSONDecoder(parse_float=_number, object_pairs_hook=_object)


def parse_fast(text: bytes, as_lines: bool) -> list[Any] | None:
    """Parse with msgspec. Returns None if the text needs the slower `parse_exact`."""
    shapes = text.translate(_AS_SHAPES)
    has_long_numbers = any(shape in shapes for shape in (b"0" * 17, b"e000", b"e-000", b"e+000"))
    decoder = _EXACT_DECODER if has_long_numbers else _FAST_DECODER
    try:
        values = decoder.decode_lines(text) if as_lines else [decoder.decode(text)]
    except ValueError:
        return None
    # A duplicate key would have replaced the earlier one, leaving the result with fewer colons than the text.
    return values if msgspec.json.encode(values).count(b":") == text.count(b":") else None


def parse_exact(text: str) -> list[Any]:
    """Parse with the standard library, which also accepts NaN, Infinity and concatenated documents.

    Raises ValueError.
    """
    values, position = [], 0
    next_value = re.compile(r"[^\s\x1e]")
    while start := next_value.search(text, position):
        value, position = _STDLIB_DECODER.raw_decode(text, start.start())
        values.append(value)
    return values


def cause_of(error: ValueError, text: str) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
        return "the JSON ends too soon, so it may be cut short"
    return f"it is not valid JSON ({error.msg.removesuffix(' at').lower()} at character {error.colno})"


def repaired(text: str) -> list[Any]:
    import json_repair

    return parse_exact(json_repair.repair_json(text, skip_json_loads=True, ensure_ascii=False))
