"""String functions. Positions count characters from 0, as in Polars."""

from functools import partial

from lite import dtypes
from lite.dtypes import Boolean, Int64, List, String, UInt32
from lite.errors import SettingsError
from lite.sql.functions.rules import Rule, from_templates, typed_argument
from lite.sql.functions.sha512 import sha512
from lite.sql.printing import polars_text
from lite.sql.terms import Result, Term
from lite.sql.text import failure, let, string, strings
from lite.sql.types import each_item
from lite.sql.value_formats import SPACES

# The white space that DuckDB's own trim leaves.
_BREAKS = "\t\n\x0b\x0c\r\x85\u2028\u2029"
_ONE_TEXT, _TWO_TEXTS, _TEXT_AND_COUNT = (String,), (String, String), (String, Int64)
# These letters become several in upper case, but DuckDB always maps one character to one.
_LONGER_UPPER = "".join(
    letter
    for letter in map(chr, [*range(0x600), *range(0x1E00, 0x2000), *range(0xFB00, 0xFB18)])
    if len(letter.upper()) > 1
)


def _strip(function: str, term: Term, characters: Term) -> Result:
    text = typed_argument(term, String, "strip")
    white = string(SPACES + _BREAKS)
    if characters.dtype != dtypes.Null:
        return f"{function}({text}, coalesce({typed_argument(characters, String, 'strip')}, {white}))", String
    # Given characters, DuckDB builds a set of them for each row, which takes ten times as long.
    has_break = f"regexp_matches({text}, {string(f'[{_BREAKS}]')})"
    return f"CASE WHEN {has_break} THEN {function}({text}, {white}) ELSE {function}({text}) END", String


def is_ascii(sql: str) -> str:
    return f"strlen({sql}) = length({sql})"


def _upper(sql: str) -> str:
    def longer(letter: str) -> str:
        return f"coalesce({strings(map(str.upper, _LONGER_UPPER))}[instr('{_LONGER_UPPER}', {letter})], {letter})"

    letters = join_strings(each_item(f"string_split({sql}, '')", longer), "''")
    has_rare = f"regexp_matches({sql}, '[{_LONGER_UPPER.replace('ß', '')}]')"
    return f"upper(CASE WHEN {has_rare} THEN {letters} ELSE replace({sql}, 'ß', 'SS') END)"


def _uppercase(term: Term) -> Result:
    text = typed_argument(term, String, "uppercase")
    return f"CASE WHEN {is_ascii(text)} THEN upper({text}) ELSE {_upper(text)} END", String


def _lower(sql: str) -> str:
    final_sigma = rf"regexp_replace(replace({sql}, 'İ', 'i̇'), '(\p{{L}})Σ(\P{{L}}|$)', '\1ς\2', 'g')"
    return f"lower(CASE WHEN {is_ascii(sql)} THEN {sql} ELSE {final_sigma} END)"


def _titlecase(term: Term) -> Result:
    def capital(letter: str) -> str:
        # Four letters are pairs, of which only the first half becomes a capital.
        return let(_upper(letter), lambda upper: f"translate(left({upper}, 1), 'ǄǇǊǱ', 'ǅǈǋǲ') || lower({upper}[2:])")

    words = rf"regexp_extract_all({_lower(typed_argument(term, String, 'titlecase'))}, '[\p{{L}}\p{{M}}]+|[^\p{{L}}]+')"
    capitals = each_item(words, lambda word: f"{capital(f'left({word}, 1)')} || {word}[2:]")
    return join_strings(capitals, "''"), String


def join_strings(items: str, separator: str) -> str:
    """Joins a list of strings. Nulls are skipped, and an empty list gives an empty string."""
    return f"CASE WHEN {items} IS NOT NULL THEN coalesce(array_to_string({items}, {separator}), '') END"


def _slice(term: Term, offset: Term, length: Term) -> Result:
    text, start = typed_argument(term, String, "slice"), typed_argument(offset, Int64, "slice")
    start = f"(CASE WHEN {start} < 0 THEN {start} + length({text}) ELSE {start} END)"
    count = f"coalesce({typed_argument(length, Int64, 'slice')}, 1 << 30)"
    return f"substr({text}, greatest({start}, 0) + 1 + 0 * {start}, greatest({count} + least({start}, 0), 0))", String


def _pad(function: str, term: Term, length: Term, fill: Term) -> Result:
    text, width = typed_argument(term, String, "pad"), typed_argument(length, Int64, "pad")
    padded = f"{function}({text}, CAST({width} AS INTEGER), {typed_argument(fill, String, 'pad')})"
    return f"CASE WHEN length({text}) >= {width} THEN {text} ELSE {padded} END", String


