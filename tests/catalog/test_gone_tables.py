"""A write that adds rows asks before it starts a table which is gone."""

import json

import pytest

import lite
from lite import errors
from lite.cli import main
from tests.support.delta import rows
from tests.support.oracles import flow

MODES = {
    "append": {"write_mode": "append"},
    "upsert": {"write_mode": "upsert", "merge_keys": ["n"]},
    "scd2": {"write_mode": "scd2", "merge_keys": ["n"]},
}


def numbers(home, name):
    return [row["n"] for row in rows(home, name)]


def loader(mode="append", **settings):
    """Two tables take the rows of one cursor."""
    return flow(
        ("files", "read", {"path": "inbox", "cursor": "inbox"}),
        ("save", "write_catalog", {"table": "stock", **MODES[mode], **settings}, "files"),
        ("log", "write_catalog", {"table": "log", "write_mode": "append"}, "files"),
    )


@pytest.fixture
def load(file, tmp_path):
    """Adds a file, and runs the flow."""

    def load(api, number, steps, **parameters):
        file(f"n,word\n{number},w\n", f"inbox/{number}.csv")
        return api.open_flow(steps, files=tmp_path).run(parameters)

    return load


def answers(caught):
    return {choice.label: {choice.path[0]: choice.value} for choice in caught.value.choices}


@pytest.mark.parametrize(("mode", "answer", "kept"), [
    ("append", "Load everything again", [1, 2]), ("append", "Load only new rows", [2]),
    ("upsert", "Load everything again", [1, 2]), ("scd2", "Load everything again", [1, 2]),
])  # fmt: skip
def test_a_deleted_table_is_filled_as_the_answer_says_and_no_other_twice(api, home, load, mode, answer, kept):
    load(api, 1, loader(mode))
    api.CatalogTable("stock").drop()
    with pytest.raises(errors.CatalogError, match=r'"stock" was deleted\. The cursor "inbox"') as caught:
        load(api, 2, loader(mode))
    assert (caught.value.node, numbers(home, "log")) == ("save", [1])
    answered = loader(mode, **answers(caught)[answer])
    assert any('"stock" was deleted' in notice.text for notice in load(api, 2, answered).notices)
    assert (numbers(home, "stock"), numbers(home, "log")) == (kept, [1, 2])
    load(api, 3, answered)
    assert (numbers(home, "stock"), numbers(home, "log")) == ([*kept, 3], [1, 2, 3])


def test_a_loader_is_offered_the_new_name_of_its_table(home, load):
    load(lite, 1, loader())
    lite.CatalogTable("stock").rename("goods")
    with pytest.raises(errors.CatalogError, match='renamed to "goods"') as caught:
        load(lite, 2, loader())
    load(lite, 2, loader(**answers(caught)['Use "goods"']))
    assert numbers(home, "goods") == [1, 2]


def test_a_cursor_that_has_moved_reveals_a_dropped_table_that_left_no_tombstone(home, load):
    load(lite, 1, loader())
    with pytest.raises(errors.CatalogError, match=r'no table "other"\. The cursor "inbox"'):
        load(lite, 2, loader(table="other"))
    load(lite, 2, loader(table="day ${day}"), day=2)
    assert numbers(home, "day 2") == [2]
    unrelated = loader()
    unrelated["nodes"] += flow(
        ("one", "sql", {"query": "select 7 as n"}), ("new", "write_catalog", {"table": "new", **MODES["append"]}, "one")
    )["nodes"]
    load(lite, 3, unrelated)
    assert numbers(home, "new") == [7]


def test_all_the_writes_to_the_table_follow_the_answer(home, load):
    def steps(**answer):
        return flow(
            ("files", "read", {"path": "inbox", "cursor": "inbox"}),
            ("save", "write_catalog", {"table": "stock", **MODES["append"], **answer}, "files"),
            ("odd", "sql", {"query": "select n from input_1 where n % 2 = 1"}, "save"),
            ("delete", "write_catalog", {"table": "stock", "write_mode": "delete", "merge_keys": ["n"]}, "odd"),
        )

    load(lite, 1, steps())
    load(lite, 2, steps())
    lite.CatalogTable("stock").drop()
    load(lite, 4, steps(if_gone="reload"))
    assert numbers(home, "stock") == [2, 4]


