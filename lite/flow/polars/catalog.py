"""The code that reads and writes the catalog's tables, in the folder where `lite` keeps them on a computer."""

from lite.api.session import Run
from lite.catalog.catalog import split_name
from lite.catalog.index import DEFAULT_NAMESPACE, MAIN
from lite.catalog.reading import ReadingOptions
from lite.delta.options import KEYED
from lite.delta.scd2 import layout_of
from lite.delta.schema import stored_as
from lite.dtypes import Schema
from lite.errors import TableNotFoundError
from lite.flow.polars.code import NotInPolarsError, arguments, literal
from lite.nodes.write_catalog import WriteCatalog


def read_table(run: Run, name: str, schema: Schema, options: ReadingOptions | None = None) -> str:
    entry, options = run.catalog.find(name), options or ReadingOptions()
    plain = ReadingOptions(version=options.version)
    if any(getattr(options, key) != getattr(plain, key) for key in ReadingOptions.__struct_fields__):
        raise NotInPolarsError(
            "It reads changes, a tag, a time or a branch. A script reads a table, or one version of it."
        )
    if entry.virtual:
        raise NotInPolarsError(
            f'"{name}" is a virtual table. Write it to a real one, or copy its steps into this flow.'
        )
    log, latest = run.catalog.open(entry)
    is_foreign = any(each.deletion_vector for each in latest.files.values()) or any(
        key.startswith("delta.columnMapping") for key in latest.metadata.configuration or {}
    )
    if entry.branches[MAIN].bases or is_foreign or log.oldest > 0 or layout_of(latest):
        raise NotInPolarsError(f'"{name}" is a clone, an import or an SCD2 table. Write it to a plain table first.')
    return f"scan_table({arguments(literal(entry.full_name), literal(dict(schema)), version=options.version)})"


def write_table(run: Run, node: WriteCatalog, frame: str, schema: Schema) -> str:
    if node.write_mode in ("scd2", "virtual") or node.branch != MAIN or node.widen_columns:
        raise NotInPolarsError("It writes an SCD2 table, a virtual table or a branch, or widens columns.")
    try:
        entry = run.catalog.find(node.table_name)
    except TableNotFoundError:
        parts = split_name(node.table_name)
        name = ".".join([*DEFAULT_NAMESPACE[: 3 - len(parts)], *parts])
    else:
        name, before = entry.full_name, {} if entry.virtual else run.catalog.open(entry)[1].schema
        if entry.virtual or entry.branches[MAIN].bases or layout_of(run.catalog.open(entry)[1]):
            raise NotInPolarsError(f'"{node.table_name}" is a virtual table, a clone or an SCD2 table.')
        changed = [
            column for column, dtype in schema.items() if stored_as(before.get(column, dtype)) != stored_as(dtype)
        ]
        if changed and node.write_mode != "overwrite":
            raise NotInPolarsError(
                f'The table has "{changed[0]}" as {before[changed[0]]}. Give the column that type first.'
            )
    casts = {column: stored_as(dtype) for column, dtype in schema.items() if stored_as(dtype) != dtype}
    given = arguments(
        literal(name),
        frame + f".cast({literal(casts)})" * bool(casts),
        literal(node.write_mode),
        keys=node.merge_keys if node.write_mode in KEYED else None,
        partition_by=node.partition_by or None,
        track_changes=node.track_changes or None,
    )
    return f"commits.append(partial(write_table, {given}))"
