"""Translates a regular expression from Rust's syntax, which Polars uses, to that of RE2, which DuckDB uses."""

import operator
import re
from collections.abc import Callable, Iterator
from functools import reduce

from lite.errors import UnsupportedError

ASCII_BOUNDARY = r"(?-u:\b)"
BOUNDARIES = (r"\b", r"\B")

# RE2's own classes cover only ASCII.
_CLASSES = {"w": r"\p{L}\p{M}\p{Nd}\p{Pc}", "d": r"\p{Nd}", "s": r"\t-\r\x{85}\p{Z}"}
# A negated class cannot be nested in brackets, so each complement is listed. RE2 has no class for the newest emoji.
_COMPLEMENTS = {
    "W": r"\p{Nl}\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\p{S}\p{Z}\p{C}\x{1F000}-\x{1FAFF}",
    "D": r"\P{Nd}",
    "S": r"\x00-\x08\x0E-\x1F!-\x{84}\x{86}-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}"
    r"\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{10FFFF}",
}
_ESCAPE = r"\\(?:b\{(?:start|end)[-a-z]*\}|[pPxuU]\{[^}]*\}|[pP].|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
_TOKEN = re.compile(rf"{_ESCAPE}|{re.escape(ASCII_BOUNDARY)}|\(\?(?:P?<\w+>|[-a-zA-Z]*[:)])|.", re.DOTALL)
_CLASS_TOKEN = re.compile(rf"{_ESCAPE}|\[:\^?[a-z]+:\]|\[\^?|&&|--|~~|.", re.DOTALL)
_WORD_EDGES = {r"\<": "start", r"\b{start}": "start", r"\>": "end", r"\b{end}": "end"}
_WORD_CHARACTER = r"(?:\w|\\[wd]|\[(?:a-z|A-Z|0-9|\w)+\])"
_WORDS = r"\((?:\?:)?\w+(?:\|\w+)*\)"
_STARTS_WORD = re.compile(rf"(?:{_WORD_CHARACTER}|{_WORDS})(?![*?]|\{{[0,])")
_ENDS_WORD = re.compile(rf"(?<!\\)(?:{_WORD_CHARACTER}|{_WORDS})(?:\+|\{{[1-9][0-9,]*\}})?$")

# A set of characters is an integer with one bit for each code point.
_ALL_CHARACTERS = (1 << 0x110000) - 1
_SET_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "&&": operator.and_,
    "~~": operator.xor,
    "--": lambda left, right: left & ~right,
}


def tokens(pattern: str) -> list[str]:
    """Splits a pattern so that each escape, class in brackets and group opening is one token.

    Under the flag x, white space and comments are left out.
    """
    found: list[str] = []
    position, is_verbose = 0, False
    while match := _TOKEN.match(pattern, position):
        token = _brackets_at(pattern, position) if match[0] == "[" else match[0]
        position += len(token)
        if not found and re.fullmatch(r"\(\?[a-zA-Z]*x[a-zA-Z]*\)", token):
            is_verbose, token = True, token.replace("x", "").replace("(?)", "")
        elif is_verbose and token[0] == "[":
            token = "".join(part for part in _CLASS_TOKEN.findall(token) if not part.isspace())
        elif is_verbose and (token.isspace() or token == "#"):
            position += len(pattern[position:].partition("\n")[0]) * (token == "#")
            continue
        found.append(token)
    return found


def _class_tokens(brackets: str) -> Iterator[str]:
    """A bracket or a hyphen just after an opening bracket stands for itself, so it is given as an escape."""
    position, is_first = 0, False
    while match := _CLASS_TOKEN.match(brackets, position):
        is_literal = is_first and match[0][0] in "]-"
        yield f"\\{match[0][0]}" if is_literal else match[0]
        position, is_first = position + (1 if is_literal else len(match[0])), match[0] in ("[", "[^")


def _brackets_at(pattern: str, start: int) -> str:
    """The class that opens there. Rust refuses one whose nested bracket is not closed, but RE2 and users allow `[[]`."""
    depth, previous = 0, ""
    for match in _CLASS_TOKEN.finditer(pattern, start):
        depth += match[0] in ("[", "[^")
        depth -= match[0] == "]" and previous not in ("[", "[^")
        if not depth:
            return pattern[start : match.end()]
        previous = match[0]
    first_end = re.compile(r"\[\^?\]?(?:\\.|[^\]])*\]", re.DOTALL).match(pattern, start)
    return first_end[0] if first_end else "["


