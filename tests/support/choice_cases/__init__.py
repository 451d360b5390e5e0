"""For each choice that the engine can offer, an input that brings it up, on each node that can show it.

Each module of this folder has the cases of one subject, in its function `cases`.
"""

import importlib
import pkgutil
from functools import cache

from tests.support.choice_cases.case import SHEETS, Case

INVALID_STEPS = [
    Case("flow/settings.py", {'Remove "sheet"': "sheet"}, settings={"sheet": "a"}, kinds=("sql",)),
    Case("flow/settings.py", {'Reset "Columns"': "columns"}, settings={"columns": {"0": {}}}, kinds=SHEETS),
    Case("flow/settings.py", {'Remove item 2 of "Conditions"': "conditions"}, settings={"conditions": [{}, 7]}, kinds=("filter",)),
    Case("flow/settings.py", {"Empty the cell": "rows"}, settings={"columns": [{"name": "a"}], "rows": [[[1]]]}, kinds=SHEETS),
]  # fmt: skip


@cache
def cases():
    modules = [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    return [case for module in modules for case in getattr(module, "cases", list)()]
