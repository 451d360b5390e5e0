"""The modules of lite/api import each other in one direction only."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_no_modules_of_the_api_import_each_other_in_a_circle():
    """An import inside a function counts. One that is only for annotations does not, since it never runs."""
    graph = grimp.build_graph("lite", exclude_type_checking_imports=True, cache_dir=None)
    modules = graph.find_descendants("lite.api")
    imports = {module: graph.find_modules_directly_imported_by(module) & modules for module in modules}
    assert "lite.api.frames.joins" in imports["lite.api.frames.lazyframe"]
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail("These import each other in a circle: " + " -> ".join(reversed(error.args[1])))
