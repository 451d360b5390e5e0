"""Printed expressions with their types, and casts between those types."""

import datetime
import decimal
from dataclasses import dataclass, field, replace
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, String
from lite.flow.polars.code import Code, NotInPolarsError, arguments, dtype_code, literal
from lite.flow.polars.text_values import parsed
from lite.plan.expressions import CastMode, Lit, Typed
from lite.sql.chosen_format import chosen_format
from lite.sql.terms import Term, constant_term, unify, with_literal_types


@dataclass(frozen=True)
class Value:
    """An expression as code. Within iferror, `fails` is the code of whether computing it would have been an error.

    In a template, `{0}` is always an expression. For a constant, `{0:literal}` is the bare value, and `{0:argument}` is
    too unless it is text, which Polars would take for a column's name.
    """

    code: str
    dtype: DataType
    name: str = "literal"
    constant: Lit | Typed | None = None
    fails: str | None = None

    @staticmethod
    def of(constant: Lit | Typed) -> "Value":
        value = constant.value if isinstance(constant, Lit) else constant.text
        code = literal(value)
        if isinstance(constant, Lit) and constant.is_now:
            code = "datetime.now()" if isinstance(value, datetime.datetime) else "date.today()"
        return Value(code, constant_term(constant).dtype, constant=constant)

    @property
    def term(self) -> Term:
        """For the engine's own rules, which decide every type."""
        return Term("value", self.dtype, self.name, self.constant)

    @property
    def known(self) -> Any:
        """The value of a constant, or else None."""
        return getattr(self.constant, "value", getattr(self.constant, "text", None))

    def __format__(self, spec: str) -> str:
        if self.constant is None:
            return self.code
        if spec == "literal" or (spec == "argument" and not isinstance(self.known, str | list | tuple)):
            return f"({self.code})" if self.code.startswith("-") else self.code
        is_implied = self.dtype == constant_term(self.constant).dtype and not isinstance(self.known, decimal.Decimal)
        return f"pl.lit({self.code})" if is_implied else f"pl.lit({self.code}, {dtype_code(self.dtype)})"


