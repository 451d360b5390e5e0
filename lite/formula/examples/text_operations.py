"""The operations on text that may explain an example. The example's own separators and words suggest their arguments."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from urllib.parse import unquote

from lite.formula.examples.operation import Operation, function
from lite.formula.writing import quote

_MAX_SEPARATORS, _MAX_PIECES, _MAX_POSITION = 8, 12, 24
_LETTER = r"\p{L}"
_TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)
# Each pattern, with its cost.
_CLASSES = {
    r"\d+": 1.3,
    r"-?\d+(?:[.,]\d+)*": 1.7,
    rf"{_LETTER}+": 1.5,
    r"\w+": 1.8,
    r"\S+": 1.9,
    "[A-Z]{2,}": 1.8,
    "[A-Z][a-z]+": 2.0,
    r"\D+": 2.0,
    r"[\w.+-]+@[\w.-]*\w": 1.0,
    r"https?://\S+": 1.0,
}
_BRACKETS = ("()", "[]", "{}", "<>", "><", '""', "''")
CASES = (
    function("upper", apply=str.upper, cost=0.6),
    function("lower", apply=str.lower, cost=0.5),
    function("proper", apply=str.title, cost=0.55),
)
TRIM = function("trim", apply=str.strip, cost=0.4)


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(_LETTER, r"[^\W\d_]"))


def _escaped(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _nth(items: Sequence[str], n: int) -> str | None:
    return items[n - (n > 0)] if abs(n) <= len(items) else None


def _side(name: str, separator: str, n: int, cost: float) -> Operation:
    def apply(text: str) -> str | None:
        parts = text.split(separator)
        return separator.join(parts[:n] if name == "text_before" else parts[n:]) if abs(n) < len(parts) else None

    return function(name, separator, *[n] * (n != 1), apply=apply, cost=cost)


def _piece(separator: str, n: int, cost: float) -> Operation:
    return function("split_part", separator, n, apply=lambda text: _nth(text.split(separator), n), cost=cost)


def _between(start: str, end: str, cost: float) -> Operation:
    def apply(text: str) -> str | None:
        inside, found, _ = text.partition(start)[2].partition(end)
        return inside if found else None

    return function("text_between", start, end, apply=apply, cost=cost)


def _match(pattern: str, cost: float, n: int = 1) -> Operation:
    regex = _compiled(pattern)
    before, after = ("regex_extract(", ")") if n == 1 else ("regex_extract_all(", f")[{n}]")
    return Operation(before, f", {quote(pattern)}{after}", lambda text: _nth(regex.findall(text), n), cost, regex=regex)


def _substitution(pattern: str, new: str, cost: float) -> Operation:
    regex, template = _compiled(pattern), new.replace("\\", "\\\\").replace("$1", r"\1").replace("$2", r"\2")
    return function("regex_replace", pattern, new, apply=lambda text: regex.sub(template, text), cost=cost)


def _replacement(old: str, new: str, cost: float) -> Operation:
    return function("replace", old, new, apply=lambda text: text.replace(old, new), cost=cost)


def _separators(texts: Sequence[str]) -> list[str]:
    runs = [run for text in texts for run in re.findall(r"[\W_]+", text)]
    forms = (form for run in runs for form in (run, run.strip(), *run) if form)
    return list(dict.fromkeys(forms))[: 2 * _MAX_SEPARATORS]


@lru_cache(maxsize=512)
def _splits(separator: str, count: int, is_in_all: bool) -> list[Operation]:
    # A longer separator is less likely to be there by chance, and a space or a point often lies within a value.
    cost = 1.0 - 0.05 * min(len(separator), 3) + 0.1 * (separator in " .")
    found = [
        _side("text_before", separator, 1, cost),
        _side("text_before", separator, -1, cost + (-0.05 if separator in "./\\" else 0.3)),
        _side("text_after", separator, 1, cost + 0.05),
        _side("text_after", separator, -1, cost + (0 if separator in " ./\\" else 0.2)),
    ]
    for n in range(2, min(count, _MAX_PIECES) + 1):
        found += [_piece(separator, n, cost + 0.2 + 0.05 * n), _piece(separator, -n, cost + 0.3 + 0.1 * n)]
    if count > 2:
        found += [_side(name, separator, n, cost + 0.8) for name in ("text_before", "text_after") for n in (2, -2)]
    # These give the whole text where the separator is absent, which would hide a row that does not fit.
    return found if is_in_all else [*found, _piece(separator, 1, cost), _piece(separator, -1, cost)]


@lru_cache(maxsize=128)
def _matches(pattern: str, count: int) -> list[Operation]:
    cost = _CLASSES[pattern]
    later = (_match(pattern, cost + 0.5 + 0.1 * n, n) for n in range(2, count + 1))
    return [_match(pattern, cost), _match(pattern, cost + 0.4, -1), *later]


def extractions(texts: Sequence[str]) -> Iterator[Operation]:
    """The operations that take a part of these texts, by a separator or by a class of characters."""
    first = texts[0]
    for separator in _separators(texts):
        count = max(text.count(separator) for text in texts)
        yield from _splits(separator, count, all(separator in text for text in texts))
    yield from (_between(start, end, 0.8) for start, end in map(tuple, _BRACKETS) if start in first and end in first)
    for pattern in _CLASSES:
        if count := len(_compiled(pattern).findall(first)):
            yield from _matches(pattern, min(count, 4))


def _shapes(part: str) -> Iterator[tuple[str, float]]:
    """Patterns for texts like this one: AB-12 gives [A-Z]+-\\d+, and the same with exact lengths."""
    # The number of words in a name or a title varies.
    if len(tokens := _TOKEN.findall(part)) > 9 or (" " in part and part.replace(" ", "").isalpha()):
        return
    classes = [
        r"\d" if each.isdecimal() else "[A-Z]" if each.isupper() else _LETTER if each.isalpha() else ""
        for each in tokens
    ]
    pairs = list(zip(classes, tokens, strict=True))
    yield "".join(f"{name}+" if name else _escaped(each) for name, each in pairs), 1.6
    if _LETTER not in classes:
        exact = (name + f"{{{len(each)}}}" * (len(each) > 1) if name else _escaped(each) for name, each in pairs)
        yield "".join(exact), 1.75 if len(part) > 2 else 3


def _shared_spans(text: str, wanted: str) -> list[tuple[int, int]]:
    """The longest runs of whole words and numbers in the text that are in the wanted result too."""
    words, lowered = list(re.finditer(r"\d+|[^\W\d_]+", text)), wanted.lower()
    spans: list[tuple[int, int]] = []
    for word in words:
        if spans and text[spans[-1][0] : word.end()].lower() in lowered:
            spans[-1] = spans[-1][0], word.end()
        elif word[0].lower() in lowered:
            spans.append(word.span())
    return sorted(spans, key=lambda span: span[0] - span[1])[:4]


def anchored(text: str, wanted: str) -> Iterator[Operation]:
    """The operations that find a wanted part by its own shape, or by the words and signs beside it."""
    for start, end in _shared_spans(text, wanted):
        part = text[start:end]
        lefts = {
            m[0] for p in (r"[^\W\d]+\W*$", r"[^\w\s]\s*$") if (m := re.search(p, text[max(start - 30, 0) : start]))
        }
        rights = {m[0] for p in (r"\W*[^\W\d]+", r"\s*[^\w\s]") if (m := re.match(p, text[end:]))}
        shapes = list(_shapes(part))
        yield from (_match(pattern, cost) for pattern, cost in shapes)
        classes = [pattern for pattern in _CLASSES if _compiled(pattern).fullmatch(part)][:3]
        for pattern in dict.fromkeys([*classes, *(shape for shape, _ in shapes[:1])]):
            cost = 1.0 + _CLASSES.get(pattern, 2.2) / 2
            yield from (_match(f"{_escaped(left)}({pattern})", cost) for left in sorted(lefts))
            yield from (_match(f"({pattern}){_escaped(right)}", cost) for right in sorted(rights))
        yield from (_side("text_after", left, 1, 1.6) for left in sorted(lefts))
        yield from (_side("text_before", right, 1, 1.6) for right in sorted(rights))
        yield from (_between(left, right, 1.7) for left in sorted(lefts) for right in sorted(rights))


@lru_cache(maxsize=_MAX_POSITION)
def _ends(n: int) -> list[Operation]:
    return [
        function("left", n, apply=lambda text: text[:n], cost=1.0 if n == 1 else 2.2),
        function("right", n, apply=lambda text: text[-n:], cost=2.3),
    ]


def ends(text: str, wanted: str) -> Iterator[Operation]:
    """The first or last characters, for the longest that are wanted and for an initial."""
    lowered, lengths = text.lower(), range(1, min(len(text), _MAX_POSITION))
    starts = [n for n in lengths if lowered[:n] in wanted]
    yield from (_ends(n)[0] for n in dict.fromkeys([*starts[:1], *starts[-2:]]))
    yield from (_ends(n)[1] for n in [n for n in lengths if lowered[-n:] in wanted][-2:])


def _middle(start: int, n: int) -> Operation:
    return function("mid", start, n, apply=lambda text: text[start : start + n], cost=3 if n > 1 else 4)


def positions(text: str, wanted: str) -> Iterator[Operation]:
    """The operations that count characters, for codes in which each place has a meaning."""
    for start in range(1, min(len(text), _MAX_POSITION)):
        lengths = [
            n for n in range(1, min(len(text) - start, _MAX_POSITION)) if text[start : start + n].lower() in wanted
        ]
        yield from (_middle(start, n) for n in lengths[-3:])
    for n in range(1, min(len(text), 6)):
        yield function("right", -n, apply=lambda text, n=n: text[n:], cost=2.5)  # type: ignore[misc]
        yield function("left", -n, apply=lambda text, n=n: text[:-n], cost=2.5)  # type: ignore[misc]


def _without_accents(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


_CLEANINGS = (
    function("squish", apply=lambda text: " ".join(text.split()), cost=0.6),
    function("remove_accents", apply=_without_accents, cost=0.7),
    function("html_decode", apply=html.unescape, cost=0.5),
    function("url_decode", apply=unquote, cost=0.5),
)
_STRIP_HTML = function("strip_html", apply=lambda text: html.unescape(re.sub("<[^>]*>", "", text)).strip(), cost=0.7)
_DIGITS = _substitution(r"\D", "", 1.5)._replace(regex=_compiled(r"\d+"))
_REMOVALS = {r"\d": 2.0, r"[^\w\s]": 1.7, r"\W": 1.8, "^0+": 1.2, r"\s*\(.*?\)": 0.9, r"\s*\[.*?\]": 0.9}


def rewritings(text: str, wanted: str) -> Iterator[Operation]:
    """The operations that change a text throughout."""
    yield from _CLEANINGS
    yield _DIGITS
    yield from [_STRIP_HTML] * bool(re.search("</|<br|/>", text))
    yield from (_substitution(pattern, "", cost) for pattern, cost in _REMOVALS.items() if re.search(pattern, text))
    news = [each for each in _separators([wanted])[:3] if "$" not in each]
    for old in _separators([text])[:_MAX_SEPARATORS]:
        if old not in wanted or any(old in new for new in news):
            yield from (_replacement(old, new, 1.3) for new in ["", *news] if new != old)
    yield from (_substitution(r"[\W_]+", new, 1.9) for new in news[:1])
    if re.search("[a-z][A-Z]", text):
        yield from (_substitution("([a-z])([A-Z])", f"$1{new}$2", 1.5) for new in news[:1])
    if " " in text:
        yield from (_substitution(r"(\w)\w*\W*", f"$1{new}", 2.2) for new in ["", *news[:1]])
    old_words, new_words = (re.findall(r"\w+|[^\w\s]", each) for each in (text, wanted))
    gone, come = [w for w in old_words if w not in new_words], [w for w in new_words if w not in old_words]
    if len({*gone}) == 1 and len({*come}) <= 1 and len(old_words) > 2:
        yield _replacement(gone[0], "".join(come[:1]), 3.6 + 3 * (gone[0].lower() == "".join(come[:1]).lower()))


def _padding(width: int) -> Operation:
    return function("pad_left", width, "0", apply=lambda text: text.rjust(width, "0"), cost=0.7)


def paddings(wanted: str) -> list[Operation]:
    return [_padding(width) for width in sorted({len(run) for run in re.findall(r"(?<!\d)0\d+|\b0\w+", wanted)})]
