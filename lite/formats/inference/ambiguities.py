"""Notices that say why a column stays text, with the choices that would give it a type."""

import datetime
import re
from collections.abc import Collection, Iterator, Sequence

from lite.formats.cells import FormatHints
from lite.formats.column_format import ColumnFormat
from lite.formats.inference import affixes
from lite.formats.inference.candidates import DATE_LIKE, Guess, Guesser, fits, looks_typed
from lite.formats.inference.column_notices import ColumnNotice, column_changes
from lite.notices import Change, Choice, Notice, excerpt
from lite.sql.date_formats import FIRST_YEAR, SERIAL, Calendar
from lite.sql.value_formats import EITHER_MARK, SPACES, Number

PLACEHOLDERS = {
    *("na", "n/a", "n.a.", "#n/a", "null", "none", "-", "--", "–", "—", "?", ".", "\\n"),
    *("..", "...", "…", ":", "[x]", "[c]", "[z]"),  # in official statistics
    *("0000-00-00", "0000-00-00 00:00:00"),  # MySQL's missing date
}
# The floating-point error to expect in a spreadsheet's amounts, and the size up to which it is well below a cent.
NOISE, RELATIVE_NOISE, MAX_WITH_NOISE = 1e-9, 1e-15, 1e10
_MAX_STRAYS = 5
_ORDERS = {"%d": "Day first", "%y": "Year first"}


def _warning(column: str, text: str, plural: str, *choices: Choice, labels: Sequence[str] = ()) -> Notice:
    return ColumnNotice(
        f'Column "{column}" {text}', "warning", choices, column=column, plural=plural, plural_labels=tuple(labels)
    )


def _keep_as_text(column: str) -> Choice:
    return Choice("Keep as text", ("columns", column, "type"), "String")


def _centuries(date: Calendar, values: Sequence[str]) -> dict[int, str]:
    """The first year of each span of 100 years that reads the sample differently, and the years that it gives."""
    position = 0 if date.format.startswith("%y") else 2 if "%m" in date.format else 1
    short = {int(numbers[position]) for value in values if len(numbers := re.findall("[0-9]+", value)) > position}
    this_year = datetime.date.today().year
    spans: dict[tuple[int, ...], int] = {}
    # The span that ends next year suits dates of birth, on either side of 2000.
    for first in (2000, this_year - 98, 1900) if position else (2000,):
        spans.setdefault(tuple(sorted(first + (year - first) % 100 for year in short)), first)
    past_first = sorted(filter(None, spans), key=lambda years: years[-1] > this_year + 1)
    return {spans[years]: " to ".join(map(str, dict.fromkeys([years[0], years[-1]]))) for years in past_first}


def _date_choices(column: str, dates: Sequence[Calendar], values: Sequence[str]) -> Iterator[tuple[str, Choice]]:
    for date in dates:
        order, path = _ORDERS.get(date.format[:2], "Month first"), ("columns", column, "date_format")
        if "%y" not in date.format:
            yield order, Choice(order, path, date.format)
            continue
        for first, years in _centuries(date, values).items():
            century = column_changes(column, {"first_year": first})
            yield f"{order}, {first} to {first + 99}", Choice(f"{order}, in {years}", path, date.format, also=century)


def _number_choices(column: str, numbers: Sequence[Number], example: str) -> Iterator[tuple[str, Choice]]:
    for number in numbers:
        point = "," if number.format == "1.234,5" else "."
        label = "Read as " + re.sub(f"[^-0-9{point}]", "", example).replace(point, ".")
        value = "1,234.5" if number.format == "1234.5" else number.format
        yield f"Read like {value}", Choice(label, ("columns", column, "number_format"), value)


def _format_choices(column: str, guess: Guess, values: Sequence[str]) -> list[tuple[str, Choice]]:
    """A choice for each different reading, after its label for several columns."""
    dates = [each for each in guess.candidates if isinstance(each, Calendar)]
    numbers = [each for each in guess.candidates if isinstance(each, Number)]
    found = [*_date_choices(column, dates, values), *_number_choices(column, numbers, max(values[:50], key=len))]
    return list({choice.label: (plural, choice) for plural, choice in found}.values())


def ambiguity_notice(column: str, guess: Guess, values: Sequence[str], outcome: str = "stays text") -> Notice:
    example, first = max(values[:50], key=len), guess.candidates[0]
    if isinstance(first, Number):
        kind, question = "number", "are its marks for thousands, for decimals, or part of a code or a list?"
    elif isinstance(first, Calendar) and "%y" in first.format:
        kind, question = "date", "the year has two digits. Which is the year, and in which century?"
    else:
        kind, question = "date", "is it day-first or month-first?"
    labels, choices = zip(*_format_choices(column, guess, values), ("Keep as text", _keep_as_text(column)), strict=True)
    text = f"{outcome}, since {excerpt(example)} is ambiguous as a {kind}: {question}"
    return _warning(column, text, f"have ambiguous {kind}s", *choices, labels=labels)


