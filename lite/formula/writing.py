"""Writes column names and texts into a formula, so that any name or text keeps its meaning."""

import re

from lite.formula.tokens import COLUMN
from lite.sql.user_query import REFERENCE

# Any other backslash stands for itself, so a pattern such as \d+ stays readable.
_AMBIGUOUS_BACKSLASH = re.compile(r"""\\(?=[\\ntr'"\n\t\r]|\Z)""")
_ESCAPES = str.maketrans({'"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def escape_parameters(text: str) -> str:
    return REFERENCE.sub(lambda match: "$" + match[0], text)


def in_quotes(stored: str) -> str:
    """Quote a text in which each ${name} is a parameter."""
    escaped = _AMBIGUOUS_BACKSLASH.sub(r"\\\\", stored).translate(_ESCAPES)
    return f'"{escaped}"'


def in_brackets(stored: str) -> str:
    """Refer to a column by a name in which each ${name} is a parameter. An unmatched bracket needs column()."""
    return f"[{stored}]" if re.fullmatch(COLUMN, f"[{stored}]") else f"column({in_quotes(stored)})"


def quote(text: str) -> str:
    return in_quotes(escape_parameters(text))


def reference_to(name: str) -> str:
    return in_brackets(escape_parameters(name))
