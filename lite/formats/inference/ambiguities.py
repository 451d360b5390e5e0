"""Notices that say why a column stays text, with the choices that would give it a type."""

import re
from collections.abc import Sequence

from lite.formats.cells import FormatHints
from lite.formats.inference.candidates import DATE_LIKE, NUMBER_LIKE, Guess, Guesser, looks_typed
from lite.notices import Choice, Notice, excerpt
from lite.sql.value_formats import SERIAL, Calendar, Number

PLACEHOLDERS = {"na", "n/a", "#n/a", "null", "none", "-", "--", "?", ".", "\\n"}
# The floating-point error to expect in a spreadsheet's amounts, and the size up to which it is well below a cent.
NOISE, RELATIVE_NOISE, MAX_WITH_NOISE = 1e-9, 1e-15, 1e10
_UNIT = re.compile(
    r"[-−(]?([$€£¥₹]|[A-Z]{3}(?= )|kr\.?|R\$) ?[-−0-9].*|.*[0-9)] ?([$€£¥₹%]|(?<= )[^\W\d]{1,4}|kg|km|cm|mm)"
)


def _format_choices(column: str, guess: Guess, example: str) -> list[Choice]:
    choices = {}
    for candidate in guess.candidates:
        if isinstance(candidate, Calendar):
            order = "Day first" if candidate.format.startswith("%d") else "Month first"
            choices[order] = Choice(order, ("columns", column, "date_format"), candidate.format)
        elif isinstance(candidate, Number):
            point = "," if candidate.format == "1.234,5" else "."
            label = "Read as " + re.sub(f"[^-0-9{point}]", "", example).replace(point, ".")
            value = "1,234.5" if candidate.format == "1234.5" else candidate.format
            choices[label] = Choice(label, ("columns", column, "number_format"), value)
    return list(choices.values())


def ambiguity_notice(column: str, guess: Guess, values: Sequence[str], outcome: str = "stays text") -> Notice:
    example, first = max(values[:50], key=len), guess.candidates[0]
    if isinstance(first, Number):
        ambiguity = "a number: are its marks for thousands, for decimals, or part of a code?"
    elif isinstance(first, Calendar) and "%y" in first.format:
        ambiguity = "a date: the year has two digits. Is it day-first or month-first?"
    else:
        ambiguity = "a date: is it day-first or month-first?"
    keep = Choice("Keep as text", ("columns", column, "type"), "String")
    text = f'Column "{column}" {outcome}, since {excerpt(example)} is ambiguous as {ambiguity}'
    return Notice(text, "warning", (*_format_choices(column, guess, example), keep))


def unit_notice(column: str, values: Sequence[str]) -> Notice | None:
    found = _UNIT.fullmatch(values[0]) if values else None
    unit = found and (found[1] or found[2])
    if not unit or not all(NUMBER_LIKE.fullmatch(value.replace(unit, "").strip()) for value in values):
        return None
    drop = Choice(f"Read as numbers, without {unit}", ("columns", column, "unit"), unit)
    return Notice(f'Column "{column}" stays text, since its numbers come with "{unit}".', "warning", (drop,))


def stray_text_notice(column: str, values: Sequence[str], null_values: Sequence[str]) -> Notice | None:
    """For a column that is nearly all numbers or dates."""
    strays = [value for value in values if not looks_typed(value)]
    kinds = list(dict.fromkeys(strays))
    if not strays or len(kinds) > 5 or len(strays) == len(values):
        return None
    are_placeholders = all(kind.lower() in PLACEHOLDERS or kind.startswith("#") for kind in kinds)
    typed = list(filter(looks_typed, values))
    if (len(strays) > len(typed) / 3 and not are_placeholders) or not Guesser(FormatHints()).guess(typed).candidates:
        return None
    if column in kinds:
        return Notice(
            f'Column "{column}" stays text: a row repeats the header, as where tables were joined.', "warning"
        )
    listed = ", ".join(map(excerpt, kinds))
    as_empty = Choice(f"Read {listed} as empty", ("null_values",), [*null_values, *kinds])
    kind = "dates" if DATE_LIKE.fullmatch(typed[0]) else "numbers"
    return Notice(f'Column "{column}" stays text: it has {listed} among its {kind}.', "warning", (as_empty,))


def mixed_dates_notice(column: str, values: Sequence[str]) -> Notice | None:
    if not values or not all(DATE_LIKE.fullmatch(value) and re.search("[0-9]{4}", value) for value in values):
        return None
    shapes = {re.sub(r"\w+", "", value): value for value in values}
    if len(shapes) < 2 or not Guesser(FormatHints()).guess(values[:1]).candidates:
        return None
    first, second, *_ = shapes.values()
    text = (
        f'Column "{column}" stays text: its dates have several formats, such as {excerpt(first)} and {excerpt(second)}.'
    )
    return Notice(text, "warning")


def serial_dates_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For a column named like a date, whose numbers would be days from 1970 to 2064 as a spreadsheet counts them."""
    if not values or not re.search("(?i)(^|[^a-z])(day|dag|tag|jour)$|date|datum|dato|fecha", column):
        return None
    if not all(re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", value) and 25_569 <= float(value) <= 60_000 for value in values):
        return None
    convert = Choice("Read as dates", ("columns", column, "date_format"), SERIAL)
    return Notice(
        f'Column "{column}" has numbers such as {values[0]}, which may be a spreadsheet\'s serial dates.',
        "warning",
        (convert,),
    )


def float_noise_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For the numbers of a workbook, which shows 0.3 where a formula has left 0.30000000000000004."""
    gaps = {value: abs(number - round(number, 2)) for value in values if abs(number := float(value)) < MAX_WITH_NOISE}
    noisy = [value for value, gap in gaps.items() if gap and abs(float(value)) >= 0.005]
    if not noisy or any(gap > NOISE + abs(float(value)) * RELATIVE_NOISE for value, gap in gaps.items()):
        return None
    convert = Choice("Read as exact cents", ("columns", column, "type"), "Decimal(18, 2)")
    text = f'Column "{column}" has numbers such as {noisy[0]}, which are not quite the cents that the sheet shows.'
    return Notice(text, "warning", (convert,))


def stored_as_text_notice(column: str, values: Sequence[str]) -> Notice | None:
    """For a format that tells text from numbers, where text that looks like numbers may be meant as text."""
    guess = Guesser(FormatHints()).guess(values)
    if not guess.candidates:
        return unit_notice(column, values)
    if not guess.is_decided:
        return ambiguity_notice(column, guess, values)
    convert = Choice(f"Read as {guess.dtype}", ("columns", column, "type"), str(guess.dtype))
    return Notice(f'Column "{column}" is stored as text, though it looks like {guess.dtype}.', "warning", (convert,))
