"""Branches, clones and tags, and the removal of the files that none of them needs."""

import time

from lite.catalog.catalog import Catalog, new_folder
from lite.catalog.index import Branch, Entry, Tag
from lite.delta.folders import LOG
from lite.delta.log import DeltaLog
from lite.delta.maintenance import paths_needed
from lite.delta.retention import vacuum_hours
from lite.delta.transaction import Transaction


def fork(catalog: Catalog, entry: Entry, origin: Tag, name: str) -> Branch:
    """Create a branch or a clone: a copy of the log up to `origin` that shares the same data files."""
    source, version = entry.branches[origin.branch], origin.version
    log = catalog.log(entry, source)
    log.check_present(log.at(version).files.values())
    copy = Branch(folder=new_folder(name), bases=[source.folder, *source.bases], kept_from=version)
    for each in log.names_to_copy:
        if each.startswith("_sidecars/") or (each[:20].isdigit() and int(each[:20]) <= version):
            catalog.store.put(f"{copy.folder}/{LOG}{each}", log.file(LOG + each).blob)
    return copy


def _paths_needed_by(catalog: Catalog, entry: Entry, name: str) -> set[str]:
    branch = entry.branches[name]
    tagged = [tag.version for tag in entry.tags.values() if tag.branch == name]
    return paths_needed(catalog.log(entry, branch), min([branch.kept_from, *branch.cursors.values()]), tagged)


def unneeded_files(catalog: Catalog, folders: list[str]) -> list[str]:
    """The keys of the data files in these folders that no table, branch, tag or cursor needs."""
    sharing = [
        ({branch.folder, *branch.bases}, _paths_needed_by(catalog, entry, name))
        for entry in catalog.index.tables
        for name, branch in entry.branches.items()
        if {branch.folder, *branch.bases} & set(folders)
    ]
    keys = []
    for folder in folders:
        needed = {path for shared_folders, paths in sharing if folder in shared_folders for path in paths}
        stored = (key.removeprefix(f"{folder}/") for key in catalog.store.keys(f"{folder}/"))
        keys += [f"{folder}/{path}" for path in stored if path not in needed and not path.startswith(LOG)]
    return keys


def discard(catalog: Catalog, branch: Branch) -> None:
    """Delete the files of a branch that has been removed from the index. Files that others still share are kept."""
    for key in [
        *catalog.store.keys(f"{branch.folder}/{LOG}"),
        *unneeded_files(catalog, [branch.folder, *branch.bases]),
    ]:
        catalog.store.delete(key)


def vacuum(catalog: Catalog, entry: Entry, name: str, hours: float | None, dry_run: bool, enforce: bool) -> list[str]:
    """Delete unneeded data files, and return their keys.

    Each version that was current in the retention period stays readable.
    """
    log, latest = catalog.open(entry, name)
    retention_hours = vacuum_hours(log.name, latest, hours, enforce)
    branch, cutoff = entry.branches[name], time.time_ns() // 1_000_000 - int(retention_hours * 3_600_000)
    oldest = latest.version if retention_hours == 0 else log.last_version_by(cutoff)
    before, branch.kept_from = branch.kept_from, max(branch.kept_from, -1 if oldest is None else oldest)
    keys = unneeded_files(catalog, [branch.folder, *branch.bases])
    if dry_run:
        branch.kept_from = before
    else:
        _commit_vacuum(log, len(keys))
        for key in keys:
            catalog.store.delete(key)
        catalog.save()
    return keys


def _commit_vacuum(log: DeltaLog, files: int) -> None:
    transaction = Transaction(log, log.latest(), "VACUUM END", status="COMPLETED")
    transaction.counts["numDeletedFiles"] = files
    transaction.commit(even_if_empty=files > 0)
