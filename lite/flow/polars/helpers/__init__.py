"""The functions that a script may need beside Polars' own. A script gets those that it uses, and no others.

They are kept as text, since the browser has neither Polars nor the source of our modules.
"""

import ast
from collections.abc import Iterable
from functools import cache

from lite.flow.polars.helpers import catalog, numbers, reading, similarity, tables, texts, values, writing
from lite.flow.source_code import LITERAL_IMPORTS, names_in

IMPORTS = {
    **LITERAL_IMPORTS,
    **{name: name for name in ("argparse", "csv", "hashlib", "html", "io", "json", "os", "random", "re", "shutil")},
    **{name: name for name in ("tempfile", "unicodedata", "uuid", "fastexcel", "xlsxwriter")},
    "UTC": "datetime",
    "fnmatchcase": "fnmatch",
    "partial": "functools",
    "Path": "pathlib",
    **dict.fromkeys(["quote", "unquote"], "urllib.parse"),
}


@cache
def helpers() -> dict[str, str]:
    """The source of each helper, by its name."""
    found = {}
    for module in (reading, values, numbers, texts, similarity, tables, catalog, writing):
        lines = module.SOURCE.split("\n")
        for node in ast.parse(module.SOURCE).body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
            found[name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return found


def helpers_for(names: Iterable[str]) -> list[str]:
    """The helpers of these names, and those that they use."""
    needed, pending = set[str](), set(names)
    while new := (pending & helpers().keys()) - needed:
        needed |= new
        pending = {name for each in new for name in names_in(helpers()[each])}
    return [source for name, source in helpers().items() if name in needed]
