"""How a file differs from the one that a flow was built on."""

from typing import Annotated

from lite.engine.scan import Source
from lite.formats.reading.file_report import mapping_choices
from lite.notices import Choice, Notice, format_names
from lite.settings import Options, setting


class SeenColumn(Options):
    name: Annotated[str, setting("Name")]
    type: Annotated[str, setting("Type")]


class SeenColumns(Options):
    """While the files are the same, a change in the columns comes from the settings, and needs no notice."""

    files: Annotated[str, setting("Fingerprint of the files")]
    columns: Annotated[list[SeenColumn], setting("Columns")]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def _columns_of(source: Source) -> SeenColumns:
    return SeenColumns(source.fingerprint, [SeenColumn(name, str(dtype)) for name, dtype in source.schema.items()])


def current_columns(source: Source) -> SeenColumns | None:
    return None if source.unproven else _columns_of(source)


def changes_since(seen: SeenColumns | None, source: Source) -> list[Notice]:
    if seen is None or seen.files == source.fingerprint:
        return []
    before = {column.name: column.type for column in seen.columns}
    lacks, adds = (
        [name for name in before if name not in source.schema],
        [name for name in source.schema if name not in before],
    )
    retyped = [
        f'"{name}" is {dtype} and was {before[name]}'
        for name, dtype in source.schema.items()
        if before.get(name, str(dtype)) != str(dtype) and name not in source.unproven
    ]
    changes = [
        *([f"it lacks {format_names(lacks)}"] if lacks else []),
        *([f"it adds {format_names(adds)}"] if adds else []),
        *retyped[:6],
    ]
    if not changes:
        return []
    accept = Choice("Accept the new columns", ("seen",), _columns_of(source))
    text = f"The file differs from the one read before: {'; '.join(changes)}."
    return [Notice(text, "warning", (*mapping_choices(lacks, adds), accept))]
