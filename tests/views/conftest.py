import pytest

from tests.support.remote import evaluate

_MODULE = "__import__('importlib').import_module('lite.views.{}')"
_PLAIN = "__import__('msgspec').to_builtins({})"


@pytest.fixture
def draw(api):
    """A chart of a Polars frame, as the page would get it."""
    call = f"{_MODULE}.draw(pl.from_arrow(rows).lazy(), {_MODULE}.Chart(**chart))".format(
        "charts.draw", "charts.settings"
    )
    return lambda rows, **chart: evaluate(api, _PLAIN.format(call), rows=rows, chart=chart)


@pytest.fixture
def profile(api):
    call = f"{_MODULE}.profile(pl.from_arrow(rows).lazy(), name)".format("profile")
    return lambda rows, name: evaluate(api, _PLAIN.format(call), rows=rows, name=name)
