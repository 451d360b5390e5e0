"""Which of a workbook's sheets the settings choose, and which sheets are alike."""

from collections.abc import Hashable, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from lite.errors import SettingsError, did_you_mean
from lite.formats.codecs.excel.workbook import Workbook
from lite.formats.options import ReadOptions
from lite.notices import Choice, format_names

READ_HIDDEN = Choice("Read hidden sheets too", ("hidden_sheets",), True)
_MAX_CHOICES = 6
# Only this many sheets are compared with all the others.
_MAX_MODELS = 5


class ChosenSheets(NamedTuple):
    """`hidden` are those that a pattern would have chosen, had they been visible."""

    names: list[str]
    hidden: list[str]


def is_stack(sheet: str | list[str] | None) -> bool:
    """A list or a pattern gives a column of sheet names even when it chooses one sheet, so the columns never vary."""
    return bool(sheet) and (isinstance(sheet, list) or _is_pattern(sheet or ""))


def _is_pattern(text: str) -> bool:
    """Excel allows neither of these in a sheet's name."""
    return "*" in text or "?" in text


def _matching(wanted: str, names: Sequence[str]) -> list[str]:
    if wanted in names:
        return [wanted]
    pattern = wanted.strip().lower().replace("[", "[[]")
    found = [name for name in names if fnmatchcase(name.strip().lower(), pattern)]
    return found if _is_pattern(wanted) else found[:1]


def choose_sheets(file: str, workbook: Workbook, options: ReadOptions) -> ChosenSheets:
    """A list keeps its own order, and a pattern that of the workbook. A sheet that is named is always read."""
    names, hidden = list[str](), list[str]()
    skipped = {name for each in options.skip_sheets for name in _matching(each, workbook.names)}
    for wanted in [options.sheet] if isinstance(options.sheet, str) else options.sheet or []:
        if not (found := _matching(wanted, workbook.names)):
            raise _missing_sheet_error(file, wanted, workbook.names, options)
        if not _is_pattern(wanted) or wanted in found:
            names += found
            continue
        for name in (name for name in found if name not in skipped):
            (hidden if name in workbook.hidden and not options.hidden_sheets else names).append(name)
    names = list(dict.fromkeys(names))
    hidden = [name for name in dict.fromkeys(hidden) if name not in names]
    if not names:
        raise SettingsError(
            f"The chosen sheets of {file} are all {'hidden' if hidden else 'left out'}.",
            choices=[READ_HIDDEN if hidden else Choice("Leave out no sheet", ("skip_sheets",), [])],
        )
    return ChosenSheets(names, hidden)


def _missing_sheet_error(file: str, wanted: str, names: list[str], options: ReadOptions) -> SettingsError:
    hint = did_you_mean(wanted, names) or f" It has {format_names(names)}."
    choices = sheet_choices(names)
    if isinstance(options.sheet, list) and (rest := [each for each in options.sheet if _matching(each, names)]):
        choices = (Choice("Read the other chosen sheets", ("sheet",), rest),)
    like = " that matches" * _is_pattern(wanted)
    return SettingsError(f'{file} has no sheet{like} "{wanted}".{hint}', choices=choices)


def leave_out_choice(sheets: Iterable[str], options: ReadOptions) -> Choice:
    """A pattern stays, so that it still finds the sheets that are added later."""
    names = list(dict.fromkeys(sheets))
    listed = options.sheet if isinstance(options.sheet, list) else []
    rest = [each for each in listed if _is_pattern(each) or not _matching(each, names)]
    path, value = ("sheet", rest) if rest != listed else ("skip_sheets", [*options.skip_sheets, *names])
    return Choice(f"Leave out {format_names(names, 3)}", (path,), value)


def sheet_choices(names: Sequence[str]) -> tuple[Choice, ...]:
    return tuple(Choice(name, ("sheet",), name) for name in names[:_MAX_CHOICES])


def stacking_choices(workbook: Workbook) -> tuple[Choice, ...]:
    """Offers the largest group of visible sheets whose headers share at least half their names."""
    visible = [name for name in workbook.names if name not in workbook.hidden]
    headers = {name: max(rows, key=len) for name in visible if any(rows := workbook.first_texts(name))}
    groups = (
        [name for name, header in headers.items() if _are_alike(model, header)]
        for model in list(headers.values())[:_MAX_MODELS]
    )
    alike = max(groups, key=len, default=[])
    if len(alike) < 2:
        return ()
    noun = "tables" if workbook.is_text else "sheets"
    if len(alike) == len(headers):
        return (Choice(f"Stack all {len(alike)} {noun}", ("sheet",), "*"),)
    return (Choice(f"Stack the {len(alike)} like {noun}", ("sheet",), alike),)


def _are_alike(one: set[Hashable], other: set[Hashable]) -> bool:
    return one == other or len(one & other) >= max(2, min(len(one), len(other)) / 2)
