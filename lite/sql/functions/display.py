"""Functions that format values for the page."""

from lite.dtypes import String
from lite.sql.functions.rules import Rule
from lite.sql.printing import display_text

RULES: dict[str, Rule] = {"readable": lambda term: (display_text(term.sql, term.dtype), String)}
