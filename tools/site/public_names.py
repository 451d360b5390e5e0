"""The public names of the `lite` package."""

import inspect
from types import ModuleType

import lite

# The namespaces of an expression, such as `col("a").str`.
NAMESPACES = ("str", "dt", "list", "arr", "struct", "name")


def public(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def public_names() -> list[str]:
    return [
        name
        for name in public(lite)
        if name in ("selectors", "exceptions") or not isinstance(getattr(lite, name), ModuleType)
    ]


def public_calls() -> dict[str, object]:
    """Every public function, class, method and property, by a name such as `LazyFrame.filter` or `Expr.str.slice`."""
    expr = lite.col("any")
    classes = [lite.LazyFrame, lite.DataFrame, lite.Series, lite.Expr, lite.CatalogTable, lite.Flow]
    owners: dict[str, object] = {
        **{each.__name__: each for each in classes},
        "GroupBy": type(lite.LazyFrame({"any": [1]}).group_by("any")),
        **{f"Expr.{name}": type(getattr(expr, name)) for name in NAMESPACES},
    }
    calls: dict[str, object] = {each.__name__: each for each in classes}
    calls |= {name: member for name in public_names() if inspect.isfunction(member := getattr(lite, name))}
    when = lite.when(expr)
    then, selector = when.then(expr), lite.selectors.all()
    calls |= {"col": lite.col, "When.then": when.then, "Then.when": then.when, "Then.otherwise": then.otherwise}
    calls |= {"Selector": type(selector), "Selector.exclude": selector.exclude, "Selector.as_expr": selector.as_expr}
    # The types without parameters, such as Int64, are instances that share their class's docstring.
    calls |= {
        name: getattr(lite, name)
        for name in (
            "Int64",
            "Decimal",
            "Datetime",
            "Duration",
            "List",
            "Array",
            "Enum",
            "Field",
            "Struct",
            "Config",
            "Schema",
        )
    }
    calls |= {f"DataType.{name}": getattr(lite.Int64, name) for name in public(lite.Int64) if name.startswith("is_")}
    for name, member in inspect.getmembers(lite.selectors, inspect.isfunction):
        # The module also holds the functions that it imports for its own use.
        if not name.startswith("_") and member.__module__ == lite.selectors.__name__:
            calls[f"selectors.{name}"] = member
    for prefix, owner in owners.items():
        for name in public(owner):
            if inspect.isroutine(member := getattr(owner, name)) or isinstance(member, property):
                calls[f"{prefix}.{name}"] = member
    return calls
