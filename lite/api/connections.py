"""Rows from a database, Kafka, Google Analytics or a REST API. Each needs its capability."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from lite import dtypes
from lite.api import session
from lite.api.arguments import granted_options
from lite.api.frame import LazyFrame, frame_of
from lite.api.reading import read_file
from lite.api.recipes import recorded
from lite.api.session import Run
from lite.errors import DataError
from lite.formats.common import File
from lite.formats.options import ColumnFormat, ReadOptions
from lite.formats.outline import WHOLE
from lite.formats.values import source_of_rows
from lite.notices import Notice, counted
from lite.outside import kafka
from lite.outside.analytics import AnalyticsOptions
from lite.outside.database import DatabaseReadOptions
from lite.outside.gate import SAMPLE_ROWS, SAMPLED
from lite.outside.http import require_origin
from lite.outside.options import RowsOptions, unspelled
from lite.outside.rest import Pager
from lite.outside.rest_options import RestOptions
from lite.runtime.outside import HostRequest, Parcel


def _asked(run: Run, request: HostRequest) -> File | None:
    run.gate.require(request.capability, "read")
    least = min(request.settings.get("limit") or SAMPLE_ROWS, SAMPLE_ROWS)
    sampling = request._replace(settings={**request.settings, "limit": least})
    reply, is_sample = run.gate.fetched(request, lambda sample: run.gate.outside.ask(sampling if sample else request))
    run.remarks += [SAMPLED] * is_sample
    return File(reply.value or "The answer", reply.data) if reply.data else None


def _table(file: File | None, options: RowsOptions, always: Mapping[str, str] = {}, **reading: Any) -> LazyFrame:
    if file:
        return read_file(file, ReadOptions(columns=options.columns, **reading))
    types = options.last_columns | {
        n: c.type or options.last_columns.get(n, "String") for n, c in options.columns.items()
    }
    if not types and not always:
        raise DataError("No rows came back, so the columns are not known. Fetch once while there are some.")
    schema = {name: unspelled(dtype) for name, dtype in {**types, **always}.items()}
    engine = session.engine()
    return frame_of(engine.remember(("no rows", str(schema)), lambda: source_of_rows("The answer", schema, [])))


@recorded
def read_database(
    connection_name: str = "",
    *,
    table_name: str | None = None,
    schema_name: str | None = None,
    values: Sequence[Any] = (),
    **settings: Any,
) -> LazyFrame:
    """A table, or a `query` with a ? for each of the `values`."""
    options = granted_options(
        "database", DatabaseReadOptions, settings, connection=connection_name, table=table_name, schema=schema_name
    )
    with session.current_run() as run:
        return _table(_asked(run, options.request(values)), options)


@recorded
def read_google_analytics(connection_name: str = "", **settings: Any) -> LazyFrame:
    options = granted_options("google_analytics", AnalyticsOptions, settings, connection=connection_name)
    with session.current_run() as run:
        frame = _table(_asked(run, options.request()), options)
        if options.limit and frame.height >= options.limit:
            run.remarks.append(Notice(f"The report stops at {counted(options.limit, 'row')}, the most that you set."))
    return frame


@recorded
def read_kafka(connection_name: str = "", *, topic_name: str | None = None, **settings: Any) -> LazyFrame:
    """With a `sync_name`, the offsets move once the run has been saved."""
    options = granted_options("kafka", kafka.KafkaOptions, settings, connection=connection_name, topic=topic_name)
    with session.current_run() as run:
        run.gate.require("kafka", *["commit"] * bool(options.sync_name))
        answer = _asked(run, options.request())
        if answer is None:
            return _table(None, options, kafka.KAFKA_COLUMNS)
        file, offsets, count = run.engine.remember(("messages", answer.blob.identity), partial(_messages, run, answer))
        if count >= options.max_messages:
            text = f"Stopped at {counted(count, 'message')}, the most that you set. There may be more."
            run.remarks.append(Notice(text, "warning"))
        if options.sync_name and file:
            parcel = Parcel(options.request("commit", offsets=offsets), run.node, after_commit=True)
            run.on_success.append(partial(run.gate.outside.send, parcel))
    ours = {"_kafka_key": ColumnFormat(type="String"), "_kafka_timestamp": ColumnFormat(type="Int64")}
    typed = replace(options, columns=options.columns | ours) if file else options
    return _table(file, typed, kafka.KAFKA_COLUMNS, record_path=WHOLE).cast(
        {"_kafka_timestamp": dtypes.Datetime("ms", "UTC")}
    )


def _messages(run: Run, answer: File) -> tuple[File | None, list[Mapping[str, Any]], int]:
    messages = kafka.messages_in(read_file(answer, ReadOptions(infer_types=False)).collect().rows(named=True))
    file = File("messages.json", run.engine.runtime.blob_of(kafka.as_json(messages))) if messages else None
    return file, kafka.next_offsets(messages), len(messages)


@recorded
def read_api(url: str = "", **settings: Any) -> LazyFrame:
    """With the settings of REST API. `headers` and `params` may be dicts."""
    for key in ("headers", "params"):
        if isinstance(settings.get(key), Mapping):
            settings[key] = [{"name": name, "value": str(value)} for name, value in settings[key].items()]
    options = granted_options("network", RestOptions, settings, url=url)
    options.check()
    with session.current_run() as run:
        require_origin(run.gate, options.url)
        what = replace(options, columns={}, last_columns={})
        pages, is_sample = run.gate.fetched(
            what, lambda sample: Pager(run.engine.runtime, run.gate, options).read(sample)
        )
        run.remarks += [SAMPLED] * is_sample
        run.remarks += pages.notices
    file = File("The answer", pages.file) if pages.records else None
    frame = _table(file, options, format="ndjson", record_path=options.record_path or WHOLE, flatten=True)
    return frame.head(pages.records) if is_sample or options.max_records else frame
