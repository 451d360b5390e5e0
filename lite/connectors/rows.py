"""Turns Arrow batches into the answer to a read."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.parquet as pq

from lite.connectors.connector import Call
from lite.runtime.outside import HostReply


def reply_of(call: Call, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> HostReply:
    """Each batch goes to a temporary file as it comes. That is Parquet, which the engine reads without holding it."""
    spool = call.spool()
    # The file is read once or twice, on this machine, so making it smaller would only cost time.
    with pq.ParquetWriter(spool.file, schema, compression="none", use_dictionary=False, write_statistics=False) as file:
        for batch in batches:
            call.check()
            if batch.num_rows:
                file.write_batch(batch)
    return HostReply("The answer", spool.finish())
