"""A source's rows as Arrow arrays, held column by column, so that one more column does not decode the others again."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TypeAlias

from arro3.core import Array, ChunkedArray, DataType as ArrowType, RecordBatch

from lite.engine.arrow import TEXT_DICTIONARY
from lite.engine.loading import stored_arrays
from lite.engine.scan import Source

Columns: TypeAlias = Mapping[str, Sequence[Array]]

# Each batch costs every query a call into Python, so smaller ones than this are joined.
_MIN_ROWS, _MIN_BYTES = 16_384, 8 << 20


def read_columns(
    source: Source, columns: Sequence[str], batches: Iterator[RecordBatch], max_bytes: int
) -> tuple[Columns | None, dict[str, int]]:
    """The arrays of each column, and its bytes. It gives up, and returns no arrays, once they exceed `max_bytes`."""
    held: dict[str, list[Array]] = {name: [] for name in columns}
    sizes = dict.fromkeys(columns, 0)
    for run in _runs(stored_arrays(source, columns, batches)):
        for name, arrays in zip(columns, zip(*run, strict=True), strict=True):
            held[name].append(array := _joined(arrays))
            sizes[name] += array.nbytes
        if sum(sizes.values()) > max_bytes:
            return None, sizes
    return held, sizes


def _runs(batches: Iterator[list[Array]]) -> Iterator[list[list[Array]]]:
    run: list[list[Array]] = []
    rows = size = 0
    for arrays in batches:
        run.append(arrays)
        rows += len(arrays[0])
        size += sum(array.nbytes for array in arrays)
        if rows >= _MIN_ROWS or size >= _MIN_BYTES:
            yield run
            run, rows, size = [], 0, 0
    if run:
        yield run


def _joined(arrays: Sequence[Array]) -> Array:
    if len(arrays) == 1:
        return arrays[0]
    plain = [array.cast(ArrowType.string()) if array.type == TEXT_DICTIONARY else array for array in arrays]
    return ChunkedArray(plain).combine_chunks()


def side_by_side(columns: Columns, names: Sequence[str]) -> Iterator[Sequence[Array]]:
    """Batches of these columns. Those of different scans may be cut at different rows, so all are cut at each."""
    chosen = [columns[name] for name in names]
    ends = sorted({end for arrays in chosen for end in accumulate(map(len, arrays))} - {0})
    return zip(*(_cut(arrays, iter(ends)) for arrays in chosen), strict=True)


def _cut(arrays: Sequence[Array], ends: Iterator[int]) -> Iterator[Array]:
    first = position = 0
    for array in arrays:
        while position < first + len(array):
            end = next(ends)
            yield array.slice(position - first, end - position)
            position = end
        first = position
