"""Keyword arguments, checked as the settings of a node are."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from lite.api import session
from lite.errors import SettingsError
from lite.runtime.outside import Capability

T = TypeVar("T")


def settings_of(options: msgspec.Struct, kind: type[msgspec.Struct]) -> dict[str, Any]:
    """Those of that kind which are not at their defaults, as keyword arguments."""
    return {name: value for name, value in msgspec.to_builtins(options).items() if name in kind.__struct_fields__}


def options_of(kind: type[T], /, **given: Any) -> T:
    try:
        return msgspec.convert(
            {name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in given.items()}, kind
        )
    except msgspec.ValidationError as error:
        raise SettingsError(f"{error}.".replace("`$.", "`")) from None


def granted_options(capability: Capability, kind: type[T], given: Mapping[str, Any], **named: Any) -> T:
    """The capability comes first, so that a call without it fails in one way whatever its arguments."""
    with session.current_run() as run:
        run.gate.require(capability)
    settings = {key: value for key, value in {**named, **given}.items() if value is not None and key != "description"}
    return options_of(kind, **settings)
