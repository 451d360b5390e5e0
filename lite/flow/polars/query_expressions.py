"""Reads the expressions of a plain SELECT, with the meanings that DuckDB gives them."""

import datetime
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, NoReturn

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import (
    call,
    coalesce,
    concat_str,
    len_,
    lit,
    max_horizontal,
    min_horizontal,
    named,
    when,
)
from lite.api.frames.lazyframe import LazyFrame
from lite.flow.polars.code import NotInPolarsError
from lite.plan.expressions import Lit
from lite.sql.query_tokens import Token, tokens_of

_OR, _AND, _NOT, _COMPARE, _ADD, _MULTIPLY, _SIGN = range(7)
_COMPARISONS = {"=": "eq", "==": "eq", "<>": "ne", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_LEVELS = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys([*_COMPARISONS, "is", "not", "in", "between", "like", "ilike"], _COMPARE),
    **dict.fromkeys(["+", "-", "||"], _ADD),
    **dict.fromkeys(["*", "/"], _MULTIPLY),
}
_TYPES = {
    **dict.fromkeys(["int", "integer"], dtypes.Int32),
    **dict.fromkeys(["varchar", "text", "string"], dtypes.String),
    "bigint": dtypes.Int64,
    "double": dtypes.Float64,
    "date": dtypes.Date,
}


def _constant(value: Expr, kind: type) -> Any:
    if not isinstance(found := getattr(value.tree, "value", None), kind):
        raise NotInPolarsError("Its query has a column where a script needs a constant.")
    return found


_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "count": lambda x: x.count().cast(dtypes.Int64),
    "sum": lambda x: when(x.count() > 0).then(x.sum(wide=True)),
    **dict.fromkeys(["avg", "mean"], Expr.mean),
    **{name: getattr(Expr, name) for name in ("min", "max", "abs")},
    **dict.fromkeys(["coalesce", "ifnull"], coalesce),
    "nullif": lambda a, b: when(a.ne(b).fill_null(True)).then(a),
    "greatest": max_horizontal,
    "least": min_horizontal,
    "round": lambda x, places=None: x.round(0 if places is None else _constant(places, int), "half_away_from_zero"),
    "length": lambda x: x.str.len_chars().cast(dtypes.Int64),
    "lower": lambda x: x.str.to_lowercase(),
    "upper": lambda x: x.str.replace_all("ß", "ẞ", literal=True).str.to_uppercase(),
    "left": lambda x, n: x.str.head(n),
    "right": lambda x, n: x.str.tail(n),
    "contains": lambda x, part: x.str.contains(part, literal=True),
    "starts_with": lambda x, part: x.str.starts_with(part),
    "ends_with": lambda x, part: x.str.ends_with(part),
    **{
        name: lambda x, name=name: call(f"dt.{name}", x).cast(dtypes.Int64)
        for name in ("year", "quarter", "month", "day")
    },
}


class Column(NamedTuple):
    """`name` is what the query calls it, and `own` is its name in the frame, where no two are alike."""

    table: str
    name: str
    own: str
    is_hidden: bool = False


