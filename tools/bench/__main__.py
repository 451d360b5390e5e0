import argparse
import os
import platform
import random
from collections.abc import Callable
from typing import get_args

from lite.nodes import NODES
from tools.bench import (
    capacity,
    catalog,
    chain,
    database,
    embedding,
    first_rows,
    formats,
    fuzzy,
    grid_actions,
    grouping,
    interfaces,
    load,
    many_files,
    nodes,
    profiles,
    second_visit,
    start,
    tpch,
    values,
    widths,
    workbook,
)
from tools.bench.contest import OURS, PEERS, Contest
from tools.bench.data import SHAPES
from tools.bench.stage import Stage, stage

Parts = dict[str, Callable[[], None]]

# The parts of the short form. Each gives its two sizes through `size`, or takes them from `large`.
SHORT: Parts = {
    "csv": lambda: grouping.measure_csv(contest, large[:1] if args.short else large, shapes),
    "parquet": lambda: grouping.measure_parquet(contest, max(large), args.codecs),
    "second-visit": lambda: second_visit.measure(contest, max(args.rows or [size(3_000_000, short=1_000_000)])),
    "excel": lambda: workbook.measure(contest, size(100_000, short=100_000)),
    "folder": lambda: many_files.measure(contest, size(1_000, short=1_000)),
    "catalog-write": lambda: catalog.measure_write(ready, size(5_000_000, short=1_000_000), rounds, args.seed),
    "profile": lambda: profiles.measure(ready, max(large), rounds, args.seed),
    "widths": lambda: widths.measure(ready, min(args.rows or [1_000]), rounds, args.seed),
    "tpch": lambda: tpch.measure(ready, size(100, short=10) / 100, rounds, args.queries),
}
OTHERS: Parts = {
    "join": lambda: grouping.measure_join(contest, min(large)),
    "first-rows": lambda: first_rows.measure(contest, size(10**9)),
    "formats": lambda: formats.measure(ready, rounds, args.seed),
    "catalog": lambda: catalog.measure(ready, large, rounds, args.seed),
    "nodes": lambda: nodes.measure(ready, args.rows or [100_000, size(5_000_000)], rounds, args.seed, args.nodes),
    "interfaces": lambda: interfaces.measure(
        ready, args.rows or [1_000, size(1_000_000)], rounds, args.seed, args.nodes
    ),
    "fuzzy": lambda: fuzzy.measure(ready, min(args.rows or [size(50_000)]), args.seed),
    "values": lambda: values.measure(ready, min(large), rounds, args.seed),
    "chain": lambda: chain.measure(ready, rounds, args.seed),
    "grid": lambda: grid_actions.measure(ready, min(large), rounds, args.seed),
    "embedding": lambda: embedding.measure(ready, rounds, args.seed),
    "database": lambda: database.measure(large, rounds),
    "capacity": lambda: capacity.measure(ready, args.seed),
    "load": lambda: load.measure(ready, args.rows or [size(load.ROWS_OF_A_GIGABYTE)], args.seed),
    "start": lambda: start.measure(ready, rounds),
}
PARTS = SHORT | OTHERS
CONTEST = ["csv", "join", "parquet", "excel", "first-rows"]

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("--rows", type=int, nargs="+")
parser.add_argument("--rounds", type=int)
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument("--only", choices=["contest", *PARTS], nargs="+", help=f"contest stands for {', '.join(CONTEST)}")
parser.add_argument(
    "--short", action="store_true", help=f"one round on smaller inputs; unless --only is given, of {', '.join(SHORT)}"
)
parser.add_argument("--shapes", choices=list(SHAPES), nargs="+", help="of the CSV files")
parser.add_argument("--codecs", choices=get_args(grouping.Codec), nargs="+", default=["snappy"], help="of Parquet")
parser.add_argument("--contestants", choices=[*OURS, *PEERS], nargs="+", default=[*OURS, *PEERS])
parser.add_argument("--nodes", choices=list(NODES), nargs="+", default=list(NODES), metavar="TYPE")
parser.add_argument("--queries", type=int, nargs="+", default=list(tpch.QUERIES), metavar="N", help="of TPC-H")
args: argparse.Namespace = parser.parse_args()


def size(full: int, short: int | None = None) -> int:
    """The short form takes a tenth, unless it has a size of its own."""
    return (short or full // 10) if args.short else full


rounds: int = args.rounds or (1 if args.short else 3)
large: list[int] = args.rows or [size(1_000_000, short=1_000_000), size(10_000_000, short=3_000_000)]
shapes: list[str] = args.shapes or (["usual"] if args.short else list(SHAPES))
chosen = args.only or (SHORT if args.short else PARTS)

ready: Stage
with stage() as ready:
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"Chromium {ready.browser.version}, {machine}, seed {args.seed}, median of {rounds}\n")
    contest: Contest = Contest(ready, rounds, args.seed, args.contestants)
    for name in [part for each in chosen for part in (CONTEST if each == "contest" else [each])]:
        print(f"## {name}\n")
        PARTS[name]()
        print()
