"""Converts keyword arguments to and from the structs that hold a node's settings, which validates them."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from lite.api import session
from lite.errors import SettingsError
from lite.runtime.outside import Capability

T = TypeVar("T")


def settings_of(options: msgspec.Struct, kind: type[msgspec.Struct]) -> dict[str, Any]:
    """Return, as keyword arguments, the settings that `kind` also has and that differ from their defaults."""
    return {name: value for name, value in msgspec.to_builtins(options).items() if name in kind.__struct_fields__}


def options_of(kind: type[T], /, **given: Any) -> T:
    """Build the struct, or raise a SettingsError that names the invalid argument."""
    try:
        return msgspec.convert(
            {name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in given.items()}, kind
        )
    except msgspec.ValidationError as error:
        raise SettingsError(f"{error}.".replace("`$.", "`")) from None


def options_with_capability(capability: Capability, kind: type[T], given: Mapping[str, Any], **named: Any) -> T:
    """Check the capability before the arguments, so that a call without it always fails with the same error."""
    with session.current_run() as run:
        run.gate.require(capability)
    settings = {key: value for key, value in {**named, **given}.items() if value is not None and key != "description"}
    return options_of(kind, **settings)
