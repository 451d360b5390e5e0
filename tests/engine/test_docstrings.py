"""Every public call has a docstring with an example, and the examples give what they show."""

import doctest

import pytest

import lite
from tools.site.public_names import public_calls

DOCSTRINGS = {name: call.__doc__ or "" for name, call in public_calls().items()}
# An alias, such as `limit` for `head`, shares a docstring, whose examples need to run only once.
WITH_EXAMPLES = sorted({text: name for name, text in DOCSTRINGS.items() if ">>>" in text}.values())


def examples_of(name):
    return doctest.DocTestParser().get_doctest(DOCSTRINGS[name], {"lite": lite}, name, None, None)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch):
    """They start in an empty folder, with an empty catalog, and with only `lite` imported."""
    monkeypatch.chdir(tmp_path)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    results = runner.run(examples_of(name), out=report.append)
    assert not results.failed, "".join(report)


def test_every_public_call_has_a_description_and_an_example_that_runs():
    def is_documented(name):
        description = DOCSTRINGS[name].partition(">>>")[0].strip()
        return description and any(not each.options.get(doctest.SKIP) for each in examples_of(name).examples)

    missing = [name for name in DOCSTRINGS if not is_documented(name)]
    assert not missing, f"These need a docstring with an example: {', '.join(missing)}"
