"""Finding the files, tables, subflows and cursors that a flow uses."""

import json
import zipfile

import pytest

import lite
from lite.api import session
from lite.api.session import Run
from lite.flow.migration import parse_document
from lite.flow.usage import usage_of
from tests.support.oracles import flow

ROWS = ("rows", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"]]})


@pytest.fixture
def uses(tmp_path):
    """What a flow, or else the virtual table of that name, refers to."""

    def find(document=None, name="it"):
        files = session.current_session().engine.runtime.files.within(str(tmp_path), str(tmp_path))
        with Run(session.current_session(), files=files, keeps_writes=False, trusts=lambda _: False).active() as run:
            users = usage_of(run, {"it": parse_document(document)} if document else {})
        references = next(user for user in users if name in (user.id, user.name)).references
        return {" ".join(filter(None, [each.access, each.kind, each.name, each.through])) for each in references}

    return find


@pytest.fixture
def sales(file):
    for name in ("sales/jan.csv", "sales/feb.csv", "sales/pay.tsv"):
        file("n\n1\n", name)


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"path": "sales/jan.csv"}, ["jan.csv"]),
        ({"path": "./sales/*.csv"}, ["jan.csv", "feb.csv"]),
        ({"path": "sales"}, ["jan.csv", "feb.csv", "pay.tsv"]),
        ({"path": "sales", "pattern": "j*"}, ["jan.csv"]),
        ({"path": "sales/${month}.csv"}, ["feb.csv"]),
        ({"path": "sales/gone.csv"}, ["gone.csv"]),
        ({"path": "sales/jan.csv", "skip_rows": "two"}, ["jan.csv"]),
    ],
)
def test_a_read_uses_just_the_files_that_it_matches(uses, sales, settings, names):
    document = flow(("r", "read", settings), parameters=[{"name": "month", "default": "feb"}])
    assert uses(document) == {f"read file sales/{name}" for name in names}


def test_each_choice_of_a_parameter_counts(uses, sales):
    month = {"name": "month", "type": "enum", "choices": ["jan", "feb"], "default": "jan"}
    document = flow(("r", "read", {"path": "sales/${month}.csv"}), parameters=[month])
    assert uses(document) == {"read file sales/jan.csv", "read file sales/feb.csv"}


def test_connected_paths_count_but_not_the_rest_of_their_folder(uses, sales):
    only = (
        "only",
        "filter",
        {"conditions": [{"column": "file_name", "operator": "equals", "value": "feb.csv"}]},
        "all",
    )
    document = flow(("all", "list_files", {"path": "sales"}), only, ("r", "read", {}, "only"))
    assert uses(document) == {"read file sales/feb.csv"}
    document["nodes"][1] |= {"type": "code", "settings": {"code": "input_df.head(1)"}}
    assert uses(document) == {f"read file sales/{name}" for name in ("jan.csv", "feb.csv", "pay.tsv")}


def test_a_file_within_a_zip_is_the_zip_and_a_delta_folder_is_all_its_files(uses, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a/b.csv", "n\n1\n")
    assert uses(flow(("r", "read", {"path": "all.zip/a/b.csv"}))) == {"read file all.zip"}
    lite.from_dict({"n": [1]}).write_delta(tmp_path / "t")
    stored = {path.relative_to(tmp_path).as_posix() for path in (tmp_path / "t").rglob("*") if path.is_file()}
    assert uses(flow(("r", "read", {"path": "t"}))) == {f"read file {path}" for path in stored}


def test_tables_are_found_through_sql_and_virtual_tables(uses):
    lite.from_dict({"n": [1]}).write_catalog_table("orders")
    saving = ("w", "write_catalog", {"table": "totals", "write_mode": "virtual"}, "q")
    lite.open_flow(flow(("q", "sql", {"query": "select sum(n) from ORDERS"}), saving)).run()
    query = ("q", "sql", {"query": "with a as (from totals) from a, input_1"}, "rows")
    assert uses(flow(ROWS, query, ("w", "write_catalog", {"table": "new"}, "q"))) == {
        "read table General.default.totals",
        "read table General.default.orders totals",
        "write table General.default.new",
    }
    assert uses(name="totals") == {"read table General.default.orders"}


def test_a_subflow_is_followed_with_the_parameters_that_it_is_given(uses, file, sales):
    child = flow(("r", "read", {"path": "sales/${month}.csv", "cursor": "seen"}), name="Month")
    file(json.dumps(child), "month.json")
    months = ("months", "manual_input", {"columns": [{"name": "m"}], "rows": [["jan"], ["feb"]]})
    settings = {"path": "month.json", "each_row": True, "parameters": [{"parameter": "month", "column": "m"}]}
    assert uses(flow(months, ("sub", "run_flow", settings, "months"))) == {
        "read flow month.json",
        "read file month.json",
        "write cursor seen Month",
        "read file sales/jan.csv Month",
        "read file sales/feb.csv Month",
    }


def test_the_search_stops_at_a_cycle_of_subflows(uses, file):
    document = flow(("sub", "run_flow", {"path": "a.json"}))
    file(json.dumps(document), "a.json")
    assert "read flow a.json" in uses(document)


def test_code_is_read_but_not_run(uses, sales, tmp_path):
    lite.from_dict({"n": [1]}).write_catalog_table("orders")
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\npl.read_csv('sales/jan.csv').join(pl.read_catalog_table('orders'), on='n')"
    assert uses(flow(("c", "code", {"code": code}))) == {"read file sales/jan.csv", "read table General.default.orders"}
    assert not (tmp_path / "ran").exists()
