"""Tables out of the catalog and into it, as standard Delta folders."""

import shutil
import time
import zipfile
from collections.abc import Iterator

from msgspec.structs import replace

from lite.catalog.catalog import Catalog, new_folder
from lite.catalog.index import MAIN, Branch, Entry, Index, index_file
from lite.delta.folders import LOG
from lite.delta.log import DeltaLog
from lite.delta.upkeep import paths_needed, paths_of
from lite.errors import CatalogError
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


def excerpt(catalog: Catalog, entries: list[Entry]) -> dict[str, Blob]:
    """The store of a catalog that has only these tables, with their history, branches and tags.

    Each moves to new folders, since a clone's data lies among that of its source, in a folder named after it.
    """
    index, stored = Index(), {}
    for entry in entries:
        home, branches = new_folder(entry.name), {}
        for name, branch in entry.branches.items():
            folder, bases = (home, []) if name == MAIN else (new_folder(entry.name), [home])
            branches[name] = replace(branch, folder=folder, bases=bases)
            for path, blob in _contents(catalog.log(entry, branch)):
                stored[f"{folder if path.startswith(LOG) else home}/{path}"] = blob
        index.tables.append(replace(entry, branches=branches))
        if entry.schema not in (schemas := index.schemas.setdefault(entry.catalog, [])):
            schemas.append(entry.schema)
    return stored | dict([index_file(catalog.engine.runtime, index)])


def import_table(catalog: Catalog, source: DeltaLog, name: str) -> None:
    """With its history."""
    entry = catalog.free_place(name)
    contents = list(_contents(source))
    entry.branches[MAIN] = Branch(folder=new_folder(entry.name), kept_from=source.oldest - 1)
    for path, blob in contents:
        catalog.store.put(f"{entry.branches[MAIN].folder}/{path}", blob)
    catalog.enter(entry)
