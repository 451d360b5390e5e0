"""How a written sheet looks: the width of each column, and its number format."""

import re
from typing import NamedTuple

from lite import dtypes
from lite.dtypes import DataType, Decimal
from lite.engine.core import Engine
from lite.errors import SettingsError, missing_column
from lite.formats.write_options import WriteOptions
from lite.plan.relations import Plan
from lite.sql.printing import display_text
from lite.sql.relation import Column, Relation

_MIN_WIDTH, _MAX_WIDTH = 8, 60
# A cell without a format shows a longer number rounded, or with an exponent.
_GENERAL_LENGTH = 11
_FILTER_BUTTON = 3
_DATE_CODES = {
    "%Y": "yyyy",
    "%y": "yy",
    "%m": "mm",
    "%-m": "m",
    "%b": "mmm",
    "%B": "mmmm",
    "%d": "dd",
    "%-d": "d",
    "%e": "d",
    "%a": "ddd",
    "%A": "dddd",
    "%H": "hh",
    "%-H": "h",
    "%I": "hh",
    "%-I": "h",
    "%M": "mm",
    "%S": "ss",
    "%p": "AM/PM",
}


class Presentation(NamedTuple):
    """`chosen` has the number formats that the user gave, and `suggested` those that suit the values, by position."""

    height: int
    widths: list[int]
    chosen: dict[int, str]
    suggested: dict[int, str]


def _date_code(date_format: str) -> str:
    """A strftime format as a spreadsheet writes it. Other characters are escaped, or a slash would follow the locale."""

    def code(match: re.Match[str]) -> str:
        if match[0][0] == "%" and match[0] not in _DATE_CODES:
            raise SettingsError(f"A sheet has no date code like {match[0]}. Use {' '.join(_DATE_CODES)}.")
        return _DATE_CODES.get(match[0], f"\\{match[0]}")

    return re.sub(r"%-?.?|.", code, date_format)


def _chosen_formats(schema: dtypes.Schema, options: WriteOptions) -> dict[int, str]:
    given = {each.column: each.code for each in options.number_formats if each.column and each.code}
    for name, code in given.items():
        if name not in schema:
            raise missing_column(name, list(schema))
        # A spreadsheet calls the whole file damaged if it cannot parse a format.
        bare = re.sub(r'"[^"]*"|[\\_*].|\[[^]]+]|(?i:general|am/pm|a/p|e[-+])', "", code)
        if (
            len(code) > 255
            or not code.isprintable()
            or bare.count(";") > 3
            or re.search(r'["\[\]\\]|(?i:[^\W\dymdhs])', bare)
        ):
            raise SettingsError(f'{code} is not a number format. Write one like #,##0.00, with any words in "quotes".')
    formats = {}
    for position, (name, dtype) in enumerate(schema.items()):
        if code := given.get(name) or _date_code(options.date_format_for(dtype)):
            formats[position] = code
    return formats


def _measures(column: Column) -> str:
    """The length of the longest value, and whether the column looks like amounts of money."""
    sql, is_money = column.sql, "FALSE"
    if column.dtype in dtypes.FLOATS:
        is_money = f"bool_and(round({sql}, 2) = {sql}) AND bool_or(round({sql}, 1) <> {sql})"
    return f"coalesce(max(length({display_text(sql, column.dtype)})), 0), {is_money}"


def _suggested_format(dtype: DataType, length: int, is_money: bool) -> str:
    """No digit is hidden. Whole numbers get no thousands separators, since they may be years or codes."""
    if is_money:
        return "#,##0.00"
    if isinstance(dtype, Decimal) and dtype.scale != 2:
        return f"0.{'0' * dtype.scale}".rstrip(".")
    return "0" if dtype in dtypes.INTEGERS and length > _GENERAL_LENGTH else ""


def _shown_length(dtype: DataType, length: int, code: str) -> int:
    """At least the length that the longest value is shown in, since a number that does not fit turns into ####."""
    if not code:
        return (
            min(length, _GENERAL_LENGTH + 1) if dtype in dtypes.FLOATS else max(length, 8 * dtypes.is_temporal(dtype))
        )
    code = max(code.replace("\\", "").split(";"), key=len)
    if dtypes.is_temporal(dtype):
        return len(code) + 2 + 5 * len(re.findall("mmmm|dddd", code))
    return length + length // 3 * ("," in code) + len(re.sub("^.*?[#,]*0", "", code)) + bool(code[0] not in "#0") * 2


def present(engine: Engine, plan: Plan, options: WriteOptions) -> Presentation:
    """Takes one pass over the rows."""
    schema = engine.schema(plan)
    chosen = _chosen_formats(schema, options)

    def select(relation: Relation) -> str:
        return f"SELECT count(*), {', '.join(map(_measures, relation.columns.values()))} FROM {relation.name}"

    ((height, *found),) = engine.rows(plan, select)
    widths, suggested = [], {}
    for position, (name, dtype) in enumerate(schema.items()):
        length, is_money = found[2 * position : 2 * position + 2]
        if code := _suggested_format(dtype, length, is_money):
            suggested[position] = code
        heading = (len(name) + _FILTER_BUTTON * options.filters) * options.include_header
        shown = max(heading, _shown_length(dtype, length, chosen.get(position, code)))
        widths.append(min(max(shown + 2 + shown // 10, _MIN_WIDTH), _MAX_WIDTH))
    return Presentation(height, widths, chosen, suggested)
