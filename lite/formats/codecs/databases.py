"""What SQLite and DuckDB files have in common."""

from collections.abc import Callable, Collection, Sequence

from lite.errors import FileError, SchemaError, SettingsError, did_you_mean
from lite.formats.write_options import WriteOptions
from lite.notices import Choice, format_names
from lite.runtime.contracts import Blob


def choose_table(file: str, tables: Sequence[str], wanted: str | None) -> str:
    if not tables:
        raise FileError(f"{file} has no tables.")
    by_lower_name = {table.lower(): table for table in tables}
    if (wanted or "").lower() in by_lower_name or (not wanted and len(tables) == 1):
        return by_lower_name[(wanted or tables[0]).lower()]
    problem = (
        f'has no table "{wanted}".{did_you_mean(wanted, tables)}'
        if wanted
        else f"has the tables {format_names(tables)}. Choose one."
    )
    raise SettingsError(f"{file} {problem}", choices=[Choice(table, ("table",), table) for table in tables[:8]])


def must_create(options: WriteOptions, exists: bool) -> bool:
    if not options.table.strip():
        raise SettingsError("Give the table a name.")
    if exists and options.if_exists == "fail":
        raise FileError(f'The table "{options.table}" exists already.')
    return not exists or options.if_exists == "replace"


def check_append(table: str, given: Collection[str], present: Collection[str]) -> list[str]:
    """The table's name for each given column, which may differ in letter case."""
    by_lower_name = {name.lower(): name for name in present}
    if absent := [name for name in given if name.lower() not in by_lower_name]:
        raise SchemaError(f'Table "{table}" has no column {format_names(absent)}.{did_you_mean(absent[0], present)}')
    return [by_lower_name[name.lower()] for name in given]


def check_closed(find: Callable[[str], Blob | None], path: str) -> None:
    """While a program has a database open, its newest rows may be in a log beside the file."""
    for suffix in ("-wal", ".wal", "-journal"):
        if (log := find(path + suffix)) and log.size:
            raise FileError(f"{path} has changes that are still in {path}{suffix}. Close the program that is using it.")
