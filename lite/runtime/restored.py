"""In the browser, Python starts from a snapshot that the build took, at another time and place."""

import importlib.util
import random
import time


def catch_up() -> None:
    random.seed()
    # The time module reads the zone once, when it is made.
    spec = time.__spec__
    assert spec and spec.loader
    fresh = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(fresh)
    for name in ("timezone", "altzone", "daylight", "tzname"):
        setattr(time, name, getattr(fresh, name))
