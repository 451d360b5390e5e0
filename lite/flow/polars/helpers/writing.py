"""A script's helpers that write files."""

SOURCE = r'''
def add_file(files, path, write):
    """`write` takes the path to write to. It is called at the end of the run."""
    if files.setdefault(path, write) is not write:
        raise ValueError(f"Another step writes {path} too, so one result would be lost.")


def add_sheet(files, path, sheet, frame, **options):
    files.setdefault(path, partial(write_workbook, [])).args[0].append((sheet, frame, options))


def write_workbook(sheets, path):
    """Text stays text, also where it looks like a formula or a link."""
    settings = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(path, settings) as book:
        for sheet, frame, options in sheets:
            rows = frame.collect()
            # A sheet's numbers have 15 digits, so a longer ID is written as text.
            exact = rows.select(pl.selectors.integer() | pl.selectors.decimal())
            long = [each.name for each in exact if (each.cast(pl.Float64).abs() >= 1e15).any()]
            formats = {dtype: "General" for dtype in rows.dtypes if dtype.is_numeric()}
            rows = rows.cast(dict.fromkeys(long, pl.String))
            rows.write_excel(book, sheet, dtype_formats=formats, autofit=True, **options)


def guard_formulas(frame):
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky, harmless = r"^[-=+@\t\r]", r"^[-+][0-9., ]*(?:[eE][-+]?[0-9]+)?$"
    text = pl.col(pl.String)
    guarded = pl.when(text.str.contains(risky), ~text.str.contains(harmless)).then("'" + text).otherwise(text)
    return frame.with_columns(guarded.name.keep()).rename(
        lambda name: "'" + name if re.match(risky, name) and not re.match(harmless, name) else name
    )


def encoded(write, encoding):
    """Polars writes only UTF-8, so the file is converted afterwards."""

    def convert(path):
        write(path)
        path.write_bytes(path.read_bytes().decode().encode(encoding))

    return convert


def appended(target, write, has_header=False):
    """Writes the rows of the file at `target`, if there is one, and then the new rows."""

    def append(path):
        write(path)
        old, new = Path(target).read_bytes() if Path(target).exists() else b"", path.read_bytes()
        if old and has_header:
            header, _, new = new.partition(b"\n")
            expect(old.splitlines()[0], header, f"the header of {target}")
        path.write_bytes(old + b"\n" * (old[-1:] not in (b"", b"\n")) + new)

    return append


def for_each_group(frame, keys, pattern, add, *, keep=True, sheets=False):
    """Calls `add` with each group's rows and a name, in which the group's values replace {}. No two names are alike."""
    if sheets:
        length, unsafe = (31 - len(pattern.replace("{}", ""))) // pattern.count("{}"), r"[\\/?*:\[\]\x00-\x1f]|^'|'$"
    else:
        length, unsafe = 50, r'[\\/:*?"<>|\x00-\x1f]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))'
    taken = set()
    groups = frame.sort(keys, nulls_last=True, maintain_order=True).collect()
    for values, rows in groups.partition_by(keys, include_key=keep, as_dict=True).items():
        label = "_".join("(null)" if value is None else as_text(value) or "(empty)" for value in values)
        for copy in range(1, len(taken) + 2):
            suffix = f" ({copy})" * (copy > 1)
            name = re.sub(unsafe, "_", label[: length - len(suffix)], flags=re.IGNORECASE) + suffix
            if (key := unicodedata.normalize("NFC", name).casefold()) not in taken:
                break
        taken.add(key)
        add(pattern.replace("{}", name + "_" * (sheets and key == "history")), rows.lazy())


def write_all(files, commits=()):
    """Replaces no file until all of them are written. The tables are then committed, one after another."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        staged = {Path(path): Path(folder, f"{number}_{Path(path).name}") for number, path in enumerate(files)}
        for write, temporary in zip(files.values(), staged.values()):
            write(temporary)
        for commit in commits:
            commit()
        for path, temporary in staged.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(temporary, path)
'''
