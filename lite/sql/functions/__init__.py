"""Row-wise functions, under Polars' names. Where SQL and Polars disagree, these follow Polars."""

from lite.sql.functions import (
    arithmetic,
    categories,
    date_text,
    display,
    encoded_text,
    logic,
    maths,
    nested,
    patterns,
    ranges,
    replacing,
    similarity,
    strings,
    temporal,
)
from lite.sql.functions.rules import Rule

FUNCTIONS: dict[str, Rule] = {
    name: rule
    for module in (
        arithmetic,
        categories,
        date_text,
        display,
        encoded_text,
        logic,
        maths,
        nested,
        patterns,
        ranges,
        replacing,
        similarity,
        strings,
        temporal,
    )
    for name, rule in module.RULES.items()
}
