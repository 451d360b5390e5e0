"""Rows from a database, Kafka, Google Analytics or a REST API. Each needs its capability."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from lite import dtypes
from lite.api import session
from lite.api.calls.arguments import options_with_capability
from lite.api.calls.recipes import recorded
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.reshaping import concat
from lite.api.io.files import read_file, read_single_file
from lite.api.session import Run
from lite.errors import BackendError, CapabilityError, DataError
from lite.formats.column_format import ColumnFormat
from lite.formats.common import File
from lite.formats.options import ReadOptions
from lite.formats.record_path import WHOLE
from lite.formats.values import source_of_rows
from lite.notices import Choice, Notice, format_count
from lite.outside import kafka
from lite.outside.analytics import AnalyticsOptions, may_be_truncated
from lite.outside.credentials import refuse_credentials
from lite.outside.database import DatabaseReadOptions
from lite.outside.gate import SAMPLE_ROWS, SAMPLED
from lite.outside.http import require_origin
from lite.outside.options import RowsOptions, dtype_from_json
from lite.outside.rest import Pager
from lite.outside.rest_options import RestOptions
from lite.runtime.outside import HostRequest, OutboundMessage


def _fetch_rows(run: Run, request: HostRequest) -> File | None:
    """The host's reply as a file, or None if it has no rows."""
    run.gate.require(request.capability, "read")
    limit = min(request.settings.get("limit") or SAMPLE_ROWS, SAMPLE_ROWS)
    sampling = request._replace(settings={**request.settings, "limit": limit})
    reply, is_sample = run.gate.fetched(request, lambda sample: run.gate.outside.ask(sampling if sample else request))
    run.bind_notices += [SAMPLED] * is_sample
    return File(reply.value or "The answer", reply.data) if reply.data else None


def _frame_of_reply(
    run: Run, file: File | None, options: RowsOptions, always: Mapping[str, str] = {}, **reading: Any
) -> LazyFrame:
    """Reads a reply. An empty one gets the columns of the last reply that had rows, and those of `always`."""
    if file:
        return read_file(run, file, ReadOptions(columns=options.columns, **reading))
    types = options.last_columns | {
        n: c.type or options.last_columns.get(n, "String") for n, c in options.columns.items()
    }
    if not types and not always:
        raise DataError("No rows came back, so the columns are not known. Fetch once while there are some.")
    schema = {name: dtype_from_json(dtype) for name, dtype in {**types, **always}.items()}
    return frame_of(
        run.engine.remember(("no rows", str(schema)), lambda: source_of_rows("The answer", schema, [])), run.session
    )


@recorded
def read_database(
    connection_name: str = "",
    *,
    table_name: str | None = None,
    schema_name: str | None = None,
    values: Sequence[Any] = (),
    **settings: Any,
) -> LazyFrame:
    """Reads a table, or a `query` with a ? for each of the `values`, from a database.

    It needs the `database` capability, which `use_connections` or a host turns on. Otherwise it is refused:

    >>> lite.read_database("shop", query="SELECT * FROM orders WHERE year = ?", values=[2026])
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    options = options_with_capability(
        "database", DatabaseReadOptions, settings, connection=connection_name, table=table_name, schema=schema_name
    )
    with session.current_run() as run:
        return _frame_of_reply(run, _fetch_rows(run, options.request(values)), options)


@recorded
def read_google_analytics(connection_name: str = "", **settings: Any) -> LazyFrame:
    """Runs a Google Analytics 4 report, with the settings of the Google Analytics node.

    It needs the `google_analytics` capability, which `use_connections` or a host turns on. Otherwise it is refused:

    >>> lite.read_google_analytics("website", metrics=["sessions"], dimensions=["country"])
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    options = options_with_capability("google_analytics", AnalyticsOptions, settings, connection=connection_name)
    pages: list[LazyFrame] = []
    count = 0
    with session.current_run() as run:
        while file := _fetch_rows(run, request := options.request(offset=count)):
            pages.append(_frame_of_reply(run, file, options))
            count += (rows := pages[-1].height)
            if len(pages) > 1:
                _check_distinct(concat(pages, how="diagonal_relaxed"), options.dimensions, count)
            if options.limit and count >= options.limit:
                text = f"The report stops at {format_count(options.limit, 'row')}, which is the limit that you set."
                run.bind_notices.append(Notice(text))
                break
            if SAMPLED in run.bind_notices or not may_be_truncated(rows, request):
                break
    return (
        concat(pages, how="diagonal_relaxed")
        if len(pages) > 1
        else pages[0]
        if pages
        else _frame_of_reply(run, None, options)
    )


def _check_distinct(report: LazyFrame, dimensions: Sequence[str], count: int) -> None:
    """A report has one row for each combination of its dimensions, so a repeated one means that paging went wrong."""
    keys = list(dimensions) if dimensions and set(dimensions) <= set(report.columns) else None
    if report.unique(keys).height < count:
        raise BackendError(
            "The report has several pages, and the site's backend gave some rows twice, so others may be missing."
            " It must pass the request's offset and limit on to Google Analytics. If it does, run again."
        )


class KafkaOutputs(NamedTuple):
    rows: LazyFrame
    rejects: LazyFrame


