"""Caches slow build outputs, keyed by a hash of their inputs."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tools.setup import MODULES

_CACHE = MODULES / ".cache" / "lite-flows"
_MAX_UNUSED_SECONDS = 15 * 60


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes, from the cache if possible. An interrupted build leaves no partial entry."""
    entry = _CACHE / hashlib.sha256(b"\0".join([name.encode(), *inputs])).hexdigest()[:16]
    if not entry.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=_CACHE))
        make(draft / name)
        with suppress(OSError):  # another build was first
            draft.rename(entry)
    os.utime(entry)
    return entry / name


def evict_unused() -> None:
    for entry in _CACHE.iterdir():
        with suppress(FileNotFoundError):
            if entry.stat().st_mtime < time.time() - _MAX_UNUSED_SECONDS:
                shutil.rmtree(entry)
