import argparse
import os
import platform
import random
from collections.abc import Callable

from lite.nodes import NODES
from tools.bench import catalog, chain, formats, grouping, nodes, start
from tools.bench.stage import stage

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("--rows", type=int, nargs="+")
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument("--only", choices=["grouping", "formats", "catalog", "nodes", "chain", "start"], nargs="+")
parser.add_argument("--nodes", choices=list(NODES), nargs="+", default=list(NODES), metavar="TYPE")
given = parser.parse_args()
large = given.rows or [1_000_000, 10_000_000]

with stage() as ready:
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"Chromium {ready.browser.version}, {machine}, seed {given.seed}, median of {given.rounds}\n")
    parts: dict[str, Callable[[], None]] = {
        "grouping": lambda: grouping.measure(ready, large, given.rounds, given.seed),
        "formats": lambda: formats.measure(ready, given.rounds, given.seed),
        "catalog": lambda: catalog.measure(ready, large, given.rounds, given.seed),
        "nodes": lambda: nodes.measure(
            ready, given.rows or [100_000, 5_000_000], given.rounds, given.seed, given.nodes
        ),
        "chain": lambda: chain.measure(ready, given.rounds, given.seed),
        "start": lambda: start.measure(ready, given.rounds),
    }
    for name in given.only or parts:
        parts[name]()
        print()
