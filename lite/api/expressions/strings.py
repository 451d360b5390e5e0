"""Expr.str"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from lite import dtypes
from lite.api.expressions.operand import Namespace, OwnValues, calling, to_tree
from lite.dtypes import TimeUnit, TypeLike, as_dtype
from lite.errors import UnsupportedError
from lite.sql.zones import Ambiguous

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr

_Text: TypeAlias = "str | Expr | OwnValues | None"


class Strings(Namespace):
    _prefix = "str"

    len_chars, len_bytes, reverse = map(calling, ("len_chars", "len_bytes", "reverse"))
    to_lowercase, to_uppercase, to_titlecase = map(calling, ("to_lowercase", "to_uppercase", "to_titlecase"))

    def contains(self, pattern: _Text, *, literal: bool = False) -> Expr:
        return self._call("contains", pattern, literal=literal)

    def contains_any(self, patterns: Sequence[str], *, ascii_case_insensitive: bool = False) -> Expr:
        escaped = [re.sub(r"[!-/:-@[-^`{-~]", r"\\\g<0>", pattern) for pattern in patterns]
        if ascii_case_insensitive:
            escaped = [re.sub("[A-Za-z]", lambda at: f"[{at[0]}{at[0].swapcase()}]", each) for each in escaped]
        return self.contains("|".join(escaped) if escaped else r"[^\x00-\x{10FFFF}]")

    def starts_with(self, prefix: _Text) -> Expr:
        return self._call("starts_with", prefix)

    def ends_with(self, suffix: _Text) -> Expr:
        return self._call("ends_with", suffix)

    def find(self, pattern: _Text, *, literal: bool = False) -> Expr:
        return self._call("find", pattern, literal=literal)

    def count_matches(self, pattern: _Text, *, literal: bool = False) -> Expr:
        return self._call("count_matches", pattern, literal=literal)

    def extract(self, pattern: _Text, group_index: int = 1) -> Expr:
        return self._call("extract", pattern, group=group_index)

    def extract_all(self, pattern: _Text) -> Expr:
        return self._call("extract_all", pattern)

    def replace(self, pattern: _Text, value: _Text, *, literal: bool = False, n: int = 1) -> Expr:
        if n not in (1, -1):
            raise UnsupportedError("str.replace changes the first match, or all of them. We lack another n.")
        return self._call("replace", pattern, value, literal=literal, every=n == -1)

    def replace_all(self, pattern: _Text, value: _Text, *, literal: bool = False) -> Expr:
        return self.replace(pattern, value, literal=literal, n=-1)

    def strip_chars(self, characters: _Text = None) -> Expr:
        return self._call("strip_chars", characters)

    def strip_chars_start(self, characters: _Text = None) -> Expr:
        return self._call("strip_chars_start", characters)

    def strip_chars_end(self, characters: _Text = None) -> Expr:
        return self._call("strip_chars_end", characters)

    def strip_prefix(self, prefix: _Text) -> Expr:
        return self._call("strip_prefix", prefix)

    def strip_suffix(self, suffix: _Text) -> Expr:
        return self._call("strip_suffix", suffix)

    def slice(self, offset: Any, length: Any = None) -> Expr:
        return self._call("slice", to_tree(offset), to_tree(length))

    def head(self, n: Any) -> Expr:
        return self._call("head", to_tree(n))

    def tail(self, n: Any) -> Expr:
        return self._call("tail", to_tree(n))

    def pad_start(self, length: Any, fill_char: _Text = " ") -> Expr:
        return self._call("pad_start", to_tree(length), fill_char)

    def pad_end(self, length: Any, fill_char: _Text = " ") -> Expr:
        return self._call("pad_end", to_tree(length), fill_char)

    def zfill(self, length: Any) -> Expr:
        return self._call("zfill", to_tree(length))

    def split(self, by: _Text) -> Expr:
        return self._call("split", by)

    def split_exact(self, by: _Text, n: int) -> Expr:
        return self.split(by).list.to_struct([f"field_{at}" for at in range(n + 1)], keep_null=False)

    def splitn(self, by: str, n: int) -> Expr:
        parts = self.split(by)
        rest = parts.list.slice(n - 1).list.join(by)._call("nullif_null", parts.list.get(n - 1, null_on_oob=True))
        return (
            parts.list.head(n - 1).list.concat(rest).list.to_struct([f"field_{at}" for at in range(n)], keep_null=False)
        )

    def join(self, delimiter: str = "") -> Expr:
        return self._call("join", delimiter=delimiter)

    def concat(self, delimiter: str = "-") -> Expr:
        """Polars 1's join."""
        return self.join(delimiter)

    def encode(self, encoding: str) -> Expr:
        return self._call("encode", encoding=encoding)

    def decode(self, encoding: str, *, strict: bool = True) -> Expr:
        return self._call("decode", encoding=encoding, strict=strict)

    def similarity(self, other: Any, method: str = "levenshtein") -> Expr:
        """Polars lacks it. The methods are those of the formula string_similarity."""
        return self._call("similarity", to_tree(other), method=method)

    def to_integer(self, *, dtype: TypeLike = dtypes.Int64, strict: bool = True) -> Expr:
        return self._expr.cast(dtype, strict=strict)

    def to_decimal(self, *, scale: int) -> Expr:
        return self._expr.cast(dtypes.Decimal(scale=scale))

    def strptime(
        self, dtype: TypeLike, format: str | None = None, *, strict: bool = True, ambiguous: Ambiguous = "raise"
    ) -> Expr:
        """With no format it reads ISO 8601 only: it does not guess whether the day or the month comes first."""
        return self._call("strptime", dtype=as_dtype(dtype), format=format, strict=strict, ambiguous=ambiguous)

    def to_date(self, format: str | None = None, *, strict: bool = True) -> Expr:
        return self.strptime(dtypes.Date, format, strict=strict)

    def to_time(self, format: str | None = None, *, strict: bool = True) -> Expr:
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
        implied: TimeUnit = (
            "ns" if re.search(r"%\.?9f", format or "") else "ms" if re.search(r"%\.?3f", format or "") else "us"
        )
        return self.strptime(
            dtypes.Datetime(time_unit or implied, time_zone), format, strict=strict, ambiguous=ambiguous
        )
