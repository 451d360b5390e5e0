"""The settings of a step that makes new columns out of text, and types them as a reader would."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from lite.api.frames.lazyframe import LazyFrame
from lite.formats.column_format import ColumnFormat
from lite.nodes.base import chosen_columns
from lite.settings import setting

_DETECTING = {"detect_types": [True]}
DetectTypes = Annotated[
    bool, setting("Detect the types", "Numbers and dates are found as in a file. Codes such as 007 stay text.")
]
Types = Annotated[
    dict[str, ColumnFormat],
    setting(
        "Types",
        "A type that you choose refuses any value that does not fit.",
        editor="column_formats",
        when=_DETECTING,
        advanced=True,
    ),
]
NullValues = Annotated[
    list[str], setting("Read as empty", "Such as NA or -.", item="value", when=_DETECTING, advanced=True)
]


def with_detected_types(
    frame: LazyFrame, names: Sequence[str] | None, types: dict[str, ColumnFormat], null_values: list[str]
) -> LazyFrame:
    """Type the columns of these names, or all columns."""
    given: dict[str, Any] = {"types": msgspec.to_builtins(types), "null_values": null_values}
    columns = [] if names is None else [chosen_columns(names)]
    return frame.detect_types(*columns, **{key: value for key, value in given.items() if value})
