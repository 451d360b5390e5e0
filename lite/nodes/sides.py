"""The settings that all join nodes share: which columns each side contributes, and under what names."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.select import Selected, lossy_cast_notices, missing_column_notices
from lite.notices import Notice
from lite.settings import Options, setting
from lite.sql.combining import free_name


class Side(NamedTuple):
    """One input of a join. `unwanted` are keys that the user dropped, which stay under temporary names until the join.

    If some keys are computed, as when letter case is ignored, `originals` has the column that each key comes from.
    """

    frame: LazyFrame
    keys: list[str]
    unwanted: list[str]
    originals: list[str] = []

    @property
    def written_keys(self) -> list[str]:
        return self.originals or self.keys

    @property
    def is_key(self) -> list[bool]:
        return [name in self.keys for name in self.frame.columns]


class Sides(Options, kw_only=True):
    suffix: Annotated[
        str, setting("Suffix", "Added to a right column whose name the left table also has.", advanced=True)
    ] = "_right"
    left_columns: Annotated[list[Selected], setting("Left columns", editor="selection", advanced=True)] = []
    right_columns: Annotated[
        list[Selected], setting("Right columns", editor="right_selection", input=1, advanced=True)
    ] = []

    lenient: flowfile_switches.LenientColumnLists = False

    def _side(self, frame: LazyFrame, listed: list[Selected], keys: Sequence[str], label: str, as_listed: bool) -> Side:
        if not listed:
            return Side(frame, list(keys), [])
        present = frame.columns_including([*keys, *(each.name for each in listed if not self.lenient)])
        columns = {each.name: each for each in listed if each.name in present}
        columns |= {name: Selected(name=name) for name in present if name not in columns}
        columns = columns if as_listed else {name: columns[name] for name in present}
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

    def add_suffix(self, left: Side, right: Side) -> Side:
        """Add the suffix to those columns of the right side whose names the left side also has."""
        left_names, right_names = left.frame.columns, right.frame.columns
        names = {
            name: free_name(name, self.suffix, [*left_names, *right_names])
            for name in right_names
            if name in left_names
        }
        frame = right.frame.rename(names) if names else right.frame
        return Side(frame, [names.get(key, key) for key in right.keys], right.unwanted)

    def column_list_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        notices = []
        for frame, listed in [(left, self.left_columns), (right, self.right_columns)] if self.lenient else []:
            kept = [each for each in listed if each.keep]
            notices += missing_column_notices(frame, [each.name for each in kept])
            notices += lossy_cast_notices(
                frame, {each.name: each.type for each in kept if each.type and each.name in frame.columns}
            )
        return notices


def drop_unwanted_keys(frame: LazyFrame, *sides: Side) -> LazyFrame:
    unwanted = [name for side in sides for name in side.unwanted if name in frame.columns]
    return frame.drop(unwanted) if unwanted else frame
