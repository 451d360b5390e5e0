"""Reads and writes catalog tables and Delta folders as plans. Both frames and nodes use these functions."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from lite import dtypes
from lite.api.session import Run
from lite.api.storage.missing_tables import may_lack_rows, rows_to_write
from lite.catalog.catalog import split_name
from lite.catalog.index import DEFAULT_NAMESPACE, MAIN, Branch, Entry, Virtual
from lite.catalog.reading import ReadingOptions, check, read_stored, rows_of_table, snapshot_for_options
from lite.catalog.references import matching
from lite.delta.folders import UserFolder, find_table
from lite.delta.log import DeltaLog
from lite.delta.options import TableOptions
from lite.delta.write import Outcome, write
from lite.engine.computed_once import computed_once
from lite.errors import CatalogError, MissingFileError, SettingsError, TableNotFoundError, UnsupportedError
from lite.formats.files.file_tree import FileTree
from lite.notices import Choice, Notice
from lite.plan.relations import Guarded, Plan, Query, Scan, walk
from lite.sql.compiler import ORDINAL, Compiler, sql_name
from lite.sql.system_tables import listing_of, shows_tables
from lite.sql.table_names import cte_names, lacks_alias, table_names
from lite.sql.text import identifier
from lite.sql.user_query import fill_query, is_volatile


def read_table(run: Run, name: str, options: ReadingOptions) -> Plan:
    entry = run.catalog.find(name)
    has_default_options = all(
        getattr(options, key) == getattr(ReadingOptions(), key) for key in ReadingOptions.__struct_fields__
    )
    plan = (
        _bind_virtual(run, entry)
        if entry.virtual and has_default_options
        else read_stored(run.catalog, entry, options, run.on_success.append)
    )
    if has_default_options and not entry.virtual:
        run.session.table_names[plan] = entry.full_name
    if options.changes == "last_run" and options.start == "now":
        run.bind_notices += _new_cursor_notices(options.cursor, run.catalog.branch(entry, options.branch))
    return plan


def _new_cursor_notices(cursor: str, branch: Branch) -> list[Notice]:
    text = (
        f'The cursor "{cursor}" is new and starts now, so it skips the changes so far, even those of its first run. '
        "After that run, rewind it in the table's Maintenance tab to read them."
    )
    from_the_start = Choice("Start where tracking began", ("start",), "beginning")
    return [] if cursor in branch.cursors else [Notice(text, "warning", (from_the_start,))]


def _bind_virtual(run: Run, entry: Entry) -> Plan:
    assert entry.virtual
    resolving = run.catalog.resolving
    if entry.full_name in resolving:
        raise CatalogError(f"Virtual tables would go round in a circle: {' → '.join([*resolving, entry.full_name])}.")
    resolving.append(entry.full_name)
    try:
        # A virtual table is only read, so it moves no cursor and its subflows write nothing.
        files = run.engine.runtime.files.within(entry.virtual.files, entry.virtual.files)
        with run.nested(files=files, parameters=entry.virtual.parameters, datasets={}, virtual_table=True) as inner:
            return (
                query_plan(inner, entry.virtual.query, {})
                if entry.virtual.flow is None
                else run.session.flow_loader.bind_virtual_table(inner, entry.virtual)
            )
    finally:
        resolving.pop()


def query_plan(run: Run, query: str, inputs: Mapping[str, Plan]) -> Plan:
    """The plan of one SELECT over the inputs and the catalog. Each catalog table in it is replaced by a plain alias."""
    text, tables = fill_query(query, run.parameters), dict(inputs)
    if shows_tables(text):
        text = listing_of([*inputs, *sorted(entry.full_name for entry in run.catalog.index.tables)])
    given = {name.lower() for name in inputs}
    aliases: dict[str, str] = {}
    own_aliases = cte_names(text)
    for name in sorted(own_aliases - given):
        # A name that the query defines may also be a catalog table outside its scope, so offer DuckDB both.
        with suppress(CatalogError, UnsupportedError):
            if shadowed := find_in_sql(run, (name,)):
                tables[name] = read_table(run, shadowed.full_name, ReadingOptions())
    names = (each for each in reversed(table_names(text)) if ".".join(each.parts).lower() not in given)
    entries = {found: entry for found in names if (entry := find_in_sql(run, found.parts))}
    # If two tables share a name, the one without an alias keeps it, since columns may be qualified by it.
    for entry in (entries[found] for found in sorted(entries, key=lambda found: not lacks_alias(text, found))):
        if entry.full_name not in aliases:
            is_free = entry.name.lower() not in own_aliases | {name.lower() for name in tables}
            aliases[entry.full_name] = entry.name if is_free else f"{entry.name} {len(tables)}"
            tables[aliases[entry.full_name]] = read_table(run, entry.full_name, ReadingOptions())
    for found, entry in entries.items():
        text = text[: found.start] + identifier(aliases[entry.full_name]) + text[found.end :]
    plan: Plan = Query(tuple(tables.values()), text, tuple(tables))
    plan = computed_once(run.engine, plan) if is_volatile(text) else plan
    if not inputs:
        filled = fill_query(query, run.parameters).replace("${", "$${")
        run.session.definitions[plan] = lambda: Virtual(query=filled)
    return plan


def find_in_sql(run: Run, parts: tuple[str, ...]) -> Entry | None:
    by_path = {entry.path: entry for entry in run.catalog.index.tables}
    exact = [by_path[path] for path in matching(list(by_path), parts, "sql")]
    if not exact and (tombstone := run.catalog.tombstone(parts, "sql")):
        raise TableNotFoundError(f'There is no table "{".".join(parts)}" in the catalog. {tombstone.explanation}')
    if len(exact) > 1:
        raise CatalogError(
            f'"{".".join(parts)}" could be {" or ".join(entry.full_name for entry in exact)}. Name it in full.'
        )
    return (
        exact[0]
        if exact
        else run.catalog.find(".".join(parts))
        if len(parts) > 1 and parts[0] != "information_schema"
        else None
    )


def write_table(
    run: Run,
    name: str,
    plan: Plan,
    options: TableOptions,
    branch: str = MAIN,
    description: str | None = None,
    create_schema: bool = False,
    has_fixed_name: bool = False,
) -> Outcome:
    """`has_fixed_name` says that every run writes to the same name, which only a flow can know."""
    with run.writing():
        options.check()
        run.outbox.appended += [name] * (options.write_mode == "append")
        if create_schema and len(parts := split_name(name)) > 1:
            run.catalog.check_namespace(parts[0] if len(parts) > 2 else DEFAULT_NAMESPACE[0], parts[-2], create=True)
        entry = run.catalog.entry_for_write(name)
        if options.write_mode == "virtual":
            virtual = replace(
                run.session.definitions[plan]() if plan in run.session.definitions else _as_query(run, plan),
                written=True,
            )
            _check_virtual(entry, virtual, options.replace_virtual)
            define_virtual(run, name, virtual, description)
            return Outcome(f"Defined the virtual table {name}", [], plan)
        if branch != MAIN or options.write_mode in ("overwrite", "error") or not may_lack_rows(run, entry):
            return run.catalog.write(name, plan, options, branch, description)
        definition = run.session.definitions[plan]() if plan in run.session.definitions else None
        rows, notices = rows_to_write(run, entry, plan, options, has_fixed_name, definition)
        outcome = run.catalog.write(name, rows, options, branch, description)
        run.on_success.append(
            partial(run.catalog.accept_cursors, run.catalog.cursors_used, [run.catalog.entry_for_write(name)])
        )
        # Later steps get the new rows, as in any other run.
        return Outcome(outcome.summary, notices + outcome.notices, plan if outcome.result is rows else outcome.result)


def _check_virtual(entry: Entry, virtual: Virtual, may_replace: bool) -> None:
    """Unless `may_replace` is set, a write may replace only a definition that it could have written itself."""
    if virtual.flow and any(node["type"] in ("external_data", "flow_input") for node in virtual.flow["nodes"]):
        raise CatalogError(
            "A virtual table cannot be built on External Data or a Flow Input, which last for one run only."
        )
    old = entry.virtual
    if old is None or may_replace:
        return
    if old.flow is None:
        is_own = (old.written or old.query == virtual.query) and virtual.flow is None
        owner = "a saved query"
    else:
        other = old.flow.get("name", "")
        is_own = (
            virtual.flow is None
            or other in ("", virtual.flow.get("name"))
            or old.flow["nodes"] == virtual.flow["nodes"]
        )
        owner = f'the steps of the flow "{other}"'
    if not is_own:
        raise CatalogError(
            f'The virtual table "{entry.short_name}" is defined by {owner}, which this write would replace permanently. '
            "Choose another name, or set replace_virtual.",
            choices=[Choice("Replace its definition", ("replace_virtual",), True)],
        )


def define_virtual(run: Run, name: str, virtual: Virtual, description: str | None = None) -> None:
    entry = run.catalog.entry_for_write(name)
    if entry.branches:
        raise CatalogError(f'Table "{name}" holds rows, so a virtual table cannot take its name.')
    before, entry.virtual = entry.virtual, virtual
    try:
        run.engine.bind(_bind_virtual(run, entry))
    except Exception:
        entry.virtual = before
        raise
    entry.description = description or entry.description
    run.catalog.virtual_renames.forget(entry)
    run.catalog.enter(entry)


def _as_query(run: Run, plan: Plan) -> Virtual:
    """Defines a virtual table by the SQL that the plan compiles to. The plan must read only catalog tables."""
    if any(isinstance(step, Guarded) for step in walk(plan)):
        raise CatalogError("A query would not keep this frame's checks. Make the virtual table from a flow.")
    rows: dict[Any, tuple[str, list[str]]] = {}
    # Numbering the rows keeps filters from being pushed down, so it is left out where no step needs it.
    ordinal = "0" if all(run.engine.bind(step).in_order for step in walk(plan)) else "row_number() OVER ()"
    for step in (step for step in walk(plan) if isinstance(step, Scan)):
        leaves = [leaf for dtype in step.origin.schema.values() for leaf in dtypes.leaves(dtype)]
        if step not in run.session.table_names or any(
            leaf == dtypes.Time or isinstance(leaf, dtypes.Duration) for leaf in leaves
        ):
            raise CatalogError(
                "This frame cannot be rebuilt from catalog tables alone. Make the virtual table from a flow or a query."
            )
        items = ", ".join(f"{identifier(name)} AS {sql_name(index)}" for index, name in enumerate(step.origin.schema))
        rows[step.origin] = (
            f"SELECT {items}, {ordinal} AS {ORDINAL} FROM {identifier(run.session.table_names[step])}",
            list(step.origin.schema),
        )
    compiler = Compiler(run.engine.describe)
    relation = compiler.bind(plan)
    items_by_name = ", ".join(f"{column.sql} AS {identifier(name)}" for name, column in relation.columns.items())
    query = compiler.statement(plan, f"SELECT {items_by_name} FROM {relation.ordered}", rows).replace("${", "$${")
    query_schema = run.engine.schema(query_plan(run, query, {}))
    if lost := [
        name for name, dtype in run.engine.schema(plan).items() if dtype not in (query_schema.get(name), dtypes.Null)
    ]:
        raise CatalogError(f'A query would not keep the type of "{lost[0]}". Make the virtual table from a flow.')
    return Virtual(query=query)


def folder_log(run: Run, path: str, tree: FileTree | None = None, to_write: bool = False) -> DeltaLog:
    """A read also finds a table that is the only thing in the folder. A write uses exactly the path that it names."""
    tree = tree or FileTree(run.engine, run.files)
    root = path if to_write else find_table(tree, path) or path
    return DeltaLog(run.engine, UserFolder(tree, run.outbox, root), os.path.basename(path.rstrip("/")))


def read_folder(log: DeltaLog, path: str, options: ReadingOptions) -> Plan:
    check(options)
    if (latest := log.latest()) is None:
        raise MissingFileError(f"There is no Delta table at {path}.")
    return rows_of_table(log, snapshot_for_options(log, latest, options), options)


def write_folder(run: Run, path: str, plan: Plan, options: TableOptions) -> Outcome:
    if options.write_mode in ("scd2", "virtual"):
        raise SettingsError(f"The mode {options.write_mode} is for tables of the catalog.")
    with run.writing():
        run.outbox.appended += [path] * (options.write_mode == "append")
        return write(folder_log(run, path, to_write=True), plan, options)
