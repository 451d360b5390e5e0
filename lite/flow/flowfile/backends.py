"""Converts Flowfile's nodes that need a capability. One with an unknown setting becomes a placeholder that keeps it."""

import json
from typing import Any

from lite.errors import UnsupportedError
from lite.flow.flowfile.ends import change_feed
from lite.flow.flowfile.saved import Converted, Converter, Saved
from lite.outside.kafka import from_format_1


def _same_keys(keys: str) -> dict[str, str]:
    return {key: key for key in keys.split()}


_DATABASE_KEYS = {"database_connection_name": "connection", "schema_name": "schema", "table_name": "table"}
_CLOUD_KEYS = {"connection_name": "connection", "resource_path": "path", "file_format": "format"}
_KEYS_BY_FORMAT = {
    "csv": {"csv_has_header": "has_header", "csv_delimiter": "separator", "csv_encoding": "encoding"},
    "parquet": {"parquet_compression": "compression"},
    "delta": {"delta_version": "version"} | _same_keys("write_mode merge_keys partition_by track_changes"),
}
_CHANGE_FEED_KEYS = ("cdc_mode", "cdc_from_version", "cdc_from_timestamp", "cdc_include_preimage")
_KAFKA_KEYS = {"kafka_connection_name": "connection", "topic_name": "topic", "poll_timeout_seconds": "poll_timeout"}
_KAFKA_KEYS |= _same_keys("sync_name start_offset max_messages")
_ANALYTICS_KEYS = {"ga_connection_name": "connection", "order_bys": "sort"}
_ANALYTICS_KEYS |= _same_keys("property_id start_date end_date metrics dimensions limit filters")
_REQUEST_KEYS = {"query_params": "params", "timeout_seconds": "timeout"}
_REQUEST_KEYS |= _same_keys("url method headers record_path max_retries")
_AUTH_KEYS = {"auth_type": "auth", "basic_username": "username", "secret_name": "secret"}
_AUTH_KEYS |= {"api_key_name": "key_name", "api_key_location": "key_location"}
_PAGINATION_KEYS = {"pagination_type": "pagination", "cursor_response_path": "cursor_path"}
_PAGINATION_KEYS |= _same_keys("offset_param limit_param page_size page_param start_page cursor_param cursor_location")
_PAGINATION_KEYS |= _same_keys("max_pages max_records")
# Flowfile saves its default caps too. Only a cap that the user set may end a read.
_DEFAULT_CAPS = {"max_pages": 1_000, "max_messages": 100_000}


def _rename_keys(given: dict[str, Any], names: dict[str, str], *ignored: str) -> dict[str, Any]:
    if unknown := next((key for key, value in given.items() if value and key not in (*names, *ignored)), None):
        raise UnsupportedError(f'Its setting "{unknown}" has no counterpart here.')
    chosen = {key: value for key, value in given.items() if (key, value) not in _DEFAULT_CAPS.items()}
    return {ours: chosen.get(theirs) for theirs, ours in names.items()}


def _database(given: dict[str, Any], extra_key: str) -> dict[str, Any]:
    if given.get("connection_mode") != "reference":
        raise UnsupportedError(
            "It has its own connection details. Here a step names a connection, whose credentials stay outside the flow."
        )
    return _rename_keys(
        given, _DATABASE_KEYS | {extra_key: extra_key}, "connection_mode", "database_connection", "query_mode"
    )


def _read_database(saved: Saved) -> Converted:
    given = saved.part("database_settings")
    unused = "table" if given.get("query_mode") == "query" else "query"
    return Converted("database_reader", _database(given, "query") | {unused: None})


def _cloud(saved: Saved) -> Converted:
    given = {"file_format": "parquet"} | saved.part("cloud_storage_settings")
    ignored = (*_CHANGE_FEED_KEYS, *(key for names in _KEYS_BY_FORMAT.values() for key in names))
    settings = _rename_keys(
        given, _CLOUD_KEYS | _KEYS_BY_FORMAT.get(given["file_format"], {}), "auth_mode", "scan_mode", *ignored
    )
    if str(settings.get("encoding")).startswith("utf8"):
        del settings["encoding"]
    return Converted(saved.node["type"], settings | change_feed(given))


def _kafka(saved: Saved) -> Converted:
    given = saved.part("kafka_settings")
    if given.get("kafka_connection_id") and not given.get("kafka_connection_name"):
        saved.warnings.append("The flow refers to its connection by a number only. Name the connection.")
    return Converted(
        "kafka_source", from_format_1(_rename_keys(given, _KAFKA_KEYS, "kafka_connection_id", "value_format"))
    )


def _rest(saved: Saved) -> Converted:
    given = saved.part("rest_api_settings")
    auth = dict(given.get("auth") or {})
    if auth.pop("secret", None):
        saved.settings = saved.settings | {"rest_api_settings": given | {"auth": auth}}  # A placeholder saves these.
        saved.warnings.append("Its secret was left out. Name a secret, and enter it under Secrets.")
    settings = _rename_keys(given, _REQUEST_KEYS, "auth", "pagination", "json_body") | _rename_keys(auth, _AUTH_KEYS)
    settings |= _rename_keys(given.get("pagination") or {}, _PAGINATION_KEYS)
    for key in ("headers", "params"):
        settings[key] = [{"name": name, "value": str(value)} for name, value in (settings[key] or {}).items()]
    if settings["method"] == "POST" and given.get("json_body") is not None:
        settings["body"] = json.dumps(given["json_body"], ensure_ascii=False)
    return Converted("rest_api_reader", settings)


CONVERTERS: dict[str, Converter] = {
    "database_reader": _read_database,
    "database_writer": lambda saved: Converted(
        "database_writer", _database(saved.part("database_write_settings"), "if_exists")
    ),
    **dict.fromkeys(["cloud_storage_reader", "cloud_storage_writer"], _cloud),
    "kafka_source": _kafka,
    "rest_api_reader": _rest,
    "google_analytics_reader": lambda saved: Converted(
        "google_analytics_reader", _rename_keys(saved.part("google_analytics_settings"), _ANALYTICS_KEYS)
    ),
}
