"""Row-wise functions, under Polars' names. Where SQL and Polars disagree, these follow Polars."""

from lite.sql.functions import (
    arithmetic,
    date_text,
    display,
    encoded_text,
    logic,
    maths,
    nested,
    patterns,
    similarity,
    strings,
    temporal,
)
from lite.sql.functions.rules import Rule

FUNCTIONS: dict[str, Rule] = {
    name: rule
    for module in (
        arithmetic,
        date_text,
        display,
        encoded_text,
        logic,
        maths,
        nested,
        patterns,
        similarity,
        strings,
        temporal,
    )
    for name, rule in module.RULES.items()
}
