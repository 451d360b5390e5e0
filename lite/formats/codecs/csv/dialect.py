"""How a text file separates and quotes its fields."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from lite.errors import SettingsError
from lite.formats.codecs.csv.aligned import cut, split_at_bars, split_at_wide_gaps
from lite.formats.layout.rows import is_rule

MAX_LINE_BYTES = 16 << 20
# A table of one column still needs a separator to be parsed with; ordinary text does not contain this one.
NO_SEPARATOR = "\x1f"
FIXED, WIDE_SPACES, SPACES = SPACINGS = "fixed", "wide spaces", "spaces"
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "none": NO_SEPARATOR}

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


def separator_from(setting: str) -> str:
    separator = _NAMED_SEPARATORS.get(setting, setting)
    if len(separator) != 1 or separator in '"\r\n':
        raise SettingsError(f'The separator must be one character, or "tab"; not "{setting}".')
    return separator


def separator_label(separator: str) -> str:
    return next((label for label, character in _NAMED_SEPARATORS.items() if character == separator), separator)


@dataclass(frozen=True)
class Dialect:
    """`separator` is a character, or one of the SPACINGS. With `spaced`, a space follows it.

    With `is_boxed`, the table is drawn with bars and lines, and its cells are padded, as a database prints it.
    """

    separator: str
    quote: str
    quoting: Literal["doubled", "backslash", "rows"] = "doubled"
    spaced: bool = False
    cuts: tuple[int, ...] = ()
    has_exact_cuts: bool = False
    is_boxed: bool = False

    @property
    def is_standard(self) -> bool:
        """Whether DuckDB reads it as Python does."""
        return self.quoting == "doubled" and not (self.spaced or self.is_boxed) and self.separator not in SPACINGS

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        """It takes no more lines than a row needs, and can go on after an error."""
        if self.separator == FIXED:
            return (cut(line, self.cuts, self.has_exact_cuts) for line in lines)
        if self.separator == WIDE_SPACES:
            return map(split_at_wide_gaps, lines)
        if self.is_boxed:
            return map(split_at_bars, lines)
        settings: dict[str, Any] = {"quotechar": self.quote} if self.quote else {"quoting": csv.QUOTE_NONE}
        settings |= {"delimiter": self.separator, "skipinitialspace": self.spaced, "strict": strict}
        if self.separator == SPACES:
            lines = ("\n" if is_rule(line.strip()) else line.strip() + "\n" for line in lines)
            settings |= {"delimiter": " ", "skipinitialspace": True}
        if self.quoting == "backslash":
            lines, settings["escapechar"] = map(self._with_plain_backslashes_escaped, lines), "\\"
        elif self.quoting == "rows":
            lines = map(self._unwrapped, lines)
        return csv.reader(lines, **settings)

    def _with_plain_backslashes_escaped(self, line: str) -> str:
        r"""Python would drop the backslash of C:\data or \N."""
        if "\\" not in line:
            return line
        escaped = ("\\", self.quote, self.separator)
        return re.sub(
            r"(?s)\\(.?)", lambda found: found[0] if found[1] and found[1] in escaped else "\\" + found[0], line
        )

    def _unwrapped(self, line: str) -> str:
        quote, text = self.quote, line.rstrip("\r\n").rstrip(";" * (self.separator != ";"))
        inner = text[1:-1]
        if not quote or len(text) < 2 or text[0] + text[-1] != 2 * quote or quote in inner.replace(2 * quote, ""):
            return text + "\n"
        return inner.replace(2 * quote, quote) + "\n"


def split_lines(text: str) -> list[str]:
    # str.splitlines would also break at form feeds and Unicode separators.
    return io.StringIO(text, newline="").readlines()
