"""A frame's ways out, as Polars and Flowfile name them. Each gives the frame back."""

import os
from typing import Any, Literal, Self, TypeAlias

from lite.api import session
from lite.api.calls.arguments import granted_options, options_of
from lite.api.calls.ignored_arguments import without_ignored
from lite.api.storage import remote_writing
from lite.engine.core import sources_read
from lite.errors import SettingsError, UnsupportedError
from lite.formats.options import Compression, WriteOptions
from lite.outside.database import DatabaseWriteOptions
from lite.outside.file_options import CloudWriteOptions
from lite.outside.files import is_uri
from lite.plan.relations import Plan

PathLike: TypeAlias = str | os.PathLike[str]


def qualified(table: str, schema: object, full_name: str | None = None, number: int | None = None) -> str:
    """The three ways in which Flowfile's calls name a schema."""
    if number is not None:
        raise UnsupportedError('Schemas have no numbers here. Give `namespace_full_name`, such as "General.default".')
    if schema and full_name and str(schema) != full_name:
        raise SettingsError(f'`schema` is "{schema}", but `namespace_full_name` is "{full_name}". Give one of them.')
    return f"{schema or full_name}.{table}" if schema or full_name else table


class Writable:
    plan: Plan

    def write(self, path: PathLike, *, description: str | None = None, **settings: Any) -> Self:
        """A file of any format, with the defaults and the settings of the Write data node."""
        settings = without_ignored("write", settings, WriteOptions.__struct_fields__)
        if is_uri(os.fspath(path)):
            settings.setdefault("guard_formulas", True)
            return self.write_to_cloud_storage(os.fspath(path), delimiter=None, **settings)
        with session.writing() as run:
            written = run.outbox.write(self.plan, os.fspath(path), options_of(WriteOptions, **settings))
        session.warn([*(notice for source in sources_read(self.plan) for notice in source.notices), *written.notices])
        return self

    def write_csv(self, file: PathLike, *, separator: str = ",", **settings: Any) -> Self:
        settings.setdefault("guard_formulas", False)
        return self.write(file, format="csv", separator=separator, **settings)

    def write_parquet(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> Self:
        return self.write(file, format="parquet", compression=compression, **settings)

    def write_ipc(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> Self:
        return self.write(file, format="ipc", compression=compression, **settings)

    def write_ipc_stream(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> Self:
        return self.write(file, format="ipc_stream", compression=compression, **settings)

    def write_ndjson(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> Self:
        return self.write(file, format="ndjson", compression=compression, **settings)

    def write_json(self, file: PathLike, **settings: Any) -> Self:
        return self.write(file, format="json", **settings)

    def write_avro(self, file: PathLike, *, compression: Compression | None = None, **settings: Any) -> Self:
        return self.write(file, format="avro", compression=compression, **settings)

    def write_excel(
        self,
        file: PathLike,
        *,
        worksheet: str = "Sheet1",
        write_mode: Literal["overwrite", "update", "create"] = "overwrite",
        **settings: Any,
    ) -> Self:
        return self.write(file, format="excel", sheet=worksheet, write_mode=write_mode, **settings)

    def write_database(
        self, connection_name: str = "", table_name: str | None = None, schema_name: str | None = None, **settings: Any
    ) -> Self:
        named = {"connection": connection_name, "table": table_name, "schema": schema_name}
        remote_writing.to_database(self.plan, granted_options("database", DatabaseWriteOptions, settings, **named))
        return self

    def write_to_cloud_storage(
        self,
        path: str,
        *,
        file_format: str | None = None,
        connection_name: str | None = None,
        delimiter: str | None = ";",
        **settings: Any,
    ) -> Self:
        """With the settings of Write to cloud storage, and Flowfile's names and defaults."""
        named = {"format": file_format, "connection": connection_name, "separator": delimiter, "guard_formulas": False}
        options = granted_options("cloud", CloudWriteOptions, settings, path=path, **named)
        session.warn(remote_writing.to_cloud(self.plan, options)[1])
        return self

    def write_csv_to_cloud_storage(self, path: str, **settings: Any) -> Self:
        return self.write_to_cloud_storage(path, file_format="csv", **settings)

    def write_parquet_to_cloud_storage(self, path: str, **settings: Any) -> Self:
        return self.write_to_cloud_storage(path, file_format="parquet", **settings)

    def write_json_to_cloud_storage(self, path: str, **settings: Any) -> Self:
        return self.write_to_cloud_storage(path, file_format="json", **settings)

    sink_csv, sink_parquet, sink_ipc, sink_ndjson = write_csv, write_parquet, write_ipc, write_ndjson