class ExpressionParser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, list[Token]()
        for token in tokens_of(text):
            before = self._tokens[-1] if self._tokens and self._tokens[-1].end == token.start else None
            if before and before.key + token.key in (*_COMPARISONS, "||", "::", "//", "**"):
                token = self._tokens.pop()._replace(key=before.key + token.key, end=token.end)
            self._tokens.append(token)
        self.position = 0
        self.columns: list[Column] = []
        self.aliases: dict[str, Expr] = {}
        self._frame: LazyFrame | None = None

    def use(self, frame: LazyFrame, columns: list[Column]) -> None:
        """Sets the table that names refer to."""
        self._frame, self.columns = frame, columns

    @property
    def next(self) -> Token:
        return self._tokens[self.position] if self.position < len(self._tokens) else Token("", None, 0, 0, -1)

    def key_at(self, ahead: int) -> str:
        return "".join(each.key for each in self._tokens[self.position + ahead :][:1])

    def accept(self, key: str) -> bool:
        self.position += (found := self.next.key == key)
        return found

    def expect(self, key: str) -> bool:
        return self.accept(key) or self.fail()

    def fail(self) -> NoReturn:
        near = " ".join(self._text[self.next.start :].split())[:30] if self.next.key else "its end"
        raise NotInPolarsError(f'Its query has SQL that a script does not have, at "{near}". Use other steps for that.')

    def skip_to(self, key: str) -> None:
        depth = self._tokens[self.position - 1].depth
        while self.next.depth >= depth and (self.next.key, self.next.depth) != (key, depth):
            self.position += 1

    def name(self) -> str:
        token = self.next if self.next.name else self.fail()
        self.position += 1
        written = self._text[token.start : token.end]
        return written[1:-1].replace('""', '"') if written[0] == '"' else written

    def find(self, name: str, table: str | None = None, columns: Sequence[Column] = ()) -> str:
        matching = [each for each in columns or self.columns if each.name.lower() == name.lower()]
        found = [each for each in matching if (each.table == table.lower() if table else not each.is_hidden)]
        if len(found) != 1:
            raise NotInPolarsError(f'Its query has "{name}", which is not one column of its tables.')
        return found[0].own

    def _dtype(self, value: Expr) -> dtypes.DataType:
        assert self._frame is not None
        return self._frame.select(value=value).schema["value"]

    def _like(self, other: Expr, value: Expr) -> Expr:
        """DuckDB reads a text in quotes as the type that it is compared with."""
        if not isinstance(text := getattr(value.tree, "value", None), str):
            return value
        dtype = self._dtype(other)
        if not dtypes.is_date_or_datetime(dtype):
            return value
        return lit((datetime.date if dtype == dtypes.Date else datetime.datetime).fromisoformat(text))

    def expression(self, least: int = _OR) -> Expr:
        left = self._operand()
        while self.accept("::"):
            left = self._cast(left)
        while (level := _LEVELS.get(key := self.next.key, -1)) >= least:
            if level == _COMPARE and key not in _COMPARISONS:
                left = self._test(left)
                continue
            self.position += 1
            right = self.expression(level + 1)
            if key in _COMPARISONS:
                left = call(_COMPARISONS[key], self._like(right, left), self._like(left, right))
            elif key == "||":
                left = concat_str(left, right)
            elif key == "/":
                left = left.cast(dtypes.Float64) / right.cast(dtypes.Float64)
            elif level > _COMPARE and any(dtypes.is_temporal(self._dtype(each)) for each in (left, right)):
                raise NotInPolarsError("Its query adds or subtracts dates. Use a Formula step for that.")
            else:
                function = {"+": "add", "-": "sub", "*": "mul"}.get(key, key)
                left = call(function, left, right, **({"wide": True} if level > _COMPARE else {}))
        return left

    def _test(self, value: Expr) -> Expr:
        is_null_test, negated = self.accept("is"), self.accept("not")
        if is_null_test:
            self.expect("null")
            test = value.is_null()
        elif self.accept("between"):
            low = self.expression(_ADD)
            self.expect("and")
            high = self.expression(_ADD)
            test = (value >= self._like(value, low)) & (value <= self._like(value, high))
        elif self.accept("in") and self.expect("("):
            test = call("or", *(value == self._like(value, each) for each in self._arguments()))
        else:
            flags = "(?si)" if self.accept("ilike") else "(?s)" * self.expect("like")
            parts = re.split("([%_])", _constant(self.expression(_ADD), str))
            pattern = "".join({"%": ".*", "_": "."}.get(part, re.escape(part)) for part in parts)
            test = value.str.contains(f"{flags}^{pattern}$")
        return ~test if negated else test

    def _arguments(self) -> list[Expr]:
        values = [self.expression()]
        while self.accept(","):
            values.append(self.expression())
        self.expect(")")
        return values

    def _cast(self, value: Expr) -> Expr:
        target = _TYPES.get(self.next.key) or self.fail()
        self.position += 1
        if isinstance(tree := value.tree, Lit) and target == dtypes.Float64:
            return lit(float(tree.value))
        if isinstance(tree, Lit) and type(tree.value) is int and target in dtypes.INTEGERS:
            return value
        source = self._dtype(value)
        if target == dtypes.String and source not in (*dtypes.INTEGERS, dtypes.Date, dtypes.String):
            raise NotInPolarsError(f"Its query casts {source} to text, which Polars writes in another way.")
        if target in dtypes.INTEGERS and dtypes.is_numeric(source):
            value = value.round(0, "half_to_even" if source in dtypes.FLOATS else "half_away_from_zero")
        return value.cast(target, exact=source == dtypes.String)

    def _case(self) -> Expr:
        subject = None if self.next.key == "when" else self.expression()
        parts = []
        while self.accept("when"):
            test = self.expression() if subject is None else subject == self._like(subject, self.expression())
            self.expect("then")
            parts += [self.expression(), test]
        otherwise = self.expression() if self.accept("else") else lit(None)
        self.expect("end")
        return call("when", *parts, otherwise)

    def _call(self, name: str) -> Expr:
        if name == "cast":
            value = self.expression()
            self.expect("as")
            value = self._cast(value)
        elif name == "count" and self.accept("*"):
            value = len_().cast(dtypes.Int64)
        elif name == "count" and self.accept("distinct"):
            value = self.expression().drop_nulls().n_unique().cast(dtypes.Int64)
        elif name in _FUNCTIONS:
            try:
                return _FUNCTIONS[name](*self._arguments())
            except TypeError:
                self.fail()
        else:
            raise NotInPolarsError(f"Its query uses {name}(), which a script does not have. Use other steps for that.")
        self.expect(")")
        return value

    def _operand(self) -> Expr:
        token = self.next
        if token.key[:1] == "'":
            self.position += 1
            return lit(self._text[token.start + 1 : token.end - 1].replace("''", "'"))
        if re.fullmatch(r"[\d.]*\d", token.key):
            self.position += 1
            return lit(int(token.key) if token.key.isdecimal() else Decimal(token.key))
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.accept("-"):
            value = self.expression(_SIGN)
            return lit(-value.tree.value) if isinstance(value.tree, Lit) else -value
        if self.accept("not"):
            return ~self.expression(_NOT)
        if self.accept("case"):
            return self._case()
        for word, constant in {"true": True, "false": False, "null": None}.items():
            if self.accept(word):
                return lit(constant)
        if token.key == "date" and self.key_at(1)[:1] == "'":
            self.position += 1
            return lit(datetime.date.fromisoformat(_constant(self._operand(), str)))
        name = self.name()
        if self.accept("("):
            return self._call(name.lower())
        if self.accept("."):
            return named(self.find(self.name(), name))
        is_alias = name.lower() in self.aliases and all(each.name.lower() != name.lower() for each in self.columns)
        return self.aliases[name.lower()] if is_alias else named(self.find(name))
