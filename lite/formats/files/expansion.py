"""A limit on text that a file stores once and refers to many times, since each use becomes a copy in memory."""

from lite.errors import LimitError
from lite.formats.files.compression import ANY_RATIO_BYTES, MAX_RATIO

MAX_EXPANDED_BYTES = 512 << 20
# Columnar files rightly repeat short values in very many rows, so only values this long count there.
LONG_VALUE = 1024


def expansion_limit(file_size: int) -> int:
    return min(MAX_EXPANDED_BYTES, max(ANY_RATIO_BYTES, MAX_RATIO * file_size))


def check_expansion(name: str, file_size: int, expanded: int, what: str) -> None:
    """`what` names the references, such as "aliases"."""
    if expanded > (limit := expansion_limit(file_size)):
        raise LimitError(
            f"The {what} of {name} expand to more than {limit >> 20} MB of text, which is the limit for a file of its size."
        )
