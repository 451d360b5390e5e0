"""Rewrites a user's query so that its sums and the order of its groups do not depend on the number of threads."""

from collections.abc import Sequence
from itertools import pairwise

from lite.sql.float_sums import PIECE, float_sum
from lite.sql.query_tokens import Token, closing, key_at, tokens_of

_SUMS, _MEANS = ("sum", "fsum", "kahan_sum", "sumkahan"), ("avg", "mean", "favg")
# The comment distinguishes this from a typeof that the user wrote.
TYPE_OF = "typeof(/* lite:sum */"


def with_exact_sums(query: str) -> str:
    """Make a sum or mean of floats exact, as in Group by. DuckDB optimizes away the CASE branch for the other type."""
    tokens = tokens_of(query)
    parts, done = [], 0
    for index, token in enumerate(tokens):
        if token.start < done or token.key not in (*_SUMS, *_MEANS) or not (ends := _call_ends(tokens, index)):
            continue
        if query.startswith(PIECE, tokens[index + 1].end):
            continue
        close, last = (tokens[end] for end in ends)
        exact = _exact_call(token.key, query[tokens[index + 1].start : close.end], query[close.end : last.end])
        parts += [query[done : token.start], exact]
        done = last.end
    return "".join([*parts, query[done:]])


def _exact_call(function: str, value: str, clauses: str) -> str:
    """`value` has its parentheses, and `clauses` are the call's FILTER and OVER."""
    call, count = f"{function}{value}{clauses}", f"nullif(count{value}{clauses}, 0)"
    total = float_sum(lambda piece: f"sum({piece}){clauses}", f"TRY_CAST({value} AS DOUBLE)")
    exact = f"{total} / {count}" if function in _MEANS else f"CASE WHEN {count} > 0 THEN {total} END"
    is_float = f"{TYPE_OF} min{value}{clauses}) IN ('DOUBLE', 'FLOAT')"
    return f" CASE WHEN {is_float} THEN cast_to_type({exact}, {call}) ELSE {call} END "


def _call_ends(tokens: Sequence[Token], index: int) -> tuple[int, int] | None:
    """The indexes of the tokens that end a call's argument and its FILTER and OVER, or None to leave the call alone."""
    if key_at(tokens, index + 1) != "(" or key_at(tokens, index - 1) == ".":
        return None
    close = last = closing(tokens, index + 1)
    while key_at(tokens, last + 1) in ("filter", "over"):
        if key_at(tokens, last + 2) != "(":
            return None
        last = closing(tokens, last + 2)
    # With ORDER BY, the user has chosen the order, or it is a running total.
    others = {"distinct", "order", "select", "columns", *_SUMS, *_MEANS}
    return None if any(token.key in others for token in tokens[index + 1 : last]) else (close, last)


def with_sorted_groups(query: str) -> str:
    """Groups and distinct rows come in the order of the columns, unless the query orders them."""
    outer = [token for token in tokens_of(query) if token.depth == 0]
    pairs = set(pairwise(token.key for token in outer))
    combines = any(first in ("union", "except", "intersect") for first, _ in pairs)
    is_hashed = combines or pairs & {("group", "by"), ("select", "distinct")}
    # The parts of a UNION ALL stay in their order.
    if not is_hashed or pairs & {("order", "by"), ("distinct", "on"), ("union", "all")}:
        return query
    end = next((token.start for token in outer if token.key in ("limit", "offset", "fetch", ";")), len(query))
    return f"{query[:end]}\nORDER BY ALL {query[end:]}"
