"""Type inference for one column: the guess from a sample, the SQL that checks it, and type widening."""

from collections.abc import Sequence

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.formats.cells import FormatHints
from lite.formats.column_format import ColumnFormat
from lite.formats.inference import ambiguities, trailing_zeros
from lite.formats.inference.candidates import Guess, Guesser, convention
from lite.notices import Notice, excerpt
from lite.runtime.contracts import Database
from lite.sql.printing import display_text
from lite.sql.text import string, strings
from lite.sql.value_formats import NOT_FINITE, SPACES, Calendar, Number, ValueFormat, trim_to_null

TYPE_MISMATCH = "lite:type mismatch"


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
        self.text = sql_name if stored == dtypes.String else display_text(sql_name, stored)
        if null_values:
            self.text = f"CASE WHEN NOT list_contains({strings(null_values)}, trim({self.text})) THEN {self.text} END"
        self._number_text = f"replace({self.text}, {string(given.unit)}, '')" if given.unit else self.text
        if format_hints.has_numbers and isinstance(wanted := dtypes.as_dtype(given.type or "Null"), dtypes.Decimal):
            self._number_text = _without_noise(self._number_text, wanted.scale)
        self._guesser = Guesser(format_hints, given)
        self.is_chosen = self._guesser.is_chosen
        self._has_format = bool(given.number_format or given.date_format)
        kept = (cell.replace(given.unit or "", "") for cell in sample if cell.strip(SPACES) not in null_values)
        self.values = [value for cell in kept if (value := cell.strip(SPACES))]
        self._equal_pair: tuple[str, str] | None = None
        self.guess = self._guesser.guess(self.values)
        if self._infers_decimals:
            self._keep_text_for(trailing_zeros.equal_pair(self.values))
        self._first_guess = self.guess
        self._mismatches: list[str] = []
        self._is_frozen = False
        self._update_proven()

    def _update_proven(self) -> None:
        self.proven = not self.guess.candidates and not self.guess.needs_values

    @property
    def _infers_decimals(self) -> bool:
        """Whether the column was inferred to have plain numbers with a decimal point."""
        value_format = self.guess.value_format
        is_plain = isinstance(value_format, Number) and value_format.format == "1234.5"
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
        if self.guess.dtype == dtypes.Float64:
            in_style = trailing_zeros.is_short_and_in_style(text, self.values)
            cases = f"WHEN {in_style} THEN CAST({text} AS DOUBLE) {cases}"
        return f"CASE {cases} ELSE {value} END"

    def revise_guess(self, database: Database, mismatches: list[str]) -> bool:
        """Guesses again with these values added to the sample, and returns whether the guess changed."""
        if self._is_frozen:
            return False
        before = self.guess
        self.values += mismatches
        self._mismatches += mismatches
        while True:
            self.guess = self._guesser.guess(self.values)
            failed = {
                candidate for candidate in self.guess.candidates if not _reads_all(database, candidate, mismatches)
            }
            if failed <= self._guesser.ruled_out:
                break
            self._guesser.ruled_out |= failed
        self._update_proven()
        return self.guess != before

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
        if self.guess.candidates and not self.guess.is_decided:
            return ambiguities.ambiguity_notice(self.name, self.guess, self.values)
        if self.is_chosen:
            return None
        if self._equal_pair:
            return trailing_zeros.equal_pair_notice(self.name, *self._equal_pair)
        if self.guess.candidates:
            return ambiguities.serial_dates_notice(self.name, self.values)
        if self._hints.iso_only and not self._mismatches:
            return ambiguities.stored_as_text_notice(self.name, self.values)
        if self._first_guess.candidates and self._mismatches:
            dtype, late = self._first_guess.candidates[0].dtype, excerpt(self._mismatches[-1])
            widened = Notice(f'Column "{self.name}" stays text, since {dtype} cannot hold {late} as it is.', "warning")
            return ambiguities.stray_text_notice(self.name, self.values, self._null_values) or widened
        return (
            ambiguities.unit_notice(self.name, self.values)
            or ambiguities.stray_text_notice(self.name, self.values, self._null_values)
            or ambiguities.mixed_dates_notice(self.name, self.values)
        )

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


def _reads_all(database: Database, value_format: ValueFormat, values: list[str]) -> bool:
    sql = f"SELECT bool_and({value_format.read('v')} IS NOT NULL) FROM unnest({strings(values)}) AS t(v)"
    return bool(rows_of(database.batches(sql))[0][0])
