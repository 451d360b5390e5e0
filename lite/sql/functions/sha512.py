"""SHA-512 (FIPS 180-4) as one SQL expression.

DuckDB has only the shorter digests, and DuckDB-Wasm cannot call a Python function.
"""

from functools import cache

from lite.sql.text import let

_WORD = "18446744073709551616"


def _root_bits(prime: int, degree: int) -> int:
    """Returns the first 64 bits of the fractional part of a square or cube root."""
    root = 0
    for bit in reversed(range(68)):
        root |= (1 << bit) * ((root | 1 << bit) ** degree <= prime << 64 * degree)
    return root % (1 << 64)


@cache
def _constants(degree: int, count: int) -> str:
    primes = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]
    return f"CAST('{[_root_bits(prime, degree) for prime in primes[:count]]}' AS UBIGINT[])"


def _rotate_right(word: str, bits: int) -> str:
    return f"(({word} >> {bits}) | (({word} & CAST({(1 << bits) - 1} AS UBIGINT)) * CAST({1 << 64 - bits} AS UBIGINT)))"


def _sigma(word: str, first: int, second: int, third: int, shifts: bool = False) -> str:
    last = f"({word} >> {third})" if shifts else _rotate_right(word, third)
    return f"xor(xor({_rotate_right(word, first)}, {_rotate_right(word, second)}), {last})"


def _sum(*words: str) -> str:
    return f"CAST(({' + '.join(f'CAST({word} AS HUGEINT)' for word in words)}) & ({_WORD} - 1) AS UBIGINT)"


def _after_block() -> str:
    """Computes the `digest` after one `block`.

    The state `s` of a round is the eight working variables, followed by the next sixteen words of the message schedule.
    """
    a, b, c, d, e, f, g, h = (f"s[{index}]" for index in range(1, 9))
    first = [h, _sigma(e, 14, 18, 41), f"xor({e} & {f}, ~{e} & {g})", "k[1]", "s[9]"]
    second = [_sigma(a, 28, 34, 39), f"xor(xor({a} & {b}, {a} & {c}), {b} & {c})"]
    scheduled = _sum(_sigma("s[23]", 19, 61, 6, shifts=True), "s[18]", _sigma("s[10]", 1, 8, 7, shifts=True), "s[9]")
    state = f"[{_sum(*first, *second)}, {a}, {b}, {c}, {_sum(d, *first)}, {e}, {f}, {g}] || s[10:] || [{scheduled}]"
    rounds = (
        f"list_reduce([digest || block] || list_transform({_constants(3, 80)}, lambda c: [c]), lambda s, k: {state})"
    )
    return let(
        rounds, lambda end: f"[{', '.join(_sum(f'digest[{index}]', f'{end}[{index}]') for index in range(1, 9))}]"
    )


def sha512(blob: str) -> str:
    size = f"octet_length({blob})"
    padded = f"hex({blob}) || '80' || repeat('00', (239 - {size} % 128) % 128) || printf('%032x', {size} * 8)"
    words = "list_transform(regexp_extract_all(digits, '.{16}'), lambda word: CAST('0x' || word AS UBIGINT))"
    blocks = f"list_transform(regexp_extract_all({padded}, '.{{256}}'), lambda digits: {words})"
    digest = f"list_reduce([{_constants(2, 8)}] || {blocks}, lambda digest, block: {_after_block()})"
    text = f"array_to_string(list_transform({digest}, lambda word: lpad(lower(hex(word)), 16, '0')), '')"
    return f"CASE WHEN {blob} IS NOT NULL THEN {text} END"
