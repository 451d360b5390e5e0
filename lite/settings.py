"""How a setting presents itself. The drawers and the reference page are drawn from these annotations."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Meta, Struct

Editor: TypeAlias = Literal[
    "column",
    "right_column",
    "file",
    "table",
    "sql",
    "formula",
    "python",
    "long_text",
    "json",
    "secret",
    "flow",
    "right_selection",
    "type",
    "sheet",
    "selection",
    "column_formats",
    "mapping",
    "hidden",
]


class Options(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


def setting(
    label: str,
    help: str | None = None,
    *,
    editor: Editor | None = None,
    labels: Mapping[str, str] | None = None,
    suggestions: Sequence[str] | None = None,
    placeholder: str | None = None,
    item: str | None = None,
    when: Mapping[str, Sequence[object]] | None = None,
    advanced: bool = False,
    verbatim: bool = False,
) -> Meta:
    """`when` shows it only while sibling settings hold one of the listed values. `item` names a row of a list.

    In `verbatim` text, ${name} is not filled in.
    """
    extra = {
        "editor": editor,
        "labels": labels,
        "suggestions": suggestions,
        "placeholder": placeholder,
        "item": item,
        "when": when,
        "advanced": advanced,
        "verbatim": verbatim,
    }
    return Meta(title=label, description=help, extra={key: value for key, value in extra.items() if value})
