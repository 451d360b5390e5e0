"""`read_csv`, with Polars' arguments, defaults and meanings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from lite.api import session
from lite.api.calls.recipes import checks_arguments
from lite.api.calls.signatures import wrong_argument
from lite.api.expressions.functions import lit
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.reshaping import concat
from lite.api.io.polars_files import files_of, finish
from lite.dtypes import DataType, TypeLike, as_dtype, plain_type
from lite.engine.core import Engine
from lite.errors import NoDataError, SchemaError, SettingsError
from lite.formats.codecs.csv.plain_rows import PlainRows, Syntax
from lite.formats.codecs.csv.plain_source import PlainCells, PlainColumn, PlainCsv
from lite.formats.codecs.csv.plain_values import Kind, Values, dtype_of
from lite.formats.common import File
from lite.formats.files.compression import decompress_file
from lite.formats.files.encoding import is_lossy, to_utf8, with_replacements
from lite.notices import Notice, format_names


class _Table(NamedTuple):
    """One file, and the position of each of its columns by name."""

    cells: PlainCells
    positions: dict[str, int]


def _byte(argument: str, text: str) -> bytes:
    if len(text.encode()) != 1:
        raise wrong_argument(f"`{argument}` of read_csv()", "one ASCII character", text)
    return text.encode()


def _open(engine: Engine, file: File, encoding: str, syntax: Syntax) -> PlainCells:
    runtime = engine.runtime
    file = decompress_file(runtime, file)
    file = with_replacements(runtime, file)[0] if is_lossy(encoding) else to_utf8(runtime, file, encoding)
    return PlainCells(engine, PlainRows(file, syntax))


def _own_names(rows: PlainRows) -> list[str]:
    """Polars allows a column without a name, which here is named as if there were no header."""
    seen, names = Counter[str](), []
    for position, name in enumerate(rows.header or [""] * rows.width):
        name = name or f"column_{position}"
        names.append(f"{name}_duplicated_{seen[name] - 1}" if seen[name] else name)
        seen[name] += 1
    return names


def _table(cells: PlainCells, rename: Callable[[list[str]], Sequence[str]]) -> _Table:
    file, width = cells.rows.file.name, cells.rows.width
    names = rename(_own_names(cells.rows)) if width else []
    if len(set(names)) != width or len(names) != width:
        raise SchemaError(
            f"{file} has {width} columns, and needs a different name for each, not {format_names(names)}."
        )
    return _Table(cells, {name: position for position, name in enumerate(names)})


def _check_columns(
    table: _Table, wanted: Sequence[str], missing_columns: str | None, extra_columns: str | None
) -> None:
    file = table.cells.rows.file.name
    if extra_columns != "ignore" and (extra := [name for name in table.positions if name not in wanted]):
        raise SchemaError(f'{file} also has {format_names(extra)}. To leave that out, pass extra_columns="ignore".')
    if (
        missing_columns != "insert"
        and table.positions
        and (missing := [name for name in wanted if name not in table.positions])
    ):
        raise SchemaError(
            f'{file} lacks {format_names(missing)}. To fill that with null, pass missing_columns="insert".'
        )


def _kinds(
    tables: Sequence[_Table], nulls: Mapping[str, Sequence[str]], values: Values, max_rows: int | None
) -> dict[str, Kind]:
    """What the columns that `nulls` names look like in the first rows of all these files."""
    kinds: dict[str, Kind] = defaultdict(lambda: Kind(0))
    for cells, positions in tables:
        if present := {name: positions[name] for name in nulls if name in positions}:
            found = cells.kinds(values, {position: nulls[name] for name, position in present.items()}, max_rows)
            kinds |= {name: kinds[name] | found[position] for name, position in present.items()}
    return kinds


def _lost_zeros(kinds: Mapping[str, Kind]) -> list[Notice]:
    names = [name for name, found in kinds.items() if Kind.ZERO_PADDED in found and dtype_of(found).is_numeric()]
    text = f"As in Polars, {format_names(names)} became numbers and lost their leading zeros. lite.read() keeps them."
    return [Notice(text, "warning")] if names else []


@checks_arguments
def read_csv(
    source: Any,
    *,
    has_header: bool = True,
    columns: Sequence[str | int] | None = None,
    new_columns: Sequence[str] | None = None,
    with_column_names: Callable[[list[str]], Sequence[str]] | None = None,
    separator: str = ",",
    comment_prefix: str | None = None,
    quote_char: str | None = '"',
    eol_char: str = "\n",
    encoding: str = "utf8",
    skip_rows: int = 0,
    skip_lines: int = 0,
    skip_rows_after_header: int = 0,
    n_rows: int | None = None,
    schema: Mapping[str, TypeLike] | None = None,
    schema_overrides: Mapping[str, TypeLike] | Sequence[TypeLike] | None = None,
    infer_schema: bool = True,
    infer_schema_length: int | None = 100,
    infer_schema_files: int = 10,
    null_values: str | Sequence[str] | Mapping[str, str] | None = None,
    empty_string_is_null: bool = True,
    try_parse_dates: bool = False,
    decimal_comma: bool = False,
    ignore_errors: bool = False,
    truncate_ragged_lines: bool | None = None,
    raise_if_empty: bool | None = None,
    missing_columns: Literal["insert", "raise"] | None = None,
    extra_columns: Literal["ignore", "raise"] | None = None,
    row_index_name: str | None = None,
    row_index_offset: int = 0,
    include_file_paths: str | None = None,
) -> LazyFrame:
    r"""Reads CSV files, bytes or an open file as Polars does. `read` is the reader that detects a file's settings.

    So the separator is a comma, the first row is the header, dates stay text, and the first 100 rows decide the types.

    >>> lite.read_csv(b"day;amount\n2026-01-31;5\n", separator=";").rows()
    [('2026-01-31', 5)]
    """
    if min(skip_rows, skip_lines, skip_rows_after_header, infer_schema_length or 0) < 0:
        raise SettingsError("read_csv cannot count a negative number of rows.")
    marks = (
        _byte("separator", separator),
        _byte("quote_char", quote_char) if quote_char else b"",
        _byte("eol_char", eol_char),
    )
    if len(set(marks)) < len(marks):
        raise SettingsError("The separator, the quote and the end of a line must all differ.")
    truncates = extra_columns == "ignore" if truncate_ragged_lines is None else truncate_ragged_lines
    syntax = Syntax(
        *marks, (comment_prefix or "").encode(), has_header, skip_lines, skip_rows, skip_rows_after_header, truncates
    )
    values = Values(decimal_comma, try_parse_dates, ignore_errors, empty_string_is_null)
    given_names = new_columns or (None if has_header else schema)
    rename = (lambda _: list(given_names)) if given_names else with_column_names or list
    with session.current_run() as run:
        engine, files = run.engine, files_of(run, source)
    tables = [
        _table(
            engine.remember(
                ("plain csv", file.name, file.blob.identity, encoding, syntax),
                partial(_open, engine, file, encoding, syntax),
            ),
            rename,
        )
        for file in files
    ]
    names = list(schema or next((table.positions for table in tables if table.positions), ()))
    must_have_rows = (has_header or not schema) if raise_if_empty is None else raise_if_empty
    for table in tables:
        if not table.positions and (must_have_rows or not names):
            raise NoDataError(f"{table.cells.rows.file.name} is empty.")
        _check_columns(table, names, missing_columns, extra_columns)

    types = _given_types(names, schema, schema_overrides)
    nulls = {name: _null_values(null_values, name) for name in names}
    inferred = {name: nulls[name] for name in names if name not in types and infer_schema and infer_schema_length != 0}
    kinds = _kinds(tables[:infer_schema_files], inferred, values, infer_schema_length)
    types = {name: types.get(name) or dtype_of(kinds[name]) for name in names}

    def rows_of(table: _Table) -> LazyFrame:
        wanted = {name: PlainColumn(table.positions.get(name), plain_type(types[name]), nulls[name]) for name in names}
        notices = _lost_zeros(kinds) if table is tables[0] else []
        key = table.cells, tuple(wanted.items()), values, bool(notices)
        rows = frame_of(
            engine.remember(key, lambda: PlainCsv(engine, table.cells, wanted, values, notices)), run.session
        )
        return (
            rows.with_columns(lit(table.cells.rows.file.name).alias(include_file_paths)) if include_file_paths else rows
        )

    frame = concat(map(rows_of, tables)) if tables[1:] else rows_of(tables[0])
    if enums := {name: dtype for name, dtype in types.items() if dtype != plain_type(dtype)}:
        frame = frame.cast(enums, strict=not ignore_errors)
    return finish(frame, columns, n_rows, row_index_name, row_index_offset)


def _given_types(names: Sequence[str], schema: Any, overrides: Any) -> dict[str, DataType]:
    if not isinstance(overrides, Mapping | None):
        if len(overrides) != len(names):
            raise SchemaError(f"`schema_overrides` has {len(overrides)} types, but the file has {len(names)} columns.")
        overrides = dict(zip(names, overrides, strict=True))
    return {name: as_dtype(dtype) for name, dtype in {**(schema or {}), **(overrides or {})}.items()}


def _null_values(given: str | Sequence[str] | Mapping[str, str] | None, column: str) -> tuple[str, ...]:
    own = given.get(column) if isinstance(given, Mapping) else given
    return (own,) if isinstance(own, str) else tuple(own or ())
