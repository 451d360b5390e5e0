"""A spreadsheet's names for functions. A name is accepted if it means the same here, and has a hint if it does not."""

import sys
from dataclasses import replace
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, concat_str, lit, when
from lite.errors import FormulaError
from lite.formula.functions import dates, encodings, lists, logic, numbers, pieces, texts
from lite.formula.functions.base import UNREADABLE, Function, as_text, constant
from lite.formula.functions.date_formats import format_date, from_spreadsheet
from lite.formula.functions.number_formats import CURRENCY, format_number, number_reader

_OWN = {
    name: function
    for subject in (dates, encodings, lists, logic, numbers, pieces, texts)
    for name, function in subject.FUNCTIONS.items()
}
_SAME = {
    "len": "length", "upper": "uppercase", "lower": "lowercase", "proper": "titlecase", "substitute": "replace",
    "rept": "repeat", "exact": "equals", "isblank": "is_empty", "istext": "is_string", "textbefore": "text_before",
    "textafter": "text_after", "textsplit": "split", "regexextract": "regex_extract", "regexreplace": "regex_replace",
    "regexmatch": "regex_match", "regextest": "regex_match", "encodeurl": "url_encode", "roundup": "round_up",
    "rounddown": "round_down", "trunc": "round_down", "mround": "round_to", "ceiling": "ceil", "edate": "add_months",
    "days": "date_diff_days", "isoweeknum": "week", "networkdays": "workdays", "workday": "add_workdays",
}  # fmt: skip
_ACROSS_COLUMNS = {"sum": "row_sum", "average": "row_mean", "max": "greatest", "min": "least"}
_ONE_ROW = "A formula sees one row at a time. For totals, add a Group by or a Window functions step."
_FROM_ZERO = "Use find_position(text, part), which counts from 0, as mid does here. Or use text_before or text_after."

# What to write instead of a name that is no function here, or of a call whose arguments fit only the spreadsheet's.
HINTS = {
    **dict.fromkeys([*_ACROSS_COLUMNS, "sumif", "sumifs", "averageif", "avg", "mean", "median"], _ONE_ROW),
    **dict.fromkeys(["count", "counta", "countif", "countifs", "rank"], _ONE_ROW),
    **dict.fromkeys(
        ["vlookup", "hlookup", "xlookup", "lookup", "match"], "To look values up in another table, add a Join step."
    ),
    "find": f"A spreadsheet's FIND counts from 1. {_FROM_ZERO}",
    "search": f"A spreadsheet's SEARCH counts from 1, and ignores case. {_FROM_ZERO}",
    "index": "For an item of a list, use item(list, n). To look values up in another table, add a Join step.",
    "replace": "A spreadsheet's REPLACE goes by position, but this replaces text, as SUBSTITUTE does. For a position, join left and mid.",
    "substitute": "It replaces every occurrence. To replace only one, join text_before and text_after.",
    "weekday": "Monday is always 1 here, as in a spreadsheet's WEEKDAY(date, 2).",
    "weeknum": 'Use week(date, "Sunday") for the weeks of a spreadsheet, or week(date) for the ISO week.',
    "yearfrac": "A spreadsheet's YEARFRAC has months of 30 days. Use date_diff_years, or divide date_diff_days.",
    "datevalue": """A spreadsheet's DATEVALUE guesses the format. Use to_date(text, "%d/%m/%Y").""",
    "timevalue": "A spreadsheet's TIMEVALUE gives a fraction of a day. Use to_time(text) for a time.",
    "isnumber": "A column has one type here. To test its text, use not is_error(to_float(x)).",
    "ifna": "Use iferror(value, other), or ifnull(value, other) after a Join.",
    "datetime": "From numbers, write datetime(date(year, month, day), time(hour, minute, second)).",
}
# These names were released with another meaning than a spreadsheet's. Each has the number of arguments that differs.
DIFFERENCES = {
    ("MID", 3): "MID counts from 0 here, but from 1 in a spreadsheet.",
    ("LOG", 1): "LOG is the natural logarithm here. A spreadsheet's is log10.",
    ("WEEKDAY", 1): "WEEKDAY gives 1 for Monday here, but for Sunday in a spreadsheet.",
    ("TRIM", 1): "TRIM keeps the spaces between words here. A spreadsheet's is squish.",
}


def _across_columns(name: str) -> Function:
    """With one argument a user means a column's total, so it needs two."""
    return Function(f"The same as {name}.", lambda a, b, *more: _OWN[name].build(a, b, *more))


def _format(x: Expr, format: Expr) -> Expr:
    return (format_date if from_spreadsheet(constant(format, str)) else format_number)(x, format)


def _textjoin(separator: Expr, skip_empty: Expr, a: Expr, *more: Expr) -> Expr:
    if constant(skip_empty, bool):
        return texts.join_texts(separator, a, *more)
    return concat_str((as_text(each).fill_null("") for each in (a, *more)), separator=constant(separator, str))


def _datedif(start: Expr, end: Expr, unit: Expr) -> Expr:
    units = {"Y": "years", "M": "months", "YM": "months", "D": "days"}
    if (name := constant(unit, str).upper()) not in units:
        raise FormulaError('The unit must be "Y", "M", "D" or "YM".')
    count = _OWN[f"date_diff_{units[name]}"].build(end, start)
    return when(count >= 0).then(count % 12 if name == "YM" else count)


def _char(code: Any) -> Expr:
    if not 0 < (number := constant(code, int)) <= sys.maxunicode or 0xD800 <= number <= 0xDFFF:
        raise FormulaError(f"No character has the code {number}.")
    return lit(chr(number))


FUNCTIONS = {
    **{name: replace(_OWN[own], help=f"The same as {own}.") for name, own in _SAME.items()},
    **{name: _across_columns(own) for name, own in _ACROSS_COLUMNS.items()},
    "and": Function("Whether all are true.", lambda a, *more: call("and", a, *more), handles_null=True),
    "or": Function("Whether any is true.", lambda a, *more: call("or", a, *more), handles_null=True),
    "concatenate": Function(
        "Joins them as text, skipping nulls.", lambda a, *more: texts.join_texts(lit(""), a, *more)
    ),
    "textjoin": Function("Joins them with the separator between. A null counts as empty.", _textjoin),
    "text": Function("format_number or format_date, whichever the format is for.", _format),
    "value": Function(
        "As parse_number, but only a currency sign may lie beside the number.", number_reader(CURRENCY), UNREADABLE
    ),
    "char": Function("The character with that Unicode number. char(10) is a line break.", _char),
    "int": Function("Rounded down.", lambda x: x.floor()),
    "ln": replace(_OWN["log"], help="The natural logarithm.", build=lambda x: _OWN["log"].build(x)),
    "eomonth": Function(
        "The last day of the month that is n months later.",
        lambda date, n: _OWN["add_months"].build(date, n).dt.month_end(),
    ),
    "datedif": Function(
        'Whole years ("Y"), months ("M") or days ("D") from start to end, or the months beyond whole years ("YM").',
        _datedif,
        "{name} was given an end before its start",
    ),
}
