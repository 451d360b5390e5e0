import argparse
import os
import platform
import random

from tools.bench import catalog, formats, grouping
from tools.bench.stage import stage

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--seed", type=int, default=random.randrange(10**6))
parser.add_argument("--only", choices=["grouping", "formats", "catalog"])
given = parser.parse_args()

with stage() as ready:
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    print(f"Chromium {ready.browser.version}, {machine}, seed {given.seed}, median of {given.rounds}\n")
    if given.only in (None, "grouping"):
        grouping.measure(ready, given.rows, given.rounds, given.seed)
        print()
    if given.only in (None, "formats"):
        formats.measure(ready, given.rounds, given.seed)
        print()
    if given.only in (None, "catalog"):
        catalog.measure(ready, given.rows, given.rounds, given.seed)
