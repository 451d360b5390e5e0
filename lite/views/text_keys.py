"""Keys that are equal for texts that look or sound alike."""

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call

# A minus, a point or a comma that is part of a number is kept, as are signs such as those of C++ and A-.
_WORD = r"(?:(?:^|\s)-)?\d+(?:[.,]\d+)*|\p{L}{1,2}[+#-]+(?:\s|$)|[\p{L}\p{M}]+|[\p{S}\p{No}%]"

# English spellings of one sound, in the order in which they are rewritten. Capitals stand for sounds that are settled.
_SOUNDS = [
    (r"(^| )[gkp]n", "${1}n"),
    (r"(^| )wr", "${1}r"),
    (r"(^| )ps", "${1}s"),
    (r"mb( |$)", "m${1}"),
    (r"([aeiou])gh", "${1}"),
    (r"ph|v", "f"),
    (r"ch([rl])", "k${1}"),
    (r"t?s?ch|sh|[st]io", "X"),
    (r"s?c([eiy])", "s${1}"),
    (r"d?g([eiy])", "j${1}"),
    (r"[cq]", "k"),
    (r"x", "ks"),
    (r"z", "s"),
    (r"dt", "t"),
    (r"(^| )[aeiouy]", "${1}A"),
    (r"(^| )w", "${1}W"),
    (r"(^| )h", "${1}H"),
    ("|".join(f"({letter}){letter}+" for letter in "bdfgklmnp"), "".join(f"${{{n}}}" for n in range(1, 10))),
    (r"(r)r+|(s)s+|(t)t+", "${1}${2}${3}"),
    (r"[aeiouyhw]", ""),
]


def plain_words(text: Expr) -> Expr:
    """In lower case, without accents and punctuation, and with one space between words."""
    lower = call("remove_accents", text.str.to_lowercase()).str.replace_all(r"['’]", "")
    return lower.str.extract_all(_WORD).list.join(" ").str.replace_all(r"\s+", " ").str.strip_chars()


def fingerprints(words: Expr) -> list[Expr]:
    """One key that ignores the order of the words, and one that ignores the spaces between them.

    Numbers keep their order and stay apart, since 1/12 is neither 12/1 nor 11/2.
    """
    numbers = numbers_in(words)
    return [
        words.str.split(" ").list.sort().list.join(" ") + numbers,
        words.str.replace_all(" ", "", literal=True) + numbers,
    ]


def numbers_in(words: Expr) -> Expr:
    """The numbers and signs, which a slip of the hand does not explain."""
    return words.str.replace_all(r"[\p{L}\p{M} ]+", " ").str.strip_chars()


def sound(words: Expr) -> Expr:
    """The consonants of each word, as English pronounces them. Digits and other scripts stay as they are."""
    for pattern, replacement in _SOUNDS:
        words = words.str.replace_all(pattern, replacement)
    return words
