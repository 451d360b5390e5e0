"""The grammar of formulas."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from lite.api.calls.recipes import recorded
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, lit, named, typed
from lite.errors import FormulaError, LimitError, LiteError, Span, did_you_mean
from lite.formula.failures import Failure, Failures, attempted
from lite.formula.functions import FUNCTIONS
from lite.formula.functions.base import string_literal
from lite.formula.functions.lists import item
from lite.formula.functions.numbers import DIVISION_BY_ZERO, divide, may_be_zero
from lite.formula.functions.spreadsheet import DIFFERENCES, HINTS
from lite.formula.functions.texts import contains
from lite.formula.tokens import Token, tokens, unquoted
from lite.plan.expressions import Lit, Located
from lite.sql.user_query import fill_text, parameter_value

_MAX_DEPTH = 60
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
_CONSTANTS = {"true": True, "false": False, "null": None}
_BETWEEN_VALUES = ("then", "elseif", "else", "endif", "and", "or")
KEYWORDS = ["if", *_BETWEEN_VALUES, "not", "in", *_CONSTANTS]


class Formula(NamedTuple):
    expr: Expr
    failures: list[Failure]
    is_volatile: bool
    # Where it is written as in a spreadsheet, but means something else there.
    differences: list[str]


class Parser:
    def __init__(self, text: str, parameters: Mapping[str, Any]) -> None:
        self._text, self._parameters = text, parameters
        self._tokens = list(tokens(text))
        self._position = self._depth = 0
        self._failures = Failures()
        self._differences: list[str] = []
        self._is_catching = False
        self._is_volatile = False

    def parse(self) -> Formula:
        self._accept("=")  # A formula may start with =, as in a spreadsheet.
        expr = self._expression()
        self._expect("<end>", "An operator is missing before this.")
        return Formula(expr, [each for each in self._failures if each.cause], self._is_volatile, self._differences)

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _accept(self, key: str) -> bool:
        self._position += (matches := self._next.key == key)
        return matches

    def _expect(self, key: str, message: str) -> None:
        if not self._accept(key):
            raise self._error(message, self._next)

    def _error(self, message: str, token: Token) -> FormulaError:
        return FormulaError(message).at(Span(self._text, token.start, token.end))

    def _place_since(self, first: Token) -> Span:
        return Span(self._text, first.start, self._tokens[self._position - 1].end)

    def _with_place(self, expr: Expr, first: Token) -> Expr:
        return expr if isinstance(expr.tree, Lit) else Expr(Located(expr.tree, self._place_since(first)))

    def _expression(self, min_precedence: int = _OR) -> Expr:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise LimitError(f"The formula nests more than {_MAX_DEPTH} levels deep, which is the limit.")
        start, earlier = self._position, len(self._failures)
        first, left = self._next, self._operand()
        while (found := _OPERATORS.get(self._next.key)) and found[0] >= min_precedence:
            level, function = found
            self._position += 1
            if function.endswith("in"):
                left = self._membership(left, start, negated=function != "in")
            elif level < _NOT:
                sign, operands = self._tokens[self._position - 1], [left, *self._chain(level)]
                if sign.key == "&" and any(string_literal(each) is not None for each in operands):
                    raise self._error('Join texts with +. Here & means "and".', sign)
                left = call(function, *operands)
                self._failures.handle_nulls(left, earlier)
            elif level == _COMPARE:
                left = call(function, left, _comparable(self._expression(_ADD)))
            elif function in ("truediv", "mod"):
                left = self._division(function, left, self._expression(level + 1))
            else:
                left = call(function, left, self._expression(level + 1), wide=True)
            left = self._with_place(left, first)
        self._depth -= 1
        return left

    def _chain(self, level: int) -> list[Expr]:
        """Parse a long run of `and` or `or` as one call, so that it does not become a deep tree."""
        operands = [self._expression(level + 1)]
        while _OPERATORS.get(self._next.key, (None,))[0] == level:
            self._position += 1
            operands.append(self._expression(level + 1))
        return operands

    def _division(self, function: str, dividend: Expr, divisor: Expr) -> Expr:
        result = divide(function, dividend, divisor)
        if may_be_zero(divisor):
            self._failures.note(DIVISION_BY_ZERO, [dividend, divisor], call("null_if_zero", divisor))
        return result

    def _membership(self, value: Expr, start: int, negated: bool) -> Expr:
        """Parse what follows `in` or `not in`. `start` is the index of the value's first token."""
        if negated:
            self._expect("in", 'After a value, "not" must be followed by "in".')
        found = value.is_in(self._arguments()) if self._accept("(") else contains(self._expression(_ADD), value)
        return ~found if negated else found

    def _arguments(self) -> list[Expr]:
        return list(self._each_argument())

    def _each_argument(self) -> Iterator[Expr]:
        is_first = True
        while not self._accept(")"):
            if not is_first:
                self._expect(",", "A comma or a closing ) is missing.")
            is_first = False
            yield self._expression()

    def _operand(self) -> Expr:
        token = self._next
        self._position += token.key != "<end>"
        try:
            value = self._with_place(self._operand_starting_with(token), token)
            while self._accept("["):
                value = self._with_place(self._index(value), token)
            return value
        except LiteError as error:
            raise error.at(self._place_since(token)) from None

    def _index(self, items: Expr) -> Expr:
        if self._next.key.isidentifier() and self._tokens[self._position + 1].key != "(":
            raise self._error("An operator is missing before this.", self._tokens[self._position - 1])
        position = self._expression()
        self._expect("]", "A closing ] is missing.")
        self._failures.note("", [items, position], found := item(items, position))
        return found

    def _operand_starting_with(self, token: Token) -> Expr:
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
                self._position += 1
                return _number(f"-{self._tokens[self._position - 1].text}")
            case "-":
                return call("neg", self._expression(_SIGN), wide=True)
            case "+":
                return self._expression(_SIGN)
            case "(":
                inner = self._expression()
                self._expect(")", "A closing ) is missing.")
                return inner
            case "not" if self._next.key != "(":
                return call("not", self._expression(_NOT))
            case "if" if self._has_arguments():
                return self._spreadsheet_if()
            case "if":
                return self._conditional()
            case "and" | "or" if self._next.key == "(":
                return self._call(token)
            case word if word in _CONSTANTS:
                return lit(_CONSTANTS[word])
            case word if word.isidentifier() and word not in _BETWEEN_VALUES:
                return self._call(token)
        raise self._error("A value is missing.", token)

    def _has_arguments(self) -> bool:
        """Whether the next parenthesis encloses a list of arguments, and not just one value."""
        depth = 0
        for token in self._tokens[self._position :]:
            depth += (token.key == "(") - (token.key == ")")
            if depth < 1 or (depth == 1 and token.key == ","):
                break
        return depth == 1 and token.key == ","

    def _spreadsheet_if(self) -> Expr:
        self._accept("(")
        if len(parts := self._branch_arguments()) != 3:
            raise FormulaError("Write it as if(condition, value, other value).")
        return self._build_branches(parts)

    def _branch_arguments(self) -> list[tuple[Expr, int]]:
        return [(each, len(self._failures)) for each in self._each_argument()]

    def _choice(self, name: str) -> Expr:
        """Parse the arguments of ifs, switch or choose as the branches of an if."""
        parts = self._branch_arguments()
        _check_arguments(name, parts)
        (subject, end), *rest = parts
        if name == "switch":
            parts = [
                (subject == _comparable(each) if index % 2 == 0 and index + 1 < len(rest) else each, until)
                for index, (each, until) in enumerate(rest)
            ]
        elif name == "choose":
            starts = [end, *(until for _, until in rest)]
            parts = [part for n, value in enumerate(rest) for part in ((subject == n + 1, starts[n]), value)]
        return self._build_branches(parts if len(parts) % 2 else [*parts, (lit(None), len(self._failures))])

    def _catch(self, name: str) -> Expr:
        """Parse the arguments of iferror or is_error."""
        earlier, was_catching, self._is_catching = len(self._failures), self._is_catching, True
        each = self._each_argument()
        arguments = list(islice(each, 1))
        self._is_catching = was_catching
        failed = self._failures.catch(arguments[0], earlier) if arguments else lit(False)
        arguments += each
        _check_arguments(name, arguments)
        self._failures.count_only_where(failed, earlier)
        return call("when", arguments[1], failed, attempted(arguments[0])) if name == "iferror" else failed

    def _conditional(self) -> Expr:
        parts: list[tuple[Expr, int]] = []
        while not parts or self._accept("elseif"):
            parts.append((self._expression(), len(self._failures)))
            self._expect("then", 'Write it as: if condition then value else value endif. Here "then" is missing.')
            parts.append((self._expression(), len(self._failures)))
        parts.append((self._expression() if self._accept("else") else lit(None), len(self._failures)))
        self._expect("endif", 'Every "if" ends with "endif".')
        return self._build_branches(parts)

    def _build_branches(self, parts: Sequence[tuple[Expr, int]]) -> Expr:
        """`parts` are the conditions and values in their written order, each with the number of failures up to its end."""
        exprs, ends = zip(*parts, strict=True)
        conditions = exprs[:-1:2]

        def by_branch(values: Sequence[Any]) -> Expr:
            return call("when", *chain(*zip(values, conditions, strict=False)), values[-1])

        branch = by_branch(range(len(conditions) + 1))
        for index in range(1, len(parts)):
            if ends[index - 1] < ends[index]:
                is_reached = branch == index // 2 if index % 2 else branch >= index // 2
                self._failures.count_only_where(is_reached, ends[index - 1], ends[index])
        return by_branch([*exprs[1::2], exprs[-1]])

    def _call(self, name: Token) -> Expr:
        if not self._accept("("):
            raise FormulaError(f'Write a column as [{name.text}], and text as "{name.text}".')
        if name.key not in FUNCTIONS:
            hint = f" {HINTS[name.key]}" if name.key in HINTS else did_you_mean(name.key, FUNCTIONS)
            raise self._error(f'There is no function "{name.text}".{hint}', name)
        if name.key in ("iferror", "is_error", "iserror"):
            return self._catch(name.key)
        if name.key in ("ifs", "switch", "choose"):
            return self._choice(name.key)
        function, earlier = FUNCTIONS[name.key], len(self._failures)
        arguments = self._arguments()
        _check_arguments(name.key, arguments)
        lenient = function.lenient if self._is_catching else None
        result = (lenient or function.build)(*arguments)
        self._is_volatile |= function.is_volatile
        if difference := DIFFERENCES.get((name.text, len(arguments))):
            self._differences.append(difference)
        if function.handles_null:
            self._failures.handle_nulls(result, earlier)
        if function.failure or function.searches or lenient:
            self._failures.note(function.failure.format(name=name.key), arguments, result, is_error=bool(lenient))
        return result


