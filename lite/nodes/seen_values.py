"""The values that a column had when its step was made, so that the step can tell of new ones."""

import base64
from typing import Annotated

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, col, named
from lite.api.frames.lazyframe import LazyFrame
from lite.settings import ColumnName, Options, setting
from lite.views.texts import as_text

MAX_SEEN = 5_000
_DIGEST_BYTES = 4
_FIRST_ROWS = 4 * MAX_SEEN


def _digest(text: Expr) -> Expr:
    return call("md5", text).str.head(2 * _DIGEST_BYTES)


class SeenValues(Options, kw_only=True):
    """It has a short hash of each value, which keeps a flow small. A guess can be tested against it, so it is private."""

    column: Annotated[ColumnName, setting("Column")] = ""
    hashes: Annotated[str, setting("Hashes of the values")] = ""
    too_many: Annotated[bool, setting("There are too many values")] = False

    def _digests(self) -> list[str]:
        try:
            return base64.b64decode(self.hashes).hex(" ", _DIGEST_BYTES).split()
        except ValueError:  # It was edited by hand, so each value counts as new.
            return []

    def unseen(self, values: LazyFrame, name: str) -> LazyFrame:
        """The rows whose text in this column is new."""
        known = LazyFrame({"digest": self._digests()}, {"digest": dtypes.String}, engine=values.engine)
        return values.drop_nulls(name).join(known, left_on=_digest(col(name)), right_on="digest", how="anti")

    def including(self, frame: LazyFrame, name: str) -> "SeenValues":
        """These values, and those of a column."""
        texts = frame.select(text=as_text(named(name))).drop_nulls()
        # A column of unique values shows as such in its first rows.
        for rows in (texts.head(_FIRST_ROWS), texts):
            found = rows.unique().head(MAX_SEEN + 1).select(_digest(col("text"))).rows()
            digests = sorted({*self._digests(), *(digest for (digest,) in found)})
            if len(digests) > MAX_SEEN:
                return SeenValues(column=self.column, too_many=True)
        return SeenValues(column=self.column, hashes=base64.b64encode(bytes.fromhex("".join(digests))).decode())
