"""Filters the choices of a notice or an error down to those that its node can accept."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import getitem
from typing import Any

import msgspec

from lite.flow.parameters import parameter_names
from lite.formats.options import ReadOptions
from lite.nodes.base import Node
from lite.nodes.manual_input import Cells
from lite.notices import Change, Choice
from lite.outside.options import RowsOptions


def applicable_choices(choices: Iterable[Choice], node: Node, *, of_source: bool) -> tuple[Choice, ...]:
    """Choices that name another node are left alone.

    A source's choices are read options. A node that reaches a file through code, a subflow or a virtual table has
    none, though a setting of its own may have the same name.
    """
    if of_source and not isinstance(node, ReadOptions | RowsOptions | Cells):
        return ()
    if isinstance(node, Cells):
        return node.adapt_choices(choices)
    return tuple(
        choice for choice in choices if choice.node or all(_is_valid(each, type(node)) for each in choice.changes)
    )


def keeping_parameters(choices: Iterable[Choice], stored: Mapping[str, Any]) -> tuple[Choice, ...]:
    """A node sees its parameters' values, so its choice could put a fixed value where the flow stores `${name}`."""
    return tuple(
        choice
        for choice in choices
        if choice.node or not any(_loses_parameter(each, stored) for each in choice.changes)
    )


def _loses_parameter(change: Change, stored: Any) -> bool:
    if change.value is msgspec.UNSET:
        return False  # Its label says what it removes.
    try:
        replaced = reduce(getitem, change.path, stored)
    except (LookupError, TypeError):
        return False
    return not parameter_names(replaced) <= parameter_names(change.value)


def _is_valid(change: Change, kind: type[Node]) -> bool:
    if change.value is msgspec.UNSET:
        return True
    settings: Any = msgspec.to_builtins(change.value)
    for key in reversed(change.path):
        settings = [settings] if isinstance(key, int) else {key: settings}
    try:
        msgspec.convert(settings, kind, strict=False)
    except msgspec.ValidationError:
        return False
    return True
