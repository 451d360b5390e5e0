import pytest

from tests.support.real_polars import RealPolars


@pytest.fixture(scope="session")
def polars():
    """Runs scripts where `lite` cannot be imported."""
    started = RealPolars()
    yield started
    started.close()
