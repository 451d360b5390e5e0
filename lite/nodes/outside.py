"""Base classes and drawer actions for the nodes that need a capability."""

from collections.abc import Sequence
from posixpath import dirname
from typing import Any

import msgspec

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.errors import BackendError
from lite.nodes.base import Action, Node
from lite.notices import Choice, Notice, format_count
from lite.outside.files import ListedFile, Place, plain
from lite.outside.options import dtype_to_json, request_of
from lite.runtime.outside import HostRequest

SAMPLE = Action("sample", "Fetch sample", "read")
FETCH = Action("sample", "Fetch", "read")
CONNECTIONS = Action("connections", "Connections", "connections")
VALIDATE = Action("validate", "Validate", "validate")
BROWSE = Action("browse", "Browse", "list")
_MAX_CHOICES = 200


def choice_notice(noun: str, choices: Sequence[Choice], place: str = "") -> Notice:
    more = f" These are the first {_MAX_CHOICES}." * (len(choices) > _MAX_CHOICES)
    return Notice(f"{format_count(len(choices), noun)}{place}.{more}", choices=tuple(choices[:_MAX_CHOICES]))


def name_choice_notice(noun: str, key: str, value: Any) -> Notice:
    try:
        return choice_notice(noun, [Choice(name, (key,), name) for name in msgspec.convert(value, list[str])])
    except msgspec.ValidationError:
        raise BackendError(f"The site's answer is not a list of {noun} names.") from None


class OutsideNode(Node):
    """A node whose source or destination is a host's backend or the web."""

    def is_pure(self) -> bool:
        return False

    def request_to_validate(self) -> HostRequest:
        return self._request("validate", path=getattr(self, "path", ""))

    def _request(self, action: str, **settings: Any) -> HostRequest:
        assert self.declared.capability
        return request_of(self.declared.capability, action, self, **settings)

    def act(self, run: Run, action: str) -> Notice:
        if action == "connections":
            return name_choice_notice("connection", "connection", run.gate.ask(self._request("connections")).value)
        if action == "validate":
            answer = run.gate.ask(self.request_to_validate()._replace(action="validate")).value
            return Notice(answer if isinstance(answer, str) and answer else "The site found nothing wrong.")
        return self._browse(run, getattr(self, "path", "")) if action == "browse" else super().act(run, action)

    def _listing(self, run: Run, folder: str) -> list[ListedFile]:
        request = self._request("list", path=folder)
        run.gate.require(request.capability, "list")
        place = Place(run.gate, request.capability, request.settings["connection"], request.seconds)
        return run.gate.fetched(request, lambda _: place.listing(folder, recursive=False)).value

    def _browse(self, run: Run, path: str) -> Notice:
        """List the folder at the path or, if the path is not a folder, the folder that contains it."""
        for folder in dict.fromkeys([path, _parent(path)]):
            listing = self._listing(run, folder)
            if inside := [each for each in listing if plain(each.path) != plain(folder)]:
                break
        entries = sorted(inside, key=lambda each: (not each.is_folder, each.path))
        names = (plain(each.path).rpartition("/")[2] + "/" * each.is_folder for each in entries)
        choices = [Choice(name, ("path",), each.path) for name, each in zip(names, entries, strict=True)]
        found = choice_notice("item", choices, f" in {folder}" if folder else "")
        return Notice(found.text, choices=(Choice("..", ("path",), _parent(folder)),) * bool(folder) + found.choices)


def _parent(path: str) -> str:
    parent = dirname(path.rstrip("/"))
    return "" if parent.endswith(":") or parent == path else parent


class RowsNode(OutsideNode):
    """A node with RowsOptions. It saves the columns of its last result, to use when a read returns no rows."""

    def learned(self, frame: LazyFrame) -> dict[str, object]:
        columns = {name: dtype_to_json(dtype) for name, dtype in frame.engine.bind(frame.plan).schema.items()}
        return {} if columns == getattr(self, "last_columns", columns) else {"last_columns": columns}