@recorded
def read_kafka(connection_name: str = "", *, topic_name: str | None = None, **settings: Any) -> LazyFrame:
    """Reads a topic's JSON messages: all of them or, with a `sync_name`, those since the last run that was saved.

    It needs the `kafka` capability, which `use_connections` or a host turns on. Otherwise it is refused:

    >>> lite.read_kafka("events", topic_name="clicks", sync_name="nightly")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    return read_kafka_outputs(connection_name, topic_name=topic_name, **settings).rows


@recorded
def read_kafka_outputs(connection_name: str = "", *, topic_name: str | None = None, **settings: Any) -> KafkaOutputs:
    """Like `read_kafka`, but returns both outputs of the Kafka Source node: `rows` and `rejects`.

    It needs the `kafka` capability, which `use_connections` or a host turns on. Otherwise it is refused:

    >>> lite.read_kafka_outputs("events", topic_name="clicks", bad_rows="reject")
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    options = options_with_capability(
        "kafka", kafka.KafkaOptions, settings, connection=connection_name, topic=topic_name
    )
    with session.current_run() as run:
        if options.tracked_as and "commit" not in run.gate.grants.backends["kafka"]:
            raise CapabilityError(
                "Tracking offsets needs backends.kafka.commit, which the site does not supply.",
                choices=[Choice("Do not track offsets", ("track_offsets",), False)],
            )
        reply = _fetch_rows(run, options.request())
        key = "messages", reply and reply.blob.identity, options.bad_rows
        file, batch, offsets = run.engine.remember(
            key, partial(_parse_messages, run, reply, options.bad_rows == "reject")
        )
        if options.max_messages and (count := len(batch.accepted) + len(batch.rejects)) >= options.max_messages:
            text = f"Stopped at {format_count(count, 'message')}, which is the limit that you set. There may be more."
            run.bind_notices.append(Notice(text, "warning"))
        if batch.rejects:
            _, partition, offset, _, reason, _ = batch.rejects[0]
            text = f"The first is at offset {offset} of partition {partition}: {reason}."
            run.bind_notices.append(
                Notice(f"Rejected {format_count(len(batch.rejects), 'message')}. {text}", "warning")
            )
        if options.tracked_as and offsets:
            outbound_message = OutboundMessage(options.request("commit", offsets=offsets), run.node, after_commit=True)
            run.on_success.append(partial(run.gate.outside.send, outbound_message))
    rejects = batch.rejects
    if file is None:
        rows = _frame_of_reply(run, None, options, kafka.KAFKA_COLUMNS)
    else:
        kafka_columns = {"_kafka_key": ColumnFormat(type="String"), "_kafka_timestamp": ColumnFormat(type="Int64")}
        reading = ReadOptions(columns=options.columns | kafka_columns, bad_rows=options.bad_rows, record_path=WHOLE)
        rows, invalid_rows, _ = read_single_file(run, file, reading)
        if options.bad_rows == "reject":
            found = invalid_rows.select("line", "reason").collect().rows()
            rejects = rejects + [kafka.reject_of(batch.accepted[line - 1], reason) for line, reason in found]
            rejects.sort(key=itemgetter(1, 2))  # by partition and offset
    schema = {name: dtype_from_json(dtype) for name, dtype in kafka.REJECTS_COLUMNS.items()}
    rejected = frame_of(
        source_of_rows("The rejects", schema | {"_kafka_timestamp": dtypes.Int64}, rejects), run.session
    )
    timestamp_type = {"_kafka_timestamp": schema["_kafka_timestamp"]}
    return KafkaOutputs(rows.cast(timestamp_type), rejected.cast(timestamp_type))


def _parse_messages(run: Run, reply: File | None, rejects_bad_rows: bool) -> tuple[File | None, kafka.Batch, list[Any]]:
    rows = read_file(run, reply, ReadOptions(infer_types=False)).collect().rows(named=True) if reply else []
    batch = kafka.batch_of(messages := kafka.messages_in(rows), rejects_bad_rows)
    file = File("messages.json", run.engine.runtime.blob_of(batch.json)) if batch.accepted else None
    return file, batch._replace(json=b""), kafka.next_offsets(messages)


@recorded
def read_api(url: str = "", **settings: Any) -> LazyFrame:
    """Reads JSON records from a web address, with the settings of REST API. `headers` and `params` may be dicts.

    It needs the `network` capability, which `use_connections` or a host turns on. Otherwise it is refused:

    >>> lite.read_api("https://api.example.com/orders", params={"year": 2026})
    Traceback (most recent call last):
    lite.errors.CapabilityError: ...
    """
    for key in ("headers", "params"):
        if isinstance(settings.get(key), Mapping):
            settings[key] = [{"name": name, "value": str(value)} for name, value in settings[key].items()]
    with session.current_run() as run:
        run.gate.require("network")
    refuse_credentials([url, *map(settings.get, ("headers", "params", "body"))], "Use auth= and secret=, or REST API.")
    return fetch_api(url, **settings)


@partial(recorded, name="read_api")
def fetch_api(url: str = "", **settings: Any) -> LazyFrame:
    """`read_api` for the REST API node, without the check for credentials.

    A node's credentials are never saved: they are secrets, or come with the run as parameters.
    """
    options = options_with_capability("network", RestOptions, settings, url=url)
    options.check()
    with session.current_run() as run:
        require_origin(run.gate, options.url)
        request = replace(options, columns={}, last_columns={})
        pages, is_sample = run.gate.fetched(
            request, lambda sample: Pager(run.engine.runtime, run.gate, options).read(sample)
        )
        run.bind_notices += [SAMPLED] * is_sample
        run.bind_notices += pages.notices
    file = File("The answer", pages.file) if pages.records else None
    frame = _frame_of_reply(run, file, options, format="ndjson", record_path=options.record_path or WHOLE, flatten=True)
    return frame.head(pages.records) if is_sample or options.max_records else frame
