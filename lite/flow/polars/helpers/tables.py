"""A script's helpers that check, reshape and combine tables."""

SOURCE = r'''
def check(frame, condition, rule):
    """Asserts that the condition is true in every row. It reads the rows now."""
    if failures := frame.select(condition.ne_missing(True).sum()).collect().item():
        raise AssertionError(f"{rule}. It fails in {failures:,} row(s).")
    return frame


def expect(found, wanted, what):
    """Asserts something that this script's code relies on. A frame stands for its rows."""
    found = list(map(list, found.collect().rows())) if isinstance(found, pl.LazyFrame) else found
    if found != wanted:
        raise AssertionError(f"Expected {wanted} for {what}, but found {found}. Export the flow again.")


def unpivot(frame, on, *, index, variable_name, value_name):
    """As Polars' unpivot(), whose order of rows varies. All the rows of the first column come first."""
    values = [pl.col(each) if isinstance(each, str) else each for each in on]
    return pl.concat(
        frame.select(*index, pl.lit(value.meta.output_name()).alias(variable_name), value.alias(value_name))
        for value in values
    )


def pivot(frame, *, on, headings, index, values, first=(), zeros=(), by_heading=True):
    """A column for each heading and value. In the name of a value, {} stands for the heading.

    The headings are those in `first`, and then those that the frame `headings` has now.
    A cell without rows is null, or 0 for the values in `zeros`.
    """
    cells = frame.group_by(*index, on.alias("__heading"), maintain_order=True).agg(
        value.alias(f"__{name}") for name, value in values.items()
    )
    found = [] if headings is None else headings.collect().to_series()
    pairs = [(heading, name) for heading in dict.fromkeys([*first, *found]) for name in values]
    columns = []
    for heading, name in pairs if by_heading else sorted(pairs, key=lambda pair: list(values).index(pair[1])):
        cell = pl.col(f"__{name}").filter(pl.col("__heading").eq_missing(heading)).first()
        label = "null" if heading is None else heading or "(empty)"
        columns.append((cell.fill_null(0) if name in zeros else cell).alias(name.replace("{}", label)))
    return cells.group_by(*index, maintain_order=True).agg(columns) if index else cells.select(columns)


def join_where(left, right, *conditions, **options):
    """As Polars' join_where(), in the order of the left rows and then of the right ones."""
    pairs = left.with_row_index("__left").join_where(right.with_row_index("__right"), *conditions, **options)
    return pairs.sort("__left", "__right").drop("__left", "__right")


def join_asof(left, right, *, left_on, right_on, **options):
    """As Polars' join_asof(), but the frames need not be sorted, and the left rows keep their order."""
    right = right.drop_nulls(right_on).sort(right_on, maintain_order=True)
    left = left.with_row_index("__left").sort(left_on)
    joined = left.join_asof(right, left_on=left_on, right_on=right_on, check_sortedness=False, **options)
    return joined.sort("__left").drop("__left")


def sample(frame, n=None, *, fraction=None, shuffle=False, seed=None):
    """Rows drawn at random. A seed draws the same rows as it does in Lite Flows, which sorts by DuckDB's hash."""

    def mixed(x):
        for factor in (0xD6E8FEB86659FD93, 0xD6E8FEB86659FD93, 1):
            x = (x ^ (x // 2**32)) * pl.lit(factor, pl.UInt64)
        return x

    if fraction is not None:
        n = round(frame.select(pl.len()).collect().item() * fraction)
    seed = random.getrandbits(32) if seed is None else seed
    salt = mixed(pl.lit(seed % 2**64, pl.UInt64)) ^ mixed(pl.lit((seed >> 64) % 2**64, pl.UInt64))
    place = mixed(mixed(pl.col("__row").cast(pl.UInt64)) ^ salt)
    drawn = frame.with_row_index("__row").sort(place).head(1 if n is None else n)
    return (drawn if shuffle else drawn.sort("__row")).drop("__row")


def run_for_each(parameters, subflow, label_runs=True):
    """Runs a subflow for each row of parameters, and stacks the tables of its runs."""
    rows, runs = parameters.collect(), []
    if rows.is_empty():
        raise AssertionError("There is no row of parameters to run the subflow for.")
    for number, row in enumerate(rows.iter_rows(named=True), 1):
        labels = [pl.lit(row[name], dtype).alias(f"param_{name}") for name, dtype in rows.schema.items()]
        labels = [*labels, pl.lit(number, pl.UInt32).alias("run_index")] if label_runs else []
        runs.append({name: table.with_columns(labels) for name, table in subflow(row).items()})
    return {name: pl.concat([each[name] for each in runs], how="diagonal_relaxed") for name in runs[0]}
'''
