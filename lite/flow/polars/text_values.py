"""How a script reads text as numbers and dates. It checks each value with the same pattern as the engine does."""

import re

from lite import dtypes
from lite.flow.polars.code import Code, NotInPolarsError, arguments, dtype_code, literal
from lite.flow.source_code import Source
from lite.formats.inference.typed_column import TextReading
from lite.sql.date_formats import Calendar, Iso, Serial, WrittenDate
from lite.sql.month_names import month_numbers
from lite.sql.value_formats import EITHER_MARK, BooleanFormat, Number, ValueFormat

_STYLES = {"1234.5": "", "1,234.5": "GROUPED_", "1.234,5": "EUROPEAN_", EITHER_MARK: "MIXED_"}


def _kind(dtype: dtypes.DataType) -> str:
    if dtypes.is_numeric(dtype):
        return "INTEGER" if dtype in dtypes.INTEGERS else "NUMBER" if dtype in dtypes.FLOATS else "DECIMAL"
    return str(dtype).partition("(")[0].upper()


def parsed(code: Code, text: str, value_format: ValueFormat, trim: bool = True, strict: bool = True) -> str:
    """The code that reads `text` in this format. Unless it is `strict`, what does not fit becomes null."""
    dtype = value_format.dtype
    switches = {"trim": None if trim else False, "strict": None if strict else False}

    def call(helper: str, name: str, *more: str, **options: object) -> str:
        pattern = code.constant(value_format.pattern, name)
        return f"{helper}({arguments(text, pattern, *more, **options, **switches)})"

    match value_format:
        case BooleanFormat(chosen=chosen):
            return call("parse_boolean", "YES_OR_NO" if chosen else "TRUE_OR_FALSE")
        case Number(format=style, accounting=accounting):
            mark = ".," if style == EITHER_MARK else value_format.decimal_mark
            is_plain = style == "1234.5" and not accounting
            name = _STYLES[style] + _kind(dtype)
            return call("parse_number", name, dtype_code(dtype), decimal_mark=None if is_plain else mark)
        case Iso():
            return call("parse_iso", f"ISO_{_kind(dtype)}", dtype_code(dtype))
        case Serial():
            return call("parse_serial_date", "SERIAL_DATE", dtype_code(dtype))
        case Calendar(format=written, first_year=first_year):
            iso = (
                Source(code.constant(Iso(dtype, True).pattern, f"ISO_{_kind(dtype)}")) if value_format.chosen else None
            )
            months = None
            if isinstance(value_format, WrittenDate):
                language = value_format.language
                months = Source(code.constant(month_numbers(language), f"MONTHS_{language.upper()}"))
                written = " ".join(re.findall("%[dbYy]", written.replace("%B", "%b")))
            more = dtype_code(dtype), literal(written)
            return call("parse_date", _kind(dtype), *more, first_year=first_year, months=months, iso=iso)
    raise NotInPolarsError(f"It reads text as {dtype} in a way that a script does not have.")


def bare_text(code: Code, text: str, reading: TextReading, name: str) -> str:
    """The text without its units and marks, and with null for the texts that stand for an empty value."""

    def nulled(text: str) -> str:
        return f"null_if({text}, {literal(list(reading.null_values))})" if reading.null_values else text

    bare = nulled(text)
    for pattern, replacement in reading.rewrites:
        # Polars writes a group as ${1}.
        groups = re.sub(r"\\(\d)", r"${\1}", replacement)
        bare += f".str.replace_all({literal(pattern)}, {literal(groups)})"
    if reading.rewrites:
        bare = nulled(bare if reading.value_format else f"{bare}.replace('', None)")
    if reading.has_noise and reading.value_format and (scale := getattr(reading.value_format.dtype, "scale", 9)) <= 4:
        bare = f"without_noise({bare}, {scale})"
    return code.part(bare, f"{name} text")


def read_text(code: Code, text: str, reading: TextReading, name: str, strict: bool = True) -> str:
    bare = bare_text(code, text, reading, name)
    return parsed(code, bare, reading.value_format, strict=strict) if reading.value_format else bare
