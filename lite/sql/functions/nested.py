"""Lists and structs."""

from functools import partial
from typing import Any, NamedTuple

from lite import dtypes
from lite.dtypes import Boolean, DataType, Int64, List, String, Struct, UInt32
from lite.errors import DuplicateColumnError, SchemaError, missing_column
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.casts import cast
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.functions.strings import join_strings
from lite.sql.terms import Result, Term, unify
from lite.sql.text import failure, identifier
from lite.sql.types import field_of, sql_type, struct_of


def items_of(term: Term, action: str) -> tuple[str, DataType]:
    """Checks that the term is a list, and returns its SQL and the type of its items."""
    term.require(isinstance(term.dtype, List), action, "a list")
    dtype = term.dtype if isinstance(term.dtype, List) else List(dtypes.Null)
    return term.as_type(dtype), dtype.inner


class _Items(NamedTuple):
    """The Aggregator of a list."""

    items: str
    is_repeatable: bool = True

    def __call__(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        return f"list_aggregate(list_transform({self.items}, lambda each: {arguments}), '{function}')"

    def repeatably(self, function: str, *arguments: str) -> str:
        return self(function, *arguments)


def _aggregate_items(name: str, term: Term, **options: Any) -> Result:
    items, inner = items_of(term, f"list.{name}")
    sql, dtype = AGGREGATIONS[name](_Items(items), Term("each", inner, term.name), **options)
    return f"CASE WHEN {items} IS NOT NULL THEN {sql} END", dtype


def _get(term: Term, index: Term, null_on_oob: bool) -> Result:
    (items, inner), position = items_of(term, "list.get"), typed_argument(index, Int64, "list.get")
    item = f"{items}[{position} + CAST({position} >= 0 AS INTEGER)]"
    out_of_bounds = failure(
        f'A list of column "{term.name}" has no item at index ', f"CAST({position} AS VARCHAR)", "."
    )
    checked = f"CASE WHEN {position} >= len({items}) OR {position} < -len({items}) THEN {out_of_bounds} ELSE {item} END"
    return item if null_on_oob else checked, inner


def _slice(term: Term, offset: Term, length: Term) -> Result:
    (items, inner), start = items_of(term, "list.slice"), typed_argument(offset, Int64, "list.slice")
    start = f"(CASE WHEN {start} < 0 THEN {start} + len({items}) ELSE {start} END)"
    count = typed_argument(length, Int64, "list.slice")
    end = f"{start} + CASE WHEN {count} >= 0 THEN {count} ELSE 1 << 30 END"
    return f"CASE WHEN {start} IS NOT NULL THEN {items}[greatest({start}, 0) + 1:greatest({end}, 0)] END", List(inner)


def _contains(term: Term, item: Term) -> Result:
    items, inner = items_of(term, "list.contains")
    (_, wanted), common = unify(Term("NULL", inner, term.name), item, action="compare")
    position = f"list_position({term.as_type(List(common))}, {wanted})"
    return f"CASE WHEN {items} IS NOT NULL THEN {position} IS NOT NULL END", Boolean


def _transform_list(template: str, term: Term) -> Result:
    items, inner = items_of(term, "A list function")
    return template.format(items), List(inner)


def _sort(term: Term, descending: bool, nulls_last: bool) -> Result:
    order = f"'{'DESC' if descending else 'ASC'}', 'NULLS {'LAST' if nulls_last else 'FIRST'}'"
    return _transform_list(f"list_sort({{}}, {order})", term)


def _join(term: Term, separator: str, ignore_nulls: bool) -> Result:
    items, inner = items_of(term, "list.join")
    term.require(inner in (String, dtypes.Null), "list.join", "a list of text")
    text = join_strings(items, Term.of(separator).sql)
    return text if ignore_nulls else f"CASE WHEN list_count({items}) = len({items}) THEN {text} END", String


def _concat_list(*terms: Term) -> Result:
    lists = [t if isinstance(t.dtype, List) else Term(f"[{t.as_type(t.dtype)}]", List(t.dtype), t.name) for t in terms]
    operands, dtype = unify(*lists, action="combine")
    return f"({' || '.join(operands)})", dtype


def _flatten(term: Term, empty_as_null: bool, keep_nulls: bool) -> Result:
    """Joins the lists within a list. Values that are not lists are left alone, as Polars' explode leaves them."""
    lists, inner = items_of(term, "explode")
    if not isinstance(inner, List):
        return lists, List(inner)
    if_null, if_empty = ("[NULL]" if is_kept else "[]" for is_kept in (keep_nulls, empty_as_null))
    filled = f"CASE WHEN each IS NULL THEN {if_null} WHEN len(each) = 0 THEN {if_empty} ELSE each END"
    return f"flatten(list_transform({lists}, lambda each: {filled}))", List(inner.inner)


def _gather(term: Term, indices: Term, null_on_oob: bool) -> Result:
    positions, dtype = items_of(indices, "gather")
    item, inner = _get(term, Term("wanted", dtype, indices.name), null_on_oob)
    return f"CASE WHEN {term.sql} IS NOT NULL THEN list_transform({positions}, lambda wanted: {item}) END", List(inner)


def _repeat_by(term: Term, times: Term) -> Result:
    count = typed_argument(times, Int64, "A repeat")
    checked = f"CASE WHEN {count} < 0 THEN {failure('Nothing can be repeated ', f'CAST({count} AS VARCHAR)', ' times.')} ELSE {count} END"
    return f"list_transform(range({checked}), lambda each: {term.as_type(term.dtype)})", List(term.dtype)


def _set_operation(left: Term, right: Term, keep: str) -> Result:
    """`keep` tests an item by whether it is in the left list, {0}, and in the right one, {1}."""
    for term in (left, right):
        items_of(term, "A set operation")
    (first, second), dtype = unify(left, right, action="combine")
    test = keep.format(*(f"(list_position({items}, each) IS NOT NULL)" for items in (first, second)))
    return RULES["list.unique"](Term(f"list_filter({first} || {second}, lambda each: {test})", dtype))


def _to_array(term: Term, width: int) -> Result:
    dtype = dtypes.Array(items_of(term, "list.to_array")[1], (width,))
    return cast(term.sql, term.dtype, dtype, "strict", term.name), dtype


def _fields(term: Term, action: str) -> dict[str, DataType]:
    term.require(isinstance(term.dtype, Struct), action, "a struct")
    return dict(getattr(term.dtype, "fields", ()))


def _struct(*terms: Term) -> Result:
    dtype = Struct(tuple((term.name, term.dtype) for term in terms))
    if len(dict(dtype.fields)) < len(terms):
        raise DuplicateColumnError("Two fields of a struct would have the same name. Rename one of them.")
    packed = ", ".join(f"{identifier(term.name)} := {term.sql}" for term in terms)
    return f"CAST(struct_pack({packed}) AS {sql_type(dtype)})", dtype


def _field(term: Term | None = None, *, name: str) -> Result:
    if term is None:
        raise SchemaError("field() works only within struct.with_fields.")
    if name not in (fields := _fields(term, "struct.field")):
        raise missing_column(name, fields)
    return field_of(term.sql, name), fields[name]


def _rename_fields(term: Term, names: list[str]) -> Result:
    fields = _fields(term, "struct.rename_fields")
    if len(set(names)) != len(names) or len(names) != len(fields):
        raise SchemaError(f"struct.rename_fields needs one unique name for each field of {term.describe()}.")
    pairs = list(zip(names, fields.items(), strict=True))
    renamed = struct_of(term.sql, {new: field_of(term.sql, old) for new, (old, _) in pairs})
    return renamed, Struct(tuple((new, dtype) for new, (_, dtype) in pairs))


def _with_fields(term: Term, *added: Term) -> Result:
    fields = {name: Term(field_of(term.sql, name), dtype) for name, dtype in _fields(term, "with_fields").items()}
    fields |= {each.name: each for each in added}
    dtype = Struct(tuple((name, each.dtype) for name, each in fields.items()))
    return f"CAST({struct_of(term.sql, {name: each.sql for name, each in fields.items()})} AS {sql_type(dtype)})", dtype


def _entries(term: Term) -> Result:
    term.require(isinstance(term.dtype, dtypes.Map), "entries", "a map")
    parts = tuple((part, getattr(term.dtype, part, dtypes.Null)) for part in ("key", "value"))
    return f"map_entries({term.sql})", List(Struct(parts))


RULES: dict[str, Rule] = {
    **{
        f"list.{name}": partial(_aggregate_items, name)
        for name in ("sum", "min", "max", "mean", "median", "std", "var", "any", "all")
    },
    "list.len": lambda term: (f"CAST(len({items_of(term, 'list.len')[0]}) AS UINTEGER)", UInt32),
    "list.get": _get,
    "list.slice": _slice,
    "list.contains": _contains,
    "list.sort": _sort,
    "list.join": _join,
    "list.reverse": partial(_transform_list, "list_reverse({})"),
    "list.drop_nulls": partial(_transform_list, "list_filter({}, lambda each: each IS NOT NULL)"),
    "list.unique": partial(_transform_list, "list_filter({0}, lambda each, place: list_position({0}, each) = place)"),
    "fixed": lambda column: (column.sql, column.dtype),
    "repeat_by": _repeat_by,
    "list.flatten": _flatten,
    "list.gather": _gather,
    "list.set_operation": _set_operation,
    "list.to_array": _to_array,
    "list.as_array": lambda term, like: (
        _to_array(term, like.dtype.size) if isinstance(like.dtype, dtypes.Array) else (term.sql, term.dtype)
    ),
    "struct.with_fields": _with_fields,
    "concat_list": _concat_list,
    # The terms have one type.
    "list": lambda *terms: (f"[{', '.join(term.as_type(term.dtype) for term in terms)}]", List(terms[0].dtype)),
    "int_ranges": lambda *terms: (
        f"range({', '.join(typed_argument(t, Int64, 'int_ranges') for t in terms)})",
        List(Int64),
    ),
    "entries": _entries,
    "struct": _struct,
    "struct.field": _field,
    "struct.rename_fields": _rename_fields,
}
