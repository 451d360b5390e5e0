"""Functions of text, as Polars code. Those that Polars lacks are functions of the script."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, String
from lite.flow.polars.code import NotInPolarsError, arguments, literal
from lite.flow.polars.text_values import read_text
from lite.flow.polars.values import Site, Value
from lite.formats.inference.typed_column import TextReading


def _search(name: str, site: Site, text: Value, pattern: Value, literal: bool) -> str:
    return f"{text}.str.{name}({arguments(f'{pattern:literal}', literal=literal or None)})"


def _replace(site: Site, text: Value, pattern: Value, new: Value, literal: bool, every: bool) -> str:
    if pattern.constant is None:
        if not (literal and every):
            raise NotInPolarsError("It replaces a regular expression that comes from a column, which Polars cannot.")
        return f"{text}.str.split({pattern}).list.join({new:argument})"
    given = arguments(f"{pattern:literal}", f"{new:literal}", literal=literal or None)
    replaced = f"{text}.str.{'replace_all' if every else 'replace'}({given})"
    # Polars would leave the text as it is.
    return replaced if new.known is not None else f"pl.when({new}.is_not_null()).then({replaced})"


def _strip(name: str, site: Site, text: Value, characters: Value) -> str:
    return f"{text}.str.{name}({'' if characters.dtype == dtypes.Null else f'{characters:literal}'})"


def _pad(name: str, site: Site, text: Value, length: Value, fill: Value) -> str:
    if not isinstance(fill.known, str) or len(fill.known) != 1:
        filler = f"repeat({fill}, {length}).str.head(({length} - {text}.str.len_chars().cast(pl.Int64)).clip(0))"
        return f"{filler} + {text}" if name == "pad_start" else f"{text} + {filler}"
    width = f"{length:argument}" if length.constant else f"{length}.clip(0)"
    return f"{text}.str.{name}({width}, {fill:literal})"


def _slice(site: Site, text: Value, offset: Value, length: Value) -> str:
    if length.dtype == dtypes.Null:
        return f"{text}.str.slice({offset:argument})"
    is_positive = length.constant and length.known >= 0
    return f"{text}.str.slice({offset:argument}, {f'{length:argument}' if is_positive else f'{length}.clip(0)'})"


def _concat(site: Site, *values: Value, separator: str, ignore_nulls: bool) -> str:
    texts = (f"{site.cast(each, String)}" for each in values)
    return f"pl.concat_str({arguments(*texts, separator=separator or None, ignore_nulls=ignore_nulls or None)})"


def _readable(site: Site, value: Value) -> str:
    """As the grid shows it."""
    if isinstance(value.dtype, dtypes.Datetime) and not value.dtype.time_zone:
        return f"{value}.dt.to_string('%Y-%m-%d %H:%M:%S%.9f').str.strip_chars_end('0').str.strip_suffix('.')"
    if isinstance(value.dtype, dtypes.Datetime) or value.dtype == dtypes.Binary:
        raise NotInPolarsError(f'It reads "{value.name}", which is {value.dtype}, as the text that the grid shows.')
    return f"{site.cast(value, String)}"


def readable(site: Site, value: Value) -> Value:
    return site.value(_readable(site, value), String, value, "text")


def _convert(site: Site, text: Value, variable: str, sql: str, dtype: DataType, reading: TextReading | None) -> str:
    return read_text(site.code, f"{text}", reading, text.name) if reading else f"{text}"


def _similarity(site: Site, left: Value, right: Value, method: str) -> str:
    return f"compare_texts({left}, {right}, {method}{', pl.Int64' * (site.dtype == dtypes.Int64)})"


_PLAIN = ("len_chars", "len_bytes", "reverse", "to_lowercase", "to_uppercase", "to_titlecase")
_WITH_TEXT = ("starts_with", "ends_with", "strip_prefix", "strip_suffix", "split", "extract_all")
RULES: dict[str, str | Callable[..., Any]] = {
    **{f"str.{name}": f"{{0}}.str.{name}()" for name in _PLAIN},
    **{f"str.{name}": f"{{0}}.str.{name}({{1:literal}})" for name in _WITH_TEXT},
    **{f"str.{name}": f"{{0}}.str.{name}({{1:argument}})" for name in ("head", "tail", "zfill")},
    **{f"str.{name}": partial(_search, name) for name in ("contains", "count_matches", "find")},
    **{f"str.{name}": partial(_strip, name) for name in ("strip_chars", "strip_chars_start", "strip_chars_end")},
    **{f"str.{name}": partial(_pad, name) for name in ("pad_start", "pad_end")},
    "str.extract": lambda site, text, pattern, group: (
        f"{text}.str.extract({pattern:literal}{f', {group}' * (group != 1)})"
    ),
    "str.split_pattern": "{0}.str.split({1:literal}, literal=False)",
    "str.replace": _replace,
    "str.slice": _slice,
    "str.position": "position_of({1}, {0})",
    "str.repeat": "repeat({0}, {1})",
    "str.normalize": "{0}.str.normalize({form})",
    "str.encode": lambda site, text, encoding: (
        f"{text}.{'bin' if text.dtype == dtypes.Binary else 'str'}.encode({literal(encoding)})"
    ),
    "str.decode": "{0}.str.decode({encoding}, strict={strict})",
    "str.similarity": _similarity,
    "concat_str": _concat,
    "readable": _readable,
    "convert": _convert,
    **{name: f"digest({{0}}, {name!r})" for name in ("md5", "sha1", "sha256", "sha512")},
    **{name: f"{name}({{0}})" for name in ("html_decode", "url_decode", "url_encode", "remove_accents")},
}
