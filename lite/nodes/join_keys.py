"""The keys of a join: how each pair of columns must relate, and what is compared in place of their values."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Literal, TypeAlias

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, when
from lite.dtypes import DataType, Schema, String
from lite.errors import SchemaError
from lite.nodes.base import chosen_columns
from lite.nodes.sides import Side
from lite.notices import Choice
from lite.settings import ColumnName, Options, setting

Ignored: TypeAlias = Literal["nothing", "case", "spaces", "both"]

# Each operator's label, and its symbol on the step's card.
OPERATORS = {
    "equals": ("equals", "="),
    "not_equals": ("does not equal", "≠"),
    "less_than": ("is less than", "<"),
    "at_most": ("is at most", "≤"),
    "greater_than": ("is more than", ">"),
    "at_least": ("is at least", "≥"),
    "between": ("is between", "between"),
    "covers": ("range includes", "includes"),
    "overlaps": ("range overlaps", "overlaps"),
    "before": ("finds the previous", "to the previous"),
    "after": ("finds the next", "to the next"),
    "nearest": ("finds the nearest", "to the nearest"),
    "contains": ("contains", "contains"),
    "part_of": ("is part of", "in"),
}
LEFT_RANGES, RIGHT_RANGES = ["covers", "overlaps"], ["between", "overlaps"]
NEAREST, SEARCHES = ["before", "after", "nearest"], ["contains", "part_of"]
_RANGED = {"operator": ["between", "covers", "overlaps"]}
_ENDS = {"both": "Both ends", "start": "Only its start", "end": "Only its end", "neither": "Neither end"}
_CONVERSIONS = {"given": "Their own types", "text": "Text", "number": "Numbers", "date": "Dates or times"}
# Text is read as an exact number, so that long codes are not rounded into each other.
_EXACT_NUMBER = dtypes.Decimal(38, 12)


class Key(Options, kw_only=True):
    left: Annotated[ColumnName, setting("Left column")] = ""
    operator: Annotated[
        Literal[tuple(OPERATORS)],  # type: ignore[valid-type]
        setting("Condition", labels={name: label for name, (label, _) in OPERATORS.items()}),
    ] = "equals"
    right: Annotated[ColumnName, setting("Right column", input=1)] = ""
    left_end: Annotated[ColumnName, setting("Left range ends at", when={"operator": LEFT_RANGES})] = ""
    right_end: Annotated[ColumnName, setting("Right range ends at", input=1, when={"operator": RIGHT_RANGES})] = ""
    ends: Annotated[Literal[tuple(_ENDS)], setting("A range includes", labels=_ENDS, when=_RANGED)] = "both"  # type: ignore[valid-type]
    open_ended: Annotated[bool, setting("An empty start or end means no limit", when=_RANGED)] = False
    tolerance: Annotated[
        str, setting("At most this far", placeholder="0.5, or 10 minutes", when={"operator": NEAREST})
    ] = ""
    or_equal: Annotated[bool, setting("An equal value counts", when={"operator": NEAREST})] = True
    # It is shown once an answer to differing types has set it.
    compare_as: Annotated[
        Literal[tuple(_CONVERSIONS)],  # type: ignore[valid-type]
        setting("Compare as", labels=_CONVERSIONS, when={"compare_as": ["text", "number", "date"]}),
    ] = "given"

    @property
    def left_names(self) -> list[str]:
        return [self.left, self.left_end] if self.operator in LEFT_RANGES else [self.left]

    @property
    def right_names(self) -> list[str]:
        return [self.right, self.right_end] if self.operator in RIGHT_RANGES else [self.right]

    def __str__(self) -> str:
        left, right = ("…".join(names) for names in (self.left_names, self.right_names))
        return left if self.operator == "equals" else f"{left} {OPERATORS[self.operator][1]} {right}"


def by_key(on: Sequence[Key], left: Sequence[str], right: Sequence[str]) -> Iterator[tuple[Key, list[str], list[str]]]:
    """Split each side's list of key columns into those of each key. A range has two."""
    lefts, rights = iter(left), iter(right)
    for key in on:
        yield key, list(islice(lefts, len(key.left_names))), list(islice(rights, len(key.right_names)))


def key_types(side: Side) -> Schema:
    """The proven types of a side's keys."""
    return side.frame.select(chosen_columns(list(dict.fromkeys(side.keys)))).schema


def folded(text: Expr, ignore: Ignored) -> Expr:
    """A text without what is ignored. Upper case also makes ß equal to ss, and ς to σ."""  # noqa: RUF002
    text = text.str.to_uppercase() if ignore in ("case", "both") else text
    return text.str.replace_all(r"[\s\p{Zs}\x{200b}]", "") if ignore in ("spaces", "both") else text


