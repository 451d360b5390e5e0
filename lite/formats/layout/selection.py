"""Turns the rows and columns that a user marked into a layout that finds them again by their text."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from lite.errors import SettingsError
from lite.formats.layout.anchors import anchor_for, has_names, header_anchor
from lite.formats.layout.placement import END, Placement
from lite.formats.layout.questions import anchors_of
from lite.formats.layout.rows import Row
from lite.formats.options import TableLayout


class Selection(Struct, kw_only=True):
    """Rows and columns count from 0, and `bottom` and `right` are exclusive; None means to the end.

    `top` is the header's first row, or the first row of data. With `table` or `stack`, the rows and columns do not count.
    """

    top: int = 0
    header_rows: int = 1
    bottom: int | None = None
    left: int = 0
    right: int | None = None
    left_out: list[int] = []
    cuts: list[int] | None = None
    table: int | None = None
    stack: bool = False


def layout_for(
    selection: Selection, rows: Sequence[Row], layout: TableLayout, place: Callable[[TableLayout], Placement]
) -> TableLayout:
    """`place` applies a layout to the file, so that only what would be detected otherwise is saved."""
    bottom = END if selection.bottom is None else selection.bottom
    inside = [row for row in rows if selection.top <= row.index < bottom and row.filled]
    if not inside or selection.header_rows < 0:
        raise SettingsError("The selection has no values. Choose the header and the rows below it.")
    layout = _with_start(
        layout, inside[0], max(0, selection.header_rows - inside[0].index + selection.top), rows, place
    )
    below = next((row for row in rows if row.index >= bottom and row.filled), None)
    body = (
        [row for row in inside if row.index >= place(layout).parts[0].table.header[-1].index + 1]
        if layout.header_rows
        else inside
    )
    layout = _with_left_out(layout, body, set(selection.left_out), place)
    layout = _with_end(layout, body, below, place)
    columns = place(layout).parts[0].columns
    right = END if selection.right is None else selection.right
    if not (names := [name for name, column in columns.items() if selection.left <= column < right]):
        raise SettingsError("The selection has none of the table's columns.")
    first, *_, last = [*columns] * 2
    if names[0] != first:
        layout = replace(layout, first_column=names[0])
    return replace(layout, last_column=names[-1]) if names[-1] != last else layout


def _with_start(
    layout: TableLayout, top: Row, height: int, rows: Sequence[Row], place: Callable[[TableLayout], Placement]
) -> TableLayout:
    above = [row for row in rows if row.index < top.index and row.filled]
    layout = replace(layout, header_rows=height)
    if height:
        layout = replace(layout, header=header_anchor(top))
        if not any(has_names(row, layout.header) for row in above):
            return layout
        tables = place(layout).tables
        if own := next((each for each in tables if each.header and each.header[0].index == top.index), None):
            anchors = anchors_of(own, tables)
            return replace(layout, title=anchors["title"], occurrence=anchors["occurrence"])
    elif place(layout).parts[0].start == top.index:
        return layout
    elif not above:
        return replace(layout, after="")
    elif after := anchor_for(above[-1:], above[:-1]):
        return replace(layout, after=after)
    raise SettingsError(
        f"Row {top.index + 1} cannot be told from the rows above it by its text. Set a count of rows instead."
    )


def _with_left_out(
    layout: TableLayout, body: Sequence[Row], marked: set[int], place: Callable[[TableLayout], Placement]
) -> TableLayout:
    profile = place(layout).parts[0].table.profile
    is_description = [row.index in marked and not (profile.types and profile.is_data(row)) for row in body]
    under = [*is_description, False].index(False) if layout.header_rows else 0
    kept = [row for row in body if row.index not in marked]
    unwanted = [row for row in body[under:] if row.index in marked]
    if unwanted and (shared := anchor_for(unwanted, kept)):
        return replace(layout, under_header=under, leave_out=[shared])
    anchors = []
    for row in unwanted:
        # Marking one subtotal or page title stands for all that start alike, but a row of data stands for itself.
        others = kept if profile.is_data(row) else list(filter(profile.is_data, kept))
        if not (anchor := anchor_for([row], others)):
            raise SettingsError(f"Row {row.index + 1} starts as rows that are kept do. Use a Filter step to remove it.")
        anchors.append(anchor)
    return replace(layout, under_header=under, leave_out=list(dict.fromkeys(anchors)))


def _with_end(
    layout: TableLayout, body: Sequence[Row], below: Row | None, place: Callable[[TableLayout], Placement]
) -> TableLayout:
    last, placement = body[-1].index if body else 0, place(layout)
    if any(
        each.rows[0].index <= last and each.rows[0].index > placement.parts[-1].table.rows[-1].index
        for each in placement.tables
    ):
        placement = place(layout := replace(layout, tables="one"))
    part = placement.parts[-1]
    if below is None or part.end <= last:
        layout = replace(layout, footer="") if part.end <= last else layout
        part = place(layout).parts[-1]
    if below is None or part.end <= below.index:
        return layout
    if not (footer := anchor_for([below], body)):
        raise SettingsError(f"Row {below.index + 1} starts as rows above it do, so it cannot mark the table's end.")
    return replace(layout, footer=footer)
