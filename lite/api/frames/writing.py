"""Writes a plan's rows to a file, the catalog, a database or cloud storage, or writes the plan as SQL."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeAlias

from lite.api import session
from lite.api.calls.arguments import options_of, options_with_capability
from lite.api.calls.ignored_arguments import drop_ignored_arguments
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.group_writing import write_groups
from lite.api.storage import delta_writing, remote_writing, table_plans
from lite.delta.options import TableOptions
from lite.engine.core import sources_read
from lite.errors import SettingsError, UnsupportedError
from lite.formats.codecs.csv.writer import write_csv
from lite.formats.write_options import WriteOptions
from lite.notices import Notice
from lite.outside.database import DatabaseWriteOptions
from lite.outside.file_options import CloudWriteOptions
from lite.outside.files import is_uri
from lite.plan.relations import Origin, Plan, Scan
from lite.sql.combining import free_name
from lite.sql.standalone import standalone

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

PathLike: TypeAlias = str | os.PathLike[str]


def qualify_table_name(table: str, schema: object, full_name: str | None = None, number: int | None = None) -> str:
    """Put the schema before a table's name. Flowfile's calls have three arguments that can name the schema."""
    if number is not None:
        raise UnsupportedError('Schemas have no numbers here. Give `namespace_full_name`, such as "General.default".')
    if schema and full_name and str(schema) != full_name:
        raise SettingsError(f'`schema` is "{schema}", but `namespace_full_name` is "{full_name}". Give one of them.')
    return f"{schema or full_name}.{table}" if schema or full_name else table


def write_file(frame: LazyFrame, path: str, settings: Mapping[str, Any]) -> list[Notice]:
    """Return the notices that are still to be issued as warnings."""
    frame = frame._with_plain_types()
    settings = drop_ignored_arguments("write", settings, WriteOptions.__struct_fields__)
    if is_uri(path):
        settings.setdefault("guard_formulas", True)
        frame.write_to_cloud_storage(path, delimiter=None, **settings)
        return []
    with session.writing() as run:
        options = options_of(WriteOptions, **settings)
        written = (
            write_groups(run, frame, path, options)[0]
            if options.group_by
            else run.outbox.write(frame.plan, path, options)
        )
    return [*frame.notices, *written.notices]


def csv_text(frame: LazyFrame, settings: Mapping[str, Any]) -> str:
    options = options_of(WriteOptions, **drop_ignored_arguments("write", settings, WriteOptions.__struct_fields__))
    write_csv(frame.engine, frame._with_plain_types().plan, content := io.BytesIO(), options)
    session.warn(frame.notices)
    return content.getvalue().decode(options.encoding or "utf-8")


def write_table(
    frame: LazyFrame, name: str, branch: str, description: str | None, create_schema: bool, settings: Mapping[str, Any]
) -> Plan:
    """Return the plan of the rows that the write passes on."""
    options = options_of(TableOptions, **{key: value for key, value in settings.items() if value is not None})
    with session.current_run() as run:
        outcome = table_plans.write_table(
            run, name, frame._with_plain_types().plan, options, branch, description, create_schema
        )
    session.warn([*frame.notices, *outcome.notices])
    return outcome.result


def write_delta(frame: LazyFrame, path: str, connection: str | None, settings: Mapping[str, Any]) -> None:
    with session.current_run() as run:
        notices = delta_writing.write_delta(run, frame._with_plain_types().plan, path, connection, settings)
    session.warn([*notices, *frame.notices])


def write_database(frame: LazyFrame, settings: Mapping[str, Any], **defaults: Any) -> None:
    options = options_with_capability("database", DatabaseWriteOptions, settings, **defaults)
    if options.merge_keys and options.action != "upsert":
        raise SettingsError('merge_keys is for if_exists="upsert".')
    with session.current_run() as run:
        remote_writing.to_database(run, frame._with_plain_types().plan, options)


def write_cloud(frame: LazyFrame, settings: Mapping[str, Any], **defaults: Any) -> None:
    options = options_with_capability("cloud", CloudWriteOptions, settings, guard_formulas=False, **defaults)
    with session.current_run() as run:
        _, notices = remote_writing.to_cloud(run, frame._with_plain_types().plan, options)
    session.warn(notices)


def to_sql(frame: LazyFrame, inlined: Collection[Origin]) -> str:
    engine = frame.engine
    table_names: dict[Origin, str] = {}
    inline_rows: dict[Origin, Sequence[Sequence[object]]] = {}
    for source in sources_read(frame.plan):
        scan = Scan((), source)
        engine.schema(scan)  # The query states each column's type, so the types must be checked against all rows.
        # `lite.select` starts from a row of its own, which no user has as a table.
        if source in inlined or list(source.schema) == [TEMP_PREFIX]:
            inline_rows[source] = frame._with_plan(scan).rows()
        else:
            stem = PurePath(source.name).name.split(".")[0]
            table_names[source] = free_name(stem or "data", "_", [*table_names.values()])
    engine.schema(frame.plan)
    return standalone(engine.describe, frame.plan, table_names, inline_rows)
