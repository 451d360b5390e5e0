"""A notice about one column's type, and how like ones become a single question with one answer for all columns."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from lite.notices import Change, Choice, Notice, format_names


class ColumnNotice(Notice, frozen=True, kw_only=True):
    """`plural` says the same of several columns, and `plural_labels` has a label for each choice that fits them all."""

    column: str
    plural: str
    plural_labels: tuple[str, ...] = ()


def column_changes(column: str, settings: Mapping[str, Any]) -> tuple[Change, ...]:
    return tuple(Change(("columns", column, key), value) for key, value in settings.items())


def _for_all(label: str, choices: tuple[Choice, ...]) -> Choice:
    values: dict[tuple[str | int, ...], Any] = {}
    for change in (change for choice in choices for change in choice.changes):
        # The columns share one list of what is read as empty.
        is_shared = isinstance(change.value, list)
        values[change.path] = (
            [*dict.fromkeys(values.get(change.path, []) + change.value)] if is_shared else change.value
        )
    return replace(choices[0], label=label).with_changes(Change(*each) for each in values.items())


def grouped(notices: Iterable[Notice]) -> list[Notice]:
    """Each group stands where its first notice stood."""
    groups: dict[object, list[Any]] = {}
    for position, notice in enumerate(notices):
        if isinstance(notice, ColumnNotice):
            labels = notice.plural_labels or tuple(choice.label for choice in notice.choices)
            groups.setdefault((notice.plural, labels), []).append((notice, labels))
        else:
            groups[position] = [(notice, ())]
    return [_merged([notice for notice, _ in group], group[0][1]) for group in groups.values()]


def _merged(notices: list[ColumnNotice], labels: tuple[str, ...]) -> Notice:
    first = notices[0]
    if len(notices) == 1:
        return Notice(first.text, first.level, first.choices, first.node)
    choices = map(_for_all, labels, zip(*(notice.choices for notice in notices), strict=True))
    example = first.text.replace("Column ", "For example, ", 1)
    text = f"Columns {format_names(notice.column for notice in notices)} {first.plural}. {example}"
    return Notice(text, first.level, tuple(choices))
