"""`write_delta`, which accepts both Polars' `mode` and Flowfile's `write_mode`."""

from collections.abc import Mapping
from typing import Any, Literal

from lite.api.calls.arguments import options_of, options_with_capability
from lite.api.calls.ignored_arguments import drop_ignored_arguments
from lite.api.session import Run
from lite.api.storage import remote_writing, table_plans
from lite.delta.options import TableOptions
from lite.delta.schema_evolution import cast_to_table, evolve_schema
from lite.delta.snapshot import Snapshot
from lite.errors import CatalogError, SchemaError, SettingsError, UnsupportedError
from lite.notices import Notice, format_names
from lite.outside.file_options import CloudWriteOptions
from lite.outside.files import is_uri
from lite.plan.relations import Plan
from lite.settings import Options


class _PolarsOptions(Options, kw_only=True):
    """`mode`, and the `delta_write_options` that we support."""

    mode: Literal["error", "append", "overwrite", "ignore"] = "error"
    schema_mode: Literal["merge", "overwrite"] | None = None
    partition_by: list[str] | str | None = None


def write_delta(run: Run, plan: Plan, path: str, connection: str | None, arguments: Mapping[str, Any]) -> list[Notice]:
    settings = drop_ignored_arguments("write", arguments, ())
    with run.writing():
        if is_uri(path):
            run.gate.require("cloud", "write")
        if "write_mode" not in settings:
            polars = _polars_options(settings.pop("mode", "error"), settings.pop("delta_write_options", {}))
            if columns := polars.partition_by:
                settings["partition_by"] = [columns] if isinstance(columns, str) else columns
            settings["write_mode"] = "error"
            if table := _existing_table(run, path, connection, settings):
                if polars.mode == "ignore":
                    return []
                plan = _apply_schema_mode(run, plan, path, table, polars, settings.get("partition_by"))
            if polars.mode != "ignore":
                settings["write_mode"] = polars.mode
        elif "mode" in settings or "delta_write_options" in settings:
            raise SettingsError("Give either Polars' `mode` and `delta_write_options`, or Flowfile's `write_mode`.")
        if is_uri(path):
            return remote_writing.to_cloud(run, plan, _cloud_options(path, connection, settings))[1]
        return table_plans.write_folder(run, path, plan, options_of(TableOptions, **settings)).notices


def _polars_options(mode: object, given: Mapping[str, Any]) -> _PolarsOptions:
    if mode == "merge":
        raise UnsupportedError('mode="merge" is not supported. Use write_mode="upsert" with `merge_keys`.')
    if unknown := [name for name in given if name not in ("schema_mode", "partition_by") and given[name] is not None]:
        raise UnsupportedError(
            f"`delta_write_options` takes schema_mode and partition_by, but not {format_names(unknown)}."
        )
    options = options_of(_PolarsOptions, mode=mode, **{name: each for name, each in given.items() if each is not None})
    if options.schema_mode == "overwrite" and options.mode == "append":
        raise SettingsError('The schema_mode "overwrite" needs mode="overwrite".')
    return options


def _cloud_options(path: str, connection: str | None, settings: Mapping[str, Any]) -> CloudWriteOptions:
    return options_with_capability(
        "cloud", CloudWriteOptions, settings, path=path, format="delta", connection=connection
    )


def _existing_table(run: Run, path: str, connection: str | None, settings: Mapping[str, Any]) -> Snapshot | None:
    if not is_uri(path):
        return table_plans.folder_log(run, path, to_write=True).latest()
    place = remote_writing.cloud_place(run, _cloud_options(path, connection, settings))
    return remote_writing.cloud_log(run, place, path).latest()


def _apply_schema_mode(
    run: Run, plan: Plan, path: str, table: Snapshot, options: _PolarsOptions, partition_by: list[str] | None
) -> Plan:
    """Polars changes a table's columns only when `schema_mode` allows it."""
    if options.mode == "error":
        raise CatalogError(f'The Delta table {path} exists already. Pass mode="append", "overwrite" or "ignore".')
    if options.schema_mode == "overwrite":
        return plan
    given = run.engine.schema(plan)
    remedy = 'Pass delta_write_options={"schema_mode": "%s"}.' % ("merge" if options.mode == "append" else "overwrite")
    if options.schema_mode is None and (differing := sorted(given.keys() ^ table.schema.keys())):
        raise SchemaError(
            f"The rows and the Delta table {path} differ in the columns {format_names(differing)}. {remedy}"
        )
    if options.mode == "append":
        return plan
    if partition_by and partition_by != table.partition_by:
        raise SchemaError(
            f"The Delta table {path} is partitioned by {format_names(table.partition_by) or 'nothing'}. {remedy}"
        )
    return cast_to_table(plan, given, evolve_schema(table.schema, given, table.partition_by))
