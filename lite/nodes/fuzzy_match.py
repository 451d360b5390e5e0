from typing import Annotated, Literal

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, max_horizontal, min_horizontal, sum_horizontal
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import MAIN, Declaration, Node, all_chosen, required
from lite.nodes.join import Keys
from lite.nodes.sides import Sides, without
from lite.notices import Notice
from lite.settings import setting

_METHODS = {
    "levenshtein": "Edits (Levenshtein)",
    "damerau_levenshtein": "Edits and swaps (Damerau)",
    "jaro": "Jaro",
    "jaro_winkler": "Same start (Jaro-Winkler)",
    "hamming": "Same places (Hamming)",
    "indel": "Insertions and deletions",
}
_SCORED_AS = {"hamming": "same_places", "indel": "fuzzy"}
# A float's error must not drop a score that is just at the threshold.
_SLACK = 1e-9


class Likeness(Keys, kw_only=True):
    method: Annotated[Literal[tuple(_METHODS)], setting("Method", labels=_METHODS)] = "levenshtein"  # type: ignore[valid-type]
    threshold: Annotated[float, Meta(ge=0, le=100), setting("Least likeness, in percent")] = 80
    name: Annotated[str, setting("Score column", placeholder="Score column (optional)")] = ""


class FuzzyMatch(Sides, Node, kw_only=True):
    """Joins rows whose texts are alike, and adds a score: 1 for equal texts. It compares every pair of distinct texts."""

    declared = Declaration(
        "fuzzy_match",
        "Fuzzy match",
        "Combine",
        "equal-approximately",
        inputs=("left", "right"),
        outputs=(MAIN, "left_only"),
        starter={"on": [{}]},
        rank=3,
        also="similar approximate",
    )

    on: Annotated[list[Likeness], setting("Compare", item="comparison")] = []
    how: Annotated[
        Literal["inner", "left"], setting("Keep", labels={"inner": "Rows that match", "left": "All left rows"})
    ] = "inner"
    best_only: Annotated[bool, setting("Only the best match of each left row")] = False
    ignore_case: Annotated[bool, setting("Ignore letter case")] = True

    table_order: flowfile_switches.TableOrder = False

    def notices(self, frame: LazyFrame) -> list[Notice]:
        shares = sorted({each.threshold for each in self.on if 0 < each.threshold <= 1})
        text = "A likeness of {0:g}% lets nearly any pair match. For {1:g}%, write {1:g}."
        return [Notice(text.format(share, share * 100), "warning") for share in shares]

    def _text(self, name: str) -> Expr:
        text = column(name).cast("String")
        return text.str.to_lowercase() if self.ignore_case else text

    def apply(self, left: LazyFrame, right: LazyFrame) -> dict[str, LazyFrame]:
        request = "Choose the columns to compare."
        wanted = [required(each.left, request) for each in required(self.on, request)]
        sought = [required(each.right, request) for each in self.on]
        ours, theirs = self.sides(left, right, wanted, sought, as_listed=not self.table_order)
        theirs = self.apart(ours, theirs)
        left_keys, right_keys = (all_chosen(list(dict.fromkeys(side.keys))) for side in (ours, theirs))
        pairs = ours.frame.select(left_keys).unique().join(theirs.frame.select(right_keys).unique(), how="cross")
        scores = []
        for each, a, b in zip(self.on, ours.keys, theirs.keys, strict=True):
            texts, least = (self._text(a), self._text(b)), each.threshold / 100 - _SLACK
            if not each.method.startswith("jaro") and each.method != "indel":
                # Texts whose lengths differ too much cannot be alike, which is much cheaper to see.
                short, long = (
                    pick(text.str.len_chars() for text in texts) for pick in (min_horizontal, max_horizontal)
                )
                pairs = pairs.filter(short >= long * least)
            scores.append(each.name or f"{a}_vs_{b}_{each.method}")
            score = texts[0].str.similarity(texts[1], _SCORED_AS.get(each.method, each.method))
            pairs = pairs.select("*", score.alias(scores[-1])).filter(column(scores[-1]) >= least)
        matches = pairs.join(theirs.frame, right_keys).cache()
        if self.best_only:
            matches = matches.sort(sum_horizontal(all_chosen(scores)), descending=True).unique(left_keys, keep="first")
        joined = ours.frame.join(matches, left_keys, self.how)
        return {
            MAIN: without(
                joined.select(*all_chosen([*ours.frame.columns, *theirs.frame.columns, *scores])), ours, theirs
            ),
            "left_only": without(ours.frame.join(matches, left_keys, "anti"), ours),
        }

    def row_notices(self, left: LazyFrame, right: LazyFrame) -> list[Notice]:
        return self.leniencies(left, right)

    def caption(self) -> str:
        return ", ".join(f"{each.left} ≈ {each.right}" for each in self.on if each.left)
