"""The names of months and weekdays in the main European languages, from Unicode's CLDR by way of Babel."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

# The first language that has all of a column's names reads it.
LANGUAGES = tuple("en_GB de de_AT fr es it pt nl sv da nb fi pl cs sk hu ro el tr ru uk bg".split())  # noqa: SIM905
# The locales that those inherit from.
PARENT_LOCALES = ("root", "en", "en_001", "no")
# Windows, and so Excel, has its own abbreviation.
_NOT_IN_CLDR = {"de": {"mrz": 3}}


def _locale(language: str) -> Any:
    import babel  # In the browser, only a file with such names waits for this wheel.

    return babel.Locale(*language.split("_"))


def _spellings(names: Mapping[str, Mapping[str, Mapping[int, str]]]) -> Iterator[tuple[str, int]]:
    """Each name and its number, in lower case and with no full stop, both with and without its accents."""
    for context in names.values():
        for number, name in [*context["wide"].items(), *context["abbreviated"].items()]:
            word = name.lower().rstrip(".")
            yield word, number
            yield "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)), number


@cache
def month_numbers(language: str) -> dict[str, int]:
    """The month of each name. The first three letters count as a name, where only one month has them."""
    names = dict(_spellings(_locale(language).months))
    prefixes = dict.fromkeys((name[:3], number) for name, number in names.items())
    months_by_prefix = Counter(prefix for prefix, _ in prefixes)
    unique = {prefix: number for prefix, number in prefixes if months_by_prefix[prefix] == 1}
    return unique | names | _NOT_IN_CLDR.get(language, {})


@cache
def weekday_names(language: str) -> list[str]:
    return list(dict(_spellings(_locale(language).days)))