@dataclass
class Site:
    """One call that is being printed. `dtype` is the type of its result.

    Within iferror it `catches`: what would be an error is null instead, and its condition is added to `failures`.
    """

    code: Code
    dtype: DataType
    catches: bool = False
    failures: list[str] = field(default_factory=list)

    def value(self, source: str, dtype: DataType, like: Value, hint: str = "") -> Value:
        return Value(self.code.part(source, f"{like.name} {hint}"), dtype, like.name)

    def checked(self, lenient: str, original: Value, problem: str, strict: str | None = None) -> str:
        """`lenient` gives null where the engine fails. `strict` is the same with that error, if Polars has one."""
        if not self.catches:
            return strict or f"or_fail({lenient}, {original}, {problem!r})"
        lenient = self.code.part(lenient, original.name)
        self.failures.append(f"({lenient}.is_null() & {original}.is_not_null())")
        return lenient

    def unified(self, *values: Value, or_text: bool = False, compares: bool = False) -> list[Value]:
        """The values in their common type. A cast is left out where Polars makes the same one."""
        _, common = unify(*(each.term for each in values), action="compare" if compares else "join", or_text=or_text)
        adapted = self.adapted(*values)
        if all(each.constant for each in adapted) or all(each.dtype != common for each in adapted):
            first = next((at for at, each in enumerate(adapted) if each.dtype != dtypes.Null), 0)
            adapted[first] = self.cast(adapted[first], common)
        return [each if _is_widened_alike(each, common, compares) else self.cast(each, common) for each in adapted]

    def adapted(self, *values: Value) -> list[Value]:
        """Gives each constant the type of the column that it is used with."""
        terms = with_literal_types(*(each.term for each in values))
        return [
            each if term.constant is None else replace(Value.of(term.constant), dtype=term.dtype)
            for each, term in zip(values, terms, strict=True)
        ]

    def cast(self, value: Value, target: DataType, mode: CastMode = "strict") -> Value:
        if value.dtype == target:
            return value
        if value.constant and (value.dtype == dtypes.Null or _holds(target, value.known)):
            return replace(value, dtype=target)
        return self.value(self._cast(value, target, mode), target, value, "text" if target == String else "value")

    def _cast(self, value: Value, target: DataType, mode: CastMode) -> str:
        source, plain = value.dtype, f"{value}.cast({dtype_code(target)})"
        if source == dtypes.Null:
            return plain
        if target == String and source != dtypes.Binary:
            return _as_text(value)
        if isinstance(source, dtypes.List) and isinstance(target, dtypes.List):
            item = Value("pl.element()", source.inner, value.name)
            return f"{value}.list.eval({Site(self.code, target).cast(item, target.inner, mode)})"
        lenient, has_strict_form = self._lenient_cast(value, target, mode)
        if mode == "lenient":
            return lenient
        if mode == "exact" and source == String:
            return self._exact_from_text(value, target, lenient)
        if mode == "exact" and _may_lose(source, target):
            result = self.value(lenient, target, value, "value")
            back = self._lenient_cast(result, source, "exact")[0]
            lenient, has_strict_form = f"pl.when({back} == {value}).then({result})", False
        elif not _may_fail(source, target):
            return lenient.replace(", strict=False)", ")")
        strict = lenient.removesuffix(", strict=False)") + ")" if has_strict_form else None
        return self.checked(lenient, value, f"does not fit {target}", strict)

    def _exact_from_text(self, value: Value, target: DataType, lenient: str) -> str:
        if not (value_format := chosen_format(target)):
            return lenient
        if not self.catches:
            return parsed(self.code, f"{value}", value_format)
        text = self.value(f"trimmed({value})", String, value)
        return self.checked(parsed(self.code, f"{value}", value_format, strict=False), text, "")

    def _lenient_cast(self, value: Value, target: DataType, mode: CastMode) -> tuple[str, bool]:
        """Also returns whether the code ends in strict=False, without which it fails where it gives null."""
        source, code = value.dtype, f"{value}"
        if source == String and target in dtypes.FLOATS:
            return (
                f"to_float({arguments(code, dtype=None if target == dtypes.Float64 else target, strict=False)})",
                True,
            )
        if source == String and target in dtypes.INTEGERS:
            code += r".str.replace(r'\.0+$', '')"
        elif source == String and not isinstance(target, Decimal) and (value_format := chosen_format(target)):
            return parsed(self.code, code, value_format, trim=False, strict=False), True
        elif source in dtypes.FLOATS and isinstance(target, Decimal):
            # A float counts as the decimal that it is written as, unless it must be rounded.
            code += ".cast(pl.String)" * (mode == "exact" or target.scale > 15)
        elif mode == "exact" and isinstance(source, Datetime) and target == dtypes.Date:
            return f"{code}.dt.date()", False
        elif source == dtypes.Date and isinstance(target, Datetime) and target.time_zone:
            return f"{code}.cast(pl.Datetime({target.time_unit!r})).dt.replace_time_zone({target.time_zone!r})", False
        return f"{code}.cast({dtype_code(target)}, strict=False)", True


def _holds(dtype: DataType, value: Any) -> bool:
    if type(value) is int and dtype in dtypes.INTEGERS:
        return value in dtypes.integer_range(dtype)
    return type(value) is int and dtype == dtypes.Float64 and abs(value) < 2**53


def _is_widened_alike(value: Value, common: DataType, compares: bool) -> bool:
    if value.dtype in dtypes.INTEGERS:
        return common in (dtypes.Int64, dtypes.Float64) or (compares and dtypes.is_numeric(common))
    return value.dtype == dtypes.Null or (compares and isinstance(value.dtype, Decimal) and isinstance(common, Decimal))


def _may_fail(source: DataType, target: DataType) -> bool:
    return not (dtypes.supertype(source, target) == target or source == dtypes.Boolean)


def _may_lose(source: DataType, target: DataType) -> bool:
    """Whether a cast that Polars accepts could change a value."""
    if target in dtypes.FLOATS:
        return source in (dtypes.Int64, dtypes.UInt64) or (target == dtypes.Float32 and source in dtypes.INTEGERS)
    are_integers = source in dtypes.INTEGERS and (target in dtypes.INTEGERS or isinstance(target, Decimal))
    return _may_fail(source, target) and not are_integers and not dtypes.is_nested(source) and source != dtypes.Binary


def _as_text(value: Value) -> str:
    match value.dtype:
        case dtypes.Time:
            return f"{value}.dt.to_string('%H:%M:%S%.9f').str.strip_chars_end('0').str.strip_suffix('.')"
        case Duration():
            return f"duration_text({value})"
        case dtypes.Float32 | dtypes.Float64:
            return f"float_text({value})"
        case _ if dtypes.is_nested(value.dtype):
            raise NotInPolarsError(f'It turns "{value.name}", which is {value.dtype}, into text.')
    return f"{value}.cast(pl.String)"
