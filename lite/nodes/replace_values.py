import re
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import UNSET, field
from msgspec.structs import replace

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, coalesce, col, column, lit, when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType, String
from lite.errors import DataError, SettingsError
from lite.nodes.base import Declaration, Node, chosen_column
from lite.nodes.exact_values import can_match, comparable, constant, describe, dtype_in, fits, is_one_of
from lite.nodes.join_keys import folded
from lite.nodes.replace_report import unreplaced_notices, unseen_notices
from lite.nodes.replacements import Replacement, chain
from lite.nodes.seen_values import MAX_SEEN, SeenValues
from lite.notices import Choice, Notice, format_count
from lite.settings import ColumnName, ResultName, setting
from lite.sql.combining import free_name
from lite.views.texts import as_text
from lite.views.values import computed

_WITH_LOOKUP = {"lookup": [True]}
# Each row searches the list from its start, so a longer one is joined as a table.
_MAX_SEARCHED = 50
# As numbers, these would lose their zeros or their plus.
_CODE = re.compile(r"\+|-?0\d")

_Pairs = dict[str | None, str | None]


def _as_code(value: Expr, dtype: DataType) -> Expr:
    """As text, to compare with text. A spreadsheet stores the code 7 as 7.0."""
    text = value if dtype == String else value.cast(String)
    return text.str.replace(r"\.0+$", "") if dtypes.is_numeric(dtype) else text


def _without_contradictions(table: LazyFrame, used: LazyFrame) -> LazyFrame:
    """Refuses a lookup table that has several new values for one of the `used` ones."""
    is_repeated = col("old").is_duplicated()
    if table.filter(is_repeated).head(1).rows():
        table = table.join(used, "old", "semi", nulls_equal=True)
        if found := table.filter(is_repeated).sort("old").select(map(as_text, [col("old"), col("new")])).head(2).rows():
            (old, first), (_, second) = found
            raise DataError(
                f"The lookup table replaces {describe(old)} both with {describe(first)} and with {describe(second)}.",
                choices=[Choice(f"Use the {which}", ("repeated",), which) for which in ("first", "last")],
            )
    # An exported script has only this check.
    return table.require(~is_repeated, "The lookup table must have one new value for each value")


class _Replacing(NamedTuple):
    """`rows` are the input's, with a column for each table that was joined, as `joined` names them."""

    rows: LazyFrame
    joined: list[str]
    new: Expr
    is_replaced: Expr


