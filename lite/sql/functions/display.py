"""Functions that format values for the page."""

from lite.dtypes import String
from lite.sql.functions.rules import Rule
from lite.sql.printing import readable

RULES: dict[str, Rule] = {"readable": lambda term: (readable(term.sql, term.dtype), String)}
