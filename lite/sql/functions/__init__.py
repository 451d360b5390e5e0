"""Row-wise functions, under Polars' names. Where SQL and Polars disagree, these follow Polars."""

from lite.sql.functions import (
    arithmetic,
    date_text,
    display,
    logic,
    maths,
    moments,
    nested,
    patterns,
    similarity,
    strings,
)
from lite.sql.functions.rules import Rule

FUNCTIONS: dict[str, Rule] = {
    name: rule
    for module in (arithmetic, date_text, display, logic, maths, moments, nested, patterns, similarity, strings)
    for name, rule in module.RULES.items()
}
