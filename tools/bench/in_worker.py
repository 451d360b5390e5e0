"""Runs inside the page's worker, so that both sides of a timing share one DuckDB and its loaded tables."""

import io
import json
import time
import zlib
from typing import Any

import msgspec

import lite
from lite import dtypes
from lite.api import session
from lite.api.frames.lazyframe import LazyFrame
from lite.engine.arrow import rows_of
from lite.engine.core import sources_of
from lite.engine.scan import Source
from lite.engine.temp_table import TempTable
from lite.flow.migration import parse_document
from lite.flow.runner import Runner
from lite.flow.step import StepCache
from lite.formats.codecs.csv.writer import write_csv
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options
from lite.outside.gate import Gate
from lite.plan.relations import Scan
from lite.sql.text import identifier
from lite.views.measures import Measures
from lite.worker.calls import Calls
from lite.worker.messages import CallContext, FlowRequest, PreviewRequest

_session = session.current_session()
_engine = _session.engine
_loaded: dict[str, Source] = {}
_calls = Calls(CallContext(_session, {}, lambda _: True, 0, lambda *_: None, Gate()), StepCache(), Measures(_engine))


def load(queries: dict[str, str]) -> None:
    """Into the engine's cache, as files that have been read. SQL finds the same tables by name, with `n` for their order."""
    _engine.cache.clear()
    for name, query in queries.items():
        (source,) = sources_of(lite.sql(query).cache().plan)
        with _engine.working():
            rows = _engine.cache.rows(source, list(source.schema))
        columns = ", ".join(f"{sql_name} AS {column}" for column, sql_name in source.sql_names.items())
        _engine.database.execute(f"CREATE OR REPLACE VIEW {name} AS SELECT {columns}, n FROM ({rows.sql})")
        _loaded[name] = source


def _by_node(flow: dict[str, Any]) -> TempTable:
    """From the flow's JSON to a table of its last node's rows, and that node's notices. No earlier plan is reused."""
    inputs = {name: LazyFrame(Scan((), source)) for name, source in _loaded.items()}
    with session.Run(_session, datasets=inputs, trusts=lambda _: True).active() as run:
        runner = Runner(parse_document(flow), run)
        table = TempTable.of_plan(_engine, runner.frame(runner.order[-1]).plan)
        runner.step(runner.order[-1]).compute_row_notices()
        return table


def _ask(query: str) -> Any:
    return rows_of(_engine.database.batches(query))[0][0]


def _compare(ours: TempTable, is_random: bool) -> None:
    """Row by row, so the order counts. Sums of floats may differ in their last digits."""
    heights = [_ask(f"SELECT count(*) FROM {table}") for table in (ours.table, "by_hand")]
    assert heights[0] == heights[1] > 0, f"The numbers of rows are {heights}"
    names = [row[0] for row in rows_of(_engine.database.batches("DESCRIBE by_hand"))]
    tests = []
    for (column, dtype), name in zip(ours.schema.items(), names, strict=True):
        a, b = f"a.{ours.sql_names[column]}", f"b.{identifier(name)}"
        is_close = f"abs({a} - {b}) <= 1e-9 * abs({a})" if dtype in dtypes.FLOATS else "FALSE"
        tests.append(f"({a} IS DISTINCT FROM {b} AND ({is_close}) IS NOT TRUE)")
    differing = f"SELECT count(*) FROM {ours.table} a POSITIONAL JOIN by_hand b WHERE {' OR '.join(tests)}"
    assert is_random or not (count := _ask(differing)), f"{count} rows differ"


def race(flow: dict[str, Any], query: str, ours_first: bool, compares: bool, is_random: bool) -> list[float]:
    """The seconds of the node, and of the query."""
    seconds = {}
    try:
        for is_ours in (ours_first, not ours_first):
            started = time.perf_counter()
            if is_ours:
                ours = _by_node(flow)
            else:
                _engine.database.execute(f"CREATE TABLE by_hand AS {query}")
            seconds[is_ours] = time.perf_counter() - started
        if compares:
            _compare(ours, is_random)
    finally:
        _engine.database.execute("DROP TABLE IF EXISTS by_hand")
    return [seconds[True], seconds[False]]


def inspect(request: str) -> tuple[float, str]:
    """The page's call after an edit, from JSON to JSON."""
    started = time.perf_counter()
    reply = msgspec.json.encode(_calls.inspect(msgspec.json.decode(request, type=FlowRequest))).decode()
    return time.perf_counter() - started, reply


def preview(request: str) -> tuple[float, list[list[int]]]:
    """The grid's call, and the number of rows that it reports."""
    started = time.perf_counter()
    reply = _calls.preview(msgspec.json.decode(request, type=PreviewRequest))
    msgspec.json.encode(reply)
    return time.perf_counter() - started, [[reply.height]]


def reshape(path: str) -> tuple[list[float], list[Any]]:
    """The seconds to unpivot a loaded table and to write it as CSV, and a summary of each result."""
    frame, file = lite.scan_parquet(path), io.BytesIO()
    _engine.check(frame.plan)
    started = time.perf_counter()
    long = frame.unpivot(index=frame.columns[0]).collect()
    between = time.perf_counter()
    write_csv(_engine, frame.plan, file, resolve_write_options("wide.csv", WriteOptions()))
    return [between - started, time.perf_counter() - between], [long.height, long.row(-1), zlib.crc32(file.getvalue())]


def run(flow: dict[str, Any]) -> tuple[float, int]:
    started = time.perf_counter()
    (result,) = lite.open_flow(flow, trusted=True).run().outputs.values()
    return time.perf_counter() - started, result.height


def answer(request: str) -> str:
    name, *args = json.loads(request)
    return json.dumps(globals()[name](*args))
