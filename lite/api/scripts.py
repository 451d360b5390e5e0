"""What exported scripts call, beside the calls of their steps."""

from collections.abc import Sequence

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SchemaError
from lite.notices import listed


def refuse_new_columns(frame: LazyFrame, known: Sequence[str]) -> None:
    """Before a step that is written with the columns that it saw, and so would drop or pass over a new one."""
    if new := [name for name in frame.columns if name not in known]:
        raise SchemaError(f"The script was made without the column {listed(new)}. Export the flow again.")
