"""The list of a Replace values step, and how two such lists become one."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Annotated

from lite.nodes.base import parameters_in
from lite.settings import Options, setting
from lite.sql.user_query import REFERENCE, fill_text


class Replacement(Options, kw_only=True):
    old: Annotated[str | None, setting("Value")] = ""
    new: Annotated[str | None, setting("New value")] = ""

    @classmethod
    def of_data(cls, old: str, new: str) -> "Replacement":
        """For texts from a table, in which nothing is a parameter."""
        return cls(old=REFERENCE.sub(r"$\g<0>", old), new=REFERENCE.sub(r"$\g<0>", new))

    def filled(self) -> tuple[str | None, str | None]:
        old, new = (
            fill_text(text, parameters_in(text)) if text and "${" in text else text for text in (self.old, self.new)
        )
        return old, new


def _possible_value(text: str | None) -> object:
    """What the text would be in a column that is not text."""
    for parse in (Decimal, datetime.datetime.fromisoformat, datetime.time.fromisoformat):
        with suppress(ValueError, ArithmeticError):
            return text and parse(text.strip())
    return {"true": "true", "false": "false"}.get((text or "").lower(), text)


def chain(earlier: Sequence[Replacement], later: Sequence[Replacement]) -> list[Replacement] | None:
    """One list that does what these two do in turn, or None if that depends on the column's type."""
    first, second = ({each.old: each.new for each in listed} for listed in (earlier, later))
    # 1.50 is 1.5 in a column of numbers, but not in one of text.
    unmatched = [text for text in (*first, *first.values()) if text not in second]
    if set(map(_possible_value, unmatched)) & set(map(_possible_value, second)):
        return None
    pairs = {old: second.get(new, new) for old, new in first.items()}
    pairs |= {old: new for old, new in second.items() if old not in first}
    return [Replacement(old=old, new=new) for old, new in pairs.items() if old != new]
