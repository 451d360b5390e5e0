"""Digests, and the encodings of text: base64, hex, HTML and URLs."""

import re
from collections.abc import Callable
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call
from lite.dtypes import String
from lite.formula.functions.base import UNREADABLE, Function, as_text, constant

_TAG_END = r"""(?:[^>"']|"[^"]*"|'[^']*')*>"""
_NEVER_SHOWN = r"(?is)<!--.*?-->|<script[\s>].*?</script>|<style[\s>].*?</style>"
_LINE_BREAKS = rf"(?i)(?:</?(?:br|p|div|li|tr|td|th|h[1-6])(?:[\s/]{_TAG_END}|>)\s*)+"


def _digest(name: str) -> Callable[[Expr], Expr]:
    return lambda x: call(name, as_text(x))


def _decode(text: Expr, how: Any = "base64") -> Expr:
    return as_text(text).str.decode(constant(how, str), strict=False).cast(String, strict=False)


def _encode(text: Expr, how: Any = "base64") -> Expr:
    return as_text(text).str.encode(constant(how, str))


def _strip_html(text: Expr) -> Expr:
    shown = as_text(text).str.replace_all(_NEVER_SHOWN, "").str.replace_all(_LINE_BREAKS, " ")
    return call("html_decode", shown.str.replace_all(f"<[/!]?[A-Za-z]{_TAG_END}", "").str.strip_chars())


def _url_decode(text: Expr, plus_is_space: Any = False) -> Expr:
    written = as_text(text)
    return call(
        "url_decode", written.str.replace_all("+", " ", literal=True) if constant(plus_is_space, bool) else written
    )


def _url_parameter(url: Expr, name: Expr) -> Expr:
    return _url_decode(as_text(url).str.extract(f"(?:^|[?&]){re.escape(constant(name, str))}=([^&#]*)"), True)


FUNCTIONS = {
    "html_decode": Function(
        "With the characters that codes such as &amp;, &eacute; and &#233; stand for.",
        lambda text: call("html_decode", as_text(text)),
    ),
    "strip_html": Function("The text that HTML shows: without its tags, and decoded.", _strip_html),
    "url_decode": Function(
        "With the characters that codes such as %20 stand for. Codes that are not UTF-8 give null.",
        _url_decode,
        UNREADABLE,
    ),
    "url_encode": Function("With codes such as %20, for use in a URL.", lambda text: call("url_encode", as_text(text))),
    "url_parameter": Function(
        "The decoded value of name=… in a URL. Null if it is absent.", _url_parameter, searches=True
    ),
    **{
        name: Function(f"The {name.upper()} digest, in hex.", _digest(name))
        for name in ("md5", "sha1", "sha256", "sha512")
    },
    "hash": Function("A 64-bit number, which may differ between releases.", lambda x: x.hash()),
    "encode": Function('As "base64" or "hex".', _encode),
    "decode": Function('From "base64" or "hex". Malformed text is null.', _decode, failure=UNREADABLE),
    "base64_encode": Function("As base64.", lambda text: _encode(text)),
    "base64_decode": Function("From base64.", lambda text: _decode(text), failure=UNREADABLE),
    "hex_encode": Function("As hex.", lambda text: _encode(text, "hex")),
    "hex_decode": Function("From hex.", lambda text: _decode(text, "hex"), failure=UNREADABLE),
}
