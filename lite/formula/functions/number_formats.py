"""Reads and writes numbers as text, as a spreadsheet shows them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, concat_str, lit, when
from lite.dtypes import Decimal, Float64, String
from lite.errors import FormulaError
from lite.formula.functions.base import as_text, as_whole, constant, string_literal
from lite.formula.functions.numbers import round_as_written

_PATTERN_PART = re.compile(r'"[^"]*"|\\.|.', re.DOTALL)
_MAX_PLACES = 15
# A minus at the start, just before the digits or at the end, or parentheses around it all.
_NEGATIVE = r"^[^0-9\p{L}]*-|^[^0-9]*-[\p{Sc}.,]?[0-9]|[0-9]-\s*$|^[\s\p{Sc}]*\([^\p{L}]*\)\s*$"
# Text beside a number that says nothing of its value: currency signs and spaces, or any text without digits.
CURRENCY, ANY_TEXT = r"[\p{Sc}\s%()+\-]*", "[^0-9]*?"


class _Section(NamedTuple):
    """A pattern for one sign. `whole` and `fraction` are its marks on each side of the point, with any text between."""

    prefix: str
    whole: list[str]
    fraction: str
    suffix: str
    is_percent: bool


def _plain(parts: list[str]) -> str:
    return "".join(part if len(part) == 1 else part[1:-1] if part[0] == '"' else part[1:] for part in parts)


def _sections(pattern: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for part in _PATTERN_PART.findall(pattern):
        if part == ";":
            groups.append([])
        else:
            groups[-1].append(part)
    sections = list(map(_section, groups))
    if len(sections) > 3 or not (sections[0].whole or sections[0].fraction):
        raise FormulaError(f'"{pattern}" is not a number format. Write one like "#,##0.00" or "0.0%".')
    return sections


def _section(parts: list[str]) -> _Section:
    if not (marks := [index for index, part in enumerate(parts) if part in ("0", "#")]):
        return _Section(_plain(parts), [], "", "", False)
    start, end = marks[0] - (parts[marks[0] - 1 : marks[0]] == ["."]), marks[-1] + 1
    digits = parts[start:end]
    point = digits.index(".") if "." in digits else len(digits)
    whole, fraction = digits[:point], "".join(digits[point + 1 :])
    is_unsupported = parts[end : end + 1] == [","] or {"E", "e", "?"} & {*digits} or {"[", "_", "*"} & {*parts}
    if is_unsupported or not re.fullmatch("0*#*", fraction) or len(fraction) > _MAX_PLACES:
        raise FormulaError(
            f'The number format "{"".join(parts)}" is not supported. Use 0 and # for digits, a comma between thousands,'
            f" one point with up to {_MAX_PLACES} places, and quotes around other text."
        )
    return _Section(_plain(parts[:start]), whole, fraction, _plain(parts[end:]), "%" in parts)


def _whole_part(digits: Expr, marks: list[str], thousands: str) -> Expr:
    places = [mark for mark in marks if mark in ("0", "#")]
    width = len(places) - places.index("0") if "0" in places else 0
    backwards = digits.str.strip_prefix("0").str.pad_start(width, "0").str.reverse()
    if {*marks} <= {"0", "#", ","}:
        if "," in marks:
            backwards = backwards.str.replace_all("([0-9]{3})", "${1}" + thousands).str.strip_suffix(thousands)
        return backwards.str.reverse()
    # Text lies between the digits, as in 000-0000. They are filled from the right, and the first mark takes the rest.
    pieces, used = [], 0
    for mark in reversed(marks):
        is_digit = mark in ("0", "#")
        length = 1 if used + 1 < len(places) else None
        pieces.append(backwards.str.slice(used, length).str.reverse() if is_digit else lit(_plain([mark])))
        used += is_digit
    return concat_str(reversed(pieces))


def _rounded(x: Expr, section: _Section) -> Expr:
    return round_as_written(call("mul", x, 100, wide=True) if section.is_percent else x, len(section.fraction))


def _without_sign(x: Expr, section: _Section, point: str) -> Expr:
    if not section.whole and not section.fraction:
        return lit(section.prefix)
    places, optional = len(section.fraction), section.fraction.count("#")
    digits = _rounded(x, section).abs().cast(Decimal(scale=places), strict=False).cast(String)
    whole = _whole_part(digits.str.head(-places - 1) if places else digits, section.whole, "." if point == "," else ",")
    fraction = lit(point) + digits.str.tail(places) if places else lit("")
    if optional:
        fraction = fraction.str.replace(f"0{{1,{optional}}}$", "").str.strip_suffix(point)
    return concat_str(lit(section.prefix), whole, fraction, lit(section.suffix))


def _decimal_mark(given: Any) -> str:
    if (mark := constant(given, str)) not in (".", ","):
        raise FormulaError('The decimal mark must be "." or ",".')
    return str(mark)


def format_number(x: Expr, format: Any = "#,##0.00", decimal_mark: Any = ".") -> Expr:
    if isinstance(format, Expr) and string_literal(format) is None:
        format = "#,##0." + "0" * constant(format, int)
    sections, point = _sections(constant(format, str).removesuffix(".")), _decimal_mark(decimal_mark)
    positive, *others = (_without_sign(x, section, point) for section in sections)
    if not others:
        # What rounds to zero has no minus sign.
        return when(_rounded(x, sections[0]) < 0).then(lit("-")).otherwise(lit("")) + positive
    return when(x < 0).then(others[0]).when(x == 0).then(others[1] if others[1:] else positive).otherwise(positive)


def ordinal(n: Expr) -> Expr:
    whole = as_whole(n)
    last = when((whole.abs() % 100).is_between(11, 13)).then(0).otherwise(whole.abs() % 10)
    return whole.cast(String) + last.replace_strict({1: "st", 2: "nd", 3: "rd"}, default="th")


def number_reader(around: str) -> Callable[..., Expr]:
    """`around` is the pattern of the text that may lie on each side of the number."""

    def read(text: Expr, decimal_mark: Any = ".") -> Expr:
        point = _decimal_mark(decimal_mark)
        gap = rf"[{'.' if point == ',' else ','} '’\x{{A0}}\x{{202F}}]"
        whole = f"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{2}})*(?:{gap}[0-9]{{3}})+|[0-9]+"
        number = f"(?:(?:{whole})(?:[{point}][0-9]+)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]+)?"
        # The point in Rs.500 ends a word, and the hyphen in AB-12 may be no minus, so that is not read.
        written = as_text(text).str.replace_all("−", "-", literal=True).str.replace_all(r"(\p{L})[.,]", "$1 ")
        digits = when(~written.str.contains(r"^[^0-9]*\p{L}-[0-9]")).then(
            written.str.extract(f"^{around}({number}){around}$")
        )
        sign = when(written.str.contains(_NEGATIVE)).then(lit("-"))
        percent = when(written.str.contains(r"[0-9]\s*%")).then(lit("e-2"))
        plain = digits.str.replace_all(gap, "").str.replace(",", ".", literal=True)
        value = concat_str(sign.otherwise(lit("")), plain, percent.otherwise(lit(""))).cast(Float64, strict=False)
        return when(call("is_text", text)).then(value).otherwise(text.cast(Float64, strict=False))

    return read
