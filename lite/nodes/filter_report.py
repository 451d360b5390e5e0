"""Notices about the values that a Filter looks for and no row has."""

from collections.abc import Callable, Sequence

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import sources_of
from lite.nodes.exact_values import describe, nearest_value
from lite.nodes.formula import count_rows
from lite.notices import Choice, Notice, format_count
from lite.views.texts import as_text

_FIRST_ROWS = 10_000
_MAX_TOLD = 3

Texts = Sequence[str | None]
# Gives the path and the new value of the setting that has the second text in place of the first.
Correction = Callable[[str, str], tuple[tuple[str | int, ...], str]]


def _absent(frame: LazyFrame, name: str, texts: Texts, matches: Callable[[Texts], Expr]) -> Texts:
    found = frame.filter(matches(texts)).select(named(name)).unique()
    shown = {text for (text,) in found.select(as_text(named(name))).rows()}
    others = [text for text in texts if text not in shown]
    # A value may be written in another way than it is shown, as 1.50 for 1.5.
    counts = count_rows(found, [matches([text]) for text in others]) if shown else [0] * len(others)
    return [text for text, count in zip(others, counts, strict=True) if not count]


def is_partly_fetched(frame: LazyFrame) -> bool:
    return any(source.has_unfetched_parts for source in sources_of(frame.plan))


def unmatched_value_notices(
    frame: LazyFrame, name: str, texts: Texts, matches: Callable[[Texts], Expr], correct: Correction, excludes: bool
) -> list[Notice]:
    """A value to exclude may well be absent, so that is a warning only if a similar one is there."""
    absent: Texts = list(dict.fromkeys(texts))
    if is_partly_fetched(frame):  # The first rows, or the nearest value, would take all of the table's files.
        absent = _absent(frame, name, absent, matches) if absent and not excludes else []
        return [Notice(f'No row has {describe(text)} in "{name}".', "warning") for text in absent[:_MAX_TOLD]]
    # The first rows have most values, which saves a second pass over a large file.
    for rows in (frame.head(_FIRST_ROWS), frame):
        absent = absent and _absent(rows, name, absent, matches)
    if not absent or not frame.engine.count(frame.head(1).plan):
        return []
    notices = []
    for text in absent[:_MAX_TOLD]:
        message = f'No row has {describe(text)} in "{name}".'
        nearest = nearest_value(frame, name, text) if text else None
        if text and nearest is not None and nearest not in texts:
            use = Choice(f"Use {describe(nearest)}", *correct(text, nearest))
            notices.append(Notice(f"{message} The nearest value is {describe(nearest)}.", "warning", (use,)))
        else:
            notices.append(Notice(message, "info" if excludes else "warning"))
    if more := absent[_MAX_TOLD:]:
        notices.append(Notice(f'No row has {format_count(len(more), "more listed value")} in "{name}".'))
    return notices
