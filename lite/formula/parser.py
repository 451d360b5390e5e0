"""The grammar of formulas."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from lite.api.calls.recipes import recorded
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, lit, named, typed
from lite.errors import FormulaError, LimitError, LiteError, Place, did_you_mean
from lite.formula.functions import DIVISION_BY_ZERO, FUNCTIONS, contains, divided, may_be_zero, quoted
from lite.formula.tokens import Token, tokens, unquoted
from lite.plan.expressions import Lit, Located
from lite.sql.user_query import fill_text, parameter_value

_DEEPEST = 60
_OR, _AND, _NOT, _COMPARE, _ADD, _MULTIPLY, _SIGN = range(7)
_OPERATORS = {
    "or": (_OR, "or"),
    "|": (_OR, "or"),
    "and": (_AND, "and"),
    "&": (_AND, "and"),
    "=": (_COMPARE, "eq"),
    "==": (_COMPARE, "eq"),
    "!=": (_COMPARE, "ne"),
    "<>": (_COMPARE, "ne"),
    "<": (_COMPARE, "lt"),
    "<=": (_COMPARE, "le"),
    ">": (_COMPARE, "gt"),
    ">=": (_COMPARE, "ge"),
    "in": (_COMPARE, "in"),
    "not": (_COMPARE, "not in"),
    "+": (_ADD, "add"),
    "-": (_ADD, "sub"),
    "*": (_MULTIPLY, "mul"),
    "/": (_MULTIPLY, "truediv"),
    "%": (_MULTIPLY, "mod"),
}
_STEPS_FOR = dict.fromkeys(
    ["sum", "sumif", "sumifs", "average", "avg", "mean", "count", "countif"],
    " A formula sees one row at a time. For totals, add a Group by or a Window functions step.",
) | dict.fromkeys(["vlookup", "xlookup", "lookup"], " To look values up in another table, add a Join step.")
_CONSTANTS = {"true": True, "false": False, "null": None}
_BETWEEN_VALUES = ("then", "elseif", "else", "endif", "and", "or")
KEYWORDS = ["if", *_BETWEEN_VALUES, "not", "in", *_CONSTANTS]


class Failure(NamedTuple):
    """A part of a formula that gives null where it has no result, such as a division by zero."""

    cause: str
    happened: Expr


class Formula(NamedTuple):
    expr: Expr
    failures: list[Failure]
    is_volatile: bool


class Parser:
    def __init__(self, text: str, parameters: Mapping[str, Any]) -> None:
        self._text, self._parameters = text, parameters
        self._tokens = list(tokens(text))
        self._at = self._depth = 0
        self._failures: list[Failure] = []
        self._is_volatile = False

    def whole(self) -> Formula:
        self._take("=")  # as a spreadsheet's formulas start
        expr = self._expression()
        self._expect("<end>", "An operator is missing before this.")
        return Formula(expr, self._failures, self._is_volatile)

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, key: str) -> bool:
        self._at += (is_there := self._next.key == key)
        return is_there

    def _expect(self, key: str, message: str) -> None:
        if not self._take(key):
            raise self._error(message, self._next)

    def _error(self, message: str, token: Token) -> FormulaError:
        return FormulaError(message).at(Place(self._text, token.start, token.end))

    def _since(self, first: Token) -> Place:
        return Place(self._text, first.start, self._tokens[self._at - 1].end)

    def _located(self, expr: Expr, first: Token) -> Expr:
        return expr if isinstance(expr.tree, Lit) else Expr(Located(expr.tree, self._since(first)))

    def _expression(self, loosest: int = _OR) -> Expr:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise LimitError(f"The formula nests more than {_DEEPEST} levels deep, which is the limit.")
        start, earlier = self._at, len(self._failures)
        first, left = self._next, self._operand()
        while (found := _OPERATORS.get(self._next.key)) and found[0] >= loosest:
            level, function = found
            self._at += 1
            if function.endswith("in"):
                left = self._membership(left, start, negated=function != "in")
            elif level < _NOT:
                sign, operands = self._tokens[self._at - 1], [left, *self._chain(level)]
                if sign.key == "&" and any(quoted(each) is not None for each in operands):
                    raise self._error('Join texts with +. Here & means "and".', sign)
                left = call(function, *operands)
                self._count_only_where(left.is_null(), earlier)
            elif level == _COMPARE:
                left = call(function, left, _compared(self._expression(_ADD)))
            elif function in ("truediv", "mod"):
                left = self._division(function, left, self._expression(level + 1))
            else:
                left = call(function, left, self._expression(level + 1), wide=True)
            left = self._located(left, first)
        self._depth -= 1
        return left

    def _chain(self, level: int) -> list[Expr]:
        """A long run of `or` is one call, not a deep tree."""
        operands = [self._expression(level + 1)]
        while _OPERATORS.get(self._next.key, (None,))[0] == level:
            self._at += 1
            operands.append(self._expression(level + 1))
        return operands

    def _division(self, function: str, dividend: Expr, divisor: Expr) -> Expr:
        result = divided(function, dividend, divisor)
        if may_be_zero(divisor):
            self._note_failure(DIVISION_BY_ZERO, [dividend, divisor], call("null_if_zero", divisor))
        return result

    def _note_failure(self, cause: str, arguments: Sequence[Expr], result: Expr) -> None:
        self._failures.append(
            Failure(cause, call("and", *(each.is_not_null() for each in arguments), result.is_null()))
        )

    def _count_only_where(self, condition: Expr, start: int, end: int | None = None) -> None:
        """Narrows these failures. In other rows they are not even computed, since that could raise an error."""
        self._failures[start:end] = [
            Failure(cause, call("when", happened, condition, False)) for cause, happened in self._failures[start:end]
        ]

    def _membership(self, value: Expr, start: int, negated: bool) -> Expr:
        """`start` is the number of the value's first token."""
        if negated:
            self._expect("in", 'After a value, "not" must be followed by "in".')
        found = value.is_in(self._arguments()) if self._take("(") else contains(self._expression(_ADD), value)
        return ~found if negated else found

    def _arguments(self) -> list[Expr]:
        return list(self._each_argument())

    def _each_argument(self) -> Iterator[Expr]:
        is_first = True
        while not self._take(")"):
            if not is_first:
                self._expect(",", "A comma or a closing ) is missing.")
            is_first = False
            yield self._expression()

    def _operand(self) -> Expr:
        token = self._next
        self._at += token.key != "<end>"
        try:
            return self._located(self._starting_with(token), token)
        except LiteError as error:
            raise error.at(self._since(token)) from None

    def _starting_with(self, token: Token) -> Expr:
        match token.key:
            case "<number>":
                return _number(token.text)
            case "<text>":
                return lit(fill_text(unquoted(token.text), self._parameters))
            case "<column>":
                return named(fill_text(token.text[1:-1], self._parameters))
            case "<parameter>":
                value = parameter_value(token.text[2:-1], self._parameters)
                return Expr(Lit(value, as_written=isinstance(value, float)))
            case "-" if self._next.key == "<number>":
                self._at += 1
                return _number(f"-{self._tokens[self._at - 1].text}")
            case "-":
                return call("neg", self._expression(_SIGN), wide=True)
            case "+":
                return self._expression(_SIGN)
            case "(":
                inner = self._expression()
                self._expect(")", "A closing ) is missing.")
                return inner
            case "not" if self._next.key != "(":
                return ~self._expression(_NOT)
            case "if" if self._has_arguments():
                return self._spreadsheet_if()
            case "if":
                return self._conditional()
            case word if word in _CONSTANTS:
                return lit(_CONSTANTS[word])
            case word if word.isidentifier() and word not in _BETWEEN_VALUES:
                return self._call(token)
        raise self._error("A value is missing.", token)

    def _has_arguments(self) -> bool:
        """Whether the bracket that comes next holds a list, and not just one value."""
        depth = 0
        for token in self._tokens[self._at :]:
            depth += (token.key == "(") - (token.key == ")")
            if depth < 1 or (depth == 1 and token.key == ","):
                break
        return depth == 1 and token.key == ","

    def _spreadsheet_if(self) -> Expr:
        self._take("(")
        parts = [(each, len(self._failures)) for each in self._each_argument()]
        if len(parts) != 3:
            raise FormulaError("Write it as if(condition, value, other value).")
        return self._choice(parts)

    def _conditional(self) -> Expr:
        parts: list[tuple[Expr, int]] = []
        while not parts or self._take("elseif"):
            parts.append((self._expression(), len(self._failures)))
            self._expect("then", 'Write it as: if condition then value else value endif. Here "then" is missing.')
            parts.append((self._expression(), len(self._failures)))
        self._expect("else", 'Every "if" needs an "else".')
        parts.append((self._expression(), len(self._failures)))
        self._expect("endif", 'Every "if" ends with "endif".')
        return self._choice(parts)

    def _choice(self, parts: Sequence[tuple[Expr, int]]) -> Expr:
        """Conditions and values as they are written, each with the number of failures up to its end."""
        exprs, ends = zip(*parts, strict=True)
        conditions = exprs[:-1:2]

        def by_branch(values: Sequence[Any]) -> Expr:
            return call("when", *chain(*zip(values, conditions, strict=False)), values[-1])

        taken = by_branch(range(len(conditions) + 1))
        for at in range(1, len(parts)):
            if ends[at - 1] < ends[at]:
                self._count_only_where(taken == at // 2 if at % 2 else taken >= at // 2, ends[at - 1], ends[at])
        return by_branch([*exprs[1::2], exprs[-1]])

    def _call(self, name: Token) -> Expr:
        if not self._take("("):
            raise FormulaError(f'Write a column as [{name.text}], and text as "{name.text}".')
        if name.key not in FUNCTIONS:
            hint = _STEPS_FOR.get(name.key) or did_you_mean(name.key, FUNCTIONS)
            raise self._error(f'There is no function "{name.text}".{hint}', name)
        function, earlier = FUNCTIONS[name.key], len(self._failures)
        arguments = self._arguments()
        try:
            function.signature.bind(*arguments)
        except TypeError:
            raise FormulaError(f"Write it as {name.key}{function.usage}.") from None
        result = function.build(*arguments)
        self._is_volatile |= function.is_volatile
        if function.handles_null:
            self._count_only_where(result.is_null(), earlier)
        if function.failure:
            self._note_failure(function.failure.format(name=name.key), arguments, result)
        return result


def _compared(value: Expr) -> Expr:
    """A file's true and false are read as booleans, so "true" in quotes must match those as well as text."""
    text = quoted(value)
    return typed(text) if text and text.lower() in ("true", "false") else value


def _number(text: str) -> Expr:
    if text.lstrip("-").isdecimal():
        return lit(int(text) if len(text) < 40 else float(text))
    return Expr(Lit(float(text), as_written=True))


@lru_cache(maxsize=1024)
def _without_parameters(text: str) -> Formula:
    return Parser(text, {}).whole()


def parse(text: str, parameters: Mapping[str, Any]) -> Formula:
    """An edit binds all later nodes anew, so their formulas are remembered, unless they hold the time or a draw."""
    if not parameters and not (known := _without_parameters(text)).is_volatile:
        return known
    return Parser(text, parameters).whole()


@recorded
def formula(text: str, /, **parameters: Any) -> Expr:
    """Polars lacks it: the expression that a formula stands for."""
    return Expr(parse(text, parameters).expr.tree)