def with_comparable_keys(left: Side, right: Side, on: Sequence[Key], ignore: Ignored) -> tuple[Side, Side]:
    """Where a key's values must be converted or folded, add them as a temporary column, and make that the key."""
    if ignore == "nothing" and all(key.operator == "equals" and key.compare_as == "given" for key in on):
        # Proving types reads the files, so it is put off while the guessed types agree.
        a, b = (side.frame.engine.bind(side.frame.plan).schema for side in (left, right))
        guessed = zip(map(a.get, left.keys), map(b.get, right.keys), strict=True)
        if all(x is None or y is None or dtypes.supertype(x, y) for x, y in guessed):
            return left, right
    left_types, right_types = key_types(left), key_types(right)
    left_values: list[Expr | None] = []
    right_values: list[Expr | None] = []
    for position, (key, left_names, right_names) in enumerate(by_key(on, left.keys, right.keys)):
        columns = [(name, left_types[name]) for name in left_names] + [
            (name, right_types[name]) for name in right_names
        ]
        types = [dtype for _, dtype in columns]
        values = [_comparable(name, dtype, _target_type(key, dtype, types), ignore) for name, dtype in columns]
        _require_common_type(key, position, columns)
        left_values += values[: len(left_names)]
        right_values += values[len(left_names) :]
    return _with_keys(left, left_values, "left"), _with_keys(right, right_values, "right")


def _target_type(key: Key, dtype: DataType, types: Sequence[DataType]) -> DataType:
    """The type in which a column is compared. `types` are those of all the key's columns."""
    match key.compare_as:
        case "text":
            return String
        case "number" if dtype in (String, dtypes.Boolean):
            return dtypes.Float64 if any(each in dtypes.FLOATS for each in types) else _EXACT_NUMBER
        case "date" if dtype == String:
            return next(filter(dtypes.is_temporal, types), dtypes.Datetime())
    return dtype


def _comparable(name: str, dtype: DataType, target: DataType, ignore: Ignored) -> Expr | None:
    """None if the column is compared as it is."""
    if dtype == target:
        return folded(column(name), ignore) if dtype == String and ignore != "nothing" else None
    if target != String:
        value = column(name).str.strip_chars() if dtype == String else column(name)
        if target == _EXACT_NUMBER and dtype == String:
            # The cast would round these, so that different keys could match.
            value = when(~value.str.contains(rf"\.[0-9]{{{_EXACT_NUMBER.scale},}}[1-9]|[eE]")).then(value)
        return value.cast(target, strict=False)
    text = column(name).cast(String)
    # A code that was stored as a float reads 7.0, but its text on the other side is 7.
    has_decimals = dtypes.is_numeric(dtype) and dtype not in dtypes.INTEGERS
    return folded(text.str.replace(r"\.0+$", "") if has_decimals else text, ignore)


def _require_common_type(key: Key, position: int, columns: Sequence[tuple[str, DataType]]) -> None:
    types, path = [dtype for _, dtype in columns], ("on", position, "compare_as")
    targets = [_target_type(key, dtype, types) for dtype in types]
    as_text = Choice("Compare as text (007 is not 7)", path, "text")
    if key.operator in SEARCHES:
        for (name, dtype), target in zip(columns, targets, strict=True):
            if target != String:
                raise SchemaError(f'Only text can be searched, but "{name}" is {dtype}.', choices=[as_text])
    for (name, dtype), target in zip(columns, targets, strict=True):
        if not dtypes.supertype(targets[0], target):
            first, other = columns[0], dtype if types[0] == String else types[0]
            message = f'Cannot join on column "{first[0]}" ({first[1]}) and column "{name}" ({dtype}).'
            has_text, is_equality = String in (first[1], dtype), key.operator in ("equals", "not_equals")
            choices = [as_text] * (has_text and is_equality and not dtypes.is_nested(other))
            if all(each in (String, dtypes.Boolean) or dtypes.is_numeric(each) for each in types):
                choices.append(Choice("Compare as numbers (007 is 7)", path, "number"))
            elif has_text and dtypes.is_temporal(other):
                choices.append(Choice("Compare as dates or times", path, "date"))
            raise SchemaError(message if choices else f"{message} Give them one type first.", choices=choices)


def _with_keys(side: Side, values: Sequence[Expr | None], label: str) -> Side:
    added = {at: f"{label} key {at + 1} as compared" for at, value in enumerate(values) if value is not None}
    if not added:
        return side
    frame = side.frame.with_columns(value.alias(added[at]) for at, value in enumerate(values) if value is not None)
    keys = [added.get(at, name) for at, name in enumerate(side.keys)]
    return Side(frame, keys, [*side.unwanted, *added.values()], side.keys)
