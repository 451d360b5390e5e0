"""What is slow to make is kept for the next build, by a hash of what went into it."""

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
_KEPT_SECONDS = 15 * 60


def kept(name: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """A file or folder of that name, as `make` writes it. A build that is interrupted leaves no half of one."""
    entry = _CACHE / hashlib.sha256(b"\0".join([name.encode(), *inputs])).hexdigest()[:16]
    if not entry.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=_CACHE))
        make(draft / name)
        with suppress(OSError):  # another build was first
            draft.rename(entry)
    os.utime(entry)
    return entry / name


def forget_unused() -> None:
    for entry in _CACHE.iterdir():
        with suppress(FileNotFoundError):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(entry)
