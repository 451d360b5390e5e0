"""Finds a text file's dialect: each likely one is tried on the first lines, and the most consistent table wins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lite.errors import SettingsError
from lite.formats.cells import FormatHints
from lite.formats.codecs.csv.aligned import find_cuts
from lite.formats.codecs.csv.dialect import (
    FIXED,
    NO_SEPARATOR,
    SPACES,
    SPACINGS,
    WIDE_SPACES,
    Dialect,
    separator_from,
    separator_label,
    split_lines,
)
from lite.formats.codecs.csv.records import Record, parse
from lite.formats.inference.candidates import Guesser, looks_typed
from lite.formats.layout.foot import find_foot
from lite.formats.layout.rows import FIRST_ROWS, Profile, Row, Sample, is_rule
from lite.formats.layout.tables import find_tables
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice

LIKELY_SEPARATORS = "\t;|,"
# Programs that write these often quote nothing, so a quote may be part of the text.
UNQUOTED_SEPARATORS = ("\t", "|")
# Spaces, and commas within quotes, are common in text, so they part columns only if this share of the rows agrees.
_MIN_FIT = 0.75
_QUOTE_CHOICES = Choice("They are plain text", ("quote",), ""), Choice("They are quotes", ("quoting",), "doubled")


class _Trial(NamedTuple):
    """`fit` is the share of the table's rows that have its width and no stray quote. `top` is its first record.

    `height` is how many rows fit.
    """

    dialect: Dialect
    records: list[Record]
    fit: float = 0
    width: int = 0
    top: int = 0
    height: int = 0

    @property
    def profile(self) -> Profile:
        return Profile([Row(record.line, record.fields) for record in self.records[self.top :][:60]])


def declared_separator(first_line: str) -> str | None:
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\r?\n?', first_line, re.IGNORECASE)
    return declared[1] if declared else None


def find_dialect(
    lines: Sequence[str], is_complete: bool, options: ReadOptions, declared: str | None
) -> tuple[Dialect, list[Notice]]:
    if len(options.quote) > 1 or options.quote in ("\r", "\n"):
        raise SettingsError(f'The quote must be one character, or empty; not "{options.quote}".')
    plain = Dialect(NO_SEPARATOR, options.quote, options.quoting or "doubled")
    if cuts := tuple(sorted(set(options.layout.cuts) - {0})):
        return replace(plain, separator=FIXED, cuts=cuts, has_exact_cuts=True), []
    if options.separator in SPACINGS:
        return replace(plain, separator=options.separator, cuts=find_cuts(lines[:FIRST_ROWS])), []
    given = separator_from(options.separator) if options.separator else declared
    separators = given or [each for each in LIKELY_SEPARATORS if any(each in line for line in lines[:60])]
    if options.quote and options.quote in separators:
        raise SettingsError("The separator and the quote must differ.")

    def parsed(dialect: Dialect) -> _Trial:
        records = list(islice(parse(lines, dialect), FIRST_ROWS))
        is_cut = not is_complete and len(records) > 1 and records[-1].error
        return _Trial(dialect, records[:-1] if is_cut else records)

    text = "".join(lines[: 2 * FIRST_ROWS])
    tried = [parsed(each) for one in separators for each in _quotings(replace(plain, separator=one), text, options)]
    # A box may have a title or a count of rows, which only the search for a table sees past.
    trials = [] if any(each.dialect.is_boxed for each in tried) else list(filter(None, map(_if_regular, tried)))
    is_regular = bool(trials)
    trials = trials or [_scored(each, options) for each in tried]
    trials = [each for each in trials if each.dialect.quoting != "rows" or each.fit >= _MIN_FIT or options.quoting]
    # One line of a note may be split perfectly, while the table below it is taken for a footer.
    trials = [each for each in trials if not any(_explains_more(other, each) for other in trials)]
    best = max(trials, key=_rank, default=_Trial(plain, []))
    may_be_aligned = not is_regular or all("  " in record.text for record in best.records if record.text)
    if not given and may_be_aligned and any(" " in line.strip() for line in lines[:60]):
        for spacing in SPACINGS:
            cuts = find_cuts(lines[:FIRST_ROWS]) if spacing == FIXED else ()
            spaced = _scored(parsed(replace(plain, separator=spacing, cuts=cuts)), options)
            if _is_spaced_table(spaced) and _is_better(spaced, best):
                best = spaced
    if best.width < 2 and not given:
        return plain, _one_column_notice(lines[1:FIRST_ROWS]) or _rare_separator_notice(lines[:FIRST_ROWS])
    best, notices = _settled(best, trials, options)
    return replace(best.dialect, spaced=_has_space_after_separators(best)), notices


def _rank(trial: _Trial) -> tuple[float, bool, int, float]:
    return round(trial.fit, 1), trial.dialect.is_boxed, trial.width, trial.fit


def _quotings(dialect: Dialect, text: str, options: ReadOptions) -> Iterator[Dialect]:
    yield dialect
    if dialect.separator == "|" and " |" in text and any(map(is_rule, text.splitlines()[:60])):
        yield replace(dialect, is_boxed=True)
    if options.quoting or not dialect.quote:
        return
    if "\\" + dialect.quote in text or "\\" + dialect.separator in text:
        yield replace(dialect, quoting="backslash")
    if dialect.quote not in text:
        return
    if re.search(rf"(?m)^{(quote := re.escape(dialect.quote))}(?:[^{quote}\n]|{quote}{quote})*{quote};*\r?$", text):
        yield replace(dialect, quoting="rows")
    if dialect.separator in UNQUOTED_SEPARATORS:
        yield replace(dialect, quote="")


def _fits(record: Record, dialect: Dialect, width: int) -> bool:
    if record.error or len(record.fields) != width:
        return False
    if dialect.separator == FIXED:
        return not any("  " in field for field in record.fields)
    if dialect.quoting == "rows":  # In "Doe, Jane", the comma is part of the text.
        return not all(field.startswith(" ") for field in record.fields[1:])
    return True


def _if_regular(trial: _Trial) -> _Trial | None:
    """Most files are nothing but a table, and need no search for one."""
    used = [record for record in trial.records if record.text.strip()]
    width = len(used[0].fields) if used else 0
    is_regular = width > 1 and all(_fits(record, trial.dialect, width) for record in used)
    if not is_regular:
        return None
    return trial._replace(fit=1, width=width, top=trial.records.index(used[0]), height=len(used) - 1)


def _scored(trial: _Trial, options: ReadOptions) -> _Trial:
    rows = [Row(position, record.fields) for position, record in enumerate(trial.records)]
    if not any(len(row.filled) > 1 for row in rows):
        return trial
    fitting, total, widths, tops = 0, 0, list[int](), list[int]()
    for table in find_tables(Sample("", rows)):
        is_first_known = options.skip_rows is not None or not options.has_header
        first = next(row for row in rows if row.filled) if is_first_known and not tops else table.rows[table.head.top]
        body = table.body[: find_foot(table.body, table.profile).sure]
        records = [trial.records[row.index] for row in body if row.filled and row is not first and not row.is_rule]
        widths.append(len(first.cells))
        tops.append(first.index)
        fitting += sum(_fits(record, trial.dialect, widths[-1]) for record in records)
        total += len(records)
    scored = trial._replace(fit=(fitting + 1) / (total + 1), width=widths[0], top=tops[0], height=fitting)
    return scored if widths[0] > 1 else trial


def _explains_more(trial: _Trial, other: _Trial) -> bool:
    return trial.fit >= _MIN_FIT and trial.height > 2 * other.height + 1


def _is_better(trial: _Trial, best: _Trial) -> bool:
    if _explains_more(trial, best) or best.dialect.is_boxed:
        return _explains_more(trial, best)
    if (trial.fit, trial.top) == (best.fit, best.top):
        typed, typed_before = len(trial.profile.types), len(best.profile.types)
        if trial.dialect.separator != SPACES or best.dialect.separator == WIDE_SPACES:
            return typed > typed_before
        # Single spaces also lie within dates and names, so each new column needs a name and a type.
        has_header = not Row(0, trial.records[trial.top].fields).has_values
        return has_header and typed - typed_before >= trial.width - best.width > 0
    return (trial.fit, -trial.top) > (best.fit, -best.top)


def _is_spaced_table(trial: _Trial) -> bool:
    texts = [record.text.strip() for record in trial.records[trial.top + 1 :] if record.fields]
    if trial.fit < _MIN_FIT or not texts or trial.top > len(texts) + 6:
        return False
    if Guesser(FormatHints()).guess(texts).candidates:  # One column of dates or numbers may have spaces.
        return False
    if trial.dialect.separator == SPACES:
        has_runs = all("  " in text for text in texts[:3])
        # Below one line, words with a few numbers are more likely one column, such as addresses.
        is_text = trial.top == 1 and not has_runs and len(trial.profile.types) < trial.width
        is_typed = len(trial.profile.types) >= 2 - has_runs and not is_text
        return trial.width > 2 and is_typed and not (trial.top and trial.fit < 1)
    # A few lines of a single column may have two spaces by accident.
    return not trial.top or bool(trial.profile.types) or trial.width > 2


def _settled(best: _Trial, trials: Sequence[_Trial], options: ReadOptions) -> tuple[_Trial, list[Notice]]:
    """Says what is unusual about the winner, and asks if another dialect gives as consistent a table."""
    rivals = [each for each in trials if each is not best and each[2:4] == best[2:4]]
    for rival in rivals:
        # Quotes that seem to enclose whole rows, with all their separators and types, are more likely plain text.
        joins_lines = best.dialect.quote and not rival.dialect.quote and any(map(has_line_break, best.records))
        if joins_lines and all(map(best.profile.is_data, _continuations(best, rival))):
            text = "Read quotes as plain text. As quotes, they would join several lines into one row."
            return rival, [Notice(text, "warning", _QUOTE_CHOICES)]
        if rival.dialect.separator != best.dialect.separator:
            best, rival = sorted([best, rival], key=lambda each: -len(each.profile.types))
            if len(best.profile.types) == len(rival.profile.types):
                labels = [separator_label(each.dialect.separator) for each in (best, rival)]
                choices = tuple(Choice(f'Split at "{label}"', ("separator",), label) for label in labels)
                text = f'The fields were split at "{labels[0]}", but "{labels[1]}" would give a table too.'
                return best, [Notice(text, "warning", choices)]
    if options.quote and not best.dialect.quote:
        return best, [Notice("Read quotes as plain text, since they do not enclose fields.")]
    if not options.quoting and (joined := _rows_within_quotes(best)):
        text = f"The quotes on line {joined.line} join lines that look like whole rows. They were read as one row."
        return best, [Notice(text, "warning", _QUOTE_CHOICES)]
    told = {
        "backslash": "A backslash escapes a quote or a separator within a field.",
        "rows": "Each row was in quotes as a whole.",
    }
    return best, [Notice(told[best.dialect.quoting])] if best.dialect.quoting in told and not options.quoting else []


def has_line_break(record: Record) -> bool:
    return "\n" in record.text or "\r" in record.text


def _continuations(quoted: _Trial, plain: _Trial) -> list[Row]:
    starts = {record.line for record in quoted.records}
    return [Row(each.line, each.fields) for each in plain.records if each.line not in starts and each.fields]


def _rows_within_quotes(trial: _Trial) -> Record | None:
    """The first record of several lines, each of which would be a row of the table if its quotes were plain text."""
    plain = replace(trial.dialect, quote="")
    for record in filter(has_line_break, trial.records[trial.top + 1 :]):
        rows = [Row(each.line, each.fields) for each in parse(split_lines(record.text), plain)]
        if all(len(row.cells) == trial.width for row in rows) and all(map(trial.profile.is_data, rows)):
            return record
    return None


def _rare_separator_notice(lines: Sequence[str]) -> list[Notice]:
    used = list(filter(str.strip, lines))
    for separator in "~^\x01\x1f":
        if len(used) > 1 and separator in used[0] and len({line.count(separator) for line in used}) == 1:
            shown = separator if separator.isprintable() else f"character {ord(separator)}"
            split = Choice(f'Split at "{shown}"', ("separator",), separator)
            return [Notice(f'The file was read as one column, but "{shown}" would give a table.', "warning", (split,))]
    return []


def _has_space_after_separators(trial: _Trial) -> bool:
    """Judged by the first two rows. Before a quote, a writer may leave the space out."""
    quote, separator = trial.dialect.quote, trial.dialect.separator
    texts = [record.text for record in trial.records[trial.top :] if any(map(str.strip, record.fields))][:2]
    if separator in SPACINGS or trial.dialect.is_boxed or not texts:
        return False
    header, *below = (("".join(text.split(quote)[::2]) if quote else text).split(separator)[1:] for text in texts)
    return any(header) and all(cell[:1] in (" ", "") for row in [header, *below] for cell in row)


def _one_column_notice(lines: Sequence[str]) -> list[Notice]:
    if len(lines) < 2 or '"' in lines[0] or looks_typed(lines[0].strip()):
        return []
    for separator in LIKELY_SEPARATORS:
        counts = {line.count(separator) for line in lines if line.strip()}
        if len(counts) == 1 and counts != {0}:
            text = f'The first row has no "{separator_label(separator)}" but all others do, so they are one column.'
            return [Notice(text, "warning", (Choice("The first row is a title", ("skip_rows",), 1),))]
    return []
