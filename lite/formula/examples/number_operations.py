"""The operations that read a text as a number, that compute with numbers, and that write them."""

import math
import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal

from lite.formula.examples.operation import Operation, function

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_MAX_PLACES = 15


def _reading(point: str, gap: str, cost: float) -> Operation:
    regex = re.compile(rf"(\D*)([0-9]{{1,3}}(?:[{gap} ][0-9]{{3}})+|[0-9]{{1,30}})(?:[{point}]([0-9]+))?(\D*)")

    def read(text: str) -> Decimal | None:
        if not (match := regex.fullmatch(text)):
            return None
        before, whole, fraction, after = match.groups("0")
        sign = "-" * ("-" in before or before.startswith("(") or after == "-")
        return Decimal(f"{sign}{re.sub('[^0-9]', '', whole)}.{fraction}e{-2 * ('%' in after)}")

    return function("parse_number", *[point] * (point != "."), apply=read, cost=cost, gives="number")


READINGS = (_reading(".", ",", 1.4), _reading(",", ".", 1.6))


def with_suffix(n: int) -> str:
    return f"{n}{'th' if 10 < abs(n) % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(abs(n) % 10, 'th')}"


def _rounded(number: Decimal, places: int) -> Decimal:
    return _EXACT.quantize(number, Decimal(1).scaleb(-places))


def _writing(is_grouped: bool, width: int, places: int, point: str, percent: str, prefix: str) -> Operation:
    def write(number: Decimal) -> str:
        rounded = _rounded(number * 100 if percent else number, places)
        digits = f"{rounded.copy_abs():,f}" if is_grouped else f"{rounded.copy_abs():0{width + places + bool(places)}f}"
        digits = digits.translate(str.maketrans(".,", ",.")) if point == "," else digits
        return f"{'-' * (rounded < 0)}{prefix}{digits}{percent}"

    format = f"{prefix}{'#,##0' if is_grouped else '0' * width}{'.' * bool(places)}{'0' * places}{percent}"
    cost = 0.9 + 0.05 * is_grouped + 0.1 * (point == ",")
    return function("format_number", format, *[point] * (point != "."), apply=write, cost=cost)


def writings(wanted: str) -> Iterator[Operation]:
    """The formats in which the numbers of the wanted text may be written."""
    for sign, written, percent in re.findall(r"([$£€¥]?)(\d+(?:[.,]\d+)*)( ?%)?", wanted)[:4]:
        for point in ".,":
            whole, _, fraction = written.partition(point)
            if len(fraction) <= _MAX_PLACES and (point == "." or not written.isdecimal()):
                width = len(whole) if whole.startswith("0") else 1
                for is_grouped in (False, True):
                    for suffix in dict.fromkeys([percent, ""]):
                        yield _writing(is_grouped, width, len(fraction), point, suffix, sign)
    if re.search(r"\d(st|nd|rd|th)", wanted):
        yield function("ordinal", apply=lambda n: with_suffix(int(n)) if n == int(n) else None, cost=0.5)


def _scaling(sign: str, factor: int) -> Operation:
    return Operation("", f" {sign} {factor}", lambda n: n * factor if sign == "*" else n / factor, 1.5, "number")


SCALINGS = tuple(_scaling(sign, factor) for sign in "*/" for factor in (100, 1000, 1_000_000))


def roundings(wanted: str) -> list[Operation]:
    """The ways of rounding to a number that is written like the wanted one."""
    places = min(len(wanted.partition(".")[2]), _MAX_PLACES)
    zeros = 0 if places else len(wanted) - len(wanted.rstrip("0"))

    def to(digits: int, cost: float) -> Operation:
        return function(
            "round", *[digits] * bool(digits), apply=lambda n: _rounded(n, digits), cost=cost, gives="number"
        )

    return [
        to(places, 0.7),
        *(to(-digits, 1.2) for digits in range(1, min(zeros, _MAX_PLACES) + 1)),
        function("floor", apply=math.floor, cost=0.9, gives="number"),
        function("ceil", apply=math.ceil, cost=0.9, gives="number"),
        function("abs", apply=abs, cost=0.6, gives="number"),
    ]
