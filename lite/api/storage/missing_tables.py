"""A write that adds to a table which is gone would start a new one with only part of the rows, so it asks first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lite.api import session
from lite.api.session import Run
from lite.catalog.catalog import split_name
from lite.catalog.index import Entry, Virtual, short_name
from lite.catalog.references import Use
from lite.delta.options import IF_GONE, INCREMENTAL, IfGone, TableOptions
from lite.errors import CatalogError, TableNotFoundError
from lite.notices import Choice, Notice, listed
from lite.plan.relations import Plan

# Binds the steps of a flow in a run.
Binder = Callable[[Run, Virtual], Plan]
_RELOAD = 'set it to "reload"'
_RESET = "reset the cursor (lite.reset_file_cursor, CatalogTable.reset_cursor or a Manage table step) and run again"


@contextmanager
def offering_new_name(table: str, use: Use) -> Iterator[None]:
    """For a step whose setting `table` may name one that was renamed."""
    try:
        yield
    except CatalogError as error:
        with session.current_run() as run:
            tombstone = run.catalog.tombstone(split_name(table), use)
        if tombstone and tombstone.renamed_to and tombstone.fate in str(error):
            name = short_name(tombstone.renamed_to)
            error.choices = (Choice(f'Use "{name}"', ("table",), name), *error.choices)
        raise


def may_lack_rows(run: Run, entry: Entry) -> bool:
    """It is yet to be made, this run started it, or another did after a cursor of this run had moved."""
    is_new = entry.path in run.catalog.started or not (entry.branches or entry.virtual)
    return is_new or not run.catalog.cursors_used.isdisjoint(entry.earlier_cursors)


def rows_to_write(
    run: Run, entry: Entry, plan: Plan, options: TableOptions, has_fixed_name: bool, steps: Virtual | None, bind: Binder
) -> tuple[Plan, list[Notice]]:
    """For a table that may lack rows. `steps` are what made `plan`, if known."""
    catalog, mode = run.catalog, options.write_mode
    tombstone = catalog.tombstone(entry.path)
    if tombstone and mode not in INCREMENTAL:
        raise TableNotFoundError(f'There is no table "{entry.short_name}" to {mode} rows in. {tombstone.fate}')
    answer: IfGone = options.if_gone if options.if_gone != "ask" else catalog.started.get(entry.path, "ask")
    # A run that has itself freed the name means to start a new table.
    fate = tombstone.fate if tombstone and entry.path not in catalog.vacated else ""
    if entry.branches and entry.path not in catalog.started:
        cursors, _ = _without_cursors(run, plan, steps, bind)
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
            cursors, whole = _without_cursors(run, plan, steps, bind)
            if fate or cursors:
                raise _question(fate or f'There is no table "{entry.short_name}".', cursors, whole is not None)
        return plan, []
    cursors, whole = _without_cursors(run, plan, steps, bind)
    if whole is None and not cursors:
        raise CatalogError("Kafka's offsets are kept by the broker, so its messages cannot be loaded again here.")
    if whole is None:
        raise CatalogError(f"These rows cannot be read again past the cursor {listed(cursors)}. To load all, {_RESET}.")
    told = f"{fate} This run loaded again all the rows that its sources still have."
    return whole, [Notice(told, "warning")] * bool(fate)


def _without_cursors(run: Run, plan: Plan, steps: Virtual | None, bind: Binder) -> tuple[list[str], Plan | None]:
    """The cursors that hold rows back from the plan, and the plan without them, if it can be made.

    The cursors stay as they are, since other writes may take their rows too.
    """
    nodes = [(node["type"], node.get("settings", {})) for node in steps.flow["nodes"]] if steps and steps.flow else []
    has_offsets = any(kind == "kafka_source" and settings.get("sync_name") for kind, settings in nodes)
    # Binding again reaches neither into the flow that runs this one, nor to the keys that an SCD2 write made,
    # and a read that takes one file at each run would take only one.
    is_cut_off = any(
        (kind in ("flow_input", "external_data") and run.flows)
        or settings.get("write_mode") == "scd2"
        or (kind == "read" and settings.get("cursor") and settings.get("pick", "all") != "all")
        for kind, settings in nodes
    )
    used = sorted(run.catalog.cursors_used)
    if not used or steps is None or not nodes or is_cut_off:
        return used, None if used or has_offsets else plan
    with run.nested(dry_run=True, own_notices=True) as inner, inner.catalog.ignoring_cursors() as own:
        whole = bind(inner, steps)
    return sorted(own), None if has_offsets else whole if own else plan


def _question(fate: str, cursors: list[str], can_reload: bool) -> CatalogError:
    if not cursors:
        text = (
            f'{fate} This write would start a new table, without the earlier rows. To go on, set if_gone to "new_rows".'
        )
        return CatalogError(text, choices=[Choice("Start a new table", ("if_gone",), "new_rows")])
    text = (
        f"{fate} The cursor {listed(cursors)} has moved past the earlier rows, so the table would lack them. "
        f'To load only new rows, set if_gone to "new_rows". To load everything, {_RELOAD if can_reload else _RESET}.'
    )
    answers = ["reload", "new_rows"] if can_reload else ["new_rows"]
    return CatalogError(text, choices=[Choice(IF_GONE[each], ("if_gone",), each) for each in answers])
