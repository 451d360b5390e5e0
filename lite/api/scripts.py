"""Checks that an exported script makes in addition to the calls of its steps."""

from collections.abc import Sequence

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SchemaError
from lite.notices import format_names


def refuse_new_columns(frame: LazyFrame, known: Sequence[str]) -> None:
    """Fail if the frame has a column that is not in `known`.

    An exported script calls this before a step whose code lists the columns that existed when it was exported. Such a
    step would otherwise drop or skip a new column silently.

    >>> lite.refuse_new_columns(lite.from_dict({"id": [1], "note": ["new"]}), ["id"])
    Traceback (most recent call last):
    lite.errors.SchemaError: The script was made without the column "note". Export the flow again.
    """
    if new := [name for name in frame.columns if name not in known]:
        raise SchemaError(f"The script was made without the column {format_names(new)}. Export the flow again.")
