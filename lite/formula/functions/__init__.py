"""The functions of formulas, by subject. The reference page and the editor's help come from this table."""

from lite.formula.functions import conversions, dates, encodings, lists, logic, numbers, pieces, spreadsheet, texts
from lite.formula.functions.base import Function

GROUPS: dict[str, dict[str, Function]] = {
    "Logic": logic.FUNCTIONS,
    "Text": texts.FUNCTIONS,
    "Parts of text": pieces.FUNCTIONS,
    "Lists": lists.FUNCTIONS,
    "Numbers": numbers.FUNCTIONS,
    "Dates": dates.FUNCTIONS,
    "Types": conversions.FUNCTIONS,
    "Encoding": encodings.FUNCTIONS,
    "Spreadsheet names": spreadsheet.FUNCTIONS,
}
FUNCTIONS = {name: function for group in GROUPS.values() for name, function in group.items()}