def century_notice(column: str, date: Calendar, values: Sequence[str]) -> Notice:
    """For a format with a two-digit year, which the user chose without a century."""
    path, spans = ("columns", column, "first_year"), _centuries(date, values)
    choices = (Choice(f"In {years}", path, first) for first, years in spans.items())
    text = f"has two-digit years, which are read as {FIRST_YEAR} to {FIRST_YEAR + 99}. Which century is meant?"
    return _warning(column, text, "have two-digit years", *choices, labels=[f"{y} to {y + 99}" for y in spans])


def _is_placeholder(value: str) -> bool:
    return value.lower() in PLACEHOLDERS or value.startswith("#")


def _has_format(values: Sequence[str]) -> bool:
    return bool(Guesser(FormatHints()).guess(values).candidates)


def _without_affixes(values: Sequence[str], given: ColumnFormat) -> list[str]:
    rewrites = affixes.rewrites_for(given)
    return [bare for value in values if (bare := affixes.rewritten(value, rewrites).strip(SPACES))]


def affix_notice(
    column: str, values: Sequence[str], hints: FormatHints, null_values: Sequence[str] = ()
) -> Notice | None:
    """For numbers with a unit, or with marks for debit and credit. Each answer has every setting that they need."""
    signs = affixes.sign_settings([value for value in values if not _is_placeholder(value)])
    first_signs = next(iter(signs.values()), None)
    unit = affixes.unit_of(_without_affixes(values, ColumnFormat(signs=first_signs)))
    if not (unit or signs):
        return None
    bare = _without_affixes(values, ColumnFormat(unit=unit, signs=first_signs))
    empty, numbers = list(dict.fromkeys(filter(_is_placeholder, bare))), [v for v in bare if not _is_placeholder(v)]
    guess = Guesser(hints).guess(numbers)
    if not guess.candidates or not isinstance(guess.candidates[0], Number):
        return None

    # Each answer is a label, its label for several columns, and the settings.
    answers = [(label, label, {"signs": setting}) for label, setting in signs.items()]
    answers = answers or [(f"Read as numbers, without {unit}", "Read as numbers, without their units", {})]
    if not guess.is_decided:
        answers = [
            (
                f"{choice.label}, {label}" if signs else choice.label,
                f"{plural}, {shared}",
                settings | {"number_format": choice.value},
            )
            for label, shared, settings in answers
            for plural, choice in _format_choices(column, guess, numbers)
        ]
    as_empty = (Change(("null_values",), [*null_values, *empty]),) * bool(empty)
    choices = []
    for label, _, settings in answers:
        first, *others = column_changes(column, ({"unit": unit} if unit else {}) | settings)
        choices.append(Choice(label, first.path, first.value, also=(*others, *as_empty)))
    what = "marks for debit and credit" if signs else "a unit"
    text = f"stays text, since its numbers come with {what if signs else excerpt(unit or '')}, as in {excerpt(max(values[:50], key=len))}."
    text += f" As numbers, {', '.join(map(excerpt, empty))} will be empty." * bool(empty)
    return _warning(column, text, f"have numbers with {what}", *choices, labels=[shared for _, shared, _ in answers])


def stray_text_notice(
    column: str, values: Sequence[str], null_values: Sequence[str], unreadable: Collection[str] = ()
) -> Notice | None:
    """For a column that is nearly all numbers or dates. `unreadable` has values that look right but are not."""
    distinct = dict.fromkeys(values)
    kinds = [value for value in distinct if not looks_typed(value)]
    if len(kinds) <= _MAX_STRAYS:
        kinds += (v for v in distinct if DATE_LIKE.fullmatch(v) and (v in unreadable or not _has_format([v])))
    typed = [value for value in values if value not in kinds] if len(kinds) <= _MAX_STRAYS else []
    if not kinds or not typed:
        return None
    are_few = len(values) - len(typed) <= max(len(typed) / 3, len(typed) > 1) or all(map(_is_placeholder, kinds))
    if not are_few or not _has_format(typed):
        return None
    if column in kinds:
        return _warning(column, "stays text: a row repeats the header, as where tables were joined.", "stay text")
    listed = ", ".join(map(excerpt, kinds))
    as_empty = Choice(f"Read {listed} as empty", ("null_values",), [*null_values, *kinds])
    kind = "dates" if DATE_LIKE.fullmatch(typed[0]) else "numbers"
    text = f"stays text: it has {listed} among its {kind}."
    if all(map(DATE_LIKE.fullmatch, kinds)) and kind == "dates":
        text = f"stays text: there is no such date as {listed}."
    # Only placeholders are asked about together, since the user must see any other value that would be emptied.
    plural = "have placeholders for missing values" if all(map(_is_placeholder, kinds)) else f"have {listed}"
    return _warning(column, text, plural, as_empty, labels=["Read them as empty"])


