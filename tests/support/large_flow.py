"""A flow of 40 steps as an analyst would have it: three sources that are cleaned, joined and summed."""

from tests.support.oracles import flow


def _table(names, *rows):
    columns = [
        {"name": name, "type": "Int64" if cell.isdigit() else "String"}
        for name, cell in zip(names, rows[0], strict=True)
    ]
    return {"columns": columns, "rows": [list(row) for row in rows]}


def _formula(name, text):
    return "formula", {"formulas": [{"name": name, "formula": text}]}


def _filter(column, value):
    return "filter", {"conditions": [{"column": column, "operator": "not_equals", "value": value}]}


def _sort(column):
    return "sort", {"by": [{"column": column}]}


def _join(column):
    return "join", {"how": "left", "on": [{"left": column, "right": column}]}


def _chain(name, inputs, *steps):
    """The steps get the ids name1, name2 and so on, and each reads the one before it."""
    return [
        (f"{name}{at + 1}", kind, settings, *([f"{name}{at}"] if at else inputs))
        for at, (kind, settings) in enumerate(steps)
    ]


def large_flow():
    trim, unique = ("clean", {"trim": True}), ("unique", {})
    orders = _table(
        ["order", "customer", "product", "quantity"],
        ["o1", "c1", "p1", "2"],
        ["o2", " c2", "p2", "3"],
        ["o3", "c1", "p2", "1"],
    )
    return flow(
        *_chain(
            "orders",
            [],
            ("manual_input", orders),
            trim,
            _filter("order", "test"),
            unique,
            _formula("dozens", "[quantity] / 12"),
            _filter("product", "void"),
            ("record_id", {}),
            _sort("order"),
        ),
        *_chain(
            "customers",
            [],
            ("manual_input", _table(["customer", "region"], ["c1", "North"], ["c2", "South "])),
            trim,
            unique,
            _filter("region", "closed"),
            _formula("area", "upper([region])"),
            _sort("customer"),
        ),
        *_chain(
            "products",
            [],
            ("manual_input", _table(["product", "Unit_Price"], ["p1", "5"], ["p2", "7"])),
            trim,
            unique,
            _formula("cost", "[Unit_Price] * 0.6"),
            _sort("product"),
        ),
        *_chain("sales", ["orders8", "customers6"], _join("customer"), _filter("area", "WEST"), _sort("area")),
        *_chain(
            "priced",
            ["sales3", "products5"],
            _join("product"),
            _formula("revenue", "[quantity] * [Unit_Price]"),
            _formula("spent", "[quantity] * [cost]"),
            _formula("margin", "[revenue] - [spent]"),
            _formula("share", "[margin] / [revenue]"),
            _filter("order", "draft"),
            _formula("tax", "[revenue] * 0.25"),
            _formula("gross", "[revenue] + [tax]"),
            _sort("gross"),
            ("write", {"path": "lines.csv"}),
        ),
        *_chain(
            "totals",
            ["priced4"],
            (
                "group_by",
                {"keys": ["area"], "aggregations": [{"function": "sum", "column": "revenue", "name": "total"}]},
            ),
            _formula("target", "[total] * 2"),
            _sort("area"),
            ("write", {"path": "totals.csv"}),
        ),
        *_chain("count", ["orders2"], ("record_count", {})),
        *_chain(
            "all",
            ["orders2", "priced9"],
            ("sql", {"query": "select count(*) as lines from input_2"}),
            _formula("ok", "[lines] > 0"),
            ("explore", {}),
        ),
    )
