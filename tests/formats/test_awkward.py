"""Files shaped like those that users of other tools reported. Each reads by default, or after one click."""

import json

import pytest

import lite
from lite.errors import LiteError
from tests.support.awkward import as_texts, offered, warnings_of, with_answer
from tools.setup import ROOT

_LISTING = ROOT.parent / "shared" / "awkward" / "expected.json"
AWKWARD = json.loads(_LISTING.read_text("utf-8")) if _LISTING.exists() else {"absent": {}}


def is_right(api, path, settings):
    expected = AWKWARD[path.name]
    try:
        return as_texts(api.read(path, **settings)) == (expected["columns"], expected["rows"])
    except LiteError:
        return False


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_file_gives_its_table(api, shared, name):
    path, expected = shared / "awkward" / name, AWKWARD[name]
    settings = {}
    if expected["by"] == "notice" and not is_right(lite, path, {}):
        assert warnings_of(path)
        assert as_texts(api.read(path))[0] == expected["columns"]
        return
    if expected["by"] == "answer" and not is_right(lite, path, {}):
        answers = (with_answer({}, choice) for choice in offered(path))
        settings = next((each for each in answers if is_right(lite, path, each)), {})
    assert as_texts(api.read(path, **settings)) == (expected["columns"], expected["rows"])


@pytest.mark.parametrize("name", AWKWARD)
def test_each_answer_gives_rows_and_settles_its_question(shared, name):
    path = shared / "awkward" / name
    for choice in offered(path):
        settings = with_answer({}, choice)
        assert lite.read(path, **settings).collect().height > 0, choice.label
        assert choice.label not in [again.label for again in offered(path, **settings)]
