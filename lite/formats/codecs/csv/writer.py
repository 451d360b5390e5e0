"""Writes a plan as delimited text, with values formatted as Polars formats them. SQL builds the lines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import IO

from lite import dtypes
from lite.dtypes import DataType, Datetime
from lite.engine.core import Engine
from lite.errors import SchemaError
from lite.formats.codecs.csv.dialect import separator_from
from lite.formats.common import Written
from lite.formats.files.encoding import text_writer
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_count
from lite.plan.relations import Plan
from lite.sql.functions import FUNCTIONS
from lite.sql.printing import polars_text, time_text, timestamp_text
from lite.sql.relation import Relation
from lite.sql.terms import Term
from lite.sql.text import string
from lite.sql.types import each_item

_FORMULA_START = "=+-@\t\r"
# A sign before a plain number, or standing alone, starts nothing that a spreadsheet could run.
_HARMLESS = r"[-+][0-9., ]*(?:[eE][-+]?[0-9]+)?"
# DuckDB slows down with the square of a statement's length. So where many columns share a type whose formatting is long,
# it is written once, for a list of them.
_MAX_SPELLED_OUT, _SHORT_SQL = 32, 40


def write_csv(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    separator = separator_from(options.separator or ",")
    special = f'["\\r\\n\\x{{{ord(separator):x}}}]'

    def is_formula(text: str) -> str:
        starts = f"contains({string(_FORMULA_START)}, {text}[1]) AND {text} <> ''"
        return f"CASE WHEN {starts} THEN NOT regexp_full_match({text}, '{_HARMLESS}') ELSE FALSE END"

    def field(sql: str, dtype: DataType) -> str:
        text = _text(sql, dtype, options)
        has_own_format = options.decimal_comma or options.date_format or options.datetime_format
        if dtype != dtypes.String and separator in ",;\t|" and not has_own_format:
            return text
        if dtype == dtypes.String and options.guard_formulas:
            text = f"CASE WHEN {is_formula(sql)} THEN '''' || {sql} ELSE {sql} END"
        quoted = f"""'"' || replace({text}, '"', '""') || '"'"""
        return f"CASE WHEN {text} = '' OR regexp_matches({text}, {string(special)}) THEN {quoted} ELSE {text} END"

    def lines(relation: Relation) -> str:
        columns = relation.columns
        for name, column in columns.items():
            if dtypes.is_nested(column.dtype) or column.dtype == dtypes.Binary:
                raise SchemaError(
                    f'CSV cannot hold column "{name}", which is {column.dtype}. Drop it or write Parquet.'
                )
        by_type = defaultdict(list)
        for column in columns.values():
            by_type[column.dtype].append(column.sql)
        fields: dict[str, str] = {}
        lists = ["*"]
        for number, (dtype, names) in enumerate(by_type.items()):
            if len(names) > _MAX_SPELLED_OUT and len(field(names[0], dtype)) > _SHORT_SQL:
                lists.append(f"{each_item(_list(names), partial(field, dtype=dtype))} AS fields{number}")
                fields |= {name: f"fields{number}[{place}]" for place, name in enumerate(names, 1)}
            else:
                fields |= {name: field(name, dtype) for name in names}
        line = f", {string(separator)}, ".join(fields[column.sql] for column in columns.values())
        texts = by_type[dtypes.String] if options.guard_formulas else []
        if len(texts) > _MAX_SPELLED_OUT:
            guards = f"len(list_filter({_list(texts)}, lambda text: {is_formula('text')}))"
        else:
            guards = " + ".join(f"CAST({is_formula(text)} AS INTEGER)" for text in texts) or "0"
        return f"SELECT concat({line}, chr(10)), {guards} FROM (SELECT {', '.join(lists)} FROM {relation.ordered})"

    write = text_writer(file, options.encoding)
    written, guarded = Written(), 0
    if options.include_header:
        names = list(engine.bind(plan).columns)
        risky = [options.guard_formulas and _is_formula(name) for name in names]
        guarded = sum(risky)
        write(separator.join(_quoted("'" * risk + name, separator) for name, risk in zip(names, risky, strict=True)))
        write("\n")
    for batch in written.counting(engine.read(plan, lines)):
        write("".join(batch.column(0).to_pylist()))
        guarded += sum(batch.column(1).to_pylist())
    if guarded:
        text = f"Put an apostrophe before {format_count(guarded, 'cell')} that a spreadsheet would run as a formula."
        written.notices.append(Notice(text, "warning"))
    return written


def _list(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"


def _text(sql: str, dtype: DataType, options: WriteOptions) -> str:
    if date_format := options.date_format_for(dtype):
        return FUNCTIONS["dt.to_string"](Term(sql, dtype), date_format)[0]
    if options.decimal_comma and (dtype in dtypes.FLOATS or isinstance(dtype, dtypes.Decimal)):
        return f"replace({polars_text(sql, dtype)}, '.', ',')"
    if isinstance(dtype, Datetime):
        return timestamp_text(sql, dtype, "T", "")
    return time_text(sql) if dtype == dtypes.Time else polars_text(sql, dtype)


def _is_formula(name: str) -> bool:
    return name.startswith(tuple(_FORMULA_START)) and not re.fullmatch(_HARMLESS, name)


def _quoted(name: str, separator: str) -> str:
    return '"' + name.replace('"', '""') + '"' if not name or set(name) & {separator, '"', "\r", "\n"} else name
