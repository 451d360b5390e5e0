"""Writes the page that lists which of Polars' names `lite` has, by comparing the two packages."""

import polars
import polars.selectors

import lite
from tools.site.public_names import NAMESPACES, public, public_names


def coverage_page() -> str:
    polars_expr, lite_expr = polars.col("any"), lite.col("any")
    areas = {
        "Functions": ([name for name in polars.__all__ if name.islower() and not name.startswith("_")], public_names()),
        "Frames": (sorted({*public(polars.LazyFrame), *public(polars.DataFrame)}), public(lite.LazyFrame)),
        "Expr": (public(polars.Expr), public(lite.Expr)),
        **{
            f"Expr.{name}": (public(type(getattr(polars_expr, name))), public(type(getattr(lite_expr, name))))
            for name in NAMESPACES
        },
        "selectors": ([name for name in polars.selectors.__all__ if name.islower()], public(lite.selectors)),
    }
    lines = [
        "# Polars coverage",
        "",
        f"`python3 build.py docs` writes this page by comparing `lite` with Polars {polars.__version__}. A name or an argument that",
        "we lack raises an error that names it. [Python](python.md#polars-expressions) says where the results differ.",
    ]
    for area, (in_polars, in_lite) in areas.items():
        present, absent = (
            [f"`{name}`" for name in sorted(in_polars) if (name in in_lite) == has] for has in (True, False)
        )
        lines += ["", f"## {area}: {len(present)} of {len(in_polars)}", "", ", ".join(present)]
        lines += ["", f"**Not here:** {', '.join(absent)}"] if absent else []
    return "\n".join(lines) + "\n"
