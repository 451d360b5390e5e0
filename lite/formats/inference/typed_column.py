"""Type inference for one column: the guess from a sample, the SQL that checks it, and type widening."""

from collections.abc import Sequence
from typing import NamedTuple

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.formats.cells import FormatHints
from lite.formats.column_format import ColumnFormat
from lite.formats.inference import affixes, ambiguities, trailing_zeros
from lite.formats.inference.candidates import Guess, Guesser, convention
from lite.formats.inference.column_notices import ColumnNotice
from lite.notices import Notice, excerpt
from lite.runtime.contracts import Database
from lite.sql.date_formats import Calendar
from lite.sql.printing import display_text
from lite.sql.text import string, strings
from lite.sql.value_formats import NOT_FINITE, SPACES, Number, ValueFormat, trim_to_null

TYPE_MISMATCH = "lite:type mismatch"


class TextReading(NamedTuple):
    """How a column's text becomes its values, for an export to spell out. With no format, it stays text."""

    value_format: ValueFormat | None
    null_values: Sequence[str] = ()
    rewrites: Sequence[affixes.Rewrite] = ()
    # The text was made from a workbook's floats, so it may have their rounding errors.
    has_noise: bool = False


class TypedColumn:
    """The guess from the first rows is kept until a scan meets a type mismatch: a value that a candidate cannot read."""

    def __init__(
        self,
        name: str,
        sql_name: str,
        stored: DataType,
        given: ColumnFormat,
        format_hints: FormatHints,
        sample: Sequence[str],
        null_values: Sequence[str],
    ) -> None:
        self.name = name
        self._null_values = null_values
        self._hints = format_hints
        self._stored_text = sql_name if stored == dtypes.String else display_text(sql_name, stored)
        self._given = given
        self._rewrites = affixes.rewrites_for(given)
        self._is_protected = False
        self._guesser = Guesser(format_hints, given)
        self.is_chosen = self._guesser.is_chosen
        self._has_format = bool(given.number_format or given.date_format)
        self.values = self._bare_values(sample)
        self._equal_pair: tuple[str, str] | None = None
        self._unreadable: set[str] = set()
        self.guess = self._guess()
        if self._infers_decimals:
            self._keep_text_for(trailing_zeros.equal_pair(self.values))
        self._first_guess = self.guess
        self._mismatches: list[str] = []
        self._is_frozen = False
        self._notice: tuple[object, Notice | None] | None = None
        self._update_proven()

    def _bare_values(self, cells: Sequence[str]) -> list[str]:
        """The cells that are not empty, without their spaces, units and marks."""
        values = [value for cell in cells if (value := cell.strip(SPACES)) and value not in self._null_values]
        hints = self._hints
        if not (self._is_protected or hints.iso_only or hints.has_numbers) and affixes.has_protected_code(values):
            self._is_protected, self._rewrites = True, [affixes.UNPROTECT, *self._rewrites]
        if not self._rewrites:
            return values
        bare = (affixes.rewritten(value, self._rewrites).strip(SPACES) for value in values)
        return [value for value in bare if value and value not in self._null_values]

    def _guess(self) -> Guess:
        """A code that its file protects stays text, unless the user gives it a type."""
        return Guess() if self._is_protected and not self.is_chosen else self._guesser.guess(self.values)

    def _nulled(self, text: str) -> str:
        is_value = f"NOT list_contains({strings(self._null_values)}, trim({text}))"
        return f"CASE WHEN {is_value} THEN {text} END" if self._null_values else text

    @property
    def text(self) -> str:
        """The column's SQL if it stays text."""
        if self._is_protected:
            return self._nulled(f"nullif({affixes.rewritten_sql(self._stored_text, [affixes.UNPROTECT])}, '')")
        return self._nulled(self._stored_text)

    @property
    def _number_text(self) -> str:
        text = self._nulled(self._stored_text)
        text = self._nulled(affixes.rewritten_sql(text, self._rewrites)) if self._rewrites else text
        if self._hints.has_numbers and isinstance(
            wanted := dtypes.as_dtype(self._given.type or "Null"), dtypes.Decimal
        ):
            return _without_noise(text, wanted.scale)
        return text

    @property
    def reading(self) -> TextReading:
        value_format = self.guess.value_format
        rewrites = self._rewrites if value_format else [affixes.UNPROTECT] * self._is_protected
        has_noise = self._hints.has_numbers and bool(self._given.type) and self.guess.dtype == dtypes.Decimal
        return TextReading(value_format, self._null_values, rewrites, has_noise)

    def _update_proven(self) -> None:
        self.proven = not self.guess.candidates and not self.guess.needs_values and not self._may_be_protected

    @property
    def _may_be_protected(self) -> bool:
        """An export may write ="…" only around the codes that are all digits, and the sample may have none of them."""
        hints = self._hints
        is_open = not (self._is_protected or self.is_chosen or hints.iso_only or hints.has_numbers)
        return is_open and any(map(str.isdigit, self.values)) and not any(" " in value for value in self.values)

    @property
    def _infers_decimals(self) -> bool:
        """Whether the column was inferred to have numbers with decimals, which might be codes. Amounts of money are not."""
        value_format = self.guess.value_format
        is_plain = isinstance(value_format, Number) and value_format.format != "1,234.5" and not self._rewrites
        return is_plain and self.guess.dtype != dtypes.Int64 and not self.is_chosen

    @property
    def may_equal_another(self) -> str:
        """A SQL test for a value that may be the same number as a different text, as 1.10 is beside 1.1."""
        return trailing_zeros.departs_from_style(self._number_text, self.values) if self._infers_decimals else "FALSE"

    def check_trailing_zeros(self, database: Database, rows: str) -> None:
        """Makes the column text if two different texts in `rows` would become the same number."""
        self._keep_text_for(trailing_zeros.equal_pair_in(database, self._number_text, rows))

    def _keep_text_for(self, equal_pair: tuple[str, str] | None) -> None:
        if equal_pair:
            self._equal_pair, self.guess = equal_pair, Guess()

    def freeze(self) -> None:
        """The type found so far becomes binding, as if the user had chosen it."""
        self._is_frozen = self.is_chosen = self.guess.is_decided
        self.proven = not self.guess.is_decided

    @property
    def trimmed_text(self) -> str:
        """The text that must be read, or null if there is none."""
        return trim_to_null(self._number_text)

    @property
    def is_type_mismatch(self) -> str:
        if self.guess.needs_values:
            return f"NOT regexp_full_match({self.trimmed_text}, {string(NOT_FINITE)})"
        if not self.guess.candidates:
            return affixes.is_protected_sql(self._stored_text)
        unread = " OR ".join(f"{self._read(candidate)} IS NULL" for candidate in self.guess.candidates)
        return f"CASE WHEN {unread} THEN {self.trimmed_text} IS NOT NULL ELSE FALSE END"

    def _read(self, value_format: ValueFormat, otherwise: str = "NULL") -> str:
        # Trimming waits until the plain text has failed. Outside a CASE, DuckDB would do it for every row.
        attempts = f"{value_format.read(self._number_text)}, {value_format.read(self.trimmed_text)}, {otherwise}"
        return f"CASE WHEN {self.text} IS NOT NULL THEN coalesce({attempts}) END"

    @property
    def value(self) -> str:
        """The column's SQL. While it is unproven, a type mismatch fails the query."""
        value_format, fail = self.guess.value_format, f"error('{TYPE_MISMATCH}')"
        if self.proven:
            return self._read(value_format) if value_format else self.text
        if value_format and len(self.guess.candidates) == 1:
            value = self._read(value_format, f"CASE WHEN {self.trimmed_text} IS NOT NULL THEN {fail} END")
            return self._checking_style(value, fail) if self._infers_decimals else value
        return f"CASE WHEN {self.is_type_mismatch} THEN {fail} ELSE {self._read(value_format) if value_format else self.text} END"

    def _checking_style(self, value: str, fail: str) -> str:
        """Adds the test for trailing zeros to `value`. For a float, one pattern does both jobs, so the test is free."""
        text, cases = self._number_text, f"WHEN {self.may_equal_another} THEN {fail}"
        if isinstance(number := self.guess.value_format, Number) and number.dtype == dtypes.Float64:
            in_style = trailing_zeros.is_short_and_in_style(text, self.values, number.decimal_mark)
            with_point = text if number.decimal_mark == "." else f"replace({text}, ',', '.')"
            cases = f"WHEN {in_style} THEN CAST({with_point} AS DOUBLE) {cases}"
        return f"CASE {cases} ELSE {value} END"

    def revise_guess(self, database: Database, mismatches: list[str]) -> bool:
        """Guesses again with these values added to the sample, and returns whether the guess changed."""
        if self._is_frozen:
            return False
        before, was_protected = self.guess, self._is_protected
        if affixes.has_protected_code(mismatches):
            mismatches = self._bare_values(mismatches)
        self.values += [value for value in mismatches if value not in self.values]
        self._mismatches += mismatches
        unreadable = [_unread(database, candidate, mismatches) for candidate in before.candidates]
        while True:
            self.guess = self._guess()
            unread = {candidate: _unread(database, candidate, mismatches) for candidate in self.guess.candidates}
            unreadable += unread.values()
            failed = {candidate for candidate, values in unread.items() if values}
            if failed <= self._guesser.ruled_out:
                break
            self._guesser.ruled_out |= failed
        self._unreadable |= set.intersection(*unreadable) if unreadable else set()
        self._update_proven()
        return self.guess != before or self._is_protected != was_protected

    @property
    def conventions(self) -> set[str]:
        """The decimal marks or date orders of the candidate formats, unless the user gave the format."""
        return set() if self._has_format else set(filter(None, map(convention, self.guess.candidates)))

    def possible_formats(self, database: Database, rows: str) -> Guess:
        """The formats that read all of a proven column. The guess is decided if the file alone settles it."""
        value_format = self.guess.value_format
        if value_format is None or not (other := self._guesser.alternative_format(value_format, self.values)):
            return self.guess
        both = f"SELECT {self._read(value_format)} AS own, {self._read(other)} AS other FROM {rows}"
        sql = f"SELECT count(own) > count(other), bool_or(own <> other) FROM ({both})"
        ((is_ruled_out, differs),) = rows_of(database.batches(sql))
        return self.guess if is_ruled_out else Guess((value_format, other), is_decided=not differs)

    def adopt_format(self, possible_formats: Guess, proven: set[str]) -> None:
        """Adopts the format that other files prove. If they prove several, the column is ambiguous."""
        supported = tuple(candidate for candidate in possible_formats.candidates if convention(candidate) in proven)
        if len(supported) > 1:
            self.guess = possible_formats
        elif supported and (
            isinstance(supported[0], Calendar) or self._hints.decimal_mark in (None, convention(supported[0]))
        ):
            self.guess = Guess(supported, is_decided=True)

    def invalid_value_message(self, value: str) -> str:
        value_format = self.guess.candidates[0]
        format_text = getattr(value_format, "format", "1234.5")
        wanted = f"{value_format.dtype}{'' if format_text == '1234.5' else f' in the format {format_text}'}"
        return f'{excerpt(value)} in column "{self.name}" does not fit {wanted}'

    def notice(self) -> Notice | None:
        """Every preview asks for it, and finding it takes many passes over the sample."""
        state = self.guess, len(self.values), len(self._mismatches), self.is_chosen
        if self._notice is None or self._notice[0] != state:
            self._notice = state, self._find_notice()
        return self._notice[1]

    def _find_notice(self) -> Notice | None:
        if self.guess.candidates and not self.guess.is_decided:
            return ambiguities.ambiguity_notice(self.name, self.guess, self.values)
        name, values, chosen = self.name, self.values, self.guess.value_format
        if self.is_chosen:
            lacks_century = isinstance(chosen, Calendar) and "%y" in chosen.format and chosen.first_year is None
            return (
                ambiguities.century_notice(name, chosen, values)
                if lacks_century and isinstance(chosen, Calendar)
                else None
            )
        if self._is_protected:
            return ColumnNotice(
                f'Column "{name}" has codes written as ="…", which are read as text.',
                column=name,
                plural="have protected codes",
            )
        if self._equal_pair:
            return ambiguities.equal_pair_notice(name, *self._equal_pair)
        if self.guess.candidates:
            return ambiguities.numeric_dates_notice(name, values)
        if self._hints.iso_only and not self._mismatches:
            return ambiguities.stored_as_text_notice(name, values)
        found = (
            ambiguities.affix_notice(name, values, self._hints, self._null_values)
            or ambiguities.stray_text_notice(name, values, self._null_values, self._unreadable)
            or ambiguities.mixed_marks_notice(name, values)
            or ambiguities.plus_sign_notice(name, values)
        )
        if not found and self._first_guess.candidates and self._mismatches:
            dtype, late = self._first_guess.candidates[0].dtype, excerpt(self._mismatches[-1])
            text = f'Column "{name}" stays text, since {dtype} cannot hold {late} as it is.'
            return ColumnNotice(text, "warning", column=name, plural="each have a value of another type")
        return found or ambiguities.mixed_dates_notice(name, values)

    @property
    def detected_format(self) -> str | None:
        """The column's format, if it was inferred and is not the default one."""
        value_format = self.guess.value_format
        if (
            isinstance(value_format, Number | Calendar)
            and value_format.format not in ("", "1234.5")
            and not self.is_chosen
        ):
            return value_format.format
        return None


def _without_noise(text: str, places: int) -> str:
    """A workbook's 0.30000000000000004 is 0.30. Text that a person typed is too short to be such a number."""
    number = f"TRY_CAST({text} AS DOUBLE)"
    is_near = f"abs({number} - round({number}, {places})) <= {ambiguities.NOISE} + abs({number}) * {ambiguities.RELATIVE_NOISE}"
    is_noisy = f"strlen({text}) > 15 AND abs({number}) < {ambiguities.MAX_WITH_NOISE} AND {is_near}"
    return f"CASE WHEN {is_noisy} THEN printf('%.{places}f', {number}) ELSE {text} END" if places <= 4 else text


def _unread(database: Database, value_format: ValueFormat, values: list[str]) -> set[str]:
    sql = f"SELECT v FROM unnest(CAST({strings(values)} AS VARCHAR[])) AS t(v) WHERE {value_format.read('v')} IS NULL"
    return {value for (value,) in rows_of(database.batches(sql))}