@pytest.mark.parametrize("resets", [False, True])
def test_each_loader_of_a_table_is_asked_once(home, file, tmp_path, resets):
    def load(side, number, **answer):
        file(f"n\n{number}\n", f"{side}/{number}.csv")
        write = {"table": "stock", **MODES["append"], **answer}
        steps = flow(("files", "read", {"path": side, "cursor": side}), ("save", "write_catalog", write, "files"))
        lite.open_flow(steps, files=tmp_path).run()

    load("north", 1)
    load("south", 2)
    lite.CatalogTable("stock").drop()
    load("north", 3, if_gone="reload")
    load("north", 4)
    with pytest.raises(errors.CatalogError, match=r'started again by another run\. The cursor "south"'):
        load("south", 5)
    if resets:
        lite.reset_file_cursor("south")
    for number in (5, 6):
        load("south", number, if_gone="reload")
    assert numbers(home, "stock") == [1, 2, 3, 4, 5, 6]


def test_a_read_of_one_file_at_a_time_cannot_be_reloaded_in_full(load):
    steps = loader(if_gone="reload")
    steps["nodes"][0]["settings"]["pick"] = "first"
    load(lite, 1, steps)
    lite.CatalogTable("stock").drop()
    with pytest.raises(errors.CatalogError, match="reset the cursor"):
        load(lite, 2, steps)


def test_the_changes_of_a_table_are_loaded_again(home):
    def copy(number, **answer):
        lite.from_dict({"n": [number]}).write_catalog_table("source", write_mode="append", track_changes=True)
        changes = {"table": "source", "changes": "last_run", "cursor": "copy", "start": "beginning"}
        write = {"table": "copy", **MODES["append"], **answer}
        lite.open_flow(flow(("new", "read_catalog", changes), ("save", "write_catalog", write, "new"))).run()

    copy(1)
    lite.CatalogTable("copy").drop()
    with pytest.raises(errors.CatalogError, match='The cursor "copy"'):
        copy(2)
    copy(3, if_gone="reload")
    copy(4, if_gone="reload")
    assert sorted(numbers(home, "copy")) == [1, 2, 3, 4]


def test_a_script_is_asked_too_and_never_reloads_only_part_of_the_rows(home, file):
    def load(number, **answer):
        inbox = file(f"n\n{number}\n", f"inbox/{number}.csv").parent
        with lite.transaction():
            lite.read(inbox, cursor="inbox").write_catalog_table("stock", write_mode="append", **answer)

    load(1)
    lite.CatalogTable("stock").drop()
    for answer in ({}, {"if_gone": "reload"}):
        with pytest.raises(errors.CatalogError, match="reset the cursor"):
            load(2, **answer)
    lite.reset_file_cursor("inbox")
    load(2, if_gone="reload")
    assert numbers(home, "stock") == [1, 2]


def test_a_write_with_no_cursor_asks_only_if_it_adds_rows(home):
    one = lite.from_dict({"n": [1]})
    one.write_catalog_table("t")
    lite.CatalogTable("t").drop()
    with pytest.raises(errors.CatalogError, match="without the earlier rows"):
        one.write_catalog_table("t", write_mode="append")
    one.write_catalog_table("t")
    one.write_catalog_table("t", write_mode="append")
    assert numbers(home, "t") == [1, 1]


def test_the_command_line_says_how_to_answer(load, file, capsys):
    load(lite, 1, loader())
    lite.CatalogTable("stock").drop()
    assert main(["run", str(file(json.dumps(loader()), "flow.json"))]) == 1
    assert 'Load everything again: add {"if_gone":"reload"} to the settings of node save' in capsys.readouterr().err
