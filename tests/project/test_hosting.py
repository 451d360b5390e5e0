"""`lite serve` and `lite site`."""

import json
from urllib.request import urlopen

import pytest

from lite import cli
from lite.errors import FileError
from lite.hosting.folder import RECORD, write_site
from lite.hosting.server import serving

FIRST = {"index.html": "1", "config.json": "{}", "assets/a-1.js": "a", "runtime/1/python.wasm": "p"}
SECOND = {"index.html": "2", "config.json": '{"network": []}', "assets/a-2.js": "b"}


@pytest.fixture
def public(tmp_path):
    return tmp_path / "public"


@pytest.fixture
def fill(file, tmp_path):
    def write(folder, files):
        for name, text in files.items():
            file(text, f"{folder}/{name}")
        return tmp_path / folder

    return write


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_an_update_leaves_nothing_of_the_old_site(fill, public):
    write_site(fill("first", FIRST), public)
    assert files_in(public) == FIRST
    assert not write_site(fill("second", SECOND), public)
    assert files_in(public) == SECOND
    assert not (public / "runtime").exists()


def test_updates_keep_what_is_the_deployers(fill, public):
    write_site(fill("first", FIRST), public)
    theirs = {"config.json": "edited", "CNAME": "c", "assets/logo.png": "l", "assets/a-1.js": "edited"}
    fill("public", theirs)
    for _ in range(2):
        assert write_site(fill("second", SECOND), public)
        assert files_in(public) == SECOND | theirs


@pytest.mark.parametrize(
    ("theirs", "named"),
    [
        ({"index.html": "my home page"}, "index.html"),
        ({"index.html": "my home page", RECORD: "{"}, "index.html"),
        ({"index.html/note": "a folder"}, "index.html"),
        ({"runtime": "a file"}, "runtime"),
    ],
)
def test_what_is_in_the_way_is_named_and_nothing_is_written(fill, public, theirs, named):
    before = files_in(fill("public", theirs))
    with pytest.raises(FileError, match=f"Nothing was written.*: {named}\\."):
        write_site(fill("first", FIRST), public)
    assert files_in(public) == before


def test_an_edited_page_is_not_replaced(fill, public):
    write_site(fill("first", FIRST), public)
    fill("public", {"index.html": "edited"})
    with pytest.raises(FileError, match="index.html"):
        write_site(fill("second", SECOND), public)
    assert files_in(public) == FIRST | {"index.html": "edited"}


def test_an_interrupted_update_can_be_repeated(fill, public):
    write_site(fill("first", FIRST), public)
    fill("public", SECOND)
    write_site(fill("second", SECOND), public)
    assert files_in(public) == SECOND


def test_a_record_cannot_delete_outside_its_folder(fill, public, file):
    write_site(fill("first", FIRST), public)
    outside = file(FIRST["index.html"], "outside.html")
    record = json.loads((public / RECORD).read_text())
    (public / RECORD).write_text(json.dumps(record | {"../outside.html": record["index.html"]}))
    write_site(fill("second", SECOND), public)
    assert outside.exists()


def test_a_site_is_not_written_into_itself_or_over_a_file(fill, file):
    site = fill("first", FIRST)
    for place in (site / "copy", file("mine")):
        with pytest.raises(FileError, match=place.name):
            write_site(site, place)
    assert files_in(site) == FIRST


def test_the_types_that_a_browser_insists_on(fill):
    types = {"a.js": "text/javascript", "a.wasm": "application/wasm", "a.css": "text/css", "a.html": "text/html"}
    with serving({"/lite/": fill("site", types)}) as origin:
        assert {name: urlopen(f"{origin}/lite/{name}").headers["Content-Type"] for name in types} == types


def test_serve_explains_why_it_cannot_start(fill, public, capsys):
    site = fill("first", FIRST)
    with serving({}) as origin:
        taken = origin.rpartition(":")[2]
        for folder, port, message in [
            (site, taken, f"Port {taken} is in use. Choose another with --port."),
            (site, "70000", "A port is a number up to 65535"),
            (public, "0", f"There is no site in {public}."),
        ]:
            assert cli.main(["serve", str(folder), "--port", port]) == 1
            assert message in capsys.readouterr().err
