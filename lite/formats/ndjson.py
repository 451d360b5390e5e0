"""One JSON object per line."""

import json

from lite.engine.source import Source
from lite.errors import FileError
from lite.formats.common import File, decoding, unique_names
from lite.formats.values import keys_of, source_of_columns


def read_ndjson(file: File) -> Source:
    records = []
    with decoding(file.name, "NDJSON"), file.blob.open() as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                records.append(json.loads(line))
            except ValueError as error:
                raise FileError(f"{file.name}, line {number}: it is not JSON ({error}).") from None
            if not isinstance(records[-1], dict):
                raise FileError(f"{file.name}, line {number}: it is not a JSON object.")
    keys = keys_of(records)
    names, notices = unique_names(keys)
    columns = {name: [record.get(key) for record in records] for name, key in zip(names, keys, strict=True)}
    return source_of_columns(file.name, columns, notices)
