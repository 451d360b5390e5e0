"""A plan to a file of any format."""

import msgspec

from lite.engine.core import Engine
from lite.errors import SettingsError
from lite.formats.common import Written
from lite.formats.csv.writer import write_csv
from lite.formats.detect import extension_of, named_format
from lite.formats.options import WriteFormat, WriteOptions
from lite.formats.parquet.writer import write_parquet
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob

_WRITERS = {"csv": write_csv, "parquet": write_parquet}


def format_to_write(name: str, options: WriteOptions) -> WriteFormat:
    file_format = options.format or named_format(name)
    if file_format != "csv" and file_format != "parquet":
        raise SettingsError(f'The name "{name}" does not tell its format. End it in .csv or .parquet, or choose one.')
    return file_format


def write_file(engine: Engine, plan: Plan, name: str, options: WriteOptions) -> tuple[Blob, Written]:
    if options.separator is None and extension_of(name) in (".tsv", ".tab"):
        options = msgspec.structs.replace(options, separator="tab")
    spool = engine.runtime.spool()
    written = _WRITERS[format_to_write(name, options)](engine, plan, spool.file, options)
    return spool.finish(), written
