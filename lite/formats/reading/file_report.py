"""The result of reading each file, as a table and as notices."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import msgspec

from lite import dtypes
from lite.dtypes import DataType
from lite.errors import LiteError, nearest
from lite.formats.cells import Cells
from lite.formats.codecs.excel.sheet_choice import leave_out_choice
from lite.formats.common import digest_of
from lite.formats.inference.totals import KEEP_TOTAL
from lite.formats.options import ReadOptions
from lite.formats.reading.stack import StackedFile
from lite.notices import Change, Choice, Notice, format_count, format_names
from lite.runtime.contracts import Blob, Entry

_MAX_NOTICES = 30
# The similarity from which two names may be one column's.
_ALIKE = 0.6
REPORT_SCHEMA: dict[str, DataType] = {
    **dict.fromkeys(["file", "status", "format"], dtypes.String),
    **dict.fromkeys(["rows", "rejected_rows"], dtypes.Int64),
    **dict.fromkeys(["differences", "error"], dtypes.String),
}


@dataclass
class Outcome:
    """The result of reading a file, or one sheet of a stack of sheets."""

    file: str
    entry: Entry
    sheet: str | None = None
    blob: Blob | None = None
    cells: Cells | None = None
    stacked: StackedFile | None = None
    error: LiteError | None = None
    same_as: str | None = None

    @property
    def label(self) -> str:
        return sheet_label(self.file, self.sheet)


def sheet_label(file: str, sheet: str | None) -> str:
    return file if sheet is None else f"{file} › {sheet}"


def mark_copies(outcomes: Sequence[Outcome]) -> None:
    """Finds files with the same content. Only files of equal size are compared."""
    read = [(each, each.cells.unpacked or each.blob) for each in outcomes if each.stacked and each.cells and each.blob]
    contents = {outcome.file: content for outcome, content in read}
    sizes = Counter(content.size for content in contents.values())
    first_with: dict[str, str] = {}
    originals = {
        file: first_with.setdefault(digest_of(content), file)
        for file, content in contents.items()
        if sizes[content.size] > 1
    }
    for outcome, _ in read:
        if (original := originals.get(outcome.file, outcome.file)) != outcome.file:
            outcome.same_as = original


def usual_columns(outcomes: Sequence[Outcome]) -> Sequence[str]:
    counts = Counter(tuple(outcome.stacked.names) for outcome in outcomes if outcome.stacked)
    # Of equally common sheets, the narrower is likelier to be a cover or a note.
    by_width = any(outcome.sheet for outcome in outcomes)
    return max(counts, key=lambda names: (counts[names], by_width and len(names) > 1))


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


def _match_all_choices(lacks: Sequence[str], adds: Sequence[str]) -> list[Choice]:
    """Several columns that were renamed together are matched in one click, under either set of names, or one by one."""
    likeness = sorted(
        (
            (SequenceMatcher(None, new.casefold(), old.casefold()).ratio(), new, old)
            for new in adds[:50]
            for old in lacks[:50]
        ),
        reverse=True,
    )
    pairs: dict[str, str] = {}
    for ratio, new, old in likeness:
        if ratio >= _ALIKE and new not in pairs and old not in pairs.values():
            pairs[new] = old
    ordered = [(new, pairs[new]) for new in adds if new in pairs]
    choices = []
    for renames in (ordered, [(old, new) for new, old in ordered]) if len(ordered) > 1 else ():
        first, *rest = (Change(("renamed", old), new) for old, new in renames)
        names = format_names((new for _, new in renames), 3)
        choices.append(Choice(f"Match them as {names}", first.path, first.value, also=tuple(rest)))
    return choices and [*choices, *(each for new, old in ordered[:3] for each in mapping_choices([old], [new]))]


def _stacked_notice(read: Sequence[Outcome]) -> Notice:
    files, sheets = {each.file for each in read}, [each.sheet for each in read if each.sheet]
    if not sheets:
        return Notice(f"Stacked {format_count(len(files), 'file')}.")
    if len(files) > 1:
        return Notice(f"Stacked {format_count(len(sheets), 'sheet')} of {format_count(len(files), 'file')}.")
    return Notice(f"Stacked {format_count(len(sheets), 'sheet')}: {format_names(sheets)}.")


def _column_notice(
    lacks: Sequence[str], adds: Sequence[str], where: str, group: Sequence[Outcome], usual: int, options: ReadOptions
) -> Notice:
    """`usual` is the number of columns that most of the stack has."""
    sheets = [each.sheet for each in group if each.sheet]
    leave_out = [leave_out_choice(sheets, options)] if sheets else []
    matches = _match_all_choices(lacks, adds) or mapping_choices(lacks, adds)
    if sheets and len(lacks) == usual:
        text = f"In {where} there is none of the other sheets' columns, but {format_names(adds)}."
        return Notice(text, "warning", (*leave_out, *matches[:3]))
    changes = [
        f"{verb} {format_names(names)}" for verb, names in (("no column", lacks), ("the new column", adds)) if names
    ]
    return Notice(f"In {where} there is {', and '.join(changes)}.", "warning", (*matches, *leave_out))


def stack_notices(outcomes: Sequence[Outcome], options: ReadOptions) -> Iterator[Notice]:
    is_one_file = len({each.file for each in outcomes}) == 1

    def label_of(outcome: Outcome) -> str:
        return outcome.sheet if is_one_file and outcome.sheet else outcome.label

    read = [(label_of(outcome), outcome.stacked) for outcome in outcomes if outcome.stacked]
    by_label = {label_of(outcome): outcome for outcome in outcomes}
    if len(read) > 1:
        yield _stacked_notice([outcome for outcome in outcomes if outcome.stacked])
    for outcome in [outcome for outcome in outcomes if outcome.error][:10]:
        yield Notice(f"Skipped a {'sheet' if outcome.sheet else 'file'}. {outcome.error}", "warning")
    if empty := [label_of(outcome) for outcome in outcomes if not outcome.stacked and not outcome.error]:
        yield Notice(f"There are no records in {format_names(empty)}.")
    if header_only := [
        label_of(each) for each in outcomes if len(read) > 1 and each.stacked and each.cells and each.cells.is_empty
    ]:
        yield Notice(f"There are column names but no rows in {format_names(header_only)}.")
    if (failed := sum(outcome.error is not None for outcome in outcomes)) > 10:
        yield Notice(f"Skipped {format_count(failed, 'file')} in all. The files output lists them.", "warning")
    if copies := dict.fromkeys(f"{each.file} (as {each.same_as})" for each in outcomes if each.same_as):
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
        if lacks or adds:
            members = [by_label[label] for label in labels]
            yield _column_notice(lacks, adds, format_names(labels, 3), members, len(usual), options)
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
