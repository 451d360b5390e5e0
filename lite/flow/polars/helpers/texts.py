"""A script's helpers for the functions of text and lists that Polars lacks."""

SOURCE = r'''
def float_text(x):
    """A float as text. One below 0.0001 has an exponent."""
    text = x.cast(pl.String).str.replace(r"^(-?)0\.0000([1-9])([0-9]*)$", "${1}${2}.${3}e-5")
    return text.str.replace(".e", "e", literal=True)


def duration_text(duration):
    """A duration in ISO 8601, in seconds."""
    size = duration.abs()
    fraction = (size.dt.total_nanoseconds() % 10**9).cast(pl.String).str.zfill(9)
    seconds = pl.format("{}.{}", size.dt.total_seconds(), fraction).str.strip_chars_end("0").str.strip_suffix(".")
    return pl.when(duration == size).then(pl.lit("PT")).otherwise(pl.lit("-PT")) + seconds + "S"


def position_of(part, text):
    """Where the part starts, in characters. Polars' find() counts bytes."""
    before = text.str.splitn(part, 2).struct.field("field_0").str.len_chars().cast(pl.Int64)
    return pl.when(part == "", text.is_not_null()).then(0).when(text.str.contains(part, literal=True)).then(before)


def repeat(text, times):
    return text.repeat_by(times.clip(0)).list.join("", ignore_nulls=False)


def list_slice(items, offset, length):
    """As Polars' list.slice(), but a length that is null or negative takes the rest."""
    length = length if isinstance(length, pl.Expr) else pl.lit(length, pl.Int64)
    return items.list.slice(offset, pl.when(length >= 0).then(length).otherwise(2**30))


def digest(text, algorithm):
    return text.map_elements(lambda value: hashlib.new(algorithm, value.encode()).hexdigest(), pl.String)


def html_decode(text):
    """Only a whole name counts, so that the &copy=1 of a URL stays as it is."""

    def decode(found):
        code = found[0]
        return html.unescape(code) if code[1:2] == "#" else html.entities.html5.get(code[1:], code)

    codes = re.compile("&#[0-9]+;?|&#[xX][0-9A-Fa-f]+;?|&[A-Za-z0-9]+[;=]?")
    return text.map_elements(lambda value: codes.sub(decode, value), pl.String)


def url_encode(text):
    return text.map_elements(lambda value: quote(value, safe=""), pl.String)


def url_decode(text):
    """Null where the codes are not UTF-8."""

    def decode(value):
        try:
            return unquote(value, errors="strict")
        except UnicodeError:
            return None

    return text.map_elements(decode, pl.String)


def remove_accents(text):
    """Only from Latin and Greek letters. In other scripts, a mark is a part of its letter."""
    plain = dict(zip("ØøŁłĐđÐðĦħŦŧıßÆæŒœÞþ", [*"OoLlDdDdHhTti", "ss", "AE", "ae", "OE", "oe", "Th", "th"]))
    bare = text.str.normalize("NFD").str.replace_all(r"([\p{Latin}\p{Greek}])\p{M}+", "${1}")
    return bare.str.normalize("NFC").str.replace_many(plain)
'''
