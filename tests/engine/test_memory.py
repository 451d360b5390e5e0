"""A statement that runs out of memory is tried once more, a step at a time."""

import pytest

import lite
from lite.api import session
from lite.errors import OutOfMemoryError
from lite.runtime.contracts import DatabaseError
from tests.support.oracles import columns


def short_of_memory(monkeypatch, fits):
    database, refused = session.current_session().engine.database, []
    batches = database.batches

    def limited(sql):
        if sql.startswith("WITH") and " JOIN " in sql and not fits(sql):
            refused.append(sql)
            raise DatabaseError("Out of Memory Error: could not allocate block")
        return batches(sql)

    monkeypatch.setattr(database, "batches", limited)
    return refused


def joined():
    left, right = lite.from_dict({"k": [3, 1, 2], "a": [1, 2, 3]}), lite.from_dict({"k": [1, 3, 1], "b": [4, 5, 6]})
    return left.lazy().join(right.lazy(), "k", "left").select("k", "b")


def test_a_join_that_fits_only_alone_keeps_its_rows_and_their_order(monkeypatch):
    refused = short_of_memory(monkeypatch, lambda sql: "AS MATERIALIZED" in sql)
    assert columns(joined()) == {"k": [3, 1, 1, 2], "b": [5, 4, 6, None]}
    assert refused


def test_a_statement_that_never_fits_is_tried_twice(monkeypatch):
    refused = short_of_memory(monkeypatch, lambda _: False)
    with pytest.raises(OutOfMemoryError):
        joined().collect()
    assert len(refused) == 2
