from typing import Annotated, Literal

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, sum_horizontal
from lite.api.frames.joins import SCORE_TOLERANCE
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import MAIN, Declaration, Node, chosen_columns, required
from lite.nodes.sides import Sides, drop_unwanted_keys
from lite.notices import Notice
from lite.settings import ColumnName, Options, setting

_METHODS = {
    "levenshtein": "Edits (Levenshtein)",
    "damerau_levenshtein": "Edits and swaps (Damerau)",
    "jaro": "Jaro",
    "jaro_winkler": "Same start (Jaro-Winkler)",
    "hamming": "Same positions (Hamming)",
    "indel": "Insertions and deletions",
}
_SCORED_AS = {"hamming": "same_places", "indel": "fuzzy"}


class Comparison(Options, kw_only=True):
    left: Annotated[ColumnName, setting("Left column")] = ""
    right: Annotated[ColumnName, setting("Right column", input=1)] = ""
    method: Annotated[Literal[tuple(_METHODS)], setting("Method", labels=_METHODS)] = "levenshtein"  # type: ignore[valid-type]
    threshold: Annotated[float, Meta(ge=0, le=100), setting("Minimum similarity, in percent")] = 80
    name: Annotated[str, setting("Score column", placeholder="Score column (optional)")] = ""

    @property
    def scored_as(self) -> str:
        return _SCORED_AS.get(self.method, self.method)

    @property
    def strictness(self) -> float:
        """Roughly how few pairs pass. Jaro gives unrelated texts about half of the full score."""
        return 2 * self.threshold - 100 if self.method.startswith("jaro") else self.threshold


class FuzzyMatch(Sides, Node, kw_only=True):
    """Joins rows whose texts are similar, and adds a score: 1 for equal texts. It finds every pair that reaches the minimum."""

    declared = Declaration(
        "fuzzy_match",
        "Fuzzy match",
        "Combine",
        "equal-approximately",
        inputs=("left", "right"),
        outputs=(MAIN, "left_only"),
        initial_settings={"on": [{}]},
        rank=3,
        search_terms="similar approximate fuzzy merge lookup join typos misspelled spelling levenshtein record linkage names",
    )

    on: Annotated[list[Comparison], setting("Compare", item="comparison")] = []
    how: Annotated[
        Literal["inner", "left"], setting("Keep", labels={"inner": "Rows that match", "left": "All left rows"})
    ] = "inner"
    best_only: Annotated[bool, setting("Only the best match of each left row")] = False
    ignore_case: Annotated[bool, setting("Ignore letter case")] = True

    table_order: flowfile_switches.TableOrder = False

    def notices(self, frame: LazyFrame) -> list[Notice]:
        fractions = sorted({each.threshold for each in self.on if 0 < each.threshold <= 1})
        text = "A similarity of {0:g}% lets nearly any pair match. For {1:g}%, write {1:g}."
        return [Notice(text.format(fraction, fraction * 100), "warning") for fraction in fractions]

    def _text(self, name: str) -> Expr:
        text = column(name).cast("String")
        return text.str.to_lowercase() if self.ignore_case else text

    def apply(self, left: LazyFrame, right: LazyFrame) -> dict[str, LazyFrame]:
        message = "Choose the columns to compare."
        left_names = [required(each.left, message) for each in required(self.on, message)]
        right_names = [required(each.right, message) for each in self.on]
        left_side, right_side = self.sides(left, right, left_names, right_names, as_listed=not self.table_order)
        right_side = self.add_suffix(left_side, right_side)
        left_keys, right_keys = (chosen_columns(list(dict.fromkeys(side.keys))) for side in (left_side, right_side))
        compared = [
            (each, a, b, each.name or f"{a}_vs_{b}_{each.method}")
            for each, a, b in zip(self.on, left_side.keys, right_side.keys, strict=True)
        ]
        scores = [name for *_, name in compared]
        # The strictest comparison finds the pairs, and the others filter them.
        (first, a, b, name), *others = sorted(compared, key=lambda item: item[0].strictness, reverse=True)
        pairs = (
            left_side.frame.select(left_keys)
            .unique()
            .join_similar(
                right_side.frame.select(right_keys).unique(),
                self._text(a),
                self._text(b),
                threshold=first.threshold / 100,
                method=first.scored_as,
                score=name,
            )
        )
        for each, a, b, name in others:
            score = self._text(a).str.similarity(self._text(b), each.scored_as).alias(name)
            pairs = pairs.select("*", score).filter(column(name) >= each.threshold / 100 - SCORE_TOLERANCE)
        matches = pairs.join(right_side.frame, right_keys).cache()
        if self.best_only:
            matches = matches.sort(sum_horizontal(chosen_columns(scores)), descending=True).unique(
                left_keys, keep="first"
            )
        joined = left_side.frame.join(matches, left_keys, self.how)
        return {
            MAIN: drop_unwanted_keys(
                joined.select(*chosen_columns([*left_side.frame.columns, *right_side.frame.columns, *scores])),
                left_side,
                right_side,
            ),
            "left_only": drop_unwanted_keys(left_side.frame.join(matches, left_keys, "anti"), left_side),
        }

    def row_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        return self.column_list_notices(left, right)

    def caption(self) -> str:
        return ", ".join(f"{each.left} ≈ {each.right}" for each in self.on if each.left)
