"""A script's helpers that find files, and the tables in them."""

from lite.formats.inference.footer import LABEL

SOURCE = r'''
Table = pl.LazyFrame | pl.DataFrame | dict | str | Path | None


def as_table(table, schema, sample=None, *, any_order=False):
    """The table as a LazyFrame, if it has these columns and types. A path is that of a Parquet file."""
    table = sample if table is None else table
    if isinstance(table, str | Path):
        table = pl.scan_parquet(table)
    frame = table.lazy() if isinstance(table, pl.LazyFrame) else pl.LazyFrame(table)
    frame = frame.cast({pl.Categorical: pl.String, pl.Enum: pl.String})
    found = frame.collect_schema()
    if any_order and found.keys() == schema.keys():
        frame = frame.select(pl.nth(found.names().index(name)) for name in schema)
    frame = frame.cast({name: schema[name] for name in schema if found.get(name) in (pl.Null, pl.Array)})
    expect(list(frame.collect_schema().items()), list(schema.items()), "the columns")
    return frame


def find_files(folder, pattern, *, recursive=False, leave_out=()):
    """The folder's files whose names match, in any letter case. Part 2 comes before part 10."""
    paths = [
        str(path)
        for path in walk(Path(folder), 50 if recursive else 1)
        if path.is_file() and fnmatchcase(path.name.lower(), pattern.lower()) and path.name not in leave_out
    ]
    if not paths:
        raise FileNotFoundError(f"No file in {folder} matches {pattern}.")
    return paths


def walk(folder, depth, hidden=False):
    for path in sorted(folder.iterdir(), key=lambda p: (re.sub("[0-9]+", lambda n: n[0].zfill(20), p.name), p)):
        is_hidden = path.name.lower().startswith((".", "~$", "__macosx", "thumbs.db", "desktop.ini"))
        if hidden or not is_hidden:
            yield path
            if depth > 1 and path.is_dir():
                yield from walk(path, depth - 1, hidden)


def modified(path):
    return datetime.fromtimestamp(Path(path).stat().st_mtime, UTC)


def list_files(
    folder,
    *,
    file_types=(),
    include_files=True,
    include_directories=False,
    include_hidden=False,
    recursive=False,
    max_depth=5,
    max_files=None,
):
    """A row for each file of the folder."""
    types, rows = {each.lower().strip(" .") for each in file_types} - {""}, []
    for path in walk(Path(folder), 1 + max_depth * recursive, include_hidden):
        is_folder, suffix, status = path.is_dir(), path.suffix[1:].lower(), path.stat()
        if include_directories if is_folder else include_files and (not types or suffix in types):
            born = getattr(status, "st_birthtime", None)
            paths = str(path.absolute()), str(path.parent.absolute()), path.relative_to(folder).as_posix()
            facts = (None, 0) if is_folder else (suffix, status.st_size)
            times = modified(path), born and datetime.fromtimestamp(born, UTC)
            rows.append((path.name, *paths, *facts, *times, is_folder))
    schema = dict.fromkeys(["file_name", "file_path", "directory", "relative_path", "file_type"], pl.String)
    schema |= {"size_bytes": pl.Int64} | dict.fromkeys(["last_modified", "created_date"], pl.Datetime("us", "UTC"))
    return pl.LazyFrame(rows[:max_files], schema | {"is_directory": pl.Boolean}, orient="row")


def read_records(path, *keys):
    """The list of records that a JSON file has under these keys."""
    records = json.loads(Path(path).read_bytes())
    for key in keys:
        records = records[key]
    return pl.read_json(json.dumps(records).encode(), infer_schema_length=None)


def as_utf8(path, encoding, *, always=False):
    """The file's content in UTF-8. A file that is in UTF-8 already stays as it is, unless `always` is set."""
    content = Path(path).read_bytes()
    if not always and b"\0" not in content and content.decode(errors="ignore").encode() == content:
        return content
    return content.decode(encoding).encode()


def scan_csv(
    source,
    header,
    names=None,
    *,
    separator=",",
    quote='"',
    skip_lines=0,
    quoted_nulls=False,
    short_rows=0,
    **others,
):
    """A CSV file's columns as text, once its header is checked. `others` go to data_rows()."""
    header, names = header if header and isinstance(header[0], list) else [header] * bool(header), names or header
    cells = pl.scan_csv(
        source,
        has_header=False,
        schema={f"column_{number}": pl.String for number in range(len(names))},
        separator=separator,
        quote_char=quote or None,
        skip_lines=skip_lines,
        glob=False,
    )
    expect(list(map(heading, cells.head(len(header)).collect().rows())), header, "the header")
    if short_rows != "any" and len(names) > 1:
        # Polars would fill a short row with nulls, such as the last row of a file that was cut off.
        line = pl.col("line")
        is_open = line.str.count_matches(quote or "\n", literal=True) % 2 == 1
        is_short = (line.str.count_matches(separator, literal=True) < len(names) - 1) & (trimmed(line) != "")
        lines = pl.scan_lines(source, glob=False).slice(skip_lines)
        count = lines.select((is_short & ~is_open & (is_open.cum_sum() % 2 == 0)).sum()).collect().item()
        expect(max(count, short_rows), short_rows, "the number of rows with too few fields")
    cells = cells.select(pl.all().replace("", None)) if quoted_nulls else cells
    return data_rows(cells.slice(len(header)), names, **others)


def split_rows(
    source, width, *, separator=",", quote='"', skip_lines=0, cuts=(), spaced=False, backslash=False, uneven_rows=0
):
    """The cells of a CSV file that is too irregular for Polars' own reader."""
    text = (source if isinstance(source, bytes) else Path(source).read_bytes()).decode("utf-8-sig")
    if backslash:
        text = re.sub(r"(?s)\\(.?)", lambda m: m[0] if m[1] in ("\\", quote, separator) else "\\" + m[0], text)
    lines = [line.removeprefix("\ufeff") for line in io.StringIO(text, newline="").readlines()[skip_lines:]]
    if separator in ("spaces", "wide spaces", "fixed"):
        lines = ["" if re.fullmatch(r"[-=_*+:| ]*[-=_*]{3}[-=_*+:| ]*\s*", line) else line.rstrip() for line in lines]
    if separator == "fixed":
        rows = [cut_line(line, cuts) if line else [] for line in lines]
    elif separator == "wide spaces":
        rows = [re.split(" {2,}", line.replace("\xa0", " ").strip()) if line else [] for line in lines]
    else:
        lines, separator, spaced = (map(str.strip, lines), " ", True) if separator == "spaces" else (lines, separator, spaced)
        quoting = {"quotechar": quote} if quote else {"quoting": csv.QUOTE_NONE}
        escape = "\\" if backslash else None
        rows = list(csv.reader(lines, delimiter=separator, escapechar=escape, skipinitialspace=spaced, **quoting))
    if uneven_rows != "any":
        count = sum(len(row) not in (0, width) for row in rows)
        expect(max(count, uneven_rows), uneven_rows, "the number of rows with too few or too many fields")
    cells = [[cell or None for cell in (row + [""] * width)[:width]] for row in rows]
    return pl.DataFrame(cells, {f"column_{number}": pl.String for number in range(width)}, orient="row")


def cut_line(line, cuts):
    """The fields of a line of aligned columns. One that would be cut within a word is a single field, as a title is."""
    if any(" " not in line[at - 1 : at + 1] for at in cuts if at < len(line)):
        return [line.strip()]
    return [line[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None])]


def sheet_names(path, *, leave_out=(), hidden=False):
    book = fastexcel.read_excel(path)
    names = [name for name in book.sheet_names if name not in leave_out]
    return [name for name in names if hidden or book.load_sheet(name, n_rows=0).visible == "visible"]


def read_sheet(path, sheet):
    """A sheet's cells as text. A column that is read in one type would have null for its cells of another."""
    book = fastexcel.read_excel(path)
    texts, numbers, flags, times = (
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
        for dtype in ("string", "float", "boolean", "datetime")
    )
    columns = []
    for text, number, flag, moment in zip(texts, numbers, flags, times):
        text, number, flag, moment = map(pl.lit, (text, number, flag, moment))
        # Only a number or a boolean can be read as a boolean, which tells 7 from the text 007.
        cell = (
            pl.when(flag.is_not_null(), ~text.is_in(["true", "false"]))
            .then(number.cast(pl.String).str.strip_suffix(".0"))
            .when(flag.is_null(), moment.is_not_null())
            .then(moment.dt.to_string("%F %T%.6f").str.replace_all(r"^1899-12-31 |( 00:00:00)?\.0+$", ""))
            .otherwise(text.replace("", None))
        )
        columns.append(pl.select(cell.alias(f"column_{len(columns)}")).to_series())
    while columns and columns[0].is_null().all():
        columns.pop(0)
    return pl.DataFrame(columns)


def heading(cells):
    texts = [cell and cell.strip() or None for cell in cells]
    while texts and texts[-1] is None:
        texts.pop()
    return texts


def table_in(cells, header, names=None, *, skip_rows=0, title_column=None, **others):
    """The rows under this header. `others` go to data_rows().

    With a `title_column`, the header repeats. Each title is above it, or where the header has `...`.
    """
    header, names = header if header and isinstance(header[0], list) else [header] * bool(header), names or header
    cells = cells.with_columns(pl.lit(None, pl.String).alias(f"empty_{n}") for n in range(cells.width, len(names)))
    is_header = pl.lit(True)
    for above, row in enumerate(reversed(header)):
        for column, name in zip(cells.columns, row + [None] * cells.width):
            is_header &= name is ... or trimmed(pl.col(column)).shift(above).eq_missing(name)
    cells = cells.slice(skip_rows).with_columns(is_header=is_header)
    if header and not cells["is_header"].any():
        raise AssertionError(f"The file no longer has the header {header}. Export the flow again.")
    start = cells["is_header"].arg_max() + 1 if header else 0
    if title_column:
        label = pl.coalesce(trimmed(pl.col(column)) for column, name in zip(cells.columns, names) if name)
        cells = cells.filter(label.is_not_null() | pl.col("is_header"))
        start, is_cornered = cells["is_header"].arg_max(), ... in header[0]
        title = trimmed(pl.nth(header[0].index(...))) if is_cornered else label.shift()
        cells = cells.select(
            pl.nth(range(len(names))),
            title=pl.when("is_header").then(title).forward_fill(),
            is_row=~pl.col("is_header") & (is_cornered | ~pl.col("is_header").shift(-1, fill_value=False)),
        )
        return data_rows(cells.lazy().slice(start).filter("is_row"), [*names, title_column], **others)
    return data_rows(cells.lazy().slice(start), names, **others)


def data_rows(cells, names, *, leave_out=(), footer=None):
    """Names the columns, and drops those named None and the empty rows.

    A row whose first text matches one of `leave_out` is dropped too. One that matches `footer` ends the table.
    """
    rows = cells.select(pl.nth(at).alias(name) for at, name in enumerate(names) if name is not None)
    label = pl.coalesce(trimmed(pl.all()))
    for pattern in [*leave_out, *[footer] * bool(footer)]:
        if rows.filter(label.str.contains(pattern)).head(1).collect().is_empty():
            raise AssertionError(f"The file no longer has a row that matches {pattern}. Export the flow again.")
    if footer is None and len(names) > 1:
        for last in rows.tail(20).filter(label.is_not_null()).tail(1).collect().rows():
            is_total = any(cell and len(cell) <= 60 and re.search(TOTAL_LABEL, cell) for cell in last)
            if is_total or (len(last) > 2 and not any(heading(last)[1:])):
                raise AssertionError(f"The file now ends in {last}, a total or a note. Export the flow again.")
    rows = rows.filter(label.str.contains(footer).fill_null(False).cum_sum() == 0) if footer else rows
    rows = rows.remove(label.str.contains("|".join(leave_out))) if leave_out else rows
    return rows.filter(label.is_not_null()) if len(names) > 1 else rows


TOTAL_LABEL = (
<LABEL>
)
'''.replace("<LABEL>", "\n".join(f"    {LABEL[at : at + 80]!r}" for at in range(0, len(LABEL), 80)))
