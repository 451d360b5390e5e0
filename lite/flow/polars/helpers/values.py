"""A script's helpers that read text as numbers, dates and booleans."""

SOURCE = r'''
def trimmed(text):
    """Without the spaces around it, and null if nothing is left."""
    text = text.str.strip_chars()
    return pl.when(text != "").then(text)


def null_if(text, words):
    return pl.when(~text.str.strip_chars().is_in(words)).then(text)


def matching(text, pattern):
    return pl.when(text.str.contains(f"^(?:{pattern})$")).then(text)


def or_fail(value, original, problem, strict=True):
    """The converted value, under the original's name. It is an error if it is null where the original is not."""
    if strict:
        # No expression of Polars raises an error, but this cast fails for each such value, and quotes it.
        unfit = pl.when(value.is_null()).then(original.cast(pl.String) + f" {problem}")
        value = pl.when(unfit.cast(pl.Int8).is_null()).then(value)
    name = original.meta.output_name(raise_if_undetermined=False)
    return value.alias(name) if name else value


def to_float(text, dtype=pl.Float64, *, strict=True):
    """As a cast, except that it does not round a long whole number, such as an ID."""

    def digits(number):
        return number.str.replace_all(r"[-+.]|[eE].*", "").str.strip_chars("0")

    value, safe_digits = text.cast(dtype, strict=False), 15 if dtype == pl.Float64 else 6
    is_short = (value.abs() < 10.0**safe_digits) | (digits(text).str.len_bytes() <= safe_digits)
    is_exact = (is_short | (digits(text) == digits(value.cast(pl.String)))) & value.is_finite()
    return or_fail(pl.when(is_exact | ~text.str.contains("[0-9]")).then(value), text, f"is not {dtype}", strict)


def parse_number(text, pattern, dtype, *, decimal_mark=None, strict=True):
    """Reads text that matches the pattern. With a `decimal_mark`, it may have thousands and signs such as (5)."""
    text = trimmed(text)
    plain = matching(text, pattern)
    if decimal_mark:
        sign = pl.when(plain.str.contains("^[-−–(]|-$")).then(pl.lit("-")).otherwise(pl.lit(""))
        plain = plain.str.strip_chars("()+-−– ").str.replace(f"[{decimal_mark}]([0-9]*(?:[eE].*)?)$", "#${1}")
        plain = sign + plain.str.replace_all(r"[.,'’\s]", "").str.replace("#", ".")
    if dtype.is_float():
        value = to_float(plain, dtype, strict=False)
    else:
        value = (plain.str.replace(r"\.0+$", "") if dtype.is_integer() else plain).cast(dtype, strict=False)
    return or_fail(value, text, f"is not {dtype}", strict)


def without_noise(text, places):
    """A sheet's 0.30000000000000004 is 0.30."""
    number = text.cast(pl.Float64, strict=False)
    is_noisy = (text.str.len_bytes() > 15) & ((number - number.round(places)).abs() <= 1e-9 + number.abs() * 1e-15)
    return pl.when(~is_noisy.fill_null(False)).then(text).otherwise(number.round(places).cast(pl.String))


def parse_boolean(text, pattern, *, trim=True, strict=True):
    text = trimmed(text) if trim else text
    value = matching(text, pattern).str.contains("^[tTyY1]")
    return or_fail(value, text, "is not true or false", strict)


def parse_iso(text, pattern, dtype, *, trim=True, strict=True):
    """Reads a date or a time in ISO 8601."""
    text = trimmed(text) if trim else text
    iso = matching(text, pattern)
    if dtype == pl.Date:
        value = iso.str.head(10).str.to_date("%F", strict=False)
    elif dtype == pl.Time:
        value = iso.str.replace("^(..:..)$", "${1}:00").str.to_time("%T%.f", strict=False)
    else:
        iso = iso.str.replace("^(.{10})$", "${1} 00:00").str.replace("^(.{10}).(..:..)([^:]|$)", "${1} ${2}:00${3}")
        iso = iso.str.replace("T([0-9])", " ${1}").str.replace("(Z| UTC)$", "+00").str.replace(" ([-+])", "${1}")
        value = iso.str.strptime(dtype, "%F %T%.f" + "%#z" * bool(dtype.time_zone), strict=False)
    return or_fail(value, text, f"is not {dtype}", strict)


def parse_date(text, pattern, dtype, date_format, *, first_year=1969, months=None, iso=None, strict=True):
    """Reads text that matches the pattern, in this format. Any usual clock time may follow a date.

    With `months`, the pattern has a group for each code of the format. `iso` is a second pattern, for ISO 8601.
    """
    text = trimmed(text)
    written = matching(text, pattern).str.replace_all(r"\s+((at|um|à|kl\.?) )?", " ").str.strip_suffix(" Uhr")
    offset = pl.lit(0)
    if getattr(dtype, "time_zone", None):
        ending = " ?(?:(?:UTC|GMT) ?)?([-+])([0-9]{1,2}):?([0-9]{2})?$| ?(?:Z|UTC|GMT)$"
        sign, hours, minutes = (written.str.extract(ending, group) for group in (1, 2, 3))
        offset = pl.sum_horizontal((sign + hours).cast(pl.Int64) * 60, (sign + minutes).cast(pl.Int64))
        written = written.str.replace(ending, "")
    written = written.str.replace(r"(?i)([0-9]) ?([ap])\.? ?m\.?$", "${1}${2}m")
    date_format = date_format.replace(" %p", "%p").replace(".%f", "%.f").replace("%b", "%B")
    if months:
        codes = date_format.split()
        parts = [text.str.extract(f"^(?:{pattern})$", group) for group in range(1, len(codes) + 1)]
        parts[codes.index("%B")] = parts[codes.index("%B")].str.to_lowercase().replace_strict(months)
        clock = written.str.extract("( [0-9]{1,2}:[0-9]{2}.*)").fill_null("")
        written, date_format = pl.concat_str(parts, separator=" ") + clock, date_format.replace("%B", "%m")
    if dtype == pl.Time:
        written, date_format = "1970-01-01 " + written, f"%F {date_format}".strip()
    formats = [date_format]
    if dtype != pl.Date and "%M" not in date_format:
        written = written.str.replace("(?:T|, )([0-9]{1,2}:)", " ${1}")
        formats += [f"{date_format} {clock}" for clock in ("%H:%M", "%T%.f", "%I:%M%p", "%I:%M:%S%p")]
    value = pl.coalesce(read_date(written, each, pl.Datetime("us"), first_year) for each in formats)
    if dtype == pl.Date:
        value = pl.when(value.dt.time() == time()).then(value)
    value = (value - pl.duration(minutes=offset)).cast(dtype)
    if iso:
        value = value.fill_null(parse_iso(text, iso, dtype, strict=False))
    return or_fail(value, text, f"is not {dtype}", strict)


def parse_serial_date(text, pattern, dtype, *, strict=True):
    """Reads a spreadsheet's count of days."""
    text = trimmed(text)
    days = matching(text, pattern).cast(pl.Float64)
    elapsed = pl.duration(milliseconds=(days * 86_400_000).round(0, "half_away_from_zero").cast(pl.Int64))
    value = pl.when(days >= 61).then(datetime(1899, 12, 30) + elapsed).cast(dtype)
    return or_fail(value, text, f"is not {dtype}", strict)


def read_date(text, date_format, dtype, first_year=1969):
    """Null where the text does not match. A year of two digits is one of the hundred from `first_year` on."""
    text = text.str.strip_chars().str.replace_all(r"\s+", " ")
    date_format = " ".join(date_format.split())
    if dtype == pl.Time:
        return text.str.to_time(date_format, strict=False)
    value = text.str.strptime(pl.Datetime("us") if dtype == pl.Date else dtype, date_format, strict=False)
    if re.search("%-?[yDx]", date_format):
        year = value.dt.year()
        moved = value.dt.offset_by(pl.format("{}y", first_year + (year - first_year) % 100 - year))
        value = pl.when(moved.dt.day() == value.dt.day()).then(moved)
    else:
        value = pl.when(text.str.contains("[0-9]{4}")).then(value)
    return value.cast(dtype)


def without_ordinal(text):
    return text.str.replace(r"(?i)([0-9])(?:st|nd|rd|th)\b", "${1}")


def as_text(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_boolean(value):
    words = dict.fromkeys(["true", "1", "yes", "on"], True) | dict.fromkeys(["false", "0", "no", "off"], False)
    if (word := str(value).strip().lower()) not in words:
        raise ValueError(f"{value} is not true or false.")
    return words[word]


def as_date(value):
    return date.fromisoformat(str(value).strip())
'''
