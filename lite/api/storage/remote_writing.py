"""Writes to a host's database or cloud storage. The data is staged, and sent just before the run commits."""

from functools import partial
from posixpath import basename
from typing import Any

from lite.api.calls.arguments import options_of, settings_of
from lite.api.session import Run
from lite.delta.log import DeltaLog
from lite.delta.options import TableOptions
from lite.delta.write import write
from lite.errors import SettingsError
from lite.formats.codecs.arrow.ipc import as_stream
from lite.formats.files.detect import named_format
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options
from lite.notices import Notice, format_count
from lite.outside.database import DatabaseWriteOptions
from lite.outside.file_options import CloudWriteOptions, check_uri
from lite.outside.files import Destination, Place, plain
from lite.outside.tables import CloudFolder
from lite.plan.relations import Plan
from lite.runtime.outside import OutboundMessage


def to_database(run: Run, plan: Plan, options: DatabaseWriteOptions) -> str:
    with run.writing():
        run.gate.require("database", options.action)
        options.request()
        options.check_keys(run.engine.bind(plan).schema)
        run.outbox.appended += [options.table] * (options.if_exists == "append")
        data, rows = as_stream(run.engine, plan)
        columns = [{"name": name, "type": str(dtype)} for name, dtype in run.engine.schema(plan).items()]
        run.outbox.outbound.append(
            partial(run.gate.outside.send, OutboundMessage(options.request(columns=columns), run.node, data))
        )
    return f"Sent {format_count(rows, 'row')} to {options.table}"


def cloud_options(options: CloudWriteOptions) -> WriteOptions | TableOptions:
    """The validated options for writing a file, or for writing a Delta table."""
    path, given = check_uri(options.path), settings_of(options, CloudWriteOptions)
    if path.endswith("/") and options.format != "delta":
        raise SettingsError(f"{path} is a folder. End the path in the file's name.")
    table_settings: dict[str, Any] = {
        key: value for key, value in given.items() if key in TableOptions.__struct_fields__
    }
    if options.format == "delta":
        (table := options_of(TableOptions, **table_settings)).check()
        return table
    if table_settings:
        raise SettingsError(f"{next(iter(table_settings))} is for Delta tables. A file is always replaced.")
    file_settings = settings_of(options, WriteOptions) | {"format": options.format or named_format(path) or "parquet"}
    if file_settings["format"] == "parquet":
        file_settings.setdefault("compression", "snappy")  # This is Flowfile's default.
    return resolve_write_options(path, options_of(WriteOptions, **file_settings))


def cloud_log(run: Run, place: Place, uri: str, purpose: str = "rows") -> DeltaLog:
    return DeltaLog(run.engine, CloudFolder(place, uri, run.outbox.created, purpose), basename(plain(uri)))


def cloud_place(run: Run, options: Any) -> Place:
    return Place(run.gate, "cloud", options.connection, options.timeout)


def to_cloud(outer: Run, plan: Plan, options: CloudWriteOptions) -> tuple[str, list[Notice]]:
    with outer.writing():
        outer.gate.require("cloud", "write")
        place, path, chosen = cloud_place(outer, options), options.path, cloud_options(options)
        with outer.nested(files=Destination(place, path, outer.node)) as run:
            if isinstance(chosen, WriteOptions):
                written = run.outbox.write(plan, plain(path), chosen)
                return f"Wrote {format_count(written.rows, 'row')} to {path}", written.notices
            run.outbox.appended += [plain(path)] * (chosen.write_mode == "append")
            outcome = write(cloud_log(run, place, path), plan, chosen)
            return outcome.summary, outcome.notices
