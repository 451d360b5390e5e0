"""The view of a file as it lies, and the settings that a selection in it becomes."""

import msgspec
import pytest

import lite
from lite import errors
from lite.api.session import current_session
from lite.formats.common import File
from lite.formats.options import ReadOptions
from lite.views.raw_sheet import Grid
from tests.formats.test_dialects import REPORT
from tests.formats.test_layouts import HEADER, ROWS, TABLE, read, save

__all__ = ["save"]


def grid(path, **settings):
    engine = current_session().engine
    file = File(path.name, engine.runtime.blob_of(path.read_bytes()))
    return Grid(engine, file, msgspec.convert(settings, ReadOptions))


def view(path, offset=0, **settings):
    return grid(path, **settings).window(offset, 200, [])


def dragged(path, **changes):
    return grid(path).settings_for(msgspec.structs.replace(view(path).selection, **changes), {})


def test_each_row_has_its_role(save):
    path = save(["Statement"], [], *TABLE, [], ["Source: Ledger"])
    assert [row.role for row in view(path).rows] == ["title", "empty", "header", *["data"] * 3, "empty", "footer"]
    assert read(path, **dragged(path)) == (HEADER, ROWS)


def test_the_view_works_when_the_read_fails(save):
    path = save(["North"], *TABLE, [], ["South"], HEADER, ROWS[0])
    shown = view(path)
    assert "tables" in shown.problem and [table.title for table in shown.tables] == ["North", "South"]
    assert read(path, **dragged(path, table=1)) == (HEADER, ROWS[:1])
    assert read(path, **dragged(path, top=7, bottom=None)) == (HEADER, ROWS[:1])
    assert read(path, **dragged(path)) == (HEADER, ROWS)
    assert len(read(path, **dragged(path, stack=True))[1]) == 4
    assert 'no header with "gone"' in view(path, layout={"header": ["gone"]}).problem


def test_a_selection_holds_for_a_longer_file_with_a_longer_title(save):
    carried, end = ["2026-03-16", "Carried over 1", "0", "5.5"], ["2026-03-31", "Month end", "0", "5.5"]
    path = save(["March"], HEADER, ["day", "what", "EUR", "EUR"], ROWS[0], carried, *ROWS[1:], end)
    settings = dragged(path, header_rows=2, left_out=[4], bottom=7, left=1, right=3)
    names, rows = ["Text what", "Amount EUR"], [row[1:3] for row in ROWS]
    assert read(path, **settings) == (names, rows)
    later = save(
        ["April"], ["Draft"], [], HEADER, ["day", "what", "EUR", "EUR"], *ROWS * 200, carried, *ROWS * 200, end
    )
    assert read(later, **settings) == (names, rows * 400)
    with pytest.raises(errors.FileError, match='no header with "Date", "Text"'):
        read(save(["a", "b"], ["1", "2"]), **settings)


def test_rows_of_text_can_be_marked_as_having_no_header(save):
    path = save(["Staff list"], [], ["Ann", "Oslo"], ["Bob", "Rome"])
    assert read(path, **dragged(path, top=2, header_rows=0))[1] == [["Ann", "Oslo"], ["Bob", "Rome"]]


def test_a_selection_that_no_text_can_find_again_is_refused(save):
    with pytest.raises(errors.SettingsError, match="Use a Filter step"):
        dragged(save(*TABLE, *ROWS), left_out=[2])


def test_the_end_of_a_long_file_is_shown_with_its_roles(save):
    shown = view(save(HEADER, *ROWS * 1000, [], ["Source: Ledger"]), offset=3000)
    assert (shown.height, shown.selection.bottom) == (3003, 3002)
    assert [(row.index, row.role) for row in shown.rows] == [(3000, "data"), (3001, "empty"), (3002, "footer")]


def test_the_cuts_of_aligned_text_can_be_moved(file):
    assert (view(file(REPORT, "a.txt")).kind, view(file(REPORT, "a.txt")).selection.cuts) == ("lines", [14, 26, 33])
    path = file("idname\n01Ann\n02Bob\n", "b.txt")
    assert lite.read(path, **dragged(path, cuts=[2])).collect().rows() == [("01", "Ann"), ("02", "Bob")]
