"""How a node declares its settings. The drawers and the node reference are generated from these annotations."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, TypeAlias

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
    "sheets",
    "selection",
    "column_formats",
    "display_format",
    "mapping",
    "value",
    "values",
    "replacements",
    "layout",  # set in the raw view of a file, not in the drawer
    "learned",  # set by the page, from what the step has seen
]

# The types of the settings that name columns of a node's input. They give the drawer its column picker or formula
# editor, and they let `lite/nodes/column_settings.py` find and rename the columns.
ColumnRole: TypeAlias = Literal["name", "formula", "result"]
ColumnName: TypeAlias = Annotated[str, Meta(extra={"column_role": "name"})]
FormulaText: TypeAlias = Annotated[str, Meta(extra={"column_role": "formula"})]
# The name of a column that the node writes, which replaces the input's column of that name if there is one.
ResultName: TypeAlias = Annotated[str, Meta(extra={"column_role": "result"})]


class Options(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """The base of every group of settings."""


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
    input: int = 0,
    flowfile: bool = False,
) -> Meta:
    """Describe a setting for the drawer and the node reference.

    Args:
        labels: What the drawer calls each value of a `Literal`.
        item: What the drawer calls one row of a list.
        when: The setting is shown only while the sibling settings have one of the listed values.
        advanced: The setting is shown under "More settings".
        verbatim: A ${name} in its text is not replaced with a parameter's value.
        input: The position of the node's input whose columns the setting names.
        flowfile: The setting exists only for imported Flowfile flows, and is shown only in a step that sets it.
    """
    extra = {
        "editor": editor,
        "labels": labels,
        "suggestions": suggestions,
        "placeholder": placeholder,
        "item": item,
        "when": when,
        "advanced": advanced or flowfile,
        "verbatim": verbatim,
        "input": input,
        "flowfile": flowfile,
    }
    return Meta(title=label, description=help, extra={key: value for key, value in extra.items() if value})
