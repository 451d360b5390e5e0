"""What the nodes that put two tables side by side share: which columns each side gives, and under what names."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.select import Selected, absent, losses
from lite.notices import Notice
from lite.settings import Options, setting
from lite.sql.combining import free_name


class Side(NamedTuple):
    """A key that is not wanted stays, under a name of its own, until the tables have been joined."""

    frame: LazyFrame
    keys: list[str]
    unwanted: list[str]

    @property
    def is_key(self) -> list[bool]:
        return [name in self.keys for name in self.frame.columns]


class Sides(Options, kw_only=True):
    suffix: Annotated[str, setting("Suffix", "For right columns whose name is taken.", advanced=True)] = "_right"
    left_columns: Annotated[list[Selected], setting("Left columns", editor="selection", advanced=True)] = []
    right_columns: Annotated[
        list[Selected], setting("Right columns", editor="right_selection", input=1, advanced=True)
    ] = []

    lenient: flowfile_switches.LenientColumnLists = False

    def _side(self, frame: LazyFrame, listed: list[Selected], keys: Sequence[str], label: str, as_listed: bool) -> Side:
        if not listed:
            return Side(frame, list(keys), [])
        there = frame.columns_including([*keys, *(each.name for each in listed if not self.lenient)])
        columns = {each.name: each for each in listed if each.name in there}
        columns |= {name: Selected(name=name) for name in there if name not in columns}
        columns = columns if as_listed else {name: columns[name] for name in there}
        unwanted = {key: f"{key} ({label} key)" for key in keys if not columns[key].keep}
        columns |= {key: Selected(name=key, rename=name, type=columns[key].type) for key, name in unwanted.items()}
        selected = frame.select(*(each.value(self.lenient) for each in columns.values() if each.keep))
        return Side(selected, [columns[key].rename or key for key in keys], list(unwanted.values()))

    def sides(
        self,
        left: LazyFrame,
        right: LazyFrame,
        left_keys: Sequence[str] = (),
        right_keys: Sequence[str] = (),
        as_listed: bool = True,
    ) -> tuple[Side, Side]:
        """Unless `as_listed`, the columns keep the order that they have in their table."""
        return (
            self._side(left, self.left_columns, left_keys, "left", as_listed),
            self._side(right, self.right_columns, right_keys, "right", as_listed),
        )

    def apart(self, left: Side, right: Side) -> Side:
        """The right side, with no name that the left one has."""
        taken, own = left.frame.columns, right.frame.columns
        names = {name: free_name(name, self.suffix, [*taken, *own]) for name in own if name in taken}
        frame = right.frame.rename(names) if names else right.frame
        return Side(frame, [names.get(key, key) for key in right.keys], right.unwanted)

    def leniencies(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        found = []
        for frame, listed in [(left, self.left_columns), (right, self.right_columns)] if self.lenient else []:
            kept = [each for each in listed if each.keep]
            found += absent(frame, [each.name for each in kept])
            found += losses(frame, {each.name: each.type for each in kept if each.type and each.name in frame.columns})
        return found


def without(frame: LazyFrame, *sides: Side) -> LazyFrame:
    unwanted = [name for side in sides for name in side.unwanted if name in frame.columns]
    return frame.drop(unwanted) if unwanted else frame
