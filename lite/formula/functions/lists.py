"""Functions that make and read lists."""

from collections.abc import Callable
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import concat_list, element, int_ranges, when
from lite.dtypes import Float64, List, String
from lite.formula.functions.base import Function, as_int64, as_position, as_text, as_whole, constant


def item(list: Expr, n: Any) -> Expr:
    position = as_position(n)
    return list.list.get(when(position > 0).then(position - 1).when(position < 0).then(position), null_on_oob=True)


def _sequence(first: Expr, last: Expr, step: Any = 1) -> Expr:
    return int_ranges(as_whole(first), as_whole(last) + as_whole(step).sign(), as_whole(step))


def _of_numbers(name: str) -> Callable[[Expr], Expr]:
    return lambda list: getattr(list.cast(List(Float64)).list, name)()


FUNCTIONS = {
    "split": Function(
        "A list of the pieces, with any spaces around them. list_trim removes those.",
        lambda text, separator: as_text(text).str.split(as_text(separator)),
    ),
    "regex_split": Function(
        "A list of the pieces between the matches of the regular expression.",
        lambda text, pattern: as_text(text).str.split(as_text(pattern), literal=False),
    ),
    "regex_extract_all": Function(
        "A list of the whole matches of the regular expression.",
        lambda text, pattern: as_text(text).str.extract_all(as_text(pattern)),
    ),
    "list": Function("A list of these values. Lists among them are joined.", lambda a, *more: concat_list(a, *more)),
    "sequence": Function("A list of the whole numbers from first to last, both included.", _sequence),
    "item": Function(
        "The nth item, also written list[n]: 1 is the first, and -1 the last. Null if there are fewer.",
        item,
        searches=True,
    ),
    "list_length": Function("The number of items.", lambda list: as_int64(list.list.len())),
    "list_contains": Function("Whether x is one of the items.", lambda list, x: list.list.contains(x)),
    "list_join": Function(
        "The items as one text. Nulls are skipped.",
        lambda list, separator=", ": list.cast(List(String)).list.join(constant(separator, str)),
    ),
    "list_trim": Function(
        "Each text trimmed, and the empty ones left out.",
        lambda list: list.list.eval(element().str.strip_chars()).list.filter(element() != ""),
    ),
    "list_sort": Function("In rising order.", lambda list: list.list.sort(nulls_last=True)),
    "list_unique": Function("Each item once.", lambda list: list.list.unique(maintain_order=True)),
    "list_intersection": Function(
        "The items of a that are also in b.", lambda a, b: a.list.filter(b.list.contains(element()))
    ),
    "list_difference": Function(
        "The items of a that are not in b.", lambda a, b: a.list.filter(~b.list.contains(element()))
    ),
    "list_sum": Function("The sum of the items, as a float. Text is read as numbers.", _of_numbers("sum")),
    "list_mean": Function("The mean of the items. Text is read as numbers.", _of_numbers("mean")),
    "list_min": Function("The smallest item.", lambda list: list.list.min()),
    "list_max": Function("The largest item.", lambda list: list.list.max()),
}
