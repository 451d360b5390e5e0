"""Columns that are kept in the names of folders, such as year=2024, as Hive, Spark and Polars write them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from typing import TypeAlias
from urllib.parse import unquote

from msgspec.structs import replace

from lite import dtypes
from lite.engine.core import Engine
from lite.errors import FileError
from lite.formats.cells import Cells
from lite.formats.codecs.records import cells_of
from lite.formats.inference.typed_source import TypedSource
from lite.formats.options import ReadOptions
from lite.formats.values import source_of_rows
from lite.notices import Choice, Notice, format_names
from lite.plan.relations import Scan
from lite.sql.relation import Relation

Values: TypeAlias = dict[str, str | None]
_NULLS = ("", "__HIVE_DEFAULT_PARTITION__")
_IGNORE = Choice("Ignore the folders' names", ("partitions",), "none")


def _is_partition(folder: str) -> bool:
    return folder.find("=") > 0


def _unescape(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return text


def partition_values(path: str, root: str | None, options: ReadOptions) -> Values:
    """The values in the folders below `root`. With no root, those in the key=value folders directly above the file."""
    if options.partitions == "none" or "=" not in path:
        return {}
    folders = PurePosixPath(path).parent.parts
    start = len(folders if root is None else PurePosixPath(root).parts)
    if root is None or options.partitions == "all":
        start -= len(list(takewhile(_is_partition, reversed(folders[:start]))))
    values: Values = {}
    for folder in filter(_is_partition, folders[start:]):
        key, _, text = folder.partition("=")
        value = None if text in _NULLS else _unescape(text)
        if values.setdefault(_unescape(key), value) != value:
            raise FileError(f'The folders of {path} give "{key}" two values.', choices=[_IGNORE])
    return values


class PartitionColumns:
    """Their types are inferred like those of a text file's columns. `values` has each path's values, as text for SQL to cast."""

    def __init__(
        self, engine: Engine, by_path: Mapping[str, Values], options: ReadOptions, named: Callable[[Cells], list[str]]
    ) -> None:
        keys = list(dict.fromkeys(key for values in by_path.values() for key in values))
        rows: Sequence[Sequence[str | None]] = [[values.get(key) for key in keys] for values in by_path.values()]
        cells = cells_of(engine, source_of_rows("The folders' names", dict.fromkeys(keys, dtypes.String), rows))
        source = TypedSource(engine, cells, replace(options, bad_rows="fail", infer_rows=None), named(cells))
        typed = engine.rows(Scan((), source), _as_text)
        self.schema = source.schema
        self.values = {path: dict(zip(self.schema, row, strict=True)) for path, row in zip(by_path, typed, strict=True)}
        found = Notice(f"Read {format_names(self.schema)} from the folders' names.", choices=(_IGNORE,))
        self.notices = [found, *source.notices]


def _as_text(relation: Relation) -> str:
    items = ", ".join(f"CAST({column.sql} AS VARCHAR)" for column in relation.columns.values())
    return f"SELECT {items} FROM {relation.ordered}"
