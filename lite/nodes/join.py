from typing import Annotated, Any

from lite.api.expressions.functions import row_index
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SettingsError
from lite.nodes import flowfile_switches
from lite.nodes.base import MAIN, Declaration, Node, chosen_columns, required
from lite.nodes.join_keys import Ignored, Key, by_key, with_comparable_keys
from lite.nodes.join_misses import KeyCounts, conversion_notices, open_range_notices, text_misses
from lite.nodes.join_pairs import Pairing
from lite.nodes.join_report import match_notices, pair_notices
from lite.nodes.sides import Side, Sides, drop_unwanted_keys
from lite.notices import Notice
from lite.plan.relations import JoinKind
from lite.settings import setting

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
_IGNORED = {"nothing": "Nothing", "case": "Letter case", "spaces": "Spaces", "both": "Letter case and spaces"}


class Join(Sides, Node, kw_only=True):
    """Puts the rows of two tables side by side where their keys are equal, in a range, or nearest. A null key matches nothing."""

    declared = Declaration(
        "join",
        "Join",
        "Combine",
        "merge",
        inputs=("left", "right"),
        outputs=(MAIN, "matched", "left_only", "right_only"),
        initial_settings={"on": [{}]},
        rank=1,
        search_terms="vlookup xlookup lookup merge queries match reconcile between range band interval overlap date non-equi "
        "inequality conditional nearest closest approximate asof as-of case insensitive anti semi outer",
    )

    how: Annotated[JoinKind, setting("Keep", labels=_KINDS)] = "inner"
    on: Annotated[list[Key], setting("Match on", item="key", when=_KEYED)] = []
    ignore: Annotated[Ignored, setting("In text keys, ignore", labels=_IGNORED, when=_KEYED)] = "nothing"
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

    @property
    def _on(self) -> list[Key]:
        return [] if self.how == "cross" else required(self.on, "Choose the columns to match on.")

    @property
    def _is_all_equal(self) -> bool:
        return all(key.operator == "equals" for key in self._on)

    def _keyed_sides(self, left: LazyFrame, right: LazyFrame, as_selected: bool = True) -> tuple[Side, Side]:
        message = "Choose the columns to match on."
        left_keys = [required(name, message) for key in self._on for name in key.left_names]
        right_keys = [required(name, message) for key in self._on for name in key.right_names]
        whole = Side(left, left_keys, []), Side(right, right_keys, [])
        sides = self.sides(left, right, left_keys, right_keys) if as_selected else whole
        return with_comparable_keys(*sides, self.on, self.ignore) if self._on else sides

    def _equal_keys(self, left: Side, right: Side) -> tuple[Side, Side]:
        """The sides with only those of their keys that must be equal."""

        def kept(left_names: list[str], right_names: list[str]) -> list[list[str]]:
            pairs = [
                (a, b)
                for key, (a, *_), (b, *_) in by_key(self._on, left_names, right_names)
                if key.operator == "equals"
            ]
            return [[a for a, _ in pairs], [b for _, b in pairs]]

        keys, written = kept(left.keys, right.keys), kept(left.written_keys, right.written_keys)
        first, second = (
            side._replace(keys=keys[at], originals=written[at] if side.originals else [])
            for at, side in enumerate((left, right))
        )
        return first, second

    def _number_repeated_keys(self, left: Side, right: Side) -> tuple[Side, Side]:
        if not self.once or self.how == "cross":
            return left, right
        if self.lookup:
            raise SettingsError("A lookup uses a right row many times, so it cannot pair each row only once.")
        return _with_occurrence_key(left, "left"), _with_occurrence_key(right, "right")

    def _join(self, left: Side, right: Side, how: JoinKind, equal: tuple[Side, Side]) -> LazyFrame:
        """As in any join, one side's copies of the `equal` keys are left out, even if other columns stand in for them."""
        if how in ("inner", "left") and not self.keep_keys:
            right = _without(right, equal[1].written_keys)
        elif how == "right" and not self.keep_keys:
            left = _without(left, equal[0].written_keys)
        options: dict[str, Any] = {
            "suffix": self.suffix,
            "validate": "m:1" if self.lookup and how != "cross" and self._is_all_equal else "m:m",
        }
        options["coalesce"] = False if self.keep_keys else None
        keys: dict[str, Any] = {"left_on": chosen_columns(left.keys), "right_on": chosen_columns(right.keys)}
        joined = left.frame.join(right.frame, how=how, **keys, **options)
        if self.keep_keys:
            joined = flowfile_switches.move_lookup_keys_last(joined, how, left.is_key, right.is_key)
        return drop_unwanted_keys(joined, left, right)

    def apply(self, left: LazyFrame, right: LazyFrame) -> dict[str, LazyFrame]:
        keyed = self._keyed_sides(left, right)
        if self.how == "cross":
            pairs = self._join(*keyed, "cross", keyed)
            return {MAIN: pairs, "matched": pairs, "left_only": left.clear(), "right_only": right.clear()}
        if not self._is_all_equal:
            return self._apply_by_pairs(left, right, keyed)

        def unselected() -> tuple[Side, Side]:
            has_lists = self.left_columns or self.right_columns
            return (
                self._number_repeated_keys(*self._keyed_sides(left, right, as_selected=False)) if has_lists else sides
            )

        sides = self._number_repeated_keys(*keyed)
        main = self._join(*(unselected() if self.how in ("semi", "anti") else sides), self.how, keyed)
        left_side, right_side = sides if self._is_retyped else unselected()
        return {
            MAIN: main,
            "matched": main if self.how == "inner" else self._join(*sides, "inner", keyed),
            "left_only": _unmatched_rows(left_side, right_side),
            "right_only": _unmatched_rows(right_side, left_side),
        }

    @property
    def _is_retyped(self) -> bool:
        return any(each.type for each in (*self.left_columns, *self.right_columns))

    def _pairing(self, left: LazyFrame, right: LazyFrame, keyed: tuple[Side, Side]) -> Pairing:
        """It is remembered, so that the notices count the pairs that the outputs have already computed."""
        return left.engine.remember((repr(self), left, right), lambda: Pairing(*keyed, self.on))

    def _apply_by_pairs(self, left: LazyFrame, right: LazyFrame, keyed: tuple[Side, Side]) -> dict[str, LazyFrame]:
        if self.once:
            raise SettingsError('"Pair each row only once" needs keys that are all equal. Turn it off.')
        pairing, equal = self._pairing(left, right, keyed), self._equal_keys(*keyed)

        def joined(how: JoinKind) -> LazyFrame:
            if how == "semi" or how == "anti":
                return pairing.filter(left, "left", how)
            return self._join(*pairing.as_equal_keys(how in ("left", "full"), self.lookup), how, equal)

        main = joined(self.how)
        whole = [drop_unwanted_keys(side.frame, side) for side in keyed] if self._is_retyped else [left, right]
        return {
            MAIN: main,
            "matched": main if self.how == "inner" else joined("inner"),
            "left_only": pairing.filter(whole[0], "left", "anti"),
            "right_only": pairing.filter(whole[1], "right", "anti"),
        }

    def row_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        found = self.column_list_notices(left, right)
        if self.how == "cross":
            return found
        keyed = self._keyed_sides(left, right)
        equal_keys = {position: key for position, key in enumerate(self.on) if key.operator == "equals"}
        counts = KeyCounts(*self._equal_keys(*keyed)) if equal_keys else None
        # What can be mended comes first, since it may be the cause of the rest.
        found += text_misses(counts, equal_keys, self.ignore) if counts else []
        found += conversion_notices(keyed[0], "left") + conversion_notices(keyed[1], "right")
        found += open_range_notices(*keyed, self.on)
        if self.how in ("semi", "anti"):
            return found
        if counts and self._is_all_equal:
            return found + match_notices(counts, self.how, self.once, self.lookup)
        return found + pair_notices(self._pairing(left, right, keyed), self.on, self.how)

    def caption(self) -> str:
        keys = ", ".join(str(key) for key in self.on if key.left and self.how != "cross")
        return f"{self.how} on {keys}" if keys else self.how


def _without(side: Side, names: list[str]) -> Side:
    """Drop these columns, except for those that the join needs as keys."""
    dropped = [name for name in dict.fromkeys(names) if name not in side.keys]
    return side._replace(frame=side.frame.drop(chosen_columns(dropped))) if dropped else side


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
