"""Runs Python source with `lite` and with real Polars, in one round trip to the browser."""

from pathlib import Path

import polars as pl

from tests.support import snippets
from tests.support.remote import evaluate


def call_helper(api, call, **scope):
    """Evaluates a call of a function in `snippets.py`, whose source is sent along."""
    helper = Path(snippets.__file__).read_text()
    return evaluate(api, f"(exec(helper, globals()), {call})[1]", helper=helper, **scope)


def differences(api, calls, frames=(None,), **scope):
    """A line for each call whose columns, types or rows differ. `f` is each of the frames in turn."""
    found = []
    for data in frames:
        ours, theirs = (
            call_helper(
                each,
                "[plain(eval(call), pl) for call in calls]",
                calls=calls,
                f=data if data is None else make(data),
                **scope,
            )
            for each, make in ((api, api.from_arrow), (pl, pl.LazyFrame))
        )
        found += [
            f"{call}: {got} for {expected}"
            for call, got, expected in zip(calls, ours, theirs, strict=True)
            if got != expected
        ]
    return "\n".join(found)
