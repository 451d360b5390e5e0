"""Runs a flow again whenever the files that it reads change, or on a timer."""

import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from lite.api.session import current_run
from lite.errors import SettingsError
from lite.flow.flow import Flow
from lite.flow.usage import references_of
from lite.nodes.read import Read

# A file is taken to be finished once it has not changed for this long.
QUIET_SECONDS = 2.0

# The size and the time of each file that exists, by its absolute path.
_Versions: TypeAlias = dict[str, tuple[int | None, float | None]]


class Watcher:
    """Says when a flow is due. The caller runs it, and passes the files that it wrote to `add_outputs`."""

    def __init__(self, flow: Flow, parameters: Mapping[str, Any], inputs: Collection[Path], out: Path) -> None:
        self._flow, self._parameters, self._inputs, self._out = flow, parameters, inputs, out
        self._outputs: set[str] = set()

    def add_outputs(self, paths: Iterable[str]) -> None:
        self._outputs.update(os.path.abspath(self._out / path) for path in paths)

    def runs(self, on_change: bool, seconds: float | None) -> Iterator[None]:
        """Yields for the first run and for each later one, but only once the files have stopped changing."""
        seen, at_last_run, next_time = self._versions(), None, 0.0
        while True:
            time.sleep(QUIET_SECONDS)
            before, seen = seen, self._versions()
            is_time = seconds is not None and time.monotonic() >= next_time
            if seen == before and (at_last_run is None or is_time or (on_change and seen != at_last_run)):
                next_time = time.monotonic() + (seconds or 0)
                yield
                # What the run wrote is no change, but a file that came meanwhile is.
                at_last_run = seen | {path: each for path, each in self._versions().items() if path in self._outputs}

    def _versions(self) -> _Versions:
        with self._flow.running(self._parameters, None, writes=False) as runner, current_run() as run:
            files = [each for each in references_of(run, self._flow.document, self._parameters) if each.kind == "file"]
            self.add_outputs(each.name for each in files if each.access == "write")
            readers = {node.id for node in self._flow.document.nodes if node.type == Read.declared.kind}
            paths = [str(path) for path in self._inputs]
            for each in (each for each in files if each.access == "read"):
                paths.append(path := run.files.absolute(each.name))
                reader = runner.node(each.node) if path in self._outputs and each.node in readers else None
                if isinstance(reader, Read) and run.files.absolute(reader.path) != path:
                    raise SettingsError(
                        f"The next run would read {each.name}, which the flow wrote, as data. "
                        "Remove it, and give --out a folder that the flow does not read."
                    )
            entries = {path: run.files.entry(path) for path in paths}
        return {path: (each.size, each.modified) for path, each in entries.items() if each}
