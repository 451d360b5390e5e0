"""One named connection, as a connections file describes it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

import msgspec

from lite.errors import BackendError, SettingsError, did_you_mean

Settings = TypeVar("Settings", bound=msgspec.Struct)
_CREDENTIAL_NAME = re.compile("password|passphrase|secret|token|credential|signature|(^|_)(key|key_id|sig|sas)$", re.I)


@dataclass(frozen=True)
class Connection:
    """`settings` are the keys of its table besides `url` and `read_only`. Relative paths start at `folder`."""

    name: str
    url: str = field(repr=False)
    read_only: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)
    folder: Path = Path()

    @property
    def parts(self) -> SplitResult:
        return urlsplit(self.url)

    @property
    def credentials(self) -> list[str]:
        """The password in the URL, and each setting or URL parameter whose name says that it is a credential."""
        named = [*parse_qsl(self.parts.query), *_flattened(self.settings)]
        found = [value for name, value in named if isinstance(value, str) and _CREDENTIAL_NAME.search(name)]
        return [*found, self.parts.password or "", unquote(self.parts.password or "")]

    def require_writable(self) -> None:
        if self.read_only:
            raise BackendError(
                f'The connection "{self.name}" is read-only. To write to it, add read_only = false to its table'
                " in the connections file."
            )

    def path(self, given: str) -> Path:
        return self.folder / Path(given).expanduser()

    def settings_as(self, kind: type[Settings]) -> Settings:
        """The settings, checked against a struct. An unknown one is refused, since it may be a mistyped safeguard."""
        known = ("url", "read_only", *kind.__struct_encode_fields__)
        if unknown := next((key for key in self.settings if key not in known), None):
            hint = did_you_mean(unknown, known) or f" Its settings are: {', '.join(known)}."
            raise SettingsError(f'It has no setting "{unknown}".{hint}')
        try:
            # Not strict, because a number that comes from the environment is text.
            return msgspec.convert(self.settings, kind, strict=False)
        except msgspec.ValidationError as error:
            raise SettingsError(f"A setting is not valid: {str(error).replace('$.', '')}.") from None


def _flattened(table: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flattened(value) if isinstance(value, Mapping) else [(name, value)]


def redact(text: str, credentials: Iterable[str]) -> str:
    """The text without the credentials, whether they stand in it plainly or as in a URL."""
    forms = {form for each in credentials if each for form in (each, quote(each, safe=""))}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "***")
    return text
