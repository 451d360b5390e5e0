"""Fuzzy match on two lists of people's names, of which the second has typing mistakes."""

import random
from collections.abc import Sequence
from itertools import accumulate

from tools.bench.stage import Stage

_GIVEN = """James Mary John Anna Robert Maria Michael Linda David Elizabeth William Susan Richard Jessica Joseph Sarah Thomas
Karen Daniel Emma Mohammed Fatima Wei Li José Sofía Lars Zoë Priya Ahmed Olga Chloé Peter Laura Christopher Ana""".split()  # noqa: SIM905
_STARTS = """An Ber Car Da El Fer Gar Har Jo Kow Lin Mar Mül Nor Ol Pe Ro San Tho Wil Mc Van Sch Bra Chen Gon Ha Jack Le Mor Ngu
Pat Ram Smi Tay Wal Yam Ste Ri Kim""".split()  # noqa: SIM905
_MIDDLES = ["", "", "", "der", "ri", "an", "el", "ing", "to", "va", "ber", "li", "na", "ter", "o", "za"]
_ENDS = ["son", "sen", "ez", "ski", "man", "er", "s", "ton", "ley", "a", "ini", "ov", "berg", "th", "es", "field", ""]


def names(count: int, seed: int) -> tuple[list[str], list[str]]:
    """Two lists of distinct names. A few given names and surnames are common, and half of the people are in both."""
    rng = random.Random(seed)
    surnames = [start + middle + end for start in _STARTS for middle in _MIDDLES for end in _ENDS]
    rng.shuffle(surnames)
    weights = [list(accumulate(1 / (rank + 10) for rank in range(len(each)))) for each in (_GIVEN, surnames)]

    def mistyped(name: str) -> str:
        at = rng.randrange(len(name))
        return name[:at] + rng.choice(["", *"aeinrst"]) + name[at + rng.randrange(2) :]

    def filled(start: Sequence[str]) -> list[str]:
        found = dict.fromkeys(start)
        while len(found) < count:
            parts = (rng.choices(each, cum_weights=w)[0] for each, w in zip((_GIVEN, surnames), weights, strict=True))
            found[" ".join(parts)] = None
        return rng.sample(list(found), count)

    left = filled([])
    return left, filled([mistyped(name) for name in left[: count // 2]])


def measure(stage: Stage, rows: int, seed: int) -> None:
    print(f"| {rows:,} by {rows:,} names | Seconds | Matches |\n|---|---|---|")
    with stage.worker() as worker:
        for side, listed in zip(("left", "right"), names(rows, seed), strict=True):
            worker.add_file(f"{side}.csv", "\n".join(["name", *listed]))
        for method, threshold in [("levenshtein", 90), ("levenshtein", 80)]:
            on = [{"left": "name", "right": "name", "method": method, "threshold": threshold}]
            nodes = [
                *({"id": side, "type": "read", "settings": {"path": f"{side}.csv"}} for side in ("left", "right")),
                {"id": "match", "type": "fuzzy_match", "settings": {"on": on}, "inputs": ["left", "right"]},
                {"id": "out", "type": "external_output", "inputs": ["match"]},
            ]
            seconds, height = worker.call("run", {"format": "lite-flow", "version": 2, "nodes": nodes})
            print(f"| {method}, at least {threshold}% | {seconds:.1f} | {height:,} |", flush=True)