def _check_arguments(name: str, arguments: Sequence[object]) -> None:
    try:
        FUNCTIONS[name].signature.bind(*arguments)
    except TypeError:
        raise FormulaError(f"Write it as {name}{FUNCTIONS[name].usage}. {HINTS.get(name, '')}".strip()) from None


def _comparable(value: Expr) -> Expr:
    """A file's true and false are read as booleans, so "true" in quotes must match those as well as text."""
    text = string_literal(value)
    return typed(text) if text and text.lower() in ("true", "false") else value


def _number(text: str) -> Expr:
    if text.lstrip("-").isdecimal():
        return lit(int(text) if len(text) < 40 else float(text))
    return Expr(Lit(float(text), as_written=True))


@lru_cache(maxsize=1024)
def _parse_without_parameters(text: str) -> Formula:
    return Parser(text, {}).parse()


def parse(text: str, parameters: Mapping[str, Any]) -> Formula:
    """An edit binds all later nodes again, so parsed formulas are cached, unless they use the clock or randomness."""
    if not parameters and not (cached := _parse_without_parameters(text)).is_volatile:
        return cached
    return Parser(text, parameters).parse()


@recorded
def formula(text: str, /, **parameters: Any) -> Expr:
    """Parse a formula into an expression. Polars has no such function.

    Each keyword argument is the value of a ${name} parameter in the text.

    Examples:
        >>> import lite
        >>> frame = lite.LazyFrame({"price": [2, 5]})
        >>> frame.select(total=lite.formula("[price] * ${count}", count=3)).collect().rows()
        [(6,), (15,)]
    """
    return Expr(parse(text, parameters).expr.tree)
