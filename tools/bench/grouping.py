"""From a CSV or Parquet file to a filtered and grouped result, also after an edit and after a join."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import polars as pl

from tools.bench import clicking
from tools.bench.contest import Contest, Goal, Turn, print_headers, scratch, size_of
from tools.bench.data import SHAPES, customers, orders
from tools.bench.stage import flow_of

Codec = Literal["snappy", "zstd"]
_QUANTITY_THRESHOLD = 5
# The edit turns the first into the second.
_FUNCTIONS = ("sum", "mean")
# Arquero holds every cell as an object, so more rows can crash the tab.
_MAX_ARQUERO_ROWS = 2_000_000


def _key(lookup: Path | None) -> str:
    return "tier" if lookup else "region"


def _flow(path: Path, function: str = "sum", lookup: Path | None = None) -> dict[str, Any]:
    aggregations = [{"function": "len"}, {"column": "amount", "function": function}]
    flow = flow_of(
        ("read", {"path": path.name}),
        (
            "filter",
            {"conditions": [{"column": "quantity", "operator": "greater_than", "value": str(_QUANTITY_THRESHOLD)}]},
        ),
        *([("join", {"on": [{"left": "customer", "right": "customer"}]})] if lookup else []),
        ("group_by", {"keys": [_key(lookup)], "aggregations": aggregations}),
        ("external_output", {}),
    )
    if lookup:
        flow["nodes"][2]["inputs"].append("lookup")
        flow["nodes"].insert(1, {"id": "lookup", "type": "read", "settings": {"path": lookup.name}})
    return flow


def _query(rows: str, function: str = "sum", key: str = "region") -> str:
    return f"select {key}, count(*), {function}(amount) from {rows} where quantity > {_QUANTITY_THRESHOLD} group by all order by 1"


def _by_polars(path: Path, function: str = "sum", lookup: Path | None = None) -> pl.DataFrame:
    rows = (pl.scan_csv(path) if path.suffix == ".csv" else pl.scan_parquet(path)).filter(
        pl.col("quantity") > _QUANTITY_THRESHOLD
    )
    rows = rows.join(pl.scan_csv(lookup), "customer") if lookup else rows
    return rows.group_by(_key(lookup)).agg(pl.len(), getattr(pl.col("amount"), function)()).sort(_key(lookup)).collect()


def _csv_match(contest: Contest, shape: str, size: int, path: Path) -> None:
    data = SHAPES[shape](size, contest.seed)
    data.write_csv(path)
    timed = partial(contest.stage.time, files=[path])
    functions = _FUNCTIONS if shape == "usual" else _FUNCTIONS[:1]
    turns: dict[str, Turn] = {
        "embed": lambda: timed("lite", steps=[_flow(path, function) for function in functions]),
        "checked": lambda: timed("duckdb", steps=[_query(f"read_csv('{path.name}', sample_size = -1)")]),
        "page": lambda: clicking.results(contest.stage, _flow(path), [path], *map(str.title, functions[1:])),
        "sampled": lambda: timed("duckdb", steps=[_query(f"'{path.name}'", function) for function in functions]),
        "arquero": lambda: timed("arquero", steps=[{"least": _QUANTITY_THRESHOLD, "key": "region", "joins": False}]),
    }
    work = f"{shape.capitalize()}, {size_of(data.height, path)}"
    goals = [Goal(work, "checked", 2), Goal(work, "sampled", 0.8)]
    goals += [Goal(work, "arquero", 4)] * (size <= _MAX_ARQUERO_ROWS)
    goals += [Goal(f"{work}, after an edit", "sampled", 3, step=1)] * (len(functions) > 1)
    contest.match(turns, [partial(_by_polars, path, function) for function in functions], goals)


def measure_csv(contest: Contest, sizes: Sequence[int], shapes: Collection[str]) -> None:
    """Only the usual shape is timed at every size, and after an edit."""
    print_headers()
    for shape in shapes:
        for size in sizes if shape == "usual" else [min(sizes)]:
            with scratch() as folder:
                _csv_match(contest, shape, size, folder / "orders.csv")


def measure_join(contest: Contest, size: int) -> None:
    print_headers()
    with scratch() as folder:
        files = path, lookup = [folder / "orders.csv", folder / "customers.csv"]
        orders(size, contest.seed).write_csv(path)
        (tiers := customers(contest.seed)).write_csv(lookup)
        timed, flow = partial(contest.stage.time, files=files), _flow(path, lookup=lookup)
        joined = f"'{path.name}' join '{lookup.name}' using (customer)"
        turns: dict[str, Turn] = {
            "embed": lambda: timed("lite", steps=[flow]),
            "arquero": lambda: timed("arquero", steps=[{"least": _QUANTITY_THRESHOLD, "key": "tier", "joins": True}]),
            "page": lambda: clicking.results(contest.stage, flow, files),
            "sampled": lambda: timed("duckdb", steps=[_query(joined, key="tier")]),
        }
        work = f"{size_of(size, path)}, joined to {tiers.height:,}"
        goals = [Goal(work, "arquero", 4), Goal(work, "sampled", None)]
        contest.match(turns, [partial(_by_polars, path, lookup=lookup)], goals)


def _parquet_match(contest: Contest, codec: Codec, size: int, path: Path) -> None:
    orders(size, contest.seed).write_parquet(path, compression=codec)
    timed = partial(contest.stage.time, files=[path])
    turns: dict[str, Turn] = {
        "embed": lambda: timed("lite", steps=[_flow(path)]),
        "hyparquet": lambda: timed("hyparquet", steps=[_QUANTITY_THRESHOLD]),
        "page": lambda: clicking.results(contest.stage, _flow(path), [path]),
        "parquet-wasm": lambda: timed("parquetWasm", steps=[_query("orders")]),
    }
    work = f"{codec.capitalize()}, {size_of(size, path)}"
    contest.match(turns, [partial(_by_polars, path)], [Goal(work, "hyparquet", 2), Goal(work, "parquet-wasm", None)])


def measure_parquet(contest: Contest, size: int, codecs: Collection[Codec]) -> None:
    print_headers()
    for codec in codecs:
        with scratch() as folder:
            _parquet_match(contest, codec, size, folder / "orders.parquet")