class ReplaceValues(Node, kw_only=True):
    """Replaces whole values of a column, from a list or a lookup table, and tells of values that it has not seen."""

    declared = Declaration(
        "replace_values",
        "Replace values",
        "Transform",
        "replace-all",
        variadic=True,
        rank=7,
        search_terms="recode map group and replace cluster misspelling typo standardize alias lookup dictionary",
    )

    column: Annotated[ColumnName, setting("Column")] = ""
    replacements: Annotated[
        list[Replacement], setting("Replacements", item="replacement", editor="replacements", verbatim=True)
    ] = []
    lookup: Annotated[bool, setting("Use a lookup table", "It is the second input. The list above goes first.")] = False
    lookup_old: Annotated[ColumnName, setting("Its column of values", input=1, when=_WITH_LOOKUP)] = ""
    lookup_new: Annotated[ColumnName, setting("Its column of new values", input=1, when=_WITH_LOOKUP)] = ""
    repeated: Annotated[
        Literal["fail", "first", "last"],
        setting(
            "If it has several new values for one value",
            labels={"fail": "Fail", "first": "Use the first", "last": "Use the last"},
            when=_WITH_LOOKUP,
            advanced=True,
        ),
    ] = "fail"
    ignore_case: Annotated[bool, setting("Ignore letter case and spaces")] = False
    others: Annotated[
        Literal["keep", "null", "fail"],
        setting("Other values", labels={"keep": "Stay as they are", "null": "Become null", "fail": "Fail the run"}),
    ] = "keep"
    name: Annotated[ResultName, setting("New column", placeholder="Change the column itself")] = ""
    tell_new: Annotated[bool, setting("Tell of new values in a later file", advanced=True)] = True
    share_seen: Annotated[
        bool,
        setting(
            "Share hashes of the values seen",
            "The command line needs them in the flow file to tell of new values. "
            "Whoever has the file or a link can then test whether a value was in your data.",
            when={"tell_new": [True]},
            advanced=True,
        ),
    ] = False
    seen: Annotated[
        SeenValues,
        setting("Values seen", "The page keeps hashes of them, to tell of new ones.", editor="learned", verbatim=True),
    ] = field(default_factory=SeenValues)

    def ports(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return ("input", "lookup") if self.lookup else ("input",), self.declared.outputs

    def _key(self, value: Expr, dtype: DataType) -> Expr:
        return folded(value, "both") if self.ignore_case and dtype == String else value

    def _pairs(self, dtype: DataType) -> _Pairs:
        """The replacements that can apply to a column of this type, by the keys of their old values."""
        pairs: _Pairs = {}
        filled = [each.filled() for each in self.replacements]
        keys = [old for old, _ in filled]
        if self.ignore_case and dtype == String:
            olds = LazyFrame({"old": keys}, {"old": String})
            keys = [key for (key,) in olds.select(self._key(col("old"), String)).rows()]
        for position, (key, (old, new)) in enumerate(zip(keys, filled, strict=True)):
            new = new if dtype == String else new or None
            if old == new == "" or not can_match(old, dtype):
                continue
            if pairs.setdefault(key, new) != new:
                raise SettingsError(
                    f"{describe(old)} is replaced twice: with {describe(pairs[key])} and with {describe(new)}.",
                    choices=[Choice("Remove the second", ("replacements", position), UNSET)],
                )
        return pairs

    def _lookup_table(self, lookup: LazyFrame, rows: LazyFrame, dtype: DataType) -> tuple[LazyFrame, Expr]:
        """One row for each old value, and the key to join `rows` on. A row with no new value replaces nothing."""
        message = "Choose the lookup table's columns."
        old, new = chosen_column(self.lookup_old, message), chosen_column(self.lookup_new, message)
        key, old_type = column(self.column), dtype_in(lookup, self.lookup_old)
        if String in (dtype, old_type):
            key, old = self._key(_as_code(key, dtype), String), self._key(_as_code(old, old_type), String)
        table = lookup.select(old=old, new=new).drop_nulls("new")
        if self.repeated != "fail":
            return table.unique("old", keep=self.repeated), key
        return _without_contradictions(table.unique(), rows.select(old=key)), key

    def _result_type(self, dtype: DataType, pairs: _Pairs, lookup: LazyFrame | None) -> DataType:
        """Text, unless one type can hold the new values and those that stay."""
        if lookup is not None:
            looked_up = dtype_in(lookup, self.lookup_new)
            dtype = (dtypes.supertype(dtype, looked_up) or String) if self.others == "keep" else looked_up
        has_code = dtypes.is_numeric(dtype) and any(_CODE.match(new or "") for new in pairs.values())
        return dtype if all(fits(new, dtype) for new in pairs.values()) and not has_code else String

    def _replacing(self, frame: LazyFrame, lookup: LazyFrame | None) -> _Replacing:
        value, dtype = chosen_column(self.column), dtype_in(frame, self.column)
        key, pairs = self._key(value, dtype), self._pairs(dtype)
        is_listed = is_one_of(key, dtype, list(pairs))
        tables = [] if lookup is None else [self._lookup_table(lookup, frame.remove(is_listed), dtype)]
        result_type = self._result_type(dtype, pairs, lookup)
        if dtype == result_type == String and len(pairs) > _MAX_SEARCHED:
            texts = {old: new for old, new in pairs.items() if old is not None and new is not None}
            pairs = {old: new for old, new in pairs.items() if old not in texts}
            lists = frame.clear().select(old=lit(list(texts)), new=lit(list(texts.values())))
            tables[:0] = [(lists.explode("old", "new"), key)] if texts else []

        rows, joined = frame, []
        for table, left_key in tables:
            joined.append(free_name("new value", "_", rows.columns))
            old = free_name("old value", "_", rows.columns)
            renamed = table.select(col("old").alias(old), col("new").cast(result_type).alias(joined[-1]))
            rows = rows.join(renamed, left_on=left_key, right_on=old, how="left", nulls_equal=True, coalesce=False)
            rows = rows.drop(old)

        if self.others == "keep":
            other = value if dtype == result_type else value.cast(result_type)
        else:
            other = lit(None, result_type)
        new = coalesce(*map(col, joined), other) if joined else other
        if listed := {old: new for old, new in pairs.items() if old is not None}:
            olds = [constant(text, dtype) for text in listed]
            news = [constant(text, result_type) for text in listed.values()]
            new = comparable(key, dtype).replace_strict(olds, news, default=new)
        if None in pairs:
            new = when(value.is_not_null()).then(new).otherwise(lit(constant(pairs[None], result_type)))
        is_replaced = any_horizontal(is_one_of(key, dtype, list(pairs)), *(col(name).is_not_null() for name in joined))
        return _Replacing(rows, joined, new, is_replaced)

    def apply(self, frame: LazyFrame, lookup: LazyFrame | None = None) -> LazyFrame:
        rows, joined, new, is_replaced = self._replacing(frame, lookup)
        if self.others == "fail":
            rule = f'Each value of "{self.column}" must have a replacement'
            rows = rows.require(is_replaced | column(self.column).is_null(), rule)
        rows = rows.with_columns(new.alias(self.name or self.column))
        return rows.drop(joined) if joined else rows

    def _tells_new(self, frame: LazyFrame, lookup: LazyFrame | None) -> bool:
        """New amounts and dates are to be expected, so only text and what becomes text is watched."""
        dtype = dtype_in(frame, self.column)
        is_text = String in (dtype, self._result_type(dtype, self._pairs(dtype), lookup))
        return self.tell_new and self.others == "keep" and is_text

    def learned_from_rows(self, frame: LazyFrame, lookup: LazyFrame | None = None) -> dict[str, Any]:
        if self.seen.column == self.column or not self._tells_new(frame, lookup):
            return {}
        seen = SeenValues(column=self.column).including(frame, self.column)
        return {"seen": seen} if seen.hashes or seen.too_many else {}

    def _outcomes(self, frame: LazyFrame, lookup: LazyFrame | None) -> LazyFrame:
        """Each distinct `value` as text, with its `rows`, its `new` value and whether it `is_replaced`."""
        count = free_name("rows", "_", [self.column])
        rows, _, new, is_replaced = self._replacing(frame.group_by(column(self.column)).len(count), lookup)
        outcomes = rows.select(
            value=as_text(column(self.column)), rows=count, new=as_text(new), is_replaced=is_replaced
        )
        return computed(outcomes)

    def row_notices(self, frame: LazyFrame, lookup: LazyFrame | None = None) -> list[Notice]:
        notices, dtype = [], dtype_in(frame, self.column)
        if not self.name and dtype != String == self._result_type(dtype, self._pairs(dtype), lookup):
            notices.append(Notice(f'"{self.column}" was {dtype}. It is now text, to hold the new values.'))
        is_watching = self.seen.column == self.column and self._tells_new(frame, lookup)
        if is_watching and self.seen.too_many:
            notices.append(Notice(f'"{self.column}" has over {MAX_SEEN:,} values, too many to tell which are new.'))
            is_watching = False
        reports_others = self.others == "null" or (self.others == "keep" and self.lookup)
        if is_watching or reports_others:
            outcomes = self._outcomes(frame, lookup)
            notices += unreplaced_notices(outcomes, self.others == "null") if reports_others else []
            notices += unseen_notices(outcomes, self.seen, self.replacements) if is_watching else []
        return notices

    def followed_by(self, later: "ReplaceValues") -> "ReplaceValues | None":
        """One step that does the work of both, if there is one. Neither may name a parameter."""
        is_plain = all(
            each.column == self.column and each.others == "keep" and not (each.lookup or each.ignore_case or each.name)
            for each in (self, later)
        )
        chained = chain(self.replacements, later.replacements) if is_plain else None
        return None if chained is None else replace(self, replacements=chained)

    def caption(self) -> str:
        parts = [format_count(len(self.replacements), "value")] * bool(self.replacements) + ["lookup"] * self.lookup
        return f"{self.column}: {' and '.join(parts)}" if parts else self.column
