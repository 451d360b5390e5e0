"""One column on its way from text to a proven type."""

from collections.abc import Sequence

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.formats.guess import Guesser, question, stray_values
from lite.notices import Notice, excerpt
from lite.runtime.contracts import Database
from lite.sql.printing import readable
from lite.sql.spellings import NOT_FINITE, SPACES, Calendar, Number, Spelling, trimmed
from lite.sql.text import string, strings

SURPRISE = "lite:surprise"


class TypedColumn:
    """A guess from the first rows stands until SQL meets a surprise: a value that one of its rivals cannot read."""

    def __init__(
        self, name: str, held: str, stored: DataType, guesser: Guesser, sample: list[str], null_values: Sequence[str]
    ) -> None:
        self.name = name
        self._null_values = null_values
        self.text = held if stored == dtypes.String else readable(held, stored)
        if null_values:
            is_null = f"list_contains({strings(null_values)}, trim({self.text}))"
            self.text = f"CASE WHEN NOT {is_null} THEN {self.text} END"
        self._guesser = guesser
        self.is_chosen = guesser.is_chosen
        self.values = [value for cell in sample if (value := cell.strip(SPACES)) and value not in null_values]
        self._first_guess = self.guess = guesser.guess(self.values)
        self._surprises: list[str] = []
        self._mark_if_text()

    def _mark_if_text(self) -> None:
        self.proven = not self.guess.rivals and not self.guess.awaits_values

    @property
    def is_surprise(self) -> str:
        text = trimmed(self.text)
        if self.guess.awaits_values:
            return f"NOT regexp_full_match({text}, {string(NOT_FINITE)})"
        unread = " OR ".join(f"{self._read(rival)} IS NULL" for rival in self.guess.rivals)
        return f"CASE WHEN {unread} THEN {text} IS NOT NULL END"

    def _read(self, spelling: Spelling, otherwise: str = "NULL") -> str:
        # Trimming waits until the plain text has failed. Outside a CASE, DuckDB would do it for every row.
        attempts = f"{spelling.read(self.text)}, {spelling.read(trimmed(self.text))}, {otherwise}"
        return f"CASE WHEN {self.text} IS NOT NULL THEN coalesce({attempts}) END"

    @property
    def value(self) -> str:
        """The column's SQL. While it is unproven, a surprise fails the query."""
        spelling, alarm = self.guess.spelling, f"error('{SURPRISE}')"
        if self.proven:
            return self._read(spelling) if spelling else self.text
        if spelling and len(self.guess.rivals) == 1:
            return self._read(spelling, f"CASE WHEN {trimmed(self.text)} IS NOT NULL THEN {alarm} END")
        return f"CASE WHEN {self.is_surprise} THEN {alarm} ELSE {self._read(spelling) if spelling else self.text} END"

    def learn(self, database: Database, surprises: list[str]) -> bool:
        """Guess again with these values in mind, and say whether the guess changed."""
        before = self.guess
        self.values += surprises
        self._surprises += surprises
        while True:
            self.guess = self._guesser.guess(self.values)
            failed = {rival for rival in self.guess.rivals if not _reads_all(database, rival, surprises)}
            if failed <= self._guesser.ruled_out:
                break
            self._guesser.ruled_out |= failed
        self._mark_if_text()
        return self.guess != before

    def notice(self) -> Notice | None:
        if self.guess.rivals and not self.guess.settled:
            return question(self.name, self.guess, self.values)
        if self.guess.rivals or self.is_chosen:
            return None
        if stray := stray_values(self.name, self.values, self._null_values):
            return stray
        if self._first_guess.rivals and self._surprises:
            dtype, late = self._first_guess.rivals[0].dtype, excerpt(self._surprises[-1])
            return Notice(f'Column "{self.name}" stays text, since {dtype} cannot hold {late} as it is.', "warning")
        return None

    @property
    def found_format(self) -> str | None:
        """How the column is spelled, if that was found and is not the plain way."""
        spelling = self.guess.spelling
        if isinstance(spelling, Number | Calendar) and spelling.format not in ("", "1234.5") and not self.is_chosen:
            return spelling.format
        return None


def _reads_all(database: Database, spelling: Spelling, values: list[str]) -> bool:
    sql = f"SELECT bool_and({spelling.read('v')} IS NOT NULL) FROM unnest({strings(values)}) AS t(v)"
    return bool(rows_of(database.batches(sql))[0][0])
