"""Writes a file, or a sheet, for each group of rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lite.api.expressions.functions import call, concat_str, len_, named
from lite.api.frames.base import TEMP_PREFIX
from lite.api.session import Run
from lite.errors import LimitError, SettingsError
from lite.formats import group_names
from lite.formats.common import Written
from lite.formats.group_names import PLACEHOLDER
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options
from lite.notices import Notice, format_names

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

MAX_GROUPS = {"file": 1_000, "sheet": 250}
_ROW, _COUNT, _LABEL = (f"{TEMP_PREFIX}{name}" for name in ("row", "count", "label"))


def check_groups(frame: LazyFrame, path: str, options: WriteOptions) -> None:
    columns = frame.columns_including(options.group_by)
    if options.each_group == "sheet" and resolve_write_options(path, options).format != "excel":
        raise SettingsError("Only a workbook has sheets. End the name in .xlsx, or write a file for each group.")
    if not options.include_groups and set(columns) <= set(options.group_by):
        raise SettingsError("Without the columns of the groups, there is nothing to write.")


def _split(frame: LazyFrame, options: WriteOptions) -> tuple[list[str], list[LazyFrame]]:
    """Each group's label and rows. The input is computed and sorted once, so that a group reads only its own rows."""
    keys, limit = list(map(named, dict.fromkeys(options.group_by))), MAX_GROUPS[options.each_group]
    if (count := frame.n_unique(keys)) > limit:
        raise LimitError(
            f"There are {count:,} groups of {format_names(options.group_by)}, and the limit is {limit:,} {options.each_group}s."
        )
    rows = frame.sort(keys, nulls_last=True).with_row_index(_ROW).cache()
    label = concat_str(
        [call("readable", key).replace("", "(empty)").fill_null("(null)") for key in keys], separator="_"
    )
    groups = rows.group_by(keys).agg(named(_ROW).min(), len_().alias(_COUNT)).sort(_ROW)
    found = groups.select(label.alias(_LABEL), _ROW, _COUNT)._fetch_rows()
    dropped = [_ROW, *([] if options.include_groups else keys)]
    parts = [rows.filter(named(_ROW).is_between(first, first + size, "left")).drop(dropped) for _, first, size in found]
    return [text for text, _, _ in found], parts


def write_groups(run: Run, frame: LazyFrame, path: str, options: WriteOptions) -> tuple[Written, int]:
    """Returns what was written in all, and the number of groups."""
    check_groups(frame, path, options)
    labels, parts = _split(frame, options)
    if not parts:
        return Written(0, [Notice("There are no rows, and so no groups. Nothing was written.", "warning")]), 0
    if options.each_group == "sheet":
        pattern = options.sheet if PLACEHOLDER in options.sheet else PLACEHOLDER
        safe = group_names.sheet_labels(labels, pattern)
        sheets = {pattern.replace(PLACEHOLDER, name): part.plan for name, part in zip(safe, parts, strict=True)}
        results = [run.outbox.write(sheets, path, options)]
    else:
        pattern, safe = group_names.file_pattern(path), group_names.file_labels(labels)
        results = [
            run.outbox.write(part.plan, pattern.replace(PLACEHOLDER, name), options)
            for name, part in zip(safe, parts, strict=True)
        ]
    notices = list({notice.text: notice for each in results for notice in each.notices}.values())
    if changed := {label: name for label, name in zip(labels, safe, strict=True) if label != name}:
        text = f"To be valid and distinct as names, {format_names(changed)} became {format_names(changed.values())}."
        notices.append(Notice(text, "warning"))
    return Written(sum(each.rows for each in results), notices), len(parts)
