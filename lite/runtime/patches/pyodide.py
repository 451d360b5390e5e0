"""In the browser, Python starts from a snapshot that the build took, at another time and place."""

import importlib.util
import random
import time


def refresh_after_snapshot() -> None:
    """Replace the random seed and the time zone of the build with fresh ones."""
    random.seed()
    # The time module reads the time zone only when it is first executed, so execute a second copy.
    spec = time.__spec__
    assert spec and spec.loader
    fresh = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(fresh)
    for name in ("timezone", "altzone", "daylight", "tzname"):
        setattr(time, name, getattr(fresh, name))
