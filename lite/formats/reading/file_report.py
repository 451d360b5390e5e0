"""The result of reading each file, as a table and as notices."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from lite import dtypes
from lite.dtypes import DataType
from lite.errors import LiteError, nearest
from lite.formats.cells import Cells
from lite.formats.common import digest_of
from lite.formats.inference.totals import KEEP_TOTAL
from lite.formats.reading.stack import StackedFile
from lite.notices import Choice, Notice, format_count, format_names
from lite.runtime.contracts import Blob, Entry

_MAX_NOTICES = 30
REPORT_SCHEMA: dict[str, DataType] = {
    **dict.fromkeys(["file", "status", "format"], dtypes.String),
    **dict.fromkeys(["rows", "rejected_rows"], dtypes.Int64),
    **dict.fromkeys(["differences", "error"], dtypes.String),
}


@dataclass
class Outcome:
    label: str
    entry: Entry
    blob: Blob | None = None
    cells: Cells | None = None
    stacked: StackedFile | None = None
    error: LiteError | None = None
    same_as: str | None = None


def mark_copies(outcomes: Sequence[Outcome]) -> None:
    """Finds files with the same content. Only files of equal size are compared."""
    read = [(each, each.cells.unpacked or each.blob) for each in outcomes if each.stacked and each.cells and each.blob]
    sizes = Counter(content.size for _, content in read)
    first_with: dict[str, str] = {}
    for outcome, content in read:
        if sizes[content.size] > 1:
            original = first_with.setdefault(digest_of(content), outcome.label)
            outcome.same_as = None if original == outcome.label else original


def usual_columns(outcomes: Sequence[Outcome]) -> Sequence[str]:
    return Counter(tuple(outcome.stacked.names) for outcome in outcomes if outcome.stacked).most_common(1)[0][0]


def differences(outcome: Outcome, usual: Sequence[str]) -> str | None:
    names = outcome.stacked.names if outcome.stacked else list(usual)
    lacks, adds = [name for name in usual if name not in names], [name for name in names if name not in usual]
    found = [
        *([f"lacks {format_names(lacks)}"] if lacks else []),
        *([f"adds {format_names(adds)}"] if adds else []),
        *(["has its columns in another order"] if not lacks and not adds and names != list(usual) else []),
        *([f"is a copy of {outcome.same_as}"] if outcome.same_as else []),
    ]
    return "; ".join(found) or None


def mapping_choices(lacks: Sequence[str], adds: Sequence[str]) -> tuple[Choice, ...]:
    """Each missing column may be one of the new ones, the likeliest first."""
    pairs = [(new, old) for old in lacks for new in list(dict.fromkeys([nearest(old, adds), *adds]))[:4] if new]
    return tuple(Choice(f'"{new}" is "{old}"', ("renamed", new), old) for new, old in pairs[:9])


def stack_notices(outcomes: Sequence[Outcome]) -> Iterator[Notice]:
    read = [(outcome.label, outcome.stacked) for outcome in outcomes if outcome.stacked]
    if len(read) > 1:
        yield Notice(f"Stacked {format_count(len(read), 'file')}.")
    for outcome in [outcome for outcome in outcomes if outcome.error][:10]:
        yield Notice(f"Skipped a file. {outcome.error}", "warning")
    if empty := [outcome.label for outcome in outcomes if not outcome.stacked and not outcome.error]:
        yield Notice(f"There are no records in {format_names(empty)}.")
    if header_only := [
        each.label for each in outcomes if len(read) > 1 and each.stacked and each.cells and each.cells.is_empty
    ]:
        yield Notice(f"There are column names but no rows in {format_names(header_only)}.")
    if (failed := sum(outcome.error is not None for outcome in outcomes)) > 10:
        yield Notice(f"Skipped {format_count(failed, 'file')} in all. The files output lists them.", "warning")
    if copies := [f"{outcome.label} (as {outcome.same_as})" for outcome in outcomes if outcome.same_as]:
        yield Notice(f"These files repeat another, so their rows count twice: {format_names(copies)}.", "warning")

    usual = usual_columns(outcomes)
    if reordered := [
        label for label, stacked in read if stacked.names != list(usual) and set(stacked.names) == set(usual)
    ]:
        yield Notice(f"The columns of {format_names(reordered, 3)} are in another order, and were matched by name.")
    by_change, by_notice = defaultdict(list), defaultdict(list)
    for label, stacked in read:
        change = tuple(n for n in usual if n not in stacked.names), tuple(n for n in stacked.names if n not in usual)
        by_change[change].append(label)
        for notice in stacked.source.notices:
            # Each file's total differs, and a notice for each would be crowded out of a large stack.
            is_merged = len(read) > 1 and notice.choices == (KEEP_TOTAL,)
            notice = msgspec.structs.replace(notice, text="Left out the total row.") if is_merged else notice
            by_notice[msgspec.json.encode(notice)].append((label, notice))
    for (lacks, adds), labels in by_change.items():
        changes = [
            f"{verb} {format_names(names)}" for verb, names in (("no column", lacks), ("the new column", adds)) if names
        ]
        if changes:
            yield Notice(
                f"In {format_names(labels, 3)} there is {', and '.join(changes)}.",
                "warning",
                mapping_choices(lacks, adds),
            )
    groups = sorted(by_notice.values(), key=lambda group: group[0][1].level != "warning")
    if omitted := [group for group in groups[_MAX_NOTICES:] if group[0][1].level == "warning"]:
        labels = list(dict.fromkeys(label for group in omitted for label, _ in group))
        yield Notice(
            f"Not shown: {format_count(len(omitted), 'more warning')}, about {format_names(labels)}.", "warning"
        )
    for group in groups[:_MAX_NOTICES]:
        labels, notice = [label for label, _ in group], group[0][1]
        yield (
            notice
            if len(labels) == len(read)
            else msgspec.structs.replace(notice, text=f"{format_names(labels, 3)}: {notice.text}")
        )
