"""Exports and imports tables as standard Delta folders."""

import shutil
import time
import zipfile
from collections.abc import Iterator

from msgspec.structs import replace

from lite.catalog.catalog import Catalog, new_folder
from lite.catalog.index import MAIN, Branch, Entry, Index, index_file
from lite.delta import scd2
from lite.delta.checkpoints import can_checkpoint, write_checkpoint
from lite.delta.folders import LOG
from lite.delta.log import DeltaLog
from lite.delta.maintenance import paths_needed, paths_of
from lite.delta.scan import scan
from lite.delta.snapshot import TRACKS_CHANGES
from lite.delta.transaction import Transaction
from lite.errors import CatalogError
from lite.plan.relations import Plan, Scan
from lite.runtime.contracts import Blob


def _contents(log: DeltaLog) -> Iterator[tuple[str, Blob]]:
    """The log, and each file that it names and that no vacuum has removed."""
    if (latest := log.latest()) is None:
        raise CatalogError(f'"{log.name}" is not a Delta table: its {LOG} holds no commit.')
    log.check_present(latest.files.values())
    current = {path for file in latest.files.values() for path in paths_of(file)}
    names = [LOG + name for name in log.names_to_copy]
    for path in [*sorted(current | paths_needed(log, log.oldest - 1)), *names]:
        if blob := log.folder.get(path):
            yield path, blob


def as_zip(log: DeltaLog) -> Blob:
    spool = log.engine.runtime.spool()
    with zipfile.ZipFile(spool.file, "w") as archive:
        for path, blob in _contents(log):
            member = zipfile.ZipInfo(path, time.gmtime()[:6])
            member.file_size, member.compress_type = blob.size, zipfile.ZIP_DEFLATED * path.endswith(".json")
            with blob.open() as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target, 1 << 22)
    return spool.finish()


def excerpt(catalog: Catalog, entries: list[Entry], history: bool = False) -> dict[str, Blob]:
    """The stored files of a catalog that has only these tables. The caller must discard the run's writes.

    Each table moves to new folders, because a clone's data files are in a folder that is named after its source.
    """
    index, stored = Index(), {}
    for given in entries:
        entry = given if history or given.virtual else _without_history(catalog, given)
        main_folder, branches = new_folder(entry.name), {}
        for name, branch in entry.branches.items():
            folder, bases = (main_folder, []) if name == MAIN else (new_folder(entry.name), [main_folder])
            branches[name] = replace(branch, folder=folder, bases=bases)
            for path, blob in _contents(catalog.log(entry, branch)):
                stored[f"{folder if path.startswith(LOG) else main_folder}/{path}"] = blob
        index.tables.append(replace(entry, branches=branches))
        if entry.schema not in (schemas := index.schemas.setdefault(entry.catalog, [])):
            schemas.append(entry.schema)
    return stored | dict([index_file(catalog.engine.runtime, index)])


def _without_history(catalog: Catalog, entry: Entry) -> Entry:
    """Write the current rows to new files, because deleted rows may remain in an old file or in its statistics."""
    source, latest = catalog.open(entry)
    rows: Plan = Scan((), scan(source, latest))
    if layout := scd2.layout_of(latest):
        rows = scd2.active(rows, layout, None)
    branch = Branch(folder=new_folder(entry.name))
    transaction = Transaction(catalog.log(entry, branch), None, "WRITE", mode="Overwrite")
    transaction.define(latest.schema, latest.partition_by)
    kept = (TRACKS_CHANGES, scd2.SETTING)
    transaction.configuration = {key: value for key, value in latest.configuration.items() if key in kept}
    transaction.counts["numOutputRows"] = transaction.add_rows(rows)
    written = transaction.commit()
    # The table keeps its version number, so that a read of an earlier version fails instead of getting these rows.
    if latest.version > 0 and can_checkpoint(written):
        log, start = transaction.log, f"{LOG}{latest.version:020}"
        checkpoint, _ = write_checkpoint(catalog.engine.runtime, written, log.time_of(0))
        log.folder.put(f"{start}.checkpoint.parquet", checkpoint)
        log.folder.put(f"{start}.json", log.file(f"{LOG}{0:020}.json").blob)
        catalog.store.delete(f"{branch.folder}/{LOG}{0:020}.json")
        branch.kept_from = latest.version - 1
    return replace(entry, branches={MAIN: branch}, tags={})


def import_table(catalog: Catalog, source: DeltaLog, name: str) -> None:
    """Copy a Delta table into the catalog, with its history."""
    entry = catalog.new_entry(name)
    contents = list(_contents(source))
    entry.branches[MAIN] = Branch(folder=new_folder(entry.name), kept_from=source.oldest - 1)
    for path, blob in contents:
        catalog.store.put(f"{entry.branches[MAIN].folder}/{path}", blob)
    catalog.enter(entry)