def _concat(*terms: Term, separator: str, ignore_nulls: bool) -> Result:
    texts = [polars_text(term.sql, term.dtype) for term in terms]
    if ignore_nulls:
        return f"concat_ws({string(separator)}, {', '.join(texts)})", String
    return f"({(f' || {string(separator)} || ' if separator else ' || ').join(texts)})", String


def _split(term: Term, by: Term) -> Result:
    text, separator = typed_argument(term, String, "split"), typed_argument(by, String, "split")
    pieces = f"string_split({text}, {separator})"
    characters = f"regexp_extract_all({text}, '(?s).')"
    return f"CASE WHEN {separator} <> '' THEN {pieces} WHEN {separator} = '' THEN {characters} END", List(String)


def _bytes(term: Term) -> str:
    return term.sql if term.dtype == dtypes.Binary else f"encode({typed_argument(term, String, 'encode')})"


def _encode(term: Term, encoding: str) -> Result:
    return {"hex": f"lower(hex({_bytes(term)}))", "base64": f"base64({_bytes(term)})"}[
        _check_encoding(encoding)
    ], String


def _decode(term: Term, encoding: str, strict: bool) -> Result:
    text = typed_argument(term, String, "decode")
    digit = "[A-Za-z0-9+/]"
    function, pattern = {
        "hex": ("unhex", "([0-9a-fA-F]{2})*"),
        "base64": ("from_base64", f"({digit}{{4}})*({digit}{{2}}==|{digit}{{3}}=)?"),
    }[_check_encoding(encoding)]
    error = f"WHEN {text} IS NOT NULL THEN {failure('The text ', text, f' is not {encoding}.')}" * strict
    return f"CASE WHEN regexp_full_match({text}, '{pattern}') THEN {function}({text}) {error} END", dtypes.Binary


def _check_encoding(encoding: str) -> str:
    if encoding not in ("hex", "base64"):
        raise SettingsError(f'"{encoding}" is not an encoding. Use hex or base64.')
    return encoding


RULES: dict[str, Rule] = {
    "str.strip_chars": partial(_strip, "trim"),
    "str.strip_chars_start": partial(_strip, "ltrim"),
    "str.strip_chars_end": partial(_strip, "rtrim"),
    "str.to_uppercase": _uppercase,
    "str.to_lowercase": lambda term: (_lower(typed_argument(term, String, "lowercase")), String),
    "str.to_titlecase": _titlecase,
    "str.slice": _slice,
    "str.pad_start": partial(_pad, "lpad"),
    "str.pad_end": partial(_pad, "rpad"),
    "str.split": _split,
    "str.encode": _encode,
    "str.decode": _decode,
    "concat_str": _concat,
    "sha512": lambda term: (sha512(_bytes(term)), String),
    **from_templates(
        {
            "str.len_chars": ("length({0})", _ONE_TEXT, UInt32),
            "str.len_bytes": ("strlen({0})", _ONE_TEXT, UInt32),
            "str.position": ("nullif(instr({0}, {1}), 0) - 1", _TWO_TEXTS, Int64),
            # A Windows line ending counts as one character.
            "str.reverse": ("reverse(replace({0}, chr(13) || chr(10), chr(10) || chr(13)))", _ONE_TEXT, String),
            "str.starts_with": ("starts_with({0}, {1})", _TWO_TEXTS, Boolean),
            "str.ends_with": ("ends_with({0}, {1})", _TWO_TEXTS, Boolean),
            "str.head": ("left({0}, {1})", _TEXT_AND_COUNT, String),
            "str.tail": ("right({0}, {1})", _TEXT_AND_COUNT, String),
            "str.repeat": ("repeat({0}, {1})", _TEXT_AND_COUNT, String),
            "str.strip_prefix": (
                "substr({0}, length({1}) * CAST(starts_with({0}, {1}) AS INTEGER) + 1)",
                _TWO_TEXTS,
                String,
            ),
            "str.strip_suffix": (
                "left({0}, length({0}) - length({1}) * CAST(ends_with({0}, {1}) AS INTEGER))",
                _TWO_TEXTS,
                String,
            ),
            "str.zfill": (
                "CASE WHEN length({0}) >= {1} THEN {0} WHEN left({0}, 1) IN ('-', '+')"
                " THEN left({0}, 1) || repeat('0', {1} - length({0})) || {0}[2:]"
                " ELSE repeat('0', {1} - length({0})) || {0} END",
                _TEXT_AND_COUNT,
                String,
            ),
            **{name: (f"{name}({{0}})", _ONE_TEXT, String) for name in ("md5", "sha1", "sha256")},
        }
    ),
}
