"""Lite Flows: a Polars-style engine that runs in the browser and on CPython."""

import sys as _sys
from typing import Any as _Any

from lite import errors, exceptions, testing
from lite.api.calls.recipes import unknown_name_error as _unknown_name_error
from lite.api.code import run_code
from lite.api.config import Config
from lite.api.expressions import selectors
from lite.api.expressions.expr import Expr
from lite.api.expressions.folds import cum_fold, cum_reduce, cum_sum_horizontal, fold, reduce
from lite.api.expressions.functions import (
    all_ as all,
    all_horizontal,
    any_ as any,
    any_horizontal,
    coalesce,
    col,
    concat_list,
    concat_str,
    corr,
    count,
    cov,
    cum_sum,
    date,
    date_ranges,
    datetime,
    datetime_ranges,
    duration,
    element,
    exclude,
    field,
    first,
    format_ as format,
    from_epoch,
    int_ranges,
    last,
    len_ as len,
    lit,
    max_ as max,
    max_horizontal,
    mean,
    mean_horizontal,
    median,
    min_ as min,
    min_horizontal,
    n_unique,
    named,
    nth,
    quantile,
    row_index,
    std,
    struct,
    sum_ as sum,
    sum_horizontal,
    time,
    typed,
    var,
    when,
)
from lite.api.frames.base import FrameSchema as Schema
from lite.api.frames.lazyframe import DataFrame, LazyFrame, Series, collect_all, select, sql
from lite.api.frames.ranges import date_range, datetime_range, int_range, repeat
from lite.api.frames.reshaping import concat
from lite.api.io.catalog import (
    CatalogReference,
    SchemaReference,
    create_catalog_table,
    create_virtual_table,
    default_schema,
    get_catalog,
    import_catalog_table,
    list_catalogs,
    read_catalog_sql,
    read_catalog_table,
    reset_file_cursor,
    scan_delta,
    write_catalog_table,
)
from lite.api.io.catalog_table import CatalogTable
from lite.api.io.connections import read_api, read_database, read_google_analytics, read_kafka, read_kafka_outputs
from lite.api.io.connections_file import use_connections
from lite.api.io.constructors import (
    from_anything,
    from_arrow,
    from_cells,
    from_dict,
    from_dicts,
    from_records,
    outputs_from_anything,
    write_excel,
    write_excel_cell,
)
from lite.api.io.files import list_files, list_sheets, read, read_excel_cell, read_outputs
from lite.api.io.polars_csv import read_csv
from lite.api.io.polars_files import (
    read_avro,
    read_excel,
    read_ipc,
    read_ipc_stream,
    read_json,
    read_ndjson,
    read_parquet,
)
from lite.api.io.remote_files import (
    read_cloud_outputs,
    read_from_cloud_storage,
    read_sftp,
    read_sftp_outputs,
    scan_csv_from_cloud_storage,
    scan_json_from_cloud_storage,
    scan_parquet_from_cloud_storage,
    write_to_cloud_storage,
)
from lite.api.scripts import refuse_new_columns
from lite.api.session import transaction
from lite.api.subflows import run_flow
from lite.dtypes import (
    Array,
    Binary,
    Boolean,
    DataType,
    Date,
    Datetime,
    Decimal,
    Duration,
    Enum,
    Field,
    Float32,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    List,
    Null,
    String,
    Struct,
    Time,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
)
from lite.flow.flow import Flow, open_flow
from lite.formula.parser import formula

# Every frame is lazy, so Polars' scan_* functions are the same as the read_* ones.
scan_csv, scan_ipc, scan_ndjson, scan_parquet = read_csv, read_ipc, read_ndjson, read_parquet
arange, read_delta = int_range, scan_delta
# This lets `import lite.selectors` find the module.
_sys.modules["lite.selectors"] = selectors
# Polars has Utf8 as another name for String. There is no categorical type here, so categories are text too.
Utf8 = Categorical = String


def __getattr__(name: str) -> _Any:
    raise _unknown_name_error("lite", name, [*globals()])
