"""Runs one step over small tables."""

from tests.support.oracles import columns, flow


def cells(**given):
    """A Manual input's settings. A name may end in `__Type`; otherwise the type is detected."""
    named = [key.partition("__") for key in given]
    rows = [["" if cell is None else str(cell) for cell in row] for row in zip(*given.values(), strict=True)]
    return {"columns": [{"name": name, "type": dtype or None} for name, _, dtype in named], "rows": rows}


def with_step(api, kind, settings, *tables):
    inputs = [(f"in{at}", "manual_input", table) for at, table in enumerate(tables)]
    return api.open_flow(flow(*inputs, ("it", kind, settings, *(each[0] for each in inputs))))


def after(api, kind, settings, *tables):
    return columns(with_step(api, kind, settings, *tables).frame("it"))


def told(api, kind, settings, *tables):
    return " ".join(each.text for each in with_step(api, kind, settings, *tables).run().notices if each.node == "it")
