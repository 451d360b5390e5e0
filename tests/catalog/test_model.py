"""Random operations against a model that is only a list of dicts. delta-rs reads every version and the feed."""

import random
from collections import Counter

import pyarrow as pa
import pytest

from tests.support.delta import delta, rows
from tests.support.oracles import table

SCHEMA = pa.schema({"id": pa.int64(), "part": pa.string(), "value": pa.float64()})
OPERATIONS = ["upsert"] * 3 + ["update", "delete", "append", "overwrite", "restore", "delete_rows", "optimize"]


def listed(state):
    return sorted(state.values(), key=str)


def step(api, chance, versions):
    """Does one operation, and gives the rows by key that the table should now hold."""
    state, handle, operation = versions[-1], api.CatalogTable("t"), chance.choice(OPERATIONS)
    keys = [
        key
        for key in chance.sample([None, *range(12)], chance.randint(0, 5))
        if operation != "append" or key not in state
    ]
    given = {
        key: {"id": key, "part": chance.choice(["a", "b", None]), "value": chance.choice([None, 1.5, -2.0])}
        for key in keys
    }
    print(operation, given)
    if operation == "restore":
        handle.restore(version := chance.randrange(len(versions)))
        return versions[version]
    if operation == "optimize":
        handle.optimize(chance.choice([[], ["id"], ["id", "value"]]))
        return state
    if operation == "delete_rows":
        handle.delete_rows("value < 0")
        return {key: row for key, row in state.items() if row["value"] != -2.0}
    keyed = {} if operation in ("append", "overwrite") else {"merge_keys": ["id"]}
    api.from_arrow(pa.Table.from_pylist(list(given.values()), SCHEMA)).write_catalog_table(
        "t", write_mode=operation, **keyed
    )
    return {
        "overwrite": given,
        "update": {key: given.get(key, row) for key, row in state.items()},
        "delete": {key: row for key, row in state.items() if key not in given},
    }.get(operation, state | given)


def changes(feed):
    return Counter(
        tuple(row[name] for name in ["_commit_version", "_change_type", *SCHEMA.names]) for row in feed.to_pylist()
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_operations(api, home, seed):
    chance, versions = random.Random(seed), [{}]
    api.from_arrow(SCHEMA.empty_table()).write_catalog_table(
        "t", write_mode="error", track_changes=True, partition_by=["part"] * (seed % 2)
    )
    for _ in range(30):
        state = step(api, chance, versions)
        if api.CatalogTable("t").version == len(versions):
            versions.append(state)
        assert state == versions[-1]
        low = chance.randrange(12)
        found = table(api.read_catalog_table("t").filter(api.col("id") >= low)).to_pylist()
        assert sorted(found, key=str) == [row for row in listed(state) if row["id"] is not None and row["id"] >= low]
    assert len(versions) > 10, "the run should pass a checkpoint"

    feed = changes(table(api.read_catalog_table("t", changes_since=-1, include_change_preimage=True)))
    assert feed == changes(pa.table(delta(home, "t").load_cdf(starting_version=0)))
    replayed = Counter()
    for version, state in enumerate(versions):
        assert rows(home, "t", version) == listed(state)
        assert sorted(table(api.read_catalog_table("t", delta_version=version)).to_pylist(), key=str) == listed(state)
        for (at, kind, *row), times in feed.items():
            replayed[tuple(row)] += (at == version) * times * (1 if kind in ("insert", "update_postimage") else -1)
        assert replayed == Counter(tuple(row.values()) for row in state.values())
