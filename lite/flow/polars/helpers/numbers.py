"""A script's helpers for arithmetic, in which Polars would give other last digits."""

SOURCE = r'''
def true_divide(x, y):
    """Polars multiplies by the inverse of a single divisor, so that 3 / 10 gives 0.30000000000000004. This does not."""
    return x / (x.is_null().cast(pl.Int8) + y)


def divide(x, y):
    """The quotient, or null where y is 0."""
    return pl.when(y != 0).then(true_divide(x, y))


def if_finite(x):
    return pl.when(x.is_finite()).then(x)


def exact_sum(x, add_up=pl.Expr.sum):
    """A sum of floats that is rounded only once, and so is the same in any order of the rows."""
    units = (pl.when(x.abs() < 2.0**36).then(x).otherwise(0.0) * 2.0**64).cast(pl.Int128)
    rest = x - units.cast(pl.Float64) * 2.0**-64
    return add_up(units).cast(pl.Float64) * 2.0**-64 + add_up(rest)


def exact_mean(x):
    return divide(exact_sum(x), x.count())


def round_as_written(x, places):
    """Rounds as a spreadsheet does: a half goes away from zero, and 1.005 is a half although its float is less."""
    factor = 10.0 ** min(abs(places), 308)
    scaled = x * factor if places >= 0 else true_divide(x, factor)
    nudged = pl.when(scaled.abs() < 1e14).then(scaled * (1 + 2.0**-51)).otherwise(scaled)
    whole = nudged.round(0, "half_away_from_zero")
    rounded = true_divide(whole, factor) if places >= 0 else whole * factor
    return pl.when(whole == 0).then(0.0).when(scaled.abs() < 2.0**52).then(rounded).otherwise(x)


def round_left(x, digits, mode="half_to_even"):
    """Rounds to tens, hundreds and so on."""
    return (x.cast(pl.Decimal(38, 10 + digits)) / 10**digits).round(0, mode) * 10**digits


def modes(x):
    """The most frequent values, in the order in which they first appear."""
    return x.filter(x.is_in(x.mode().implode(), nulls_equal=True)).unique(maintain_order=True)


def place_by(*keys, descending=False, nulls_last=False):
    """Each row's place in this order. Polars' over() takes only one direction for all of its keys."""
    return pl.arg_sort_by(*keys, descending=descending, nulls_last=nulls_last, maintain_order=True).arg_sort()


def tile(parts):
    """Numbers the rows' parts from 1, as NTILE does in SQL. The first parts get the rows that are left over."""
    row, count = pl.int_range(pl.len()), pl.len().cast(pl.Int64)
    size, larger = count // parts, count % parts
    return pl.when(row < larger * (size + 1)).then(row // (size + 1)).otherwise((row - larger) // size) + 1


def rolling(total, index, **window):
    """As Polars' rolling(), but the index need not be sorted, and a row without one gets null."""
    filled = index.fill_null(strategy="zero")
    return pl.when(index.is_not_null()).then(total.rolling(filled, **window).over(index.is_null(), order_by=filled))
'''
