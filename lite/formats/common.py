"""What the readers and writers share."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from arro3.core import RecordBatch, Schema as ArrowSchema

from lite.dtypes import DataType
from lite.engine.arrow import dtype_of
from lite.errors import FileError, LiteError, UnsupportedError
from lite.notices import Notice, format_names
from lite.runtime.contracts import Blob
from lite.runtime.patches.arro3 import fields_of


@dataclass(frozen=True)
class File:
    name: str
    blob: Blob


@dataclass
class Written:
    """What a writer wrote: the number of rows, and its notices."""

    rows: int = 0
    notices: list[Notice] = field(default_factory=list)

    def counting(self, batches: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
        for batch in batches:
            self.rows += batch.num_rows
            yield batch


@contextmanager
def decoding(name: str, kind: str) -> Iterator[None]:
    """Turn any failure of a decoding library into a FileError that names the file."""
    try:
        yield
    except UnsupportedError as error:
        raise UnsupportedError(f"{name}: {error}") from None
    except (LiteError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a Rust panic is not an Exception
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise FileError(f"{name} is damaged, or is not {kind}: {cause}") from None


def digest_of(blob: Blob) -> str:
    with blob.open() as content:
        return str(hashlib.file_digest(content, "sha1").hexdigest())  # type: ignore[call-overload]


def unique_names(given: Iterable[str]) -> tuple[list[str], list[Notice]]:
    """A name for each column: the blank ones are numbered, and so are repeats."""
    wanted = list(given)
    taken = set(wanted)
    names: dict[str, None] = {}
    renamed = []
    for position, name in enumerate(wanted):
        if not name or name in names:
            stem = name or f"Column {position + 1}"
            free, copy = stem, 1
            while free in taken:
                free = f"{stem}_{(copy := copy + 1)}"
            if name:
                renamed.append(free)
            taken.add(name := free)
        names[name] = None
    return list(names), [Notice(f"Repeated column names were numbered: {format_names(renamed)}.")] if renamed else []


def schema_of(arrow: ArrowSchema) -> tuple[dict[str, DataType], list[Notice]]:
    names, notices = unique_names(arrow.names)
    if not names:
        raise UnsupportedError("It has no columns.")
    return dict(zip(names, map(dtype_of, fields_of(arrow)), strict=True)), notices
