"""The grammar of formulas."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from lite.api.expr import Expr
from lite.api.functions import call, lit, named, typed
from lite.api.recipes import recorded
from lite.errors import FormulaError, LimitError, LiteError, Place, did_you_mean
from lite.formula.functions import FUNCTIONS, contains, quoted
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


class Formula(NamedTuple):
    expr: Expr
    # For each call that gives null where it cannot read its argument: its name, and whether it did so.
    misses: list[tuple[str, Expr]]
    is_volatile: bool


class _Parser:
    def __init__(self, text: str, parameters: Mapping[str, Any]) -> None:
        self._text, self._parameters = text, parameters
        self._tokens = list(tokens(text))
        self._at = self._depth = 0
        self._misses: list[tuple[str, Expr]] = []
        self._is_volatile = False

    def whole(self) -> Formula:
        self._take("=")  # as a spreadsheet's formulas start
        expr = self._expression()
        self._expect("<end>", "An operator is missing before this.")
        return Formula(expr, self._misses, self._is_volatile)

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
        first, left = self._next, self._operand()
        while (found := _OPERATORS.get(self._next.key)) and found[0] >= loosest:
            level, function = found
            self._at += 1
            if function.endswith("in"):
                left = self._membership(left, negated=function != "in")
            elif level < _NOT:
                sign, operands = self._tokens[self._at - 1], [left, *self._chain(level)]
                if sign.key == "&" and any(quoted(each) is not None for each in operands):
                    raise self._error('Join texts with +. Here & means "and".', sign)
                left = call(function, *operands)
            elif level == _COMPARE:
                left = call(function, left, _compared(self._expression(_ADD)))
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

    def _membership(self, value: Expr, negated: bool) -> Expr:
        if negated:
            self._expect("in", 'After a value, "not" must be followed by "in".')
        found = value.is_in(self._arguments()) if self._take("(") else contains(self._expression(_ADD), value)
        return ~found if negated else found

    def _arguments(self) -> list[Expr]:
        arguments: list[Expr] = []
        while not self._take(")"):
            if arguments:
                self._expect(",", "A comma or a closing ) is missing.")
            arguments.append(self._expression())
        return arguments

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
        match self._arguments():
            case [condition, then, otherwise]:
                return call("when", then, condition, otherwise)
        raise FormulaError("Write it as if(condition, value, other value).")

    def _conditional(self) -> Expr:
        branches: list[Expr] = []
        while not branches or self._take("elseif"):
            condition = self._expression()
            self._expect("then", 'Write it as: if condition then value else value endif. Here "then" is missing.')
            branches += [self._expression(), condition]
        self._expect("else", 'Every "if" needs an "else".')
        branches.append(self._expression())
        self._expect("endif", 'Every "if" ends with "endif".')
        return call("when", *branches)

    def _call(self, name: Token) -> Expr:
        if not self._take("("):
            raise FormulaError(f'Write a column as [{name.text}], and text as "{name.text}".')
        if name.key not in FUNCTIONS:
            hint = _STEPS_FOR.get(name.key) or did_you_mean(name.key, FUNCTIONS)
            raise self._error(f'There is no function "{name.text}".{hint}', name)
        function, arguments = FUNCTIONS[name.key], self._arguments()
        try:
            function.signature.bind(*arguments)
        except TypeError:
            raise FormulaError(f"Write it as {name.key}{function.usage}.") from None
        result = function.build(*arguments)
        self._is_volatile |= function.is_volatile
        self._misses += [(name.key, arguments[0].is_not_null() & result.is_null())] if function.is_lenient else []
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
    return _Parser(text, {}).whole()


def parse(text: str, parameters: Mapping[str, Any]) -> Formula:
    """An edit binds all later nodes anew, so their formulas are remembered, unless they hold the time or a draw."""
    if not parameters and not (known := _without_parameters(text)).is_volatile:
        return known
    return _Parser(text, parameters).whole()


@recorded
def formula(text: str, /, **parameters: Any) -> Expr:
    """Polars lacks it: the expression that a formula stands for."""
    return Expr(parse(text, parameters).expr.tree)
