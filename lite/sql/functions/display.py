"""Functions that format values for the page, and that read text as a file's reader would."""

from lite.dtypes import DataType, String
from lite.sql.functions.rules import Rule
from lite.sql.printing import display_text
from lite.sql.terms import Result, Term


def _convert(term: Term, variable: str, sql: str, dtype: DataType, reading: object) -> Result:
    """Type inference wrote `sql`, in which the text has the name `variable`. `reading` is for exports."""
    return f"list_transform([{term.sql}], lambda {variable}: {sql})[1]", dtype


RULES: dict[str, Rule] = {"readable": lambda term: (display_text(term.sql, term.dtype), String), "convert": _convert}
