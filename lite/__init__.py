"""Lite Flows: a Polars-style engine that runs in the browser and on CPython."""

from lite import errors
from lite.api.catalog import (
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
from lite.api.dataframe import DataFrame
from lite.api.expr import Expr, col, lit
from lite.api.expr import row_count as len
from lite.api.frame import LazyFrame, sql
from lite.api.io import from_arrow, from_dict, from_dicts, write_excel, write_excel_cell
from lite.api.reading import (
    list_files,
    list_sheets,
    read,
    read_avro,
    read_csv,
    read_excel,
    read_excel_cell,
    read_ipc,
    read_ipc_stream,
    read_json,
    read_ndjson,
    read_outputs,
    read_parquet,
)
from lite.api.session import transaction
from lite.api.table import CatalogTable
from lite.dtypes import (
    Binary,
    Boolean,
    Date,
    Datetime,
    Decimal,
    Duration,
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

# Every frame is lazy, so to scan is to read.
scan_csv, scan_ipc, scan_ndjson, scan_parquet = read_csv, read_ipc, read_ndjson, read_parquet
