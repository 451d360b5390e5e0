"""Finds what looks like a credential in a step's settings, and puts a reference to a secret in its place.

The page saves each keystroke without waiting for the engine, so it applies the same patterns itself, in
web/src/flow/credentials.ts. They must therefore mean the same in Python and in JavaScript.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from zlib import crc32

from msgspec import json

from lite.errors import SecretError, SettingsError
from lite.sql.user_query import REFERENCE

# The name ends in an id that cannot be guessed, so text from a table cannot call up a secret.
SECRET_REFERENCE = re.compile(r"\$\{secret:([\w-]+-[0-9a-f]{8})\}")

_NOT_PAGING = (
    r"(?![\w.-]{0,40}(?:page|paging|pagination|next|continuation|sync|cursor|skip|delta|resume|scroll)[-_]?token\b)"
)
_KEYS = "api|access|secret|private|auth|app|application|subscription|client|license|consumer|developer|functions|master"
_NAME = (
    rf"{_NOT_PAGING}[\w.-]{{0,40}}(?:token|secret|password|passwd|pwd|passphrase|passcode|credentials?|signature"
    rf"|authorization|authentication|(?:{_KEYS})[-_]?key(?:[-_]?id)?)|(?:[\w.-]{{0,40}}[-_.])?(?:auth|sig|jwt|pass|cookie|hmac)"
)
# These often name something else, as in key=color, so only a long value counts.
_AMBIGUOUS_NAME = r"key|appid|sid|(?:x-)?session(?:[-_]?id)?|x-(?!idempotency|partition)[\w-]{1,40}-key"
_KNOWN_TOKEN = (
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{20,}"
    r"|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|bot[0-9]+:[\w-]{30,}"
)

# The groups are the text before the credential, the name within that text, and the credential.
# A header, a query parameter or a flow's parameter is matched as its name, a NUL and its value.
PATTERNS = (
    rf"(^({_NAME})\x00(?:(?:bearer|basic|token) +)?)([\s\S]+)",
    rf"(^({_AMBIGUOUS_NAME})\x00)(\S{{8,}})$",
    r'(://[^/?#:{\s"]*:())([^/?#\s"]+)(?=@)',
    r'(https?://())([^/?#:@\s"]+)(?=:?@)',
    rf'([?&#;]({_NAME})=)([^&#\s"\\]+)',
    rf'([?&#;]({_AMBIGUOUS_NAME})=)([^&#\s"\\]{{8,}})',
    r'([?&](code)=)([^&#\s"\\]{32,})',
    rf'("({_NAME})"\s*:\s*")((?:[^"\\]|\\.)+)',
    rf'("({_AMBIGUOUS_NAME})"\s*:\s*")((?=[a-z_-]*[0-9])[\w-]{{16,}})(?=")',
    rf'(\b({_NAME})(?:\\")?\s*:\s*\\")([^"\\]+)',
    r"(\b(bearer) +)([\w.~+/=-]{16,})",
    rf"(\b())({_KNOWN_TOKEN})",
)
# The settings that are searched, by the type of step.
SETTINGS = {
    "rest_api_reader": ("url", "headers", "params", "body"),
    "read": ("path",),
    "placeholder": ("original_settings",),
    **dict.fromkeys(("cloud_storage_reader", "cloud_storage_writer", "sftp_reader"), ("connection", "path")),
    **dict.fromkeys(("database_reader", "database_writer", "kafka_source", "google_analytics_reader"), ("connection",)),
}
# A path is searched only if it may be an address, since a file can have any name.
ADDRESS = r"://|^\$\{\w+\}$"


def _replace_credentials(value: Any, replace: Callable[[str, str], str], name: str = "") -> Any:
    """`replace` gets the name and the text of each credential, which may be a reference."""
    match value:
        case str():
            text = f"{name}\0{value}"
            for pattern in PATTERNS:
                text = re.sub(pattern, lambda match: match[1] + replace(match[2], match[3]), text, flags=re.I | re.A)
            return text.partition("\0")[2]
        case list():
            return [_replace_credentials(item, replace) for item in value]
        case {"name": str(pair_name), "value": given}:
            return {**value, "value": _replace_credentials(given, replace, pair_name.strip())}
    return value


def credentials_in(value: Any, name: str = "") -> list[tuple[str, str]]:
    """The name and the text of each credential in a string, or in a list of name and value pairs."""
    found: list[tuple[str, str]] = []

    def note(label: str, text: str) -> str:
        found.append((label, text))
        return text

    _replace_credentials(value, note, name)
    return found


def is_literal(text: str) -> bool:
    return "${" not in text


def conceal_credentials(value: Any, context: object = "", name: str = "") -> Any:
    """Replace each credential with a reference to a secret.

    The reference's id is derived from the context, so it reveals nothing about the credential.
    """
    ids: dict[str, int] = {}
    start = crc32(json.encode([context, _replace_credentials(value, lambda *_: "", name)]))

    def reference(label: str, text: str) -> str:
        if not is_literal(text):
            return text
        number = ids.setdefault(text, (start + len(ids)) % 2**32)
        return f"${{secret:{re.sub(r'[^0-9A-Za-z_-]', '_', label) or 'credential'}-{number:08x}}}"

    return _replace_credentials(value, reference, name)


def _searched_keys(node: Mapping[str, Any]) -> list[str]:
    settings = node.get("settings", {})
    keys = [key for key in SETTINGS.get(node["type"], ()) if key in settings]
    return [key for key in keys if key != "path" or re.search(ADDRESS, str(settings[key]))]


def _parameters_in(value: Any) -> set[str]:
    return {name for _, name in REFERENCE.findall(json.encode(value).decode())}


def conceal_parameters(nodes: Sequence[Mapping[str, Any]], values: Mapping[str, Any]) -> dict[str, Any]:
    """Conceal each parameter that is used where a credential would be, unless a step such as a Filter also uses it as
    data.
    """
    searched = [node["settings"][key] for node in nodes for key in _searched_keys(node)]
    used = _parameters_in(searched) - _parameters_in([node for node in nodes if not _searched_keys(node)])
    places = {text for value in searched for _, text in credentials_in(value)}
    return {
        name: conceal_credentials(
            value, [name, conceal_credentials(searched)], "token" if f"${{{name}}}" in places else name
        )
        if name in used
        else value
        for name, value in values.items()
    }


def conceal_flow_credentials(flow: Mapping[str, Any]) -> dict[str, Any]:
    """A flow document that is safe to save."""

    def conceal_node(node: Mapping[str, Any]) -> Mapping[str, Any]:
        if not (keys := _searched_keys(node)):
            return node
        values = conceal_credentials([node["settings"][key] for key in keys], node["id"])
        return {**node, "settings": {**node["settings"], **dict(zip(keys, values, strict=True))}}

    safe = {**flow, "nodes": list(map(conceal_node, flow["nodes"]))}
    if parameters := flow.get("parameters"):
        texts = {p["name"]: p["default"] for p in parameters if "default" in p and p.get("type", "string") == "string"}
        defaults = conceal_parameters(flow["nodes"], texts)
        safe["parameters"] = [{**p, "default": defaults[p["name"]]} if p["name"] in texts else p for p in parameters]
    if subflows := flow.get("subflows"):
        safe["subflows"] = {path: conceal_flow_credentials(subflow) for path, subflow in subflows.items()}
    return safe


def refuse_credentials(value: Any, advice: str) -> None:
    """Raise an error if there is a credential in text that must be saved unchanged, such as code."""
    if found := next((label or "The address" for label, text in credentials_in(value) if is_literal(text)), None):
        raise SettingsError(f"{found} contains a credential, which would be saved with the flow. {advice}")


class Secrets:
    """Looks up secrets, and remembers their values so that they can be redacted from messages."""

    def __init__(self, look_up: Callable[[str], str | None]) -> None:
        self._look_up = look_up
        self.used: set[str] = set()

    def value(self, name: str) -> str:
        if not (value := self._look_up(name)):
            raise SecretError(f'The secret "{name}" has not been entered. Secrets last until the page is closed.')
        self.used.add(value)
        return value

    def filled(self, text: str, escape: Callable[[str], str] = str) -> str:
        return SECRET_REFERENCE.sub(lambda match: escape(self.value(match[1])), text)