def _code_point(token: str, pattern: str) -> int:
    if digits := re.fullmatch(r"\\[xuU]\{?([0-9a-fA-F]+)\}?", token):
        return int(digits[1], 16)
    if len(token) == 1 or (token[0] == "\\" and not token[1].isalnum()):
        return ord(token[-1])
    if token in (r"\t", r"\n", r"\r"):
        return ord({"t": "\t", "n": "\n", "r": "\r"}[token[1]])
    raise UnsupportedError(
        f"Nested character classes and the operators &&, -- and ~~ take only characters and ranges, not {token}: {pattern}."
    )


def _characters(parts: list[str], pattern: str) -> int:
    """Works out the class at the start of `parts`, and removes its tokens."""
    is_negated = parts.pop(0) == "[^"
    operands, operators = [0], []
    while parts and parts[0] != "]":
        if parts[0] in ("[", "[^"):
            operands[-1] |= _characters(parts, pattern)
        elif parts[0] in _SET_OPERATORS:
            operators.append(_SET_OPERATORS[parts.pop(0)])
            operands.append(0)
        else:
            low = high = _code_point(parts.pop(0), pattern)
            if parts[:1] == ["-"] and parts[1:2] not in ([], ["]"]):
                high = _code_point(parts[1], pattern)
                del parts[:2]
            if not low <= high <= 0x10FFFF:
                raise UnsupportedError(f"A range of characters is not valid: {pattern}.")
            operands[-1] |= (2 << high) - (1 << low)
    del parts[:1]
    chosen = reduce(lambda left, right: operators.pop(0)(left, right), operands)
    return chosen ^ _ALL_CHARACTERS if is_negated else chosen


def _as_ranges(characters: int) -> str:
    runs = re.finditer("1+", f"{characters:b}"[::-1])
    listed = "".join(rf"\x{{{run.start():X}}}-\x{{{run.end() - 1:X}}}" for run in runs)
    return f"[{listed}]" if listed else r"[^\x00-\x{10FFFF}]"


def _escape(token: str) -> str:
    digits = re.fullmatch(r"\\[uU]\{?([0-9a-fA-F]+)\}?", token)
    return rf"\x{{{digits[1]}}}" if digits else token


def _brackets(token: str, pattern: str) -> str:
    parts = list(_class_tokens(token))
    is_nested = parts.count("]") > 1
    if not is_nested and not any(part in _SET_OPERATORS for part in parts):
        return re.sub(_ESCAPE, lambda each: (_CLASSES | _COMPLEMENTS).get(each[0][1:], _escape(each[0])), token)
    if re.search(r"\(\?[a-zA-Z]*i", pattern):
        raise UnsupportedError(f"Nested character classes and &&, -- and ~~ cannot ignore letter case: {pattern}.")
    return _as_ranges(_characters(parts, pattern))


def with_plain_boundaries(pattern: str) -> list[str]:
    r"""The tokens, with \b for each start or end of a word. They match alike where a word character must be on that side."""
    parts = tokens(pattern)
    for at, part in enumerate(parts):
        if part.startswith(r"\b{") or part in _WORD_EDGES:
            before, after, edge = "".join(parts[:at]), "".join(parts[at + 1 :]), _WORD_EDGES.get(part)
            if not (_STARTS_WORD.match(after) if edge == "start" else edge and _ENDS_WORD.search(before)):
                raise UnsupportedError(rf"{part} is supported only next to a letter or a digit. Use \b: {pattern}.")
            parts[at] = r"\b"
    return parts


def to_re2(pattern: str) -> str:
    def translate(token: str) -> str:
        if token == ASCII_BOUNDARY:
            return r"\b"
        if token.startswith("(?<"):
            return f"(?P{token[2:]}"
        if len(token) > 1 and token[0] == "[":
            return _brackets(token, pattern)
        if len(token) == 2 and token[0] == "\\" and token[1].lower() in _CLASSES:
            return f"[{'^' * token[1].isupper()}{_CLASSES[token[1].lower()]}]"
        return _escape(token)

    return "".join(map(translate, with_plain_boundaries(pattern)))


def may_match_nothing(pattern: str) -> bool:
    """False only if every match is sure to have a character."""
    outline = "".join(
        "x" if token[0] == "[" or (token[0] == "\\" and token[1:2] not in "bBAz<>") else token
        for token in tokens(pattern)
        if token
    )
    return bool(re.search(r"[*?^$\\]|\{[0,]|(^|[(|])($|[)|])", outline))


def group_names(pattern: str) -> list[str]:
    """The name of each capturing group, which is empty if it has none."""
    opened = (re.fullmatch(r"\((?:\?P?<(\w+)>)?", token) for token in tokens(pattern))
    return [group[1] or "" for group in opened if group]
