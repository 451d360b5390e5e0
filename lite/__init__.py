"""Lite Flows: a Polars-style engine that runs in the browser and on CPython."""

from lite import errors
from lite.api.dataframe import DataFrame
from lite.api.expr import Expr, col, lit
from lite.api.expr import row_count as len
from lite.api.frame import LazyFrame, sql
from lite.api.io import from_arrow, from_dict, from_dicts, read, read_catalog_table, write_catalog_table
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

__all__ = [
    "Binary", "Boolean", "DataFrame", "Date", "Datetime", "Decimal", "Duration", "Expr", "Float32", "Float64", "Flow",
    "Int8", "Int16", "Int32", "Int64", "LazyFrame", "List", "Null", "String", "Struct", "Time", "UInt8", "UInt16",
    "UInt32", "UInt64", "col", "errors", "from_arrow", "from_dict", "from_dicts", "len", "lit", "open_flow", "read",
    "read_catalog_table", "sql", "write_catalog_table",
]  # fmt: skip
