"""The methods under `Expr.str`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from lite import dtypes
from lite.api.expressions import json_values
from lite.api.expressions.base import Namespace, SeriesLike, to_tree
from lite.dtypes import TimeUnit, TypeLike, as_dtype
from lite.errors import SettingsError, UnsupportedError
from lite.sql.regex import group_names
from lite.sql.zones import Ambiguous

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr

_Text: TypeAlias = "str | Expr | SeriesLike | None"


class ExprStringNamespace(Namespace):
    """Methods for text. Positions count characters, starting at 0."""

    _prefix = "str"

    def len_chars(self) -> Expr:
        """Counts the characters.

        >>> frame = lite.DataFrame({"s": ["café"]})
        >>> frame.select(lite.col("s").str.len_chars()).to_series().to_list()
        [4]
        """
        return self._call("len_chars")

    def len_bytes(self) -> Expr:
        """Counts the bytes of the text in UTF-8.

        >>> frame = lite.DataFrame({"s": ["café"]})
        >>> frame.select(lite.col("s").str.len_bytes()).to_series().to_list()
        [5]
        """
        return self._call("len_bytes")

    def reverse(self) -> Expr:
        """Reverses the order of the characters.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.reverse()).to_series().to_list()
        ['elppa', 'ananab', None]
        """
        return self._call("reverse")

    def to_lowercase(self) -> Expr:
        """Converts the text to lower case.

        >>> frame = lite.DataFrame({"s": ["New YORK"]})
        >>> frame.select(lite.col("s").str.to_lowercase()).to_series().to_list()
        ['new york']
        """
        return self._call("to_lowercase")

    def to_uppercase(self) -> Expr:
        """Converts the text to upper case.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.to_uppercase()).to_series().to_list()
        ['APPLE', 'BANANA', None]
        """
        return self._call("to_uppercase")

    def to_titlecase(self) -> Expr:
        """Capitalises the first letter of each word, and makes the rest lower case.

        >>> frame = lite.DataFrame({"s": ["new YORK"]})
        >>> frame.select(lite.col("s").str.to_titlecase()).to_series().to_list()
        ['New York']
        """
        return self._call("to_titlecase")

    def contains(self, pattern: _Text, *, literal: bool = False) -> Expr:
        """Tests whether the text has a match for a regular expression, or with `literal=True` for plain text.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.contains("(an)+")).to_series().to_list()
        [False, True, None]
        """
        return self._call("contains", pattern, literal=literal)

    def contains_any(self, patterns: Sequence[str], *, ascii_case_insensitive: bool = False) -> Expr:
        """Tests whether the text contains any of several plain strings.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.contains_any(["pp", "x"])).to_series().to_list()
        [True, False, None]
        """
        escaped = [re.sub(r"[!-/:-@[-^`{-~]", r"\\\g<0>", pattern) for pattern in patterns]
        if ascii_case_insensitive:
            escaped = [re.sub("[A-Za-z]", lambda match: f"[{match[0]}{match[0].swapcase()}]", each) for each in escaped]
        return self.contains("|".join(escaped) if escaped else r"[^\x00-\x{10FFFF}]")

    def starts_with(self, prefix: _Text) -> Expr:
        """Tests whether the text starts with a prefix.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.starts_with("ba")).to_series().to_list()
        [False, True, None]
        """
        return self._call("starts_with", prefix)

    def ends_with(self, suffix: _Text) -> Expr:
        """Tests whether the text ends with a suffix.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.ends_with("le")).to_series().to_list()
        [True, False, None]
        """
        return self._call("ends_with", suffix)

    def find(self, pattern: _Text, *, literal: bool = False) -> Expr:
        """Returns the position of the first match of a regular expression, or null if there is none.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.find("n")).to_series().to_list()
        [None, 2, None]
        """
        return self._call("find", pattern, literal=literal)

    def count_matches(self, pattern: _Text, *, literal: bool = False) -> Expr:
        """Counts the matches of a regular expression.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.count_matches("a")).to_series().to_list()
        [1, 3, None]
        """
        return self._call("count_matches", pattern, literal=literal)

    def extract(self, pattern: _Text, group_index: int = 1) -> Expr:
        """Returns a capture group of the first match, or null if there is no match. Group 0 is the entire match.

        >>> frame = lite.DataFrame({"s": ["order 42", "none"]})
        >>> frame.select(lite.col("s").str.extract("order ([0-9]+)")).to_series().to_list()
        ['42', None]
        """
        return self._call("extract", pattern, group=group_index)

    def extract_all(self, pattern: _Text) -> Expr:
        """Returns a list of all matches of a regular expression.

        >>> frame = lite.DataFrame({"s": ["3 by 40"]})
        >>> frame.select(lite.col("s").str.extract_all("[0-9]+")).to_series().to_list()
        [['3', '40']]
        """
        return self._call("extract_all", pattern)

    def extract_groups(self, pattern: str) -> Expr:
        """Returns a struct with each capture group of the first match. A group with no name is named by its number.

        >>> frame = lite.DataFrame({"s": ["3 by 40"]})
        >>> frame.select(lite.col("s").str.extract_groups("(?<width>[0-9]+) by ([0-9]+)")).to_series().to_list()
        [{'width': '3', '2': '40'}]
        """
        fields = [
            self.extract(pattern, number).alias(name or str(number))
            for number, name in enumerate(group_names(pattern), 1)
        ]
        if not fields:
            raise SettingsError("The pattern of extract_groups needs at least one group in parentheses.")
        groups = fields[0]._call("struct", *fields[1:])._call("nullif_null", self._expr)
        return self._expr._call("named_after_first", groups)

    def json_decode(self, dtype: TypeLike) -> Expr:
        """Parses JSON into values of a type. Like `map_elements`, it computes the frame immediately.

        >>> frame = lite.DataFrame({"s": ['{"n": 1, "other": true}']})
        >>> frame.select(lite.col("s").str.json_decode(lite.Struct({"n": lite.Int64}))).to_series().to_list()
        [{'n': 1}]
        """
        target = as_dtype(dtype)
        return self.slice(0).map_elements(lambda text: json_values.decode(text, target), target)

    def json_path_match(self, json_path: str) -> Expr:
        """Returns the JSON value at a path of names and indexes, as text. It computes the frame immediately.

        >>> frame = lite.DataFrame({"s": ['{"tags": ["new"]}']})
        >>> frame.select(lite.col("s").str.json_path_match("$.tags[0]")).to_series().to_list()
        ['new']
        """
        steps = json_values.path_steps(json_path)
        return self.slice(0).map_elements(lambda text: json_values.text_at(text, steps), dtypes.String)

    def replace(self, pattern: _Text, value: _Text, *, literal: bool = False, n: int = 1) -> Expr:
        """Replaces the first match of a regular expression. In `value`, `$1` or `${name}` is a capture group.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.replace("a", "_")).to_series().to_list()
        ['_pple', 'b_nana', None]
        """
        if n not in (1, -1):
            raise UnsupportedError("`n` of str.replace must be 1 or -1. Use `replace_all` to replace every match.")
        return self._call("replace", pattern, value, literal=literal, every=n == -1)

    def replace_all(self, pattern: _Text, value: _Text, *, literal: bool = False) -> Expr:
        """Replaces every match of a regular expression. In `value`, `$1` or `${name}` is a capture group.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.replace_all("a", "_")).to_series().to_list()
        ['_pple', 'b_n_n_', None]
        """
        return self.replace(pattern, value, literal=literal, n=-1)

    def replace_many(
        self,
        patterns: Sequence[str] | Mapping[str, str],
        replace_with: Sequence[str] | str | None = None,
        *,
        leftmost: bool = False,
    ) -> Expr:
        """Replaces several plain strings in one pass. Pass a mapping, or the strings and their replacements.

        >>> frame = lite.DataFrame({"s": ["cat and dog"]})
        >>> frame.select(lite.col("s").str.replace_many({"cat": "dog", "dog": "cat"})).to_series().to_list()
        ['dog and cat']
        """
        old = list(patterns)
        given = patterns.values() if isinstance(patterns, Mapping) else replace_with or ()
        new = [replace_with] if isinstance(replace_with, str) else list(given)
        if len(new) not in (1, len(old)) or not all(old):
            raise SettingsError("replace_many needs strings that are not empty, and one replacement or one for each.")
        if not leftmost and any(one != other and one in other for one in old for other in old):
            raise UnsupportedError("replace_many needs leftmost=True where one of its strings is a part of another.")
        return self._call("replace_many", old=old, new=new * len(old) if len(new) == 1 else new)

    def strip_chars(self, characters: _Text = None) -> Expr:
        """Removes whitespace, or any of the given characters, from both ends.

        >>> frame = lite.DataFrame({"s": ["  hi "]})
        >>> frame.select(lite.col("s").str.strip_chars()).to_series().to_list()
        ['hi']
        """
        return self._call("strip_chars", characters)

    def strip_chars_start(self, characters: _Text = None) -> Expr:
        """Removes whitespace, or any of the given characters, from the start.

        >>> frame = lite.DataFrame({"s": ["00420"]})
        >>> frame.select(lite.col("s").str.strip_chars_start("0")).to_series().to_list()
        ['420']
        """
        return self._call("strip_chars_start", characters)

    def strip_chars_end(self, characters: _Text = None) -> Expr:
        """Removes whitespace, or any of the given characters, from the end.

        >>> frame = lite.DataFrame({"s": ["what?!"]})
        >>> frame.select(lite.col("s").str.strip_chars_end("!?")).to_series().to_list()
        ['what']
        """
        return self._call("strip_chars_end", characters)

    def strip_prefix(self, prefix: _Text) -> Expr:
        """Removes a prefix once, if the text has it.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.strip_prefix("ba")).to_series().to_list()
        ['apple', 'nana', None]
        """
        return self._call("strip_prefix", prefix)

    def strip_suffix(self, suffix: _Text) -> Expr:
        """Removes a suffix once, if the text has it.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.strip_suffix("na")).to_series().to_list()
        ['apple', 'bana', None]
        """
        return self._call("strip_suffix", suffix)

    def slice(self, offset: Any, length: Any = None) -> Expr:
        """Returns `length` characters starting at `offset`. A negative offset counts from the end.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.slice(1, 3)).to_series().to_list()
        ['ppl', 'ana', None]
        """
        return self._call("slice", to_tree(offset), to_tree(length))

    def head(self, n: Any) -> Expr:
        """Returns the first `n` characters. A negative `n` drops that many from the end instead.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.head(2)).to_series().to_list()
        ['ap', 'ba', None]
        """
        return self._call("head", to_tree(n))

    def tail(self, n: Any) -> Expr:
        """Returns the last `n` characters. A negative `n` drops that many from the start instead.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.tail(2)).to_series().to_list()
        ['le', 'na', None]
        """
        return self._call("tail", to_tree(n))

    def pad_start(self, length: Any, fill_char: _Text = " ") -> Expr:
        """Pads the start of the text up to a length. Longer text is not shortened.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.pad_start(6, "*")).to_series().to_list()
        ['*apple', 'banana', None]
        """
        return self._call("pad_start", to_tree(length), fill_char)

    def pad_end(self, length: Any, fill_char: _Text = " ") -> Expr:
        """Pads the end of the text up to a length. Longer text is not shortened.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.pad_end(6, "*")).to_series().to_list()
        ['apple*', 'banana', None]
        """
        return self._call("pad_end", to_tree(length), fill_char)

    def zfill(self, length: Any) -> Expr:
        """Pads the start of the text with zeros. A sign stays in front of them.

        >>> frame = lite.DataFrame({"s": ["42", "-7"]})
        >>> frame.select(lite.col("s").str.zfill(4)).to_series().to_list()
        ['0042', '-007']
        """
        return self._call("zfill", to_tree(length))

    def split(self, by: _Text, *, literal: bool = True) -> Expr:
        """Splits the text into a list at each separator, or with `literal=False` at each match of a pattern.

        >>> frame = lite.DataFrame({"s": ["a,b,c"]})
        >>> frame.select(lite.col("s").str.split(",")).to_series().to_list()
        [['a', 'b', 'c']]
        """
        return self._call("split" if literal else "split_pattern", by)

    def split_exact(self, by: _Text, n: int) -> Expr:
        """Splits the text into a struct of `n + 1` fields. Missing parts are null, and extra parts are dropped.

        >>> frame = lite.DataFrame({"s": ["a,b,c"]})
        >>> frame.select(lite.col("s").str.split_exact(",", 1)).to_series().to_list()
        [{'field_0': 'a', 'field_1': 'b'}]
        """
        return self.split(by).list.to_struct([f"field_{index}" for index in range(n + 1)], keep_null=False)

    def splitn(self, by: str, n: int) -> Expr:
        """Splits the text into a struct of `n` fields. The last field keeps the rest of the text.

        >>> frame = lite.DataFrame({"s": ["a,b,c"]})
        >>> frame.select(lite.col("s").str.splitn(",", 2)).to_series().to_list()
        [{'field_0': 'a', 'field_1': 'b,c'}]
        """
        parts = self.split(by)
        rest = parts.list.slice(n - 1).list.join(by)._call("nullif_null", parts.list.get(n - 1, null_on_oob=True))
        return (
            parts.list.head(n - 1)
            .list.concat(rest)
            .list.to_struct([f"field_{index}" for index in range(n)], keep_null=False)
        )

    def join(self, delimiter: str = "") -> Expr:
        """Joins the values of all rows into one text. Nulls are skipped.

        >>> frame = lite.DataFrame({"s": ["apple", "banana", None]})
        >>> frame.select(lite.col("s").str.join(", ")).item()
        'apple, banana'
        """
        return self._call("join", delimiter=delimiter)

    def encode(self, encoding: str) -> Expr:
        """Encodes the text as "hex" or "base64".

        >>> frame = lite.DataFrame({"s": ["hi"]})
        >>> frame.select(lite.col("s").str.encode("hex")).to_series().to_list()
        ['6869']
        """
        return self._call("encode", encoding=encoding)

    def decode(self, encoding: str, *, strict: bool = True) -> Expr:
        """Decodes "hex" or "base64" text to bytes. Invalid text is an error, or null with `strict=False`.

        >>> frame = lite.DataFrame({"s": ["aGk="]})
        >>> frame.select(lite.col("s").str.decode("base64")).to_series().to_list()
        [b'hi']
        """
        return self._call("decode", encoding=encoding, strict=strict)

    def similarity(self, other: Any, method: str = "levenshtein") -> Expr:
        """Compares two texts. Most methods give a score from 0 (nothing in common) to 1 (equal).

        The methods are those of the formula function `string_similarity`. Polars does not have this.

        >>> frame = lite.DataFrame({"a": ["book"], "b": ["look"]})
        >>> frame.select(lite.col("a").str.similarity("b")).to_series().to_list()
        [0.75]
        """
        return self._call("similarity", to_tree(other), method=method)

    def to_integer(self, *, dtype: TypeLike = dtypes.Int64, strict: bool = True) -> Expr:
        """Parses the text as an integer. Invalid text is an error, or null with `strict=False`.

        >>> frame = lite.DataFrame({"s": ["42", "n/a"]})
        >>> frame.select(lite.col("s").str.to_integer(strict=False)).to_series().to_list()
        [42, None]
        """
        return self._expr.cast(dtype, strict=strict)

    def to_decimal(self, *, scale: int) -> Expr:
        """Parses the text as a decimal with `scale` decimal places.

        >>> frame = lite.DataFrame({"s": ["19.9"]})
        >>> frame.select(lite.col("s").str.to_decimal(scale=2)).to_series().to_list()
        [Decimal('19.90')]
        """
        return self._expr.cast(dtypes.Decimal(scale=scale))

    def strptime(
        self, dtype: TypeLike, format: str | None = None, *, strict: bool = True, ambiguous: Ambiguous = "raise"
    ) -> Expr:
        """Parses the text as a Date, a Datetime or a Time, using a strftime format.

        Without a format it accepts only ISO 8601, and never guesses whether the day or the month comes first. Text that
        does not match is an error, or null with `strict=False`.

        >>> frame = lite.DataFrame({"s": ["29/02/2024"]})
        >>> frame.select(lite.col("s").str.strptime(lite.Date, "%d/%m/%Y")).to_series().to_list()
        [datetime.date(2024, 2, 29)]
        """
        return self._call("strptime", dtype=as_dtype(dtype), format=format, strict=strict, ambiguous=ambiguous)

    def to_date(self, format: str | None = None, *, strict: bool = True) -> Expr:
        """Parses the text as a date. See `strptime` for the arguments.

        >>> frame = lite.DataFrame({"s": ["2024-02-29"]})
        >>> frame.select(lite.col("s").str.to_date()).to_series().to_list()
        [datetime.date(2024, 2, 29)]
        """
        return self.strptime(dtypes.Date, format, strict=strict)

    def to_time(self, format: str | None = None, *, strict: bool = True) -> Expr:
        """Parses the text as a time of day. See `strptime` for the arguments.

        >>> frame = lite.DataFrame({"s": ["13.45"]})
        >>> frame.select(lite.col("s").str.to_time("%H.%M")).to_series().to_list()
        [datetime.time(13, 45)]
        """
        return self.strptime(dtypes.Time, format, strict=strict)

    def to_datetime(
        self,
        format: str | None = None,
        *,
        time_unit: TimeUnit | None = None,
        time_zone: str | None = None,
        strict: bool = True,
        ambiguous: Ambiguous = "raise",
    ) -> Expr:
        """Parses the text as a datetime. See `strptime` for the arguments.

        >>> frame = lite.DataFrame({"s": ["29/02/2024 13:45"]})
        >>> frame.select(lite.col("s").str.to_datetime("%d/%m/%Y %H:%M")).to_series().to_list()
        [datetime.datetime(2024, 2, 29, 13, 45)]
        """
        implied: TimeUnit = (
            "ns" if re.search(r"%\.?9f", format or "") else "ms" if re.search(r"%\.?3f", format or "") else "us"
        )
        return self.strptime(
            dtypes.Datetime(time_unit or implied, time_zone), format, strict=strict, ambiguous=ambiguous
        )
