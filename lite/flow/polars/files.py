"""The code that reads files, with the types and formats that the engine has proven for each."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from lite import dtypes
from lite.api.session import Run
from lite.dtypes import DataType, String
from lite.flow.polars.code import Code, NotInPolarsError, arguments, column_name, dtype_code, literal
from lite.flow.polars.grids import sheet_cells, text_cells
from lite.flow.polars.joining import named_cast
from lite.flow.polars.text_values import bare_text, parsed, read_text
from lite.flow.polars.texts import readable
from lite.flow.polars.values import Site, Value
from lite.flow.source_code import Source
from lite.formats.cells import Cells
from lite.formats.codecs.csv.reader import CsvCells
from lite.formats.common import File
from lite.formats.files.file_tree import FileTree, has_wildcard, matches
from lite.formats.options import FORMAT_LABELS, ReadOptions
from lite.formats.reading.file_report import Outcome
from lite.formats.reading.single_file import for_sheet
from lite.formats.reading.source import FileSource
from lite.formats.record_path import WHOLE
from lite.sql.chosen_format import chosen_format

_SCANS = {
    "parquet": "pl.scan_parquet({}, glob=False, hive_partitioning=False)",
    "ipc": "pl.scan_ipc({}, glob=False, hive_partitioning=False)",
    "ipc_stream": "pl.read_ipc_stream({})",
    "avro": "pl.read_avro({})",
}
_HEADER_BYTES = 1 << 16
_AVRO_BEYOND_POLARS = re.compile(rb'avro\.codec.(bzip2|zstandard|xz|lz4)|"(enum|[a-z-]+-nanos)"', re.DOTALL)
_FILE_FACTS = {
    "_source_file": "str(Path({}).absolute())",
    "_source_name": "Path({}).name",
    "_source_size": "Path({}).stat().st_size",
    "_source_modified": "modified({})",
}


class FileReader:
    """Prints one read. `argument` is the script's argument that stands for the file, if its caller supplies that."""

    def __init__(self, code: Code, run: Run, source: FileSource, argument: str = "") -> None:
        self._code, self._run, self._source, self._argument = code, run, source, argument
        self._options, self._site = source.options, Site(code, dtypes.Null)
        self._outcomes = [each for each in source.outcomes if each.stacked]
        if self._options.cursor:
            raise NotInPolarsError("It reads only new files, and a script keeps no cursor.")
        if skipped := next((each for each in source.outcomes if each.error), None):
            raise NotInPolarsError(f"It skips {skipped.label}, which cannot be read. A script would stop there.")
        for each in self._outcomes if not argument else ():
            if not run.files.entry(each.entry.path):
                raise NotInPolarsError(f"It reads {each.label} from an archive or the web. Read it from a folder.")

    def read(self, files: str | None = None) -> str:
        """`files` is the code of the list of paths, if that may be another list in a later run."""
        paths = list(dict.fromkeys(each.entry.path for each in self._outcomes))
        sheets = self._options.sheet
        by_pattern = any(each.sheet for each in self._outcomes) and any(
            map(has_wildcard, [sheets] if isinstance(sheets, str) else sheets or [])
        )
        if len(self._outcomes) == 1 and not files and not by_pattern:
            return self._one(self._outcomes[0], self._argument or literal(paths[0]), None)
        path = "path" if files else self._argument or literal(paths[0])
        is_stack = any(each.sheet for each in self._outcomes)
        readings = {self._one(each, path, "sheet" if is_stack else None) for each in self._outcomes}
        skipped = self._sheets_left_out() if by_pattern else []
        names = (
            f"sheet_names({arguments(path, leave_out=skipped or None)})"
            if by_pattern
            else literal([sheets] if isinstance(sheets, str) else sheets)
        )
        loops = f" for path in {files}" * bool(files) + f" for sheet in {names}" * is_stack
        if len(readings) == 1 and (not by_pattern or (sheets == "*" and not self._options.hidden_sheets)):
            return self._in_order(f"pl.concat([{readings.pop()}{loops}])", self._outcomes[:1])
        # The files or sheets differ, so each is read in its own way, and there must be no others.
        if files:
            self._code.add(f"expect({files}, {literal(paths)}, 'the files to read')")
        for each in paths if by_pattern else ():
            first = next(outcome for outcome in self._outcomes if outcome.entry.path == each)
            listed = literal(first.cells.suggestions["sheet"] if first.cells else [])
            self._code.add(
                f"expect(sheet_names({self._argument or literal(each)}, hidden=True), {listed}, 'the sheets')"
            )
        parts = [self._one(each, self._argument or literal(each.entry.path), None) for each in self._outcomes]
        frames = [
            self._code.part(code, each.sheet or PurePosixPath(each.label).stem, is_frame=True)
            for code, each in zip(parts, self._outcomes, strict=True)
        ]
        return self._in_order(f"pl.concat([{', '.join(frames)}], how='diagonal')", self._outcomes)

    def _sheets_left_out(self) -> list[str]:
        empty = [each.sheet for each in self._source.outcomes if each.sheet and not each.stacked]
        return list(dict.fromkeys([*self._options.skip_sheets, *empty]))

    def _in_order(self, frame: str, outcomes: Sequence[Outcome]) -> str:
        names = dict.fromkeys(name for each in outcomes for name in self._names(each))
        wanted = list(self._source.schema)
        return frame if list(names) == wanted else f"{frame}.select({', '.join(map(column_name, wanted))})"

    def _names(self, outcome: Outcome) -> list[str]:
        assert outcome.stacked
        return [*outcome.stacked.names, *self._added(outcome)]

    def _added(self, outcome: Outcome) -> list[str]:
        """The columns that describe the file, and the optional ones that no file has."""
        assert outcome.stacked
        present = {name for each in self._outcomes if each.stacked for name in each.stacked.names}
        return [name for name in self._source.schema if name in outcome.stacked.constants or name not in present]

    def _one(self, outcome: Outcome, path: str, sheet: str | None) -> str:
        assert outcome.stacked and outcome.cells
        source, stored_types = outcome.stacked.source, outcome.cells.schema
        frame, is_text = self._cells(outcome, path, sheet)
        renamed = {stored: name for name, (stored, _) in source.stored.items() if stored != name}
        frame += f".rename({literal(renamed)})" * bool(renamed)
        columns, rejected = [], []
        for name, (stored, reading) in source.stored.items():
            value = plain = Value(
                self._code.part(f"pl.col({column_name(name)})", name), String if is_text else stored_types[stored], name
            )
            if is_text and stored_types[stored] not in (String, dtypes.Null):
                value = self._from_cell(value, stored_types[stored])
            if reading:
                text = f"{value if value.dtype == String else readable(self._site, value)}"
                is_chosen = reading.value_format and not source.is_inferred(name)
                is_strict = not (is_chosen and self._options.bad_rows != "fail")
                value = self._site.value(
                    read_text(self._code, text, reading, name, is_strict), source.schema[name], value
                )
                if is_chosen and self._options.bad_rows == "reject":
                    rejected.append(
                        f"({value}.is_null() & trimmed({bare_text(self._code, text, reading, name)}).is_not_null())"
                    )
            if name in self._options.columns and self._options.columns[name].presence == "required":
                filled = f"trimmed({plain})" if plain.dtype == String else f"{plain}"
                rejected += [f"{filled}.is_null()"] * (self._options.bad_rows != "fail")
                frame += f".pipe(check, {filled}.is_not_null(), {literal(f'{name} is required')})" * (
                    self._options.bad_rows == "fail"
                )
            if (column := named_cast(self._site, value, self._source.schema[name])) != plain.code:
                columns.append(column)
        frame += f".remove({' | '.join(rejected)})" * bool(rejected)
        columns += [self._constant(outcome, name, path, sheet) for name in self._added(outcome)]
        frame += f".with_columns({', '.join(columns)})" * bool(columns)
        return frame if len(self._outcomes) > 1 or sheet else self._in_order(frame, [outcome])

    def _from_cell(self, text: Value, dtype: DataType) -> Value:
        """A script gets all the cells of a sheet as text, so that none can turn into null unnoticed."""
        if dtype == dtypes.Float64:
            return self._site.value(f"{text}.cast(pl.Float64)", dtype, text)
        if not (value_format := chosen_format(dtype)):
            raise NotInPolarsError(f'Its column "{text.name}" has cells of the type {dtype}.')
        plain = replace(value_format, chosen=False) if hasattr(value_format, "chosen") else value_format
        return self._site.value(parsed(self._code, f"{text}", plain), dtype, text)

    def _constant(self, outcome: Outcome, name: str, path: str, sheet: str | None) -> str:
        assert outcome.stacked
        key = "_source_file" if name == self._options.path_column else name
        value = literal(outcome.stacked.constants.get(name))
        if key in ("_source_file", *self._options.source_columns):
            if key not in _FILE_FACTS:
                raise NotInPolarsError(f"It adds the column {key}, which a script does not have.")
            value = _FILE_FACTS[key].format(path)
        elif sheet and outcome.stacked.constants.get(name) is outcome.sheet:
            value = sheet
        elif path == "path" and name in outcome.stacked.constants:
            # A partition's value comes from the folder's name, so this reading holds for that file alone.
            value = f"{{{literal(outcome.entry.path)}: {value}}}[path]"
        dtype = self._source.schema[name]
        return (
            f"pl.lit({value}{f', {dtype_code(dtype)}' * (dtype != String or value == 'None')}).alias({literal(name)})"
        )

    def _cells(self, outcome: Outcome, path: str, sheet: str | None) -> tuple[str, bool]:
        """The code of the cells as they are stored, and whether it gives all of them as text."""
        cells, options = outcome.cells, for_sheet(self._options, outcome.sheet)
        assert cells and outcome.blob
        file_format = cells.detected["format"]
        with outcome.blob.open() as content:
            start = content.read(_HEADER_BYTES)
        is_packed = re.match(rb"BZh|\xfd7zXZ|\x1f\x8b|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18", start)
        if file_format == "avro" and (found := _AVRO_BEYOND_POLARS.search(start)):
            raise NotInPolarsError(f"Polars cannot read Avro with {found[found.lastindex or 0].decode()}. Use Parquet.")
        if is_packed and not (isinstance(cells, CsvCells) and is_packed[0] == b"\x1f\x8b"):
            raise NotInPolarsError(f"{outcome.label} is compressed. Unpack it first.")
        if isinstance(cells, CsvCells):
            return text_cells(path, cells, options), True
        if file_format == "excel":
            name = cells.detected["sheet"]
            is_first = not options.sheet and cells.suggestions["sheet"][0] == name
            file, options = File(outcome.file, outcome.blob), replace(options, format="excel")
            return sheet_cells(
                self._run.engine, path, sheet or ("0" if is_first else literal(name)), file, cells, options
            ), True
        if file_format == "ipc_stream" and self._argument:
            return f"as_table({path}, {literal(cells.schema)})", False
        if file_format in ("json", "ndjson"):
            return _json_cells(path, cells, options), False
        if file_format not in _SCANS:
            raise NotInPolarsError(f"Polars has no reader for {FORMAT_LABELS[file_format]}. Save the table as Parquet.")
        return f"as_table({_SCANS[file_format].format(path)}, {literal(cells.schema)})", False


