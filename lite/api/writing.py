"""A frame's ways out, as Polars and Flowfile name them. Each gives the frame back."""

import os
from typing import Any, Literal, Self, TypeAlias

from lite.api import session
from lite.api.arguments import options_of
from lite.api.idle_arguments import without_idle
from lite.engine.core import sources_read
from lite.formats.options import Compression, WriteOptions
from lite.plan.relations import Plan

PathLike: TypeAlias = str | os.PathLike[str]


def qualified(table: str, schema: object) -> str:
    return f"{schema}.{table}" if schema else table


class Writable:
    plan: Plan

    def write(self, path: PathLike, *, description: str | None = None, **settings: Any) -> Self:
        """A file of any format, with the defaults and the settings of the Write data node."""
        settings = without_idle("write", settings, WriteOptions.__struct_fields__)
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

    sink_csv, sink_parquet, sink_ipc, sink_ndjson = write_csv, write_parquet, write_ipc, write_ndjson
