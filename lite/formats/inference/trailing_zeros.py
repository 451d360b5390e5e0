"""Finds texts that would become the same number, such as the versions 1.10 and 1.1, or the lists 2,10 and 2,1.
Their column must stay text.

Comparing all of a column's values is costly, and nearly always needless: a program writes its numbers either with a
fixed count of decimals or without trailing zeros, and two texts in one such style cannot be the same number. So a scan
only tests each value against the style of the sample, and values are compared only if one departs from it.
"""

import re
from collections.abc import Iterable, Sequence

from lite.engine.arrow import rows_of
from lite.runtime.contracts import Database
from lite.sql.value_formats import trim_to_null

_DECIMAL_NUMBER = re.compile("-?[0-9]+[.,][0-9]+")
# A float keeps all the digits of a number this long. A longer one is a measurement, not a version or a code.
_MAX_LENGTH = 15


def equal_pair(values: Iterable[str]) -> tuple[str, str] | None:
    """The first two values that differ only in their trailing zeros."""
    first: dict[str, str] = {}
    pairs = ((first.setdefault(value.rstrip("0"), value), value) for value in filter(_DECIMAL_NUMBER.fullmatch, values))
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


def equal_pair_in(database: Database, text: str, rows: str) -> tuple[str, str] | None:
    """Like `equal_pair`, for the SQL expression `text` over a whole table."""
    values = f"(SELECT {trim_to_null(text)} AS v FROM {rows}) WHERE regexp_full_match(v, '{_DECIMAL_NUMBER.pattern}')"
    sql = f"SELECT max(v), min(v) FROM {values} GROUP BY rtrim(v, '0') HAVING min(v) <> max(v) ORDER BY 1 LIMIT 1"
    return next(iter(rows_of(database.batches(sql))), None)


def _fraction_pattern(sample: Sequence[str]) -> str:
    """The digits after the decimal mark, in the sample's style."""
    fractions = [re.split("[.,]", value)[1] for value in sample if _DECIMAL_NUMBER.fullmatch(value)]
    is_fixed = len(set(map(len, fractions))) == 1 and any(each.endswith("0") for each in fractions)
    return f"[0-9]{{{len(fractions[0])}}}" if is_fixed and len(fractions[0]) > 1 else "[0-9](?:0*[1-9])*"


def is_short_and_in_style(text: str, sample: Sequence[str], mark: str) -> str:
    """A SQL test that nearly every value passes. Such a value can be cast to a float with no further check."""
    pattern = f"-?(?:0|[1-9][0-9]*)(?:[{mark}]{_fraction_pattern(sample)})?"
    return f"strlen({text}) <= {_MAX_LENGTH} AND regexp_full_match({text}, '{pattern}')"


def departs_from_style(text: str, sample: Sequence[str]) -> str:
    """A SQL test for a number that is not written like the sample."""
    is_decimal = f"regexp_full_match(trim({text}), '{_DECIMAL_NUMBER.pattern}')"
    in_style = f"regexp_full_match(trim({text}), '-?[0-9]+[.,]{_fraction_pattern(sample)}')"
    is_short = f"strlen({text}) <= {_MAX_LENGTH} OR prefix({text}, ' ') OR suffix({text}, ' ')"
    return f"CASE WHEN {is_short} THEN {is_decimal} AND NOT {in_style} ELSE FALSE END"
