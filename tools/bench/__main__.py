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
    embedding,
    first_rows,
    formats,
    fuzzy,
    grid_actions,
    grouping,
    load,
    nodes,
    start,
    values,
    workbook,
)
from tools.bench.contest import OURS, PEERS, Contest
from tools.bench.data import SHAPES
from tools.bench.stage import stage

_CONTEST = ["csv", "join", "parquet", "excel", "first-rows"]
_OTHERS = ["formats", "catalog", "nodes", "fuzzy", "chain", "grid", "values", "embedding", "capacity", "load", "start"]

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("--rows", type=int, nargs="+")
parser.add_argument("--rounds", type=int)
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument(
    "--only", choices=["contest", *_CONTEST, *_OTHERS], nargs="+", help=f"contest stands for {', '.join(_CONTEST)}"
)
parser.add_argument("--quick", action="store_true", help="one round, and a contest on files a tenth as large")
parser.add_argument("--shapes", choices=list(SHAPES), nargs="+", default=list(SHAPES), help="of the CSV files")
parser.add_argument("--codecs", choices=get_args(grouping.Codec), nargs="+", default=["snappy"], help="of Parquet")
parser.add_argument("--contestants", choices=[*OURS, *PEERS], nargs="+", default=[*OURS, *PEERS])
parser.add_argument("--nodes", choices=list(NODES), nargs="+", default=list(NODES), metavar="TYPE")
args = parser.parse_args()
rounds, shrink = args.rounds or (1 if args.quick else 3), 10 if args.quick else 1
large = args.rows or [1_000_000 // shrink, 10_000_000 // shrink]

with stage() as ready:
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"Chromium {ready.browser.version}, {machine}, seed {args.seed}, median of {rounds}\n")
    contest = Contest(ready, rounds, args.seed, args.contestants)
    parts: dict[str, Callable[[], None]] = {
        "csv": lambda: grouping.measure_csv(contest, large, args.shapes),
        "join": lambda: grouping.measure_join(contest, min(large)),
        "parquet": lambda: grouping.measure_parquet(contest, max(large), args.codecs),
        "excel": lambda: workbook.measure(contest, 100_000 // shrink),
        "first-rows": lambda: first_rows.measure(contest, 10**9 // shrink),
        "formats": lambda: formats.measure(ready, rounds, args.seed),
        "catalog": lambda: catalog.measure(ready, large, rounds, args.seed),
        "nodes": lambda: nodes.measure(ready, args.rows or [100_000, 5_000_000], rounds, args.seed, args.nodes),
        "fuzzy": lambda: fuzzy.measure(ready, min(args.rows or [50_000 // shrink]), args.seed),
        "values": lambda: values.measure(ready, min(large), rounds, args.seed),
        "chain": lambda: chain.measure(ready, rounds, args.seed),
        "grid": lambda: grid_actions.measure(ready, min(large), rounds, args.seed),
        "embedding": lambda: embedding.measure(ready, rounds, args.seed),
        "capacity": lambda: capacity.measure(ready, args.seed),
        "load": lambda: load.measure(ready, args.rows or [load.ROWS_OF_A_GIGABYTE // shrink], args.seed),
        "start": lambda: start.measure(ready, rounds),
    }
    for name in [part for each in args.only or parts for part in (_CONTEST if each == "contest" else [each])]:
        print(f"## {name}\n")
        parts[name]()
        print()
