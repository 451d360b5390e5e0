"""Writes to a table that has been dropped or renamed.

Adding rows to such a table would start a new one that lacks the earlier rows, so the user is asked first.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from lite.api import session
from lite.api.session import Run
from lite.catalog.catalog import split_name
from lite.catalog.index import Entry, Virtual, short_name
from lite.catalog.references import Use
from lite.delta.options import IF_GONE, INCREMENTAL, IfGone, TableOptions
from lite.errors import CatalogError, TableNotFoundError
from lite.notices import Choice, Notice, format_names
from lite.plan.relations import Plan

_RELOAD = 'set it to "reload"'
_RESET = "reset the cursor (lite.reset_file_cursor, CatalogTable.reset_cursor or a Manage table step) and run again"


@contextmanager
def suggesting_new_name(table: str, use: Use) -> Iterator[None]:
    """If the table in a node's `table` setting has been renamed, adds a choice to use the new name to the error."""
    try:
        yield
    except CatalogError as error:
        with session.current_run() as run:
            tombstone = run.catalog.tombstone(split_name(table), use)
        if tombstone and tombstone.renamed_to and tombstone.explanation in str(error):
            name = short_name(tombstone.renamed_to)
            error.choices = (Choice(f'Use "{name}"', ("table",), name), *error.choices)
        raise


def may_lack_rows(run: Run, entry: Entry) -> bool:
    """Whether the table is missing, was created by this run, or was recreated after a cursor of this run had moved."""
    is_new = entry.path in run.catalog.started or not (entry.branches or entry.virtual)
    return is_new or not run.catalog.cursors_used.isdisjoint(entry.earlier_cursors)


def rows_to_write(
    run: Run, entry: Entry, plan: Plan, options: TableOptions, has_fixed_name: bool, definition: Virtual | None
) -> tuple[Plan, list[Notice]]:
    """The rows for a table that `may_lack_rows`, as `options.if_gone` decides. `definition` rebuilds `plan`."""
    catalog, mode = run.catalog, options.write_mode
    tombstone = catalog.tombstone(entry.path)
    if tombstone and mode not in INCREMENTAL:
        raise TableNotFoundError(f'There is no table "{entry.short_name}" to {mode} rows in. {tombstone.explanation}')
    answer: IfGone = options.if_gone if options.if_gone != "ask" else catalog.started.get(entry.path, "ask")
    # If this run dropped or renamed the table itself, then starting a new one is intended.
    fate = tombstone.explanation if tombstone and entry.path not in catalog.freed_names else ""
    if entry.branches and entry.path not in catalog.started:
        cursors, _ = _without_cursors(run, plan, definition)
        if mode not in INCREMENTAL or set(cursors).isdisjoint(entry.earlier_cursors):
            return plan, []
        fate = f'Table "{entry.short_name}" was started again by another run.'
    if answer == "new_rows":
        return plan, [Notice(f"{fate} This run wrote only the new rows, and not the earlier ones.", "warning")] * bool(
            fate
        )
    if answer == "ask":
        # A name from a parameter may well be new at each run.
        is_expected = not tombstone.renamed_to if tombstone else has_fixed_name
        if fate or (is_expected and mode in INCREMENTAL):
            cursors, all_rows = _without_cursors(run, plan, definition)
            if fate or cursors:
                raise _ask_if_gone(fate or f'There is no table "{entry.short_name}".', cursors, all_rows is not None)
        return plan, []
    cursors, all_rows = _without_cursors(run, plan, definition)
    if all_rows is None and not cursors:
        raise CatalogError("Kafka's offsets are kept by the broker, so its messages cannot be loaded again here.")
    if all_rows is None:
        raise CatalogError(
            f"These rows cannot be read again past the cursor {format_names(cursors)}. To load all, {_RESET}."
        )
    text = f"{fate} This run reloaded all the rows that its sources still have."
    return all_rows, [Notice(text, "warning")] * bool(fate)


def _without_cursors(run: Run, plan: Plan, definition: Virtual | None) -> tuple[list[str], Plan | None]:
    """The cursors that keep rows out of the plan, and the plan without those cursors, if it can be rebuilt.

    The cursors do not move, since other writes may read through them too.
    """
    nodes = (
        [(node["type"], node.get("settings", {})) for node in definition.flow["nodes"]]
        if definition and definition.flow
        else []
    )
    has_offsets = any(kind == "kafka_source" and settings.get("sync_name") for kind, settings in nodes)
    # Binding the nodes again cannot reproduce the inputs from a parent flow or the keys that an SCD2 write generated.
    # A read that picks one file at each run would still pick only one.
    cannot_rebind = any(
        (kind in ("flow_input", "external_data") and run.flows)
        or settings.get("write_mode") == "scd2"
        or (kind == "read" and settings.get("cursor") and settings.get("pick", "all") != "all")
        for kind, settings in nodes
    )
    used = sorted(run.catalog.cursors_used)
    if not used or definition is None or not nodes or cannot_rebind:
        return used, None if used or has_offsets else plan
    with run.nested(dry_run=True, own_notices=True) as inner, inner.catalog.ignoring_cursors() as ignored:
        all_rows = run.session.flow_loader.bind_virtual_table(inner, definition)
    return sorted(ignored), None if has_offsets else all_rows if ignored else plan


def _ask_if_gone(fate: str, cursors: list[str], can_reload: bool) -> CatalogError:
    """The error that asks the user to choose a value for `if_gone`."""
    if not cursors:
        text = (
            f'{fate} This write would start a new table, without the earlier rows. To go on, set if_gone to "new_rows".'
        )
        return CatalogError(text, choices=[Choice("Start a new table", ("if_gone",), "new_rows")])
    text = (
        f"{fate} The cursor {format_names(cursors)} has moved past the earlier rows, so the table would lack them. "
        f'To load only new rows, set if_gone to "new_rows". To load everything, {_RELOAD if can_reload else _RESET}.'
    )
    answers = ["reload", "new_rows"] if can_reload else ["new_rows"]
    return CatalogError(text, choices=[Choice(IF_GONE[each], ("if_gone",), each) for each in answers])
