"""Which of Polars' names we have, found by comparing the two packages."""

from types import ModuleType

import polars
import polars.selectors

import lite


def _public(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def public_names() -> list[str]:
    return [name for name in _public(lite) if name == "selectors" or not isinstance(getattr(lite, name), ModuleType)]


def coverage_page() -> str:
    theirs, ours = polars.col("any"), lite.col("any")
    spaces = ("str", "dt", "list", "struct", "name")
    areas = {
        "Functions": ([name for name in polars.__all__ if name.islower() and not name.startswith("_")], public_names()),
        "Frames": (sorted({*_public(polars.LazyFrame), *_public(polars.DataFrame)}), _public(lite.LazyFrame)),
        "Expr": (_public(polars.Expr), _public(lite.Expr)),
        **{
            f"Expr.{name}": (_public(type(getattr(theirs, name))), _public(type(getattr(ours, name))))
            for name in spaces
        },
        "selectors": ([name for name in polars.selectors.__all__ if name.islower()], _public(lite.selectors)),
    }
    lines = [
        "# Polars coverage",
        "",
        f"`python3 build.py docs` writes this page by comparing `lite` with Polars {polars.__version__}. A name or an argument that",
        "we lack raises an error that names it. [Python](python.md#polars-expressions) says where the results differ.",
    ]
    for area, (wanted, have) in areas.items():
        there, absent = ([f"`{name}`" for name in sorted(wanted) if (name in have) == has] for has in (True, False))
        lines += ["", f"## {area}: {len(there)} of {len(wanted)}", "", ", ".join(there)]
        lines += ["", f"**Not here:** {', '.join(absent)}"] if absent else []
    return "\n".join(lines) + "\n"
