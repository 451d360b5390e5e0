from typing import Annotated, Any

from lite.api.expressions.functions import row_index
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SettingsError
from lite.nodes import flowfile_switches
from lite.nodes.base import MAIN, Declaration, Node, chosen_columns, required
from lite.nodes.join_report import match_notices
from lite.nodes.sides import Side, Sides, drop_unwanted_keys
from lite.notices import Notice
from lite.plan.relations import JoinKind
from lite.settings import ColumnName, Options, setting

_KINDS = {
    "inner": "Rows that match (inner)",
    "left": "All left rows (left)",
    "right": "All right rows (right)",
    "full": "All rows of both (full)",
    "semi": "Left rows that match (semi)",
    "anti": "Left rows with no match (anti)",
    "cross": "Every pair (cross)",
}
_KEYED = {"how": [kind for kind in _KINDS if kind != "cross"]}


class Keys(Options, kw_only=True):
    left: Annotated[ColumnName, setting("Left column")] = ""
    right: Annotated[ColumnName, setting("Right column", input=1)] = ""


class Join(Sides, Node, kw_only=True):
    """Puts the rows of two tables side by side where their keys are equal. A null key matches nothing."""

    declared = Declaration(
        "join",
        "Join",
        "Combine",
        "merge",
        inputs=("left", "right"),
        outputs=(MAIN, "matched", "left_only", "right_only"),
        initial_settings={"on": [{}]},
        rank=1,
        search_terms="vlookup xlookup lookup merge match reconcile",
    )

    how: Annotated[JoinKind, setting("Keep", labels=_KINDS)] = "inner"
    on: Annotated[list[Keys], setting("Match on", item="key", when=_KEYED)] = []
    lookup: Annotated[
        bool,
        setting("It is a lookup", "Fail if a key is in the right table twice, which would multiply rows.", when=_KEYED),
    ] = False
    once: Annotated[
        bool,
        setting(
            "Pair each row only once",
            "For reconciling. Rows with the same key are paired in their order, and those left over have no match.",
            when=_KEYED,
        ),
    ] = False

    keep_keys: flowfile_switches.KeepKeys = False

    def _keys(self) -> tuple[list[str], list[str]]:
        message = "Choose the columns to match on."
        keys = [] if self.how == "cross" else required(self.on, message)
        return [required(key.left, message) for key in keys], [required(key.right, message) for key in keys]

    def _number_repeated_keys(self, left: Side, right: Side) -> tuple[Side, Side]:
        if not self.once or self.how == "cross":
            return left, right
        if self.lookup:
            raise SettingsError("A lookup uses a right row many times, so it cannot pair each row only once.")
        return _with_occurrence_key(left, "left"), _with_occurrence_key(right, "right")

    def _join(self, left: Side, right: Side, how: JoinKind) -> LazyFrame:
        options: dict[str, Any] = {
            "suffix": self.suffix,
            "validate": "m:1" if self.lookup and how != "cross" else "m:m",
        }
        options["coalesce"] = False if self.keep_keys else None
        keys: dict[str, Any] = {"left_on": chosen_columns(left.keys), "right_on": chosen_columns(right.keys)}
        joined = left.frame.join(right.frame, how=how, **keys, **options)
        if self.keep_keys:
            joined = flowfile_switches.move_lookup_keys_last(joined, how, left.is_key, right.is_key)
        return drop_unwanted_keys(joined, left, right)

    def apply(self, left: LazyFrame, right: LazyFrame) -> dict[str, LazyFrame]:
        left_keys, right_keys = self._keys()
        sides = self._number_repeated_keys(*self.sides(left, right, left_keys, right_keys))
        if self.how == "cross":
            pairs = self._join(*sides, "cross")
            return {MAIN: pairs, "matched": pairs, "left_only": left.clear(), "right_only": right.clear()}
        unselected = self._number_repeated_keys(Side(left, left_keys, []), Side(right, right_keys, []))
        main = self._join(*(unselected if self.how in ("semi", "anti") else sides), self.how)
        retyped = any(each.type for each in (*self.left_columns, *self.right_columns))
        left_side, right_side = sides if retyped else unselected
        return {
            MAIN: main,
            "matched": main if self.how == "inner" else self._join(*sides, "inner"),
            "left_only": _unmatched_rows(left_side, right_side),
            "right_only": _unmatched_rows(right_side, left_side),
        }

    def row_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        found = self.column_list_notices(left, right)
        if self.how in ("cross", "semi", "anti"):
            return found
        return found + match_notices(*self.sides(left, right, *self._keys()), self.how, self.once, self.lookup)

    def caption(self) -> str:
        keys = ", ".join(key.left for key in self.on if key.left and self.how != "cross")
        return f"{self.how} on {keys}" if keys else self.how


def _with_occurrence_key(side: Side, label: str) -> Side:
    """Number the rows that share a key, and make that number one more key, so that each row matches at most once."""
    name = f"turn ({label} key)"
    frame = side.frame.with_columns(row_index().over(*chosen_columns(side.keys)).alias(name))
    return Side(frame, [*side.keys, name], [*side.unwanted, name])


def _unmatched_rows(side: Side, other: Side) -> LazyFrame:
    rows = side.frame.join(
        other.frame, how="anti", left_on=chosen_columns(side.keys), right_on=chosen_columns(other.keys)
    )
    return drop_unwanted_keys(rows, side)