def mixed_dates_notice(column: str, values: Sequence[str]) -> Notice | None:
    if not values or not all(DATE_LIKE.fullmatch(value) and re.search("[0-9]{4}", value) for value in values):
        return None
    shapes = {re.sub(r"\w+", "", value): value for value in values}
    if len(shapes) < 2 or not _has_format(values[:1]):
        return None
    first, second, *_ = shapes.values()
    text = f"stays text: its dates have several formats, such as {excerpt(first)} and {excerpt(second)}."
    return _warning(column, text, "have dates in several formats")


def mixed_marks_notice(column: str, values: Sequence[str]) -> Notice | None:
    if not values or not fits(Number.lenient(EITHER_MARK), values):
        return None
    point, comma = (next((v for v in values if re.search(f"[{mark}][0-9]+$", v)), None) for mark in ".,")
    if point is None or comma is None:
        return None
    both = Choice("Read both as decimal marks", ("columns", column, "number_format"), EITHER_MARK)
    text = f"stays text: its numbers have two spellings, such as {excerpt(point)} and {excerpt(comma)}."
    return _warning(column, text, "have both decimal points and decimal commas", both, _keep_as_text(column))


def plus_sign_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For whole numbers too short to be phone numbers, which may yet be country codes."""
    signed = next((value for value in values if value[0] == "+"), None)
    if not signed or not all(re.fullmatch(r"\+?(0|[1-9][0-9]{0,5})", value) for value in values):
        return None
    convert = Choice("Read as whole numbers", ("columns", column, "type"), "Int64")
    text = f"stays text, since {excerpt(signed)} may be a code."
    return _warning(column, text, "have numbers with a plus sign", convert, _keep_as_text(column))


def _are_serial_days(column: str, values: Sequence[str]) -> bool:
    """The column is named like a date, and its numbers would be days from 1970 to 2064 as a spreadsheet counts them."""
    return bool(
        re.search("(?i)(^|[^a-z])(day|dag|tag|jour|month|week|period|time|timestamp|at)$|date|datum|dato|fecha", column)
    ) and all(re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", value) and 25_569 <= float(value) <= 60_000 for value in values)


def _compact_format(values: Sequence[str]) -> str | None:
    date = "(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])"
    patterns = {"%Y%m%d": date, "%Y%m%d%H%M%S": date + "([01][0-9]|2[0-3])([0-5][0-9]){2}"}
    return next((key for key, pattern in patterns.items() if all(re.fullmatch(pattern, v) for v in values)), None)


def numeric_dates_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For numbers that may be dates: 20260314, or a spreadsheet's count of days."""
    date_format = values and (SERIAL if _are_serial_days(column, values) else _compact_format(values))
    if not date_format:
        return None
    convert = Choice("Read as dates", ("columns", column, "date_format"), date_format)
    kind = "a spreadsheet's serial dates" if date_format == SERIAL else "dates without separators"
    return _warning(column, f"has numbers such as {values[0]}, which may be {kind}.", f"may be {kind}", convert)


def float_noise_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For the numbers of a workbook, which shows 0.3 where a formula has left 0.30000000000000004."""
    gaps = {value: abs(number - round(number, 2)) for value in values if abs(number := float(value)) < MAX_WITH_NOISE}
    noisy = [value for value, gap in gaps.items() if gap and abs(float(value)) >= 0.005]
    if not noisy or any(gap > NOISE + abs(float(value)) * RELATIVE_NOISE for value, gap in gaps.items()):
        return None
    convert = Choice("Read as exact cents", ("columns", column, "type"), "Decimal(18, 2)")
    text = f"has numbers such as {noisy[0]}, which are not quite the cents that the sheet shows."
    return _warning(column, text, "have tiny rounding errors", convert)


def equal_pair_notice(column: str, one: str, other: str) -> Notice:
    convert = Choice("Read as numbers", ("columns", column, "type"), "Float64")
    text = f'stays text, since "{one}" and "{other}" would be one number.'
    return _warning(column, text, "may have codes", convert, _keep_as_text(column))


def stored_as_text_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For a format that tells text from numbers, where text that looks like numbers may be meant as text."""
    guess = Guesser(FormatHints()).guess(values)
    if not guess.candidates:
        return affix_notice(column, values, FormatHints())
    if not guess.is_decided:
        return ambiguity_notice(column, guess, values)
    convert = Choice(f"Read as {guess.dtype}", ("columns", column, "type"), str(guess.dtype))
    text = f"is stored as text, though it looks like {guess.dtype}."
    return _warning(column, text, "are stored as text", convert, labels=["Convert them"])
