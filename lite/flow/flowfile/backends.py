"""Flowfile's database and cloud nodes. One with a setting that we do not know stays a placeholder, which keeps it."""

from typing import Any

from lite.errors import UnsupportedError
from lite.flow.flowfile.saved import Converted, Converter, Saved

_OF_DATABASES = {"database_connection_name": "connection", "schema_name": "schema", "table_name": "table"}
_OF_CLOUD = {"connection_name": "connection", "resource_path": "path", "file_format": "format"}
_BY_FORMAT = {
    "csv": {"csv_has_header": "has_header", "csv_delimiter": "separator", "csv_encoding": "encoding"},
    "parquet": {"parquet_compression": "compression"},
    "delta": {"delta_version": "version"} | {key: key for key in ("write_mode", "merge_keys", "partition_by")},
}


def _renamed(given: dict[str, Any], names: dict[str, str], *idle: str) -> dict[str, Any]:
    if unknown := next((key for key, value in given.items() if value and key not in (*names, *idle)), None):
        raise UnsupportedError(f'Its setting "{unknown}" has no counterpart here.')
    return {ours: given.get(theirs) for theirs, ours in names.items()}


def _database(given: dict[str, Any], own: str) -> dict[str, Any]:
    if given.get("connection_mode") != "reference":
        raise UnsupportedError(
            "It holds its own connection. Here a node names one, and the site keeps its credentials."
        )
    return _renamed(given, _OF_DATABASES | {own: own}, "connection_mode", "database_connection", "query_mode")


def _read_database(saved: Saved) -> Converted:
    given = saved.part("database_settings")
    unused = "table" if given.get("query_mode") == "query" else "query"
    return Converted("database_reader", _database(given, "query") | {unused: None})


def _cloud(saved: Saved) -> Converted:
    given = {"file_format": "parquet"} | saved.part("cloud_storage_settings")
    idle = (key for names in _BY_FORMAT.values() for key in names)
    settings = _renamed(given, _OF_CLOUD | _BY_FORMAT.get(given["file_format"], {}), "auth_mode", "scan_mode", *idle)
    if str(settings.get("encoding")).startswith("utf8"):
        del settings["encoding"]
    return Converted(saved.node["type"], settings)


CONVERTERS: dict[str, Converter] = {
    "database_reader": _read_database,
    "database_writer": lambda saved: Converted(
        "database_writer", _database(saved.part("database_write_settings"), "if_exists")
    ),
    **dict.fromkeys(["cloud_storage_reader", "cloud_storage_writer"], _cloud),
}
