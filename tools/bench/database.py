"""Rows from and to PostgreSQL, on CPython: the time beside that of the driver alone, and the peak memory."""

import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import psycopg
import pyarrow.parquet as pq
from adbc_driver_postgresql import dbapi as adbc

import lite
from tools import servers

_ORDERS = """
    CREATE TABLE orders AS SELECT n::int8 AS id, 'C' || lpad((n % 90000)::text, 6, '0') AS customer,
        (ARRAY['North', 'South', 'East', 'West'])[1 + n % 4] AS region, 1 + n % 20 AS quantity,
        (n % 100000 / 100.0)::numeric(10, 2) AS price, random() AS weight, DATE '2020-01-01' + n % 2000 AS day,
        TIMESTAMP '2020-01-01' + n * INTERVAL '1 second' AS placed
    FROM generate_series(1, {}) AS n
"""


def _read_with_adbc(url: str, folder: Path) -> None:
    with adbc.connect(url) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT * FROM orders")
        sum(batch.num_rows for batch in cursor.fetch_record_batch())


def _sum_with_lite(url: str, folder: Path) -> None:
    lite.read_database(table_name="orders").group_by("region").agg(lite.col("price").sum()).rows()


def _copy_with_lite(url: str, folder: Path) -> None:
    lite.read_database(table_name="orders").write_parquet(folder / "orders.parquet")


def _write_with_adbc(url: str, folder: Path) -> None:
    file = pq.ParquetFile(folder / "orders.parquet")
    with adbc.connect(url) as connection, connection.cursor() as cursor:
        for number, batch in enumerate(file.iter_batches()):
            cursor.adbc_ingest("copy", batch, mode="append" if number else "replace")
        connection.commit()


def _write_with_lite(url: str, folder: Path) -> None:
    lite.read(folder / "orders.parquet").write_database(table_name="copy", if_exists="replace")


_Job = Callable[[str, Path], None]
_JOBS: dict[str, _Job] = {
    "Read: ADBC alone, counting the rows": _read_with_adbc,
    "Read, and sum by region": _sum_with_lite,
    "Read, and write a Parquet file": _copy_with_lite,
    "Write that file to a table: ADBC alone": _write_with_adbc,
    "Write that file to a table": _write_with_lite,
}


def _timed(job: _Job, url: str, folder: Path) -> tuple[float, float]:
    """The seconds, and the peak of this process's memory in MB."""
    lite.use_connections(folder / "connections.toml")
    started = time.perf_counter()
    job(url, folder)
    seconds = time.perf_counter() - started
    # getrusage would count the parent's memory too.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))
    return seconds, int(kilobytes) / 1024


def measure(sizes: Sequence[int], rounds: int) -> None:
    if not servers.postgresql_program():
        return print("PostgreSQL's server is not installed.")
    print("| 8 columns, on loopback | Rows | Seconds | Peak MB |\n|---|---|---|---|")
    with (
        servers.postgresql() as url,
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        Path(folder, "connections.toml").write_text(f'[shop]\nurl = "{url}"\nread_only = false')
        for rows in sizes:
            with psycopg.connect(url, autocommit=True) as connection:
                for statement in ("DROP TABLE IF EXISTS orders", _ORDERS.format(rows), "VACUUM orders"):
                    connection.execute(statement)
            for name, job in _JOBS.items():
                runs = [fresh.submit(_timed, job, url, Path(folder)).result() for _ in range(rounds)]
                seconds, peak = map(median, zip(*runs, strict=True))
                print(f"| {name} | {rows:,} | {seconds:.2f} | {peak:.0f} |", flush=True)
