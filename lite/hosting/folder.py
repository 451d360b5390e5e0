"""Writes the site to a deployer's folder. It replaces or deletes only what it wrote, and only if that is unchanged."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from lite.errors import FileError

# The digest of each file as we wrote it.
RECORD = ".lite-site.json"
CONFIG = "config.json"


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = msgspec.json.decode((folder / RECORD).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}  # so only a file that equals the new one counts as ours
    return {name: digest for name, digest in record.items() if folder.resolve() in (folder / name).resolve().parents}


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.lite-partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    with suppress(OSError):  # stops at the first folder that is not empty
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _files_where_folders_go(folder: Path, names: Iterable[str]) -> set[str]:
    parents = {parent.as_posix() for name in names for parent in Path(name).parents}
    return {name for name in parents if os.path.lexists(folder / name) and not (folder / name).is_dir()}


def _update(site: Path, folder: Path) -> bool:
    old = _read_record(folder)
    new = {path.relative_to(site).as_posix(): _digest(path) for path in sorted(site.rglob("*")) if path.is_file()}
    found = {name: _digest(folder / name) for name in old | new if os.path.lexists(folder / name)}
    ours = {name for name, digest in found.items() if digest and digest in (old.get(name), new.get(name))}
    theirs = found.keys() - ours
    if blocking := sorted((theirs & new.keys()) - {CONFIG} | _files_where_folders_go(folder, new)):
        listing = ", ".join(blocking[:5]) + (f" and {len(blocking) - 5} more" if len(blocking) > 5 else "")
        raise FileError(
            f"Nothing was written, since the site would replace what is not its own in {folder}: {listing}. "
            "Move that away, or choose another folder."
        )

    # A server may be reading the folder, so write the top-level files last, after the assets that they refer to.
    for name in sorted(new.keys() - theirs, key=lambda name: ("/" not in name, name)):
        if found.get(name) != new[name]:
            _replace(folder / name, (site / name).read_bytes())
    for name in ours - new.keys():
        _remove(folder, name)
    _replace(folder / RECORD, msgspec.json.encode(new))
    return CONFIG in theirs


def write_site(site: Path, folder: Path) -> bool:
    """Write the site, and return whether the folder has the deployer's own config.json, which is left as it is."""
    if folder.resolve().is_relative_to(site.resolve()):
        raise FileError(f"{folder} is within the built site itself. Choose another folder.")
    try:
        return _update(site, folder)
    except OSError as error:
        raise FileError(f"The site cannot be written to {folder}: {error.strerror}.") from error
