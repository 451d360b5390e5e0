"""JSON, as an array of records or as one record for each line."""

from typing import IO

from arro3 import io as arrow_io

from lite import dtypes
from lite.engine.core import Engine
from lite.errors import SchemaError
from lite.formats.common import Written
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_names
from lite.plan.relations import Plan
from lite.runtime.patches.arro3 import as_reader
from lite.sql.relation import Relation
from lite.sql.types import any_leaf


def _not_finite(relation: Relation) -> str:
    def test(sql: str, dtype: dtypes.DataType) -> str | None:
        return f"NOT isfinite({sql})" if dtype in dtypes.FLOATS else None

    found = (f"coalesce(bool_or({any_leaf(each.sql, each.dtype, test)}), FALSE)" for each in relation.columns.values())
    return f"SELECT {', '.join(found)} FROM {relation.name}"


def write_json(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    written = Written()
    write = arrow_io.write_ndjson if options.format == "ndjson" else arrow_io.write_json
    with as_reader(written.counting(engine.batches(plan))) as reader:
        try:
            write(reader, file, explicit_nulls=True)
        except Exception as error:  # arro3 has no classes for its errors
            raise SchemaError(f"JSON cannot hold this table: {error}") from None
    schema = engine.bind(plan).schema
    if any(leaf in dtypes.FLOATS for dtype in schema.values() for leaf in dtypes.leaves(dtype)):
        (flags,) = engine.rows(plan, _not_finite)
        if lossy := [name for name, flag in zip(schema, flags, strict=True) if flag]:
            text = f"JSON has no NaN or infinity, so those in {format_names(lossy)} were written as null."
            written.notices.append(Notice(text, "warning"))
    return written