def _json_cells(path: str, cells: Cells, options: ReadOptions) -> str:
    keys = cells.detected.get("record_path", WHOLE)
    is_plain = not cells.is_reshaped and re.fullmatch(r"\$|\w+(\.\w+)*", keys)
    if not is_plain or options.flatten or cells.rejects or cells.detected.get("encoding", "utf-8") != "utf-8":
        raise NotInPolarsError("It finds, flattens or rejects the records of its JSON in a way that Polars does not.")
    has_decimals = any(leaf == dtypes.Decimal for dtype in cells.schema.values() for leaf in dtypes.leaves(dtype))
    if warning := next((each.text for each in cells.found if each.level == "warning"), None) or has_decimals:
        raise NotInPolarsError(f"Polars would not read all the values of its JSON as they are. {warning or ''}")
    if cells.row_word == "line" and keys == WHOLE:
        frame = f"pl.scan_ndjson({path}, infer_schema_length=None)"
    else:
        frame = f"read_records({', '.join([path, *map(literal, keys.split('.') if keys != WHOLE else [])])})"
    return f"as_table({frame}, {literal(cells.schema)}, any_order=True)"


def listed_files(run: Run, path: str, options: ReadOptions, source: FileSource) -> str | None:
    """The code that lists the files of a folder or a pattern, or None if the path names one file."""
    tree = FileTree(run.engine, run.files)
    entry, pattern, depth = tree.entry(path), options.pattern or "*", 50 if options.recursive else 1
    if not (entry.is_folder if entry else has_wildcard(path)):
        return None
    folder = PurePosixPath(path)
    if not entry:
        folder, pattern, depth = folder.parent, folder.name, 1
        folder, depth = (folder.parent, 50) if folder.name == "**" else (folder, depth)
    if (has_wildcard(str(folder)) and not tree.entry(str(folder))) or re.search(r"[/\\]", pattern):
        raise NotInPolarsError(
            "Its pattern has a wildcard in the name of a folder. Read the folder, with a file pattern."
        )
    found = [each.path for each in tree.walk(str(folder), depth) if not each.is_folder]
    read = {each.entry.path for each in source.outcomes if each.stacked}
    others = [
        PurePosixPath(each).name for each in found if each not in read and matches(PurePosixPath(each).name, pattern)
    ]
    given = arguments(
        literal(str(folder)),
        literal(pattern),
        recursive=depth > 1 or None,
        leave_out=others if others and options.pick == "all" else None,
    )
    if options.pick != "all" and not options.pattern and entry:
        raise NotInPolarsError("It picks one file of a folder. Give it a file pattern, such as *.csv.")
    picks = {"all": "{}", "first": "{}[:1]", "latest": "sorted({}, key=modified)[-1:]"}
    return Source(picks[options.pick].format(f"find_files({given})"))
