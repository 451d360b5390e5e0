"""The functions behind selectors. Each returns a function from a schema to the names of the chosen columns."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from lite.dtypes import DataType, Schema, TypeLike, as_dtype
from lite.errors import SettingsError, missing_column

Pick: TypeAlias = Callable[[Schema], list[str]]


def matches(name: str, pattern: str) -> bool:
    try:
        return bool(re.search(pattern, name))
    except re.error as error:
        raise SettingsError(f"The regular expression is not valid: {error}.") from None


def is_pattern(name: str) -> bool:
    return name.startswith("^") and name.endswith("$")


def by_names(names: Sequence[str], strict: bool = True) -> Pick:
    """Selects by name, in the order given. `*` and `^pattern$` are expanded unless a column has that name."""

    def matching(name: str, schema: Schema) -> list[str]:
        if name in schema:
            return [name]
        if name == "*" or is_pattern(name):
            return [other for other in schema if name == "*" or matches(other, name)]
        if strict:
            raise missing_column(name, schema)
        return []

    return lambda schema: list(dict.fromkeys(found for name in names for found in matching(name, schema)))


def name_at(names: Sequence[str], index: int) -> str:
    if not -len(names) <= index < len(names):
        raise SettingsError(f"The table has no column at index {index}.")
    return names[index]


def by_indices(indices: Sequence[int]) -> Pick:
    def pick(schema: Schema) -> list[str]:
        names = list(schema)
        return [name_at(names, index) for index in indices]

    return pick


def where(test: Callable[[str, DataType], object]) -> Pick:
    return lambda schema: [name for name, dtype in schema.items() if test(name, dtype)]


def by_types(wanted: Sequence[TypeLike]) -> Pick:
    """Selects by type. A class, such as Datetime, matches that type with any parameters."""

    def fits(dtype: DataType, kind: TypeLike) -> bool:
        return type(dtype) is kind or (
            getattr(kind, "__name__", "") not in ("List", "Array", "Enum", "Struct") and dtype == as_dtype(kind)
        )

    return where(lambda _, dtype: any(fits(dtype, kind) for kind in wanted))


def in_table_order(pick: Pick) -> Pick:
    return combined(pick, pick, lambda is_chosen, _: is_chosen)


def combined(left: Pick, right: Pick, keep: Callable[[bool, bool], bool]) -> Pick:
    """Applies a set operation to two selections. The result is in the table's column order."""

    def pick(schema: Schema) -> list[str]:
        first, second = set(left(schema)), set(right(schema))
        return [name for name in schema if keep(name in first, name in second)]

    return pick
