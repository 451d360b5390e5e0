"""First settings that suit the data. The user sees their effect before the step is added."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from lite import dtypes
from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import all_rows
from lite.sql.date_formats import SERIAL
from lite.sql.relation import Relation
from lite.views.bins import round_step, to_axis_value

_SAMPLE_ROWS, _SAMPLE_LENGTH = 500, 300
_RANGES, _SAMPLE_NUMBERS = 6, 20_000
# Where several are equally common, a mark that is rare inside a value is the likelier delimiter.
_MARKS = (*"\t\n|;@,", " - ", " – ", *":/\\=>_-–—(. ")
_WRITTEN_NUMBER = re.compile(r"-?(?P<before>[$£€¥₹])? ?-?[0-9][0-9.,]* ?(?P<after>[$£€¥₹])?")


def _first_texts(frame: LazyFrame, name: str) -> list[str]:
    first = frame.select(named(name).cast("String").str.head(_SAMPLE_LENGTH)).drop_nulls().head(_SAMPLE_ROWS)
    return [text.strip() for (text,) in frame.engine.rows(first.plan, all_rows)]


def likely_delimiter(frame: LazyFrame, name: str, marks: Sequence[str] = _MARKS) -> str:
    """The mark that the most values have, with the spaces that usually stand around it."""
    texts = _first_texts(frame, name)
    found = Counter(mark for text in texts for mark in marks if mark in text)
    # Most texts have spaces, dots and hyphens of their own, so other marks win even if fewer rows have them.
    weights = {" ": 0.3, ".": 0.28, "-": 0.5}
    mark = max(marks, key=lambda each: found[each] * weights.get(each, 1))
    if not found[mark]:
        return "," if "," in marks else marks[0]
    if mark != mark.strip():
        return mark
    around = re.compile(f" ?{re.escape(mark)}+ ?")
    forms = Counter(form for text in texts for form in dict.fromkeys(around.findall(text)))
    # "a - b-c" is cut at its spaced hyphen. But in "a, b,c" every comma counts, and the parts are trimmed.
    spaced = f" {mark} "
    if forms[spaced] >= 0.9 * found[mark]:
        return spaced
    return next(iter(forms)) if len(forms) == 1 else mark


def likely_number_format(frame: LazyFrame, name: str) -> dict[str, str] | None:
    """For numbers with separators, or with one currency's sign. It is None for any other text."""
    found = [match for text in _first_texts(frame, name) if (match := _WRITTEN_NUMBER.fullmatch(text))]
    units = {unit for match in found for unit in (match["before"], match["after"]) if unit}
    # A chosen type would read €1.200 as 1.2, although it is likelier to be 1200.
    if len(units) == 1 and not any(re.fullmatch(r"\D*[0-9]{1,3}\.[0-9]{3}\D*", match[0]) for match in found):
        return {"unit": units.pop()}
    return {} if not units and any("," in match[0] for match in found) else None


def likely_date_format(frame: LazyFrame, name: str) -> str:
    """For a column of numbers, which are dates without separators or else a spreadsheet's count of days."""
    (largest,) = frame.head(_SAMPLE_ROWS).select(named(name).max()).row(0)
    return "%Y%m%d" if (largest or 0) >= 1000_01_01 else SERIAL


def _ends_of_sample(relation: Relation) -> str:
    """A sample is much quicker than sorting all rows, and unlike the first rows it suits a sorted column too."""
    (column,) = relation.columns.values()
    sample = f"USING SAMPLE reservoir({_SAMPLE_NUMBERS} ROWS) REPEATABLE (1)"
    return f"SELECT quantile_disc({column.sql}, 0.02), quantile_disc({column.sql}, 0.98) FROM {relation.name} {sample}"


def likely_bins(frame: LazyFrame, name: str) -> tuple[list[str], str]:
    """Round edges that cover most of the values, and their distance. Outliers go to the open ranges at the ends."""
    value = to_axis_value(named(name), dtype := frame.schema[name]).cast("Float64")
    (ends,) = frame.engine.rows(frame.select(value).drop_nulls().plan, _ends_of_sample)
    low, high = (Decimal(str(end or 0)) for end in ends)
    step = round_step(max((high - low) / _RANGES, Decimal(dtype in dtypes.INTEGERS)) or Decimal(1))
    first = int((low / step).to_integral_value("ROUND_FLOOR")) + 1
    edges = [step * number for number in range(first, first + _RANGES + 1) if number == first or step * number <= high]
    return [f"{edge.normalize():f}" for edge in edges], f"{step.normalize():f}"
