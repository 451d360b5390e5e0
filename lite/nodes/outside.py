"""What the nodes that need a capability have in common."""

from collections.abc import Sequence
from posixpath import dirname
from typing import Any

import msgspec

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.errors import BackendError
from lite.nodes.base import Action, Node
from lite.notices import Choice, Notice, counted
from lite.outside.files import Listed, Place, plain
from lite.outside.options import request_of, spelled
from lite.runtime.outside import HostRequest

SAMPLE = Action("sample", "Fetch sample", "read")
FETCH = Action("sample", "Fetch", "read")
CONNECTIONS = Action("connections", "Connections", "connections")
VALIDATE = Action("validate", "Validate", "validate")
BROWSE = Action("browse", "Browse", "list")
_MOST_CHOICES = 200


def offering(noun: str, choices: Sequence[Choice], place: str = "") -> Notice:
    more = f" These are the first {_MOST_CHOICES}." * (len(choices) > _MOST_CHOICES)
    return Notice(f"{counted(len(choices), noun)}{place}.{more}", choices=tuple(choices[:_MOST_CHOICES]))


def offering_names(noun: str, key: str, value: Any) -> Notice:
    try:
        return offering(noun, [Choice(name, (key,), name) for name in msgspec.convert(value, list[str])])
    except msgspec.ValidationError:
        raise BackendError(f"The site's answer is not a list of {noun} names.") from None


class OutsideNode(Node):
    """One whose source or destination is a host's backend, or the web."""

    def is_pure(self) -> bool:
        return False

    def request_to_validate(self) -> HostRequest:
        return self._request("validate", path=getattr(self, "path", ""))

    def _request(self, action: str, **settings: Any) -> HostRequest:
        assert self.declared.capability
        return request_of(self.declared.capability, action, self, **settings)

    def act(self, run: Run, action: str) -> Notice:
        if action == "connections":
            return offering_names("connection", "connection", run.gate.ask(self._request("connections")).value)
        if action == "validate":
            said = run.gate.ask(self.request_to_validate()._replace(action="validate")).value
            return Notice(said if isinstance(said, str) and said else "The site found nothing wrong.")
        return self._browse(run, getattr(self, "path", "")) if action == "browse" else super().act(run, action)

    def _listing(self, run: Run, folder: str) -> list[Listed]:
        request = self._request("list", path=folder)
        run.gate.require(request.capability, "list")
        place = Place(run.gate, request.capability, request.settings["connection"], request.seconds)
        return run.gate.fetched(request, lambda _: place.listing(folder, recursive=False)).value

    def _browse(self, run: Run, path: str) -> Notice:
        """The folder at the path, or else the one that the path is in."""
        for folder in dict.fromkeys([path, _parent(path)]):
            listing = self._listing(run, folder)
            if inside := [each for each in listing if plain(each.path) != plain(folder)]:
                break
        entries = sorted(inside, key=lambda each: (not each.is_folder, each.path))
        names = (plain(each.path).rpartition("/")[2] + "/" * each.is_folder for each in entries)
        choices = [Choice(name, ("path",), each.path) for name, each in zip(names, entries, strict=True)]
        found = offering("item", choices, f" in {folder}" if folder else "")
        return Notice(found.text, choices=(Choice("..", ("path",), _parent(folder)),) * bool(folder) + found.choices)


def _parent(path: str) -> str:
    parent = dirname(path.rstrip("/"))
    return "" if parent.endswith(":") or parent == path else parent


class RowsNode(OutsideNode):
    """One with RowsOptions."""

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        now = {name: spelled(dtype) for name, dtype in frame.engine.bind(frame.plan).schema.items()}
        return {} if now == getattr(self, "last_columns", now) else {"last_columns": now}
