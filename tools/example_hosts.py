"""The host pages of examples/hosts/, served beside the site that they embed."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lite.hosting.server import serving
from tools.setup import DIST, MODULES, ROOT, vite_build

HOSTS = ROOT / "examples" / "hosts"


@contextmanager
def serving_hosts() -> Iterator[str]:
    """Serve the example hosts, and yield their origin."""
    with tempfile.TemporaryDirectory() as react:
        vite_build("--config=vite.example.config.ts", "--outDir", react)
        folders = {
            "/": HOSTS,
            "/lite/": DIST,
            "/react/": Path(react),
            "/pyscript/core/": MODULES / "@pyscript/core/dist",
            "/pyscript/pyodide/": MODULES / "pyodide",
        }
        with serving(folders) as origin:
            yield origin


def serve() -> None:
    with serving_hosts() as origin, suppress(KeyboardInterrupt):
        print(f"The example hosts are at {origin}/ (Ctrl+C stops them)", flush=True)
        threading.Event().wait()
