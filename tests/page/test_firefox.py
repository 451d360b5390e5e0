"""The main job in a stock Firefox, and where Firefox behaves unlike Chromium."""

import polars as pl
import pytest

from tests.support.driven import do_the_main_job
from tests.support.firefox import FirefoxDesigner
from tools.browsers import firefox
from tools.setup import is_debian


@pytest.fixture(scope="module")
def opened(site, tmp_path_factory):
    if not firefox.installed():
        (pytest.fail if is_debian() else pytest.skip)(f"Install Firefox, or name its program in {firefox.SETTING}.")
    with firefox.running(folder := tmp_path_factory.mktemp("firefox")) as browser:
        yield FirefoxDesigner(browser, site, folder)


@pytest.fixture
def app(opened):
    """The tests share a page, so that it starts only once."""
    opened.new_flow()
    yield opened
    assert opened.complaints() == []


def test_the_main_job_a_catalog_write_and_a_reload(app, file):
    do_the_main_job(app, file)


@pytest.mark.parametrize("edited", ["n\n7\n8\n", "n\n1\n2\n3\n", "n\n1\n"], ids=["changed", "longer", "shorter"])
def test_a_file_edited_after_it_was_added_is_refused_until_it_is_added_again(app, file, edited):
    name = f"rows {len(edited)}.csv"
    app.pick("Add file", file("n\n1\n2\n", name))
    app.shows(pl.DataFrame({"n": [1, 2]}))
    app.add("Write data")
    app.fill("File name", f"copy of {name}")
    app.saved()
    path = file(edited, name)
    app.click("Run")
    app.says(f"{name} was changed or moved after it was added", '//*[@aria-label="Last run"]')
    assert not (app.downloads / f"copy of {name}").exists()

    app.pick("Add file", path)
    app.shows(pl.read_csv(path))


@pytest.mark.parametrize("edited", [b"new", b"old and more"], ids=["changed", "longer"])
def test_an_edited_file_that_is_too_large_to_copy_is_refused(app, tmp_path, edited):
    with (path := tmp_path / f"large {len(edited)}.parquet").open("wb", buffering=0) as large:
        large.seek(257 * 2**20)
        large.write(b"old")
        app.pick("Add file", path)
        app.says(f"{path.name} is damaged")
        app.saved()
        large.seek(257 * 2**20)
        large.write(edited)
    app.click("Run")
    app.says(f"{path.name} was changed or moved after it was added")


def test_a_step_is_copied_and_pasted_after_typing_in_its_editor(app):
    app.add("SQL")
    app.write_query("select 5 as n")
    app.shows(pl.DataFrame({"n": [5]}))
    app.open_node(1)
    app.press_with_control("c")
    app.press_with_control("v")
    app.open_node(2)
    app.shows(pl.DataFrame({"n": [5]}))
