"""Malformed rows: they fail the read, or go to the rejects output."""

from collections.abc import Sequence

from lite.errors import FileError
from lite.formats.cells import Reject
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, excerpt, format_count

REJECT_ROWS = Choice("Send such rows to the rejects", ("bad_rows",), "reject")


def malformed_row_error(reject: Reject, choices: Sequence[Choice]) -> FileError:
    message = f"{reject.file}, line {reject.line}: {reject.reason}. It reads {excerpt(reject.raw or '')}."
    return FileError(message, choices=choices)


def reject_rows(rejects: list[Reject], reject: Reject, options: ReadOptions, choices: Sequence[Choice] = ()) -> None:
    """A malformed row fails the read, unless the user asked otherwise."""
    if options.bad_rows == "fail":
        raise malformed_row_error(reject, [*choices, REJECT_ROWS])
    rejects.append(reject)


def rejects_notice(rejects: Sequence[Reject]) -> list[Notice]:
    if not rejects:
        return []
    first = rejects[0]
    return [
        Notice(
            f"Rejected {format_count(len(rejects), 'row')}. The first is line {first.line}: {first.reason}.", "warning"
        )
    ]
