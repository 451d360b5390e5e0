"""Reads a connections file. No error quotes a value from it, since any value may be a credential."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from lite.connectors.connection import Connection
from lite.connectors.kinds import KINDS
from lite.errors import FileError, MissingFileError, SettingsError, did_you_mean
from lite.outside.http import origin_of

_VARIABLE = re.compile(r"\$(?P<is_escaped>\$?)\{(?P<name>[A-Za-z_]\w*)\}")
_USER_AND_PASSWORD = re.compile(r"[^/]*://([^/]*)@")


class ConnectionsFile(NamedTuple):
    """`origins` are those that flows may fetch from, and `secrets` are what REST API steps refer to by name."""

    connections: list[Connection]
    origins: list[str]
    secrets: Mapping[str, str]


def read_connections(path: Path) -> ConnectionsFile:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        raise MissingFileError(f"There is no connections file {path}.") from None
    except OSError as error:
        raise FileError(f"{path} cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise FileError(f"{path} is not UTF-8 text, as TOML must be.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at [^()]*\)$", str(error))
        raise FileError(f"{path} is not valid TOML{place[0] if place else ''}.") from None
    try:
        origins, secrets = _origins(tables.pop("network", [])), _secrets(tables.pop("secrets", {}))
        folder = path.absolute().parent
        return ConnectionsFile([_connection(name, table, folder) for name, table in tables.items()], origins, secrets)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _filled(value: Any, where: str, is_url: bool = False) -> Any:
    """The value with each ${NAME} replaced from the environment. In a URL's user and password, it is percent-encoded."""
    if isinstance(value, list):
        return [_filled(each, where) for each in value]
    if isinstance(value, dict):
        return {key: _filled(each, where) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    login = _USER_AND_PASSWORD.match(value) if is_url else None

    def variable(found: re.Match[str]) -> str:
        if found["is_escaped"]:
            return found[0][1:]
        if (text := os.environ.get(found["name"])) is None:
            raise SettingsError(f"{where} needs the environment variable {found['name']}, which is not set.")
        return quote(text, safe="") if login and login.start(1) <= found.start() < login.end(1) else text

    return _VARIABLE.sub(variable, value)


def _origins(given: Any) -> list[str]:
    example = 'such as network = ["https://api.example.com"], above the first table'
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise SettingsError(f"network must list origins, {example}.")
    urls = _filled(given, "network")
    for number, url in enumerate(urls, start=1):
        if not re.fullmatch(r"https?://[^/?#@*\s;,'\"]+/?", url, re.I):
            raise SettingsError(f"Entry {number} of network is not an origin, {example}.")
    return [origin_of(url) for url in urls]


def _secrets(given: Any) -> dict[str, str]:
    if not isinstance(given, dict) or not all(isinstance(each, str) for each in given.values()):
        raise SettingsError('[secrets] must give each secret as text, such as api_token = "${API_TOKEN}".')
    return dict(_filled(given, "[secrets]"))


def _connection(name: str, table: Any, folder: Path) -> Connection:
    if not isinstance(table, dict):
        raise SettingsError(
            f'"{name}" stands outside any connection.{did_you_mean(name, ["network"])}'
            ' A connection is a table, such as [shop], with url = "postgresql://…" below it.'
        )
    where, settings = f"[{name}]", dict(table)
    url, read_only = settings.pop("url", None), settings.pop("read_only", True)
    if not isinstance(url, str):
        raise SettingsError(f'{where} needs a url, such as url = "postgresql://user@host/database".')
    if not isinstance(read_only, bool):
        raise SettingsError(f"In {where}, read_only must be true or false, without quotes.")
    if "network" in settings:
        raise SettingsError(f"network stands in {where}. Move it above the first table.")
    url = _filled(url, where, is_url=True)
    _check_url(url, where)
    return Connection(name, url, read_only, _filled(settings, where), folder)


def _check_url(url: str, where: str) -> None:
    scheme, separator, rest = url.partition("://")
    if not separator or scheme not in KINDS:
        raise SettingsError(f"The url of {where} must start with one of: {', '.join(f'{each}://' for each in KINDS)}.")
    try:
        parts = urlsplit(url)
        # A password with a bare /, ? or @ would be taken for a host or a path, and errors would then show it.
        is_split = ":" in parts.netloc and "@" in rest and "@" not in parts.netloc
        is_valid = not is_split and parts.netloc.count("@") < 2 and not parts.fragment
        # Kafka and PostgreSQL take several hosts.
        for host in parts.netloc.rpartition("@")[2].split(","):
            _ = urlsplit(f"//{host}").port
    except ValueError:
        is_valid = False
    if not is_valid:
        raise SettingsError(
            f"The url of {where} is not valid. In a password, write / ? # and @ as %2F %3F %23 and %40,"
            " or take it from the environment, as ${NAME}."
        )
